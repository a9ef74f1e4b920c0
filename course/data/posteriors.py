"""What the classifiers of lessons 2 and 3 say about rows that they were not trained on."""

import numpy as np

from course.data.bundled import FILES

TABLES = ("tumours", "activity")
MODELS = ("naive Bayes", "QDA")
FILE = FILES / "posteriors.npz"


def held_out_log_posteriors(table: str) -> dict[str, np.ndarray]:
    """For each model, log P(k | x) for every row of `table`, with the classes sorted by name.

    Tumours are held out in ten folds (row i is in fold i % 10), and activity subject by subject.
    """
    if table not in TABLES:
        raise ValueError(f"There are posteriors for {' and '.join(TABLES)}, not for {table!r}")
    with np.load(FILE) as stored:
        return {model: stored[f"{table}, {model}"].astype(float) for model in MODELS}
