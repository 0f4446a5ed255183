"""Machine code: its values against Python's, its failures against the interpreter's, and its memory."""

import subprocess
from pathlib import Path

import pytest

from command import SANITIZED, has_vectors
from tangle import CURVES, Tangle, calling_members, grouped_sum

pytestmark = pytest.mark.skipif(not has_vectors("avx2"), reason="machine code needs AVX2")
WIDTHS = pytest.mark.parametrize("vectors", [width for width in ("avx2", "avx512") if has_vectors(width)])


@WIDTHS
@pytest.mark.parametrize("seed, size, count", [(1, 5, 1), (2, 1500, 1), (3, 12, 37), (4, 60, 131), (5, 700, 70)])
def test_instances_get_the_values_of_arithmetic(hector, vectors, seed, size, count):
    tangle = Tangle(seed, size)
    path = hector.write("m.hm", f"""MODEL M {{ CLASS C {{ PROPERTY Start 0; {tangle.members()} }}; }};
                                    DEFINE D M {{ SPEC STOP {tangle.STEPS};
                                                 A = NEW C[{count}] SET Start = INDEX / 16; }};""")
    [row] = hector.rows("run", path, "--final", "--select", "*.s0,*.s1,*.s2,*.s3,*.s4,*.s5", "--engine", "native",
                        "--vectors", vectors)
    for index in range(1, count + 1):
        assert [float(row[f"A[{index}].{stock}"]) for stock in tangle.STOCKS] == tangle.last_stocks(index / 16)


@WIDTHS
@pytest.mark.parametrize("seed, size", [(6, 10), (7, 400)])
def test_runs_of_an_ensemble_get_the_values_of_arithmetic(hector, vectors, seed, size):
    tangle = Tangle(seed, size)
    path = hector.write("m.hm", f"SPEC STOP {tangle.STEPS}; PROPERTY Start 0 ~ UNIFORM(-2, 2); {tangle.members()}")
    rows = hector.rows("sample", path, "--runs", 140, "--select", ",".join(tangle.STOCKS), "--engine", "native",
                       "--vectors", vectors)
    assert len(rows) == 140
    for row in rows:
        assert [float(row[stock]) for stock in tangle.STOCKS] == tangle.last_stocks(float(row["Start"]))


def outcome(hector, *arguments):
    done = subprocess.run([hector.path, *map(str, arguments)], capture_output=True, text=True, cwd=hector.folder)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode, done.stdout, done.stderr


def calling_model(seed, size, count, hazards):
    return f"""MODEL M {{ {CURVES} PROPERTY Shift 0 ~ UNIFORM(-1, 1);
                         CLASS C {{ PROPERTY Start 0; {calling_members(seed, size, hazards)} }}; }};
               DEFINE D M {{ SPEC DT 0.25; SPEC STOP 4; A = NEW C[{count}] SET Start = Shift + INDEX / {count}; }};"""


@WIDTHS
@pytest.mark.parametrize("size, count, command", [
    (3, 1, ["run"]), (2500, 1, ["run"]), (300, 2, ["run", "--method", "rk4"]), (200, 21, ["run"]),
    (12, 3000, ["run", "--threads", 2]), (150, 1, ["sample", "--runs", 131]),
    (60, 1, ["sample", "--runs", 9, "--method", "adaptive"]),
])
def test_calls_and_failures_are_the_interpreters(hector, vectors, size, count, command):
    statuses = set()
    for seed, hazards in enumerate([0, 1, 1, 3, 3]):
        path = hector.write("m.hm", calling_model(seed, size, count, hazards))
        final = ["--final"] * (command[0] == "run")
        call = (*command, path, *final, "--select", "A[1].s0,A[1].s7", "--vectors", vectors, "--engine")

        expected = outcome(hector, *call, "interpreter")
        assert outcome(hector, *call, "native") == expected
        statuses.add(expected[0])
    assert statuses == {0, 1}


def test_a_step_that_repeats_stops_at_its_fault(hector):
    path = hector.write("m.hm", "SPEC STOP 1000000; STOCK S 0; RATE (S) R IF(SQRT(654321.5 - S) >= 0, 1, 0);")
    assert "at time 654322" in hector("run", path, "--final", "--select", "S", "--engine", "native", status=1).stderr


# The sizes give vectors that read one owner and several, shifts with and without gaps, and sums of each kind.
@WIDTHS
@pytest.mark.parametrize("regions, ages", [(30, 3), (9, 8), (20, 13), (11, 40), (37, 21)])
def test_an_array_is_shifted_and_summed_along_each_dimension(hector, vectors, regions, ages):
    path = hector.write("m.hm", f"""
        SPEC STOP 3; DIMENSION Region 1 TO {regions}; DIMENSION Age 1 TO {ages};
        STOCK People[Region, Age] Region / 7 + Age / 3;
        PROC InRegion[Region] GROUPSUM(Age, People);
        PROC OfAge[Age] GROUPSUM(Region, People);
        PROC Younger[Region, Age EXCEPT 1] People[Region, Age - 1];
        PROC Younger[Region, 1] InRegion;
        RATE (People[Region, Age]) Change[Region, Age] Younger / InRegion - People / OfAge;""")

    people = [[region / 7 + age / 3 for age in range(1, ages + 1)] for region in range(1, regions + 1)]
    for _ in range(3):
        of_age = [grouped_sum(column) for column in zip(*people)]
        people = [[own + (younger / grouped_sum(row) - own / alike)
                   for own, younger, alike in zip(row, [grouped_sum(row), *row], of_age)] for row in people]

    [row] = hector.rows("run", path, "--final", "--select", "People", "--engine", "native", "--vectors", vectors)
    assert [float(value) for value in row.values()][1:] == [value for row in people for value in row]


# Zero is a stock, so that nothing folds. The last column tells the two zeros apart.
@WIDTHS
@pytest.mark.parametrize("count", [1, 20])
@pytest.mark.parametrize("value, expected", [
    ("MIN(Zero / Zero, 1)", None), ("MAX(1, Zero / Zero)", None), ("MAX(Zero / Zero, 0)", None),
    ("MIN(Zero / Zero, Zero)", None), ("MAX(Zero, Zero / Zero)", None), ("IF(Zero / Zero > 1, 1, 2)", None),
    ("MIN(1 / Zero, 5)", 5), ("MAX(-1 / Zero, Zero - 2)", -2), ("IF(Zero, Zero / Zero, 3)", 3),
    ("1 / MAX(-Zero, 0) > 0", 1), ("1 / MAX(Zero, -Zero) > 0", 0), ("1 / MIN(0, -Zero) > 0", 0),
])
def test_odd_numbers(hector, vectors, count, value, expected):
    path = hector.write("m.hm", f"""MODEL M {{ CLASS C {{ STOCK Zero 0; PROC Value {value}; }}; }};
                                    DEFINE D M {{ SPEC STOP 1; A = NEW C[{count}] }};""")
    call = ("run", path, "--final", "--select", "A[1].Value", "--vectors", vectors, "--engine")
    if expected is None:
        assert hector(*call, "native", status=1).stderr == hector(*call, "interpreter", status=1).stderr
    else:
        assert float(hector.rows(*call, "native")[0]["A[1].Value"]) == expected


# X stays for two steps at each place, so the second reading is from the line that the first has kept. The sign of a
# zero shows in its reciprocal.
@pytest.mark.parametrize("function, expected", [
    ("LOOKUP", [2, 2, 2, 1, 0, 1.5, 3, 3, 3, 1, 2]),
    ("LOOKUPSTEP", [2, 2, 2, 2, 0, 0, 3, 3, 3, 2, 2]),
    ("LOOKUPEXTEND", [None, 6, 2, 1, 0, 1.5, 3, 4.5, None, 1, 6]),
])
def test_a_table_by_itself_within_and_beyond_its_ends(hector, function, expected):
    places = ["-1 / Zero", -2, 0, 0.5, 1, 2, 3, 4, "1 / Zero", 0.5, -2]
    choice = "".join(f"IF(TIME < {2 * i + 2}, {place}, " for i, place in enumerate(places)) + "0" + ")" * len(places)
    path = hector.write("m.hm", f"""
        SPEC STOP {2 * len(places) - 1}; TABLE Curve (0, 2), (1, -0), (3, 3); STOCK Zero 0;
        PROC Read {function}(Curve, {choice});
        PROC Value MIN(Read, 1e300); PROC Negative 1 / Read < 0;""")

    rows = hector.rows("run", path, "--select", "Value,Negative", "--engine", "native")
    assert rows == hector.rows("run", path, "--select", "Value,Negative", "--engine", "interpreter")

    twice = [1e300 if value is None else value for value in expected for _ in range(2)]
    assert [float(row["Value"]) for row in rows] == twice


LONG_RUN = "SPEC STOP 10000000; SPEC SAVE 10; STOCK S 0; RATE (S) R 1 + S * 0;"


def anonymous_code(hector, *options):
    """Returns the rights of each executable mapping that no file backs, in a run that is waiting to write."""
    with subprocess.Popen([hector.path, "run", hector.write("m.hm", LONG_RUN), *options], stdout=subprocess.PIPE,
                          env={}) as process:
        process.stdout.read(100_000)
        mappings = [line.split() for line in Path(f"/proc/{process.pid}/maps").read_text().splitlines()]
        process.kill()
    return [fields[1] for fields in mappings if "x" in fields[1] and len(fields) == 5]


def test_a_long_run_gets_machine_code_that_cannot_be_written(hector):
    assert anonymous_code(hector) == ["r-xp"]
    assert anonymous_code(hector, "--engine", "interpreter") == []


@pytest.mark.skipif(SANITIZED, reason="a sanitizer must be the first library")
def test_the_interpreter_runs_where_code_is_forbidden(hector):
    shim = hector.write("forbid.c", '#include <stdio.h>\nint mprotect(void) { fputs("no", stderr); return -1; }')
    subprocess.run(["cc", "-w", "-shared", "-fPIC", "-o", hector.folder / "forbid.so", shim], check=True)
    done = hector("run", hector.write("m.hm", LONG_RUN), "--stop", 50, "--final", "--select", "S", "--engine", "native",
                  env={"LD_PRELOAD": str(hector.folder / "forbid.so")})
    assert (done.stderr, done.stdout.split()) == ("no", ["time,S", "50,50"])


def test_an_unknown_engine_is_refused(hector):
    assert "interpreter or native" in hector("run", hector.write("m.hm", LONG_RUN), "--engine", "x", status=2).stderr
