"""Read a student's own code, and point at where it goes wrong.

`gather` takes the answer out of the notebook, and `process` hands it to the `worker`, which may be
ended at any time. There `explain` weighs the evidence: edits that mend it (`search`), values that
a right answer has too (`standing`, `transplant`), and `symptoms`.
"""
