import os
import signal
import tempfile

import pytest

# A run started in the background ignores SIGINT, and so would every game that a test sends Ctrl-C to.
signal.signal(signal.SIGINT, signal.default_int_handler)


_SLOW_FIXTURES = {"real_judge", "postgres_server_url", "chromium"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only what needs no model, browser or PostgreSQL")


def pytest_configure(config):
    if config.getoption("--quick"):
        no_models = tempfile.TemporaryDirectory()
        config.add_cleanup(no_models.cleanup)
        # A test that needs a model unannounced then fails. The hub's client reads these when it is imported.
        os.environ["HF_HUB_CACHE"] = no_models.name
        os.environ["HF_HUB_OFFLINE"] = "1"


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=[item for item in items if _is_slow(item)])
        items[:] = [item for item in items if not _is_slow(item)]


def _is_slow(item):
    on_postgres = "database_url" in item.fixturenames and "postgresql" in item.name
    return on_postgres or item.get_closest_marker("slow") or _SLOW_FIXTURES.intersection(item.fixturenames)


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """No test may touch the data of whoever runs it, or open their browser."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDJUDGE_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("WORDJUDGE_NO_BROWSER", "1")
        yield


@pytest.fixture(autouse=True)
def english_again(monkeypatch):
    """A command that runs in this process leaves its reader's language behind."""
    monkeypatch.setattr("cli.output._readers_language", "en")


@pytest.fixture(scope="session")
def real_judge(scratch_home):
    """One judge for the whole run, because its model is slow to load."""
    from judge import LocalJudge

    return LocalJudge()
