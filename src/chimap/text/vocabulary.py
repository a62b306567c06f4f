"""From counts to the terms that are kept, and from answers to their table."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Floats, Integers
from chimap.algebra.parallel import thread_map
from chimap.errors import ChimapError
from chimap.text.counts import Counts, PairSums
from chimap.text.dictionary import Dictionary
from chimap.text.lexicon import Action, Lexicon
from chimap.text.phrases import choose_phrases, find_phrases, split_compounds
from chimap.text.rules import Role, Rules, spell
from chimap.text.stream import Piece, Stream
from chimap.text.tokens import NUMBER

# The word of every form that is not counted.
_NO_WORD = 0


def default_min_count(word_uses: Integers) -> int:
    """The least threshold that is at least √N / 5.5, rounded, where N counts the occurrences that it keeps.

    That is 5 for 900 occurrences and 10 for 3,000, as in the paper on MFA-GALT.
    """
    uses = np.sort(word_uses)
    kept = np.append(np.cumsum(uses[::-1])[::-1], 0)
    thresholds = np.arange(1, np.sqrt(kept[0]) + 2, dtype=int)
    wanted = np.round(np.sqrt(kept[np.searchsorted(uses, thresholds)]) / 5.5)
    return int(thresholds[np.argmax(thresholds >= wanted)])


class Vocabulary:
    """The terms learned from counts. A term is a word or a phrase, negated or not.

    Units number the words, then the phrases; term 2u is unit u, and term 2u + 1 its negation. A phrase that is also
    written solid is counted under that word.
    """

    def __init__(self, counts: Counts, rules: Rules, min_count: int | None) -> None:
        self.counts, self.rules = counts, rules
        uses = counts.uses.sum(axis=1)
        content: dict[str, int] = {}
        function: dict[str, int] = {}
        for form, role, count in zip(counts.forms, counts.roles.tolist(), uses.tolist(), strict=True):
            if count:
                (function if role else content)[form] = count
        self.lexicon = Lexicon(content, function, rules)
        # Sorted, so that ties are settled alike however the answers were cut into blocks.
        keys = sorted(set(self.lexicon.words.values()) - self.lexicon.dropped.keys())
        self._keys = ["", *keys]
        self._numbers = {key: number for number, key in enumerate(keys, 1)}
        self._word_of = self._number_words(counts.forms, counts.roles)
        size = len(self._keys)

        word_uses = np.bincount(self._word_of, uses, size).astype(np.int64)
        weak = [self._numbers[form] for form in rules.weak_words - rules.corrections.keys() if form in self._numbers]
        word_uses[[_NO_WORD, *weak]] = 0
        self._weak = set(weak)
        self.min_count = default_min_count(word_uses) if min_count is None else min_count

        compounds = self._compounds(word_uses)
        may_pair = word_uses >= self.min_count
        may_pair[[word for pair in compounds for word in pair]] = True
        pairs = counts.pairs.unpack(among=may_pair[self._word_of])
        of_words = pairs._replace(first=self._word_of[pairs.first], second=self._word_of[pairs.second])
        # One writer's missing space, unless the dictionary has it, makes no compound. It still joins a phrase.
        is_listed = Dictionary(rules.language).lemma
        settled = {pair: word for pair, word in compounds.items() if word_uses[word] > 1 or is_listed(self._keys[word])}
        self._phrases = choose_phrases(of_words, word_uses, self.min_count, settled)
        units = [compounds.get(divmod(key, size), unit) for unit, key in enumerate(self._phrases.tolist(), size)]
        self._unit_of_phrase = np.array(units, np.int64)
        at, phrase = find_phrases(of_words.first, of_words.second, self._phrases, size)
        pairs = pairs.take(at)

        # Every way in which a term was written: its forms alone, then its pairs.
        alone = counts.uses.copy()
        np.subtract.at(alone, (pairs.first, pairs.negation), pairs.uses)
        np.subtract.at(alone[:, 0], pairs.second, pairs.uses)
        forms, negations = np.nonzero(alone)
        absent = np.full(len(forms), -1)
        self._writings = np.concatenate(
            [
                [2 * self._word_of[forms] + (negations > 0), alone[forms, negations], negations, forms, absent, absent],
                [
                    2 * self._unit_of_phrase[phrase] + (pairs.negation > 0),
                    pairs.uses,
                    pairs.negation,
                    *pairs[:2],
                    pairs.link,
                ],
            ],
            axis=1,
        ).T
        term_uses = np.bincount(self._writings[:, 0], self._writings[:, 1], 2 * (size + len(self._phrases)))
        term_uses[[2 * _NO_WORD, 2 * _NO_WORD + 1, *(2 * word for word in weak)]] = 0
        self._name_terms(term_uses)

    def tabulate(self, stream: Stream) -> sparse.csr_array:
        """The sparse table of answers by terms."""
        same_forms = stream.forms is self.counts.forms
        word_of = self._word_of if same_forms else self._number_words(stream.forms, stream.roles)
        size = len(self._keys)

        def tabulate_piece(piece: Piece) -> sparse.csr_array:
            units = word_of[piece.forms]
            linked = np.flatnonzero(piece.links >= 0)
            at, phrase = find_phrases(units[linked], units[linked + 1], self._phrases, size)
            units[linked[at]], units[linked[at] + 1] = self._unit_of_phrase[phrase], _NO_WORD
            columns = self._column_of[2 * units + (piece.negations > 0)]
            kept = np.flatnonzero(columns >= 0)
            columns, starts = columns[kept], np.searchsorted(kept, piece.starts).astype(np.int32)
            shape = len(starts) - 1, len(self.terms)
            # NumPy sorts all the cells far sooner than SciPy sorts each row.
            kind: type[np.integer] = np.int32 if shape[0] * shape[1] < 2**31 else np.int64
            rows: Integers = (np.arange(shape[0]) * shape[1]).astype(kind).repeat(np.diff(starts))
            columns = (np.sort(rows + columns) - rows).astype(np.int32, copy=False)
            table = sparse.csr_array((np.ones(len(kept), np.int64), columns, starts), shape=shape)
            table.sum_duplicates()
            return table

        return sparse.vstack(thread_map(tabulate_piece, stream.pieces), format="csr")

    def phrases(self) -> dict[str, list[str]]:
        """For each word, the phrases that it is part of. A compound that is mostly written solid is none."""
        size, found = len(self._keys), defaultdict[str, list[str]](list)
        for key, unit in zip(self._phrases.tolist(), self._unit_of_phrase.tolist(), strict=True):
            whole, *parts = self._column_of[2 * np.array([unit, *divmod(key, size)])].tolist()
            for part in dict.fromkeys(parts) if whole >= 0 and (unit >= size or " " in self.terms.index[whole]) else ():
                if part >= 0:
                    found[self.terms.index[part]].append(self.terms.index[whole])
        return dict(found)

    def merges(self) -> pd.DataFrame:
        """Every form that is not counted as it was written: what became of it, and why."""
        dictionary = Dictionary(self.rules.language)
        rows: Counter[tuple[str, str, str, str]] = Counter()
        for term, uses, negation, first, second, link in self._writings.tolist():
            form = self.counts.forms[first]
            written = self._spell(negation, first, second, link, corrected=False)
            right, why = self.lexicon.respelled.get(form, (form, None)) if second < 0 else (form, None)
            column = self._column_of[term]
            label = self.terms.index[column] if column >= 0 else ""
            if column < 0:
                why = why or self._why_dropped(term, form, int(self.counts.roles[first]))
            elif second >= 0:
                why = Action.COMPOUND if term < 2 * len(self._keys) else Action.PHRASE
            elif not why and written != label:
                why = Action.SYNONYM if self.lexicon.lemma(form, dictionary) in self.lexicon.synonyms else Action.LEMMA
                why = Action.NEGATION if negation else why
            if why:
                rows["(numbers)" if form == NUMBER else written, why.value, right if right != form else "", label] += (
                    uses
                )
        for text, uses in self.counts.non_answers.items():
            rows[text, Action.NON_ANSWER.value, "", ""] = uses
        table = pd.DataFrame(
            [(*row, uses) for row, uses in rows.items()], columns=["form", "action", "read_as", "term", "count"]
        )
        return table.sort_values(["action", "count", "form"], ascending=[True, False, True], ignore_index=True)

    def _compounds(self, word_uses: Integers) -> dict[tuple[int, int], int]:
        """Only those that may reach the threshold are tried: the solid word or the pair has a good part of it."""
        forms, (keys, uses), least = self.counts.forms, self.counts.pairs, self.min_count / 3
        numbers = self._numbers | dict(zip(forms, self._word_of.tolist(), strict=True))
        solid = {forms[code] for code in np.flatnonzero(word_uses[self._word_of] >= least).tolist()}
        frequent = PairSums(keys[uses >= least], uses[uses >= least]).unpack()
        for first, second in zip(frequent.first.tolist(), frequent.second.tolist(), strict=True):
            ends = forms[second], self._keys[self._word_of[second]]
            solid.update(filter(numbers.get, (forms[first] + joint + end for end in ends for joint in ("", "-"))))
        return split_compounds(sorted(solid), numbers)

    def _why_dropped(self, term: int, form: str, role: int) -> Action | None:
        """Punctuation and negations need no mention."""
        if role == Role.NEGATION or not any(map(str.isalnum, form)):
            return None
        if role != Role.CONTENT or (term % 2 == 0 and term // 2 in self._weak):
            return Action.NUMBER if form == NUMBER else Action.FUNCTION_WORD
        return self.lexicon.dropped.get(self.lexicon.words[form], Action.RARE)

    def _number_words(self, forms: list[str], roles: Integers) -> Integers:
        dictionary, known, number = Dictionary(self.rules.language), self.lexicon.words.get, self._numbers.get
        return np.array(
            [
                _NO_WORD if role else number(known(form) or self.lexicon.word(form, dictionary), _NO_WORD)
                for form, role in zip(forms, roles.tolist(), strict=True)
            ]
        )

    def _name_terms(self, term_uses: Floats | Integers) -> None:
        """Show each frequent term as it was most often written."""
        spellings: defaultdict[int, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
        frequent = self._writings[term_uses[self._writings[:, 0]] >= self.min_count]
        for term, uses, negation, first, second, link in frequent.tolist():
            spellings[term][self._spell(negation, first, second, link, corrected=True)] += uses
        if not spellings:
            raise ChimapError(
                f"No word is used at least {self.min_count} time{'s' * (self.min_count > 1)}, once function words and "
                "non-answers are set aside. Check that these are open answers, or lower min_count."
            )
        labels = {term: min(ways, key=lambda way: (-ways[way], len(way), way)) for term, ways in spellings.items()}
        totals: Counter[str] = Counter()
        for term, label in labels.items():
            totals[label] += int(term_uses[term])
        self.terms = pd.Series(totals, name="count").sort_index().rename_axis("word")
        self._column_of = np.full(len(term_uses), -1, np.int32)
        self._column_of[list(labels)] = self.terms.index.get_indexer(pd.Index(list(labels.values())))

    def _spell(self, negation: int, first: int, second: int, link: int, corrected: bool) -> str:
        shown, forms = self.lexicon.shown if corrected else str, self.counts.forms
        if second < 0 and not negation:
            return shown(forms[first])
        following = [self.rules.links[link], shown(forms[second])] if second >= 0 else []
        return spell([self.rules.negations[negation], shown(forms[first]), *following])
