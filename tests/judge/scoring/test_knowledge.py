import random

import pytest

from cards import builtin_deck
from judge.language import LANGUAGES, get_language
from judge.language.derivation import base_words
from judge.scoring.concepts import COMPILED, FOLDER, Knowledge, knowledge
from tools.build_knowledge import TableError, compile_table

BAT = "languages: en=sk\n\nbat=netopier | a bat | netopiera\n"


def table_of(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.txt").write_text(text, "utf-8")
    return Knowledge(compile_table(folder))


def test_the_compiled_table_is_up_to_date():
    assert compile_table(FOLDER) == COMPILED.read_bytes(), "run `make knowledge`"


def test_every_concept_is_named_in_every_language():
    for concept in knowledge().concepts:
        assert concept.names.keys() == concept.seen.keys() == set(LANGUAGES), concept


def test_every_built_in_thing_is_just_one_concept():
    things = {thing for card in builtin_deck().cards for thing in card.things}
    assert [thing for thing in things if len(knowledge().named(thing, "en")) != 1] == []


def test_a_word_names_the_plain_thing_before_a_scene_with_it():
    assert knowledge().named("plane", "en")[0].name("en") == "aeroplane"


def test_every_built_in_subject_is_a_concepts_own_name():
    names = {name for card in builtin_deck().cards for name in card.labels["en"]}
    assert names - {concept.name("en") for concept in knowledge().concepts} == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_table_holds_no_rude_word(language):
    texts = [*knowledge().vocabulary(language), *(each.as_seen(language) for each in knowledge().concepts)]
    assert list(filter(get_language(language).is_vulgar, texts)) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_index_of_words_agrees_with_the_concepts(language):
    table = knowledge()
    for word in random.Random(0).sample(table.vocabulary(language), 150):
        parsed = {c.index: c.words(language)[word] for c in table.concepts if word in c.words(language)}
        assert table.mentions(word, language).relations == parsed


def test_translations_keep_their_sense(tmp_path):
    blocks = BAT + "\nbaseball=bejzbal | baseball | bejzbal\nwith: bat=pálka\n"
    table = table_of(tmp_path, a=blocks, glossary="languages: en=sk\nbrave=odvážny\n")
    assert [concept.translation("bat", "sk") for concept in table.concepts] == ["netopier", "pálka"]
    assert table.mentions("odvážny", "sk").translations == ("brave",)
    assert table.translations("bat", "en", into="sk") == ("netopier", "pálka")
    assert table.mentions("odvážny", "sk").relations == {}
    assert not table.knows("a bat", "en") and not table.knows("with", "en")


def test_a_third_language_comes_in_files_of_its_own_or_as_a_column(tmp_path):
    own_file = "languages: en=de\n\nbat=fledermaus | a bat | eine Fledermaus\npart: wing=flügel\n"
    column = "languages: en=sk=de\n\nowl=sova=eule | an owl | sovu | eine Eule\n"
    table = table_of(tmp_path, a=BAT, b=own_file, c=column)
    bat, owl = table.concepts
    assert (bat.as_seen("sk"), bat.as_seen("de")) == ("netopiera", "eine Fledermaus")
    assert table.mentions("flügel", "de").relations == {bat.index: "part"}
    assert owl.translation("eule", "sk", source="de") == "sova"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("bat=netopier | a bat | netopiera\n", "line 1: start the file"),
        (BAT + "parts: wing=krídlo\n", "line 4: 'parts' is no relation"),
        (BAT + "part: wing\n", "line 4: 'wing' is not of the form en=sk"),
        (BAT + "famous: Batman=Batman\n", "line 4: .* lower-case"),
        (BAT + "\npart: wing=krídlo\n", "line 5: a relation must follow its head"),
        (BAT + "\nowl=sova | an owl\n", "line 5: a head needs"),
        (BAT + "\nbat=pálka | a bat | pálku\n", "line 5: 'bat' is already a concept"),
    ],
)
def test_a_fault_in_a_topic_file_is_named_with_its_line(tmp_path, text, complaint):
    with pytest.raises(TableError, match=f"topic.txt, {complaint}"):
        table_of(tmp_path, topic=text)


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
