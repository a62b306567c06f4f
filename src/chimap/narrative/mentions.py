"""Who used which word, of all who wrote an answer."""

from collections.abc import Iterable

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
from chimap.tabulation import FEWEST_NAMED, SMALL_BASE
from chimap.text import WordCounter
from chimap.text.languages import UNKNOWN, language_name
from chimap.variables import Key, Question, Status

_FREQUENT_WORDS, _LEADING_WORDS = 15, 45


def writers(survey: Survey, question: Question) -> Booleans:
    """Who wrote anything, if only "nothing" or a word that nobody else used."""
    return survey.variable(question).status <= Status.NON_ANSWER


def mapped_words(analysis: Analysis, source: Traits, n_leading: int = _LEADING_WORDS) -> list[Trait]:
    """Each language's most used words, and those that make the map."""
    assert analysis.text is not None
    text, cloud, survey = analysis.text, analysis.model.words_, source.survey
    several = cloud.labels.nlevels == 2
    ranked = cloud.labels[np.argsort(-cloud.masses * np.square(cloud.values[:, :3]).sum(axis=1), kind="stable")]
    found = []
    for sample, mapped in text.words.items():
        base = writers(survey, text.question) & analysis.among & (text.languages == sample).to_numpy()
        # Those who are not on the map, for want of context, still count.
        others = np.setdiff1d(np.flatnonzero(base), mapped.index)
        tables = [mapped]
        if len(others):
            tables.append(text.counters[sample].transform(survey.texts(text.question).iloc[others]))
        leading = [word for language, word in ranked if language == sample] if several else list(ranked)
        part = Key(text.question.name, str(sample))
        found += _word_traits(part, source.title(text.question), tables, base, several, leading[:n_leading])
    return found


def unmapped_words(source: Traits, question: Question, among: Booleans) -> list[Trait]:
    """The most used words of an open question that is on no map, in each language that enough people wrote in."""
    survey = source.survey
    wrote, texts = writers(survey, question) & among, survey.texts(question)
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
        found += _word_traits(Key(question.name, language), source.title(question), [words], base, len(sizes) > 1)
    return found


def _word_traits(
    part: Key, subject: str, tables: list[Table], base: Booleans, several: bool, also: Iterable[str] = ()
) -> list[Trait]:
    """The most used words in tables of respondents by words, and some others, from the most used down."""
    used = sparse.csc_array(sparse.vstack([table.values > 0 for table in tables]))
    rows, words = np.concatenate([table.index for table in tables]), tables[0].columns
    users = used.sum(axis=0)
    order = np.argsort(-users, kind="stable")
    kept = words.isin(list(also))
    kept[order[:_FREQUENT_WORDS]] = True
    found, heading = [], language_name(part.item) if several else ""
    for place in order[(kept & (users >= FEWEST_NAMED))[order]]:
        word, has = str(words[place]), np.zeros(len(base), bool)
        has[rows[used.indices[used.indptr[place] : used.indptr[place + 1]]]] = True
        key, deed = part._replace(option=word), Deed(Act.MENTION, quote(word))
        found.append(Trait(key, has & base, base, Form.WORD, key, subject, word, deed, Label(heading, word)))
    return found
