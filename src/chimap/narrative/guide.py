"""The words around a map: whether it beats chance, what its axes oppose, and how to read it."""

from collections.abc import Hashable

import numpy as np

from chimap.analysis.model import MapKind
from chimap.analysis.wording import p_text, percent, quote, series
from chimap.errors import label_text
from chimap.lexicon.shortening import clip
from chimap.methods.artefacts import Cause
from chimap.narrative.document import AxisNote, Label, Verdict
from chimap.narrative.evidence import Evidence
from chimap.narrative.traits import Form, Trait
from chimap.text.languages import language_name
from chimap.translation import labelled, mark, spoken, tr

_MOST_AT_AN_END, _LEAST_RELATED = 5, 0.05
# A share of variance times the sample size is a chi-square, which chance seldom takes this far.
_BEYOND_CHANCE = 12
_FLAWS = {
    Cause.METADATA: mark("{subject} accounts for {share} of this axis, so it may show how the survey was run."),
    Cause.LANGUAGE: mark("The language of the questionnaire accounts for {share} of this axis."),
    Cause.FILTER: mark("This axis is mostly who was asked which questions ({share} of it), not what they answered."),
    Cause.TICKS: mark("This axis is mostly how many boxes people ticked ({share} of it), not which ones."),
    Cause.BLANKS: mark("This axis is mostly who gave no real answer ({share} of it)."),
    Cause.RARE: mark("This axis is mostly made by rare answers ({share} of it), so it says little about most people."),
    Cause.ARCH: mark(
        "This axis mostly bends axis 1 into an arch ({share} of it): it sets the middle against both extremes. Read "
        "the map along the curve."
    ),
}


def verdict(evidence: Evidence) -> Verdict:
    """The outcome of the map's test."""
    if evidence.p_value is None:
        text = tr("The map was not tested against chance: it only describes these answers.")
        if evidence.is_table and evidence.comparison is not None and evidence.comparison.z.any():
            text = tr("People can count more than once in this table, so only its cells are tested, not the whole map.")
        return Verdict("none", tr("Not tested"), text)
    p_value, test = p_text(evidence.p_value), evidence.analysis.test
    if evidence.is_chance:
        return Verdict(
            "fail",
            tr("Does not beat chance"),
            tr("Unrelated answers could give the same ({p_value}).", p_value=p_value),
        )
    text = tr("Unrelated answers would rarely give this ({p_value}).", p_value=p_value)
    if test is not None:
        count, all_pass = evidence.n_passing, evidence.n_passing == len(test.axes)
        if count > 2:
            held = (
                tr("All {count:,} axes tested hold.", count=count)
                if all_pass
                else tr("The first {count:,} axes hold.", count=count)
            )
        elif count == 1:
            held = tr("Its one axis holds.") if evidence.n_axes == 1 else tr("Only axis 1 holds.")
        else:
            held = tr("Axes 1 and 2 hold.") if count else tr("No single axis stands out from chance, so none is read.")
        text += f" {held}"
        if len(test.samples) > 1:
            alone = [
                f"{language_name(name)} {p_text(p)}" for name, p in test.samples["p_value"].items() if np.isfinite(p)
            ]
            text += " " + tr("Each on its own: {names}.", names=", ".join(alone)) if alone else ""
    return Verdict("pass", tr("Beats chance"), text)


def axis_notes(evidence: Evidence) -> list[AxisNote]:
    """A note on each axis that is read."""
    model, notes = evidence.analysis.model, []
    adjusted = getattr(model, "adjusted_inertia_", None)
    shares = getattr(model, "explained_inertia_", None) if adjusted is None else adjusted
    for axis in evidence.read_axes:
        share = "" if shares is None else tr("{share} of the pattern", share=percent(shares[axis - 1]))
        share = share if adjusted is None else tr("{share} (adjusted)", share=share)
        ends = _table_ends(evidence, axis) if evidence.is_table else _ends(evidence, axis)
        cautions = [
            tr(_FLAWS[flaw.kind], subject=flaw_subject(flaw.subject), share=percent(flaw.strength))
            for flaw in evidence.flaws(axis)
        ]
        notes.append(
            AxisNote(
                axis, share, ends if any(ends) else (), _related(evidence, axis), cautions, axis_title(evidence, axis)
            )
        )
    return notes


def flaw_subject(column: str) -> str:
    """The column that accounts for an axis. The files are given one."""
    return quote(tr("File") if column == "File" else column)


def axis_title(evidence: Evidence, axis: int) -> str:
    """Its number, and what the study calls it or its ends."""
    name = " – ".join(filter(None, next(iter(evidence.analysis.axis_names[axis - 1 :]), ())))
    return tr("Axis {axis}, {name}", axis=axis, name=quote(name)) if name else tr("Axis {axis}", axis=axis)


def _ends(evidence: Evidence, axis: int) -> tuple[list[Label], ...]:
    ends = evidence.ends(axis)
    if not any(ends) or any(flaw.kind in (Cause.TICKS, Cause.ARCH) for flaw in evidence.flaws(axis)):
        return ()
    are_scores = all(trait.form is Form.HIGH for end in ends for trait in end)
    opposite = [
        Label(
            "",
            tr("The opposite answers to the same items") if are_scores else tr("Those who do not give these answers"),
        )
    ]
    return tuple(_named(end[:_MOST_AT_AN_END]) or opposite for end in ends)


def _named(traits: list[Trait]) -> list[Label]:
    """Items that got the same answers are listed after them, once."""
    labels, items = [], dict[str, list[str]]()
    for trait in traits:
        if trait.form is Form.HIGH:
            items.setdefault(trait.name, []).append(trait.label.name)
        elif trait.form is Form.ANSWER:
            labels.append(
                Label(trait.subject if trait.subject.endswith(("?", ":")) else _heading(trait.subject), trait.name)
            )
        else:
            labels.append(Label("", trait.label.name))
    if traits and traits[0].form is Form.WORD:
        return [Label("", " · ".join(label.name for label in labels))]
    return labels + [
        Label(_heading(answers[0].upper() + answers[1:]), " · ".join(names)) for answers, names in items.items()
    ]


def _heading(text: str) -> str:
    return labelled(text, "").rstrip()


def _point_name(evidence: Evidence, label: Hashable) -> str:
    """Its label, unless that is a band or another answer that chimap has named."""
    key = evidence.analysis.keys.get(label)
    ours = (trait for trait in (*evidence.traits, *evidence.groups) if spoken(trait.key.option) != trait.key.option)
    return next((trait.title for trait in ours if trait.key == key), label_text(label))


def _table_ends(evidence: Evidence, axis: int) -> tuple[list[Label], ...]:
    sides: tuple[list[Label], list[Label]] = [], []
    clouds = evidence.analysis.model.rows_, evidence.analysis.model.columns_
    for cloud in clouds[: 1 if evidence.analysis.kind is MapKind.DISTANCES else 2]:
        for side, sign in zip(sides, (-1, 1), strict=True):
            shares = cloud.contributions[axis].to_numpy() * (sign * cloud.values[:, axis - 1] > 0)
            least = min(1 / len(shares), shares.max())
            leading = [point for point in np.argsort(-shares)[:3] if shares[point] >= least > 0]
            side += [Label("", clip(_point_name(evidence, cloud.labels[point]), 90)) for point in leading]
    return sides


def _related(evidence: Evidence, axis: int) -> str:
    """The questions outside the map's points that explain most of an axis."""
    mapped = set(evidence.traits)
    subjects = {group.part: group.as_group.heading for group in evidence.groups if group not in mapped}
    names = {label_text(label): subjects[key] for label, key in evidence.analysis.keys.items() if key in subjects}
    related, least = evidence.meanings.related, max(_LEAST_RELATED, _BEYOND_CHANCE / max(len(evidence.weights), 1))
    rows = zip(*(related[column].tolist() for column in ("axis", "variable", "share")), strict=True)
    leading = [(variable, share) for of, variable, share in rows if of == axis and share >= least and variable in names]
    listed = series(
        f"{quote(names[variable])} ({percent(share)})"
        if place
        else tr("{question} (explains {share})", question=quote(names[variable]), share=percent(share))
        for place, (variable, share) in enumerate(leading[:3])
    )
    return listed and tr("Most related to {listed}.", listed=listed)
