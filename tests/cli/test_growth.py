"""Jobs that are large in one way, under caps that work or memory growing faster than the job would pass by far."""

import json

import pytest
from command import rows_of
from test_limits import capped

TANKS = "MODEL M { CLASS Tank { PROPERTY Size 1; STOCK Level Size; RATE (Level) Fill Size; }; };\n"


def lines(count, line):
    return "".join(line.format(i) + "\n" for i in range(1, count + 1))


def variants(size):
    return (TANKS + f"DEFINE Base M {{ SPEC STOP 1; T = NEW Tank[100000] SET Size = {size} * INDEX; }};\n"
            + lines(40, "DEFINE V{0} EXTENDS Base {{ SET T[{0}].Size = 0; CHECK AT 1 T[{0}].Level = 0; }};"))


@pytest.mark.parametrize("call, status, line", [
    (["check", "old.hm"], 0, ""),
    (["test", "old.hm", "--threads", 1], 0, "41 passed, 0 failed"),
    (["diff", "old.hm", "new.hm", "--behaviour", "--select", "T[99].Level", "--threads", 1], 1, "T[99].Level"),
])
def test_each_define_is_freed_before_the_next(hector, call, status, line):
    hector.write("old.hm", variants(1))
    hector.write("new.hm", variants(2))
    done = hector(*call, status=status, preexec_fn=capped(10, 80))
    assert line in done.stdout and not done.stderr


def test_each_define_is_freed_once_it_is_published(hector, needs_kit):
    hector("publish", hector.write("m.hm", variants(1)), preexec_fn=capped(20, 80))
    assert '"name": "V40"' in (hector.folder / "m.html").read_text()


def test_hints_outlive_their_defines(hector):
    path = hector.write("m.hm", TANKS + lines(3, "DEFINE V{0} M {{ Tank{0} = NEW Tank SET Tank{0}.Sise = 1; }};"))
    assert hector("check", path, status=1).stderr.count("did you mean Size?") == 3


def test_one_run_explains_many_failed_checks(hector):
    times = [1000 - i % 1000 for i in range(3000)]
    checks = "".join(f"CHECK ALWAYS TIME >= 0 AND T[1].Level <= {time};\n" for time in times)
    path = hector.write("m.hm", TANKS + f"DEFINE D M {{ SPEC STOP 1000; T = NEW Tank[50000] {checks} }};")
    causes = hector("test", path, "--threads", 1, status=1, preexec_fn=capped(3, 500)).stdout.splitlines()[1::2]
    assert causes == [f"        at time {time}: {time + 1} <= {time} is false" for time in times]


def test_many_inputs_and_series_are_named(hector):
    count = 20000
    path = hector.write("m.hm", TANKS + f"DEFINE D M {{ SPEC STOP 1; T = NEW Tank[{count}] }};")

    def row(cell):
        return ",".join(cell.format(i) for i in range(1, count + 1))

    hector.write("draws.csv", row("T[{}].Size") + "\n" + row("{}") + "\n")
    result, = rows_of(hector("sample", path, "--from", "draws.csv", preexec_fn=capped(3, 500)).stdout)
    assert [result[f"T[{i}].Level"] for i in (1, count)] == ["2", str(2 * count)]
    hector.write("data.csv", "time," + row("T[{}].Level") + "\n1," + ",".join(["6"] * count) + "\n")
    fit = hector("calibrate", path, "--data", "data.csv", "--vary", "Tank.Size=1:5", "--loss", "squares", "--json",
                 "--evaluations", 40, "--threads", 1, preexec_fn=capped(3, 500))
    assert json.loads(fit.stdout)["values"]["Tank.Size"] == pytest.approx(3, abs=0.2)


def test_a_long_list_selects_what_each_of_its_patterns_does(hector):
    hector.write("t.csv", "name\nSt. Louis\nÉvry\n")
    path = hector.write("m.hm", """
        MODEL M { PROC "a.b" 1; PROC G 2; CLASS C { PROPERTY P 1; PROC B 2; PROC "x.y" 3; }; };
        DEFINE D M { A = NEW C  Row = NEW C[20]  Town = NEW C FROM "t.csv"  "N.1" = NEW C };""")
    patterns = ["a.b", "g", "Row[3]", "row[4].p", "town[st. louis].X.y", "Town[évry]", "N.1.B", "n.1", "Row", "*.P"]

    def header(chosen):
        return hector("run", path, "--final", "--select", ",".join(chosen)).stdout.splitlines()[0]

    assert header(patterns).startswith("time,a.b,A.B,G,Row[3].B,Row[3].x.y,Row[4].P,Town[St. Louis].x.y,Town[Évry].B")
    assert header(patterns + ["G"] * 20) == header(patterns)
    assert "matches 'Row[21].B'" in hector("run", path, "--select", "G," * 20 + "Row[21].B", status=1).stderr


def test_a_page_of_bands_holds_the_first_variables(hector):
    path = hector.write("m.hm", TANKS + "DEFINE D M { T = NEW Tank[20000] SET Size = 1 ~ UNIFORM(1, 2); };")
    hector("sample", path, "--runs", 8, "--threads", 1, "-o", "bands.html", preexec_fn=capped(5, 200))
    page = (hector.folder / "bands.html").read_text()
    assert "first 100 of the 40000 variables" in page and ">T[50].Fill</td>" in page and "T[51]" not in page
    assert "T[1].Size and 19999 more of its kind ~ uniform (min 1, max 2)" in page


def test_an_import_keeps_each_variable_s_documentation_in_xmile(hector):
    clock = "INITIAL TIME = 0 ~~| FINAL TIME = 1 ~~| TIME STEP = 1 ~~|\n"
    path = hector.write("m.mdl", clock + lines(80000, "v{0} = 1 ~ ~ about {0} |"))
    text = hector("compile", path, "--to", "xmile", preexec_fn=capped(3, 1000)).stdout
    assert '<aux name="v80000">\n        <eqn>1</eqn>\n        <doc>about 80000</doc>' in text


@pytest.mark.parametrize("position, search, expected", [
    ("0", "NEAREST([A])", 1),
    ("0", "FURTHEST([A], 2)", 1 + 2),
    ("0", "NEAREST(SELECT([A], Id > 90000))", 90001),
    ("0", "NEARBY(SELECT([A], Id = 7), 1)", 7),
    ("1000 * MOD(Id, 2)", "FURTHEST([A])", 1),
    ("Id", "NEAREST(SELECT([A], Id < 3))", 2),
])
def test_searches_among_crowds(hector, position, search, expected):
    model = f"""MODEL M {{
                    CLASS A {{ PROPERTY Id 0; POSITION {position}, {position}; PROC Z GROUPSUM({search}, Id); }};
                    PROC Last GROUPSUM([A], Z * (Id = 100000));
                }};
                DEFINE D M {{ SPEC STOP 0; All = NEW A[100000] SET Id = INDEX; }};"""
    done = hector("run", hector.write("m.hm", model), "--select", "Last", "--threads", 1, preexec_fn=capped(10, 500))
    assert float(rows_of(done.stdout)[0]["Last"]) == expected


def test_pairs_by_distance(hector):
    model = """MODEL M {
                   CLASS A { PROPERTY Id 0; POSITION Id, 0; };
                   MULTIRELATION Near A, A;
                   PROC Links GROUPSUM([A], COUNT(Near));
               };
               DEFINE D M {
                   SPEC STOP 0;
                   All = NEW A[100000] SET Id = INDEX; LINK Near FROM PAIRS(Id > SELF.Id AND DISTANCE(SELF) <= 2);
               };"""
    done = hector("run", hector.write("m.hm", model), "--select", "Links", "--threads", 1, preexec_fn=capped(10, 500))
    assert float(rows_of(done.stdout)[0]["Links"]) == 99999 + 99998


def test_births_and_removals_do_not_copy_the_history_of_a_delay(hector):
    # An agent is born in every step, and lives for 100. Copying all that was recorded would move 10^11 values.
    steps = 50_000
    path = hector.write("m.hm", f"""
        MODEL M {{
            ACTION Breed WHEN TRUE {{ NEW C; }};
            PROC Changing GROUPSUM([C], Late);
            PROC Fixed GROUPSUM([C], Held);
            CLASS C {{
                STOCK Age 0; RATE (Age) Ageing 1;
                PROC Late DELAY(Age, 1 + FLOOR(Age / 2), -1);
                PROC Held DELAY(Age, 7, -1);
                ACTION Die WHEN Age = 99 {{ REMOVE SELF; }};
            }};
        }};
        DEFINE D M {{ SPEC STOP {steps}; First = NEW C; }};""")
    done = hector("run", path, "--select", "Changing,Fixed", "--final", "--threads", 1, preexec_fn=capped(10, 300))
    last = rows_of(done.stdout)[-1]
    assert float(last["Changing"]) == sum(age - 1 - age // 2 for age in range(100))
    assert float(last["Fixed"]) == sum(max(age - 7, -1) for age in range(100))


@pytest.mark.parametrize("options", [["--threads", 1], ["--threads", 2, "--method", "RK4"]])
def test_instances_share_one_sort(hector, options):
    path = hector.write("m.hm", """MODEL M { CLASS C { PROPERTY N 0; STOCK S N; RATE (S) R -2 * N;
        PROC Place RANK(GROUPVECTOR([C], S))[N]; PROC Above S > MEDIAN(GROUPVECTOR([C], S)); }; };
        DEFINE D M { SPEC STOP 1; A = NEW C[100000]; SET N = INDEX; };""")
    done = hector("run", path, "--select", "A[7].Place", "--select", "A[7].Above", *options, preexec_fn=capped(20, 200))
    assert done.stdout.splitlines()[1:] == ["0,7,0", "1,99994,1"]


def test_elements_share_one_sort_along_any_dimension(hector):
    path = hector.write("m.hm", """SPEC STOP 1; DIMENSION Item 1 TO 100000; DIMENSION Side 1 TO 2;
        PROC X[Item, Side] Item * (Side - 1.5 - TIME); PROC Place[Item, Side] RANK(X[*, Side]);
        PROPERTY Order[Item] SORTORDER(GROUPVECTOR(Item, -Item)); PROC Picked[Item] X[Order, 2];""")
    done = hector("run", path, "--select", "Place[7,2]", "--select", "Picked[1]", preexec_fn=capped(20, 200))
    assert done.stdout.splitlines()[1:] == ["0,7,50000", "1,99994,-50000"]


@pytest.mark.parametrize("total", ["SUM(X[Side, *])", "GROUPSUM(Item, REQUIRE(X, X > 0, \"empty\"))"])
def test_elements_share_one_sum(hector, total):
    path = hector.write("m.hm", f"""SPEC STOP 1; DIMENSION Item 1 TO 100000; DIMENSION Side 1 TO 2;
        PROC X[Side, Item] Item * Side + TIME; PROC Rest[Side, Item] {total} - X;""")
    done = hector("run", path, "--select", "Rest[2,7]", preexec_fn=capped(20, 200))
    assert done.stdout.splitlines()[1:] == ["0,10000099986", "1,10000199985"]


def test_elements_share_one_unrolled_sort_when_they_are_exported(hector):
    # Unrolling it for each element took 2 GB.
    path = hector.write("m.hm", "SPEC STOP 1; DIMENSION D 1 TO 100; STOCK S[D] MOD(37 * D, 101); PROC R[D] RANK(S[*]);")
    hector("compile", path, "-o", "m.xmile", preexec_fn=capped(5, 400))
    ranks = hector.rows("run", "m.xmile", "--select", "R")[0]
    assert [ranks[f"R[{d}]"] for d in range(1, 101)] == [str(37 * d % 101) for d in range(1, 101)]


def test_conveyors_without_bounds_share_one_evaluator(hector):
    # A cache over all variables for each would take 1 GB.
    path = hector.write("m.hm", "SPEC STOP 2; STOCK Time1 2;\n" + lines(
        4000, "STOCK B{0} 6; RATE (B{0}, SINK) Out{0} CONVEYOR(Time1);"))
    done = hector("run", path, "--select", "B9", "--threads", 1, preexec_fn=capped(10, 400))
    assert [row["B9"] for row in rows_of(done.stdout)] == ["6", "3", "0"]
