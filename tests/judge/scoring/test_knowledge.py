import random
import re
from collections import Counter

import pytest

from cards import builtin_deck
from judge.language.derivation import base_words
from judge.scoring.concepts import FOLDER, RELATIONS, Knowledge, knowledge

WORDS = r"([\w'-]+( [\w'-]+)*(/[\w'-]+( [\w'-]+)*)*)?"


def test_every_block_is_well_formed():
    for concept in knowledge().concepts:
        assert concept.name("sk") and concept.as_seen("en") and concept.as_seen("sk")
        for relation, entry in concept.entries():
            assert relation in RELATIONS, concept.block
            assert re.fullmatch(f"{WORDS}={WORDS}", entry) and entry == entry.lower(), entry


def test_no_concept_is_there_twice():
    names = Counter(concept.name("en") for concept in knowledge().concepts)
    assert [name for name, count in names.items() if count > 1] == []


def test_every_built_in_thing_is_a_concept():
    things = {thing for card in builtin_deck().cards for thing in card.things}
    assert [thing for thing in things if not knowledge().named(thing, "en")] == []


@pytest.mark.parametrize("language", ["sk", "en"])
def test_searching_the_text_finds_what_parsing_it_does(language):
    table = Knowledge(FOLDER)  # A new one scans for its first words, then builds its index.
    for word in random.Random(0).sample(table.vocabulary(language), 150):
        parsed = {c.index: c.words(language)[word] for c in table.concepts if word in c.words(language)}
        assert table.mentions(word, language).relations == parsed


def test_translations_keep_their_sense(tmp_path):
    (tmp_path / "table").mkdir()
    (tmp_path / "glossary.txt").write_text("#\nbrave=odvážny\n", "utf-8")
    blocks = (
        "#\n\nbat=netopier | a bat | netopiera\n\nbaseball=bejzbal | baseball | bejzbal\nwith: bat=pálka\n"
    )
    (tmp_path / "table" / "a.txt").write_text(blocks, "utf-8")
    table = Knowledge(tmp_path / "table")
    assert [concept.translation("bat", "sk") for concept in table.concepts] == ["netopier", "pálka"]
    assert table.mentions("odvážny", "sk").translations == ("brave",)
    assert table.mentions("odvážny", "sk").relations == {}
    assert not table.knows("a bat", "en") and not table.knows("with", "en")


@pytest.mark.parametrize(
    "pair",
    [
        *("psík pes", "mačička mačka", "domček dom", "autíčko auto", "tigrík tiger", "plávanie plávať"),
        *("vedcov vedec", "dedov dedo", "vílin víla"),
    ],
)
def test_derived_words_lead_to_their_base(pair):
    derived, base = pair.split()
    assert base in base_words(derived, "sk")
