"""`hector publish`: what goes into the file. test_page.py tests the page in a browser."""

import json
import os
import re

import pytest

from command import ROOT

PLANT = """
# A tank that leaks.
MODEL Plant {
    # Litres an hour.
    PROPERTY Inflow 2 ~ UNIFORM(1, 5);  # agreed with the supplier
    STOCK Level 10;
    RATE (Level) Filling Inflow;
};
DEFINE Week Plant { SPEC STOP 7; };
DEFINE Merger EXTENDS Week { SET Inflow = 31337; };
"""


@pytest.fixture
def publish(hector, needs_kit):
    def publish(*arguments):
        hector("publish", *arguments, "-o", "page.html")
        return (hector.folder / "page.html").read_text()
    return publish


def manifest_of(page):
    return json.loads(re.search(r'id="manifest">(.*?)</script>', page, re.S)[1])


def test_a_small_model_is_under_a_megabyte(publish):
    page = publish(ROOT / "samples/austerity.hm")
    assert len(page.encode()) < 1_000_000
    assert len(manifest_of(page)["editions"]) == 5
    assert str(ROOT) not in page


def test_the_page_is_named_after_the_model_and_is_the_same_each_time(hector, publish):
    hector("publish", hector.write("models/plant.hm", PLANT))
    assert (hector.folder / "plant.html").read_text() == publish("models/plant.hm")


def test_only_documentation_and_the_chosen_defines_go_in(hector, publish):
    page = publish(hector.write("plant.hm", PLANT), "-d", "Week")
    assert "A tank that leaks." in page and "Litres an hour." in page
    assert "supplier" not in page and "31337" not in page and "Merger" not in page
    assert manifest_of(page)["files"][0]["text"].count("\n") == PLANT.count("\n")


@pytest.mark.parametrize("options, expected", [
    ([], {"Inflow", "Valve"}),
    (["--set", "Inflow=3"], {"Inflow", "Valve"}),
    (["--set", "Valve=0.25"], {"Inflow", "Valve"}),
    (["--values", "fit.json"], {"Inflow", "Valve"}),
    (["--vary", "Size"], {"Inflow", "Size"})])
def test_a_range_gives_a_slider_beside_uncertain_inputs(hector, publish, options, expected):
    model = hector.write("m.hm", """SPEC STOP 2;
        # Range: [0, 10]
        PROPERTY Inflow 2 ~ UNIFORM(1, 5);
        # Range: [0, 1]
        PROPERTY Valve 0.5;
        PROPERTY Size 9;
        PROC Flow Inflow * Valve * Size;""")
    if "--values" in options:
        seen = hector.write("seen.csv", "time,Flow\n0,13\n1,14\n2,13\n")
        hector("calibrate", model, "--data", seen, "-o", "fit.json")

    inputs = manifest_of(publish(model, *options))["editions"][0]["inputs"]
    assert sorted(one["path"] for one in inputs) == sorted(expected)
    assert [(one["low"], one["high"]) for one in inputs if one["path"] == "Inflow"] == [(1, 5)]


def test_ranges_never_crowd_out_an_uncertain_input(hector, publish):
    ranged = "".join(f"# Range: [0, 1]\nPROPERTY P{i} 0.5;\n" for i in range(500))
    page = publish(hector.write("m.hm", ranged + "PROPERTY Luck 1 ~ UNIFORM(0, 2); SPEC STOP 1;"))
    assert "Luck" in [one["path"] for one in manifest_of(page)["editions"][0]["inputs"]]


def test_no_folder_and_no_unread_column_goes_in(hector, publish):
    staff = hector.write("private/staff.csv", "name,Pace,salary,remark\nAnn,2,81234,tardy\nBob,3,67890,\n")
    hector.write("private/prices.csv", "time,oil,margin\n0,1,77777\n9,2,88888\n")
    hector.write("private/base.hm", 'MODEL M { DATA Price FROM "prices.csv" COLUMN "oil"; '
                 "CLASS Worker { PROPERTY Pace 1; }; };")
    page = publish(hector.write("m.hm", f"""IMPORT "private/base.hm";
        DEFINE D M {{ SPEC STOP 9; Staff = NEW Worker FROM "{staff}" IGNORE salary, remark; }};"""))
    files = {file["name"]: file["text"] for file in manifest_of(page)["files"]}
    assert files["staff.csv"] == "name,Pace,salary,remark\nAnn,2,0,0\nBob,3,0,0\n"
    assert files["prices.csv"] == "time,oil\n0,1\n9,2\n"
    assert "private/" not in page and str(hector.folder) not in page


@pytest.fixture
def unpack(hector, publish):
    def unpack(files, *options):
        """Publishes m.hm, and returns the page's files. They must run as the originals do, and hold no secret."""
        for name, text in files.items():
            hector.write(name, text)
        manifest = manifest_of(publish("m.hm", *options))
        assert not re.findall("(?i).{0,40}(?:secret|31337)", json.dumps(manifest))
        for file in manifest["files"]:
            hector.write("page/" + file["name"], file["text"])
        assert hector.rows("run", "page/m.hm", *options) == hector.rows("run", "m.hm", *options)
        return {file["name"]: file["text"] for file in manifest["files"]}
    return unpack


@pytest.mark.parametrize("table, kept", [
    ("id,time,p\n313371,0,1\n313372,1,2\n", "0,1\n1,2\n"),
    (",secret,Year,p\n0,5,0,1\n1,6,1,2\n", "0,1\n1,2\n"),
    ("Secret prices\n\nt;p;secret\n0;1,234;0,5\n1;2;7\n", "0,1.2340\n1,2\n"),
    ("time,p\n-2,31337\n-1,1\n0,\n1,\n2,4\n3,31337\n", "-1,1\n2,4\n"),
    ("time,p\n0,1\n1,2\nTotal,3\n\nSource: secret files\n", "0,1\n1,2\n")])
def test_a_series_keeps_its_times_and_the_points_of_the_run(unpack, table, kept):
    files = unpack({"m.hm": 'SPEC STOP 1; DATA P FROM "p.csv" COLUMN "p"; PROC Q P;', "p.csv": table})
    assert files["p.csv"] == "time,p\n" + kept


def test_unused_classes_scenarios_and_flat_imports_stay_out(unpack):
    unpack({"m.hm": """IMPORT "other.hm"; CLASS Tank { PROC Level 2; }; CLASS Secret { PROPERTY Price 31337; };
                       MODEL A { PROC Rain 1; }; MODEL B { CLASS Plant { PART Store Tank; }; };
                       MODEL M EXTENDS A, B { };
                       SCENARIO Wet M { PROPERTY More 3; AFFECT Rain Rain + More; };
                       SCENARIO SecretPlan M { PROPERTY Less 31337; AFFECT Rain Rain - Less; };
                       DEFINE D M { SPEC STOP 1; ACTIVATE Wet; Works = NEW Plant };""",
            "other.hm": "PROPERTY Secret_margin 31337;"})


def test_an_imported_model_keeps_its_name_as_a_define(unpack):
    vensim = (ROOT / "tests/cases/composition/savings.mdl").read_text()
    files = unpack({"m.hm": 'IMPORT "savings.mdl"; DEFINE D EXTENDS savings { AFFECT fees 7; };',
                    "savings.mdl": vensim})
    assert set(files) == {"m.hm", "savings.hm"}


def test_a_class_without_instances_keeps_no_series(unpack):
    files = unpack({"m.hm": """MODEL M { DATA A FROM "p.csv"; CLASS Boss { DATA Pay FROM "p.csv" COLUMN "b"; }; };
                               DEFINE D M { SPEC STOP 1; };""", "p.csv": "time,a,b\n0,1,31337\n1,2,31337\n"})
    assert files["p.csv"] == "time,a,b\n0,1,0\n1,2,0\n"


@pytest.mark.parametrize("members, table", [
    ('DATA P[R] FROM "p.csv";', "R,Code,-1,0,1,2,3\na,secret,31337,1,,3,31337\nb,secret,31337,4,5,6,31337\n"),
    ('DIMENSION S FROM "p.csv"; DATA P[S] FROM "p.csv";', "S,0,1,2,3\na,1,,3,31337\nb,4,,6,31337\n"),
    ('DATA P FROM "p.csv";', "Series,0,2,3\nsales,1,3,31337\n"),
    ('DIMENSION S x, y; DATA P[R, S] FROM "p.csv";', "t,a,,b,\n,x,y,x,y\n0,1,2,3,4\n2,5,6,7,8\n3,31337,0,0,0\n"),
    ('PROPERTY P[R] [l] FROM "p.csv" IGNORE Spare;', "R,a2,P (m3),Spare\na,31337,1,31337\nb,31337,2,31337\n"),
    ('DIMENSION S x, y; PROPERTY P[R] FROM "p.csv";', "R,P,Note\na,y,secret\nb,x,secret\n")])
def test_other_layouts_keep_their_meaning_and_their_secrets(unpack, members, table):
    files = unpack({"m.hm": f"SPEC STOP 2; DIMENSION R a, b; {members}", "p.csv": table}, "--select", "P")
    assert "31337" not in files["p.csv"] and "secret" not in files["p.csv"]


TOWNS = """MODEL M { PROPERTY N 2 %s; TABLE Far FROM "far.csv"; TABLE Idle FROM "idle.csv";
    MULTIRELATION Road Town, Town;
    CLASS Town { PROC Sum GROUPSUM([Town], Far(SELF, Town)); PROC Roads COUNT(Road); }; };
DEFINE D M { SPEC STOP 0; %s };"""


def test_a_matrix_keeps_the_rows_and_columns_of_the_instances(unpack):
    files = unpack({"m.hm": TOWNS % ("", 'T = NEW Town FROM "towns.csv"; LINK Road FROM "roads.csv";'),
                    "towns.csv": 'Secret list\n\nname\n"Nice, port"\nLyon\n', "idle.csv": ",secret\nsecret,31337\n",
                    "roads.csv": 'to,from\nLyon,"Nice, port"\n',
                    "far.csv": ";Lyon;Secret;Nice, port\nLyon;0;31337;4\n"
                               "Secret;31337;0;31337\nNice, port;5;31337;0\n"})
    assert files["far.csv"] == ',Lyon,"Nice, port"\nLyon,0,4\n"Nice, port",5,0\n'


def test_a_slider_for_a_size_keeps_the_numbered_rows(unpack):
    kept = "to,1,2,3\n1,0,1,2\n2,3,0,4\n3,5,6,0\n"
    files = unpack({"m.hm": TOWNS % ("~ CHOICE(2, 3)", "T = NEW Town[N];"), "idle.csv": ",a\na,1\n",
                    "far.csv": kept + "Secret,31337,1,1\n"})
    assert files["far.csv"] == kept


def test_only_the_declarations_that_are_used_go_in(unpack):
    files = unpack({"m.hm": """IMPORT "more.hm";
        MODEL M { CLASS Firm { STOCK Cash 1; PROC Pay 2; RATE (Cash) Gain Pay; }; };
        SCENARIO Raise M {
            CONNECTION Boss Firm { PROPERTY Extra 3; AFFECT Pay Twice(Pay) + Extra; };
            CONNECTION SecretBoss Firm { PROPERTY Extra 31337; };
            CONSTRAINT SecretBoss, Boss;
        };
        DEFINE D M { SPEC STOP 2; F = NEW Firm ACTIVATE Raise.Boss; };
        DEFINE Secret EXTENDS D { ACTIVATE SecretCuts CONNECT All F; };""",
                    "more.hm": """FUNCTION Twice(x) 2 * x; FUNCTION SecretRule(x) 31337 * x;
        MODEL SecretModel { PROC A 31337; };
        SCENARIO SecretCuts M { CONNECTION All Firm {
            DATA SecretPay FROM "secret.csv" COLUMN "a"; STOCK SecretFund 1; AFFECT Pay SecretRule(Pay); }; };""",
                    "secret.csv": "time,a\n0,1\n9,2\n"}, "-d", "D")
    assert sorted(files) == ["m.hm", "more.hm"]


def test_a_connection_stays_if_an_equation_names_its_member(unpack):
    files = unpack({"m.hm": """MODEL M { PROPERTY Fee 1; CLASS Firm { PROC P 1; }; CLASS Idle { PROC Q Fee; }; };
        SCENARIO Tax M { CONNECTION Payer Firm { PROC Due 5; };
                         CONNECTION Office Idle { PROC Take GROUPSUM([Firm], Due); }; };
        DEFINE D M { F = NEW Firm[0]; I = NEW Idle ACTIVATE Tax.Office; };"""})
    assert "Payer" in files["m.hm"]


@pytest.mark.parametrize("code", [
    "PROPERTY Inflow 31337;", "property inflow 31337;  # secret", "PROC Secret 1 +\n#     31337;", "31337 * 2;",
    "PROPERTY Old 31337; too high", "CLASS Secret {\n#   STOCK S 31337;\n# };", "SET Inflow = 31337",
    "Secret = NEW Tank[31337]"])
def test_commented_out_code_is_no_documentation(hector, unpack, code):
    prose = ["Rate of filling, in litres;", "Inflow", "DATA from the supplier"]
    comment = f"# {prose[0]}\n# {prose[1]}\n# {code}\n# {prose[2]}\n"
    unpack({"m.hm": f"{comment}\n{comment}MODEL M {{\n{comment}PROPERTY Inflow 2; STOCK S Inflow; }};\n"
                    f"{comment}DEFINE D M {{ SPEC STOP 1; }};"})
    [edition] = manifest_of((hector.folder / "page.html").read_text())["editions"]
    assert edition["about"] == edition["inputs"][0]["about"] == "\n".join(prose)


@pytest.mark.parametrize("declared, low, high", [
    ("2 ~ UNIFORM(1, 5)", 1, 5), ("9 ~ UNIFORM(1, 5)", 1, 9), ("2 ~ TRIANGULAR(1, 2, 4)", 1, 4),
    ("3 ~ BINOMIAL(8, 0.5)", 0, 8), ("10 ~ NORMAL(10, 1)", 7.4, 12.6),  # 2.576 sd, rounded outwards
    ("4", 0, 8), ("-4", -8, 0), ("0", 0, 1)])
def test_a_slider_spans_its_distribution(hector, publish, declared, low, high):
    page = publish(hector.write("m.hm", f"PROPERTY A {declared}; PROPERTY B 2 * A; STOCK S B;"))
    [slider] = manifest_of(page)["editions"][0]["inputs"]
    assert (slider["path"], slider["low"], slider["high"]) == ("A", low, high)


def test_a_set_input_keeps_its_slider(hector, publish):
    model = hector.write("plant.hm", PLANT.replace("SET Inflow = 31337", "SET Inflow = 4 ~ UNIFORM(3, 6)"))
    manifest = manifest_of(publish(model, "--set", "Inflow=3.5"))
    sliders = [(it["value"], it["low"], it["high"]) for edition in manifest["editions"] for it in edition["inputs"]]
    assert sliders == [(3.5, 1, 5), (3.5, 3, 6)]


@pytest.mark.parametrize("members, instances, picks", [
    ("PROC P 1;" + "".join(f"STOCK S{i} 1;" for i in range(9)), "", [f"S{i}" for i in range(8)]),
    ("PROPERTY K 1; PROC P 1; STOCK S 1; RATE (S) R 1; PROC Q 1; PROC Z 1;", "", ["S", "P", "R", "Q"]),
    ("".join(f"STOCK S{i} 0;" for i in range(9)) + "RATE (S8) R 1;", "", ["S8"] + [f"S{i}" for i in range(7)]),
    ("".join(f"STOCK S{i} 0;" for i in range(9)) + "PROC P TIME;", "", ["P"] + [f"S{i}" for i in range(7)]),
    ("STOCK Still 1; RATE (Still) Drift 1e-16; STOCK Late 0; RATE (Late) R TIME = 90;", "",
     ["Late", "Still", "R", "Drift"]),
    ("".join(f"PROPERTY K{i} 1;" for i in range(5)), "", ["K0", "K1", "K2", "K3"]),
    ("CLASS C { STATE On; }; ACTION A WHEN TRUE { NEW C; }; PROC Count COUNT([C]);", "", ["Count"]),
    ("CLASS C { STOCK S 1; }; CLASS Born { STOCK T 1; }; ACTION A WHEN TRUE { NEW C; NEW Born; };", "One = NEW C;",
     ["One.S"]),
])
def test_the_first_charts(hector, publish, members, instances, picks):
    page = publish(hector.write("m.hm", f"MODEL M {{ {members} }}; DEFINE D M {{ {instances} }};"))
    assert manifest_of(page)["editions"][0]["picks"] == picks


def test_a_pattern_or_a_column_need_only_serve_one_define(hector, publish):
    hector.write("staff.csv", "name,Pace,Age,salary\nAnn,2,31,81234\n")
    model = hector.write("m.hm", """MODEL M { CLASS Worker { PROPERTY Pace 1; PROPERTY Age 1; }; };
        DEFINE A M { Day = NEW Worker FROM "staff.csv" IGNORE Age, salary; };
        DEFINE B M { Night = NEW Worker FROM "staff.csv" IGNORE Pace, salary; };""")
    files = manifest_of(publish(model, "--select", "Day[*].Pace,Night[*].Age"))["files"]
    assert files[1]["text"] == "name,Pace,Age,salary\nAnn,2,31,0\n"


def test_a_fault_leaves_no_page(hector, needs_kit):
    hector.write("plant.hm", PLANT)
    assert "did you mean Level" in hector("publish", "plant.hm", "--select", "Levl", status=1).stderr
    assert "Nothing" in hector("publish", hector.write("bad.hm", "PROC A Nothing;"), status=1).stderr
    hector("publish", "plant.hm", "-o", "plant.hm", status=2)
    hector("publish", "plant.hm", "-o", "plant.CSV", status=2)
    assert sorted(os.listdir(hector.folder)) == ["bad.hm", "plant.hm"]


def test_a_page_needs_no_graphviz(hector, needs_kit):
    model = hector.write("plant.hm", PLANT)
    done = hector("publish", model, "-o", "-", env=os.environ | {"PATH": ""})
    assert done.stderr == ""
    assert done.stdout == hector("publish", model, "-o", "-").stdout


@pytest.mark.parametrize("imported", [False, True])
def test_a_vensim_range_is_a_sliders_range(hector, publish, imported):
    model = hector.write("m.mdl", """plain = 4 ~~| share = 0.5 ~ Dmnl [0,1,0.05] ~ Of all. | open = 3 ~ cow [1,?] ~|
        outside = -0.3 ~ [0,1,0.25] ~| INITIAL TIME = 0 ~~| FINAL TIME = 1 ~~| TIME STEP = 1 ~~| SAVEPER = 1 ~~|""")
    if imported:
        hector("import", model, "-o", "m.hm")
    inputs = manifest_of(publish("m.hm" if imported else model))["editions"][0]["inputs"]
    assert [[each[field] for field in ("path", "low", "high", "step", "unit", "about")] for each in inputs] == [
        ["plain", 0, 8, 0, None, None], ["share", 0, 1, 0.05, "Dmnl", "Of all."], ["open", 1, 6, 0, "cow", None],
        ["outside", -0.5, 1, 0.25, None, None]]


def test_an_xmile_slider_is_a_sliders_range(hector, publish):
    model = hector.write("m.stmx", """<xmile><sim_specs><start>0</start><stop>1</stop><dt>1</dt></sim_specs><model>
        <variables><aux name="a"><eqn>1</eqn></aux></variables><views><view type="interface"><graph><plot/></graph>
        <slider min="-1" max="3" increment="0.5"><entity name="a"/></slider><graph/></view></views></model></xmile>""")
    [slider] = manifest_of(publish(model))["editions"][0]["inputs"]
    assert (slider["low"], slider["high"], slider["step"]) == (-1, 3, 0.5)


CLOCK = "INITIAL TIME = 0 ~~| FINAL TIME = 3 ~~| TIME STEP = 1 ~ [0,?] ~| SAVEPER = TIME STEP ~~|"
SKETCH = "\\\\\\---/// Sketch information - do not modify anything except names\nV300\n*{}\n$192-192-192,0\n"


def test_an_imported_model_opens_on_what_its_graphs_draw(hector, publish):
    equations = "".join(f"{name} = Time * TIME STEP ~~|" for name in ["a", "b", "c", "Sea level", "e"])
    equations += "flat = 1 + 1 ~~|"
    graphs = "".join(f":VAR {name}\n" for name in ["e", "flat", "flat", "c|See", "sea_level", "Sea level", "b"])
    model = hector.write("m.mdl", f"{equations} {CLOCK}\n{SKETCH.format('V')}///---\\\\\\\n:GRAPH G\n{graphs}")
    [edition] = manifest_of(publish(model))["editions"]
    assert (edition["picks"], edition["inputs"]) == (["Sea level", "b", "c", "e"], [])

    model = hector.write("m.stmx", """<xmile><sim_specs><start>0</start><stop>1</stop><dt>1</dt></sim_specs><model>
        <variables><aux name="a"><eqn>TIME</eqn></aux><aux name="b c"><eqn>TIME</eqn></aux></variables><views><view>
        <stacked_container><graph><plot><entity name="b_c"/></plot></graph></stacked_container></view></views>
        </model></xmile>""")
    assert manifest_of(publish(model))["editions"][0]["picks"] == ["b c", "a"]


def groups_of(page):
    return {each["path"]: each["group"] for each in manifest_of(page)["editions"][0]["inputs"]}


def test_inputs_stand_under_their_headings(hector, publish):
    page = publish(hector.write("m.hm", """# ---- Outside ----
        MODEL M {
            PROPERTY Loose 1;
            # ---- Costs ----
            # A month's.
            PROPERTY Rent 1;
            CLASS Shop {
                # ---- Inside ----
                PROPERTY Size 1;
            };
            PROPERTY Wage 1;
            # ---- Secret plans ----

            PROC Total Rent + Wage;
            DIMENSION Side Left, Right;
            PROPERTY Opposite[Side] Right, Left;
        };
        DEFINE D M { S = NEW Shop; };""".replace("\n", "\r\n")))
    assert groups_of(page) == {"Loose": None, "Rent": "Costs", "Wage": "Costs", "Shop.Size": "Shop"}
    assert '"A month\'s."' in page and "Secret plans" not in page


@pytest.mark.parametrize("imported", [False, True])
def test_imported_inputs_stand_under_their_views(hector, publish, imported):
    views = [SKETCH.format(view) + f"10,1,{name},9,9,9,9,8,3,0,0,0,0,0,0\n"
             for view, name in [("Sea", "b"), ("Air", "a")]]
    model = hector.write("m.mdl", f"a = 1 ~~| b = 2 ~~| {CLOCK}\n{''.join(views)}")
    if imported:
        hector("import", model, "-o", "m.hm")
    assert groups_of(publish("m.hm" if imported else model)) == {"a": "Air", "b": "Sea"}


def test_an_endless_or_failing_model_is_published(hector, publish):
    endless = """MODEL M { CLASS C { STOCK S 1; RATE (S) R SIN(S + TIME); }; };
        DEFINE D M { SPEC STOP 1e9; SPEC SAVE 1e8; A = NEW C[1000]; };"""
    slow = """FUNCTION Spin(x) { LET s = 0; FOR i = 1 TO 100000 { s = s + SIN(x + i); } RETURN s; };
        SPEC STOP 1e8; SPEC SAVE 1e7; STOCK S 0; RATE (S) R Spin(TIME);"""
    for text, picks in (endless, ["A[*].S", "A[*].R"]), (slow, ["S", "R"]), ("PROC P 1 / (3 - TIME);", ["P"]):
        assert manifest_of(publish(hector.write("m.hm", text)))["editions"][0]["picks"] == picks


def test_observations_follow_each_defines_calendar(hector, publish):
    hector.write("seen.csv", "day,Level,remark\n2025-01-03,4,private\n2025-01-04,NA,\n2025-01-05,6,\n")
    model = hector.write("m.hm", """MODEL M { STOCK Other 1; STOCK Level 1; }; MODEL N { STOCK Other 1; };
        DEFINE A M { SPEC TIMEUNIT day; SPEC STARTDATE "2025-01-01"; };
        DEFINE B EXTENDS A { SPEC STARTDATE "2025-01-02"; };
        DEFINE C N { SPEC TIMEUNIT day; SPEC STARTDATE "2025-01-01"; };""")
    done = hector("publish", model, "--data", "seen.csv", "-o", "-")
    manifest = manifest_of(done.stdout)
    assert [manifest["observed"][each["observed"]] for each in manifest["editions"]] == [
        [{"name": "Level", "points": [2, 4, 4, 6]}], [{"name": "Level", "points": [1, 4, 3, 6]}], []]
    assert [each["picks"] for each in manifest["editions"]] == [["Level"], ["Level"], ["Other"]]
    assert "the charts of C show no observations" in done.stderr and "private" not in json.dumps(manifest)

    assert "Level" in hector("publish", model, "-d", "C", "--data", "seen.csv", status=1).stderr
    assert "goes with --data" in hector("publish", model, "--by", "x", status=2).stderr


def test_a_range_gives_a_slider_wherever_its_property_stands(hector, publish):
    def ranged(name):
        return f"\n# Range: [0, 9]\nPROPERTY {name} 2;\n"

    model = hector.write("m.hm", f"""
        CLASS Pump {{ {ranged("InPart")} }};
        MODEL Base {{
            DIMENSION Zone A, B;
            PROPERTY Size 1 ~ UNIFORM(0, 2);
            {ranged("InBase")} {ranged("Shaped[Zone]")}
            CLASS Town {{ PART Inlet Pump;
                # Documented, but with no range.
                PROPERTY Again 1; {ranged("Reset")} {ranged("Both[Zone]")} }};
            CLASS Port EXTENDS Town {{ {ranged("Again")} }};
        }};
        MODEL M EXTENDS Base {{ {ranged("InDerived")} EXTEND Town {{ {ranged("InExtend")} }}; }};
        SCENARIO Policy M {{
            {ranged("Budget")} {ranged("Twin")} {ranged("Grant[Zone]")}
            CONNECTION Who Town {{ {ranged("Hours")} {ranged("Pair")} {ranged("Aid[Zone]")} }};
        }};
        SCENARIO Rival M {{ {ranged("Twin")} CONNECTION Who Town {{ {ranged("Pair")} }}; }};
        SCENARIO Idle M {{ {ranged("Off")} {ranged("Budget")} CONNECTION Who Town {{ {ranged("Unused")} }}; }};
        DEFINE D M {{
            SPEC STOP 1; ACTIVATE Policy; ACTIVATE Rival; SET Town.Reset = 3; SET Town.Both = 3;
            Lyon = NEW Town ACTIVATE Policy.Who; ACTIVATE Rival.Who;
            Nice = NEW Port
        }};""")
    [edition] = manifest_of(publish(model))["editions"]
    found = {slider["path"]: slider["high"] for slider in edition["inputs"]}
    shaped = [f"{name}[{zone}]" for name in ("Shaped", "Town.Both", "Grant", "Town.Aid") for zone in "AB"]
    assert found == {"Size": 2} | dict.fromkeys(shaped + [
        "Pump.InPart", "InBase", "Town.Reset", "Port.Again", "InDerived", "Town.InExtend", "Budget", "Policy.Twin",
        "Rival.Twin", "Town.Hours", "Town.Policy.Pair", "Town.Rival.Pair"], 9)


def test_a_page_holds_all_of_a_series_that_is_read_at_other_times(hector, publish):
    hector.write("rain.csv", "time,rain\n0,1\n1,2\n2,3\n9,31337\n")
    data = 'SPEC STOP 1; DATA Rain FROM "rain.csv";'
    assert "31337" not in str(manifest_of(publish(hector.write("m.hm", data + "PROC Y Rain;")))["files"])
    assert "31337" in str(manifest_of(publish(hector.write("m.hm", data + "PROC Y Rain(TIME + 8);")))["files"])
