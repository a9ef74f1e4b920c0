import pytest

from tests.autograder.record.instructor import Instructor, SharedWorkers


@pytest.fixture(scope="module", autouse=True)
def shared_workers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("autograder.cli.pipeline.Local", SharedWorkers)
        yield
    if SharedWorkers.real:
        SharedWorkers.real.close()
        SharedWorkers.real = None


@pytest.fixture
def do(tmp_path):
    return Instructor(tmp_path)
