"""Themes on the map of an open question's words, which places these without knowing their meaning."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from chimap.algebra.arrays import Floats
from chimap.analysis.wording import quote
from chimap.narrative.document import Finding, Point
from chimap.narrative.evidence import Evidence
from chimap.narrative.map_layers import Named
from chimap.narrative.map_points import Point as MapPoint
from chimap.narrative.traits import Trait
from chimap.plot import Detail, Layer
from chimap.results.cloud import Cloud
from chimap.survey.open_answers import frames_of
from chimap.tabulation import LEVEL, SMALL_BASE
from chimap.text.languages import language_name
from chimap.translation import tr, trn
from chimap.variables import Key

_FEWEST_THEMES, _MOST_FINDINGS, _INTEREST = 3, 2, 0.1
_LEAST_GAP = 0.25
"""As a fraction of the distance between the two themes that lie furthest apart."""


class ThemeEvidence(Evidence):
    """The evidence of a map of words, with the stated themes of its question as the rows of its table."""

    @cached_property
    def traits(self) -> list[Trait]:
        text = self.analysis.text
        stated = (
            [name for name, recipe in frames_of(self.survey, text.question.name).items() if recipe.is_stated]
            if text
            else []
        )
        return self._traits_of(key for name in stated[:1] if self.survey for key in self.survey[name].keys)


class Place(NamedTuple):
    """The centre of a theme's words in one language, and its covariance if there was a bootstrap."""

    centre: Floats
    mass: float
    people: int
    covariance: Floats | None


@dataclass(frozen=True)
class ThemePlaces:
    """Each theme's place in each language that beats chance, where enough people used its words."""

    evidence: Evidence
    places: dict[Key, dict[str, Place]]

    @classmethod
    def of(cls, evidence: Evidence) -> "ThemePlaces | None":
        """None unless a frame was stated for a map that can be read."""
        analysis, text = evidence.analysis, evidence.analysis.text
        frames = frames_of(evidence.survey, text.question.name) if text and evidence.is_readable else {}
        name = next((name for name, recipe in frames.items() if recipe.is_stated), None)
        if text is None or name is None:
            return None
        cloud, errors, places = analysis.model.words_, analysis.bootstrap, dict[Key, dict[str, Place]]()
        covariances = np.nan_to_num(errors.covariances["words"]) if errors else None
        for sample in (sample for sample in text.words if sample not in evidence.noisy_samples):
            table = text.words[sample]
            rows = cloud.labels.get_indexer(
                [(sample, w) for w in table.columns] if len(text.words) > 1 else table.columns
            )
            words = pd.Series(table.columns, dtype="str")
            coded, _ = frames[name].frame.code(words, pd.Series(sample, words.index, dtype="str"))
            for theme, has in coded.items():
                own = np.flatnonzero(has & (rows >= 0))
                if (people := int(np.count_nonzero(table.values[:, own].sum(axis=1)))) < SMALL_BASE:
                    continue
                masses = cloud.masses[rows[own]]
                shares = masses / masses.sum()
                # Few people use two words of one theme, so their errors are taken as independent.
                spread = None if covariances is None else np.tensordot(shares**2, covariances[rows[own]], 1)
                place = Place(shares @ cloud.values[rows[own]], float(masses.sum()), people, spread)
                places.setdefault(Key(name, option=str(theme)), {})[sample] = place
        return cls(evidence, places) if len(places) >= _FEWEST_THEMES else None

    def _centres(self) -> Floats:
        """Of all the languages together."""
        return np.array(
            [
                np.average([place.centre for place in own.values()], 0, [place.people for place in own.values()])
                for own in self.places.values()
            ]
        )

    def layers(self) -> list[Layer]:
        """A point for each theme, with a branch to each language's."""
        centres, points = self._centres(), []
        for key, own in self.places.items():
            people = sum(place.people for place in own.values())
            facts = [
                trn(
                    "{count:,} person used its words that are on the map.",
                    "{count:,} people used its words that are on the map.",
                    people,
                )
            ]
            points.append(
                MapPoint(tr("Themes"), key.option, Detail(key.option, facts=facts, key=key), stands_alone=True)
            )
        samples = list(dict.fromkeys(sample for own in self.places.values() for sample in own))
        branches = {
            language_name(sample): np.array(
                [
                    own[sample].centre if sample in own else at
                    for own, at in zip(self.places.values(), centres, strict=True)
                ]
            )
            for sample in samples
        }
        masses = np.array([sum(place.mass for place in own.values()) for own in self.places.values()])
        cloud = Cloud(
            pd.Index([key.option for key in self.places]), centres, self.evidence.analysis.model.eigenvalues_, masses
        )
        return Named(cloud, points).layers("themes", partials=branches if len(samples) > 1 else None)

    def findings(self) -> Iterator[Finding]:
        """The themes whose words lie apart in two languages, on the axes that beat chance."""
        axes = [axis - 1 for axis in self.evidence.sound_axes]
        pairs = [(key, *pair) for key, own in self.places.items() for pair in combinations(own, 2)]
        if not axes or self.evidence.analysis.bootstrap is None:
            return
        span, found = np.linalg.norm(np.ptp(self._centres()[:, axes], axis=0)), []
        for key, first, second in pairs:
            one, other = self.places[key][first], self.places[key][second]
            assert one.covariance is not None and other.covariance is not None
            gap, spread = (one.centre - other.centre)[axes], (one.covariance + other.covariance)[np.ix_(axes, axes)]
            p_value = special.chdtrc(len(axes), gap @ np.linalg.pinv(spread) @ gap)
            if p_value * len(pairs) <= LEVEL and np.linalg.norm(gap) >= _LEAST_GAP * span:
                found.append((p_value, key, language_name(first), language_name(second)))
        for _, key, first, second in sorted(found)[:_MOST_FINDINGS]:
            heading = tr(
                "{option} comes from different people in {first} and in {second}",
                option=quote(key.option),
                first=first,
                second=second,
            )
            text = tr(
                "Its words in the two languages lie further apart on the map than chance would put them: those who "
                "use them answered the other questions differently."
            )
            yield Finding(Point.PATTERN, heading, text, keys=(key,), interest=_INTEREST)
