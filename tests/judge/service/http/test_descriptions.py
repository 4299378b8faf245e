"""The schema describes all that it has, and gives known values so that a client survives a new one."""

import json
import re
from inspect import get_annotations
from typing import get_args

import jsonschema_rs
import pytest

from cards import pictures
from game import rules
from game.state import Phase
from judge.decks import library, lists
from judge.language import LANGUAGES
from judge.play import timeouts
from judge.play.online import games, loaded, moves, repository
from judge.protocol import VerdictCode
from judge.quiz import lesson, register, roll, teacher, units
from judge.service.app import ROUTERS
from judge.service.http import limits
from judge.service.http.access import OPEN_ROUTES, Access
from judge.service.http.docstrings import classes_in
from judge.service.http.known_values import KNOWN_VALUES
from judge.store import results
from tests.judge.service.tables import create


@pytest.fixture(scope="module")
def document(http):
    return http.get("/openapi.json").json()


def operations(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path, operation


def described_parts(document):
    """Everything that should have a description, with a name to find it by."""
    schemas = dict(document["components"]["schemas"])
    for tag in document["tags"]:
        yield tag["name"], tag
    for method, path, operation in operations(document):
        yield f"{method} {path}", operation
        for parameter in operation.get("parameters", ()):
            yield f"{method} {path} {parameter['name']}", parameter
        for content in operation.get("requestBody", {}).get("content", {}).values():
            if "properties" in content["schema"]:
                schemas[f"the form of {method} {path}"] = {"description": "-", **content["schema"]}
            elif not {"$ref", "oneOf"} & content["schema"].keys():
                yield f"the body of {method} {path}", content["schema"]
    for name, schema in schemas.items():
        yield name, schema
        for field, described in schema["properties"].items():
            yield f"{name}.{field}", described


def test_nothing_lacks_a_description(document):
    parts = dict(described_parts(document))
    assert {"Verdict.code", "OptionsView.length", "GET /v1/daily day", "games"} <= parts.keys()
    assert [name for name, part in parts.items() if not part.get("description")] == []


def test_no_object_hides_from_that_inside_a_field(document):
    assert [
        name for name, part in described_parts(document) if "." in name and "'properties'" in str(part)
    ] == []


def test_every_entry_of_known_values_is_about_a_field():
    taken = classes_in(route.response_model for router in ROUTERS for route in router.routes)
    declared = [(base, name) for owner in taken for base in owner.__mro__ for name in get_annotations(base)]
    assert set(KNOWN_VALUES) <= {key for base, name in declared for key in (name, f"{base.__name__}.{name}")}


def test_no_description_is_meant_for_python_alone(document):
    texts = {name: part.get("description", "") for name, part in described_parts(document)}
    assert [name for name, text in texts.items() if re.search(r">>>|\bNone\b|^\w+\(.*: ", text)] == []


def test_every_route_has_a_described_tag_and_says_who_may_call_it(document):
    used = set()
    for method, path, operation in operations(document):
        used.update(operation["tags"])
        access = OPEN_ROUTES.get((method, path), Access.KEY)
        what, who = operation["description"].split("**Who may call it:**")
        assert ("anybody" in who) == (access is Access.ANYBODY) == (operation["security"] == []), path
        assert access is not Access.TOKEN or "token" in what, path
    assert used == {tag["name"] for tag in document["tags"]}


@pytest.mark.parametrize(
    ("name", "field", "values"),
    [
        ("TableView", "phase", [value for part in get_args(Phase) for value in get_args(part)]),
        ("Verdict", "code", get_args(VerdictCode)),
        ("ClaimView", "code", get_args(VerdictCode)),
        ("Verdict", "language", LANGUAGES),
        ("JudgeRequest", "language", LANGUAGES),
        ("QuizInfo", "kind", ["letters", "naming", "level", "level_naming"]),
        ("ProblemDetails", "code", ["unknown_card", "stale_move", "busy"]),
    ],
)
def test_known_values_are_given_and_others_allowed(document, name, field, values):
    schema = document["components"]["schemas"][name]["properties"][field]
    assert values
    for value in values:
        assert value in schema["anyOf"][0]["enum"]
        assert f"`{value}`" in schema["description"]
    assert jsonschema_rs.is_valid(schema, "a_new_one")
    assert not jsonschema_rs.is_valid(schema, None)


def test_a_list_that_may_grow_keeps_its_other_types(document):
    schemas = document["components"]["schemas"]
    assert jsonschema_rs.is_valid(schemas["WordRow"]["properties"]["states"], ["known", None, "a_new_one"])
    assert not jsonschema_rs.is_valid(schemas["WordRow"]["properties"]["states"], "known")
    assert jsonschema_rs.is_valid(schemas["TableView"]["properties"]["roll"], 3)


def test_what_other_generators_need_is_kept(document):
    schemas = document["components"]["schemas"]
    assert {"type": "string", "format": "binary"} in schemas["PictureForm"]["properties"]["picture"]["anyOf"]
    assert re.findall(r"'enum': \[\d[^]]*'", str(document)) == [], "numbers and texts in one list"
    assert "itemSchema" not in str(document)


def test_an_answer_has_every_field_and_a_request_needs_none_that_has_a_default(http, document):
    schemas = document["components"]["schemas"]
    state = create(http, players=["Anna", "Ben"], lobby=False)["state"]
    assert set(schemas["GameState"]["required"]) == state.keys()
    assert set(schemas["TableView"]["required"]) == state["table"].keys()
    assert set(schemas["JudgeRequest"]["required"]) == {"word", "language"}
    assert schemas["JudgeRequest"]["properties"]["strictness"]["description"].endswith('Default: `"normal"`.')


@pytest.mark.parametrize(
    ("wording", "limit"),
    [
        ("A JSON body may have {} MB", limits.BODY_BYTES / limits.MEGABYTE),
        ("gives it; up to {} MB", limits.RULINGS_BYTES / limits.MEGABYTE),
        ("file: up to {} MB", limits.PICTURE_BYTES / limits.MEGABYTE),
        ("and {} megapixels", pictures.MAX_PIXELS / 1e6),
        ("or {} in a JPEG", pictures.MAX_JPEG_PIXELS / 1e6),
        ("At most {} of them may have a `point`", limits.BATCH_POINTS),
        ("up to {} cards and pictures", limits.BATCH_ITEMS),
        ("A deck may have {} MB", limits.DECK_BYTES / limits.MEGABYTE),
        ("MB and {} files", limits.DECK_FILES),
        ("a key {} decks", lists.MOST_DECKS),
        ("Past {} MB", library.UPLOAD_BYTES / limits.MEGABYTE),
        ("or {} uploads", library.MOST_UPLOADS),
        ("library may have {} GB", library.LIBRARY_GIGABYTES),
        ("keeps {} such cards", library.MOST_PHOTOGRAPHED),
        ("allows {} streams for a token", limits.STREAMS_PER_TOKEN),
        ("{} for a key's games", limits.STREAMS_PER_OWNER),
        ("and {} in all", limits.STREAMS),
        ("A key keeps {} games", loaded.GAMES_PER_OWNER),
        ("deleted after {} days", games.KEPT_SECONDS / (24 * 60 * 60)),
        ("may have {} changes", moves.MAX_CHANGES_IN_MATCH),
        ("may have {} claims", rules.MAX_CLAIMS_IN_ROUND),
        ("after {} quiet seconds", moves.DISPUTE_SECONDS),
        ("API key for {} seconds", repository.HOST_AWAY_SECONDS),
        ("no point for {} seconds", timeouts.POINTING_SECONDS),
        ("its latest {} matches", results.RESULTS_PER_OWNER),
        ("may have {} quizzes", teacher.MAX_QUIZZES),
        ("with {} pupils in each", roll.MAX_PUPILS),
        ("Past {} stored forms", teacher.MAX_STORED_FORMS),
        ("silent for {} seconds", lesson.OFFLINE_AFTER_SECONDS),
        ("may have {} classes", register.MAX_CLASSES),
        ("{} pupils on each list", register.MAX_LISTED),
        ("as they are. A key may have {}.", units.MAX_UNITS),
    ],
)
def test_a_limit_that_is_quoted_is_the_one_in_force(document, wording, limit):
    described = " ".join(json.dumps(document).replace("\\n", " ").split())
    is_quoted = wording.format(f"{limit:,g}") in described
    assert is_quoted
