"""Vectors and matrices that are typed as in MATLAB, through each interface."""

import json
import os
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from tables import paste, table_of

import nndgui
from nndgui.cli import main
from nndgui.model.matrix_text import read_matrix

fuzz = settings(max_examples=150 * int(os.environ.get("NNDGUI_EFFORT", "1")))


@pytest.mark.parametrize(
    "text",
    [
        "[1 0.5; -1 0]",
        "[1,.5;-1,0]",
        " A = [ 1, 1 / 2 ;\r\n −1, 0 ; ];",
        "[1 -1; 5e-1 0]'",
        "[1 -1\n1/2 0].'",
        "[1 ...\n 0.5; -1 +0]",
        "1\t0.5\n-1\t0\n",
        "[[ 1.   0.5]\n [-1.   0. ]]",
        "[[1, 1/2], [-1, 0]]",
    ],
)
def test_spellings_of_one_matrix(text):
    assert read_matrix(text).tolist() == [[1, 0.5], [-1, 0]]


@pytest.mark.parametrize(
    "text", ["[1 2; 3]", "[1 - 2]", "[1,5 2,5]", "0,5; 1,5", "[0,05]", "[1,,2]", "[1 2", "[1 2]*[3 4]", "[1/0]", "[a]"]
)
def test_what_is_wrong_or_ambiguous_is_refused(text):
    with pytest.raises(ValueError):
        read_matrix(text)


@fuzz
@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1e9, 1e9)),
    st.sampled_from([" ", ",", ", ", "\t"]),
    st.sampled_from([";", "; ", "\n", ";\r\n"]),
)
def test_any_matrix_is_read_back(matrix, between, end):
    text = "[" + end.join(between.join(map(repr, row)) for row in matrix.tolist()) + "]"
    assert np.array_equal(read_matrix(text), matrix) and np.array_equal(read_matrix(text + "'"), matrix.T)


@fuzz
@given(st.text("[];,'\n\t ./-+e019A=−", max_size=14) | st.text(max_size=8))
def test_any_text_is_a_finite_matrix_or_a_refusal(text):
    with suppress(ValueError):
        matrix = read_matrix(f"[{text}]")
        assert matrix.ndim == 2 and np.isfinite(matrix).all()


def test_python_and_the_command_take_it(capsys):
    for text in ("[1/2 -1]", "[1/2; -1]", "[0.5, -1]'"):
        assert nndgui.run("nnd9sdq", steps=0, x0=text)["x"] == [0.5, -1]
    assert main(["run", "worksheet", "--set", "operation=product", "--set", "a=[1, 2]", "--set", "b=[3 4]'"]) == 0
    assert json.loads(capsys.readouterr().out)["product"] == [[11]]
    with pytest.raises(ValueError, match="x0"):
        nndgui.run("nnd9sdq", x0="[1 2; 3 4]")


def test_a_field_takes_the_whole_matrix_and_a_mistake_loses_nothing(drive):
    d = drive("worksheet")
    d.type("a", "[1 2; 3]", index=1)
    assert d.parameters["a"] == [[2, -2], [-1, 3]]
    d.type("a", "[1 2; 3 4]'", index=1)
    fields = [field for field in d.control("a").findChildren(QLineEdit) if field.isVisible()]
    assert d.parameters["a"] == [[1, 3], [2, 4]] and [field.text() for field in fields] == ["1", "3", "2", "4"]
    QApplication.clipboard().setText("[1 0 0\n0 2 0\n0 0 3]")
    fields[0].selectAll()
    fields[0].paste()
    QTest.keyClick(fields[0], Qt.Key.Key_Return)
    d.settle()
    assert d.results["eigenvalues"] == [1, 2, 3]


def test_the_table_takes_it_pasted_or_typed_into_a_cell(drive):
    d = drive("worksheet")
    table = table_of(d, "a")
    paste(table, "A = [1 2 3; 4 5 6]';")
    assert table.cells.tolist() == [[1, 4], [2, 5], [3, 6]]
    table.view.edit(table.model.index(2, 1))
    editor = table.view.findChild(QLineEdit)
    editor.setText("[1/2 0; 0 2]")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    d.settle()
    table.apply()
    assert d.parameters["a"] == [[0.5, 0], [0, 2]]
