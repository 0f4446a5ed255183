"""`hector graph`. Polarities are worked out by hand, from the signs of the derivatives."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest

from command import ROOT

LINE = ROOT / "samples/production_line.hm"
RING = """
MODEL Heat {
    CLASS Cell { STOCK Level 1; RATE (Level, Next.Level) Flow 0.1 * (Level - Next.Level); };
    RELATION Next Cell, Cell;
};
DEFINE Ring Heat { Cells = NEW Cell[%d] LINK Next Cells[1 + MOD(INDEX, %d)]; };
"""


def drawn(hector, *arguments):
    """The boxes' texts, the arrows as (from, to, label), and the caption, as Graphviz reads them."""
    done = subprocess.run(["dot", "-Tjson"], input=hector("graph", *arguments).stdout, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    graph = json.loads(done.stdout)

    def texts(thing):
        return [step["text"].strip() for step in thing.get("_ldraw_", []) if step["op"] == "T"]

    boxes = {box["_gvid"]: texts(box) or [""] for box in graph["objects"] if "nodes" not in box}
    arrows = {(boxes[e["tail"]][0], boxes[e["head"]][0], " ".join(texts(e))) for e in graph.get("edges", [])}
    return list(boxes.values()), arrows, " ".join(texts(graph))


def loops(hector, text, *arguments):
    out = hector("graph", hector.write("m.hm", text), "--loops", *arguments).stdout
    return re.findall(r"^[RBU]\d+: (.*)\n    (.*)$", out, re.M), out


def test_stocks_and_flows_name_their_relations_and_signs(hector):
    _, arrows, caption = drawn(hector, LINE)
    assert {("Pieces", "Work", "Input"), ("Work", "Pieces", "Output"), ("Sales", "Sold", ""),
            ("Effort", "Capacity", "Crew +"), ("Capacity", "Utilisation", "−")} <= arrows
    assert caption == ""
    assert hector("compile", LINE, "--to", "dot").stdout == hector("graph", LINE).stdout


def test_hidden_variables_are_seen_through(hector):
    path = hector.write("m.hm", "PROPERTY Start 5; NONNEGATIVE STOCK S Start; RATE (S, SINK) Out SMOOTH3(S, 9) / 4;")
    boxes, arrows, _ = drawn(hector, path)
    assert sorted(box[0] for box in boxes) == ["Out", "S", "Start", "☁"]
    assert arrows == {("S", "Out", ""), ("Out", "☁", ""), ("S", "Out", "+ ‖"), ("Start", "S", "")}


def test_classes_need_no_define(hector):
    path = hector.write("m.hm", """MODEL M { CLASS A { STOCK S 0; }; CLASS B EXTENDS A { PROC P 1; };
        MULTIRELATION Has A, B (Of); }; SCENARIO Fast M { CONNECTION Who B { AFFECT P P * 2; }; };""")
    boxes, arrows, _ = drawn(hector, path, "--kind", "class")
    assert boxes == [["A", "STOCK", "S"], ["B", "PROC", "P"], ["Fast.Who", "AFFECT", "P"]]
    assert arrows == {("A", "B", ""), ("A", "B", "Has * back: Of"), ("B", "Fast.Who", "")}
    assert "no DEFINE" in hector("graph", path, "--kind", "instance", status=1).stderr
    assert "no STATE" in hector("graph", path, "--kind", "state", status=1).stderr


def test_a_large_array_is_one_box(hector):
    boxes, arrows, _ = drawn(hector, hector.write("m.hm", RING % (100000, 100000)), "-k", "instance")
    assert (boxes, arrows) == ([["Cells", "100000 × Cell"]], {("Cells", "Cells", "Next × 100000")})
    _, arrows, _ = drawn(hector, hector.write("m.hm", RING % (3, 3)), "-k", "instance")
    assert arrows == {(f"Cells[{i}]", f"Cells[{1 + i % 3}]", "Next") for i in (1, 2, 3)}


def test_a_huge_model_is_cut_down_and_says_so(hector):
    path = hector.write("m.hm", "PROC V0 TIME;" + "".join(f"PROC V{i} V{i - 1};" for i in range(1, 5000)))
    boxes, arrows, caption = drawn(hector, path)
    assert (len(boxes), len(arrows), caption) == (120, 119, "Not shown: 4880 boxes")
    assert [box[0] for box in drawn(hector, path, "--focus", "v900")[0]] == [f"V{i}" for i in range(898, 903)]
    assert "named Nobody" in hector("graph", path, "--focus", "Nobody", status=1).stderr


def test_names_stay_text_in_svg(hector):
    name = '<b>&amp; \\N "é"</b>'
    hector("graph", hector.write("m.hm", f"STOCK {json.dumps(name, ensure_ascii=False)} 1;"), "-o", "m.svg")
    assert name in [text.text for text in ElementTree.parse(hector.folder / "m.svg").iterfind(".//{*}text")]


def test_missing_graphviz_is_named_and_nothing_is_written(hector):
    done = hector("graph", LINE, "-o", "m.svg", status=1, env={"PATH": str(hector.folder)})
    assert "install the package graphviz" in done.stderr and not (hector.folder / "m.svg").exists()
    hector("graph", LINE, "-o", "m.bmp", status=2)


@pytest.mark.parametrize("rate, polarity", [
    ("S * K", "reinforcing"), ("-S * K", "balancing"), ("S * (1 - K)", "balancing"), ("(9 - S) / K", "balancing"),
    ("K / S", "balancing"), ("S * S", "reinforcing*"), ("S ^ 3", "reinforcing"), ("S ^ -1", "balancing"),
    ("S ^ 2", "reinforcing*"), ("0.5 ^ S", "balancing"), ("S * (1 - S / K)", "unknown polarity"),
    ("SIN(S)", "unknown polarity"), ("S * SIN(TIME)", "unknown polarity"), ("MIN(K, EXP(-S))", "balancing"),
    ("IF(S < 5, K, 0)", "balancing"), ("IF(S < 5, 1, K)", "reinforcing"), ("NOT(S > 5 AND TIME > 1)", "balancing"),
    ("S = 5", "unknown polarity"), ("Falls(S)", "balancing"), ("Hump(S)", "unknown polarity"),
    ("LOOKUP(Even, S, 9, 0)", "balancing"), ("Gap(K, S)", "balancing"), ("Opaque(S)", "unknown polarity"),
    ("DELAY3(-S, 6)", "balancing"), ("DELAY(S, 2)", "reinforcing"), ("SMOOTHN(S, 999, 500)", "reinforcing"),
    ("-PREVIOUS(S, 0)", "balancing"), ("SAFEDIV(K, S)", "balancing"), ("S * Debt", "balancing*"),
    ("S * MAX(0, Debt)", "reinforcing*"), ("S * Held", "reinforcing"), ("INITIAL(S)", None),
])
def test_polarity(hector, rate, polarity):
    found, out = loops(hector, f"""PROPERTY K 2; STOCK S 1; STOCK Debt -1; NONNEGATIVE STOCK Held 0;
        TABLE Falls (0, 2), (1, 2), (2, 0); TABLE Hump (0, 0), (1, 2), (2, 0); TABLE Even 1, 2, 4;
        FUNCTION Gap(goal, x) goal - x; FUNCTION Opaque(x) {{ RETURN x; }}; RATE (S) R {rate};""")
    assert [kind for kind, _ in found] == ([polarity] if polarity else [])
    assert ("keep the sign" in out) == (polarity or "").endswith("*")


def test_loops_are_between_instances_not_classes(hector):
    found, out = loops(hector, LINE.read_text())
    assert found == [("balancing, 2 loops like this one", "Tubes.Pieces -(+)-> Welding.Work -(-)-> Tubes.Pieces"),
                     ("balancing", "Bicycles.Pieces -(+)-> Store.Sales -(-)-> Bicycles.Pieces")]
    assert "no other loops" in out


def test_a_ring_has_two_short_loops_a_cell_and_two_long_ones(hector):
    found, _ = loops(hector, RING % (7, 7))
    assert [(kind, path.count("->")) for kind, path in found] == \
        [("balancing, 7 loops like this one", 2)] * 2 + [("reinforcing", 14)] * 2


def test_loops_follow_affects_and_sets(hector):
    text = """MODEL M { CLASS P { STOCK Ill 1; RATE (Ill) Catch 1; }; MULTIRELATION Knows P, P (Knows); };
        DEFINE D M { A = NEW P LINK Knows B; AFFECT Catch Catch * COUNT(SELECT(Knows, Ill > 2));
                     B = NEW P AFFECT Catch Catch - GROUPSUM(Knows, Ill); };"""
    assert loops(hector, text)[0] == [("balancing", "A.Ill -(-)-> B.Catch -(+)-> B.Ill -(+)-> A.Catch -(+)-> A.Ill")]


@pytest.mark.parametrize("row, polarity", [("1,2", "reinforcing"), ("1,-2", "unknown polarity")])
def test_a_matrix_has_the_sign_of_its_entries(hector, row, polarity):
    hector.write("contact.csv", f"name,A,B\nA,{row}\nB,0,3\n")
    found, _ = loops(hector, """MODEL M { TABLE Contact FROM "contact.csv";
        CLASS G { STOCK I 1; RATE (I) Infect GROUPSUM([G], Contact(SELF, G) * I); }; };
        DEFINE D M { A = NEW G B = NEW G };""")
    assert [kind for kind, _ in found] == [f"{polarity}, 2 loops like this one", polarity]


def test_the_count_is_stated(hector):
    total = "+".join(f"S{i}" for i in range(30))
    found, out = loops(hector, "".join(f"STOCK S{i} 1; RATE (S{i}) R{i} {total};" for i in range(30)), "--max", 33)
    assert [path.count("->") for _, path in found] == [2] * 30 + [4] * 3
    assert "the 33 shortest; there are more" in out


FLU = """MODEL Flu { CLASS Person { STATE Well TRUE; STATE Sick;
    TRANSITION (Well, Sick) Catch PROBABILITY 1 - 0.9 ^ COUNT(SELECT(Knows, Sick));
    TRANSITION (Sick, Well) Heal TIMEOUT UNIFORM(5, 9); }; MULTIRELATION Knows Person, Person (Knows); };
    DEFINE D Flu { A = NEW Person LINK Knows B; B = NEW Person };"""


def test_state_chart(hector):
    assert drawn(hector, hector.write("m.hm", FLU), "--kind", "state")[1] == {
        ("", "Well", ""), ("Sick", "Well", "Heal TIMEOUT UNIFORM(5, 9)"),
        ("Well", "Sick", "Catch PROBABILITY 1 - 0.9^COUNT(SELECT(Knows, Sick))")}


def test_transitions_are_flows_in_loops(hector):
    found, _ = loops(hector, FLU)
    assert found[:2] == [("balancing, 2 loops like this one", "A.Well -(+)-> A.Catch -(-)-> A.Well"),
                         ("balancing, 2 loops like this one", "A.Sick -(+)-> A.Heal -(-)-> A.Sick")]
    assert ("reinforcing", "A.Sick -(+)-> B.Catch -(+)-> B.Sick -(+)-> A.Catch -(+)-> A.Sick") in found


def test_agents_yet_to_be_born_are_not_counted(hector):
    found, _ = loops(hector, """MODEL M { CLASS C { POSITION 0, 0; STOCK S 1; RATE (S) R -S;
        ACTION Breed WHEN S > 0.5 { NEW C { SET S = 1; }; MOVE 1, 1; }; }; }; DEFINE D M { A = NEW C[2] };""")
    assert found == [("balancing, 2 loops like this one", "A[1].S -(-)-> A[1].R -(+)-> A[1].S")]
    assert drawn(hector, "m.hm", "--kind", "instance")[0] == [["A[1]", "C"], ["A[2]", "C"]]
