"""The passes over a large file, here or on a Dask cluster. One fits every analysis; words take one before it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from operator import add, attrgetter, getitem
from typing import Any

import numpy as np

from chimap.analysis.base import Inputs
from chimap.analysis.job import Job
from chimap.analysis.method import Method
from chimap.errors import ChimapError, collect_warnings
from chimap.survey import Batches, Survey
from chimap.tables.partitions import sum_partitions

Progress = Callable[[str], None]
Summand = Callable[[Survey], Any]
"""What it gives for two batches adds up."""
_CONNECTION_SECONDS = 10


@dataclass(frozen=True)
class Passes:
    """A file's batches, and the address of the scheduler that sums them, if any."""

    batches: Batches
    scheduler: str | None
    progress: Progress

    def add_up(self, summands: Sequence[Summand], jobs: Sequence[Job] = (), work: str = "Summing") -> list[Any]:
        """Add every batch to every job and, in the same pass, sum some functions of the batches."""
        if self.scheduler:
            self.progress(f"{work} on the cluster")
            return _distribute(summands, jobs, self.batches, self.scheduler, self.progress)
        self._count_words([job for job in jobs if job.method.needs_first_pass])
        totals = _Totals([])
        for batch in self._each(work) if summands or jobs else ():
            for job in (job for job in jobs if not job.failure):
                with job.guarded():
                    inputs = job.method.inputs(batch)
                    job.add_tally(inputs.tally)
                    if inputs.tally.respondents:
                        job.method.add(*inputs.data, sample_weight=inputs.sample_weight)
            totals += _Totals.of(summands, batch)
        return totals.values

    def tabulate(self, summand: Summand) -> Any:
        return self.add_up([summand], work="Tabulating")[0]

    def _count_words(self, jobs: Sequence[Job]) -> None:
        counts: dict[Job, Any] = {}
        for batch in self._each("Counting words") if jobs else ():
            for job in (job for job in jobs if not job.failure):
                with job.guarded():
                    counts[job] = counts[job] + job.method.count(batch) if job in counts else job.method.count(batch)
        for job, counted in counts.items():
            with job.guarded():
                job.method.learn_counts(counted)

    def _each(self, work: str) -> Iterator[Survey]:
        done = 0
        for batch in self.batches:
            yield batch
            done += batch.respondents
            self.progress(f"{work}: {done:,} of {self.batches.respondents:,} respondents")


@dataclass(frozen=True)
class _Totals:
    """Of several functions; or of none, where there is no respondent."""

    values: list[Any]

    @classmethod
    def of(cls, summands: Sequence[Summand], batch: Survey) -> "_Totals":
        with collect_warnings():  # the subsample has drawn the same ones
            return cls([summand(batch) for summand in summands if batch.respondents])

    def __add__(self, other: "_Totals") -> "_Totals":
        return _Totals(list(map(add, self.values, other.values)) or self.values or other.values)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """A client of the scheduler at an address, on which Dask computes meanwhile."""
    try:
        from distributed import Client
    except ImportError:
        raise ChimapError('A scheduler needs Dask. Install it with: pip install "chimap[dask]"') from None
    try:
        client = Client(address, timeout=_CONNECTION_SECONDS)
    except (OSError, ValueError) as error:
        raise ChimapError(f"Cannot reach the Dask scheduler at {address!r}: {error}") from None
    with client:
        yield client


def _distribute(
    summands: Sequence[Summand], jobs: Sequence[Job], batches: Batches, address: str, progress: Progress
) -> list[Any]:
    """Map the same sums over the batches on a cluster, and add them up as a tree."""
    with _connected(address) as client:
        from dask.delayed import delayed

        # Workers read a Parquet file themselves. A CSV file's rows cannot be found without reading all before them.
        shared = delayed(batches.without_sample(), traverse=False)
        parts = [shared.read_group(group) for group in range(batches.n_groups)]
        # A batch keeps what is coded from it, and must not change while it is sent from one worker to another.
        parts = parts or [delayed(_copied)(client.scatter(batch, hash=False)) for batch in batches]
        for job in jobs:
            progress(f"Summing on the cluster: {job.recipe.title}")
            with job.guarded():
                method = job.method
                if method.needs_first_pass:
                    method.learn_counts(sum_partitions(method.count, [(part,) for part in parts]))
                prepare = delayed(partial(_prepared, method), traverse=False)
                inputs = client.persist([prepare(part) for part in parts])
                tallies = client.gather(client.compute([delayed(attrgetter("tally"))(part) for part in inputs]))
                job.add_tally(sum(tallies[1:], tallies[0]))
                inputs = [part for part, tally in zip(inputs, tallies, strict=True) if tally.respondents]
                like = method.inputs(batches.sample)
                data = [_spread([part.data[place] for part in inputs], given) for place, given in enumerate(like.data)]
                weights = _spread([part.sample_weight for part in inputs], like.sample_weight)
                method.add_partitions(*data, sample_weight=weights)
        return sum_partitions(partial(_Totals.of, summands), [(part,) for part in parts]).values if summands else []


def _copied(batch: Survey) -> Survey:
    return batch.take(np.arange(batch.respondents))


def _prepared(method: Method, batch: Survey) -> Inputs:
    with collect_warnings():  # the subsample has drawn the same ones
        return method.inputs(batch)


class _Partitions:
    """Delayed batches as the estimators take a Dask collection. A Dask DataFrame could not hold sparse words."""

    def __init__(self, parts: list[Any]) -> None:
        self.parts, self.npartitions = parts, len(parts)

    def __dask_graph__(self) -> None:
        """Marks a collection."""

    def to_delayed(self) -> list[Any]:
        return self.parts


def _spread(parts: list[Any], like: object) -> _Partitions | dict[str, _Partitions] | None:
    """One input of `fit`, laid out `like` that of a batch."""
    from dask.delayed import delayed

    if isinstance(like, dict):
        return {name: _Partitions([delayed(getitem)(part, name) for part in parts]) for name in like}
    return None if like is None else _Partitions(parts)
