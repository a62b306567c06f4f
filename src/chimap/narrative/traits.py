"""Any answer as something that a respondent has or has not, so that all findings are percentages of one kind."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats
from chimap.analysis.model import Analysis
from chimap.analysis.wording import is_long, question_name, quote
from chimap.errors import label_text
from chimap.lexicon import is_catch_all
from chimap.lexicon.shortening import brief
from chimap.survey import WRITE_IN, Question
from chimap.tables.answers import MISSING, spell
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.text.languages import language_name
from chimap.variables.question import Kind

_POOLED = "Other answers"
_FREQUENT_WORDS, _LEADING_WORDS = 15, 45


@dataclass(frozen=True, eq=False)
class Trait:
    """An answer given, a box ticked, a high score or a word used.

    Attributes
    ----------
    variable : str
        The column that it comes from. The traits of one variable exclude each other.
    heading, name : str
        Its place in a table: under `heading`, in the row `name`.
    subject : str
        What a sentence calls its variable.
    verb : str
        Completes "those who ...".
    kind : {"answer", "tick", "high", "low", "word"}
    has, base : arrays of booleans
        Who has it, and who could: those who were asked and answered.
    point : str
        Its label on the map, as `label_text` spells it.
    telling : bool
        False for "don't know", "other" and the like, which make no finding.
    long_question : str
        The wording that `verb` quotes, if it is so long that a letter should stand for it.
    scores : array, optional
        The numbers behind a "high" trait.
    """

    variable: str
    heading: str
    name: str
    subject: str
    verb: str
    kind: str
    has: Booleans
    base: Booleans
    point: str
    telling: bool = True
    long_question: str = ""
    scores: Floats | None = None
    sample: str = ""

    @property
    def title(self) -> str:
        """A name that stands on its own."""
        return f"{self.subject}: {self.name}" if self.kind == "answer" else self.subject

    @property
    def is_named_group(self) -> bool:
        """Whether it is an answer to a question that is a mere name, such as "Age"."""
        return self.kind == "answer" and self.subject.count(" ") < 3 and len(self.subject) <= 30

    @property
    def as_group(self) -> tuple[str, str]:
        """Its variable and its name at the head of a column."""
        return self.subject, {"tick": "Ticked", "answer": self.name}.get(self.kind, self.heading)


def traits_of(analysis: Analysis, frame: pd.DataFrame | None) -> list[Trait]:
    """The traits of some columns of an analysis, in their order."""
    if frame is None:
        return []
    found: dict[Hashable, list[Trait]] = {}
    alike = defaultdict(list)
    for column, values in frame.items():
        name, option = column if isinstance(column, tuple) else (column, "")
        question, item = analysis.origins.get(name, (None, ""))
        heading = label_text(name) if question is None else question_name(question)
        heading += f": {item}" if item and question is not None and question.kind != Kind.MULTIPLE else ""
        if option and question is not None and question.kind != Kind.MULTIPLE:
            # Among tick boxes, a single question has a column for each answer.
            block = frame[name].fillna(False).astype(bool)
            chosen = pd.Categorical.from_codes(
                np.where(block.any(axis=1), block.to_numpy().argmax(1), -1), block.columns
            )
            found[name] = found.get(name) or list(_answers(name, chosen, question, heading, item))
        elif pd.api.types.is_bool_dtype(values):
            siblings = list(frame[name].columns) if option else [item or heading]
            alone = not option or frame.columns.unique(0).size == 1
            # Boxes that belong to no list make one together.
            heading = heading if option or item else ""
            found[column] = [_tick(column, values, question, heading, brief(siblings)[option or siblings[0]], alone)]
        elif pd.api.types.is_numeric_dtype(values):
            found[column] = []
            on_a_scale = question is not None and question.kind in (Kind.SCALE, Kind.RANKING)
            alike[(question.kind, question.valid_options) if question and on_a_scale else column].append(column)
        else:
            found[column] = list(_answers(column, values, question, heading, item))
    for columns in alike.values():
        # Items on one scale are cut at one step, so that their percentages compare.
        table = frame[columns].to_numpy(float)
        for column, scores in zip(columns, table.T, strict=True):
            found[column] = _halves(column, scores, _cut(table), *analysis.origins.get(column, (None, "")))
    return [trait for own in found.values() for trait in own]


def _tick(
    column: Hashable, values: pd.Series, question: Question | None, heading: str, name: str, alone: bool
) -> Trait:
    has, base, point = values.fillna(False).to_numpy(bool), values.notna().to_numpy(), label_text(column)
    is_code = bool(heading) and not any(map(str.isalpha, name))
    subject, verb = f"{heading}: {name}" if is_code else name, f"tick {quote(name)}"
    verb += "" if alone and not is_code else f" for {quote(heading)}"
    long_question = heading if is_long(question) and not alone else ""
    return Trait(point, heading, name, subject, verb, "tick", has, base, point, _tells(name), long_question)


def _tells(answer: str) -> bool:
    return answer != WRITE_IN and not is_catch_all(answer)


def _answers(column: Hashable, values: Any, question: Question | None, heading: str, item: str) -> Iterator[Trait]:
    answers = pd.Categorical(values)
    levels = [spell(level) for level in answers.categories]
    base = (answers.codes >= 0) & (answers.codes != (levels.index(MISSING) if MISSING in levels else -1))
    counts = np.bincount(answers.codes[base], minlength=len(levels))
    variable, subject, names = label_text(column), item or heading, brief(levels)
    long_question = heading if is_long(question) and not item else ""
    rare = (counts < FEWEST_NAMED) & (question is None or question.kind != Kind.SCALE)
    for code in np.flatnonzero(~rare & (counts > 0)):
        level, name = levels[code], names[levels[code]]
        telling = _tells(level) and (question is None or level not in question.non_answers)
        verb, point = f"answer {quote(name)} to {quote(subject)}", f"{variable}: {level}"
        if question is not None and question.kind == Kind.MULTIPLE and level in ("yes", "no"):
            verb = f"{'tick' if level == 'yes' else 'do not tick'} {quote(subject)}"
        yield Trait(
            variable, heading, name, subject, verb, "answer", answers.codes == code, base, point, telling, long_question
        )
    if counts[rare].any():
        yield Trait(variable, heading, _POOLED, subject, "", "answer", base & rare[answers.codes], base, "", False)


def _cut(table: Floats) -> tuple[float, float]:
    """The two neighbouring values between which the answers fall most nearly in half."""
    values, counts = np.unique(table[np.isfinite(table)], return_counts=True)
    if len(values) < 2:
        return np.nan, np.nan
    last = int(np.abs(counts.cumsum()[:-1] / counts.sum() - 0.5).argmin())
    return float(values[last]), float(values[last + 1])


def _halves(
    column: Hashable, scores: Floats, cut: tuple[float, float], question: Question | None, item: str
) -> list[Trait]:
    if np.isnan(cut[0]):
        return []
    variable = label_text(column)
    siblings = () if question is None else question.options if question.kind == Kind.RANKING else question.items
    subject = brief(siblings).get(item, item) or (variable if question is None else question_name(question))
    name, base, upper = quote(subject), np.isfinite(scores), scores >= cut[1]
    if question is not None and question.kind == Kind.RANKING:
        top = "first" if cut[0] == 1 else f"in the top {cut[0]:g}"
        sides = [(~upper, f"Ranked {top}", f"rank {name} {top}"), (upper, "Ranked lower", f"do not rank {name} {top}")]
    else:
        is_rating = question is not None and question.kind == Kind.SCALE and (item or subject.count(" ") < 4)
        verb = "rate {0} {1}" if is_rating else "answer {1} to {0}"
        ends = [f"{cut[1]:,.6g} or more", f"{cut[0]:,.6g} or less"]
        named = question.steps if question is not None and question.kind == Kind.SCALE else {}
        if any(step != f"{score:g}" for step, score in named.items()):
            verb, short = "answer {1} to {0}", brief(named)
            above = [quote(short[step]) for step, score in named.items() if score >= cut[1]]
            below = [quote(short[step]) for step, score in named.items() if score < cut[1]]
            ends = [_span(above, 0, "higher"), _span(below, -1, "lower")]
        sides = [(has, end, verb.format(name, end)) for has, end in zip((upper, ~upper), ends, strict=True)]
    long_question = subject if is_long(question) and not item else ""
    high, low = (
        Trait(
            variable, level, subject, subject, verb, kind, has & base, base, f"{variable}: {pole}", True, long_question
        )
        for (has, level, verb), kind, pole in zip(sides, ("high", "low"), "+-", strict=True)
    )
    return [replace(high, scores=scores), low]


def _span(steps: list[str], edge: int, beyond: str) -> str:
    return " or ".join(steps if len(steps) < 3 else [steps[edge], beyond])


def word_traits(analysis: Analysis) -> list[Trait]:
    """Each sample's most used words, and those that make the map. A word's base is those who answered in its sample."""
    assert analysis.text is not None
    text, cloud = analysis.text, analysis.model.words_
    several = cloud.labels.nlevels == 2
    inertia = pd.Series(cloud.masses * np.square(cloud.values[:, :3]).sum(axis=1), cloud.labels)
    found = []
    for sample, table in text.words.items():
        own: Any = inertia[sample] if several else inertia
        used = sparse.csc_array(table.values > 0)
        order = np.argsort(-used.sum(axis=0), kind="stable")
        leading = table.columns.isin(own.nlargest(_LEADING_WORDS).index)
        leading[order[:_FREQUENT_WORDS]] = True
        base, rows = (text.samples == sample).to_numpy(), text.answers.index.get_indexer(table.index)
        for place in order[leading[order]]:
            word, has = str(table.columns[place]), np.zeros(len(base), bool)
            members = rows[used.indices[used.indptr[place] : used.indptr[place + 1]]]
            has[members[members >= 0]] = True
            heading, point = (language_name(sample), f"{sample}: {word}") if several else ("", word)
            verb = f"mention {quote(word)}"
            found.append(
                Trait(f"word {point}", heading, word, word, verb, "word", has, base, point, sample=str(sample))
            )
    return found
