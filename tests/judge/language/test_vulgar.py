import pytest

from judge.language import get_language

RUDE = {
    "en": "fuck, FUCKING, motherfuckers, bullshit, shitty, assholes, bitches, wankers, sluts, niggers, "
    "faggots, retarded, a fucking dog, dog-shit, bitch's, porn",
    "sk": "kurva, kurvami, skurvený, kokot, kokoti, piča, do piče, pičovina, jebať, vyjebaný, ojebal, "
    "hovno, hovien, srať, posratý, zasrany, sračky, riť, chuj, čurák, buzerant, negri, cigáni, "
    "debilný, šukať",
}
INNOCENT = {
    "en": "class, grass, assassin, bass, peacock, cockatoo, cocktail, cockpit, shuttlecock, Scunthorpe, "
    "shiitake, title, cucumber, grape, drape, scrap, raccoon, spice, Japan, snigger, Niger, "
    "analysis, Essex, swank, therapist, button, prick, blue tit, sperm whale, pussy willow, "
    "homework, retardant",
    "sk": "opica, opička, špička, lampička, pumpička, slepička, čapička, pizza, pichať, kura, kurča, "
    "kurz, kokos, hovoriť, hovädo, hovnivál, chujavica, sekunda, bunda, smrdí, smrdieť, sranda, "
    "srna, seriál, server, rituál, rytier, stať, štát, šťava, šťastie, sukňa, šunka, homosexuál, "
    "Žid, Róm, cigara, šľapka, negatív, objednať",
}


@pytest.mark.parametrize("code", RUDE)
def test_rude_words_in_any_form(code):
    assert [word for word in RUDE[code].split(", ") if not get_language(code).is_vulgar(word)] == []


@pytest.mark.parametrize("code", INNOCENT)
def test_innocent_words_that_look_like_them(code):
    assert [word for word in INNOCENT[code].split(", ") if get_language(code).is_vulgar(word)] == []


def test_restoring_diacritics_adds_no_rude_reading():
    slovak = get_language("sk")
    readings = [word.text for word in slovak.read("stat").words]
    assert "stáť" in readings
    assert "šťať" not in readings
