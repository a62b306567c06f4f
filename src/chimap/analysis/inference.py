"""Whether an analysis beats chance, how far its points could move, and what its axes mean."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from chimap.analysis.illustration import as_fitted
from chimap.analysis.model import Analysis
from chimap.analysis.study.model import Study
from chimap.errors import ChimapError, collect_warnings
from chimap.interpret.bootstrap import Bootstrap, bootstrap
from chimap.interpret.meaning import describe_axes
from chimap.interpret.permutation import permutation_test
from chimap.results.alignment import procrustes_rotation
from chimap.tables.table import Table

MOST_TESTED = 10_000


def with_inference(analysis: Analysis, study: Study, asked: pd.DataFrame | None = None) -> Analysis:
    """Add the permutation test and the bootstrap. `asked` tells who was asked each question, if some were not."""
    data, weights, notes = analysis.data, analysis.sample_weight, list(analysis.notes)
    supplementary = None
    if analysis.kind != "crosstab" and analysis.answers is not None:
        supplementary, asked = as_fitted(analysis.supplementary, data), as_fitted(asked, data)
        if len(rows := analysis.answers.index) > MOST_TESTED and (study.permutations or study.replicates):
            given = data[0].index if analysis.method == "ClassSpecificMCA" else rows
            drawn = np.random.default_rng(0).choice(given, MOST_TESTED * len(given) // len(rows), replace=False)
            data, weights, supplementary, asked = _among((data, weights, supplementary, asked), drawn)
            notes.append(
                f"The test and the ellipses are of {MOST_TESTED:,} respondents drawn at random, and so are cautious."
            )
    found: dict[str, Any] = {}
    # The caller shows the progress, and the fit has issued the warnings.
    model, shared = analysis.model, {"sample_weight": weights, "progress": lambda *_: None}
    with collect_warnings():
        try:
            if study.permutations:
                found["test"] = permutation_test(model, *data, asked=asked, n_permutations=study.permutations, **shared)
            if study.replicates:
                found["bootstrap"] = bootstrap(
                    model, *data, supplementary=supplementary, n_replicates=study.replicates, **shared
                )
        except ChimapError as error:
            notes.append(f"There {'are no ellipses' if 'test' in found else 'is no test'}. {error}")
    if "bootstrap" in found and (data is not analysis.data or analysis.subsample):
        found["bootstrap"] = _around(found["bootstrap"], analysis)
    return replace(analysis, notes=tuple(notes), **found)


def _around(errors: Bootstrap, analysis: Analysis) -> Bootstrap:
    """A subsample's errors, turned onto the axes of the whole analysis and put around its points."""
    whole = analysis.clouds
    own, anchor = errors.clouds[analysis.model.anchor_cloud], whole[analysis.model.anchor_cloud]
    shared = own.labels.intersection(anchor.labels)
    points, target = (cloud.coordinates.loc[shared].to_numpy() for cloud in (own, anchor))
    turn = procrustes_rotation(points, target, anchor.mass[shared].to_numpy())
    places = {name: own.labels.get_indexer(whole[name].labels) for name, own in errors.clouds.items() if name in whole}
    kept = {name: own[own >= 0] for name, own in places.items()}
    return replace(
        errors,
        clouds={name: whole[name].take(own >= 0) for name, own in places.items()},
        covariances={name: turn.T @ errors.covariances[name][own] @ turn for name, own in kept.items()},
        biases={name: errors.biases[name][own] @ turn for name, own in kept.items()},
        degrees_of_freedom={name: errors.degrees_of_freedom[name][own] for name, own in kept.items()},
    )


def _among(given: Any, rows: Any) -> Any:
    """Inputs of any layout, on some rows."""
    if isinstance(given, tuple):
        return tuple(_among(part, rows) for part in given)
    if isinstance(given, dict):
        return {name: _among(part, rows) for name, part in given.items()}
    if given is None:
        return None
    kept = given.index.isin(rows)
    return given.take(kept) if isinstance(given, Table) else given[kept]


def with_meanings(analysis: Analysis, asked: pd.DataFrame | None = None) -> Analysis:
    """Add what each axis opposes, and whether it only shows how the survey was run."""
    answers, metadata = analysis.answers, analysis.metadata
    if answers is None or analysis.kind == "crosstab":
        return replace(analysis, meanings=describe_axes(analysis.model))

    def fitted(frame: pd.DataFrame | None) -> Any:
        return None if frame is None or frame.empty else as_fitted(frame, analysis.data)

    context = analysis.text.context if analysis.text else analysis.data[0].loc[answers.index]
    related = [context if analysis.kind in ("closed", "text", "numbers", "mixed") else None, analysis.supplementary]
    related = [frame for frame in related if frame is not None]
    with collect_warnings():
        meanings = describe_axes(
            analysis.model,
            fitted(pd.concat(related, axis=1) if related else None),
            fitted(None if metadata is None else metadata.drop(columns="Language", errors="ignore")),
            language=fitted(None if metadata is None else metadata.filter(["Language"])),
            filters=fitted(asked),
            ticks=analysis.data[0] if analysis.kind == "ticks" else None,
            non_answers=analysis.data[0].isna() if analysis.kind == "closed" else None,
        )
    return replace(analysis, meanings=meanings)
