import numpy as np
import openpyxl
import pandas as pd
import pytest

from chimap.export.workbook import write_workbook
from chimap.narrative.compose import compose


def written(report, path):
    write_workbook(compose(report), path)
    return openpyxl.load_workbook(path)


def cells_of(book):
    return [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value is not None]


def test_the_contents_lead_to_formatted_tables_of_the_right_numbers(quick, passengers, tmp_path):
    report = quick(passengers, method="mca", questions=["Purpose", "Class", "Ate on board"], by="Age", synthetic=True)
    book = written(report, tmp_path / "tables.xlsx")
    links = [row[0] for row in book["Contents"].iter_rows(min_row=5, max_row=3 + len(book.sheetnames))]
    assert [cell.hyperlink.location for cell in links] == [f"'{name}'!A1" for name in book.sheetnames[1:]]
    assert all(sheet["A2"].value.startswith("Synthetic data") for sheet in book)

    sheet = book["1 Percentages"]
    column = [cell.value for cell in sheet[5]].index("18-29")
    cell = next(row[column] for row in sheet.iter_rows() if row[1].value == "Holiday")
    young = passengers[passengers["Age"] == "18-29"]
    assert cell.value == pytest.approx(np.average(young["Purpose"] == "Holiday", weights=young["Weight"]))
    assert (cell.number_format, cell.font.bold) == ('0.0%" ▲"', True)

    model = report.analyses[0].model
    axes, points = (
        pd.read_excel(tmp_path / "tables.xlsx", name, header=3, engine="openpyxl") for name in ("1 Axes", "1 Points")
    )
    assert axes["Adjusted share"].to_numpy() == pytest.approx(model.adjusted_inertia_)
    assert points["Axis 2"][: len(model.columns_)].to_numpy() == pytest.approx(model.columns_.values[:, 1])
    others = (sheet for sheet in book if sheet.title != "All questions")
    assert max(sheet.max_row for sheet in others) < 400, "no sheet holds the respondents"

    write_workbook(compose(report), tmp_path / "again.xlsx")
    assert (tmp_path / "again.xlsx").read_bytes() == (tmp_path / "tables.xlsx").read_bytes()


def test_users_text_is_never_a_formula_a_link_or_markup(quick, tmp_path):
    answers = ["=1+1", "{=SUM(A1)}", "+cmd|' /C calc'!A0", "https://example.org", "<r>a & b</r>"]
    rng = np.random.default_rng(0)
    data = pd.DataFrame({name: rng.choice(answers, 300) for name in ("=A1", "[a]/b:c*?'")})
    book = written(quick(data, method="mca", questions=list(data), title="=[History]/'"), tmp_path / "tables.xlsx")
    cells = cells_of(book)
    assert {*answers, "=[History]/'"} <= {cell.value.strip() for cell in cells if cell.data_type == "s"}
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {cell.parent.title for cell in cells if cell.hyperlink} == {"Contents"}
    assert all(name.replace(" ", "").isalnum() and len(name) <= 31 for name in book.sheetnames)
