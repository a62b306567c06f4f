"""The traits of each kind of question."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.analysis.study.model import BY_FILE
from chimap.analysis.wording import group_name, quote, series
from chimap.lexicon import is_catch_all, leading_number
from chimap.lexicon.shortening import brief, tidy, with_cut_marked
from chimap.lexicon.steps import is_agreement
from chimap.narrative.deeds import Act, Deed
from chimap.narrative.document import Label
from chimap.narrative.traits.halves import at_least, halves
from chimap.narrative.traits.names import Names
from chimap.narrative.traits.trait import Form, Trait
from chimap.survey import Survey
from chimap.survey.detect.naming import cut_answers
from chimap.tabulation import (
    FEWEST_NAMED,
    RARE,
    SMALL_BASE,
    Answer,
    Census,
    Population,
    answers_of,
    bottom_steps,
    count,
    top_steps,
)
from chimap.tabulation.census import share_of
from chimap.tabulation.measures import any_given, none_given, without_second
from chimap.tabulation.rules import Labels, Rule, Split
from chimap.translation import labelled, later, phrase, spoken, tr
from chimap.variables import WRITE_IN, Breakdown, Key, Kind, Question, Role, Status
from chimap.variables.coded import Coded
from chimap.variables.segments import Segmentation

_LONG_LIST, _MOST_LISTED = 12, 3


class Traits:
    """The traits of a survey's questions, each over its question's own base.

    They are tabulated on the `population`, which for a large file is its `census`.
    """

    def __init__(self, survey: Survey, census: Census | None = None) -> None:
        self.survey, self.census, self.everyone = survey, census, Answer.everyone(survey.respondents)
        self._questions = {question.name: question for question in survey.questions}
        self.names = Names(survey)
        self._cut = cut_answers(survey.questions)
        self._answers: dict[str, dict[Key, list[Answer]]] = {}
        self._worded: dict[Key, list[Trait]] = {}
        self._ends: dict[Key, list[Trait]] = {}
        self._correlations: dict[frozenset[Key], float] = {}

    @property
    def population(self) -> Population:
        return self.census or self.survey.design

    @cached_property
    def respondents(self) -> int:
        return self.count(self.everyone)

    def count(self, answer: Answer, weighted: bool = False) -> int:
        """How many gave an answer; if `weighted`, of those who have a weight."""
        return count(answer, self.population, weighted)

    def trait(self, answer: Answer, *described: Any, **further: Any) -> Trait:
        """An answer with the other attributes of a Trait."""
        further |= {"rule": answer.rule, "within": answer.within, "respondents": self.respondents}
        return Trait(answer.key, answer.has, answer.base, *described, **further)

    def is_sure(self, name: str) -> bool:
        """Whether a question is read without doubt."""
        return name not in self._questions or not self._questions[name].doubt

    def depend(self, first: Key, second: Key) -> bool:
        """Whether one of two questions filters the other or is derived from it, or both have one source."""
        if first.variable == second.variable:
            return first == second
        (filters, sources), (other_filters, other_sources) = map(self._ancestors, (first.variable, second.variable))
        return bool(sources & (other_sources | other_filters) or other_sources & filters)

    def correlation(self, first: Key, second: Key) -> float:
        """The first canonical correlation of two questions' common real answers; 0 for numbers and words."""
        if (pair := frozenset((first, second))) not in self._correlations:
            ours, theirs = self._common_answers(first), self._common_answers(second)
            counts = ours @ theirs.T
            scaled = ratio(counts, np.sqrt(np.outer(counts.sum(axis=1), counts.sum(axis=0))), 0.0)
            is_table = min(counts.shape) > 1 and counts.sum() >= SMALL_BASE
            self._correlations[pair] = float(np.linalg.svd(scaled, compute_uv=False)[1]) if is_table else 0.0
        return self._correlations[pair]

    def _common_answers(self, part: Key) -> Floats:
        """Answers by respondents, as 0 and 1."""
        question = self._questions.get(part.variable)
        answers = self.answers(part) if question and question.kind in (Kind.SINGLE, Kind.SCALE) else []
        common = [answer.has for answer in answers if answer.telling and answer.has.sum() >= SMALL_BASE]
        return np.array(common, float).reshape(len(common), self.survey.respondents)

    def _ancestors(self, name: str) -> tuple[set[str], set[str]]:
        """The questions that filter one, and those that it is made from, itself included."""
        filters, sources, question = set[str](), {name}, self._questions.get(name)
        for key in question.recipe.sources if question and question.recipe else ():
            sources |= self._ancestors(key.variable)[1]
        if question and (rule := question.asked_if):
            filters = {each.question for each in (rule, *rule.also)}
        return filters, sources

    def answers(self, part: Key) -> list[Trait]:
        """The answers to a question or an item, in the questionnaire's order; or a box's tick."""
        if part not in self._worded:
            self._worded[part] = self._find_answers(part)
        return list(self._worded[part])

    def _find_answers(self, part: Key) -> list[Trait]:
        question = self.survey[part.variable]
        if question.name not in self._answers:
            self._answers[question.name] = answers_of(self.survey, question, self.count)
        answers = self._answers[question.name].get(part, [])
        if not part.option:
            unnamed = self._any_non_answer(question, part) if answers and question.non_answers else None
            return self._comparable(question, self._chosen(part, _pooled(question, answers), unnamed))
        heading, name = self.names.title(question), self.names.part(part)
        if part.item:
            heading = self.names.subject(part._replace(option=""))
            name = self.names.timed(part._replace(item=""), spoken(part.option))
        act = Act.CHOOSE_FOR if part.item or not self.names.stands_alone(question, name) else Act.CHOOSE
        deed, state = Deed(act, quote(name), quote(heading)), tr("Chosen")
        if isinstance(question.recipe, Coded):
            asked = quote(self.names.title(self.survey[question.recipe.sources[0].variable]))
            deed, state = Deed(Act.MENTION_IN, quote(name), asked), tr("Mentioned")
        if question.kind is Kind.RANKING:
            deed, state, heading = (
                Deed(Act.RANK, tr("first"), quote(name)),
                tr("Ranked first"),
                tr("{heading}: ranked first", heading=heading),
            )
        named = self.names.subject(part), state, deed, Label(heading, name), _tells(part.option, question.non_answers)
        return self._comparable(question, [self.trait(box, Form.TICK, part, *named) for box in answers])

    def undecided(self, question: Question, among: Booleans) -> float:
        """The share of a list's base who did not know or would not say, where it has no box for that."""
        if question.kind is not Kind.MULTIPLE or question.non_answers or question.recipe:
            return 0
        variable = self.survey.variable(question)
        key, box = next(iter(variable.breakdowns.items()))
        unsure = Answer.in_status(variable, Status.NON_ANSWER)
        return share_of(Answer.of(key, box, key).combined(_second_given, unsure).among(among), self.population)[0]

    def unrated(self, part: Key, among: Booleans) -> float:
        """The share of an item's base who gave it no step of its scale."""
        question = self.survey[part.variable]
        if question.kind is not Kind.SCALE or not question.non_answers:
            return 0
        return share_of(self._any_non_answer(question, part).among(among), self.population)[0]

    def against_real_answers(self, trait: Trait) -> Trait:
        """As a group whose rest gave another real answer. Those who refuse one question refuse the next too."""
        question = self._questions.get(trait.part.variable)
        if not (question and question.kind in (Kind.SINGLE, Kind.SCALE) and question.non_answers):
            return trait
        return replace(trait.combined(without_second, self._any_non_answer(question, trait.part)), unnamed=None)

    def _any_non_answer(self, question: Question, part: Key) -> Answer:
        keys = (part._replace(option=option) for option in question.non_answers)
        return Answer.of(part, self.survey.variable(question).breakdowns[part], *keys)

    def recoded(self, part: Key, breakdown: Breakdown) -> list[Trait]:
        """Categories that no question offers, such as a number's bands, the files or clusters."""
        answers = [Answer.of(part, breakdown, key) for key in breakdown.keys]
        if breakdown.edges is None:
            coding = Labels("samples" if part.variable == BY_FILE else part, tuple(k.option for k in breakdown.keys))
            answers = [replace(each, rule=Rule(coding, (slot,))) for slot, each in enumerate(answers, 1)]
        return self._chosen(part, [answer for answer in answers if answer.has.sum() >= FEWEST_NAMED])

    def ends(self, part: Key) -> list[Trait]:
        """The high end of a score, then the low one, each named by all that it counts; or neither."""
        if part not in self._ends:
            self._ends[part] = self._find_ends(part)
        return list(self._ends[part])

    def _find_ends(self, part: Key) -> list[Trait]:
        question, subject = self.survey[part.variable], self.names.subject(part)
        short, name = question.title(part), quote(subject)
        short = short if any(map(str.isalpha, short)) else subject
        if question.kind is Kind.NUMBER:
            act, sides = Act.ANSWER, halves(part, self.survey.variable(question).scores[part])
        elif question.kind is Kind.RANKING:
            variable, top = self.survey.variable(question), len(top_steps(question))
            act, name = Act.RANK, quote(short)
            first = phrase("first") if top == 1 else phrase("in the top {top}", top=top)
            below = phrase("below first") if top == 1 else phrase("below the top {top}", top=top)
            high = at_least(part, variable.scores[part], top + 0.5).combined(none_given)
            ranked = Answer.of(part, variable.breakdowns[part], part).combined(_second_given, high)
            sides = [(first, ranked), (below, ranked.combined(none_given))]
        else:
            if question.kind is Kind.SINGLE:  # bare codes, analysed as numbers
                codes = sorted(question.valid_options, key=lambda code: leading_number(code) or 0)
                question = replace(question, options=tuple(codes))
            breakdown, names = self.survey.variable(part.variable).breakdowns[part], brief(question.options)
            is_rating = all(step.isdecimal() for step in question.valid_options) and not subject.endswith("?")
            act = Act.RATE if is_rating else Act.ANSWER
            sides = [
                (
                    later(any_of, [names[step] for step in steps]),
                    Answer.of(part, breakdown, *(part._replace(option=s) for s in steps)),
                )
                for steps in (top_steps(question)[::-1], bottom_steps(question))
                if steps
            ]
        statement = subject if _asks_agreement(question) else ""
        found, is_group = [], question.kind is Kind.NUMBER and question.role is Role.DEMOGRAPHIC
        for form, (option, side) in zip((Form.HIGH, Form.LOW), sides, strict=False):
            is_alone, counted = len(question.keys) == 1, spoken(option)
            label = Label(counted, subject) if is_alone else Label(labelled(self.names.title(question), counted), short)
            key = Key(part.variable, part.item or part.option, option)
            named = subject, counted, Deed(act, counted, name), label
            flags = _is_told_apart(question, part), is_group, question.kind is Kind.SCALE
            found.append(self.trait(replace(side, key=key), form, part, *named, *flags, statement=statement))
        return self._comparable(question, found)

    def comparable(self, question: Question) -> Booleans:
        """Everyone, but for the files whose answers to a question are not its options, as when translated."""
        if not (unmatched := self.survey.unmatched(question.name)):
            return np.ones(self.survey.respondents, bool)
        return ~self.survey.samples.isin(list(unmatched)).to_numpy()

    def _comparable(self, question: Question, traits: list[Trait]) -> list[Trait]:
        if not self.survey.unmatched(question.name):
            return traits
        rows = self.comparable(question)
        traits = [trait.among(rows) for trait in traits]
        return [t for t in traits if t.form is not Form.ANSWER or t.key.option in question.options or t.has.any()]

    def _chosen(self, part: Key, answers: list[Answer], unnamed: Answer | None = None) -> list[Trait]:
        question = self._questions.get(part.variable, Question("", (), Kind.SINGLE))
        subject, statements = self.names.subject(part) if part.variable else tr("Cluster"), dict(question.statements)
        heading = "" if part.item or part.option else tidy(spoken(group_name(question, self.names.questionnaire)))
        shown = {o: with_cut_marked(self.names.questionnaire, o, o) for o in self._cut.intersection(question.options)}
        # Beside 0 to 10, a bare 999 would look like a step.
        codes = (option for option in question.non_answers if option.removeprefix("-").isdecimal())
        shown |= {code: tr("No answer (code {code})", code=code) for code in codes}
        shown |= statements | dict(question.option_labels)
        options = [answer.key.option for answer in answers]
        texts = [spoken(shown.get(option, option)) for option in options]
        # Answers that would read alike keep their own words.
        uses = Counter(texts)
        texts = [text if uses[text] == 1 else option for text, option in zip(texts, options, strict=True)]
        names = brief(texts)
        timed = (self.names.timed(answer.key, names[text]) for answer, text in zip(answers, texts, strict=True))
        return [
            self.trait(
                *(answer, Form.ANSWER, part, subject, name),
                deed=Deed(Act.BELONG, quote(answer.key.option))
                if isinstance(question.recipe, Segmentation)
                else Deed(Act.CHOOSE, quote(name))
                if answer.key.option in statements
                else Deed(Act.ANSWER, any_of([name]), quote(subject)),
                label=Label(subject, name),
                telling=_tells(answer.key.option, question.non_answers) and _is_told_apart(question, part),
                is_group=question.role is Role.DEMOGRAPHIC and not part.item,
                is_step=question.kind is not Kind.SINGLE,
                short_subject=heading,
                unnamed=unnamed,
            )
            for answer, name in zip(answers, timed, strict=True)
        ]


def any_of(answers: Iterable[str]) -> str:
    """Neighbouring answers that are counted together. Bare numbers need no quotation marks."""
    names = [answer if answer.isdecimal() else quote(answer) for answer in answers]
    return tr("{start} to {end}", start=names[0], end=names[-1]) if len(names) > _MOST_LISTED else series(names, "or")


def _asks_agreement(question: Question) -> bool:
    is_statement = question.is_battery or not question.wording.endswith("?")
    return question.kind is Kind.SCALE and is_statement and is_agreement(top_steps(question), bottom_steps(question))


def _pooled(question: Question, answers: list[Answer]) -> list[Answer]:
    """In a long list or a demographic, an answer that a handful gave could point to them."""
    if question.kind is not Kind.SINGLE or (len(answers) <= _LONG_LIST and question.role is not Role.DEMOGRAPHIC):
        return answers
    rare = [answer for answer in answers if answer.has.sum() < FEWEST_NAMED or answer.key.option == RARE]
    kept = [answer for answer in answers if answer not in rare]
    if not any(answer.has.any() for answer in rare):
        return kept
    return [*kept, replace(rare[0].combined(any_given, *rare[1:]), key=rare[0].key._replace(option=RARE))]


def _tells(answer: str, non_answers: tuple[str, ...]) -> bool:
    return answer not in (WRITE_IN, RARE, *non_answers) and not is_catch_all(answer)


def _is_told_apart(question: Question, part: Key) -> bool:
    return not question.namesakes or question.short_name(part) not in question.namesakes


def _second_given(answers: Sequence[Split]) -> Split:
    return answers[1][0] & answers[0][1], answers[0][1]
