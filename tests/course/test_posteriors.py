import runpy
from pathlib import Path

import numpy as np
import pytest

from course import data
from course.data.posteriors import TABLES, held_out_log_posteriors

SCRIPT = Path(__file__).parents[2] / "scripts" / "make_posteriors.py"


def test_the_file_is_what_its_script_makes():
    made = runpy.run_path(str(SCRIPT))["log_posteriors"]()
    for table in TABLES:
        for model, stored in held_out_log_posteriors(table).items():
            np.testing.assert_allclose(stored, made.pop(f"{table}, {model}"), rtol=1e-5, atol=1e-7)
    assert not made


def test_qda_has_its_known_accuracy_on_held_out_subjects():
    y = np.unique(data.activity()["class"], return_inverse=True)[1]
    predicted = held_out_log_posteriors("activity")["QDA"].argmax(axis=1)
    assert np.mean(predicted == y) == pytest.approx(0.78, abs=0.005)


def test_an_unknown_table_is_refused():
    with pytest.raises(ValueError, match="tumours and activity"):
        held_out_log_posteriors("iris")
