"""Beside each stored result lies its standing, so that a year's growth is read without parsing the results.

It is only a cache. A standing depends on the class's rulings, so it notes which of them could reach it and
what they said, and is worked out again once that has changed.
"""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from judge.language import get_language
from judge.quiz.findings import Ruled, Rulings
from judge.quiz.growth import Standing
from judge.quiz.history import Result, Sitting

# Raise it when a kind's score or its error changes.
_VERSION = 2
Digest = Mapping[int, Ruled]


@dataclass(frozen=True)
class Summary:
    """Practice has no `standing`. `reach` holds the keys of all rulings that could change it."""

    version: int
    sitting: Sitting
    standing: Standing | None
    reach: list[int]
    ruled: dict[int, Ruled]

    @classmethod
    def of(cls, result: Result, rulings: Rulings, digest: Digest) -> Summary:
        language = get_language(result.sitting.language)
        reach = set()
        for found in result.findings:
            meant = [language.lemma(found.meant)] if found.meant else []
            lemmas = (*found.lemmas, *found.other_lemmas, *meant)
            reach |= {_key((found.picture, language.code, lemma)) for lemma in lemmas}
        ruled = {key: digest[key] for key in reach if key in digest}
        return cls(_VERSION, result.sitting, Standing.of(result.under(rulings)), sorted(reach), ruled)

    @classmethod
    def read(cls, text: str | None, digest: Digest) -> Summary | None:
        """None if there is none, or it is out of date."""
        try:
            summary = _DECODER.decode(text or "")
        except msgspec.DecodeError:
            return None
        ruled = {key: digest[key] for key in digest.keys() & summary.reach} if digest else {}
        return summary if (summary.version, summary.ruled) == (_VERSION, ruled) else None

    @property
    def text(self) -> str:
        return msgspec.json.encode(self).decode()


_DECODER = msgspec.json.Decoder(Summary)


def digest_of(rulings: Rulings) -> Digest:
    return {_key(key): accept for key, accept in rulings.items()}


def _key(ruling: tuple[str, str, str]) -> int:
    return zlib.crc32(ascii(ruling).encode())
