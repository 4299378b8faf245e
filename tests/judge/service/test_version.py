from importlib.metadata import version


def test_the_api_tells_the_packages_version(serve):
    assert serve().get("/openapi.json").json()["info"]["version"] == version("wordjudge")
