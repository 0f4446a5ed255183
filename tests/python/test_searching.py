"""Calibration, optimisation and saved fits."""

import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import hector
from command import ROOT

FLU = ROOT / "samples/flu.hm"
CASES = ROOT / "samples/flu_cases.csv"
LINE = "SPEC STOP 4; PROPERTY Slope 1 ~ UNIFORM(0, 4); PROPERTY Lift 0; PROC Y Slope * TIME + Lift;"
SEEN = pd.DataFrame({"time": [1, 2, 3, 4], "Y": [2, 3, 7, 8]})
SLOPE = 61 / 30  # the sum of t * y over that of t * t
BOUNDS = {"Contacts": (2, 20), "Duration": (1, 10)}
VARY = ["--vary", "Contacts=2:20", "--vary", "Duration=1:10"]


def read(path):
    return pd.read_csv(path, float_precision="round_trip")


def test_a_fit_and_its_interval_are_those_of_least_squares():
    fit = hector.loads(LINE).calibrate(SEEN, {"Slope": (-1000, 1000)}, loss="squares")
    squares = ((SEEN.Y - SLOPE * SEEN.time) ** 2).sum()
    reach = 2.353363 * (squares / 3 / 30) ** 0.5  # Student's t at 95%, with 3 degrees of freedom
    assert list(fit.intervals.loc["Slope"]) == pytest.approx([SLOPE, SLOPE - reach, SLOPE + reach, True], rel=1e-4)
    assert (fit.objective, fit.goodness.loc["Y", "count"], fit.posterior) == (pytest.approx(squares), 4, None)


@pytest.mark.parametrize("keywords, options", [
    ({}, []),
    (dict(loss="negbin", weight={"Ill": 2}, starts=2, search="local", seed=3),
     ["--loss", "negbin", "--weight", "Ill=2", "--starts", 2, "--search", "local", "--seed", 3]),
    (dict(match={"Ill": "0.9 * Ill"}, set={"FirstCases": 4}, runs=5, design="sobol", evaluations=300),
     ["--match", "Ill=0.9 * Ill", "--set", "FirstCases=4", "--runs", 5, "--design", "sobol", "--evaluations", 300])])
def test_a_fit_is_the_commands(command, keywords, options):
    fit = hector.load(FLU, "Usual").calibrate(read(CASES), BOUNDS, **keywords)
    for name in "fit.json", "fit.svg", "fit.html":
        fit.save(command.folder / f"our {name}")
        command("calibrate", FLU, "-d", "Usual", "--data", CASES, *VARY, *options, "-o", name)
        assert (command.folder / f"our {name}").read_bytes() == (command.folder / name).read_bytes()


def test_a_posterior_and_its_forecast_are_the_commands(command):
    model = hector.load(FLU, "Usual")
    fit = model.calibrate(CASES, BOUNDS | {"FirstCases": "~"}, loss="normal", posterior=500, chart=False)
    said = command("calibrate", FLU, "-d", "Usual", "--data", CASES, *VARY, "--vary", "FirstCases", "--loss", "normal",
                   "--posterior", "draws.csv", "--draws", 500)
    assert repr(fit) == said.stdout and fit.svg is None and fit.posterior.rhat.max() <= 1.01
    assert fit.draws.reset_index(drop=True).equals(read(command.folder / "draws.csv"))

    fit.save(command.folder / "fit.json")
    command("sample", FLU, "-d", "Careful", "--values", "fit.json", "--runs", 50, "--select", "Ill", "-o", "runs.csv")
    expected = read(command.folder / "runs.csv").set_index("run").drop(columns="error")
    loaded = hector.load_fit(command.folder / "fit.json")
    assert loaded.intervals.equals(fit.intervals) and len(loaded.draws) == 1000
    for values in fit, loaded, command.folder / "fit.json", pickle.loads(pickle.dumps(fit)):
        assert model.sample(50, define="Careful", values=values, select="Ill").equals(expected)


def test_settings_overrule_a_fit_and_a_file_is_read_afresh(tmp_path):
    model, path = hector.loads(LINE), tmp_path / "fit.json"
    for slope in 2, 3:
        path.write_text(f'{{"values": {{"Slope": {slope}, "Lift": 100}}}}')
        assert [model.run(values=path, set={"Lift": lift}).Y[4] for lift in (1, 2)] == [4 * slope + 1, 4 * slope + 2]
        assert model.start(values=path, set={"Lift": 5}).step_to()["Y"] == 4 * slope + 5
    assert model.run().Y[4] == 4

    data = tmp_path / "seen.csv"
    for factor in 1, 0.5:
        SEEN.assign(Y=factor * SEEN.Y).to_csv(data)
        assert model.calibrate(data).values["Slope"] == pytest.approx(factor * SLOPE)


def test_an_optimum_under_a_condition_and_draws(command):
    path = command.write("m.hm", "SPEC STOP 1; PROPERTY X 0; PROPERTY Peak 3; PROC Gain -((X - Peak)^2);")
    model, draws = hector.load(path), pd.DataFrame({"Peak": [1.0, 2, 6, 7]}).rename_axis("run")
    assert model.optimize({"X": (0, 9)}, maximize="Gain", draws=draws).values["X"] == pytest.approx(4, abs=1e-5)

    best = model.optimize({"X": (0, 9)}, maximize="Gain", subject_to=["X <= 2", "X > 1"], draws=draws, runs=3)
    assert (best.values["X"], best.objective) == pytest.approx((2, -17 / 3)) and list(best.binding) == [True, False]
    command.write("draws.csv", draws.to_csv(index=False))
    arguments = ["optimize", path, "--vary", "X=0:9", "--maximize", "Gain", "--subject-to", "X <= 2", "--subject-to",
                 "X > 1", "--from", "draws.csv", "--runs", 3]
    assert [repr(best), best.encoded.decode(), best.svg] == [
        command(*arguments, *options).stdout for options in ([], ["--json"], ["--format", "svg"])]


@pytest.mark.parametrize("keywords, error, words", [
    (dict(loss="absolute"), hector.ModelError, "the losses are scaled, squares"),
    (dict(vary={"Slope": (4, 0)}), hector.ModelError, "reversed"),
    (dict(vary={"Slope": (0, np.inf)}), hector.ModelError, "not finite"),
    (dict(vary={"Slope": 3}), ValueError, "two bounds"),
    (dict(vary="Lift"), hector.ModelError, "no input with a ~"),
    (dict(weight={"Y": -1}), hector.ModelError, "at least 0"),
    (dict(select="Y"), hector.ModelError, "neither `select`"),
    (dict(dates="YDM"), hector.ModelError, "DMY"),
    (dict(start=1, strats=2), TypeError, "strats"),
    (dict(posterior=True, evaluations=200), hector.ModelError, "chains do not agree")])
def test_what_a_calibration_refuses(keywords, error, words):
    with pytest.raises(error, match=words):
        hector.loads(LINE).calibrate(SEEN, **keywords)


def test_other_refusals(tmp_path):
    with pytest.raises(hector.ModelError, match="option `define`"):
        hector.load(FLU).calibrate(CASES)
    with pytest.raises(hector.ModelError, match="no candidate meets"):
        hector.loads(LINE).optimize({"Slope": (0, 1)}, minimize="Y", subject_to="Y > 9")
    with pytest.raises(TypeError, match="either"):
        hector.loads(LINE).optimize({"Slope": (0, 1)})
    with pytest.raises(ValueError, match="not a saved fit"):
        hector.load_fit(CASES)
    with pytest.raises(hector.ModelError, match="not a saved fit"):
        hector.loads(LINE).run(values=CASES)
    with pytest.warns(hector.ModelWarning, match="upper bound") as warned:
        hector.loads(LINE).calibrate(SEEN, {"Slope": (0, 1)})
    assert warned[0].filename == __file__


@pytest.mark.parametrize("work", [
    lambda model: model.optimize({"Slope": (0, 4)}, minimize="Y", runs=10**5, dt=1e-6),
    lambda model: model.bands(10**4, dt=1e-6, save=1),
    # The search is short here, and it is the runs for the intervals that are stopped.
    lambda model: model.calibrate(SEEN, dt=1e-7, evaluations=1, starts=1)])
def test_ctrl_c_stops_it(ctrl_c, work):
    model = hector.loads(LINE.replace("PROC Y Slope * TIME + Lift", "STOCK Y 0; RATE (Y) R Slope + SIN(Y) / 9"))
    threading.Timer(0.25, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        work(model)


def test_threads_get_the_same_fit():
    model = hector.loads(LINE.replace("Slope * TIME", "Slope * TIME + SIN(9 * Slope)"))
    with ThreadPoolExecutor(4) as pool:
        fits = set(pool.map(lambda turn: model.calibrate(SEEN, starts=2, threads=1 + turn % 2).encoded, range(8)))
    assert len(fits) == 1


@pytest.mark.parametrize("call, limit", [
    (lambda model: model.sample(10**9 + 1), 10**9),
    (lambda model: model.calibrate(SEEN, starts=1001), 1000),
    (lambda model: model.calibrate(SEEN, posterior=10**6 + 1), 10**6),
    (lambda model: model.loops(most=10**6 + 1), 10**6),
    (lambda model: model.causes("Y", 101), 100)])
def test_a_count_past_its_limit_is_refused(call, limit, monkeypatch):
    with pytest.raises(ValueError, match=rf"\b{limit}\b"):
        call(hector.loads(LINE))

    # A C program has only the library's own check.
    for module in hector.model, hector._experiments, hector._searches:
        monkeypatch.setattr(module, "within", lambda name, value, least, most: value)
    with pytest.raises(hector.ModelError, match=rf"\b{limit}\b"):
        call(hector.loads(LINE))
