"""`hector merge`. A side is the base with some replacements, and so is the result that is expected."""

import random
import re

import pytest

BASE = """# A small works.

MODEL Works {
    # Orders a day.
    PROPERTY Demand 22;
    DIMENSION Shift Early, Late;

    FUNCTION Damped(x, by) {
        LET half = x / 2;  # gently
        LET rest = half / by;

        RETURN rest;
    };

    CLASS Worker {
        PROPERTY Pace 4;  # pieces
        PROPERTY Wage 9;
        PROC Effort Pace * 2;
    };

    CLASS Station {
        PROPERTY Pace 1;
        PROC Output GROUPSUM(Crew, Effort) * Pace;
    };

    MULTIRELATION Crew Station, Worker (Posts);
};

DEFINE Month Works {
    SPEC STOP 3;

    Ann = NEW Worker
        SET Pace = 5;
    Bob = NEW Worker
    Lathe = NEW Station
        LINK Crew Ann;
};
"""
CONFLICT = re.compile(r"^<{7} ours\n(.*?)^={7}\n(.*?)^>{7} theirs\n", re.M | re.S)


def edited(text, edits):
    for old, new in edits.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def after(line, added):
    """An edit that adds a line below the one that ends so."""
    return {f"{line}\n": f"{line}\n{added}\n"}


def merge(hector, base, ours, theirs, status=0):
    """Returns the result and the messages."""
    paths = [hector.write(name, text) for name, text in [("base.hm", base), ("m.hm", ours), ("theirs.hm", theirs)]]
    said = hector("merge", *(path.name for path in paths), status=status).stderr
    return paths[1].read_bytes().decode(), said


def assert_merges(hector, one, other, expected, base=BASE):
    one, other, expected = (edited(base, edits) for edits in (one, other, expected))
    assert merge(hector, base, one, other) == (expected, "")
    assert merge(hector, base, other, one) == (expected, "")


def conflicts(hector, one, other, reason, base=BASE):
    """Returns the two halves of each conflict, without their indents."""
    one, other = edited(base, one), edited(base, other)
    assert reason in merge(hector, base, other, one, status=1)[1]
    text, said = merge(hector, base, one, other, status=1)
    assert reason in said

    lines = [text.count("\n", 0, found.start()) + 1 for found in CONFLICT.finditer(text)]
    assert [int(line) for line in re.findall(r"^m\.hm:(\d+): conflict: ", said, re.M)] == lines
    return [tuple(" ".join(half.split()) for half in halves) for halves in CONFLICT.findall(text)]


SPEED = {"PROPERTY Pace 4": "PROPERTY Speed 4", "Effort Pace": "Effort Speed", "SET Pace": "SET Speed"}
ANNE = {"Ann = NEW": "Anne = NEW", "Crew Ann;": "Crew Anne;"}
NO_WAGE = {"        PROPERTY Wage 9;\n": ""}
NO_BOB = {"    Bob = NEW Worker\n": ""}

INDEPENDENT = {
    "lines that touch": ({"Wage 9": "Wage 10"}, {"Pace * 2": "Pace * 3"}),
    "an item and its comment": ({"Demand 22": "Demand 23"}, {"Orders a day": "Daily orders"}),
    "an item and the comment after it": ({"Pace 4": "Pace 3"}, {"# pieces": "# frames"}),
    "a head and a member": ({"CLASS Station {": "CLASS Station {  # fixed"}, {"Pace 1": "Pace 2"}),
    "a removal and its neighbour": (NO_WAGE, {"Pace * 2": "Pace * 3"}),
    "code and a comment in a function": ({"RETURN rest": "RETURN -rest"}, {"# gently": "# softly"}),
    "an instance and its setting": ({"Ann = NEW Worker": "Ann = NEW Worker[2]"}, {"Pace = 5": "Pace = 6"}),
    "two settings": ({"Pace = 5": "Pace = 6"}, {"STOP 3": "STOP 4"}),
}


@pytest.mark.parametrize("one, other", INDEPENDENT.values(), ids=INDEPENDENT)
def test_independent_edits_are_both_made(hector, one, other):
    assert_merges(hector, one, other, one | other)


COST, REST = "        PROC Cost Wage;", "        PROC Rest 1;"
CY = "    Cy = NEW Worker\n        SET Wage = 2;"
LATHE = "    Lathe = NEW Station\n        LINK Crew Ann;\n"
ANN = "    Ann = NEW Worker\n        SET Pace = 5;\n"

COMBINED = {
    "additions in one place": (after("Pace * 2;", COST), after("Pace * 2;", REST),
                               after("Pace * 2;", f"{COST}\n{REST}")),
    "the same addition": (after("Wage 9;", COST), after("Pace * 2;", COST), after("Wage 9;", COST)),
    "the same change": ({"Wage 9": "Wage 10"}, {"Wage 9": "Wage 10.0"}, {"Wage 9": "Wage 10.0"}),
    "layout and a change": ({"Pace * 2": " (Pace*2)"}, {"Pace * 2": "Pace * 3"}, {"Pace * 2": "Pace * 3"}),
    "layout and a removal": ({"Wage 9": "Wage   9.0"}, NO_WAGE, NO_WAGE),
    "a move and a change": (NO_WAGE | after("Pace * 2;", "        PROPERTY Wage 9;"), {"Wage 9": "Wage 8"},
                            NO_WAGE | after("Pace * 2;", "        PROPERTY Wage 8;")),
    "a setting stays under its instance": (
        after("Bob = NEW Worker", CY), after("Bob = NEW Worker", "        SET Wage = 7;"),
        after("Bob = NEW Worker", "        SET Wage = 7;\n" + CY)),
    "a setting moves with its instance": ({ANN: "", LATHE: LATHE + ANN}, after("Pace = 5;", "        SET Wage = 7;"),
                                          {ANN: "", LATHE: LATHE + ANN + "        SET Wage = 7;\n"}),
    "a global's setting stays above the instances": (
        after("STOP 3;", "    Al = NEW Worker"), after("STOP 3;", "    SET Demand = 1;"),
        after("STOP 3;", "    SET Demand = 1;\n    Al = NEW Worker")),
    "a comment stays above its item": (after("Wage 9;", "        # Doubled."), after("Wage 9;", REST),
                                       after("Wage 9;", REST + "\n        # Doubled.")),
    "one comment heads two additions": (after("a day.", "    PROC A 1;"), after("a day.", "    PROC B 2;"),
                                        after("a day.", "    PROC A 1;\n    PROC B 2;")),
    "links that add up": (after("Crew Ann;", "        LINK Crew Bob;"),
                          after("Crew Ann;", CY + "\n    LINK Lathe.Crew Cy;"),
                          after("Crew Ann;", "        LINK Crew Bob;\n" + CY + "\n    LINK Lathe.Crew Cy;")),
    "settings of different members": (after("Pace = 5;", "        SET Wage = 1;"),
                                      after("Pace = 5;", "        AFFECT Effort 0;"),
                                      after("Pace = 5;", "        AFFECT Effort 0;\n        SET Wage = 1;")),
    "checks": (after("STOP 3;", "    CHECK ALWAYS 1 < 2;"), after("STOP 3;", "    CHECK ALWAYS 2 < 3;"),
               after("STOP 3;", "    CHECK ALWAYS 1 < 2;\n    CHECK ALWAYS 2 < 3;")),
}


@pytest.mark.parametrize("one, other, expected", COMBINED.values(), ids=COMBINED)
def test_edits_that_meet(hector, one, other, expected):
    assert_merges(hector, one, other, expected)


LABOURER = {"CLASS Worker": "CLASS Hand", "Station, Worker": "Station, Hand", "Ann = NEW Worker": "Ann = NEW Hand",
            "Bob = NEW Worker": "Bob = NEW Hand"}

# The rename, the line to add under, and what is added there, with the old name and the new in braces.
CARRIED = {
    "a member": (SPEED, "Wage 9;", "PROC Fast {Pace|Speed} > 3;"),
    "not its namesake": (SPEED, "Pace 1;", "PROC Both Pace + GROUPMAX(Crew, {Pace|Speed});"),
    "a setting": (SPEED, "Bob = NEW Worker", "SET {Pace|Speed} = 2 * {Pace|Speed};  # Pace"),
    "an override": (SPEED, "(Posts);", "CLASS Boss EXTENDS Worker { PROPERTY {Pace|Speed} 7; PROC A {Pace|Speed}; };"),
    "a class": (LABOURER, "(Posts);", "CLASS Boss EXTENDS {Worker|Hand} { PROC All COUNT([{Worker|Hand}]); };"),
    "an instance": (ANNE, "STOP 3;", "SET {Ann|Anne}.Wage = 3; CHECK ALWAYS {Ann|Anne}.Wage > 0;"),
    "a role": ({"(Posts)": "(Jobs)"}, "Wage 9;", "PROC Busy COUNT({Posts|Jobs});"),
    "an element": ({"Early, Late": "Early, Night"}, "Demand 22;", "PROC Dark[Shift] Shift = {Late|Night};"),
    "a parameter": ({"x, by": "x, over", "/ by": "/ over"}, "Demand 22;", "PROC Calm Damped(1, {by|over}: 2);"),
    "a name in quotes": ({"Wage 9": '"Day rate" 9'}, "Pace * 2;", 'PROC Cost {wage|"Day rate"} * 2;'),
}


@pytest.mark.parametrize("rename, line, added", CARRIED.values(), ids=CARRIED)
def test_a_rename_is_carried_into_new_uses(hector, rename, line, added):
    old, new = (re.sub(r"\{(\w+)\|([^}]+)\}", name, added) for name in (r"\1", r"\2"))
    assert_merges(hector, rename, after(line, old), rename | after(line, new))


def test_a_rename_is_carried_into_changed_items(hector):
    assert_merges(hector, SPEED, {"Pace 4": "Pace 6", "Pace * 2": "Pace ^ Pace"},
                  SPEED | {"Speed 4": "Speed 6", "Speed * 2": "Speed ^ Speed"})
    strain = {"PROC Effort": "PROC Strain", "Crew, Effort": "Crew, Strain"}
    assert_merges(hector, SPEED, strain, SPEED | strain)


def test_a_rename_is_carried_into_extensions_and_units(hector):
    base = "UNIT box;\nMODEL A { CLASS Pot { STOCK Held [box] 1; }; };\nMODEL B EXTENDS A {\n};\n"
    rename = {"UNIT box": "UNIT crate", "[box]": "[crate]", "Pot": "Jar"}
    assert_merges(hector, rename, after("EXTENDS A {", "EXTEND Pot { PROC More Held + {1 box}; };"),
                  rename | after("EXTENDS A {", "EXTEND Jar { PROC More Held + {1 crate}; };"), base)


CONFLICTING = {
    "one item": ({"Wage 9": "Wage 1"}, {"Wage 9": "Wage 2"}, "both sides changed",
                 [("PROPERTY Wage 1;", "PROPERTY Wage 2;")]),
    "one function": ({"x / 2": "x / 3"}, {"x / 2": "x / 4"}, "both sides changed",
                     [("LET half = x / 3; # gently", "LET half = x / 4; # gently")]),
    "one comment": ({"Orders a": "Sales a"}, {"a day": "a week"}, "both sides changed",
                    [("# Sales a day.", "# Orders a week.")]),
    "one comment after an item": ({"pieces": "a"}, {"pieces": "b"}, "both sides changed",
                                  [("PROPERTY Pace 4; # a", "PROPERTY Pace 4; # b")]),
    "a removal and a change": (NO_WAGE, {"Wage 9": "Wage 2"}, "removed what", [("", "PROPERTY Wage 2;")]),
    "a removal and a rename": (NO_WAGE, {"Wage 9": "Pay 9"}, "removed what", [("", "PROPERTY Pay 9;")]),
    "a removal and a new comment": (NO_WAGE, after("# pieces", "# Hourly."), "removed what",
                                    [("", "# Hourly. PROPERTY Wage 9;")]),
    "a removed instance and a new setting": (NO_BOB, after("Bob = NEW Worker", "SET Wage = 1;"), "removed what",
                                             [("", "Bob = NEW Worker SET Wage = 1;")]),
    "one name added twice": (after("Wage 9;", "PROC N 1;"), after("Pace * 2;", "PROC N 2;"), "both sides added",
                             [("PROC N 1;", "PROC N 2;")]),
    "one class added twice": (after("(Posts);", "CLASS C {\nPROC A 1;\n};"),
                              after("(Posts);", "CLASS C {\nPROC B 1;\n};"),
                              "both sides added", [("PROC A 1;", "PROC B 1;")]),
    "one value set twice": (after("Pace = 5;", "SET Wage = 1;"), after("Crew Ann;", "SET Ann.Wage = 2;"),
                            "both sides added", [("SET Wage = 1;", "SET Ann.Wage = 2;")]),
    "two names for one thing": ({"Wage": "Pay"}, {"Wage": "Fee"}, "different names",
                                [("PROPERTY Pay 9;", "PROPERTY Fee 9;")]),
    "a use of what is removed": (NO_WAGE, after("Pace * 2;", COST), "make an error: ", [("", "PROC Cost Wage;")]),
    "a circle": ({"Wage 9": "Wage Pace"}, {"Pace 4": "Pace Wage"}, "make an error: ",
                 [("PROPERTY Pace 4; # pieces", "PROPERTY Pace Wage; # pieces")]),
    "a name that is hidden": (after("Wage 9;", "PROPERTY Demand 1;"), after("Pace * 2;", "PROC Load Demand;"),
                              "make Demand stand for something else", [("", "PROC Load Demand;")]),
    "a new name that is hidden": ({"Demand 22": "Wage 22"}, after("Pace * 2;", "PROC Load Demand;"),
                                  "make Wage stand for something else", [("", "PROC Load Demand;")]),
}


@pytest.mark.parametrize("one, other, reason, expected", CONFLICTING.values(), ids=CONFLICTING)
def test_conflicts(hector, one, other, reason, expected):
    assert conflicts(hector, one, other, reason) == expected


def test_a_conflict_leaves_the_rest_merged(hector):
    ours = {"Wage 9": "Wage 1", "STOP 3": "STOP 4"}
    theirs = {"Wage 9": "Wage 2"} | SPEED
    text, _ = merge(hector, BASE, edited(BASE, ours), edited(BASE, theirs), status=1)
    assert CONFLICT.sub(r"\1", text) == edited(BASE, theirs | ours)
    assert CONFLICT.sub(r"\2", text) == edited(BASE, ours | theirs)


def test_a_removed_class_conflicts_whole(hector):
    base = "MODEL M {\nCLASS A {\nPROC X 1;\nPROC Y 2;\n};\n};\n"
    removal = {"CLASS A {\nPROC X 1;\nPROC Y 2;\n};\n": ""}
    assert conflicts(hector, removal, {"Y 2": "Y 3"}, "removed", base) == [("", "CLASS A { PROC X 1; PROC Y 3; };")]
    assert_merges(hector, removal, {"PROC Y 2;\n": ""}, removal, base)


def test_orders_that_matter(hector):
    base = ("MODEL M { CLASS C { PROPERTY P 1; }; };\n"
            "DEFINE D M {\nT = NEW C[3]\nSET T[1].P = 2;\nSPEC STOP 1;\nSPEC DT 1;\n};\n")
    everyone, third = after("STOP 1;", "SET T[*].P = 7;"), after("STOP 1;", "SET T[3].P = 8;")
    assert conflicts(hector, everyone, third, "the order matters", base) == [("SET T[*].P = 7;", "SET T[3].P = 8;")]
    assert_merges(hector, after("STOP 1;", "SET T[2].P = 7;"), third,
                  after("STOP 1;", "SET T[2].P = 7;\nSET T[3].P = 8;"), base)

    moved = {"SET T[1].P = 2;\n": ""} | after("DT 1;", "SET T[1].P = 2;")
    assert conflicts(hector, moved, after("P = 2;", "SET T[*].P = P * 2;"), "an order that matters", base)


def test_two_orders_of_transitions_conflict(hector):
    first, second, third = (f"TRANSITION (S, {to}) To{to} WHEN 1;\n" for to in "ABC")
    base = f"STATE S 1; STATE A; STATE B; STATE C;\n{first}{second}{third}"
    assert conflicts(hector, {first + second: second + first}, {first: "", third: third + first}, "an order", base)

    fourth = "TRANSITION (S, A) Again WHEN 0;\n"
    assert_merges(hector, {first + second: second + first}, {third: third + fourth},
                  {first + second: second + first, third: third + fourth}, base)


def test_a_statement_in_another_form_does_not_bring_back_what_was_removed(hector):
    removal = {"        SET Pace = 5;\n": ""}
    assert conflicts(hector, {"SET Pace": "SET Ann.Pace"}, removal, "rewrote") == [("SET Ann.Pace = 5;", "")]

    base = edited(BASE, {"Crew Ann;": "Crew Ann, Bob;"})
    split = {"Ann, Bob;": "Ann;\nLINK Crew Bob;"}
    assert conflicts(hector, split, {"Ann, Bob;": "Ann;"}, "rewrote", base) == [("LINK Crew Bob;", "")]


def test_an_error_that_a_side_had_is_no_conflict(hector):
    broken = after("Pace * 2;", "PROC Odd Nothing;")
    assert_merges(hector, broken, {"Wage 9": "Wage 1"}, broken | {"Wage 9": "Wage 1"})


def test_items_on_one_line(hector):
    base = "MODEL M { PROC A 1; PROC B 2; };"
    assert_merges(hector, {"A 1": "A 3"}, {"B 2;": "B 4; PROC C 5;"}, {"A 1": "A 3", "B 2;": "B 4; PROC C 5;"}, base)
    assert conflicts(hector, {"A 1": "A 3"}, {"A 1": "A 4"}, "both", base) == [
        ("MODEL M { PROC A 3; PROC B 2; };", "MODEL M { PROC A 4; PROC B 2; };")]


def test_a_file_that_both_sides_have_made_has_no_base_to_merge_by(hector):
    text, _ = merge(hector, "", "PROC A 1;\nPROC C 3;\n", "PROC B 2;\nPROC C 3;\n", status=1)
    assert text == "<<<<<<< ours\nPROC A 1;\n=======\nPROC B 2;\n>>>>>>> theirs\nPROC C 3;\n"


@pytest.mark.parametrize("saved", [lambda text: text.replace("\n", "\r\n"), lambda text: text.replace("\n", "\r"),
                                   lambda text: "\ufeff" + text, lambda text: text.rstrip("\n"),
                                   lambda text: text.replace("    ", "\t"), lambda text: text.replace("    ", "\xa0")])
def test_a_side_that_an_editor_has_saved_in_its_own_way(hector, saved):
    one, other = {"Wage 9": "Wage 1"}, {"Pace * 2": "Pace * 3"}
    sides = saved(edited(BASE, one)), edited(BASE, other)
    for ours, theirs in [sides, reversed(sides)]:
        assert merge(hector, BASE, ours, theirs)[0] == saved(edited(BASE, one | other))


@pytest.mark.parametrize("end", ["\r", "\r\r\n", "\r\n"])
def test_a_line_that_ends_unlike_the_others_keeps_its_end(hector, end):
    base = edited(BASE, {"Wage 9;\n": f"Wage 9;{end}"})
    one, other = {"Demand 22": "Demand 23"}, {"Pace * 2": "Pace * 3"}
    assert_merges(hector, one, other, one | other, base)


def test_a_file_that_does_not_parse_is_merged_by_lines(hector):
    broken, near = {"Wage 9;": "Wage 9 +;"}, {"Pace * 2": "Pace * 3"}
    far = {"STOP 3": "STOP 4", "# A small works.\n": ""}
    text, said = merge(hector, BASE, edited(BASE, broken), edited(BASE, far))
    assert text == edited(BASE, broken | far)
    assert "m.hm: merged by lines, since our version does not parse, at line 17" in said
    assert conflicts(hector, broken, near, "these lines") == [
        ("PROPERTY Wage 9 +; PROC Effort Pace * 2;", "PROPERTY Wage 9; PROC Effort Pace * 3;")]


def test_where_the_result_goes(hector):
    for value, name in enumerate(["kept.hm", "b.hm", "o.hm", "t.hm"]):
        hector.write(name, f"PROC A {value};\n")
    shown = hector("merge", "b.hm", "o.hm", "t.hm", "-o", "-", "--marker-size", 3, status=1).stdout
    assert shown == "<<< ours\nPROC A 2;\n===\nPROC A 3;\n>>> theirs\n"

    assert "--force" in hector("merge", "b.hm", "o.hm", "t.hm", "-o", "kept.hm", status=2).stderr
    assert "an input" in hector("merge", "b.hm", "o.hm", "t.hm", "-o", "t.hm", status=2).stderr
    assert "cannot read" in hector("merge", "b.hm", "o.hm", "absent.hm", status=2).stderr
    hector.write("t.hm", "PROC A 3;\n".encode("utf-16"))
    assert "not UTF-8" in hector("merge", "b.hm", "o.hm", "t.hm", status=2).stderr
    assert (hector.folder / "o.hm").read_text() == "PROC A 2;\n"


LISTS = edited(BASE, {"    Lathe =": "    Cy = NEW Worker\n    Di = NEW Worker\n    Lathe =",
                      "Crew Ann": "Crew Ann, Bob", "    FUNCTION": "    DIMENSION Size 2, 8;\n    FUNCTION"})
LIST_EDITS = {
    "two targets": ("Ann, Bob", "Ann, Bob, Di", "Ann, Bob, Cy", "Ann, Bob, Cy, Di"),
    "a target added and one removed": ("Ann, Bob", "Cy, Ann, Bob", "Bob", "Cy, Bob"),
    "a target that both add": ("Ann, Bob", "Ann, Bob, Cy", "Di, Ann, Bob, Cy", "Di, Ann, Bob, Cy"),
    "elements at both ends": ("Early, Late", "Dawn, Early, Late", "Early, Late, Night", "Dawn, Early, Late, Night"),
    "elements on their own lines": ("Early, Late", "Early, Late,\n  Night", 'Early, Late,\n  "On call"',
                                    'Early, Late,\n  "On call",\n  Night'),
    "numbers stay in order": ("2, 8", "2, 8, 10", "2, 4, 8, 9", "2, 4, 8, 9, 10"),
}


@pytest.mark.parametrize("old, one, other, both", LIST_EDITS.values(), ids=LIST_EDITS)
def test_edits_of_one_list(hector, old, one, other, both):
    assert_merges(hector, {old: one}, {old: other}, {old: both}, LISTS)


def test_random_edits_of_one_list(hector):
    def model(numbers):
        return f"DIMENSION Year {', '.join(map(str, sorted(numbers)))};\nPROC Sum GROUPSUM(Year, Year);\n"

    chance = random.Random(1)
    for _ in range(20):
        base = set(chance.sample(range(30), 12))
        toggled = chance.sample(range(30), 8)
        one, other = set(toggled[:4]), set(toggled[4:])
        expected = (model(base ^ one ^ other), "")
        assert merge(hector, model(base), model(base ^ one), model(base ^ other)) == expected


def test_a_rename_is_carried_into_a_list_that_both_edit(hector):
    renames = {"Ann = NEW": "Anne = NEW", "Cy = NEW": "Cyd = NEW"}
    assert_merges(hector, renames | {"Ann, Bob": "Anne, Bob, Di"}, {"Ann, Bob": "Cy, Ann, Bob"},
                  renames | {"Ann, Bob": "Cyd, Anne, Bob, Di"}, LISTS)


@pytest.mark.parametrize("old, one, other", [
    ("Ann, Bob", "Ann, Cy", "Ann, Di"),
    ("Ann, Bob", "Ann, Cy", "Ann"),
    ("Ann, Bob", "Ann", "Bob"),
    ("Ann, Bob", "Ann, Bob, Cy", "Ann, Bob WHEN 1 < 2"),
    ("Ann, Bob", "Ann, Bob, Cy", "Ann, # ill\n Bob, Di"),
    ("Early, Late", "Late, Early", "Early, Late, Night"),
    ("Early, Late", "Night, Early, Late", "Early, Late, Night"),
    ("Early, Late", "Early, Night", "Early"),
])
def test_rival_edits_of_one_list(hector, old, one, other):
    assert len(conflicts(hector, {old: one}, {old: other}, "both sides changed", LISTS)) == 1


def test_elements_that_outgrow_a_list_of_values(hector):
    base = edited(BASE, after("Late;", "PROPERTY Bonus[Shift] 0, 1;"))
    one, other = ({"Late;": f"Late, {name};", "0, 1;": "0, 1, 2;"} for name in ("Night", "Sunday"))
    assert conflicts(hector, one, other, "together the changes make an error", base)


@pytest.mark.parametrize("moved", ["Late, Early", "Late, Night"])
def test_values_listed_for_elements_that_have_moved(hector, moved):
    move = {"Early, Late": moved}
    assert conflicts(hector, move, after("Wage 9;", "PROPERTY Bonus[Shift] 0, 1;"), "elements that the other has moved")

    by_name = after("Wage 9;", "PROPERTY Bonus[Shift] Shift = Late;")
    assert_merges(hector, move, by_name, move | by_name)


METAMODEL, MONTH = BASE.split("DEFINE")
IMPORTING = 'IMPORT "works.hm";\nDEFINE' + MONTH
IMPORTED_RENAMES = {
    "a member": ("Wage", "Pay", "Cy = NEW Worker SET {} = 3; CHECK ALWAYS Cy.{} > 0;"),
    "a class": ("Station", "Bench", "Mill = NEW {};"),
    "a relation": ("Crew", "Team", "Mill = NEW Station LINK {} Bob;"),
}


@pytest.mark.parametrize("old, new, added", IMPORTED_RENAMES.values(), ids=IMPORTED_RENAMES)
def test_a_rename_in_an_imported_file(hector, old, new, added):
    base = IMPORTING.replace("SET Pace", "SET Wage")
    renamed = base.replace(old, new)
    extended = edited(base, after("Crew Ann;", added.replace("{}", old)))

    # The imports at hand are those of the side that renamed, so the old name is known to be gone.
    hector.write("works.hm", METAMODEL.replace(old, new))
    assert merge(hector, base, renamed, extended) == (extended.replace(old, new), "")
    assert merge(hector, base, extended, renamed) == (extended.replace(old, new), "")

    # With the other side's imports, the new name might be a second thing.
    hector.write("works.hm", METAMODEL)
    assert f"seems to have renamed to {new} in another file" in merge(hector, base, extended, renamed, 1)[1]


def test_another_imported_name_is_no_rename(hector):
    hector.write("works.hm", METAMODEL + "FUNCTION Larger(a, b) a + b;")
    base = edited(IMPORTING, {"= 5": "= MAX(5, 6)"})
    added = after("Bob = NEW Worker", "SET Pace = MAX(1, 2);")
    for change in ({"SET Pace = MAX(5": "SET Wage = MAX(5"}, {"MAX(5": "Larger(5"}):
        assert_merges(hector, change, added, change | added, base)
