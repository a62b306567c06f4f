"""Who used which word, of all who wrote an answer."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Booleans
from chimap.analysis.model import Analysis
from chimap.analysis.wording import quote
from chimap.errors import ChimapError
from chimap.narrative.deeds import Act, Deed
from chimap.narrative.document import Label
from chimap.narrative.traits import Form, Trait, Traits
from chimap.survey import Survey
from chimap.survey.open_answers import guess_languages, interviewers_names
from chimap.tables.table import Table
from chimap.tabulation import FEWEST_NAMED, SMALL_BASE, Answer
from chimap.tabulation.rules import Rule, Words, members_of
from chimap.text import WordCounter
from chimap.text.languages import UNKNOWN, language_name
from chimap.variables import Key, Question, Status

_FREQUENT_WORDS, _LEADING_WORDS = 15, 45


def writers(survey: Survey, question: Question) -> Answer:
    """Who wrote anything, if only "nothing" or a word that nobody else used."""
    return Answer.in_status(survey.variable(question), Status.ANSWERED, Status.NON_ANSWER)


def mapped_words(analysis: Analysis, source: Traits, n_leading: int = _LEADING_WORDS) -> list[Trait]:
    """Each language's most used words, and those that make the map."""
    assert analysis.text is not None
    text, cloud, survey = analysis.text, analysis.model.words_, source.survey
    several = cloud.labels.nlevels == 2
    ranked = cloud.labels[np.argsort(-cloud.masses * np.square(cloud.values[:, :3]).sum(axis=1), kind="stable")]
    found = []
    for sample, mapped in text.words.items():
        base = writers(survey, text.question).has & analysis.among & (text.languages == sample).to_numpy()
        # Those who are not on the map, for want of context, still count.
        others = np.setdiff1d(np.flatnonzero(base), mapped.index)
        tables = [mapped]
        if len(others):
            tables.append(text.counters[sample].transform(survey.texts(text.question).iloc[others]))
        leading = [word for language, word in ranked if language == sample] if several else list(ranked)
        part = Key(text.question.name, str(sample))
        counted = _Counted(source, part, text.counters[sample], id(text.counters[sample]), base, analysis.among)
        found += counted.traits(tables, several, leading[:n_leading])
    return found


def unmapped_words(source: Traits, question: Question, among: Booleans) -> list[Trait]:
    """The most used words of an open question that is on no map, in each language that enough people wrote in."""
    survey = source.survey
    wrote, texts = writers(survey, question).has & among, survey.texts(question)
    if wrote.sum() < 2 * FEWEST_NAMED:
        return []
    languages = survey.languages_or(guess_languages(survey, question))
    sizes = languages[wrote].value_counts()
    kept = [str(language) for language in sizes.index[(sizes >= SMALL_BASE) | (sizes == sizes.max())]]
    found = []
    for language in kept:
        base = wrote & (languages == language).to_numpy()
        counter = WordCounter(None if language == UNKNOWN else language, FEWEST_NAMED, interviewers_names(survey))
        try:
            words = counter.fit_transform(texts[base])
        except ChimapError:  # no word is that common
            continue
        counted = _Counted(source, Key(question.name, language), counter, tuple(words.columns), base, among)
        found += counted.traits([words], len(sizes) > 1)
    return found


def any_word(words: Sequence[Trait]) -> Trait:
    """The first of some words of one language, counted for whoever used any of them."""
    rule = words[0].rule
    assert rule and isinstance(rule.coding, Words)
    families = {family[0]: family for family in rule.coding.families}
    coding = replace(rule.coding, families=(tuple(dict.fromkeys(term for w in words for term in families[w.name])),))
    return replace(words[0], has=np.any([word.has for word in words], axis=0), rule=Rule(coding, (1,), (0,)))


@dataclass(frozen=True, eq=False)
class _Counted:
    """The answers in one language, which is the item of `part`. Their `base` lies `among` some respondents."""

    source: Traits
    part: Key
    counter: WordCounter
    identity: Hashable
    base: Booleans
    among: Booleans

    def traits(self, tables: list[Table], several: bool, also: Iterable[str] = ()) -> list[Trait]:
        """The most used words in tables of respondents by words, and some others, from the most used down."""
        source, part, base = self.source, self.part, self.base
        rows, words = np.concatenate([table.index for table in tables]), tables[0].columns
        # Whoever wrote "customer service" mentioned service.
        phrases = self.counter.phrases_
        families = [(word, *(each for each in phrases.get(word, ()) if each in words)) for word in map(str, words)]
        used = sparse.csc_array(sparse.vstack([table.values for table in tables]) @ members_of(families, words) > 0)
        users = used.sum(axis=0)
        order = np.argsort(-users, kind="stable")
        kept = words.isin(list(also))
        kept[order[:_FREQUENT_WORDS]] = True
        places = order[(kept & (users >= FEWEST_NAMED))[order]]
        names, is_default = list(map(str, words[places])), bool(source.survey.languages[base].isna().any())
        coding = Words(
            part.variable,
            part.item,
            is_default,
            self.identity,
            self.counter,
            tuple(families[place] for place in places),
        )
        subject, heading = source.names.title(source.survey[part.variable]), language_name(part.item) if several else ""
        found, within = [], source.everyone.among(self.among).within
        for slot, (place, word) in enumerate(zip(places, names, strict=True), 1):
            has, key = np.zeros(len(base), bool), part._replace(option=word)
            has[rows[used.indices[used.indptr[place] : used.indptr[place + 1]]]] = True
            answer = Answer(key, has & base, base, rule=Rule(coding, (slot,), (0,)), within=within)
            deed = Deed(Act.MENTION, quote(word))
            found.append(source.trait(answer, Form.WORD, key, subject, word, deed, Label(heading, word)))
        return found
