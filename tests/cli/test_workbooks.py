"""Workbooks as tables and as results. openpyxl writes the inputs and reads the outputs."""

import datetime

import openpyxl
import pytest
from workbooks import claiming_size, from_xml, xls, xlsx

PRICES = [["time", "oil"], [0, 10], [4, 30.5]]
HEADER = ('<row><c t="inlineStr"><is><t>time</t></is></c>'
          '<c t="inlineStr"><is><r><t>o</t></r><r><t>il</t></r></is></c></row>')
DATED = 'SPEC TIMEUNIT day; SPEC STARTDATE "2024-02-27";'


def model(source, specs=""):
    return f"{specs} SPEC STOP 4; SPEC DT 2; DATA Oil FROM {source};"


def oil(hector, book, sheet="", specs=""):
    hector.write("b.xlsx", book)
    hector.write("m.hm", model(f'"b.xlsx" {sheet}', specs))
    return [float(row["Oil"]) for row in hector.rows("run", "m.hm")]


def refusal(hector, book, sheet="", name="b.xlsx"):
    hector.write(name, book)
    hector.write("m.hm", model(f'"{name}" {sheet}'))
    return hector("run", "m.hm", status=1).stderr


def saved(hector, *arguments):
    hector(*arguments, "-o", "out.xlsx")
    return list(openpyxl.load_workbook(hector.folder / "out.xlsx")["results"].rows)


def test_one_filled_sheet_needs_no_name(hector):
    def hide(book):
        book["add-in"].sheet_state = "hidden"

    assert oil(hector, xlsx({"empty": [], "prices": PRICES, "add-in": [[1]]}, adjust=hide)) == [10, 20.25, 30.5]


def test_a_sheet_or_a_range_is_named_in_any_case(hector):
    block = [["Notes"], [], ["x", "time", "oil"], ["y", 0, 1], [None, 4, 3], ["z", 99, 99]]
    book = xlsx({"Año": PRICES, "Bob's": block}, {"Block": "'Bob''s'!$B$3:$C$5"})
    assert oil(hector, book, 'SHEET "AÑO"') == [10, 20.25, 30.5]
    assert oil(hector, book, 'SHEET "block"') == [1, 2, 3]
    assert "several filled sheets" in refusal(hector, book)
    assert "its sheets are `Año`, `Bob's`" in refusal(hector, book, 'SHEET "other"')


def test_titles_and_empty_rows_are_passed_over(hector):
    assert oil(hector, xlsx({"s": [["Prices of oil"], [], *[[None, *row] for row in PRICES], []]})) == [10, 20.25, 30.5]


@pytest.mark.parametrize("from_1904", [False, True])
def test_dates_are_read_in_both_systems(hector, from_1904):
    rows = [["date", "oil"], [datetime.date(2024, 2, 27), 0], [datetime.datetime(2024, 3, 2, 12), 9]]
    assert oil(hector, xlsx({"s": rows}, from_1904=from_1904), specs=DATED) == pytest.approx([0, 4, 8])


def test_a_number_keeps_its_value_under_any_format(hector):
    def format_cells(book):
        book["s"]["B2"].number_format = "0%"
        book["s"]["B3"].number_format = '#,##0 "days"'

    assert oil(hector, xlsx({"s": [["time", "oil"], [0, 0.07], [4, 1.234]]}, adjust=format_cells))[::2] == [0.07, 1.234]


def test_a_formula_gives_its_saved_value(hector):
    rows = HEADER + "<row><c><v>0</v></c><c><f>1+1</f><v>2</v></c></row>"
    gap = '<row><c><v>2</v></c><c t="e"><f>NA()</f><v>#N/A</v></c></row>'
    assert oil(hector, from_xml(rows + gap + "<row><c><v>4</v></c><c><v>6</v></c></row>")) == [2, 4, 6]
    assert "formula in B2 whose value was never saved" in refusal(hector, xlsx({"s": [["time", "oil"], [0, "=1+1"]]}))


def test_a_cell_merged_down_a_column_counts_in_each_row(hector):
    def merge(book):
        for cells in ("A1:C1", "B3:B4", "A5:A6", "B5:B6", "C5:C6"):
            book["s"].merge_cells(cells)

    rows = [["Towns"], ["name", "Tax", "Area"], ["Ely", 3, 1], ["Rye", None, 2], ["Ayr", 5, 4], [], ["Usk", None, 8]]
    hector.write("b.xlsx", xlsx({"s": rows}, adjust=merge))
    hector.write("m.hm", """MODEL M { CLASS Town { PROPERTY Tax 9; PROPERTY Area 0; PROC Paid Tax * Area; }; };
                            DEFINE D M { SPEC STOP 0; T = NEW Town FROM "b.xlsx" };""")
    assert hector.rows("run", "m.hm") == [
        {"time": "0", "T[Ely].Paid": "3", "T[Rye].Paid": "6", "T[Ayr].Paid": "20", "T[Usk].Paid": "72"}]


def test_options_name_a_sheet_after_a_hash(hector):
    sheets = {"notes": [["none"]], "seen": [["time", "y"], [1, 3], [2, 6]], "runs": [["k"], [5], [7]]}
    hector.write("b.xlsx", xlsx(sheets))
    hector.write("m.hm", "SPEC STOP 2; SPEC DT 1; PROPERTY k 1 ~ UNIFORM(0, 9); PROC y k * TIME;")
    hector("calibrate", "m.hm", "--data", "b.xlsx#seen", "--vary", "k=0:9", "-o", "fit.json")
    assert float(hector.rows("run", "m.hm", "--values", "fit.json")[-1]["y"]) == pytest.approx(6, abs=1e-4)
    assert [row["y"] for row in hector.rows("sample", "m.hm", "--from", "b.xlsx#runs", "--select", "y")] == ["10", "14"]
    assert "it is an input" in hector("sample", "m.hm", "--from", "b.xlsx#runs", "-o", "b.xlsx", status=1).stderr


def test_simdec_reads_a_sheet(hector):
    rows = [["y", "a", "b"], *[[i % 7 + 10 * (i % 3), i % 7, i % 3] for i in range(210)]]
    hector.write("b.xlsx", xlsx({"notes": [["none"]], "runs": rows}))
    hector.write("b.csv", "".join(",".join(map(str, row)) + "\n" for row in rows))
    assert hector.rows("simdec", "b.xlsx#runs", "--output", "y", "--format", "csv") == \
        hector.rows("simdec", "b.csv", "--output", "y", "--format", "csv")


LAUGHS = '<!DOCTYPE w [<!ENTITY a "aaaaaaaaaa">' + "".join(f'<!ENTITY {"a" * (n + 1)} "{("&" + "a" * n + ";") * 10}">'
                                                           for n in range(1, 12)) + "]>"


@pytest.mark.parametrize("name, make, said", [
    ("b.xlsx", lambda: xlsx({"s": PRICES})[:900], "damaged"),
    ("b.xlsx", lambda: from_xml("<row><c>"), "damaged"),
    ("b.xlsx", lambda: from_xml('<row><c t="s"><v>7</v></c></row>'), "damaged"),
    ("b.xlsx", lambda: from_xml('<row r="2000000"><c><v>7</v></c></row>'), "damaged"),
    ("b.xlsx", lambda: from_xml("&aaaaaaaaaaaa;", LAUGHS), "damaged"),
    ("b.xlsx", lambda: from_xml(" " * (17 << 20)), "200 times its size"),
    ("b.xlsx", lambda: claiming_size(from_xml(""), (1 << 30) + 1), "expands to more than the limit of 1 GB"),
    ("b.xlsx", lambda: from_xml("<a>" * 100), "nested too deeply"),
    ("b.xlsx", lambda: from_xml(f"<row><c><v>{'1' * (2 << 20)}</v></c></row>"), "a text of over 1 MB"),
    ("b.xlsx", lambda: from_xml(f'<row spans="{"1" * (2 << 20)}"/>'), "a tag of over 1 MB"),
    ("b.xlsx", lambda: from_xml("".join(f'<row><c r="XFD{i + 1}"><v>1</v></c></row>' for i in range(66_000)) +
                                "<row><c><v>1</v></c></row>"), "larger as text than the limit of 1 GB"),
    ("b.xlsx", lambda: from_xml('<row><c><v>1</v></c></row><row r="1000001"><c><v>1</v></c></row>' +
                                "".join(f'<mergeCell ref="{column}1:{column}1000001"/>' for column in "ABCDEFGHIJ")),
     "limit of 10 million"),
    ("b.xlsx", lambda: b"time,oil\n0,1\n", "give it the extension .csv"),
    ("b.xls", lambda: xls({"s": PRICES}), "save it without a password as .xlsx"),
    ("b.vdf", lambda: b"\x7f\xf7\x17\x52", "Export Dataset"),
])
def test_what_cannot_be_read_is_refused_with_its_cause(hector, name, make, said):
    assert said in refusal(hector, make(), name=name)


def test_results_hold_numbers_dates_and_text(hector):
    hector.write("m.hm", DATED + 'SPEC STOP 4; SPEC DT 2; PROC "=1+1" TIME / 3;'
                                 'PROC "<é> & _x0041_" IF(TIME, 1e300, NAN);')
    rows = saved(hector, "run", "m.hm")
    assert [cell.data_type for cell in rows[0]] == ["s"] * 4
    names = [openpyxl.utils.escape.unescape(cell.value) for cell in rows[0]]
    assert names == ["time", "date", "=1+1", "<é> & _x0041_"]
    assert [[cell.value for cell in row] for row in rows[1:]] == [
        [0, datetime.datetime(2024, 2, 27), 0, None], [2, datetime.datetime(2024, 2, 29), 2 / 3, 1e300],
        [4, datetime.datetime(2024, 3, 2), 4 / 3, 1e300]]


def test_an_experiment_writes_a_workbook_that_can_be_read_again(hector):
    hector.write("m.hm", "SPEC STOP 2; PROPERTY k 1 ~ UNIFORM(0, 9); PROC y k * TIME;")
    rows = hector.rows("sample", "m.hm", "--runs", 3000)
    cells = saved(hector, "sample", "m.hm", "--runs", 3000)
    assert [[cell.value for cell in row] for row in cells[1:]] == [
        [float(text) if text else None for text in row.values()] for row in rows]
    assert hector.rows("sample", "m.hm", "--from", "out.xlsx") == rows


def test_results_too_wide_for_a_sheet_leave_the_old_file(hector):
    hector.write("m.hm", "SPEC STOP 1; DIMENSION D 1 TO 16384; PROC x[D] TIME;")
    old = hector.write("out.xlsx", "old")
    assert "at most 16,384 columns" in hector("run", "m.hm", "-o", "out.xlsx", status=1).stderr
    assert old.read_text() == "old"


@pytest.mark.parametrize("call", [["run"], ["sample", "--runs", 4, "--bands"], ["loops"]], ids=lambda call: call[0])
def test_every_column_of_dates_holds_dates(hector, call):
    hector.write("m.hm", DATED + "SPEC STOP 2; PROPERTY k 1 ~ UNIFORM(1, 2); STOCK s 1; RATE (s) r k * s;")
    header, *rows = [[cell.value for cell in row] for row in saved(hector, call[0], "m.hm", *call[1:])]
    assert rows
    for row in rows:
        days = datetime.timedelta(row[header.index("time")])
        assert row[header.index("date")] == datetime.datetime(2024, 2, 27) + days
