"""Tables with a row for each instance, element and time, and cells with gaps, percentages and currencies."""

import json
import random

import pytest

SALES = """MODEL M {
    DIMENSION Age young, old;
    CLASS Town { DATA Sold[Age] FROM "d.csv" %s; };
};
DEFINE D M { SPEC STOP 2; Ash = NEW Town Elm = NEW Town };"""
CELLS = {("Ash", "young"): 1, ("Ash", "old"): 2, ("Elm", "young"): 3, ("Elm", "old"): 4}
RISKS = 'SPEC STOP 0; DIMENSION Region North, South; DIMENSION Age young, old; PROPERTY Risk[Region, Age] FROM "d.csv";'


def run(hector, model, data, *options):
    hector.write("d.csv", data)
    return hector.rows("run", hector.write("m.hm", model), *options)


@pytest.mark.parametrize("header, clauses", [
    ("time,town,age,sold,note", ""),
    ("Time,Place,Group,Count,Note", 'COLUMN "count" BY "group", "place"'),
])
def test_rows_come_in_any_order(hector, header, clauses):
    lines = [f"{time},{town},{age},{size * time},checked" for (town, age), size in CELLS.items() for time in (0, 2)]
    random.Random(1).shuffle(lines)
    middle = run(hector, SALES % clauses, "\n".join([header, *lines]))[1]
    assert {cell: float(middle["%s.Sold[%s]" % cell]) for cell in CELLS} == CELLS


@pytest.mark.parametrize("data", [
    "age,region,risk\nold,South,4\nyoung,North,1\nold,North,2\nyoung,South,3\n",
    ",old,young\nSouth,4,3\nNorth,2,1\n",
    "risk by age,North,South\nyoung,1,3\nold,2,4\n",
])
def test_constants(hector, data):
    row = run(hector, RISKS, data, "--select", "Risk")[0]
    assert [row[f"Risk[{region},{age}]"] for region in ("North", "South") for age in ("young", "old")] == list("1234")


@pytest.mark.parametrize("model, data, words", [
    (RISKS, "region,age,risk\nNorth,young,1\n", "no row for North,old"),
    (RISKS, "region,age,risk\nNorth,young,1\nNorth,young,2\n", "second row for Risk[North,young]"),
    (RISKS, "region,age,risk\nNorth,young,1\n,old,2\n", "names no Region"),
    (RISKS, "region,age,risk\nNorht,young,1\n", "did you mean North?"),
    (SALES % "", "time,place,age,sold\n0,Ash,young,1\n0,Elm,young,2\n0,Ash,old,1\n", 'BY "place"'),
    ('DATA P FROM "d.csv";', "time,p\n0,$1\n1,€2\n", "€"),
    ('DATA P [%] FROM "d.csv";', "time,p\n0,10%\n1,0.2\n", "percent sign"),
    ('DATA P [%] FROM "d.csv";', "time,p\n0,0.2\n1,10%\n", "percent sign"),
    ('DIMENSION R a, b; DATA P[R] FROM "d.csv";', "r,Jan 2025,Feb 2025\na,1,2\nb,3,4\n", "no STARTDATE"),
])
def test_faults(hector, model, data, words):
    hector.write("d.csv", data)
    assert words in hector("check", hector.write("m.hm", model), status=1).stderr


@pytest.mark.parametrize("unit, cells, values", [
    *[("", ["1", gap, "3"], [1, 2, 3]) for gap in ("", "NA", "N/A", "#N/A", "NaN")],
    ("", ["25%", "50 %", "-7.5%"], [0.25, 0.5, -0.075]),
    ("[%]", ["25%", "50 %", "-7.5%"], [25, 50, -7.5]),
    ("", ["0", "$3", "0"], [0, 3, 0]),
    ("", ["25%", "0.5", "1"], [0.25, 0.5, 1]),
    ("", ['"$1,200.50"', "-$3", "$4"], [1200.5, -3, 4]),
    ("", ['"1.200,50 €"', "-3 €", "4 €"], [1200.5, -3, 4]),
])
def test_cells(hector, unit, cells, values):
    data = "time,p,note\n" + "".join(f"{time},{cell},late\n" for time, cell in enumerate(cells))
    rows = run(hector, f'SPEC STOP 2; DATA P {unit} FROM "d.csv";', data)
    assert [float(row["P"]) for row in rows] == values


@pytest.mark.parametrize("header, options", [
    ("date,region,sold,note", []),
    ("date,area,count,note", ["--column", "Sold=count", "--by", "area"]),
])
def test_calibrating_to_a_long_table(hector, header, options):
    hector.write("m.hm", 'SPEC TIMEUNIT day; SPEC STARTDATE "2024-01-01"; SPEC STOP 9; DIMENSION Region North, South;'
                         "PROPERTY Pace[Region] 1; PROC Sold[Region] Pace * TIME;")
    lines = [f"0{day + 1}/01/2024,{region},{pace * day},ok"
             for day in (5, 1, 3) for region, pace in (("South", 3), ("North", 2))]
    hector.write("d.csv", "\n".join([header, *lines, "08/01/2024,North,NA,late"]))

    fit = hector("calibrate", "m.hm", "--data", "d.csv", "--dates", "DMY", "--vary", "Pace[North]=0:5", "--vary",
                 "Pace[South]=0:5", "--json", *options)
    assert json.loads(fit.stdout)["values"] == pytest.approx({"Pace[North]": 2, "Pace[South]": 3}, abs=1e-3)


@pytest.mark.parametrize("form", ["{}%", "${}"])
def test_simdec_reads_amounts_as_numbers(hector, form):
    def indices(name, form):
        hector.write(name, "x,y\n" + "".join(f"{form.format(i % 97)},{i % 97 + i % 5}\n" for i in range(1000)))
        said = hector("simdec", name, "--output", "y").stdout
        return [line.split() for line in said.splitlines() if line.startswith("x ")]

    assert indices("signs.csv", form) == indices("plain.csv", "{}") != []
