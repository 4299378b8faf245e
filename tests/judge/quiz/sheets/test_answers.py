import pytest

from judge import BadInputError
from judge.language import get_language
from judge.quiz.sheets.answers import read_answers, split_at_spaces
from judge.quiz.sheets.word_lists import Split, split_answers

ANSWERS = [("Ann Lee", "zoo", "C", "cat"), ("Ann Lee", "zoo", "C", "camel"), ("Bob Ray", "zoo", "C", "cub")]


def read(*texts):
    return read_answers([text.encode() for text in texts])


def written(found):
    return [(each.pupil, each.card, each.letter, each.word) for each in found.answers if each.word]


def pupils(rows, header):
    return [each.pupil for each in read(f"{header},card,word\n{rows}").answers]


@pytest.mark.parametrize(
    "text",
    [
        "Surname,First name,card,letter,word\nLee,Ann,zoo,C,cat\nLee,Ann,zoo,C,camel\nRay,Bob,zoo,C,cub",
        "pupil;card;letter;words;;\nAnn Lee;zoo;C;cat;;camel\nBob Ray;zoo;C;;cub;",
        "pupil,card,letter,words\nAnn Lee,zoo,C,cat,camel\nBob Ray,zoo,C,cub",
        "pupil,card,letter,Word #1,Word #2\nAnn Lee,zoo,C,cat,camel\nBob Ray,zoo,C,,cub",
        "žiak;1. slovo;2. slovo;karta;písmeno\nAnn Lee;cat;camel;zoo;C\nBob Ray;cub;;zoo;C",
        "pupil,card,letter,word,word\nAnn Lee,zoo,C,cat,camel\nBob Ray,zoo,C,cub,",
        'Timestamp,Score,Name,zoo (C),zoo (C) [Score]\n9:01,1,Ann Lee,"cat, camel",1\n9:02,1,Bob Ray,cub,0',
        "ID,Start time,Email,Name,Your name,1. zoo – C\n1,9:01,anonymous,,Ann Lee,cat/camel\n"
        "2,9:02,anonymous,,Bob Ray,cub",
        "Meno;Priezvisko;zoo C;zoo C;Pozn.\nAnn;Lee;cat;camel;x\nBob;Ray;cub;;",
        "Name,zoo （C）,Points - zoo (C),Total points\nAnn Lee,cat;camel,2,2\nBob Ray,cub,1,1",
        "Name,zoo [C] word 1,zoo [C] word 2\nAnn Lee,cat,camel\nBob Ray,cub,",
    ],
)
def test_every_layout_gives_the_same_answers(text):
    assert written(read(text)) == ANSWERS


def test_columns_of_cards_need_no_letters():
    found = read("Timestamp,Pupil,Task 1,harbour-storm,At the pond\n9:01,Ann,cat,ship,frog")
    assert [each[1:] for each in written(found)] == [
        ("1", "", "cat"),
        ("harbour-storm", "", "ship"),
        ("At the pond", "", "frog"),
    ]
    assert [str(note) for note in found.notes] == ["The list: the column 'Timestamp' is not used."]


def test_a_number_beside_the_words_is_named_and_is_no_answer():
    found = read("pupil;card;word;;\nAnn;zoo;cat;cub;2")
    assert [each.word for each in found.answers] == ["cat", "cub"]
    assert [str(note)[-5:] for note in found.notes] == ["(E2).", "(D2)."]


@pytest.mark.parametrize(
    ("header", "rows", "names"),
    [
        ("class,name", "4.A,Ema,a,x\n4.B,Ema,a,x\n4. b,Ema,b,x", ["Ema (4.A)", "Ema (4.B)", "Ema (4.B)"]),
        ("class,name", "4.A,Ema,a,x\n,Ema,b,x", ["Ema", "Ema"]),
        ("class,name", "4.A,Ema,a,x\n,,b,x\n4.B,Ema,a,x\n,,b,x", ["Ema (4.A)"] * 2 + ["Ema (4.B)"] * 2),
        ("No.,name", "3,Ema,a,x\n3,Ema,b,x\n7,Ema,a,x", ["Ema (3)", "Ema (3)", "Ema (7)"]),
        ("No.,name", "1,Ema,a,x\n2,Ema,a,x\n3,Ján,a,x", ["Ema (1)", "Ema (2)", "Ján"]),
        # These numbers count the rows, or the tasks.
        ("No.,name", "1,Ema,a,x\n2,Ema,b,x\n3,Ján,a,x", ["Ema", "Ema", "Ján"]),
        ("ID,name", "1,Ema,a,x\n2,Ema,a,y\n3,Ján,a,x\n4,Ján,a,y", ["Ema", "Ema", "Ján", "Ján"]),
        ("#,name", "1,Ema,a,x\n2,Ema,a,y\n3,Ján,a,x", ["Ema", "Ema", "Ján"]),
        ("No.,name", "1,Ema,a,x\n2,Ema,b,x\n1,Ján,a,x\n2,Ján,b,x", ["Ema", "Ema", "Ján", "Ján"]),
    ],
)
def test_details_tell_namesakes_apart_and_never_split_one_pupil(header, rows, names):
    assert pupils(rows, header) == names


def test_a_detail_that_another_overrides_is_named():
    found = read("Por.;ID;Ročník;Trieda;Úloha;Meno;Karta;Slovo\n1;17;4;4.B;prvá;Ema;zoo;lev")
    assert found.answers[0].person.details == ("4.B", "17", "")
    assert "'Úloha', 'Ročník', 'Por.' are not used" in str(found.notes[0])


def test_namesakes_in_two_files_are_told_apart():
    found = read(*(f"name,class,card,word\nEma,{group},zoo,cat" for group in ("4.A", "4.B")))
    assert [(each.pupil, each.person.group) for each in found.answers] == [
        ("Ema (4.A)", "4.A"),
        ("Ema (4.B)", "4.B"),
    ]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("name,class,card,word\nEma,4.A,a,x\nEma,4.B,a,x\nEma,,a,x", "does not say which"),
        ("name,zoo (C)\nEma,cat\nJán,cub\nema,cow", "rows 2 and 4 are both"),
        ("name,card,word,answer\nEma,zoo,cat,kat", "two columns for 'word'"),
        ("name,card,wrod\nEma,zoo,cat", "no column 'word'"),
        ("name,class\nEma,4.B", "no column 'card', 'word'"),
        ("card,word\nzoo,cat", "no column 'pupil'"),
    ],
)
def test_an_ambiguity_stops_with_a_question(text, question):
    with pytest.raises(BadInputError, match=question):
        read(text)


@pytest.mark.parametrize(
    ("code", "letter", "text", "words"),
    [
        ("en", "C", "cow cattle calf", ["cow", "cattle", "calf"]),
        ("en", "C", "Cow AND a calf & chiken", ["Cow", "a calf", "chiken"]),
        ("en", "C", "chocolate cake cookie", ["chocolate cake", "cookie"]),
        ("en", "M", "milk jug and mug", ["milk jug", "mug"]),
        ("sk", "K", "krava kôň a kohút", ["krava", "kôň", "kohút"]),
        ("sk", "Ž", "zaba zirafa", ["zaba", "zirafa"]),
        ("sk", "A", "auto a autobus", ["auto", "autobus"]),
        ("en", "C", "chocolate cakes", None),
        ("en", "B", "brown bear", None),
        ("sk", "Š", "školská šatňa", None),
        ("en", "C", "cow horse calf", None),
        ("en", "S", "salt and pepper", None),
        ("en", "T", "the tree", None),
        ("en", "B", "blue bell", None),
        ("sk", "P", "pes pri plote", None),
        ("sk", "C", "cesta chata", None),
        ("en", None, "cow calf", None),
        ("en", "C", "c" * 200 + " cow", None),
        ("en", "?", "cow calf", None),
    ],
)
def test_spaces_part_answers_only_where_each_starts_with_the_letter(code, letter, text, words):
    assert split_answers(text, get_language(code), letter) == Split(words or [text], bool(words))


def test_parting_at_spaces_is_noted():
    found = read("pupil,card,letter,word\nAnn Lee,zoo,C,cat camel\nBob Ray,zoo,C,1. cub")
    parted = split_at_spaces(found, get_language("en"), lambda answer: answer.letter)
    assert written(parted) == ANSWERS
    assert "'cat camel'" in str(parted.notes[0])


@pytest.mark.parametrize(
    "header",
    [
        "Last name,First name,State,Question 1,Response 1,Right answer 1,Question 2,Response 2",
        "Priezvisko,Meno,Stav,Otázka 1,Odpoveď 1,Správna odpoveď 1,Otázka 2,Odpoveď 2",
    ],
)
def test_moodles_nth_response_is_the_nth_task(header):
    rows = "Lee,Ann,Finished,Name it,-,cow,Name it,pig\nOverall average,,,,,,,\n"
    found = read_answers([f"{header}\n{rows}".encode()])
    assert [(each.pupil, each.card, each.word) for each in found.answers] == [
        ("Ann Lee", "1", ""),
        ("Ann Lee", "2", "pig"),
    ]


@pytest.mark.parametrize("question", ["Your name", "Name2", "Ako sa voláš?"])
def test_an_anonymous_form_takes_the_name_from_its_question(question):
    found = read_answers([f"Id,Email,Name,{question},Task 1\n7,anonymous,,Ann Lee,cow\n".encode()])
    assert [(each.pupil, each.card, each.word) for each in found.answers] == [("Ann Lee", "1", "cow")]
