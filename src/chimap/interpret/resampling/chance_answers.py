"""Chance in one table of respondents: among those asked, different questions are unrelated."""

from collections.abc import Iterator

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.algebra.parallel import row_blocks
from chimap.algebra.sparse_products import membership
from chimap.errors import listing
from chimap.interpret.resampling.chance import Chance, Draws
from chimap.interpret.resampling.design import Design
from chimap.interpret.resampling.flips import CELLS_PER_BATCH, check_size, group_count, shuffles, tail
from chimap.interpret.resampling.low_rank import beyond_each_rank
from chimap.interpret.resampling.pair_scores import PairScores, Stratum, bands
from chimap.interpret.resampling.rankings import forced_products, is_ranking
from chimap.interpret.resampling.skip_logic import Item, Questionnaire, Stated, read_questionnaire, unseen_totals
from chimap.methods.fits.base import UnrelatedAnswers
from chimap.tables.coding import Coded

CELLS_TO_PERMUTE = 30_000
FEWEST_ASKED_BOTH = 5
FEWEST_RIVALS = 5
COLUMNS_PER_AXIS, MOST_LEADING_AXES = 25, 4
EXPECTED_ABOVE_A_CAP = 3
UNEQUAL = 0.6  # standard deviations between the most and the least popular
CLEARLY_POSITIVE = 3  # standard errors


class AnswersByChance(Chance):
    """Each pair of columns is compared among those who were asked both, within strata."""

    def __init__(self, answers: UnrelatedAnswers, design: Design, stated: Stated, draws: Draws) -> None:
        super().__init__(draws)
        rows = self.subsample(answers.coded.weights_or_ones())
        coded, self.design, self.n_respondents = answers.coded.take(rows), design.take(rows), len(rows)
        if self.design.is_clustered:
            self.check_clusters(self.design.n_units)
        check_size(int(answers.active.sum() // 2) ** 2)
        self.weights = coded.weights_or_ones() / coded.weights_or_ones().sum()
        table = coded.block.dense(shift=coded.block.numbers[0])
        form = read_questionnaire(table, coded, stated, answers.ticks)

        asked = np.zeros(table.shape, dtype=bool)
        for item in form.items:
            asked[:, item.members] = item.asked[:, None]
        by_stratum = membership(self.design.strata, self.weights)
        means = ratio(by_stratum @ (table * asked), by_stratum @ asked, 0.0)
        residuals = (table - means[self.design.strata]) * asked
        if self.design.n_strata > 1:
            centred = (table - ratio(self.weights @ (table * asked), self.weights @ asked, 0.0)) * asked
            parts = [centred[:, answers.active], *([] if answers.loadings is None else [centred @ answers.loadings])]
            self.strata_decide = any(self.design.decides(part, self.weights) for part in parts)
        self._forced = None
        if answers.loadings is not None:
            free, whole = residuals @ answers.loadings, (table - self.weights @ table) @ answers.loadings
            self._forced = self.weights @ free**2 < self.weights @ whole**2 / 2

        varies = self.weights @ residuals**2 > 1e-20 * (self.weights @ table**2)
        tested = {
            column: item
            for item in form.items
            for column in item.answers
            if varies[column] and answers.active[item.members if item.is_box else column].any()
        }
        columns, self.items = list(tested), list(tested.values())
        self.asked = asked[:, columns].astype(float)
        is_category = np.array([not (item.is_box or item.is_number) for item in self.items], dtype=bool)
        squares = np.where(is_category, table[:, columns] * self.asked, residuals[:, columns] ** 2)
        self.spread = np.sqrt(self.weights @ squares / (self.weights @ self.asked))
        self.residuals = residuals[:, columns] / self.spread
        given = self.weights @ (table[:, columns] * self.asked) / (self.weights @ self.asked)
        self.means = given + np.append(np.zeros(coded.block.n_indicators), coded.block.numbers[0])[columns]
        places = {item: place for place, item in enumerate(form.items)}
        self.owner = np.array([places[item] for item in self.items], dtype=np.intp)
        self.form, self.pairs = form, self._free_pairs(form, table[:, columns] * self.asked)
        self.rankings = list(self._find_rankings(coded))
        self._describe()

    def _find_rankings(self, coded: Coded) -> Iterator[tuple[Integers, Floats]]:
        """The constant sums that are complete rankings: their places among the tested columns, and their values."""
        for members in self.form.sums:
            if all(item.is_number and item.asked.all() for item in members):
                places = np.flatnonzero([item in members for item in self.items])
                values = coded.block.numbers[
                    :, [self.items[place].column - coded.block.n_indicators for place in places]
                ]
                if is_ranking(values):
                    yield places, values

    def _free_pairs(self, form: Questionnaire, values: Floats) -> Booleans:
        """The pairs of columns that could go together or not."""
        free = ~np.eye(len(form.items), dtype=bool)
        for first, second in form.exclusive:
            free[form.items.index(first), form.items.index(second)] = False
        pairs = free[np.ix_(self.owner, self.owner)]
        if not self.asked.all():
            both, squares = self.asked.T @ self.asked, np.square(values).T @ self.asked
            varies = squares - ratio(np.square(values.T @ self.asked), both, 0.0) > 1e-10 * squares
            pairs &= varies & (both >= FEWEST_ASKED_BOTH)
        return pairs & pairs.T

    def _describe(self) -> None:
        def names(items: list[Item]) -> str:
            return listing(dict.fromkeys(item.family or item.name for item in items), 4)

        if skipped := [item for item in self.items if not item.asked.all()]:
            self.notes.append(f"Tested only among those who answered, so that skips do not count: {names(skipped)}.")
        if summed := [item for members in self.form.sums for item in members]:
            self.notes.append(f"A fixed or limited total does not count as association in {names(summed)}.")
        if exclusive := [item for pair in self.form.exclusive for item in pair]:
            self.notes.append(f"Answers that exclude each other do not count as association in {names(exclusive)}.")

    def forced_axes(self, n_axes: int) -> Booleans:
        return super().forced_axes(n_axes) if self._forced is None else self._forced[:n_axes]

    def dimensions(self) -> Iterator[float]:
        if not self.pairs.any():
            return
        self.n_groups = group_count(self.design.n_units, self.pairs.size)
        # Dividing by the root of the share asked both gives every pair the same noise.
        reach = np.sqrt((self.asked.T * self.weights) @ self.asked) * self.pairs
        total, scores = self._scores(ratio(1.0, reach, 0.0))
        stages = map(self.flip, beyond_each_rank(total, scores, reach, *self._fixed(scores, reach)))
        first = next(stages)
        is_free = self.asked.all() and not self.form.sums and not self.form.exclusive
        self.was_permuted = bool(
            is_free and self.design.is_exchangeable(self.weights) and self.residuals.size <= CELLS_TO_PERMUTE
        )
        yield self._permute() if self.was_permuted else first
        yield from stages

    def _scores(self, scale: Floats) -> tuple[Floats, PairScores]:
        """The covariances of all pairs times their `scale`, and each group's part in them."""
        pieces, size = self.design.pieces(self.n_groups, self.rng), len(scale)
        asked, strata = self.asked[:, :1] if self.asked.all() else self.asked, []
        axes = self._leading_axes()
        for code in range(self.design.n_strata):
            rows = np.flatnonzero(self.design.strata == code)
            within = pieces[rows] - (first := pieces[rows].min())
            stratum = Stratum(self.residuals[rows], asked[rows], self.weights[rows], within, axes)
            forced = [
                (places, self._forced_by_ranking(places, values[rows], rows, within))
                for places, values in self.rankings
            ]
            strata.append((stratum, (first + np.arange(stratum.n_pieces)) % self.n_groups, forced))
        total, scores = np.zeros((size, size)), PairScores(self.n_groups, size)
        for band in bands(size, self.n_groups):
            parts = np.zeros((self.n_groups, band.stop - band.start, size - band.start))
            for stratum, groups, forced in strata:
                products, restored = stratum.products(band)
                for places, excess in forced:
                    down, across = (places >= band.start) & (places < band.stop), places >= band.start
                    products[:, places[down, None] - band.start, places[across] - band.start] -= excess[:, down][
                        ..., across
                    ]
                total[band, band.start :] += products.sum(axis=0)
                products += restored
                parts[groups] += products
            parts *= scale[band, band.start :]
            scores.add(band, parts)
        total = np.triu(total * scale)
        return total + total.T, scores

    def _leading_axes(self) -> Floats:
        """Roughly, and only in a wide table: a narrow one's test is too coarse to feel them."""
        from sklearn.utils.extmath import randomized_svd

        n_axes = min(len(self.pairs) // COLUMNS_PER_AXIS, MOST_LEADING_AXES, self.n_respondents - 1)
        if not (n_axes and self.design.is_clustered):
            return np.empty((len(self.pairs), 0))
        return randomized_svd(self.residuals * np.sqrt(self.weights)[:, None], n_axes, n_iter=2, random_state=0)[2].T

    def _forced_by_ranking(self, places: Integers, values: Floats, rows: Integers, pieces: Integers) -> Floats:
        step = np.ptp(values[0]) / (len(places) - 1) / self.spread[places]
        return forced_products(values, self.weights[rows], pieces) * np.outer(step, step)

    def _fixed(self, scores: PairScores, reach: Floats) -> tuple[Floats, Booleans]:
        """The directions of the constrained sums, and the columns whose sum is constant or capped.

        A constraint can only make its members disagree.
        """
        kept, limited = [], np.zeros(len(reach), dtype=bool)
        for parts in self.form.sums:
            direction = np.array([parts.get(item, 0) for item in self.items]) * self.spread
            members = np.flatnonzero(direction)
            if not reach[np.ix_(members, members)].any():
                continue
            agreement = scores.times(reach, direction[:, None])[..., 0] @ direction
            if agreement.sum() >= CLEARLY_POSITIVE * np.linalg.norm(agreement):
                continue
            kept.append(direction)
            are_boxes = all(self.items[place].is_box for place in members)
            is_constant = np.ptp(self.residuals @ direction) <= 1e-6 * direction.max()
            ticked = self.residuals[self.asked[:, members].all(axis=1)][:, members] > 0
            if is_constant or (are_boxes and unseen_totals(ticked * 1.0)[1] >= EXPECTED_ABOVE_A_CAP):
                limited[members] = True
                # Of four members nothing would be left to test, which only "pick two" calls for.
                if len(members) >= FEWEST_RIVALS - (are_boxes and is_constant):
                    kept += self._rivalry(direction, members)
        return np.column_stack([*kept, np.empty((len(reach), 0))]), limited

    def _rivalry(self, direction: Floats, members: Integers) -> list[Floats]:
        """Under a constant or capped sum, members of like popularity compete most. That takes a second direction."""
        if any(np.array_equal(members, ranked) for ranked, _ in self.rankings):
            return []
        popularity = self.means * direction / self.spread / direction[members].mean()
        return [direction * (popularity - popularity[members].mean())] if np.ptp(popularity[members]) > UNEQUAL else []

    def _permute(self) -> float:
        """Deal each question's answers to the respondents anew."""
        columns, question = self.residuals.T, np.unique(self.owner, return_inverse=True)[1]

        def association(tables: Floats) -> Floats:
            return np.square(tables @ tables.swapaxes(-1, -2) * self.pairs).sum(axis=(-1, -2))

        by_chance, starts = [], np.arange(len(columns))[:, None] * self.n_respondents
        for batch in row_blocks(self.n_draws, CELLS_PER_BATCH // max(columns.size, self.pairs.size)):
            orders = shuffles(self.n_respondents, (batch.stop - batch.start, question.max() + 1), self.rng)
            by_chance.append(association(columns.take(orders[:, question] + starts)))
        return tail(float(association(columns)), np.concatenate(by_chance))
