"""The language of a report. Each but English is one gettext catalogue in this folder."""

from chimap.translation.catalogue import ENGLISH, NO_BREAK, current_language, languages, speaking
from chimap.translation.messages import dated, figure, labelled, mark, tr, trc, trn
from chimap.translation.phrases import in_english, later, phrase, placeholder, spoken, twofold

__all__ = [
    "ENGLISH",
    "NO_BREAK",
    "current_language",
    "dated",
    "figure",
    "in_english",
    "labelled",
    "languages",
    "later",
    "mark",
    "phrase",
    "placeholder",
    "speaking",
    "spoken",
    "tr",
    "trc",
    "trn",
    "twofold",
]
