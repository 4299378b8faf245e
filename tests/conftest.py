import signal

import pytest

# A run started in the background ignores SIGINT, and so would every game that a test sends Ctrl-C to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """No test may touch the data of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDJUDGE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def real_judge(scratch_home):
    """One judge for the whole run, because its model is slow to load."""
    from judge import LocalJudge

    return LocalJudge()
