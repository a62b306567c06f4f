"""Time the whole of `chimap analyze`, from its start to the report.

    python benchmarks/commands.py --against OTHER/bin/chimap FILE...    beside another installation, in turns
    python benchmarks/commands.py                                       as a synthetic survey grows

Needs Linux.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import geometric_mean

OURS = [sys.executable, "-m", "chimap"]
STEPS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
SHAPES = {
    "Items of one grid": [(2_000, 100), (2_000, 300), (2_000, 1_000)],
    "Boxes of one list": [(2_000, 100), (2_000, 1_000)],
    "Columns of separate questions": [(2_000, 100), (2_000, 1_000), (2_000, 5_000), (20_000, 100), (200_000, 100)],
}


def held(process: int) -> float:
    """The megabytes of a process and its workers, counting once what they share."""
    with suppress(OSError, TypeError):  # it has just ended
        own = int(re.search(r"Pss:\s+(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text())[1]) / 1024
        return own + sum(map(held, map(int, Path(f"/proc/{process}/task/{process}/children").read_text().split())))
    return 0


def analyze(program: Sequence[str], *arguments: object, weigh: bool = True) -> tuple[float, float]:
    """Seconds, and peak megabytes if they are asked for, since weighing takes some of a core."""
    with tempfile.TemporaryDirectory() as folder:
        start, peak = time.perf_counter(), 0.0
        command = [*program, "analyze", *map(str, arguments), "-o", folder]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while weigh and process.poll() is None:
                peak = max(peak, held(process.pid))
                time.sleep(0.1)
        if process.returncode:
            sys.exit(f"This failed: {' '.join(command)}")
        return time.perf_counter() - start, peak


def compare(other: str, files: Sequence[Path]) -> None:
    print("| File | The other (s) | This (s) | Ratio |\n|---|--:|--:|--:|")
    times = []
    for path in files:
        times.append([analyze(program, path, weigh=False)[0] for program in ([other], OURS)])
        print(
            f"| {path.name} | {times[-1][0]:.1f} | {times[-1][1]:.1f} | {times[-1][0] / times[-1][1]:.1f}x |",
            flush=True,
        )
    theirs, ours = map(sum, zip(*times, strict=True))
    print(f"| All | {theirs:.1f} | {ours:.1f} | {theirs / ours:.1f}x |")
    print(f"\nThe geometric mean of the ratios is {geometric_mean(a / b for a, b in times):.1f}x.")


def write_survey(shape: str, people: int, width: int, path: Path) -> None:
    """Answers that follow three tastes, beside a gender and a region."""
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)
    liking = rng.normal(size=(people, 3)) @ rng.normal(size=(3, width)) / 2 + rng.normal(size=(people, width))
    steps = np.digitize(liking, [-1.2, -0.4, 0.4, 1.2]).T
    grid, boxes, _ = SHAPES
    if shape == grid:
        columns = {f"How far do you agree? [Statement {n}]": np.take(STEPS, s) for n, s in enumerate(steps, 1)}
    elif shape == boxes:
        columns = {f"Which have you bought? [Brand {n}]": np.where(s > 3, "Yes", "No") for n, s in enumerate(steps, 1)}
    else:
        columns = {f"Q{n}": np.take([f"Kind {k}{n}" for k in "ABCDE"], s) for n, s in enumerate(steps, 1)}
    about = {"Gender": rng.choice(["Female", "Male"], people), "Region": rng.choice(["North", "South", "East"], people)}
    pd.DataFrame(about | columns).to_csv(path, index=False)


def grow() -> None:
    print("| Respondents | Width | Of what | Time (s) | Peak memory (MB) |\n|--:|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for shape, sizes in SHAPES.items():
            for people, width in sizes:
                write_survey(shape, people, width, path := Path(folder, "synthetic.csv"))
                seconds, megabytes = analyze(OURS, path)
                print(f"| {people:,} | {width:,} | {shape} | {seconds:.1f} | {megabytes:,.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", metavar="COMMAND")
    parser.add_argument("files", type=Path, nargs="*")
    given = parser.parse_args()
    if bool(given.against) != bool(given.files):
        parser.error("give --against with some files, or neither")
    compare(given.against, given.files) if given.against else grow()
