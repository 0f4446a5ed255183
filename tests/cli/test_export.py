"""`hector compile --to mdl` and `xmile`: the file gives the model's results, when we or SDEverywhere run it."""

import json
import re
import statistics
import subprocess
from xml.etree import ElementTree

import pytest

from case import near, series
from command import ROOT
from generator import Generator
from test_models import DEFINE
from test_random_models import SEEDS

HERE = ROOT / "tests/cli/export"
PEER = ROOT / "build/sdeverywhere/node_modules/@sdeverywhere/cli/src"
SPACES = {"": "http://docs.oasis-open.org/xmile/ns/XMILE/v1.0"}
needs_peer = pytest.mark.skipif(not PEER.exists(), reason="SDEverywhere is not installed: make sdeverywhere")
SAMPLES = ["austerity", "beer_game", "bullwhip", "drought", "outbreak", "overtime", "pensions", "production_line"]


@pytest.fixture(params=["mdl", "xmile"])
def tool(request):
    return request.param


def export(hector, path, *options, tool="xmile"):
    """Writes the model's last DEFINE as model.xmile or model.mdl, and returns the rows of its flat form."""
    defines = DEFINE.findall(path.read_text())
    options += ("-d", "".join(defines[-1])) if defines else ()
    hector("compile", path, *options, "-o", f"model.{tool}", "--force")
    hector("compile", path, *options)
    return hector.rows("run", "sd.txt", "--select", "*")


def variables(hector):
    return list(ElementTree.parse(hector.folder / "model.xmile").find("model/variables", SPACES))


def imported(hector, tool="xmile"):
    return hector.rows("run", f"model.{tool}", "--select", "*")


def equations(hector):
    """The equations of model.mdl, each on one line."""
    definitions = (hector.folder / "model.mdl").read_text().removeprefix("{UTF-8}").split("****")[0].split("|")
    return [" ".join(equation.split()) for definition in definitions for equation in definition.split("~")[:1]][:-1]


def run_in_sdeverywhere(hector, tool, names):
    """Returns a row for each step."""
    hector.write("spec.json", json.dumps({"inputVarNames": [], "outputVarNames": ["Time", *names]}))
    sources = [HERE / "driver.c", "model.c", *(PEER / f"c/{name}.c" for name in ("model", "vensim", "allocation"))]
    generate = ["node", PEER / "main.js", "generate", "--outformat=c", "--spec=spec.json", "-b", ".", f"model.{tool}"]
    for command in (generate, ["cc", "-w", "-I", PEER / "c", *sources, "-lm", "-o", "peer"], ["./peer"]):
        done = subprocess.run(command, cwd=hector.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    return [dict(zip(["time", *names], row)) for row in zip(*map(str.split, done.stdout.splitlines()))]


def assert_same(rows, wanted, names):
    assert len(names) > 1
    for name in names:
        assert series(rows, name) == near(series(wanted, name)), name


def test_every_construct_comes_back_the_same(hector, tool):
    wanted = export(hector, HERE / "everything.hm", tool=tool)
    assert_same(imported(hector, tool), wanted, hector.rows("run", HERE / "everything.hm", "--select", "*")[0])


@pytest.mark.parametrize("sample, method", [*((sample, "euler") for sample in SAMPLES), ("austerity", "rk4")])
def test_a_sample_comes_back_the_same(hector, tool, sample, method):
    wanted = export(hector, ROOT / f"samples/{sample}.hm", "--method", method, tool=tool)
    rows = imported(hector, tool)
    names = rows[0].keys() & wanted[0].keys()
    assert len(names) > len(wanted[0]) / 2
    assert_same(rows, wanted, names)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_a_random_model_comes_back_the_same(hector, tool, seed):
    loopless = re.sub(r"(?<!FUNCTION )Walk\(", "Hill(", Generator(seed, sizes=(1, 3, 5)).model())
    wanted = export(hector, hector.write("model.hm", loopless), "--method", "euler", tool=tool)
    rows = imported(hector, tool)
    assert_same(rows, wanted, rows[0].keys() & wanted[0].keys())


@needs_peer
@pytest.mark.parametrize("sample", SAMPLES)
def test_sdeverywhere_agrees(hector, tool, sample):
    wanted = export(hector, ROOT / f"samples/{sample}.hm", "--method", "euler", tool=tool)
    names = [name for name in list(imported(hector, tool)[0])[1:] if name in wanted[0]]
    at_time = {round(float(step["time"]), 9): step for step in run_in_sdeverywhere(hector, tool, names)}
    assert_same([at_time[time] for time in series(wanted, "time")], wanted, names)


def test_loops_and_vectors_are_unrolled(hector, tool):
    wanted = export(hector, HERE / "loops.hm", tool=tool)
    assert series(wanted, "Series") == near([1, 8 / 3, 19 / 3, 13])
    assert series(wanted, "Solved") == near(series(wanted, "ByHand"))
    assert_same(imported(hector, tool), wanted, wanted[0])


@pytest.mark.parametrize("call", [
    "SMOOTH(x, 2)", "SMOOTHI(x, 0.1, 1)", "SMOOTH3(x, 3)", "SMOOTH3I(x, 3, 1)", "DELAY1(x, 2)", "DELAY1I(x, x + 1, 1)",
    "DELAY3(x, 3)", "2 * DELAY3I(SMOOTH(x + 1, 2), 3, 1)", "DELAY FIXED(x * 2, 1, 7)", "XIDZ(1, x, 5)", "ZIDZ(1, x)",
    "QUANTUM(x, 0.3)", "PULSE(1.1, x)", "PULSE TRAIN(1, 0.5, 1, 3)", "STEP(x, 1.1)", "RAMP(2, 1, 3)", "GAMMA LN(x + 1)",
    "SAMPLE IF TRUE(x < 2, x, 9)", "SINTEG(x, 1, 0, 3, :NA:, :NA:, :NA:)", "DELAY INFORMATION(x, 1 + x / 2, 7)",
    "DELAY MATERIAL(x, 1 + x / 2, 7, 0)", "TREND(x + 1, 2, 0.1)", "FORECAST(x + 1, 2, 3)", "NPV(x, 0.1, 1, 2)",
    "NPVE(x, 0.1, 1, 2)", "DEPRECIATE STRAIGHTLINE(x, 2, 0.5, 1)", "RANDOM NORMAL(0, 9, x, 1, 0)", "INITIAL(x + 1)",
    "ACTIVE INITIAL(x + 5, 3)", "IF THEN ELSE(x > 1 :AND: (:NOT: (x > 2)), :NA:, MODULO(x, 2))"])
def test_vensims_functions_go_back_as_they_came(hector, call):
    hector.write("first.mdl", f"""x = Time ~~| y = {call} ~~| total = INTEG(y, y) ~~|
        INITIAL TIME = 0 ~~| FINAL TIME = 4 ~~| TIME STEP = 0.5 ~~| SAVEPER = 0.5 ~~|""")
    hector("import", "first.mdl", "-o", "model.hm")
    hector("compile", "model.hm", "-o", "model.mdl")
    assert equations(hector) == ["x = Time", f"y = {call}", "total = INTEG(y, y)"]


@pytest.mark.parametrize("call", [
    "SMTH1(x, 2)", "SMTH3(x, 0.1, 1)", "1 + DELAY1(x, 2, 0)", "DELAY3(x, 3)", "TREND(x + 1, 2)", "FORCST(x + 1, 2, 3)",
    "SINWAVE(2, 5)", "COSWAVE(2, 5)", "COUNTER(1, 3)", "ROOTN(x, 3)", "FV(0.1, x, 1, 2)", "PV(0.1, x, 1, 2)",
    "PMT(0.1, x + 1, 1, 2)", "CGROWTH(x)", "HISTORY(x, 2)", "HISTORY(x, x / 2)", "GAMMALN(x + 1)", "FACTORIAL(x)"])
def test_stellas_functions_go_back_as_they_came(hector, call):
    hector.write("first.xmile", f"""<xmile><sim_specs><start>0</start><stop>4</stop></sim_specs><model><variables>
        <aux name="x"><eqn>TIME</eqn></aux><aux name="y"><eqn>{call}</eqn></aux></variables></model></xmile>""")
    hector("import", "first.xmile", "-o", "model.hm")
    hector("compile", "model.hm", "-o", "model.xmile")
    assert [variable.findtext("eqn", namespaces=SPACES) for variable in variables(hector)] == ["TIME", call]


def test_a_function_of_the_users_own_is_not_taken_for_the_tools(hector, tool):
    export(hector, hector.write("model.hm", """SPEC STOP 1; FUNCTION XIDZ(a, b, c) a + b + c;
        FUNCTION SMOOTH(a, b) PREVIOUS(a, b); PROC A XIDZ(TIME, 2, 3); PROC B SMOOTH(TIME, 7);"""), tool=tool)
    assert [(row["A"], row["B"]) for row in imported(hector, tool)] == [("5", "7"), ("6", "0")]


def test_a_call_whose_units_are_converted_keeps_its_values(hector, tool):
    wanted = export(hector, hector.write("model.hm", """IMPORT vensim; SPEC TIMEUNIT day; SPEC STOP 7;
        PROC Long [m] 1000; PROC Short [km] 0.5; PROC Week [week] 1; PROC Slow SMOOTH(Long, Week, Short);
        PROC Ratio [1] XIDZ(Long, Short, 0); PROC Held SampleIfTrue(TIME > {2 day}, Long, Short);"""), tool=tool)
    assert series(wanted, "Ratio") == [2] * 8
    assert_same(imported(hector, tool), wanted, ["Slow", "Ratio", "Held"])


def test_a_call_whose_units_need_no_factor_is_the_tools(hector):
    hector("compile", hector.write("model.hm", """IMPORT vensim; IMPORT statistics; PROC Long [m] TIME * {1 m};
        PROC Mass [kg] 2; PROC Once ZIDZ(Long, Mass); PROC Again ZIDZ(Mass, Long);
        PROC Noise [m] Long * RandomNormal(0, 9, 1, 2) + Long * RandomNormal(0, 5, 1, 1);"""), "-o", "model.mdl")
    assert {"Once = ZIDZ(Long, Mass)", "Again = ZIDZ(Mass, Long)",
            "Noise_part = RANDOM NORMAL(0, 9, 1, 2, 0)"} <= set(equations(hector))


@pytest.mark.parametrize("draw, low, high", [
    ("RandomExponential(3, 4, 2, 5)", 3, 4), ("RandomPoisson(5, 9, 3, 1, 2)", 5, 9)])
def test_a_draw_keeps_its_bounds(hector, tool, draw, low, high):
    export(hector, hector.write("model.hm", f"IMPORT statistics; SPEC STOP 500; PROC Each {draw};"), tool=tool)
    values = series(imported(hector, tool), "Each")
    assert low <= min(values) < low + 0.1 and high - 0.1 < max(values) <= high


def test_a_draw_within_bounds_that_the_tool_lacks_is_refused(hector):
    model = hector.write("model.hm", "IMPORT statistics; PROC Each RandomGamma(0, 9, 2, 0, 1);")
    assert "XMILE has no such draw within bounds" in hector("compile", model, "--to", "xmile", status=1).stderr


def test_headings_become_vensims_groups(hector):
    hector.write("model.hm", "PROC A 1;\n\n# ---- Town ----\n\nPROC B 2; PROC C 3;\n\n# ---- Farm ----\n\nPROC D 4;")
    text = hector("compile", "model.hm", "--to", "mdl").stdout
    assert re.findall(r"^(\w =|\t\.\w+)$", text, re.MULTILINE) == [
        "A =", "\t.Town", "B =", "C =", "\t.Farm", "D =", "\t.Control"]


def test_until_becomes_vensims_final_time(hector):
    export(hector, hector.write("model.hm", "SPEC STOP 9; SPEC UNTIL S > 5; STOCK S 1; RATE (S) In S;"), tool="mdl")
    assert series(imported(hector, "mdl"), "S") == [1, 2, 4, 8]


@pytest.mark.parametrize("method", ["midpoint", "rk4", "rk4auto"])
def test_a_method_goes_to_vensim(hector, method):
    model = hector.write("model.hm", "SPEC STOP 3; STOCK S 1; RATE (S) In S + STEP(1, 0.5); PROC Twice 2 * S;")
    wanted = export(hector, model, "--method", method, tool="mdl")
    assert_same(imported(hector, "mdl"), wanted, ["S", "Twice"])


def test_what_vensim_cannot_say_is_refused_by_name_and_line(hector):
    hector.write("model.hm", """SPEC METHOD RK2; SPEC STOP 50;
        PROC Late DELAY(TIME, 1 + TIME / 2, 0);
        PROC Looped Count(TIME);
        PROC Held IMPULSE(1, 2);
        FUNCTION Count(x) { WHILE (x < 9) { x = x + 1; } RETURN x; };""")
    said = hector("compile", "model.hm", "-o", "model.mdl", status=1).stderr
    errors = [line for line in said.splitlines() if ": error: " in line]
    wanted = [(1, "RK2", "midpoint"), (2, "Late", "DELAY is held"), (3, "Looped", "loops"), (4, "Held", "IMPULSE")]
    assert len(errors) == len(wanted), errors
    for error, (line, name, cause) in zip(sorted(errors), wanted):
        assert error.startswith(f"model.hm:{line}:") and name in error and cause in error
    assert not (hector.folder / "model.mdl").exists()


def test_a_delay_that_may_grow_too_long_for_vensim_is_refused(hector):
    model = hector.write("model.hm", "SPEC STOP 5000; PROC Late DELAY(TIME, 1 + TIME / 2, 0);")
    assert "more than 1000 steps" in hector("compile", model, "--to", "mdl", status=1).stderr


def test_vensims_names_units_and_documentation_stay_text(hector):
    hector.write("model.hm", r"""SPEC STOP 1;
        # One ~ two | three \\\---/// four
        # Range: [0, ?, 0.5]
        PROPERTY "wet area" [km^2] 1;
        PROC wet_area 2 * "wet area"; PROC "a|b ~ \"c\"" 4; PROC Step 8; PROC "TIME STEP" 16;
        PROC Total "a|b ~ \"c\"" + Step + "TIME STEP";""")
    hector("compile", "model.hm", "-o", "model.mdl")
    assert "~\t(km*km) [0, ?, 0.5]\n\t~\tOne \u223c two \u00a6 three" in (hector.folder / "model.mdl").read_text()
    assert imported(hector, "mdl")[0] == {"time": "0", "wet area": "1", "wet_area_2": "2", 'a|b ~ "c"': "4",
                                          "Step_2": "8", "TIME STEP_2": "16", "Total": "28"}


def test_a_member_that_is_left_out_of_an_extreme_stays_finite(hector, tool):
    wanted = export(hector, hector.write("model.hm", """
        MODEL M { CLASS C { PROC V TIME; PROPERTY P 0; };
            PROC Low GROUPMIN(SELECT([C], P > V), P, 9); PROC High GROUPMAX(SELECT([C], P < V), -P, 9); };
        DEFINE D M { SPEC STOP 4; Cs = NEW C[3] SET P = INDEX; };"""), tool=tool)
    assert series(wanted, "Low") == [1, 2, 3, 9, 9]
    assert_same(imported(hector, tool), wanted, ["Low", "High"])


def test_a_long_condition_takes_room_in_proportion(hector, tool):
    sizes = []
    for count in (50, 500):
        wanted = export(hector, hector.write("model.hm", f"""
            MODEL M {{ CLASS C {{ PROPERTY P 0; }}; PROC Clear ALL([C], TIME <> 1 AND P / (TIME - 1) < 30); }};
            DEFINE D M {{ SPEC STOP 2; Cs = NEW C[{count}] SET P = INDEX; }};"""), tool=tool)
        assert series(imported(hector, tool), "Clear") == series(wanted, "Clear") == [1, 0, 0]
        sizes.append((hector.folder / f"model.{tool}").stat().st_size)
    assert sizes[1] < 12 * sizes[0]


@pytest.mark.parametrize("draw, mean, sd", [
    ("UNIFORM(1, 4)", 2.5, 0.75 ** 0.5), ("LOGNORMAL(3, 1)", 3, 1), ("EXPONENTIAL(2)", 2, 2), ("POISSON(4)", 4, 2),
    ("BERNOULLI(0.2)", 0.2, 0.4), ("TRIANGULAR(0, 1, 5)", 2, (21 / 18) ** 0.5), ("CHOICE(1, 2, 6)", 3, (14 / 3) ** 0.5),
    ("ROUND(NORMAL(0, 0.1)) + Twice(UNIFORM(0, 1))", 1, (1 / 3) ** 0.5)])
def test_draws_keep_their_distribution(hector, tool, draw, mean, sd):
    export(hector, hector.write("model.hm", f"""SPEC STOP 4000; FUNCTION Twice(x) x + x;
        PROC Each {draw}; PROPERTY Once 1 + {draw};"""), tool=tool)
    rows = imported(hector, tool)
    assert statistics.mean(series(rows, "Each")) == pytest.approx(mean, abs=0.08 * sd)
    assert statistics.stdev(series(rows, "Each")) == pytest.approx(sd, rel=0.1)
    assert len(set(series(rows, "Once"))) == 1


@pytest.mark.parametrize("draw, mean, sd", [
    ("GAMMA(3, 2)", 6, 12 ** 0.5), ("GAMMA(0.5, 2)", 1, 2 ** 0.5), ("BETA(2, 2)", 0.5, 0.05 ** 0.5),
    ("BINOMIAL(10, 0.2)", 2, 1.6 ** 0.5), ("BETAPERT(0, 3, 6)", 3, (9 / 7) ** 0.5)])
def test_the_draws_that_only_vensim_has_keep_their_distribution(hector, draw, mean, sd):
    export(hector, hector.write("model.hm", f"SPEC STOP 4000; PROC Each {draw};"), tool="mdl")
    values = series(imported(hector, "mdl"), "Each")
    assert statistics.mean(values) == pytest.approx(mean, abs=0.08 * sd)
    assert statistics.stdev(values) == pytest.approx(sd, rel=0.1)


def test_poissons_mean_is_written_for_a_unit_of_time(hector):
    export(hector, hector.write("model.hm", "SPEC DT 0.25; SPEC STOP 1000; PROC Calls POISSON(2 + TIME / 500);"))
    assert variables(hector)[0].findtext("eqn", namespaces=SPACES) == "POISSON((2 + TIME / 500) / DT)"
    assert statistics.mean(series(imported(hector), "Calls")) == pytest.approx(3, abs=0.12)


def test_names_and_documentation_stay_text(hector):
    names = ['"a b"', "a_b", "A__B_", "Then", "Step", '"</eqn>&\\"\\\\n"', '"1.5 {x}"', '"_"', "Größe"]
    lines = "".join(f"# <b>&amp; ]]>\nPROC {name} {2 ** i};\n" for i, name in enumerate(names))
    export(hector, hector.write("model.hm", f"SPEC STOP 1;\n{lines}PROC Total {' + '.join(names)};"))
    assert [variable.get("name") for variable in variables(hector)] == [
        "a_b", "a_b_2", "A_B_3", "Then_2", '"Step"', names[5], '"1.5_{x}"', "unnamed", "Größe", "Total"]
    assert variables(hector)[0].findtext("doc", namespaces=SPACES) == "<b>&amp; ]]>"
    assert series(imported(hector), "Total") == [2 ** len(names) - 1] * 2


def test_what_xmile_cannot_say_is_refused_by_name_and_line(hector):
    hector.write("model.xmile", "earlier")
    hector.write("model.hm", """MODEL M { CLASS C {
        PROC Skewed GAMMA(2, 1);
        PROC Looped Count3(TIME);
        PROC Nested Down(TIME);
        PROC Held PULSE(1, 2, 3);
        NONNEGATIVE STOCK Tank 1;
        RATE (Tank) Drain -1; PROPERTY Fine NORMAL(0, 1); }; };
        DEFINE D M { SPEC METHOD RK4; SPEC UNTIL TIME > 3; Cs = NEW C[300] };
        FUNCTION Count3(x) { FOR i = 1 TO x { x = x + i; } RETURN x; };
        FUNCTION Down(x) IF(x > 0, Down(x - 1), 0);""")
    said = hector("compile", "model.hm", "-o", "model.xmile", "--force", status=1).stderr
    errors = [line for line in said.splitlines() if ": error: " in line]
    wanted = [(2, "Cs[1].Skewed", "GAMMA"), (3, "Cs[1].Looped", "loops"), (4, "Cs[1].Nested", "Down calls itself"),
              (5, "Cs[1].Held", "PULSE"), (6, "Cs[1].Tank", "NONNEGATIVE"), (8, "UNTIL", "fixed end")]
    assert len(errors) == len(wanted), errors
    for error, (line, name, cause) in zip(errors, wanted):
        assert error.startswith(f"model.hm:{line}:") and name in error and cause in error
    assert (hector.folder / "model.xmile").read_text() == "earlier"


def test_functions_that_grow_without_bound_are_refused(hector):
    levels = "".join(f"FUNCTION F{i}(x) F{i + 1}(x) + F{i + 1}(x + 1);\n" for i in range(40))
    hector.write("model.hm", f"SPEC STOP 1; {levels} FUNCTION F40(x) x; PROC Huge IF(TIME > 5, F0(TIME), 0);")
    assert "more than 10000 statements" in hector("compile", "model.hm", "--to", "xmile", status=1).stderr


def test_a_function_that_xmile_lacks_is_refused(hector):
    said = hector("compile", hector.write("m.hm", "PROC A BETA(2, 3);"), "--to", "xmile", status=1).stderr
    assert "XMILE has no BETA" in said


def test_a_drained_stock_comes_back_as_exactly_zero(hector):
    text = "SPEC STOP 2; NONNEGATIVE STOCK One 1; RATE (One, SINK) A 49; NONNEGATIVE STOCK Two 1;"
    export(hector, hector.write("m.hm", text + "RATE (Two, SINK) B 42; RATE (Two, SINK) C 7;"))
    assert [(row["One"], row["Two"]) for row in imported(hector)] == [("1", "1"), ("0", "0"), ("0", "0")]


def test_arrivals_are_written_for_vensim(hector):
    model = hector.write("m.hm", "SPEC STOP 5; PROC Due ARRIVALS(TIME + 1, IF(TIME < 1, 3, 2));")
    hector("compile", model, "-o", "m.mdl")
    assert [float(row["Due"]) for row in hector.rows("run", "m.mdl", "--select", "Due")] == [0, 0, 0, 3, 3, 4]


def test_numbers_keep_their_units(hector, tool):
    model = hector.write("m.hm", """SPEC TIMEUNIT month; SPEC STOP 2; DIMENSION Zone A, B;
        FUNCTION Drained(level, wait) level / wait + level / {4 month};
        PROPERTY Wait {8 month};
        STOCK Water[Zone] [Ml] {16 Ml};
        RATE (Water, SINK) Spill[Zone] [Ml/month] Water / {2 month} - {1 Ml/month};
        PROC Loss [Ml/month] Drained(Water[A], {2 month}) + Water[B] / Wait;""")
    export(hector, model, tool=tool)
    assert "8 month" not in (hector.folder / f"model.{tool}").read_text().replace("_", " ")

    hector("import", f"model.{tool}", "--units", "-o", "back.hm")
    row = hector.rows("run", "back.hm", "--select", "*")[0]
    assert (float(row["Spill[B]"]), float(row["Loss"])) == (16 / 2 - 1, 16 / 2 + 16 / 4 + 16 / 8)
