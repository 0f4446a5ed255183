"""Every command on models of many layouts, at the usual size and at ten times that.

Each line has the command's median over the layouts, and the layout on which its time grows most. LAYOUTS=a,b in the
environment prints a line for each of those instead.
"""

import contextlib
import os
import statistics
from pathlib import Path

import timing
from layouts import LAYOUTS, Files

ONE = "--threads 1"
VARY = f"--vary Gain=UNIFORM(0.1,0.2) {ONE}"
SEARCH = f"--vary Gain=0.05:0.2 --evaluations 20 {ONE}"

# Each follows the command's name and the model.
CALLS = {
    "check": "",
    "compile": "-o -",
    "compile --to xmile": "",
    "compile --to mdl": "",
    "compile --to json": "",
    "run": ONE,
    "run --format html": ONE,
    "test": ONE,
    "fmt": "--check",
    "diff": "OTHER",
    "diff --behaviour": f"OTHER {ONE}",
    "explain": "Total --at 5",
    "loops": ONE,
    "graph": "",
    "graph --loops": "",
    "sample --runs 16": VARY,
    "sample --runs 16 --format html": VARY,
    "sweep": f"--over Gain=0.1:0.2:16 --select Total {ONE}",
    "simdec": f"--runs 64 --output X=Total+Gain --json {VARY}",
    "optimize": f"--minimize Total {SEARCH}",
    "calibrate": f"--data observed.csv {SEARCH}",
    "import": "",
    "publish": "-o -",
}
WHOLE_FILE = {"check", "test", "fmt", "diff", "import"}
USUAL = "written array classes equation_chain instance_chain variants checks stateful flat_file agents vensim_scalars"


def call_for(job: str, model: str, text: str) -> list[str] | None:
    name, *options = f"{job} {CALLS[job]}".replace("OTHER", f"other{Path(model).suffix}").split()
    if name == ("import" if model.endswith(".hm") else "fmt"):
        return None
    return [name, model, *options, *(["-d", "Base"] if "DEFINE" in text and name not in WHOLE_FILE else [])]


def measure(folder: Path, files: Files) -> dict[str, float]:
    """The CPU seconds of each job that the model allows."""
    model, text = next(iter(files.items()))
    other = {f"other{Path(model).suffix}": text.replace("0.1", "0.12", 1), "observed.csv": "time,Total\n1,5\n20,3\n"}
    for name, content in (files | other).items():
        timing.write(folder, name, content)
    calls = {job: call for job in CALLS if (call := call_for(job, model, text))}
    # A difference and an unformatted file are exit status 1.
    return {job: timing.once([timing.HECTOR, *call], keep=False, status=int(call[0] in ("diff", "fmt"))).cpu
            for job, call in calls.items()}


def run(folder: Path) -> None:
    asked = os.environ.get("LAYOUTS", "").replace(",", " ").split()
    costs: dict[str, dict[str, tuple[float, float]]] = {job: {} for job in CALLS}
    with contextlib.chdir(folder):
        for layout, size in LAYOUTS.items():
            if layout.__name__ in (asked or USUAL.split()):
                usual, large = (measure(folder, layout(count)) for count in (size, 10 * size))
                for job in usual:
                    costs[job][layout.__name__] = usual[job], large[job] / usual[job]
    for job, found in costs.items():
        for name, (time, growth) in found.items() if asked else ():
            timing.report(f"{job}, {name}", f"{time * 1e3:5.1f} ms; {growth:4.1f} times at ten times the size")
        if found and not asked:
            time, growth = (statistics.median(figures) for figures in zip(*found.values()))
            worst = max(found, key=lambda name: found[name][1])
            timing.report(job, f"{time * 1e3:5.1f} ms; {growth:4.1f} times, at most {found[worst][1]:.1f} ({worst})")
