"""The options of `analyze`, and what they change in a study."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictBool, ValidationInfo, field_validator

from chimap.analysis.study.model import (
    Axes,
    Clusters,
    Draws,
    MethodName,
    MinCount,
    Names,
    PathName,
    Paths,
    ReportLanguage,
    Section,
    Segments,
    Share,
    Slides,
    Study,
    WordRules,
    as_path,
)
from chimap.settings import Words
from chimap.text import language_code
from chimap.text.languages import ANY_LANGUAGE, language_key


class Options(Section):
    """What the caller asked for. None or empty leaves it to the study or the plan."""

    method: MethodName = ""
    questions: Names = ()
    groups: Mapping[Words, Names] = {}
    text: Names = ()
    context: Names = ()
    supplementary: Names = ()
    among: Mapping[Words, Names] = {}
    min_share: Share | None = None
    axes: Axes | None = None
    by: Names | None = None
    codebook: Paths | None = None
    weight: Words | None = None
    strata: Words | None = None
    psu: Words | None = None
    long: Names | None = None
    grid: Names = ()
    swap: Names = ()
    focus: Words = ""
    wave: Words | None = None
    wave_names: Names | None = None
    period: Words | None = None
    language: Names = ()
    sheet: Words | None = None
    encoding: Words | None = None
    translate: Mapping[Words, Words] = {}
    themes: Names | None = None
    coded: Annotated[Words, BeforeValidator(as_path)] = ""
    theme_model: Annotated[Words, BeforeValidator(as_path)] = ""
    n_themes: Annotated[int, Field(ge=1, le=200)] | None = None
    min_count: Mapping[Words, MinCount] = {}
    title: Words | None = None
    report_language: ReportLanguage | None = None
    synthetic: StrictBool | None = None
    respondents: StrictBool | None = None
    clusters: Clusters | None = None
    segments: Clusters | None = None
    segment_on: Names = ()
    relative: StrictBool | None = None
    permutations: Draws | None = None
    replicates: Draws | None = None
    slides: StrictBool | None = None
    template: PathName | None = None
    figures: Mapping[Words, Any] = {}
    tables: Names = ()
    banners: Names = ()
    supplementary_rows: Names = ()
    supplementary_columns: Names = ()
    distances: Literal["plain", "squared"] | None = None

    @field_validator("min_count", mode="before")
    @classmethod
    def _by_language(cls, given: object, info: ValidationInfo) -> object:
        if isinstance(given, Mapping):
            return given
        counts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        languages = info.data.get("language", ()) if len(counts) > 1 else [ANY_LANGUAGE] * len(counts)
        if len(counts) != len(languages):
            raise ValueError("needs one for all, one for each language given, or each by name: en=10.")
        return dict(zip(languages, counts, strict=True))

    @property
    def names_questions(self) -> bool:
        """Whether the active questions were given."""
        return bool(self.questions or self.groups or self.text or self.context)

    def applied_to(self, study: Study) -> Study:
        """The study with the options that need no survey."""
        reading = {**study.reading, **language_settings(self.language)}
        reading |= {
            key: value
            for key in ("weight", "strata", "psu", "wave", "wave_names", "period", "sheet", "encoding")
            if (value := getattr(self, key)) is not None
        }
        reading |= {} if self.long is None else {"long": list(filter(None, self.long))}
        reading |= {"grids": [*reading.get("grids", ()), list(self.grid)]} if self.grid else {}
        reading |= {"swap": list(self.swap)} if self.swap else {}
        for key in ("wave_names", "period") if self.wave not in (None, study.reading.get("wave")) else ():
            if getattr(self, key) is None:
                reading.pop(key, None)
        if "language" in language_settings(self.language):
            reading.pop("languages", None)
        words = {language_key(name): rules for name, rules in study.words.items()}
        for name, count in self.min_count.items():
            words[language_key(name)] = words.get(language_key(name), WordRules()).replace(min_count=count)
        shared = {key: value for key, value in self.stated.items() if key in Study.model_fields}
        shared |= {"figures": study.figures.stated | dict(self.figures), "slides": self._slides(study.slides)}
        segments = {"count": self.segments, "questions": self.segment_on or None, "relative": self.relative}
        if stated := {key: value for key, value in segments.items() if value is not None}:
            shared["segments"] = (study.segments or Segments()).replace(**stated)
        shared |= {} if self.themes is None or any(self.themes) else {"term_themes": False}
        return Study.read(
            study.stated
            | shared
            | {"reading": reading, "words": words, "translate": {**study.translate, **self.translate}}
        )

    def _slides(self, stated: Slides | None) -> Slides | None:
        """A template asks for slides too."""
        if self.slides is False or not (self.slides or self.template or stated):
            return None
        slides = stated or Slides()
        return slides if self.template is None else slides.replace(template=self.template)


def language_settings(given: tuple[str, ...]) -> dict[str, Any]:
    """The reading's settings for languages given as one code a file, or as the column that holds them."""
    if len(given) == 1 and not (language_code(given[0]) or re.fullmatch(r"[a-z]{2}(-\w+)?", given[0])):
        return {"language": given[0]}
    return {"languages": list(given)} if given else {}
