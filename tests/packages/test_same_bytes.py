"""Every package's command gives the bytes that the usual build does."""

import shlex
import shutil

import pytest

from command import PROGRAM, ROOT
from packages import SAMPLES, Package, in_packages
from test_models import DEFINE

EVERY_COMMAND = in_packages("linux", "arm", "windows", "npm")

# What the samples' own runs do not reach: each outside library, threads, and the writers.
COMMANDS = [
    "run flu.hm -d Usual --method adaptive --format svg",
    "run segregation.hm --map --agents Household --stop 3 --format svg",
    "run maths.hm",
    "compile vaccination.hm -d OldFirst -o -",
    "compile overtime.hm -d Tired --to xmile",
    "compile overtime.hm -d Tired --to mdl",
    "graph production_line.hm",
    "loops flu.hm -d Usual",
    "sample flu.hm -d Usual --runs 300 --threads 2 -o -",
    "calibrate flu.hm -d Usual --data flu_cases.csv --vary Infectivity=0.01:0.2 --vary Duration=1:9 --json",
    "publish flu.hm -d Usual -o -",
    "import towns.mdl -o -",
    "import bakery.xmile -o -",
    "import herds.InsightMaker -o -",
]

MATHS = """SPEC STOP 400;
PROC X (TIME - 200.3) / 7;
PROC Rest MOD(1e15 / 3 * X, 0.1 + TIME / 9);
PROC Circle SIN(X) + COS(1e9 * X) + TAN(X) + ATAN(X) + ASIN(X / 30) + TANH(X) + SINH(X / 9);
PROC Arcs ACOS(X / 30) + ATAN2(X, 3 - X) + COSH(X / 9);
PROC Growth EXP(X * 20) + LN(ABS(X)) + ABS(X) ^ (X / 3) + SQRT(TIME) + ROUND(X);
"""


def assert_same(package, *arguments, status=0):
    wanted = Package([PROGRAM], package.env, package.folder)(*arguments, status=status)
    found = package(*arguments, status=status)
    assert wanted.stdout or wanted.stderr
    assert (found.stdout, found.stderr) == (wanted.stdout, wanted.stderr)


@pytest.mark.parametrize("sample", SAMPLES)
@EVERY_COMMAND
def test_a_sample(package, sample):
    names = [quoted or plain for quoted, plain in DEFINE.findall((package.folder / sample).read_text())]
    assert_same(package, "run", sample, *[f"--define={name}" for name in names])


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: "-".join(line.split()[:2]))
@EVERY_COMMAND
def test_a_command(package, hector, line):
    hector.write("maths.hm", MATHS)
    for seed in "mdl/towns.mdl", "xmile/bakery.xmile", "insight/herds.InsightMaker":
        shutil.copy(ROOT / "tests/fuzz/seeds" / seed, hector.folder)

    # Wine cannot run Linux's Graphviz, so no package finds it here.
    package.env["PATH"] = str(hector.folder)
    for program in "node", "qemu-aarch64":
        (hector.folder / program).symlink_to(shutil.which(program))
    assert_same(package, *shlex.split(line))


@pytest.mark.parametrize("vectors", ["avx2", "avx512"])
@in_packages("windows", "npm")
def test_generated_code_with_its_calls(package, hector, vectors):
    hector.write("maths.hm", MATHS)
    package.env["HECTOR_ENGINE"] = "native"
    for model in ["maths.hm"], ["overtime.hm", "-d", "Tired"], ["epidemic_network.hm"]:
        assert_same(package, "run", *model, "--vectors", vectors, "--threads", "2")


@EVERY_COMMAND
def test_a_workbook_is_written_and_read(package, hector):
    package("run", "flu.hm", "-d", "Usual", "-o", "found.xlsx")
    hector("run", "flu.hm", "-d", "Usual", "-o", "wanted.xlsx")
    assert (hector.folder / "found.xlsx").read_bytes() == (hector.folder / "wanted.xlsx").read_bytes()

    hector.write("m.hm", 'SPEC STOP 9; DATA Ill FROM "found.xlsx";')
    assert_same(package, "run", "m.hm", "--select", "Ill")


@EVERY_COMMAND
def test_faults_and_differences(package, hector):
    hector.write("wrong.hm", "PROC Größe Lost;")
    hector.write("endless.hm", "FUNCTION F(x) { RETURN F(x + 1); }; PROC P F(TIME);")
    for model in "wrong.hm", "endless.hm", "absent.hm":
        assert_same(package, "run", model, status=1)
    for option in "--stpo", "--final=1", "-z", "--dt":
        assert_same(package, "run", "flu.hm", option, status=2)
    assert_same(package, "diff", "beer_game.hm", "bullwhip.hm", status=1)


@in_packages("vsix")
def test_the_extension_carries_the_same_command(package, npm):
    for name in "hector.js", "hector.wasm":
        assert package.words[1].with_name(name).read_bytes() == npm.words[0].resolve().with_name(name).read_bytes()
    assert_same(package, "run", "flu.hm", "-d", "Usual")
