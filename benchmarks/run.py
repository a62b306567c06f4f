"""Run chimap and its peers side by side, check that they agree, and print the ratios and peak memory.

    python benchmarks/run.py [JOB ...]

Needs the `benchmark` extra, Linux (for the memory), and R with FactoMineR, ade4 and ca.
"""

import argparse
import multiprocessing
import re
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from jobs import JOBS, Timed

SECONDS_PER_CONTESTANT = 8
MOST_RUNS = 15
TOLERANCE, ROWS_CHECKED = 1e-6, 3000


def megabytes(field: str) -> float:
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure(name: str, peer: str | None) -> Timed:
    """The median of up to 15 runs, and the peak memory above that of the data. Runs in a process of its own."""
    warnings.simplefilter("ignore")
    job = JOBS[name]
    data, run = job.make(), job.ours if peer is None else job.peers[peer]
    # Imports are not the job.
    import factominer  # noqa: F401
    import prince  # noqa: F401

    Path("/proc/self/clear_refs").write_text("5")
    before, times, deadline = megabytes("VmRSS"), [], time.perf_counter() + SECONDS_PER_CONTESTANT
    while not times or (len(times) < MOST_RUNS and time.perf_counter() < deadline):
        start = time.perf_counter()
        result = run(data)
        if not isinstance(result, Timed):
            result = Timed(time.perf_counter() - start, result)
        times.append(result.seconds)
    peak = megabytes("VmHWM") - before if np.isnan(result.megabytes) else result.megabytes
    return Timed(float(np.median(times)), result.eigenvalues, peak)


def in_new_process(name: str, peer: str | None) -> Timed:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, name, peer).result()


def largest_gap(ours: Any, theirs: Any) -> float:
    return float(np.abs(np.asarray(theirs) / ours - 1).max())


def agree(name: str, peer: str, ours: Timed, theirs: Timed) -> bool:
    if peer != "prince":
        return largest_gap(ours.eigenvalues, theirs.eigenvalues) <= TOLERANCE
    job = JOBS[name]
    data = job.make()[:ROWS_CHECKED]
    return largest_gap(job.ours(data), job.peers[peer](data, engine="scipy")) <= TOLERANCE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"by default all of: {', '.join(JOBS)}")
    names = parser.parse_args().jobs or list(JOBS)
    if unknown := set(names) - set(JOBS):
        parser.error(f"there is no job {', '.join(unknown)}")
    print("| Job | Peer | chimap (s) | Peer (s) | Ratio | Target | chimap (MB) | Peer (MB) | Eigenvalue gap |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    agreed = True
    for name in names:
        job, ours = JOBS[name], in_new_process(name, None)
        for peer in job.peers:
            theirs = in_new_process(name, peer)
            ratio, gap = theirs.seconds / ours.seconds, ""
            if job.comparable:
                gap = f"{largest_gap(ours.eigenvalues, theirs.eigenvalues):.0e}"
                if not agree(name, peer, ours, theirs):
                    agreed, gap = False, f"{gap} DISAGREE"
            target = f"{job.target:.3g}x" + ("" if ratio >= job.target else ", missed")
            cells = [
                job.title,
                peer,
                f"{ours.seconds:.3g}",
                f"{theirs.seconds:.3g}",
                f"{ratio:,.{int(ratio < 50) + int(ratio < 2)}f}x",
                target,
            ]
            print("|", " | ".join([*cells, f"{ours.megabytes:,.0f}", f"{theirs.megabytes:,.0f}", gap]), "|", flush=True)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
