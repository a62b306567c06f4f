"""What each point of an analysis stands for: its name on a map, its wording in full, and how many gave it."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from chimap.algebra.arrays import effective_size
from chimap.analysis.model import MapKind
from chimap.analysis.outcomes import CAMPS, main_choice
from chimap.analysis.wording import LONGEST_BEFORE, MOST_LETTERS, counted, group_name, percent, scale_ends
from chimap.errors import label_text
from chimap.lexicon import is_yes_or_no, plain
from chimap.lexicon.shortening import LONGEST_LABEL, clip, excerpt, tidy, unnumbered
from chimap.lexicon.vocabulary import words
from chimap.narrative.evidence import Evidence
from chimap.narrative.mentions import mapped_words
from chimap.narrative.traits import Form, Trait
from chimap.plot import Detail
from chimap.plot.layers import are_numbers
from chimap.results.cloud import Cloud
from chimap.survey.detect.scales import order_stated
from chimap.tabulation import FEWEST_NAMED
from chimap.tabulation.census import share_of
from chimap.text.languages import language_name
from chimap.translation import labelled, mark, spoken, tr
from chimap.variables import Key, Kind, Question, Role

_BASE = mark("Base: {count:,} people.")
_LONGEST_WORDING, _FEWEST_LETTERS_ALONE, _MOST_LETTERS_IN_A_BAND = 700, 3, 20
_LONGEST_ALONE, _SHORTEST_GROUP = 160, 5
_LISTING_ON = re.compile(r", | \(| / ")


@dataclass(frozen=True)
class Point:
    """A point of a map.

    Attributes
    ----------
    subject, answer : str
        Short names. A score's answer is the end of its scale that the point stands for.
    detail : Detail
    people : int
        Who gave the answer, or used the word, as an effective number.
    step : int, optional
        Its place among the answers of an ordered question.
    opposite : str
        For a score, the other end of its scale.
    is_low : bool
        Whether it is the low pole of a doubled score.
    stands_alone : bool
        Whether the answer says enough without its question, where all the points share that question.
    is_statement : bool
        Whether it does so among any points.
    needs_end : bool
        Whether a score's end may mean less of it, so that its name alone could read backwards.
    is_bare : bool
        Whether it means nothing without its question, as "Yes", "Under 11" and a step of a scale do.
    """

    subject: str
    answer: str
    detail: Detail
    people: int = 0
    step: int | None = None
    opposite: str = ""
    is_low: bool = False
    stands_alone: bool = False
    is_statement: bool = False
    needs_end: bool = False
    is_bare: bool = False


@dataclass(frozen=True, eq=False)
class Points:
    """Looks up the labels of an analysis's clouds by their keys. Shares are those of the report's tables."""

    evidence: Evidence
    _known: dict[Key, list[Trait]] = field(default_factory=dict)

    def of(self, cloud: Cloud) -> list[Point]:
        """The answers, boxes and scores of a cloud; or the rows or columns of a table file, which have no keys."""
        analysis = self.evidence.analysis
        unticked = {analysis.keys.get(label) for label in cloud.labels if label in analysis.opposites}
        is_doubled = analysis.kind in (MapKind.RATINGS, MapKind.RANKING)
        points = []
        for label, is_number in zip(cloud.labels, are_numbers(cloud), strict=True):
            key, is_opposite = analysis.keys.get(label), label in analysis.opposites
            if key is None or (question := self._questions.get(key.variable)) is None:
                points.append(self._in_table(label))
            elif question.kind is Kind.MULTIPLE:
                points.append(self._box(question, key, is_opposite, key in unticked))
            elif is_number or (is_doubled and key in analysis.active):
                points.append(self._score(question, key, is_opposite, is_doubled and not is_number))
            else:
                points.append(self._answer(question, key))
        return points

    def words(self, cloud: Cloud) -> list[Point]:
        """Words, under the names of their languages if there are several."""
        analysis, source = self.evidence.analysis, self.evidence.source
        assert analysis.text is not None and source is not None
        text, points = analysis.text, []
        traits = {trait.key: trait for trait in mapped_words(analysis, source, len(cloud))}
        for label in cloud.labels:
            sample, word = map(str, label if isinstance(label, tuple) else (next(iter(text.words)), label))
            key, language = Key(text.question.name, sample, word), language_name(sample) * (len(text.words) > 1)
            base = (
                mark("Base: {count:,} people who wrote an answer in {language}.")
                if language
                else mark("Base: {count:,} people who wrote an answer.")
            )
            facts = self._share(traits.get(key), mark("{share} used this word."), base, language=language)
            detail = Detail(word, _wording(text.question), facts, key, word=True)
            points.append(Point(language, word, detail, self._people(traits.get(key)), stands_alone=True))
        return points

    def _people(self, trait: Trait | None) -> int:
        if trait is None or (survey := self.evidence.survey) is None or not survey.design.weights[trait.has].any():
            return 0
        return round(effective_size(survey.design.weights[trait.has]))

    def _answer(self, question: Question, key: Key) -> Point:
        part = _part(question, key)
        traits = self._traits(part)
        place = next((place for place, trait in enumerate(traits) if trait.key == key), None)
        trait = None if place is None else traits[place]
        is_step = question.kind in (Kind.SCALE, Kind.NUMBER, Kind.RANKING) and key.option not in question.non_answers
        option = spoken(trait.key.option if trait else key.option)
        full = labelled(key.item, option) if key.item and option else key.item or option
        detail = Detail(tidy(full), _wording(question), self._share(trait, mark("{share} gave this answer.")), key)
        answer = trait.name if trait else option
        if trait and trait.is_group:
            answer = _first_named(answer, [other.name for other in traits])
        is_acronym = answer.isalpha() and answer.isupper() and len(answer) > 1
        alone = (is_acronym or sum(map(str.isalpha, answer)) >= _FEWEST_LETTERS_ALONE) and not is_yes_or_no(answer)
        point = Point(
            self._names[part], answer, detail, self._people(trait), place if is_step else None, stands_alone=alone
        )
        is_graded = question.kind is Kind.SCALE and question.role is not Role.DEMOGRAPHIC
        is_band = any(map(str.isdecimal, answer)) and sum(map(str.isalpha, answer)) <= _MOST_LETTERS_IN_A_BAND
        is_bare = is_graded or is_yes_or_no(answer) or is_band
        return replace(point, is_statement=key.option in dict(question.statements), is_bare=is_bare)

    def _box(self, question: Question, key: Key, is_unticked: bool, has_opposite: bool) -> Point:
        trait = next(iter(self._traits(key)), None)
        has = None if trait is None else trait.has ^ (trait.base & is_unticked)
        facts = self._share(
            trait,
            mark("{share} did not tick this.") if is_unticked else mark("{share} ticked this."),
            opposite=is_unticked,
        )
        state = tr("not ticked") if is_unticked else tr("ticked")
        detail = Detail(
            tidy(labelled(key.option, state) if has_opposite else spoken(key.option)), _wording(question), facts, key
        )
        # A list that is mapped alone has its question whole in the title.
        is_titled = self.evidence.analysis.questions == (question,) and any(map(str.isalpha, self._names[key]))
        asked = tr("Answers") if is_titled else spoken(question.caption)
        pair = (self._names[key], state) if has_opposite else (asked, self._names[key])
        alone = not has_opposite and any(map(str.isalpha, pair[1]))
        return Point(*pair, detail, 0 if has is None else int(has.sum()), stands_alone=alone)

    def _score(self, question: Question, key: Key, is_low: bool, is_pole: bool) -> Point:
        assert self.evidence.source is not None
        ends = scale_ends(question)
        # A rank is a number that grows away from first place; only doubling turns it round.
        is_reversed = question.kind is Kind.RANKING and not is_pole
        answer, opposite = ends if is_low or is_reversed else ends[::-1]
        form = Form.LOW if is_low or is_reversed else Form.HIGH
        trait = next((trait for trait in self.evidence.source.ends(key) if trait.form is form), None)
        did = (
            mark("{share} ranked it {answer}.") if question.kind is Kind.RANKING else mark("{share} answered {answer}.")
        )
        facts = self._share(
            trait and trait.among(self.evidence.analysis.among), did, answer=trait.name if trait else ""
        )
        item = key.item or key.option
        linked = Key(key.variable, item)
        detail = Detail(tidy(labelled(item or self._names[key], answer)), _wording(question), facts, linked)
        return Point(
            self._names[key], answer, detail, opposite=opposite, is_low=is_low, needs_end=_is_undirected(question)
        )

    def _in_table(self, label: Hashable) -> Point:
        analysis, name = self.evidence.analysis, label_text(label)
        if isinstance(label, tuple) and (key := analysis.keys.get(label)):  # the files
            trait = next((trait for trait in self._traits(key._replace(option="")) if trait.key == key), None)
            detail = Detail(name, facts=self._share(trait, mark("{share} are in this file.")), key=key)
            return Point(str(label[0]), key.option, detail, self._people(trait))
        banners = {} if analysis.crosstab is None else analysis.crosstab.banners
        banner = next((banner for banner, columns in banners.items() if label in columns), "")
        key, facts = Key(banner, option=name.removeprefix(f"{banner}: ")), []
        if (table := self.evidence.comparison) and key in (*table.rows, *table.columns):
            if key in table.columns:
                share, base = np.nan, table.base[0, table.columns.index(key)]
            else:
                share, base = table.overall[table.rows.index(key)], table.overall_base[table.rows.index(key)]
            facts += [tr("{share} of all.", share=percent(share))] if np.isfinite(share) else []
            facts += (
                [tr("Base: {people}.", people=counted(round(base), "person", "people"))] if np.isfinite(base) else []
            )
        return Point(banner, key.option, Detail(tidy(key.option), banner, facts, key))

    def _traits(self, part: Key) -> list[Trait]:
        analysis, source = self.evidence.analysis, self.evidence.source
        assert source is not None
        if part not in self._known:
            found = source.recoded(part, analysis.recoded[part]) if part in analysis.recoded else source.answers(part)
            self._known[part] = [trait.among(analysis.among) for trait in found]
        return self._known[part]

    def _share(
        self, trait: Trait | None, did: str, who: str = _BASE, *, opposite: bool = False, **words: str
    ) -> list[str]:
        if trait is None or self.evidence.source is None:
            return []
        share, base = share_of(trait, self.evidence.source.population)
        if base < FEWEST_NAMED:
            return []
        return [tr(did, share=percent(1 - share if opposite else share), **words), tr(who, count=base, **words)]

    @cached_property
    def _questions(self) -> dict[str, Question]:
        used, survey = {key.variable for key in self.evidence.analysis.keys.values()}, self.evidence.survey
        return {question.name: question for question in (survey.questions if survey else ()) if question.name in used}

    @cached_property
    def _names(self) -> dict[Key, str]:
        """An item whose name says nothing alone, or recurs, follows its question's."""
        asked = [(self._questions.get(key.variable), key) for key in self.evidence.analysis.keys.values()]
        names = {_part(question, key): question.short_name(key) for question, key in asked if question}
        for part in names:
            question, source = self._questions[part.variable], self.evidence.source
            if source and part == Key(question.name):
                names[part] = spoken(group_name(question, source.names.questionnaire))
        added = [part for part in names if part not in self.evidence.analysis.active]
        camps = {part: CAMPS.get(main_choice(self._questions[part.variable])) for part in added}
        names |= {part: tr(name) for part, name in camps.items() if name and list(camps.values()).count(name) == 1}
        if source := self.evidence.source:
            brief_names = {
                part: excerpt(source.names.questionnaire, name, LONGEST_BEFORE) for part, name in names.items()
            }
            names = brief_names | self._fuller(names)
        # A supplementary "Education" is told from an item of that name by its answer.
        uses = Counter(name for part, name in names.items() if part.item or part in self.evidence.analysis.active)
        for part, name in names.items():
            if part.item and (uses[name] > 1 or not any(map(str.isalpha, name))):
                names[part] = labelled(self._questions[part.variable].caption, name)
        return names

    def _fuller(self, short: dict[Key, str]) -> dict[Key, str]:
        """The names of what is mapped, as nearly whole as there is room for."""
        source, analysis, kind = self.evidence.source, self.evidence.analysis, self.evidence.analysis.kind
        if source is None:
            return {}
        whole = self.evidence.items[1]
        if kind is MapKind.TICKS:
            whole = {box: name for box, name in whole.items() if box in self.evidence.drawn}
        is_alone = kind in (MapKind.RATINGS, MapKind.RANKING, MapKind.NUMBERS, MapKind.TICKS)
        # The names of a word map's scores share it with the words.
        labels = len(whole) if kind is MapKind.TEXT else len(self.evidence.drawn) - len(self.evidence.mirrored)
        room = min(MOST_LETTERS // max(labels, 1), LONGEST_BEFORE)
        if is_alone:  # names that are short leave their room to the others
            has_ends = len({question.valid_options[-1:] for question in analysis.questions}) > 1
            rooms = range(LONGEST_BEFORE if has_ends else _LONGEST_ALONE, LONGEST_LABEL, -1)
            room = next((r for r in rooms if sum(min(len(name), r) for name in whole.values()) <= MOST_LETTERS), 0)
        names = {
            part: excerpt(source.names.questionnaire, name, max(room, LONGEST_BEFORE))
            for part, name in whole.items()
            if part in short and (len(name) <= max(room, LONGEST_LABEL) or len(short[part]) > LONGEST_LABEL)
        }
        uses = Counter(names.values())
        return {part: name for part, name in names.items() if uses[name] == 1}


def _part(question: Question, key: Key) -> Key:
    """The question, item or box that a key belongs to. A thing ranked is the item of its ranks."""
    if key in question.keys:
        return key
    return Key(key.variable, option=key.item) if question.kind is Kind.RANKING else key._replace(option="")


def _first_named(group: str, groups: Sequence[str]) -> str:
    """A long name that lists what a group takes in, by the first of them, if no other group begins so."""
    first, *others = (_LISTING_ON.split(name)[0] for name in (group, *groups))
    is_name = len(first) > _SHORTEST_GROUP and first.isupper() == group.isupper() and others.count(first) == 1
    is_denied = words("wording.negation").search(plain(group.removeprefix(first)))
    return first if len(group) > LONGEST_LABEL and is_name and not is_denied else group


def _wording(question: Question) -> str:
    return clip(unnumbered(spoken(question.wording or question.label)), _LONGEST_WORDING)


def _is_undirected(question: Question) -> bool:
    """Whether a scale's steps are words that do not show its last to be the high one."""
    steps = question.valid_options
    if question.kind is not Kind.SCALE or any(step.lstrip("+-").isdecimal() for step in steps):
        return False
    order = order_stated(steps)
    return not (order.is_scale and order.options[-1] == steps[-1])
