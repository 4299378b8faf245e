"""Fill a data folder with every kind of record, and keep what this release answers about them.

When a stored format gets a new version, export the release before it to a folder, and there run
`PYTHONPATH=. python THIS_FILE tests/released/homes/COMMIT`, with both paths in full. Only commands, routes
and the public client are used.
"""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from datetime import date
from pathlib import Path

import httpx
from PIL import Image, ImageDraw

from judge import LocalJudge, load_deck
from judge.service.client import Client

COLOURS = ["red", "green", "blue", "orange", "purple", "black"]
DAY = date(2026, 12, 2)
OURS = "household-0123456789"
CLUBS = "club-0123456789abcde"
KEYS = f"household:{OURS},club:{CLUBS}"
# Stands for the folder of a home wherever the release stored a path into it.
PLACE = "/school"


def wordjudge(*arguments, typed=""):
    command = [sys.executable, "-m", "cli", *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return done.stdout


def disc(colour):
    image = Image.new("RGB", (48, 48), "white")
    ImageDraw.Draw(image).ellipse((4, 4, 44, 44), fill=colour)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def make_deck(folder):
    folder.mkdir()
    for colour in COLOURS:
        (folder / f"{colour}.png").write_bytes(disc(colour))
    rows = ["card,language,title,labels,accept,refuse,target", "red,en,Red disc,ball,sun,square,red"]
    rows += [f"{colour},en,,,,,{colour}" for colour in COLOURS[1:3]]
    (folder / "cards.csv").write_text("\n".join(rows) + "\n", "utf-8")
    wordjudge("deck", "new", folder)
    wordjudge("deck", "print", folder, "--out", folder.parent / "discs.pdf")


def play_in_the_terminal(files):
    wordjudge("rulings", "add", "farmyard", "violins", "--accept", "--lang", "en")
    wordjudge("rulings", "add", "farmyard", "kravy", "--reject", "--lang", "sk", "--class", "4.B")
    (files / "rulings.json").write_text(wordjudge("rulings", "export"), "utf-8")
    play = ["play", "--plain", "--seed", 1]
    wordjudge(*play, "--players", "Eva", "--computer", "hard", "--length", 3, typed="pass\n" * 40)
    only_s = ",".join(set("ABCČDEFGHIJKLMNOPRŠTUVZŽ") | {"CH"})
    typed = "hint\n1 slnko\n2 strom\noverrule 1\npass\npass\n"
    wordjudge(*play, "--lang", "sk", "--players", "Eva,Ján", "--letters-out", only_s, typed=typed)
    wordjudge("daily", "--plain", "--player", "Eva", "--date", "2026-12-01", typed="pass\n" * 12)
    wordjudge("daily", "--plain", "--player", "Ján", "--date", "2026-11-30", typed="pass\n")
    real = ["referee", "--players", "Eva,Ján", "--handicaps", "Ján:no-letter"]
    wordjudge(*real, typed="pick 1 2 3\nC 2\n1 cow\npass\npass\nquit\n")
    wordjudge(*play, "--players", "Eva,Ján", "--deck", "discs", "--table-size", 6, typed="pass\n")
    return [
        ["games"],
        *(["replay", str(number), "--plain"] for number in range(1, 7)),
        ["stats", "--player", "Eva"],
        ["rulings", "list", "--json"],
        ["rulings", "list", "--json", "--class", "4.B"],
    ]


def teach_in_the_terminal(files):
    def make(folder, *options):
        wordjudge("quiz", "new", "--seed", 1, "--cards", 2, "--out", folder, *options)
        return sorted(path.stem for path in folder.glob("*-[AB].json"))

    def take(form, pupil, typed):
        wordjudge("quiz", "take", form, "--pupil", pupil, "--class", "4.B", "--plain", typed=typed)

    def mark(form, *options):
        wordjudge("mark", *options, "--form", form, "--class", "4.B", "--out", files / "report")
        shutil.rmtree(files / "report")

    wordjudge("pupils", "add", "Ema,Ján,Zuzka", "--class", "4.B")
    first, second = make(files, "--lang", "sk", "--forms", 2, "--letters", "S")
    take(first, "Ema", "slnko\n\nstrom\n\n\n")
    mark(first, "--date", "2026-11-01")
    answers = files / "answers.csv"
    answers.write_text("pupil,card,word\nEma,1,sneh\nEma,2,svetlo\nJán,1,slnko\nJán,2,sxq\n", "utf-8")
    mark(second, answers, "--name", "Druhý")

    (naming,) = make(files / "naming", "--lang", "en", "--unit", "fruit")
    tasks = json.loads((files / "naming" / f"{naming}.json").read_text("utf-8"))["tasks"]
    take(naming, "Ján", f"{tasks[0]['card']}\nmorning\n\n")
    mark(naming, "--name", "Ovocie", "--grades", "A=90,B=50,C")
    take(naming, "Zuzka", f"{tasks[0]['card']}\n")
    return [
        ["quiz", "answers", first, "--class", "4.B"],
        ["quiz", "answers", naming, "--class", "4.B"],
        ["quiz", "list"],
        ["pupils", "show", "Ján", "--class", "4.B"],
    ]


def keep_decks(client, ask, deck):
    """This and the next two return each address that is worth reading, with what may read it."""
    client.upload_deck("uploaded", deck)
    client.upload_picture(disc("red"))
    for colour in ("pink", "brown"):
        ask("POST", f"/v1/decks/Naše/cards?name={colour}.png", content=disc(colour))
    words = {"title": "Lopta", "labels": ["lopta"], "accept": ["hra"], "refuse": ["kocka"]}
    ask("PATCH", "/v1/decks/Naše/cards/pink/words", json={"language": "sk", **words})
    ask("PATCH", "/v1/decks/Naše/cards/brown/words", json={"language": "en", "targets": ["ball"]})
    client.add_ruling("pink", "bubliny", "sk", accept=True, deck="Naše")
    paths = [f"/v1/decks/{name}/cards" for name in ("uploaded", "Naše", "discs")]
    paths += [f"/v1/decks/{card}/words" for card in ("uploaded/cards/red", "Naše/cards/pink")]
    return [(path, OURS) for path in [*paths, "/v1/decks/Naše/cards/brown/words", "/v1/rulings"]]


def play_online(client):
    def begin(**options):
        made.append(new := client.create_game(**options))
        return client.game(new.id, new.token)

    made = []
    begin(players=["Anna"], lobby=True, silence_limit=None, handicaps={"Ben": ["lenient"]})
    client.game(made[0].id, made[0].join_token).join("Ben")

    others = list("ABCDEFGHIJKLMNOPQRTUVWYZ")
    game = begin(players=["Anna", "Ben"], seed=3, letters_out=others, strictness="strict")
    pawn = game.state().table.to_move[0]
    game.hint(pawn=pawn)
    claim = game.claim(1, "submarine", pawn=pawn).table.claims[0]
    game.overrule(claim.id, accept=True)
    game.claim(2, "sxq", pawn=pawn)

    photographed = client.keep_card(disc("yellow"))
    for deleted in (False, True):
        game = begin(players=["Anna", "Ben"], referee=True, length=3, stock_words=False)
        game.lay(["farmyard", photographed, "space"])
        game.roll("C", 3)
        for card, word in enumerate(("cow", "circle", "comet"), 1):
            claim = game.claim(card, word).table.claims[-1]
            if claim.status != "accepted":
                (game.decide if claim.status == "unsure" else game.overrule)(claim.id, accept=True)
        assert game.close_round().status == "over"
        if deleted:
            game.delete()
            made.pop()
    begin(players=["Anna", "Ben"], referee=True).lay([photographed, "farmyard"])

    addresses = []
    for player, tasks in (("Anna", 5), ("Ben", 1)):
        made.append(new := client.begin_daily(player, day=DAY))
        for _ in range(tasks):
            client.game(new.id, new.token).give_up()
            client.game(new.id, new.token).close_round()
        addresses.append((f"/v1/daily?player={player}&language=en&day={DAY}", OURS))
    addresses += [(f"/v1/games/{new.id}", new.token) for new in made]
    return [*addresses, ("/v1/stats?player=Anna", OURS), ("/v1/stats?player=Eva", OURS)]


def teach_online(client, ask):
    ask("POST", "/v1/classes", json={"name": "5.A", "pupils": "Ema Malá\nEma Veľká\nOto Kráľ"})
    words = [
        {"targets": {"en": ["dog", "puppy"], "sk": ["pes"]}, "art": "1F415"},
        {"targets": {"en": ["ball"]}, "deck": "Naše", "card": "brown"},
    ]
    ask("PUT", "/v1/units/5e1f07c2", json={"title": "Naše slová", "words": words})
    addresses = []
    for kind in ({"cards": 2, "letters": ["C"]}, {"unit": "5e1f07c2", "hints": True}):
        for closed in (False, True):
            link = client.create_quiz(language="en", class_name="5.A", seed=7, **kind)
            path = f"/v1/quizzes/{link.id}"
            quiz = client.quiz(link.id)
            written = ("dog", "ball") if "unit" in kind else ("cow", "cloud")
            for name, word in zip(("Ema Malá", "Oto"), written, strict=True):
                paper = quiz.join(link.join_token, name)
                paper.add(1, word)
                paper.add(2, "cxq")
                addresses.append((f"{path}/paper", paper.token))
                if "letters" in kind:
                    quiz.decide(paper.read().tasks[0].card, word, accept=name != "Oto")
            paper.hand_in()
            quiz.join(link.join_token, "Ema").add(1, written[0])
            if closed:
                quiz.close()
                paper.add(1, "cup")
                ask("POST", f"{path}/settings", json={"practice": True, "grading": {"out_of": 2}})
                addresses.append((f"{path}/marks", OURS))
            addresses += [(path, OURS), (f"{path}/invitation", link.join_token)]
    for listed in ask("GET", "/v1/classes")["classes"]:
        addresses += [(f"/v1/pupils/{pupil['id']}", OURS) for pupil in listed["pupils"]]
    lists = ["quizzes", "quiz-forms", "pupils", "classes", "units"]
    return [*addresses, *((f"/v1/{name}", OURS) for name in lists)]


def use_another_key(client):
    client.add_ruling("space", "cows", "en", accept=True)
    new = client.create_game(players=["Klára"], lobby=True, silence_limit=None)
    client.create_quiz(language="en", class_name="4.B", cards=1, letters=["C"], seed=7)
    return [(path, CLUBS) for path in ("/v1/rulings", f"/v1/games/{new.id}", "/v1/quizzes", "/v1/pupils")]


def use_the_service(url, deck):
    def ask(method, path, secret=OURS, **options):
        response = httpx.request(
            method, url + path, headers=bearing(secret), trust_env=False, timeout=300, **options
        )
        assert response.is_success, response.text
        return response.json()

    def bearing(secret):
        return {"Authorization": f"Bearer {secret}"}

    client = Client(url, OURS)
    addresses = keep_decks(client, ask, deck) + play_online(client) + teach_online(client, ask)
    addresses += use_another_key(Client(url, CLUBS))
    answers = [
        {"path": path, "headers": bearing(secret), "answer": ask("GET", path, secret)}
        for path, secret in addresses
    ]
    for each in answers:
        if each["path"] == "/v1/units":
            each["answer"]["units"] = [unit for unit in each["answer"]["units"] if not unit["ready"]]
    return answers


def calibrate(home, files):
    """Comes last, because it changes verdicts."""
    judge = LocalJudge()
    cards = load_deck().cards[:16]
    rows = ["picture,word,language,related"]
    for card, other in zip(cards, reversed(cards), strict=True):
        card.image().save(home / f"{card.id}.png")
        for related, source in enumerate((other, card)):
            words = [each.word for each in judge.suggest(source, "en", limit=10)]
            rows += [f"{card.id}.png,{word},en,{related}" for word in words]
    (home / "pairs.csv").write_text("\n".join(rows) + "\n", "utf-8")
    wordjudge("calibrate", home / "pairs.csv")
    shutil.copytree(home / "data" / "calibrations", files / "calibrations")


def main(out, home):
    def keep(name, text):
        (out / name).write_text(text.replace(str(out), PLACE) + "\n", "utf-8")

    os.environ |= {"WORDJUDGE_HOME": str(home), "LC_ALL": "C.UTF-8", "TZ": "UTC"}
    files = out / "files"
    files.mkdir(parents=True)
    make_deck(files / "discs")
    commands = play_in_the_terminal(files) + teach_in_the_terminal(files)
    for printed in [*files.rglob("*.pdf"), *files.rglob("*.xlsx")]:
        printed.unlink()
    serve = [sys.executable, "-m", "cli", "serve", "--port", "0"]
    with_keys = os.environ | {"WORDJUDGE_API_KEYS": KEYS}
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True, env=with_keys) as service:
        try:
            url = next(line.split()[2] for line in service.stderr if line.startswith("Serving at"))
            threading.Thread(target=service.stderr.read, daemon=True).start()
            routes = use_the_service(url, files / "discs")
        finally:
            service.terminate()
    printed = [{"arguments": arguments, "printed": wordjudge(*arguments)} for arguments in commands]
    said = {"keys": KEYS, "routes": routes, "commands": printed}
    keep("answers.json", json.dumps(said, ensure_ascii=False).replace('{"path": ', '\n{"path": '))
    keep("deck-names.json", (home / "data" / "deck-names.json").read_text("utf-8"))
    with closing(sqlite3.connect(home / "data" / "wordjudge.sqlite3")) as database:
        keep("database.sql", "\n".join(database.iterdump()))
    calibrate(home, files)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch))
