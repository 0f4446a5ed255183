"""The published page's diagram, as a reader uses it and as an editor holds it."""

import json
import subprocess

import pytest

from command import ROOT
from reader import PHONE, ActionChains, Keys, Select, eventually, in_each_browser

HERD = """SPEC STOP 4;
PROPERTY Fertility 0.5;
# Head of cattle.
STOCK Cows 16;
RATE (Cows) Births Cows * Fertility;
RATE (Cows, SINK) Deaths Cows / 4;
"""

LAYOUT = """view "Title"
note 1 "Private remark" 0 0 0 0
view "Herd"
stock 1 "cows" 280 70 80 40
cloud 2 "" 90 70 16 16
valve 3 "births" 170 70 12 16
label 4 "births" 170 90 38 22
shadow 5 "Deaths" 400 200 58 22
note 6 "<b>Spring</b>" 100 10 0 0
note 7 "Hidden remark" 100 10 0 0 hidden
pipe 2 3
pipe 3 1
arrow 1 3 220 30
"""

TOWNS = """MODEL M { CLASS Town { STOCK Ill 1; RATE (Ill) Catching GROUPSUM(Roads, Ill); };
    CLASS Port EXTENDS Town { STATE Open; }; MULTIRELATION Roads Town, Town (Roads); };
DEFINE D M { SPEC STOP 2; Lyon = NEW Town SET Ill = UNIFORM(1, 2);
    Brest = NEW Port SET Ill = 3; LINK Roads Lyon; };"""


def symbol(page, name):
    return page.find(f'.canvas [data-id="{name}"] .halo')


def click(page, name):
    ActionChains(page.driver).click(symbol(page, name)).perform()
    page.browser.settle()


def ids(page, selector=""):
    script = "return [...document.querySelectorAll(given[0])].map((one) => one.dataset.id)"
    return page.browser.run(script, f".canvas [data-id]{selector}")


def choose(page, label, text):
    Select(page.find(f'[aria-label="{label}"]')).select_by_visible_text(text)
    page.browser.settle()


def is_in_sight(page, name):
    inner, outer = symbol(page, name).rect, page.find(".canvas").rect
    return all(outer[start] <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size]
               for start, size in [("x", "width"), ("y", "height")])


@in_each_browser
def test_a_click_gives_the_equation_and_a_chart_that_follows_the_inputs(page):
    page.open(HERD, fragment="#view=diagram")
    click(page, "Cows")
    assert page.texts(".details h3, .details pre, .extras p") == ["Cows", "STOCK Cows 16", "Head of cattle."]
    assert page.texts(".links li")[:2] == ["Births", "Deaths"]
    eventually(lambda: "box=Cows" in page.driver.current_url)

    # It ends at 16 * 1.25^4 = 39, and then at 16 * 2.75^4 = 915.
    assert "40" in page.texts(".extras text")
    page.enter("Fertility", "2")
    assert "1000" in page.texts(".extras text")


def test_loops_have_the_commands_names_and_are_marked(page):
    page.open(HERD, fragment="#view=diagram")
    loops = json.loads(page.hector("loops", page.model, "--json").stdout)["loops"]
    assert page.texts(".canvas .badge") == [loop["id"] for loop in loops] == ["R1", "B1"]

    # Deaths are a quarter of the herd and births a half.
    choose(page, "Loop to mark", "B1: balancing, 33%")
    assert ids(page, ".looped") == ["Cows", "Deaths"]
    assert len(page.texts(".canvas .connector.looped")) == 2


@in_each_browser
def test_an_ageing_chain_has_its_pipes_apart_and_opens_whole(page):
    page.open("""DIMENSION Band Young, Middle, Old; SPEC STOP 2; STOCK Pipes[Band] 10;
        RATE (Pipes[Band], Pipes[Band + 1]) Ageing[Band EXCEPT Old] Pipes / 20;
        RATE (Pipes[Old], Pipes[Young]) Renewal Pipes[Old] / 50;
        RATE (Pipes[Old], Pipes[Middle]) Relining Pipes[Old] / 40;""", fragment="#view=diagram")
    assert page.texts('.canvas [data-id="Renewal"] text') == ["Renewal", "from [Old]", "to [Young]"]
    assert all(is_in_sight(page, name) for name in ids(page))

    # Each pipe has an upright of its own, which passes no text.
    crossings, uprights = page.browser.run("""
        const pipes = [...document.querySelectorAll(".canvas .bore")];
        const points = pipes.map((pipe) => pipe.getPointAtLength(pipe.getTotalLength() / 2));
        const texts = [...document.querySelectorAll(".canvas .is-flow text")].map((text) => text.getBBox());
        const along = pipes.flatMap((pipe) =>
            Array.from({ length: pipe.getTotalLength() }, (_, length) => pipe.getPointAtLength(length)));
        const covers = ({ x, y }) => texts.some((t) => x > t.x && x < t.x + t.width && y > t.y && y < t.y + t.height);
        return [along.filter(covers).length, points.map(({ x, y }) => [x, y])];""")
    assert crossings == 0 and len({tuple(point) for point in uprights}) == 6


def test_the_keyboard_searches_steps_and_zooms(page):
    page.open(HERD, fragment="#view=diagram")
    page.find(".finder input").send_keys("BIRT", Keys.ENTER)
    page.browser.settle()
    assert ids(page, ".selected") == ["Births"]

    page.keys(Keys.ARROW_RIGHT)
    assert ids(page, ".selected") == ["Cows"] and page.texts(".spoken") == ["Cows"]

    width = symbol(page, "Cows").rect["width"]
    page.keys("-")
    assert symbol(page, "Cows").rect["width"] == pytest.approx(width / 1.3, abs=2)
    page.keys(Keys.ESCAPE)
    assert ids(page, ".selected") == [] and not page.find(".details").is_displayed()


def test_a_drag_pans_and_selects_nothing(page):
    page.open(HERD, fragment="#view=diagram")
    before = symbol(page, "Cows").rect
    ActionChains(page.driver).drag_and_drop_by_offset(symbol(page, "Cows"), 60, -30).perform()
    after = symbol(page, "Cows").rect
    assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx((60, -30), abs=1)
    assert ids(page, ".selected") == []


def test_on_a_phone_text_is_legible_and_fingers_pinch(page):
    page.browser.resize(PHONE)
    page.open(ROOT / "samples/austerity.hm", fragment="#view=diagram&box=firm_dollars")
    assert is_in_sight(page, "firm_dollars")
    scale = "return document.querySelector('.world').getCTM().a"
    before = page.browser.run(scale)
    assert 12 * before >= 10

    area = page.browser.run("return document.querySelector('.canvas').getBoundingClientRect().toJSON()")
    for kind, apart in ("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0):
        fingers = [{"x": 150 + side * apart, "y": area["top"] + 80, "id": side + 1} for side in (-1, 1) if apart]
        page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert page.browser.run(scale) == pytest.approx(2 * before, rel=0.01)


def test_a_large_model_has_every_variable_and_search_goes_to_its_view(page):
    page.open("SPEC STOP 1; PROPERTY V0 1;" + "".join(f"PROC V{i} V{i // 2} + 1;" for i in range(1, 150)),
              fragment="#view=diagram")
    shown = page.browser.run("""const views = document.querySelector(".views");
        return [...views.options].flatMap((_, index) => {
            views.selectedIndex = index;
            views.dispatchEvent(new Event("change"));
            return [...document.querySelectorAll(".canvas [data-id]:not(.is-shadow)")].map((one) => one.dataset.id);
        });""")
    assert sorted(shown) == sorted(f"V{i}" for i in range(150))

    page.find(".finder input").send_keys(shown[0], Keys.ENTER)
    page.browser.settle()
    assert ids(page, ".selected") == [shown[0]] and is_in_sight(page, shown[0])


def test_the_authors_views_come_first_without_what_is_hidden(page):
    page.hector.write("model.layout", LAYOUT)
    page.open(HERD, fragment="#view=diagram")
    assert page.texts(".views option") == ["Herd", "Other variables"]
    assert "<b>Spring</b>" in page.texts(".canvas text") and "remark" not in page.texts("#manifest")[0]
    assert page.texts(".canvas .polarity") == ["+"]

    cows, deaths = (symbol(page, name).rect for name in ("Cows", "Deaths"))
    across, down = (deaths[start] + deaths[size] / 2 - cows[start] - cows[size] / 2
                    for start, size in [("x", "width"), ("y", "height")])
    assert down / across == pytest.approx((200 - 70) / (400 - 280), rel=0.02)

    choose(page, "View of the diagram", "Other variables")
    assert ids(page, ":not(.is-shadow)") == ["Fertility", "Deaths"]


def test_a_vensim_files_views_reach_the_page(page):
    model = page.hector.write("herd.hm", HERD)
    page.hector.write("herd.layout", LAYOUT)
    page.hector("compile", model, "--to", "mdl", "-o", "farm.mdl")
    page.open(page.hector.folder / "farm.mdl", fragment="#view=diagram")
    assert page.texts(".views option")[0] == "Herd"


def test_a_damaged_layout_costs_only_its_views(hector, needs_kit):
    hector.write("model.layout", "view Herd")
    done = hector("publish", hector.write("model.hm", HERD), "-o", "-")
    assert "model.layout:1" in done.stderr and "warning: the page's diagram lacks these views" in done.stderr


def test_classes_instances_and_states_have_diagrams(page):
    page.open(TOWNS, fragment="#view=diagram&box=Town.Ill")
    assert page.texts(".details pre") == ["STOCK Ill 1\nSET Ill = UNIFORM(1, 2)\n# A SET or a file gives it numbers."]
    assert page.texts(".extras .note") == ["Lyon.Ill", "Brest.Ill"]

    for kind, boxes in ("Classes", ["Town", "Port"]), ("Instances", ["Lyon", "Brest"]), ("States", ["Port.Open"]):
        choose(page, "Kind of diagram", kind)
        assert sorted(ids(page)) == sorted(boxes)


# Holds a view as an editor does. `redraw` shows a text, and returns the places of the boxes.
EDITOR = """
    const kit = await parts.unpackKit();
    const engine = new parts.Engine(kit, [], { working() {}, crashed: (cause) => console.error(cause) });
    window.heard = [];
    window.view = new parts.DiagramView(new AbortController().signal, {
        onSelect: (box, span) => heard.push([box?.id, span]),
        onLink: (from, to) => heard.push([from.id, to.id]),
    });
    document.body.replaceChildren(view.element);

    window.redraw = (text) => new Promise((resolve) => {
        engine.replaceFiles([{ name: "m.hm", text }]);
        const words = ["diagram", "stock", ...view.places(), "case", "", "buildKey", "", "runKey", ""];
        engine.ask("diagram", words, ({ scene }) => {
            view.show(scene);
            resolve(Object.fromEntries(scene.views[0].symbols.map(({ box, x, y }) => [scene.boxes[box].id, [x, y]])));
        });
    });
"""


def test_an_editor_redraws_selects_and_hears_of_gestures(page):
    page.open(HERD)
    entry = "".join(f'export * from "./{name}";' for name in ("kit", "engine", "diagram_view"))
    script = subprocess.check_output(["esbuild", "--bundle", "--global-name=parts", "--loader:.html=text"],
                                     input=entry, cwd=ROOT / "tools/web/page", text=True)
    page.browser.run(script + EDITOR)

    # A MODEL needs no DEFINE to be drawn.
    text = "# \u00c9t\u00e9\nMODEL M { PROPERTY A 1; PROC B A; STOCK C B; };"
    before = page.browser.run("return redraw(given[0])", text)
    text = text.replace("PROC B", "PROC New A; PROC B")
    after = page.browser.run("return redraw(given[0])", text)
    assert after == before | {"New": after["New"]}

    start = text.encode().index(b"PROC B")
    assert page.browser.run("return view.selectAt('m.hm', given[0]).id", start + 3) == "B"
    assert ids(page, ".selected") == ["B"] and page.browser.run("return heard") == []

    page.find(".fit").click()
    ActionChains(page.driver).drag_and_drop(symbol(page, "A"), symbol(page, "C")).click(symbol(page, "B")).perform()
    ActionChains(page.driver).send_keys("l").click(symbol(page, "New")).send_keys(Keys.ENTER).perform()
    dragged, (name, span), _, typed = page.browser.run("return heard")
    assert (dragged, name, typed) == (["A", "C"], "B", ["B", "New"])
    assert span["file"] == "m.hm" and text.encode()[span["start"]:span["end"]].rstrip(b";") == b"PROC B A"
