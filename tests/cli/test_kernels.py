"""The kernels' special paths, at every vector width, against Python's arithmetic."""

import math
import random

import pytest

from command import VECTOR_WIDTHS, has_vectors

WIDTHS = pytest.mark.parametrize("vectors", [
    pytest.param(width, marks=pytest.mark.skipif(not has_vectors(width), reason=f"the processor lacks {width}"))
    for width in VECTOR_WIDTHS])


def columns_of(hector, vectors, members, count, data, metamodel=""):
    """Runs a class of `count` instances whose properties come from `data`, and returns each member's values."""
    rows = [",".join(data), *(",".join(map(repr, row)) for row in zip(*data.values()))]
    hector.write("data.csv", "\n".join(rows))
    properties = "".join(f"PROPERTY {name} 0;" for name in data)
    equations = "".join(f"PROC {name} {value};" for name, value in members.items())
    hector.write("m.hm", f"""MODEL M {{ {metamodel} CLASS C {{ {properties} {equations} }}; }};
                             DEFINE D M {{ SPEC STOP 0; I = NEW C FROM "data.csv" }};""")
    [row] = hector.rows("run", "m.hm", "--vectors", vectors)
    return {name: [float(row[f"I[{i + 1}].{name}"]) for i in range(count)] for name in members}


@WIDTHS
def test_ordinary_and_odd_arguments_side_by_side(hector, vectors):
    pairs = [(x, y) for x in (0.0, 0.3, 1.0, 2.5, -2.0, 1e-310, 1e30) for y in (0.0, 0.7, 1.0, 2.0, 3.0, 4.0, 5.0, 10.0)
             if x >= 0 or y == int(y)]
    xs, ys = zip(*pairs)
    members = {"power": "x ^ y", "decay": "EXP(-100 * y * ABS(x))", "logarithm": "IF(x > 0, LN(x), 0)"}
    got = columns_of(hector, vectors, members, len(pairs), {"x": xs, "y": ys})
    assert got["power"] == pytest.approx([x ** y for x, y in pairs], rel=5e-16, abs=0)
    assert got["decay"] == pytest.approx([math.exp(-100 * y * abs(x)) for x, y in pairs], rel=5e-16, abs=0)
    assert got["logarithm"] == pytest.approx([math.log(x) if x > 0 else 0 for x in xs], rel=5e-16, abs=0)


@WIDTHS
def test_angles_have_the_same_bits_in_vectors_as_alone(hector, vectors):
    chance = random.Random(1)
    xs = [0.0, 1.0, -1.0, 0.5, 1e-310, -1e-200] + [chance.uniform(-1, 1) for _ in range(60)]
    forms = {"TAN(2e6 * x ^ 3)": lambda x: math.tan(2e6 * (x * x * x)), "ASIN(x)": math.asin, "ACOS(x)": math.acos,
             "ATAN(3 * x)": lambda x: math.atan(3 * x), "ATAN2(x, x - 0.5)": lambda x: math.atan2(x, x - 0.5),
             "SINH(700 * x ^ 3)": lambda x: math.sinh(700 * (x * x * x)), "COSH(700 * x)": lambda x: math.cosh(700 * x)}
    got = columns_of(hector, vectors, {f"f{i}": form for i, form in enumerate(forms)}, len(xs), {"x": xs})

    for (form, exact), values in zip(forms.items(), got.values()):
        assert values == pytest.approx([exact(x) for x in xs], rel=5e-16, abs=0), form
        constants = "".join(f"PROC a{i} {form.replace('x', f'({x!r})')};" for i, x in enumerate(xs))
        [row] = hector.rows("run", hector.write("alone.hm", f"SPEC STOP 0; {constants}"), "--select", "*")
        assert values == [float(row[f"a{i}"]) for i in range(len(xs))], form


@WIDTHS
def test_one_number_to_the_power_of_counts(hector, vectors):
    counts = [i % 16 for i in range(200)] + [3, 16, 2.5, -1]
    got = columns_of(hector, vectors, {"power": "0.9 ^ n"}, len(counts), {"n": counts})
    assert got["power"] == pytest.approx([0.9 ** n for n in counts], rel=5e-16)


def interpolated(points, x, mode):
    if len(points) == 1 or (mode != "EXTEND" and x <= points[0][0]):
        return points[0][1]
    if mode == "STEP" or (mode == "" and x >= points[-1][0]):
        return [y for at, y in points if at <= x][-1]
    (x0, y0), (x1, y1) = next((pair for pair in zip(points, points[1:]) if x < pair[1][0]), points[-2:])
    return y0 + (x - x0) * (y1 - y0) / (x1 - x0)


@WIDTHS
def test_tables_of_every_length(hector, vectors):
    chance = random.Random(1)
    xs = [i / 2 for i in range(-6, 131)]
    tables, members, expected = "", {}, {}
    for length in [*range(1, 20), 33, 60]:
        points = [(x, chance.randrange(100)) for x in sorted(chance.sample(range(62), length))]
        even = list(enumerate(y for _, y in points))
        tables += f"TABLE P{length} {str(points)[1:-1]}; TABLE E{length} {', '.join(str(y) for _, y in points)};"
        for mode in ("", "STEP", "EXTEND"):
            members[f"pointed{length}{mode}"] = f"LOOKUP{mode}(P{length}, x)"
            expected[f"pointed{length}{mode}"] = [interpolated(points, x, mode) for x in xs]
            if length > 1:
                members[f"even{length}{mode}"] = f"LOOKUP{mode}(E{length}, x, 0, {length - 1})"
                expected[f"even{length}{mode}"] = [interpolated(even, x, mode) for x in xs]
    for name, values in columns_of(hector, vectors, members, len(xs), {"x": xs}, tables).items():
        assert values == pytest.approx(expected[name], abs=1e-11), name


COUNT = 203
NEIGHBOURS = {
    "ring": lambda i: {(i - 1) % COUNT, (i + 1) % COUNT},
    "chain": lambda i: {i + 1} - {COUNT},
    "grid": lambda i: {k for k in (i - 7, i - 1, i + 1, i + 7) if 0 <= k < COUNT},
    "owners": lambda i: {i // 9},
    "scattered": lambda i: {i * 37 % COUNT, i * i % COUNT, (i * 101 + 5) % COUNT},
    "skewed": lambda i: set(range(i % 3, COUNT, 1 + i)) - {i} if i % 10 else set(),
}


def final_values(hector, path, vectors, members):
    row = hector.rows("run", path, "--final", "--vectors", vectors)[0]
    return {name: [float(row[key]) if (key := f"I[{i + 1}].{name}") in row else None for i in range(COUNT)]
            for name in members}


@WIDTHS
@pytest.mark.parametrize("network", NEIGHBOURS)
def test_group_operators_on_networks_of_every_shape(hector, vectors, network):
    sets = [sorted(NEIGHBOURS[network](i)) for i in range(COUNT)]
    hector.write("links.csv", "from,to\n" + "".join(f"{i + 1},{k + 1}\n" for i in range(COUNT) for k in sets[i]))
    path = hector.write("m.hm", f"""
        MODEL M {{ MULTIRELATION Near C, C; CLASS C {{
            STOCK x 0; RATE (x) rise 1; PROC one TIME;
            PROC sum GROUPSUM(Near, x); PROC ones GROUPSUM(Near, one); PROC top GROUPMAX(Near, x, 99);
            PROC mean GROUPMEAN(Near, x * x, 7); PROC gap GROUPSUM(Near, x - SELF.x + 1);
            PROC least GROUPMIN(SELECT(Near, x > SELF.x), x, -99); PROC positive ALL(Near, x > 0);
        }}; }};
        DEFINE D M {{ SPEC STOP 2;
            I = NEW C[{COUNT}] SET x = MOD(INDEX * 7, 23) - 12; LINK Near FROM "links.csv"; }};""")
    x = [(i + 1) * 7 % 23 - 10 for i in range(COUNT)]
    values = [[x[k] for k in members] for members in sets]
    expected = {
        "sum": [sum(v) for v in values],
        "ones": [2 * len(v) for v in values],
        "top": [max(v, default=99) for v in values],
        "mean": [sum(a * a for a in v) / len(v) if v else 7 for v in values],
        "gap": [sum(a - own + 1 for a in v) for own, v in zip(x, values)],
        "least": [min((a for a in v if a > own), default=-99) for own, v in zip(x, values)],
        "positive": [all(a > 0 for a in v) for v in values],
    }
    assert final_values(hector, path, vectors, expected) == expected


@WIDTHS
@pytest.mark.parametrize("method", ["euler", "rk4"])
@pytest.mark.parametrize("every", [2, 3, 50])
def test_alternating_rows_keep_their_own_equations(hector, vectors, method, every):
    path = hector.write("m.hm", f"""
        MODEL M {{ CLASS C {{ PROPERTY a 0; PROC pay a + TIME; STOCK x 0; RATE (x) in a; }}; }};
        SCENARIO S M {{
            CONNECTION Who C {{ STOCK y 5; RATE (y, x) out 1 / (a - 1); AFFECT pay pay * 2 + y * 0; }};
        }};
        DEFINE D M {{ SPEC STOP 4; SPEC METHOD {method};
            I = NEW C[{COUNT}] SET a = IF(MOD(INDEX, {every}), 1, 3);
            ACTIVATE S.Who WHEN MOD(INDEX, {every}) = 0; }};""")
    active = [(i + 1) % every == 0 for i in range(COUNT)]
    assert final_values(hector, path, vectors, ["pay", "x", "y"]) == {
        "pay": [14 if on else 5 for on in active],
        "x": [14 if on else 4 for on in active],
        "y": [3 if on else None for on in active],
    }


@pytest.mark.parametrize("count", [128, 143, 2048, 2049, 4300])
def test_a_long_sum_has_the_same_bits_in_its_flat_form(hector, count):
    hector.write("m.hm", f"""
        MODEL M {{
            PROC plain GROUPSUM([C], x); PROC worked 1 + GROUPSUM([C], x * x / a);
            CLASS C {{ PROPERTY a 0; STOCK x a; RATE (x) growth x / 7; }};
        }};
        DEFINE D M {{ SPEC STOP 5; I = NEW C[{count}] SET a = 1 / INDEX; }};""")
    hector("compile", "m.hm")
    calls = [("run", path, "--final", "--select", "plain,worked") for path in ("m.hm", "sd.txt")]
    [direct], [flat] = (hector.rows(*call) for call in calls)
    harmonic = math.fsum(1 / (i + 1) for i in range(count))
    assert float(direct["plain"]) == pytest.approx(harmonic * (8 / 7) ** 5, rel=1e-14)
    assert float(direct["worked"]) == pytest.approx(1 + harmonic * (8 / 7) ** 10, rel=1e-14)
    assert flat == direct


def lone_instances(rate, more="", statements=""):
    """Twelve classes with one instance each, whose members are named alike."""
    classes = "".join(f"CLASS C{i} {{ STOCK x{i} {i + 1}; RATE (x{i}) r{i} {rate.replace('#', str(i))}; }};"
                      for i in range(12))
    instances = "".join(f"I{i} = NEW C{i};" for i in range(12))
    return f"MODEL M {{ {classes} {more} }}; DEFINE D M {{ SPEC STOP 6; SPEC SAVE 6; {instances} {statements} }};"


def test_classes_of_one_instance_share_their_equations(hector):
    path = hector.write("m.hm", lone_instances("x# + #"))
    assert "for i in 0..12" in hector("compile", path, "--to", "ir").stdout

    [row] = hector.rows("run", path, "--final")
    assert [float(row[f"I{i}.x{i}"]) for i in range(12)] == [(2 * i + 1) * 2 ** 6 - i for i in range(12)]


def test_a_failure_among_them_names_its_instance(hector):
    path = hector.write("m.hm", lone_instances("IF(SQRT(14.5 - x#) > 0, 1, 1)"))
    assert "I11.r11" in hector("run", path, "--final", "--select", "I0.x0", status=1).stderr


def test_a_row_without_a_link_to_one_of_them_reads_nothing(hector):
    readers = "CLASS Reader { PROC seen GROUPSUM(Source, x5); }; MULTIRELATION Source Reader, C5;"
    path = hector.write("m.hm", lone_instances("1", readers, "R = NEW Reader[40] LINK Source I5 WHEN MOD(INDEX, 3);"))

    [row] = hector.rows("run", path, "--final", "--select", "R[*].seen")
    assert [float(row[f"R[{i}].seen"]) for i in range(1, 41)] == [12 if i % 3 else 0 for i in range(1, 41)]


def test_a_sum_without_brackets_is_added_in_order(hector):
    stocks = "".join(f"STOCK x{i} {1e16 if i == 0 else 1}; RATE (x{i}) r{i} TIME * 0;\n" for i in range(300))
    hector.write("m.hm", f"SPEC STOP 5; {stocks} PROC total {' + '.join(f'x{i}' for i in range(300))};")
    assert float(hector.rows("run", "m.hm", "--final", "--select", "total")[0]["total"]) == 1e16


@WIDTHS
def test_remainders_are_exact(hector, vectors):
    chance = random.Random(2)
    pairs = [(chance.choice([1, -1]) * 10 ** chance.uniform(-3, 20), chance.choice([0.1, -0.3, 7.0, 2.0 ** 31 - 1]))
             for _ in range(300)] + [(k * 0.1, 0.1) for k in range(-30, 30)]
    xs, ys = zip(*pairs)
    got = columns_of(hector, vectors, {"rest": "REM(x, y)", "modulo": "MOD(x, y)"}, len(pairs), {"x": xs, "y": ys})
    assert got == {"rest": [math.fmod(x, y) for x, y in pairs], "modulo": [x % y for x, y in pairs]}


def test_a_flat_array_under_rk4(hector):
    stocks = "".join(f"STOCK x{i} {i}; RATE (x{i}) r{i} -0.5 * x{i};\n" for i in range(70))
    hector.write("m.hm", f"SPEC STOP 6; SPEC METHOD RK4; {stocks}")
    [row] = hector.rows("run", "m.hm", "--final")
    factor = sum((-0.5) ** k / math.factorial(k) for k in range(5))
    assert [float(row[f"x{i}"]) for i in range(70)] == pytest.approx([i * factor ** 6 for i in range(70)], rel=1e-14)


@pytest.mark.parametrize("method", ["euler", "rk4"])
def test_fixed_delays_in_a_flat_array(hector, method):
    late = {i: f"DELAY(TIME * {i}, {1 + i % 5}, -1)" if i % 9 else f"PREVIOUS(TIME * {i}, -1)" for i in range(70)}
    late[7] = "DELAY(TIME * 7 + 0 * UNIFORM(0, 1), 3, -1)"
    hector.write("m.hm", f"SPEC STOP 7; SPEC METHOD {method};" + "".join(f"PROC x{i} {late[i]};" for i in late))
    for time, row in enumerate(hector.rows("run", "m.hm")):
        lags = [1 + i % 5 if i % 9 else 1 for i in late]
        assert [float(row[f"x{i}"]) for i in late] == [(time - lags[i]) * i if time >= lags[i] else -1 for i in late]
