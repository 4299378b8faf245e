"""Reading what a player typed: its letter, its spelling and its lemma."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from typing import TYPE_CHECKING, Literal

from judge.errors import BadInputError
from judge.language.data import LanguageData
from judge.language.index import Form
from judge.language.lexicon import Lexicon
from judge.language.text import clean, could_mean, fold, tidy, with_carons
from judge.messages import Message

if TYPE_CHECKING:
    from judge.language.typos import Typos

LANGUAGES = ("sk", "en")
_MOST_READINGS = 8


@dataclass(frozen=True, slots=True)
class Word:
    """One way to read a word or phrase."""

    text: str
    lemma: str
    parts: tuple[str, ...]
    """The lemmas of its content words; the first supplies the letter."""
    lemmas: tuple[str, ...]
    """Every lemma that a single word can have, `lemma` first."""
    general: bool
    """The word that supplies the letter is a function word, a filler, or fits any card."""
    only_a_name: bool = False
    joined: bool = False
    """It is a compound that was typed apart: `bee hive`."""


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    words: tuple[Word, ...]
    """The readings that fit the letter, commonest first; none if there is a problem."""
    problem: Literal["wrong_letter", "unknown_word"] | None
    letter: str | None
    """The tile of the typed text; or of the word it stands for, where that made it wrong (`zaba` for Z)."""


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self._data = LanguageData(code)
        self._lexicon = Lexicon(self._data)
        self.alphabet: tuple[str, ...] = tuple(self._data.settings["alphabet"].split())
        self.default_out: frozenset[str] = frozenset(self._data.settings["default_out"].split())
        self.translated_into: str = self._data.settings["translated_into"]

    def tile(self, text: str) -> str:
        """The tile that covers a letter (D5)."""
        letter = tidy(text[:20])
        letter = self._data.settings["digraphs"].get(letter, letter)
        tile = self._first_tile(letter)
        if tile is None or len(tile) != len(letter):
            fault = Message("errors.bad_letter", letter=text[:20], alphabet=" ".join(self.alphabet))
            raise BadInputError(fault, code="bad_letter")
        return tile

    def letter_of(self, text: str) -> str | None:
        """The tile of the first word after any article or preposition (D5, D7)."""
        tokens = tidy(text).split()
        return self._first_tile(tokens[self._head(tokens)]) if tokens else None

    def read(self, typed: str, letter: str | None = None, exact: bool = False) -> Reading:
        """Check the letter and the spelling. Unless `exact`, missing diacritics are restored (D13)."""
        text = self._written_out(typed)
        wanted = None if letter is None else self.tile(letter)
        tokens = text.split()
        head = self._head(tokens)
        tile = self._first_tile(tokens[head])
        if tile is None:
            return Reading(text, (), "unknown_word", None)
        if wanted not in (None, tile) and (exact or not could_mean(tile, wanted or "")):
            return Reading(text, (), "wrong_letter", tile)

        choices, head = self._choices(tokens, head, exact)
        if not all(choices) or (len(choices) == 1 and len(text) == 1):
            return Reading(text, (), "unknown_word", tile)
        fitting = [form for form in choices[head] if wanted in (None, self._first_tile(form.text))]
        if not fitting:
            return Reading(text, (), "wrong_letter", self._first_tile(choices[head][0].text))
        choices[head] = fitting
        compounds = self._compounds(tokens, choices[:head], fitting, exact)
        return Reading(text, (*compounds, *self._words(choices, head)), None, tile)

    def lemma(self, text: str) -> str:
        """The lemma of any text. A word that is spelt right is taken as it stands, and an unknown one too."""
        tokens = tidy(with_carons(text, self._data.settings["carons"])).split()
        if not tokens:
            return ""
        choices, head = self._choices(tokens, self._head(tokens), exact=False, guess=True)
        typed = {*tokens, *re.split("[ -]", " ".join(tokens))}
        return self._word([min(forms, key=lambda f: f.text not in typed) for forms in choices], head).lemma

    def repeat_keys(self, *lemmas: str) -> frozenset[str]:
        """Two words are one (D8) if their lemmas share a key, as `harbour` and `harbor` do."""
        texts = (text for lemma in lemmas for text in (lemma, *lemma.split()))
        return frozenset(map(self.one_spelling, texts))

    def zipf(self, word: str) -> float:
        """How common a form is, from 0 (unlisted) to about 7. A phrase is as rare as its rarest word."""
        return min(map(self._lexicon.zipf, tidy(word).split()), default=0.0)

    def is_word(self, text: str) -> bool:
        """Whether one clean word is spelt exactly as an ordinary word, and not only as a name."""
        return any(not form.only_a_name for form in self._spellings(text, exact=True))

    def is_common(self, text: str) -> bool:
        """Whether it is one of the shipped common words, which takes no dictionary."""
        return self._lexicon.is_common(text)

    def is_listed_name(self, text: str) -> bool:
        """Whether our own lists hold the text as a name, brand or abbreviation of this language."""
        return text in self._data.names

    def is_vulgar(self, word: str) -> bool:
        """Whether a word, or any word of a phrase, is obscene or a slur."""
        text = tidy(word)
        pieces = {*text.split(), *re.split("[ '-]", text)}
        if text.replace(" ", "-") in self._data.settings["innocent_phrases"]:
            return False
        return any(map(self._data.vulgar.match, pieces))

    def corrections(self, text: str) -> list[str]:
        """What a word may have been meant as, commonest first; or a phrase with its unknown word mended."""
        tokens = text.split()
        unknown = [place for place, token in enumerate(tokens) if not self._spellings(token, exact=True)]
        # Missing diacritics aside, text with many slips is no typo.
        for place in list(unknown) if len(unknown) > 1 else ():
            if restored := self._spellings(fold(tokens[place]), exact=False):
                tokens[place] = restored[0].text
                unknown.remove(place)
        if len(tokens) > 1 and len(unknown) != 1:
            return [] if unknown else [" ".join(tokens)]
        place = unknown[0] if unknown else 0
        found = self.typos.near(tokens[place])
        return [" ".join([*tokens[:place], word, *tokens[place + 1 :]]) for word in found]

    @cached_property
    def typos(self) -> "Typos":
        from judge.language.typos import Typos

        return Typos(self._lexicon, self._data.settings)

    def load_dictionaries(self) -> None:
        """Get ready for rare words now, so that the first one need not wait."""
        self._lexicon.dictionaries()

    def _written_out(self, typed: str) -> str:
        """The clean text, with `l'ad` as `ľad` and `sv. Mikuláš` as `svätý mikuláš`."""
        *start, last = clean(with_carons(typed, self._data.settings["carons"])).split()
        return " ".join([*(self._data.settings["abbreviations"].get(token, token) for token in start), last])

    def one_spelling(self, text: str) -> str:
        """The same for `harbour` and `harbor`, and for `e-mail` and `email`."""
        text = re.sub("[ '-]", "", text)
        text = self._data.variants.get(text, text)
        for pattern, replacement in self._data.settings["variant_patterns"]:
            text = re.sub(pattern, replacement, text)
        return text

    def _compounds(
        self, tokens: list[str], leading: list[list[Form]], heads: list[Form], exact: bool
    ) -> list[Word]:
        """The common words that the text makes without its space or hyphen."""
        pieces = re.split("[ -]", " ".join(tokens[len(leading) :]))
        joined = "".join(pieces)
        if len(pieces) != 2 or self._lexicon.index.get(fold(joined)) is None:
            return []
        tiles = {self._first_tile(form.text) for form in heads}
        forms = [form for form in self._spellings(joined, exact) if self._first_tile(form.text) in tiles]
        before = [choice[0] for choice in leading]
        words = (self._word([*before, form], len(before)) for form in forms if not form.only_a_name)
        return [replace(word, joined=True) for word in words]

    def _first_tile(self, word: str) -> str | None:
        starts = (word[:2].upper(), word[:1].upper(), fold(word[:1]).upper())
        return next((start for start in starts if start in self.alphabet), None)

    def _head(self, tokens: list[str]) -> int:
        """The place of the word that supplies the letter."""
        return next((place for place, token in enumerate(tokens) if token not in self._leading), 0)

    @cached_property
    def _leading(self) -> frozenset[str]:
        return self._data.leading | set(map(fold, self._data.leading))

    def _choices(
        self, tokens: list[str], head: int, exact: bool, guess: bool = False
    ) -> tuple[list[list[Form]], int]:
        """The spellings of each word, and the place of the head among them."""
        choices: list[list[Form]] = []
        for place, token in enumerate(tokens):
            forms = self._spellings(token, exact)
            if place != head:
                # Beside the head, `sa` and `na` are what they seem.
                small = self._data.leading if place < head else self._data.function_words
                forms = [form for form in forms if form.text in small][:1] or forms
            pieces = [] if forms else [self._spellings(piece, exact) for piece in token.split("-")]
            choices += pieces if pieces and all(pieces) else [forms]
            if not choices[-1] and (whole := self._as_one(tokens[head:], exact)):
                return [*choices[:head], whole], head
            if not choices[-1] and guess:
                choices[-1] = [Form(token, 0.0, (token,))]
        return choices, head

    def _as_one(self, tokens: list[str], exact: bool) -> list[Form]:
        """A listed phrase with a word that is none by itself, `star wars`; or `t shirt` as `t-shirt`."""
        typed = " ".join(tokens)
        phrase = self._data.phrases.get(fold(typed))
        if phrase and (typed == phrase or (not exact and could_mean(typed, phrase))):
            return [Form(phrase, 0.0, (phrase,), only_a_name=phrase in self._data.names)]
        joints = ["-", ""] if len(tokens) == 2 else ["-"]
        return next(filter(None, (self._spellings(joint.join(tokens), exact) for joint in joints)), [])

    def _spellings(self, token: str, exact: bool) -> list[Form]:
        forms = self._lexicon.spellings(token, exact=exact)
        if len(forms) < 2:
            return forms
        # Restoring diacritics must not put a rude word into a child's mouth.
        return [form for form in forms if form.text == token or not self.is_vulgar(form.text)] or forms

    def _words(self, choices: list[list[Form]], head: int) -> tuple[Word, ...]:
        # The head varies fastest, so that the limit never costs it a spelling.
        order = [*choices[:head], *choices[head + 1 :], choices[head]]
        phrases = [[*p[:head], p[-1], *p[head:-1]] for p in islice(product(*order), 8 * _MOST_READINGS)]
        phrases.sort(key=lambda forms: -sum(form.zipf for form in forms))
        words: dict[tuple[str, ...], Word] = {}
        for forms in phrases:
            word = self._word(forms, head)
            words.setdefault(word.lemmas, word)
        return tuple(words.values())[:_MOST_READINGS]

    def _word(self, forms: list[Form], head: int) -> Word:
        first = forms[head]
        rest = [form for form in forms[head + 1 :] if not _among(form, self._data.function_words)]
        parts = tuple(form.lemmas[0] for form in [first, *rest])
        lemma = " ".join(parts)
        return Word(
            text=" ".join(form.text for form in forms),
            lemma=lemma,
            parts=parts,
            lemmas=(lemma,) if rest else first.lemmas,
            general=_among(first, self._data.general),
            only_a_name=first.only_a_name and not rest,
        )


def _among(form: Form, words: frozenset[str]) -> bool:
    return form.text in words or form.lemmas[0] in words


_LANGUAGES = {code: Language(code) for code in LANGUAGES}


def get_language(code: str) -> Language:
    """The language of a code, or of whatever else names one, such as `en-GB`. Its own `code` is plain."""
    if code in _LANGUAGES:
        return _LANGUAGES[code]
    from cards.languages import language_code  # A command starts sooner without `cards`.

    # A spreadsheet's cell may have stray signs, but `../sk` is no language.
    if code.lstrip()[:1].isalpha() and (plain := language_code(code)):
        return _LANGUAGES[plain]
    fault = Message("errors.unknown_language", code=code[:20], known=", ".join(LANGUAGES))
    raise BadInputError(fault, code="unknown_language")


def is_rude(text: str, code: str) -> bool:
    """Whether text that was written for a language is vulgar there, or no word there and vulgar in another.

    >>> is_rude("hovno", "en"), is_rude("dog", "en")
    (True, False)
    """
    language = get_language(code)
    if language.is_vulgar(text):
        return True
    abroad = (
        word for word in tidy(text).split() if any(each.is_vulgar(word) for each in _LANGUAGES.values())
    )
    return any(not language.is_word(word) for word in abroad)
