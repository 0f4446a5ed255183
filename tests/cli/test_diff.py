"""`hector diff`. The expected values of runs are worked out beside each test."""

import json

import pytest

PLANT = """
MODEL Plant {
    CLASS Worker { PROPERTY Skill 1; PROC Output 8 * Skill; STOCK Done 0; RATE (Done) Work Output; };
    CLASS Trainee EXTENDS Worker { };
    CLASS Chief EXTENDS Worker { PROC Output 0; };
};
DEFINE Week Plant {
    SPEC STOP 5;
    Team = NEW Worker[20]
    Kid = NEW Trainee SET Skill = 0.5;
    Boss = NEW Chief
};
DEFINE Rush EXTENDS Week { Temps = NEW Worker[4] };
"""


def diff(hector, old, new, *options, status=1):
    return hector("diff", hector.write("old.hm", old), hector.write("new.hm", new), *options, status=status)


def behaviour(hector, old, new, *options, status=1):
    return json.loads(diff(hector, old, new, "--behaviour", "--json", *options, status=status).stdout)["behaviour"]


def test_no_change_is_silent(hector):
    assert diff(hector, PLANT, PLANT.upper().replace("8 * SKILL", "(8.0*SKILL) # note\n"), status=0).stdout == ""


def test_a_change_to_a_class_says_how_far_it_reaches(hector):
    assert diff(hector, PLANT, PLANT.replace("8 *", "9 *")).stdout == (
        "changed PROC Output in class Worker (reaches 21 instances in Week, 25 in Rush)\n"
        "  - PROC Output 8 * Skill;\n"
        "  + PROC Output 9 * Skill;\n")


def test_a_rename_is_one_line(hector):
    said = diff(hector, PLANT, PLANT.replace("Skill", "Ability")).stdout
    assert said == "renamed PROPERTY Skill to Ability in class Worker\n"


def test_a_long_equation_shows_the_term_that_changed(hector):
    old = "PROC Sum " + " + ".join(f"term_{i}" for i in range(50)) + ";"
    lines = diff(hector, old, old.replace("term_25", "other")).stdout.splitlines()
    assert [line.split() for line in lines if line[2] in "+-"] == [["-", "+", "term_25"], ["+", "+", "other"]]
    assert len(lines) < 12


def test_json(hector):
    [change] = json.loads(diff(hector, PLANT, "\n" + PLANT.replace("0.5", "0.75"), "--json").stdout)["changes"]
    assert change | {"old_file": 0, "new_file": 0} == {
        "change": "changed", "kind": "SET", "name": "Kid.Skill", "path": "Week.Kid.Skill", "old": "SET Skill = 0.5;",
        "new": "SET Skill = 0.75;", "old_file": 0, "old_line": 10, "new_file": 0, "new_line": 11, "reach": []}


def test_colour_is_only_ours(hector):
    old, new = 'PROC "a\x1b[2J" 1;', 'PROC "a\x1b[2J" 2;'
    assert "\x1b" not in diff(hector, old, new).stdout
    coloured = diff(hector, old, new, "--colour", "always").stdout
    assert "\x1b[31m  - PROC" in coloured and "\x1b[2J" not in coloured


def test_input_that_cannot_be_read_is_status_2(hector):
    assert "new.hm:1:" in diff(hector, PLANT, "PROC A +;", status=2).stderr
    assert "absent.hm" in hector("diff", "old.hm", "absent.hm", status=2).stderr


def test_imports_are_compared_too(hector):
    for folder, value in ("old", 1), ("new", 2):
        hector.write(f"{folder}/m.hm", 'IMPORT "lib.hm"; PROC A F();')
        hector.write(f"{folder}/lib.hm", f"FUNCTION F() {value};")
    assert hector("diff", "old/m.hm", "new/m.hm", status=1).stdout.startswith("changed function F\n")
    (hector.folder / "old/lib.hm").unlink()
    done = hector("diff", "old/m.hm", "new/m.hm")
    assert done.stdout == "" and "warning" in done.stderr and "lib.hm" in done.stderr


def test_behaviour_gives_the_first_and_the_largest_difference(hector):
    # From time 2 the rate is 3, not 1, so the stock is 2 * (t - 2) ahead.
    old = "SPEC STOP 5; STOCK S 0; RATE (S) In 1; PROC Same TIME;"
    new = old.replace("In 1", "In 1 + STEP(2, 2)")
    [run] = behaviour(hector, old, new)
    assert (run["compared"], run["times"]) == (3, 6)
    assert [variable["name"] for variable in run["variables"]] == ["In", "S"]
    assert run["variables"][1]["first"] == {"time": 3, "old": 3, "new": 5}
    assert run["variables"][1]["largest"] == {"time": 5, "old": 5, "new": 11}
    said = diff(hector, old, new, "--behaviour").stdout
    assert "S differs from time 3 (3 -> 5); largest gap +6 at time 5 (5 -> 11)" in said


def test_behaviour_follows_renames(hector):
    new = PLANT.replace("Done", "Made").replace("Team", "Crew").replace("Week", "Base")
    runs = behaviour(hector, PLANT, new)
    assert [(run["define"], run["compared"]) for run in runs] == [("Base", 22 * 3), ("Rush", 26 * 3)]
    assert not any(run["variables"] or run["only_old"] or run["only_new"] for run in runs)


def test_behaviour_of_one_define_and_some_variables(hector):
    [run] = behaviour(hector, PLANT, PLANT.replace("8 *", "9 *"), "-d", "rush", "--select", "Kid.Done")
    assert run["variables"][0]["largest"] == {"time": 5, "old": 5 * 4, "new": 5 * 4.5} and run["compared"] == 1


def test_behaviour_compares_the_times_that_both_save(hector):
    [run] = behaviour(hector, "SPEC STOP 2; PROC A TIME; PROC B 1;", "SPEC STOP 3; SPEC DT 0.5; PROC A TIME; PROC C 2;")
    assert (run["times"], run["times_only_new"], run["variables"]) == (3, 4, [])
    assert (run["only_old"], run["only_new"]) == (["B"], ["C"])


def test_behaviour_sees_other_data_under_the_same_text(hector):
    for folder, value in ("old", 1), ("new", 2):
        hector.write(f"{folder}/m.hm", 'SPEC STOP 1; DATA P FROM "p.csv" COLUMN "p"; PROC A P;')
        hector.write(f"{folder}/p.csv", f"time,p\n0,1\n1,{value}\n")
    assert "A differs from time 1 (1 -> 2)" in hector("diff", "old/m.hm", "new/m.hm", "--behaviour", status=1).stdout


@pytest.mark.parametrize("equation, word", [("Unknown", "Unknown"), ("1 / (2 - TIME)", "time 2")])
def test_a_version_that_cannot_run_is_named_and_the_changes_still_show(hector, equation, word):
    done = diff(hector, "SPEC STOP 3; PROC A 1;", f"SPEC STOP 3; PROC A {equation};", "--behaviour")
    assert done.stdout.startswith("changed PROC A") and "new.hm:1:" in done.stderr and word in done.stderr


def test_values_that_one_version_lacks_are_listed(hector):
    said = diff(hector, "PROC A 1; PROC B 2; PROC C 3;", "PROC A 1; STOCK D 9;", "--behaviour").stdout
    assert "only in the old run: B, C\n" in said and "only in the new run: D\n" in said


def test_behaviour_compares_the_ends_of_runs_that_until_stops(hector):
    # 46 units of work at one a day, and then 65. Up to day 46, Days and Done are the same in both.
    old = "SPEC UNTIL Done >= Work; PROPERTY Work 46; STOCK Done 0; RATE (Done) Pace 1; PROC Days TIME;"
    new = old.replace("46", "65")
    [run] = behaviour(hector, old, new)
    assert (run["old_end"], run["new_end"]) == (46, 65)
    assert {variable["name"]: variable["final"] for variable in run["variables"]} == {
        "Done": {"time": 65, "old": 46, "new": 65}, "Days": {"time": 65, "old": 46, "new": 65}}
    said = diff(hector, old, new, "--behaviour").stdout
    assert "the run ends at another time (46 -> 65)\n" in said and "Days differs at the end (46 -> 65)\n" in said


def test_a_missing_value_differs_only_from_one_that_is_there(hector):
    old = "SPEC STOP 3; PROC A IF(TIME > 1, NAN, 5);"
    assert not behaviour(hector, old, old, status=0)[0]["variables"]
    assert "A differs from time 2 (nothing -> 5)" in diff(hector, old, old.replace("> 1", "> 2"), "--behaviour").stdout


SHOPS = "MODEL M { CLASS S { POSITION 0, 0; PROC P %s; }; CLASS T { }; }; DEFINE D M { @ };"
WORKERS = ("MODEL M { PROC G 1; CLASS W { PROPERTY K 1; PROC O K; }; CLASS R EXTENDS W { };"
           "CLASS V { PROPERTY K 1; }; }; DEFINE D M { @ };")
WALKER = "MODEL M { CLASS P { POSITION 0, 0; STOCK E 0; @ }; };"
WARD = "STOCK W 0; RATE (W, SINK) Out CONVEYOR(%s); @"


@pytest.mark.parametrize("model, first, second, heading", [
    (WORKERS, "SET W.K = 2;", "SET R.K = K + 5;", "SET W.K in DEFINE D"),
    (WORKERS, "SET W.K = 2;", "SET V.K = 5;", None),
    (WORKERS.replace("@", "A = NEW W; B = NEW W; @"), "AFFECT A.O O + 1;", "AFFECT W.O O * 2;", "AFFECT A.O"),
    (WORKERS.replace("@", "A = NEW W; B = NEW W; @"), "AFFECT A.O O + 1;", "AFFECT B.O O * 2;", None),
    (WORKERS.replace("@", "B = NEW W; @"), "AFFECT G 2;", "A = NEW W;", None),
    (WORKERS.replace("@", "A = NEW W; @"), "SET K = 1 WHEN G > 1;", "SET K = 2 WHEN G <= 1;", None),
    (WORKERS.replace("@", 'T = NEW W FROM "t.csv"; @'), "SET T[1].K = 2;", "SET T[Ann].K = 3;", "SET T[1].K"),
    (WORKERS, "A = NEW W[2];", "C = NEW V[A, A];", "instance A"),
    (WORKERS, "TABLE Wear 1, 2;", "A = NEW W;", "TABLE Wear"),
    (WORKERS, "TABLE G 1, 2;", "A = NEW W;", None),
    (WALKER, "ACTION A WHEN 1 { MOVETO 5, 5; };", "ACTION B WHEN 1 { MOVE 1, 0; };", "ACTION A in class P"),
    (WALKER, "ACTION A WHEN 1 { MOVETO 5, 5; };", "ACTION B WHEN 1 { SET E = 1; };", None),
    (SHOPS % "COUNT(NEAREST([S]))", "A = NEW S;", "B = NEW S;", "instance A in DEFINE D"),
    (SHOPS % "COUNT(NEAREST([S]))", "A = NEW S;", "B = NEW T;", None),
    (SHOPS % "COUNT(NEARBY([S], 1))", "A = NEW S;", "B = NEW S;", None),
    (WARD % "2, limit: 1", "RATE (W) A 1;", "RATE (W) B 2;", "RATE A"),
    (WARD % "2", "RATE (W) A 1;", "RATE (W) B 2;", None),
])
def test_order_is_a_change_only_where_a_run_can_tell(hector, model, first, second, heading):
    old, new = model.replace("@", first + second), model.replace("@", second + first)
    said = diff(hector, old, new, status=1 if heading else 0).stdout
    assert said.startswith(f"reordered {heading}") if heading else said == ""


STAFF = ("MODEL M { CLASS W { PROC Heads COUNT(Staff); PROC Liked COUNT(Fans); }; RELATION Boss W, W (Staff);"
         "MULTIRELATION Likes W, W (Fans); }; DEFINE D M { SPEC STOP 1; A = NEW W; B = NEW W; T = NEW W[2]; @ };")


@pytest.mark.parametrize("link, between, differs", [
    ("LINK A.Staff T[1];", "LINK B.Staff T[1];", True),
    ("LINK A.Staff T;", "LINK T[2].Boss B;", True),
    ("LINK A.Staff B, T[1];", "LINK B.Staff T;", True),
    ("LINK T[1].Boss A;", "LINK B.Staff T[1];", True),
    ("LINK A.Fans T[1];", "LINK B.Fans T[1];", False),
    ("LINK T[1].Likes A;", "LINK T[1].Likes B;", False),
])
def test_a_repeated_link_is_a_change_where_it_takes_a_link_back(hector, link, between, differs):
    once, twice = STAFF.replace("@", link + between), STAFF.replace("@", link + between + link)
    runs = [hector("run", hector.write("m.hm", model)).stdout for model in (once, twice)]
    assert (runs[0] != runs[1]) == differs
    assert diff(hector, once, twice, status=int(differs)).stdout.startswith("added LINK") == differs
    assert diff(hector, twice, once, status=int(differs)).stdout.startswith("removed LINK") == differs


def test_a_bare_affect_belongs_to_the_instance_above_it(hector):
    old, new = (WORKERS.replace("@", items) for items in ["A = NEW W; AFFECT O 2; B = NEW W;",
                                                          "A = NEW W; B = NEW W; AFFECT O 2;"])
    assert [line for line in diff(hector, old, new).stdout.splitlines() if line[0] != " "] == [
        "removed AFFECT A.O in DEFINE D", "added AFFECT B.O in DEFINE D"]


SHAPED = """
MODEL Net {
    DIMENSION Zone North, South;
    PROPERTY Gain 1;
    PROC Clock TIME;
    PROC Leak[Zone] Gain * Zone;
    PROC Toll[North] 3;
    PROC Toll[South] 4;
    CLASS Pump { PROC Lift[Zone] 10 * Gain * Zone; };
    CLASS Works { PART Intake Pump; PROC Rest[Zone] 7; };
};
SCENARIO Dry Net { PROC Cut[Zone] 5; };
SCENARIO Wet Net { PROC Cut[Zone] 6; };
DEFINE Now Net { SPEC STOP 1; ACTIVATE Dry; ACTIVATE Wet; Sites = NEW Works[1] };
"""
RENAMES = {"Clock": "Watch", "Leak": "Loss", "Toll": "Fee", "Zone": "Area", "South": "Coast", "Pump": "Motor",
           "Lift": "Head", "Intake": "Inlet", "Sites": "Yards", "Dry": "Arid"}


@pytest.mark.parametrize("names", [[name] for name in RENAMES] + [list(RENAMES)], ids="-".join)
def test_behaviour_follows_renames_into_elements(hector, names):
    def renamed(text):
        for name in names:
            text = text.replace(name, RENAMES[name])
        return text

    [run] = behaviour(hector, SHAPED, renamed(SHAPED).replace("Gain 1", "Gain 2"), "--select", "*")
    assert (run["only_old"], run["only_new"], run["compared"]) == ([], [], 14)
    expected = {"Gain": 1, "Leak[North]": 1, "Leak[South]": 2,
                "Sites[1].Intake.Lift[North]": 10, "Sites[1].Intake.Lift[South]": 20}
    assert {found["name"]: (found["first"]["old"], found["first"]["new"]) for found in run["variables"]} == {
        renamed(name): (value, 2 * value) for name, value in expected.items()}

    [run] = behaviour(hector, SHAPED, renamed(SHAPED), "--select", renamed("Leak[South],Sites[*].Intake.Lift"))
    assert (run["only_old"], run["only_new"], run["compared"], run["variables"]) == ([], [], 3, [])
