"""The grader's shell behaves as ipykernel does, and shared set-up as a fresh run does."""

import contextlib
import sys

import pytest
from nbclient import NotebookClient

from autograder.model.limits import Setup
from autograder.sandbox.runner import Runner
from tests.autograder.older_kernels import act_as
from tests.courses import cell, notebook

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux"),
    pytest.mark.xdist_group("kernel"),
]
CELLS = [
    "%autosave 60",
    "kept = 7\n%store kept\ndel kept\n%store -r kept\nkept",
    "%load_ext autoreload\n%autoreload 2",
    "%%writefile helper.py\nvalue = 1",
    "import helper\nhelper.value",
    "import asyncio\nseen = []\nasync def note():\n    seen.append(1)\n    return 5\n"
    "task = asyncio.create_task(note())",
    "await task",
    "await asyncio.gather(asyncio.sleep(0, 1), asyncio.sleep(0.01, 2))",
    "asyncio.get_running_loop().is_running()",
    "asyncio.run(asyncio.sleep(0))",
    "get_ipython().kernel.shell is get_ipython(), type(get_ipython()).__name__",
    "import decimal\ndecimal.getcontext().prec = 3",
    "decimal.Decimal(1) / 3",
    "%%capture caught\nprint('quiet')",
    "caught.stdout",
    "lines = !echo a b\nlines",
    "%%time\ntimed = 3",
    "timed, In[-1][:5], _",
    "import ipywidgets\nwith ipywidgets.Output():\n    1 / 0",
    "%nonesuch\n'not reached'",
    "raise SystemExit",
    "__name__",
]


@pytest.fixture(scope="module")
def runner():
    with contextlib.closing(Runner(Setup(preload=["numpy.random"]))) as made:
        yield made


def results(outputs):
    return [
        output.get("ename") or output["data"]["text/plain"]
        for output in outputs
        if output["output_type"] in ("error", "execute_result")
    ]


def test_cells_give_what_they_give_in_ipykernel(runner, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    real = notebook(*map(cell, CELLS))
    NotebookClient(real, allow_errors=True, resources={"metadata": {"path": tmp_path}}).execute()
    expected = {each.source: results(each.outputs) for each in real.cells}
    expected["%nonesuch\n'not reached'"] = ["UsageError"]  # nbgrader adds it, from the reply.
    with runner.folder_with({}) as workspace, runner.session(workspace) as session:
        assert {each: results(session.ask({"source": each}).items) for each in CELLS} == expected
    assert expected["await task"] == ["5"]


# The set-up, what a student then does, and whether the set-up may be run once for them all.
SET_UPS = {
    "random numbers": (
        "import random, numpy as np\nrng = np.random.default_rng(1)\n"
        "first = random.random(), np.random.rand(), rng.random()",
        "first, random.random(), np.random.rand(), rng.random()",
        True,
    ),
    "changed values": ("rows = open('table.txt').read().split()", "rows.pop(), rows", True),
    "changed table": (
        "import os; here = os.getcwd()",
        "f = open(here + '/table.txt', 'r+'); was = f.read(); f.seek(0); f.write('9')\n"
        "f.close(); was",
        True,
    ),
    "stored value": ("x = 1", "%store -r\nwas, y = 'y' in dir(), 1\n%store y\nwas", True),
    "instructor's module": ("import given", "given.calls.append(1); given.calls", True),
    "written file": (
        "open('log', 'a').write('set up ')",
        "open('log', 'a').write('mine'); open('log').read()",
        False,
    ),
    "removed file": ("import os; os.remove('table.txt')", "sorted(os.listdir())", False),
    "temporary folder": (
        "import os, tempfile; folder = tempfile.mkdtemp()",
        "os.mkdir(folder + '/mine'); os.listdir(folder)",
        False,
    ),
    "open file": ("file = open('table.txt', 'rb', buffering=0)", "file.read(3)", False),
    "mapped file": (
        "import numpy as np; table = np.memmap('table.txt')",
        "table[0] += 1; int(table[0])",
        False,
    ),
    "thread": (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "pool = ThreadPoolExecutor(1); pool.submit(int).result()",
        "pool.submit(int, '4').result(60)",
        False,
    ),
    "process": (
        "import subprocess; child = subprocess.Popen(['sleep', '60'])",
        "child.kill(); child.wait()",
        False,
    ),
    "shared memory": (
        "import multiprocessing; count = multiprocessing.Value('i')",
        "count.value += 1; count.value",
        False,
    ),
    "event loop": (
        "import asyncio; later = asyncio.get_running_loop().create_future()",
        "later.get_loop() is asyncio.get_running_loop()",
        False,
    ),
    "student's module": ("import mine", "mine.number", False),
    "student's module, if any": (
        "try:\n    from mine import number\nexcept ImportError:\n    number = None",
        "number",
        False,
    ),
}
GIVEN = {"table.txt": b"1 2 3", "given.py": b"calls = []"}


@pytest.mark.parametrize("name", SET_UPS)
def test_shared_set_up_changes_nothing(runner, name):
    first, then, is_shared = SET_UPS[name]
    set_up = [{"source": "'safe to share'"}, {"source": first}]

    def outcome(number, offered):
        files = {"mine.py": f"number = {number}".encode()}
        with runner.folder_with(files, GIVEN) as folder, runner.session(folder, offered) as session:
            for request in set_up[len(session.shared) :]:
                session.ask(request)
            return len(session.shared), session.ask({"source": then}).items

    afresh = [outcome(number, [])[1] for number in range(4)]
    counts, shared = zip(*(outcome(number, set_up) for number in range(4)))
    assert list(shared) == afresh
    assert all(outputs[-1]["output_type"] == "execute_result" for outputs in afresh)
    assert counts == (0, *[1 + is_shared] * 3)


@pytest.mark.parametrize("kernel", ["newest", "abi1-no-listener"])
def test_a_fork_of_shared_set_up_is_confined_to_its_own_folder(kernel, tmp_path, monkeypatch):
    (secret := tmp_path / "secret").write_text("x")
    (tmp_path / "site").mkdir()
    act_as(kernel, tmp_path / "site", monkeypatch)
    tries = [f"open({str(secret)!r})", "open('../../beside', 'w')", "os.kill(os.getppid(), 0)"]
    with contextlib.closing(Runner(Setup())) as runner:
        for _ in range(2):
            with (
                runner.folder_with({}) as folder,
                runner.session(folder, [{"source": "import os"}]) as session,
            ):
                found = [results(session.ask({"source": each}).items) for each in tries]
    assert session.shared and found == [["PermissionError"]] * 3
