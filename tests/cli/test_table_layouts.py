"""Tables as clients lay them out: corners, units in headers, spare columns, names in cells, times along the top."""

import pytest

MONTHS = 'SPEC TIMEUNIT month; SPEC STARTDATE "2019-01-01"; SPEC STOP 2;'
SHAPES = "DIMENSION District A, B; DIMENSION Customer Home, Trade;"
BILLED = MONTHS + SHAPES + 'DATA Billed[District, Customer] %s FROM "d.csv" %s;'
LENGTHS = "SPEC STOP 0;" + SHAPES + 'PROPERTY Km[District, Customer] FROM "d.csv" %s;'
LAKES = """MODEL M { CLASS Lake { PROPERTY Capacity %s 1; PROC Held Capacity; }; };
DEFINE D M { SPEC STOP 0; Lakes = NEW Lake FROM "d.csv" %s };"""
HOMES = 'SPEC STOP 0; DIMENSION District A, B; DIMENSION Lake Alton, Grafham, Rutland; %s'
HOME = 'PROPERTY Home[District] FROM "d.csv";'


def check(hector, model, data, status=0):
    hector.write("d.csv", data)
    return hector("check", hector.write("m.hm", model), status=status).stderr


def values(hector, model, data, name, step=0):
    """The values of a member at one step, from files that get no warning."""
    assert "warning" not in check(hector, model, data)
    row = hector.rows("run", "m.hm", "--select", name)[step]
    return [float(value) for header, value in row.items() if name.split(".")[-1] in header]


# ---- Which way round

@pytest.mark.parametrize("corner, first_is_side", [
    *[(corner, False) for corner in (
        "From \\ To", "From/To", "From → To", "from->to", "From \\ To (Ml/d)", "From", "Origin to destination",
        "From district / To district", "Giver \\ To", "From ↓ To →", "To → / From ↓")],
    *[(corner, True) for corner in ("To \\ From", "Destination/Source", "To", "km", "")],
])
def test_the_corner_turns_a_square_matrix(hector, corner, first_is_side):
    model = """SPEC STOP 0; DIMENSION District A, B; DIMENSION From IN District; DIMENSION To IN District;
        PROPERTY Sent[To, From] FROM "d.csv";"""
    expected = [1, 2, 3, 4] if first_is_side else [1, 3, 2, 4]
    assert values(hector, model, f"{corner},A,B\nA,1,2\nB,3,4\n", "Sent") == expected


@pytest.mark.parametrize("data, clause", [
    ("Supplier \\ District,A,B\nA,1,2\nB,3,4\n", ""),
    ("Supplier by district,A,B\nA,1,2\nB,3,4\n", ""),
    ("District ↓ Supplier →,A,B\nA,1,3\nB,2,4\n", ""),
    ("Works \\ District,A,B\nA,1,2\nB,3,4\n", ""),
    ("Supplier,Served,Sent\nA,A,1\nA,B,2\nB,A,3\nB,B,4\n", 'BY "Supplier", "Served"'),
])
def test_headers_name_the_dimensions(hector, data, clause):
    model = f"""SPEC STOP 0; DIMENSION District A, B; DIMENSION Supplier IN District;
        PROPERTY Sent[District, Supplier] FROM "d.csv" {clause};"""
    assert values(hector, model, data, "Sent") == [1, 3, 2, 4]


def test_labels_outweigh_a_corner_that_they_belie(hector):
    assert values(hector, LENGTHS % "", "District \\ Customer,A,B\nHome,1,3\nTrade,2,4\n", "Km") == [1, 2, 3, 4]


# ---- What is left out

SPARE = "District,Home,Trade,Farms\nA,1,2,50\nB,3,4,60\n"


@pytest.mark.parametrize("model, data, words", [
    (LENGTHS % "", SPARE, "columns for `Farms` are left out, since the model has no such Customer"),
    (LENGTHS % "", "District,Home,Trade,Total\nA,1,2,53\nB,3,4,67\n", "columns for `Total`"),
    (BILLED % ("", ""), "Month,District,Home,Trade,Trad\n2019-01,A,1,2,5\n2019-01,B,3,4,5\n", "did you mean Trade?"),
    (MONTHS + SHAPES + 'DATA Use[District] FROM "d.csv";', "District,2019-01,2019-02,Mar est.\nA,1,2,3\nB,1,2,3\n",
     "columns for `Mar est.`"),
    (LENGTHS % "", "District,Km\nA,1\nB,2\n", "each gets the whole value"),
    (LAKES % ("", ""), "name,Capacity\nA,1\nB,2\nAll lakes,3\n", "total of the others"),
    (LAKES % ("", ""), "name,Capacity\nA,100\nB,200\nTotal,303\n", "total of the others"),
    (LAKES % ("", ""), "name,Capacity\nA,1\nB,2\nTotal,3\nC,\n", "is a note"),
    (MONTHS + 'DATA Use [Ml/month] FROM "d.csv";', "Month,Use (kg)\n2019-01,1\n2019-03,1\n", "does not convert"),
])
def test_warnings(hector, model, data, words):
    assert words in check(hector, model, data)


@pytest.mark.parametrize("model, data", [
    (LENGTHS % "IGNORE Farms, C", SPARE + "C,5,6,70\n"),
    (LENGTHS % "" + 'PROPERTY Farms[District] FROM "d.csv";', SPARE),
    (LENGTHS.replace("DIMENSION Customer", "DIMENSION Any Home, Trade, Farms; DIMENSION Customer IN Any") % "", SPARE),
    (LENGTHS % "", "District,Home,Trade,Total,Note\nA,1,2,3,new\nB,3,4,7,\nTotal,4,6,10,\nSource: a survey,,,,\n"),
    (LENGTHS % 'IGNORE "All districts"', "District,Home,Trade\nA,1,2\nB,3,4\nAll districts,4,6\n"),
])
def test_what_is_left_out_on_purpose_gets_no_warning(hector, model, data):
    assert values(hector, model, data, "Km") == [1, 2, 3, 4]


def test_ignore_keeps_its_place_when_formatted(hector):
    text = 'DIMENSION R a, b;\nPROPERTY P[R] FROM "d.csv" IGNORE Total, "All of them" COLUMN p;\n'
    hector("fmt", hector.write("m.hm", text))
    assert (hector.folder / "m.hm").read_text() == text


# ---- Units in headers

@pytest.mark.parametrize("header, unit, cell, value", [
    ("Capacity (Ml)", "[Ml]", "9", 9),
    ("Capacity [Ml]", "[m^3]", "9", 9000),
    ("capacity(litres)", "[Ml]", "2500000", 2.5),
    ("Capacity (Ml per week)", "[Ml/day]", "14", 2),
    ("Capacity (l/(100*km))", "[l/km]", "50", 0.5),
    ("Capacity (%)", "[ppm]", "2%", 20000),
    ("Capacity (%)", "[%]", "2", 2),
])
def test_a_header_with_a_unit_finds_its_member(hector, header, unit, cell, value):
    assert values(hector, LAKES % (unit, ""), f"Lake,{header}\nAlton,{cell}\n", "Lakes[Alton].Held") == [value]

    model = f'SPEC STOP 0; DIMENSION Lake Alton; PROPERTY Capacity[Lake] {unit} FROM "d.csv";'
    assert values(hector, model, f"Lake,Depth,{header}\nAlton,7,{cell}\n", "Capacity") == [value]
    assert values(hector, model, f"Lake,{header}\nAlton,{cell}\n", "Capacity") == [value]


def test_each_element_has_its_own_unit(hector):
    data = "Month,District,Home (Ml),Trade (m3)\n" + "".join(
        f"2019-0{month},A,1,2000\n2019-0{month},B,3,4000\n" for month in (1, 3))
    assert values(hector, BILLED % ("[Ml]", ""), data, "Billed") == [1, 2, 3, 4]


def test_a_plural_is_not_in_seconds(hector):
    assert values(hector, 'SPEC STOP 0; PROPERTY Wait [h] FROM "d.csv";', "Hour(s)\n2\n", "Wait") == [2]


# ---- Names

@pytest.mark.parametrize("header", ["Lake", "lakes", "Lake name"])
def test_the_class_heads_the_names(hector, header):
    assert values(hector, LAKES % ("", ""), f"Capacity,{header}\n5,Alton\n6,Rutland\n", "Lakes[Rutland].Held") == [6]


def test_an_ignored_column_names_nothing(hector):
    assert values(hector, LAKES % ("", "IGNORE Lake;"), "Lake,Capacity\nx,5\nx,6\n", "Lakes[2].Held") == [6]


@pytest.mark.parametrize("others, header", [
    ("", "Source"),
    ("DIMENSION Town Rutland, Grafham;", "Lake"),
])
def test_a_property_reads_elements(hector, others, header):
    model = HOMES % (others + HOME + "PROPERTY Size[Lake] 10, 20, 30; PROC Near[District] Size[Home];")
    assert values(hector, model, f"District,{header}\nA,Rutland\nB,grafham\n", "Near") == [30, 20]


def test_an_instance_reads_an_element(hector):
    model = """MODEL M { DIMENSION Kind Deep, Shallow; CLASS Lake { PROPERTY Sort Deep; PROC Low Sort = Shallow; }; };
        DEFINE D M { SPEC STOP 0; Lakes = NEW Lake FROM "d.csv" };"""
    assert values(hector, model, "Lake,Sort\na,Shallow\nb,\nc,Deep\n", "Lakes[*].Low") == [1, 0, 0]


# ---- Other layouts

@pytest.mark.parametrize("data", [
    "District,Customer,Jan-19,Feb-19,Mar-19\nA,Home,0,,2\nA,Trade,0,2,9\nB,Home,2,NA,4\nB,Trade,9,4,9\n",
    ",Customer,District,2019-03,2019-01,Total\n0,Trade,B,8,0,8\n1,Home,B,6,0,6\n2,Trade,A,4,0,4\n3,Home,A,2,0,2\n",
    "Month,A,,B,\n,Home,Trade,Home,Trade\n2019-01,0,0,0,0\n2019-03,2,4,6,8\n",
    "Billed demand\n\nMonth,A,A,B,B\n,Home,Trade,Home,Trade\n2019-01,0,0,0,0\n2019-03,2,4,6,8\n",
    ",Home,,Trade,\nMonth,A,B,A,B\n2019-01,0,0,0,0\n2019-03,2,6,4,8\n",
    "Month,Home,Trade,Home,Trade\nMonth,A,A,B,B\n2019-01,0,0,0,0\n2019-03,2,4,6,8\n",
])
def test_layouts_of_series(hector, data):
    assert values(hector, BILLED % ("", ""), data, "Billed", step=1) == [1, 2, 3, 4]


@pytest.mark.parametrize("clock, data", [
    ("SPEC START 2019; SPEC STOP 2021;", "Area,2019,2021\nB,10,30\nA,1,3\n"),
    ('SPEC TIMEUNIT year; SPEC STARTDATE "2019-01-01"; SPEC STOP 2;', ",2019,2021\nB,10,30\nA,1,3\n"),
])
def test_years_along_the_top(hector, clock, data):
    assert values(hector, clock + SHAPES + 'DATA Use[District] FROM "d.csv";', data, "Use", step=1) == [2, 20]


def test_one_row_of_times(hector):
    assert values(hector, 'SPEC STOP 2; DATA Use FROM "d.csv";', "Series,0,2\nUse,4,8\n", "Use", step=1) == [6]


def test_numbered_elements_are_no_times(hector):
    model = 'SPEC STOP 2; DIMENSION Age 1, 2; DATA Use[Age] FROM "d.csv";'
    assert values(hector, model, "Tid,1,2,Note\n0,0,0,x\n2,2,4,y\n", "Use", step=1) == [1, 2]


TWO_UNITS = "Month,District,Home (Ml),Trade (Ml)\n2019-01,A,1,2\n2019-01,B,3,4\n"


@pytest.mark.parametrize("model, data, words", [
    (BILLED % ("", ""), TWO_UNITS, "is in Ml, but Billed has no unit"),
    (BILLED % ("[Ml/month]", ""), TWO_UNITS, "is in Ml, which does not convert to the Ml/month of Billed"),
    (BILLED % ("[Ml]", 'COLUMN "Home (Ml)"'), TWO_UNITS, "the numbers of Home to Trade too"),
    (BILLED % ("", ""), TWO_UNITS.replace("(Ml)", "use"), "each Customer reads the column"),
    (LAKES % ("[%]", ""), "Lake,Capacity (2020)\na,1\n", "`2020` is no unit"),
    (LAKES % ("[Ml]", ""), "Lake,Capacity (Ml),Capacity (l)\na,1,2\n", "two columns"),
    (LAKES % ("", ""), "Site,Capacity\na,1\n", "head it `name`"),
    (HOMES % HOME, "District,Home\nA,Alton\nB,Grafam\n", "`Grafam` is no element of Lake"),
    (HOMES % ("DIMENSION Town Rutland, Alton;" + HOME), "District,Home\nA,Alton\nB,Rutland\n", "of Lake or of Town"),
    (HOMES % HOME.replace("FROM", "[km] FROM"), "District,Home\nA,Alton\nB,Rutland\n", "not a number"),
    (BILLED % ("", ""), "District,Kind,2019-01,2019-02\nA,Home,1,2\nA,Trade,1,2\n", 'BY "Kind"'),
    (BILLED % ("", ""), "District,Customer,Jan,Feb\nA,Home,1,2\n", "dates with their years"),
    (BILLED % ("", ""), "District,Customer,Jan-19,2019-01\nA,Home,1,2\n", "second column for the time"),
    (BILLED % ("", ""), "Site,2019-01,2019-02\nX,1,2\n", "rows name no District"),
    ('DIMENSION R a; DIMENSION Age 1, 2; DATA P[R, Age] FROM "d.csv";', "R,1,2\na,5,6\n", "name each Age"),
    ('DATA P FROM "d.csv";', "time,P\n,Ml\n0,1\n", "a part of the header"),
    (LENGTHS % "", "District,Home,Trade\nA,1,\nB,3,4\n", "may mean 0 or"),
])
def test_faults(hector, model, data, words):
    assert words in check(hector, model, data, status=1)
