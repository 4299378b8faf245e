import subprocess
import sys

import pytest

from tests.judge.service.conftest import wait_until
from tests.judge.service.tables import ServedFake, create


def test_every_json_body_has_an_example_that_works(serve):
    http = serve()
    document = http.get("/openapi.json").json()
    for path in ("judge", "judge/batch", "judge/table", "suggestions", "rulings", "rulings/import", "games"):
        schema = document["paths"][f"/v1/{path}"]["post"]["requestBody"]["content"]["application/json"][
            "schema"
        ]
        if "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        response = http.post(f"/v1/{path}", json=schema["examples"][0])
        assert response.is_success, response.text
        assert '"error"' not in response.text


def fuzz(http, folder, *options):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{http.url}/openapi.json", *options]
    command += f"--checks {checks} --seed 1 --phases examples,fuzzing --request-timeout 300".split()
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-2000:]
    assert "passed" in run.stdout


def test_schemathesis_finds_no_server_error(serve, tmp_path):
    http = serve()
    wait_until(http.app.state.service.warm.is_set)
    # As when the server stops, each stream ends at once; otherwise the run would wait for ever.
    http.app.state.service.streams.close()
    offline = ["--exclude-path", "/v1/symbols/download", "--exclude-path", "/v1/network"]
    fuzz(http, tmp_path, *offline, "--max-examples", "15", "--header", f"Authorization: Bearer {http.key}")


@pytest.mark.parametrize("lobby", [True, False])
def test_nor_in_a_game_whose_token_it_has(postgres_url, serve, tmp_path, lobby):
    """On PostgreSQL, which is the stricter about text and numbers."""
    http = serve(ServedFake(), postgres_url)
    http.app.state.service.streams.close()
    game = create(http, players=["A", "B"], lobby=lobby)
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.game" = "{game["id"]}"\n')
    routes = ["--include-path-regex", "^/v1/games", "--exclude-method", "DELETE"]
    routes += ["--exclude-path", "/v1/games/{game}/host"]  # It would end the token.
    fuzz(
        http, tmp_path, *routes, "--max-examples", "40", "--header", f"Authorization: Bearer {game['token']}"
    )
    # The run got past the token, as far as the game's own rules.
    assert 'route="/v1/games/{game}/moves",status="409"' in http.get("/metrics").text
