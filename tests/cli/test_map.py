"""What `run --map` and the page's map make of agents: ground, colours and networks."""

import colorsys
import itertools
import math
import re
import statistics
from xml.etree import ElementTree

import pytest

FIELD = """MODEL M {{ CLASS Plot {{ POSITION 0, 0; STATE Wet X < 2; {more} }};
    CLASS Cow {{ POSITION 1.2, 2.7; }}; }};
DEFINE D M {{ SPEC STOP 1; SPACE 4, 4; C = NEW Cow;
    P = NEW Plot[16] SET X = {x}; SET Y = FLOOR((INDEX - 1) / 4) + 0.5; }};"""
ON_A_GRID = "MOD(INDEX - 1, 4) + 0.5"


def picture_of(hector, model):
    return ElementTree.fromstring(hector("run", hector.write("m.hm", model), "--map").stdout)


def legend(picture):
    """The colour of each label, without its count."""
    return {text.text.rsplit(" (")[0]: patch.get("fill") for patch, text in itertools.pairwise(picture.iter())
            if (text.text or "").endswith(")") and patch.get("fill")}


def dots(picture, colour=None):
    paths = [part.get("d") for part in picture if "h0" in part.get("d", "") and colour in (None, part.get("stroke"))]
    return [(float(x), float(y)) for path in paths for x, y in re.findall(r"M(\S+) (\S+?)h0", path)]


def cell_area(picture, colour):
    paths = [part.get("d") for part in picture if part.get("fill") == colour and part.get("shape-rendering")]
    corners = re.findall(r"M(\S+) ([\d.]+)H([\d.]+)V([\d.]+)H[\d.]+Z", "".join(paths))
    return sum(abs((float(x1) - float(x0)) * (float(y1) - float(y0))) for x0, y0, x1, y1 in corners)


def hue_and_lightness(colour):
    hue, lightness, _ = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour[1:])))
    return 360 * hue, lightness


def test_what_fills_a_grid_and_stands_still_is_ground_under_the_others(hector):
    picture = picture_of(hector, FIELD.format(x=ON_A_GRID, more=""))
    colours = legend(picture)
    assert len(dots(picture)) == len(dots(picture, colours["Cow"])) == 1

    # Half of the plots are wet, and together they cover the map.
    [frame] = [part.get("d") for part in picture if part.get("stroke") == "#888888"]
    x0, y0, x1, y1 = map(float, re.match(r"M(\S+) ([\d.]+)H([\d.]+)V([\d.]+)", frame).groups())
    for label in "Plot: Wet", "Plot in no state":
        assert cell_area(picture, colours[label]) == pytest.approx((x1 - x0) * (y0 - y1) / 2, rel=1e-3)
        assert hue_and_lightness(colours[label])[1] > hue_and_lightness(colours["Cow"])[1]

    order = [part.get("fill") if part.get("shape-rendering") else part.get("stroke") for part in picture]
    assert order.index(colours["Plot: Wet"]) < order.index(colours["Cow"])

    # In the legend, the ground is square and the others are round.
    keys = {part.get("fill"): part.get("d") for part in picture if part.get("stroke") == "#888"}
    assert "A" in keys[colours["Cow"]] and "A" not in keys[colours["Plot: Wet"]]


@pytest.mark.parametrize("x, more", [
    ("UNIFORM(0, 4)", ""),
    ("(INDEX - 1) / 4", ""),
    ("MOD(INDEX, 2)", ""),
    ("MOD(INDEX, 4) ^ 1.1", ""),
    (ON_A_GRID, "ACTION Slip WHEN TIME > 5 { MOVE 1, 0; };"),
])
def test_what_is_scattered_or_can_move_is_no_ground(hector, x, more):
    assert len(dots(picture_of(hector, FIELD.format(x=x, more=more)))) == 17


def colour_of(hector, declaration):
    model = f"MODEL M {{ CLASS P {{ POSITION 1, 1;\n{declaration} TRUE; }}; }}; DEFINE D M {{ A = NEW P; }};"
    [colour] = legend(picture_of(hector, model)).values()
    return colour


@pytest.mark.parametrize("declaration, hue", [
    ("STATE Orange", 35), ("STATE RED", 0), ("STATE GreenParty", 130), ("STATE dark_yellow_leaf", 55),
    ("# Colour: red\nSTATE Blue", 0), ("# Color: Light Green.\n# Grazing.\nSTATE Fed", 130),
    ("# Colour: #ff00ff\r\nSTATE Fed", 300),
])
def test_a_name_or_a_note_chooses_a_colour(hector, declaration, hue):
    assert hue_and_lightness(colour_of(hector, declaration))[0] == pytest.approx(hue, abs=10)


@pytest.mark.parametrize("declaration", ["STATE Reduced", "STATE Dark", "STATE NotRed", "# Colour: #12345\nSTATE Fed"])
def test_other_names_choose_none(hector, declaration):
    assert colour_of(hector, declaration) == colour_of(hector, "STATE Plain")


CROWD = """MODEL M { CLASS A { POSITION 1, 1; };
    CLASS B { POSITION 2, 2; STATE Blue TRUE; };
    # Colour: #336600
    # Secret.
    CLASS C { POSITION 3, 3; };
    # Colour: mauve
    CLASS E { POSITION 4, 4; }; };
DEFINE D M { SPEC STOP 1; W = NEW A; X = NEW B; Y = NEW C; Z = NEW E; };"""


def test_the_others_avoid_a_chosen_colour_and_an_unknown_one_is_named(hector):
    picture = picture_of(hector, CROWD)
    colours = legend(picture)
    assert colours["C"] == "#336600" and 190 < hue_and_lightness(colours["B: Blue"])[0] < 240
    assert not 190 < hue_and_lightness(colours["A"])[0] < 240
    assert "E has the unknown colour 'mauve'" in "".join(picture.itertext())


def test_a_page_keeps_the_notes_of_colours_and_no_other_comment(page):
    page.open(CROWD, fragment="#view=map")
    assert page.find('#map [stroke="#336600"]').get_attribute("d").count("h0") == 1
    assert "Secret" not in page.texts("#manifest")[0]


NETWORK = """MODEL M {{ CLASS P {{ PROPERTY Team 0; STATE Red Team = 0; STATE Blue Team = 1; }};
    MULTIRELATION Friends P, P (Friends); }};
DEFINE D M {{ SPEC STOP 3; A = NEW P[60] SET Team = MOD(INDEX, 2); LINK Friends FROM {links}; }};"""


def test_friends_stand_together_and_none_hides_another(hector):
    picture = picture_of(hector, NETWORK.format(links="PAIRS(Team = SELF.Team)"))
    red, blue = (dots(picture, legend(picture)[team]) for team in ("Red", "Blue"))
    within = max(math.dist(*pair) for team in (red, blue) for pair in itertools.combinations(team, 2))
    assert len(red) == len(blue) == 30
    assert within < statistics.mean(math.dist(*pair) for pair in itertools.product(red, blue))
    assert min(math.dist(*pair) for pair in itertools.combinations(red + blue, 2)) >= 7


def test_a_network_stands_still_while_the_page_plays_it(page):
    page.open(NETWORK.format(links="SMALLWORLD(4, 0.1)"), fragment="#view=map")
    first = page.find("#map").get_attribute("innerHTML").split("</title>")[1]
    page.browser.run("slide('Time', 2); await idle();")
    assert page.texts("#moment") == ["Time 2"]
    assert page.find("#map").get_attribute("innerHTML").split("</title>")[1] == first
