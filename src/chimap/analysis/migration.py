"""A study that was made otherwise: in format 1, or for another wave of the survey."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from chimap.analysis.source import Data
from chimap.analysis.study.model import FORMAT, Recipe, Study
from chimap.analysis.study.reading import by_name, differences, without_absent
from chimap.analysis.variables import canonical_names, find_variables
from chimap.errors import ChimapError, Note, Topic, collect_warnings, listing, warn
from chimap.survey import Survey
from chimap.survey.loading import is_description
from chimap.survey.samples.by_name import terms
from chimap.survey.stated import FILE_SETTINGS
from chimap.variables import Key, Kind, Question

_MOST_TOLD, _LEAST_LIKENESS = 8, 0.6


def adapted(study: Study, data: Data) -> Study:
    """The study in today's format, for these data. Whatever is now read differently is told.

    Format 1 holds every guess of its day, and numbers its columns. All of it is taken as stated.
    """
    files, given = [Path(name).resolve() for name in study.files], [path.resolve() for path in data.paths]
    is_new_wave = bool(files) and files != given and all(map(Path.is_file, files))
    if study.format == FORMAT and not is_new_wave:
        return study
    original = Data(files) if is_new_wave else data
    survey = _quietly(original, study)
    if study.format != FORMAT:
        _tell(
            "This study states how each question is read. Unaided, chimap would now find that ",
            differences(survey, _detected(original, study)),
            "To accept one, delete that question's entry; to accept all, analyse the data file itself.",
        )
    study = study.replace(format=FORMAT)
    return _for_wave(study, survey, data, files[0].name) if is_new_wave else study


def _for_wave(study: Study, earlier: Survey, data: Data, earlier_name: str) -> Study:
    if not any(map(is_description, data.paths)):
        forms = (name for name in study.files if is_description(Path(name)))
        study = study.replace(codebook=(*forms, *study.codebook))
    detected = _detected(data, study)
    study = study.replace(reading=without_absent(by_name(study.reading, earlier), earlier, detected.headers))
    wave = _Wave(earlier, _quietly(data, study))
    recipes = tuple(filter(None, map(wave.recipe, study.analyses)))
    if study.analyses and not recipes:
        raise ChimapError(f"These data lack the study's questions, such as {listing(wave.absent, 4)}.")
    if wave.absent:
        warn(Note(f"Left out, since only {earlier_name} has them: {listing(wave.absent)}.", Topic.READING))
    _tell(
        f"Compared with {earlier_name}, ",
        [*wave.changes, *differences(earlier, detected)],
        "Match answers that mean the same with --translate FROM=TO, or correct the study.",
    )
    return study.replace(analyses=recipes)


class _Wave:
    """Finds a study's questions in later data: by their wording, else by their name, else by a column's."""

    def __init__(self, earlier: Survey, later: Survey) -> None:
        self._earlier, self._later = earlier, later
        self.absent, self.changes = dict[str, None](), dict[str, None]()

    def recipe(self, recipe: Recipe) -> Recipe | None:
        """The same analysis of what the later data have, unless they lack what it is about."""
        lists = {field: self._names(getattr(recipe, field)) for field in ("questions", "context", "supplementary")}
        needed = {name: self._names([name]) for name in filter(None, (recipe.text, recipe.asked, *recipe.among))}
        groups = {group: names for group, earlier in recipe.groups.items() if (names := self._names(earlier))}
        if not all(needed.values()):
            return None
        now = {"": ""} | {name: names[0] for name, names in needed.items()}
        among = {now[name]: answers for name, answers in recipe.among.items()}
        moved = recipe.replace(text=now[recipe.text], asked=now[recipe.asked], among=among, groups=groups, **lists)
        return moved if moved.active or not recipe.active else None

    def _names(self, typed: Sequence[str]) -> tuple[str, ...]:
        found: list[str] = []
        for text in typed:
            try:
                parts = find_variables(self._earlier, canonical_names(self._earlier, [text]))
            except ChimapError:
                found.append(text)  # the plan finds it, or names the mistake
                continue
            found += (name for part in parts for name in self._followed(part.question, part.keys))
        return tuple(dict.fromkeys(found))

    def _followed(self, question: Question, keys: tuple[Key, ...]) -> Sequence[str]:
        namesake = next((other for other in self._later.questions if other.name == question.name), None)
        alike = [other for other in self._later.select() if terms(other.wording) == terms(question.wording)]
        later = alike[0] if len(alike) == 1 else namesake
        if later and later not in alike and _asks_otherwise(question, later):
            self.absent[question.name] = None
            return []
        if later and later.kind is not Kind.IGNORED and set(later.items) >= set(question.items):
            if later is not namesake:
                self.changes[f"{question.name!r} is now named {later.name!r}"] = None
            elif later not in alike:
                self.changes[f"{question.name!r} now asks {later.wording!r}"] = None
            return [later.name] if keys == question.keys else [str(key._replace(variable=later.name)) for key in keys]
        columns = [question.columns[question.keys.index(key)] for key in keys] if question.is_grid else question.columns
        headers = [header for number in columns if (header := self._earlier.headers[number - 1]) in self._later.headers]
        if not headers or (question.is_grid and len(headers) < len(keys)):
            self.absent[f"{question.name}{' (in part)' * bool(headers)}"] = None
        return canonical_names(self._later, headers)


def _asks_otherwise(earlier: Question, later: Question) -> bool:
    """Whether a name has passed to another question. Where there is only a name, nothing tells."""
    is_worded = all(question.wording not in ("", question.name) for question in (earlier, later))
    return is_worded and SequenceMatcher(None, terms(earlier.wording), terms(later.wording)).ratio() < _LEAST_LIKENESS


def _quietly(data: Data, study: Study) -> Survey:
    with collect_warnings():  # the report's own reading tells them
        return data.source(study).survey


def _detected(data: Data, study: Study) -> Survey:
    settings = {key: value for key, value in study.reading.items() if key in FILE_SETTINGS}
    with collect_warnings():
        return data.read(settings, list(map(Path, study.codebook))).survey


def _tell(opening: str, changes: Iterable[str], remedy: str) -> None:
    if told := list(changes):
        more = f"; and {len(told) - _MOST_TOLD:,} more" if len(told) > _MOST_TOLD else ""
        warn(Note(f"{opening}{'; '.join(told[:_MOST_TOLD])}{more}. {remedy}", Topic.READING))
