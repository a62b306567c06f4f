"""The plain tables that the page folds away and the workbook gives in full."""

import pandas as pd

from chimap.analysis.model import Report
from chimap.analysis.wording import quote, series
from chimap.errors import label_text
from chimap.lexicon.shortening import clip
from chimap.narrative.document import Listing
from chimap.narrative.evidence import Evidence
from chimap.results.cloud import Cloud
from chimap.survey import Question, Survey
from chimap.tabulation.disclosure import FEWEST_NAMED, quoted
from chimap.text.languages import language_name
from chimap.translation import mark, tr
from chimap.variables.question import Kind

_KINDS = {
    Kind.SINGLE: "One answer",
    Kind.MULTIPLE: "Several answers",
    Kind.GRID: "Grid of ticks",
    Kind.SCALE: "Scale",
    Kind.RANKING: "Ranking",
    Kind.NUMBER: "Number",
    Kind.TEXT: "Open answer",
}
_CLOUDS = {
    "variables": mark("Net effects"),
    "category_centroids": mark("Groups"),
    "supplementary": mark("Added groups"),
}
_OTHER_CLOUDS = {
    "rows": mark("Rows"),
    "columns": mark("Columns"),
    "words": mark("Words"),
    "points": mark("Points"),
    "samples": mark("Samples"),
    "groups": mark("Groups"),
}
_MERGES = {"lemma": "Another form of the word", "phrase": "Phrase", "negation": "Negation"}


def axes_listing(evidence: Evidence) -> Listing:
    """Each axis's eigenvalue, shares and test."""
    model, test = evidence.analysis.model, evidence.analysis.test
    frame = pd.DataFrame({tr("Axis"): range(1, evidence.n_axes + 1), tr("Eigenvalue"): model.eigenvalues_})
    shares = {tr("Share of inertia"): "explained_inertia_", tr("Adjusted share"): "adjusted_inertia_"}
    frame = frame.assign(**{title: getattr(model, name) for title, name in shares.items() if hasattr(model, name)})
    if test is not None:
        frame[tr("p-value")] = test.axes["p_value"].reindex(frame[tr("Axis")]).to_numpy()
    note = tr("The total inertia is {total_inertia:.4g}.", total_inertia=model.total_inertia_)
    if hasattr(model, "explained_total_"):
        note += " " + tr(
            "Together the axes show {explained_total:.1%} of the inertia between questions.",
            explained_total=model.explained_total_,
        )
    if tr("Adjusted share") in frame:
        note += " " + tr("Raw shares are low by construction in this method; the adjusted ones are those to quote.")
    return Listing(tr("Axes"), frame, note, tuple(shares))


def context_listing(evidence: Evidence) -> list[Listing]:
    """Which context questions add something of their own to a map of words."""
    test = evidence.analysis.test
    if test is None or test.variables.empty:
        return []
    names = {group.part: group.subject for group in evidence.groups}
    questions = [names.get(evidence.analysis.keys[label], label_text(label)) for label in test.variables.index]
    frame = pd.DataFrame({tr("Question"): questions, tr("p-value"): test.variables["p_value"].to_numpy()})
    note = tr("Whether each question goes with the words once the others are allowed for.")
    return [Listing(tr("Tests of the questions"), frame, note)]


def points_listing(evidence: Evidence) -> Listing:
    """The coordinates, contributions and cos² of every point but the respondents."""
    errors = {} if evidence.analysis.bootstrap is None else evidence.analysis.bootstrap.standard_errors
    named = {trait.key for trait in [*evidence.traits, *evidence.groups]}
    frames = []
    for name, cloud in evidence.analysis.clouds.items():
        frame = _points(cloud, errors.get(name))
        if name in _CLOUDS and not evidence.is_table:
            # A group too small to be named in the crosstab is not named here either.
            keys = map(evidence.analysis.keys.get, cloud.labels)
            frame = frame[[key is None or not key.option or key in named for key in keys]]
        frames.append(frame.assign(**{tr("Set"): tr((_CLOUDS | _OTHER_CLOUDS)[name])}))
    frame = pd.concat(frames, ignore_index=True)
    shares = tuple(column for column in frame.columns if column.startswith((tr("Contribution"), tr("Cos²"))))
    note = tr("A contribution is a point's share of an axis; cos² is how much of the point that axis shows.")
    return Listing(tr("Points"), frame[[tr("Set"), *frame.columns.drop(tr("Set"))]], note, shares)


def _points(cloud: Cloud, errors: pd.DataFrame | None) -> pd.DataFrame:
    columns = {tr("Point"): [label_text(label) for label in cloud.labels], tr("Mass"): cloud.masses}
    tables = {tr("Axis"): cloud.coordinates, tr("Contribution"): getattr(cloud, "contributions", None)}
    tables |= {tr("Cos²"): getattr(cloud, "cos2", None), tr("Standard error"): errors}
    for title, table in tables.items():
        if table is not None:
            aligned = table if table.index.equals(cloud.labels) else table.reindex(cloud.labels)
            columns |= {f"{title} {axis}": values.to_numpy() for axis, values in aligned.items()}
    return pd.DataFrame({title: values for title, values in columns.items() if values is not None})


def matches_listing(evidence: Evidence) -> Listing | None:
    """The words that are surely each other's nearest across two languages that both beat chance."""
    text = evidence.analysis.text
    if text is None or text.nearest is None or evidence.is_chance:
        return None
    order = {sample: place for place, sample in enumerate(text.words) if str(sample) not in evidence.noisy_samples}
    pairs = text.nearest[text.nearest["sure"]]
    pairs = pairs[pairs["sample"].map(order) < pairs["other_sample"].map(order)]
    pairs = pairs.sort_values("confidence", ascending=False, kind="stable")
    columns = {tr("Language"): pairs["sample"].map(language_name), tr("Word"): pairs["word"]}
    columns |= {tr("Other language"): pairs["other_sample"].map(language_name), tr("Match"): pairs["nearest"]}
    note = tr(
        "No dictionary was used. Two words match when their users answered the other questions alike, so they are "
        "often translations, and sometimes two words on one topic."
    )
    note = note if len(pairs) else tr("No word can be matched with confidence to one of another language.")
    frame = pd.DataFrame(columns | {tr("Confidence"): pairs["confidence"]})
    return Listing(tr("Words that match across languages"), frame, note, (tr("Confidence"),))


def merges_listing(evidence: Evidence) -> list[Listing]:
    """The spellings that were counted under another word. Rare and dropped ones are not named: one may be a name."""
    text = evidence.analysis.text
    if text is None:
        return []
    merges = pd.concat([counter.merges_.assign(sample=language_name(name)) for name, counter in text.counters.items()])
    kept = merges[(merges["term"] != "") & (merges["count"] >= FEWEST_NAMED)].sort_values(
        "count", ascending=False, kind="stable"
    )
    columns = {"Language": kept["sample"]} if len(text.counters) > 1 else {}
    columns |= {"Written": kept["form"], "Counted as": kept["term"]}
    columns |= {"Why": kept["action"].map(lambda why: _MERGES.get(why, why.capitalize())), "Times": kept["count"]}
    dropped = merges[merges["term"] == ""].groupby("action")["count"].sum().sort_values(ascending=False)
    note = "Not counted: " + series(f"{count:,} as {quote(why)}" for why, count in dropped.items()) + "."
    return [Listing("Spellings counted together", pd.DataFrame(columns), note if len(dropped) else "")]


def questions_listing(survey: Survey) -> Listing:
    """How each question was read. Of the columns that were not used, only the number is given."""
    rows = [
        (_columns(question), question.caption or question.name, _KINDS[question.kind], _asked(question, survey))
        for question in survey.select()
    ]
    ignored = sum(len(question.columns) for question in survey.select(Kind.IGNORED))
    note = (
        f"Not analysed: {ignored:,} of the columns, which are empty, or hold identifiers, dates, weights and the like."
    )
    frame = pd.DataFrame(rows, columns=["Columns", "Question", "Read as", "Asked of"])
    return Listing("How each question was read", frame, note if ignored else "")


def _columns(question: Question) -> str:
    if not question.columns:
        return "Derived"
    first, last = min(question.columns), max(question.columns)
    return str(first) if first == last else f"{first}–{last}"


def _asked(question: Question, survey: Survey) -> str:
    if (rule := question.asked_if) is None:
        return "Everyone"
    answers = clip(series(quoted(survey, survey[rule.question], rule.answers), "or"), 80)
    hedge = "" if survey.sure_filter(question) else "Perhaps "
    return f"{hedge}{answers} at {quote(clip(survey[rule.question].caption, 60))}"


def set_aside_listing(report: Report) -> Listing:
    """What no map shows, with the analyst's reasons; analyses that could not be done first."""
    rows = [(entry.what, entry.reason) for entry in sorted(report.left_out, key=lambda entry: not entry.failed)]
    return Listing("What is on no map", pd.DataFrame(rows, columns=["What", "Why"]))
