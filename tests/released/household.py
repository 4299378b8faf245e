"""Fill a data folder with every kind of record, and keep what this release answers about them.

When a stored format gets a new version, run `python -m tests.released.household tests/released/homes/COMMIT`
on the release before it. Only commands, routes and the public client are used.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import httpx
from PIL import Image, ImageDraw

from judge.service.client import Client

COLOURS = ["red", "green", "blue", "orange", "purple", "black"]


def wordjudge(*arguments, typed=""):
    command = [sys.executable, "-m", "cli", *map(str, arguments)]
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, check=True, timeout=900
    ).stdout


def draw_deck(folder):
    folder.mkdir()
    for colour in COLOURS:
        image = Image.new("RGB", (48, 48), "white")
        ImageDraw.Draw(image).ellipse((4, 4, 44, 44), fill=colour)
        image.save(folder / f"{colour}.png")


def use_the_terminal(files):
    wordjudge("rulings", "add", "farmyard", "violins", "--accept", "--lang", "en")
    wordjudge("rulings", "add", "farmyard", "kravy", "--reject", "--lang", "sk", "--class", "4.B")
    (files / "rulings.json").write_text(wordjudge("rulings", "export"), "utf-8")
    play = ["play", "--plain", "--seed", 1]
    wordjudge(*play, "--players", "Eva", "--computer", "hard", "--length", 3, typed="pass\n" * 40)
    only_s = ",".join(set("ABCČDEFGHIJKLMNOPRŠTUVZŽ") | {"CH"})
    typed = "hint\n1 slnko\n2 strom\noverrule 1\npass\npass\n"
    wordjudge(*play, "--lang", "sk", "--players", "Eva,Ján", "--letters-out", only_s, typed=typed)
    wordjudge("daily", "--plain", "--player", "Eva", "--date", "2026-12-01", typed="pass\n" * 12)

    wordjudge(
        "quiz",
        "new",
        "--lang",
        "sk",
        "--seed",
        1,
        "--forms",
        2,
        "--cards",
        2,
        "--letters",
        "S",
        "--out",
        files,
    )
    for printed in [*files.glob("*.pdf"), *files.glob("*.xlsx")]:
        printed.unlink()
    first, second = sorted(path.stem for path in files.glob("*-[AB].json"))
    wordjudge(
        "quiz", "take", first, "--pupil", "Ema", "--class", "4.B", "--plain", typed="slnko\n\nstrom\n\n\n"
    )
    wordjudge("mark", "--form", first, "--class", "4.B", "--date", "2026-11-01", "--out", files / "report")
    answers = files / "answers.csv"
    answers.write_text("pupil,card,word\nEma,1,sneh\nEma,2,svetlo\nJán,1,slnko\nJán,2,sxq\n", "utf-8")
    wordjudge(
        "mark", answers, "--form", second, "--class", "4.B", "--name", "Druhý", "--out", files / "report"
    )
    shutil.rmtree(files / "report")
    return [
        ["games"],
        ["replay", "1", "--plain"],
        ["replay", "2", "--plain"],
        ["stats", "--player", "Eva"],
        ["rulings", "list", "--json"],
        ["rulings", "list", "--json", "--class", "4.B"],
        ["quiz", "answers", first, "--class", "4.B"],
    ]


def use_the_service(client, deck):
    """Returns each address that is worth reading, with the token that may read it."""
    client.upload_deck("discs", deck)
    client.upload_picture((deck / "red.png").read_bytes())
    lobby = client.create_game(players=["Anna"], lobby=True, silence_limit=None)
    client.game(lobby.id, lobby.join_token).join("Ben")

    others = list("ABCDEFGHIJKLMNOPQRTUVWYZ")
    playing = client.create_game(players=["Anna", "Ben"], seed=3, letters_out=others, strictness="strict")
    game = client.game(playing.id, playing.token)
    pawn = game.state().table.to_move[0]
    game.hint(pawn=pawn)
    claim = game.claim(1, "submarine", pawn=pawn).table.claims[0]
    game.overrule(claim.id, accept=True)
    game.claim(2, "sxq", pawn=pawn)

    addresses = [("/v1/rulings", None), ("/v1/decks/discs/cards", None)]
    addresses += [(f"/v1/games/{new.id}", new.token) for new in (lobby, playing)]
    for closed in (False, True):
        link = client.create_quiz(language="en", class_name="5.A", cards=2, letters=["C"], seed=7)
        quiz = client.quiz(link.id)
        for name, word in (("Ema", "cow"), ("Oto", "cloud")):
            paper = quiz.join(link.join_token, name)
            task = paper.write(1, word, "cxq").tasks[0]
            addresses.append((f"/v1/quizzes/{link.id}/paper", paper.token))
            quiz.decide(task.card, word, accept=name == "Ema")
        paper.hand_in()
        if closed:
            quiz.close()
        addresses += [
            (f"/v1/quizzes/{link.id}", None),
            (f"/v1/quizzes/{link.id}/invitation", link.join_token),
        ]
    return [*addresses, ("/v1/quizzes", None), ("/v1/quiz-forms", None), ("/v1/pupils", None)]


def main(out, home):
    os.environ |= {"WORDJUDGE_HOME": str(home), "LC_ALL": "C.UTF-8", "TZ": "UTC"}
    files = out / "files"
    files.mkdir(parents=True)
    draw_deck(home / "discs")
    commands = use_the_terminal(files)
    serve = [sys.executable, "-m", "cli", "serve", "--port", "0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as service:
        try:
            url = next(line.split()[2] for line in service.stderr if line.startswith("Serving at"))
            answers = []
            for path, token in use_the_service(Client(url), home / "discs"):
                headers = {"Authorization": f"Bearer {token}"} if token else {}
                answer = httpx.get(url + path, headers=headers, trust_env=False).raise_for_status().json()
                answers.append({"path": path, "headers": headers, "answer": answer})
        finally:
            service.terminate()
    printed = [{"arguments": arguments, "printed": wordjudge(*arguments)} for arguments in commands]
    said = json.dumps({"routes": answers, "commands": printed}, ensure_ascii=False, indent=0)
    (out / "answers.json").write_text(said + "\n", "utf-8")
    with closing(sqlite3.connect(home / "data" / "wordjudge.sqlite3")) as database:
        dump = "\n".join(database.iterdump()) + "\n"
    # Results list the files that name a pupil.
    (out / "database.sql").write_text(dump.replace(str(out.resolve()), "/school"), "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
