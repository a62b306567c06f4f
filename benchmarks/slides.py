"""What slides add to a report: seconds of CPU for the usual deck, and for a slide on every question.

Run: python benchmarks/slides.py
"""

import tempfile
import time
from pathlib import Path

import chimap
from chimap.analysis.study.model import Slides
from chimap.export.slides import open_template, write_slides
from chimap.narrative.compose import compose
from chimap.narrative.deck import slides_of

DECKS = {"The usual deck": [], "Every question, with its groups": ["question", "groups"]}


def main() -> None:
    document = compose(chimap.analyze(chimap.demo_survey(), output=None, permutations=99, replicates=50))
    for name, deck in DECKS.items():
        with tempfile.TemporaryDirectory() as folder:
            start, template = time.process_time(), open_template("", {})
            write_slides(slides_of(document, Slides.read({"deck": deck})), template, "", Path(folder, "slides.pptx"))
            print(f"{name}: {len(template.presentation.slides)} slides in {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
