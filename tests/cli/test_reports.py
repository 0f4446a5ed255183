"""Reports and charts are fit to send to a client: what their headings say, and how a browser lays them out."""

import re
from xml.etree import ElementTree

import pytest

MODEL = """UNIT person;
MODEL Outbreak {
    PROPERTY Contacts [1/day] 0.5 ~ TRIANGULAR(0.25, 0.5, 0.75);
    PROPERTY Duration [day] 4 ~ UNIFORM(3, 5);
    PROPERTY Population [person] 9998;
    STOCK "Healthy people who have not yet met anybody ill" [person] Population - {5 person};
    STOCK Ill [person] 5;
    RATE ("Healthy people who have not yet met anybody ill", Ill) Infection_by_meeting_somebody_who_is_ill
        Contacts * Ill * "Healthy people who have not yet met anybody ill" / Population;
    RATE (Ill, SINK) Recovery Ill / Duration;
};
DEFINE Usual Outbreak { SPEC TIMEUNIT day; SPEC STOP 60; CHECK ALWAYS Ill < {2500 person}; };
DEFINE Careful EXTENDS Usual { SET Population = 9997; };
"""
FILE = "private/flu.hm"
ONE = f"{FILE} -d Usual"
CALLS = {
    "run": f"run {FILE} -d Usual -d Careful",
    "summary": f"sample {FILE} -d Usual -d Careful --runs 40 --summary",
    "bands": f"sample {FILE} -d Usual -d Careful --runs 40 --bands",
    "versus": f"sample {FILE} -d Careful --versus Usual --runs 40 --summary",
    "sweep": f"sweep {ONE} --over Contacts=0.2:0.8:5 --over Duration=3:5:20 --select Ill",
    "simdec": f"simdec {ONE} --output Ill --runs 300",
    "optimize": f"optimize {ONE} --maximize Ill --vary Contacts=0.1:1 --starts 1 --search local",
    "calibrate": f"calibrate {ONE} --data private/seen.csv --vary Contacts=0.1:1 --starts 1 --search local",
    "loops": f"loops {ONE}",
    "explain": f"explain {ONE} Ill --depth 4",
    "diff": f"diff private/old/flu.hm {FILE} -d Usual",
}
DRAWN = "Contacts [1/day] ~ triangular (min 0.25, mode 0.5, max 0.75); Duration [day] ~ uniform (min 3, max 5)"
TITLE = "<b>Winter</b> & spring: what the outbreak asks of the hospital's wards"


@pytest.fixture
def report(hector):
    """Makes a report, and returns its path."""
    hector.write(FILE, MODEL)
    hector.write("private/old/flu.hm", MODEL.replace("] 0.5 ~", "] 0.7 ~"))
    hector.write("private/seen.csv", "time,Ill\n0,5\n10,50\n20,380\n30,1400\n40,1050\n")

    def make(name, kind, *options):
        hector(*CALLS[name].split(), *options, "-o", f"out.{kind}", status=int(name == "diff"))
        return hector.folder / f"out.{kind}"

    return make


def facts_of(page):
    return dict(re.findall("<dt>(.*?)</dt> <dd>(.*?)</dd>", page.read_text()))


def texts_of(picture):
    return [text.text for text in ElementTree.parse(picture).iterfind(".//{*}text")]


# ---- What they say


@pytest.mark.parametrize("name", CALLS)
def test_a_page_says_what_its_results_are_of(report, name):
    page = report(name, "html")
    facts, text = facts_of(page), page.read_text()
    assert facts["Model"] == "Outbreak" and "Usual" in facts["Scenario"] and facts["Time"] == "0 to 60 [day]"
    assert facts.get("Drawn inputs") == (DRAWN if name in ("summary", "bands", "versus", "simdec") else None)
    assert "person" in text and "private" not in text
    assert not re.search("<script|src=|href=\"[^#]|url\\(", text)

    [heading] = re.findall("<h1>(.*?)</h1>", text)
    assert text.split("<body>")[1].count(f">{heading}<") == 1
    keys = {"define", "name", "sd", "p05", "p025", "min", "max", "low", "high", "first_order", "r2", "rmse"}
    assert not keys & set(re.findall("<th[^>]*>(.*?)</th>", text))


@pytest.mark.parametrize("name", [name for name in CALLS if name != "diff"])
def test_a_picture_has_the_same_heading_under_its_title(report, name):
    [subject] = re.findall("<h1>(.*?)</h1>", report(name, "html").read_text())
    said = " ".join(texts_of(report(name, "svg", "--title", TITLE)))
    assert said.startswith(f"{TITLE} {subject} Model: Outbreak") and "Time: 0 to 60 [day]" in said
    assert "private" not in said


def test_a_heading_has_what_the_options_changed(report, hector):
    hector.write("private/fit.json", '{"values": {"Duration": 4.123456789012345}}')
    facts = facts_of(report("run", "html", "--values", "private/fit.json", "--set", "Contacts=0.4", "--dt", "0.5"))
    assert (facts["Fitted"], facts["Changed"]) == ("Duration = 4.12346", "Contacts = 0.4; DT = 0.5")
    assert facts["Scenario"] == "Usual; Careful"
    assert facts_of(report("sweep", "html"))["Varied inputs"] == (
        "Contacts [1/day] = 0.2, 0.35, 0.5, 0.65, 0.8; Duration [day] = 20 values from 3 to 5")


@pytest.mark.parametrize("specs, time", [
    ('SPEC TIMEUNIT day; SPEC STARTDATE "2025-10-01"; SPEC STOP 31;', "2025-10-01 to 2025-11-01"),
    ("SPEC UNTIL TIME > 3;", "from 0 until the run is finished"),
    ("SPEC STOP 9; SPEC UNTIL TIME > 3;", "0 to 9, or until the run is finished"),
])
def test_the_time_of_a_sample(hector, specs, time):
    hector.write("m.hm", f"{specs} PROPERTY A 1 ~ UNIFORM(0, 1); PROC B A;")
    hector("sample", "m.hm", "--runs", 5, "--summary", "-o", "out.html")
    assert facts_of(hector.folder / "out.html")["Time"] == time


def test_inputs_that_the_heading_has_no_room_for_are_listed_at_the_end(hector):
    hector.write("m.hm", "SPEC STOP 1; PROC B 1;" + "".join(f"PROPERTY A{i} 1 ~ UNIFORM(0, 2);" for i in range(30)))
    hector("sample", "m.hm", "--runs", 5, "-o", "out.html")
    *shown, rest = facts_of(hector.folder / "out.html")["Drawn inputs"].split("; ")
    assert rest == f"and {30 - len(shown)} more"
    assert re.findall("<li>(.*?) ~", (hector.folder / "out.html").read_text()) == [f"A{i}" for i in range(30)]


def test_another_tools_model_has_its_name_and_its_units(hector):
    controls = {"INITIAL TIME": 2020, "FINAL TIME": 2020.5, "TIME STEP": 0.25, "SAVEPER": 0.25}
    hector.write("private/Tea cup.mdl", "Heat = INTEG(-1, 90) ~ joule ~|\n" + "".join(
        f"{name} = {value} ~ Year ~|\n" for name, value in controls.items()))
    for call in (["run"], ["sample", "--runs", 3, "--bands"]):
        hector(*call, "private/Tea cup.mdl", "--select", "Heat", "-o", "out.html")
        text = (hector.folder / "out.html").read_text()
        assert facts_of(hector.folder / "out.html") == {"Model": "Tea cup", "Time": "2020 to 2020.5 [Year]"}
        assert ">Heat [joule]</td>" in text and "private" not in text
    assert re.findall('data-header="Time">(.*?)<', text) == ["2020", "2020.25", "2020.5"]


def test_a_fits_bounds_are_not_taken_for_its_interval(report):
    page = report("calibrate", "html")
    cells = dict(re.findall('data-header="(.*?)">(.*?)<', page.read_text()))
    assert (cells["Least allowed"], cells["Most allowed"]) == ("0.1", "1")
    assert 0.1 < float(cells["90% interval from"]) < float(cells["Best value"]) < float(cells["90% interval to"]) < 1


def array_of(size):
    """Element i of Level is i at all times."""
    elements = ", ".join(f"e{i}" for i in range(1, size + 1))
    return f"DIMENSION D {elements}; SPEC STOP 4; PROPERTY Gain 1; PROC Level[D] Gain * D; PROC Twice[D] 2 * Level;"


def heights_of(picture):
    return {text.text: float(text.get("y")) for text in ElementTree.parse(picture).iterfind(".//{*}text")}


def test_a_dozen_elements_are_named_at_their_lines_ends(hector):
    hector.write("m.hm", array_of(12) + "PROC Crowded[D] IF(D = 12, 1000, D);")
    hector("run", "m.hm", "--select", "Crowded", "-o", "out.svg")
    heights = heights_of(hector.folder / "out.svg")
    assert all(heights[f"e{i}"] - heights[f"e{i + 1}"] > 12 for i in range(1, 12))
    assert heights["e1"] <= heights["time"] - 30


def test_elements_that_are_named_one_by_one_are_not_taken_together(hector):
    hector.write("m.hm", array_of(40))
    named = ",".join(f"Level[e{i}]" for i in range(1, 31))
    hector("run", "m.hm", "--select", named, "--select", "Twice", "-o", "out.svg")
    texts = texts_of(hector.folder / "out.svg")
    assert {f"e{i}" for i in range(1, 31)} <= set(texts) and "e31" not in texts
    assert any(text.startswith("Twice[*]: mean of 40") for text in texts)


def test_an_observed_element_has_a_chart_of_its_own(hector):
    hector.write("m.hm", array_of(12))
    hector.write("seen.csv", "time,Level[e3],Level[e9]\n1,3,9\n2,3,9\n")
    hector("run", "m.hm", "--select", "Level", "--data", "seen.csv", "-o", "out.svg")
    texts = texts_of(hector.folder / "out.svg")
    assert [text for text in texts if text.startswith("Level[")] == ["Level[*]", "Level[e3]", "Level[e9]"]
    assert texts.count("observed") == 2 and "e4" in texts and "e3" not in texts


def test_a_fit_starts_with_its_values_and_shows_every_variable(hector):
    hector.write("m.hm", array_of(30))
    series = {f"Level[e{i}]": 3 * i for i in range(1, 31)} | {"Twice[e7]": 42}
    rows = [",".join([str(time), *(str(value + error) for value in series.values())])
            for time, error in [(1, 1), (2, -1)]]
    hector.write("seen.csv", "\n".join([",".join(["time", *series]), *rows]))
    for kind in ["html", "svg"]:
        hector("calibrate", "m.hm", "--data", "seen.csv", "--vary", "Gain=1:5", "--starts", 1, "-o", f"out.{kind}")

    page = (hector.folder / "out.html").read_text()
    assert page.index("Best value") < page.index("<svg") and "Of the 31 series, 24 are shown" in page
    texts = texts_of(hector.folder / "out.svg")
    assert "Twice[e7]" in texts and "Best values: Gain = 3" in " ".join(texts)


@pytest.mark.parametrize("times, fact", [
    ((0, 10), None),
    ((0, 4), "Rain keeps its last value after 4"),
    ((2, 4), "Rain keeps its first value before 2, and keeps its last value after 4"),
])
def test_a_report_says_where_the_data_run_out(hector, times, fact):
    hector.write("m.hm", 'SPEC STOP 10; DATA Rain FROM "rain.csv"; PROPERTY A 1 ~ UNIFORM(1, 2); PROC Wet A * Rain;')
    hector.write("rain.csv", "time,Rain\n%d,1\n%d,2\n" % times)
    for command in [["run"], ["sample", "--runs", 10, "--bands"]]:
        hector(*command, "m.hm", "-o", "out.html")
        assert facts_of(hector.folder / "out.html").get("Beyond the data") == fact


def test_compared_histograms_share_an_axis_and_keep_their_colours(hector):
    hector.write("m.hm", """MODEL M { PROPERTY A 1 ~ UNIFORM(1, 2); PROPERTY K 0; PROC Y A + K * A; };
        DEFINE Base M { SPEC STOP 1; }; DEFINE Low EXTENDS Base { SET K = 100; };
        DEFINE High EXTENDS Base { SET K = 400; };""")
    hector("sample", "m.hm", "-d", "Low,High", "--versus", "Base", "--select", "Y", "--runs", 50, "--summary",
           "-o", "out.svg")
    picture = hector.folder / "out.svg"
    assert texts_of(picture).count("200") == texts_of(picture).count("600") == 2
    assert re.findall('fill="#(\\w+)" stroke="none"', picture.read_text()) == ["d55e00", "009e73"]


@pytest.mark.parametrize("tied", [False, True])
def test_simdec_names_correlated_inputs(hector, tied):
    # Over a full grid a and c are independent and equally spread, so a and -a - c have a correlation of -1 / sqrt(2).
    rows = [(a, -a - c if tied else c) for a in range(32) for c in range(32)]
    hector.write("t.csv", "a,b,y\n" + "".join(f"{a},{b},{a - b}\n" for a, b in rows))
    hector("simdec", "t.csv", "--output", "y", "-o", "out.html")
    page = (hector.folder / "out.html").read_text()
    assert re.findall(r"correlated: [ab] with [ab] \((.*?)\)", page) == (["-0.71"] if tied else [])


def test_a_reviews_errors_name_files_without_their_folders(report, hector):
    hector.write("private/old/flu.hm", MODEL.replace("Ill / Duration", "Ill / Unknown"))
    hector(*CALLS["diff"].split(), "-o", "out.html", status=1)
    text = (hector.folder / "out.html").read_text()
    assert "(before) flu.hm:10:" in text and "private" not in text


@pytest.mark.parametrize("name", CALLS)
def test_a_title_needs_somewhere_to_stand(report, hector, name):
    assert "--title heads a" in hector(*CALLS[name].split(), "--title", "T", status=2).stderr


def test_only_a_picture_takes_a_width(report, hector):
    assert ElementTree.parse(report("bands", "svg", "--width", 360)).getroot().get("width") == "360"
    assert "--width is for" in hector(*CALLS["run"].split(), "--width", 360, "-o", "x.html", status=2).stderr
    assert "from 280" in hector(*CALLS["run"].split(), "--width", 9, "-o", "x.svg", status=2).stderr


# ---- How they look

MEASURE = """
    const shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.getClientRects().length);
    const box = (one) => one.getBoundingClientRect();
    const letters = shown("svg text");
    const outside = (inner, outer) => box(inner).left < box(outer).left - 1 || box(inner).right > box(outer).right + 1;
    const page = document.documentElement;
    const scale = given[0] / page.clientWidth;
    const size = (text) => Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b) * scale *
        parseFloat(getComputedStyle(text).fontSize);
    return {
        smallest: Math.min(...letters.map(size)),
        cut: [...letters.filter((text) => outside(text, text.ownerSVGElement)),
              ...shown("html, .table, td, pre").filter((one) => one.scrollWidth > one.clientWidth + 1)]
            .map((one) => one.textContent.slice(-60)),
        shortened: letters.map((text) => text.textContent).filter((text) => text.includes("…")),
        chart_ends: box(shown("svg [d]").find((path) => box(path).width > 100)).bottom,
        table_ends: shown("table").map(box)[0]?.bottom,
        ink: getComputedStyle(letters[0]).fill,
        paper: getComputedStyle(shown("svg > rect")[0]).fill,
        ground: getComputedStyle(document.body ?? page).backgroundColor,
        cards: shown("td").some((cell) => getComputedStyle(cell).display !== "table-cell"),
        heading: document.querySelector("h1")?.textContent,
    };"""


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


@pytest.fixture
def browser(browsers):
    chromium = browsers("chromium")
    yield chromium
    chromium.reset()

    # Other tests share the browser, and judge their pages by its logs.
    chromium.driver.get_log("performance")
    assert chromium.errors() == []


@pytest.mark.parametrize("name", CALLS)
def test_a_page_suits_a_laptop_a_phone_and_paper(report, browser, name):
    from reader import LAPTOP, PHONE

    browser.driver.get(report(name, "html", "--title", TITLE).as_uri())
    for size, dark in ((LAPTOP, False), (PHONE, True)):
        browser.resize(size)
        browser.prefer_dark(dark)
        seen = browser.run(MEASURE, size[0])
        assert seen["heading"] == TITLE and seen["smallest"] >= 10
        assert seen["cut"] == seen["shortened"] == []
        assert seen["table_ends" if name == "calibrate" else "chart_ends"] <= size[1]
        assert seen["paper"] == seen["ground"] and (brightness(seen["paper"]) < 50) == dark
        assert abs(brightness(seen["ink"]) - brightness(seen["paper"])) > 130
        assert size == PHONE or not seen["cards"]

    # A4, less its margins, printed by a reader whose screen is dark.
    browser.resize((700, 1000))
    features = [{"name": "prefers-color-scheme", "value": "dark"}]
    browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print", "features": features})
    seen = browser.run(MEASURE, 700)
    assert seen["cut"] == [] and not seen["cards"] and seen["smallest"] >= 10
    assert brightness(seen["paper"]) == 255 and brightness(seen["ink"]) < 100


def test_a_table_too_wide_for_a_laptop_is_not_cut(hector, browser):
    hector.write("m.hm", f"""MODEL M {{ PROPERTY A 1 ~ UNIFORM(1, 2); PROC {'Level_' * 10} -A * 1.234e-111; }};
        DEFINE RenewingNothingAtAll M {{ SPEC TIMEUNIT day; SPEC STARTDATE "2025-01-01"; SPEC STOP 2; }};
        DEFINE Other EXTENDS RenewingNothingAtAll {{}};""")
    hector("sample", "m.hm", "-d", "RenewingNothingAtAll,Other", "--runs", 40, "--bands", "-o", "out.html")
    browser.driver.get((hector.folder / "out.html").as_uri())
    seen = browser.run(MEASURE, 1280)
    assert seen["cards"] and seen["cut"] == []


def test_bands_of_money_stay_a_table_on_a_laptop(hector, browser):
    hector.write("m.hm", """MODEL M { PROPERTY A 1 ~ UNIFORM(1, 2); PROC Spent_on_renewal 204000000; };
        DEFINE OldestFirst M { SPEC TIMEUNIT month; SPEC STARTDATE "2019-01-01"; SPEC STOP 2; };
        DEFINE WorstFirst EXTENDS OldestFirst {};""")
    hector("sample", "m.hm", "-d", "OldestFirst,WorstFirst", "--runs", 10, "--bands", "-o", "out.html")
    browser.driver.get((hector.folder / "out.html").as_uri())
    seen = browser.run(MEASURE, 1280)
    assert not seen["cards"] and seen["cut"] == []

    cell = browser.driver.find_element("css selector", "td[data-header=Median]")
    assert cell.text == "204000000" and len(cell.find_elements("css selector", ".gap")) == 2


def test_a_narrow_picture_fills_a_phone_and_follows_its_dark_mode(report, browser):
    from reader import PHONE

    browser.resize(PHONE)
    browser.prefer_dark()
    browser.driver.get(report("bands", "svg", "--width", 360, "--title", TITLE).as_uri())
    seen = browser.run(MEASURE, PHONE[0])
    assert seen["smallest"] >= 10 and seen["cut"] == []
    assert brightness(seen["paper"]) < 50 and brightness(seen["ink"]) > 200
