"""300 questions by 5 banners on 100,000 weighted synthetic respondents, against a loop of pandas crosstabs.

    python benchmarks/tabulation.py [respondents [questions]]

chimap also gives the scales' ends and means, both bases and every test. pandas gives only the percentages.
"""

import sys
import time

import numpy as np
import pandas as pd
from synthetic_surveys import answers, weights

import chimap

BANNERS = {"gender": 2, "age": 5, "region": 8, "income": 4, "education": 3}
RUNS = 3


def survey_frame(n_rows: int, n_questions: int) -> pd.DataFrame:
    rng = np.random.default_rng(3)
    groups = {
        name: pd.Categorical.from_codes(
            rng.integers(size, size=n_rows), [f"{name} {letter}" for letter in "abcdefgh"[:size]]
        )
        for name, size in BANNERS.items()
    }
    return answers(n_rows, n_questions).assign(**groups, weight=weights(n_rows))


def crosstabs(frame: pd.DataFrame, questions: list[str]) -> dict[tuple[str, str], pd.DataFrame]:
    return {
        (question, by): pd.crosstab(frame[question], frame[by], frame["weight"], aggfunc="sum", normalize="columns")
        for question in questions
        for by in BANNERS
    }


def main(n_rows: int = 100_000, n_questions: int = 300) -> None:
    frame = survey_frame(n_rows, n_questions)
    questions, tabulate, times = list(frame.columns[:n_questions]), chimap.tabulate, []
    read = chimap.read_survey(frame, overrides={"weight": "weight"})
    for _ in range(RUNS):
        survey = read.take(np.arange(n_rows))  # with nothing remembered from the run before
        start = time.perf_counter()
        tables = tabulate(survey, questions, by=list(BANNERS))
        times.append(time.perf_counter() - start)
    start = time.perf_counter()
    theirs = crosstabs(frame, questions)
    loop, ours = time.perf_counter() - start, float(np.median(times))
    percentages = tables.percentages.droplevel("item").sort_index()
    gap = max(
        (percentages.loc[question][by].loc[list(table.index)] - 100 * table).abs().max(axis=None)
        for (question, by), table in theirs.items()
    )
    print(f"chimap {ours:.2f} s, pandas {loop:.1f} s: {loop / ours:.0f} times as fast.")
    print(f"{tables.p_values.count().sum():,} tests of pairs. The largest gap in a percentage is {gap:.1e}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
