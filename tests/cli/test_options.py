"""Options that can have no effect, and options that name the elements of imported arrays."""

import json

import pytest

from command import rows_of

CELLS = """MODEL M { PROPERTY K 1; CLASS Cell { STOCK T 1; PROPERTY P 1; PROC Out P; };
    CLASS Spare { PROPERTY Q 1; }; };
SCENARIO Hot M { CONNECTION Who Cell { PROPERTY Extra 1; }; };
DEFINE D M { SPEC STOP 1; One = NEW Cell SET T = 7; C = NEW Cell[2] SET T = INDEX; SET P = P * 3;
    AFFECT One.Out 5; };"""
ARRAYS = """r: n,s ~~|\nx[r] = 1,2 ~~|\nbig w[r,r] = 3 ~~|\nz[r] = 10*x[r] ~~|\nq = SUM(x[r!]) ~~|
INITIAL TIME = 0 ~~|\nFINAL TIME = 1 ~~|\nTIME STEP = 1 ~~|\nSAVEPER = 1 ~~|\n"""
OWN = "each instance has a value of its own"


@pytest.fixture(autouse=True)
def models(hector):
    hector.write("m.hm", CELLS)
    hector.write("a.mdl", ARRAYS)


@pytest.mark.parametrize("arguments, why", [
    (["run", "--set", "Cell.T=3"], OWN),
    (["compile", "--set", "Cell.T=3"], OWN),
    (["run", "--set", "Cell.P=3", "--set", "C[*].P=1", "--set", "One.P=1"], OWN),
    (["sample", "--runs", 2, "--vary", "Cell.T=UNIFORM(0,9)"], OWN),
    (["sweep", "--over", "Cell.T=1,2"], OWN),
    (["optimize", "--maximize", "One.T", "--vary", "Cell.T=1:2"], OWN),
    (["run", "--set", "Spare.Q=3"], "no instance has it"),
    (["run", "--set", "Cell.Extra=3"], "no instance has it"),
    (["run", "--set", "One.Out=3"], "an AFFECT replaces"),
    (["sample", "--runs", 2, "--vary", "K=UNIFORM(0,1)", "--vary", "K=UNIFORM(1,2)"], "given twice"),
])
def test_an_option_with_no_effect_is_refused(hector, arguments, why):
    said = hector(*arguments, "m.hm", status=1).stderr
    assert "has no effect" in said and why in said


def test_a_default_that_some_instance_reads_is_set_in_silence(hector):
    done = hector("run", "m.hm", "--set", "Cell.P=2", "--set", "One.P=9", "--set", "One.P=P+1", "--select", "*.P")
    assert not done.stderr and list(rows_of(done.stdout)[0].values()) == ["0", "10", "6", "6"]


def test_a_set_that_is_overruled_is_warned_of_unless_it_is_a_saved_fit(hector):
    done = hector("run", "m.hm", "--set", "K=2", "--set", "K=3", "--select", "K")
    assert "warning: setting K has no effect" in done.stderr and rows_of(done.stdout)[0]["K"] == "3"
    hector.write("fit.json", '{"values": {"K": 2}}')
    assert not hector("run", "m.hm", "--values", "fit.json", "--set", "K=3").stderr


def test_a_set_under_an_input_is_warned_of_unless_something_reads_it(hector):
    def warned(*arguments):
        return "setting K has no effect" in hector(*arguments, "m.hm", "--set", "K=2").stderr
    assert warned("sweep", "--over", "K=1,2") and warned("sample", "--runs", 2, "--vary", "K=UNIFORM(0,1)")
    assert not warned("sample", "--runs", 2, "--vary", "K=NORMAL(K,1)")
    assert not warned("optimize", "--maximize", "K", "--vary", "K=0:3")


def test_elements_stand_in_expressions_without_quotes(hector):
    found = json.loads(hector("optimize", "a.mdl", "--maximize", "q-Z[n]", "--vary", "x[n]=1:4", "--json").stdout)
    assert found["objective"] == pytest.approx(1 + 2 - 10)


def test_a_star_sets_every_element(hector):
    row = hector.rows("run", "a.mdl", "--set", "x[*]=x[*]+4", "--set", "big w[*, s]=0", "--select", "q,big w*")[0]
    assert list(row.values()) == ["0", "11", "3", "0", "3", "0"]
    assert not hector("run", "a.mdl", "--set", "x[*]=2", "--set", "x[n]=3").stderr


def test_a_star_varies_each_element_on_its_own(hector):
    for row in hector.rows("sample", "a.mdl", "--runs", 3, "--vary", "x[*]=UNIFORM(5,6)", "--select", "q"):
        assert row["x[n]"] != row["x[s]"] and float(row["q"]) == float(row["x[n]"]) + float(row["x[s]"])
    assert [row["q"] for row in hector.rows("sweep", "a.mdl", "--over", "x[*]=3,4", "--select", "q")] == ["6", "8"]
    found = hector("optimize", "a.mdl", "--maximize", "x[n]-x[s]", "--vary", "x[*]=0:1", "--json").stdout
    assert json.loads(found)["values"] == pytest.approx({"x[n]": 1, "x[s]": 0}, abs=1e-6)


def test_setting_an_array_sets_every_element(hector):
    assert hector.rows("run", "a.mdl", "--set", "x=1")[0]["q"] == "2"


@pytest.mark.parametrize("option, words", [
    (("--set", "x[west]=1"), "r has no element named west"), (("--select", "a=x+1"), "x has the dimension r"),
    (("--select", "a=x[*]"), "a vector, not a number")])
def test_an_array_that_is_misnamed_is_refused_with_the_cause(hector, option, words):
    assert words in hector("run", "a.mdl", *option, status=1).stderr


@pytest.mark.parametrize("call, name, text", [
    (["run", "m.hm", "--values"], "fit.json", '{"values": {"Gone": 2}}'),
    (["run", "m.hm", "--values"], "fit.json", '{"version": 2, "set": ["K=Gone"], "values": {}}'),
    (["sample", "m.hm", "--runs", 2, "--values"], "fit.json", '{"values": {"Gone": 2}, "draws": {"Gone": [1, 2]}}'),
    (["sample", "m.hm", "--from"], "draws.csv", "Gone\n1\n"),
    (["optimize", "m.hm", "--minimize", "Y", "--vary", "K=0:1", "--from"], "draws.csv", "Gone\n1\n"),
    (["run", "m.mdl", "--values"], "old.cin", "Gone = 2\n")])
def test_a_file_of_values_is_named_in_its_own_errors(hector, call, name, text):
    hector.write("m.hm", "SPEC STOP 1; PROPERTY K 1; PROC Y K;")
    hector.write("m.mdl", "K = 1 ~~|\nINITIAL TIME = 0 ~~|\nFINAL TIME = 1 ~~|\nTIME STEP = 1 ~~|\n")
    hector.write(name, text)
    messages = hector(*call, name, status=None).stderr
    assert any(f"{name}:" in line and "Gone" in line for line in messages.splitlines())
    assert "--set" not in messages and "--vary" not in messages
