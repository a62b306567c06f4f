"""What one analysis can support: its tests, its axes and its percentages, before any of it is put into words."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from chimap.algebra.arrays import Floats
from chimap.analysis.model import MapKind
from chimap.analysis.standing import Standing
from chimap.analysis.wording import part_names, quote, scale_ends
from chimap.interpret.meaning import axis_ends
from chimap.lexicon import plain
from chimap.lexicon.shortening import as_stem, shared_stem
from chimap.lexicon.steps import has
from chimap.narrative.banner import with_handfuls
from chimap.narrative.document import Label
from chimap.narrative.mentions import mapped_words
from chimap.narrative.traits import Form, Trait, Traits
from chimap.survey import Survey
from chimap.survey.detect.naming import has_wording
from chimap.tabulation import FEWEST_NAMED, LEVEL, Answer, Comparison, Score, compare, compare_counts, scores_of
from chimap.tabulation.grids import Stacked
from chimap.translation import tr
from chimap.variables import Key, Kind

_MOST_AT_AN_END, _MOST_PAIRS = 7, 6
_ALL_SCORED = (MapKind.RATINGS, MapKind.RANKING, MapKind.NUMBERS)


@dataclass(frozen=True, eq=False)
class Evidence(Standing):
    """The numbers behind the section of one analysis. `source` is None for a file of tables."""

    source: Traits | None

    @property
    def survey(self) -> Survey | None:
        return self.source.survey if self.source else None

    @cached_property
    def stacked(self) -> Stacked | None:
        """The answers to a grid of objects by attributes, if that is what is mapped."""
        if self.analysis.kind is not MapKind.GRID or self.source is None or len(self.analysis.questions) > 1:
            return None
        return Stacked.of(self.source.survey, self.analysis.questions[0], self.analysis.among, self.source.census)

    @cached_property
    def sides(self) -> tuple[list[str], list[str]]:
        """The grid's objects and attributes, each with its period if it was not offered throughout."""
        assert self.stacked and self.source
        grid, timed = self.stacked, self.source.names.timed
        objects = [timed(keys[0]._replace(option=""), name) for keys, name in zip(grid.keys, grid.objects, strict=True)]
        return objects, [timed(key._replace(item=""), n) for key, n in zip(grid.keys[0], grid.attributes, strict=True)]

    @cached_property
    def noisy_samples(self) -> dict[str, float]:
        """The samples whose own words do not beat chance, with their p-values."""
        if self.analysis.test is None or len(samples := self.analysis.test.samples) < 2:
            return {}
        return {str(name): float(p_value) for name, p_value in samples["p_value"].items() if p_value > LEVEL}

    @cached_property
    def weights(self) -> Floats:
        """Of the respondents on the map."""
        return np.empty(0) if self.analysis.weights is None else self.analysis.weights.to_numpy(float)

    def compare(
        self, rows: Iterable[Answer | Score], groups: Iterable[Answer], parts: Sequence[Key] = ()
    ) -> Comparison:
        """Under the survey's design."""
        assert self.source is not None
        return compare(list(rows), list(groups), self.source.population, parts)

    @cached_property
    def traits(self) -> list[Trait]:
        """What is mapped: for a crosstab, its rows."""
        analysis = self.analysis
        if self.stacked:
            return []
        if analysis.text and self.source:
            return mapped_words(analysis, self.source)
        first = [part for part in analysis.active if part.variable == analysis.active[0].variable]
        (topic, names), found = self.items, self._traits_of(first if self.is_table else analysis.active)
        # Under "Agreement that", an item is a whole statement.
        are_whole = has("agreement", plain(topic)) and len(analysis.questions) > 1
        return [
            replace(
                trait,
                label=Label(f"{topic}: {trait.name}", names[trait.part]),
                statement=trait.statement and (names[trait.part] if are_whole else trait.statement),
            )
            if topic and trait.form in (Form.HIGH, Form.LOW)
            else trait
            for trait in found
        ]

    @cached_property
    def items(self) -> tuple[str, dict[Key, str]]:
        """The question that all that is mapped stands under, or ""; and the full name of each part without it."""
        if self.source is None or self.is_table or not (parts := self.analysis.active):
            return "", {}
        questions = [self.source.survey[part.variable] for part in parts]
        names = part_names(list(zip(questions, parts, strict=True)))
        widest = max(questions, key=lambda question: len(question.keys))
        topic = self.source.names.title(widest) * has_wording(widest)
        topic *= all(self.source.names.title(question).startswith(topic) for question in set(questions))
        if not self.analysis.text:
            topic, names, *_ = shared_stem(self.source.names.questionnaire, names, topic)
        return topic, dict(zip(parts, names, strict=True))

    @property
    def stem(self) -> str:
        """That question, as it stands before a finding about its items."""
        return as_stem(self.source.names.questionnaire, self.items[0]) if self.source else ""

    @cached_property
    def stem_with_scale(self) -> str:
        """For a finding that names no answer: the ends of the scale follow, if the question is asked on another too."""
        if not (self.source and self.stem):
            return ""
        scales = (question for question in self.source.survey.select() if question.kind is Kind.SCALE)
        alike = [question for question in scales if self.source.names.title(question).startswith(self.items[0])]
        own = {scale_ends(question) for question in alike if question in self.analysis.questions}
        if len(own) != 1 or own.issuperset(map(scale_ends, alike)):
            return self.stem
        low, high = map(quote, min(own))
        return tr("{question} ({low} to {high})", question=self.stem, low=low, high=high)

    @cached_property
    def mirrored(self) -> set[Key]:
        """On a map with many questions of two answers, the commoner answer of each: it only lies opposite the other."""
        if self.analysis.kind is not MapKind.CLOSED:
            return set()
        by_part = groupby((trait for trait in self.traits if trait.key in self.drawn), lambda trait: trait.part)
        pairs = [pair for _, traits in by_part if len(pair := list(traits)) == 2]
        return {max(pair, key=lambda trait: trait.has.sum()).key for pair in pairs if len(pairs) > _MOST_PAIRS}

    @cached_property
    def drawn(self) -> set[Key | None]:
        """The answers and boxes that have a point, as rare ones have not."""
        return set(map(self.analysis.keys.get, self.analysis.anchor.labels))

    def _traits_of(self, parts: Iterable[Key]) -> list[Trait]:
        analysis, source, found = self.analysis, self.source, []
        for part in parts if source else ():
            assert source is not None
            if part in analysis.recoded:
                found += source.recoded(part, analysis.recoded[part])
            else:
                found += source.ends(part) if self._is_scored(part, source) else source.answers(part)
        return [trait.among(analysis.among) for trait in found]

    def _is_scored(self, part: Key, source: Traits) -> bool:
        kind, map_kind = source.survey[part.variable].kind, self.analysis.kind
        if kind in (Kind.NUMBER, Kind.RANKING) or part not in self.analysis.active:
            return kind in (Kind.NUMBER, Kind.RANKING)
        return map_kind in _ALL_SCORED or (kind is Kind.SCALE and map_kind in (MapKind.MIXED, MapKind.TEXT))

    @cached_property
    def rows(self) -> list[Trait]:
        """The rows of the crosstab. A score's low end mostly mirrors its high one."""
        return [trait for trait in self.traits if trait.form is not Form.LOW]

    @cached_property
    def groups(self) -> list[Trait]:
        """Its columns: the groups asked for, the context of a text, the supplementary answers; else the map's own."""
        analysis, mapped = self.analysis, {trait.part for trait in self.traits}
        parts = dict.fromkeys([*analysis.by, *(part for part in analysis.active if part not in mapped)])
        groups = [] if self.stacked else self._traits_of(parts | dict.fromkeys(analysis.profiled))
        if not groups and not analysis.text:
            leading = {trait.part for axis in self.read_axes or [1] for end in self.ends(axis) for trait in end[:2]}
            groups = [trait for trait in self.traits if trait.part in leading]
        if (source := self.source) is None:
            return []
        # Of under ten people, a share often tells what each one said. Only the user may ask for that.
        fewest = {group: FEWEST_NAMED * (1 if group.part in analysis.by else 2) for group in groups if group.telling}
        groups = [group for group in fewest if source.count(group) >= fewest[group]]
        is_apart = groups and groups[0].part not in mapped
        return with_handfuls(groups, source.population) if is_apart else groups

    @cached_property
    def comparison(self) -> Comparison | None:
        """`rows` by `groups`, or the table of a file."""
        if self.stacked:
            return self.stacked.compare()
        if self.source is None and self.analysis.crosstab is not None:
            return compare_counts(self.analysis.crosstab, self.analysis.effective_size)
        return self.compare(self.rows, self.groups, [row.part for row in self.rows]) if self.rows else None

    @property
    def labels(self) -> tuple[list[Label], list[Label]]:
        """Of the comparison's rows and columns."""
        if not self.rows and (table := self.comparison):
            rows, columns = ([Label(key.variable, key.option) for key in keys] for keys in (table.rows, table.columns))
            return rows, columns
        return [row.label for row in self.rows], [group.as_group for group in self.groups]

    @cached_property
    def column_parts(self) -> list[Key]:
        """The question, or the banner, of each of its columns."""
        if not self.rows and (table := self.comparison):
            return [Key(column.variable) for column in table.columns]
        return [group.part for group in self.groups]

    @cached_property
    def means(self) -> Comparison | None:
        """The mean of each score, by `groups`."""
        if (source := self.source) is None or self.stacked:
            return None
        parts, scores = [row.part for row in self.rows if row.form is Form.HIGH], []
        for question, _ in groupby(source.survey[part.variable] for part in parts):
            rows = self.analysis.among & source.comparable(question)
            scores += [score.among(rows) for score in scores_of(source.survey, question) if score.key in parts]
        return self.compare(scores, self.groups) if scores else None

    @cached_property
    def leading_parts(self) -> list[Key]:
        """The questions of the columns: those asked for, then those whose groups differ most."""
        strength = dict.fromkeys(self.column_parts, 0.0)
        if self.comparison is not None:
            for part, z in zip(self.column_parts, self.comparison.z.T, strict=True):
                strength[part] = max(strength[part], float(np.square(z).sum()))
        return sorted(strength, key=lambda part: (part not in self.analysis.by, -strength[part]))

    def ends(self, axis: int) -> tuple[list[Trait], list[Trait]]:
        """The traits at the negative and the positive end of an axis. A score or a box is where it is high."""
        sides: tuple[dict[Key, Trait], dict[Key, Trait]] = {}, {}
        for _, end, label, *_ in (point for point in self._ends if point[0] == axis):
            trait = self.trait_at(label)
            if trait is not None and trait.sample not in self.noisy_samples:
                sides[(end == "positive") != (label in self.analysis.opposites)].setdefault(trait.key, trait)
        return list(sides[0].values())[:_MOST_AT_AN_END], list(sides[1].values())[:_MOST_AT_AN_END]

    def trait_at(self, label: Hashable) -> Trait | None:
        """The row that a point of the map stands for."""
        if (text := self.analysis.text) is None:
            return self._rows_by_key.get(self.analysis.keys.get(label))
        sample, word = label if isinstance(label, tuple) else (next(iter(text.words)), label)
        return self._rows_by_key.get(Key(text.question.name, str(sample), str(word)))

    @cached_property
    def _ends(self) -> list[tuple[int, str, Hashable, float, float]]:
        """Far down each end, since the first points may be noise, or two poles of one score."""
        return list(axis_ends(self.analysis.anchor, 8 * _MOST_AT_AN_END))

    @cached_property
    def _rows_by_key(self) -> dict[Key | None, Trait]:
        return {row.point: row for row in self.rows}
