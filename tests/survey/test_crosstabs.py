"""One small table, laid out in the ways that crosstabs come."""

import numpy as np
import pytest

from chimap.errors import ChimapError
from chimap.survey import is_crosstab, read_crosstabs

COUNTS = [[40, 30], [120, 60], [40, 210]]


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_text(text.replace("/", "\n") + "\n", "utf-8")
        return tmp_path / "table.csv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        ",Men,Women/Tea,40,30/Milk,120,60/Juice,40,210",
        "Drinks//drink,Men,Women,Total/Tea,40,30,70/Milk,120,60,180/Juice,40,210,250/Total,200,300,500//Source: us",
        ",Total,Men,Women/Base,500,200,300/Tea,14%,20% B,10%/Milk,36%,60%,20%/NET: hot,50%,80%,30%/Juice,50%,20%,70%",
        ";Men;Women/Tea;0,2;0,1/Milk;0,6;0,2/Juice;0,2;0,7/Unweighted N;200;300",
        ",Men,Women/Tea,20,10/Milk,60,20/Juice,20,70/Total,100,100/n,200,300",
        ",Men,Women/Tea,40,30/,20%,10%/Milk,120,60/,60%,20%/Juice,40,210/,20%,70%",
        ",Men,,Women,/,n,%,n,%/Tea,40,20,30,10/Milk,120,60,60,20/Juice,40,20,210,70",
        ",Men,Women/Base,200,300/,%,%/Tea,20,10/Milk,60,20/Juice,20,70",
        ",Men,Women/Unit,persons,persons/Tea,40,30/Milk,120,60/Juice,40,210",
        ",Men (n=200),Women (n=300)/Tea,20%,10%/Milk,60%,20%/Juice,20%,70%",
        ",Men,Women/Tea,40 (20%),30 (10%)/Milk,120 (60%),60 (20%)/Juice,40 (20%),210 (70%)",
        ",Men,Women/Base,(200),(400)/Tea,40,30/Milk,120,60/Juice,40,210",
        "drink,sex,count/Tea,Men,40/Tea,Women,30/Milk,Men,120/Milk,Women,60/Juice,Men,40/Juice,Women,210",
    ],
)
def test_layouts_give_the_same_counts(write, text):
    (table,) = read_crosstabs(write(text))
    np.testing.assert_allclose(table.counts.loc[["Tea", "Milk", "Juice"], ["Men", "Women"]], COUNTS)
    assert (table.counts.shape, table.base, table.testable) == ((3, 2), 500, True)
    assert is_crosstab(write(text))


def test_percentages_without_a_base_cannot_be_tested(write):
    (table,) = read_crosstabs(write(",Men,Women/Tea,20,10/Milk,60,20/Juice,20,70/Total,100,100"))
    assert (table.percentages, table.base, table.testable) == (True, None, False)


def test_shares_in_long_form_are_not_counts(write):
    (table,) = read_crosstabs(write("drink,sex,share/Tea,Men,20%/Tea,Women,15%/Milk,Men,30%/Milk,Women,35%"))
    assert (table.base, table.testable) == (None, False)


def test_a_net_is_known_by_its_sum(write):
    (table,) = read_crosstabs(write(",A,B/Base,200,300/Agree,60,50/Fully agree,20,10/Partly agree,40,40/No,40,50"))
    np.testing.assert_allclose(table.counts, [[40, 30], [80, 120], [80, 150]])


def test_thousands_points_and_fractional_counts(write):
    assert read_crosstabs(write(";A;B/Tea;1.204;30/Milk;12;600"))[0].base == 1846
    assert is_crosstab(write(",A,B/Tea,40.5,30.2/Milk,120.1,60.7"))


def test_stacked_tables_under_a_banner(write):
    first, second = read_crosstabs(
        write(
            "Poll,,Total,Sex,,Age,/,,,Men,Women,Young,Old/Drink?,Base,500,200,300,250,250/,Tea,.4,.25,.5,.6,.2/"
            ",Milk,.6,.75,.5,.4,.8/Pets?,Base,500,200,300,250,250/,Cat,.7,.7,.7,.8,.6/,Dog,.6,.6,.6,.5,.7"
        )
    )
    assert (first.title, list(first.banners), first.base, first.testable) == ("Drink?", ["Sex", "Age"], 500, False)
    np.testing.assert_allclose(first.select("sex").counts, [[50, 150], [150, 150]])
    assert first.select("sex").testable
    assert second.multiple_response and not second.select("Age").testable


def test_tables_with_headers_of_their_own(write):
    tables = read_crosstabs(write("Drinks/,2020,2021/Tea,40,30/Milk,12,60//Pets/,North,South/Cat,5,16/Dog,17,8"))
    assert [(t.title, list(t.counts)) for t in tables] == [("Drinks", ["2020", "2021"]), ("Pets", ["North", "South"])]


@pytest.mark.parametrize(("cell", "message"), [("-3", "-3"), ("many", "many")])
def test_a_cell_that_is_no_count_is_named(write, cell, message):
    with pytest.raises(ChimapError, match=message):
        read_crosstabs(write(f",A,B,C/Tea,40,30,5/Milk,120,{cell},6/Juice,40,210,7"))


def test_respondents_are_not_a_crosstab(write, rng):
    rows = "/".join(f"r{i},{rng.integers(18, 80)},{rng.integers(1, 6)}" for i in range(40))
    assert not is_crosstab(write(f"who,age,score/{rows}"))
    assert not is_crosstab(
        write("sex,drink,age/" + "/".join(f"{'MF'[i % 2]},{'abc'[i % 3]},{20 + i}" for i in range(30)))
    )


@pytest.mark.parametrize(
    "text",
    [
        ",Men,Women,Remarks/Tea,40,30,new/Milk,120,60,/Juice,40,210,2 added",
        ",Notes,Men,Women/Tea,new,40,30/Milk,old,120,60/Juice,old,40,210",
        ",Men,Checked by,Women/Tea,40,Al,30/Milk,120,Bo,60/Juice,40,Al,210",
    ],
)
def test_a_column_of_words_is_set_aside(write, text):
    (table,) = read_crosstabs(write(text))
    np.testing.assert_array_equal(table.counts.loc[["Tea", "Milk", "Juice"]], COUNTS)
    assert len(table.set_aside) == 1


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C/Warm,70,60,20/Light,80,30,90/Cheap,10,90,50/All who know it (base),100,120,110",
        ",A,B,C/Aware,110,110,110/Warm,70,60,20/Light,80,30,90/Cheap,10,90,50",
        ",Warm,Light,Cheap,Users (n)/A,70,80,10,100/B,60,30,90,120/C,20,90,50,110",
    ],
)
def test_a_table_of_ticks_is_read_without_its_base_and_cannot_be_tested(write, text):
    (table,) = read_crosstabs(write(text))
    assert (table.counts.shape, table.counts.sum(axis=None), table.base, table.testable) == ((3, 3), 500, 330, False)
