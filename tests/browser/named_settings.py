"""Each setting that a lesson's text names, with what the figure's titles must then say.

The figures are in their lessons' order. A control that is left out stays where it starts.
"""

from autograder.study.book import stops

# fmt: off
NAMED = {
    "01_fish": [
        [({}, "peak of 1.99"), ({"standard deviation σ": "0.1"}, "peak of 3.99")],
        [({"salmon in the catch, %": percent}, said) for percent, said in [
            ("15", "to 0.818 m"), ("7", "salmon nowhere"), ("20", "With 20%"), ("70", "With 70%")]],
    ],
    "02_activity": [
        [({"feature": "acc_y_mean"}, "accuracy 0.48")],
        [({"correlation": r}, f"[[1.00, {said}]") for r, said in [
            ("0", "0.00"), ("0.9", "0.90"), ("−0.9", "-0.90")]],
        [({"windows of each class": n}, said) for n, said in [
            ("13", "0.77"), ("5", "α = 0.6"), ("10", "α = 0.6"), ("20", "α = 0.03"),
            ("100", "α = 0")]],
    ],
    "03_naive_bayes": [
        [({"features": f"radius and {other}"}, "QDA") for other in ("texture", "perimeter")],
        [({"copies of the feature": "1"}, "once"), ({"copies of the feature": "10"}, "10 times")],
        [({"shuffle": "2"}, "Shuffle 2")],
    ],
    "04_bayes_risk": [
        [({"threshold t": "0"}, "Threshold 0.00"), ({"threshold t": "0.1"}, "risk is 0.0222"),
         ({"threshold t": "0.75", "prior of class 0": "0.95"}, "Threshold 0.75")],
        [({"bandwidth h": h}, f"risk is {risk}") for h, risk in [
            ("1.0", "0.0228"), ("0.03", "0.027"), ("3.0", "0.070"), ("0.4", "0.022")]],
        [({"neighbours k": k}, said) for k, said in [
            ("1", "error is 0.000"), ("3", "risk 0.028"), ("11", "risk 0.0238"),
            ("201", "risk 0.022"), ("401", "the risk 0.4")]],
    ],
    "05_fisher": [
        [({}, "J = 0.66"), ({"angle of the line, degrees": "−49"}, "J = 3.9")],
        [({"tilt, degrees": "0"}, "outside the box")],
        [({"shrinkage α": a}, f"α = {said} ") for a, said in [("0.5", "0.5"), ("1.0", "1")]],
    ],
    "06_mixtures": [
        [({"gap between the means": gap, "weight of the left one": weight}, said)
         for gap, weight, said in [("2", "0.5", "one hump"), ("2.1", "0.5", "two humps"),
                                   ("3.3", "0.9", "one hump"), ("3.4", "0.9", "two humps")]],
        [({"starting means": start, "steps of EM": step}, said) for start, step, said in [
            ("near the middle", "20", "1915."), ("on the right", "200", "1961.7"),
            ("all equal", "200", "Step 200")]],
        [({"components K": K, "floor on σ, mm": floor}, f"BIC {bic}") for K, floor, bic in [
            ("1", "3", "2789.3"), ("2", "3", "2715.5"), ("3", "3", "2724.7"),
            ("3", "1", "2714.1")]],
    ],
    "07_decisions": [
        [({"cost of a miss": "1"}, "30 cancers missed"),
         ({"cost of a miss": "100"}, "6 cancers missed, 50 needless")],
        [({"malignant at the clinic, %": p}, f"With {p}%") for p in ("1", "5")],
        [({"model": model, "temperature T": T}, said) for model, T, said in [
            ("naive Bayes", "1", "T = 1:"), ("naive Bayes", "4", "loss 0.84"),
            ("naive Bayes", "6", "loss 0.84"), ("QDA", "6", "loss 0.88"),
            ("QDA", "8", "loss 0.88")]],
    ],
    "08_mixture_density": [
        [({"distance, m": metres}, f"of {metres} m") for metres in ("10", "20", "26")],
        [({"height W₂": "−1"}, "-1.0"), ({"steepness u₂": "−3"}, "The output")],
        [({"target, m": metres}, f"| {metres} m") for metres in ("12", "17", "20", "26")],
    ],
}
# fmt: on


def draw_only_those():
    """Run in a lesson's kernel. Of the settings that a book draws, it leaves out the unnamed."""
    usual = stops.settings
    named = [setting for lesson in NAMED.values() for figure in lesson for setting, _ in figure]

    def fewer(controls):
        def labels(setting):
            return {c.widget.description: c.labels[stop] for c, stop in zip(controls, setting)}

        *others, start = usual(controls)
        wanted = [labels(start) | setting for setting in named]
        return [*(setting for setting in others if labels(setting) in wanted), start]

    stops.settings = fewer
