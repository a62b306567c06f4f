"""Fit every analysis in one pass over a large file, here or on a Dask cluster. Words take a pass before it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from operator import attrgetter, getitem
from typing import Any

from chimap.analysis.job import Job
from chimap.analysis.kinds.base import Inputs, Preparation
from chimap.analysis.kinds.closed import Crossed
from chimap.analysis.kinds.words import OpenQuestion
from chimap.errors import ChimapError, collect_warnings
from chimap.survey import Batches, Survey
from chimap.tables.partitions import sum_partitions

Progress = Callable[[str], None]
_CONNECTION_SECONDS = 10


def can_stream(job: Job) -> bool:
    """Whether a method needs only sums over respondents. The others are fitted on the subsample."""
    return hasattr(job.model, "partial_fit") or isinstance(job.preparation, Crossed)


def stream(jobs: Sequence[Job], batches: Batches, progress: Progress) -> None:
    """Add every batch to every job."""
    worded = {job: job.preparation for job in jobs if isinstance(job.preparation, OpenQuestion)}
    for job, batch in _each(list(worded), batches, progress, "Counting words"):
        with job.guarded():
            counts = worded[job].count_words(batch)
            job.counts = counts if job.counts is None else job.counts + counts
    for job, preparation in worded.items():
        with job.guarded():
            preparation.learn_words(job.counts)
    for job, batch in _each(jobs, batches, progress, "Summing"):
        with job.guarded():
            inputs = job.preparation.inputs(batch)
            job.tally.update(inputs.tally)
            if isinstance(job.preparation, Crossed):
                job.counts = _add_tables(job.counts, inputs.data[0])
            elif len(inputs.answers):
                job.model.partial_fit(*inputs.data, sample_weight=inputs.sample_weight)


def _each(jobs: Sequence[Job], batches: Batches, progress: Progress, work: str) -> Iterator[tuple[Job, Survey]]:
    done = 0
    for batch in batches if jobs else ():
        yield from ((job, batch) for job in jobs if not job.failure)
        done += batch.respondents
        progress(f"{work}: {done:,} of {batches.respondents:,} respondents")


def _add_tables(total: Any, table: Any) -> Any:
    if total is None:
        return table
    labels = {side: getattr(total, side).union(getattr(table, side), sort=False) for side in ("index", "columns")}
    return total.reindex(**labels, fill_value=0) + table.reindex(**labels, fill_value=0)


@contextmanager
def connected(address: str) -> Iterator[Any]:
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


def distribute(jobs: Sequence[Job], batches: Batches, client: Any, progress: Progress) -> None:
    """Map the same sums over the batches on a cluster, and add them up as a tree."""
    from dask.delayed import delayed

    # Workers read a Parquet file themselves. A CSV file's rows cannot be found without reading all before them.
    shared = delayed(batches, traverse=False)
    parts = [shared.read_group(group) for group in range(batches.n_groups)]
    parts = parts or [delayed(client.scatter(batch, hash=False)) for batch in batches]
    for job in jobs:
        progress(f"Summing on the cluster: {job.recipe.title}")
        with job.guarded():
            preparation = job.preparation
            if isinstance(preparation, OpenQuestion):
                preparation.learn_words(sum_partitions(preparation.count_words, [(part,) for part in parts]))
            prepare = delayed(partial(_prepared, preparation), traverse=False)
            inputs = client.persist([prepare(part) for part in parts])
            tallies = client.gather(client.compute([delayed(attrgetter("tally"))(part) for part in inputs]))
            job.tally = sum(tallies, Counter())
            inputs = [part for part, tally in zip(inputs, tallies, strict=True) if tally["respondents"]]
            like = preparation.inputs(batches.sample)
            data = [_spread([part.data[place] for part in inputs], own) for place, own in enumerate(like.data)]
            if isinstance(preparation, Crossed):
                for table in client.gather(client.compute(data[0].to_delayed())):
                    job.counts = _add_tables(job.counts, table)
            else:
                job.model.fit(*data, sample_weight=_spread([part.sample_weight for part in inputs], like.sample_weight))


def _prepared(preparation: Preparation, batch: Survey) -> Inputs:
    with collect_warnings():  # the subsample has drawn the same ones
        return preparation.inputs(batch)


class _Partitions:
    """Delayed batches as the estimators take a Dask collection. A Dask DataFrame could not hold sparse words."""

    def __init__(self, parts: list[Any]) -> None:
        self.parts, self.npartitions = parts, len(parts)

    def __dask_graph__(self) -> None:
        """Marks a collection."""

    def to_delayed(self) -> list[Any]:
        return self.parts


def _spread(parts: list[Any], like: Any) -> Any:
    """One input of `fit`, laid out `like` that of a batch."""
    from dask.delayed import delayed

    if isinstance(like, dict):
        return {name: _Partitions([delayed(getitem)(part, name) for part in parts]) for name in like}
    return None if like is None else _Partitions(parts)
