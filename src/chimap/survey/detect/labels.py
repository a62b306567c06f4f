"""Columns whose file or form lists the options. A label is a real answer unless it, or the file, says otherwise."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from chimap.errors import listing
from chimap.lexicon import coded_apart, is_off_scale, non_answers_among, plain
from chimap.survey.detect.profile import Profile
from chimap.survey.detect.strays import sentinels
from chimap.variables.question import Kind, Question


def _is_letter(text: str) -> bool:
    """Whether a label only marks a step. In a script without capitals, one character may be a word."""
    return len(text) <= 1 and (text.islower() or not text.isalpha())


@dataclass(frozen=True, eq=False)
class Labels:
    """The labels and codes of one column, or of a grid."""

    profile: Profile

    @cached_property
    def stated(self) -> dict[str, None]:
        """The labels, in the file's order."""
        columns = self.profile.columns
        return dict.fromkeys(label for column in columns for label in column.order or column.labels.values())

    @cached_property
    def codes(self) -> dict[str, float]:
        """Each answer's code, where that is a number. A form that names its options numbers them by their order."""
        coded = {answer: code for column in self.profile.columns for answer, code in column.codes.items()}
        return coded or {label: float(place) for place, label in enumerate(self.stated, 1)}

    @cached_property
    def answers(self) -> list[str]:
        """The labels, then the values that have none."""
        unlabelled = (answer for answer in self.profile.tally if answer not in self.stated)
        return [*self.stated, *sorted(unlabelled, key=lambda answer: (self.codes.get(answer, 0), answer))]

    @cached_property
    def apart(self) -> set[str]:
        return coded_apart(self.codes)

    @cached_property
    def non_answers(self) -> set[str]:
        """Those that the columns know by their labels, and values without a label that say so or lie far off."""
        found = {answer for column in self.profile.columns for answer in column.non_answers}
        found.update(non_answers_among([a for a in self.answers if a not in self.stated and a not in self.codes]))
        coded = {answer: self.codes[answer] for answer in self.answers if answer in self.codes and answer not in found}
        return found.union(answer for answer in sentinels(coded, self.profile) if answer not in self.stated)

    @cached_property
    def valid(self) -> list[str]:
        return [answer for answer in self.answers if answer not in self.non_answers]

    @cached_property
    def bare(self) -> dict[str, float]:
        """The answers that are only a number, and that number: "3", "3 days", "Box 3", or a code with no words."""
        frames = {
            a: re.sub(r"(?:-|^\+)?\d+(?:\.\d+)?", "#", a, count=1).rstrip("s") for a in self.valid if a in self.stated
        }
        uses = Counter(frames.values())
        found = {answer: self.codes[answer] for answer in self.valid if answer not in frames and answer in self.codes}
        letters = [answer for answer in frames if _is_letter(plain(answer)) and answer in self.codes]
        for answer, frame in frames.items():
            number = re.search(r"(?:(?<!\w)-)?\d+(?:\.\d+)?", answer)
            if number and not re.search(r"\d", frame) and (uses[frame] > 2 or not re.search(r"[\w+<>]", frame)):
                found[answer] = float(number[0])
            elif answer in letters and (2 * len(letters) > len(frames) or not plain(answer)):
                found[answer] = self.codes[answer]
        return found

    @cached_property
    def worded(self) -> list[str]:
        return [answer for answer in self.valid if answer not in self.bare]

    def question(self, kind: Kind, options: Sequence[str], reason: str, left_out: Collection[str] = ()) -> Question:
        """A reading. Files label every kind of non-answer on every variable, so only those that occur are listed."""
        given = [answer for answer in self.answers if answer in self.profile.tally]
        non_answers = tuple(answer for answer in given if answer in self.non_answers or answer in left_out)
        guessed = [answer for answer in non_answers if answer not in self.non_answers and not is_off_scale(answer)]
        return replace(
            self.profile.base,
            kind=kind,
            options=() if kind is Kind.NUMBER else (*options, *non_answers),
            non_answers=non_answers,
            reason=self.profile.first.reason or reason,
            doubt=f"Read as beside the {kind}, with no score: {listing(guessed, 4)}." if guessed else None,
        )
