"""The values of the API's texts that their types do not tell. Any of these lists may grow."""

from collections.abc import Iterable
from typing import get_args, get_type_hints

from cards.deck import SHOWN
from judge.decks.library import Use
from judge.language import LANGUAGES
from judge.language.inflection import PARTS
from judge.play import computer
from judge.protocol import VerdictCode
from judge.quiz import bank
from judge.quiz.kinds import KINDS

# By status, and what they are about. A test compares these with the codes that the source raises.
ERROR_CODES = {
    "400": "malformed_request",
    "401": "unauthorized",
    "403": """
        forbidden_origin not_your_seat host_only host_closes host_is_here not_invited teacher_only
        household_only
    """,
    "404": """
        not_found unknown_deck unknown_card unknown_picture unknown_ruling unknown_game unknown_player
        unknown_quiz unknown_form unknown_paper unknown_pupil unknown_class unknown_code unknown_unit
        unknown_ticket
    """,
    "405": "method_not_allowed",
    "409, decks": """
        deck_read_only deck_name_taken deck_changed picture_in_use describing_off describer_changed
    """,
    "409, a game's people": """
        too_many_games name_taken game_full no_players already_started not_started not_over game_over
        game_too_long daily_done in_terminal
    """,
    "409, a move": """
        not_your_turn out_of_round which_pawn no_such_pawn no_such_card card_taken card_held claim_open
        too_many_claims round_over round_not_over time_up stale_move move_id_reused out_of_order
    """,
    "409, a verdict or hint": """
        no_such_claim not_judged already_judged not_unsure claim_void repeated stock_spent withdrawn
        nothing_to_overrule hint_not_now no_hint no_more_letters
    """,
    "409, an appeal": "not_appealable nothing_to_appeal appeal_open appeal_lost",
    "409, real cards": "bad_table empty_table round_begun",
    "409, a quiz": """
        too_many_quizzes name_taken quiz_full quiz_open quiz_closed quiz_changed card_full no_papers
        no_practice words_in_open_quiz other_tasks nothing_missed no_next_words too_many_units
        symbols_under_way
    """,
    "409, a class": """
        pupil_exists class_exists both_took_part pupil_has_paper which_namesake class_not_empty
        too_many_pupils
    """,
    "409, the network": "network_unchanged",
    "413": "body_too_large",
    "415": "unsupported_media_type",
    "422": """
        invalid_request too_many_items empty_word word_too_long unknown_language bad_letter bad_strictness
        bad_point too_many_points bad_picture bad_deck bad_deck_name too_many_decks no_description
        bad_rulings bad_settings bad_name future_day which_card bad_corners bad_quiz deck_too_small
        bad_pupil bad_task too_many_words bad_grading bad_unit bad_symbols no_targets bad_answers
        bad_decisions bad_save quiz_too_new bad_input
    """,
    "424": "describer_failed download_failed",
    "429": "rate_limited too_many_streams",
    "431": "headers_too_large",
    "500": "internal_error",
    "503": "busy starting judge_unavailable database_unavailable disk_full",
}

# By a field's name, after that of the class which declares it unless it holds for all.
KNOWN_VALUES: dict[str, Iterable[str]] = {
    "language": LANGUAGES,
    "ui_language": LANGUAGES,
    "computer": computer.LEVELS,
    "Rival.level": computer.LEVELS,
    "Best.level": computer.LEVELS,
    "Verdict.code": get_args(VerdictCode),
    "ClaimView.code": get_args(VerdictCode),
    "ProblemDetails.code": dict.fromkeys(" ".join(ERROR_CODES.values()).split()),
    "OfAKind.kind": KINDS,
    "ClassSeries.kind": KINDS,
    "UnitWord.part": ("", *PARTS),
    "Unit.level": bank.LEVELS,
    "ListedWord.kind": SHOWN,
    "PictureUse.kind": get_args(get_type_hints(Use)["kind"]),
}


def known_values(owner: type, field: str) -> list[str]:
    names = [*(f"{base.__name__}.{field}" for base in owner.__mro__), field]
    return next((list(KNOWN_VALUES[name]) for name in names if name in KNOWN_VALUES), [])
