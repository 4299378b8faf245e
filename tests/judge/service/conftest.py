import io
import threading
import time
from contextlib import ExitStack, closing, contextmanager

import httpx
import pytest
from PIL import Image, ImageDraw

from judge.service.app import create_app
from judge.service.client import Client
from judge.service.http.keys import kept_key
from judge.service.http.network import listen, url_of
from judge.service.http.server import make_server
from judge.service.settings import Settings
from judge.store import open_database
from tests.judge.service.classes import ClassFake


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def drawing(colour="red", kind="PNG"):
    """A file with a disc of that colour."""
    image, file = Image.new("RGB", (96, 96), "white"), io.BytesIO()
    ImageDraw.Draw(image).ellipse((8, 8, 88, 88), fill=colour)
    image.save(file, kind)
    return file.getvalue()


def problem(response):
    """The status and code of an error, which must have the documented form."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    body = response.json()
    assert set(body) == {"type", "title", "status", "code", "detail"}
    assert body["status"] == response.status_code
    return response.status_code, body["code"]


@contextmanager
def running(judge, database_url, port=0, **settings):
    """A real server on loopback; yields an HTTP client with its `url` and `app`.

    Unless `keys` are given, the client sends the household's key, which is its `key`.
    """
    with listen("127.0.0.1", port) as listener, closing(open_database(database_url)) as database:
        url, app = url_of(listener), create_app(Settings(**settings), database, judge)
        server = make_server(app)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_until(lambda: server.started)
            with httpx.Client(base_url=url, timeout=300, trust_env=False) as http:
                http.url, http.app = url, app
                if not settings.get("keys"):
                    http.key = kept_key()
                    http.headers["Authorization"] = f"Bearer {http.key}"
                yield http
        finally:
            server.should_exit = True
            thread.join(60)


@pytest.fixture
def serve(real_judge, tmp_path):
    """Starts services; those of one test share a database, as replicas do."""
    with ExitStack() as stack:

        def start(judge=real_judge, database_url=f"sqlite:///{tmp_path}/service.sqlite3", **settings):
            return stack.enter_context(running(judge, database_url, **settings))

        yield start


@pytest.fixture
def school(serve):
    return serve(ClassFake())


@pytest.fixture
def client(school):
    with Client(school.url, school.key) as client:
        yield client


@pytest.fixture(scope="module")
def http(real_judge, tmp_path_factory):
    with running(real_judge, f"sqlite:///{tmp_path_factory.mktemp('service')}/service.sqlite3") as client:
        yield client
