import pytest

from cards import Card
from judge.language import get_language
from judge.quiz.findings import Asked
from judge.quiz.kinds.names import Name


def codes(language, pairs, part="", **translations):
    """The code of each `target:answer`."""
    found = {}
    for pair in pairs.split():
        target, answer = pair.replace("_", " ").split(":")
        card = Card(target, "", "", None, targets={language: (target,), **translations})
        found[pair] = Name(Asked(card, "", answer), get_language(language), [target], part).code(False)[0]
    return found


def other_than(expected, found):
    return {pair: code for pair, code in found.items() if code not in expected}


@pytest.mark.parametrize(
    ("language", "pairs"),
    [
        (
            "en",
            "cherries:cherry boots:boot tooth:teeth teeth:tooth child:children tomato:tomatoes wolf:wolves "
            "fireman:firemen polar_bear:polar_bears neighbour:neighbors swim:swam swim:swimming "
            "to_cook:cooked bus:busses "
            "go_swimming:went_swimming have_lunch:has_lunch hungry:hungrier big:biggest",
        ),
        (
            "sk",
            "čerešne:čerešňa pes:psa človek:ľudia plávať:plávam hladný:hladná ľadový_medveď:ľadové_medvede",
        ),
    ],
)
def test_a_form_of_the_word_is_right(language, pairs):
    assert other_than(["right"], codes(language, pairs)) == {}


@pytest.mark.parametrize(
    ("language", "pairs"),
    [
        (
            "en",
            "watch:watched park:parking duck:ducked rock:rocked bed:bedding glasses:glass shorts:short "
            "building:build car:cares",
        ),
        ("sk", "hodiny:hodina plávať:plávanie ryba:rybí"),
    ],
)
def test_another_part_of_speech_or_another_word_earns_nothing(language, pairs):
    assert other_than(["wrong", "related", "synonym"], codes(language, pairs)) == {}


def test_a_true_slovak_form_is_right_however_rare():
    pairs = (
        "pes:psoch pes:psovi dieťa:deti dieťa:dietata kura:kuratá oko:oká ucho:uchá chlieb:chleby "
        "jazvec:jazvce hamburger:hamburgery hamburger:hamburgre jeleň:jeleňom potok:potokmi les:lesy "
        "jeseň:jeseňami dreň:dreňami prvok:prvoka pilates:pilatesa ďateľ:ďatľa zubor:zubry ocot:octom"
    )
    assert other_than(["right"], codes("sk", pairs)) == {}


def test_the_teachers_note_or_translation_gives_the_part_of_speech():
    assert codes("en", "park:parked", part="verb") == {"park:parked": "right"}
    assert codes("en", "park:parked", sk=("parkovať",)) == {"park:parked": "right"}
    assert codes("en", "swim:swam", sk=("plávanie",)) != {"swim:swam": "right"}


@pytest.mark.parametrize(
    ("language", "pairs"),
    [
        (
            "en",
            "tooth:tooths tooth:teeths man:mans leaf:leafs sheep:sheeps baby:babys child:childs swim:swimmed "
            "go_swimming:goed_swimming trousers:trouser scissors:scissor jeans:jean sunglasses:sunglass",
        ),
        (
            "sk",
            "človek:človeky srdce:srdcy pes:pesy psy:pesy dieťa:dieťatá človek:človekovia kôň:kôňa "
            "balíček:balíčeky balíček:baliceky oheň:oheňa jazvec:jazvece svedok:svedokovia "
            "ďateľ:ďateľa ocot:ocotami zubor:zubory nájom:nájomy diabol:diabolovi bobor:boborov",
        ),
    ],
)
def test_a_false_form_is_misspelt(language, pairs):
    assert other_than(["misspelt"], codes(language, pairs)) == {}


@pytest.mark.parametrize(
    ("language", "pairs"),
    [
        (
            "en",
            "school:skul knife:nife thumb:thum castle:kasl soap:sope whale:wail pear:pair "
            "flower:flour biscuit:biskit "
            "sausage:sosij giraffe:jiraf island:iland juice:joos snail:snale cake:kejk chair:čér cheese:číz "
            "fridge:frič kitchen:kičn eight:ate ice_cream:ajs_krím",
        ),
        (
            "sk",
            "ryba:riba mäso:meso päta:peta stôl:stuol dub:dup nôž:nuoš včela:fčela žabka:žapka krv:krf "
            "dievča:djeuča deti:ďeťi sneh:snech lyžica:lizica vták:ftak kôň:kvoň myš:mýš",
        ),
    ],
)
def test_a_spelling_by_ear_is_misspelt(language, pairs):
    assert other_than(["misspelt"], codes(language, pairs)) == {}


@pytest.mark.parametrize(
    ("language", "pairs"),
    [
        (
            "en",
            "coat:cat coat:goat horse:house horse:hose ship:sheep bear:beer mouse:moose rice:lice "
            "peach:perch "
            "bird:beard shoe:show horse:hous kitchen:chiken beach:bitch",
        ),
        ("sk", "koza:kosa koza:koža zub:dub sud:súd mak:rak nos:noc líška:šiška"),
    ],
)
def test_another_word_is_no_misspelling_and_nor_is_a_try_at_one(language, pairs):
    assert other_than(["wrong", "related"], codes(language, pairs)) == {}
