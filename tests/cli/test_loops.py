"""hector loops. Expected scores come from arithmetic, from the method's definition in Python, and from Stella."""

import csv
import json
import math
import random
import re
from xml.etree import ElementTree

import pytest
from command import ROOT, SHARED, rows_of

GROWTH = """SPEC STOP 10; STOCK Pop 100;
RATE (SOURCE, Pop) Births Pop * 0.3;
RATE (Pop, SINK) Deaths Pop * 0.1;
"""
LOGISTIC = """SPEC STOP 100; STOCK Pop 5; PROC Room 1 - Pop / 1000; RATE (Pop) Growth 0.12 * Room * Pop;"""


def analyse(hector, text, *options):
    return json.loads(hector("loops", hector.write("m.hm", text), "--json", *options).stdout)


def turned(names):
    """A loop's names, from the least on."""
    first = names.index(min(names))
    return tuple(names[first:] + names[:first])


def scores(hector, text, *options):
    """Each loop's scores, by its names. A value that a delay leads to is marked with a star."""
    loops = analyse(hector, text, "--max", 100_000, *options)["loops"]
    found = {turned([name + "*" * (name in loop["delayed"]) for name in loop["variables"]]): loop["score"]
             for loop in loops}
    assert len(found) == len(loops)
    return found


def assert_steady(found, expected):
    assert set(found) == {turned(names.split()) for names in expected}
    for names, share in expected.items():
        series = found[turned(names.split())]
        assert series == pytest.approx([share] * len(series), abs=1e-8), names


def same_series(found, expected):
    """Whether two analyses have the same scores, whatever their loops are called."""
    def ordered(loops):
        return sum(sorted(loops.values(), key=lambda series: round(sum(series), 7)), [])
    return ordered(found) == pytest.approx(ordered(expected), abs=1e-7)


# ---- Arithmetic


@pytest.mark.parametrize("method", ["euler", "rk2", "rk4", "adaptive"])
def test_linear_loops_share_by_their_gains(hector, method):
    assert_steady(scores(hector, GROWTH, "--method", method), {"Pop Births": 0.75, "Pop Deaths": -0.25})


def test_json(hector):
    found = analyse(hector, GROWTH, "--dt", 0.25, "--save", 4)
    assert (found["time"], found["complete"], found["count"]) == ([0, 4, 8, 10], True, 2)
    assert [(loop["id"], loop["polarity"], loop["variables"], loop["mean"]) for loop in found["loops"]] == [
        ("R1", "reinforcing", ["Pop", "Births"], pytest.approx(0.75)),
        ("B1", "balancing", ["Pop", "Deaths"], pytest.approx(0.25))]


def test_a_stock_with_many_rates(hector):
    gains = {f"R{i}": i * (-1 if i % 3 else 1) for i in range(1, 151)}
    text = "SPEC STOP 3; STOCK S 1;" + "".join(
        f"RATE ({'SOURCE, S' if gain > 0 else 'S, SINK'}) {rate} S * {abs(gain)}e-5;" for rate, gain in gains.items())
    assert_steady(scores(hector, text), {f"S {rate}": gain / (150 * 151 / 2) for rate, gain in gains.items()})


def test_each_group_of_stocks_has_a_whole_to_share(hector):
    text = GROWTH + "STOCK Waste 1; RATE (Waste) Dumping Pop; RATE (Waste, SINK) Rotting Waste / 50;"
    assert_steady(scores(hector, text), {"Pop Births": 0.75, "Pop Deaths": -0.25, "Waste Rotting": -1})


@pytest.mark.parametrize("members, births", [
    ("RATE (Pop) Births Pop * 0.3 + 0 * INITIAL(Pop);", "Pop Births"),
    ("RATE (Pop) Births Pop * 0.003 * INITIAL(Pop);", "Pop Births"),
    ("RATE (Pop) Births IF(Pop > 0, 0.3 * Pop, Other); PROC Other Pop * Pop;", "Pop Births"),
    ("TABLE Line (0, 0), (1e4, 3e3); RATE (Pop) Births Line(Pop);", "Pop Births"),
    ("FUNCTION Add(x) { LET sum = 0; FOR i = 1 TO 300 { sum = sum + x / 1000; } RETURN sum; };"
     "RATE (Pop) Births Add(Pop);", "Pop Births"),
    ("FUNCTION Due() Pop * 0.3; RATE (Pop) Births Due();", "Pop Births"),
    ("PROC Half Pop / 2; RATE (Pop) Births 0.6 * Half;", "Pop Half Births"),
    ("RATE (Pop) Births 0.3 * Pop + STEP(0 * Pop, 2); SPEC METHOD RK4;", "Pop Births"),
    ("RATE (Pop) Births 0.3 * Pop + 0 * NORMAL(0, 1);", "Pop Births"),
])
def test_equations_mean_what_they_do_in_a_run(hector, members, births):
    text = "SPEC STOP 10; STOCK Pop 100; RATE (Pop, SINK) Deaths Pop * 0.1;" + members
    assert_steady(scores(hector, text), {births: 0.75, "Pop Deaths": -0.25})


def test_a_moved_value_meets_the_same_draw(hector):
    text = "SPEC STOP 9; STOCK S 9; PROC Luck UNIFORM(0, 1); RATE (S) In S * UNIFORM(0.3, 0.3000001);" \
           "RATE (S, SINK) Out S / 10 + Luck;"
    assert scores(hector, text)["In", "S"] == pytest.approx([0.75] * 10, abs=1e-6)


def test_rates_count_in_their_stocks_unit(hector):
    text = """SPEC TIMEUNIT day; SPEC STOP 5; STOCK Mass [kg] 10;
              RATE (Mass) In [g/day] Mass * {0.3 1/day}; RATE (Mass, SINK) Out [kg/week] Mass * {0.7 1/week};"""
    assert_steady(scores(hector, text), {"Mass In": 0.75, "Mass Out": -0.25})


def test_an_affect_is_part_of_its_members_equation(hector):
    text = """MODEL M { CLASS C { STOCK S 1; RATE (S) In 0.5 * S; RATE (S, SINK) Out S / 10; }; };
              DEFINE D M { SPEC STOP 5; A = NEW C; AFFECT A.In In - 0.2 * S; };"""
    assert_steady(scores(hector, text), {"A.S A.In": 0.75, "A.S A.Out": -0.25})


def test_a_nonnegative_stock_that_limits_its_outflow_is_on_that_loop(hector):
    text = "SPEC STOP 5; NONNEGATIVE STOCK S 10; RATE (S) In 3 * S; RATE (S, SINK) Out 1e9;"
    assert_steady(scores(hector, text), {"S In": 0.75, "S Out": -0.25})


def test_a_loop_whose_sign_changes_is_mixed(hector):
    loop, = analyse(hector, "SPEC STOP 100; STOCK Pop 5; RATE (Pop) Growth 0.12 * Pop * (1 - Pop / 1000);")["loops"]
    assert (loop["id"], loop["polarity"], loop["score"][0], loop["score"][-1]) == ("M1", "mixed", 1, -1)


# ---- The definition, on random models


def random_model(seed):
    """Stocks' initial values, equations as the names that they read with a template, and the rates' ends."""
    chance = random.Random(seed)
    stocks = {f"S{i}": chance.uniform(1, 3) for i in range(chance.randint(2, 5))}
    forms = ["{0} * {1} / 3", "0.7 * {0} - 0.2 * {1}", "{0} / (1 + {1} * {1})", "MIN({0}, 1.5 * {1})",
             "{0} + SIN(TIME) * {1}"]
    equations, ends = {}, {}
    for i in range(chance.randint(1, 4)):
        equations[f"P{i}"] = chance.sample([*stocks, *equations], 2), chance.choice(forms)
    readable = [*stocks, *equations]
    for i in range(len(stocks) + 2):
        equations[f"F{i}"] = chance.sample(readable, 2), f"{chance.uniform(0.01, 0.05)} * ({chance.choice(forms)})"
        ends[f"F{i}"] = chance.sample([*stocks, None], 2)
    return stocks, equations, ends


def link_scores(stocks, equations, ends, steps):
    """For each step, the score of each link, straight from the definition."""
    def work_out(name, values, time):
        reads, form = equations[name]
        return eval(form.format(*reads), {"MIN": min, "SIN": math.sin, "TIME": time}, values)

    def net(stock, values):
        return sum(values[rate] * ((to == stock) - (source == stock)) for rate, (source, to) in ends.items())

    rows = []
    for time in range(steps + 2):
        values = {stock: rows[-1][stock] + net(stock, rows[-1]) for stock in stocks} if rows else dict(stocks)
        for name in equations:
            values[name] = work_out(name, values, time)
        rows.append(values)

    for time, (now, then) in enumerate(zip(rows, rows[1:])):
        change = {name: then[name] - now[name] for name in now}
        links = {}
        for z, (reads, _) in equations.items():
            for x in reads:
                if change[x] and change[z]:
                    partial = work_out(z, now | {x: then[x]}, time) - now[z]
                    links[x, z] = math.copysign(partial / change[z], partial * change[x])
        for rate, pair in ends.items():
            for stock, sign in zip(pair, (-1, 1)):
                if stock and change[rate] and change[stock]:
                    links[rate, stock] = sign * abs(change[rate] / (net(stock, then) - net(stock, now)))
        yield links


def defined_scores(steps):
    links = {link for step in steps for link, score in step.items() if score}

    def paths_from(path):
        yield path
        for x, z in links:
            if x == path[-1] and z not in path:
                yield from paths_from(path + (z,))

    paths = {x: list(paths_from((x,))) for x, _ in links}
    cycles = {path for x in paths for path in paths[x] if x == min(path) and (path[-1], x) in links}
    raw = {cycle: [math.prod(step.get(link, 0) for link in zip(cycle, cycle[1:] + cycle[:1])) for step in steps]
           for cycle in cycles}
    reach = {x: {path[-1] for path in paths[x]} for x in paths}
    for cycle in (cycle for cycle in cycles if any(raw[cycle])):
        together = [raw[other] for other in cycles if other[0] in reach[cycle[0]] and cycle[0] in reach[other[0]]]
        yield cycle, [score and score / sum(map(abs, rest)) for score, *rest in zip(raw[cycle], *together)]


@pytest.mark.parametrize("seed", range(20))
def test_random_models_follow_the_definition(hector, seed):
    stocks, equations, ends = random_model(seed)
    text = "SPEC STOP 17;" + "".join(f"STOCK {name} {level};" for name, level in stocks.items())
    for name, (reads, form) in equations.items():
        head = f"RATE ({ends[name][0] or 'SOURCE'}, {ends[name][1] or 'SINK'})" if name in ends else "PROC"
        text += f"{head} {name} {form.format(*reads)};"

    expected = dict(defined_scores(list(link_scores(stocks, equations, ends, 17))))
    found = scores(hector, text)
    assert expected and set(found) == set(expected)
    for names, series in expected.items():
        assert found[names] == pytest.approx(series, abs=1e-6)


# ---- Calls with state


@pytest.mark.parametrize("call, stocks, value", [
    ("SMOOTH(S, 4, 2)", "STOCK L 2; RATE (L) C (S - L) / 4;", "L"),
    ("DELAY1(S, 4, 2)", "STOCK L 8; RATE (L) I S; RATE (L, SINK) O L / 4;", "O"),
    ("S - SMOOTH(S, 4, 2)", "STOCK L 2; RATE (L) C (S - L) / 4;", "S - L"),
    ("INTEGRAL(S, 3)", "STOCK L 3; RATE (L) C S;", "L"),
])
def test_a_call_scores_as_its_stocks_written_out(hector, call, stocks, value):
    text = "SPEC STOP 12; STOCK S 10; RATE (S) In 0.2 * S; RATE (S, SINK) Out Seen / 8;"
    found = scores(hector, f"{text} PROC Seen {call};")
    assert same_series(found, scores(hector, f"{text} {stocks} PROC Seen {value};"))
    assert ("Out", "S", "Seen*") in found


def test_the_stages_of_one_call_are_one_loop(hector):
    found = scores(hector, "SPEC STOP 9; PROC Seen SMOOTH3(TIME * TIME, 6, 1);")
    assert list(found) == [("Seen*",)] and found["Seen*",][-1] == -1


@pytest.mark.parametrize("call", ["DELAY(S, 2)", "PREVIOUS(S, 1)", "DELAY(S, 2 + 0 * TIME)"])
def test_a_fixed_delay_passes_its_inputs_change_on(hector, call):
    text = f"SPEC STOP 8; STOCK S 1; PROC Old {call}; RATE (S) In S + 2 * Old;"
    rows = hector.rows("run", hector.write("m.hm", text), "--stop", 9)
    now, old = ([float(b[name]) - float(a[name]) for a, b in zip(rows, rows[1:])] for name in ("S", "Old"))
    expected = [2 * late / (2 * late + fresh) for fresh, late in zip(now, old)]
    assert scores(hector, text)["In", "S", "Old*"] == pytest.approx(expected)


def test_a_conveyor_is_on_its_loop(hector):
    text = """SPEC STOP 20; STOCK Belt 4; STOCK Done 1; RATE (Belt) In Done / 2;
              RATE (Belt, Done) Out CONVEYOR(3);"""
    loop = analyse(hector, text)["loops"][0]
    assert (loop["polarity"], turned(loop["variables"]), loop["score"][-1]) == (
        "reinforcing", ("Done", "In", "Out"), pytest.approx(1))


# ---- Instances and elements


def herds(count, total="GROUPSUM([Herd], Size)"):
    return f"""MODEL M {{ PROC All {total};
        CLASS Herd {{ PROPERTY Gain 0.3; STOCK Size 100; RATE (Size) Born Gain * Size; RATE (Size, SINK) Lost Size / 10;
                      RATE (Size, SINK) Starved Crowding * All; }};
        PROPERTY Crowding 0; }}; DEFINE D M {{ SPEC STOP 4; H = NEW Herd[{count}] }};"""


def test_like_loops_are_one(hector):
    loops = analyse(hector, herds(30))["loops"]
    assert [(loop["variables"], loop["alike"], loop["mean"]) for loop in loops] == [
        (["H[1].Size", "H[1].Born"], 30, pytest.approx(0.75)), (["H[1].Size", "H[1].Lost"], 30, pytest.approx(0.25))]


def test_each_keeps_them_apart(hector):
    assert_steady(scores(hector, herds(2), "--each", "--set", "H[2].Gain=0.4"), {
        "H[1].Size H[1].Born": 0.75, "H[1].Size H[1].Lost": -0.25, "H[2].Size H[2].Born": 0.8,
        "H[2].Size H[2].Lost": -0.2})


def test_unconnected_instances_have_equal_parts(hector):
    assert_steady(scores(hector, herds(2), "--set", "H[2].Gain=0.4"), {
        "H[2].Size H[2].Born": (0.75 + 0.8) / 2, "H[1].Size H[1].Lost": -(0.25 + 0.2) / 2})


@pytest.mark.parametrize("count", [3, 300])
@pytest.mark.parametrize("total", [
    "GROUPSUM([Herd], Size)", "COUNT([Herd]) * GROUPMEAN([Herd], Size)", "GROUPSUM(SELECT([Herd], Size > 0), Size)",
    "COUNT([Herd]) * GROUPMEAN(SELECT([Herd], Size > 0), Size)", "GROUPSUM([Herd], GROUPMEAN([Herd], Size))"])
def test_instances_that_meet_in_a_total(hector, count, total):
    """A herd's loop through the total has the gain 0.1, beside its own 0.3 and 0.1."""
    found = scores(hector, herds(count, total), "--set", "Crowding=0.1", "--stop", 0.003, "--dt", 0.001)
    assert_steady(found, {"H[1].Size H[1].Born": 0.6, "H[1].Size H[1].Lost": -0.2, "H[1].Size All H[1].Starved": -0.2})


def test_links_that_wake_late_in_a_large_model(hector):
    text = herds(3000).replace("Size / 10", "IF(TIME < 17, 0, Size / 10)")
    assert scores(hector, text, "--stop", 18)["H[1].Lost", "H[1].Size"][15::3] == pytest.approx([0, -0.25])


@pytest.mark.parametrize("group", ["GROUPMAX(Near, S)", "GROUPMIN(Near, S)", "GROUPPRODUCT(Near, S / 5)",
                                   "GROUPMEAN(Near, S * SELF.S)", "1 + ANY(Near, S > 13) + ALL(Near, S > 1.5)",
                                   "COUNT(SELECT(Near, S > 4.2))"])
def test_a_large_group_scores_as_its_flat_form(hector, group):
    text = f"""MODEL M {{ CLASS Leaf {{ STOCK S 1; RATE (S) R Top.Push / 90 + S / 7; }};
                          CLASS Hub {{ STOCK S 2; RATE (S) R S / 3; PROC Push {group}; }};
                          MULTIRELATION Near Hub, Leaf; RELATION Top Leaf, Hub; }};
               DEFINE D M {{ SPEC STOP 5; H = NEW Hub LINK Near L; L = NEW Leaf[12] LINK Top H; SET S = INDEX; }};"""
    flat = hector("compile", hector.write("m.hm", text), "-o", "-").stdout
    found = scores(hector, text, "--each")
    assert any("H.Push" in names for names in found) and same_series(found, scores(hector, flat))


@pytest.mark.parametrize("total", ["GROUPSUM(Age, Size)", "SUM(Size[*])"])
def test_dimensions(hector, total):
    text = f"""SPEC STOP 4; DIMENSION Age 1 TO 20; STOCK Size[Age] 100; PROC All {total};
               RATE (Size[Age]) Born[Age] 0.3 * Size; RATE (Size[Age], SINK) Starved[Age] All / 100;"""
    assert_steady(scores(hector, text), {"Size[1] Born[1]": 30 / 31, "Size[1] All Starved[1]": -1 / 31})


@pytest.mark.parametrize("gain", [
    "IF(Age > 1, People[Age - 1], People[4] / 2) / (1 + Age)",
    "ALLOCATE(People[*], Worth[*], 9)[Age]",
])
def test_elements_score_as_their_flat_form(hector, gain):
    path = hector.write("m.hm", f"""SPEC STOP 6; SPEC SAVE 2; DIMENSION Age 1 TO 4; PROPERTY Worth[Age] MOD(Age, 2);
        STOCK People[Age] 3 + Age ^ 2; RATE (People) Gain[Age] {gain} - People / 3;""")
    hector("compile", path, "-o", "sd.txt")

    def scores(name):
        found = json.loads(hector("loops", name, "--json", "--each").stdout)["loops"]
        return sorted([round(score, 9) for score in loop["score"]] for loop in found)

    assert len(scores(path)) > 4 and scores(path) == scores("sd.txt")


def test_a_group_that_many_share_counts_as_a_value(hector):
    text = "SPEC STOP 4; DIMENSION Age 1 TO 400; STOCK Size[Age] Age; RATE (Size[Age]) Born[Age] Size / 9;" \
           "RATE (Size[Age], SINK) Out[Age] {} / 9000; PROC All GROUPSUM(Age, Size);"
    inline = analyse(hector, text.format("GROUPSUM(Age, Size)"))
    named = analyse(hector, text.format("All"))
    assert inline["complete"] and inline["count"] == 1 + 1
    assert [loop["mean"] for loop in inline["loops"]] == pytest.approx([loop["mean"] for loop in named["loops"]])


BACKLOGS = {
    "dimension": """SPEC STOP 3; DIMENSION D 1 TO 12; STOCK L[D] 20; RATE (SOURCE, L) In[D] 10;
                    RATE (L, SINK) Out[D] L / (2 + GROUPSUM(D, L) / 100);""",
    "vector": """SPEC STOP 3; DIMENSION D 1 TO 12; STOCK L[D] 20; RATE (SOURCE, L) In[D] 10;
                 RATE (L, SINK) Out[D] L / (2 + SUM(L[*]) / 100);""",
    "class": """MODEL M { CLASS C { STOCK L 20; RATE (SOURCE, L) In 10;
                                    RATE (L, SINK) Out L / (2 + 12 * GROUPMEAN([C], L) / 100); }; };
                DEFINE D M { SPEC STOP 3; A = NEW C[12] };""",
}


@pytest.mark.parametrize("form", BACKLOGS)
def test_a_way_through_a_sum_is_another_loop(hector, form):
    """In the first step each L goes from 20 to `after`. The links to Out share their divisor, which drops out."""
    after = 30 - 20 / 4.4
    direct = (after - 20) / 4.4
    by_sum = (20 / 4.4 - 20 / (2 + 12 * after / 100)) / 12

    loops = analyse(hector, BACKLOGS[form])["loops"]
    assert [(loop["id"], loop["alike"], len(loop["grouped"]), loop["score"][0]) for loop in loops] == [
        ("B1", 12, 0, pytest.approx(-direct / (direct + by_sum))),
        ("R1", 12, 1, pytest.approx(by_sum / (direct + by_sum)))]
    assert "for 12 loops like this one, by the group operator in Out\n" in hector("loops", "m.hm").stdout
    assert analyse(hector, BACKLOGS[form], "--each")["count"] == 24


def signed_shares(hector, text):
    return [(loop["id"], loop["alike"], loop["variables"][0], pytest.approx(loop["score"]))
            for loop in analyse(hector, text)["loops"]]


def test_two_sums_that_pull_opposite_ways_are_two_loops(hector):
    """A stock's links to a rate score 0.15 and -0.05. Each of 10 has a loop by either sum, and 90 pairs by both."""
    text = """SPEC STOP 1; DIMENSION D 1 TO 10; STOCK S[D] 1;
              RATE (S) R[D] GROUPSUM(D, 0.03 * S) - GROUPSUM(D, 0.01 * S);"""
    whole = 10 * 0.15 + 10 * 0.05 + 90 * 0.15 * 0.05
    assert signed_shares(hector, text) == [
        ("R1", 10, "S[1]", [1.5 / whole] * 2), ("B1", 90, "S[1]", [-0.675 / whole] * 2),
        ("B2", 10, "S[1]", [-0.5 / whole] * 2)]


def test_a_rate_that_fills_one_element_and_drains_another_is_on_two_loops(hector):
    """Moving is 0.1 * S[1] * S[2], and its two causes change by opposite amounts. So their effects are as 3 to 1."""
    text = """SPEC STOP 0.001; SPEC DT 0.001; DIMENSION D 1 TO 2; STOCK S[D] 2 * D - 1;
              RATE (S[1], S[2]) Moving 0.1 * S[1] * S[2];"""
    loops = analyse(hector, text)["loops"]
    assert [(loop["id"], loop["variables"][0], loop["score"][0]) for loop in loops] == [
        ("B1", "S[1]", pytest.approx(-0.75)), ("R1", "S[2]", pytest.approx(0.25))]


def test_instances_that_grow_do_not_hide_those_that_shrink(hector):
    text = "SPEC STOP 1; DIMENSION D 1 TO 4; STOCK S[D] 1; RATE (S) R[D] S * IF(D = 4, -0.1, 0.1);"
    assert signed_shares(hector, text) == [("R1", 3, "S[1]", [0.75] * 2), ("B1", 1, "S[4]", [-0.25] * 2)]


def test_like_loops_that_turn_together_stay_one(hector):
    text = "SPEC STOP 100; DIMENSION D 1 TO 3; STOCK S[D] 5; RATE (S) R[D] 0.12 * S * (1 - S / 1000);"
    assert [(loop["id"], loop["alike"]) for loop in analyse(hector, text)["loops"]] == [("M1", 3)]


# ---- How many


def all_to_all(count):
    others = ["".join(f" + S{j} / {90 + j}" for j in range(count) if j != i) for i in range(count)]
    return "SPEC STOP 2;" + "".join(f"STOCK S{i} {i + 1}; RATE (S{i}) R{i} S{i} / 2 {others[i]};" for i in range(count))


def test_every_loop_is_counted(hector):
    found = analyse(hector, all_to_all(8), "--max", 3)
    cycles = sum(math.comb(8, size) * math.factorial(size - 1) for size in range(1, 9))
    assert (found["complete"], found["count"], len(found["loops"])) == (True, cycles, 3)


def test_every_loop_of_a_long_ladder_is_counted(hector):
    """It has more junctions than have a bit each. A ring of n, linked both ways, has n + n + 2 loops."""
    count = 300
    text = "SPEC STOP 1;" + "".join(
        f"STOCK S{i} 1; RATE (S{i}) R{i} S{i} + S{(i + 1) % count} + S{(i - 1) % count};" for i in range(count))
    found = analyse(hector, text, "--max", 1)
    assert (found["complete"], found["count"]) == (True, 2 * count + 2)


@pytest.mark.parametrize("own, passed, ring_share", [(-0.999, 1, 1), (1, 0.001, 0)])
def test_a_score_that_no_double_holds(hector, own, passed, ring_share):
    """Round a ring of 400, the loop's score is 1000 or a thousandth to that power. Each stock also has a loop."""
    text = f"""SPEC STOP 2; DIMENSION N 1 TO 400; STOCK S[N] 1; RATE (S[N]) Own[N] {own} * S;
               RATE (S[N]) Passed[N] {passed} * S[1 + MOD(N, 400)];"""
    found = {len(names): series for names, series in scores(hector, text).items()}
    assert found.get(800, [0] * 3) == pytest.approx([ring_share] * 3)
    assert found.get(2, [0] * 3) == pytest.approx([1 - ring_share] * 3)


def test_the_only_loop_has_all_however_weak(hector):
    text = "SPEC STOP 2; DIMENSION N 1 TO 400; STOCK S[N] 1; RATE (S[N]) R[N] TIME + S[1 + MOD(N, 400)] / 1000;"
    assert list(scores(hector, text).values()) == [pytest.approx([1] * 3)]


def test_past_the_limit_the_strongest_are_found(hector):
    found = analyse(hector, all_to_all(14), "--max", 14)
    assert not found["complete"] and "partial" in found["summary"]
    assert {tuple(loop["variables"]) for loop in found["loops"]} == {(f"S{i}", f"R{i}") for i in range(14)}


def test_loops_from_before_the_links_that_make_too_many_are_all_counted(hector):
    """Seven stocks all feed each other. From time 6 on, all 14 do."""
    def term(i, j):
        return f" + S{j} / {90 + j}" + " * (TIME >= 6)" * (max(i, j) >= 7)

    text = "SPEC STOP 9;" + "".join(
        f"STOCK S{i} {i + 1}; RATE (S{i}) R{i} {''.join(term(i, j) for j in range(14) if j != i)[2:]} + S{i} / 2 * "
        f"(TIME >= {6 * (i >= 7)});" for i in range(14))
    assert "partial from 6 on" in analyse(hector, text)["summary"]

    def early(*options):
        loops = analyse(hector, text, "--max", 100_000, *options)["loops"]
        return [(turned(loop["variables"]), loop["score"][3]) for loop in loops if loop["score"][3]]

    whole = early()
    assert len(whole) == sum(math.comb(7, size) * math.factorial(size - 1) for size in range(1, 8))
    assert dict(whole) == pytest.approx(dict(early("--stop", 4)), rel=1e-9, abs=0)


# ---- Where the shares mislead


def tracking(coupling):
    """Two stocks that keep up with a slow trend, and feed each other."""
    return f"""SPEC STOP 60; STOCK A 0; STOCK B 0;
               RATE (A) InA 9 + EXP(TIME / 1e4) + {coupling} * B; RATE (A, SINK) OutA A / 2;
               RATE (B) InB 9 + EXP(TIME / 1e4) + {coupling} * A; RATE (B, SINK) OutB B / 2;"""


def test_a_weak_loop_that_leads_among_stocks_in_balance_is_marked(hector):
    """Each stock's change grows by 1e-4 of itself in a step. So its own loop scores 0.5 / 1e-4, and the loop through
    both (0.02 / 1e-4) ^ 2, which is four fifths of the whole, though its gain is 0.16%."""
    found = analyse(hector, tracking(0.02))
    shared, = (loop for loop in found["loops"] if len(loop["variables"]) == 4)
    assert shared["score"][-1] == pytest.approx(0.8, abs=1e-3)

    caution, = found["cautions"]
    assert caution.startswith("R1 may matter far less")
    story = hector("loops", "m.hm").stdout
    assert re.search(r"to 60 +R1 \(\d+%, inflated\) dominates", story) and story.count(", inflated") == 1
    for form in "svg", "html":
        assert "R1 may matter far less" in hector("loops", "m.hm", "--format", form).stdout


def test_a_strong_loop_among_stocks_in_balance_is_not_marked(hector):
    found = analyse(hector, tracking(0.2))
    assert (found["loops"][0]["id"], found["cautions"]) == ("R1", [])


@pytest.mark.parametrize("start, words", [(0, None), (20, "Up to 19, some of these stocks form groups")])
def test_groups_that_a_later_loop_joins_are_told_of(hector, start, words):
    text = GROWTH.replace("STOP 10", "STOP 40") + f"""STOCK Waste 1; RATE (Waste) Dumping Pop;
        RATE (Waste, SINK) Rotting Waste / 50; RATE (Pop, SINK) Poisoned IF(TIME >= {start}, Waste / 1000, 0);"""
    cautions = analyse(hector, text)["cautions"]
    assert [caution[:len(words)] for caution in cautions] == [words] * bool(words)
    if words:
        assert cautions[0].endswith("--stop 19.")
        assert_steady(scores(hector, text, "--stop", 19),
                      {"Pop Births": 0.75, "Pop Deaths": -0.25, "Waste Rotting": -1})


# ---- --of


@pytest.mark.parametrize("of, loops", [
    ("Pop", {"Births", "Deaths"}), ("Seen", {"Births", "Deaths"}), ("Waste", {"Births", "Deaths", "Rotting"}),
    ("Debt", {"Interest"}), ("Limit", set()), ("Capped", set())])
def test_of(hector, of, loops):
    text = GROWTH + """STOCK Waste 1; RATE (Waste) Dumping Pop; RATE (Waste, SINK) Rotting Waste / 50;
                       STOCK Debt 1; RATE (Debt) Interest Debt / 9; PROC Seen DELAY(Pop, 2);
                       PROPERTY Limit 3; PROC Capped MIN(Pop, Limit);"""
    assert {loop["variables"][1] for loop in analyse(hector, text, "--of", of)["loops"]} == loops


def test_of_one_instance(hector):
    assert_steady(scores(hector, herds(3), "--of", "H[2].Size", "--set", "H[2].Gain=0.4"),
                  {"H[2].Size H[2].Born": 0.8, "H[2].Size H[2].Lost": -0.2})


# ---- What is said


def test_the_story(hector):
    """The two loops are equal where Pop is half of its limit, which it passes between the times 46 and 47."""
    levels = [float(row["Pop"]) for row in hector.rows("run", hector.write("m.hm", LOGISTIC))]
    assert levels[46] < 500 < levels[47]
    assert re.sub(r"\d+%", "N%", hector("loops", "m.hm").stdout) == """2 feedback loops are active.

2 loops through Pop
  0 to 46    R1 (N%) dominates
  47 to 100  B1 (N%) dominates

  B1: balancing, N% on average
      Pop -(-)-> Room -(+)-> Growth -(+)-> Pop
  R1: reinforcing, N% on average
      Pop -(+)-> Growth -(+)-> Pop
"""


def test_a_lead_that_flickers_still_makes_a_period(hector):
    """In either half a loop leads in three steps of four, and a third loop in the others."""
    text = """SPEC STOP 799; STOCK S 1; PROC Gain IF(MOD(TIME, 4) = 0, 0, 0.01); RATE (S) Odd S * (0.01 - Gain);
              RATE (S) Early S * Gain * (TIME < 400); RATE (S, SINK) Late S * Gain * (TIME >= 400);"""
    story = hector("loops", hector.write("m.hm", text)).stdout
    assert re.findall(r"^  (\d+) to \d+ +([RB])", story, re.M)[1][1] == "B" and story.count("dominate") == 2


def test_loops_dominate_together(hector):
    text = GROWTH + "RATE (Pop) Arrivals Pop * 0.25; RATE (Pop, SINK) Leaving Pop * 0.15;"
    assert "0 to 10  R1 (38%) and R2 (31%) dominate\n" in hector("loops", hector.write("m.hm", text)).stdout


@pytest.mark.parametrize("text, words", [
    ("STOCK S 1; RATE (S) R TIME;", "no feedback loops"),
    ("PROC P 1;", "no feedback loops"),
    ("STOCK S 30; RATE (S) In 0.1 * 3; RATE (S, SINK) Out S / 100;", "at rest"),
    ("STOCK S 1; RATE (S) In MIN(S, 0.5);", "No feedback loops are active"),
])
def test_nothing_to_score(hector, text, words):
    assert words in hector("loops", hector.write("m.hm", text)).stdout
    assert words in hector("loops", "m.hm", "-o", "out.csv").stderr
    assert words in hector("loops", "m.hm", "--format", "svg").stdout
    assert words in hector("loops", "m.hm", "--format", "html").stdout
    found = analyse(hector, text)
    assert (found["loops"], found["complete"], len(found["time"])) == ([], True, 101)


def test_csv(hector):
    hector("loops", hector.write("m.hm", GROWTH + 'SPEC TIMEUNIT day; SPEC STARTDATE "2025-10-01";'), "-o", "out.csv")
    last = rows_of((hector.folder / "out.csv").read_text())[-1]
    assert list(last) == ["time", "date", "R1: Pop > Births", "B1: Pop > Deaths"]
    assert (last["date"], float(last["B1: Pop > Deaths"])) == ("2025-10-11", pytest.approx(-0.25))


def test_chart_and_report(hector):
    def texts(svg):
        return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]

    chart = hector("loops", hector.write("m.hm", LOGISTIC), "--format", "svg").stdout
    assert {"Behaviour", "Pop", "R1", "B1", "R1: Pop -(+)-> Growth -(+)-> Pop"} <= set(texts(chart))

    page = hector("loops", "m.hm", "--format", "html").stdout
    balancing, reinforcing = map(texts, re.findall("<figure>.*?(<svg.*?</svg>)", page, re.S))
    assert balancing == ["\N{MINUS SIGN}", "Pop", "+", "Room", "+", "Growth", "B1"]
    assert reinforcing == ["+", "Pop", "+", "Growth", "R1"]


def test_names_on_a_ring_break_between_words(hector):
    text = """SPEC STOP 3; DIMENSION D "Castle Hill"; STOCK OpenLeaks[D] 1; PROC Hospitalisations[D] OpenLeaks;
              RATE (OpenLeaks) AverageRepairsEachMonth[D] Hospitalisations;"""
    page = hector("loops", hector.write("m.hm", text), "--format", "html").stdout
    ring, = re.findall("<figure>.*?(<svg.*?</svg>)", page, re.S)[-1:]
    assert [text.text for text in ElementTree.fromstring(ring).iterfind(".//{*}text") if text.text != "+"] == [
        "OpenLeaks", "[Castle Hill]", "Hospitalisations", "[Castle Hill]", "AverageRepairs", "EachMonth",
        "[Castle Hill]", "R1"]


def test_the_guide_shows_what_its_commands_print(hector):
    examples = re.findall(r"```console\n\$ hector (.*?)\n(.*?)```", (ROOT / "docs/loops.md").read_text(), re.S)
    assert len(examples) == 2
    for call, shown in examples:
        assert hector(*call.split(), cwd=ROOT).stdout == shown


# ---- Ends and failures


AGENTS = """MODEL M {{ CLASS C {{ STOCK S 1; RATE (S) In 0.3 * S; RATE (S, SINK) Out S / 10;
                                  ACTION Cull WHEN S > 2 {{ {} }}; }}; }}; DEFINE D M {{ SPEC STOP 9; A = NEW C }};"""


def test_an_action_moves_a_stock_but_is_no_link(hector):
    text = AGENTS.format("SET S = 1;")
    assert_steady(scores(hector, text), {"A.S A.In": 0.75, "A.S A.Out": -0.25})
    assert "actions is not scored" in analyse(hector, text)["summary"]


def test_until_ends_the_times(hector):
    assert analyse(hector, GROWTH + "SPEC UNTIL Pop > 170;", "--save", 2)["time"] == [0, 2, 3]


def test_a_failure_past_the_end_only_costs_the_last_time(hector):
    assert analyse(hector, GROWTH + 'PROC P REQUIRE(1, TIME < 10.5, "late");')["time"] == list(range(10))


@pytest.mark.parametrize("text, options, words", [
    (GROWTH + 'PROC P REQUIRE(1, TIME < 5, "too late");', [], "too late"),
    ("STOCK S 1; RATE (S) R 1 / (3 - TIME) * S;", [], "R"),
    (GROWTH, ["--of", "Pup"], "Pup"),
    (AGENTS.format("REMOVE SELF;"), [], "agents that come and go"),
    (herds(1000), ["--stop", "1e6"], "limit of 2.5e+08"),
])
def test_errors(hector, text, options, words):
    done = hector("loops", hector.write("m.hm", text), *options, "-o", "out.csv", status=1)
    assert words in done.stderr and not (hector.folder / "out.csv").exists()


# ---- Other tools


@pytest.mark.skipif(not SHARED.exists(), reason="the outside models are absent")
def test_scores_equal_stellas(hector):
    folder = SHARED / "data/loops"
    found = json.loads(hector("loops", folder / "logistic_growth.stmx", "--json").stdout)
    with open(folder / "logistic_growth.tsv") as file:
        stella = list(csv.DictReader(file, delimiter="\t"))

    assert found["time"] == [float(row["time"]) for row in stella] and len(found["loops"]) == 2
    for loop in found["loops"]:
        expected = [float(row[loop["polarity"]]) for row in stella[1:]]
        assert [100 * score for score in loop["score"][1:]] == pytest.approx(expected, abs=0.1)
