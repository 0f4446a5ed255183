"""Vensim's levels that jump, and its discrete delays."""

import math

import random

import pytest
import test_import_vensim

run, refused = test_import_vensim.run, test_import_vensim.refused

RK4 = "15:0,0,0,5,0,0\n"
AGES = ["age: (a1-a4)", "start[age] = 1, 2, 3, 4"]


def row(got, name, step):
    return [got[name.replace("*", f"a{i}")][step] for i in range(1, 5)]


def test_sinteg_is_integ_under_runge_kutta_until_it_meets_a_bound(run):
    got = run("x = SINTEG(x, 1, 0, 10, :NA:, :NA:, :NA:)", dt=0.0625, save=1, settings=RK4)
    assert got["x"] == pytest.approx([1, math.e, math.e**2, 10, 10], rel=1e-6)


def test_sinteg_leaves_its_bound_as_soon_as_the_rate_turns(run):
    got = run("x = SINTEG(2 * Time - 4, 1, 0, :NA:, :NA:, :NA:, :NA:)", settings=RK4)
    assert got["x"] == pytest.approx([1, 0, 0, 1, 4])


def test_sinteg_with_a_quantum(run, refused):
    assert run("x = SINTEG(0.1, 0, 0, 9, 0.1, :NA:, :NA:)")["x"] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    assert "only while its level moves by whole quanta" in refused("x = SINTEG(0.5, 0, 0, 9, 1, :NA:, :NA:)")[0]


@pytest.mark.parametrize("settings", ["", RK4])
@pytest.mark.parametrize("adds, shifted, lost", [(0, [9, 21, 22, 23], 24), (1, [9, 21, 22, 47], 0)])
def test_shift_if_true(run, settings, adds, shifted, lost):
    got = run(*AGES, "pop[age] = INTEG(10, start[age])",
              f"lost = SHIFT IF TRUE(pop[a1], Time = 2, ELMCOUNT(age), {adds}, 9)", settings=settings)
    assert [row(got, "pop[*]", step) for step in (1, 2, 3)] == [[11, 12, 13, 14], shifted, [x + 10 for x in shifted]]
    assert got["lost"] == [0, 0, lost, 0, 0]


def test_a_shift_moves_only_its_own_rows_and_elements(run):
    got = run(*AGES, "town: p, q, r", "some: p, q", "go[some] = 1, 0", "pop[town, a1] = INTEG(0, 1)", "old: (a2-a4)",
              "pop[town, old] = INTEG(0, start[old])",
              "lost[some] = SHIFT IF TRUE(pop[some, a2], go[some] :AND: Time = 1, 2, 0, 7) / 2")
    assert [row(got, f"pop[{town},*]", 1) for town in "pqr"] == [[1, 7, 2, 4], [1, 2, 3, 4], [1, 2, 3, 4]]
    assert (got["lost[p]"][1], got["lost[q]"][1]) == (1.5, 0)


def test_what_decides_a_shift_sees_the_level_before_it(run):
    got = run(*AGES, "pop[age] = INTEG(0, start[age])", "births = 10 * pop[a2]", "oldest = pop[a4]",
              "first = INITIAL(pop[a1])", "lost = SHIFT IF TRUE(pop[a1], 1, 4, 0, births)")
    assert (row(got, "pop[*]", 0), row(got, "pop[*]", 1)) == ([20, 1, 2, 3], [10, 20, 1, 2])
    assert (got["oldest"][0], got["first"][0]) == (3, 1)


@pytest.mark.parametrize("equations, message", [
    (["x = SHIFT IF TRUE(start[a1], 1, 4, 0, 0)"], "needs a level"),
    (["x = SHIFT IF TRUE(pop[a2], 1, 4, 0, 0)"], "past the end"),
    (["x[age] = SHIFT IF TRUE(pop[a1], 1, 4, 0, 0)"], "other subscripts on the left"),
    (["x = IF THEN ELSE(Time, SHIFT IF TRUE(pop[a1], 1, 4, 0, 0), 0)"], "inside another function"),
    (["x = SHIFT IF TRUE(pop[a1], 1, 2, 0, 0)", "y = SHIFT IF TRUE(pop[a3], 1, 2, 0, 0)"], "another call shifts"),
])
def test_a_shift_that_cannot_be_translated(refused, equations, message):
    assert message in refused(*AGES, "pop[age] = INTEG(0, 1)", *equations)[0]


@pytest.mark.parametrize("arguments, values", [
    ("5, 10, 1, 0, 0, 0", [0, 0, 0, 10, 0, 10, 0, 10]),
    ("20, 10, 3, 0, 0, 0", [0, 0, 0, 0, 10, 0, 0, 10]),
    ("0, 10, 2, 7, 1, 15", [0, 7, 0, 10, 0, 0, 0, 0]),
])
def test_delay_batch(run, arguments, values):
    assert run(f"x = DELAY BATCH({arguments})", stop=7)["x"] == values


@pytest.mark.parametrize("settings", ["", RK4])
def test_delay_conveyor(run, settings):
    got = run("flat((0,1),(1,1))", "rising((3,0),(8,2))",
              "plain = DELAY CONVEYOR(10, 3, 0, flat, 6, 3)",
              "leaky = DELAY CONVEYOR(10, 2, 0.5, flat, 8, 2)",
              "late leak = DELAY CONVEYOR(8, 2, STEP(0.5, 2), flat, 16, 2)",
              "shaped = DELAY CONVEYOR(0, 2, 0, rising, 8, 2)",
              "faster = DELAY CONVEYOR(10, 4 - STEP(2, 1), 0, flat, 40, 4)",
              "loop = DELAY CONVEYOR(loop + 1, 2, 0, flat, 2, 2)", settings=settings)
    assert got["plain"] == pytest.approx([2, 2, 2, 10, 10])
    assert got["leaky"] == pytest.approx([4, 2, 2.5, 2.5, 2.5])
    assert got["late leak"] == pytest.approx([8, 8, 8, 4, 2])
    assert got["shaped"] == pytest.approx([2, 6, 0, 0, 0])
    assert got["faster"] == pytest.approx([10, 10, 20, 20, 10])
    assert got["loop"] == pytest.approx([1, 1, 2, 2, 3])


def test_a_conveyor_holds_what_the_manuals_level_says(run):
    """Once the input has stopped and all has left, that level is empty."""
    got = run(*AGES, "hill((0,0),(1,3),(4,1))", "input = 5 * PULSE(0, 3)", "leak = 0.1 + Time / 50",
              "out[age] = DELAY CONVEYOR(input, start[age] + Time / 7, leak, hill, 20, start[age])",
              "held[age] = INTEG(input - out[age] - leak * (held[age] + TIME STEP * (input - out[age])), 20)",
              stop=12, dt=0.25)
    assert row(got, "held[*]", -1) == pytest.approx([0] * 4, abs=1e-9)


def test_a_queue_is_a_level_that_moves_between_steps(run, refused):
    queue = ["flat((0,1),(1,1))", "q = QUEUE FIFO(3, q / 2, flat, 14, 2)"]
    assert run(*queue, settings=RK4)["q"] == [14, 10, 8, 7, 6.5]
    assert "ages" in refused(*queue, "x = QUEUE AGE OLDEST(q)")[0]


def test_a_changing_delay_may_be_thousands_of_steps_long(run):
    got = run("news = DELAY INFORMATION(Time, STEP(20, 1), 0)", "goods = DELAY MATERIAL(1, 22 - STEP(2, 2), 0, 0)",
              stop=25, dt=1 / 128, save=1)
    assert got["news"][20:] == [1 - 1 / 128, 1, 2, 3, 4, 5]
    assert got["goods"][21:] == [0, 2, 2, 1, 1]


@pytest.mark.parametrize("order, stages", [("orders(1)", 2), ("ZIDZ(6, 3)", 2), ("5000", 4)])
def test_an_order_is_bounded_by_the_steps_in_its_delay(run, order, stages):
    got = run("orders((0,1),(2,3))", f"x = SMOOTH N(16, 4, 0, {order})", f"y = DELAY N(16, 4, 0, {order})")
    assert got["x"] == got["y"] == {2: [0, 0, 4, 8, 11], 4: [0, 0, 0, 0, 16]}[stages]


@pytest.mark.parametrize("seed", range(4))
def test_changing_delays_match_a_list_of_what_is_on_its_way(run, seed):
    rng = random.Random(seed)
    steps = 30
    delays = [rng.randint(1, 8) for _ in range(steps + 1)]
    points = ",".join(f"({time},{delay})" for time, delay in enumerate(delays))
    got = run(f"wait({points})", "goods = DELAY MATERIAL(Time + 1, wait(Time), 100, -1)",
              "news = DELAY INFORMATION(Time + 1, wait(Time), 100)", stop=steps, settings=RK4 if seed % 2 else "")

    # The first delay starts full, as if sent at the times before the start.
    sent = [(time - delays[0], time, 100) for time in range(delays[0])]
    sent += [(time, time + delay, time + 1) for time, delay in enumerate(delays)]
    for now in range(steps + 1):
        arriving = [value for _, due, value in sent if due == now]
        assert got["goods"][now] == (sum(arriving) if arriving else -1)
        assert got["news"][now] == max(each for each in sent if each[1] <= now)[2]


def test_a_conveyor_is_as_long_as_its_changing_time_can_get(hector):
    # A belt as long as the run would have 10,000 slats, each with several equations in sd.txt.
    equations = ["flat((0,1),(1,1))", "out = DELAY CONVEYOR(10, 4 - STEP(2, 1), 0, flat, 40, 4)",
                 "INITIAL TIME = 0", "FINAL TIME = 100000", "TIME STEP = 1"]
    path = hector.write("m.mdl", "".join(f"{equation} ~~|\n" for equation in equations))
    assert hector("compile", path, "-o", "-").stdout.count("\n") < 200
    assert hector.rows("run", path, "--final")[0]["out"] == "10"
