"""The lines at the foot of the table, which always say what to do now."""

from __future__ import annotations

from rich.text import Text

from cli.output import printable
from cli.table.colours import BAD, GOLD, GOOD, PAWN_COLOURS, QUIET, TEXT, chip
from cli.table.controls import BUZZERS, Controls
from cli.table.label import button
from judge.play.daily import Challenge
from judge.play.view import ClaimView

SLOW_SECONDS = 2.5


def prompt(controls: Controls, panel: str) -> Text:
    lines = [Text(controls.say("help_open"), "bold") if panel == "help" else _task(controls)]
    if controls.notice:
        lines.append(Text(printable(controls.notice), BAD))
    elif (waited := controls.jobs.longest_wait()) > SLOW_SECONDS:
        lines.append(Text(controls.say("slow_judge", seconds=int(waited)), GOLD))
    elif panel != "help" and (claim := controls.appealable) and _is_fresh(claim, controls):
        offer = controls.say("offer_appeal", word=printable(claim.word))
        lines.append(button("Ctrl+P", offer, "appeal"))
    return Text("\n").join(lines)


def _is_fresh(claim: ClaimView, controls: Controls) -> bool:
    """Whether no person has said another word since."""
    view = controls.view
    return not any(later.id > claim.id and not view.pawns[later.pawn].computer for later in view.claims)


def _task(controls: Controls) -> Text:
    view, say = controls.view, controls.say
    if claim := controls.disputed:
        key = "dispute_accepted" if claim.status == "accepted" else "dispute_refused"
        return Text(say(key, word=printable(claim.word), card=claim.card_number), f"bold {GOLD}")
    if view.phase == "over":
        return Text(say("thanks_daily" if isinstance(controls.session.game, Challenge) else "thanks"), "bold")
    if view.appeal is not None:
        return Text(printable(view.prompt), f"bold {GOLD}")
    if view.unsure is not None:
        yes = button(say("yes_key"), say("yes"), "do('yes')", chip(GOOD))
        no = button(say("no_key"), say("no"), "do('no')", chip(BAD))
        return Text.assemble((printable(view.prompt), f"bold {GOLD}"), "  ", yes, "  ", no)
    if view.paused:
        return Text(say("pause_open"), "bold")
    if controls.racing and controls.floor is not None:
        speaker = view.pawns[controls.floor]
        key = "has_floor_no_letter" if "no_letter" in speaker.handicaps else "has_floor"
        return Text(say.about(speaker, key, letter=view.letter), f"bold {PAWN_COLOURS[controls.floor]}")
    if controls.racing:
        buzzers = [
            button(
                BUZZERS[pawn].upper(),
                printable(view.pawns[pawn].name),
                f"buzz({pawn})",
                chip(PAWN_COLOURS[pawn]),
            )
            for pawn in view.people_to_move
        ]
        return Text("  ").join([Text(say("race", letter=view.letter), "bold"), *buzzers])
    colour = PAWN_COLOURS[view.to_move[0]] if len(view.to_move) == 1 else TEXT
    return Text(printable(view.prompt), f"bold {colour}")


def placeholder(controls: Controls, panel: str) -> str:
    view = controls.view
    if view.phase == "over" or panel == "help":
        return ""
    if view.appeal is not None:
        return controls.say("type_square" if controls.pointing else "type_wait")
    if view.unsure is not None:
        return controls.say("type_decision")
    if controls.in_wait:
        return controls.say("in_wait", words=", ".join(f"{c.number} {c.word}" for c in controls.in_wait))
    if view.phase == "review":
        return controls.say("type_enter")
    if controls.speaker is not None:
        return controls.say("type_claim_or_pass" if controls.session.game.settings.solo else "type_claim")
    return controls.say("type_buzzer" if controls.racing else "type_wait")


def speaker_tag(controls: Controls) -> Text:
    pawn = controls.speaker if controls.view.unsure is None else None
    return Text.assemble((" ▸ ", QUIET if pawn is None else chip(PAWN_COLOURS[pawn])), " ")


def keys(controls: Controls, panel: str, width: int, *, rematch: bool) -> Text:
    """The keys that do something now; the last ones give way on a narrow screen, but never help."""
    view = controls.view
    offered = []
    if panel == "help":
        offered += [("Esc", "back", "go_back"), ("Ctrl+C", "leave", "leave")]
    elif controls.pointing:
        offered += [("Enter", "look_here", "enter"), ("Esc", "drop_appeal", "go_back")]
        offered += [("Ctrl+L", "browser", "do('look')"), ("Ctrl+C", "leave", "leave")]
    elif view.phase == "over":
        offered += [("Enter", "again", "enter")] * rematch + [("Ctrl+C", "leave", "leave")]
    else:
        if panel != "cards" or view.paused:
            offered.append(("Esc", "back", "go_back"))
        if view.phase == "review":
            offered.append(("Enter", "go_on", "enter"))
        elif view.people_to_move and view.unsure is None:
            together = controls.racing and controls.floor is None
            offered.append(("Ctrl+N", "all_pass" if together else "pass", "do('pass')"))
            if not together:
                offered.append(("Ctrl+T", "hint", "do('hint')"))
        if controls.appealable:
            offered.append(("Ctrl+P", "appeal", "appeal"))
        if controls.verdicts:
            offered.append(("Ctrl+O", "overrule", "do('overrule')"))
        offered.append(("Tab", "next_card" if panel == "zoom" else "enlarge", "enlarge(1)"))
        offered.append(("Ctrl+L", "browser", "do('look')"))
        if len(controls.verdicts) > 1:
            offered.append(("↑↓", "choose", "choose_next(-1)"))
        offered.append(("Ctrl+C", "leave", "leave"))
    buttons = [button(key, controls.say(f"key_{name}"), action) for key, name, action in offered]
    help_ = button("?", controls.say("key_help"), "help")
    while buttons and Text("  ").join([*buttons, help_]).cell_len > width:
        buttons.pop()
    spacious = Text("   ").join([*buttons, help_])
    return spacious if spacious.cell_len <= width else Text("  ").join([*buttons, help_])
