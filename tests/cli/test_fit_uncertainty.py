"""How sure a fit is: losses, priors, intervals, posteriors, and the draws that a saved fit carries."""

import csv
import json
import math
import shlex
import statistics
from xml.etree import ElementTree

import pytest

from command import PROGRAM, SHARED, rows_of
from test_sample import mpirun

LEVEL = "SPEC STOP 9; PROPERTY A 5; PROPERTY B 1; PROC Y A; PROC Product A * B; PROC Line A + B * TIME;"
SEEN = [3, 9, 4, 12, 5, 2, 8, 15, 6, 7]
MEAN, SD = statistics.mean(SEEN), statistics.stdev(SEEN)
T_95 = 1.833113  # Student's, with 9 degrees of freedom
Z_95 = 1.644854
POSTERIOR = "--posterior draws.csv"


@pytest.fixture(autouse=True)
def files(hector):
    hector.write("m.hm", LEVEL)
    write_data(hector, Y=SEEN)


def write_data(hector, **columns):
    rows = (",".join(map(str, [time, *row])) for time, row in enumerate(zip(*columns.values())))
    hector.write("data.csv", "\n".join(["time," + ",".join(columns), *rows, ""]))


def calibrate(hector, options, **keywords):
    return hector("calibrate", "m.hm", "--data", "data.csv", *shlex.split(options), **keywords)


def fit(hector, options):
    return json.loads(calibrate(hector, options + " --json").stdout)


def column(rows, name):
    return [float(row[name]) for row in rows]


def draws(hector, name):
    return column(rows_of((hector.folder / "draws.csv").read_text()), name)


# ---- Losses and intervals

@pytest.mark.parametrize("loss", ["scaled", "squares", "normal"])
def test_a_mean_has_student_s_interval(hector, loss):
    reach = T_95 * SD / math.sqrt(10)
    found = fit(hector, f"--vary A=-1000:1000 --loss {loss}")
    assert found["intervals"]["A"] == pytest.approx([MEAN - reach, MEAN + reach], rel=1e-4)
    assert found["unsettled"] == [] and found["notes"] == []


def test_the_normal_and_lognormal_losses_are_minus_the_log_likelihood(hector):
    logarithms = [math.log(value) for value in SEEN]
    for loss, values, best, jacobian in ("normal", SEEN, MEAN, 0), ("lognormal", logarithms,
                                                                    statistics.geometric_mean(SEEN), sum(logarithms)):
        density = statistics.NormalDist(statistics.mean(values), statistics.pstdev(values))
        found = fit(hector, f"--vary A=1:20 --loss {loss}")
        assert found["values"]["A"] == pytest.approx(best, rel=1e-5)
        assert found["series"][0]["spread"] == pytest.approx(density.stdev)
        assert found["objective"] == pytest.approx(jacobian - sum(math.log(density.pdf(value)) for value in values))


def negbin_cost(mean, spread):
    size = spread ** -2
    return -sum(math.lgamma(y + size) - math.lgamma(size) - math.lgamma(y + 1) + size * math.log(size / (size + mean))
                + y * math.log(mean / (size + mean)) for y in SEEN)


def test_the_negbin_loss_finds_the_likeliest_spread(hector):
    cost, spread = min((negbin_cost(MEAN, step / 2000), step / 2000) for step in range(200, 2000))
    found = fit(hector, "--vary A=1:20 --loss negbin")
    assert found["values"]["A"] == pytest.approx(MEAN, rel=1e-5) and found["objective"] == pytest.approx(cost)
    assert found["series"][0]["spread"] == pytest.approx(spread, abs=1e-3)


def test_poisson_counts_have_their_own_variance_and_more_is_remarked_on(hector):
    write_data(hector, Y=[10 * value for value in SEEN])
    found = fit(hector, "--vary A=1:2000 --loss poisson")
    reach = Z_95 * math.sqrt(MEAN)
    assert found["intervals"]["A"] == pytest.approx([10 * MEAN - reach, 10 * MEAN + reach], rel=1e-4)
    assert f"vary {10 * SD ** 2 / MEAN:.3g} times" in found["notes"][0]


def test_errors_in_streaks_are_remarked_on(hector):
    hector.write("m.hm", LEVEL.replace("STOP 9", "STOP 40"))
    write_data(hector, Y=range(40))
    assert "streaks" in fit(hector, "--vary A=0:50")["notes"][0]


def test_an_input_that_acts_only_at_steps_has_an_interval(hector):
    hector.write("m.hm", "SPEC STOP 40; PROPERTY When 5; STOCK Y 0; RATE (Y) In STEP(1, When);")
    write_data(hector, Y=[max(time - 20, 0) + (-1) ** time * 2 for time in range(40)])
    found = fit(hector, "--vary When=0:40")
    low, high = found["intervals"]["When"]
    assert found["unsettled"] == [] and 18 < low < high < 21


@pytest.mark.parametrize("values", [SEEN, [6] * 10])
def test_a_product_settles_neither_factor_and_still_forecasts_well(hector, values):
    write_data(hector, Product=values)
    calibrate(hector, "--vary A=1:20 --vary B=0.1:5 -o fit.json")
    found = json.loads((hector.folder / "fit.json").read_text())
    assert found["unsettled"] == ["A", "B"] and "do not settle A and B" in " ".join(found["notes"])

    products = column(hector.rows("sample", "m.hm", "--values", "fit.json", "--runs", 500), "Product")
    error = statistics.stdev(values) / math.sqrt(10)
    assert statistics.mean(products) == pytest.approx(statistics.mean(values), abs=0.6 * error + 1e-5)
    assert 0.8 * error <= statistics.stdev(products) < 1.5 * error + 1e-5


def test_an_input_without_effect_keeps_its_range_and_a_fixed_one_its_value(hector):
    found = fit(hector, "--vary A=-100:100 --vary B=0:2")
    assert found["unsettled"] == ["B"] and found["intervals"]["B"] == pytest.approx([0.1, 1.9])
    found = fit(hector, "--vary A=-100:100 --vary B=2:2")
    assert found["unsettled"] == [] and found["intervals"]["B"] == [2, 2] and set(found["draws"]["B"]) == {2}


def test_one_observation_tells_nothing_of_its_error(hector):
    write_data(hector, Y=[4])
    found = fit(hector, "--vary A=0:10")
    assert "too few" in found["notes"][0] and found["intervals"]["A"] == [0.5, 9.5] and "draws" not in found
    assert "too few" in calibrate(hector, f"--vary A=0:10 --loss squares {POSTERIOR}", status=1).stderr


# ---- Priors, matches and weights

@pytest.mark.parametrize("declared, options", [("", "--vary 'A=GAMMA(21, 0.1)'"), ("~ GAMMA(21, 0.1)", ""),
                                               ("~ GAMMA(21, 0.1)", "--vary a")])
def test_a_gamma_prior_on_poisson_counts_gives_the_conjugate_mode(hector, declared, options):
    hector.write("m.hm", LEVEL.replace("A 5", f"A 5 {declared}"))
    assert fit(hector, f"--loss poisson {options}")["values"] == pytest.approx({"A": (20 + sum(SEEN)) / 20}, rel=1e-5)


def test_data_far_from_a_prior_without_ends_are_still_reached(hector):
    write_data(hector, Y=[1000000] * 10)
    found = fit(hector, "--loss poisson --vary 'A=LOGNORMAL(1, 1)'")
    assert found["values"]["A"] == pytest.approx(1e6, rel=1e-4)


def test_a_column_is_matched_with_an_expression_and_weighed(hector):
    write_data(hector, Y=[4] * 10, **{"seen twice": [16] * 10})
    options = "--vary A=0:20 --loss squares --match 'seen twice=2 * Y'"
    found = fit(hector, f"{options} --weight Y=12")
    assert found["values"]["A"] == pytest.approx((12 * 4 + 4 * 8) / 16)
    assert [series["name"] for series in found["series"]] == ["Y", "seen twice"]
    assert fit(hector, f"{options} --weight 'seen twice=0'")["values"]["A"] == pytest.approx(4)
    assert fit(hector, f"{options} --match 'Y=Y / 2'")["values"]["A"] == pytest.approx(8)


@pytest.mark.parametrize("options, status, message", [
    ("", 1, "no input with a ~"), ("--vary A", 1, "A is no input"), ("--vary A=1", 2, "DISTRIBUTION"),
    ("--vary 'A=POISSON(3)'", 1, "not continuous"), ("--vary 'A=CHOICE(1, 2)'", 1, "not continuous"),
    ("--vary B=0:1 --vary 'A=NORMAL(B, 1)'", 1, "reads another input"), ("--vary 'A=NORMAL(1, -1)'", 1, "sd"),
    ("--vary A=0:9 --weight Y=-1", 2, "at least 0"), ("--vary A=0:9 --weight Z=1", 1, "Z has a weight"),
    ("--vary A=0:9 --weight Y=0", 1, "every series"), ("--vary A=0:9 --match Y", 2, "COLUMN=EXPR"),
    ("--vary A=0:9 --match Z=A", 1, "no column named Z"), ("--vary A=0:9 --match Y=Lime", 1, "Line"),
    ("--vary A=-9:0 --loss lognormal", 1, "not above 0"), ("--vary A=0:9 --draws 9", 2, "--posterior"),
    ("--vary A=0:9 --posterior data.csv", 1, "input of this command"), ("--vary A=0:9 --posterior d.svg", 2, ".csv"),
    (f"--vary A=0:9 {POSTERIOR} -o ./draws.csv", 2, "of its own"), (f"--vary A=1:1 {POSTERIOR}", 1, "fixed")])
def test_a_wrong_calibration_names_its_cause(hector, options, status, message):
    assert message in calibrate(hector, options, status=status).stderr


@pytest.mark.parametrize("values, loss, message", [
    ([1, 0, 2], "lognormal", "data.csv:3:3"), ([1, 2], "normal", "has 2")])
def test_data_that_do_not_suit_the_loss(hector, values, loss, message):
    write_data(hector, Y=values)
    assert message in calibrate(hector, f"--vary A=0:9 --loss {loss}", status=1).stderr


# ---- Posteriors

def test_the_posterior_of_a_mean_is_student_s(hector):
    found = fit(hector, f"--vary A=-100:100 {POSTERIOR} --draws 15000")
    error = SD / math.sqrt(10)
    assert found["effective"] >= 15000 and found["rhat"] <= 1.01 and found["loss"] == "normal"
    assert found["intervals"]["A"] == pytest.approx([MEAN - T_95 * error, MEAN + T_95 * error], abs=0.06 * error)
    assert statistics.stdev(draws(hector, "A")) == pytest.approx(error * math.sqrt(9 / 7), rel=0.03)
    assert column(hector.rows("sample", "m.hm", "--from", "draws.csv", "--runs", 9), "Y") == draws(hector, "A")[:9]


def test_a_posterior_that_presses_against_a_bound(hector):
    """Ten counts of 0 leave an exponential distribution with the mean 0.1."""
    write_data(hector, Y=[0] * 10)
    found = fit(hector, f"--vary A=0:50 --loss poisson {POSTERIOR}")
    assert (found["posterior"]["A"]["mean"], found["posterior"]["A"]["sd"]) == pytest.approx((0.1, 0.1), rel=0.05)


def test_the_posterior_of_negbin_counts_is_the_integral_over_their_spread(hector):
    grid = [(mean / 4, math.exp(-negbin_cost(mean / 4, (step + 0.5) / 25) - (step + 0.5) / 25))
            for mean in range(4, 81) for step in range(50)]
    total = sum(density for _, density in grid)
    mean, square = (sum(value ** power * density for value, density in grid) / total for power in (1, 2))
    posterior = fit(hector, f"--vary A=1:20 --loss negbin {POSTERIOR}")["posterior"]["A"]
    assert (posterior["mean"], posterior["sd"]) == pytest.approx((mean, math.sqrt(square - mean ** 2)), abs=0.07)


def test_inputs_without_effect_keep_their_priors(hector):
    priors = {"UNIFORM(2, 8)": (5, 3), "NORMAL(-3, 2)": (-3, 4), "LOGNORMAL(4, 1)": (4, 1), "EXPONENTIAL(3)": (3, 9),
              "TRIANGULAR(0, 3, 12)": (5, 6.5), "BETAPERT(0, 3, 12)": (4, 32 / 7), "GAMMA(0.7, 2)": (1.4, 2.8),
              "BETA(0.5, 2)": (0.2, 0.16 / 3.5)}
    hector.write("m.hm", "SPEC STOP 9; PROC Y 7;" + "".join(f"PROPERTY P{i} 1 ~ {p};" for i, p in enumerate(priors)))
    found = fit(hector, f"--search local {POSTERIOR}")
    for posterior, (mean, variance) in zip(found["posterior"].values(), priors.values(), strict=True):
        assert posterior["mean"] == pytest.approx(mean, abs=0.04 * math.sqrt(variance))
        assert posterior["sd"] == pytest.approx(math.sqrt(variance), rel=0.06)


@pytest.mark.parametrize("expression, mean", [("A * B", 9 / math.log(10)), ("A + B", 5)])
def test_a_narrow_valley_is_followed_from_bound_to_bound(hector, expression, mean):
    """Where the product is 10, A has the density 1 / A from 1 to 10. Where the sum is, it is uniform."""
    write_data(hector, Y=[10 + (-1) ** time / 10 for time in range(10)])
    found = fit(hector, f"--vary A=0:10 --vary B=0:10 --match 'Y={expression}' {POSTERIOR}")
    assert found["posterior"]["A"]["mean"] == pytest.approx(mean, abs=0.1)


def test_both_roots_of_a_square_are_sampled(hector):
    fit(hector, f"--vary A=-9:9 --match 'Y=A * A' --loss poisson {POSTERIOR}")
    assert statistics.mean(value > 0 for value in draws(hector, "A")) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("budget, message", [(20000, "their disagreement is"), (1000, "too few")])
def test_chains_that_disagree_write_nothing(hector, budget, message):
    said = calibrate(hector, f"--vary A=0:20 {POSTERIOR} --evaluations {budget} -o fit.json", status=1).stderr
    assert "do not agree" in said and message in said
    assert not (hector.folder / "draws.csv").exists() and not (hector.folder / "fit.json").exists()


def test_threads_vectors_and_processes_give_the_same_bytes(hector):
    options = f"--vary A=0:20 {POSTERIOR} --draws 13000 -o fit.json"

    def written():
        return [(hector.folder / name).read_bytes() for name in ("draws.csv", "fit.json")]

    calibrate(hector, f"{options} --threads 1 --vectors baseline")
    expected = written()
    calibrate(hector, f"{options} --threads 3")
    assert written() == expected

    (hector.folder / "draws.csv").unlink()
    done = mpirun(hector, PROGRAM.with_name("hector-mpi"), "calibrate", "m.hm", "--data", "data.csv", *options.split())
    assert done.returncode == 0 and written() == expected


def test_the_chart_has_bands_priors_and_the_pair_that_trades_off(hector):
    write_data(hector, Line=SEEN)
    calibrate(hector, f"--vary A=-20:20 --vary 'B=NORMAL(0, 9)' {POSTERIOR} -o fit.svg")
    texts = [text.strip() for text in ElementTree.parse(hector.folder / "fit.svg").getroot().itertext()]
    assert texts.count("prior") == texts.count("posterior") == 2 and "90% of data" in texts

    # A line's intercept and slope have the correlation -mean(t) / rms(t).
    (correlation,) = (float(text.split()[1]) for text in texts if text.startswith("Correlation"))
    assert correlation == pytest.approx(-4.5 / math.sqrt(28.5), abs=0.03)


@pytest.mark.skipif(not (SHARED / "data/lynx").exists(), reason="the outside data are absent")
def test_hares_and_lynx_have_the_reference_posterior(hector):
    lynx = SHARED / "data/lynx"
    hector("calibrate", lynx / "lynx.hm", "--data", lynx / "pelts.csv", "--loss", "lognormal", *POSTERIOR.split(),
           "--search", "local")
    for row in csv.DictReader((lynx / "posterior.csv").read_text().splitlines()):
        values = draws(hector, row["name"])
        assert statistics.fmean(values) == pytest.approx(float(row["mean"]), abs=0.1 * float(row["sd"]))
        assert statistics.stdev(values) == pytest.approx(float(row["sd"]), rel=0.1)


# ---- Saved fits

VARIANTS = """MODEL M { PROPERTY A 5 ~ UNIFORM(0, 99); PROPERTY B 1; PROPERTY X 0; PROC Sum A + B; PROC Y A; };
DEFINE Base M { SPEC STOP 9; }; DEFINE Half EXTENDS Base { SET A = A / 2; };"""
SAVED = {"version": 1, "define": "Base", "values": {"A": 2, "B": 8}, "draws": {"A": [1, 2, 6], "B": [9, 8, 4]}}


def sampled(hector, name, options="-d Base --values fit.json"):
    return sorted(column(hector.rows("sample", "m.hm", "--runs", 6, *shlex.split(options)), name))


@pytest.fixture
def saved(hector):
    hector.write("m.hm", VARIANTS)
    hector.write("fit.json", json.dumps(SAVED))


def test_a_forecast_from_a_fit_has_its_interval(hector):
    calibrate(hector, "--vary A=-100:100 -o fit.json")
    ends = statistics.quantiles(column(hector.rows("sample", "m.hm", "--values", "fit.json", "--runs", 999), "Y"), n=20)
    reach = T_95 * SD / math.sqrt(10)
    assert (ends[0], ends[-1]) == pytest.approx((MEAN - reach, MEAN + reach), abs=0.12 * reach)
    assert column(hector.rows("run", "m.hm", "--values", "fit.json"), "Y")[0] == pytest.approx(MEAN)


def test_a_run_takes_one_draw_whole_and_a_variant_acts_on_it(hector, saved):
    assert sampled(hector, "Y") == [1, 1, 2, 2, 6, 6] and sampled(hector, "Sum") == [10] * 6
    assert sampled(hector, "Y", "-d Half --values fit.json") == [0.5, 0.5, 1, 1, 3, 3]
    assert sampled(hector, "Sum", "-d Base --values fit.json --design sobol") == [10] * 6


def test_options_overrule_the_draws_and_a_fit_without_any_is_held(hector, saved):
    assert sampled(hector, "Sum", "-d Base --values fit.json --set A=0") == [4, 4, 8, 8, 9, 9]
    assert sampled(hector, "Y", "-d Base --values fit.json --vary 'A=CHOICE(7, 7)'") == [7] * 6
    hector.write("old.json", '{"version": 1, "values": {"A": 3}}')
    assert sampled(hector, "Y", "-d Base --values fit.json --values old.json") == [3] * 6


def test_a_run_of_a_forecast_is_replayed(hector, saved):
    options = ["m.hm", "-d", "Half", "--values", "fit.json", "--runs", 3]
    replayed = [hector.rows("run", *options, "--run", run)[-1]["Y"] for run in (1, 2, 3)]
    assert replayed == [row["Y"] for row in hector.rows("sample", *options)]


def test_a_policy_is_found_over_the_draws_and_carries_them(hector, saved):
    hector("optimize", "m.hm", "-d", "Half", "--values", "fit.json", "--minimize", "(X - Y)^2", "--vary", "X=0:9",
           "--runs", 3, "-o", "policy.json")
    assert json.loads((hector.folder / "policy.json").read_text())["values"]["X"] == pytest.approx(1.5)
    assert sampled(hector, "Y", "-d Half --values policy.json") == [0.5, 0.5, 1, 1, 3, 3]


@pytest.mark.parametrize("bad", [[], {"A": 1}, {"A": []}, {"A": [1, "2"]}])
def test_bad_draws_are_refused(hector, saved, bad):
    hector.write("fit.json", json.dumps(SAVED | {"draws": bad}))
    assert "draws" in hector("run", "m.hm", "-d", "Base", "--values", "fit.json", status=1).stderr
