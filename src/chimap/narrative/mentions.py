"""Who used which word, of all who wrote an answer."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Booleans
from chimap.analysis.model import Analysis
from chimap.analysis.wording import quote
from chimap.narrative.document import Label
from chimap.narrative.traits import Form, Trait
from chimap.survey import Survey
from chimap.tables.table import Table
from chimap.tabulation import FEWEST_NAMED
from chimap.text.languages import language_name
from chimap.variables import Key, Question, Status

_FREQUENT_WORDS, _LEADING_WORDS = 15, 45


def writers(survey: Survey, question: Question) -> Booleans:
    """Who wrote anything, if only "nothing" or a word that nobody else used."""
    return survey.variable(question).status <= Status.NON_ANSWER


def mapped_words(analysis: Analysis, survey: Survey, n_leading: int = _LEADING_WORDS) -> list[Trait]:
    """Each language's most used words, and those that make the map."""
    assert analysis.text is not None
    text, cloud = analysis.text, analysis.model.words_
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
        heading = language_name(sample) if several else ""
        found += word_traits(Key(text.question.name, str(sample)), tables, base, heading, leading[:n_leading])
    return found


def word_traits(part: Key, tables: list[Table], base: Booleans, heading: str, also: Iterable[str] = ()) -> list[Trait]:
    """The most used words in tables of respondents by words, and some others, from the most used down."""
    used = sparse.csc_array(sparse.vstack([table.values > 0 for table in tables]))
    rows, words = np.concatenate([table.index for table in tables]), tables[0].columns
    users = used.sum(axis=0)
    order = np.argsort(-users, kind="stable")
    kept = words.isin(list(also))
    kept[order[:_FREQUENT_WORDS]] = True
    found = []
    for place in order[(kept & (users >= FEWEST_NAMED))[order]]:
        word, has = str(words[place]), np.zeros(len(base), bool)
        has[rows[used.indices[used.indptr[place] : used.indptr[place + 1]]]] = True
        key, verb = part._replace(option=word), f"mention {quote(word)}"
        found.append(Trait(key, has & base, base, Form.WORD, key, word, word, verb, Label(heading, word)))
    return found
