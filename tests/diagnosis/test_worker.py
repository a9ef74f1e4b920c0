"""Whatever an edited answer does, the student's kernel, variables and files come to no harm."""

import subprocess
import threading

import numpy as np
import pytest

from course.checking import Case, Lesson
from course.diagnosis import process, runner
from course.diagnosis.process import Limits, Worker
from course.diagnosis.runner import Runner
from course.diagnosis.service import SERVICE, Service


def doubled(x):
    return 2 * x


@Lesson().exercise(doubled)
def cases(rng):
    yield Case("three numbers", x=rng.uniform(1, 2, 3))


CHECK = cases.draw(0)


def diagnose(*body, service=SERVICE, **names):
    """The answer runs only in the worker."""
    cell = "def doubled(x):\n" + "".join(f"    {line}\n" for line in body)
    namespace = {"np": np, **names}
    exec(cell, namespace)
    return service.diagnose(CHECK, namespace, {"doubled": cell}, ["doubled"])


@pytest.fixture
def own_service():
    service = Service()
    yield service
    if service.worker:
        service.worker.end()


def test_edits_that_never_end_do_not_hide_the_one_that_works():
    found = diagnose("y, n = 0, 0", "while n != 3:", "    y, n = y + x, n + 1", "return y")
    assert found.step == "repair"


@pytest.mark.parametrize("has_timer", [runner.HAS_TIMER, False])
def test_a_loop_is_interrupted_with_or_without_a_timer(monkeypatch, has_timer):
    monkeypatch.setattr(runner, "HAS_TIMER", has_timer)
    with Runner(CHECK, {}) as running:
        running.allowed = [0.02]
        running.load("def doubled(x):\n while True:\n  try: x + 1\n  except Exception: pass")
        assert running.run(0).error == "TooSlow"


def test_a_worker_that_cannot_be_interrupted_is_ended_and_replaced(own_service):
    own_service.limits = Limits(seconds=0.5)
    first = own_service.prepare()
    assert diagnose("import time", "time.sleep(600)", service=own_service) is None
    assert not first.is_alive and own_service.worker.is_alive


def test_variables_and_files_are_left_alone(tmp_path):
    seen, kept = [], tmp_path / "results.txt"
    kept.write_text("mine")
    harms = [
        "open(path, 'w').write('lost')",
        "os.remove(path)",
        "os.rename(path, 'here')",
        "np.savetxt(path + '2', x)",
        "shutil.rmtree(os.path.dirname(path))",
        "subprocess.run([sys.executable, '-c', f'open({path!r}, \"w\")'])",
    ]
    tries = [line for harm in harms for line in (f"try: {harm}", "except OSError: pass")]
    body = ["import os, shutil, subprocess, sys", "seen.append(x)", *tries, "return 3 * x"]
    assert diagnose(*body, seen=seen, path=str(kept)).step == "repair"
    assert seen == [] and list(tmp_path.iterdir()) == [kept] and kept.read_text() == "mine"


def test_an_answer_that_cannot_be_copied_whole_gets_no_diagnosis():
    assert diagnose("return (2 if lock else 3) * x + 1", lock=threading.Lock()) is None


def test_what_an_answer_prints_or_reads_does_not_reach_the_kernel():
    found = diagnose(
        "import sys",
        "sys.__stdout__.write('noise' + sys.stdin.read())",
        "sys.__stdout__.flush()",
        "return 3 * x",
    )
    assert found.step == "repair"


@pytest.mark.skipif(process.WATCHES_MEMORY, reason="only Linux enforces the limit")
def test_memory_is_capped():
    body = ["try: np.empty(2**31, bool)", "except MemoryError: return 3 * x", "return 2 * x"]
    assert diagnose(*body) is not None


def test_where_memory_cannot_be_capped_a_greedy_worker_is_ended(own_service, monkeypatch):
    monkeypatch.setattr(process, "WATCHES_MEMORY", True)
    monkeypatch.setattr(process, "MEMORY_BYTES", 2**20)
    own_service.limits = Limits(seconds=600)
    first = own_service.prepare()
    assert diagnose("import time", "time.sleep(600)", service=own_service) is None
    assert not first.is_alive


def test_where_no_process_can_start_no_edit_is_run(own_service, monkeypatch):
    def refuse(*args, **kwargs):
        raise OSError("emscripten does not support processes")

    monkeypatch.setattr(subprocess, "Popen", refuse)
    assert diagnose("return 3 * x", service=own_service) is None


def test_the_worker_leaves_when_its_kernel_does():
    worker = Worker()
    worker.process.stdin.close()
    worker.process.wait(120)
    assert not process.Path(worker.folder).exists()
