"""Vensim's macros that are written out at each call."""

import pytest
import test_import_vensim

run, refused = test_import_vensim.run, test_import_vensim.refused

LATE = [":MACRO: LATE(input, time, order)", "LATE = DELAY N(input, time, 0, order)", ":END OF MACRO:"]
CURVE = [":MACRO: TWICE(curve, x)", "TWICE = curve(x) + LOOKUP EXTRAPOLATE(curve, x)", ":END OF MACRO:"]
SPLIT = [":MACRO: SPLIT(all : rest)", "SPLIT = all * RANDOM 0 1()", "rest = all - SPLIT", ":END OF MACRO:"]


def test_each_call_has_its_own_order(run):
    got = run(*LATE, "stages = 2", "x = LATE(8, 4, MAX(1, stages)) + 100 * LATE(8, 4, 1)")
    assert got["x"] == [0, 200, 352, 466.5, 552.375]


def test_an_order_passes_through_several_macros_and_locals(run):
    got = run(":MACRO: OUTER(n)", "half = n / 2", "OUTER = LATE(8 * unit$, 4, half)", ":END OF MACRO:", *LATE,
              "d: a, b", "unit = 1", "n[d] = 2, 4", "x[d] = OUTER(n[d])")
    assert (got["x[a]"], got["x[b]"]) == ([0, 2, 3.5, 4.625, 5.46875], [0, 0, 2, 4, 5.5])


def test_a_table_is_an_argument(run):
    got = run(*CURVE, "d: a, b, c", "t[a]((0,0),(2,2))", "t[b]((0,0),(2,20))", "u((0,1),(1,1))",
              "x[d] :EXCEPT: [c] = TWICE(t[d], Time)", "x[c] = TWICE(u, Time)")
    assert (got["x[a]"], got["x[b]"][4], got["x[c]"][0]) == ([0, 2, 4, 5, 6], 60, 2)


def test_the_outputs_of_a_macro_share_its_draws(run):
    got = run(*SPLIT, "part = SPLIT(10 : other)")
    assert [a + b for a, b in zip(got["part"], got["other"])] == pytest.approx([10] * 5)
    assert len(set(got["part"])) == 5


def test_a_copy_takes_no_name_of_the_model(run):
    got = run(*LATE, "x LATE = 7", "input = 100", "x = LATE(4 + 4, 4, 1) + x LATE")
    assert got["x"][:3] == [7, 9, 10.5]


@pytest.mark.parametrize("equations, message", [
    ([*LATE, "x = LATE(1, 2)"], "LATE takes 3 arguments, not 2"),
    ([*SPLIT, "x = SPLIT(1 : a, b)"], "SPLIT has fewer outputs"),
    ([*CURVE, "x = TWICE(3, 1)"], "the name of a table is needed"),
    ([":MACRO: LOOP(t)", "LOOP = t(1) + LOOP(t)", ":END OF MACRO:", "x = LOOP(u)", "u((0,0))"], "more than 100 deep"),
    *(([*LATE[:2], inner, LATE[2], "d: a, b", "x[d] = LATE(1, 2, 3)"], "a macro cannot define a subscript range")
      for inner in ("c: c1, c2", "c <-> d")),
])
def test_a_faulty_call(refused, equations, message):
    assert message in "\n".join(refused(*equations))
