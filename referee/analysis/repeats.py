"""What `stats.repeats` does for one block, done for many at once."""

from __future__ import annotations

import numpy as np

from referee.analysis.arrays import changes
from referee.analysis.sheets import Array
from referee.stats.repeats import MOST_REMEMBERED


class RepeatedBlocks:
    def __init__(self, most_remembered: int | None = MOST_REMEMBERED) -> None:
        #: The blocks that repeated an earlier one.
        self.count = 0
        self._most_remembered = most_remembered
        #: Fingerprints in rising order, and beside them the copies of each.
        self._known, self._copies = np.zeros(0, np.int64), np.zeros(0, np.int64)

    def copies_before(self, fingerprints: Array) -> Array:
        """Note some blocks, and give for each the number of earlier ones like it."""
        ordered, copies = np.sort(fingerprints), np.zeros(len(fingerprints), np.int64)
        repeated = ordered[~changes(ordered) | _among(ordered, self._known)]
        if not len(repeated):
            self._remember(fingerprints)
            return copies
        # Few blocks repeat in most runs, so only those are put in order.
        places = np.flatnonzero(_among(fingerprints, repeated))
        places = places[fingerprints[places].argsort(kind="stable")]
        again, steps = fingerprints[places], np.arange(len(places))
        copies[places] = steps - np.maximum.accumulate(steps * changes(again))
        are_known = _among(again, self._known)
        copies[places[are_known]] += self._copies[self._known.searchsorted(again[are_known])]
        self.count += int(np.count_nonzero(copies))
        self._remember(fingerprints[copies == 0])
        again = fingerprints[copies > 0]
        np.add.at(self._copies, self._known.searchsorted(again[_among(again, self._known)]), 1)
        return copies

    def _remember(self, new: Array) -> None:
        room = self._most_remembered and self._most_remembered - len(self._known)
        if len(new := np.sort(new[:room])):
            places = self._known.searchsorted(new)
            self._known = np.insert(self._known, places, new)
            self._copies = np.insert(self._copies, places, 1)


def _among(keys: Array, ordered: Array) -> Array:
    if not len(ordered):
        return np.zeros(len(keys), bool)
    are_among: Array = ordered.take(ordered.searchsorted(keys), mode="clip") == keys
    return are_among
