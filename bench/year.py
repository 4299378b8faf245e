"""What a school year costs a teacher, beside its first weeks: `python -m bench.year`. Linux only."""

import argparse
import os
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median

import httpx

from bench.processes import WORDJUDGE, megabytes, serving
from judge import LocalJudge, load_deck
from judge.quiz.forms import CODE_SIGNS
from judge.quiz.grading import Grading
from judge.quiz.lesson import Lesson
from judge.quiz.papers import Edit
from judge.quiz.pupil import Device
from judge.quiz.quizzes import any_quiz
from judge.quiz.teacher import Order, Teacher
from judge.store import HOUSEHOLD, open_database, quizzes

PUPILS = 30
QUIZZES_A_CLASS = 40
# What `quiz/desk.js` asks for.
FIRST_PAGE = ("quizzes?limit=12", "decks", "quiz-forms?limit=12", "classes", "units")
ROUNDS = 15


def fill(url: str, count: int) -> None:
    """One quiz of twelve words is really taken and marked. The rest are its copies, each with a form."""
    with closing(open_database(url)) as database:
        teacher = Teacher(database, HOUSEHOLD, lambda _owner, name: load_deck(name), LocalJudge)
        order = Order("naming", "en", unit="farm-animals", seed=1)
        quiz_id, link = teacher.create(order, deck=None, name="", class_name="0.A", grading=Grading())
        (form,) = any_quiz(database, quiz_id).forms
        door = Device(database, teacher.find_deck, quiz_id, link)
        device = replace(door, token=door.join("Pupil 0", "", None, wait=False).token)
        device.edit([Edit(place, task.targets["en"][0]) for place, task in enumerate(form.tasks)])
        Lesson(teacher, quiz_id).close()
        quiz, paper = device.read()
        (result,) = teacher.gradebook("0.A").results()
        Lesson(teacher, quiz_id).delete(results=True)
        for number in range(count):
            class_name = f"{number // QUIZZES_A_CLASS}.A"
            pupils = teacher.register.add_pupils(class_name, [f"Pupil {n}" for n in range(PUPILS)]).pupils
            gradebook = teacher.gradebook(class_name)
            copy = replace(quiz, id=secrets.token_hex(8), class_name=class_name, created=time.time())
            sitting = replace(result.sitting, id=copy.id, order=number)
            own = replace(form, family="".join(secrets.choice(CODE_SIGNS) for _ in form.family))
            with gradebook.writing() as records:
                records.put(quizzes.forms, own, code=own.code, recipe="")
                copy.save(records)
                for pupil in pupils:
                    copy.save_paper(records, replace(paper, id=secrets.token_hex(6)).of(pupil))
                    gradebook.put_result(records, replace(result, sitting=sitting).of(pupil))


@contextmanager
def school(count: int) -> Iterator[tuple[int, dict[str, Callable[[], object]]]]:
    """A service that holds so many quizzes: its process, and what a teacher asks of it."""
    with tempfile.TemporaryDirectory() as folder:
        url = os.environ["WORDJUDGE_DATABASE_URL"] = f"sqlite:///{Path(folder) / 'year.sqlite3'}"
        fill(url, count)
        with (
            serving([*WORDJUDGE, "serve", "--port"]) as server,
            httpx.Client(
                base_url=f"http://127.0.0.1:{server.port}/v1/",
                headers={"Authorization": f"Bearer {server.key}"},
                event_hooks={"response": [httpx.Response.raise_for_status]},
                timeout=120,
            ) as http,
        ):
            ids = (pupil["id"] for pupil in http.get("classes").json()["classes"][0]["pupils"])
            classes = [each["id"] for each in http.get("classes").json()["classes"]]
            tasks: dict[str, Callable[[], object]] = {
                "The teacher's first page": lambda: [http.get(path) for path in FIRST_PAGE],
                "Deleting a pupil": lambda: http.delete(f"pupils/{next(ids)}"),
                "Listing every pupil": lambda: http.get("pupils"),
                "Opening one more quiz": lambda: http.post("quizzes", json={"unit": "fruit"}),
                "A class over the year": lambda: http.get("growth", params={"classes": classes[0]}),
                "All classes side by side": lambda: http.get("growth", params={"classes": ",".join(classes)}),
            }
            yield server.pid, tasks


def seconds_of(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quizzes", type=int, default=800)
    year = parser.parse_args().quizzes
    with school(year // 100) as (small, early), school(year) as (large, late):
        print(f"| {year // 100 * PUPILS:,} → {year * PUPILS:,} results | Time | Peak memory |\n|---|---|---|")
        for name in early:
            # By turns, so that whatever else the machine does slows both alike.
            rounds = [(seconds_of(early[name]), seconds_of(late[name])) for _ in range(ROUNDS)]
            seconds, more_seconds = map(median, zip(*rounds, strict=True))
            size, more_size = (megabytes(pid, "VmHWM") for pid in (small, large))
            times = f"{1000 * seconds:.0f} → {1000 * more_seconds:.0f} ms ({more_seconds / seconds:.1f}×)"
            print(f"| {name} | {times} | {size:.0f} → {more_size:.0f} MB ({more_size / size:.1f}×) |")


if __name__ == "__main__":
    main()
