"""Typed answers as the frames that `Survey` gives. Its methods describe them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.survey.cells import Mask
from chimap.variables import Key, Kind, Multiple, Single, Status, Variable


def percentages(variable: Variable, weights: Floats) -> pd.DataFrame:
    table: dict[str, dict[str, float]] = {}
    for breakdown in variable.breakdowns.values():
        for key, share in zip(breakdown.keys, breakdown.shares(weights), strict=True):
            table.setdefault(str(key._replace(option="")), {})[key.option] = 100 * share
    return pd.DataFrame(table)


def answers(variables: Iterable[Variable], respondents: int) -> pd.DataFrame:
    frame: dict[str, pd.Categorical[Any]] = {}
    for variable in variables:
        if isinstance(variable, Single):
            frame |= {str(key): chosen for key, chosen in variable.choices.items()}
        elif isinstance(variable, Multiple):
            for key, ticked in variable.ticks.items():
                codes = np.where(variable.shown[key] & (variable.status <= Status.NON_ANSWER), ticked, -1)
                frame[str(key)] = pd.Categorical.from_codes(codes, dtype=pd.CategoricalDtype(["no", "yes"]))
    return pd.DataFrame(frame, index=pd.RangeIndex(respondents))


def scores(variables: Iterable[Variable], respondents: int) -> pd.DataFrame:
    frame = {str(key): values for variable in variables for key, values in variable.scores.items()}
    return pd.DataFrame(frame, index=pd.RangeIndex(respondents))


def bounds(variable: Variable) -> tuple[float, float]:
    if variable.question.kind is Kind.RANKING:
        return 1.0, float(len(variable.question.options))
    held = pd.Series(np.concatenate([*variable.scores.values(), list(variable.question.steps.values())]))
    return float(held.min()), float(held.max())


def ticks(variables: Iterable[Variable], respondents: int) -> pd.DataFrame:
    boxes: dict[Key, Mask] = {}
    for variable in variables:
        if isinstance(variable, Multiple):
            boxes |= variable.ticks
        elif isinstance(variable, Single):
            for key, chosen in variable.choices.items():
                boxes |= {key._replace(option=o): chosen.codes == n for n, o in enumerate(chosen.categories)}
    labels = [(str(key._replace(option="")), key.option) for key in boxes]
    frame = pd.DataFrame(dict(enumerate(boxes.values())), index=pd.RangeIndex(respondents), dtype=bool)
    return frame.set_axis(pd.MultiIndex.from_tuples(labels, names=["question", "category"]), axis=1)
