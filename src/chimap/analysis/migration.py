"""A study that was made otherwise: in format 1, or for another wave of the survey."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from chimap.analysis.source import Data
from chimap.analysis.study.model import FORMAT, Recipe, Study
from chimap.analysis.study.reading import by_name, differences, without_absent
from chimap.analysis.variables import canonical_names, find_variables
from chimap.errors import ChimapError, Note, Topic, collect_warnings, listing, warn
from chimap.survey import Survey
from chimap.survey.loading import is_description
from chimap.survey.samples.by_name import same_names, same_questions, terms
from chimap.survey.stated import FILE_SETTINGS
from chimap.variables import Key, Kind, Question

_MOST_TOLD, _LEAST_LIKENESS = 8, 0.6


def adapted(study: Study, data: Data) -> Study:
    """The study in today's format, for these data. Whatever is now read differently is told.

    Format 1 holds every guess of its day, and numbers its columns. All of it is taken as stated.
    """
    files, given = [Path(name).resolve() for name in study.files], [path.resolve() for path in data.paths]
    is_new_wave = bool(files) and files != given and all(map(Path.is_file, files))
    if files and given and any(recipe.reason for recipe in study.analyses):
        # A study that chimap wrote says so if it folded the file.
        study = study.replace(reading={"long": [], **study.reading})
    if study.format == FORMAT and not is_new_wave:
        return study
    original = Data(files) if is_new_wave else data
    survey = _quietly(original, study)
    if study.format != FORMAT:
        _tell(
            "This study states how each question is read. Unaided, chimap would now find that ",
            differences(survey, _detected(original, study), {n: n for n in range(1, len(survey.headers) + 1)}),
            "To accept one, delete that question's entry; to accept all, analyse the data file itself.",
        )
    study = study.replace(format=FORMAT)
    return _for_wave(study, survey, data, files[0].name) if is_new_wave else study


def _for_wave(study: Study, earlier: Survey, data: Data, earlier_name: str) -> Study:
    if not any(map(is_description, data.paths)):
        forms = (name for name in study.files if is_description(Path(name)))
        study = study.replace(codebook=(*forms, *study.codebook))
    detected = _detected(data, study)
    places = _places(earlier, detected)
    unmoved = {
        earlier.headers[old - 1] for old, new in places.items() if earlier.headers[old - 1] == detected.headers[new - 1]
    }
    reading, dropped = without_absent(by_name(study.reading, earlier), earlier, unmoved)
    study = study.replace(reading=reading)
    wave = _Wave(earlier, _quietly(data, study), places)
    recipes, by = tuple(filter(None, map(wave.recipe, study.analyses))), wave.names(study.by)
    segments = study.segments and study.segments.replace(questions=wave.names(study.segments.questions))
    if study.analyses and not recipes:
        raise ChimapError(f"These data lack the study's questions, such as {listing(wave.absent, 4)}.")
    _tell(f"Left out, since only {earlier_name} asks them: ", map(repr, wave.absent), "")
    _tell("The corrections of these are not applied, since their columns are gone or renamed: ", map(repr, dropped), "")
    _tell(
        f"Compared with {earlier_name}, ",
        differences(earlier, detected, {old: new for old, new in places.items() if old in wave.used}),
        "Match answers that mean the same with --translate FROM=TO, or correct the study.",
    )
    return study.replace(analyses=recipes, by=by, segments=segments)


def _places(earlier: Survey, later: Survey) -> dict[int, int]:
    """The later number of each column: of the same question or, if it was only reworded, of the same name."""
    ours, theirs = earlier.sheets[0].columns, later.sheets[0].columns
    pairs = same_questions(ours, theirs, {})
    for new, old in same_names(ours, theirs).items():
        wordings = terms(ours[old].wording), terms(theirs[new].wording)
        is_akin = not all(wordings) or SequenceMatcher(None, *wordings).ratio() >= _LEAST_LIKENESS
        if is_akin and new not in pairs and old not in pairs.values():
            pairs[new] = old
    return {old + 1: new + 1 for new, old in pairs.items()}


class _Wave:
    """Finds a study's questions in later data, through their columns."""

    def __init__(self, earlier: Survey, later: Survey, places: Mapping[int, int]) -> None:
        self._earlier, self._later, self._places = earlier, later, places
        self.absent: dict[str, None] = {}
        self.used: set[int] = set()

    def recipe(self, recipe: Recipe) -> Recipe | None:
        """The same analysis of what the later data have, unless they lack what it is about."""
        lists = {field: self.names(getattr(recipe, field)) for field in ("questions", "context", "supplementary")}
        needed = {name: self.names([name]) for name in filter(None, (recipe.text, recipe.asked, *recipe.among))}
        groups = {group: names for group, earlier in recipe.groups.items() if (names := self.names(earlier))}
        if not all(needed.values()):
            return None
        now = {"": ""} | {name: names[0] for name, names in needed.items()}
        among = {now[name]: answers for name, answers in recipe.among.items()}
        moved = recipe.replace(text=now[recipe.text], asked=now[recipe.asked], among=among, groups=groups, **lists)
        return moved if moved.active or not recipe.active else None

    def names(self, typed: Sequence[str]) -> tuple[str, ...]:
        found: list[str] = []
        for text in typed:
            try:
                parts = find_variables(self._earlier, canonical_names(self._earlier, [text]))
            except ChimapError:
                found.append(text)  # the plan finds it, or names the mistake
                continue
            found += (name for part in parts for name in self._followed(part.question, part.keys))
        return tuple(dict.fromkeys(found))

    def _followed(self, question: Question, keys: tuple[Key, ...]) -> Iterator[str]:
        self.used.update(question.columns)
        if not question.columns:
            yield question.name
            return
        for key in keys if question.is_battery else [Key(question.name)]:
            columns = [question.columns[question.keys.index(key)]] if question.is_battery else question.columns
            number = next((self._places[column] for column in columns if column in self._places), None)
            later = self._later[number] if number else None
            if not later or not number or (later.kind is Kind.IGNORED and question.kind is not Kind.IGNORED):
                self.absent[str(key)] = None
            else:
                yield later.variables[later.columns.index(number)] if later.is_battery else later.name


def _quietly(data: Data, study: Study) -> Survey:
    with collect_warnings():  # the report's own reading tells them
        return data.source(study).survey


def _detected(data: Data, study: Study) -> Survey:
    settings = {key: value for key, value in study.reading.items() if key in (*FILE_SETTINGS, "long")}
    with collect_warnings():
        return data.read(settings, list(map(Path, study.codebook))).survey


def _tell(opening: str, changes: Iterable[str], remedy: str) -> None:
    if told := list(changes):
        more = f"; and {len(told) - _MOST_TOLD:,} more" if len(told) > _MOST_TOLD else ""
        warn(Note(f"{opening}{'; '.join(told[:_MOST_TOLD])}{more}. {remedy}".rstrip(), Topic.READING))
