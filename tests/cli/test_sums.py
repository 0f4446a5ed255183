"""Sums that are fused into loops, and dot products, against Python's arithmetic to the last bit."""

import pytest

from command import has_vectors
from tangle import grouped_sum, in_order

NATIVE = [["--engine", "native", "--vectors", width] for width in ("avx2", "avx512") if has_vectors(width)]
ENGINES = pytest.mark.parametrize("engine", [["--engine", "interpreter"], *NATIVE], ids=lambda options: options[-1])
STEPS = 5


def last(hector, path, selection, *options):
    [row] = hector.rows("run", path, "--final", "--select", selection, *options)
    return [float(value) for value in row.values()][1:]


# The sizes end within a vector, on one, and about a chunk's end; the last is swept both ways, and shared by threads.
@ENGINES
@pytest.mark.parametrize("count", [17, 20, 24, 27, 64, 101, 2048, 2049, 40003])
def test_a_sum_of_stocks_is_that_of_each_step(hector, engine, count):
    path = hector.write("m.hm", f"""
        MODEL M {{ PROC Total GROUPSUM([C], S); CLASS C {{ STOCK S 0; RATE (S) R S / 3 - S * S / Total; }}; }};
        DEFINE D M {{ SPEC STOP {STEPS}; A = NEW C[{count}] SET S = 1 / INDEX; }};""")

    stocks = [1 / index for index in range(1, count + 1)]
    for _ in range(STEPS):
        total = grouped_sum(stocks)
        stocks = [stock + (stock / 3 - stock * stock / total) for stock in stocks]
    assert last(hector, path, f"Total,A[{count}].S", "--threads", 2, *engine) == [grouped_sum(stocks), stocks[-1]]


# The long body is interleaved more, and spills.
@ENGINES
@pytest.mark.parametrize("sums, length", [(1, 1), (3, 1), (6, 1), (2, 60)])
def test_a_loop_may_have_more_sums_than_registers(hector, engine, sums, length):
    def flow(k):
        return " + ".join(f"S / {k + term + 3}" for term in range(length))

    members = " ".join(f"PROC P{k} {flow(k)};" for k in range(sums))
    path = hector.write("m.hm", f"""
        MODEL M {{ PROC Total {" + ".join(f"GROUPSUM([C], P{k})" for k in range(sums))};
                   CLASS C {{ STOCK S 0; RATE (S) R S / Total; {members} }}; }};
        DEFINE D M {{ SPEC STOP {STEPS}; A = NEW C[155] SET S = 1 / INDEX; }};""")

    stocks = [1 / index for index in range(1, 156)]
    for _ in range(STEPS):
        parts = [[in_order(stock / (k + term + 3) for term in range(length)) for stock in stocks] for k in range(sums)]
        total = in_order(grouped_sum(part) for part in parts)
        stocks = [stock + stock / total for stock in stocks]
    assert last(hector, path, "A[*].S", *engine) == stocks


@ENGINES
def test_sums_over_a_subclass_and_over_its_base(hector, engine):
    path = hector.write("m.hm", f"""
        MODEL M {{ PROC All GROUPSUM([C], S); PROC Some GROUPSUM([Rich], S);
                   CLASS C {{ STOCK S 0; RATE (S) R S / All; }};
                   CLASS Rich EXTENDS C {{ RATE (S) Interest S * S / Some / 7 / 9 / 11 / 13; }}; }};
        DEFINE D M {{ SPEC STOP {STEPS}; A = NEW C[300] SET S = 1 / INDEX; B = NEW Rich[500] SET S = 3 / INDEX; }};""")

    plain = [1 / index for index in range(1, 301)]
    rich = [3 / index for index in range(1, 501)]
    for _ in range(STEPS):
        every, some = grouped_sum(plain + rich), grouped_sum(rich)
        plain = [stock + stock / every for stock in plain]
        rich = [stock + (stock / every + stock * stock / some / 7 / 9 / 11 / 13) for stock in rich]
    assert last(hector, path, "All,Some", *engine) == [grouped_sum(plain + rich), grouped_sum(rich)]


@ENGINES
def test_each_stage_reads_the_sum_of_the_one_before(hector, engine):
    path = hector.write("m.hm", """
        MODEL M { PROC Total GROUPSUM([C], S); CLASS C { STOCK S 1; RATE (S, SINK) R Total / 100; }; };
        DEFINE D M { SPEC METHOD RK4; SPEC STOP 4; A = NEW C[50] };""")

    # Each stock falls by half of itself in a unit of time, and RK4 follows that to its fourth power.
    growth = 1 - 0.5 + 0.5 ** 2 / 2 - 0.5 ** 3 / 6 + 0.5 ** 4 / 24
    assert last(hector, path, "Total", *engine) == [pytest.approx(50 * growth ** 4, rel=1e-13)]


def total_of_growth(count, first):
    """The final sum of stocks that start at first / INDEX, and each gain their square over the sum."""
    stocks = [first / index for index in range(1, count + 1)]
    for _ in range(STEPS):
        total = grouped_sum(stocks)
        stocks = [stock + stock * stock / total for stock in stocks]
    return grouped_sum(stocks)


@ENGINES
def test_siblings_that_share_memory_each_have_their_own_sum(hector, engine):
    kinds = "".join(f"CLASS C{k} EXTENDS Base {{ STOCK S{k} 0; RATE (S{k}) R{k} S{k} * S{k} / T{k}; }};"
                    f"PROC T{k} GROUPSUM([C{k}], S{k});" for k in range(3))
    instances = "".join(f"A{k} = NEW C{k}[37] SET S{k} = {k + 1} / INDEX;" for k in range(3))
    path = hector.write("m.hm", f"MODEL M {{ CLASS Base {{ }}; {kinds} }};"
                                f"DEFINE D M {{ SPEC STOP {STEPS}; {instances} }};")
    assert last(hector, path, "T0,T1,T2", *engine) == [total_of_growth(37, k + 1) for k in range(3)]


# The runs take more than one batch, so the sum must start afresh.
@ENGINES
def test_a_sum_that_all_runs_share(hector, engine):
    path = hector.write("m.hm", f"""
        MODEL M {{ PROPERTY Scale 1 ~ UNIFORM(1, 2); PROC Total GROUPSUM([C], S); PROC Scaled Scale * Total;
                   CLASS C {{ STOCK S 0; RATE (S) R S * S / Total; }}; }};
        DEFINE D M {{ SPEC STOP {STEPS}; A = NEW C[37] SET S = 1 / INDEX; }};""")

    runs = hector.rows("sample", path, "--runs", 300, "--select", "Scaled", "--threads", 1, *engine)
    total = total_of_growth(37, 1)
    assert len(runs) == 300
    assert [float(run["Scaled"]) for run in runs] == [float(run["Scale"]) * total for run in runs]


def matrix_model(rows, columns):
    return f"""SPEC STOP {STEPS}; DIMENSION Row 1 TO {rows}; DIMENSION Column 1 TO {columns};
               PROPERTY Scale 1 ~ UNIFORM(1, 2);
               PROPERTY Matrix[Row, Column] 1 / (Row + 3 * Column);
               STOCK X[Column] Scale / Column;
               PROC Product[Row] GROUPSUM(Column, Matrix * X);
               PROC Squares[Row] GROUPSUM(Column, Matrix * Matrix);
               RATE (X[Column]) Change[Column] X * Product[1] - Product[{rows}] / 7;"""


def matrix_values(rows, columns, scale):
    matrix = [[1 / (row + 3 * column) for column in range(1, columns + 1)] for row in range(1, rows + 1)]

    def times(vectors):
        return [grouped_sum([a * b for a, b in zip(row, vector)]) for row, vector in zip(matrix, vectors)]

    x = [scale / column for column in range(1, columns + 1)]
    for _ in range(STEPS):
        product = times([x] * rows)
        x = [own + (own * product[0] - product[-1] / 7) for own in x]
    return times([x] * rows) + times(matrix)


# Few rows are narrow code, and short rows are added in order.
@ENGINES
@pytest.mark.parametrize("rows, columns", [(3, 4), (3, 40), (20, 2), (20, 16), (9, 17), (19, 45), (2, 2048), (9, 2049)])
def test_a_matrix_times_a_vector(hector, engine, rows, columns):
    path = hector.write("m.hm", matrix_model(rows, columns))
    assert last(hector, path, "Product,Squares", *engine) == matrix_values(rows, columns, 1)
    assert (" = dot " in hector("compile", path, "--to", "ir").stdout) == (columns <= 2048)


@pytest.mark.parametrize("rows, columns", [(9, 5), (9, 21)])
def test_a_matrix_times_each_run_s_vector(hector, rows, columns):
    path = hector.write("m.hm", matrix_model(rows, columns))
    for run in hector.rows("sample", path, "--runs", 3, "--select", "Product,Squares"):
        found = [float(value) for name, value in run.items() if "[" in name]
        assert found == matrix_values(rows, columns, float(run["Scale"]))


# Each stage's share needs all of the stage before, whichever factor that is.
@pytest.mark.parametrize("product", ["Mix * Before[Stage, From]", "Before[Stage, From] * Mix"])
def test_a_dot_product_in_a_recurrence(hector, product):
    path = hector.write("m.hm", f"""
        SPEC STOP 1; DIMENSION Stage 1 TO 4; DIMENSION To 1 TO 20; DIMENSION From IN To;
        PROPERTY Mix[To, From] 1 / (To + 2 * From);
        PROC Before[Stage EXCEPT 1, To] Share[Stage - 1, To];
        PROC Before[1, To] TIME + To;
        PROC Share[Stage, To] GROUPSUM(From, {product});""")
    assert " = dot " in hector("compile", path, "--to", "ir").stdout

    shares = [1.0 + to for to in range(1, 21)]
    for _ in range(4):
        shares = [grouped_sum([1 / (to + 2 * source) * share for source, share in enumerate(shares, 1)])
                  for to in range(1, 21)]
    assert last(hector, path, "Share[4,*]") == shares
