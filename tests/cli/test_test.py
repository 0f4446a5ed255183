"""hector test"""

import pytest

PLANT = """MODEL M {
    CLASS Tank {
        STOCK Level 10;
        PROPERTY Leak 1;
        RATE (Level) Drain -Leak;
        CHECK ALWAYS Level >= 0;
    };
    CLASS Unused { CHECK ALWAYS 0; };
};
DEFINE Short M { SPEC STOP 3; SPEC SAVE 3; T = NEW Tank[4] SET Leak = INDEX / 2; CHECK AT 2 T[2].Level = 8; };
DEFINE Long EXTENDS Short { SPEC STOP 9; SET T[3].Leak = 2; };
"""


def run(hector, text, *arguments, status=0):
    return hector("test", hector.write("m.hm", text).name, *arguments, status=status)


def test_every_define_and_instance(hector):
    assert run(hector, PLANT, status=1).stdout.splitlines() == [
        "ok    m.hm:6  Short: CHECK ALWAYS Level >= 0  (4 instances of Tank)",
        "skip  m.hm:8  Short: CHECK ALWAYS 0  (0 instances of Unused)",
        "ok    m.hm:10  Short: CHECK AT 2 T[2].Level = 8",
        "FAIL  m.hm:6  Long: CHECK ALWAYS Level >= 0  (4 instances of Tank)",
        "        at time 6, for T[3]: -2 >= 0 is false (2 of 4 instances fail then)",
        "skip  m.hm:8  Long: CHECK ALWAYS 0  (0 instances of Unused)",
        "2 passed, 1 failed, 2 skipped",
    ]


def test_options_choose_and_change_the_define(hector):
    run(hector, PLANT, "-d", "Short")
    assert "9 = 8 is false" in run(hector, PLANT, "-d", "Short", "--set", "T[2].Leak=0.5", status=1).stdout


@pytest.mark.parametrize("text, said", [
    ("SPEC SAVE 10; CHECK ALWAYS TIME <> 3;", "at time 3: 3 <> 3 is false"),
    ("CHECK AT 2.5 1;", "no step is at time 2.5; the nearest are at 2 and 3"),
    ("CHECK AT 101 1;", "outside the run"),
    ("SPEC UNTIL TIME >= 4; CHECK AT 5 1;", "UNTIL ends it at time 4"),
    ("PROC Zero 0; CHECK AT 1 Zero / Zero <> 1;", "not a number <> 1"),
    ("PROC X 1 / (2 - TIME); CHECK ALWAYS TIME >= 0;", "the run fails"),
    ("PROC X 2 * TIME; CHECK ALWAYS X >= 0 AND X < 5;", "at time 3: 6 < 5 is false"),
    ("PROC X 2 * TIME; CHECK AT 1 X = 0 OR X > 7;", "2 = 0 is false, and 2 > 7 is false"),
    ("SPEC TIMEUNIT h; PROC X [l] 2; CHECK AT {60 min} X > {3000 ml};", "at time 1: 2 l > 3000 ml is false"),
    ("PROC X TIME; CHECK ALWAYS X - INITIAL(X) < 2;", "at time 2: 2 < 2 is false"),
    ("MODEL M { CLASS C { PROPERTY P 1; }; }; DEFINE D M { A = NEW C[3] SET P = INDEX; CHECK AT 0 ALL(A, P < 2); };",
     "for A[2], 2 < 2 is false"),
    ("PROC X Y;", "it has errors"),
])
def test_failure_says_why(hector, text, said):
    assert said in run(hector, text, status=1).stdout


def test_check_at_is_judged_only_then(hector):
    run(hector, 'SPEC DT 0.1; SPEC STOP 1; CHECK AT 0.3 3 / TIME > 9; CHECK AT STOPTIME TIME = 1;')


def test_files_go_on_after_one_fails(hector):
    hector.write("library.hm", "MODEL M { };")
    done = hector("test", "missing.hm", "library.hm", hector.write("m.hm", "PROC X 1;"), status=1)
    assert done.stdout.splitlines()[-1] == "1 passed, 1 failed, 1 skipped"


DECAY = "SPEC STOP 2; STOCK S 100; RATE (S) R -0.5 * S;"


def test_coarse_step_is_warned_of(hector):
    """Two steps leave 100 * 0.5^2, and four half steps 100 * 0.75^4."""
    assert "halving DT to 0.5 changes S by 7 % of its largest value: at time 2, from 25 to 31.64" in run(
        hector, DECAY).stderr


@pytest.mark.parametrize("text", [DECAY + "SPEC DT 0.01;", DECAY + "SPEC METHOD RK4;",
                                  "STOCK S 0; RATE (S) R NORMAL(0, 1);"])
def test_fine_step_or_noise_is_not(hector, text):
    assert run(hector, text).stderr == ""


@pytest.mark.parametrize("condition, advice", [
    ("0.1 + 0.2 = 0.3", "ABS(a - b) <= 1e-9 * ABS(b))"), ("1 AND 0.1 + 0.2 = 0.3", "ABS(a - b) <= 1e-9 * ABS(b))"),
    ("0.1 + 0.2 - 0.3 = 0", "ABS(a - b) <= 1e-9)"), ("0.1 + 0.2 <= 0.3", "a <= b + 1e-9 * ABS(b))"),
    ("0.3 - 0.2 - 0.1 >= 0", "a >= b - 1e-9)"), ("0.3001 = 0.3", "is false"), ("1e-20 = 2e-20", "is false"),
    ("1 < 1", "is false")])
def test_a_failure_by_rounding_says_how_to_allow_for_it(hector, condition, advice):
    assert advice + "\n" in run(hector, f"SPEC STOP 0; CHECK ALWAYS {condition};", status=1).stdout
