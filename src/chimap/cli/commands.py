"""The commands and their options. The work is imported only when one runs, so that help is instant."""

from pathlib import Path
from typing import Annotated, Any

import typer

from chimap.analysis.method_names import METHODS
from chimap.errors import ChimapError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
Many = list[str] | None


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="The samples of one survey, or a study.toml.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="DIR", help="The report's folder.")]
Codebook = Annotated[list[Path] | None, _option("--codebook", "FILE", "A corrected codebook, or a data dictionary.")]
Encoding = Annotated[str | None, _option("--encoding", "NAME", "The text's encoding, if it is misread.")]
Sheet = Annotated[str | None, _option("--sheet", "NAME", "A workbook's sheet.")]
Long = Annotated[
    Many, _option("--long", "Q", "With a row for each: the person's column, then the product's; \"\" if not.")
]
Grid = Annotated[Many, _option("--grid", "Q", "A question to join into one grid of brands by attributes.")]
Swap = Annotated[Many, _option("--swap", "Q", "A grid whose brands were read as its attributes.")]
Themes = Annotated[Many, _option("--themes", "Q", 'Code an open question into themes; "" for none.')]
ThemeCount = Annotated[int | None, _option("--n-themes", "N", "The most themes; by default 25.")]
Coded = Annotated[str | None, _option("--coded", "FILE-or-Q", "Coded answers to learn the themes from.")]
ThemeModel = Annotated[str | None, _option("--theme-model", "NAME-or-DIR", 'The model of meaning, or "none".')]
Title = Annotated[str | None, _option("--title", "TEXT", "The report's title.")]
ReportLanguage = Annotated[str | None, _option("--report-language", "CODE", "The report's language: en, fr or es.")]
Axes = Annotated[int | None, _option("--axes", "N", "How many axes to keep; by default 5.")]
Permutations = Annotated[int | None, _option("--permutations", "N", "For the test; by default 999, and 0 for none.")]
Replicates = Annotated[int | None, _option("--replicates", "N", "For the ellipses; by default 1000, and 0 for none.")]
Slides = Annotated[bool, typer.Option("--slides", help="Also write slides.pptx.")]
Template = Annotated[Path | None, _option("--template", "FILE", "A .pptx or .potx whose look the slides take.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"chimap {version('chimap')}")
        raise typer.Exit


@app.callback()
def chimap(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Correspondence analysis of surveys: from the exported file to maps that can be trusted."""


@app.command()
def demo(
    output: Output = None, slides: Slides = False, template: Template = None, report_language: ReportLanguage = None
) -> None:
    """The whole job on a synthetic survey, in chimap-demo."""
    from chimap.cli.reports import make_demo

    make_demo(
        output or Path("chimap-demo"),
        {"slides": slides or None, "template": template, "report_language": report_language},
    )


@app.command("open")
def open_app(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE...]", help="The samples of one survey, or a study.toml.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="By default, a free one.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """See the survey, correct it and map it, in the browser."""
    from chimap.cli.opening import open_in_browser

    open_in_browser(files or [], port, not no_browser)


@app.command()
def analyze(
    files: Files,
    output: Output = None,
    codebook: Codebook = None,
    method: Annotated[Many, _option("--method", "NAME", f"One of {', '.join(METHODS)}.")] = None,
    question: Annotated[Many, _option("--question", "Q", "A question that makes the map.")] = None,
    text: Annotated[Many, _option("--text", "Q", "An open question; each gets its own map.")] = None,
    context: Annotated[Many, _option("--context", "Q", "A score or closed question to map the words by.")] = None,
    group: Annotated[Many, _option("--group", "NAME=Q", "For mfa: a question, in its group.")] = None,
    supplementary: Annotated[Many, _option("--supplementary", "Q", "Place it without making the map.")] = None,
    by: Annotated[Many, _option("--by", "Q", 'Compare its groups throughout; "(file)" compares files.')] = None,
    wave: Annotated[Many, _option("--wave", "Q", 'The waves to compare: a column, dates, or "(file)".')] = None,
    wave_name: Annotated[Many, _option("--wave-name", "NAME", "The wave of each file, in turn.")] = None,
    period: Annotated[Many, _option("--period", "NAME", "Cut dates by year, quarter, month, week or day.")] = None,
    among: Annotated[Many, _option("--among", "Q=ANSWER", "Only these respondents, or the class to map.")] = None,
    weight: Annotated[Many, _option("--weight", "Q", 'The weight; "" for none.')] = None,
    strata: Annotated[Many, _option("--strata", "Q", 'The strata of the sample; "" for none.')] = None,
    psu: Annotated[Many, _option("--psu", "Q", 'Its clusters, or primary sampling units; "" for none.')] = None,
    long: Long = None,
    grid: Grid = None,
    swap: Swap = None,
    focus: Annotated[Many, _option("--focus", "BRAND", "Also turn the brand map to this one.")] = None,
    language: Annotated[Many, _option("--language", "CODE-or-Q", "One for each file, or their column.")] = None,
    translate: Annotated[Many, _option("--translate", "FROM=TO", "An answer that translates another.")] = None,
    themes: Themes = None,
    n_themes: ThemeCount = None,
    coded: Coded = None,
    theme_model: ThemeModel = None,
    min_count: Annotated[Many, _option("--min-count", "[CODE=]N", "The fewest uses of a word.")] = None,
    min_share: Annotated[float | None, _option("--min-share", "SHARE", "Rarer categories are passive.")] = None,
    respondents: Annotated[bool, typer.Option("--respondents", help="Also write respondents.csv.")] = False,
    save_data: Annotated[Path | None, _option("--save-data", "FILE", "Save the data with new variables.")] = None,
    clusters: Annotated[str | None, _option("--clusters", "N-or-auto", "Cluster on each map, and segment.")] = None,
    segments: Annotated[str | None, _option("--segments", "N-or-auto", "Segment them, for chimap assign.")] = None,
    segment_on: Annotated[Many, _option("--segment-on", "Q", "A question that makes the segments.")] = None,
    relative: Annotated[bool, typer.Option("--relative", help="Segment on ratings less each person's mean.")] = False,
    axes: Axes = None,
    permutations: Permutations = None,
    replicates: Replicates = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    title: Title = None,
    report_language: ReportLanguage = None,
    slides: Slides = False,
    template: Template = None,
    scheduler: Annotated[str | None, _option("--scheduler", "ADDRESS", "Sum on this Dask scheduler.")] = None,
) -> None:
    """Survey files, or a study.toml, to a report in chimap-report.

    With no option, chimap chooses the analyses. Q is a column's name, or its number from 1. For several, repeat the
    option or give a range, such as 2-19.
    """
    from chimap.cli.reports import default_folder, make_report

    options = {
        "method": _one("--method", method, "List several analyses in study.toml."),
        "codebook": codebook,
        "questions": question,
        "text": text,
        "context": context,
        "groups": _pairs("--group", group),
        "supplementary": supplementary,
        "by": by,
        "wave": _one("--wave", wave, "To name the wave of each file, give --wave-name for each."),
        "wave_names": wave_name,
        "period": _one("--period", period, "Choose one."),
        "among": _pairs("--among", among),
        "weight": _one("--weight", weight, "Choose one."),
        "strata": _one("--strata", strata, "Choose one."),
        "psu": _one("--psu", psu, "Give the first stage's units."),
        "long": long,
        "grid": grid,
        "swap": swap,
        "focus": _one("--focus", focus, "List several analyses in study.toml."),
        "language": language,
        "translate": {answer: targets[-1] for answer, targets in _pairs("--translate", translate).items()},
        **_themes(themes, n_themes, coded, theme_model),
        "min_count": _min_counts(min_count or []),
        "min_share": min_share,
        "slides": slides or None,
        "template": template,
        "respondents": respondents or None,
        "save_data": save_data,
        "clusters": clusters if clusters in (None, "auto") else _whole("--clusters", str(clusters)),
        "segments": segments if segments in (None, "auto") else _whole("--segments", str(segments)),
        "segment_on": segment_on,
        "relative": relative or None,
    }
    shared = {"axes": axes, "permutations": permutations, "replicates": replicates, "title": title}
    shared["report_language"] = report_language
    make_report(files, output or default_folder(files), {**options, **shared, **_reading(sheet, encoding)}, scheduler)


@app.command()
def assign(
    report: Annotated[Path, typer.Argument(metavar="REPORT_DIR", help="A report with segments, or its segments.json.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The answers of the people to place.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .csv, .sav, .dta, .xlsx or .parquet.")
    ],
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Place people in a report's segments: their file, with a column "segment" added."""
    from chimap.cli.assignment import assign_file

    assign_file(report, file, output, _reading(sheet, encoding))


@app.command()
def inspect(
    files: Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print the reading as JSON.")] = False,
    codebook: Codebook = None,
    long: Long = None,
    grid: Grid = None,
    swap: Swap = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """How the file is read, and why."""
    from chimap.cli.inspection import inspect

    inspect(files, _reading(sheet, encoding) | _grids(long, grid, swap), codebook, as_json)


@app.command()
def codebook(
    files: Files,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The workbook.")] = Path(
        "codebook.xlsx"
    ),
    codebook: Codebook = None,
    themes: Themes = None,
    n_themes: ThemeCount = None,
    coded: Coded = None,
    theme_model: ThemeModel = None,
    long: Long = None,
    grid: Grid = None,
    swap: Swap = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """The reading as a workbook, to correct and give back with --codebook."""
    from chimap.cli.inspection import make_codebook

    settings = _reading(sheet, encoding) | _grids(long, grid, swap)
    make_codebook(files, settings, codebook, output, _themes(themes, n_themes, coded, theme_model))


@app.command()
def ca(
    file: Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV file or workbook of crosstabs.")],
    output: Output = None,
    table: Annotated[Many, _option("--table", "N-or-TITLE", "A table of the file; by default the first five.")] = None,
    banner: Annotated[Many, _option("--banner", "NAME", "A group of columns; by default all.")] = None,
    rows: Annotated[Many, _option("--supplementary-row", "LABEL", "Place it without making the map.")] = None,
    columns: Annotated[Many, _option("--supplementary-column", "LABEL", "The same for a column or banner.")] = None,
    distances: Annotated[bool, typer.Option("--distances", help="The table holds distances.")] = False,
    squared: Annotated[bool, typer.Option("--squared-distances", help="It holds their squares.")] = False,
    axes: Axes = None,
    permutations: Permutations = None,
    replicates: Replicates = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    title: Title = None,
    report_language: ReportLanguage = None,
    slides: Slides = False,
    template: Template = None,
) -> None:
    """A crosstab to a report in chimap-report."""
    from chimap.cli.reports import default_folder, make_report

    options = {
        "tables": table,
        "banners": banner,
        "slides": slides or None,
        "template": template,
        "supplementary_rows": rows,
        "supplementary_columns": columns,
        "distances": "squared" if squared else "plain" if distances else None,
    }
    shared = {"axes": axes, "permutations": permutations, "replicates": replicates, "title": title}
    shared["report_language"] = report_language
    make_report(
        [file], output or default_folder([]), {"method": "ca", **options, **shared, **_reading(sheet, encoding)}
    )


def _reading(sheet: str | None, encoding: str | None) -> dict[str, str]:
    return {key: value for key, value in (("sheet", sheet), ("encoding", encoding)) if value}


def _themes(themes: Many, n_themes: int | None, coded: str | None, model: str | None) -> dict[str, Any]:
    given = {"themes": themes, "n_themes": n_themes, "coded": coded, "theme_model": model}
    return {key: value for key, value in given.items() if value is not None}


def _grids(long: Many, grid: Many, swap: Many) -> dict[str, Any]:
    stated = {"long": long, "grids": [grid] if grid else None, "swap": swap}
    return {key: value for key, value in stated.items() if value}


def _one(option: str, given: Many, hint: str) -> str | None:
    """The value of an option that cannot be repeated, where Typer would keep the last without a word."""
    if given and len(set(given)) > 1:
        raise ChimapError(f"{option} can be given only once. {hint}")
    return given[0] if given else None


def _pairs(option: str, given: Many) -> dict[str, list[str]]:
    """The values of NAME=VALUE options, by name."""
    found: dict[str, list[str]] = {}
    for pair in given or ():
        name, _, value = (part.strip() for part in pair.partition("="))
        if not (name and value):
            raise ChimapError(f"{option} takes two parts joined by '=', not {pair!r}.")
        found.setdefault(name, []).append(value)
    return found


def _min_counts(given: list[str]) -> Any:
    if not any("=" in each for each in given):
        return [_whole("--min-count", each) for each in given]
    named = _pairs("--min-count", [each if "=" in each else f"all={each}" for each in given])
    return {language: _whole("--min-count", counts[-1]) for language, counts in named.items()}


def _whole(option: str, text: str) -> int:
    if not text.strip().isdecimal():
        raise ChimapError(f"{option} takes a whole number, not {text!r}.")
    return int(text)
