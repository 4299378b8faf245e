"""Words as people give them: the related rows of pair files, never the judge's own lists."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

from judge.language import get_language
from judge.referee.spelling import other_language
from judge.scoring.forms import forms_to_weigh, likely_words
from judge.scoring.sense import spoken_as
from judge.scoring.shipped import shipped
from judge.scoring.vectors import caption

Played = tuple[str, str]


def needs_model(text: str, code: str) -> bool:
    language = get_language(code)
    readings = likely_words(language.read(text), language)
    words = [
        word for word in readings if not word.general and not other_language(text.lower(), language, word)
    ]
    spoken = [spoken_as(form, code) for word in words for part in forms_to_weigh(word, code) for form in part]
    return any(
        caption(each, tongue) not in shipped("looks").rows for texts, tongue in spoken for each in texts
    )


@dataclass(frozen=True)
class Words:
    given: list[Played]
    """Every related row, shuffled, so a word comes as often as people gave it."""
    common: list[Played]
    rare: list[Played]

    @classmethod
    def read(cls, folder: Path) -> "Words":
        given = [
            (row["word"], row["language"])
            for file in sorted(folder.glob("*.csv"))
            for row in csv.DictReader(file.read_text("utf-8").splitlines())
            if row.get("related") == "1"
        ]
        if not given:
            raise SystemExit(
                f"{folder} has no pair files; name a folder that has, as in: make bench PAIRS=pairs"
            )
        random.Random(0).shuffle(given)
        distinct = list(dict.fromkeys(given))
        rare = [played for played in distinct if needs_model(*played)]
        # A word that a rule refuses is quick for another reason.
        spelt = [each for each in distinct if get_language(each[1]).read(each[0]).words and each not in rare]
        return cls(given, spelt, rare)

    @property
    def for_warming(self) -> list[Played]:
        """These load both languages' dictionaries and both models; none of them is timed."""
        return [*self.common[:50], *self.rare[:10], ("synagógový", "sk"), ("zeugma", "en")]

    @property
    def timed_rare(self) -> list[Played]:
        return self.rare[10:138]

    def rarest(self, code: str) -> list[str]:
        """The least frequent come first: they need the full dictionaries as well as the models."""
        return sorted((word for word, each in self.rare if each == code), key=get_language(code).zipf)

    @property
    def share_without_model(self) -> float:
        rare = set(self.rare)
        return sum(played not in rare for played in self.given) / len(self.given)
