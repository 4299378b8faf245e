import subprocess
import sys

from tests.judge.service.conftest import wait_until


def test_every_json_body_has_an_example_that_works(serve):
    http = serve()
    document = http.get("/openapi.json").json()
    for path in ("judge", "judge/batch", "judge/table", "suggestions", "rulings", "rulings/import"):
        schema = document["paths"][f"/v1/{path}"]["post"]["requestBody"]["content"]["application/json"][
            "schema"
        ]
        if "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        response = http.post(f"/v1/{path}", json=schema["examples"][0])
        assert response.is_success, response.text
        assert '"error"' not in response.text


def test_schemathesis_finds_no_server_error(serve, tmp_path):
    http = serve()
    wait_until(http.app.state.service.warm.is_set)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{http.url}/openapi.json",
        "--checks",
        checks,
    ]
    command += [
        "--seed",
        "1",
        "--max-examples",
        "15",
        "--phases",
        "examples,fuzzing",
        "--request-timeout",
        "300",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-2000:]
    assert "passed" in run.stdout
