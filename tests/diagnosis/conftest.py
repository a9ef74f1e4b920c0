import pytest

from course.diagnosis.process import Limits
from course.diagnosis.service import SERVICE


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """The search is then limited by the work that it does, however busy the machine is."""
    monkeypatch.setattr(SERVICE, "limits", Limits(seconds=120, cpu_seconds=2))
    yield
    assert not (SERVICE.worker and SERVICE.worker.fault), SERVICE.worker.fault
