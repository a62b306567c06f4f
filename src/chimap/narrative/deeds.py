"""What some respondents do, in the two forms that sentences take."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from chimap.translation import mark, tr


class Act(Enum):
    """What completes "those who ...", and what completes "more likely ..."."""

    ANSWER = mark("answer {answer} to {question}"), mark("to answer {answer} to {question}")
    GIVE = mark("answer {answer}"), mark("to answer {answer}")
    CHOOSE = mark("choose {answer}"), mark("to choose {answer}")
    CHOOSE_FOR = mark("choose {answer} for {question}"), mark("to choose {answer} for {question}")
    MENTION = mark("mention {answer}"), mark("to mention {answer}")
    MENTION_IN = mark("mention {answer} in answer to {question}"), mark("to mention {answer} in answer to {question}")
    RANK = mark("rank {question} {answer}"), mark("to rank {question} {answer}")
    RATE = mark("rate {question} {answer}"), mark("to rate {question} {answer}")
    AGREE = mark("agree with {question}"), mark("to agree with {question}")
    DISAGREE = mark("disagree with {question}"), mark("to disagree with {question}")
    BELONG = mark("are in the segment {answer}"), mark("to be in the segment {answer}")


_WITHOUT_QUESTION = {Act.ANSWER: Act.GIVE, Act.RATE: Act.GIVE, Act.CHOOSE_FOR: Act.CHOOSE, Act.MENTION_IN: Act.MENTION}
_POOLED: Mapping[bool, str] = {
    False: mark("{verb}, or give a rare answer"),
    True: mark("{to_verb}, or give a rare answer"),
}


class Deed(NamedTuple):
    """An act, with its answer and its question as a sentence has them. If `is_pooled`, a rare answer counts too."""

    act: Act
    answer: str = ""
    question: str = ""
    is_pooled: bool = False

    @property
    def verb(self) -> str:
        """In the third person plural."""
        return self._worded(is_infinitive=False)

    @property
    def to_verb(self) -> str:
        return self._worded(is_infinitive=True)

    @property
    def alone(self) -> "Deed":
        """Without its question, where that can be named apart."""
        return self._replace(act=_WITHOUT_QUESTION.get(self.act, self.act))

    def _worded(self, is_infinitive: bool) -> str:
        words = tr(self.act.value[is_infinitive], answer=self.answer, question=self.question)
        return tr(_POOLED[is_infinitive], verb=words, to_verb=words) if self.is_pooled else words
