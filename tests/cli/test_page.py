"""A published page in a browser, used as a reader would use it. Its numbers are compared with `hector run`'s."""

import ctypes
import ctypes.util
import functools
import html
import http.server
import json
import subprocess
import threading

import pytest

from command import ROOT, rows_of
from reader import PHONE, ActionChains, Keys, Select, eventually, in_each_browser
from tangle import CURVES, Tangle, calling_members
from workbooks import xlsx

AUSTERITY = ROOT / "samples/austerity.hm"
UNICODE = ROOT / "tools/web/page/unicode.ts"
STOCKS = "*_dollars"


@in_each_browser
def test_sliders_and_scenarios_give_the_commands_numbers(page):
    page.open(AUSTERITY)
    assert page.finals() == page.expected("-d", "SeedEconomy", "--select", STOCKS)
    before = page.find("figure svg").get_attribute("outerHTML")
    slider = page.find("[type=range]")
    ActionChains(page.driver).click_and_hold(slider).move_by_offset(25, 0).move_by_offset(20, 0).release().perform()
    page.browser.settle()
    seed = page.find("[name=Seed]").get_property("value")
    assert 0.55 < float(seed) < 0.7
    assert page.finals() == page.expected("-d", "SeedEconomy", "--select", STOCKS, "--set", f"Seed={seed}")
    assert page.find("figure svg").get_attribute("outerHTML") != before
    page.press("Taxes")
    page.enter("HouseholdTax", "0.123")
    assert page.finals() == page.expected("-d", "Taxes", "--select", STOCKS, "--set", f"Seed={seed}",
                                          "--set", "HouseholdTax=0.123")
    page.press("Reset inputs")
    assert page.finals() == page.expected("-d", "Taxes", "--select", STOCKS)


def test_an_adaptive_method_and_its_tolerance_reach_the_page(page):
    options = ["--method", "adaptive", "--tolerance", "1e-3", "--seed", 7]
    page.open("SPEC STOP 3; PROPERTY K 4; STOCK S UNIFORM(1, 2); RATE (S) R K * COS(K * TIME) * S;", *options)
    page.enter("K", "7")
    assert page.finals() == page.expected("--select", "S,R", "--set", "K=7", *options)


def test_sheets_of_a_workbook_reach_the_page_without_the_others(page):
    sheets = {"oil": [["time", "dollars_a_barrel"], [0, 1], [4, 3]],
              "gas": [["time", "dollars_a_barrel"], [0, 5], [4, 7]],
              "notes": [["confidential"]]}
    page.hector.write("book.xlsx", xlsx(sheets))
    page.open("""SPEC STOP 4; PROPERTY K 1; PROC Cost K * Oil + 10 * Gas;
        DATA Oil FROM "book.xlsx" SHEET "oil"; DATA Gas FROM "book.xlsx" SHEET "gas";""", "--select", "Cost")
    page.enter("K", "2")
    assert page.finals() == {"time": 4, "Cost": 76}
    text = page.path.read_text()
    assert "dollars_a_barrel" in text and "confidential" not in text


def test_a_pinned_run_stays_and_the_address_keeps_everything(page):
    page.open(AUSTERITY, fragment="#define=EconRecovery&set.Seed=0.3")
    page.press("Pin this run")
    page.press("Taxes")
    page.enter("Seed", "0.7")
    page.press("Remove the chart of trade_dollars")
    eventually(lambda: "show=" in page.driver.current_url)
    page.browser.open(page.path, "#" + page.driver.current_url.split("#")[1])
    rest = "g*_dollars,f*_dollars,h*_dollars"
    assert page.finals(1) == page.expected("-d", "Taxes", "--select", rest, "--set", "Seed=0.7")
    assert page.finals(2) == page.expected("-d", "EconRecovery", "--select", rest, "--set", "Seed=0.3")
    assert page.texts("#pins .plain") == ["EconRecovery, Seed = 0.3"]


def test_a_damaged_address_is_passed_over(page):
    page.open(AUSTERITY, fragment="#define=Gone&set.Seed=abc&set.Gone=1&view=x&runs=-1&pin=%%&show=Saved&show=Gone")
    assert page.finals() == page.expected("-d", "SeedEconomy", "--select", "Saved")
    assert "This run has no Gone" in page.find("#figures").text
    assert page.find("#unread").text.endswith("not used: define=Gone; set.Seed=abc; set.Gone=1; view=x; runs=-1; %%")


# Makes the page's worker count the modules that it loads, of which the first is the engine.
COUNT_MODULES = """
    const Original = Blob;
    const counter = `{ const Instance = WebAssembly.Instance, channel = new BroadcastChannel("modules");
        WebAssembly.Instance = function (...given) {
            const made = new Instance(...given);
            channel.postMessage(1);
            return made;
        }; }`;
    window.Blob = function (parts, options) {
        return new Original(options?.type === "text/javascript" ? [counter, ...parts] : parts, options);
    };
    window.modules = 0;
    window.counting = new BroadcastChannel("modules");
    counting.onmessage = () => modules++;
"""


@pytest.mark.parametrize("members, count, steps", [
    (Tangle(1, 5).members(), 1, 40_000), (Tangle(2, 400).members(), 1, 600), (Tangle(3, 40).members(), 7, 600),
    (Tangle(4, 40).members(), 131, 600), (calling_members(5, 600), 1, 600), (calling_members(6, 50), 37, 600),
], ids=range(6))
def test_compiled_equations_give_the_commands_bits(page, members, count, steps):
    script = page.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": COUNT_MODULES})
    page.open(f"""MODEL M {{ {CURVES} PROPERTY Shift 0.5 ~ UNIFORM(0, 1); CLASS C {{ PROPERTY Start 0; {members} }}; }};
                  DEFINE D M {{ SPEC DT 4 / {steps}; SPEC STOP 4; SPEC SAVE 1;
                                A = NEW C[{count}] SET Start = Shift + INDEX / {count}; }};""", "--select", "*.s3")
    page.driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
    page.enter("Shift", "0.25")
    page.press("Table")

    [row] = page.hector.rows("run", page.model, "--final", "--select", "*.s3", "--set", "Shift=0.25", "--engine",
                             "interpreter")
    [shown] = page.table("#final")
    assert len(shown) > 1 and shown == [float(value) for value in row.values()][:len(shown)]
    eventually(lambda: page.browser.run("return modules") > 1)


@in_each_browser
def test_the_picker_the_table_and_the_download(page):
    page.open(ROOT / "samples/production_line.hm", "--select", "Store.Sold", "--stop", "150")
    page.add("effort painter 2")
    page.enter("Worker.Pace", "3")
    csv = page.hector("run", page.model, "--select", "Painters[2].Effort,Store.Sold", "--stop", 150,
                      "--set", "Worker.Pace=3").stdout
    page.press("Table")
    assert page.table("#final") == [list(map(float, rows_of(csv)[-1].values()))]
    page.press("Later")
    assert page.table("#rows") == [list(map(float, row.values())) for row in rows_of(csv)[100:]]
    page.press("Download CSV")
    saved = page.browser.downloads / "Factory Month.csv"
    eventually(lambda: saved.exists() and saved.stat().st_size)
    assert saved.read_text() == csv


SHELVES = """MODEL Shop {
    DIMENSION Good FROM "goods.csv";
    DIMENSION Bin 1 TO 60;
    PROPERTY Pace[Good] 1, 2;
    PROPERTY Room[Bin] 1;
    STOCK Sold[Good] 0;
    RATE (Sold) Selling[Good] Pace;
    CLASS Till { PROPERTY Float[Good] 5; STOCK Cash[Good] Float * Good; };
};
DEFINE Week Shop { SPEC STOP 7; Front = NEW Till; };"""


def test_elements_have_sliders_and_can_be_picked(page):
    page.hector.write("goods.csv", "margin,good\n0.4321,Tea\n0.5,Dry Figs\n")
    page.open(SHELVES)
    assert "0.4321" not in page.path.read_text()
    assert page.texts("#inputs label") == ["Till.Float[Tea]", "Till.Float[Dry Figs]", "Pace[Tea]", "Pace[Dry Figs]"]

    page.enter("Pace[Dry Figs]", "3")
    page.enter("Till.Float[Dry Figs]", "4")
    assert page.finals() == {"time": 7, "Sold[Tea]": 7, "Sold[Dry Figs]": 21, "Selling[Tea]": 1, "Selling[Dry Figs]": 3,
                             "Front.Cash[Tea]": 5, "Front.Cash[Dry Figs]": 8}

    page.add("room 60")
    assert page.finals()["Room[60]"] == 1


def test_a_large_member_leaves_room_for_other_sliders(page):
    page.open("""DIMENSION Cell 1 TO 2000; SPEC STOP 2; PROPERTY Gain[Cell] 1 ~ UNIFORM(0, 2);
        PROPERTY Loss 0 ~ UNIFORM(0, 1); STOCK Heat[Cell] 0; RATE (Heat) Warming[Cell] Gain - Loss;""")
    assert page.texts("#inputs label")[48:] == ["Gain[49]", "Gain[50]", "Loss"]
    assert "51 of the 2001 inputs" in page.find("#inputs").text

    page.press("SimDec")
    assert "mean of Heat" in page.texts("#output option")


def test_the_picker_offers_an_instance_s_parts(page):
    page.open(ROOT / "samples/sick_leave.hm", "-d", "Wave", "--select", "Duration")
    page.add("Programmers[2].Missed.Total")
    last = rows_of(page.hector("run", page.model, "-d", "Wave", "--select", "Programmers[2].Missed.Total").stdout)[-1]
    shown = page.finals()["Programmers[2].Missed.Total [workhour]"]
    assert shown == pytest.approx(float(last["Programmers[2].Missed.Total"]))


def test_bands_and_simdec_come_from_the_commands_runs(page):
    page.open(AUSTERITY, "--select", "Circulating", fragment="#define=Taxes&set.Seed=0.3&view=bands&runs=100")
    options = [page.model, "-d", "Taxes", "--set", "Seed=0.3"]
    last = page.hector.rows("sample", *options, "--select", "Circulating", "--runs", 100, "--bands")[-1]
    median, low, high = (f"{float(last[level]):.6g}" for level in ("p50", "p025", "p975"))
    assert page.texts("#fans figcaption .note") == [f"Ends at {median}; 95% from {low} to {high}"]
    Select(page.find("#runs")).select_by_value("1000")
    page.press("SimDec")
    theirs = json.loads(page.hector("simdec", *options, "--output", "Circulating", "--runs", 1000, "--json").stdout)
    shown = {row[0]: float(row[2]) for row in page.table("#decomposition .scroller:nth-of-type(1)")}
    assert shown == pytest.approx(dict(zip(theirs["inputs"], theirs["combined"])), abs=0.0006)


def test_bands_draw_a_saved_fit_s_inputs_together(page):
    fit = {"define": "Base", "values": {"A": 2, "B": 8}, "draws": {"A": [1, 2, 6], "B": [9, 8, 4]}}
    model = """MODEL M { PROPERTY A 5 ~ UNIFORM(0, 99); PROPERTY B 1; PROC Product A * B; };
               DEFINE Base M { SPEC STOP 3; }; DEFINE Half EXTENDS Base { SET A = A / 2; };"""
    page.open(model, "--values", page.hector.write("fit.json", json.dumps(fit)), "--select", "Product",
              fragment="#define=Half&view=bands&runs=100")
    assert page.texts("#fans figcaption .note") == ["Ends at 8; 95% from 4.5 to 12"]
    assert "Each run draws A and B." in page.find("#varied").text

    page.enter("A", "4")
    assert page.texts("#fans figcaption .note") == ["Ends at 16; 95% from 8 to 18"]


def test_simdec_has_an_input_whose_distribution_reads_another(page):
    page.open("""PROPERTY A 1 ~ UNIFORM(1, 1.1); PROPERTY B 1 ~ UNIFORM(0, A); PROPERTY C 1 ~ UNIFORM(0, 2);
                 PROC Z B + C;""", "--select", "Z", fragment="#view=simdec&set.C=2")
    assert [row[0] for row in page.table("#decomposition .scroller:nth-of-type(1)")] == ["B", "A"]


def test_a_run_goes_on_to_its_until_or_says_that_it_did_not(page):
    job = "PROPERTY Size 250 ~ UNIFORM(100, 500); STOCK Done 0; RATE (Done) Work 1; SPEC UNTIL Done >= Size;"
    page.open(job, "--select", "Done")
    assert page.finals() == {"time": 250, "Done": 250}
    page.open(job, "--select", "Done", fragment="#view=bands&runs=100")
    last = page.hector.rows("sample", page.model, "--select", "Done", "--runs", 100, "--bands")[-1]
    assert page.texts("#fans figcaption .note")[0].startswith(f"Ends at {float(last['p50']):.6g};")

    page.open(job + "SPEC STOP 200;", "--select", "Done")
    assert "The run reached STOP unfinished" in " ".join(page.texts("svg text"))
    page.open(job + "SPEC STOP 200;", "--select", "Done", fragment="#view=bands&runs=100")
    assert "75 of the 100 runs" in " ".join(page.texts("#fans svg text"))


@pytest.mark.parametrize("view, missing",
                         [("bands", "up to 300 runs, for A.S"), ("simdec", "300 of the 1000 runs lack")])
def test_experiments_count_the_runs_that_they_leave_out(page, view, missing):
    """A Life below 1 fails, and one from there to 4 is over before the end."""
    page.open("""MODEL M { PROPERTY Life 2 ~ UNIFORM(0, 10); STOCK Root SQRT(Life - 1);
                           CLASS C { PROC S Root; ACTION Die WHEN TIME >= Life { REMOVE SELF; }; }; };
                 DEFINE D M { SPEC STOP 5; A = NEW C; };""", "--select", "A.S", fragment=f"#view={view}")
    notes = " ".join(page.texts("main svg text"))
    assert "100 of the 1000 runs of D failed" in notes and missing in notes


def test_a_run_without_a_stop_goes_on_in_every_view(page):
    page.open("""MODEL M { PROPERTY Goal 150 ~ CHOICE(150, 250); CLASS C { POSITION 1, 1; }; PROC T TIME; };
                 DEFINE Free M { SPEC UNTIL T >= Goal; SPACE 5, 5; A = NEW C; };
                 DEFINE Cut EXTENDS Free { SPEC STOP 20; };""", "--select", "T", fragment="#view=map")
    assert page.find("#frame").get_attribute("max") == "150"
    page.press("Uncertainty")
    assert page.texts("#fans figcaption .note")[0].endswith("95% from 150 to 250")
    page.press("Table")
    assert (page.table("#final"), page.texts("#final .note")) == ([[150, 150]], [])
    page.press("Cut")
    assert page.table("#final") == [[20, 20]] and "unfinished" in page.texts("#final .note")[0]


def test_bands_have_every_saved_time(page):
    page.open("""SPEC STOP 365; PROPERTY Rent 100 ~ UNIFORM(90, 110); PROC Paid IF(MOD(TIME, 30) = 1, Rent, 0);""",
              "--select", "Paid", fragment="#view=bands&runs=100")
    paths = page.browser.run("return [...document.querySelectorAll(given[0])].map((path) => path.getAttribute('d'))",
                             "#fans [fill-opacity], #fans [stroke-width='1.8']")
    assert len(paths) == 5
    rows = page.hector.rows("sample", page.model, "--select", "Paid", "--runs", 100, "--bands")
    median = [tuple(map(float, point.split())) for point in paths[-1].split("L")[1:]]
    (left, zero), (right, _), top = median[0], median[-1], min(y for _, y in median)
    assert [round(365 * (x - left) / (right - left)) for x, y in median if y == top] == list(range(1, 365, 30))
    for path, level in zip(paths, ["max", "p975", "p90", "p75"]):
        heights = [zero - float(point.split()[1]) for point in path[1:].split("L")]
        expected = float(rows[1][level]) / float(rows[1]["p50"]) * (zero - top)
        assert heights.count(pytest.approx(expected, abs=0.2)) == 13


def test_inputs_that_decide_the_structure_or_follow_others(page):
    page.open("""MODEL M { PROPERTY N 8 ~ CHOICE(8, 12); PROPERTY Size N / 2 ~ UNIFORM(0, 10);
                           CLASS C { STOCK S Size; }; PROC Total GROUPSUM([C], S); };
                 DEFINE D M { A = NEW C[N] };""", "--select", "Total,A[*].S")
    page.enter("N", "30")
    assert page.finals() == {"time": 100, "Total": 450, "A[*].S, mean of 30": 15}
    assert page.find("[name=Size]").get_property("value") == "15"
    page.enter("N", "2.5")
    assert "whole number" in page.texts("#failure")[0]
    page.press("Reset inputs")
    assert page.finals()["Total"] == 32
    page.enter("Size", "3")
    page.press("Uncertainty")
    assert page.texts("#fans h3") == ["Total", "mean of C.S"]
    assert page.texts("#fans figcaption .note")[0].endswith("95% from 24 to 36")


def test_the_map_follows_the_agents_through_time(page):
    page.open(ROOT / "samples/wolf_and_sheep.hm", "--stop", 12, fragment="#view=map&set.Wolf.Meal=9")
    rows = page.hector.rows("run", page.model, "--stop", 12, "--select", "Flock,Pack", "--set", "Wolf.Meal=9")
    page.press("Patch")
    for row in 9, 3:
        page.browser.run(f"slide('Time', {row}); await idle();")
        assert page.texts("#map text")[:2] == [f"Sheep ({rows[row]['Flock']})", f"Wolf ({rows[row]['Pack']})"]
    page.press("Play")
    eventually(lambda: page.texts("#play, #moment") == ["Play", "Time 12"])
    assert page.texts("#map text")[0] == f"Sheep ({rows[12]['Flock']})"


def test_the_map_draws_every_agent_and_ends_with_the_run(page):
    page.open(ROOT / "samples/segregation.hm", fragment="#view=map")
    assert page.find("#map").get_attribute("innerHTML").count("h0") == 2250
    assert "Lot (2500)" in page.texts("#map text")
    rows = page.hector.rows("run", page.model, "--select", "Restless")
    assert page.find("#frame").get_attribute("max") == str(len(rows) - 1) != "50"


POND = """MODEL Pond {{ CLASS Fish {{ POSITION 5, 5; }}; CLASS Pike EXTENDS Fish {{ }}; CLASS Fly {{ POSITION 2, 2; }};
    ACTION Hatch WHEN TRUE {{ NEW Fly; }}; }}; DEFINE D Pond {{ SPEC STOP 3; SPACE 10, 10; {} }};"""


def legend(page):
    return [text for text in page.texts("#map text") if text.endswith(")")]


def test_the_map_has_those_born_in_the_run_and_hides_each_class_alone(page):
    page.open(POND.format("F = NEW Fish; P = NEW Pike[2];"), fragment="#view=map&frame=3")
    assert legend(page) == ["Fish (1)", "Pike (2)", "Fly (3)"]
    page.press("Pike")
    assert legend(page) == ["Fish (1)", "Fly (3)"]
    page.press("Pike")
    page.press("Fish")
    assert legend(page) == ["Pike (2)", "Fly (3)"]


def test_a_model_with_only_the_born_opens_on_its_map(page):
    page.open(POND.format(""))
    assert not page.find("#to-charts").is_displayed()
    page.press("Play")
    eventually(lambda: page.texts("#play, #moment") == ["Play", "Time 3"])
    assert legend(page) == ["Fly (3)"]


def test_the_map_stops_where_the_run_does(page):
    page.open("""MODEL M { CLASS C { POSITION 1, 1; STOCK S 1; RATE (S) R SQRT(4.5 - TIME); }; };
                 DEFINE D M { SPACE 5, 5; A = NEW C[3] };""", fragment="#view=map&frame=50")
    assert page.find("#moment").text in ("Time 4", "Time 5") and ".R" in page.texts("#failure")[0]


@in_each_browser
def test_the_keyboard_alone(page):
    page.open("PROPERTY A 1 ~ UNIFORM(0, 2); PROPERTY B 5 ~ CHOICE(9, 5, 1); PROC C A + B;")
    for name in "AB":
        for _ in range(10):
            ActionChains(page.driver).send_keys(Keys.TAB).perform()
            if page.driver.switch_to.active_element.get_attribute("aria-label") == name:
                break
        ActionChains(page.driver).send_keys(Keys.ARROW_RIGHT * 3).perform()
    page.browser.settle()
    assert page.finals()["C"] == pytest.approx(1.03 + 9)


@in_each_browser
def test_a_phone_needs_no_sideways_scrolling(page):
    page.browser.resize(PHONE)
    page.open(AUSTERITY)
    assert page.browser.run("return [innerWidth, innerHeight]") == list(PHONE)
    assert page.find("figure svg").size["width"] <= page.find("figure").size["width"]
    for view in "Charts", "Table", "Uncertainty", "SimDec", "Loops", "Diagram":
        page.press(view)
        assert page.browser.run("return document.documentElement.scrollWidth") <= PHONE[0]
    assert "household_dollars" in page.texts("#diagram .canvas text")


# The least ratio of lightness between a text and what lies behind it, by WCAG 2, and the lightness of the page.
CONTRAST = """
    const lightness = (colour) => {
        const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
        const [red, green, blue] = colour.match(/[\\d.]+/g).map((part) => linear(part / 255));
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const behind = (element) => {
        if (element.matches("svg")) return getComputedStyle(element.querySelector("rect")).fill;
        const colour = getComputedStyle(element).backgroundColor;
        return colour.startsWith("rgba") ? behind(element.parentElement) : colour;
    };
    const ratios = [...document.querySelectorAll("svg text, h1, h3, p, label, button, th, td")].map((element) => {
        const { fill, color } = getComputedStyle(element);
        const pair = [element.matches("text") ? fill : color, behind(element)].map((one) => lightness(one) + 0.05);
        return Math.max(...pair) / Math.min(...pair);
    });
    return [Math.min(...ratios), lightness(behind(document.querySelector("figure svg")))];
"""


@in_each_browser
def test_the_page_and_its_charts_follow_the_readers_colour_scheme(page):
    page.open(AUSTERITY)
    for dark in False, True:
        page.browser.prefer_dark(dark)
        eventually(lambda: (page.browser.run(CONTRAST)[1] < 0.1) == dark)
        assert page.browser.run(CONTRAST)[0] >= 4.5


MOUNT = """
    const workers = new Set(), Original = Worker;
    window.Worker = class extends Original {
        constructor(address) { super(address); workers.add(this); }
        terminate() { super.terminate(); workers.delete(this); }
    };
    const [first, second] = given;
    const element = document.getElementById("app");
    const final = async () => (await idle(), element.querySelector("#finals tr:nth-child(2) td[title]").title);

    const app = mountApp(element, await unpackKit(), first, { fragment: "#set.A=5" });
    const seen = [await final()];
    app.load(second);
    seen.push(await final(), workers.size);
    app.dispose();
    return [...seen, workers.size, element.innerHTML];
"""


def test_an_app_is_mounted_given_another_model_and_disposed_of(page):
    manifests = []
    for factor in 2, 3:
        page.open(f"PROPERTY A 1; PROC B A * {factor};")
        manifests.append(json.loads(page.texts("#manifest")[0]))

    entry = 'export { mountApp } from "./mount"; export { unpackKit } from "./kit";'
    script = subprocess.check_output(["esbuild", "--bundle", "--global-name=parts", "--loader:.html=text"],
                                     input=entry, cwd=UNICODE.parent, text=True)
    seen = page.browser.run(script + "const { mountApp, unpackKit } = parts;" + MOUNT, *manifests)
    assert seen == ["10", "15", 1, 0, ""]


@pytest.mark.parametrize("frame", ['src="page.html"', 'src="page.html" sandbox="allow-scripts"', 'srcdoc="{}"'])
def test_in_a_frame_of_a_served_page(page, frame):
    page.open("SPEC STOP 3; PROPERTY A 2; STOCK S 1; RATE (S) R A;")
    page.hector.write("host.html", '<link rel="icon" href="data:,"><iframe width="900" height="600" '
                      + frame.format(html.escape(page.path.read_text())) + "></iframe>")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=page.hector.folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        page.driver.get(f"http://127.0.0.1:{server.server_port}/host.html")
        page.driver.switch_to.frame(0)
        page.browser.settle()
        server.shutdown()
    page.enter("A", "5")
    assert page.finals()["S"] == 1 + 3 * 5


def test_a_failed_run_shows_its_message_and_recovers(page):
    page.open("# A note.\nPROPERTY Limit 200;\nPROC Room SQRT(Limit - TIME);\n")
    page.enter("Limit", "3.5")
    assert page.failure() == "The run fails with Limit at 3.5. Room fails at time 4: it is not a number."
    assert page.texts("#failure details p")[0].startswith("In model.hm, line 3: look for")
    assert page.finals() == {} and "The run failed before its end." in page.texts("svg text")
    page.enter("Limit", "104")
    assert page.texts("#failure") == [""] and page.finals()["Room"] == 2


def test_endless_recursion_is_named_and_the_page_goes_on(page):
    page.open("FUNCTION Down(n) IF(n = 0, 0, 1 + Down(n - 1)); PROPERTY N 5; PROC Depth Down(N);")
    page.enter("N", "0.5")
    assert "too deeply" in page.texts("#failure")[0]
    page.enter("N", "100")
    assert page.finals()["Depth"] == 100


RECURSIVE = """FUNCTION Down(n) IF(n = 0, 0, 1 + Down(n - 1));
    MODEL M { PROPERTY N 5; PROPERTY A 1 ~ UNIFORM(0, 2); PROC Depth Down(N) + A;
              CLASS C { POSITION 1, 1; STATE Deep Depth > 3; }; };
    DEFINE D M { SPEC STOP 2; SPACE 5, 5; I = NEW C; };"""


@pytest.mark.parametrize("view", ["charts", "table", "map", "bands", "simdec"])
def test_a_run_that_traps_leaves_no_results(page, view):
    page.open(RECURSIVE, "--select", "Depth", "--vary", "N", fragment=f"#view={view}&runs=100")
    assert page.texts("main svg, main table")
    page.enter("N", "-1")
    assert "too deeply" in page.texts("#failure")[0]
    assert page.texts("main svg, main table") == []
    page.enter("N", "4")
    assert page.texts("#failure") == [""] and page.texts("main svg, main table")


FEES = """MODEL M { PROPERTY Fee 0; PROPERTY Share 0.3333; PROC Paid Fee + Share; };
    DEFINE Open M { SPEC STOP 1; }; DEFINE Licensed EXTENDS Open { SET Fee = 15; SET Share = 1; };"""


def test_an_input_that_is_put_back_follows_the_next_scenario(page):
    page.open(FEES, "--select", "Paid")
    for name in "Fee", "Share":
        page.find(f"[aria-label={name}]").send_keys(Keys.ARROW_RIGHT, Keys.ARROW_LEFT)
    page.press("Licensed")
    assert (page.box("Fee"), page.finals()["Paid"]) == ("15", 16)
    page.enter("Fee", "7")
    page.enter("Fee", "15")
    page.press("Open")
    assert page.finals()["Paid"] == 0.3333
    page.enter("Fee", "7")
    page.press("Licensed")
    assert page.finals()["Paid"] == 8
    page.browser.open(page.path, "#define=Open&set.Fee=0")
    page.press("Licensed")
    assert page.finals()["Paid"] == 16


def test_a_slider_put_back_between_its_notches_gives_the_models_value(page):
    page.open("PROPERTY A 0.3333 ~ UNIFORM(0, 1); PROC B A;")
    page.find("[aria-label=A]").send_keys(Keys.ARROW_RIGHT, Keys.ARROW_LEFT)
    page.browser.settle()
    assert page.finals()["B"] == 0.3333 and page.texts(".changed") == []


def test_a_slider_moves_by_the_step_of_its_range(page):
    page.open("# Range: [1, 2, 0.25]\nPROPERTY A 1.5;\nPROC B A;")
    for key, value in (Keys.ARROW_RIGHT, 1.75), (Keys.END, 2), (Keys.HOME, 1):
        page.find("[aria-label=A]").send_keys(key)
        page.browser.settle()
        assert page.finals()["B"] == value


def test_numbers_as_readers_type_them(page):
    page.open("PROPERTY A 4; PROC B A;")
    for text, value in ("2,5", 2.5), ("0,125", 0.125), (" −1e3 ", -1000), (".5", 0.5), ("45", 45):
        page.enter("A", text)
        assert (page.finals()["B"], page.texts(".input .complaint")) == (value, [""])
    page.find("[name=A]").send_keys(Keys.TAB)
    for text, fault in ("1,000", "could be 1 or 1000"), ("3x", "is not a number"), ("1.2.3", "is not a number"):
        page.enter("A", text)
        assert page.finals()["B"] == 45
        assert page.texts(".input .complaint") == [f"“{text}” {fault}. The run uses 45."]
        page.find("[name=A]").send_keys(Keys.TAB)
    page.press("Reset inputs")
    assert (page.box("A"), page.texts(".input .complaint")) == ("4", [""])
    page.browser.open(page.path, "#set.A=510000000000000")
    assert page.box("A") == "5.1e14"


def test_an_emptied_box_gives_the_models_value(page):
    page.open("PROPERTY A 4; PROC B A;", fragment="#set.A=9")
    for _ in range(2):
        page.enter("A", Keys.BACKSPACE)
        assert page.finals()["B"] == 4
        page.find("[name=A]").send_keys(Keys.TAB)
        assert page.box("A") == "4"


@pytest.mark.parametrize("view", ["charts", "table", "map", "bands", "simdec", "loops", "diagram"])
def test_an_input_follows_another_in_every_view(page, view):
    page.open("""MODEL M { PROPERTY N 8 ~ CHOICE(8, 12); PROPERTY Half N / 2 ~ UNIFORM(0, 10);
                           CLASS C { POSITION 1, 1; STOCK S Half; }; };
                 DEFINE D M { SPEC STOP 1; SPACE 5, 5; A = NEW C[N] };""", fragment=f"#view={view}&runs=100")
    assert page.box("Half") == "4"
    page.enter("N", "6")
    assert page.box("Half") == "3"
    page.enter("N", "2.5")
    assert page.box("Half") == ""


def test_an_input_that_follows_another_can_be_given_its_earlier_value(page):
    page.open("PROPERTY N 8 ~ UNIFORM(0, 20); PROPERTY Half N / 2 ~ UNIFORM(0, 10); PROC B Half;")
    page.enter("Half", "1")
    page.enter("N", "20")
    page.enter("Half", "4")
    assert page.finals()["B"] == 4


def test_a_removed_agent_has_no_final_value(page):
    page.open("""MODEL M { CLASS C { PROPERTY Life 2; STOCK S 7; ACTION Die WHEN TIME >= Life { REMOVE SELF; }; }; };
                 DEFINE D M { SPEC STOP 5; A = NEW C; B = NEW C SET Life = 9; };""", "--select", "*.S")
    assert page.finals() == {"time": 5, "A.S": "", "B.S": 7}


def test_a_long_run_is_abandoned_for_the_next(page):
    page.open("""MODEL M { CLASS C { STOCK S 1; RATE (S) R SIN(S + TIME); }; PROC T TIME; };
        DEFINE Short M { SPEC STOP 3; A = NEW C[2] };
        DEFINE Endless M { SPEC STOP 1e8; SPEC SAVE 1e6; A = NEW C[10000] };""", "--select", "T,A[1].S")
    page.driver.find_element("xpath", "//button[.='Endless']").click()
    eventually(lambda: page.find("#progress").get_property("value") > 0)
    assert page.find("#view").get_attribute("aria-busy") == "true"
    page.press("Short")
    assert page.finals() == page.expected("-d", "Short", "--select", "T,A[1].S")


def test_markup_stays_text(page):
    markup = "</script><!--<b id=made>&amp;"
    page.open(f"""# {markup}
        MODEL "{markup}" {{
            # {markup}
            PROPERTY "p{markup}" 1 ~ UNIFORM(0, 2);
            CLASS "c{markup}" {{
                # {markup}
                STOCK "s{markup}" LN("p{markup}");
            }};
        }};
        # {markup}
        DEFINE "d{markup}" "{markup}" {{ "i{markup}" = NEW "c{markup}" "j{markup}" = NEW "c{markup}" }};""")
    assert page.driver.title == markup
    assert page.texts("h1, #introduction p, #about p, .input .note, figcaption .note") == [markup] * 5
    assert page.texts("svg text")[0].startswith("i</script><!--<b id=made")
    page.press("Pin this run")
    for view in page.texts("nav button:not([hidden])"):
        page.press(view)
        assert page.texts("#made") == []
    page.press("Charts")
    page.enter(f"p{markup}", "0")
    assert markup in page.texts("#failure")[0] and page.texts("#made") == []


def test_names_in_any_script_and_tables_as_saved(page):
    page.hector.write("data/villes.csv", "\ufeffname;Größe;secret\r\nİzmir;1,250;0,5\r\nΟΔΟΣ;2,000;1,5\r\nTotal;;2\r\n")
    page.hector.write("data/more.csv", "name;Größe\nZürich;1,5\nᏣᎳᎩ;2\n")
    page.hector.write("data/last/more.csv", "name,Größe\n東京,7\n")
    page.open("""MODEL M { CLASS Ville { PROPERTY GRÖSSE 1; STOCK Население größe;
                                         RATE (население) Рост NORMAL(0, 1); }; };
        DEFINE D M { A = NEW Ville FROM "data/villes.csv" IGNORE secret;
                     B = NEW Ville FROM "data/more.csv" C = NEW Ville FROM "data/last/more.csv" };
        """.encode() + b"# caf\xe9\n")
    assert len(page.finals()) == 1 + 5 * 2
    assert page.finals() == page.expected()


def test_an_imported_model(page):
    page.open(page.hector.write("tub.mdl", """{UTF-8}
        Water level = INTEG(-Water level / Drain time, 100) ~ l ~ What is left. |
        Drain time = 4 ~ min ~ |
        INITIAL TIME = 0 ~~| FINAL TIME = 2 ~~| TIME STEP = 1 ~~| SAVEPER = 1 ~~|"""), "--select", "Water level")
    page.enter("Drain time", "2")
    assert page.finals() == {"time": 2, "Water level": 25}
    assert "What is left." in page.texts("figcaption .note")[0]


@pytest.mark.parametrize("loosely", [False, True])
def test_the_browser_folds_every_character_as_utf8proc_does(browsers, needs_kit, loosely):
    utf8proc = ctypes.CDLL(ctypes.util.find_library("utf8proc"))
    codes = [code for code in range(1, 0x20000) if utf8proc.utf8proc_category(code) not in (0, 28, 29)]
    text, folded = "\n".join(map(chr, codes)).encode(), ctypes.c_char_p()
    stable, compose, ignore, casefold, lump = (1 << bit for bit in (1, 3, 5, 10, 12))
    options = stable | compose | casefold | (ignore | lump) * loosely
    utf8proc.utf8proc_map(text, ctypes.c_ssize_t(len(text)), ctypes.byref(folded), options)
    script = subprocess.check_output(["esbuild", "--bundle", "--global-name=unicode", UNICODE], text=True)
    chromium = browsers("chromium")
    chromium.driver.get("about:blank")
    ours = chromium.run(script + "return unicode.fold(...given)", text.decode(), loosely)
    theirs = folded.value.decode().split("\n")
    assert [(a, b) for a, b in zip(ours.split("\n"), theirs, strict=True) if a != b] == []


@pytest.mark.parametrize("view", ["charts", "table", "map", "bands", "simdec", "loops"])
def test_every_view_reports_a_distribution_that_another_input_makes_invalid(page, view):
    page.open("""MODEL M { PROPERTY Top 2 ~ UNIFORM(1, 3); PROPERTY K 0.5 ~ UNIFORM(0, Top);
                           CLASS C { POSITION 1, 1; STOCK S K; }; };
                 DEFINE D M { SPEC STOP 1; SPACE 5, 5; A = NEW C };""", fragment=f"#view={view}&runs=1000")
    assert page.texts("#failure") == [""]
    page.enter("Top", "-1")
    assert ", for K" in page.texts("#failure")[0]
    page.enter("Top", "1")
    assert page.texts("#failure") == [""]


def test_a_long_table_with_dates(page):
    page.hector.write("d.csv", "day,region,sold,note\n01/03/2025,North,$3,late\n01/01/2025,North,$1,\n"
                               "01/02/2025,South,NA,\n01/01/2025,South,$10,\n01/03/2025,South,$30,\n")
    page.open('SPEC TIMEUNIT month; SPEC STARTDATE "2025-01-01"; SPEC STOP 2; DIMENSION Region North, South;'
              'DATA Sold[Region] FROM "d.csv" DATES DMY; PROC All GROUPSUM(Region, Sold);', "--select", "All")
    assert any("Feb" in label for label in page.texts("svg text"))
    page.press("Table")
    assert page.table("#final") == [[2, "2025-03-01", 33]]
