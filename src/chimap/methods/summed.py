"""Estimators that need only sums over respondents, so that a table, batches and Dask partitions are one fit."""

from functools import partial
from typing import Any, Generic, NoReturn, Self, TypeVar, cast

from sklearn.utils.validation import check_is_fitted

from chimap.algebra.parallel import serial_blas
from chimap.errors import ChimapError, collect_warnings, warn
from chimap.methods.base import Estimator
from chimap.tables.coding import Coded, Sums
from chimap.tables.inputs import Data
from chimap.tables.layout import Layout
from chimap.tables.lexical import LexicalSums, Samples
from chimap.tables.partitions import is_partitioned, partitions, sum_partitions

CodedT = TypeVar("CodedT", bound=Coded | Samples)
SumsT = TypeVar("SumsT", bound=Sums | LexicalSums)


@property  # type: ignore[misc]
def whole_tables_only(model: Estimator) -> NoReturn:
    """Takes the place of `partial_fit` in a method that needs more than one pass over the respondents."""
    raise AttributeError("partial_fit")


class SummedEstimator(Estimator, Generic[CodedT, SumsT]):
    """A fit in four steps: code the input, sum it, solve from the sums alone, and place the rows."""

    _sums: SumsT

    def _code(self, X: Data, y: Data, sample_weight: Data, known: Layout | None = None) -> CodedT:
        """Check and code the input; the result has `.sums()`. `known` holds the variables of an earlier batch."""
        raise NotImplementedError

    def _solve(self, sums: SumsT) -> None:
        """Set the axes and every cloud but the respondents'."""
        raise NotImplementedError

    def _place(self, coded: CodedT) -> None:
        """Set the respondents' cloud."""
        raise NotImplementedError

    def fit(self, X: Data, y: Data = None, *, sample_weight: Data = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : pandas, Polars, Arrow or Dask frame, or array, of shape (n_respondents, n_columns)
        y : the context, in the GALT methods; otherwise ignored
        sample_weight : array or Series of shape (n_respondents,), optional
            Sampling weights. Their scale does not matter, and a zero makes the respondent passive.
        """
        with self._fitting():
            coded = None if is_partitioned(X) else self._code(X, y, sample_weight)
            self._sums = self._sum_partitions(X, y, sample_weight) if coded is None else cast(SumsT, coded.sums())
            self._solve(self._sums)
            if coded is not None:
                self._place(coded)
        return self

    def partial_fit(self, X: Data, y: Data = None, *, sample_weight: Data = None) -> Self:
        """Add a batch of respondents, which may lack some categories or words, or bring new ones.

        The model is solved when a result is first read, and equals `fit` on all the batches. It holds no
        respondents: `transform` places them.
        """
        earlier = vars(self).get("_sums")
        with collect_warnings() as notes, serial_blas():
            sums = self._sum_batch(None if earlier is None else earlier.layout, X, y, sample_weight)
        if earlier is not None:
            sums = earlier + sums
            notes = vars(self).get("_batch_notes", []) + notes
        features = {name: value for name, value in vars(self).items() if "feature" in name}
        self._forget()
        self.__dict__.update(features, _sums=sums, _batch_notes=list(dict.fromkeys(notes)), _unsolved=True)
        return self

    def hold(self, X: Data, y: Data = None, *, sample_weight: Data = None) -> Self:
        """Give a model fitted in batches some respondents, such as a subsample, without moving its axes.

        They become its `rows_` or `respondents_`, on which `project_columns` and `relate` work.
        """
        check_is_fitted(self)
        self._place(self._code(X, y, sample_weight, self._sums.layout))
        return self

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and self.__dict__.pop("_unsolved", False):
            self._solve_batches()
            return getattr(self, name)
        if name == f"{self.row_cloud}_" and "eigenvalues_" in vars(self):
            reason = "a model fitted in batches or on Dask holds no respondents. Place some with transform or hold"
            raise AttributeError(f"{type(self).__name__} has no {name}: {reason}.")
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def _solve_batches(self) -> None:
        state = {**vars(self), "_unsolved": True}
        try:
            with self._fitting(fresh=False):
                for note in self._batch_notes:
                    warn(note)
                self._solve(self._sums)
        except BaseException:
            # More batches may yet give an axis, so the sums are kept.
            self.__dict__.update(state)
            raise

    def _forget(self) -> None:
        super()._forget()
        for name in ("_sums", "_unsolved", "_batch_notes", "_coded", "_held"):
            self.__dict__.pop(name, None)

    def _sum_batch(self, known: Layout | None, X: Data, y: Data, sample_weight: Data) -> Any:
        return self._code(X, y, sample_weight, known).sums()

    def _sum_partitions(self, X: Data, y: Data, sample_weight: Data) -> Any:
        from dask.base import compute

        if not hasattr(self, "partial_fit"):
            raise ChimapError(f"{type(self).__name__} needs the whole table in memory. Call .compute() on it first.")
        parts = self._partitions(X, y, sample_weight)
        # The first partition that has rows chooses the variables, as the first batch does.
        sums = self._sum_batch(None, *compute(*parts.pop(0)))
        while parts and not sums.count:
            sums = self._sum_batch(None, *compute(*parts.pop(0)))
        return sums + sum_partitions(partial(self._sum_batch, sums.layout), parts) if parts else sums

    def _partitions(self, X: Data, y: Data, sample_weight: Data) -> list[tuple[Data, ...]]:
        return partitions(X, None, sample_weight)
