import random
from dataclasses import replace

import pytest

from cards import Deck
from judge import BadInputError, Suggestion, documents
from judge.quiz.forms import Form, Recipe, ease_gap
from judge.quiz.kinds.dealing import compose, expected_score


class Thesaurus:
    """Knows a seeded number of words for each card and letter, and none for Q."""

    version = "thesaurus"

    def __init__(self, knowledge=0):
        self.knowledge = knowledge

    def suggest(self, card, language, *, letter, limit, strictness):
        chance = random.Random(f"{self.knowledge}{card.id}{letter}")
        count = 0 if letter == "Q" else chance.randrange(14)
        return [Suggestion("word", 0.9, chance.uniform(2, 6), "") for _ in range(count)]


def test_the_model_pupil_finds_common_words_until_the_lines_run_out():
    assert expected_score([4.0], 4) == pytest.approx(0.3)
    assert expected_score([4.0, 4.0], 1) == pytest.approx(1 - 0.7**2)
    assert expected_score([2.0], 4) < expected_score([6.0], 4)
    assert 3.9 < expected_score([6.0] * 25, 4) <= 4


def test_a_seed_fixes_the_form(deck):
    first, again, other = (compose(Thesaurus(), deck, Recipe("en", seed)) for seed in (1, 1, 2))
    assert first == again
    assert first[0].tasks != other[0].tasks and first[0].code != other[0].code


@pytest.mark.parametrize("seed", range(5))
def test_parallel_forms_share_letters_and_ease_but_no_card(deck, seed):
    forms = compose(Thesaurus(), deck, Recipe("en", seed, variants=3))
    assert len({tuple(task.letter for task in form.tasks) for form in forms}) == 1
    assert len({task.card for form in forms for task in form.tasks}) == 30
    assert "Q" not in {task.letter for task in forms[0].tasks}
    assert ease_gap(forms) < 0.03


def test_a_small_deck_reuses_cards_but_never_a_task(deck):
    forms = compose(Thesaurus(), Deck("few", deck.cards[:6]), Recipe("sk", 1, variants=2))
    assert len({(task.card, task.letter) for form in forms for task in form.tasks}) == 20
    with pytest.raises(BadInputError, match="gives only"):
        compose(Thesaurus(), Deck("few", deck.cards[:6]), Recipe("sk", 1, letters=("k",)))


def test_a_form_that_was_handed_out_outlives_the_judges_knowledge(deck, gradebook):
    recipe = Recipe("en", 1, variants=2)
    handed_out = compose(Thesaurus(), deck, recipe)
    gradebook.keep_forms(handed_out, deck)
    assert compose(Thesaurus(knowledge=1), deck, recipe)[0].code != handed_out[0].code
    assert gradebook.made_before(recipe, deck) == handed_out
    assert gradebook.made_before(replace(recipe, seed=2), deck) == []
    assert gradebook.find_forms(handed_out[1].code.lower()) == handed_out[1:]
    assert gradebook.find_forms(handed_out[0].family) == handed_out


def test_the_real_judge_can_fill_every_line(real_judge, deck):
    (form,) = compose(real_judge, deck, Recipe("en", 3, tasks=3, words=3))
    for card, task in zip(form.cards(deck), form.tasks, strict=True):
        assert len(real_judge.suggest(card, "en", letter=task.letter)) >= 3


@pytest.mark.parametrize(
    "wrong", [{"tasks": 0}, {"words": 21}, {"variants": 5}, {"seconds": 0}, {"letters": "?"}]
)
def test_a_recipe_past_the_limits_is_refused(wrong):
    with pytest.raises(BadInputError):
        Recipe("en", 1, **wrong)


@pytest.mark.parametrize("change", [{"version": 3}, {"family": "../.."}, {"tasks": 3}, {"recipe": {}}])
def test_a_damaged_or_newer_form_is_refused(form, change):
    document = documents.write(form)
    assert documents.read(document, Form) == form
    with pytest.raises(BadInputError):
        documents.read(document | change, Form)


def test_a_form_notices_a_changed_picture(deck, form):
    changed = Deck("own", (replace(deck.card("farmyard"), fingerprint="0" * 32), deck.card("safari")))
    with pytest.raises(BadInputError, match="farmyard"):
        form.cards(changed)
