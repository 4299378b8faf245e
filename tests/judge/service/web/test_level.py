"""The level test as a Slovak teacher gives it, with no terminal."""

import datetime
import io
import itertools
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from pypdf import PdfReader

from judge.quiz import teacher as teaching
from judge.quiz.papers import Paper
from judge.quiz.quizzes import any_quiz, changing
from judge.store import HOUSEHOLD, open_database, quizzes
from tests.judge.quiz.level.pupils import answer
from tests.judge.service.classes import ClassFake
from tests.judge.service.web.visitor import PHONE

# The browser that runs the tests has no voices.
VOICE = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{ lang: "de-DE" }, { lang: "en_GB", localService: true }];
speechSynthesis.speak = ({ text, lang }) => spoken.push([text, lang]);
"""


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    seeds = itertools.count()
    chance = SimpleNamespace(randbelow=lambda _: next(seeds))
    monkeypatch.setattr(teaching, "secrets", chance)


class School:
    def __init__(self, serve, visit, tmp_path):
        self.folder = tmp_path
        self.http = serve(ClassFake())
        self.database = open_database(f"sqlite:///{tmp_path}/service.sqlite3")
        self.visit = visit
        self.teacher = visit(f"{self.http.url}/#teach=", locale="sk", key=self.http.key)

    def look(self, visitor, name):
        visitor.page.wait_for_function("() => [...document.images].every(i => i.complete && i.naturalWidth)")
        size = visitor.page.viewport_size
        if visitor is self.teacher:
            visitor.page.set_viewport_size(size | {"height": 1300})
        visitor.page.screenshot(path=self.folder / f"{name}.png")
        visitor.check_screen()
        visitor.page.set_viewport_size(size)

    def open(self, class_name, month=None, mode="Vyberať obrázok k slovu"):
        teacher = self.teacher
        teacher.page.goto(f"{self.http.url}/#teach=")
        teacher.field("Trieda").fill(class_name)
        teacher.choose("Druh kvízu", "Test úrovne")
        teacher.choose("Čo budú žiaci robiť", mode)
        teacher.choose("Jazyk slov", "English")
        if not (self.folder / "desk.png").exists():
            self.look(teacher, "desk")
        teacher.button("Otvoriť kvíz").click()
        teacher.page.wait_for_url("**/#class=*")
        self.id = teacher.page.url.rpartition("=")[2]
        if month:
            with changing(self.database, HOUSEHOLD, self.id) as (records, quiz):
                replace(quiz, created=datetime.datetime(*month, 15).timestamp()).save(records)

    def phone(self, name, script=""):
        link = self.teacher.page.evaluate(
            "id => JSON.parse(localStorage[`wordjudge.v1.quiz.link.${id}`])", self.id
        )
        pupil = self.visit(link["join_url"], locale="sk", device=PHONE)
        pupil.page.evaluate(f"() => {{ {script} }}")
        pupil.field("Tvoje meno").fill(name)
        self.look(pupil, "join")
        pupil.button("Začať").click()
        return pupil

    def own_tasks(self):
        with quizzes.reading(self.database, HOUSEHOLD) as records:
            (paper,) = records.find(quizzes.papers, Paper, quiz=self.id)
        return paper.tasks

    def tap(self, pupil, age, numbers):
        for number in numbers:
            expect(pupil(".quiz-head b")).to_have_text(f"{number}/40")
            expect(pupil(".level-stage")).to_have_attribute("aria-busy", "false")
            expect(pupil(".level-picture img")).to_have_attribute("src", re.compile("^blob:"))
            word = pupil(".level-word").inner_text()
            task = next(each for each in self.own_tasks() if each.card == word)
            pupil.button(f"Obrázok {answer(task, 'en', age)}").dblclick()

    def on_paper(self, ages):
        """`ages` are by pupil; the words of that age are the hardest that they know."""
        teacher = self.teacher
        teacher.page.get_by_text("Na papieri").click()
        tasks = any_quiz(self.database, self.id).forms[0].tasks
        book = load_workbook(io.BytesIO(self.download("Tabuľka na odpovede", "answers.xlsx")))
        for top in range(3, book.active.max_row, len(tasks)):
            age = ages.get(book.active.cell(top, 1).value)
            for row, task in enumerate(tasks if age else (), top):
                book.active.cell(row, 5, answer(task, "en", age))
        book.save(self.folder / "answers.xlsx")
        teacher.field("Vyplnená tabuľka").set_input_files(self.folder / "answers.xlsx")
        expect(teacher("details [role=status]")).to_contain_text(f"Zapísané {len(ages)} práce.")

    def download(self, button, name):
        with self.teacher.page.expect_download() as download:
            self.teacher.button(button).click()
        download.value.save_as(self.folder / name)
        return (self.folder / name).read_bytes()

    def close(self):
        self.teacher.button("Ukončiť kvíz").click()
        self.teacher("dialog .button").last.click()
        expect(self.teacher.button("Vytvoriť z nich lekciu")).to_be_visible()


def test_two_classes_take_it_in_september_and_june_and_a_parent_gets_a_page(serve, visit, tmp_path):
    school = School(serve, visit, tmp_path)
    teacher = school.teacher
    classes = {
        "4.A": {"Ján Novák": 3, "Oľga Veľká": 4, "Ivo Sýkora": 5},
        "4.B": {"Tomáš Biely": 4, "Zuzana Kráľová": 6},
    }
    for name, pupils in classes.items():
        names = [*pupils, "Ema Malá"] if name == "4.A" else pupils
        school.http.post("/v1/classes", json={"name": name, "pupils": "\n".join(names)}).raise_for_status()

    school.open("4.A", (2025, 9))
    ema = school.phone("Ema Malá", VOICE)
    expect(ema(".level-play")).to_be_visible()
    school.look(ema, "voice")
    ema(".level-play").click()
    school.tap(ema, 3.5, range(6))
    school.look(ema, "choosing")
    # With no connection she goes on to the end, and nothing is lost.
    ema.context.set_offline(True)
    school.tap(ema, 3.5, range(6, 40))
    expect(ema("h2")).to_have_text("To bolo posledné!")
    school.look(ema, "offline")
    spoken = ema.page.evaluate("spoken")
    assert (len({word for word, _ in spoken}), {voice for _, voice in spoken}) == (40, {"en_GB"})
    ema.context.set_offline(False)
    expect(ema("main")).to_contain_text("Ema Malá, máme tvojich 40 odpovedí.")
    school.on_paper(classes["4.A"])
    assert len(PdfReader(io.BytesIO(school.download("Hárok na tlač", "sheet.pdf"))).pages) == 2
    school.look(teacher, "class")
    school.close()
    school.open("4.B", (2025, 9))
    school.on_paper(classes["4.B"])
    school.close()

    school.open("4.B", (2026, 6))
    school.on_paper(classes["4.B"])
    school.close()
    expect(teacher(".marks-change[data-direction=unclear]")).to_have_count(2)
    school.open("4.A", (2026, 6))
    ema = school.phone("Ema Malá")
    expect(ema.page.get_by_role("alert")).to_contain_text("Tento prehliadač nemá hlas pre angličtinu")
    school.look(ema, "no-voice")
    ema(".level-play").click()
    school.tap(ema, 7, range(10))
    ema.page.reload()
    ema(".level-play").click()
    school.tap(ema, 7, range(10, 40))
    expect(ema("h1")).to_have_text("Odovzdané. Ďakujeme!")
    assert not {task.card for task in school.own_tasks()} & {word for word, _ in spoken}
    school.on_paper({name: age + 1 for name, age in classes["4.A"].items()})
    school.close()
    expect(teacher.page.get_by_role("row", name="Ema Malá").locator("[data-direction=up]")).to_be_visible()
    expect(teacher("main")).not_to_contain_text("Známka")
    school.look(teacher, "results")
    assert "Ďalšie slová na učenie" in school.download("Stiahnuť správu", "report.html").decode()

    results = teacher.page.url
    teacher.page.get_by_role("link", name="Ema Malá").click()
    expect(teacher(".marks-series")).to_contain_text("úroveň A1")
    school.look(teacher, "pupil")
    page = school.download("Strana pre rodiča", "parent.html").decode()
    assert "nie známka" in page
    assert "Ján" not in page
    both = ",".join(each["id"] for each in school.http.get("/v1/classes").json()["classes"])
    teacher.page.goto(f"{school.http.url}/#growth={both}")
    expect(teacher("main")).to_contain_text("4.B")
    school.look(teacher, "growth")

    teacher.page.goto(results)
    expect(teacher(".quiz-chips li")).to_have_count(12)
    words = teacher(".quiz-chips li").all_inner_texts()
    teacher.button("Vytvoriť z nich lekciu").dblclick()
    expect(teacher(".quiz-unit li")).to_have_count(len(words))
    school.look(teacher, "unit")
    (unit,) = [each for each in school.http.get("/v1/units").json()["units"] if not each["ready"]]
    assert [each["targets"]["en"][0].lower() for each in unit["words"]] == [word.lower() for word in words]


def test_a_pupil_names_pictures_or_passes_and_cannot_go_back(serve, visit, tmp_path):
    school = School(serve, visit, tmp_path)
    school.open("4.A", mode="Pomenúvať obrázok")
    ema = school.phone("Ema")
    field = ema.field("Tvoje slovo")
    for number in range(30):
        expect(ema(".quiz-head b")).to_have_text(f"{number}/30")
        expect(ema(".level-stage")).to_have_attribute("aria-busy", "false")
        place = ema.page.evaluate(
            "id => JSON.parse(localStorage[`wordjudge.v1.quiz.paper.${id}`]).place", school.id
        )
        word = answer(school.own_tasks()[place], "en", 4)
        if number == 1:
            expect(ema(".level-picture img")).to_have_attribute("alt", "Obrázok")
            field.fill(word[:2])
            ema.page.reload()
            expect(field).to_have_value(word[:2])
            school.look(ema, "naming")
        if word == "-":
            ema.button("Neviem").click()
        else:
            field.fill(word)
            field.press("Enter")
    expect(ema("main")).to_contain_text("máme tvojich 30 odpovedí")
    school.close()
    expect(school.teacher(".quiz-scores tbody tr")).to_have_count(1)
    school.teacher.button("Slová").click()
    school.teacher.page.get_by_text("Všetky ostatné slová").click()
    school.look(school.teacher, "words")
