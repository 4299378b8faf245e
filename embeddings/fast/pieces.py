"""Cutting a text into the likeliest pieces of a SentencePiece unigram model.

The library does the same, but first spends half a second on a search tree of all 250,000 pieces. A word has
so few substrings that each can simply be looked up.
"""

from itertools import groupby
from pathlib import Path

from sentencepiece import SentencePieceProcessor

# `trainer_spec { model_type: BPE }` in protobuf, where a later field overrides an earlier. BPE needs no tree.
_WITHOUT_TREE = b"\x12\x02\x18\x02"
_LONGEST_PIECE = 16
_UNKNOWN_SCORE = -100.0


class UnigramPieces:
    def __init__(self, path: Path) -> None:
        self._model = SentencePieceProcessor(model_proto=path.read_bytes() + _WITHOUT_TREE)
        self.unknown: int = self._model.unk_id()

    def encode(self, text: str) -> list[int]:
        text = self._model.normalize(text)
        # For each beginning of the text, the score and the pieces of its best cutting.
        best: list[tuple[float, list[int]]] = [(0.0, [])]
        for end in range(1, len(text) + 1):
            choices = [(best[-1][0] + _UNKNOWN_SCORE, [*best[-1][1], self.unknown])]
            for start in range(max(end - _LONGEST_PIECE, 0), end):
                piece = self._model.piece_to_id(text[start:end])
                if piece != self.unknown and not self._model.is_control(piece):
                    score, pieces = best[start]
                    choices.append((score + self._model.get_score(piece), [*pieces, piece]))
            best.append(max(choices, key=lambda choice: choice[0]))
        # A run of unknown characters is one piece.
        return [
            each
            for piece, run in groupby(best[-1][1])
            for each in ([piece] if piece == self.unknown else run)
        ]
