"""`chimap assign`: place new people in a report's segments, and say how it went."""

from collections.abc import Mapping
from pathlib import Path

from chimap.analysis.wording import percent
from chimap.assigning import assign
from chimap.cli.terminal import say
from chimap.errors import collect_warnings


def assign_file(report: Path, file: Path, output: Path, settings: Mapping[str, str]) -> None:
    with collect_warnings() as said:
        segments = assign(report, file, output, **settings)
    placed = int(segments.notna().sum())
    say(f"Placed {placed:,} of {len(segments):,} respondents (unweighted):", "bold")
    for name, count in segments.value_counts(sort=False).items():
        say(f"{count:>9,} {percent(count / max(placed, 1)):>4}  {name}")
    for message in said:
        say(message, "yellow", error=True)
    say(f"Data: {output}", "bold")
