"""A real Dask cluster on loopback gives the marks that one machine gives."""

import contextlib
import json
import subprocess
import sys
import time

import psutil
import pytest

from autograder.authoring.sample_class import sample_class
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from tests.courses import BAYESLAB, bayeslab, copy_of, hand_in, table, with_cell

distributed = pytest.importorskip("distributed")
LESSON = "02_activity"


@pytest.fixture
def cluster(tmp_path):
    dask, where = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    common = [
        "--host",
        "127.0.0.1",
        "--scheduler-file",
        where,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    with contextlib.ExitStack() as stack:
        processes = []
        for command in commands:
            process = subprocess.Popen(
                [*dask, *command, *common], cwd=tmp_path, stderr=subprocess.DEVNULL
            )
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        with distributed.Client(scheduler_file=str(where), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(where.read_text())["address"], processes[1:]


def test_marks_equal_the_local_ones_also_when_a_worker_is_killed(tmp_path, cluster):
    address, workers = cluster
    local = init_course(tmp_path / "local", [LESSON])
    for sample in sample_class(LessonSource(local, LESSON), 12):
        slow = with_cell(
            "import time; time.sleep(0.3)", "priors_answer", json.loads(sample.notebook)
        )
        # Unconfined, this would open the file and then spoil the first exercise.
        spy = f"open({str(tmp_path / 'scheduler.json')!r}); del priors"
        hand_in(local.root, sample.student, with_cell(spy, "priors", slow), LESSON)
    whole, broken = (
        copy_of(local.root, tmp_path / "whole"),
        copy_of(local.root, tmp_path / "broken"),
    )
    bayeslab("grade", LESSON, cwd=local.root)
    expected = table(local.root, LESSON)
    assert {row["priors"] for row in expected.values()} != {"0"}

    bayeslab("grade", LESSON, "--scheduler", address, cwd=whole)
    assert table(whole, LESSON) == expected
    assert not any(psutil.Process(worker.pid).children() for worker in workers)

    with subprocess.Popen(
        [*BAYESLAB, "grade", LESSON, "--scheduler", address], cwd=broken
    ) as grader:
        while not list(broken.glob("autograded/*")):
            assert grader.poll() is None
            time.sleep(0.02)
        assert len(list(broken.glob("autograded/*"))) < 10
        workers[0].kill()
    assert grader.returncode == 0
    assert table(broken, LESSON) == expected
