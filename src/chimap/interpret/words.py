"""The words that mark each group of respondents, and the answers that say them best."""

import numpy as np
import pandas as pd
from scipy import sparse, special

from chimap.algebra.arrays import EPSILON, Floats, Integers, ratio
from chimap.errors import ChimapError, check_choice, listing, set_aside
from chimap.tables.inputs import Data, as_counts
from chimap.tables.rows import Rows
from chimap.tables.table import Table
from chimap.tables.totals import find_totals
from chimap.text.answers import read_boxes
from chimap.text.masks import mask
from chimap.text.names import Rarity


def words_by_group(words: Data, groups: Data, *, sample_weight: Data = None) -> Table:
    """Count the respondents of each group who used each word, ready for `characteristic_words`.

    A word counts once in an answer, so that one person who repeats it cannot make it characteristic.

    Parameters
    ----------
    words : Table or frame of shape (n_respondents, n_words)
    groups : column of length n_respondents
        Respondents with a blank are left out.
    sample_weight : column of length n_respondents, optional
        Survey weights. Those of each group are rescaled to sum to its effective size, (Σw)² / Σw², and the sums are
        rounded: the result holds the counts that an unweighted sample of the same precision would give.

    Returns
    -------
    Table of shape (n_groups, n_words)
    """
    return _grouped(words, groups, sample_weight)[0]


def characteristic_words(groups_by_words: Data, p_value: str = "doubled", *, n: float | None = None) -> pd.DataFrame:
    """Test whether each group uses each word more or less than the others do.

    A count x is compared with H, the hypergeometric count of that word among as many occurrences as the group has,
    drawn from all of them.

    Parameters
    ----------
    groups_by_words : Table or frame of counts, of shape (n_groups, n_words)
    p_value : {"doubled", "mid"}
        Twice the tail on the side of x, at most 1, as in FactoMineR; or the mid-p value, as in Xplortext.
    n : float, optional
        The effective number of occurrences, for a table of weighted counts. It is brought to that total and rounded.

    Returns
    -------
    DataFrame indexed by (group, word), each group's most over-used words first
        ``count``; ``expected``; ``v_test``, the p-value as a normal deviate, positive for an over-used word;
        ``p_value``; and ``q_value``, the Benjamini-Hochberg false-discovery rate over the whole table.

    Examples
    --------
    >>> counts = pd.DataFrame({"price": [30, 5], "noise": [10, 25]}, index=["seat", "sleeper"])
    >>> characteristic_words(counts)["v_test"].round(1).loc["seat"].to_dict()
    {'price': 4.7, 'noise': -4.7}
    """
    from scipy.stats import false_discovery_control

    check_choice("p_value", p_value, ["doubled", "mid"])
    table = _whole_counts(groups_by_words, n)
    counts = table.values
    drawn, marked = np.meshgrid(counts.sum(axis=1), counts.sum(axis=0), indexing="ij")
    total = counts.sum()
    expected = drawn * marked / total
    over = counts > expected
    # Using a word less is using the others more, so one upper tail serves both sides.
    hits, targets = np.where(over, counts, drawn - counts), np.where(over, marked, total - marked)
    log_point, tail_over_point = _upper_tail(hits.ravel(), targets.ravel(), drawn.ravel(), total)
    log_p = log_point + np.log(2 * tail_over_point - (p_value == "mid"))
    if p_value == "mid":
        log_p[log_p > 0] = np.log(2 - np.exp(log_p[log_p > 0]))
    log_p = np.minimum(log_p, 0)
    p_values = np.exp(log_p)
    v_tests = np.where(over.ravel(), -1, 1) * special.ndtri_exp(log_p - np.log(2)) + 0.0
    tests = pd.DataFrame(
        {
            "count": counts.ravel().astype(np.int64),
            "expected": expected.ravel(),
            "v_test": v_tests,
            "p_value": p_values,
            "q_value": false_discovery_control(p_values),
        },
        pd.MultiIndex.from_product(
            [table.index.to_flat_index(), table.columns.to_flat_index()], names=["group", "word"]
        ),
    )
    return tests.iloc[np.lexsort([-v_tests, np.arange(counts.size) // counts.shape[1]])]


def typical_answers(
    answers: Data, words: Data, groups: Data, *, sample_weight: Data = None, n_answers: int = 3
) -> pd.DataFrame:
    """The answers of each group that best say what sets it apart, with contact details and likely names masked.

    An answer's score is the sum of its words' v-tests in its group, over the square root of their number: several
    characteristic words beat one, and padding counts against them. Only positive scores are kept, and of answers
    with the same words only the first.

    Parameters
    ----------
    answers : column, or frame of the boxes of one question
    words : Table of shape (n_respondents, n_words)
        The counts of those answers.
    groups, sample_weight
        As in `words_by_group`.
    n_answers : int
        How many to give for each group, at most.

    Returns
    -------
    DataFrame indexed by respondent, with ``group``, ``answer`` and ``score``; each group's best first
    """
    index, typical = _typical(words, groups, sample_weight, n_answers)
    boxes, labels = read_boxes(answers)
    places = np.arange(len(labels))[Rows.of(words, index).positions(answers, len(labels), "answers")]

    def text(place: int) -> str:
        return " / ".join(filter(None, (box[place].as_py().strip() for box in boxes)))

    rarity, rows = Rarity(map(text, places)), typical.pop("row").to_numpy(int)
    typical.insert(1, "answer", [rarity.masked(mask(text(place))) for place in places[rows]])
    return typical.set_index(index[rows])


def typical_respondents(words: Data, groups: Data, sample_weight: Data, count: int) -> pd.Series:
    """The group of each respondent whom `typical_answers` would quote."""
    index, typical = _typical(words, groups, sample_weight, count)
    return typical["group"].set_axis(index[typical["row"].to_numpy(int)])


def _typical(words: Data, groups: Data, sample_weight: Data, n_answers: int) -> tuple[pd.Index, pd.DataFrame]:
    """All the respondents; and the row, the group and the score of the typical ones."""
    sums, table, codes = _grouped(words, groups, sample_weight)
    used = sparse.csr_array(table.values > 0)
    tests = characteristic_words(sums)["v_test"].unstack()
    v_tests = tests.reindex(sums.index, columns=sums.columns.to_flat_index()).fillna(0).to_numpy()

    chosen = []
    for code, group in enumerate(sums.index):
        members = np.flatnonzero(codes == code)
        written = used[members]
        scores = ratio(written @ v_tests[code], np.sqrt(np.diff(written.indptr)), 0.0)
        best: dict[bytes, int] = {}
        for member in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]:
            if len(best) >= n_answers:
                break
            best.setdefault(written.indices[written.indptr[member] : written.indptr[member + 1]].tobytes(), member)
        chosen += [(members[member], group, scores[member]) for member in best.values()]
    return table.index, pd.DataFrame(chosen, columns=["row", "group", "score"])


def _grouped(words: Data, groups: Data, sample_weight: Data) -> tuple[Table, Table, Integers]:
    """The sums by group, the checked table, and each respondent's group: -1 for those left out."""
    table = as_counts(words)
    respondents = Rows.of(words, table.index)
    frame = respondents.frame(groups, "groups")
    if frame.shape[1] != 1:
        raise ChimapError(f"groups must be one column, not {frame.shape[1]}. To cross questions, use interact.")
    codes, names = pd.factorize(frame.iloc[:, 0], sort=True)
    weights = respondents.weights_or_ones(sample_weight)
    codes[(weights == 0) | (table.values.sum(axis=1) == 0)] = -1
    rows = np.flatnonzero(codes >= 0)
    members = sparse.csr_array((weights[rows], (codes[rows], rows)), shape=(len(names), len(table)))
    sums = sparse.csr_array(members @ (table.values > 0))
    sums.data *= np.repeat(ratio(members.sum(axis=1), members.power(2).sum(axis=1), 0.0), np.diff(sums.indptr))
    return Table(sums.rint().astype(np.int64), pd.Index(list(names), name="group"), table.columns), table, codes


def _whole_counts(groups_by_words: Data, n: float | None) -> Table:
    """A dense table of whole numbers, with no total and no empty row or column."""
    table = as_counts(groups_by_words)
    totals = find_totals(table, table.values.sum(axis=1), table.values.sum(axis=0))
    table = table.take(~totals[0], ~totals[1])
    counts = table.to_frame().to_numpy()
    if n is not None:
        if not 0 < n < np.inf:
            raise ChimapError(f"n is the effective number of occurrences and must be positive, not {n!r}.")
        counts = np.rint(ratio(n * counts, counts.sum(), 0.0))
    elif not np.allclose(counts, counts := np.rint(counts), rtol=0, atol=1e-6):
        raise ChimapError(
            "The counts are not whole numbers. For weighted counts give n=, their effective total, or make the table "
            "with words_by_group."
        )
    rows, columns = counts.sum(axis=1) > 0, counts.sum(axis=0) > 0
    if rows.sum() < 2 or columns.sum() < 2:
        raise ChimapError("Characteristic words need two groups and two words or more whose counts are not all zero.")
    for what, empty in (
        ("groups with no word", table.index[~rows]),
        ("words that no group used", table.columns[~columns]),
    ):
        if len(empty):
            set_aside(f"the {what}: {listing(empty)}.")
    return Table(counts, table.index, table.columns).take(rows, columns)


def _upper_tail(hits: Floats, marked: Floats, drawn: Floats, total: float) -> tuple[Floats, Floats]:
    """log P(H = x) and P(H ≥ x) / P(H = x), for x at or above the mean. Neither underflows, however far out x is."""
    log_point = _log_choose(marked, hits) + _log_choose(total - marked, drawn - hits) - _log_choose(total, drawn)
    tail = np.ones(len(hits))
    cells: Integers = np.arange(len(hits))
    term: Floats = np.ones(len(hits))
    while len(cells):
        term *= (marked - hits) * (drawn - hits) / ((hits + 1) * (total - marked - drawn + hits + 1))
        tail[cells] += term
        going = term > EPSILON
        cells, term = cells[going], term[going]
        hits, marked, drawn = hits[going] + 1, marked[going], drawn[going]
    return log_point, tail


def _log_choose(size: Floats | float, chosen: Floats) -> Floats:
    return -np.log1p(size) - special.betaln(size - chosen + 1, chosen + 1)
