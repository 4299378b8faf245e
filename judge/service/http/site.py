"""The address that goes into a join link."""

import ipaddress
import re

import ifaddr
from starlette.requests import Request

from judge.messages import Message
from judge.service.http.problems import Problem
from judge.service.settings import Settings, is_loopback

_HOST = re.compile(r"(?P<name>[A-Za-z0-9._-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\])(?P<port>:\d{1,5})?")
# An adapter's `nice_name` is its short name on Unix, and its driver's description on Windows.
_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|veth|virbr|vbox|vmnet|bridge|tun|utun|tap|wg|tailscale|zt)"
    r"|virtual|hyper-v|vmware|vpn|tunnel|zerotier|bluetooth|loopback",
    re.IGNORECASE,
)


def site_of(request: Request, settings: Settings) -> str:
    """The operator's public URL, or else an address at which the caller's neighbours reach the service."""
    if settings.public_url:
        return settings.public_url.rstrip("/")
    host = _HOST.fullmatch(request.headers.get("host", ""))
    if host is None:
        raise Problem(400, "malformed_request", Message("service.no_host"))
    name = host["name"]
    # The host opens localhost, which means nothing to a phone.
    if request.app.state.network.is_open and (is_loopback(name) or name == "0.0.0.0"):
        name = network_address() or name
    return f"{request.scope['scheme']}://{name}{host['port'] or ''}"


def network_address() -> str | None:
    """This computer's likeliest address on a home or school network."""
    found = [
        (bool(_VIRTUAL_ADAPTER.search(adapter.nice_name)), ipaddress.ip_address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)  # IPv4.
    ]
    usable = [(virtual, ip) for virtual, ip in found if not (ip.is_loopback or ip.is_link_local)]
    # Routers hand out 192.168; virtual machines mostly take 172 and 10.
    usable.sort(key=lambda entry: (entry[0], not str(entry[1]).startswith("192.168.")))
    return str(usable[0][1]) if usable else None
