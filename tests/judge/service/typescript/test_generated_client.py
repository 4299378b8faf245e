"""A client that openapi-typescript generates with its defaults compiles and runs requests, with no cast."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from cards import builtin_deck
from tests.judge.service.test_docs import PAGE
from tests.judge.service.web.conftest import give_up, program

PACKAGES = PAGE.parents[1] / "node_modules"
GENERATOR = PACKAGES / "client-generator/node_modules/openapi-typescript/bin/cli.js"
SITE = "http://127.0.0.1:8000"
OPTIONS = {"strict": True, "target": "es2023", "module": "preserve", "types": ["node"]}
PREAMBLE = f"""
import {{ File }} from "node:buffer";
import {{ readFile, writeFile }} from "node:fs/promises";
import createClient from "openapi-fetch";
import type {{ paths }} from "./wordjudge";

const headers = {{ Authorization: `Bearer ${{process.env.KEY}}` }};
const client = createClient<paths>({{ baseUrl: "{SITE}", headers }});
const file = async (path: string) => new File([await readFile(path)], path.replace(/.*[/]/, ""));
function asForm(body: object) {{
  const form = new FormData();
  for (const [name, values] of Object.entries(body)) {{
    for (const value of [values].flat()) form.append(name, value);
  }}
  return form;
}}
async function keep({{ data, error }}: {{ data?: ArrayBuffer; error?: unknown }}, path: string) {{
  if (error) throw new Error(JSON.stringify(error));
  if (data) await writeFile(path, new Uint8Array(data));
}}
"""


class Project:
    """A front end's folder, with the manual's pictures and the types of a running service."""

    def __init__(self, folder, http):
        self.folder = folder
        self.http = http
        self.document = http.get("/openapi.json").json()
        (folder / "node_modules").symlink_to(PACKAGES)
        (folder / "package.json").write_text('{"type": "module"}')
        (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": OPTIONS, "files": ["main.ts"]}))
        (folder / "openapi.json").write_text(json.dumps(self.document))
        (folder / "photos").mkdir()
        for name in ("farm.jpg", "photos/farm.jpg", "photos/yard.png"):
            builtin_deck().card("farmyard").image().save(folder / name)
        self._node(GENERATOR, "openapi.json", "-o", "wordjudge.d.ts")

    def compile(self, source):
        assert not re.search(r"\bas (any|unknown|never|[A-Z]\w*)\b|@ts-(ignore|nocheck)", source)
        (self.folder / "main.ts").write_text(source.replace(SITE, self.http.url), "utf-8")
        self._node(PACKAGES / ".bin/tsc")

    def run(self, source):
        self.compile(source)
        return self._node("main.js")

    def _node(self, *arguments):
        environment = os.environ | {"KEY": self.http.key}
        command = [program("node"), *arguments]
        run = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, encoding="utf-8", timeout=600
        )
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout


@pytest.fixture
def project(serve, tmp_path):
    if not GENERATOR.exists():
        give_up("This test needs the packages that `npm ci` installs.")
    (tmp_path / "project").mkdir()
    return Project(tmp_path / "project", serve())


def blocks(language):
    """Each example of the manual, with the text that it is said to print."""
    example = rf"```{language}\n(.*?)```\n(?:\n```text\n(.*?)```)?"
    return re.findall(example, PAGE.read_text("utf-8"), re.DOTALL)


def route_of(document, address):
    """The template of an address, and the values in its path. A fixed word goes before a parameter."""
    for template in sorted(document["paths"], key=lambda template: template.count("{")):
        if found := re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template), address):
            return template, {name: unquote(value) for name, value in found.groupdict().items()}
    raise AssertionError(f"no route has the address {address}")


def typed(text):
    return json.loads(text) if re.fullmatch(r"[\d.]+|true|false", text) else text


def form_of(fields):
    def value(text):
        return f"await file({json.dumps(text[1:])})" if text.startswith("@") else json.dumps(typed(text))

    values = {}
    for name, _, text in (field.partition("=") for field in fields):
        values.setdefault(name, []).append(value(text))
    lists = {name: f"[{', '.join(each)}]" if each[1:] else each[0] for name, each in values.items()}
    return "{" + ", ".join(f"{name}: {each}" for name, each in lists.items()) + "}"


def as_call(document, curl):
    """A curl command as a call of the generated client."""
    words = iter(shlex.split(curl)[1:])
    flags = {}
    for word in words:
        flag, value = (word, next(words)) if word.startswith("-") else ("address", word)
        assert flag in ("address", "-X", "-H", "-d", "-F", "-o", "--data-binary"), curl
        flags.setdefault(flag, []).append(value)
    address = urlsplit(flags["address"][0])
    template, path = route_of(document, address.path)
    query = {name: typed(value) for name, value in parse_qsl(address.query)}
    parameters = {place: values for place, values in {"path": path, "query": query}.items() if values}
    match flags:
        case {"-d": [text]} if text.startswith("@"):
            body = f'body: JSON.parse(await readFile({json.dumps(text[1:])}, "utf-8"))'
        case {"-d": [text]}:
            body = f"body: {text}"
        case {"-F": fields}:
            body = f"body: {form_of(fields)}, bodySerializer: asForm"
        case {"--data-binary": [name]}:
            body = f"body: await file({json.dumps(name[1:])}), bodySerializer: (body) => body"
        case _:
            body = ""
    (method,) = flags.get("-X", ["POST" if body else "GET"])
    (output,) = flags.get("-o", ["answer"])
    options = f'params: {json.dumps(parameters)}, parseAs: "arrayBuffer", {body}'
    return f'await keep(await client.{method}("{template}", {{{options}}}), "{output}");'


def test_the_manuals_typescript(project):
    examples = blocks("ts")
    assert examples
    for source, printed in examples:
        assert project.run(source) == printed


def test_the_manuals_requests_for_curl(project):
    commands = [
        command
        for script, _ in blocks("sh")
        for command in re.split(r"^(?=curl )", script.replace("\\\n", ""), flags=re.MULTILINE)
        if command.startswith("curl ")
    ]
    assert commands
    project.run(PREAMBLE + "\n".join(as_call(project.document, command) for command in commands))


def test_each_kind_of_request(project):
    project.run(Path(__file__).with_name("requests.ts").read_text("utf-8"))


def test_every_example_of_the_schema_and_every_upload_compile(project):
    lines = ['import type { components, operations } from "./wordjudge";']
    for name, schema in project.document["components"]["schemas"].items():
        for example in schema.get("examples", ()):
            lines.append(f'({json.dumps(example)}) satisfies components["schemas"]["{name}"];')
    for operation in (each for methods in project.document["paths"].values() for each in methods.values()):
        body = f'NonNullable<operations["{operation["operationId"]}"]["requestBody"]>["content"]'
        for media_type in operation.get("requestBody", {}).get("content", {}):
            if media_type not in ("application/json", "multipart/form-data"):
                lines.append(f'new Blob() satisfies {body}["{media_type}"];')
    assert sum("Blob" in line for line in lines) >= 5
    project.compile("\n".join(lines))
