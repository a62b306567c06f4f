"""The words around a map: whether it beats chance, what its axes oppose, and how to read it."""

import numpy as np

from chimap.analysis.model import MapKind
from chimap.analysis.wording import counted, p_text, percent, quote, series
from chimap.errors import label_text
from chimap.lexicon.shortening import clip
from chimap.methods.artefacts import Cause
from chimap.narrative.document import AxisNote, Label, Verdict
from chimap.narrative.evidence import Evidence
from chimap.narrative.traits import Form, Trait
from chimap.text.languages import language_name

_MOST_AT_AN_END, _LEAST_RELATED = 5, 0.05
# A share of variance times the sample size is a chi-square, which chance seldom takes this far.
_BEYOND_CHANCE = 12
_FLAWS = {
    Cause.METADATA: "{subject} accounts for {share} of this axis, so it may show how the survey was run.",
    Cause.LANGUAGE: "The language of the questionnaire accounts for {share} of this axis.",
    Cause.FILTER: "This axis is mostly who was asked which questions ({share} of it), not what they answered.",
    Cause.TICKS: "This axis is mostly how many boxes people ticked ({share} of it), not which ones.",
    Cause.BLANKS: "This axis is mostly who gave no real answer ({share} of it).",
    Cause.RARE: "This axis is mostly made by rare answers ({share} of it), so it says little about most people.",
    Cause.ARCH: "This axis mostly bends axis 1 into an arch ({share} of it): it sets the middle against both extremes. "
    "Read the map along the curve.",
}


def verdict(evidence: Evidence) -> Verdict:
    """The outcome of the map's test."""
    if evidence.p_value is None:
        text = "The map was not tested against chance: it only describes these answers."
        if evidence.is_table and evidence.comparison is not None and evidence.comparison.z.any():
            text = "People can count more than once in this table, so only its cells are tested, not the whole map."
        return Verdict("none", "Not tested", text)
    p_value, test = p_text(evidence.p_value), evidence.analysis.test
    if evidence.is_chance:
        return Verdict("fail", "Does not beat chance", f"Unrelated answers could give the same ({p_value}).")
    text = f"Unrelated answers would rarely give this ({p_value})."
    if test is not None:
        count, all_pass = evidence.n_passing, evidence.n_passing == len(test.axes)
        text += " " + {
            0: "No single axis stands out from chance, so none is read.",
            1: "Its one axis holds." if evidence.n_axes == 1 else "Only axis 1 holds.",
            2: "Axes 1 and 2 hold.",
        }.get(
            count, f"{'All' if all_pass else 'The first'} {counted(count, 'axis', 'axes')}{' tested' * all_pass} hold."
        )
        if len(test.samples) > 1:
            alone = [
                f"{language_name(name)} {p_text(p)}" for name, p in test.samples["p_value"].items() if np.isfinite(p)
            ]
            text += f" Each on its own: {', '.join(alone)}." if alone else ""
    return Verdict("pass", "Beats chance", text)


def axis_notes(evidence: Evidence) -> list[AxisNote]:
    """A note on each axis that is read."""
    model, notes = evidence.analysis.model, []
    adjusted = getattr(model, "adjusted_inertia_", None)
    shares = getattr(model, "explained_inertia_", None) if adjusted is None else adjusted
    for axis in evidence.read_axes:
        share = "" if shares is None else f"{percent(shares[axis - 1])} of the pattern"
        share += "" if adjusted is None else " (adjusted)"
        ends = _table_ends(evidence, axis) if evidence.is_table else _ends(evidence, axis)
        cautions = [
            _FLAWS[flaw.kind].format(subject=quote(flaw.subject), share=percent(flaw.strength))
            for flaw in evidence.flaws(axis)
        ]
        notes.append(
            AxisNote(
                axis, share, ends if any(ends) else (), _related(evidence, axis), cautions, axis_title(evidence, axis)
            )
        )
    return notes


def axis_title(evidence: Evidence, axis: int) -> str:
    """Its number, and what the study calls it or its ends."""
    name = " – ".join(filter(None, next(iter(evidence.analysis.axis_names[axis - 1 :]), ())))
    return f"Axis {axis}, {quote(name)}" if name else f"Axis {axis}"


def _ends(evidence: Evidence, axis: int) -> tuple[list[Label], ...]:
    ends = evidence.ends(axis)
    if not any(ends) or any(flaw.kind in (Cause.TICKS, Cause.ARCH) for flaw in evidence.flaws(axis)):
        return ()
    are_scores = all(trait.form is Form.HIGH for end in ends for trait in end)
    opposite = [
        Label("", "The opposite answers to the same items" if are_scores else "Those who do not give these answers")
    ]
    return tuple(_named(end[:_MOST_AT_AN_END]) or opposite for end in ends)


def _named(traits: list[Trait]) -> list[Label]:
    """Items that got the same answers are listed after them, once."""
    labels, items = [], dict[str, list[str]]()
    for trait in traits:
        if trait.form is Form.HIGH:
            items.setdefault(trait.name, []).append(trait.label.name)
        elif trait.form is Form.ANSWER:
            labels.append(Label(trait.subject + ":" * (not trait.subject.endswith(("?", ":"))), trait.name))
        else:
            labels.append(Label("", trait.label.name))
    if traits and traits[0].form is Form.WORD:
        return [Label("", " · ".join(label.name for label in labels))]
    return labels + [
        Label(f"{answers[0].upper()}{answers[1:]}:", " · ".join(names)) for answers, names in items.items()
    ]


def _table_ends(evidence: Evidence, axis: int) -> tuple[list[Label], ...]:
    sides: tuple[list[Label], list[Label]] = [], []
    clouds = evidence.analysis.model.rows_, evidence.analysis.model.columns_
    for cloud in clouds[: 1 if evidence.analysis.kind is MapKind.DISTANCES else 2]:
        for side, sign in zip(sides, (-1, 1), strict=True):
            shares = cloud.contributions[axis].to_numpy() * (sign * cloud.values[:, axis - 1] > 0)
            least = min(1 / len(shares), shares.max())
            leading = [point for point in np.argsort(-shares)[:3] if shares[point] >= least > 0]
            side += [Label("", clip(label_text(cloud.labels[point]), 90)) for point in leading]
    return sides


def _related(evidence: Evidence, axis: int) -> str:
    """The questions outside the map's points that explain most of an axis."""
    subjects = {group.part: group.subject for group in evidence.groups if group not in evidence.traits}
    names = {label_text(label): subjects[key] for label, key in evidence.analysis.keys.items() if key in subjects}
    related, least = evidence.meanings.related, max(_LEAST_RELATED, _BEYOND_CHANCE / max(len(evidence.weights), 1))
    related = related[(related["axis"] == axis) & (related["share"] >= least) & related["variable"].isin(names)][:3]
    listed = series(
        f"{quote(names[variable])} ({'explains ' * (place == 0)}{percent(share)})"
        for place, (variable, share) in enumerate(zip(related["variable"], related["share"], strict=True))
    )
    return listed and f"Most related to {listed}."
