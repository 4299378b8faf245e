import ast
from pathlib import Path
from string import Formatter

import pytest

import cards
from judge import BadInputError, NotFoundError, load_deck, load_picture
from judge.messages import messages_of


def test_every_code_has_a_message_for_its_values():
    calls = [
        node
        for file in Path(cards.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "CardsError"
        if isinstance(node.args[0], ast.Constant) and all(keyword.arg for keyword in node.keywords)
    ]
    assert len(calls) > 40
    for call in calls:
        template = messages_of("en", "cards")[call.args[0].value]
        texts = template.values() if isinstance(template, dict) else [template]
        needed = {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}
        assert needed <= {keyword.arg for keyword in call.keywords}, call.args[0].value


def test_an_error_and_the_note_inside_it_are_worded_in_the_readers_language(tmp_path):
    (tmp_path / "pes.png").write_bytes(b"\x89PNG half")
    with pytest.raises(BadInputError, match=r"no usable pictures.*'pes.png' is damaged") as raised:
        load_deck(tmp_path)
    assert "Vynechávam: Obrázok „pes.png“ je poškodený" in raised.value.text("sk")


def test_a_program_reads_sentences_from_a_deck_and_its_cards(tmp_path):
    with pytest.raises(NotFoundError, match="has no card 'farmyrd'; did you mean 'farmyard'"):
        load_deck().card("farmyrd")
    picture = tmp_path / "pes.png"
    picture.write_bytes(load_deck().card("farmyard").png(32))
    (tmp_path / "notes.txt").touch()
    deck = load_deck(tmp_path)
    assert "\n".join(deck.notes).startswith("Skipped 'notes.txt': it is not a JPEG")
    lone = load_picture(picture)
    picture.write_bytes(b"other")
    for use in (deck.card("pes").png, lone.image, lone.file_content):
        with pytest.raises(BadInputError, match="has changed since it was opened"):
            use()
