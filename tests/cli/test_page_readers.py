"""What a reader of a published page is told and can find: failures, search, long work, and a phone's screen."""

import json

import pytest

from command import ROOT
from reader import LAPTOP, PHONE, Keys, eventually, in_each_browser

AUSTERITY = ROOT / "samples/austerity.hm"
TEACUP = """SPEC STOP 2; PROPERTY Room 70; PROPERTY "Cooling Time" 10; STOCK Tea 180;
    RATE (Tea, SINK) Loss (Tea - Room) / "Cooling Time";"""


def focused(page):
    return page.browser.run("const one = document.activeElement; return one.ariaLabel ?? (one.id || one.textContent)")


@in_each_browser
def test_a_failure_names_the_input_and_offers_to_put_it_back(page):
    page.open(TEACUP + "".join(f"PROC P{i} Room;" for i in range(8)), "--select", "Tea,P*")
    page.enter("Room", "80")
    page.enter("Cooling Time", "0")
    page.enter("Room", "60")
    assert page.failure() == "The run fails with Cooling Time at 0. Loss fails at time 0: it is infinite."
    assert page.texts(".blamed label") == ["Cooling Time"] and page.finals() == {}

    page.find("#failure button").send_keys(Keys.ENTER)
    page.browser.settle()
    assert (page.failure(), page.box("Cooling Time"), focused(page)) == ("", "10", "view")
    assert page.finals()["Tea"] == pytest.approx(60 + 120 * 0.9 ** 2)


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_a_failure_stays_in_sight(page, size):
    page.browser.resize(size)
    page.open("PROPERTY End 200;" + "".join(f"PROC P{i} SQRT(End - TIME);" for i in range(8)), "--select", "P*")
    page.browser.run("scrollTo(0, 600); slide('End', 50); await idle();")
    assert page.browser.run("return scrollY") > 500 and page.is_in_sight("#failure button")


def test_a_pin_that_fails_and_a_model_that_fails_by_itself(page):
    page.open(TEACUP, fragment="#pin=set.Cooling%2BTime%3D0")
    assert page.failure().startswith("Pin 1 fails. Loss") and page.finals(2)["Tea"] == "failed"
    page.press("Remove this pin")
    assert page.failure() == "" and page.texts("#pins li") == []

    page.open("PROPERTY A 1; PROC B A / (3 - TIME);")
    page.enter("A", "2")
    assert page.failure().startswith("The run fails. B") and page.texts("#failure button") == []


def test_a_link_may_spell_names_otherwise(page):
    page.open(TEACUP, fragment='#Set.cooling_time=2&set."ROOM"=80&View=Table&show=tea&colour=red')
    assert page.table("#final") == [[2, 80 + 100 / 4]]
    assert page.find("#unread").text.endswith("not used: colour=red")


LARGE = "SPEC STOP 1;" + "".join(
    f"\n# ---- Sector {sector} ----\n\n" + "".join(f'PROPERTY "Gain {sector} {i}" {i};' for i in range(10))
    for sector in "ABC") + "".join(f"PROC Filler{i} {i};" for i in range(60)) + """
    # How warm the air is.
    PROC "Température de l'air" "Gain B 3" * 2;
    PROC "Change of air pressure" 7;"""


@in_each_browser
def test_a_large_model_by_the_keyboard(page):
    page.open(LARGE, "--select", "Filler0")
    assert page.texts("#inputs summary span") == ["Sector A", "Sector B", "Sector C"]

    # A closed group is one stop.
    page.keys(Keys.TAB * 4, "3 gain sector b")
    assert page.texts("#inputs .input:not([hidden]) label") == ["Gain B 3"]
    page.keys(Keys.TAB, Keys.TAB, Keys.END)
    assert (focused(page), page.texts("#inputs .has-changes small")) == ("Gain B 3", ["1 changed"])

    page.find("#to-results").send_keys(Keys.ENTER)
    page.keys(Keys.TAB)
    assert focused(page) == "to-charts"

    page.find("#find").send_keys("AIR temper")
    assert page.texts("#found span") == ["Température de l'air"]
    page.keys(Keys.ENTER, "air", Keys.ARROW_DOWN, Keys.ENTER)
    assert page.finals() == {"time": 1, "Change of air pressure": 7, "Température de l'air": 12, "Filler0": 0}


def test_search_reads_descriptions_and_takes_patterns(page):
    page.open(LARGE, "--select", "Filler0")
    page.find("#find").click()
    assert len(page.texts("#found li")) == 50 and "more" in page.find("#found-hint").text
    page.keys("warm")
    page.find("#found li").click()
    page.add("Filler5*")
    assert len(page.finals()) == 3 + 11
    page.add("nowhere")
    assert page.find("#found-hint").text == "No variable has these words."


@in_each_browser
def test_a_phone_opens_on_a_chart_and_a_slider(page):
    page.browser.resize(PHONE)
    page.open(AUSTERITY)
    assert page.is_in_sight("figure svg") and page.is_in_sight("[type=range]")
    page.press("Inputs")
    assert not page.find("[type=range]").is_displayed()

    folded = page.find("#introduction").size["height"]
    page.press("More")
    assert page.find("#introduction").size["height"] > 2 * folded


SUM = "SPEC STOP 1; PROPERTY A 1 ~ UNIFORM(0, 2); PROPERTY B 1 ~ UNIFORM(0, 200); PROC Sum A + B; PROC Twice 2 * A;"


def test_experiments_compare_the_pins_and_take_any_variable(page):
    page.open(SUM, "--select", "Sum", fragment="#view=bands&set.B=10&pin=set.B%3D50")
    ends = [[float(word.strip(";")) for word in text.split()[-6:] if word[-1] in "0123456789;"]
            for text in page.texts("#fans figcaption .note")]
    assert ends == [pytest.approx([shift + 1, shift + 0.05, shift + 1.95], abs=0.01) for shift in (10, 50)]

    page.press("Reset inputs")
    page.press("SimDec")
    assert page.texts("#decomposition h3") == [f"{run}: What drives Sum, from 1000 runs" for run in ("Now", "Pin 1")]
    assert page.texts("#decomposition th")[:4] == ["Input", "Alone", "Combined with others", "Verdict"]
    assert [row[0] for row in page.table("#decomposition")] == ["B", "A", "A"]
    page.add("twice")
    assert page.table("#decomposition")[0][0] == "A" and page.texts("#output option") == ["Twice", "Sum"]

    page.enter("A", "0.5")
    page.enter("B", "5")
    assert page.failure().startswith("No input is left to draw;") and page.texts("#failure button") == []


@in_each_browser
def test_long_work_is_estimated_and_can_be_stopped(page):
    """Its 2e13 sines would take any machine hours."""
    page.open("""MODEL M { PROPERTY K 1 ~ UNIFORM(1, 2); CLASS C { STOCK S 1; RATE (S) R SIN(K * S + TIME); }; };
        DEFINE D M { SPEC STOP 2e6; SPEC SAVE 1e6; A = NEW C[100]; };""",
              "--select", "A[1].S", fragment="#view=bands&runs=100000")
    assert page.find("#paused p").text.startswith("100,000 runs would take about ")
    assert page.texts("#paused button") == ["Start", "Make 1,000 runs instead"]

    page.find("#paused button").click()
    eventually(lambda: page.find("#time-left").text.endswith(" left"))
    assert page.texts("#paused p") == []
    page.press("Stop")
    assert (page.texts("#paused p"), focused(page)) == (["Stopped."], "Start again")


@in_each_browser
def test_loops_follow_the_inputs(page):
    """Each loop's share is its rate over the sum of both."""
    page.open("""SPEC STOP 5; PROPERTY Birth 0.3; PROPERTY Death 0.1; PROC Apart TIME; STOCK Herd 10;
        RATE (Herd) Births Herd * Birth; RATE (Herd, SINK) Deaths Herd * Death;""", fragment="#view=loops")
    assert page.texts(".rings h3") == ["R1: reinforcing, 75% on average", "B1: balancing, 25% on average"]
    page.enter("Death", "1.2")
    assert page.table("#loops") == [["0 to 5", "B1 (80%) dominates"]]

    page.add("apart")
    assert page.texts("#loops p") == ["No feedback loop moves Apart in this run."]
    page.press("Show all loops")
    page.enter("Death", "0.3")
    assert "at rest" in page.find("#loops").text and "--" not in page.find("#loops").text


def test_observations_are_dots_on_the_line_that_they_match(page):
    page.hector.write("seen.csv", "time,Level\n0,0\n4,8\n10,20\n")
    page.open("SPEC STOP 10; PROPERTY K 2 ~ UNIFORM(1, 3); PROC Other 1; PROC Level K * TIME;", "--data", "seen.csv")
    paths = "return [...document.querySelectorAll(given[0] + ' svg path')].map((path) => path.getAttribute('d'))"
    *_, line, dots = page.browser.run(paths, "#figures")
    places = line.split("L")[1:]
    assert {dot.split("h")[0] for dot in dots.split("M")[1:]} == {places[time] for time in (0, 4, 10)}

    page.press("Uncertainty")
    assert "observed" in page.texts("#fans text") and page.browser.run(paths, "#fans")[-1].count("M") == 3


@in_each_browser
def test_scenarios_name_the_runs_and_data_that_run_out_are_noted(page):
    page.hector.write("rain.csv", "time,Rain\n0,1\n4,2\n")
    page.open("""MODEL M { DIMENSION D a, b, c, d, e, f, g, h; DATA Rain FROM "rain.csv"; PROPERTY K 1000000;
                           PROC Cost K * Rain; PROC Wet[D] D * Rain; };
                 DEFINE Short M { SPEC STOP 4; }; DEFINE Long M { SPEC STOP 9; };""", "--select", "Cost,Wet")
    page.press("Short")
    assert not page.find("#held").is_displayed()
    page.press("Pin this run")
    page.press("Long")
    assert page.find("#held").text == "Beyond the data: Rain keeps its last value after 4."
    assert page.texts("#finals th") == ["Variable", "Long", "Short"]
    assert page.texts("#figures figcaption > span") == ["2000000"]
    assert page.texts("#figures .thousands") == ["000", "000"]
    assert set("abcdefgh") <= set(page.texts("#figures text"))


def test_the_browser_reports_a_pages_errors(page):
    """Every other test relies on this, to see that there were none."""
    page.open(TEACUP)
    script = json.dumps("throw new Error('on purpose')")
    page.browser.run(f"document.body.append(Object.assign(document.createElement('script'), {{ text: {script} }}))")
    assert ["on purpose" in error for error in page.browser.errors()] == [True]
