"""A study that is open: its changes, checked before they are saved."""

import copy
from collections.abc import Callable
from pathlib import Path

from chimap.analysis.migration import adapted
from chimap.analysis.plan.requests import keyed
from chimap.analysis.stage import Stage
from chimap.analysis.study.model import Study
from chimap.analysis.workspace import Workspace
from chimap.app.edits.maps import following, with_sides
from chimap.app.history import History
from chimap.app.state import State
from chimap.app.work import progress
from chimap.narrative.traits import Traits
from chimap.results.signs import Sides


class Session:
    """One caller at a time."""

    def __init__(self, path: Path) -> None:
        self.history, self._is_adapted = History(path), False
        self._workspace, self._seen = Stage[Workspace](), dict[str, Sides]()
        self._state: State | None = None

    def reload(self) -> None:
        """Take up what another program has written to the study."""
        self._is_adapted &= not self.history.reload()

    def state(self) -> State:
        if not self._is_adapted:
            self.history.study = adapted(self.history.study, self._workspace_of(self.history.study).data)
            self._is_adapted = True
        self._state = self._state_of(self.history.study)
        self.history.study = self._state.study
        return self._state

    def change(self, edit: Callable[[State], Study]) -> None:
        """Save an edit, unless the reading or the map that it changes would fail."""
        before = self.state()
        study = edit(before)
        if study.reading != before.study.reading or study.segments != before.study.segments:
            study = with_sides(study, before)
            study = following(study, before.survey, self._state_of(study).survey)
        if study.analyses and not before.study.analyses and (long := before.survey.reading().get("long")):
            # A study with a plan folds a long file only if it says so.
            study = study.replace(reading={**study.reading, "long": long})
        after = self._state_of(study)
        for place, recipe in enumerate(study.analyses):
            if after.source is not before.source:
                keyed(f"The map {recipe.title!r} would fail", after.recipe, place)
            elif recipe not in before.study.analyses and not recipe.optional:
                after.untested(place)
        progress("Saving")
        self.history.change(after.study)
        self._state = after

    def _workspace_of(self, study: Study) -> Workspace:
        return self._workspace.get(study.files, lambda: Workspace(*study.files, progress=progress))

    def _state_of(self, study: Study) -> State:
        workspace, kept = self._workspace_of(study), self._state
        progress("Reading the survey")
        read = workspace.data.source(study)
        if (
            kept
            and kept.read is read
            and (kept.study.segmenting, kept.study.reading) == (study.segmenting, study.reading)
        ):
            if kept.study.replace(findings=study.findings) != study:
                return State(workspace, study, read, kept.source, kept.segments, kept.traits, self._seen)
            if kept.study != study:
                kept = copy.copy(kept)
                kept.study = study
            return kept
        study, source, segments = workspace.respondents(study)
        return State(workspace, study, read, source, segments, Traits(source.survey), self._seen)
