"""Correspondence analysis of surveys: from the exported file to maps that can be trusted."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chimap.assigning import assign as assign
    from chimap.demo import demo_survey as demo_survey
    from chimap.errors import ChimapError as ChimapError
    from chimap.errors import ChimapWarning as ChimapWarning
    from chimap.export.data import save_data as save_data
    from chimap.interpret.bootstrap import bootstrap as bootstrap
    from chimap.interpret.clusters import cluster as cluster
    from chimap.interpret.meaning import describe_axes as describe_axes
    from chimap.interpret.pairs import pairwise_test as pairwise_test
    from chimap.interpret.permutation import permutation_test as permutation_test
    from chimap.interpret.translations import nearest_words as nearest_words
    from chimap.interpret.words import characteristic_words as characteristic_words
    from chimap.interpret.words import typical_answers as typical_answers
    from chimap.methods.ca import CA as CA
    from chimap.methods.ca_galt import CAGalt as CAGalt
    from chimap.methods.class_specific import ClassSpecificMCA as ClassSpecificMCA
    from chimap.methods.famd import FAMD as FAMD
    from chimap.methods.imposed_margin import ImposedMarginCA as ImposedMarginCA
    from chimap.methods.jca import JCA as JCA
    from chimap.methods.mca import MCA as MCA
    from chimap.methods.mfa import MFA as MFA
    from chimap.methods.mfa_galt import MFAGalt as MFAGalt
    from chimap.methods.multi_response import MultiResponseCA as MultiResponseCA
    from chimap.methods.pca import PCA as PCA
    from chimap.narrative.frames import tabulate as tabulate
    from chimap.results.alignment import align as align
    from chimap.results.cloud import Cloud as Cloud
    from chimap.run import analyze as analyze
    from chimap.survey import Survey as Survey
    from chimap.survey import read_crosstabs as read_crosstabs
    from chimap.survey import read_survey as read_survey
    from chimap.survey import write_codebook as write_codebook
    from chimap.tables.distances import classical_coordinates as classical_coordinates
    from chimap.tables.distances import distance_table as distance_table
    from chimap.tables.imputation import impute as impute
    from chimap.tables.ratings import classes as classes
    from chimap.tables.ratings import double as double
    from chimap.tables.ratings import paired_wins as paired_wins
    from chimap.tables.ratings import ranks as ranks
    from chimap.tables.ratings import reverse as reverse
    from chimap.tables.recoding import complete as complete
    from chimap.tables.recoding import crosstab as crosstab
    from chimap.tables.recoding import fictitious_share as fictitious_share
    from chimap.tables.recoding import interact as interact
    from chimap.tables.table import Table as Table
    from chimap.text import WordCounter as WordCounter
    from chimap.themes.coder import ThemeCoder as ThemeCoder

# Loaded on first use, so that `import chimap` and `chimap --help` stay instant.
_MODULES = {
    "errors": ["ChimapError", "ChimapWarning"],
    "tables.table": ["Table"],
    "tables.ratings": ["classes", "double", "paired_wins", "ranks", "reverse"],
    "tables.recoding": ["complete", "crosstab", "fictitious_share", "interact"],
    "tables.distances": ["classical_coordinates", "distance_table"],
    "tables.imputation": ["impute"],
    "text": ["WordCounter"],
    "themes.coder": ["ThemeCoder"],
    "results.cloud": ["Cloud"],
    "results.alignment": ["align"],
    "methods.ca": ["CA"],
    "methods.mca": ["MCA"],
    "methods.jca": ["JCA"],
    "methods.class_specific": ["ClassSpecificMCA"],
    "methods.imposed_margin": ["ImposedMarginCA"],
    "methods.ca_galt": ["CAGalt"],
    "methods.mfa_galt": ["MFAGalt"],
    "methods.multi_response": ["MultiResponseCA"],
    "methods.pca": ["PCA"],
    "methods.famd": ["FAMD"],
    "methods.mfa": ["MFA"],
    "interpret.words": ["characteristic_words", "typical_answers"],
    "interpret.translations": ["nearest_words"],
    "interpret.clusters": ["cluster"],
    "interpret.bootstrap": ["bootstrap"],
    "interpret.pairs": ["pairwise_test"],
    "interpret.permutation": ["permutation_test"],
    "interpret.meaning": ["describe_axes"],
    "survey": ["Survey", "read_survey", "read_crosstabs", "write_codebook"],
    "export.data": ["save_data"],
    "narrative.frames": ["tabulate"],
    "run": ["analyze"],
    "assigning": ["assign"],
    "demo": ["demo_survey"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("chimap")
    if name not in _HOMES:
        raise AttributeError(f"module 'chimap' has no attribute {name!r}")
    return getattr(import_module(f"chimap.{_HOMES[name]}"), name)
