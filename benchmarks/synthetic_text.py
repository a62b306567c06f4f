"""Synthetic open answers with the statistics of real ones, for timing."""

import numpy as np
from simplemma.strategies import DefaultDictionaryFactory

_FUNCTION_WORDS = {
    "en": "the to and of is a it in I that for with not are be was have on but as more can or too very my no don't "
    "it's when there so they at some this from would all we were wasn't than about much should if",
    "es": "de la que el en y a los no se las del un por con una es para más muy lo me al pero como mi está hay son "
    "si ya todo sin también cuando porque había",
    "fr": "de la le et les des est un en à pas que une pour il je du dans très plus ne qui au c'est sur mais avec "
    "j'ai on trop n'est ce sont",
}


def synthetic_answers(
    n_answers: int, n_words: int = 20_000, mean_length: float = 12, seed: int = 0, language: str = "en"
) -> list[str]:
    """Answers in English, Spanish or French words, nearly all distinct.

    Content words are dictionary forms, inflections included, with Zipf's frequencies; 45% of the words are function
    words. There are capitals, punctuation, 200 set phrases, a slip in one content word out of 200, and 3% of
    non-answers. Lengths are skewed, from one word to about a hundred.
    """
    rng = np.random.default_rng(seed)
    forms = [form for form in DefaultDictionaryFactory().get_dictionary(language) if form.isalpha() and form.islower()]
    forms = rng.choice([form for form in forms if len(form) > 2], n_words + 200, replace=False).tolist()
    # Short words are the commoner ones.
    words = np.array(forms[:n_words], dtype=object)[np.argsort([len(f) + rng.normal(0, 3) for f in forms[:n_words]])]
    for rank, second in zip(rng.choice(min(n_words, 2_000), 200), forms[n_words:], strict=True):
        words[rank] += f" {second}"

    lengths = 1 + rng.negative_binomial(2, 2 / (mean_length + 1), n_answers)
    size = lengths.sum()
    tokens = _zipf(words, size, rng)
    for at in np.flatnonzero(rng.random(size) < 0.005):
        place = rng.integers(1, len(tokens[at]))
        tokens[at] = tokens[at][:place] + rng.choice(["", "e", "s", "r"]) + tokens[at][place + 1 :]
    function = rng.random(size) < 0.45
    tokens[function] = _zipf(np.array(_FUNCTION_WORDS[language].split(), dtype=object), function.sum(), rng)
    ends = np.cumsum(lengths)
    tokens[rng.random(size) < 0.05] += ","
    tokens[ends - 1] += rng.choice(np.array(["", ".", "!"], dtype=object), n_answers, p=[0.5, 0.45, 0.05])
    for at in (ends - lengths)[rng.random(n_answers) < 0.7]:
        tokens[at] = tokens[at].capitalize()

    answers = np.array([" ".join(answer) for answer in np.split(tokens, ends[:-1])], dtype=object)
    unanswered = rng.random(n_answers) < 0.03
    answers[unanswered] = rng.choice(["n/a", "Don't know", "-", "No comment"], unanswered.sum())
    return answers.tolist()


def _zipf(words: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    shares = 1 / (np.arange(len(words)) + 2.7)
    return words[rng.choice(len(words), size, p=shares / shares.sum())]
