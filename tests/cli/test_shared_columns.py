"""Subclasses and scenarios, each of which has only some rows of its table, and whose columns share memory."""

import json

import pytest
from command import rows_of
from test_limits import capped


def alternating(kinds, rounds, size, settings="SPEC STOP 2;"):
    """Kind k has six stocks that gain k a step, and their sum flows into Level."""
    def kind(k):
        stocks = "".join(f"STOCK S{j} {j}; RATE (S{j}) R{j} Pace * {k};" for j in range(6))
        return f"CLASS C{k} EXTENDS Base {{ {stocks} PROC Gain S0 + S1 + S2 + S3 + S4 + S5; }};\n"

    return ("MODEL M { PROPERTY Pace 1; PROC Total GROUPSUM([Base], Level);\n"
            "CLASS Base { STOCK Level 0; PROC Gain 0; RATE (Level) Fill Gain; };\n"
            + "".join(map(kind, range(kinds))) + f"}}; DEFINE D M {{ {settings}\n"
            + "".join(f"U{r}_{k} = NEW C{k}[{size}]\n" for r in range(rounds) for k in range(kinds)) + "};")


def test_alternating_subclasses_take_the_room_of_one(hector):
    # A column for each stock of each kind would be 480 MB.
    path = hector.write("m.hm", alternating(100, 20, 50))
    done = hector("run", path, "--select", "Total", "--threads", 1, preexec_fn=capped(20, 150))
    assert float(rows_of(done.stdout)[-1]["Total"]) == sum(1000 * (30 + 6 * k) for k in range(100))


@pytest.mark.parametrize("value", ["2 * K{0}", "{1}"])
def test_a_scenario_takes_room_only_where_it_is_active(hector, value):
    # An index of each scenario's members over all the tanks would be 1 GB.
    count = 5000
    text = ("MODEL M { CLASS Tank { STOCK Level 0; RATE (Level) Fill 1; }; PROC Total GROUPSUM([Tank], Level); };\n"
            + "".join(f"SCENARIO S{i} M {{ CONNECTION On Tank {{ STOCK K{i} {i}; AFFECT Fill Fill + K{i}; }}; }};\n"
                      for i in range(count))
            + "DEFINE D M { SPEC STOP 1;\n"
            + "".join(f"T{i} = NEW Tank ACTIVATE S{i}.On; SET K{i} = {value.format(i, 2 * i)};\n"
                      for i in range(count)) + "};")
    done = hector("run", hector.write("m.hm", text), "--select", "Total", "--threads", 1, preexec_fn=capped(20, 200))
    assert float(rows_of(done.stdout)[-1]["Total"]) == sum(1 + 2 * i for i in range(count))


@pytest.mark.parametrize("size", [1, 9, 70])
@pytest.mark.parametrize("method, lag", [("EULER", 6), ("RK4", 12), ("ADAPTIVE", 12)])
def test_each_kind_keeps_its_own_values(hector, size, method, lag):
    text = alternating(5, 3, size, settings=f"SPEC STOP 2; SPEC METHOD {method};")
    last = hector.rows("run", hector.write("m.hm", text))[-1]
    for k in range(5):
        assert float(last[f"U2_{k}[{size}].S3"]) == pytest.approx(3 + 2 * k)
        assert float(last[f"U1_{k}[1].Level"]) == pytest.approx(30 + lag * k)


def test_each_run_of_a_sweep_keeps_its_own_values(hector):
    hector.write("draws.csv", "Pace\n" + "".join(f"{pace}\n" for pace in range(40)))
    rows = hector.rows("sample", hector.write("m.hm", alternating(4, 2, 2)), "--from", "draws.csv", "--select", "Total")
    totals = [sum(4 * (30 + 6 * k * pace) for k in range(4)) for pace in range(40)]
    assert [float(row["Total"]) for row in rows] == totals


def test_a_rate_is_nothing_in_the_rows_that_lack_it(hector):
    kinds = "".join(f"CLASS C{k} EXTENDS Tank {{ RATE (Next.Level) Give{k} {k + 1} + TIME; }};" for k in range(8))
    tanks = "".join(f"T{k} = NEW C{k} LINK Next T{(k + 1) % 8};" for k in range(8))
    last = hector.rows("run", hector.write("m.hm", f"""
        MODEL M {{ CLASS Tank {{ STOCK Level 0; }}; RELATION Next Tank, Tank; {kinds} }};
        DEFINE D M {{ SPEC STOP 2; {tanks} }};"""))[-1]
    assert [float(last[f"T{(k + 1) % 8}.Level"]) for k in range(8)] == [2 * k + 3 for k in range(8)]


def test_the_stock_that_is_not_finite_is_named(hector):
    text = alternating(5, 3, 9).replace("R4 Pace * 3;", "R4 1e308;").replace("+ S4 ", "")
    assert "U0_3[1].S4" in hector("run", hector.write("m.hm", text), "--select", "Total", status=1).stderr


def feeders(count, level="STOCK Level 0;", settings=""):
    """Kind k brings k a step to its own tank, and k + 1 to the next, from a stock that is part of a loop."""
    kinds = "".join(f"CLASS C{k} EXTENDS Tank {{ STOCK S{k} 1; RATE (S{k}) Grow{k} SMOOTH(S{k}, 2) / 9;"
                    f"RATE (Level) Own{k} {k}; RATE (Next.Level) Give{k} {k + 1}; }};\n" for k in range(count))
    tanks = "".join(f"T{k} = NEW C{k} LINK Next T{(k + 1) % count};\n" for k in range(count))
    return (f"MODEL M {{ CLASS Tank {{ {level} }}; RELATION Next Tank, Tank;\n{kinds} }};\n"
            f"DEFINE D M {{ SPEC STOP 2; {settings}\n{tanks} }};")


@pytest.mark.parametrize("method", ["EULER", "RK4", "ADAPTIVE"])
@pytest.mark.parametrize("level, drained", [
    ("STOCK Level 0;", 0), ("NONNEGATIVE STOCK Level 9; RATE (Level, SINK) Drain 1;", 7)])
def test_a_stock_adds_up_the_rates_of_its_own_kind(hector, method, level, drained):
    last = hector.rows("run", hector.write("m.hm", feeders(80, level, f"SPEC METHOD {method};")))[-1]
    expected = [drained + 2 * (k + (k or 80)) for k in range(80)]
    assert [float(last[f"T{k}.Level"]) for k in range(80)] == pytest.approx(expected)


def test_a_large_gather_keeps_its_grouping_among_rare_rates(hector):
    """In order, 2^53 would swallow all the ones after it. The engine's running sums keep most."""
    def level(kinds):
        classes = "".join(f"CLASS C{k} EXTENDS Tank {{ RATE (Level) Own{k} 0; }};" for k in range(kinds))
        tanks = "".join(f"T{k} = NEW C{k % kinds}\n" for k in range(40))
        rows = hector.rows("run", hector.write("m.hm", f"""
            MODEL M {{ CLASS Tank {{ STOCK Level 0; }}; {classes}
                       CLASS Pipe {{ RATE (Into.Level) Pour IF(Size > 1, 2 ^ 53, 1); PROPERTY Size 1; }};
                       RELATION Into Pipe, Tank; }};
            DEFINE D M {{ SPEC STOP 1; {tanks} P = NEW Pipe[32] LINK Into T0; SET P[1].Size = 2; }};"""))
        return float(rows[-1]["T0.Level"])

    assert level(40) == level(2) > 2 ** 53


def test_rare_outflows_run_a_stock_dry(hector):
    scenarios = "".join(f"SCENARIO S{k} M {{ CONNECTION On Tank {{ RATE (Level, SINK) Out{k} {k}; }}; }};\n"
                        for k in range(70))
    tanks = "".join(f"T{k} = NEW Tank ACTIVATE S{k}.On; ACTIVATE S{(k + 1) % 70}.On;\n" for k in range(70))
    last = hector.rows("run", hector.write("m.hm", f"""
        MODEL M {{ CLASS Tank {{ NONNEGATIVE STOCK Level 100; }}; }}; {scenarios}
        DEFINE D M {{ SPEC STOP 1; {tanks} Idle = NEW Tank[2] }};"""))[-1]
    assert [float(last[f"T{k}.Level"]) for k in range(70)] == [max(0, 100 - k - (k + 1) % 70) for k in range(70)]
    assert last["Idle[2].Level"] == "100"


@pytest.mark.parametrize("call, line", [
    (["run", "--select", "T9.Level,T8.Level", "--threads", 1], "2,36,32"),
    (["compile", "-o", "-"], "T1499_Give1499"),
    (["loops", "--threads", 1], "3000 feedback loops are active"),
    (["explain", "T9.Level", "--at", 2], "T9.Level is 36"),
    (["graph", "--loops"], "T0.Grow0"),
])
def test_each_kind_costs_only_its_own_rows(hector, call, line):
    # Work for each pair of a kind and a tank would take from 500 MB to 5 GB.
    done = hector(call[0], hector.write("m.hm", feeders(1500)), *call[1:], preexec_fn=capped(10, 200))
    assert line in done.stdout


def test_a_rate_that_an_instance_lacks_is_no_input(hector):
    inputs = hector("explain", hector.write("m.hm", feeders(3)), "T1.Level").stdout.split("Inputs")[1].split()
    assert {word for word in inputs if "Own" in word or "Give" in word} == {"T1.Own1", "T0.Give0"}


def test_an_instance_lists_what_its_own_scenarios_add(hector):
    scenarios = "".join(f"SCENARIO S{k} M {{ CONNECTION On {'Big' if k % 2 else 'Tank'} "
                        f"{{ STOCK K{k}[Side] {k}; }}; }};" for k in range(20))
    path = hector.write("m.hm", f"""
        MODEL M {{ DIMENSION Side 1 TO 2; CLASS Tank {{ STOCK Level 0; }}; CLASS Big EXTENDS Tank {{ }}; }}; {scenarios}
        DEFINE D M {{ SPEC STOP 1; A = NEW Big ACTIVATE S18.On; ACTIVATE S3.On; B = NEW Tank }};""")
    members = ["Level", "K18[1]", "K18[2]", "K3[1]", "K3[2]"]
    assert list(hector.rows("run", path)[0]) == ["time", *(f"A.{member}" for member in members), "B.Level"]

    first, second = json.loads(hector("compile", path, "--to", "json").stdout)["instances"]
    assert (list(first["values"]), first["scenarios"]) == (members, ["S3.On", "S18.On"])
    assert (list(second["values"]), second["scenarios"]) == (["Level"], [])
