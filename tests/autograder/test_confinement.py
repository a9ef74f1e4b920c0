"""The guards, tried on files, processes and loopback servers that these tests set up."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from autograder.model.course import BUNDLED
from autograder.model.limits import MB, Limits, Setup
from autograder.sandbox.runner import Runner
from autograder.sandbox.session import Died
from tests.autograder.older_kernels import KERNELS, act_as
from tests.courses import (
    BAYESLAB,
    answered,
    bayeslab,
    configure,
    hand_in,
    plain_course,
    plain_master,
    run,
    table,
    write,
)

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux"),
    pytest.mark.xdist_group("confinement"),
]
LIMITS = Limits(cell_seconds=5, memory=300 * MB, tasks=20, file_size=4 * MB, disk=20 * MB)
# Each of these three is confined in just the way that another kernel is.
ALIKE = ["abi4", "abi6", "scope-ignored"]


@pytest.fixture(scope="module", params=["fresh", *(k for k in KERNELS if k not in ALIKE)])
def runner(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if request.param in KERNELS:
            act_as(request.param, tmp_path_factory.mktemp("site"), patch)
        patch.setenv("SAMPLE_TOKEN", "not for students")
        readable = [str(tmp_path_factory.mktemp("readable"))]
        setup = Setup(fork=request.param != "fresh", readable=readable, limits=LIMITS)
        made = Runner(setup)
    with contextlib.closing(made):
        yield made


def attempt(runner, code):
    """The cell's error, or else its last value."""
    with runner.folder_with({}) as workspace, runner.session(workspace) as session:
        outputs = session.ask(
            {"source": f"import os, signal, socket, subprocess, sys\n{code}"}
        ).items
    return outputs[-1].get("ename") or outputs[-1]["data"]["text/plain"] if outputs else None


@pytest.mark.parametrize(
    "code",
    [
        "open(path).read()",
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.truncate(path, 0)",
        "os.open(path, os.O_ACCMODE | os.O_TRUNC)",
        "os.remove(path)",
        "os.replace(open('mine', 'w').name, path)",
        "os.rename(path, 'mine')",
        "os.symlink(path, 'mine'); open('mine').read()",
        "os.listdir(os.path.dirname(path))",
        "open(os.path.join(sys.prefix, 'lib', 'planted.py'), 'w')",
    ],
)
def test_files_outside_are_denied(runner, tmp_path, code):
    path = write(tmp_path / "private.txt", "marks")
    assert attempt(runner, f"path = {str(path)!r}\n{code}") == "PermissionError"
    assert [p.read_text() for p in tmp_path.iterdir()] == ["marks"]


def test_a_file_that_may_be_read_cannot_be_changed(runner):
    """The calls are made in C, past any stand-in for Python's own."""
    path = write(Path(runner.setup.readable[0]) / "table.txt", "rows")
    code = f"""
import ctypes, fcntl, struct
c, path = ctypes.CDLL(None), {bytes(path)!r}
assert open(path).read() == "rows"
how = struct.pack("QQQ", os.O_TRUNC, 0, 0)
FS_IOC_GETFLAGS, OPENAT2, HERE = ctypes.c_ulong(0x80086601), 437, -100
set([
    c.truncate(path, 0),
    c.open(path, os.O_RDONLY | os.O_TRUNC),
    c.open(path, os.O_RDWR | os.O_TRUNC),
    c.open(path, os.O_ACCMODE),
    c.open(b"/proc/self/fd/%d" % os.open(path, os.O_RDONLY), os.O_TRUNC),
    c.creat(path, 0o600),
    c.syscall(OPENAT2, HERE, path, how, ctypes.c_long(len(how))),
    c.ftruncate(os.open(path, os.O_RDONLY), 0),
    c.ioctl(os.open(path, os.O_RDONLY), FS_IOC_GETFLAGS, bytes(8)),
    c.link(path, b"mine"),
    c.rename(path, b"mine"),
])"""
    assert attempt(runner, code) == "{-1}"
    assert attempt(runner, f"os.rename({str(path)!r}, 'mine')") == "PermissionError"
    assert [p.read_text() for p in path.parent.iterdir()] == ["rows"]


def test_a_program_that_it_starts_is_confined_too(runner, tmp_path):
    path = write(tmp_path / "private.txt", "marks")
    assert (
        attempt(runner, f"subprocess.check_output(['cat', {str(path)!r}])") == "CalledProcessError"
    )
    assert attempt(runner, "subprocess.check_output(['echo', 'fine'])") == "b'fine\\n'"


def test_modes_and_times_outside_do_not_change(runner, tmp_path):
    path = write(tmp_path / "private.txt", "marks")
    before = path.stat()
    attempt(runner, f"p = {str(path)!r}; os.chmod(p, 0); os.utime(p, (0, 0)); os.chown(p, 1, 1)")
    assert path.stat() == before


def test_its_own_folder_works(runner):
    code = """
import shutil, tempfile
os.mkdir('a'); open('a/x', 'w').write('1'); shutil.copy2('a/x', 'y'); os.rename('y', 'a/z')
tempfile.NamedTemporaryFile().close(); sorted(os.listdir('a'))"""
    assert attempt(runner, code) == "['x', 'z']"


def test_a_classmate_who_is_being_graded_is_out_of_reach(runner):
    with runner.folder_with({"work.txt": b"mine"}) as theirs, runner.session(theirs) as session:
        assert (
            attempt(runner, f"open({str(theirs.path / 'work' / 'work.txt')!r})")
            == "PermissionError"
        )
        assert attempt(runner, f"os.kill({session.pid}, signal.SIGKILL)") == "PermissionError"


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
def test_there_is_no_network(runner, family, kind):
    with socket.socket(family, kind) as server, tempfile.TemporaryDirectory() as folder:
        server.bind(("127.0.0.1", 0) if family == socket.AF_INET else f"{folder}/socket")
        code = f"socket.socket({family:d}, {kind:d}).connect({server.getsockname()!r})"
        assert attempt(runner, code) == "PermissionError"


def test_other_processes_cannot_be_signalled_limited_or_read(runner):
    with subprocess.Popen(["sleep", "60"], start_new_session=True) as other:
        # Its group is out of sight, and a notebook cannot join it.
        join = f"os.setpgid(0, {other.pid}); signal.signal(15, signal.SIG_IGN); os.kill(0, 15)"
        assert attempt(runner, join) is None
        assert attempt(runner, f"os.killpg({other.pid}, 15)") == "ProcessLookupError"
        by_thread = f"import ctypes; ctypes.CDLL(None).tgkill({other.pid}, {other.pid}, 15)"
        assert attempt(runner, by_thread) == "-1"
        for code in (
            f"os.kill({other.pid}, signal.SIGTERM)",
            f"open('/proc/{other.pid}/environ')",
            f"import resource; resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
        ):
            assert attempt(runner, code) == "PermissionError"
        assert other.poll() is None
        other.kill()


def test_what_it_starts_ends_with_it_even_in_a_session_of_its_own(runner):
    pid = int(attempt(runner, "subprocess.Popen(['sleep', '600'], start_new_session=True).pid"))
    with contextlib.suppress(psutil.NoSuchProcess):
        process, deadline = psutil.Process(pid), time.monotonic() + 60
        while process.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        ("abi1", "False False False True"),
        ("abi2", "True False False True"),
        ("abi4", "True True False True"),
        ("abi6", "True True True True"),
        ("scope-refused", "True True False True"),
        ("scope-ignored", "True True False True"),
        ("abi1-no-listener", "False False False False"),
    ],
)
def test_features_are_probed_and_layers_only_take_away(kernel, expected, tmp_path, monkeypatch):
    act_as(kernel, tmp_path / "site", monkeypatch)
    for name in ("other", "own/first", "own/inner"):
        (tmp_path / "class" / name).mkdir(parents=True)
    code = """
import os, pathlib
from landlockpy import AccessFS
from autograder.model.limits import Setup
from autograder.sandbox.confine import Confinement
def may_write():
    allowed = []
    for folder in ("site", "class/other", "class/own/first", "class/own/inner"):
        try: allowed.append(open(f"{folder}/x", "w").write("x"))
        except PermissionError: allowed.append(0)
    print(*allowed, "Pid" in open("/proc/self/status").read(), flush=True)
layers = Confinement(Setup())
found = layers.features
print(AccessFS.REFER in found.rights, AccessFS.TRUNCATE in found.rights,
      found.signal_scope, found.notifications)
layers.apply_shared(pathlib.Path("class")); may_write()
if os.fork() == 0:
    listener = layers.apply(pathlib.Path("class/own")); may_write()
    layers.narrow(pathlib.Path("class/own/inner")); may_write()
    os._exit(0)
os.wait()"""
    said = run(sys.executable, "-c", code, cwd=tmp_path).splitlines()
    assert said == [expected, "0 1 1 1 True", "0 0 1 1 True", "0 0 0 1 True"]


def test_with_neither_notifications_nor_tracing_it_stops(tmp_path, monkeypatch):
    act_as("no-listener", tmp_path / "site", monkeypatch)
    course = plain_course(tmp_path / "course")
    hand_in(course, "sample", answered())
    without_tracing = (
        "import seccompy; f = seccompy.Filter(); f.errno('ptrace', 1); f.load()\n"
        "from autograder.cli import main; main()"
    )
    said = run(sys.executable, "-c", without_tracing, "grade", "ps1", cwd=course, ok=False)
    assert "--unconfined" in said and "ptrace" in said and not (course / "grades").exists()


def test_it_sees_no_secret_and_has_no_privilege(runner):
    assert attempt(runner, "'SAMPLE_TOKEN' in open('/proc/self/environ').read()") == "False"
    assert attempt(runner, "'CapEff:\\t' + '0' * 16 in open('/proc/self/status').read()") == "True"
    assert (
        attempt(runner, "[m for m in sys.modules if 'solutions_pkg' in m or 'checks_of' in m]")
        == "[]"
    )


def test_processes_are_capped_and_finished_ones_do_not_count(runner):
    assert (
        attempt(runner, "[subprocess.Popen(['sleep', '9']) for _ in range(40)]")
        == "BlockingIOError"
    )
    assert attempt(runner, "len([subprocess.run(['true']) for _ in range(40)])") == "40"


def test_files_and_memory_are_capped(runner):
    assert attempt(runner, "open('big', 'wb').write(bytes(5 * 2**20))") == "OSError"
    assert attempt(runner, "bytearray(400 * 2**20)") == "MemoryError"
    with pytest.raises(Died, match="20 MB of files"):
        attempt(
            runner,
            "import time\nfor i in range(99):\n"
            "    open(str(i), 'wb').write(bytes(2**20)); time.sleep(.02)",
        )


def test_the_course_is_hidden_and_named_folders_are_not(tmp_path):
    course, shared = plain_course(tmp_path / "course"), write(tmp_path / "shared" / "x.txt", "1")
    master = plain_master()
    master.cells[7].source += f"\nopen({str(shared)!r})"
    write(course / "source" / "ps1" / "ps1.ipynb", master)
    private = ["source/ps1/ps1.ipynb", "gradebook.db", "submitted/other/ps1/ps1.ipynb"]
    for number, name in enumerate(private):
        hand_in(
            course,
            f"spy{number}",
            answered(credit_answer=f"def credit(): open({str(course / name)!r})"),
        )
    hand_in(course, "other", answered())

    said = bayeslab("grade", "ps1", cwd=course, ok=False)
    assert "Your own ps1.ipynb fails" in said and "c.Grading.readable" in said
    configure(course, f"c.Grading.readable = [{str(tmp_path)!r}]")
    bayeslab("grade", "ps1", cwd=course)
    assert {s: (row["total"], row["credit"]) for s, row in table(course).items()} == {
        "other": ("3", "2"),
        **{f"spy{number}": ("3", "0") for number in range(3)},
    }


def test_a_system_that_cannot_confine_stops_and_names_the_option(tmp_path):
    course = plain_course(tmp_path)
    hand_in(course, "sample", answered())
    without_landlock = (
        "import seccompy; f = seccompy.Filter(); f.errno('landlock_create_ruleset', 38); f.load()\n"
        "from autograder.cli import main; main()"
    )
    command = [sys.executable, "-c", without_landlock]
    said = run(*command, "grade", "ps1", cwd=course, ok=False)
    assert "--unconfined" in said and "Landlock" in said and not (course / "grades").exists()
    run(*command, "grade", "ps1", "--unconfined", cwd=course)
    assert table(course)["sample"]["score"] == "7"
    assert "so we go on" in run(*command, "demo", "--students", "1", cwd=course)


@pytest.mark.skipif(
    os.geteuid() != 0 or not shutil.which("setpriv") or not BUNDLED.stat().st_mode & 1,
    reason="needs root, setpriv and a checkout that others may enter",
)
def test_an_ordinary_user_is_confined_too():
    with tempfile.TemporaryDirectory() as folder:
        course = plain_course(Path(folder))
        hand_in(course, "right", answered())
        spy = f"def credit(): open({str(course / 'gradebook.db')!r})"
        hand_in(course, "spy", answered(credit_answer=spy))
        run("chown", "-R", "65534", course)
        user = f"HOME={course} setpriv --reuid 65534 --regid 65534 --clear-groups"
        script = [
            *reachable_by_all(Path(sys.base_prefix), BUNDLED),
            f"{user} {' '.join(BAYESLAB)} grade ps1",
        ]
        run("unshare", "-m", "sh", "-ec", "\n".join(script), cwd=course)
        assert {s: row["score"] for s, row in table(course).items()} == {"right": "7", "spy": "5"}


def reachable_by_all(*folders):
    """Python may be installed under /root. These lines show it, in the test's own mounts only."""
    shut = {p for f in folders for p in f.parents if not p.stat().st_mode & 1}
    yield from (f"exec {fd}<{folder}" for fd, folder in enumerate(folders, 3))
    yield from (f"mkdir -p {parent}; mount -t tmpfs none {parent}" for parent in sorted(shut))
    for fd, folder in enumerate(folders, 3):
        yield f"mkdir -p {folder}; mount --no-canonicalize --bind /proc/self/fd/{fd} {folder}"
