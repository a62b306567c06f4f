"""What sentences and tables call a question, an item or a box."""

import re
from collections import Counter
from functools import cached_property

from chimap.analysis.study.model import BY_FILE
from chimap.analysis.wording import STATEMENT, quote
from chimap.lexicon import plain
from chimap.lexicon.shortening import ELLIPSIS, Questionnaire, tidy
from chimap.lexicon.steps import has
from chimap.survey import Survey
from chimap.survey.detect.naming import has_wording, is_code, questionnaire_of
from chimap.translation import labelled, later, spoken, tr
from chimap.variables import Key, Kind, Question

_IDENTIFIER = re.compile(r"[A-Z]{2,}[a-z]{3,}\w*|\w+_\w+")


class Names:
    """The names of a survey's parts, each of which must be clear beside all the others."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._questions = {question.name: question for question in survey.questions}
        self._uses = Counter(name for q in survey.select() for name in {q.title(key) for key in q.keys})

    @cached_property
    def questionnaire(self) -> Questionnaire:
        return questionnaire_of(self.survey.questions)

    def subject(self, part: Key) -> str:
        """What to call a question or an item. An item of a few words means little without its question."""
        if part.variable == BY_FILE:
            return tr("File")
        question = self.survey[part.variable]
        if not part.item and not part.option:
            return self.title(question)
        name = self.part(part)
        if part.item and part.option:
            return labelled(self.part(part._replace(option="")), self.timed(part._replace(item=""), part.option))
        if self.stands_alone(question, name):
            return name
        # The ends of a scale tell a reader more than its code does.
        ends = question.valid_options[:1] + question.valid_options[-1:]
        if question.kind is Kind.SCALE and not has_wording(question) and not any(map(is_code, (name, *ends))):
            return f"{name} ({tr('{start} to {end}', start=quote(ends[0]), end=quote(ends[-1]))})"
        return labelled((self.title(question) if has_wording(question) else question.name).rstrip("?:"), name)

    def part(self, part: Key) -> str:
        """An item or a box, without its question."""
        return self.timed(part, self.survey[part.variable].title(part))

    def timed(self, key: Key, name: str) -> str:
        """An answer's name, with the period of its base if that is not all the fieldwork."""
        periods = self.survey.variable(key.variable).periods if key.variable in self._questions else {}
        first, last = map(spoken, periods.get(key, ("", "")))
        if first and last:
            period = first if first == last else tr("{start} to {end}", start=first, end=last)
            return f"{name} ({period})"
        if last:
            return tr("{name} (up to {last})", name=name, last=last)
        return tr("{name} (from {first})", name=name, first=first) if first else name

    def term(self, part: Key) -> str:
        """`subject`, as a phrase."""
        return later(self.subject, part)

    def title(self, question: Question) -> str:
        return tidy(question.title(Key(question.name)))

    def reads_well(self, key: Key) -> bool:
        """Whether what a key belongs to has a whole name in words, as "q7_2", "HHSize" and "2" are not."""
        if (question := self._questions.get(key.variable)) is None or question.is_written:
            return True
        name = question.title(key if key in question.keys else key._replace(option=""))
        is_named = any(map(str.isalpha, name)) and not _IDENTIFIER.fullmatch(name) and not name.endswith(ELLIPSIS)
        # Under a worded question, "PP" and "MI5" are names.
        return is_named and ((name != self.title(question) and has_wording(question)) or not is_code(name))

    def stands_alone(self, question: Question, name: str) -> bool:
        """Whether the name of an item or a box would gain nothing from its question's."""
        is_worded = any(map(str.isalpha, name)) and self._uses[name] == 1
        # "Agree" says what was asked of a statement, as "Comfortable" does not.
        is_statement = len(name.split()) >= STATEMENT and (question.kind is not Kind.SCALE or _is_agreed(question))
        return is_worded and (is_statement or not has_wording(question))


def _is_agreed(question: Question) -> bool:
    return any(has("agreement", plain(text)) for text in (question.wording, *question.valid_options))
