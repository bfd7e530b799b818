import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nndgui.model import lesson_file
from nndgui.model.lesson import Lesson, Slide, restore, snapshot
from nndgui.model.parameters import plain
from nndgui.model.registry import cards
from nndgui.model.session import Session

EFFORT = int(os.environ.get("NNDGUI_EFFORT", "1"))
GOOD = {"demo": "nnd9sdq", "parameters": {"learning_rate": 0.041}, "step": 12, "title": "Too fast", "notes": "Ask why."}
FIXTURE = Path(__file__).parents[1] / "files" / "format-1.nnd"


def write(tmp_path, content):
    path = tmp_path / "lesson.nnd"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


@pytest.mark.parametrize("demo", cards())
def test_a_saved_demo_reopens_to_the_same_numbers_whatever_the_defaults(demo, tmp_path, monkeypatch):
    kind = cards()[demo].load()
    presets = list(kind.presets)
    session = Session.open(demo, presets[len(presets) // 2], 2)
    lesson_file.write(tmp_path / "a.nnd", [snapshot(session)])
    assert json.loads((tmp_path / "a.nnd").read_bytes())["slides"][0]["parameters"].keys() == kind.parameters.keys()
    for name, value in Session.open(demo, presets[-1]).demo.values.items():
        monkeypatch.setattr(kind.parameters[name], "default", value)
    again = Lesson.read(tmp_path / "a.nnd").slides[0].live()
    assert plain(again.demo.values) == plain(session.demo.values)
    assert again.results() == session.results()


def test_the_format_1_file_of_every_demo_opens_whole():
    records = json.loads(FIXTURE.read_bytes())["slides"]
    lesson = Lesson.read(FIXTURE)
    assert not lesson.problems()
    assert cards().keys() - {slide.demo for slide in lesson.slides} == {"lddn", "worksheet"}, "the demos added since"
    for slide, record in zip(lesson.slides, records, strict=True):
        values = plain(slide.live().demo.values)
        assert {name: values[name] for name in record["parameters"]} == record["parameters"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"format": 1, "slides": [{"demo": "nnd4', "cut short"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not an nndgui file"),
        (b"[1, 2]", "not an nndgui file"),
        ({"cells": []}, "no list of “slides”"),
        ({"format": 1, "slides": []}, "no slides"),
        ({"format": 3, "slides": [GOOD]}, "newer format"),
        ({"format": 1, "slides": [GOOD] * 1001}, "1000 slides"),
        (b'{"slides": ' + b"[" * 51 + b"]" * 51 + b"}", "50 levels"),
        (b'{"slides": ' + b"[" * 10**6, "50 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_the_cause(tmp_path, content, cause):
    with pytest.raises(ValueError, match=f"lesson.nnd: .*{cause}"):
        Lesson.read(write(tmp_path, content))


def test_a_huge_file_is_refused_unread(tmp_path):
    os.truncate(path := write(tmp_path, b"{"), 250_000_001)
    with pytest.raises(ValueError, match="250 MB"):
        Lesson.read(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_written_by_hand(tmp_path, encoding):
    text = json.dumps({"slides": [{"demo": "NND4DB", "notes": '神经 \\" ' + "[" * 60}]}, ensure_ascii=False)
    slide = Lesson.read(write(tmp_path, text.encode(encoding))).slides[0]
    assert (slide.title, slide.live().demo.b, slide.notes[:2]) == ("Decision boundaries", -1, "神经")


def test_bad_slides_are_named_and_survive_saving(tmp_path):
    bad = [{"demo": "nnd99", "future": [1]}, {"demo": "nnd4db", "parameters": {"b": "x"}, "step": 0}, 7]
    lesson = Lesson.read(path := write(tmp_path, {"format": 1, "author": "A", "slides": [GOOD | {"tag": 1}, *bad]}))
    assert "slide 2 “nnd99”: there is no demo" in lesson.problems()
    assert "slide 3 “nnd4db”: b: “x” is not a number" in lesson.problems()
    session = lesson.slides[0].live()
    session.edit({"learning_rate": 0.01})
    assert not lesson.unsaved
    lesson.put(lesson.slides[0].showing(session))
    assert lesson.unsaved
    lesson.save(path)
    content = json.loads(path.read_bytes())
    assert (content["slides"][1:], content["author"], content["slides"][0]["tag"]) == (bad, "A", 1)
    assert content["slides"][0]["parameters"]["learning_rate"] == 0.01 and not lesson.unsaved


def test_a_table_that_several_slides_use_is_stored_once(tmp_path):
    rows = [["p", "unusual"], *([k, k * k] for k in range(30))]
    lesson = Lesson()
    for hidden in (2, 3):
        lesson.insert(0, Slide.of(Session.open("fit", values={"table": rows, "hidden": [hidden]})))
    lesson.save(path := tmp_path / "a.nnd")
    assert path.read_text(encoding="utf-8").count("unusual") == 1
    assert [plain(slide.live().demo.table) for slide in Lesson.read(path).slides] == [rows, rows]


def test_a_file_cannot_make_us_read_another(tmp_path):
    (tmp_path / "secret.csv").write_text("a,b\n1,2\n3,4\n")
    with pytest.raises(ValueError, match="table"):
        restore({"demo": "fit", "parameters": {"table": str(tmp_path / "secret.csv")}})


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    lesson = Lesson.read(path := write(tmp_path, {"slides": [GOOD]}))
    before = path.read_bytes()
    lesson.put(lesson.slides[0].annotated(title="New"))

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ValueError, match="No space left"):
        lesson.save(path)
    assert path.read_bytes() == before and lesson.unsaved
    assert [file.name for file in tmp_path.iterdir()] == [path.name]


leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.just(10**400)
words = st.sampled_from(
    ["x0", "hessian", "max_steps", "progress", "view", "pins", "camera", "table", "curves", "@step"]
)
anything = st.recursive(leaves, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=3))


@settings(max_examples=150 * EFFORT)
@given(
    st.dictionaries(st.sampled_from(["demo", "parameters", "step", "display", "title", "notes"]), anything),
    st.integers(0, 400),
)
def test_any_slide_opens_or_is_refused_and_is_written_back(fields, cut):
    text = json.dumps({"format": 1, "slides": [{"demo": "nnd9sdq"} | fields]})
    lesson = Lesson(lesson_file.parse(text))
    again = Lesson(lesson_file.parse(lesson_file.dump([slide.record for slide in lesson.slides])))
    assert again.slides[0].problem == lesson.slides[0].problem
    if cut < len(text):
        with pytest.raises(ValueError):
            lesson_file.parse(text[:cut])
