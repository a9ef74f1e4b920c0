"""Regrades, interruptions and full disks lose nothing, and only what changed is graded again."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

from autograder.authoring.sample_class import sample_class
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from tests.courses import (
    BAYESLAB,
    answered,
    auto_scores,
    bayeslab,
    configure,
    copy_of,
    feedback,
    graded,
    hand_in,
    lesson_answered,
    mark_by_hand,
    plain_course,
    plain_master,
    run,
    table,
    with_cell,
    write,
)


def with_class(folder, size, seconds=0.0):
    course = plain_course(folder)
    for number in range(size):
        submission = answered(why=f"Sample answer {number}")
        hand_in(
            course,
            f"s{number}",
            with_cell(f"import time; time.sleep({seconds})", submission=submission),
        )
    return course


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


def is_sound(course):
    with sqlite3.connect(course / "gradebook.db") as db:
        whole = "SELECT count(*) = 4 * (SELECT count(*) FROM submitted_assignment) FROM grade"
        return db.execute("PRAGMA integrity_check").fetchone() == ("ok",) and db.execute(
            whole
        ).fetchone() == (1,)


def test_hand_marks_survive_a_corrected_and_an_added_check(tmp_path):
    course = with_class(tmp_path, 2)
    hand_in(course, "s1", answered(square_answer="square = lambda x: x * abs(x)", why="Hm."))
    before = snapshot(course / "submitted")
    bayeslab("grade", "ps1", cwd=course)
    mark_by_hand(course, "s0", "why", 2.5, "Nearly *there*")
    assert "Graded 0" in bayeslab("grade", "ps1", cwd=course)
    assert "Nearly <em>there</em>" in feedback(course, "s0")

    master = plain_master()
    master.cells[4].source += "\nassert square(-1) == 1"
    master.cells.insert(5, graded("assert square(0) == 0", "zero", 1))
    write(course / "source" / "ps1" / "ps1.ipynb", master)
    said = bayeslab("grade", "ps1", cwd=course)
    assert "s1  square: 2 -> 0" in said and "s0  zero: none -> 1" in said
    row = table(course)["s0"]
    assert (row["status"], row["score"], row["max_score"], row["why"]) == (
        "graded",
        "10.5",
        "11",
        "2.5",
    )
    assert "Nearly" in feedback(course, "s0")
    assert snapshot(course / "submitted") == before

    del master.cells[-2]
    write(course / "source" / "ps1" / "ps1.ipynb", master)
    assert "why is no longer in the master" in bayeslab("grade", "ps1", cwd=course, ok=False)


def test_a_hand_mark_is_kept_but_questioned_when_its_answer_changes(tmp_path):
    course = with_class(tmp_path, 1)
    bayeslab("grade", "ps1", cwd=course)
    mark_by_hand(course, "s0", "why", 1)
    hand_in(course, "s0", "{")
    bayeslab("grade", "ps1", cwd=course)
    assert table(course)["s0"]["status"] == "held"
    hand_in(course, "s0", answered(why="A better answer"))
    bayeslab("grade", "ps1", cwd=course)
    row = table(course)["s0"]
    assert (row["status"], row["why"], row["note"]) == (
        "needs_review",
        "1",
        "why has changed since it was marked.",
    )
    mark_by_hand(course, "s0", "why", 3)
    bayeslab("grade", "ps1", "--force", cwd=course)
    assert (table(course)["s0"]["status"], table(course)["s0"]["score"]) == ("graded", "10")


def test_a_rerun_grades_only_what_changed(tmp_path):
    course = with_class(tmp_path, 3)
    for count, change in [
        (3, lambda: None),
        (0, lambda: os.utime(course / "submitted" / "s0" / "ps1" / "ps1.ipynb")),
        (1, lambda: hand_in(course, "s1", answered())),
        (1, lambda: shutil.rmtree(course / "autograded" / "s2")),
        (3, lambda: write(course / "source" / "ps1" / "data" / "numbers.txt", "6")),
        (3, lambda: configure(course, "c.Execute.timeout = 20")),
        (0, lambda: configure(course, "c.LateWork.percent_per_day = 5")),
        (0, lambda: (course / "gradebook.db").unlink()),
    ]:
        change()
        assert f"Graded {count} in" in bayeslab("grade", "ps1", cwd=course)
        assert len(auto_scores(course)) == 12


def test_changed_checks_and_references_bring_a_regrade(tmp_path):
    course = init_course(tmp_path, ["01_fish"]).root
    bayeslab("new", "own", cwd=course)
    hand_in(course, "sample", lesson_answered(course, "own"), "own")
    checks = course / "source" / "own" / "checks.py"
    for old, new, count, mark in [
        ("", "", 1, "2"),
        ("", "", 0, "2"),
        ("40))", "50))", 1, "2"),
        ("- 1)\n", "+ 1)\n", 1, "0"),
    ]:
        checks.write_text(checks.read_text().replace(old, new))
        assert f"Graded {count} in" in bayeslab("grade", "own", cwd=course)
        assert table(course, "own")["sample"]["sample_variance"] == mark


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_after_an_interruption_the_next_run_carries_on(tmp_path, stop):
    course = with_class(tmp_path / "course", 12, seconds=0.5)
    hand_in(course, "s8", with_cell("import subprocess; subprocess.run(['sleep', '4'])"))
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(
        [*BAYESLAB, "grade", "ps1", "-j", "2"], cwd=course, env=environment, start_new_session=True
    ) as grader:
        while "sleep" not in map(name_if_alive, psutil.Process(grader.pid).children(True)):
            assert grader.poll() is None
            time.sleep(0.02)
        started = psutil.Process(grader.pid).children(recursive=True)
        os.killpg(grader.pid, stop)
    assert grader.returncode != 0
    _, left = psutil.wait_procs(started, timeout=2)
    assert not any(map(name_if_alive, left))
    assert not list(scratch.iterdir())
    said = bayeslab("grade", "ps1", cwd=course)
    assert "; 0 unchanged" not in said and is_sound(course)
    assert [row["score"] for row in table(course).values()] == ["7"] * 12


def name_if_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE and process.name()
    except psutil.NoSuchProcess:
        return None


@pytest.mark.parametrize("spare_kb", [40, 150, 330])
def test_a_full_disk_leaves_a_sound_gradebook(tmp_path, spare_kb):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("needs a private mount, to make a small disk")
    course = with_class(tmp_path / "course", 1)
    bayeslab("grade", "ps1", cwd=course)
    mark_by_hand(course, "s0", "why", 3)
    for number in range(1, 12):
        hand_in(course, f"s{number}", answered())
    script = f"""
        mkdir disk && mount -t tmpfs -o size=8m none disk && cp -r course disk/
        free=$(df -k --output=avail disk | tail -1)
        head -c $(( (free - {spare_kb}) * 1024 )) /dev/zero > disk/filler
        {" ".join(BAYESLAB)} grade ps1 --course disk/course; echo status $?
        cp -r disk/course after"""
    said = run("unshare", "-rm", "sh", "-c", script, cwd=tmp_path)
    assert "status 1" in said and ("No space left" in said or "disk is full" in said)
    assert "Traceback" not in said and is_sound(tmp_path / "after")
    bayeslab("grade", "ps1", cwd=tmp_path / "after")
    assert sorted(row["score"] for row in table(tmp_path / "after").values()) == ["10"] + ["7"] * 11


def test_two_graders_at_once(tmp_path):
    course = with_class(tmp_path, 8, seconds=0.2)
    graders = [
        subprocess.Popen([*BAYESLAB, "grade", "ps1"], cwd=course, stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    said = "".join(grader.communicate()[0] for grader in graders)
    assert [grader.returncode for grader in graders] == [0, 0]
    assert "Graded 8 in" in said and "Graded 0 in" in said
    assert is_sound(course) and len(auto_scores(course)) == 32


def test_marks_do_not_depend_on_how_the_work_is_shared_out(tmp_path):
    course = init_course(tmp_path / "course", ["02_activity"])
    samples = list(sample_class(LessonSource(course, "02_activity"), 6))
    for sample in samples:
        hand_in(course.root, sample.student, sample.notebook, "02_activity")
    tables = []
    for jobs, fork in [(1, True), (5, True), (2, False)]:
        copy = copy_of(course.root, tmp_path / f"{jobs}")
        configure(copy, f"c.Grading.fork = {fork}")
        bayeslab("grade", "02", "--jobs", jobs, cwd=copy)
        tables.append(table(copy, "02_activity"))
    assert tables[0] == tables[1] == tables[2]
    assert all(tables[0][s.student][name] == "0" for s in samples for name in s.wrong)


def test_a_fault_of_the_graders_holds_the_work_and_is_tried_again(tmp_path):
    course = with_class(tmp_path, 1)
    faulty = "import autograder.grading.job as j, autograder.cli as c; j.repair = None; c.main()"
    run(sys.executable, "-c", faulty, "grade", "ps1", cwd=course)
    assert (table(course)["s0"]["status"], table(course)["s0"]["score"]) == ("held", "")
    bayeslab("grade", "ps1", cwd=course)
    assert table(course)["s0"]["score"] == "7"
