"""What is kept of a large file from one study to the next, so that its tables can be of everyone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from chimap.analysis.job import Job
from chimap.analysis.stage import Stage
from chimap.analysis.streaming import Passes
from chimap.analysis.study.model import Study
from chimap.analysis.variables import gave_all
from chimap.errors import ChimapError
from chimap.survey import Survey
from chimap.survey.rare_rows import RareRows, Shortage
from chimap.tabulation import Census
from chimap.tabulation.roster import Roster
from chimap.tabulation.rules import Batch, Coding


@dataclass(frozen=True)
class _Subgroup(Coding):
    """Slot 1 for those who gave some answers."""

    among: tuple[tuple[str, tuple[str, ...]], ...]
    size = 2

    def __call__(self, batch: Batch) -> Any:
        return gave_all(batch.survey, dict(self.among))


class LargeFile:
    """The first pass of the fits also finds the file's strata and clusters, and the answers that `sample` lacks."""

    _roster: Roster
    _rare_rows: RareRows | None = None

    def __init__(self, sample: Survey) -> None:
        self._sample, self._at_hand, self._census = sample, Stage[Survey](), Stage[Census]()

    def fit(self, jobs: Sequence[Job], passes: Passes) -> None:
        if self._rare_rows is None:
            self._roster, self._rare_rows = passes.add_up([Roster.of, Shortage(self._sample).rows_of], jobs)
        elif jobs:
            passes.add_up([], jobs)

    def at_hand(self, sample: Survey) -> Survey:
        """The subsample, under any further questions, and then the givers of the answers that it lacks."""
        assert self._rare_rows is not None
        return self._at_hand.get(sample.questions, partial(self._rare_rows.added_to, sample))

    def census(self, sample: Survey, study: Study, passes: Passes) -> Census:
        """Its sums are kept for as long as the questions are."""
        census = self._census.get(
            sample.questions, lambda: Census(self.at_hand(sample), self._roster, passes.tabulate, passes.batches.rows)
        )
        for subgroup in (_Subgroup(tuple(recipe.among.items())) for recipe in study.analyses if recipe.among):
            with suppress(ChimapError):  # its analysis has failed, and says why
                census.subgroups[subgroup] = subgroup(Batch(census.survey))
        return census
