"""`hector diff` on models whose text is the same and whose data are not."""

import json

import pytest

from test_diff_mutations import MODELS, TABLES, parse, source

MODEL = source(parse(MODELS["data"]))


def diff(hector, old, new, *options, status=1):
    for folder, files in ("old", old), ("new", old | new):
        for name, text in files.items():
            hector.write(f"{folder}/{name}", text)
    return hector("diff", "old/m.hm", "new/m.hm", *options, status=status).stdout


def edited(hector, name, old, new, *options, status=1):
    assert old in TABLES[name]
    return diff(hector, TABLES | {"m.hm": MODEL}, {name: TABLES[name].replace(old, new)}, *options, status=status)


@pytest.mark.parametrize("name, old, new, lines", [
    ("towns.csv", "Lyon,5", "Lyon,9", ["changed value Towns[Lyon].People 5 to 9"]),
    ("towns.csv", "Nice,,", "Nice,4,", ["changed value Towns[Nice].People empty to 4"]),
    ("towns.csv", "25%,Nice", "26%,Nice", ["changed value Towns[Lyon].Tax 25% to 26%"]),
    ("towns.csv", "Lyon;Metz", "Metz", ["changed value Towns[Nice].Twins Lyon;Metz to Metz"]),
    ("towns.csv", "People", "Place", ["removed column Towns.People", "added column Towns.Place"]),
    ("roads.csv", "Nice,Metz", "Metz,Nice", ["removed link Towns.Roads from Nice to Metz",
                                             "added link Towns.Roads from Metz to Nice"]),
    ("distances.csv", "Nice,6", "Nice,60", ["changed value Distance(Nice, Lyon) 6 to 60"]),
    ("crops.csv", "Rye,3", "Rye,4", ["changed value Yield[Rye] 3 to 4"]),
    ("crops.csv", "Rice,2\nRye,3", "Rye,3\nRice,2", ["reordered elements Crop so that Rice follows Rye"]),
    ("weather.csv", "2,4,7\n3,2", "2,5,7\n3,3",
     ["changed series Rain differs from time 2 (4 to 5), at 2 points up to 3"]),
    ("weather.csv", "1,,", "1,7,", ["changed series Rain differs from time 1 (no value to 7), at that point alone"]),
    ("prices.csv", "2,Rye,5", "2,Rye,6",
     ["changed series Price[Rye] differs from time 2 (5 to 6), at that point alone"]),
    ("winds.csv", "4,5,6", "4,7,6", ["changed series Wind[Nice] differs from time 3 (5 to 7), at that point alone"]),
])
def test_a_change_is_told_in_the_models_terms(hector, name, old, new, lines):
    assert edited(hector, name, old, new).splitlines() == [f"{line} ({name})" for line in lines]


@pytest.mark.parametrize("name, old, new", [
    ("towns.csv", "Lyon,5", '"Lyon", 5.0'),
    ("towns.csv", "Lyon;Metz", "metz | Lyon"),
    ("towns.csv", "%", ""),
    ("towns.csv", "\n", "\r\n"),
    ("roads.csv", "Lyon,Nice\nNice,Metz", "Nice,Metz\nLyon,Nice\nLyon,Nice"),
    ("distances.csv", "Lyon,0,4,5\nNice,6,0,7", "Nice,6,0,7\nCaen,1,1,1\nLyon,0,4,5"),
    ("weather.csv", "2,4,7", "2,4,99"),
    ("prices.csv", "0,Rice,1\n0,Rye,2", "0,Rye,2\n0,Rice,1"),
    ("winds.csv", ",", ";"),
])
def test_what_the_model_does_not_see_is_no_change(hector, name, old, new):
    assert edited(hector, name, old, new, status=0) == ""


TASKS = {"m.hm": 'MODEL M { CLASS Task { PROPERTY Size 1; }; };'
                 'DEFINE D M { Tasks = NEW Task FROM "t.csv" IGNORE Note; }; DEFINE E EXTENDS D { };',
         "t.csv": "name,Size,Note\nWalls,3,\nRoof,4,tiles\nDoor,1,\n"}


def test_rows_that_come_go_and_move_are_listed_once_for_all_defines(hector):
    assert diff(hector, TASKS, {"t.csv": "name,Size,Note\nRoof,4,slate\nWalls,3,\nPaint,2,\n"}).splitlines() == [
        "reordered rows Tasks so that Walls follows Roof (t.csv)", "removed row Tasks[Door] with Size 1 (t.csv)",
        "added row Tasks[Paint] with Size 2 (t.csv)"]


def test_json_points_at_the_cell(hector):
    [change] = json.loads(diff(hector, TASKS, {"t.csv": TASKS["t.csv"].replace("4", "9")}, "--json"))["changes"]
    assert change == {"change": "changed", "kind": "value", "name": "Tasks[Roof].Size", "path": "D.Tasks[Roof].Size",
                      "old": "4", "new": "9", "detail": "4 to 9", "old_file": "old/t.csv", "old_line": 3,
                      "new_file": "new/t.csv", "new_line": 3, "reach": []}


def test_a_header_follows_its_members_rename(hector):
    renamed = {name: text.replace("Size", "Effort") for name, text in TASKS.items()}
    assert diff(hector, TASKS, renamed) == "renamed PROPERTY Size to Effort in class Task\n"


def test_cells_that_are_spelt_alike_can_differ(hector):
    old = TASKS | {"t.csv": "name;Size\nA;1,234\nB;0,5\n"}
    assert "Tasks[A].Size" in diff(hector, old, {"t.csv": "name;Size\nA;1,234\nB;1,000,000\n"})


def test_data_that_break_the_model_are_compared_as_they_stand(hector):
    assert diff(hector, TASKS, {"t.csv": TASKS["t.csv"].replace("4", "big")}) == (
        "changed value Tasks[Roof].Size 4 to big (t.csv)\nchanged data Tasks while only one version compiles (t.csv)\n")


def test_a_file_that_one_version_lacks(hector):
    diff(hector, TASKS, {}, status=0)
    (hector.folder / "old/t.csv").unlink()
    assert "the data of Tasks are not compared" in hector("diff", "old/m.hm", "new/m.hm").stderr
    assert hector("diff", "new/m.hm", "old/m.hm", status=1).stdout.startswith("removed data Tasks")


def test_dates_are_shown(hector):
    old = {"m.hm": 'SPEC TIMEUNIT day; SPEC STARTDATE "2025-10-01"; SPEC STOP 20; DATA P FROM "p.csv";',
           "p.csv": "date,p\n2025-10-01,1\n2025-10-21,2\n"}
    said = diff(hector, old, {"p.csv": "day,p\n1/10/2025,1\n21/10/2025,3"})
    assert "P differs from time 20 (2025-10-21) (2 to 3)" in said


def test_the_text_cuts_a_long_list_short(hector):
    old, new = ({"t.csv": "Size\n" + f"{size}\n" * 100} for size in (1, 2))
    lines = diff(hector, TASKS | old, new).splitlines()
    assert len(lines) == 41 and lines[-1] == "and 60 more in t.csv, which --json lists"
    assert len(json.loads(diff(hector, TASKS | old, new, "--json"))["changes"]) == 100


@pytest.mark.parametrize("elements, rename", [
    ("Young, Old", "renamed element Old to Aged in dimension Band"),
    ('FROM "pipes.csv"', "renamed element Band[Old] to Band[Aged] (pipes.csv)")])
def test_values_and_series_follow_a_renamed_element(hector, elements, rename):
    old = {"pipes.csv": "Band,Pipes\nYoung,1\nOld,2\n", "bursts.csv": "time,Young,Old\n0,3,4\n",
           "m.hm": f"""SPEC STOP 0; DIMENSION Band {elements};
               PROPERTY Pipes[Band] FROM "pipes.csv"; DATA Bursts[Band] FROM "bursts.csv";"""}
    new = {name: text.replace("Old", "Aged") for name, text in old.items()}
    assert diff(hector, old, new).splitlines() == [rename]

    new["pipes.csv"] = new["pipes.csv"].replace("2", "5")
    assert diff(hector, old, new).splitlines() == [rename, "changed value Pipes[Aged] 2 to 5 (pipes.csv)"]
    [run] = json.loads(diff(hector, old, new, "--behaviour", "--json", "--select", "*"))["behaviour"]
    assert ([found["name"] for found in run["variables"]], run["compared"]) == (["Pipes[Aged]"], 4)


def test_a_matrix_follows_a_renamed_instance(hector):
    old = {"km.csv": "km,Lyon,Nice\nLyon,0,4\nNice,4,0\n",
           "m.hm": """MODEL M { TABLE Km FROM "km.csv"; CLASS Town { PROC Far GROUPSUM([Town], Km(SELF, Town)); }; };
               DEFINE D M { Lyon = NEW Town Nice = NEW Town };"""}
    new = {name: text.replace("Nice", "Metz") for name, text in old.items()}
    assert diff(hector, old, new).splitlines() == ["renamed instance Nice to Metz in DEFINE D"]


@pytest.mark.parametrize("members, table, old, new, line", [
    ('DATA P[R] FROM "p.csv";', "R,0,1,2\na,1,2,3\nb,4,5,6\n", "5", "7",
     "changed series P[b] differs from time 1 (5 to 7), at that point alone"),
    ('PROPERTY P[R] [l] FROM "p.csv";', "R,P (l)\na,0\nb,2\n", "(l)", "(m3)", "changed value P[b] 2 to 2000"),
])
def test_other_layouts(hector, members, table, old, new, line):
    files = {"m.hm": f"SPEC STOP 2; DIMENSION R a, b; {members}", "p.csv": table}
    assert diff(hector, files, {"p.csv": table.replace(old, new)}) == f"{line} (p.csv)\n"
