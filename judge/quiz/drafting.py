"""From a teacher's list to a unit's words: each one's sense, its translation, and a picture of it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cards.builtin.art import art_named
from judge.errors import BadInputError, JudgeUnavailableError
from judge.language import LANGUAGES, clean, get_language
from judge.language.inflection import NOUN, forms_of, part_by_look
from judge.language.text import could_mean
from judge.messages import Message
from judge.quiz import symbols
from judge.quiz.art import art_card
from judge.quiz.bank import Entry, lookup
from judge.quiz.kinds.kind import GetJudge
from judge.quiz.sheets.vocabulary import read_vocabulary
from judge.quiz.targets import Targets, part_in_bank, without_article
from judge.quiz.units import UnitWord
from judge.referee.deck_check import things_seen
from judge.scoring.concepts import PIVOT, Concept, knowledge

MOST_PICTURES = 12
# The judge takes about a second for a picture that is new to it.
_CHECKS_FOR_A_WORD = 3
_CHECKS_FOR_A_LIST = 60


@dataclass(frozen=True)
class Draft:
    """`language` is that of the listed words. `notes` say what was left out."""

    language: str
    words: list[UnitWord]
    notes: list[Message]


def draft_unit(text: str, language: str | None, judge: GetJudge) -> Draft:
    """Nothing is stored. The judge is needed only for a thing that the bank lacks."""
    listed = read_vocabulary(text, language)
    if not listed.words:
        raise BadInputError(Message("units.no_words"), code="bad_unit")
    words = [_Word(each, listed.language) for each in listed.words]
    # Among colours, `orange` is a colour.
    topics = Counter(topic for word in words for topic in {sense.topic for sense in word.senses})
    checker = _Checker(judge)
    sources = dict.fromkeys(LANGUAGES, text)
    drafted = [word.drafted(topics, checker).with_capitals({} if word.senses else sources) for word in words]
    # A picture that fits two of the words asks for neither.
    uses = Counter(word.art for word in drafted)
    drafted = [word if uses[word.art] == 1 else replace(word, art="") for word in drafted]
    return Draft(listed.language, drafted, listed.notes + checker.notes)


def pictures_for(text: str, language: str) -> list[str]:
    """Art that may show a word in any of its senses, likeliest first, for a teacher to choose from."""
    code = get_language(language).code
    spellings = _spellings(clean(text), code)
    concepts = [each for spelling in spellings for each in knowledge().named(spelling, code)]
    senses = [each for spelling in spellings for each in lookup(spelling, code)]
    translated = (name for each in spellings for name in knowledge().translations(each, code, PIVOT)[:3])
    names = [*(spellings if code == PIVOT else translated), *(each.name(PIVOT) for each in concepts)]
    codes = [each.art for each in senses if each.art]
    codes += [art for name in names for art in _art_named(name)]
    codes += [art for name in names for art in art_named(name, loosely=True)]
    return list(dict.fromkeys(codes))[:MOST_PICTURES]


class _Checker:
    """Asks the judge what a picture shows, only so many times."""

    def __init__(self, judge: GetJudge) -> None:
        self.notes: list[Message] = []
        self._judge = judge
        self._left = _CHECKS_FOR_A_LIST

    def shows(self, art: str, concept: Concept) -> bool:
        """Whether the judge is sure of that thing, and of nothing else before it."""
        if self._left <= 0:
            return False
        self._left -= 1
        try:
            things, is_clear = things_seen(self._judge(), art_card(art), PIVOT)
        except JudgeUnavailableError as error:
            self._left = 0
            self.notes.append(Message("units.unchecked", why=error.message))
            return False
        return is_clear and things[0] == concept.name(PIVOT)


class _Word:
    """A listed word. `senses` are the bank's that agree with its note and with the teacher's translation."""

    def __init__(self, listed: Targets, language: str) -> None:
        self._answers = {
            code: tuple(_accented(text, code) for text in own) for code, own in listed.answers.items()
        }
        self._code = language if language in listed.answers else next(iter(listed.answers))
        self._other = get_language(self._code).translated_into
        own = self._answers[self._code]
        given = self._answers.get(self._other, ())
        self._part = listed.part or _part_shown(listed.answers)
        self._spellings = [each for text in own for each in _spellings(text, self._code)]
        self._translations = [each for text in given for each in _spellings(text, self._other)]
        # `glasses` are not found under `glass`, since the bank has them as they are.
        found = next(filter(None, map(self._senses_of, self._spellings)), [])
        self.senses = [sense for sense in found if self._agrees(sense.names[self._other])]

    def drafted(self, topics: Counter[str], checker: _Checker) -> UnitWord:
        if self.senses:
            sense = max(self.senses, key=lambda sense: topics[sense.topic] if topics[sense.topic] > 2 else 0)
            art = sense.art if sense.nameable else ""
            return self._word(
                self._fitted((sense.names if art else sense.answers)[self._other]), art, part_in_bank(sense)
            )
        usual = self._usual_translations()
        for concept in self._concepts(usual):
            names = dict.fromkeys([concept.name(PIVOT), *(self._spellings if self._code == PIVOT else ())])
            arts = list(dict.fromkeys(art for name in names for art in _art_named(name)))
            if art := next((art for art in arts[:_CHECKS_FOR_A_WORD] if checker.shows(art, concept)), ""):
                return self._word(usual, art, self._part)
        return self._word(usual, "", self._part)

    def _word(self, translations: Sequence[str], art: str, part: str) -> UnitWord:
        answers = dict(self._answers)
        if translations:
            answers.setdefault(self._other, tuple(translations))
        return UnitWord(answers, art, part=part)

    def _senses_of(self, spelling: str) -> list[Entry]:
        return [sense for sense in lookup(spelling, self._code) if self._part in ("", part_in_bank(sense))]

    def _agrees(self, translations: Sequence[str]) -> bool:
        pairs = ((given, each) for given in self._translations for each in translations)
        return not self._translations or any(could_mean(*pair) for pair in pairs)

    def _fitted(self, translations: Sequence[str]) -> list[str]:
        """A phrase is asked by a phrase: `go swimming` by `ísť plávať`, not by `plávať`."""
        usual = self.senses[0].answers[self._code][0]
        is_longer = " " in self._spellings[0] and " " not in usual
        return sorted(translations, key=lambda text: is_longer and " " not in text)

    def _usual_translations(self) -> list[str]:
        """The glossary's, as the word's part of speech."""
        for spelling in (*self._spellings, get_language(self._code).lemma(self._spellings[0])):
            found = knowledge().translations(spelling, self._code, self._other)
            fitting = [text for text in found if (part_by_look(text, self._other) or NOUN) == self._part]
            if found:
                return list((fitting or found)[:1])
        return []

    def _concepts(self, usual: Sequence[str]) -> Iterator[Concept]:
        """The things that both it and its translation name. A looser name, `cracker`, will not do."""
        meant = self._translations or usual
        if self._part not in ("", NOUN):
            return
        for spelling in self._spellings:
            for concept in knowledge().named(spelling, self._code):
                is_head = concept.words(self._code).get(spelling) == "is"
                if is_head and any(concept in knowledge().named(text, self._other) for text in meant):
                    yield concept


def _accented(text: str, code: str) -> str:
    """With the diacritics that the teacher left out, or a pupil who writes them would be marked down."""
    language = get_language(code)
    readings = [word.text for word in language.read(text).words if could_mean(text, word.text)]
    return text if language.read(text, exact=True).words else next(iter(readings), text)


def _spellings(text: str, code: str) -> list[str]:
    """As it is written, without its article, with its diacritics, and in the singular."""
    language = get_language(code)
    bare = without_article(text, code)
    words = language.read(bare).words
    singulars = (word.lemma for word in words if _is_noun_form(word.text, word.lemma, code))
    return list(dict.fromkeys([text, bare, *(word.text for word in words), *singulars]))


def _is_noun_form(text: str, lemma: str, code: str) -> bool:
    forms = forms_of(lemma, get_language(code), NOUN)
    return text in forms.right or lemma in forms.lemmas


def _part_shown(answers: Mapping[str, Sequence[str]]) -> str:
    """`to cook` is a verb. A phrase that only starts like one need not be."""
    shown = (
        part_by_look(own[0], code) for code, own in answers.items() if without_article(own[0], code) != own[0]
    )
    return next(shown, "")


def _art_named(name: str) -> list[str]:
    return [*art_named(name), *symbols.named(name)]
