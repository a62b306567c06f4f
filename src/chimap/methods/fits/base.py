"""The typed fit: a map's points, the same points under other weights, and what chance would mean for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, Integers
from chimap.algebra.sparse_products import Matrix
from chimap.results.cloud import Cloud
from chimap.tables.coding import Coded
from chimap.tables.evaluations import Evaluations
from chimap.tables.layout import Columns
from chimap.tables.lexical import Sample
from chimap.tables.rows import RowsBySample

SUPPLEMENTARY = "supplementary"
Measure = Callable[[sparse.sparray], Floats]


@dataclass(frozen=True, eq=False)
class UnrelatedAnswers:
    """Different questions are unrelated. `loadings` are the coded columns' on the map's axes, if it has them."""

    coded: Coded
    active: Booleans
    loadings: Floats | None = None
    ticks: bool = False

    @property
    def rows(self) -> RowsBySample:
        return {None: self.coded.rows}


@dataclass(frozen=True, eq=False)
class UnrelatedCounts:
    """Each count is a respondent, whose row does not depend on their column. The map is of the cells `shown`."""

    counts: Matrix
    shown_rows: Booleans
    shown_columns: Booleans


@dataclass(frozen=True, eq=False)
class UnrelatedWords:
    """In each sample, the words that people use do not depend on the `active` columns of their context."""

    samples: dict[Hashable, Sample]
    active: Columns

    @property
    def rows(self) -> RowsBySample:
        return {name: sample.context.rows for name, sample in self.samples.items()}


@dataclass(frozen=True, eq=False)
class UnrelatedGroups:
    """What is ticked in an evaluation does not depend on the product that it is about."""

    evaluations: Evaluations

    @property
    def rows(self) -> RowsBySample:
        return {None: self.evaluations.rows}


NullModel = UnrelatedAnswers | UnrelatedCounts | UnrelatedGroups | UnrelatedWords


class Fit(ABC):
    """A fitted map as a sum of parts that can be weighted anew. The parts are respondents, or a crosstab's cells."""

    clouds: dict[str, Cloud]
    """The points that are estimates. The first cloud defines the axes."""
    placed_by: dict[str, str]
    """For some clouds, the cloud of many points whose noise the axes have taken in."""
    rows: RowsBySample
    """What a sample design is matched to."""

    @property
    def n_axes(self) -> int:
        return len(next(iter(self.clouds.values())).eigenvalues)

    @property
    @abstractmethod
    def weights(self) -> Floats:
        """The weight of each part."""

    @property
    def respondents_in_cells(self) -> Floats | None:
        """How many respondents each part holds, if the parts are cells."""
        return None

    @property
    def respondent_of_row(self) -> Integers | None:
        """Whose each row is, if a respondent has several."""
        return None

    def by_unit(self, units: Integers) -> "Fit | None":
        """The same fit with a factor for each unit of its parts, if that is quicker. `measure` stays by part."""
        return None

    @property
    @abstractmethod
    def cells_per_replicate(self) -> int:
        """About how many numbers `place` holds for each replicate."""

    @abstractmethod
    def place(self, factors: Floats, refit: bool) -> dict[str, Floats]:
        """Each cloud under factors (n_replicates, n_parts) on the weights, as (n_replicates, n_points, n_axes).

        The axes are the fitted ones, up to a shift of each point that is the same in all replicates. With `refit`
        they are each replicate's own. A point that is absent is NaN.
        """

    @abstractmethod
    def measure(self, summary: Measure) -> dict[str, Floats]:
        """For each cloud, a summary by column of the sparse table of the parts' weights in its points."""

    @abstractmethod
    def null_model(self) -> NullModel:
        """The data, with what "no association" means for them."""
