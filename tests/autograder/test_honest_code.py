"""What works in ipykernel works in confinement, on each kind of kernel."""

import contextlib
import os
import sys

import pytest

from autograder.model.limits import Setup
from autograder.sandbox.runner import Runner
from tests.autograder.older_kernels import act_as
from tests.autograder.test_confinement import attempt

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux"),
    pytest.mark.xdist_group("confinement"),
]
HELPER = """
def double(x):
    return 2 * x

def count(value, lock, queue):
    with lock:
        value.value += 1
    queue.put("done")

def fill(name):
    from multiprocessing.shared_memory import SharedMemory
    memory = SharedMemory(name)
    memory.buf[0] = 7
    memory.close()
"""
PRELUDE = f"""
import multiprocessing as mp, pathlib, shutil, tempfile, time
pathlib.Path("helper.py").write_text({HELPER!r})
import helper
def text(name): return pathlib.Path(name).read_text()
def write(name, content): pathlib.Path(name).write_text(content)
"""
CELLS = {
    "overwrite": """
write("x", "long"); write("x", "abc"); os.truncate("x", 2)
with open("x", "r+") as file: file.truncate(1)
assert text("x") == "a"
""",
    "numpy": """
import numpy as np
np.save("a.npy", np.ones(9)); np.save("a.npy", np.ones(2))
np.memmap("m", mode="w+", shape=4).flush()
assert np.load("a.npy").sum() == 2
""",
    "move": """
os.makedirs("a/b"); os.mkdir("c"); write("x", "1"); write("c/y", "old")
shutil.move("x", "a/b"); os.replace("a/b/x", "c/y"); os.link("c/y", "a/b/z")
pathlib.Path("a/b").rename("c/b"); subprocess.run(["mv", "c/y", "a"], check=True)
assert (text("a/y"), text("c/b/z"), os.listdir("a"), os.listdir("c")) == ("1", "1", ["y"], ["b"])
try: os.rename("a", "c/b")
except OSError: assert (os.listdir("a"), os.listdir("c")) == (["y"], ["b"])
else: assert False
""",
    "temporary files": """
with tempfile.TemporaryFile() as file: file.write(b"x")
with tempfile.NamedTemporaryFile("w", delete=False) as file: file.write("new")
os.replace(file.name, "saved")
assert text("saved") == "new"
""",
    "sqlite": """
import sqlite3
for mode in ("delete", "truncate", "wal"):
    db = sqlite3.connect(mode)
    db.executescript(f"pragma journal_mode={mode}; create table t(x); insert into t values (1)")
    assert db.execute("vacuum").execute("select x from t").fetchall() == [(1,)]
""",
    "ending subprocesses": """
child = subprocess.Popen(["sleep", "60"]); child.terminate()
assert child.wait() == -15
try: subprocess.run(["sleep", "60"], timeout=0.05)
except subprocess.TimeoutExpired: pass
child = subprocess.Popen(["sleep", "60"], start_new_session=True)
os.killpg(os.getpgid(child.pid), signal.SIGKILL)
assert child.wait() == -9
assert subprocess.run(["timeout", "0.05", "sleep", "60"]).returncode == 124
assert subprocess.run(["bash", "-c", "sleep 60 & kill -9 $!; wait $!"]).returncode == 137
""",
    "stopping and resuming": """
child = subprocess.Popen(["sleep", "60"]); child.send_signal(signal.SIGSTOP)
assert os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1])
child.terminate(); child.send_signal(signal.SIGCONT)
assert child.wait() == -15
""",
    "own signals and threads": """
import asyncio, concurrent.futures as futures
seen = []
signal.signal(signal.SIGUSR1, lambda *_: seen.append(1))
os.kill(os.getpid(), signal.SIGUSR1); signal.raise_signal(signal.SIGUSR1)
with futures.ThreadPoolExecutor() as threads:
    threads.submit(asyncio.run, asyncio.sleep(0)).result()
assert seen == [1, 1]
""",
    "forked pool": """
mp.set_start_method("fork")
def triple(x): return 3 * x
with mp.Pool(2) as pool:
    assert pool.map(triple, [1, 2]) == [3, 6]
    pool.apply_async(time.sleep, [60])
""",
    "values": """
for context in map(mp.get_context, ["fork", "spawn"]):
    value, queue = context.Value("i", 1), context.Queue()
    worker = context.Process(target=helper.count, args=(value, lock := context.Lock(), queue))
    worker.start()
    assert (queue.get(timeout=60), value.value) == ("done", 2)
""",
    "shared memory in a spawned pool": """
from multiprocessing.shared_memory import SharedMemory
memory = SharedMemory("sample", create=True, size=8)
with mp.get_context("spawn").Pool(1) as pool:
    pool.apply(helper.fill, [memory.name])
assert memory.buf[0] == 7
""",
    "executor": """
from concurrent.futures import ProcessPoolExecutor
with ProcessPoolExecutor(1, mp.get_context("forkserver")) as pool:
    assert list(pool.map(helper.double, [1, 2])) == [2, 4]
""",
    "manager": """
with mp.Manager() as manager, mp.Pool(2) as pool:
    results = manager.list()
    pool.map(results.append, range(4))
    assert sorted(results) == [0, 1, 2, 3]
""",
    "script": """
write("script.py", '''
import helper, multiprocessing, os
os.mkdir("d"); open("f", "w"); os.rename("f", "d/f"); os.truncate("d/f", 3)
with multiprocessing.get_context("fork").Pool(1) as pool: print(pool.map(helper.double, [4]))
''')
assert subprocess.check_output([sys.executable, "script.py"]) == b"[8]\\n"
""",
}


@pytest.fixture(scope="module", params=["newest", "abi1", "abi2", "abi1-no-listener"])
def runner(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        act_as(request.param, tmp_path_factory.mktemp("site"), patch)
        made = Runner(Setup(preload=["numpy"]))
    with contextlib.closing(made):
        yield made


@pytest.mark.parametrize("name", CELLS)
def test_it_works(runner, name):
    assert attempt(runner, f"{PRELUDE}{CELLS[name]}\n'worked'") == "'worked'"


def test_shared_memory_is_each_students_own_and_is_not_left_behind(runner):
    name = f"sample-{os.getpid()}"
    start = "from multiprocessing.shared_memory import SharedMemory\n"
    with runner.folder_with({}) as theirs, runner.session(theirs) as session:
        session.ask({"source": f"{start}kept = SharedMemory({name!r}, create=True, size=8)"})
        assert len(list(theirs.path.rglob(f"*{name}"))) == 1
        assert attempt(runner, f"{start}SharedMemory({name!r})") == "FileNotFoundError"
    assert not theirs.path.exists() and not os.path.exists(f"/dev/shm/{name}")
