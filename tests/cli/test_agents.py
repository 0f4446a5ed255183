"""Agents: against their differential equations, against brute force, across threads, and what `run` shows of them."""

import math
import os
import random
import re
import statistics
from collections import defaultdict
from xml.etree import ElementTree

import pytest

from command import ROOT, rows_of
from generator import Generator

WOLVES = ROOT / "samples/wolf_and_sheep.hm"

MIXED = """
MODEL Flu {
    PROPERTY People 100;
    PROC Ill GROUPMEAN([Person], Sick);
    CLASS Person {
        STATE Healthy NOT(Sick); STATE Sick; STATE Immune;
        TRANSITION (Healthy, Sick) Catch RATE 0.5 * Ill;
        TRANSITION (Sick, Immune) Heal RATE 0.2;
    };
};
DEFINE Town Flu { SPEC DT 1 / 32; SPEC STOP 20; SPEC SAVE 1; P = NEW Person[People] SET Sick = INDEX <= People / 10; };
"""


def solved_epidemic():
    healthy, sick, step = 0.9, 0.1, 1 / 4096
    for _ in range(21):
        yield sick
        for _ in range(4096):
            healthy, sick = healthy - step * 0.5 * healthy * sick, sick + step * (0.5 * healthy - 0.2) * sick


def test_a_mixed_epidemic_converges_on_its_equations(hector):
    path, solved = hector.write("flu.hm", MIXED), list(solved_epidemic())

    def error(people, seed):
        rows = hector.rows("run", path, "--select", "Ill", "--set", f"People={people}", "--seed", seed)
        return max(abs(float(row["Ill"]) - sick) for row, sick in zip(rows, solved, strict=True))

    small, middle = (statistics.mean(error(people, seed) for seed in range(1, 5)) for people in (100, 2000))
    large = error(40000, 1)
    assert small > 2 * middle > 2 * large
    assert large < 0.006


SEARCHES = """
MODEL M {{
    CLASS Dot {{
        PROPERTY Id 0; PROPERTY Reach 0; PROPERTY Some 0;
        POSITION 0, 0;
        PROC Near GROUPSUM(NEARBY([Dot], Reach), Id ^ 2);
        PROC Odd GROUPSUM(NEARBY(SELECT([Dot], MOD(Id, 2)), Reach), Id ^ 2);
        PROC Nearest GROUPSUM(NEAREST([Dot], Some), Id ^ 2);
        PROC Rare GROUPSUM(NEAREST(SELECT([Dot], MOD(Id, 50) = 0), Some), Id ^ 2);
        PROC Furthest GROUPSUM(FURTHEST([Dot], Some), Id ^ 2);
        PROC Between GROUPSUM(EXCEPT(NEARBY([Dot], Reach), NEAREST([Dot], Some)), Id ^ 2);
        ACTION Drift WHEN MOD(Id, 3) = 0 {{ MOVE 7, -2.5; }};
        ACTION Vanish WHEN MOD(Id, 7) = 0 {{ REMOVE SELF; }};
    }};
}};
DEFINE D M {{ SPEC STOP 1; {space} Dots = NEW Dot FROM "dots.csv" }};
"""
LAYOUTS = {
    "even": lambda r: (r.uniform(0, 60), r.uniform(0, 40)),
    "lattice": lambda r: (r.randrange(20) * 3, r.randrange(10) * 4),
    "clusters": lambda r: (r.choice([0.5, 30, 59]) + r.uniform(-0.5, 0.5), r.choice([1, 39]) + r.uniform(-1, 1)),
    "outliers": lambda r: (r.gauss(20, 0.3), r.gauss(9, 0.3)) if r.random() < 0.95 else (r.uniform(0, 60), 39),
    "line": lambda r: (r.uniform(0, 60), 7),
    "point": lambda r: (5, 5),
    "piles": lambda r: r.choice([(1, 1), (59, 1), (30, 21)]),
}


def brute_force(dot, dots, periods):
    def distance(other):
        gaps = [abs(dot[axis] - other[axis]) for axis in "XY"]
        x, y = (min(gap, period - gap) for gap, period in zip(gaps, periods))
        return math.sqrt(x * x + y * y)

    others, some = sorted((distance(other), other["Id"]) for other in dots if other is not dot), int(dot["Some"])
    near, nearest = {i for d, i in others if d <= dot["Reach"]}, {i for _, i in others[:some]}
    sets = {
        "Near": near,
        "Odd": [i for i in near if i % 2],
        "Nearest": nearest,
        "Rare": [i for _, i in others if i % 50 == 0][:some],
        "Furthest": [i for _, i in sorted((-d, i) for d, i in others)[:some]],
        "Between": near - nearest,
    }
    return {name: sum(i * i for i in members) for name, members in sets.items()}


@pytest.mark.parametrize("space", ["", "SPACE 60, 40;", "SPACE 60, 40 WRAP;"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_index_agrees_with_brute_force(hector, layout, space):
    r = random.Random(layout + space)
    lines = ["Id,X,Y,Reach,Some"]
    for i in range(1, 701):
        x, y = LAYOUTS[layout](r)
        lines.append(f"{i},{x},{y},{r.choice([0, 0.7, 3, 5, 12, 25, 100])},{r.choice([0, 1, 1, 2, 5, 30, 500])}")
    hector.write("dots.csv", "\n".join(lines))
    steps = defaultdict(list)
    for row in hector.rows("run", hector.write("m.hm", SEARCHES.format(space=space)), "--agents", "Dot.*"):
        steps[row["time"]].append({name: float(value) for name, value in row.items() if name != "agent"})
    assert [len(dots) for dots in steps.values()] == [700, 600]
    for dots in steps.values():
        for dot in dots[::4]:
            expected = brute_force(dot, dots, (60, 40) if "WRAP" in space else (math.inf, math.inf))
            assert {name: dot[name] for name in expected} == expected, dot


def test_a_searched_set_follows_its_condition_from_step_to_step(hector):
    model = """MODEL M {
                   CLASS A { PROPERTY Id 0; POSITION 0, 0;
                             PROC Z GROUPSUM(NEAREST(SELECT([A], Id > 500 + TIME)), Id); };
               };
               DEFINE D M { SPEC STOP 2; All = NEW A[600] SET Id = INDEX; };"""
    rows = hector.rows("run", hector.write("m.hm", model), "--select", "All[1].Z", "--select", "All[400].Z")
    assert [(row["All[1].Z"], row["All[400].Z"]) for row in rows] == [(z, z) for z in ("501", "502", "503")]


PAIRS = """
MODEL M {{
    CLASS Dot {{ PROPERTY Id 0; PROPERTY Reach [m] 0; POSITION 0, 0; PROC Linked GROUPSUM(Near, Id ^ 2); }};
    MULTIRELATION Near Dot, Dot;
}};
DEFINE D M {{ SPEC STOP 0; SPACE {{60 m}}, {{40 m}} {wrap};
    Dots = NEW Dot FROM "dots.csv" LINK Near FROM PAIRS({0}); }};
"""


@pytest.mark.parametrize("wrap", ["", "WRAP"])
@pytest.mark.parametrize("layout", ["lattice", "clusters", "piles"])
@pytest.mark.parametrize("condition", [
    "DISTANCE(SELF) <= 5",
    "Id > SELF.Id AND {0.005 km} >= DISTANCE(SELF)",
    "DISTANCE(SELF) < Reach + SELF.Reach AND (Id > 9 AND DISTANCE(SELF) < 9)",
    "DISTANCE(SELF) < Reach - SELF.Reach",
    "DISTANCE(SELF) < 4 AND BERNOULLI(0.5)",
])
def test_a_bound_on_distance_loses_no_pair(hector, condition, layout, wrap):
    r = random.Random(layout)
    dots = [(i, *LAYOUTS[layout](r), r.choice([0, 1, 6])) for i in range(1, 201)]
    hector.write("dots.csv", "Id,X,Y,Reach\n" + "".join("{},{},{},{}\n".format(*dot) for dot in dots))

    # Under an OR the bound is of no use, so every pair is tried.
    bounded, tried = (hector.rows("run", hector.write("m.hm", PAIRS.format(text, wrap=wrap)), "--select", "*.Linked")
                      for text in (condition, f"({condition}) OR Id < 0"))
    assert bounded == tried
    assert any(float(value) for value in tried[0].values())


FLOCK = """
MODEL M {
    STOCK Food 0;
    CLASS Bird {
        POSITION UNIFORM(0, 100), UNIFORM(0, 100);
        STOCK Fat UNIFORM(0, 1);
        STATE Calm TRUE; STATE Scared;
        PROC Crowd GROUPMEAN(NEARBY([Bird], 1), Fat, 0) + GROUPSUM(Friends, Fat);
        RATE (Food, Fat) Eating Crowd / 100;
        TRANSITION (Calm, Scared) Start RATE Crowd / 10;
        ACTION Fly WHEN TRUE { MOVE NORMAL(0, 1), NORMAL(0, 1); SET Food = Food + Fat / 7; };
        ACTION Meet WHEN Scared TAKE Other FROM NEAREST([Bird], 3) { LINK Friends Other; };
        ACTION Lay WHEN BERNOULLI(0.4) { NEW Bird { LINK Friends SELF; }; };
        ACTION Die WHEN BERNOULLI(0.2) { REMOVE SELF; };
    };
    MULTIRELATION Friends Bird, Bird (Friends);
};
DEFINE D M { SPEC STOP 4; SPACE 100, 100 WRAP; B = NEW Bird[20000] LINK Friends FROM SMALLWORLD(4, 0.3); };
"""


def test_threads_and_vectors_change_no_byte(hector):
    path = hector.write("flock.hm", FLOCK)
    engines = [("--threads", 1), ("--threads", 3), ("--threads", 2, "--vectors", "baseline")]
    tables = {hector("run", path, "--agents", "Bird", "--final", *engine).stdout for engine in engines}
    totals = {hector("run", path, "--select", "Food", *engine).stdout for engine in engines}
    assert len(tables) == len(totals) == 1
    assert 0.95 < tables.pop().count("\n") / (20000 * 1.2**4) < 1.05


def test_no_taker_gains_by_its_place(hector):
    path = hector.write("m.hm", """
        MODEL M {
            CLASS Prize { STOCK Given 0; };
            CLASS P {
                STOCK Won 0;
                ACTION Win WHEN TRUE TAKE It FROM [Prize] { SET Won = Won + 1; SET It.Given = It.Given + 1; };
            };
            CLASS Q { STOCK Won 0; ACTION Win WHEN TRUE TAKE It FROM [Prize] { SET Won = Won + 1; }; };
        };
        DEFINE D M { SPEC STOP 4000; Cup = NEW Prize  A = NEW P[3]  B = NEW Q };""")
    [row] = hector.rows("run", path, "--final", "--select", "*.Won")
    wins = [float(value) for name, value in row.items() if name != "time"]
    assert sum(wins) == 4000
    assert all(abs(won - 1000) < 100 for won in wins)


LIVES = """
MODEL M {
    PROPERTY Span 2 ~ UNIFORM(2, 6);
    PROC Alive COUNT([Fly]);
    CLASS Fly {
        PROPERTY Luck UNIFORM(0, 1);
        STOCK Age 0;
        RATE (Age) Ageing 1;
        ACTION Lay WHEN Age = 1 { NEW Fly; };
        ACTION Die WHEN Age >= Span { REMOVE SELF; };
        CHECK ALWAYS Age < 2 OR TIME < 3;
    };
};
DEFINE D M { SPEC STOP 5; Eve = NEW Fly };
DEFINE More EXTENDS D { Others = NEW Fly[3] };
"""


def test_the_long_table_follows_births_and_removals(hector):
    rows = hector.rows("run", hector.write("m.hm", LIVES), "-d", "D", "--agents", "Fly.Age")
    assert [" ".join(row.values()) for row in rows] == [
        "0 Eve 0", "1 Eve 1", "2 Eve 2", "2 Fly#1 0", "3 Fly#1 1", "4 Fly#1 2", "4 Fly#2 0", "5 Fly#2 1"]


def test_a_removed_instance_has_empty_cells(hector):
    rows = hector.rows("run", hector.write("m.hm", LIVES), "-d", "D", "--select", "Eve.Age,Alive")
    assert [row["Eve.Age"] for row in rows] == ["0", "1", "2", "", "", ""]
    assert [row["Alive"] for row in rows] == ["1", "1", "2", "1", "2", "1"]


def test_other_instances_change_no_descendant(hector):
    path = hector.write("m.hm", LIVES)
    alone, among = ({row["Luck"] for row in hector.rows("run", path, "-d", define, "--agents", "Fly.Luck")}
                    for define in ("D", "More"))
    assert (len(alone), len(among)) == (3, 12)
    assert alone < among


def test_checks_cover_the_born(hector):
    done = hector("test", hector.write("m.hm", LIVES), "-d", "D", status=1)
    assert "at time 4, for Fly#1" in done.stdout


def test_each_sampled_run_starts_afresh(hector):
    options = ("--select", "Flock,Pack", "--stop", 30, "--vary", "Regrowth=UNIFORM(10, 40)", "--runs", 4)
    runs = hector.rows("sample", WOLVES, *options, "--threads", 1)
    assert len({row["Flock"] for row in runs}) > 1
    for row in runs:
        [again] = hector.rows("run", WOLVES, *options, "--run", row["run"], "--final")
        assert (again["Flock"], again["Pack"]) == (row["Flock"], row["Pack"])


def test_a_map_and_a_histogram_count_their_agents(hector):
    [row] = hector.rows("run", WOLVES, "--select", "Flock,Pack,Pasture", "--stop", 12, "--final")
    picture = ElementTree.fromstring(hector("run", WOLVES, "--map", "--histogram", "Wolf.Energy", "--at", 12).stdout)
    texts = [text.strip() for text in picture.itertext()]
    assert f"Sheep ({row['Flock']})" in texts and f"Patch: Grown ({row['Pasture']})" in texts
    assert texts.count(f"Wolf ({row['Pack']})") == 2


def legend_colours(hector, *options):
    """Each entry of the legends, as its label's last word before the count, and the colour of the patch before it."""
    parts = list(ElementTree.fromstring(hector("run", "m.hm", *options).stdout).iter())
    return [(text.text.split()[-2], patch.get("fill")) for patch, text in zip(parts, parts[1:])
            if (text.text or "").endswith(")")]


def test_a_class_or_state_has_one_colour_in_all_pictures(hector):
    hector.write("m.hm", """MODEL M { CLASS Pump { PROPERTY Power 1; }; CLASS Fly { POSITION 1, 1; };
        CLASS Fish { PROPERTY Speed 1; POSITION 2, 2; STATE Fed Speed = 1; STATE Hungry Speed > 1; }; };
        DEFINE D M { SPEC STOP 1; SPACE 5, 5; P = NEW Pump; A = NEW Fly[2]; B = NEW Fish[3] SET Speed = INDEX; };""")
    both = legend_colours(hector, "--map", "--histogram", "Fish.Speed,Pump.Power")
    assert [name for name, _ in both] == ["Fly", "Fed", "Hungry", "Fed", "Hungry", "Pump"]
    assert len(set(both)) == len({colour for _, colour in both}) == 4
    assert legend_colours(hector, "--map", "--agents", "Fish") == both[1:3]


def map_of(hector, sheep, wolves, place="UNIFORM(0, 100), UNIFORM(0, 100)"):
    """The widths of the dots of each colour, and all the text."""
    hector.write("m.hm", f"""MODEL M {{ CLASS Wolf {{ POSITION {place}; }}; CLASS Sheep {{ POSITION {place}; }}; }};
        DEFINE D M {{ SPEC STOP 1; SPACE 100, 100; W = NEW Wolf[{wolves}]; S = NEW Sheep[{sheep}]; }};""")
    picture = ElementTree.fromstring(hector("run", "m.hm", "--map").stdout)
    dots = [(part.get("d").count("h0"), int(part.get("stroke-width"))) for part in picture if "h0" in part.get("d", "")]
    return dots, " ".join(part.text for part in picture if part.text)


def test_a_map_has_a_dot_for_every_agent(hector):
    dots, text = map_of(hector, 40000, 5000)
    assert [count for count, _ in dots] == [40000, 5000] and "density" not in text


def test_a_map_of_very_many_says_that_it_is_a_density_and_keeps_the_few(hector):
    dots, text = map_of(hector, 60000, 12)
    assert [count for count, _ in dots] == [12] and "60000 points are drawn as a density" in text


def test_agents_at_one_place_do_not_hide_each_other(hector):
    [(sheep, behind), (wolves, in_front)], text = map_of(hector, 3, 2, place="5, 5")
    assert (sheep, wolves) == (3, 2) and behind > in_front and "Of the 5 points, 4 lie exactly under another" in text


def test_a_map_of_agents_without_positions_has_no_scales(hector):
    hector.write("m.hm", "MODEL M { CLASS P { STATE On; }; }; DEFINE D M { SPEC STOP 1; A = NEW P[9] };")
    texts = [text.strip() for text in ElementTree.fromstring(hector("run", "m.hm", "--map").stdout).itertext()]
    assert "P in no state (9)" in texts and not [text for text in texts if text.replace(".", "").isdigit()]


@pytest.mark.parametrize("options, status, word", [
    (["--agents", "Wolve"], 1, "Wolf"),
    (["--agents", "Wolf.Enrgy"], 1, "Energy"),
    (["--map", "--at", 2.5], 1, "no step"),
    (["--map", "-o", "map.csv"], 2, ".svg"),
    (["--at", 3], 2, "--map"),
])
def test_wrong_requests_are_explained(hector, options, status, word):
    assert word in hector("run", WOLVES, *options, status=status).stderr


def test_compiling_names_the_construct_without_a_flat_form(hector):
    done = hector("compile", hector.write("m.hm", LIVES), "-d", "D", status=1)
    assert "m.hm:9:" in done.stderr and "ACTION" in done.stderr
    assert not (hector.folder / "sd.txt").exists()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 40)) // 2))
def test_actions_that_never_fire_change_no_value(hector, seed):
    """They make every table and relation one that can change, which the compiler treats in quite another way."""
    text = Generator(seed, sizes=(1, 3, 11, 45), draws=True).model()
    text = re.sub(r"^(PROPERTY \w+) ([^;~]*);", r"\1 INITIAL(\2);", text, flags=re.M)
    effects = "REMOVE SELF;" + " NEW \\2;" * (seed % 2)
    idle = re.sub(r"(CLASS (\w+)[^{]*\{)", rf"\1 ACTION Idle WHEN TIME < STARTTIME {{ {effects} }};", text)
    done = hector("run", hector.write("idle.hm", idle), "--select", "*", status=None)
    if done.returncode:
        refusals = re.findall(r"error: (.*)", done.stderr)
        assert refusals and all(re.search("changes during the run|that change|actions change", why) for why in refusals)
        pytest.skip("the model needs links that stay")
    for row, plain in zip(rows_of(done.stdout), hector.rows("run", hector.write("m.hm", text), "--select", "*"),
                          strict=True):
        assert {name: float(value) for name, value in row.items()} == pytest.approx(
            {name: float(value) for name, value in plain.items()}, rel=1e-9, abs=1e-9)


def test_classes_share_a_column_where_name_and_unit_agree(hector):
    model = hector.write("m.hm", """MODEL M {
        CLASS Wolf { STOCK Mass [kg] 40; STOCK Range [km] 9; };
        CLASS Hare { STOCK Mass [kg] 3; STOCK Range [m] 500; };
    };
    DEFINE D M { SPEC STOP 1; W = NEW Wolf  H = NEW Hare };""")
    assert hector("run", model, "--agents", "Wolf,Hare", "--final").stdout.splitlines() == [
        "time,agent,Mass,Range,Hare.Range", "1,W,40,9,", "1,H,3,,500"]


@pytest.mark.parametrize("saving", [[], ["--final"], ["--save", 5]])
@pytest.mark.parametrize("members, message", [
    ("STOCK S SQRT(Zero - 1); ACTION Die WHEN TIME >= 1 { REMOVE SELF; };", "A.S fails at time 0"),
    ("STOCK S 1; RATE (S) R 1 / (TIME - 1); ACTION Die WHEN TIME >= 2 { REMOVE SELF; };", "A.R fails at time 1"),
    ("STOCK S 1; RATE (S) R 1 / (TIME - 1); ACTION Mend WHEN TIME >= 1 { SET S = 2; };", "A.R fails at time 1"),
    ("NONNEGATIVE STOCK S 1; RATE (S) R -1 / Zero; ACTION Mend WHEN TRUE { SET S = 2; };", "A.R fails at time 0"),
])
def test_an_action_does_not_hide_a_stock_that_is_not_finite(hector, members, message, saving):
    path = hector.write("m.hm", f"MODEL M {{ PROPERTY Zero 0; CLASS C {{ {members} }}; }};"
                                "DEFINE D M { SPEC STOP 5; A = NEW C; };")
    assert message in hector("run", path, "--select", "A.S", *saving, status=1).stderr


def test_a_seed_gives_the_actions_of_release_0_1(hector):
    rows = hector.rows("run", ROOT / "samples/segregation.hm", "--select", "Restless")
    assert [row["Restless"] for row in rows[:5]] == ["354", "248", "165", "98", "57"]


def crowd(members, count=150):
    """More agents than one batch holds, in a line, each linked to the next."""
    return f"""MODEL M {{ CLASS A {{ PROPERTY Id 0; POSITION Id, 0; STOCK S 0; {members} }}; RELATION Next A, A; }};
               DEFINE D M {{ SPEC STOP 1;
                   P = NEW A[{count}] SET Id = INDEX; LINK Next P[INDEX + 1] WHEN INDEX < {count}; }};"""


@pytest.mark.parametrize("body, expected", [
    ("LET a = Id * 2; LET b = MOD(a, 7) + SQRT(Id * Id); SET S = MAX(a, 100) - b;",
     lambda i: max(2 * i, 100) - 2 * i % 7 - i),
    ("LET a = Id + 1; IF (Id > 70) { a = 0; } SET S = a * 3;", lambda i: 0 if i > 70 else 3 * i + 3),
    ("IF (Id > 70) { LET a = 5; SET S = a; } LET b = Id + 1; SET S = S + b;", lambda i: i + 1 + 5 * (i > 70)),
    ("SET S = IF(Id < 150, Next.Id, -1);", lambda i: i + 1 if i < 150 else -1),
    ("SET S = IF(Id > 70, SQRT(Id - 71) > 2, 7) + UNIFORM(Id, Id);", lambda i: i + (i > 75 if i > 70 else 7)),
    ("LET a = Id / 2; SET S = GROUPSUM(SELECT(NEARBY([A], 100), Id > a), Id - SELF.Id);",
     lambda i: sum(k - i for k in range(1, 151) if abs(k - i) <= 100 and k > i / 2)),
    ("SET S = GROUPSUM(NEARBY([A], 200), IF(Id < 150, Next.Id, 0));",
     lambda i: sum(k + 1 for k in range(1, 150) if k != i)),
])
def test_many_firings_get_what_each_would_alone(hector, body, expected):
    path = hector.write("m.hm", crowd(f"ACTION Go WHEN TRUE {{ {body} }};"))
    last = hector.rows("run", path, "--select", "*.S")[-1]
    assert [float(last[f"P[{i}].S"]) for i in range(1, 151)] == [expected(i) for i in range(1, 151)]


# No two of these sets share a member, and none has more than one.
@pytest.mark.parametrize("pool, expected", [
    ("NEAREST([A], 1)", lambda i: i - 1),
    ("SELECT(NEARBY([A], 1), MOD(Id, 3) = 1 AND Id > 70)", lambda i: i - 1 if i > 72 else 0),
    ("SELECT(SELECT(NEARBY([A], 1), MOD(Id, 3) = 0), Id < 140)", lambda i: i + 1 if i < 139 else 0),
    ("SELECT(NEARBY([A], 1), MOD(Id, 3) = 1 AND Next.Id > 0)", lambda i: i - 1),
    ("SELECT(NEARBY([A], 1), Id > SELF.Id)", lambda i: i + 1),
    ("NEAREST(SELECT(NEARBY([A], 5), Id > SELF.Id), Id > 50)", lambda i: i + 1 if i > 50 else 0),
])
def test_many_takers_find_what_each_would_alone(hector, pool, expected):
    path = hector.write("m.hm", crowd(f"ACTION Go WHEN MOD(Id, 3) = 2 TAKE It FROM {pool} {{ SET S = It.Id; }};"))
    last = hector.rows("run", path, "--select", "*.S")[-1]
    assert [float(last[f"P[{i}].S"]) for i in range(2, 151, 3)] == [expected(i) for i in range(2, 151, 3)]


@pytest.mark.parametrize("members, words", [
    ("ACTION Go WHEN TRUE { SET S = Next.Id + 1; };", ["P[150]", "Next"]),
    ("ACTION Go WHEN TRUE { SET S = NORMAL(0, 99 - Id); };", ["P[100]", "NORMAL"]),
    ("ACTION Go WHEN TRUE { SET S = SQRT(99 - Id) > 1; };", ["P[100]", "SQRT"]),
    ("ACTION Go WHEN TRUE TAKE It FROM SELECT(NEARBY([A], 10), SQRT(99 - Id)) { SET S = 1; };", ["P[90]", "SQRT"]),
    ("ACTION Go WHEN TRUE TAKE It FROM NEARBY([A], 99 - Id) { SET S = 1; };", ["P[100]", "-1"]),
    ("RATE (S) R COUNT(SELECT(NEARBY([A], 10), SQRT(99 - Id)));", ["P[90]", "SQRT"]),
    ("RATE (S) R ANY(NEARBY([A], 10), SQRT(99 - Id));", ["P[90]", "SQRT"]),
])
def test_a_fault_among_many_is_that_of_the_first(hector, members, words):
    message = hector("run", hector.write("m.hm", crowd(members)), "--select", "*.S", status=1).stderr
    assert all(word in message for word in words), message
