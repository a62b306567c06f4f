"""The codebook: a survey's reading as a workbook, to be corrected in a spreadsheet and read back."""

from chimap.survey.codebook.applying import with_codebooks
from chimap.survey.codebook.tables import is_codebook
from chimap.survey.codebook.writing import write_codebook

__all__ = ["is_codebook", "with_codebooks", "write_codebook"]
