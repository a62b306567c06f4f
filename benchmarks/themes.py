"""Proposing themes and coding every answer, against embedding every answer and clustering them.

    python benchmarks/themes.py [answers] [model]

Both sides use the same model, which is loaded beforehand. It needs the extra `themes`.
"""

import sys
import time

from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
from synthetic_text import synthetic_answers

import chimap
from chimap.themes.meaning import MULTILINGUAL

THEMES = 25


def main(size: int = 20_000, name: str = MULTILINGUAL) -> None:
    answers, model = synthetic_answers(size), SentenceTransformer(name)
    coder = chimap.ThemeCoder(THEMES, model=name)
    coder.fit(["the price", "the noise"] * 5)

    start = time.perf_counter()
    themes = coder.fit_transform(answers)
    ours, start = time.perf_counter() - start, time.perf_counter()
    clusters = KMeans(THEMES, n_init=1, random_state=0).fit_predict(model.encode(answers, batch_size=64))
    theirs = time.perf_counter() - start

    assert themes.shape == (size, THEMES) and len(set(clusters)) == THEMES
    print("| Synthetic answers | chimap | Embedding and k-means | Ratio |\n|--:|--:|--:|--:|")
    print(f"| {size:,} | {ours:.1f} s | {theirs:.1f} s | {theirs / ours:.0f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
