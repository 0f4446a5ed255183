"""What is past a limit is refused at once and by name; what is merely large works. Both under caps."""

import os
import re
import resource
import shlex

import pytest
import test_import_insight as insight
from command import SANITIZED
from test_import_xmile import STELLA, flow, stock

ONE = "MODEL M { CLASS C { STOCK S 1; RATE (S) R 1; }; MULTIRELATION L C, C; };\n"


def capped(seconds, megabytes):
    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds * (10 if SANITIZED else 1),) * 2)
        # A sanitizer reserves terabytes of addresses.
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)

    return apply


def chain(count, line):
    return "".join(line.format(i, i + 1) for i in range(count))


REFUSED = {
    "empty": ("", "empty"),
    "binary": (b"\x7fELF\x02\x01\x01\x00\x00\x00", "text"),
    "nesting": ("PROC A " + "(" * 100_000 + "1" + ")" * 100_000 + ";", "500"),
    "repairs without end": ("e={MODEL M{", "error"),
    "zero step": ("SPEC DT 0; PROC A 1;", "DT must be above 0"),
    "steps": ("SPEC DT 1e-9; SPEC STOP 1e6; PROC A 1;", "1000000000"),
    "substeps": ("SPEC METHOD ADAPTIVE; STOCK A 2; RATE (A) R 1e9 * (1 - A);", "100000 substeps"),
    "blurred time": ("SPEC START 1e18; SPEC STOP 1e18 + 1000; PROC A 1;", "too small"),
    "instances": (ONE + "DEFINE D M { A = NEW C[1e12] };", "50000000"),
    "pairs": (ONE + "DEFINE D M { A = NEW C[1e5] B = NEW C[A, A] };", "50000000"),
    "values": ("MODEL M { CLASS C {" + chain(30, "PROC P{} 1;") + "}; }; DEFINE D M { A = NEW C[4e7] };", "1000000000"),
    "values over time": (ONE + "DEFINE D M { SPEC STOP 1e9; A = NEW C[1e6] };", "1e14"),
    "links": (ONE + "DEFINE D M { A = NEW C[1e5] LINK L A; };", "200000000"),
    "union": (
        "MODEL M { CLASS C { }; PROC P COUNT(" + "UNION([C], " * 40 + "[C]" + ")" * 41 + "; }; DEFINE D M { };",
        "32",
    ),
    "groups in groups": (
        "MODEL M { CLASS C { PROC V TIME; PROC P " + "GROUPSUM([C], SELF.V + " * 30 + "V" + ")" * 30 + "; }; };"
        "DEFINE D M { A = NEW C[9] };", "8 deep"),
    "inheritance": ("MODEL M { CLASS A EXTENDS B { }; CLASS B EXTENDS A { }; }; DEFINE D M { };", "extends itself"),
    "variants": ("DEFINE D EXTENDS D { };", "extends itself"),
    "order": ("PROC A SMOOTHN(1, 1e6, 5000);", "1000"),
    "calls with state": (
        "FUNCTION F0(x) SMOOTH(x, 9);" + chain(30, "FUNCTION F{1}(x) F{0}(x) + F{0}(x);") + "PROC A F30(1);",
        "100000",
    ),
    "variables of calls": (
        "FUNCTION F0(x) SMOOTH(x, 9);" + chain(13, "FUNCTION F{1}(x) F{0}(x) + F{0}(x);") +
        chain(200, "PROC A{} F13(TIME);"), "10000000 variables"),
    "variables of stages": (chain(3000, "PROC A{} DELAYN(TIME, 1e4, 1000);"), "10000000 variables"),
    "SETs": (
        "MODEL M { CLASS C { PROPERTY V 0; }; }; DEFINE D M { A = NEW C" + " SET A.V = V + 1;" * 10_001 + "};",
        "10000",
    ),
    "endless loop": ("FUNCTION F(x) { WHILE (1) { x = x + 1; } RETURN x; }; PROC A F(TIME);", "20000000"),
    "endless recursion": ("FUNCTION F(x) 1 + F(x + 1); PROC A F(TIME);", "too deeply"),
    "doubling calls": (
        "FUNCTION F0(x) x;" + chain(60, "FUNCTION F{1}(x) F{0}(x) + F{0}(x + 1);") + "PROC A F60(TIME);",
        "20000000",
    ),
    "chain before the start": (chain(50_000, "PROPERTY P{} P{} + 1;") + "PROPERTY P50000 1; SPEC STOP P0;", "too long"),
    "delay's queue": (
        "MODEL M { CLASS C { PROC P DELAY(TIME, 1e6); }; }; DEFINE D M { SPEC STOP 1e6; A = NEW C[1e4] };",
        "1000000000",
    ),
    "classes in a row": (
        "MODEL M { CLASS C102 { };" + chain(102, "CLASS C{} EXTENDS C{} {{ }};") + "}; DEFINE D M { };", "100"),
    "metamodels in a row": (
        "MODEL M102 { };" + chain(102, "MODEL M{} EXTENDS M{} {{ }};") + "DEFINE D M0 { };", "100"),
    "tried pairs": (ONE + "DEFINE D M { A = NEW C[1e5] LINK L FROM PAIRS(TRUE); };", "1000000000"),
    "ring": (ONE + "DEFINE D M { A = NEW C[1e5] LINK L FROM RING(5e4); };", "200000000"),
    "random network": (ONE + "DEFINE D M { A = NEW C[1e5] LINK L FROM RANDOM(5e4); };", "200000000"),
    "scale-free network": (ONE + "DEFINE D M { A = NEW C[1e5] LINK L FROM SCALEFREE(5e4); };", "200000000"),
    "levels of calls with state": (
        "FUNCTION F201(x) SMOOTH(x, 9);" + chain(201, "FUNCTION F{}(x) {{ PROC P F{}(x); RETURN P; }};") +
        "PROC A F0(1);", "200"),
    "locals": ("FUNCTION F(x) {" + chain(70_000, "IF (x) {{ LET v{0} = x; }}") +
               "WHILE (0) {} RETURN x; }; PROC A F(TIME);",
               "65536"),
    "items in a vector": ("PROC A SUM(FILL(1e7 + 1));", "10000000"),
    "items in all": ("FUNCTION F(v[*]) F(FILL(1e7)) + v[1]; PROC A F(FILL(1));", "50000000"),
    "rows of a matrix": ("PROC A INVERT(FILL(1300^2))[1];", "2000000000"),
    "doubling defaults": (
        "FUNCTION F0(x = 1) x;" + chain(20, "FUNCTION F{1}(x = F{0}() + F{0}()) x;") + "PROC A F20();", "100000"),
    "one name again and again": ("PROC A 1;" * 100_000, "already declared"),
    "words in a unit": ("PROC A [" + chain(33, "w{} * ") + "m] 1;", "32"),
    "units in a row": (chain(102, "UNIT u{} {{2 u{}}};") + "PROC A [u0] 1;", "100"),
    "units through calls": (
        "FUNCTION F2100(x) x;" + chain(2100, "FUNCTION F{}(x) F{}(x);") + "PROC A F0({1 m});", "2000"),
    "parts within parts": (
        chain(102, "CLASS C{} {{ PART P C{}; }};") + "CLASS C102 { }; MODEL M { }; DEFINE D M { A = NEW C0 };",
        "100 parts within"),
    "arrays in a NEW": (ONE + "DEFINE D M { A = NEW C[1] B = NEW C[" + "A, " * 64 + "A] };", "64 arrays"),
    "elements of a dimension": ("DIMENSION D 1 TO 50000001; PROC A 1;", "50000000"),
    "elements of a shape": ("DIMENSION D 1 TO 10000; DIMENSION E 1 TO 5001; PROC A[D, E] 1;", "50000000"),
    "elements of all instances": (
        "MODEL M { DIMENSION K 1 TO 10000; CLASS C { PROC P[K] 1; }; }; DEFINE D M { A = NEW C[5001] };", "50000000"),
    "dimensions in a shape": (
        chain(17, "DIMENSION D{} 1 TO 1;") + "PROC A[" + chain(16, "D{}, ") + "D16] 1;", "limit of 16"),
    "dimensions in a row": (chain(102, "DIMENSION D{} IN D{} a;") + "DIMENSION D102 a; PROC A 1;", "100 dimensions"),
    "groups over dimensions": (
        chain(17, "DIMENSION D{} 1 TO 1;") + "PROC A " + chain(17, "GROUPSUM(D{}, ") + "1" + ")" * 17 + ";", "16 deep"),
    "elements in a SET": (
        "MODEL M { DIMENSION K 1 TO 10001; CLASS C { STOCK S[K] 0; ACTION A WHEN TRUE { SET S = 1; }; }; };"
        "DEFINE D M { X = NEW C };", "limit of 10000"),
    "slats": ("SPEC STOP 1e6; STOCK S 0; RATE (S) In 1; RATE (S, SINK) Out CONVEYOR(1e8 + TIME);", "50000000"),
    "dimensions of a conveyor": (
        chain(16, "DIMENSION D{} 1 TO 1;") + "STOCK S[{0}] 0; RATE (S[{0}], SINK) Out[{0}] CONVEYOR(1 + TIME);".format(
            chain(15, "D{}, ") + "D15"), "too many dimensions"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusal(hector, name):
    text, expected = REFUSED[name]
    done = hector(
        "run", hector.write("model.hm", text), "--final", "--threads", 1, status=1, preexec_fn=capped(5, 1000)
    )
    assert expected in done.stderr


def table(columns, rows):
    return "".join(",".join(f"c{i}" if row == 0 else str(row * (i + 1) % 41) for i in range(columns)) + "\n"
                   for row in range(rows + 1))


def vensim(*equations):
    clock = ["INITIAL TIME = 0", "FINAL TIME = 1", "TIME STEP = 1"]
    return "".join(f"{equation} ~~|\n" for equation in [*equations, *clock])


def xmile(models):
    return f"<xmile><sim_specs><start>0</start><stop>1</stop></sim_specs>{models}</xmile>"


def stella(*variables):
    return xmile(STELLA + "<model><variables>" + "".join(variables) + "</variables></model>")


def conveyor(initial, transit, *leaks):
    """Each leak starts a little further along."""
    zones = [flow(name, 0.01, "<leak/>").replace(" name=", f' leak_start="{i / 100}" name=', 1)
             for i, name in enumerate(leaks)]
    return stella(stock("s", initial, [], ["out", *leaks], f"<conveyor><len>{transit}</len></conveyor>"),
                  flow("out", 0), *zones)


def insight_maker(equation, *parts, units=None, **settings):
    return {"m.InsightMaker": insight.model(insight.variable("x", equation, Units=units), *parts, **settings)}


def names(count):
    return [f"n{i}" for i in range(count)]


def words(count):
    """Different words, without digits."""
    return ["w" + "".join(chr(ord("a") + int(digit)) for digit in str(i)) + "q" for i in range(count)]


WIDE = """MODEL M { PROPERTY K 1 ~ UNIFORM(0, 1); PROC T GROUPSUM([C], S);
                    CLASS C { STOCK S 1; RATE (S) R K; }; }; DEFINE D M { A = NEW C[20000] };"""
ENTITIES = '<!DOCTYPE xmile [<!ENTITY e40 "ha">' + chain(40, '<!ENTITY e{0} "&e{1};&e{1};">') + "]>"
DOUBLING_MODULES = '<model name="a30"/><model name="b30"/>' + "".join(
    chain(30, '<model name="' + name + '{0}"><module name="a{1}"/><module name="b{1}"/></model>') for name in "ab")
# A call, the words of its refusal, and the files that it needs besides wide.hm.
REFUSED_CALLS = [
    ("run 0.hm", "100", {f"{i}.hm": f'IMPORT "{i + 1}.hm";' for i in range(102)}),
    ("run m.hm", "cycle", {"m.hm": 'IMPORT "./m.hm";'}),
    ("simdec t.csv --output y", "10000000", {"t.csv": "a,b" + "," * 10_000_000 + "y\n"}),
    ("simdec t.csv --output c0", "shorter", {"t.csv": table(100_000, 0) + "1,2\n" * 2000}),
    *((call, "1000000000", {"m.hm": "SPEC STOP 1e9; PROC P DELAY(1, 2e9);"})
      for call in ("check m.hm", "test m.hm", "explain m.hm P")),
    ("compile m.hm -o m.xmile", "2000",
     {"m.hm": "FUNCTION F2100(x) x;" + chain(2100, "FUNCTION F{}(x) 1 + F{}(x);") + "PROC A F0(TIME);"}),
    ("loops m.hm", "20000000", {"m.hm": """MODEL M { CLASS C { STOCK S 1; RATE (S) R GROUPSUM([C], S - SELF.S); }; };
                                           DEFINE D M { A = NEW C[5000] };"""}),
    ("loops m.hm", "2e+09", {"m.hm": "DIMENSION D 1 TO 2000; STOCK S[D] D; RATE (S[D]) R[D] STDDEV(S[*]);"}),
    ("run wide.hm --threads 257", "256", {}),
    ("sample wide.hm --runs 1000000001", "1000000000", {}),
    ("sample wide.hm --runs 1e6 --summary", "5e+09", {}),
    ("sample wide.hm --runs 2 --bands", "2e+06", {}),
    ("sample wide.hm --runs 2 --bands --select K --stop 1e9", "2e+06", {}),
    ("sample wide.hm --runs 1e9 --select T --vary 'A[1].S=NORMAL(K,1)'", "2e+08", {}),
    ("sample wide.hm --runs 2 --design sobol --vary 'A[*].S=UNIFORM(0,1)'", "10000", {}),
    ("sweep wide.hm --over K=0:1:1e8", "10000000", {}),
    ("simdec wide.hm --output T --runs 1e9", "5e+08", {}),
    ("simdec wide.hm --output T --vary 'A[*].S=UNIFORM(0,1)'", "1000", {}),
    ("simdec t.csv --output c0", "1000", {"t.csv": table(1100, 40)}),
    ("simdec t.csv --output c0 --inputs c1,c2 --states 40", "1000", {"t.csv": table(3, 4000)}),
    ("simdec t.csv --output c0 --states 101", "100", {"t.csv": table(3, 40)}),
    ("optimize wide.hm --minimize T --vary 'A[*].S=0:1'", "200", {}),
    ("optimize wide.hm --minimize T --vary K=0:1 --starts 1001", "1000", {}),
    ("calibrate wide.hm --data seen.csv --vary K=0:1 --posterior draws.csv --draws 1000001", "1000000", {}),
    ("optimize wide.hm --minimize T --vary 'A[1].S=0:1' --runs 1e9", "2e+08", {}),
    ("run m.mdl", "16", {"m.mdl": vensim("d: a", "x[" + "d, " * 16 + "d] = 1")}),
    ("run m.mdl", "1000", {"m.mdl": vensim("x = DELAY N(1, 9000, 1, 1001)")}),
    ("run m.mdl", "100", {"m.mdl": vensim(*(f"d{i}: d{i + 1}, e{i}" for i in range(102)), "x[d0] = 1")}),
    ("run m.mdl", "64", {"m.mdl": vensim(*(f"d{i}: e{i}" for i in range(65)), *(f"v{i}[d{i}] = 1" for i in range(65)),
                                         "x = SUM(" + chain(65, "v{0}[d{0}!] * ") + "1)")}),
    ("run m.mdl", "16", {"m.mdl": vensim(*(f"d{i}: e{i}" for i in range(17)), *(f"v{i}[d{i}] = 1" for i in range(17)),
                                         "x = SUM(DELAY1(" + chain(17, "v{0}[d{0}!] * ") + "1, 2))")}),
    ("run m.xmile", "32", {"m.xmile": xmile('<model><module name="m0"/></model><model name="m34"/>' +
                                            chain(34, '<model name="m{}"><module name="m{}"/></model>'))}),
    ("run m.xmile", "10000000", {"m.xmile": xmile('<model><module name="a0"/></model>' + DOUBLING_MODULES)}),
    ("run m.xmile", "10000000", {"m.xmile": xmile(
        '<dimensions><dim name="d" size="1e12"/></dimensions><model><aux name="x"><eqn>1</eqn></aux></model>')}),
    ("run m.xmile", "entity", {"m.xmile": ENTITIES + xmile("&e0;")}),
    ("run m.xmile", "16", {"m.xmile": xmile(
        "<dimensions>" + chain(17, '<dim name="d{}" size="1"/>') + '</dimensions><model><aux name="x"><eqn>1</eqn>'
        "<dimensions>" + chain(17, '<dim name="d{}"/>') + "</dimensions></aux></model>")}),
    ("run m.xmile", "1000", {"m.xmile": stella(flow("x", "SMTHN(1, 9000, 1001)"))}),
    ("run 0.xmile", "32", {f"{i}.xmile": xmile(f'<header><includes><include resource="{i + 1}.xmile"/></includes>'
                                               "</header><model/>") for i in range(35)}),
    ("run m.xmile", "50", {"m.xmile": stella(stock("s", 0, names(51), [], "<queue/>"),
                                             *(flow(name, 1) for name in names(51)))}),
    ("run m.xmile --stop 70000 --final", "65,535", {"m.xmile": stella(
        stock("s", 0, ["in"], ["out"], "<queue/>"), flow("in", 1), flow("out", 0),
        stock("belt", 0, ["out"], ["done"], "<conveyor><len>1</len><capacity>0</capacity></conveyor>"),
        flow("done", 0))}),
    ("run m.xmile", "50", {"m.xmile": conveyor(0, 100, *names(52))}),
    ("run m.xmile", "100000", {"m.xmile": conveyor("1, 2", 100_001)}),
    ("run m.InsightMaker", "1000", insight_maker("DelayN(1, 9000, 1001)")),
    ("run m.InsightMaker", "100000", insight_maker("PastMax([y], 100001)", insight.variable("y", "Years"),
                                                   insight.link("y", "x"))),
    ("run m.InsightMaker", "200", insight_maker(1, *(insight.part("Folder", f"f{i}", parent=f"f{i + 1}")
                                                     for i in range(203)))),
    ("run m.InsightMaker", "16", insight_maker(1, units="*".join(words(16)))),
    ("run m.InsightMaker", "100", insight_maker(1, units=words(1)[0], Units="\n".join(
        f"{word}<>2<>{meaning}" for word, meaning in zip(words(102), words(103)[1:])))),
    ("compile m.hm -o m.mdl", "500", {"m.hm": "PROC A CHOICE(" + "1, " * 500 + "1);"}),
    ("compile m.hm -o m.mdl", "1024", {"m.hm": "SPEC STOP 2000; PROC A ARRIVALS(1, 1 + TIME);"}),
    ("compile m.hm -o m.mdl", "10000", {"m.hm": "PROC A SUM(FILL(10001, TIME));"}),
    ("compile m.hm -o m.mdl", "200000", {
        "m.hm": "FUNCTION F(x) { LET y = 0; FOR i = 1 TO 1e6 { y = i; } RETURN x + y; }; PROC A F(TIME);"}),
    ("compile m.hm -o m.mdl", "ten million",
     {"m.hm": "PROC A 1;", "m.layout": 'view "v"\nvariable 1 "A" 10000001 0\n'}),
    ("sweep wide.hm --over K=0:1:1e5 --over 'A[1].S=0:1:1e5'", "1000000000", {}),
    ("explain wide.hm T --depth 101", "100", {}),
    ("loops wide.hm --max 1000001", "1000000", {}),
    ("merge wide.hm wide.hm wide.hm --marker-size 1001", "1000", {}),
    ("simdec t.csv --output y --inputs kind", "100", {"t.csv": "y,kind\n" + chain(101, "{},k{}\n")}),
    ("calibrate m.hm --data t.csv --vary 'K[*]=0:2'", "2e+08", {
        "m.hm": "SPEC STOP 500000; DIMENSION D 1 TO 200; PROPERTY K[D] 1; PROC y SUM(K[*]) * TIME;",
        "t.csv": "time,y\n" + chain(500_000, "{},1\n")}),
    ("calibrate m.hm --data t.csv --vary 'K[*]=0:2' --posterior draws.csv --draws 1000000", "2e+08", {
        "m.hm": "SPEC STOP 120; DIMENSION D 1 TO 60; PROPERTY K[D] 1; PROC y K[1 + MOD(TIME, 60)];",
        "t.csv": "time,y\n" + "".join(f"{i},{1 + i % 3 / 10}\n" for i in range(120))}),
    ("run m.hm -o out.xlsx", "1,048,576", {"m.hm": "SPEC STOP 1048576; PROC A 0;"}),
    ("run m.hm -o out.xlsx", "32,767", {"m.hm": 'PROC "' + "a" * 32_768 + '" TIME;'}),
]


@pytest.mark.parametrize("call, expected, files", REFUSED_CALLS, ids=[call[0] for call in REFUSED_CALLS])
def test_refused_call(hector, call, expected, files):
    for name, text in ({"wide.hm": WIDE} | files).items():
        hector.write(name, text)
    done = hector(*shlex.split(call), status=None, preexec_fn=capped(5, 1000))
    said = " ".join(re.findall("(?:error|help): (.*)", done.stderr))
    assert done.returncode and re.search(rf"\b{re.escape(expected)}\b", said), done.stderr


@pytest.mark.skipif(SANITIZED, reason="these limits are reached only with gigabytes")
@pytest.mark.parametrize("call, members, count", [
    ("run m.hm --final --select A[1].S", "ACTION A WHEN TRUE { FOR i = 1 TO 1e6 { SET S = S + 1; } };", 40),
    ("graph m.hm --loops", "RATE (S) R S;", 31e6),
])
def test_refusal_after_thirty_million(hector, call, members, count):
    hector.write("m.hm", f"MODEL M {{ CLASS C {{ STOCK S 0; {members} }}; }}; DEFINE D M {{ A = NEW C[{count}] }};")
    assert "30000000" in hector(*call.split(), status=1, preexec_fn=capped(10, 3000)).stderr


@pytest.mark.skipif(SANITIZED, reason="this limit is reached only with gigabytes")
def test_fewer_are_born_of_a_class_with_many_values(hector):
    stocks = chain(1000, "STOCK S{} 0;")
    hector.write("m.hm", f"""MODEL M {{ PROC N COUNT([C]);
                                       CLASS C {{ {stocks} ACTION A WHEN 1 {{ NEW C {{ }}; }}; }}; }};
                             DEFINE D M {{ A = NEW C[200] }};""")
    said = hector("run", "m.hm", "--final", "--select", "N", status=1, preexec_fn=capped(10, 6000)).stderr
    assert 249_000 < int(re.search(r"limit of (\d+) agents", said)[1]) <= 250_000_000 / 1000


def test_file_past_a_gigabyte(hector):
    os.truncate(hector.write("m.hm", ""), (1 << 30) + 1)
    assert "1 GB" in hector("run", "m.hm", status=1, preexec_fn=capped(5, 100)).stderr


@pytest.mark.skipif(SANITIZED, reason="a sanitizer cannot run under a cap on addresses")
@pytest.mark.parametrize("size", ["3e7", "3e7] SET S = INDEX; B = NEW C[1"])
def test_too_little_memory(hector, size):
    path = hector.write("model.hm", ONE + f"DEFINE D M {{ A = NEW C[{size}] }};")
    assert (
        "out of memory"
        in hector("run", path, "--final", "--select", "A[1].S", status=1, preexec_fn=capped(10, 150)).stderr
    )


LARGE = {
    "sum": ("PROC X 1" + " + TIME - 1 / 4" * 100_000 + ";", 100_000 * 4.75 + 1),
    "product": ("PROC X TIME" + " * 3 / 3" * 100_000 + ";", 5),
    "chain of PROCs": ("PROC X P0;" + chain(100_000, "PROC P{} P{} + 1;") + "PROC P100000 TIME;", 100_005),
    "chain of stocks": ("PROC X S0;" + chain(50_000, "STOCK S{} S{} + 1;") + "STOCK S50000 0;", 50_000),
    "rates into a stock": ("STOCK X 0;" + chain(50_000, "RATE (X) R{} TIME;"), 500_000),
    "chain of instances": (
        """MODEL M { CLASS C { PROC V 1 + IF(COUNT(Next), Next.V, TIME); }; RELATION Next C, C;
                                        PROC X GROUPMAX([C], V); };
                              DEFINE D M { A = NEW C[100000] LINK Next A[INDEX + 1] WHEN INDEX < 100000; };""",
        100_005,
    ),
    "SETs of their own": (
        "MODEL M { CLASS C { PROPERTY K 1; }; PROC X GROUPSUM([C], K); }; DEFINE D M {"
        + chain(30_000, "A{} = NEW C SET K = K * {} / 2;")
        + "};",
        30_000 * 30_001 / 4,
    ),
    "SETs of one value": (
        "MODEL M { PROPERTY K 0; PROC X GROUPSUM([C], V); CLASS C { PROPERTY V 0; }; }; DEFINE D M { A = NEW C"
        + " SET A.V = V + 1;" * 3000
        + "};",
        3000,
    ),
    "classes": (
        "MODEL M { PROC X GROUPSUM([C0], P);"
        + chain(5000, "CLASS C{0} {{ PROC P TIME; }}; RELATION R C{0}, C0;")
        + "}; DEFINE D M {"
        + chain(5000, "I{0} = NEW C{0} ")
        + "};",
        5,
    ),
}


@pytest.mark.parametrize("name", LARGE)
def test_large_but_legal(hector, name):
    text, expected = LARGE[name]
    limit = capped(10, 1500)
    hector("compile", hector.write("model.hm", text), "--stop", 5, preexec_fn=limit)
    for path in ("model.hm", "sd.txt"):
        done = hector("run", path, "--stop", 5, "--final", "--select", "X", "--threads", 1, preexec_fn=limit)
        assert float(done.stdout.split(",")[-1]) == expected
