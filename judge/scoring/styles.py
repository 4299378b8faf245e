"""What pictures of one style have in common, so that it can be set aside.

Every painting looks a little like `dream`, and every photograph like `street`. A picture's theme is in how
it differs from its kind.
"""

from collections.abc import Sequence

import numpy as np

from embeddings.encoder import Vectors

_MOST_STYLES = 8
_PICTURES_FOR_A_STYLE = 30
_NEAREST_WINS = 15


def outline(views: Vectors) -> Vectors:
    """Two rows: the whole picture, and its average window."""
    return np.stack([views[0], views[1:].mean(axis=0)])


def usual_views(views: Vectors, styles: Vectors) -> Vectors:
    """The outline of a usual picture in this one's style. Without styles nothing is usual."""
    own = outline(views)
    if not len(styles):
        return np.zeros_like(own)
    distances = ((styles - own) ** 2).sum(axis=(1, 2))
    weights = np.exp(_NEAREST_WINS * (distances.min() - distances))
    usual: Vectors = np.tensordot(weights / weights.sum(), styles, 1)
    return usual


def find_styles(pictures: Sequence[Vectors]) -> Vectors:
    """The mean outlines of groups of like pictures. A few pictures' mean would be their subject."""
    from sklearn.cluster import KMeans

    outlines = np.stack([outline(views) for views in pictures])
    count = min(len(pictures) // _PICTURES_FOR_A_STYLE, _MOST_STYLES)
    if not count:
        return outlines[:0]
    groups = KMeans(count, n_init=4, random_state=0).fit(outlines.reshape(len(pictures), -1))
    return np.asarray(groups.cluster_centers_.reshape(count, 2, -1), np.float32)
