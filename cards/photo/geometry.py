"""Outlines of cards, and the table that they lie on as seen from above.

An outline is four corners, clockwise, as an array of shape (4, 2).
"""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

Array = np.ndarray[Any, Any]

_FEWEST_IN_A_RING = 10


def lengths(outline: Array) -> Array:
    return np.asarray(np.linalg.norm(np.roll(outline, -1, axis=0) - outline, axis=1))


def area(outline: Array) -> float:
    return float(cv2.contourArea(outline.astype(np.float32)))


def common_area(first: Array, second: Array) -> float:
    return float(cv2.intersectConvexConvex(first.astype(np.float32), second.astype(np.float32))[0])


def overlap(first: Array, second: Array) -> float:
    """The share of the smaller outline that the other covers."""
    return common_area(first, second) / max(min(area(first), area(second)), 1e-9)


def clockwise(corners: Array) -> Array:
    x, y = (corners - corners.mean(axis=0)).T
    return np.asarray(corners[np.argsort(np.arctan2(y, x))], dtype=np.float32)


def from_top_left(outline: Array) -> Array:
    """The same outline, begun at the corner from which its first side runs most nearly to the right."""
    sides = np.roll(outline, -1, axis=0) - outline
    along = sides - np.roll(sides, 2, axis=0)
    return np.roll(outline, -int(np.argmax(along[:, 0] / np.linalg.norm(along, axis=1))), axis=0)


def crossings(starts: Array, ends: Array) -> Array:
    """Where each of four lines meets the one before it."""
    along = (ends - starts) @ (1, 1j)
    start = starts @ (1, 1j)
    before = along[[3, 0, 1, 2]].conj()
    with np.errstate(divide="ignore", invalid="ignore"):
        corners = start + along * ((start[[3, 0, 1, 2]] - start) * before).imag / (along * before).imag
    return np.column_stack([corners.real, corners.imag]).astype(np.float32)


def is_card_shaped(outline: Array) -> bool:
    """Could it be a card, seen from above or aslant?"""
    sizes = lengths(outline)
    if not sizes.min() * 3 > sizes.max():
        return False
    directions = (np.roll(outline, -1, axis=0) - outline) / sizes[:, None]
    is_square = np.abs((directions * np.roll(directions, 1, axis=0)).sum(axis=1)).max() < 0.6
    return bool(is_square and (directions[:2] * directions[2:]).sum(axis=1).max() < -0.85)


@dataclass(frozen=True)
class Plane:
    """`flatten` gives the table from above. There the usual card measures `card`, short side first."""

    flatten: Array
    card: Array

    @classmethod
    def under(cls, outlines: list[Array], shape: tuple[int, ...]) -> "Plane":
        """Of many tilts and lenses, the one that makes the outlines most like rectangles of one size."""
        tilts = np.radians(np.arange(-48, 49, 4))
        lenses = np.array([0.8, 1.4]) * max(shape[:2])
        pitch, yaw, focal = (each.ravel() for each in np.meshgrid(tilts, tilts, lenses))
        zero = np.zeros_like(pitch)
        turn = np.array(
            [
                [np.cos(yaw), np.sin(yaw) * np.sin(pitch), np.sin(yaw) * np.cos(pitch)],
                [zero, np.cos(pitch), -np.sin(pitch)],
                [-np.sin(yaw), np.cos(yaw) * np.sin(pitch), np.cos(yaw) * np.cos(pitch)],
            ]
        ).transpose(2, 0, 1)
        lens = np.array(
            [
                [zero + 1, zero, zero - shape[1] / 2],
                [zero, zero + 1, zero - shape[0] / 2],
                [zero, zero, focal],
            ]
        )
        flatten = turn @ lens.transpose(2, 0, 1)
        corners = np.concatenate(outlines[:25])
        rays = flatten @ np.column_stack([corners, np.ones(len(corners))]).T
        flat = ((rays[:, 0] + 1j * rays[:, 1]) / np.maximum(rays[:, 2], 1e-3)).reshape(len(flatten), -1, 4)
        sides = np.roll(flat, -1, axis=2) - flat
        long = np.abs(sides)
        skew = np.abs((sides * np.roll(sides, 1, axis=2).conj()).real) / (long * np.roll(long, 1, axis=2))
        sizes = np.log(np.sort(long[..., :2] + long[..., 2:], axis=2) / 2)
        usual = np.median(sizes, axis=1)
        spread = np.minimum(np.abs(sizes - usual[:, None]), 0.1).mean(axis=(1, 2))
        best = np.argmin(np.minimum(skew, 0.15).mean(axis=(1, 2)) + spread + 0.01 * (pitch**2 + yaw**2))
        return cls(flatten[best], np.exp(usual[best]))

    def flat(self, outline: Array) -> Array:
        return np.asarray(cv2.perspectiveTransform(outline[None].astype(np.float64), self.flatten)[0])

    def shape_of(self, outline: Array) -> float:
        """A card's true width over its height."""
        top, right, bottom, left = lengths(self.flat(outline))
        return float(np.clip((top + bottom) / (left + right), 0.2, 5))

    def size_error(self, outline: Array) -> float:
        """How far its sides are from the usual card's, as the logarithm of their ratio."""
        return float(np.abs(np.log(np.sort(lengths(self.flat(outline))) / self.card.repeat(2))).max())

    def usual_cards_near(self, outline: Array) -> list[Array]:
        """Outlines of the usual card that lie as this one does: on its centre, and from each corner."""
        flat = self.flat(outline) @ (1, 1j)
        across = flat[1] - flat[0] + flat[2] - flat[3]
        down = flat[3] - flat[0] + flat[2] - flat[1]
        width, height = self.card if abs(across) < abs(down) else self.card[::-1]
        facing = np.exp(1j * np.angle(across - 1j * down))
        card = (np.array([-1, 1, 1, -1]) * width + np.array([-1j, -1j, 1j, 1j]) * height) / 2 * facing
        return self._as_seen(card + np.append(flat - card, flat.mean())[:, None])

    def neighbours(self, outline: Array) -> list[Array]:
        """Where a card would lie that touches one of this one's sides."""
        flat = self.flat(outline) @ (1, 1j)
        return self._as_seen(flat + (np.roll(flat, -1) - flat)[:, None] * 1.03)

    def _as_seen(self, flat: Array) -> list[Array]:
        return list(cv2.perspectiveTransform(np.dstack([flat.real, flat.imag]), np.linalg.inv(self.flatten)))

    def in_reading_order(self, outlines: list[Array]) -> list[Array]:
        """Clockwise round a board. Else row by row, along the way from each card to its neighbour."""
        centres = np.array([self.flat(outline).mean(axis=0) for outline in outlines]) @ (1, 1j)
        steps = (centres[:, None] - centres).ravel()
        near = steps[(np.abs(steps) > 0) & (np.abs(steps) < 2 * self.card[1])]
        # The fourth power is the same for all four directions of a grid; the nearest neighbours weigh most.
        centres = centres * np.exp(-1j * np.angle(((near / np.abs(near)) ** 4 / np.abs(near) ** 4).sum()) / 4)
        outward = centres - centres.mean()
        if len(outlines) >= _FEWEST_IN_A_RING and np.abs(outward).min() > 0.6 * np.abs(outward).max():
            # Turned so that the angles begin at the top left corner.
            return [from_top_left(outlines[index]) for index in np.argsort(np.angle(outward * (1 - 1j)))]
        down = np.argsort(centres.imag)
        rows = np.zeros(len(outlines))
        rows[down[1:]] = np.cumsum(np.diff(centres.imag[down]) > 0.4 * self.card[0])
        return [from_top_left(outlines[index]) for index in np.lexsort((centres.real, rows))]
