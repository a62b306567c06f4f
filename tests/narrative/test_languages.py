"""Reports in other languages: the catalogues, the formats, and what a client reads."""

import json
import re
import runpy
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from string import Formatter
from threading import Barrier

import lxml.html
import numpy as np
import openpyxl
import pandas as pd
import pptx
import pytest
from babel.messages.pofile import read_po

from chimap import analyze, demo_survey
from chimap.analysis.wording import counted, p_text, percent, quote, series
from chimap.errors import ChimapError
from chimap.plot.web import VIEWER_MESSAGES
from chimap.translation import dated, languages, speaking, tr

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / ".ci" / "messages.py"))
QUICK = {"permutations": 39, "replicates": 0}
OTHERS = languages()[1:]


@pytest.fixture(scope="module")
def messages():
    return [message for message in SCRIPT["extract"]() if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def fields(text):
    return {(name, form) for _, name, form, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("language", OTHERS)
def test_every_message_is_translated_with_its_placeholders(language, messages):
    with (SCRIPT["FOLDER"] / f"{language}.po").open("rb") as file:
        catalogue = read_po(file)
    assert len(catalogue) == len(messages) > 700, "Run .ci/messages.py"
    for message in messages:
        found = catalogue.get(message.id, message.context)
        assert found and not found.fuzzy and all(forms(found.string)), message.id
        assert all(fields(form) == fields(forms(message.id)[0]) for form in forms(found.string)), message.id


def test_a_singular_has_no_plural_verb(messages):
    singulars = [message.id[0] for message in messages if message.pluralizable]
    assert len(singulars) > 20
    assert [text for text in singulars if re.search(r"{count:,} \w+ (who )?(were|are|have)\b", text)] == []


def test_the_viewer_says_only_what_is_listed():
    script = (SCRIPT["SOURCE"] / "export/html/templates/map/viewer.js").read_text("utf-8")
    assert set(re.findall(r'\.say\(\s*"([^"]*)"', script)) == set(VIEWER_MESSAGES)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "45%|12,345 people|0 maps|p = 0.012|“a ‘b’ {c}”|x, y and inglés|7 or 8|March 2024"),
        ("fr", "45~%|12~345 personnes|0 carte|p = 0,012|«~a “b” {c}~»|x, y et inglés|7 ou 8|mars 2024"),
        ("es", "45~%|12.345 personas|0 mapas|p = 0,012|«a “b” {c}»|x, y e inglés|7 u 8|marzo de 2024"),
    ],
)
def test_formats(language, expected):
    with speaking(language):
        found = [percent(0.45), counted(12345, "person", "people"), counted(0, "map"), p_text(0.012)]
        found += [quote(f"a {quote('b')} {{c}}"), series(["x", "y", "inglés"]), series("78", "or")]
        found.append(dated(date(2024, 3, 9), "%B %Y"))
    assert "|".join(found) == expected.replace("~", "\u00a0")


def test_a_language_stays_in_its_thread():
    together = Barrier(3)

    def word(language):
        with speaking(language):
            together.wait(30)
            found = tr("Findings")
            together.wait(30)
        return found, tr("Findings")

    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(word, ["fr", "es", "en"]))
    assert found == [("Résultats", "Findings"), ("Resultados", "Findings"), ("Findings", "Findings")]


def test_an_unknown_language_is_refused():
    with pytest.raises(ChimapError, match="report_language must be one of 'en', 'es', 'fr', not 'xx'"):
        analyze(demo_survey(), output=None, report_language="xx")


def clients_text(folder):
    page = lxml.html.parse(folder / "report.html").getroot()
    for data in page.xpath("//script[@type='application/json']"):
        viewer = json.loads(data.text)
        yield from (*viewer["sentences"], *viewer["words"].values())
        for plane in viewer["planes"]:
            yield from (*plane["notes"], *(name for name, _ in plane["legend"]))
            yield from (caption[0] for caption in plane["layouts"][-1]["captions"])
    yield from page.xpath("//body//text()[not(ancestor::script or ancestor::*[@lang='en'])]")
    yield from page.xpath("//@aria-label | //@alt | //@placeholder")
    for slide in pptx.Presentation(folder / "slides.pptx").slides:
        yield from slide.element.xpath(".//a:t/text()")
    for sheet in openpyxl.load_workbook(folder / "tables.xlsx", read_only=True).worksheets[1:]:
        if not re.fullmatch(r"Set aside|Questions|\d+ Spellings.*", sheet.title):
            rows = list(sheet.iter_rows(values_only=True))
            width = 3 if sheet.title in ("Libellés et bases", "Enunciados y bases") else None  # then come the doubts
            yield from (cell for row in rows for cell in row[:width] if isinstance(cell, str))


@pytest.mark.parametrize("language", ["fr", "es"])
def test_a_client_reads_no_english(language, messages, tmp_path):
    frame = demo_survey()
    users = " ".join(map(str, [*frame.columns, *pd.unique(frame.to_numpy().ravel())])).lower()
    frame["Day"] = np.resize(["2023-02-10", "2024-08-12"], len(frame))
    options = {"wave": "Day", "segments": 3, "slides": True, "synthetic": True, "title": "Titre"}
    analyze(frame, output=tmp_path, report_language=language, **options, **QUICK)
    text = " | ".join(" ".join(piece.split()) for piece in clients_text(tmp_path))
    literals = (part for m in messages for form in forms(m.id) for part, *_ in Formatter().parse(form))
    english = {part.strip(" .,:;()") for part in literals if len(re.findall("[A-Za-z]{2,}", part)) > 1}
    assert [part for part in english if part.lower() not in users and re.search(rf"\b{re.escape(part)}\b", text)] == []
    assert {"fr": "févr. 2023", "es": "ago 2024"}[language] in text
    assert f'<html lang="{language}">' in (tmp_path / "report.html").read_text("utf-8")
    results = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert {"Who", "When", "Weighting"} <= set(results["about"])
    assert all("Defined by" in portrait for portrait in results["segments"]["portraits"])


def test_a_study_changes_language_and_users_text_does_not(tmp_path):
    """Its answers are messages of the catalogue, or look like templates. Synthetic."""
    random = np.random.default_rng(0)
    first = random.integers(3, size=300)
    frame = pd.DataFrame({"Findings": np.array(["Left", "{count} 1,5%", "Main findings"])[first]})
    frame["Spend"] = (40 * first + random.uniform(0, 90, 300)).round(1)
    frame.to_csv(tmp_path / "a.csv", index=False)
    analyze(tmp_path / "a.csv", output=tmp_path / "en", method="ca", questions=["Findings", "Spend"], **QUICK)
    analyze(tmp_path / "en" / "study.toml", output=tmp_path / "fr", report_language="French")
    again = analyze(tmp_path / "fr" / "study.toml", output=None)
    english, french = (json.loads((tmp_path / code / "results.json").read_text("utf-8")) for code in ("en", "fr"))
    assert english["analyses"][0]["title"] == "Findings by Spend"
    assert french["analyses"][0]["title"] == again.analyses[0].title == "Findings selon Spend"
    ours, theirs = ([row for each in r["questions"] for row in each["table"]["rows"]] for r in (english, french))
    assert [(row["key"], row["values"]) for row in ours] == [(row["key"], row["values"]) for row in theirs]
    assert [row["label"] for row in ours[:3]] == [row["label"] for row in theirs[:3]]
    assert any(row["label"][1].startswith("Moins de ") for row in theirs)
