import pytest

from cards import builtin_deck
from judge.errors import RefusedError
from judge.language import get_language
from judge.play.advice import most_cards, review_text
from judge.play.session import Session
from judge.protocol import Suggestion
from tests.judge.play.fakes import FakeJudge, narrated, start


def knowing(words_of_place, **options):
    """A solo session whose judge has words only for the cards with these numbers."""
    judge = FakeJudge()
    session = start(players="A", solo=True, judge=judge, **options)
    words = {session.game.state.table[number - 1]: words for number, words in words_of_place.items()}
    judge.suggest = lambda card, *_, **__: [
        Suggestion(word, 0.9, 4.0, translation) for word, translation in words.get(card.id, {}).items()
    ]
    return session


def hints_told(session):
    return [line.text for line in narrated(session) if line.kind == "hint"]


def test_a_hint_points_at_a_card_then_gives_letters_but_never_the_whole_word():
    session = knowing({7: {"duck": "kačica"}})
    for _ in range(3):
        session.hint(0)
    assert hints_told(session) == [
        "Hint for A: look at card 7.",
        "Hint for A: card 7, “du…”, 4 letters.",
        "Hint for A: card 7, “duc…”, 4 letters.",
    ]
    with pytest.raises(RefusedError, match="last letter"):
        session.hint(0)
    assert len(session.hints) == 3


def test_the_first_letters_go_beyond_the_tile_ch():
    tiles = [tile for tile in get_language("sk").alphabet if tile != "CH"]
    session = knowing({1: {"chlieb": "bread"}}, language="sk", letters_out=tiles)
    session.hint(0)
    assert session.hint(0).shown == 3


@pytest.mark.parametrize("move", [(7, "dog"), (1, "duck")])
def test_a_hint_moves_on_once_its_card_or_its_word_is_gone(move):
    session = knowing({7: {"duck": ""}}, roll=3)
    session.hint(0)
    session.play(0, *move)
    with pytest.raises(RefusedError, match="no more words"):
        session.hint(0)


def test_only_a_player_who_may_move_gets_a_hint():
    session = start()
    with pytest.raises(RefusedError, match="may name a card now"):
        session.hint(1)
    assert session.hints == ()


def test_the_result_counts_hints_and_a_later_session_tells_them_in_their_place():
    session = start(players="A", solo=True, length=2)
    session.play(0, 1, "dog")
    session.hint(0)
    session.play(0, 2, "duck")
    session.close_round()
    assert session.view().prompt == "Game over: A wins in 1 turn! 1 hint was given."
    later = Session(session.game, session.deck, session.judge)
    later.log = session.log
    kinds = [line.kind for line in narrated(later)]
    assert kinds == ["round", "accepted", "hint", "accepted", "move", "result"]


def test_the_review_offers_unsaid_words_for_cards_that_are_left_with_translations():
    words = {1: {"deer": "jeleň"}, 2: {"dog": "pes", "den": "brloh"}, 5: {"disco": "disco"}}
    session = knowing(words)
    session.play(0, 1, "dog")
    assert session.review() == []
    session.give_up(0)
    assert review_text(session.review(), "sk") == "Dalo sa aj: 2 den (brloh), 5 disco."


def test_no_review_while_the_same_letter_goes_on():
    session = knowing({1: {"deer": ""}}, roll="special", narrow_r16=True)
    session.give_up(0)
    assert session.review() == []


def test_a_task_is_out_of_reach_if_the_cards_share_their_only_word():
    assert not knowing({1: {"dog": ""}, 2: {"dog": ""}}).within_reach(0)
    assert knowing({1: {"dog": "", "den": ""}, 2: {"dog": ""}}).within_reach(0)


def test_a_word_is_handed_on_to_the_card_that_has_no_other():
    assert most_cards(iter([["a", "b"], ["b", "c"], ["a"], ["a"], []]), 5) == 3


def test_the_review_teaches_no_loose_association_and_a_hint_gives_one_only_as_a_last_resort():
    session = start(players="A", solo=True)
    plain_card = session.view().cards[4].id
    session.judge.suggest = lambda card, *_, **__: [
        Suggestion(f"loose {card.id}", 0.99, 5.0, "", loose=True),
        *[Suggestion("plain", 0.8, 3.0, "")] * (card.id == plain_card),
    ]
    assert session.hint(0).word == "plain"
    session.play(0, 5, "fox")
    assert session.hint(0).word.startswith("loose")
    session.give_up(0)
    assert session.review() == []


@pytest.mark.parametrize(
    ("card", "language", "plain", "loose"),
    [("poultry", "en", "turkey", "november"), ("poultry", "sk", "moriak", "november")],
)
def test_the_judge_tells_plain_words_from_loose_ones(real_judge, card, language, plain, loose):
    offered = real_judge.suggest(builtin_deck().card(card), language, letter=plain[0])
    offered += real_judge.suggest(builtin_deck().card(card), language, letter=loose[0])
    is_loose = {found.word: found.loose for found in offered}
    assert (is_loose[plain], is_loose[loose]) == (False, True)
