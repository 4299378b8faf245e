"""Finding the face-up cards in a photograph.

The network knows cards of only some sizes, so it first looks from several distances, and then once more
from the best one. The cards of one game have one size and shape, which settles what it is unsure of.
"""

import cv2
import numpy as np

from cards.photo.geometry import (
    Array,
    Plane,
    area,
    clockwise,
    common_area,
    from_top_left,
    lengths,
    overlap,
)
from cards.photo.network import Look, Sighting

# The photograph's long side at each first look, and at most.
_DISTANCES = (96, 160, 288, 512)
_NEAREST = 960
# A card's short side at the last look.
_BEST_SIDE = 60
# Shares of the photograph, for one card and for all. The dice and tiles on an empty table have less.
_LEAST_AREA = 0.002
_LEAST_COVERED = 0.015
_SURE = 0.85
_SURE_AT_THE_EDGE = 0.7
_PLAIN = 0.55
_LIKELY = 0.42
_FACE_DOWN = 0.85
_FAINTEST_MARK = 0.06
# Outlines that share less of their area are of two cards.
_TOUCHING = 0.3


def find_outlines(photo: Array) -> list[Array]:
    """The cards of an RGB photograph in reading order, each from its top left corner, in its pixels."""
    longest = max(photo.shape[:2])
    if min(photo.shape[:2]) < max(50, longest / 12):
        return []
    looks = [Look(photo, side / longest) for side in _DISTANCES]
    first = [each for look in looks for each in look.sightings()]
    alike = _commonest_size(first, photo)
    if not alike:
        return []
    side = np.median([lengths(each.outline).min() for each in alike])
    look = Look(photo, min(_BEST_SIDE / side, _NEAREST / longest), twice=True)
    last = list(look.sightings())
    similar = [each for each in last if 0.5 < lengths(each.outline).min() / side < 2]
    alike = _commonest_size(similar, photo) or alike
    plane = Plane.under([each.outline for each in alike], photo.shape)
    near_usual = [each for each in last + alike if plane.size_error(each.outline) < 0.4]
    usual = (_of_usual_size(each, look, plane) for each in near_usual)
    found = [each for each in usual if each.sureness > _LIKELY]
    # A home-made deck may have cards of several sizes.
    found += [each for each in last if each.sureness > _SURE and 0.15 < plane.size_error(each.outline) < 0.6]
    cards = _with_neighbours(_apart(found), look, plane)
    outlines = [each.outline for each in cards if _is_a_face(each, photo)]
    if sum(map(area, outlines)) < _LEAST_COVERED * photo.shape[0] * photo.shape[1]:
        return []
    return plane.in_reading_order(outlines)


def fitted(photo: Array, touched: Array) -> Array | None:
    """The outline nearest to four corners that a finger marked. None if they could not be a card's."""
    rough = clockwise(touched)
    longest = max(photo.shape[:2])
    if area(rough) < (longest / 45) ** 2 or not cv2.isContourConvex(rough):
        return None
    card = Look(photo, min(_BEST_SIDE / area(rough) ** 0.5, _NEAREST / longest), twice=True).near(rough, 0.12)
    return from_top_left(card.outline if card.on_edges > 0.5 else rough)


def _of_usual_size(sighting: Sighting, look: Look, plane: Plane) -> Sighting:
    """A side that strayed to a neighbour's edge, or to a panel's, is put back."""
    tried = (look.near(outline, 0.06) for outline in plane.usual_cards_near(sighting.outline))
    return max(tried, key=lambda each: each.sureness)


def _with_neighbours(found: list[Sighting], look: Look, plane: Plane) -> list[Sighting]:
    """Two cards that touch may be seen as one patch, but each lies beside a card of their row."""
    cards = list(found)
    for card in cards:
        for place in plane.neighbours(card.outline):
            if all(overlap(place, other.outline) < _TOUCHING for other in cards):
                beside = look.near(place, 0.12)
                if beside.sureness > _PLAIN and plane.size_error(beside.outline) < 0.15:
                    cards.append(beside)
    return cards


def _is_a_face(sighting: Sighting, photo: Array) -> bool:
    return (
        sighting.face_down < _FACE_DOWN
        and _is_in_view(sighting, photo)
        and not _is_blank(sighting.outline, photo)
    )


def _is_in_view(sighting: Sighting, photo: Array) -> bool:
    """Whatever the photograph's edge cuts off may have a card's size by chance, so it must be a sure card."""
    size = np.array(photo.shape[1::-1])
    if (np.abs(sighting.outline / size - 0.5) < 0.48).all():
        return True
    frame = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    in_view = common_area(sighting.outline, frame) / area(sighting.outline)
    return sighting.sureness > _SURE_AT_THE_EDGE and in_view > 0.85


def _is_blank(outline: Array, photo: Array) -> bool:
    """A check of the cloth or a tile of the floor has four edges too, but nothing is drawn on it."""
    onto = np.array([[-10, -10], [73, -10], [73, 73], [-10, 73]], np.float32)
    warp = cv2.getPerspectiveTransform(outline.astype(np.float32), onto)
    logs = np.log(cv2.warpPerspective(photo, warp, (64, 64)).astype(np.float32) + 20)
    marks = np.abs(cv2.GaussianBlur(logs, (0, 0), 1) - cv2.GaussianBlur(logs, (0, 0), 6))
    return bool(np.percentile(marks.max(axis=2), 99) < _FAINTEST_MARK)


def _apart(sightings: list[Sighting]) -> list[Sighting]:
    """Of those that overlap, the surest."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda each: -each.sureness):
        if all(overlap(sighting.outline, other.outline) < _TOUCHING for other in kept):
            kept.append(sighting)
    return kept


def _commonest_size(sightings: list[Sighting], photo: Array) -> list[Sighting]:
    """The cards, rather than the board that they lie round, or the panels drawn on them."""
    plain = (each for each in sightings if each.sureness > _PLAIN)
    large = (each for each in plain if area(each.outline) > _LEAST_AREA * photo.shape[0] * photo.shape[1])
    sightings = [each for each in large if not _is_blank(each.outline, photo)]
    areas = np.array([area(each.outline) for each in sightings])
    groups = (
        _apart([sightings[index] for index in np.flatnonzero((areas <= top) & (areas > top / 2.2))])
        for top in np.unique(np.exp(np.ceil(np.log(areas) * 5) / 5))
    )
    return max(
        groups,
        key=lambda group: sum(area(each.outline) ** 0.75 * each.sureness**3 for each in group),
        default=[],
    )
