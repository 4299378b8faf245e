import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.errors import BadInputError
from judge.language import get_language
from judge.language.text import tidy

SK, EN = get_language("sk"), get_language("en")


def each(language, words):
    return [pytest.param(language, word, id=f"{language.code}-{word}") for word in words.split(", ")]


def texts(language, typed, letter=None, exact=False):
    return [word.text for word in language.read(typed, letter, exact).words]


def test_languages_by_code():
    assert get_language("SK") is SK
    with pytest.raises(BadInputError) as caught:
        get_language("../sk")
    assert caught.value.code == "unknown_language"


def test_d4_alphabets():
    assert " ".join(SK.alphabet) == "A B C Č D E F G H CH I J K L M N O P Q R S Š T U V W X Y Z Ž"
    assert "".join(EN.alphabet) == "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    assert (SK.default_out, EN.default_out) == (set("QWXY"), {"X"})


def test_d5_a_tile_covers_its_accented_forms():
    tiles = [SK.tile(letter) for letter in ["á", "Ä", "ď", "dz", "DŽ", "ľ", "ô", "Ch", " č ", "s\u030c"]]
    assert tiles == ["A", "A", "D", "D", "D", "L", "O", "CH", "Č", "Š"]


@pytest.mark.parametrize(("language", "text"), each(SK, "ab, 7, ?, я, ß, ") + each(EN, "ch, dz"))
def test_bad_letters(language, text):
    with pytest.raises(BadInputError) as caught:
        language.tile(text)
    assert caught.value.code == "bad_letter"


@pytest.mark.parametrize(
    ("language", "text", "tile"),
    [
        (SK, "chlieb", "CH"),
        (SK, "džús", "D"),
        (SK, "Ľudia", "L"),
        (SK, "v lese", "L"),
        (SK, "vedla domu", "D"),
        (SK, "sa smeje", "S"),
        (SK, "pod", "P"),
        (SK, "3 psy", None),
        (SK, "", None),
        (EN, "chair", "C"),
        (EN, "car", "C"),
        (EN, "a dog", "D"),
        (EN, "in the éclair", "E"),
        (EN, "blue dog", "B"),
    ],
)
def test_d5_d7_r22_the_letter_of_a_word(language, text, tile):
    assert language.letter_of(text) == tile


@pytest.mark.parametrize(
    ("language", "word"),
    each(
        SK,
        "pes, vlk, úľ, nebo, Vianoce, Afrika, koala, kiwi, limetkami, hot dog, čierno-biely, ortomyxovírus",
    )
    + each(SK, "farmárova, kráľovnina, dedovho, upchatá, mafiny")
    + each(EN, "colour, color, Christmas, ox, TV, t shirt, x-ray, dog's, café, black-cat, axolotls"),
)
def test_d9_words(language, word):
    assert language.read(word).problem is None


@pytest.mark.parametrize(
    ("language", "word"),
    each(
        SK, "sdfsdflk, b, v, km, atď, xvi, the, dog, house, horse, water, dům, kůň, slunce, pes xqzt, собака"
    )
    + each(EN, f"sdfsdflk, b, a, cm, etc, Feb, lol, recieve, žaba, mačka, 123, d0g, d o g, {'ab' * 40}"),
)
def test_d9_not_words(language, word):
    reading = language.read(word)
    assert (reading.problem, reading.words) == ("unknown_word", ())


@pytest.mark.parametrize(
    ("language", "pair"),
    each(SK, "psy=pes, ľudia=človek, ľuďom=človek, psík=psík, mačka=mačka, nožnice=nožnice, uši=ucho")
    + each(SK, "zelená=zelený, malej=malý, mamy=mama, Grécko=grécko, smeje sa=smiať, v tmavom lese=tmavý les")
    + each(SK, "chlapcov=chlapec, pirátov=pirát, pirátova=pirátov")
    + each(EN, "dogs=dog, dog's=dog, mice=mouse, skies=sky, loaves=loaf, thinking=think, singing=sing")
    + each(EN, "the cups of tea=cup tea, to run=run, children's=child, opera=opera"),
)
def test_d8_lemmas(language, pair):
    form, lemma = pair.split("=")
    assert language.read(form).words[0].lemma == language.lemma(form) == lemma


@pytest.mark.parametrize(
    "lemmas",
    ["saw see", "glasses glass", "building build", "evening", "morning", "thing", "number", "priest"],
)
def test_a_form_keeps_every_true_reading(lemmas):
    assert EN.read(lemmas.split()[0]).words[0].lemmas == tuple(lemmas.split())


def test_the_lemma_of_any_text():
    assert [SK.lemma(text) for text in ["ZABY", "koza", "Xqzt psy", "?"]] == ["žaba", "koza", "xqzt pes", ""]


def test_the_parts_of_a_phrase():
    word = SK.read("na cervenom aute", "Č").words[0]
    assert (word.text, word.parts) == ("na červenom aute", ("červený", "auto"))


@pytest.mark.parametrize(
    ("typed", "letter", "restored"),
    [
        ("zaba", None, "žaba"),
        ("zaba", "Ž", "žaba"),
        ("sal", "Š", "šál"),
        ("lan", "L", "laň"),
        ("ludia", "L", "ľudia"),
        ("mačicka", "M", "mačička"),
        ("ciapka", "Č", "čiapka"),
        ("najneuveritelnejsieho", "N", "najneuveriteľnejšieho"),
        ("zeriavnickami", "Ž", "žeriavničkami"),
    ],
)
def test_d13_diacritics_are_restored(typed, letter, restored):
    assert restored in texts(SK, typed, letter)


def test_d13_every_spelling_is_offered_unless_the_player_chose():
    assert {"koza", "koža"} <= set(texts(SK, "koza"))
    assert texts(SK, "koža") == ["koža"]
    assert texts(SK, "koza", exact=True) == ["koza"]
    assert SK.read("zaba", exact=True).problem == "unknown_word"
    assert SK.read("žába").problem == "unknown_word"


@pytest.mark.parametrize(
    ("typed", "letter", "actual"),
    [("šál", "S", "Š"), ("sála", "Š", "S"), ("zaba", "Z", "Ž"), ("chlieb", "C", "CH"), ("cesta", "CH", "C")],
)
def test_wrong_letter(typed, letter, actual):
    reading = SK.read(typed, letter)
    assert (reading.problem, reading.words, reading.letter) == ("wrong_letter", (), actual)


@pytest.mark.parametrize(
    ("language", "word"),
    each(
        EN, "the, their, quite dog, quite-dog, very, nice, things, pictures, cartoon, drawing, emoji, colours"
    )
    + each(SK, "ale, ktorého, celkom pes, velmi, veci, vecami, obrázok, na obrázku, kreslená, farby, pekná"),
)
def test_general_words(language, word):
    assert language.read(word).words[0].general


@pytest.mark.parametrize(
    ("language", "word"),
    each(EN, "can, well, list, saw, watch, mine, a dog, dog picture, colouring, bee")
    + each(SK, "most, list, pot, dom, mať, oko, tvár, v lese, malá, byt"),
)
def test_words_that_name_something_are_not_general(language, word):
    assert not language.read(word, exact=True).words[0].general


def test_zipf():
    assert EN.zipf("Dog") > EN.zipf("axolotl") > EN.zipf("sdfsdflk") == 0
    assert SK.zipf("veľký pes") == SK.zipf("pes") > 4


@pytest.mark.parametrize(
    ("language", "word"),
    each(SK, "Mozart, Edisona, Einsteinovi, Lego, Harry Potter, star wars, NASA, MHD, sv. Mikuláš, e-mail")
    + each(SK, "svetra, bicyklom, pudlovi, hotela, zubárov, zubárkina, vlkovho, Evinej, otcovými")
    + each(EN, "Pikachu, NHS, Mt Everest, guinea pig, bee hive"),
)
def test_names_abbreviations_and_derived_forms_are_words(language, word):
    assert language.read(word).problem is None


@pytest.mark.parametrize(
    ("language", "word"),
    each(SK, "svetera, bicykelom, pudela, bagerom, kilometerov, knihin, nožnicovho"),
)
def test_invented_forms_are_no_words(language, word):
    assert language.read(word).problem == "unknown_word"


@pytest.mark.parametrize(
    ("typed", "meant"), [("l'ad", "ľad"), ("T’ava", "ťava"), ("d'atel'", "ďateľ"), ("'plot'", "plot")]
)
def test_an_apostrophe_stands_for_a_caron(typed, meant):
    assert texts(SK, typed, exact=True) == [meant]


@pytest.mark.parametrize(
    ("language", "pair"),
    each(EN, "harbours=harbor, plough=plow, bee hive=beehive, e-mail=email, theatre=theater, café=cafe")
    + each(EN, "traveller=traveler, ice-cream=ice creams, encyclopaedia=encyclopedia, doughnuts=donut")
    + each(SK, "suši=sushi, hot dog=hotdog"),
)
def test_d8_two_spellings_are_one_word(language, pair):
    first, second = (language.repeat_keys(language.lemma(text)) for text in pair.split("="))
    assert first & second


@pytest.mark.parametrize(
    "pair", ["four=for", "tour=tor", "filler=filer", "prise=prize", "poet=pet", "acre=acer"]
)
def test_d8_other_words_stay_apart(pair):
    first, second = map(EN.repeat_keys, pair.split("="))
    assert not first & second


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"av -'7ž", " pes ", " sa ", "ch", "zaba", "koza", " na "]), max_size=9))
def test_any_text_has_words_that_fit_or_a_problem(pieces):
    typed = "".join(pieces)
    assert isinstance(SK.lemma(typed), str)
    for letter in ["P", "Ž", "K"] if tidy(typed) else []:
        reading = SK.read(typed, letter)
        assert bool(reading.words) == (reading.problem is None)
        assert all(SK.letter_of(word.text) == letter for word in reading.words)
