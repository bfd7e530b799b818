"""The workbench: its rules, its gestures, and the way from a spreadsheet to saved predictions."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton
from sklearn import metrics

import nndgui
from driver import LEFT, PLAIN, RIGHT
from nndgui.kit.controls.array_dialog import ArrayTable
from nndgui.kit.data.dialog import TableDialog, open_table
from nndgui.model.changes import FIGURES
from nndgui.model.data.parameters import shipped
from nndgui.model.data.reading import load_table
from nndgui.model.data.writing import write_csv
from nndgui.model.notation import num
from nndgui.model.session import Session
from nndgui.picture import Stage

IRIS = shipped("iris").tolist()
LINE = [["x", "y"], *([x, 2 * x + 1] for x in range(20))]
PAIRS = [["a", "b", "kind"], [1, 2, "u"], [2, 1, "v"], [3, 4, "u"], [4, 3, "v"]]


def selected(driver):
    return driver.page.session.display.get("rows", [])


def show(driver, *figures):
    driver.set(**{FIGURES: list(figures)})


# Rules


@pytest.mark.parametrize(
    ("demo", "values"),
    [
        ("fit", {"algorithm": "lm", "scaling": "zscore", "pca": 0.9, "restarts": 2}),
        ("classify", {"balance": True, "missing": "mean"}),
        ("predict", {"input_columns": ["sepal_width"], "target_columns": ["sepal_length"]}),
    ],
)
def test_changing_the_test_rows_changes_nothing_that_was_learned(demo, values):
    rows = [IRIS[0], *(list(IRIS[1 + 7 * i % 150]) for i in range(150))]
    rows[3][1] = None
    changed = [*rows[:-20], *([100 * v for v in row[:4]] + ["setosa"] for row in rows[-20:])]
    before, after = (nndgui.run(demo, table=t, split_mode="blocks", max_steps=8, **values) for t in (rows, changed))
    assert all(before[name] == after[name] for name in ("weights", "biases", "performance", "best_step", "explained"))
    assert before["rmse"][2] != after["rmse"][2]


@pytest.mark.parametrize(
    ("encoding", "codes"),
    [("one_hot", np.eye(3)), ("binary", np.array([[0, 0], [0, 1], [1, 0]])), ("scalar", np.array([[1], [2], [3]]))],
)
def test_gaps_categories_and_missing_targets_against_the_rules_written_out(encoding, codes):
    u, kind = np.array([1, np.nan, 4, 7, 2, 50, np.nan, -9]), np.array([0, 1, 2, 1, 0, 2, 1, 0])
    t = np.array([[1, 2], [np.nan, 5], [3, np.nan], [0, 1], [9, 9], [2, 2], [70, 3], [4, 4]])
    rows = [[p, ("a", "b", None)[k], *both] for p, k, both in zip(u, kind, t, strict=True)]
    found = nndgui.run(
        "fit", table=[["u", "kind", "s", "t"], [5, "c", None, None], *rows], target_columns=["s", "t"], hidden=[],
        encoding=encoding, scaling="zscore", split=[0.625, 0.125, 0.25], split_mode="blocks", algorithm="sdbp",
        max_steps=2, patience=0,
    )  # fmt: skip
    p = np.column_stack([np.nan_to_num(u, nan=np.nanmean(u[:5])), ~np.isnan(u), codes[kind]])
    p, t = ((x - np.nanmean(x[:5], axis=0)) / np.nanstd(x[:5], axis=0, ddof=1) for x in (p, t))
    e = t - p @ np.transpose(found["weights"][0]) - found["biases"][0]
    assert np.allclose(found["points"], p) and found["performance"] == pytest.approx(np.nanmean(e[:5] ** 2))


def test_the_figures_of_a_classifier_match_scikit_learn():
    results = nndgui.run("classify", table="iris", subset="all", steps=6)
    a, labels = np.array(results["outputs"]), np.arange(150) // 50
    assert results["confusion"] == metrics.confusion_matrix(labels, a.argmax(axis=1)).T.tolist()
    assert results["auc"] == pytest.approx([metrics.roc_auc_score(labels == c, a[:, c]) for c in range(3)])
    assert results["recall"] == pytest.approx(metrics.recall_score(labels, a.argmax(axis=1), average=None))


def test_early_stopping_ends_on_the_best_weights():
    values = {"table": "sine", "hidden": 20, "algorithm": "lm", "patience": 4}
    end = nndgui.run("fit", **values)
    assert end["status"] == "validation"
    assert end["weights"] == nndgui.run("fit", steps=end["best_step"], **values)["weights"]
    assert nndgui.run("fit", steps=end["best_step"] + 3, **values)["status"] == "running"


@pytest.mark.parametrize(
    ("status", "values"),
    [
        ("diverged", {"algorithm": "sdbp", "learning_rate": 10}),
        ("goal", {"goal": 0.01}),
        ("gradient", {}),
        ("change", {"min_change": 0.001, "algorithm": "sdbp"}),
        ("mu", {"min_gradient": 0, "table": [*LINE, [3, 0]]}),
        ("cannot_compute", {"hidden": [50, 50, 50]}),
    ],
)
def test_reasons_to_stop(status, values):
    settings = {"table": LINE, "hidden": [], "algorithm": "lm", "split": [1, 0, 0]} | values
    assert nndgui.run("fit", **settings)["status"] == status


def test_a_committee_averages_and_the_best_of_several_is_no_worse():
    values = {"table": "sine", "algorithm": "lm", "max_steps": 6}
    one, best = nndgui.run("fit", **values), nndgui.run("fit", restarts=4, **values)
    committee = nndgui.run("fit", restarts=4, combine="committee", **values)
    assert best["rmse"][1] <= one["rmse"][1]
    assert committee["weights"] == one["weights"] and committee["outputs"] != one["outputs"]


@pytest.mark.parametrize(
    ("demo", "values", "cause"),
    [
        ("fit", {"table": [["x", "y"], [1, 2], [3]]}, "row 2 has 1 cell"),
        ("fit", {"table": LINE, "log_columns": ["x"]}, "row 1 of column “x” is 0, which has no logarithm"),
        ("fit", {"table": "iris", "target_columns": ["species"]}, "column “species” holds the text"),
        ("fit", {"table": [*LINE, [1, "about 3"]]}, "row 21 of column “y” holds the text “about 3”"),
        ("fit", {"target_columns": ["why"]}, "the nearest is “y”"),
        ("fit", {"algorithm": "lm", "split": [0, 0.5, 0.5]}, "training set is empty"),
        ("fit", {"split": [1, 1, 1]}, "sum to 1"),
        ("fit", {"start_weights": [[[1]]]}, "10×2, 1×10"),
        ("fit", {"apply_to": LINE}, "apply_to: the table has no column “v1”"),
        ("classify", {"table": IRIS[:40]}, "single class"),
        ("predict", {"table": "sunspots", "feedback_delays": 0}, "no delays"),
        ("playground", {"features": []}, "last feature"),
    ],
)
def test_bad_data_get_a_message(demo, values, cause):
    with pytest.raises(ValueError, match=cause):
        nndgui.run(demo, steps=0, **values)


def test_ids_and_dates_are_left_out_with_a_note():
    rows = [["id", "day", *IRIS[0]], *([f"r{i}", "31.01.2024", *row] for i, row in enumerate(IRIS[1:]))]
    results = nndgui.run("classify", table=rows, steps=3)
    assert results["weights"] == nndgui.run("classify", table="iris", steps=3)["weights"]
    assert "“id”" in results["notes"][0] and "“day”" in results["notes"][1]


def test_a_second_table_goes_through_the_first_one_s_preprocessing():
    second = [[name.upper() for name in IRIS[0][3::-1]], IRIS[1][3::-1], [99, None, 99, 99]]
    results = nndgui.run("classify", table="iris", pca=0.95, apply_to=second)
    header, first, far = results["predictions"]
    assert header[4:] == ["predicted_species", *(f"output_{c}" for c in results["classes"]), "extrapolating"]
    assert first[4] == "setosa" and first[5:8] == pytest.approx(results["outputs"][0]) and far[-1] == "yes"


def test_a_long_second_table_is_answered_row_for_row():
    second = [["x"], *([i % 7] for i in range(10_010))]
    rows = nndgui.run("fit", table=LINE, hidden=[], apply_to=second)["predictions"][1:]
    assert len(rows) == 10_010 and np.allclose([row[1] for row in rows], [2 * row[0] + 1 for row in rows], atol=1e-3)


def test_the_closed_loop_never_reads_measured_values_from_its_start_on():
    rows = [["y"], *([np.sin(t / 3)] for t in range(60))]
    rows[55] = [None]
    other = [*rows[:56], *([5] for _ in range(5))]
    a, b = (nndgui.run("predict", table=t, start=55, horizon=9, max_steps=3)["forecast"] for t in (rows, other))
    assert a == b and len(a) == 9


def test_a_second_series_is_forecast_where_its_target_ends():
    rows = [["u", "y"], *([t % 3, (t - 1) % 3] for t in range(40))]
    second = [*rows[:7], *([t % 3, None] for t in range(6, 10))]
    predictions = nndgui.run("predict", table=rows, hidden=[], apply_to=second)["predictions"]
    assert [row[3] for row in predictions[7:]] == pytest.approx([2, 0, 1, 2], abs=0.01)


def test_presets_show_their_lessons():
    def run(demo, preset):
        return nndgui.run(demo, preset=preset)

    assert run("fit", "Too few")["rmse"][0] > 3 * run("fit", "Smart")["rmse"][0]
    assert run("fit", "Overfitting")["rmse"][2] > 1.3 * run("fit", "cures")["rmse"][2]
    flat, ordered = run("cluster", "No neigh"), run("cluster", "Iris")
    assert flat["quantization_error"] < ordered["quantization_error"] and flat["topographic_error"] > 0.5
    assert run("predict", "Short")["outside"] > 10 > 2 >= run("predict", "Enough")["outside"]
    assert run("playground", "Good")["accuracy"][3] > 0.97 < run("playground", "Spiral")["accuracy"][0]
    training, _, test, _ = run("playground", "Overfitting")["accuracy"]
    assert training > test + 0.1
    assert run("playground", "Regression")["rmse"][2] < 0.15


def test_from_the_command_line(tmp_path):
    write_csv(path := tmp_path / "iris.csv", IRIS)
    command = [sys.executable, "-m", "nndgui", "run", "classify", "--table", path, "--set", f"apply_to={path}"]
    results = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert results["accuracy"] == nndgui.run("classify", table="iris")["accuracy"]
    assert len(results["predictions"]) == 151


# From a file to saved answers


def preview(driver, qtbot):
    dialog = next(one for one in driver.window.findChildren(TableDialog) if one.isVisible())
    qtbot.waitUntil(lambda: dialog.summary.text() != "Reading…")
    return dialog


def test_a_spreadsheet_is_previewed_trained_on_applied_and_saved(drive, qtbot, tmp_path):
    driver, path = drive("classify", input_columns=["radius_mean"]), tmp_path / "flowers.csv"
    assert "Wolberg" in driver.control("table")._remark.text()
    path.write_text("Flowers\n\n" + "\n".join(";".join(map(str, row[::-1])).replace(".", ",") for row in IRIS))
    open_table(driver.window, path, driver.control("table").take)
    dialog = preview(driver, qtbot)
    assert "Rows: 150. Columns: 5." in dialog.summary.text() and "semicolons" in dialog.summary.text()
    dialog.target.setCurrentText("species")
    dialog.use.click()
    driver.settle()
    assert driver.results["classes"] == ["setosa", "versicolor", "virginica"] and driver.results["accuracy"][3] > 0.9
    assert "virginica" in driver.texts("confusion") and driver.parameters["input_columns"] is None

    QApplication.clipboard().setText("\t".join(IRIS[0][:4]) + "\n5\t3.4\t1.5\t0.2\n")
    driver.control("apply_to").paste()
    preview(driver, qtbot).use.click()
    driver.settle()
    assert "setosa" in driver.texts("answers")
    driver.control("apply_to").save(out := tmp_path / "answers.csv")
    qtbot.waitUntil(lambda: "Saved 1 row" in driver.control("apply_to")._remark.text())
    assert load_table(out).tolist()[1][:5] == [5, 3.4, 1.5, 0.2, "setosa"]
    driver.control("apply_to").save(tmp_path / "absent" / "answers.csv")
    qtbot.waitUntil(
        lambda: any(one.text().count("answers.csv") == 1 for one in driver.page.findChildren(QLabel, "message"))
    )


def drop(driver, qtbot, path):
    data, at = QMimeData(), QPointF(400, 400)
    data.setUrls([QUrl.fromLocalFile(str(path))])
    QApplication.sendEvent(driver.window, QDragEnterEvent(at.toPoint(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    QApplication.sendEvent(driver.window, QDropEvent(at, Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    qtbot.waitUntil(lambda: any(one.isVisible() for one in driver.window.findChildren(TableDialog)))
    return preview(driver, qtbot)


def test_dropped_files_are_trained_on_and_answered(drive, qtbot, tmp_path):
    write_csv(first := tmp_path / "first.csv", [row[::-1] for row in IRIS])
    write_csv(second := tmp_path / "second.csv", [row[:4] for row in IRIS[:3]])
    driver = drive()
    dialog = drop(driver, qtbot, first)
    QTest.mouseClick(dialog.view.horizontalHeader().viewport(), LEFT, PLAIN, QPoint(20, 10))
    dialog.use.click()
    driver.settle()
    assert driver.results["classes"] == ["setosa", "versicolor", "virginica"]
    driver.button("Apply")
    drop(driver, qtbot, second).use.click()
    driver.settle()
    assert [row[4] for row in driver.results["predictions"]] == ["predicted_species", "setosa", "setosa"]


def test_a_file_dropped_on_the_analysis_can_go_to_the_trained_network(drive, qtbot, tmp_path):
    write_csv(path := tmp_path / "second.csv", [["x"], [3], [4]])
    driver = drive("fit", table=LINE, max_steps=2)
    next(one for one in drop(driver, qtbot, path).buttons.buttons() if "Apply" in one.text()).click()
    assert len(driver.parameters["table"]) == len(LINE) and len(driver.parameters["apply_to"]) == 3


def test_the_preview_stays_open_with_the_cause_until_the_table_is_corrected(drive, qtbot):
    driver = drive("classify", max_steps=2)
    QApplication.clipboard().setText("x,kind\n1,a\n2,a\n3,a")
    driver.control("table").paste()
    dialog = preview(driver, qtbot)
    dialog.use.click()
    assert "single class" in dialog.message.text() and driver.parameters["table"] == "breast_cancer"
    dialog.model.setData(dialog.model.index(2, 1), "b")
    dialog.use.click()
    driver.settle()
    assert driver.results["classes"] == ["a", "b"]


def use_pasted(driver, qtbot, rows, target=None):
    QApplication.clipboard().setText("\n".join("\t".join(map(str, row)) for row in rows))
    driver.control("table").paste()
    dialog = preview(driver, qtbot)
    dialog.target.setCurrentText(target or dialog.target.currentText())
    dialog.use.click()
    driver.settle()
    return dialog


def test_the_target_picked_in_the_preview_is_the_one_that_is_learned(drive, qtbot):
    driver = drive("fit", table=LINE, target_columns=["x"], max_steps=2)
    use_pasted(driver, qtbot, LINE, "y")
    assert list(driver.parameters["target_columns"]) == ["y"]
    driver.set(target_columns=["x"])
    driver.control("table").edit()
    preview(driver, qtbot).use.click()
    assert list(driver.parameters["target_columns"]) == ["x"]
    assert "must be numbers" in use_pasted(driver, qtbot, IRIS, "species").message.text()


def test_the_preview_passes_over_an_id_and_finds_columns_of_probabilities(drive, qtbot):
    driver = drive("classify", max_steps=2)
    use_pasted(driver, qtbot, [["x", "p", "q", "id"], *([i, i / 80, 1 - i / 80, f"n{i}"] for i in range(80))])
    assert driver.results["classes"] == ["p", "q"]


def test_class_numbers_picked_in_the_preview_label_the_map(drive, qtbot):
    driver = drive("cluster", max_steps=2)
    use_pasted(driver, qtbot, [["group", "x"], *([i // 10, i] for i in range(20))], "group")
    assert driver.parameters["label_column"] == "group" and np.shape(driver.results["points"]) == (20, 1)


def test_a_series_is_loaded_without_its_columns_of_words(drive, qtbot):
    driver = drive("predict", table="sunspots", max_steps=2)
    use_pasted(driver, qtbot, [["year", "shop", "u", "y"], *([i, "ab"[i % 2], i % 3, i % 7] for i in range(30))])
    assert np.shape(driver.results["points"])[1] == 4 and "shop" in driver.results["notes"][0]


def test_neurons_are_added_and_taken_away_above_the_picture(drive):
    driver = drive("fit", hidden=[1], max_steps=2)
    driver.button("− neuron")
    assert driver.results["weight_count"] == 3
    driver.button("+ neuron")
    driver.button("+ neuron")
    assert list(driver.parameters["hidden"]) == [2]


def test_pairs_in_other_demos_are_pasted_and_loaded(drive, qtbot, tmp_path):
    driver = drive("nnd4db")
    demo = driver.page.session.demo
    table = ArrayTable(demo, demo.parameters["points"], driver.page.player, driver.window)
    table.open()
    QApplication.clipboard().setText("p1;p2;t\n0,5;1;1\n-1;oops;0")
    table.paste()
    assert "row 2 of column “p2” holds the text “oops”" in table.message.text()
    (path := tmp_path / "pairs.csv").write_text("p1;p2;t\n0,5;1;1\n-1;2;0")
    table.load(path)
    preview(driver, qtbot).use.click()
    table.apply()
    assert np.array_equal(driver.parameters["points"], [[0.5, 1], [-1, 2]])


def test_the_controls_for_columns_layers_shares_and_loss(drive):
    driver = drive("classify", table=PAIRS, max_steps=2)
    control = driver.control("target_columns")
    control.list_columns()
    next(entry for entry in control.menu.actions() if entry.text() == "a").trigger()
    assert driver.results["classes"] == [1, 2, 3, 4]
    next(b for b in driver.control("hidden").findChildren(QPushButton) if b.text() == "+").click()
    assert list(driver.parameters["hidden"]) == [10, 10]
    driver.type("split", "0.3", 2)
    assert list(driver.parameters["split"]) == [0.55, 0.15, 0.3]
    driver.set(algorithm="lm")
    assert driver.control("loss")._menu.currentText() == "mean square"


# Gestures


def test_the_data_stage(drive):
    driver = drive("fit", table="iris", view="data", max_steps=2)
    driver.click("columns row", 1)
    driver.click("make the column ln p")
    driver.click("make the column unused")
    assert list(driver.parameters["log_columns"]) == ["sepal_width"]
    assert "sepal_width" not in driver.parameters["input_columns"]
    driver.type_in_place("petal_width of rows row", "9")
    assert driver.parameters["table"][1][3] == 9
    show(driver, "rows", "scatter", "pca")
    canvas = driver.panel("scatter")
    driver.drag(("scatter", (0.26 * canvas.width, 0.99 * canvas.height)), (0.33 * canvas.width, 0.76 * canvas.height))
    assert selected(driver) == list(range(50))
    driver.click("delete the selected rows")
    assert sum(driver.results["counts"]) == 100
    driver.drag("variance kept", (1, 0.5))
    assert driver.parameters["pca"] == pytest.approx(0.5, abs=0.02) and len(driver.results["points"][0]) == 1


def test_fitting_a_curve_by_hand(drive):
    driver = drive("fit", table=[*LINE, [5.5, 35]], hidden=[], max_steps=5, split=[1, 0, 0])
    show(driver, "fit", "errors", "all", "rows")
    driver.click("bar of errors", 19)
    assert selected(driver) == [20]
    driver.click("clear the selection")
    driver.click("all row", 20)
    driver.click("delete the selected rows")
    assert driver.results["rmse"][0] < 0.01
    driver.drag("point", (10, 30), index=10)
    driver.click(("fit", (15, 5)))
    assert driver.parameters["table"][11] == pytest.approx([10, 30], abs=0.2) and driver.results["counts"][0] == 21
    driver.drag("probe", (22, 0))
    assert driver.results["extrapolating"] and "extrapolating" in driver.texts("fit")


def test_the_probe_and_sensitivity_and_kept_runs(drive):
    driver = drive("classify", preset="useless", max_steps=25)
    before = driver.results["probe_output"][0]
    driver.drag("probe in input0", (1.3, 0.5))
    assert driver.results["probe_output"][0] < before and driver.results["extrapolating"]
    driver.click("input bar", 4)
    assert list(driver.parameters["input_columns"]) == ["x1", "x2", "x3", "x4"]
    driver.button("Keep run")
    driver.set(algorithm="adam", max_steps=3)
    assert "scaled conj. gradient" in driver.texts("runs") and "Adam" in driver.texts("runs")


def test_the_probe_is_dragged_off_the_data_in_the_plane_of_two_inputs(drive):
    driver = drive("fit", view="probe", max_steps=2)
    assert not driver.results["extrapolating"]
    driver.drag("probe", (0.5, 0.5))
    assert driver.parameters["probe"] == pytest.approx([0.5, 0.5], abs=0.06) and driver.results["extrapolating"]


def test_the_probe_goes_to_the_closest_call(drive):
    driver = drive("classify", view="probe", max_steps=10)
    driver.click("probe the closest call")
    nearest = np.abs(np.subtract(driver.results["outputs"], 0.5)).min()
    assert abs(driver.results["probe_output"][0] - 0.5) == pytest.approx(nearest)


@pytest.mark.parametrize(
    ("kinds", "named"),
    [
        ("vuuuvvvv", "The only kind of mistake is that vvv is called uuu."),
        ("vuuuuvvv", "vvv called uuu (1), and uuu called vvv (1)."),
        ("vvuuuvvv", "vvv called uuu (2), and uuu called vvv (1)."),
    ],
)
def test_the_mistakes_between_two_classes_are_named(drive, kinds, named):
    rows = [["x", "kind"], *([i, kind * 3] for i, kind in enumerate(kinds))]
    values = {"hidden": [], "split": [1, 0, 0], "start_weights": [[[-9], [9]]], "max_steps": 1}
    said = drive("classify", table=rows, steps=0, **values).texts("")
    assert named in said


def test_the_map_of_a_fit_warns_only_where_there_are_no_rows(drive):
    assert "No data here" in drive("fit", max_steps=2).texts("map")
    filled = [["u", "v", "y"], *([u, v, u + v] for u in range(12) for v in range(12))]
    assert "No data here" not in drive("fit", table=filled, max_steps=2).texts("map")


def test_a_linear_regression_can_be_shown_and_an_empty_set_cannot(drive):
    driver = drive("fit", table="sine", split_mode="blocks", max_steps=2)
    show(driver, "linear")
    x, y = np.transpose(driver.page.session.demo.sheet.rows())
    r = np.corrcoef(y[51:], np.polyval(np.polyfit(x[:51], y[:51], 1), x[51:]))[0, 1]
    assert f"R = {num(r, 5)}" in driver.texts("linear") and "validation" not in driver.view.stage.figures


def test_the_data_stage_works_out_the_scaling(drive):
    session = drive("fit", table=LINE, view="data", split=[1, 0, 0], max_steps=1).page.session
    assert "{p − 9.5}{9.5}" in session.demo.working(session.moment())[1]


def test_the_threshold_moves_the_matrix_without_retraining(drive):
    driver = drive("classify")
    run, before = driver.page.session.run, driver.results["confusion"]
    show(driver, "confusion", "roc", "outputs", "rows")
    driver.drag("working point", (0, 0.5))
    assert driver.results["confusion"][0][0] == pytest.approx(before[0][0] / 2, abs=2)
    driver.drag("threshold", (0.2, 1))
    assert driver.parameters["threshold"] == pytest.approx(0.2, abs=0.01) and driver.page.session.run is run
    driver.click("cell of the matrix", 3)
    assert len(selected(driver)) == driver.results["confusion"][1][1] and "malignant" in driver.texts("rows")


def test_repeated_splits(drive):
    driver = drive("classify", table="iris", max_steps=2, hidden=[])
    driver.button("Repeat 100 splits")
    assert "Over 100 random splits" in driver.texts("")
    driver.click("wrong row")
    assert len(selected(driver)) == 1


def test_selecting_on_the_map(drive):
    driver = drive("cluster", max_steps=10, ordering_steps=5)
    canvas = driver.panel("hits")
    w, h = canvas.width, canvas.height
    driver.drag(("hits", (1, 1)), (w - 1, 1), (w - 1, h - 1), (1, h - 1))
    assert len(selected(driver)) == 150
    show(driver, "hits", "net", "distances")
    driver.click("row under the net", 14)
    assert selected(driver) == [14] and "1st" in driver.texts("hits") and "2nd" in driver.texts("distances")
    winners = driver.page.session.demo.predicted(driver.page.session.moment())["winner"].values
    assert np.bincount(winners.astype(int) - 1, minlength=36).tolist() == list(driver.results["hits"])


def test_the_forecast_is_dragged_without_retraining(drive):
    driver = drive("predict", samples=200, max_steps=5)
    run = driver.page.session.run
    driver.drag("start of the forecast", (101, 0.5))
    driver.drag("end of the forecast", (150, 0.5))
    assert (driver.parameters["start"], len(driver.results["forecast"])) == (100, 50)
    driver.button("Move the magnet")
    assert "150" not in driver.texts("magnet")
    driver.button("Network")
    driver.click("loop switch")
    assert driver.parameters["loop"] == "open" and driver.page.session.run is run


def test_a_forecast_is_dragged_along_the_years(drive):
    driver = drive("predict", preset="Short", max_steps=2)
    driver.drag("start of the forecast", (1950, 0.5))
    assert driver.parameters["start"] == 250


def test_links_flow_while_the_network_trains(drive):
    driver = drive("playground", algorithm="sdbp", learning_rate=1e-9, max_steps=9)

    def links(k):
        driver.seek(k)
        return [mark.xy for mark in driver.panel("network").marks if getattr(mark, "pairs", False)]

    assert links(2) != links(3) and links(0) == links(9)


def test_building_a_network_in_the_playground(drive):
    driver = drive("playground", max_steps=5)
    driver.click("+ neuron in layer 2")
    driver.click("+ layer")
    driver.click("neuron", 4)
    assert list(driver.parameters["hidden"]) == [6, 5, 5] and list(driver.parameters["features"])[-1] == "p1_p2"
    driver.hover("neuron", 8)
    assert "Layer 1, neuron 2" in driver.texts("map")
    weights = driver.results["weights"]
    driver.click("link", 0)
    driver.type_in_place("weight", "3")
    assert driver.results["weights"][0][0][0] == 3 and np.allclose(driver.results["weights"][1], weights[1])
    driver.click("neuron", 7)
    driver.type_in_place("bias", "-2")
    assert driver.parameters["start_biases"][0][0] == -2
    driver.click("− layer")
    assert driver.parameters["start_weights"] is None


def test_all_four_pens_are_there_in_a_wide_window(drive):
    driver = drive("playground", size=(1900, 700), max_steps=2)
    driver.click("pen 4")
    driver.click(("map", (0.9, 0.9)))
    assert list(driver.parameters["targets"]) == [3]


def test_a_data_set_is_chosen_by_its_picture(drive):
    driver = drive("playground", max_steps=2)
    driver.click("data set", 6)
    assert (driver.parameters["dataset"], driver.parameters["task"]) == ("gaussians", "regression")


def test_drawing_in_the_playground(drive):
    driver = drive("playground", dataset="drawn", max_steps=5)
    assert "no points yet" in driver.texts("")
    driver.click(("map", (0.8, 0.8)))
    driver.drag("drawn point", (0.5, 0.9))
    assert driver.parameters["points"][0] == pytest.approx([0.5, 0.9], abs=0.01)
    driver.click("pen 4")
    driver.button("Spray")
    driver.drag(("map", (-0.8, -0.8)), (0.8, -0.8))
    assert list(driver.parameters["targets"]).count(3) > 30 and len(driver.results["responses"][-1]) == 4
    driver.button("Erase")
    driver.drag(("map", (0.5, 0.9)), (0.55, 0.9))
    assert 0 not in driver.parameters["targets"]
    driver.button("Add")
    count = len(driver.parameters["points"])
    driver.click("drawn point", 5, RIGHT)
    driver.drag("probe", (0.5, 0.5))
    assert len(driver.parameters["points"]) == count - 1
    assert driver.results["responses"][0] == pytest.approx([0.5, 0.5], abs=0.01)


def test_a_link_is_read_by_pointing_and_a_neuron_is_taken_away(drive):
    driver = drive("playground", max_steps=2)
    label = f"= {num(driver.results['weights'][0][0][0], 3)}$"
    assert label not in driver.texts("network")
    driver.hover("link", 0)
    assert label in driver.texts("network")
    driver.click("− neuron in layer 1")
    assert list(driver.parameters["hidden"]) == [5, 4]


def test_each_cell_of_a_large_map_has_its_neuron_s_color(drive):
    driver = drive("cluster", preset="Colors", topology="square", scaling="none", max_steps=1)
    picture = next(mark for mark in driver.panel("hits").marks if hasattr(mark, "cells")).rect
    pixels, shares = driver.pixels(), (np.argwhere(np.ones((15, 10))) + 0.25) / (15, 10)
    seen = [pixels.pixelColor(int(picture.x + x * picture.w), int(picture.y + y * picture.h)) for y, x in shares]
    assert np.allclose([color.getRgbF()[:3] for color in seen], driver.results["w"], atol=0.01)


def test_a_click_on_a_cell_lists_its_rows(drive):
    driver = drive("cluster", max_steps=10, ordering_steps=5)
    canvas = driver.panel("hits")
    driver.click(("hits", (0.2 * canvas.width, 0.85 * canvas.height)))
    winners = driver.page.session.demo.predicted(driver.page.session.moment())["winner"].values
    (winner,) = set(winners[selected(driver)])
    assert selected(driver) == np.flatnonzero(winners == winner).tolist() and "selected row" in driver.texts("rows")


def test_the_wheel_zooms_in_time(drive):
    driver = drive("predict", samples=200, max_steps=2)
    before = driver.panel("series")
    driver.wheel(("series", (80, 0.7)), 2)
    after = driver.panel("series")
    assert after.right - after.left < before.right - before.left


def test_another_target_is_chosen_for_the_plots(drive):
    driver = drive("fit", table="iris", target_columns=["petal_length", "petal_width"], max_steps=2)
    assert "length" in driver.texts("")
    driver.click("next target")
    assert "width" in driver.texts("")


def test_the_last_method_s_curves_stay_as_ghosts(drive):
    def marks(driver):
        driver.show_all()
        driver.seek(5)
        return len(driver.view.layers["progress"].marks)

    alone = marks(drive("playground", algorithm="scg", max_steps=5))
    driver = drive("playground", max_steps=5)
    driver.show_all()
    driver.seek(5)
    driver.set(algorithm="scg")
    assert marks(driver) == alone + 3


def test_the_stop_button_holds_a_long_run_and_lets_it_go_on(drive):
    driver = drive("classify", max_steps=2, patience=0, min_gradient=0, algorithm="sdbp")
    session, button = driver.page.session, driver.page.timeline.hold
    driver.page.player.edit({"max_steps": 300})
    QTest.mouseClick(button, LEFT)
    driver.settle()
    assert len(session.run.steps) < 301 and driver.results["status"] == "running"
    QTest.mouseClick(button, LEFT)
    driver.settle()
    assert len(session.run.steps) == 301


@pytest.mark.parametrize(("preset", "advised"), [("Too few", True), ("Smart", False)])
def test_more_neurons_are_advised_when_nearly_all_weights_are_in_use(drive, preset, advised):
    assert ("more neurons may help" in drive("fit", preset=preset).texts("")) == advised


def test_the_pages_of_a_wide_table_show_each_column_once(drive):
    driver, seen = drive("classify", table="wine", view="data", max_steps=1), list[str]()
    names = driver.page.session.demo.sheet.names
    while len(seen) < len(names):
        seen += [text for text in driver.texts("rows").split(" | ") if text in names]
        driver.click("later columns of rows")
    assert sorted(seen) == sorted(names)


def test_a_bar_of_outputs_lists_its_rows(drive):
    driver = drive("classify", max_steps=10, subset="all")
    show(driver, "outputs")
    driver.click("bar of outputs", 0)
    assert selected(driver) == np.flatnonzero(np.array(driver.results["outputs"])[:, 0] < 0.1).tolist()


@pytest.mark.parametrize(("values", "start"), [({"samples": 4000}, 3400), ({"table": "sunspots", "start": 309}, 309)])
def test_the_answers_open_where_the_forecast_starts(drive, values, start):
    driver = drive("predict", view="apply", max_steps=2, **values)
    saved = driver.page.session.demo.predicted(driver.page.session.moment()).tolist()
    ahead, looped = saved[start][-2], saved[start + 1][-1]
    assert looped == pytest.approx(driver.results["forecast"][0])
    assert all(text in driver.texts("answers") for text in (f"| {start + 1} |", num(ahead, 5), num(looped, 5)))
    driver.wheel(("answers", (300, 300)), -3)
    driver.click("show the first rows")
    assert "| 1 |" in driver.texts("answers") and f"| {start + 1} |" not in driver.texts("answers")


def test_the_data_stage_of_a_lone_series_opens_on_the_series(drive):
    assert "sunspots in the table" in drive("predict", table="sunspots", view="data", max_steps=1).texts()


def test_a_button_shows_the_whole_series(drive):
    driver = drive("predict", samples=400, max_steps=2)
    assert driver.panel("series").left > 1
    driver.click("show the whole series")
    assert driver.panel("series").left == 1


def test_the_opening_of_predict_compares_the_two_errors(drive):
    driver = drive("predict", samples=400, max_steps=5)
    errors = driver.results["rmse"][2], driver.results["forecast_rmse"]
    assert all(num(error, 3) in driver.texts("comparison") for error in errors)


def test_every_note_is_in_the_window(drive):
    rows = [["id", "day", "name", *IRIS[0]], *([i, "31.01.2024", f"n{i}", *row] for i, row in enumerate(IRIS[1:]))]
    session = drive("classify", table=rows, view="data", max_steps=1).page.session
    notes = session.results()["notes"]
    assert len(notes) >= 3 and set(notes) <= set(session.demo.working(session.moment()))


STAGES = [(demo, view) for demo in ("fit", "classify", "predict") for view in ("data", "network", "train", "apply")]
STAGES += [("fit", "probe"), ("classify", "probe"), ("cluster", "planes")]


@pytest.mark.parametrize(("demo", "view"), STAGES)
def test_each_figure_of_each_stage_can_be_shown_alone(demo, view):
    session = Session.open(demo, steps=1, saved={"view": view, "max_steps": 2})
    stage = Stage()
    stage.compose(session.moment(whole=True), 1076, 620)
    for name in list(stage.figures):
        session.edit({FIGURES: [name]})
        stage.compose(session.moment(whole=True), 1076, 620)
        assert {stage.figure_of(panel.name) for panel in stage.shown} == {name}
