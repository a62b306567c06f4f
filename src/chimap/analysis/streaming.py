"""Fit every analysis in one pass over a large file, here or on a Dask cluster. Words take a pass before it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from operator import attrgetter, getitem
from typing import Any

from chimap.analysis.base import Inputs
from chimap.analysis.job import Job
from chimap.analysis.method import Method
from chimap.errors import ChimapError, collect_warnings
from chimap.survey import Batches, Survey
from chimap.tables.partitions import sum_partitions

Progress = Callable[[str], None]
_CONNECTION_SECONDS = 10


def stream(jobs: Sequence[Job], batches: Batches, progress: Progress) -> None:
    """Add every batch to every job."""
    counts: dict[Job, Any] = {}
    for job, batch in _each([job for job in jobs if job.method.needs_first_pass], batches, progress, "Counting words"):
        with job.guarded():
            counts[job] = counts[job] + job.method.count(batch) if job in counts else job.method.count(batch)
    for job, counted in counts.items():
        with job.guarded():
            job.method.learn_counts(counted)
    for job, batch in _each(jobs, batches, progress, "Summing"):
        with job.guarded():
            inputs = job.method.inputs(batch)
            job.add_tally(inputs.tally)
            if inputs.tally.respondents:
                job.method.add(*inputs.data, sample_weight=inputs.sample_weight)


def _each(jobs: Sequence[Job], batches: Batches, progress: Progress, work: str) -> Iterator[tuple[Job, Survey]]:
    done = 0
    for batch in batches if jobs else ():
        yield from ((job, batch) for job in jobs if not job.failure)
        done += batch.respondents
        progress(f"{work}: {done:,} of {batches.respondents:,} respondents")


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


def distribute(jobs: Sequence[Job], batches: Batches, address: str, progress: Progress) -> None:
    """Map the same sums over the batches on a cluster, and add them up as a tree."""
    with _connected(address) as client:
        from dask.delayed import delayed

        # Workers read a Parquet file themselves. A CSV file's rows cannot be found without reading all before them.
        shared = delayed(batches, traverse=False)
        parts = [shared.read_group(group) for group in range(batches.n_groups)]
        parts = parts or [delayed(client.scatter(batch, hash=False)) for batch in batches]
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
