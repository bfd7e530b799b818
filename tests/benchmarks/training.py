"""Times the workbench beside scikit-learn's MLPClassifier and MLPRegressor, and a window on 50,000 rows.

    OPENBLAS_NUM_THREADS=1 python tests/benchmarks/training.py [--seeds 5] [--window]

Both get the same scaled rows, split 85/15, and ten tanh neurons. The error is the loss on the test rows. The mark to
reach is 10% above the worse of the two libraries' lowest errors, so both reach it. Each is timed to its first iteration
at or below the mark; scikit-learn by the faster of its solvers lbfgs and adam. Figures are medians over the seeds, in
milliseconds of processor time. A ratio below 1 means that nndgui is faster.
"""

import argparse
import resource
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from nndgui.model.data.reading import load_table
from nndgui.model.data.table import Table
from nndgui.model.data.writing import write_csv
from nndgui.model.registry import find

ITERATIONS = sorted({round(1.3**k) for k in range(23)})
LONGEST = 2.0
"""Seconds after which a run is not taken further."""


def long_table(demo, rows=50_000):
    """Twenty inputs, of which six matter, and a noisy quantity or one of three classes."""
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (rows, 20)).round(4)
    y = np.sin(2 * x[:, 0] + x[:, 1]) + x[:, 2] * x[:, 3] + 0.5 * x[:, 4] ** 2 - x[:, 5] + rng.normal(0, 0.1, rows)
    target = y.round(4) if demo == "fit" else np.digitize(y, [-0.3, 0.6])
    return Table.of_numbers([*(f"x{j + 1}" for j in range(20)), "y"], np.column_stack([x, target]))


def error(demo, a):
    t = demo.problem.targets[demo.problem.sets == 2]
    return -np.sum(t * np.log(np.maximum(a, 1e-300))) / len(t) if demo.card.id == "classify" else np.mean((t - a) ** 2)


def ours(demo):
    """(seconds, test error) after each step."""
    p, path = demo.problem.points[demo.problem.sets == 2], []
    started = time.process_time()
    for epoch in filter(None, demo.steps()):
        path.append((time.process_time() - started, epoch.state.x))
        if path[-1][0] > LONGEST:
            break
    return [(seconds, error(demo, demo.training.network.output(x, p))) for seconds, x in path]


def theirs(demo, solver):
    """The same from fits of more and more iterations."""
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    (p, t, sets, *_), fitting, path = demo.problem, demo.card.id != "classify", []
    inputs, targets = np.ascontiguousarray(p[sets == 0]), t[sets == 0, 0] if fitting else t[sets == 0].argmax(axis=1)
    for iterations in ITERATIONS:
        model = (MLPRegressor if fitting else MLPClassifier)(
            hidden_layer_sizes=(10,), activation="tanh", solver=solver, max_iter=iterations, random_state=demo.seed
        )
        started = time.process_time()
        model.fit(inputs, targets)
        seconds = time.process_time() - started
        a = model.predict(p[sets == 2])[:, None] if fitting else model.predict_proba(p[sets == 2])
        path.append((seconds, error(demo, a)))
        if model.n_iter_ < iterations or seconds > LONGEST:
            break
    return path


def race(code, values, seeds):
    """The demo's own method comes first, with its warm-up on a long table. Plain Adam takes 256 rows at a time."""
    methods = ["scg", "adam"] if code == "classify" else ["br", "lm", "scg"]
    methods += ["adam"] * (code == "fit" and not isinstance(values["table"], str))
    times = {method: [] for method in methods}
    for seed in range(seeds):
        common = {**values, "seed": seed, "split": [0.85, 0, 0.15], "batch": 256}
        demos = {method: find(code).load()(common | {"algorithm": method}) for method in methods}
        rivals = theirs(demos[methods[0]], "lbfgs") + theirs(demos[methods[0]], "adam")
        for method, demo in demos.items():
            paths = ours(demo), rivals
            mark = 1.1 * max(min(e for _, e in path) for path in paths)
            times[method].append([mark, *(min(s for s, e in path if e <= mark) for path in paths)])
    return {method: np.array(rows) for method, rows in times.items()}


def window(code):
    """Read a long CSV, train on it in a window, and report the longest turn of the event loop."""
    from PySide6.QtWidgets import QApplication

    from driver import Driver

    app = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        write_csv(path := Path(folder, "long.csv"), long_table("fit" if code in ("fit", "predict") else code).tolist())
        started = time.process_time()
        table = load_table(path)
        reading = time.process_time() - started
    driver, pauses = Driver(code), {}
    player = driver.page.player
    for view in list(driver.page.session.demo.parameters["view"].options)[::-1]:
        changes = {"view": view} if pauses else {"view": view, "table": table, "max_steps": 40}
        started, longest = time.thread_time(), 0.0
        assert not player.edit(changes)
        while True:
            app.processEvents()
            longest = max(longest, time.thread_time() - started)
            if player.error or not driver.page.session.busy:
                break
            time.sleep(0.001)
            started = time.thread_time()
        pauses[view] = round(1e3 * longest)
        if player.error:
            raise player.error
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{code}: read in {reading:.2f} s; peak memory so far {memory:.0f} MB; longest pause, ms: {pauses}")
    driver.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--short", action="store_true", help="leave out the tables of 50,000 rows")
    parser.add_argument("--window", action="store_true", help="time the window on 50,000 rows instead")
    arguments = parser.parse_args()
    if arguments.window:
        for code in ("classify", "fit", "cluster", "predict"):
            window(code)
        return
    warnings.simplefilter("ignore")  # scikit-learn warns of every fit that is cut short
    cases = [("classify", name, {"table": name}) for name in ("breast_cancer", "iris", "wine")]
    cases += [("fit", name, {"table": name}) for name in ("sensor", "sine", "iris")]
    cases += [("fit", "wine", {"table": "wine", "target_columns": ["flavanoids"]})]
    cases += [("predict", name, {"table": name}) for name in ("maglev", "sunspots")]
    cases += [(code, "50,000 rows", {"table": long_table(code)}) for code in ("classify", "fit") if not arguments.short]
    print(f"{'':9}{'table':15}{'method':7}{'mark':>9}{'nndgui':>9}{'sklearn':>9}{'ratio':>7}  range")
    for code, name, values in cases:
        for method, rows in race(code, values, min(arguments.seeds, 3) if "rows" in name else arguments.seeds).items():
            (mark, own, other), ratios = np.median(rows, axis=0), rows[:, 1] / rows[:, 2]
            figures = f"{mark:9.2g}{1e3 * own:9.1f}{1e3 * other:9.1f}{np.median(ratios):7.2f}"
            print(f"{code:9}{name:15}{method:7}{figures}  {ratios.min():.2f} to {ratios.max():.2f}", flush=True)


if __name__ == "__main__":
    main()
