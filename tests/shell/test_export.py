import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QPushButton

import nndgui
from nndgui.cli import main
from nndgui.model.registry import cards
from nndgui.model.session import Session
from nndgui.shell.export.devices import finish
from nndgui.shell.export.files import export_demo
from nndgui.shell.export.menu import Progress

BACKGROUND = (0xF2, 0xF4, 0xF8)


@pytest.fixture
def export(qapp, tmp_path):
    def run(name, *words):
        assert main(["export", *map(str, words), "-o", str(tmp_path / name)]) == 0
        return tmp_path / name

    return run


@pytest.mark.parametrize("size", [(1280, 800), (200, 150), (3001, 1999), (1, 1)])
def test_png_at_any_size(export, size):
    image = Image.open(export("a.png", "nnd4db", "--size", "{}x{}".format(*size)))
    assert (image.size, image.mode) == (size, "RGB")
    if size[0] > 1:
        assert image.getpixel((0, 0)) == BACKGROUND and np.std(image) > 10


def test_svg_is_shapes_and_text_on_a_background(export):
    root = ElementTree.parse(export("a.svg", "nnd9sdq")).getroot()
    tags = [element.tag.split("}")[1] for element in root.iter()]
    assert "image" not in tags and tags.count("polyline") > 20
    assert "converged in 127 steps." in "".join(root.itertext())
    assert any(element.get("fill") == "#f2f4f8" for element in root.iter())


def test_pdf_is_shapes_and_text(export):
    (page,) = PdfReader(export("a.pdf", "nnd9sdq", "--size", "800x600")).pages
    assert (page.mediabox.width, page.mediabox.height) == (600, 450)
    assert not page.images and "127 steps" in page.extract_text()


def test_gif_plays_the_run_and_ends_on_its_last_step(export):
    words = ("nnd9sdq", "--size", "640x480", "--steps", "3")
    film, still = Image.open(export("a.gif", *words)), Image.open(export("a.png", *words, "--ask"))
    assert film.n_frames == 31 and film.info["loop"] == 0
    first = np.array(film.convert("RGB"), dtype=int)
    film.seek(30)
    last = np.array(film.convert("RGB"), dtype=int)
    assert tuple(last[0, 0]) == BACKGROUND
    assert np.abs(last - still).mean() < 1.5 < np.abs(last - first).mean() * 3


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_has_a_row_per_step(export):
    rows = rows_of(export("a.csv", "nnd9sdq", "--set", "learning_rate=0.01", "--steps", "2"))
    assert [row["step"] for row in rows] == ["0", "1", "2"]
    assert [float(rows[2]["x.0"]), float(rows[2]["x.1"])] == pytest.approx([0.4802, 0.125])  # Eq. (9.17)


def test_csv_gives_a_growing_list_one_column(export):
    rows = rows_of(export("a.csv", "nnd10nc", "--set", "samples=20"))
    assert [float(row["restored"]) for row in rows[1:]] == nndgui.run("nnd10nc", samples=20)["restored"]


@pytest.mark.parametrize("demo", cards())
def test_every_demo_exports_as_vectors_and_as_a_table(demo, qapp, tmp_path):
    session = Session.open(demo, steps=2)
    for name in ("a.svg", "a.csv"):
        finish(export_demo(session, tmp_path / name, 800, 600))
    assert len(ElementTree.parse(tmp_path / "a.svg").getroot().findall(".//{*}text")) > 3
    assert len(rows_of(tmp_path / "a.csv")) == session.moment().k + 1


def test_a_handout_has_a_page_per_slide_with_plain_text(export, tmp_path):
    slides = [{"demo": "nnd4db", "title": "<b>Lines</b>", "notes": "Ask $why$.\nThen drag."}, {"demo": "nnd9sdq"}]
    (tmp_path / "l.nnd").write_text(json.dumps({"slides": slides}))
    pages = [
        " ".join(page.extract_text().split())
        for page in PdfReader(export("a.pdf", tmp_path / "l.nnd", "--notes")).pages
    ]
    assert len(pages) == 2 and "127 steps" in pages[1]
    assert all(text in pages[0] for text in ("<b>Lines</b>", "Ask $why$.", "Then drag."))


def test_notes_too_long_for_their_page_are_not_cut(export, tmp_path):
    notes = "\n".join(f"line{k}" for k in range(120))
    (tmp_path / "l.nnd").write_text(json.dumps({"slides": [{"demo": "nnd4db", "notes": notes}]}))
    assert "line119" in PdfReader(export("a.pdf", tmp_path / "l.nnd", "--notes")).pages[-1].extract_text()


def test_export_from_the_menu(drive, tmp_path, monkeypatch, qtbot):
    d = drive("nnd4db")
    monkeypatch.setattr(QDialog, "exec", lambda self: 1)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.png"), ""))
    d.window.menus.actions["PNG picture"].trigger()
    qtbot.waitUntil((tmp_path / "a.png").exists)
    assert Image.open(tmp_path / "a.png").size == d.view.size().toTuple()


def test_a_cancelled_export_leaves_the_old_file(drive, tmp_path, qtbot):
    d, path = drive("nnd9sdq"), tmp_path / "a.gif"
    path.write_text("old")
    progress = Progress(d.window, export_demo(d.page.session.copy(), path), path)
    qtbot.waitUntil(lambda: progress.value() > 0, timeout=20_000)
    progress.findChild(QPushButton).click()
    QApplication.processEvents()
    assert path.read_text() == "old" and not list(tmp_path.glob(".*"))


def test_csv_has_costly_results_in_every_row(export):
    rows = rows_of(export("a.csv", "nnd11fa", "--steps", "2"))
    assert float(rows[1]["test_mse"]) == nndgui.run("nnd11fa", steps=1)["test_mse"]
