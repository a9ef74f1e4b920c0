"""In CI, a test cannot go missing for want of something that CI should have."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SAMPLE = """
import pytest

@pytest.fixture
def browser():
    pytest.skip("none of chromium is on PATH")

def test_page(browser): ...

def test_upgrade():
    pytest.skip("this copy of the repository lacks commit")

@pytest.mark.skip(reason="`make colab` installs those libraries")
def test_colab(): ...
"""


def test_only_the_skips_that_ci_lists_are_allowed(tmp_path):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    (tmp_path / "test_module.py").write_text("import pytest\npytest.importorskip('no_such_one')")
    allowed = re.search(r"BAYESLAB_MAY_SKIP='(.*)'", (ROOT / ".ci" / "run").read_text())[1]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors"],
        cwd=tmp_path,
        env=os.environ | {"BAYESLAB_MAY_SKIP": allowed},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert re.search(r"1 failed, 1 skipped, .*2 errors", done.stdout), done.stdout
