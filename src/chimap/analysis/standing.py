"""Which axes of an analysis stand: those that beat chance, and are no artefact."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.analysis.model import Analysis, MapKind, Shortfall
from chimap.errors import collect_warnings
from chimap.interpret.meaning import AxisMeanings, Finding, describe_axes
from chimap.methods.artefacts import MOST_OF_AN_AXIS, Cause
from chimap.results.cloud import Cloud
from chimap.tabulation import LEVEL

SCORED = (MapKind.RATINGS, MapKind.NUMBERS)
FEWEST_ITEMS, ONE_BOX = 4, 0.5
LEAST_TIE = 0.1
"""A group that goes less closely with a map is not worth its label."""
_MOST_READ, _FEWEST_BEYOND_LEVEL, _CLEAR_V_TEST = 3, 6, 3.0
_ONE_ITEM, _A_RIVAL, _ONE_ANSWER = 0.65, 0.15, 0.75
# An axis of these kinds says nothing of what people think. Fieldwork and language only cast doubt on one.
_HOLLOW = (Cause.FILTER, Cause.TICKS, Cause.BLANKS, Cause.RARE, Cause.ARCH)


@dataclass(frozen=True, eq=False)
class Standing:
    """The tests of one analysis, read together with the meaning of its axes."""

    analysis: Analysis

    @property
    def is_table(self) -> bool:
        """Whether the map is of a table's rows and columns, and not of respondents' answers."""
        return self.analysis.kind in (MapKind.CROSSTAB, MapKind.DISTANCES, MapKind.GRID)

    @cached_property
    def p_value(self) -> float | None:
        """Of the whole map; None if it cannot be tested."""
        if self.analysis.test is not None:
            return float(self.analysis.test.p_value)
        if self.analysis.crosstab is None or not self.analysis.crosstab.testable:
            return None
        with collect_warnings():
            p_value = float(self.analysis.model.p_value_)
        return p_value if np.isfinite(p_value) else None

    @property
    def is_chance(self) -> bool:
        """Whether the map was tested, and failed."""
        return self.p_value is not None and self.p_value > LEVEL

    @cached_property
    def n_passing(self) -> int:
        """How many leading axes beat chance."""
        return 0 if self.analysis.test is None or self.is_chance else int(self.analysis.test.n_axes)

    @property
    def n_axes(self) -> int:
        """How many axes were kept."""
        return len(self.analysis.model.eigenvalues_)

    @cached_property
    def read_axes(self) -> list[int]:
        """The axes that are described: those that pass or, with no test of axes, the first two."""
        last = 0 if self.is_chance else 2 if self.analysis.test is None else self.n_passing
        return list(range(1, min(last, self.n_axes, _MOST_READ) + 1))

    @cached_property
    def sound_axes(self) -> list[int]:
        """Those of them that are not an artefact."""
        return [axis for axis in self.read_axes if not any(flaw.kind in _HOLLOW for flaw in self.flaws(axis))]

    @property
    def is_readable(self) -> bool:
        """Whether the map shows anything beyond chance and artefacts."""
        return bool(self.sound_axes) or (not self.is_chance and self.is_table)

    @cached_property
    def meanings(self) -> AxisMeanings:
        """The ends of each axis, and what goes with it."""
        return self.analysis.meanings or describe_axes(self.analysis.model)

    def flaws(self, axis: int) -> list[Finding]:
        """The reasons not to read an axis at face value."""
        return [finding for finding in self.meanings.findings if finding.axis == axis]

    @cached_property
    def skipped(self) -> Shortfall | None:
        """Why a planned map opens past its first axis, as it does if that tells little and the next two tell more."""
        analysis = self.analysis
        if not analysis.optional or self.sound_axes != [1, 2, 3] or self.lack(2) or self.lack(3):
            return None
        if analysis.has_banner:
            rows = analysis.model.rows_
            is_lone = (rows.contributions[1] > _ONE_ANSWER) & (rows.mass < 1 / len(rows))
            return Shortfall.ONE_POINT if is_lone.any() else None
        is_level = len(analysis.active) >= _FEWEST_BEYOND_LEVEL and self.lack(1) is Shortfall.LEVEL
        return Shortfall.LEVEL if is_level else None

    @property
    def plane(self) -> tuple[int, int]:
        """The axes on which its map opens: from the first that is no artefact, and is not skipped."""
        first = min([*self.sound_axes, max(self.n_axes - 1, 1)]) if self.sound_axes else 1
        first += bool(self.skipped)
        return first, first + 1

    @property
    def item_places(self) -> Floats:
        """The coordinates of the main points, without the opposite end of each item or box."""
        points = self.analysis.anchor
        return points.values[[label not in self.analysis.opposites for label in points.labels]]

    def ties(self, groups: Cloud) -> Floats:
        """How closely each of some supplementary points goes with the plane, as a correlation; 0 if it may not."""
        axes, size = [axis - 1 for axis in self.plane if axis in self.read_axes], self.analysis.effective_size or 1
        v_tests = groups.given.get("v_test", np.full(groups.values.shape, np.nan))
        if "correlations" in groups.given:
            v_tests = np.where(np.isnan(v_tests), groups.given["correlations"] * size**0.5, v_tests)
        v_tests = np.nan_to_num(v_tests[:, axes])
        is_clear = np.abs(v_tests).max(axis=1, initial=0) > _CLEAR_V_TEST
        return np.where(is_clear, np.sqrt(np.square(v_tests).sum(axis=1) / size), 0)

    def lack(self, axis: int) -> Shortfall | None:
        """Why a sound axis would still tell a client nothing."""
        analysis, points = self.analysis, self.analysis.anchor
        if any(flaw.kind is Cause.LANGUAGE and flaw.strength > MOST_OF_AN_AXIS for flaw in self.flaws(axis)):
            return Shortfall.LANGUAGE
        if analysis.kind not in (*SCORED, MapKind.TICKS):
            return None
        sides = self.item_places[:, axis - 1] > 0
        if analysis.kind in SCORED and (sides.all() or not sides.any()):
            return Shortfall.LEVEL
        items = pd.factorize(pd.Series([analysis.keys.get(label, label) for label in points.labels]))[0]
        shares = np.bincount(items, points.contributions[axis])
        if len(shares) < FEWEST_ITEMS:
            return None
        second, first = np.sort(shares)[-2:]
        is_lone = first > ONE_BOX if analysis.kind is MapKind.TICKS else first > _ONE_ITEM and second < _A_RIVAL
        return Shortfall.ONE_POINT if is_lone else None
