"""Runs that go step by step, are changed on the way, and branch."""

import copy
import math

import pytest

import hector

TANK = """SPEC STOP 4; PROPERTY Inflow 2; PROPERTY Double 2 * Inflow; PROPERTY First INITIAL(Inflow + Level);
          NONNEGATIVE STOCK Level Inflow; RATE (Level) Filling Double / 2; RATE (Level, SINK) Drain 0;
          PROC Start INITIAL(Double); PROC Late DELAY(TIME, INITIAL(Inflow), 0);"""
TEAM = """MODEL M { PROC Total GROUPSUM([Worker], Output); CLASS Worker { PROPERTY Skill 1; PROC Output 8 * Skill; }; };
          DEFINE D M { Ann = NEW Worker SET Skill = Skill * 3; Bob = NEW Worker SET Skill = 2; Team = NEW Worker[20]
                       AFFECT Bob.Output Output + 1; };"""


def test_a_change_holds_from_its_step_on():
    run = hector.loads(TANK).start(select="Level,Filling")
    run.step(2)["Inflow"] = 10
    assert (run.time, run.ended, run["Double"], run["Filling"]) == (2, False, 20, 10)
    run.step()["Inflow"] = None
    assert run.step(100).ended and run.step().time == 4
    assert run.results().to_dict("list") == {"Level": [2, 4, 6, 16, 18], "Filling": [2, 2, 10, 2, 2]}
    assert run.results(final=True).Level.to_dict() == {4: 18}


def test_what_was_taken_at_the_start_stays():
    run = hector.loads(TANK).start(set={"Inflow": 3}).step()
    run["Inflow"] = 1
    assert (run["First"], run["Start"], run["Level"], run["Double"]) == (6, 6, 6, 2)
    assert run.step_to()["Late"] == 4 - 3
    assert run.set({"Inflow": None})["Double"] == 6


def test_a_delay_follows_a_change_of_its_length():
    run = hector.loads("SPEC STOP 9; PROPERTY Lag 1; PROC Late DELAY(10 * TIME, 2 * Lag, -1);").start().step(7)
    assert run["Late"] == 50
    assert run.set({"Lag": 3})["Late"] == 10
    assert run.copy().step(2)["Late"] == 30
    assert run.set({"Lag": 4})["Late"] == -1


def test_a_change_makes_no_new_draws():
    run = hector.loads("PROPERTY Top 1; PROPERTY Drawn UNIFORM(0, Top); PROC Noise NORMAL(0, 1);").start()
    drawn, noise = run["Drawn"], run.step(5)["Noise"]
    assert (run.set({"Top": 4})["Drawn"], run["Noise"]) == (4 * drawn, noise)


def test_rates_and_stocks_can_be_changed_and_nonnegative_holds():
    run = hector.loads(TANK).start().set({"Level": 5, "Filling": 0, "Drain": 3})
    assert run.step(3).results()[["Level", "Drain"]].to_dict("list") == {"Level": [5, 2, 0, 0], "Drain": [3, 2, 0, 0]}


def test_paths_mean_what_they_do_in_a_set():
    run = hector.loads(TEAM).start()
    assert run.set({"Worker.Skill": 5})["Total"] == 8 * (15 + 2 + 100) + 1
    assert run.set({"Team[*].Skill": 1, "team[3].skill": 2})["Total"] == 8 * (15 + 2 + 21) + 1
    assert run.set({"Bob.Output": 100})["Bob.Output"] == 101
    assert run.set({"Ann.Skill": 1, "Worker.Skill": 9})["Ann.Output"] == 8


def test_a_state_can_be_changed():
    run = hector.loads("STATE Well TRUE; STATE Ill; TRANSITION (Ill, Well) Heal TIMEOUT 2; SPEC STOP 4;").start()
    assert run.step().set({"Well": 0, "Ill": 1}).step_to().results().Ill.tolist() == [0, 1, 1, 0, 0]


@pytest.mark.parametrize("values, words", [
    ({"Inflo": 1}, "did you mean"), ({"Level": -1}, "NONNEGATIVE"), ({"Level": None}, "finite"),
    ({"Drain": math.inf}, "finite"), ({"Drain": "TIME"}, "expression"), ({"Inflow": 1e308}, "Double fails at time 1")])
def test_a_refused_change_leaves_the_run_as_it_was(values, words):
    run = hector.loads(TANK).start().step()
    with pytest.raises(hector.ModelError, match=words):
        run.set({"Level": 50, **values})
    assert run.step_to()["Level"] == 10


@pytest.mark.parametrize("name, words", [("Totl", "did you mean Total"), ("Team[*].Skill", "20 values"),
                                         ("X=1", "not a name"), ("", "no variable")])
def test_reading_needs_one_value(name, words):
    with pytest.raises(hector.ModelError, match=words):
        hector.loads(TEAM).start()[name]


def test_a_copy_goes_its_own_way_with_the_same_draws():
    model = hector.loads("SPEC STOP 9; PROPERTY Gain 1; STOCK S 0; RATE (S) R Gain * DELAY(UNIFORM(0, 1), 3, 1);")
    run = model.start().step(4)
    branch = copy.copy(run).set({"Gain": 2}).step_to().results()
    plain = run.step_to().results()
    assert plain.equals(model.run())
    assert branch.R.tolist() == [rate * (2 if time >= 4 else 1) for time, rate in plain.R.items()]


def test_a_long_run_goes_on_in_machine_code_after_a_change():
    run = hector.loads("""
        MODEL M { PROC Total GROUPSUM([C], S); STOCK Area 0; RATE (Area) Adding Total;
                  CLASS C { STOCK S 0; RATE (S) R 1; }; };
        DEFINE D M { SPEC STOP 4000; SPEC SAVE 4000; A = NEW C[500] };""").start(select="Area")
    run.step(2000).set({"A[*].S": 7}).step_to()
    assert run["Area"] == 500 * (sum(range(2000)) + sum(range(7, 2007)))


def test_a_change_at_every_step_keeps_the_delays_and_survives_a_refusal():
    run = hector.loads("""SPEC STOP 9; PROPERTY Order 0; PROC Due DELAY(Order, 3, 0);
                          PROC Share 1 / (99 - Order);""").start()
    for time in range(9):
        if time == 4:
            with pytest.raises(hector.ModelError, match="Share fails"):
                run.set({"Order": 99})
        run.set({"Order": time + 1}).step()
    assert run.results().Due.tolist() == [0, 0, 0, 1, 2, 3, 4, 5, 6, 7]


def test_saving_until_and_times_between_steps():
    run = hector.loads("SPEC DT 0.1; SPEC SAVE 0.5; SPEC UNTIL TIME > 1.15; PROC T TIME;").start(select="Twice=2 * T")
    assert run.step_to(0.3).time == 0.3 and run.step_to(0.61).time == 0.7 and run.step_to(0).time == 0.7
    assert list(run.results().index) == [0, 0.5, 0.7] and run["twice"] == 1.4
    assert list(run.step_to().results().index) == [0, 0.5, 1, 1.2] and run.ended


@pytest.mark.parametrize("method", ["euler", "rk2", "rk4", "rk4auto"])
def test_a_failure_after_a_change_is_traced(method):
    run = hector.loads("PROPERTY Gap -1; STOCK S 0; PROC Bad 1 / (Gap - TIME); RATE (S) R Bad;").start(
        select="S", method=method)
    with pytest.raises(hector.RunError, match="Bad fails at time 5") as raised:
        run.step(2).set({"Gap": 5}).step_to()
    assert run.ended and raised.value.results.index[-1] >= 4
    with pytest.raises(hector.ModelError, match="has failed"):
        run.step()


def test_an_adaptive_run_steps_and_is_copied_to_the_same_bits():
    model = hector.loads("SPEC STOP 6; STOCK S 1; RATE (S) R 3 * COS(3 * TIME) * S;")
    options = {"method": "adaptive", "tolerance": 1e-10, "select": "S"}
    whole = list(model.run(**options)["S"])
    assert whole[-1] == pytest.approx(math.exp(math.sin(18)), rel=1e-9)

    run = model.start(**options).step(2)
    branch = copy.copy(run)
    assert list(run.step_to().results()["S"]) == list(branch.step_to().results()["S"]) == whole
