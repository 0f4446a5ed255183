"""Dimensions in `diff`, `explain`, `graph` and the object graph."""

import json
import re

import pytest

from test_graph import drawn, loops

LAND = """MODEL Land {
    DIMENSION Region North, South, East;
    DIMENSION Coast IN Region South, East;
    DIMENSION Age 0 TO 2;
    PROPERTY Tax[Coast] 1, 2;
    PROPERTY Tax[North] 3;
    PROC Total[Age] GROUPSUM([Town], People[Age]);
    CLASS Town {
        STOCK People[Age] 100, 50, 10;
        RATE (People, People[Age + 1]) Ageing[Age EXCEPT 2] People / 2;
        RATE (People, SINK) Ageing[2] People / 4;
        RATE (People[1], Next.People[1]) Moving People[1] * Tax[South] / 10;
        PROC Size GROUPSUM(Age, People);
    };
    RELATION Next Town, Town;
};
DEFINE Year Land {
    SET Tax[South] = 5; SET Tax[East] = 6;
    Ash = NEW Town LINK Next Elm;
    Elm = NEW Town LINK Next Ash; SET People[1] = 40;
    AFFECT Elm.Ageing[0] Ageing * 3;
};
"""


def differences(hector, old, new):
    assert old in LAND
    done = hector("diff", hector.write("old.hm", LAND), hector.write("new.hm", LAND.replace(old, new)), status=None)
    return [re.sub(r" \(reaches.*", "", line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("old, new, lines", [
    ("North, South", "North, West, South", ["added element West in dimension Region"]),
    ("Region South, East", "Region South", ["removed element East in dimension Coast"]),
    ("North, South", "South, North", ["reordered element North in dimension Region: it now comes later"]),
    ("Region South, East", "Region East, South", ["reordered element South in dimension Coast: it now comes later"]),
    ("South", "Bay", ["renamed element South to Bay in dimension Region"]),
    ("North", "Hills", ["renamed element North to Hills in dimension Region"]),
    ("Coast", "Shore", ["renamed dimension Coast to Shore in model Land"]),
    ("Region", "Area", ["renamed dimension Region to Area in model Land"]),
    ("0 TO 2", "0 TO 3",
     ["changed dimension Age in model Land", "  - DIMENSION Age 0 TO 2;", "  + DIMENSION Age 0 TO 3;"]),
    ("1, 2;", "2, 1;",
     ["changed PROPERTY Tax[Coast] in model Land", "  - PROPERTY Tax[Coast] 1, 2;", "  + PROPERTY Tax[Coast] 2, 1;"]),
    ("Tax[Coast] 1, 2;\n    PROPERTY Tax[North] 3;", "Tax[North] 3; PROPERTY Tax[Coast] 1, 2;", []),
    ("SET Tax[South] = 5; SET Tax[East] = 6;", "SET Tax[East] = 6; SET Tax[South] = 5;", []),
    ("SET People[1] = 40;", "SET Elm.People[1] = 40;", []),
])
def test_diff(hector, old, new, lines):
    assert differences(hector, old, new) == lines


@pytest.mark.parametrize("old, new, heading", [
    ("Total[Age]", "Total[Age, Region]", "changed PROC Total[Age, Region] in model Land"),
    ("Age EXCEPT 2", "Age EXCEPT (1, 2)", "changed RATE Ageing[Age EXCEPT (1, 2)] in class Town"),
    ("People / 4", "People / 5", "changed RATE Ageing[2] in class Town"),
    ("= 40", "= 41", "changed SET Elm.People[1] in DEFINE Year"),
])
def test_diff_names_the_one_piece_that_has_changed(hector, old, new, heading):
    assert [line for line in differences(hector, old, new) if not line.startswith(" ")] == [heading]


def test_settings_of_the_same_elements_keep_their_order(hector):
    one, other = "SET Tax[Coast] = 1;", "SET Tax[East] = 2;"
    old, new = (LAND.replace("SET Tax[South] = 5; SET Tax[East] = 6;", text) for text in (one + other, other + one))
    assert "reordered SET" in hector("diff", hector.write("a.hm", old), hector.write("b.hm", new), status=1).stdout


def explained(hector, path):
    """The paragraphs, as lines without their locations."""
    text = hector("explain", hector.write("m.hm", LAND), path).stdout
    return [[" ".join(line.split("#")[0].split()) for line in part.splitlines()] for part in text.split("\n\n")]


def test_explain_shows_the_piece_and_the_elements_that_it_reads(hector):
    assert explained(hector, "Elm.Ageing[2]")[:3] == [
        ["Elm.Ageing[2] is 2.5 at time 0"], ["Equation", "RATE (People, SINK) Ageing[2] People / 4"],
        ["Inputs", "Elm.People[2] 10"]]
    assert explained(hector, "Elm.Ageing[0]")[1] == ["Equation", "Ageing = People / 2 * 3"]
    assert explained(hector, "Total[1]")[2] == ["Inputs", "Ash.People[1] 50", "Elm.People[1] 40"]
    assert explained(hector, "Tax[South]")[1] == ["Equation", "SET Tax[South] = 5"]
    assert explained(hector, "Elm.Ageing[1]")[1] == \
        ["Equation", "RATE (People, People[Age + 1]) Ageing[Age EXCEPT 2] People / 2"]
    assert explained(hector, "Tax[South]")[-1] == ["Used by", "Ash.Moving 25", "Elm.Moving 20"]
    assert explained(hector, "Ash.Ageing[1]")[-1] == ["Used by", "Ash.People[1] 50", "Ash.People[2] 10"]


def test_the_object_graph_has_dimensions_pieces_and_elements(hector):
    graph = json.loads(hector("compile", hector.write("m.hm", LAND), "--to", "json", "-o", "-").stdout)
    assert graph["dimensions"][1:] == [{"name": "Coast", "in": "Region", "elements": ["South", "East"]},
                                       {"name": "Age", "in": None, "elements": ["0", "1", "2"]}]
    assert [(piece["name"], piece["shape"], piece["equation"]) for piece in graph["globals"][:2]] == \
        [("Tax", "[Coast]", "1, 2"), ("Tax", "[North]", "3")]
    assert [relation["name"] for relation in graph["relations"]] == ["Next"]
    assert graph["values"] == {"Tax[North]": 3, "Tax[South]": 5, "Tax[East]": 6}
    assert graph["instances"][1]["values"] == {"People[0]": 100, "People[1]": 40, "People[2]": 10}
    assert graph["instances"][1]["links"] == {"Next": ["Ash"]}


def test_a_diagram_has_a_box_for_a_variable(hector):
    path = hector.write("m.hm", LAND)
    boxes, arrows, _ = drawn(hector, path)
    assert sorted(box[0] for box in boxes) == \
        ["Ageing[Age]", "Moving", "People[Age]", "Size", "Tax[Region]", "Total[Age]", "☁"]
    assert {("Ageing[Age]", "People[Age]", "People[Age + 1]"), ("Moving", "People[Age]", "Next.People[1]"),
            ("People[Age]", "Size", "+"), ("People[Age]", "Total[Age]", "all +")} <= arrows

    town, _ = drawn(hector, path, "--kind", "class")[0]
    assert town == ["Town", "STOCK", "People[Age]", "RATE", "Ageing[Age]", "RATE", "Moving", "PROC", "Size"]
    assert drawn(hector, path, "--kind", "instance")[1] == {("Ash", "Elm", "Next"), ("Elm", "Ash", "Next")}


def test_the_class_diagram_shows_the_shapes_of_a_scenario(hector):
    scenario = "SCENARIO Fast Land { CONNECTION Who Town { PROPERTY By[Age] 2; AFFECT Ageing[0] Ageing * By; }; };"
    boxes, _, _ = drawn(hector, hector.write("m.hm", LAND + scenario), "--kind", "class")
    assert ["Fast.Who", "PROPERTY", "By[Age]", "AFFECT", "Ageing[Age]"] in boxes


def test_loops_are_between_elements(hector):
    found, _ = loops(hector, """DIMENSION Age 0 TO 2; STOCK P[Age] 1; RATE (P[0]) Births P[1];
        RATE (P, P[Age + 1]) Ageing[Age EXCEPT 2] P / 2; RATE (P, SINK) Ageing[2] P / 4;""")
    assert found == [("balancing, 3 loops like this one", "P[0] -(+)-> Ageing[0] -(-)-> P[0]"),
                     ("reinforcing", "P[0] -(+)-> Ageing[0] -(+)-> P[1] -(+)-> Births -(+)-> P[0]")]
