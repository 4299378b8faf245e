import ifaddr
import pytest

from judge.service.http import site

UUID = "{846EE342-7039-11DE-9D20-806E6F6E6963}"


def unix(name, address):
    return ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])


def windows(driver, name, address):
    """As ifaddr fills it in there: the adapter has its driver's description, and the address its name."""
    return ifaddr.Adapter(
        UUID, driver, [ifaddr.IP(("fe80::1", 0, 7), 64, name), ifaddr.IP(address, 24, name)]
    )


@pytest.mark.parametrize(
    "other",
    [
        unix("lo", "127.0.0.1"),
        unix("eth0", "169.254.1.1"),
        unix("docker0", "172.17.0.1"),
        unix("vboxnet0", "192.168.56.1"),
        windows("VirtualBox Host-Only Ethernet Adapter", "Ethernet 2", "192.168.56.1"),
        windows(
            "VMware Virtual Ethernet Adapter for VMnet8", "VMware Network Adapter VMnet8", "192.168.80.1"
        ),
        windows("Hyper-V Virtual Ethernet Adapter", "vEthernet (WSL)", "192.168.208.1"),
        windows("Microsoft Wi-Fi Direct Virtual Adapter #2", "Lokálne pripojenie* 2", "192.168.137.1"),
        windows("TAP-Windows Adapter V9", "Ethernet 3", "192.168.255.6"),
        windows("WireGuard Tunnel", "school", "192.168.9.2"),
    ],
    ids=lambda adapter: adapter.nice_name,
)
@pytest.mark.parametrize(
    "real", [unix("wlan0", "10.0.0.7"), windows("Intel(R) Wi-Fi 6 AX201 160MHz", "Wi-Fi", "10.0.0.7")]
)
def test_the_network_address_is_that_of_a_real_adapter(monkeypatch, other, real):
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [other, real])
    assert site.network_address() == "10.0.0.7"


def test_a_virtual_adapter_serves_when_there_is_no_other(monkeypatch):
    inside_a_machine = windows("Microsoft Hyper-V Network Adapter", "Ethernet", "10.0.0.7")
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [unix("lo", "127.0.0.1"), inside_a_machine])
    assert site.network_address() == "10.0.0.7"
