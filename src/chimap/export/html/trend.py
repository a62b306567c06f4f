"""Where the points and the labels of a trend chart go."""

import math
from typing import NamedTuple

from chimap.narrative.document import Trend

WIDTH, HEIGHT, BASELINE = 300, 132, 112
_TOP, _MARGIN, _LETTER = 18, 30, 6.2
_CEILINGS = (0.05, 0.1, 0.25, 0.5, 0.75, 1.0)
# More figures than this would run into each other.
_MOST_LABELLED = 7


class Spot(NamedTuple):
    x: float
    y: float
    share: float
    is_labelled: bool


class Chart(NamedTuple):
    """Each line's points, and the names of as many waves as have room, each with its place. The baseline is 0%."""

    lines: list[list[Spot]]
    ticks: list[tuple[float, str]]
    frame: str = f"0 0 {WIDTH} {HEIGHT}"
    baseline: int = BASELINE


def lay_out(trend: Trend) -> Chart:
    highest = max(share for line in trend.lines for share in line.shares if math.isfinite(share))
    ceiling = next((top for top in _CEILINGS if highest <= top), 1.0)
    last = len(trend.waves) - 1
    margin = min(max(_MARGIN, _LETTER * max(len(trend.waves[0]), len(trend.waves[-1])) / 2), WIDTH / 4)
    step = (WIDTH - 2 * margin) / last
    lines = []
    for line in trend.lines:
        shares = {wave: share for wave, share in enumerate(line.shares) if math.isfinite(share)}
        named = {min(shares), max(shares)}
        peak = max(shares, key=shares.__getitem__)
        named |= {peak} if all(abs(peak - wave) * step > _MARGIN for wave in named) else set()
        heights = {wave: BASELINE - share / ceiling * (BASELINE - _TOP) for wave, share in shares.items()}
        lines.append(
            [
                Spot(
                    round(margin + wave * step, 1),
                    round(heights[wave], 1),
                    share,
                    last < _MOST_LABELLED or wave in named,
                )
                for wave, share in shares.items()
            ]
        )
    longest = int(2 * margin / _LETTER)
    names = [name if len(name) <= longest + 1 else f"{name[:longest]}…" for name in trend.waves]
    every = math.ceil(_LETTER * (max(map(len, names)) + 1) / step)
    shown = [*range(0, last - every + 1, every), last] if every <= last else [0, last]
    return Chart(lines, [(round(margin + wave * step, 1), names[wave]) for wave in shown])
