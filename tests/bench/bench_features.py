"""Features through the command, Python and the language server, at a tenth of the usual size, that, and ten times it.

Each line has the three CPU times, and the last over the second. FEATURES=a,b in the environment keeps only those, and
gives every job a line. Otherwise a feature has lines for its run, and for the other job whose time grows most.
"""

import contextlib
import importlib
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import timing
from features import FEATURES, Files

sys.path.append(str(timing.ROOT / "tests/cli"))
from editor import Editor, position  # noqa: E402

RUN = "--select Total --threads 1"

# Each follows the command's name and the model.
CALLS = {
    "run": RUN,
    "run -o out.xlsx": RUN,
    "check": "",
    "compile": "-o -",
    "compile --to xmile": "",
    "compile --to mdl": "",
    "import": "",
    "explain": "Total --depth 3",
    "loops": "--threads 1",
    "graph": "",
    "sweep": f"--over Gain=0.1:0.2:16 {RUN}",
    "diff --behaviour": f"OTHER {RUN}",
    "merge": "OTHER THEIRS -o -",
    "publish": "-o -",
}


def write_files(files: Files) -> str:
    """Writes them and two changed copies of the model into the present folder. Returns the model's name."""
    for name, content in files.items():
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    model = Path(next(iter(files)))
    model.with_stem("other").write_text(model.read_text().replace("0.1", "0.12", 1))
    model.with_stem("theirs").write_text(model.read_text().replace("Total", "Whole"))
    return str(model)


def time_commands(model: str) -> dict[str, float]:
    suffix = Path(model).suffix
    seconds = {}
    for job, rest in CALLS.items():
        name, *options = f"{job} {rest}".replace("OTHER", f"other{suffix}").replace("THEIRS", f"theirs{suffix}").split()
        if name != ("import" if suffix == ".hm" else "merge"):
            # A difference is exit status 1.
            seconds[job] = timing.once([timing.HECTOR, name, model, *options], False, int(name == "diff")).cpu
    return seconds


def cpu_of(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def time_python(model: str) -> dict[str, float]:
    """Each job loads the model too, as the command does."""
    load = importlib.import_module("hector").load
    return {
        "Python's run": cpu_of(lambda: load(model).run(select="Total", threads=1)),
        "Python's run of all": cpu_of(lambda: load(model).run(threads=1)),
        "Python's step": cpu_of(lambda: load(model).start(select="Total", threads=1).set({"Gain": 0.2}).step()),
        "Python's loops": cpu_of(lambda: load(model).loops(threads=1)),
    }


def time_editor(model: str) -> dict[str, float]:
    """From a new server's start to the diagnostics, and to a hover with values."""
    text = Path(model).read_text()
    editor = Editor(Path.cwd())
    editor.start()
    document = editor.open(model, text)
    assert not [found for found in editor.diagnostics(model) if found["severity"] == 1]
    assert editor.ask("textDocument/hover", **document, position=position(text[:text.index("Total")]))

    nanoseconds = int(Path(f"/proc/{editor.process.pid}/schedstat").read_text().split()[0])
    editor.stop()
    return {"the editor": nanoseconds / 1e9}


def measure(folder: Path, files: Files) -> dict[str, float]:
    """The CPU seconds of each job that the model allows."""
    with contextlib.chdir(folder):
        model = write_files(files)
        return time_commands(model) | time_python(model) | (time_editor(model) if model.endswith(".hm") else {})


def run(folder: Path) -> None:
    asked = os.environ.get("FEATURES", "").replace(",", " ").split()
    for feature, size in FEATURES.items():
        if asked and feature.__name__ not in asked:
            continue

        costs = [measure(folder, feature(count)) for count in (size // 10, size, 10 * size)]
        growth = {job: costs[2][job] / costs[1][job] for job in costs[0]}
        runs = [job for job in ("run", "Python's run", "the editor") if job in growth]
        worst = max(growth.keys() - runs, key=growth.__getitem__)

        for job in growth if asked else [*runs, worst]:
            times = " ".join(f"{cost[job] * 1e3:7.1f}" for cost in costs)
            timing.report(f"{feature.__name__} of {size:,}, {job}", f"{times} ms; {growth[job]:4.1f} times")
