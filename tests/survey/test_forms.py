"""Forms and dictionaries beside synthetic exports."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from chimap.errors import ChimapError
from chimap.survey import Filter, read_batches, read_survey

N = 120


@pytest.fixture
def xlsform(tmp_path):
    """Write sheets, each given as lines of cells joined by semicolons."""

    def write(**sheets):
        book = openpyxl.Workbook()
        for title, lines in sheets.items():
            sheet = book.create_sheet(title)
            for line in lines:
                sheet.append(line.split(";"))
        book.save(tmp_path / "form.xlsx")
        return tmp_path / "form.xlsx"

    return write


@pytest.mark.parametrize("joint", ["/", "-", ".", None])
def test_one_name_in_two_groups_and_names_with_full_stops(xlsform, rng, joint):
    form = xlsform(
        survey=[
            "type;name;label",
            "begin group;am",
            "select_multiple meal;q1;Breakfast?",
            "select_one yn;q1.1;Alone?",
            "end group",
            "begin_group;pm",
            "select_multiple show;q1;Evening?",
            "end_group",
        ],
        choices=[
            "list_name;name;label",
            "meal;a;Egg",
            "meal;b;Toast",
            "show;a;Film",
            "show;b;Play",
            "yn;1;Yes",
            "yn;0;No",
        ],
    )
    ticks, alone = rng.integers(2, size=(2, N, 2)), rng.integers(2, size=N)
    am, pm = (f"{group}{joint}q1" if joint else "q1" for group in ("am", "pm"))
    joined = [[" ".join(np.array(["a", "b"])[row > 0]) for row in part] for part in ticks]
    columns = [joined[0], *ticks[0].T, alone, joined[1], *ticks[1].T]
    headers = [am, f"{am}/a", f"{am}/b", f"{am}.1", pm, f"{pm}/a", f"{pm}/b"]
    survey = read_survey(pd.DataFrame(dict(enumerate(columns))).set_axis(headers, axis=1), form)
    assert [q.options for q in survey.select()] == [("Egg", "Toast"), ("Yes", "No"), ("Film", "Play")]
    np.testing.assert_array_equal(survey.ticks(5), ticks[1])
    np.testing.assert_array_equal(survey.ticks(4).iloc[:, 0], alone)


def test_without_its_form_a_dotted_name_is_no_tick_box(save, rng):
    path = save(("q1", rng.choice(["bus", "car"], N)), ("q1.1", rng.integers(2, size=N)), ("_uuid", range(N)))
    assert [q.columns for q in read_survey(path).select()] == [(1,), (2,)]


def test_the_spellings_that_pyxform_accepts(xlsform, rng):
    form = xlsform(
        Survey=[
            "Command;Tag;Caption;Relevance;disabled",
            "select one from yn;farm;Farm?",
            "q int;hens;Hens?;${farm}='01'",
            "select all that apply crop or_other;crops;Crops?",
            "text;hens;Old;;yes",
            "add photo prompt;face;Face",
        ],
        Choices=["Our lists", "", "List Name;value;label", "yn;01;Yes", "yn;02;No", "crop;r;Rice", "crop;t;Tea"],
    )
    farm = rng.integers(1, 3, N)
    frame = pd.DataFrame({"farm": farm, "hens": np.where(farm == 1, rng.integers(1, 4, N), np.nan), "face": "a.jpg"})
    survey = read_survey(frame.assign(crops=rng.choice(["r", "r t", "t other"], N)), form)
    assert (survey["hens"].kind, survey["hens"].asked_if) == ("number", Filter("farm", ("Yes",)))
    assert (survey["crops"].options, survey["face"].role) == (("Rice", "Tea", "Other"), "personal")
    np.testing.assert_array_equal(survey.asked("hens"), farm == 1)


def test_a_cascading_list_that_repeats_its_codes(xlsform, save, rng):
    towns = {("n", 1): "Alby", ("n", 2): "Birk", ("s", 1): "Cove", ("s", 2): "Dune"}
    form = xlsform(
        survey=[
            "type;name;label;choice_filter",
            "select_one side;side;Side?",
            "select_one town;town;Town?;shore=${side}",
        ],
        choices=["list_name;name;label;shore", "side;n;North", "side;s;South"]
        + [f"town;{code};{town};{side}" for (side, code), town in towns.items()],
    )
    sides, codes = rng.choice(["n", "s"], 300), rng.integers(1, 3, 300)
    path, expected = save(("side", sides), ("town", codes)), [towns[pair] for pair in zip(sides, codes, strict=True)]
    assert read_survey(path, form).answers("town")["town"].tolist() == expected
    assert [t for batch in read_batches(path, rows=100, form=form) for t in batch.answers("town")["town"]] == expected
    assert read_survey(save(("town", codes), ("_index", range(300))), form)["town"].options == (
        "Alby / Cove",
        "Birk / Dune",
    )


def test_labels_in_any_of_the_languages(xlsform, rng):
    form = xlsform(
        survey=["type;name;label::English (en);label::Français (fr)", "select_one pet;pet;Your pet?;Votre animal ?"],
        choices=["list_name;name;label::English (en);label::Français (fr)", "pet;c;Cat;Chat", "pet;d;Dog;Chien"],
        settings=["default_language", "Français (fr)"],
    )
    cats = rng.random(N) < 0.3
    named, english, french = (
        pd.DataFrame({header: np.where(cats, cat, dog)})
        for header, cat, dog in [("pet", "c", "d"), ("Your pet?", "Cat", "Dog"), ("Votre animal ?", "Chat", "Chien")]
    )
    for frames, cat in [([named], "Chat"), ([french], "Chat"), ([english], "Cat"), ([english, french], "Cat")]:
        survey = read_survey(*frames, form)
        assert len(survey[1].options) == 2
        np.testing.assert_array_equal(survey.answers(1).iloc[:, 0] == cat, np.tile(cats, len(frames)))


@pytest.mark.parametrize(
    "headers",
    [
        ["Variable / Field Name", "Field Type", "Field Label", "Choices, Calculations, OR Slider Labels", "Identifier?",
         "Branching Logic (Show field only if...)"],
        ["field_name", "field_type", "field_label", "select_choices_or_calculations", "identifier", "branching_logic"],
    ],
)  # fmt: skip
def test_a_redcap_dictionary(save, rng, headers):
    fields = [
        ("cycles", "yesno", "Do you cycle?", "", "", ""),
        ("gear", "checkbox", "Which gear?", "1, Helmet | A, Lights, front | -9, Bell", "", "[cycles] = '1'"),
        ("lamp", "radio", "Lamp?", "1, Dynamo | 2, Battery", "", "[gear(A)] = '1' AND [cycles] <> '0'"),
        ("street", "text", "Street", "", "y", ""),
    ]
    cycles = rng.integers(2, size=N)
    gear = rng.integers(2, size=(3, N)) * cycles
    boxes = [(f"gear___{code}", ticks) for code, ticks in zip(["1", "a", "_9"], gear, strict=True)]
    lamp, street = np.where(gear[1], rng.choice(["1", "2"], N), ""), rng.choice(["Elm", "Oak"], N)
    data = save(("record_id", range(N)), ("cycles", cycles), *boxes, ("lamp", lamp), ("street", street))
    survey = read_survey(data, save(*zip(headers, zip(*fields, strict=True), strict=True), name="dictionary.csv"))
    assert (survey.respondents, survey["street"].role) == (N, "personal")
    assert survey.percentages("gear").loc["Lights, front"].item() == pytest.approx(100 * gear[1].sum() / cycles.sum())
    assert survey["gear"].options == ("Helmet", "Lights, front", "Bell")
    assert survey["lamp"].asked_if == Filter("gear", ("Lights, front",), (Filter("cycles", ("Yes",)),))


def test_spss_syntax(tmp_path, rng):
    (tmp_path / "labels.sps").write_text("""* Don't run this. It's only labels.
GET DATA /TYPE=TXT /FILE='a.csv'
VAR LAB trust 'Trust in the mayor''s ' + "office" /bus "Bus" tram 'Tram'.
value labels
  /TRUST 3 'High' 1 'Low' 2.00 'Medium' 7 'Moved away' /* spontaneous */
  /bus TO tram 1 'Red' 2 'Blue'
  /zone 'N' 'North' 'S' 'South'
.
ADD VALUE LABELS tram 3 'Green'.
MISSING VALUES trust (7) km (LO THRU -1, 500).
""")
    codes = {"trust": [1, 2, 3, 7], "bus": [1, 2], "zone": ["N", "S"], "km": [-1, 500, *range(3, 600, 7)]}
    frame = pd.DataFrame({name: rng.choice(values, N) for name, values in codes.items()})
    frame.insert(2, "ferry", rng.integers(1, 3, N))
    frame.insert(3, "tram", rng.integers(1, 4, N))
    survey = read_survey(frame, codebook=tmp_path / "labels.sps")
    assert (survey["trust"].wording, survey["trust"].valid_options) == (
        "Trust in the mayor's office",
        ("Low", "Medium", "High"),
    )
    assert [survey[n].options for n in ("ferry", "tram", "zone")] == [
        ("Red", "Blue"),
        ("Red", "Blue", "Green"),
        ("North", "South"),
    ]
    assert survey.scores("km")["km"].mean() == pytest.approx(frame["km"][~frame["km"].isin([-1, 500])].mean())


@pytest.mark.parametrize("header", [[], [("text", "name")]])
def test_a_sheet_of_wording(save, rng, header):
    rows = [*header, ("Where do you swim?", "q1"), ("With whom?", "Q2"), ("Dropped", "q9")]
    wording = save(*((cells,) for cells in zip(*rows, strict=True)), name="wording.csv")
    frame = pd.DataFrame({"q1": rng.choice(["Lake", "Pool"], N), "q2": rng.choice(["Club", "Family"], N)})
    for survey in (read_survey(frame, wording), read_survey(frame, codebook=wording)):
        assert (survey.respondents, [q.wording for q in survey.questions]) == (N, ["Where do you swim?", "With whom?"])
    with pytest.raises(ChimapError, match="does not describe this survey"):
        read_survey(frame.add_prefix("x"), codebook=wording)


def test_a_rule_in_curled_quotes(xlsform, rng):
    survey = ["type;name;label;relevant", "select_one yn;car;A car?", "select_one yn;old;Is it old?;${car}=‘y’"]
    form = xlsform(survey=survey, choices=["list_name;name;label", "yn;y;Yes", "yn;n;No"])
    car = rng.choice(["y", "n"], N)
    frame = pd.DataFrame({"car": car, "old": np.where(car == "y", rng.choice(["y", "n"], N), None)})
    assert read_survey(frame, form=form)["old"].asked_if == Filter("car", ("Yes",))


@pytest.mark.parametrize("choices", ["1, Cat\n2, Dog", "1, Cat | , | 2, Dog |"])
def test_redcap_choices_however_they_are_parted(tmp_path, choices):
    field = {"field_name": "pet", "field_type": "radio", "field_label": "Pet?", "choices": choices}
    pd.DataFrame([field]).to_csv(tmp_path / "d.csv", index=False)
    assert read_survey(pd.DataFrame({"pet": [1, 2] * 9}), codebook=tmp_path / "d.csv")["pet"].options == ("Cat", "Dog")


@pytest.mark.parametrize("line", ["VALUE LABELS pet 1 ‘Cat’.", "VALUE LABELS pet 1 2 'Dog' 3.", "VAR LAB pet (x) 'A'."])
def test_syntax_whose_labels_cannot_be_told_is_refused(tmp_path, line):
    (tmp_path / "a.sps").write_text(line, encoding="utf-8")
    with pytest.raises(ChimapError, match="A label of pet"):
        read_survey(pd.DataFrame({"pet": [1, 2] * 9}), codebook=tmp_path / "a.sps")


@pytest.mark.parametrize(
    ("logic", "shown"),
    [
        ("[box(1)]='0'", "one == 0"),
        ('[box(1)] <> "1" AND([box(2)] = 1)', "one == 0 and two == 1"),
        ("[box(1)] = '1' or [car] = '1'", "one == 1 or car == '1'"),
        ("[car] <> '1'", "car != '1'"),
        ("[car] <> ''", "car != ''"),
        ("[car] = ''", "car == ''"),
        ("[age] >= 40 and not([car] = '0')", "age >= 40 and car != '0'"),
        # Of these rules only a part can be told, so beyond it only a tick shows that the list was seen.
        ("datediff([born], 'today', 'y') > 18", "ticked"),
        ("[car] = '1' or [first_arm_1][box(1)] = '1'", "car == '1' or ticked"),
        ("[car] = '1' and [age] + ", "ticked"),
    ],
)
def test_a_tick_list_is_among_those_whom_its_branching_logic_let_through(save, rng, logic, shown):
    people = pd.DataFrame(rng.integers(2, size=(N, 3)), columns=["one", "two", "ticked"]).astype({"ticked": bool})
    people = people.assign(car=rng.choice(["0", "1", ""], N), age=rng.integers(18, 70, N))
    base = people.eval(shown, engine="python")
    first = rng.integers(2, size=N)
    bus, tram = base * people.ticked * first, base * people.ticked * (1 - first)
    columns = {"box___1": people.one, "box___2": people.two, "car": people.car, "age": people.age}
    data = save(("record_id", range(N)), *columns.items(), ("ride___1", bus), ("ride___2", tram))
    fields = [
        ("box", "checkbox", "Boxes?", "1, One | 2, Two", ""),
        ("car", "yesno", "A car?", "", ""),
        ("age", "slider", "Age?", "", ""),
        ("ride", "checkbox", "Rides?", "1, Bus | 2, Tram", logic),
    ]
    headers = ["field_name", "field_type", "field_label", "choices", "branching_logic"]
    dictionary = save(*zip(headers, zip(*fields, strict=True), strict=True), name="dictionary.csv")
    for survey in (read_survey(data, dictionary), *read_batches(data, codebook=dictionary)):
        assert survey.asked("ride").tolist() == base.tolist()
        assert survey.percentages("ride").loc["Bus"].item() == pytest.approx(100 * bus.sum() / base.sum())


@pytest.mark.parametrize(
    ("rule", "shown"), [("not(selected(${pets}, 'cat'))", "pets in ['dog', '']"), ("${car} != 'y'", "car != 'y'")]
)
def test_a_blank_passes_a_rule_that_denies_an_answer(xlsform, rng, rule, shown):
    form = xlsform(
        survey=[
            "type;name;label;relevant",
            "select_one yn;car;A car?",
            "select_multiple pet;pets;Pets?",
            f"select_multiple pet;wish;Wished for?;{rule}",
        ],
        choices=["list_name;name;label", "yn;y;Yes", "yn;n;No", "pet;cat;Cat", "pet;dog;Dog"],
    )
    lists = ["cat", "dog", "cat dog", ""]
    frame = pd.DataFrame({"car": rng.choice(["y", "n", ""], N), "pets": rng.choice(lists, N)})
    base = frame.eval(shown, engine="python")
    frame["wish"] = np.where(base, rng.choice(lists, N), "")
    found = read_survey(frame.assign(_index=range(N)), form).percentages("wish").loc["Cat"].item()
    assert found == pytest.approx(100 * frame["wish"].str.contains("cat").sum() / base.sum())


def test_a_group_that_repeats_one_list_is_worded_by_its_label(xlsform, rng):
    rows = ["begin_group;g7x;How was your stay", "select_one r;bed;Bed", "select_one r;tea;Tea", "end_group"]
    choices = ["list_name;name;label", "r;1;Poor", "r;2;Fair", "r;3;Good"]
    frame = pd.DataFrame(rng.integers(1, 4, (N, 2)), columns=["g7x.bed", "g7x.tea"])
    question = read_survey(frame, xlsform(survey=["type;name;label", *rows], choices=choices))[1]
    assert (question.wording, question.items) == ("How was your stay", ("Bed", "Tea"))
