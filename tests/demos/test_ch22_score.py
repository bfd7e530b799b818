"""The workbench's score is honest, its advice names the cause, and its weights can be used elsewhere."""

import re
from pathlib import Path

import numpy as np
import pytest

import nndgui
from nndgui.model.migration import from_format_1
from nndgui.model.run import verdict
from nndgui.model.session import Session


def headline(demo, preset=None, **values):
    return verdict(Session.open(demo, preset, 10**6, values).moment(whole=True))


def noise(demo, rows, seed):
    """Three inputs that say nothing about the last column. A series is a random walk."""
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(rows, 3)).round(3), rng.normal(size=rows).round(3)
    targets = {"fit": y, "classify": np.where(y > 0, "p", "q"), "predict": y.cumsum()}[demo]
    return [["a", "b", "c", "y"], *([*row, t] for row, t in zip(x.tolist(), targets.tolist(), strict=True))]


def long_table():
    x = np.random.default_rng(0).uniform(-1, 1, (10_001, 2)).round(4)
    return [["a", "b", "y"], *np.column_stack([x, np.sin(3 * x[:, 0]) * x[:, 1]]).tolist()]


# The score


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_class_is_trained_on_and_tested(seed):
    rows = noise("classify", 200, seed)
    rows[1][-1] = rows[2][-1] = "rare"
    tested, trained = (
        nndgui.run("classify", table=rows, seed=seed, subset=subset, steps=0) for subset in ("test", "train")
    )
    assert np.sum(tested["confusion"], axis=0).all() and np.sum(trained["confusion"], axis=0).all()
    assert tested["counts"] == [140, 30, 30]


def test_a_class_that_cannot_be_tested_is_named_and_the_score_is_not_good():
    rows = [["x", "y"], *([i, "ab"[i >= 60]] for i in range(120))]
    assert headline("classify", table=rows).tone == "good"
    for values, name in [({"table": [*rows, [200, "lone"]]}, "lone"), ({"table": rows, "split_mode": "blocks"}, "“a”")]:
        assert name in nndgui.run("classify", steps=0, **values)["notes"][-1]
        assert headline("classify", **values).tone == "warn"


@pytest.mark.parametrize("demo", ["fit", "classify", "predict"])
def test_noise_never_beats_guessing(demo):
    for seed in range(12):
        assert not nndgui.run(demo, table=noise(demo, 20 + 10 * seed, seed), max_steps=20)["beats_guessing"]


@pytest.mark.parametrize("demo", ["fit", "classify", "predict"])
@pytest.mark.parametrize("view", ["analyse", "train", "apply"])
def test_no_stage_calls_noise_good(demo, view):
    rows = noise(demo, 40, 0)
    values = {"table": rows, "apply_to": rows, "view": view, "algorithm": "lm", "max_steps": 30}
    assert headline(demo, split=[1, 0, 0], **values).tone != "good"
    assert headline(demo, **values).tone != "good"


@pytest.mark.parametrize("demo", ["fit", "classify"])
def test_copied_test_rows_are_counted_and_do_not_make_noise_good(demo):
    header, *rows = noise(demo, 20, 1)
    values = {"table": [header, *rows * 4, *noise(demo, 5, 2)[1:]], "split_mode": "blocks", "split": [0.8, 0, 0.2]}
    results = nndgui.run(demo, algorithm="lm", **values)
    assert results["copied_rows"] == 12 and "12" in results["notes"][-1] and not results["beats_guessing"]
    said = headline(demo, algorithm="lm", **values)
    assert said.tone == "warn" and results["notes"][-1] in said.text
    assert "try more neurons" not in headline(demo, **values).text


def test_the_guesses_are_worked_out_from_the_training_rows():
    rows = [["x", "y"], *([i, y] for i, y in enumerate([1, 1, 1, 5, 1, 1, 5, 5, 5, 1]))]
    values = {"table": rows, "split": [0.6, 0, 0.4], "split_mode": "blocks", "steps": 0}
    assert nndgui.run("classify", **values)["guess_accuracy"] == pytest.approx([5 / 6, None, 1 / 4, 6 / 10])
    assert nndgui.run("fit", **values)["guess_rmse"][2] == pytest.approx(np.sqrt((3 * (10 / 3) ** 2 + 4 / 9) / 4))
    series = nndgui.run("predict", input_columns=[], feedback_delays=1, **values)
    assert series["last_value_rmse"][2] == pytest.approx(np.sqrt(8))
    assert series["guess_rmse"][2] == pytest.approx(np.sqrt((3 * 3.2**2 + 0.8**2) / 4))


@pytest.mark.parametrize(
    ("demo", "preset"),
    [("fit", None), ("fit", "Real"), ("classify", None), ("classify", "Voting"), ("predict", "Enough")],
)
def test_a_network_that_has_learned_is_called_good(demo, preset):
    assert headline(demo, preset).tone == "good"


# Advice


@pytest.mark.parametrize(
    ("demo", "values", "cause"),
    [
        ("playground", {"learning_rate": 10}, "rate is too large"),
        ("playground", {"learning_rate": 10, "transfer": "poslin"}, "rate is too large"),
        ("playground", {"learning_rate": 1e-4}, "rate is too small"),
        ("playground", {"learning_rate": 1e-3, "algorithm": "sdbp", "dataset": "blobs", "hidden": []}, "too small"),
        ("playground", {"penalty": "l2", "penalty_rate": 0.1}, "penalty"),
        ("playground", {"max_steps": 5}, "steps"),
        ("playground", {"min_change": 0.1}, "stopped too soon"),
        ("playground", {"transfer": "poslin", "hidden": [4], "start_biases": [[-9] * 4, [0, 0]]}, "dead"),
        ("playground", {"transfer": "purelin"}, "linear"),
        ("playground", {"hidden": []}, "no hidden layer"),
        ("playground", {"hidden": [1]}, "more neurons"),
        ("playground", {"features": ["p1"], "dataset": "xor"}, "features"),
        ("playground", {"dataset": "moons", "noise": 10}, "noise"),
        ("fit", {"algorithm": "adam", "learning_rate": 1e-4}, "rate is too small"),
        ("fit", {"algorithm": "lm", "init": "zeros"}, "zero weights"),
        ("fit", {"table": [["x", "y"], *([i, 1e9 * i] for i in range(9))], "scaling": "none"}, "Scale"),
        ("classify", {"table": "iris", "input_columns": ["sepal_width"]}, "inputs"),
        ("classify", {"table": "iris", "algorithm": "sdbp", "learning_rate": 1e-4}, "rate is too small"),
        ("predict", {"table": "sunspots", "algorithm": "adam", "learning_rate": 1e-4}, "rate is too small"),
    ],
)
def test_the_advice_names_the_cause(demo, values, cause):
    said = headline(demo, **values)
    assert cause in said.text and said.tone != "good"


def test_on_a_table_too_long_for_trials_an_unusual_setting_is_suspected():
    said = headline("fit", table=long_table(), hidden=[50, 5], algorithm="adam", learning_rate=1e-4, max_steps=2)
    assert "probably" in said.text and "rate is too small" in said.text


def test_the_advice_reaches_the_window_and_outlasts_a_drag_of_the_probe(drive):
    driver = drive("playground", learning_rate=10)
    driver.seek(500)
    assert "rate is too large" in driver.texts("")
    jobs = dict(driver.page.session.jobs)
    driver.drag("probe", (0.5, 0.5))
    assert driver.page.session.jobs == jobs


# Values that would do nothing


@pytest.mark.parametrize(
    ("demo", "values", "switch"),
    [
        ("fit", {"learning_rate": 0.1}, "algorithm"),
        ("fit", {"patience": 3}, "algorithm"),
        ("fit", {"algorithm": "scg", "power": 3}, "loss"),
        ("fit", {"combine": "committee"}, "restarts"),
        ("fit", {"hidden": [], "transfer": "poslin"}, "hidden"),
        ("classify", {"patience": 3, "split": [1, 0, 0]}, "split"),
        ("classify", {"table": "iris", "threshold": 0.9}, "target_columns"),
        ("fit", {"encoding": "binary"}, "input_columns"),
        ("fit", {"log_columns": ["y"]}, "input_columns"),
        ("cluster", {"learning_rate": 0.1}, "mode"),
        ("predict", {"table": "sunspots", "noise": 0.1}, "table"),
        ("predict", {"table": "sunspots", "input_delays": 5}, "input_columns"),
        ("playground", {"penalty_rate": 0.1}, "penalty"),
        ("playground", {"penalty": "l1", "algorithm": "lm"}, "algorithm"),
        ("playground", {"dataset": "drawn", "noise": 0.1}, "dataset"),
    ],
)
def test_a_value_that_would_do_nothing_is_refused_naming_its_switch(demo, values, switch):
    with pytest.raises(ValueError, match=f"no effect.* {switch}"):
        nndgui.run(demo, steps=0, **values)


def test_the_window_tells_of_copies_once_a_long_table_is_prepared(drive):
    header, *rows = long_table()
    driver = drive("fit", algorithm="scg", hidden=[50, 5], max_steps=2)
    driver.set(table=[header, *rows, *rows])
    driver.settle()
    assert driver.page.session.demo.heavy()
    assert "are copies of training rows" in driver.control("table")._remark.text()


# The warm-up


def test_a_long_table_is_warmed_up_and_ends_at_its_noise():
    header, *rows = long_table()
    values = {"table": [header, *(rows + np.random.default_rng(1).normal(0, (0, 0, 0.1), (len(rows), 3))).tolist()]}
    end = nndgui.run("fit", max_steps=50, **values)
    assert end["warm_up_steps"] == 30 and end["gamma"] and end["rmse"][2] == pytest.approx(0.1, rel=0.05)
    assert nndgui.run("fit", steps=2, **values)["rmse"][2] < nndgui.run("fit", steps=2, warm_up=0, **values)["rmse"][2]
    assert nndgui.run("fit", steps=0)["warm_up_steps"] == 0


# Slides of format 1


@pytest.mark.parametrize(
    ("demo", "values", "step", "performance"),
    [
        ("classify", {}, 43, 0.04632868),
        ("classify", {"table": "iris", "restarts": 3, "combine": "committee"}, 10, 0.04406763),
        ("classify", {"output": "tansig", "balance": True}, 10, 0.1378615),
        ("fit", {"table": "long"}, 3, 0.008802949),
        ("fit", {"algorithm": "scg"}, 20, 0.008700101),
        ("predict", {"table": "sunspots", "algorithm": "scg"}, 20, 0.02725456),
        ("playground", {"algorithm": "scg"}, 20, 0.3654755),
    ],
)
def test_a_slide_of_format_1_keeps_the_numbers_of_version_0_1(demo, values, step, performance):
    values = values | {"table": long_table()} if values.get("table") == "long" else values
    saved = from_format_1({"demo": demo, "parameters": values})["parameters"]
    assert Session.open(demo, steps=step, saved=saved).results()["performance"] == pytest.approx(performance, rel=1e-4)


# The weights elsewhere


@pytest.fixture(scope="module")
def manual():
    """The functions that the manual writes with NumPy alone."""
    page = Path(__file__).parents[2] / "docs" / "using-the-weights.md"
    names = {}
    exec(re.search("```python\n(.*?)```", page.read_text(encoding="utf-8"), re.S)[1], names)
    return names


def mixed_rows(count, kinds):
    rng = np.random.default_rng(count)
    return [
        {
            "size": None if i % 7 == 3 else rng.uniform(1, 50),
            "kind": kinds[i % len(kinds)],
            "floor": int(rng.integers(1, 4)),
            "rate": rng.uniform(1, 2),
            "price": rng.normal(900, 50),
            "grade": "ABC"[rng.integers(3)],
        }
        for i in range(count)
    ]


def as_table(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]


FIRST, SECOND = mixed_rows(60, ["flat", "house", None, "hut"]), mixed_rows(12, ["hut", "castle", None])
MIXED = {
    "table": as_table(FIRST),
    "apply_to": as_table(SECOND),
    "input_columns": ["size", "kind", "floor", "rate"],
    "categorical": ["floor"],
    "log_columns": ["size"],
    "reciprocal_columns": ["rate"],
    "max_steps": 4,
}
PREPARATIONS = [{}, {"encoding": "binary", "scaling": "zscore", "pca": 0.9}, {"encoding": "scalar", "missing": "mean"}]
COMMITTEE = {"restarts": 3, "combine": "committee"}


def answered(results, column):
    header, *rows = results["predictions"]
    return [row[header.index(column)] for row in rows]


@pytest.mark.parametrize("preparation", PREPARATIONS)
def test_a_fit_is_repeated_from_the_results(manual, preparation):
    results = nndgui.run("fit", hidden=[4, 3], transfer="logsig", **MIXED, **COMMITTEE, **preparation)
    assert (results["inputs"], results["targets"]) == (MIXED["input_columns"], ["price"])
    repeated = [manual["outputs"](results, SECOND, i).mean() for i in range(len(SECOND))]
    assert repeated == pytest.approx(answered(results, "predicted_price"))


@pytest.mark.parametrize("output", ["softmax", "tansig"])
def test_a_vote_is_repeated_from_the_results(manual, output):
    results = nndgui.run("classify", output=output, transfer="poslin", **MIXED, **COMMITTEE, **PREPARATIONS[1])
    each = np.array([manual["outputs"](results, SECOND, i) for i in range(len(SECOND))])
    assert each.mean(axis=1)[:, 0] == pytest.approx(answered(results, "output_A"))
    votes = [results["classes"][np.bincount(row.argmax(axis=1)).argmax()] for row in each]
    assert votes == answered(results, "predicted_grade")


@pytest.mark.parametrize("preparation", PREPARATIONS)
def test_a_map_s_winners_are_repeated_from_the_results(manual, preparation):
    results = nndgui.run("cluster", grid=[2, 2], radius=0, final_radius=0, **MIXED, **preparation)
    p = np.array([manual["network_inputs"](results, SECOND, i) for i in range(len(SECOND))])
    distances = np.linalg.norm(p[:, None] - results["w"], axis=2)
    assert (distances.argmin(axis=1) + 1).tolist() == answered(results, "winner")
    assert distances.min(axis=1) == pytest.approx(answered(results, "distance")) and results["targets"] == ["grade"]


def test_a_forecast_is_repeated_from_the_results(manual):
    rows = [{"rate": row["rate"], "price": row["price"]} for row in FIRST]
    values = {"log_columns": ["rate"], "input_delays": 3, "start": 50, "max_steps": 4}
    results = nndgui.run("predict", table=as_table(rows), **values, **COMMITTEE)
    assert (results["inputs"], results["targets"]) == (["rate"], ["price"])
    assert [manual["outputs"](results, rows, i).mean() for i in range(3, 60)] == pytest.approx(results["outputs"])
    for i in range(50, 60):
        rows[i]["price"] = manual["outputs"](results, rows, i).mean()
    assert [row["price"] for row in rows[50:]] == pytest.approx(results["forecast"])
