"""Whether a name is a whole phrase of its wording, and the marks that show where it is not."""

from collections.abc import Iterator

from chimap.lexicon.shortening import grammar
from chimap.lexicon.shortening.cuts import ELLIPSIS
from chimap.lexicon.shortening.grammar import Clause, Part
from chimap.lexicon.shortening.questionnaire import BLANK, LONGEST_LABEL, Questionnaire, Wording
from chimap.lexicon.vocabulary import words
from chimap.lexicon.words import plain

_GOING_ON = (Part.JOINS, Part.LINK, Part.OF)
_FEWEST_ROOTS = 3
"""A last clause with so many words that say something needs none of those before it."""
_FEWEST_WORDS = 3
"""A shorter name keeps a word that was cut, which may be most of what it says."""


def is_whole(questionnaire: Questionnaire, short: str, full: str) -> bool:
    """Whether a short name says all of a longer one's last clause, and reads as a phrase."""
    if len(full) <= LONGEST_LABEL or full.endswith(ELLIPSIS) or ": " in short:
        return False
    main = [clause for clause in questionnaire.clauses(Wording(full)) if not clause.is_aside]
    if not main or (len(main) > 1 and len(main[-1].roots) < _FEWEST_ROOTS):
        return False
    goes_on = len(main) > 1 and main[-1].words[0].part in _GOING_ON
    return not goes_on and plain(short) in _readings(main[-1], questionnaire.language)


def _readings(clause: Clause, language: str) -> Iterator[str]:
    """The clause; the same without its examples, or as a noun; and a noun phrase that follows its opening."""
    bare = grammar.without_fillers(clause, language)
    said = grammar.reworded(bare, language)
    said = said if said != bare or clause.plain.startswith(bare.plain) else clause
    yield from (clause.plain, said.plain)
    rest = grammar.without_opening(said, language)
    if (parts := [word.part for word in rest.words])[:1] == [Part.ARTICLE] and Part.HELPER not in parts:
        yield rest.plain


def excerpt(questionnaire: Questionnaire, name: str, room: int) -> str:
    """What says most of a name in `room` characters, with an ellipsis where it breaks into a clause."""
    short = name if len(name) <= room else questionnaire.fitted(name, room - 2 * len(ELLIPSIS))
    if short == name or not (kept := plain(short).split()) or is_whole(questionnaire, short, name):
        return short
    said = [clause.plain.split() for clause in questionnaire.clauses(Wording(name))]
    opens, closes = any(run[:1] == kept[:1] for run in said), any(run[-1:] == kept[-1:] for run in said)
    opens = opens and (kept[0] == said[0][0] or grammar.part_of(kept[0], questionnaire.language) not in _GOING_ON)
    if not opens and short not in name:
        short = short[0].lower() + short[1:]
    return ELLIPSIS * (not opens) + short + ELLIPSIS * (not closes or name.endswith(ELLIPSIS))


def as_stem(questionnaire: Questionnaire, heading: str) -> str:
    """What some items stand under, with an ellipsis if they finish its sentence: "Where would you place…"."""
    last = questionnaire.clauses(Wording(heading))[-1:]
    if not last or not heading[-1].isalpha() or BLANK in heading:
        return heading
    first, final = last[0].words[0].part, last[0].words[-1].part
    lacks_object = first in (Part.ASKS, Part.HELPER) and len(last[0].roots) < 2
    return heading + ELLIPSIS * (lacks_object or final in (*_GOING_ON, Part.ARTICLE))


def with_cut_marked(questionnaire: Questionnaire, name: str, label: str) -> str:
    """A name with an ellipsis after its last whole word, if it breaks off or ends as a `label` that its file cut."""
    (*_, last), ending = ("", *plain(name.rpartition(" ")[2]).split()), plain(label).split()[-2:]
    if last not in ending or not label.rstrip()[-1].isalnum():
        return name + ELLIPSIS * (name.endswith(f" {last}") and bool(words("wording.never_last").fullmatch(last)))
    is_stump = last == ending[-1] and last.isalpha() and last not in questionnaire.whole_words
    kept = name.rpartition(" ")[0] if is_stump and len(name.split()) >= _FEWEST_WORDS else name
    return kept.rstrip(" ,;:.") + ELLIPSIS
