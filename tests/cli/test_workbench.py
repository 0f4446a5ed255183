"""The workbench, as a modeller uses it in a browser."""

import io
import random
import zipfile

import openpyxl
import pytest

from command import ROOT
from reader import LAPTOP, PHONE, Keys, Page, Select, eventually

from workbench import Workbench  # isort: skip; `reader` has put its folder on the path

in_each_browser = pytest.mark.parametrize("bench", ["chromium", "firefox"], indirect=True)

TANK = """\
SPEC STOP 2;
# What runs out in a day: 🚰.
PROPERTY Share 0.5;
STOCK Water 80;
RATE (Water, SINK) Leak Share * Water;
CHECK AT 2 Water > 10;
"""

ENDLESS = """\
MODEL M { CLASS C { STOCK S 1; RATE (S) R SIN(S + TIME); }; PROC Total GROUPSUM([C], S); };
DEFINE D M { SPEC STOP 1e8; SPEC SAVE 1e6; A = NEW C[10000] };
"""

VENSIM = """\
{UTF-8}
Level = INTEG(Inflow, 1) ~~|
Inflow = GET XLS CONSTANTS('Data/Rates.xlsx', 'Rates', 'B1') ~~|
INITIAL TIME = 0 ~~|
FINAL TIME = 4 ~~|
TIME STEP = 1 ~~|
SAVEPER = 1 ~~|
"""

STELLA = """\
<?xml version="1.0" encoding="ISO-8859-1"?>
<xmile version="1.0" xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0">
<sim_specs><start>0</start><stop>3</stop><dt>1</dt></sim_specs>
<model><variables>
<stock name="Café"><eqn>2</eqn><inflow>Growth</inflow></stock><flow name="Growth"><eqn>Café</eqn></flow>
</variables></model></xmile>
"""

INSIGHT_MAKER = """\
{"engine": "SIMULATION_PACKAGE", "simulation": {"algorithm": "RK1", "time_start": 0, "time_length": 3, "time_step": 1},
 "elements": [{"type": "STOCK", "name": "Pond", "behavior": {"initial_value": 5}},
              {"type": "FLOW", "name": "Rain", "from": null, "to": "Pond", "behavior": {"value": 2}}]}
"""


@pytest.fixture
def workbench_file(hector, needs_kit):
    if "without npm" in hector("workbench", "-o", "absent/workbench.html", status=1).stderr:
        pytest.skip("hector was built without npm")
    hector("workbench")
    return hector.folder / "workbench.html"


@pytest.fixture
def bench(request, hector, workbench_file, browsers):
    """The workbench in a browser that has kept nothing: Chromium, unless the test is marked `in_each_browser`."""
    browser = browsers(getattr(request, "param", "chromium"))
    yield Workbench(browser, workbench_file)

    # Chromium has one storage for all files.
    browser.run('indexedDB.deleteDatabase("hector-workbench")')
    browser.driver.get("about:blank")
    page = Page(hector, browser)
    page.path = workbench_file
    page.close()


def start_with(bench, text):
    bench.open()
    bench.drop({"tank.hm": text.encode()})
    bench.wait_for("#wb-files", "tank.hm")
    bench.settle()


def saved(bench, name):
    path = bench.browser.downloads / name
    eventually(lambda: path.exists() and path.stat().st_size)
    content = path.read_bytes()
    path.unlink()
    return content


def workbook(*row):
    book = openpyxl.Workbook()
    book.active.title = "Rates"
    for cells in row:
        book.active.append(cells)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def test_it_is_one_small_file_that_may_request_nothing(hector, workbench_file):
    assert workbench_file.stat().st_size < 4_000_000
    assert "default-src 'none'" in workbench_file.read_text()
    hector("workbench", "-o", "model.hm", status=2)


def test_the_lockfile_names_no_registry():
    assert "://" not in (ROOT / "tools/web/workbench/package-lock.json").read_text()


@in_each_browser
def test_results_follow_the_text_and_old_ones_are_marked(bench, hector):
    start_with(bench, TANK)
    assert bench.finals()["Water"] == 80 * 0.5**2

    # A slider gives way once its number is changed in the text.
    bench.run('slide("Share", 1); await calm();')
    assert bench.finals()["Water"] == 0
    bench.select("0.5")
    bench.keys("0.75")
    assert bench.finals()["Water"] == 80 * 0.25**2

    bench.select("Share", before="Leak ")
    bench.keys("Shore", Keys.ESCAPE)
    assert bench.texts(".cm-lintRange-error") == ["Shore"]
    assert "are of an earlier text" in bench.find("#wb-results .outdated").get_property("textContent")
    bench.click("Change to Share", "#wb-problems")
    assert bench.texts("#wb-verdict, #wb-results .outdated") == ["No errors", ""]

    assert bench.wait_for("#wb-badge", "failing") == "1 failing"
    bench.press("to-checks")
    assert bench.texts("#wb-outcomes .fails button") == ["CHECK AT 2 Water > 10"]
    bench.press("to-flat")
    assert bench.text("#wb-equations") == hector("compile", hector.write("tank.hm", bench.text()), "-o", "-").stdout


@in_each_browser
def test_the_language_services_work_by_keyboard(bench):
    start_with(bench, TANK.replace("STOCK Water 80", "stock   Water 80"))
    assert bench.wait_for(".token-comment") == "# What runs out in a day: 🚰."
    assert bench.texts(".token-property") == ["Share", "Share"]

    bench.select("Water", before="Share * ")
    bench.keys(Keys.F2)
    bench.wait_for("dialog[open] form")
    bench.keys("Share", Keys.ENTER)
    assert "would make an error at tank.hm:4" in bench.wait_for("dialog .complaint")
    bench.fill(New_name="Rain water")
    bench.keys(Keys.F12)
    eventually(lambda: bench.line() == 'stock   "Rain water" 80;')
    bench.press("format")
    eventually(lambda: bench.text() == TANK.replace("Water", '"Rain water"'))

    bench.select("Leak")
    bench.keys(Keys.F1)
    assert "At the start:Leak = 40" in bench.wait_for("#wb-hint", "At the start")
    bench.keys("zz", held=Keys.CONTROL)
    assert bench.text().count("Water") == 4

    bench.keys(Keys.END, held=Keys.CONTROL)
    bench.keys("PROC Half MAX(Lea")
    assert bench.wait_for(".cm-tooltip-autocomplete [aria-selected]", "Leak") == "Leakevent"
    assert bench.wait_for("#wb-hint", "MAX(")
    eventually(lambda: bench.keys(Keys.TAB) or bench.line() == "PROC Half MAX(Leak)")


def show_diagram(bench, kind):
    Select(bench.find("#wb-drawing [aria-label='Kind of diagram']")).select_by_value(kind)
    bench.settle()


@in_each_browser
def test_a_model_with_classes_is_drawn_from_a_blank_one(bench):
    bench.open()
    bench.press("new")
    bench.fill(Name="Town")
    bench.press("to-diagram")
    bench.tap("Level")
    bench.keys(Keys.DELETE)
    show_diagram(bench, "class")
    bench.draw("Class", Name="Tank")
    bench.draw("Stock", Name="Water", At_the_start="80")
    bench.draw("Class", Name="House")
    bench.draw("Stock", Name="Used")
    bench.drag("House", "Tank")
    bench.fill(Name="Supply")

    show_diagram(bench, "stock")
    bench.drag("Tank.Water", "House.Used")
    bench.fill(Name="Tap", Equation="0.25")
    bench.drag("Delay", "House.Tap")
    bench.tap("Delay")
    bench.keys(Keys.F2)
    bench.fill(New_name="Thirst")

    # An instance is drawn while it still lacks its LINK.
    show_diagram(bench, "instance")
    bench.draw("Instance", Name="Tower", Class="Tank")
    bench.draw("Instance", Name="Home", Class="House")
    assert "has not linked Supply" in bench.find("#wb-problems").text
    bench.draw("Link", From="Home", To="Tower")
    assert "".join(line + "\n" for line in bench.text().splitlines() if line and line[0] != "#") == """\
MODEL World {
    PROPERTY Thirst 10;
    CLASS Tank {
        STOCK Water 80;
    };
    CLASS House {
        STOCK Used 0;
        RATE (Supply.Water, Used) Tap 0.25 * Thirst;
    };
    RELATION Supply House, Tank;
};
DEFINE Base World {
    SPEC DT 0.25;
    SPEC STOP 20;
    Tower = NEW Tank
    Home = NEW House
        LINK Supply Tower;
};
"""
    bench.press("to-results")
    assert bench.finals()["Tower.Water"] == 80 - 20 * 2.5
    assert bench.finals()["Home.Used"] == 20 * 2.5


@in_each_browser
def test_the_diagram_follows_the_cursor_and_leads_back(bench):
    bench.open("#sample=production_line")
    original = bench.text()
    bench.press("to-diagram")
    for words, before, box in [("Worker", "CLASS ", "Worker"), ("Foreman", "", "Foreman"),
                               ("Effort", "", "Worker.Effort")]:
        bench.select(words, before)
        bench.wait_for(f'#wb-drawing .selected[data-id="{box}"]')

    bench.select("Sold")
    bench.find("#wb-drawing .canvas").send_keys(Keys.DELETE)
    eventually(lambda: "RATE (Shelf.Pieces, SINK) Sales" in bench.text())
    bench.keys("z", held=Keys.CONTROL)
    assert bench.text() == original
    bench.tap("Station.Capacity")
    assert bench.line().strip() == "PROC Capacity GROUPSUM(Crew, Effort);"


@in_each_browser
@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_tour_leads_to_a_model_of_ones_own(bench, size):
    def go(pane):
        if size == PHONE or pane != "text":
            bench.press(f"to-{pane}")
        assert bench.run("return document.documentElement.scrollWidth") == size[0]

    bench.browser.resize(size)
    bench.open()
    bench.wait_for("#wb-tour-title", "1 of 5")
    bench.select("0.5")
    bench.keys("0.9")
    bench.wait_for("#wb-tour-title", "2 of 5")

    # Births equal deaths where 0.9 * (1 - Rabbits / Room) is 1 / 5.
    go("results")
    bench.run('slide("Room", 900); await calm();')
    assert bench.finals()["Rabbits"] == pytest.approx(700)
    go("text")
    bench.select("Lifetime", before="Rabbits / ")
    bench.keys("Lifetme", Keys.ESCAPE)
    bench.wait_for("#wb-tour-title", "4 of 5")
    bench.click("Change to Lifetime", "#wb-problems")

    go("diagram")
    bench.draw("Flow", Name="Hunting", From="Rabbits", Equation="Rabbits / 10")
    bench.box("Hunting")
    go("checks")
    assert bench.texts("#wb-outcomes b") == ["Holds"]
    go("flat")
    assert "Hunting" in bench.text("#wb-equations")

    bench.wait_for("#wb-tour-title", "5 of 5")
    bench.press("new")
    bench.fill(Name="Mine")
    assert bench.texts("#wb-files button") == ["Mine.hm"] and not bench.find("#wb-tour").is_displayed()


def test_an_endless_model_does_not_hold_up_the_next_text(bench):
    start_with(bench, TANK)
    bench.paste(ENDLESS, settles=False)
    bench.wait_for("#wb-results[data-state=working] #view[aria-busy=true]")
    bench.paste(TANK.replace("80", "40"))
    assert bench.finals()["Water"] == 10


@in_each_browser
def test_other_tools_models_open_with_their_data(bench, hector):
    bench.open()
    bench.choose(hector.write("tub.mdl", VENSIM))
    assert "Rates.xlsx" in bench.wait_for("dialog[open]", "could not be imported")
    bench.drop({"rates.xlsx": workbook(["Inflow", 2.5])})
    bench.wait_for("#wb-files", "tub.hm")
    bench.settle()
    assert bench.finals()["Level"] == 1 + 4 * 2.5

    for name, content, stock, final in [("cafe.stmx", STELLA.encode("latin-1"), "Café", 2 * 2**3),
                                        ("pond.json", INSIGHT_MAKER.encode(), "Pond", 5 + 3 * 2)]:
        bench.drop({name: content})
        bench.wait_for("#wb-files", name[:4] + ".hm")
        bench.settle()
        assert bench.finals()[stock] == final


def test_of_vensims_changes_only_those_that_are_chosen_apply(bench):
    bench.open()
    model = VENSIM.replace("GET XLS CONSTANTS('Data/Rates.xlsx', 'Rates', 'B1')", "2")
    bench.drop({"tub.mdl": model.encode(), "wet.cin": b"Inflow = 5\n", "dry.cin": b"Inflow = 0\n"})
    bench.fill(**{"wet.cin": "Apply its changes"})
    bench.wait_for("#wb-files", "tub.hm")
    bench.settle()
    assert bench.finals()["Level"] == 1 + 4 * 5


def test_files_are_saved_as_they_came_and_data_join_the_model(bench):
    source = '\ufeffSPEC STOP 1;\r\nDATA Price FROM "data/prices.xlsx";\r\nSTOCK Worth Price;\r\n'
    start_with(bench, source)
    assert bench.find("#wb-verdict").text == "1 error"
    prices = workbook(["time", "Price"], [0, 7], [1, 9])
    bench.drop({"prices.xlsx": prices})
    bench.wait_for("#wb-verdict", "No errors")
    bench.settle()
    assert bench.finals()["Worth"] == 7

    bench.press("save")
    content = saved(bench, "tank.zip")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "tank.hm": source.encode(), "prices.xlsx": prices}

    bench.drop({"latin.hm": "STOCK Café 1;".encode("latin-1")})
    assert "latin.hm is not UTF-8" in bench.wait_for("dialog[open]")
    bench.keys(Keys.ESCAPE)
    bench.drop({"wide.hm": TANK.encode("utf-16")})
    bench.wait_for("#wb-files", "wide.hm")
    assert bench.text() == TANK
    bench.drop({"tank.zip": content})
    assert bench.wait_for("#wb-files", "tank.hm") == "tank.hmprices.xlsx"


def archive_of(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_table_stands_for_one_path_only(bench):
    source = """SPEC STOP 1; DATA A FROM "2020/sales.csv" COLUMN "x"; DATA B FROM "2021/sales.csv" COLUMN "x";
                STOCK Growth B - A;"""
    for name in "2020/sales.csv", "sales.csv":
        bench.open()
        bench.drop({"m.zip": archive_of({"m.hm": source, name: "time,x\n0,3\n1,3\n"})})
        bench.wait_for("#wb-problems", "2021/sales.csv")

    # The missing one does not replace the other.
    bench.drop({"m.zip": archive_of({"m.hm": source, "2020/sales.csv": "time,x\n0,3\n1,3\n"})})
    bench.wait_for("#wb-files", "2020/sales.csv")
    bench.drop({"sales.csv": b"time,x\n0,10\n1,10\n"})
    bench.wait_for("#wb-verdict", "No errors")
    bench.settle()
    assert bench.finals()["Growth"] == 10 - 3


def test_a_table_that_is_read_by_its_own_path_stands_for_no_other(bench):
    source = """SPEC STOP 1; DATA A FROM "old/sales.csv" COLUMN "x"; DATA B FROM "sales.csv" COLUMN "x";
                STOCK Growth B - A;"""
    bench.open()
    bench.drop({"m.zip": archive_of({"m.hm": source, "sales.csv": "time,x\n0,3\n1,3\n"})})
    assert "old/sales.csv" in bench.wait_for("#wb-problems", "cannot read")


def test_a_model_whose_name_ends_an_imported_one_is_opened(bench):
    start_with(bench, 'IMPORT "data.hm";')
    bench.drop({"a.hm": TANK.encode()})
    assert bench.wait_for("#wb-files", "a.hm") == "a.hm"


def test_a_file_that_changes_while_its_form_is_open_keeps_the_change(bench):
    start_with(bench, TANK)
    bench.drop({"old.csv": b"first"})
    bench.click("old.csv", "#wb-files")
    bench.click("old.csv", "#wb-files")
    bench.drop({"old.csv": b"second"})
    bench.fill(Name="new.csv")
    bench.wait_for("#wb-files", "new.csv")
    assert bench.text() == "second"


def test_a_number_too_small_to_hold_is_an_error_as_for_the_command(bench, hector):
    hector("check", hector.write("m.hm", "PROC A 1e-400;"), status=1)
    start_with(bench, "PROC A 1e-400;")
    assert bench.find("#wb-verdict").text == "1 error"


def test_what_is_past_a_limit_is_refused(bench):
    start_with(bench, TANK + "# " + random.Random(1).randbytes(13_000).hex())
    bench.press("share")
    bench.wait_for("dialog[open]", "too large for a link")
    bench.keys(Keys.ESCAPE)

    bench.drop({"many.zip": archive_of({f"{i}.csv": "" for i in range(1001)})})
    bench.wait_for("dialog[open]", "up to 1000 files")
    bench.keys(Keys.ESCAPE)
    bench.drop({"large.zip": archive_of({"zeros.csv": bytes(200_000_001)})})
    bench.wait_for("dialog[open]", "up to 200 MB")
    bench.keys(Keys.ESCAPE)

    bench.run("location.hash = given[0]", "model=" + "A" * 16_001)
    bench.wait_for("dialog[open]", "longer than any")


@in_each_browser
def test_an_export_is_the_page_that_publish_makes(bench, hector):
    bench.open("#sample=outbreak")
    bench.press("export")
    hector("publish", ROOT / "samples/outbreak.hm", "-o", "expected.html")
    assert saved(bench, "outbreak.html") == (hector.folder / "expected.html").read_bytes()


@in_each_browser
def test_work_survives_a_reload_a_link_and_a_second_tab(bench):
    start_with(bench, TANK)
    bench.press("share")
    link = bench.find("dialog input").get_property("value")
    bench.keys(Keys.ESCAPE)
    bench.paste(TANK + "# first\n")
    bench.driver.refresh()
    bench.settle()
    assert bench.text() == TANK + "# first\n"

    # The first tab is never told to leave, as after a crash. When it is come back to, it catches up.
    first = bench.driver.current_window_handle
    bench.driver.switch_to.new_window("tab")
    second = bench.driver.current_window_handle
    bench.open()
    assert bench.text() == TANK + "# first\n"
    bench.paste(TANK + "# second\n")
    bench.driver.switch_to.window(first)
    bench.run('dispatchEvent(new Event("focus"))')
    eventually(lambda: bench.text() == TANK + "# second\n")

    # One that has had no time to read is edited all the same.
    bench.run("""
        const { transaction } = IDBDatabase.prototype;
        window.mayRead = false;
        IDBDatabase.prototype.transaction = function (stores, mode) {
            return transaction.call(this, window.mayRead || mode === "readwrite" ? stores : [], mode);
        };""")
    bench.driver.switch_to.window(second)
    bench.paste(TANK + "# third\n")
    bench.driver.close()
    bench.driver.switch_to.window(first)
    bench.paste(TANK + "# fourth\n", settles=False)
    bench.wait_for("#wb-notice", "Both versions are kept")
    bench.run("window.mayRead = true")

    bench.run("location.hash = given[0]", link.split("#")[1])
    eventually(lambda: bench.text() == TANK)
    for place, ending in [(1, "# fourth\n"), (2, "# third\n")]:
        bench.press("models")
        bench.wait_for("dialog[open] .shelf")
        bench.find(f"dialog .shelf li:nth-child({place}) button").click()
        eventually(lambda: bench.text() == TANK + ending)

    bench.run("location.hash = given[0]", link.split("#")[1][:-20])
    assert "This link is damaged" in bench.wait_for("dialog[open]")


def test_a_browser_that_keeps_nothing_says_so(bench):
    start_with(bench, TANK)
    bench.run("window.put = IDBObjectStore.prototype.put; IDBObjectStore.prototype.put = () => { throw 'full'; };")
    bench.paste(TANK + "# more\n")
    assert bench.find("#wb-kept").text == "Not kept by this browser: use Save"

    bench.run("window.confirm = () => false; location.hash = 'sample=flu'; await new Promise((go) => setTimeout(go));")
    assert bench.text() == TANK + "# more\n"
    bench.run("IDBObjectStore.prototype.put = put")
    bench.paste(TANK)
    assert bench.find("#wb-kept").text == "Kept in this browser"


def test_names_stay_text(bench):
    name = "<img src=x onerror=alert(1)>"
    bench.open()
    bench.drop({f"{name}.hm": f'# {name}\nSTOCK "{name}" 1;\nCHECK ALWAYS "{name}" > 1;\n'.encode()})
    bench.wait_for("#wb-files", name)
    bench.press("to-checks")
    assert name in bench.find("#wb-outcomes").text
    bench.press("models")
    assert name in bench.wait_for("dialog[open]")
    assert not bench.texts("img[src=x]")


def test_the_whole_map_is_in_sight_above_the_inputs(bench):
    bench.open("#sample=wolf_and_sheep")
    bench.click("Map", "#wb-app")
    bench.wait_for("#map svg")
    picture, inputs = bench.find("#map svg").rect, bench.find("#wb-app aside").rect
    assert picture["height"] > 250 and picture["y"] + picture["height"] <= inputs["y"]

    bench.click("Inputs", "#wb-app")
    assert bench.find("#map svg").rect["width"] > 1.5 * picture["width"]
