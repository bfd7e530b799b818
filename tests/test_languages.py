"""The app in Chinese, and under a made-up language that shows whether a sentence was never marked."""

import json
import re
import sys
from collections import Counter
from functools import cache
from gettext import NullTranslations

import pytest
from babel.messages.pofile import read_po
from check_text import faults
from messages import template
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QMenu,
    QWidget,
)

import nndgui
import nndgui.language
from nndgui.cli import main
from nndgui.engine.transfer import TRANSFERS
from nndgui.folders import RESOURCES, home
from nndgui.kit.typeset import layout
from nndgui.language import _, language
from nndgui.language.catalogues import catalogue_files, placeholders, preferred_language
from nndgui.model.asking import working
from nndgui.model.changes import ASK, FIGURES
from nndgui.model.lesson import Lesson
from nndgui.model.markup.parser import Kind, parse
from nndgui.model.parameters import Choice, Menu
from nndgui.model.parameters import Text as TextParameter
from nndgui.model.registry import cards, switch_language
from nndgui.model.search import search
from nndgui.model.session import Session
from nndgui.picture import Stage
from nndgui.picture.marks import Text
from nndgui.shell.languages import translate_qt

CHINESE = re.compile("[\u4e00-\u9fff]")
CHAPTERS = sorted({card.chapter.folder for card in cards().values()})


def demos_of(folder):
    return [card.id for card in cards().values() if card.chapter.folder == folder]


@cache
def entries():
    with catalogue_files()["zh"].open("rb") as file:
        return [message for message in read_po(file) if message.id]


def forms(value):
    return [value] if isinstance(value, str) else list(value)


@pytest.fixture(autouse=True)
def english_afterwards(qapp):
    """Other tests hold the English classes of the demos, so those come back."""
    modules = {name: module for name, module in sys.modules.items() if name.startswith("nndgui.demos.")}
    yield
    switch_language("en")
    translate_qt()
    for name, module in modules.items():
        sys.modules[name] = module
        package, _dot, last = name.rpartition(".")
        setattr(modules.get(package) or sys.modules[package], last, module)


# The catalogue


def test_the_catalogue_is_current_and_complete():
    """`python scripts/messages.py zh` brings it up to date."""
    assert {(one.id, one.context) for one in entries()} == {(one.id, one.context) for one in template() if one.id}
    assert not [one.id for one in entries() if one.fuzzy or not all(forms(one.string))]


def mathematics(text):
    """The formulas of a text, without the words in them."""
    return Counter(re.sub(r"\\text\{[^}]*\}", "", formula) for formula in re.findall(r"\$[^$]+\$", text))


def test_translations_keep_the_values_and_the_mathematics():
    for one in entries():
        english, chinese = forms(one.id)[-1], forms(one.string)[0]
        assert mathematics(chinese) == mathematics(english), english
        if one.context is None and "\\" not in english:
            assert placeholders(chinese) == placeholders(english), english


def test_a_teachers_catalogue_adds_a_language_and_falls_back_to_english(monkeypatch):
    (home() / "translations").mkdir(parents=True)
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n'
    lines = 'msgid "Play"\nmsgstr "Abspielen"\nmsgid "Saved {name}."\nmsgstr "{name.__class__} gespeichert."\n'
    (home() / "translations" / "de.po").write_text(header + lines)
    monkeypatch.setenv("NNDGUI_LANGUAGE", "de_AT.UTF-8")
    switch_language(preferred_language())
    assert [_("Play"), _("Pause"), _("Saved {name}.")] == ["Abspielen", "Pause", "Saved {name}."]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep their language elsewhere")
@pytest.mark.parametrize(("system", "wanted"), [("zh_CN.UTF-8", "zh"), ("zh_SG", "zh"), ("fr_FR", "en"), ("C", "en")])
def test_the_language_is_that_of_the_system(monkeypatch, system, wanted):
    for name in ("NNDGUI_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", system)
    assert preferred_language() == wanted


# No unmarked sentence


class MadeUp(NullTranslations):
    """Writes the words of each message that the catalogue has in Cyrillic letters."""

    LETTERS = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз")
    KEPT = re.compile(r"(\\bold\{\{?|\\[a-z]+|\{[a-z_0-9]+(?::[^{}]*)?\})")

    def __init__(self):
        super().__init__()
        self.known = {text for one in entries() for text in forms(one.id)}

    def gettext(self, message):
        if message not in self.known:
            return message
        parts = self.KEPT.split(message)
        return "".join(part if k % 2 else part.translate(self.LETTERS) for k, part in enumerate(parts))

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)

    def pgettext(self, context, message):
        return self.gettext(message)


@pytest.fixture
def made_up(monkeypatch):
    monkeypatch.setattr(nndgui.language, "catalogue", lambda code: MadeUp() if code == "xx" else NullTranslations())
    switch_language("xx")


FUNCTIONS = {
    *TRANSFERS,
    "softmax",
    "compet",
    "sin",
    "cos",
    "exp",
    "log",
    "det",
    "max",
    "min",
    "var",
    "mean",
    "dist",
    "dim",
    "vec",
    "arccos",
}
NAMES = {"nndgui", "Adam", "Fletcher", "Hestenes", "Polak", "Xavier", "Kaiming", "Sobel"} | FUNCTIONS
"""Words that are the same in every language."""


def words_in(nodes):
    for node in nodes:
        if node.kind == Kind.TEXT:
            yield from re.findall(r"(?<![A-Za-z\d_-])[A-Za-z][a-z]{2,}(?![A-Za-z\d_])", node.text)
        for part in node.parts if node.kind not in (Kind.SUB, Kind.SUP) else ():
            yield from words_in(part)


def unmarked(texts):
    """A text for each English word among them."""
    return {word: text for text in set(texts) for word in words_in(parse(text)) if word not in NAMES}


def said_by(session):
    """All that a demo's page can say at one setting."""
    session.work()
    stage = Stage()
    stage.compose(session.moment(), 1600, 1000)
    session.edit({FIGURES: list(stage.figures)})
    yield from stage.figures.values()
    last = session.moment().at(10**9).k
    for k, asking in dict.fromkeys([(session.moment().k, False), (0, True), (min(1, last), False), (last, False)]):
        session.position = k
        session.edit({ASK: asking})
        at = session.moment(whole=True)
        yield from working(at)
        for panel in stage.compose(at, 1600, 1000).values():
            yield from (mark.text for mark in panel.marks if isinstance(mark, Text))
    for adjust in session.demo.adjustments().values():
        yield from (mark[1] for mark in (*adjust.marks, *adjust.zones))


def declared_by(kind):
    yield from (kind.card.title, kind.card.teaches, kind.card.do, *(one.text for one in kind.challenges))
    yield from (action.label for action in kind.actions.values())
    for parameter in kind.parameters.values():
        yield from (
            parameter.markup,
            parameter.help,
            *(parameter.examples if isinstance(parameter, TextParameter) else ()),
        )
        yield from parameter.options.values() if isinstance(parameter, Menu) else ()


@pytest.mark.parametrize("folder", CHAPTERS)
def test_no_demo_says_anything_unmarked(made_up, folder):
    found = []
    for demo in demos_of(folder):
        session = Session.open(demo)
        views = [one for one in session.demo.parameters.values() if one.place == "stage" and isinstance(one, Choice)]
        texts = [*declared_by(type(session.demo)), *said_by(session)]
        for changes in [{view.name: key} for view in views for key in view.options if key != view.default]:
            session.edit(changes)
            texts += said_by(session)
        found += [(demo, word, text) for word, text in unmarked(texts).items()]
    assert not found, str(found)


def widget_texts(window):
    for widget in window.findChildren(QWidget):
        yield from (widget.accessibleName(), widget.toolTip().removesuffix(widget.objectName()))
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QComboBox):
            yield from (widget.placeholderText(), *map(widget.itemText, range(widget.count())))
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QMenu):
            yield from (widget.title(), *(action.text() for action in widget.actions()))


def test_the_window_says_nothing_unmarked(made_up, drive):
    d = drive()
    texts = list(widget_texts(d.window))
    for demo in ("nnd9sdq", "fit"):
        d.window.open_demo(demo)
        d.settle()
        d.page.side.controls.unfold()
        d.window.editor.add()
        texts += widget_texts(d.window)
    d.window.present()
    found = unmarked([*texts, *widget_texts(d.window)]).keys() - cards().keys()
    assert not found, str(found)


# Chinese on screen


@pytest.mark.parametrize("folder", CHAPTERS)
def test_nothing_overlaps_or_is_cut_in_a_small_window(drive, folder):
    switch_language("zh")
    d = drive(size=(1024, 768))
    found = []
    for demo in demos_of(folder):
        d.window.open_demo(demo)
        d.settle()
        d.view.rest()
        assert d.window.size().toTuple() == (1024, 768), demo
        assert CHINESE.search(d.texts())
        found += [(demo, fault) for layer in d.view.layers.values() for fault in faults(layer)]
        buttons = [one for one in d.page.findChildren(QAbstractButton) if one.isVisible() and one.text()]
        found += [
            (demo, one.text()) for one in buttons if one.fontMetrics().horizontalAdvance(one.text()) > one.width()
        ]
    assert not found


def test_lines_break_between_characters_but_not_before_a_comma():
    sentence = "学习率太大时，最速下降法会发散（见 $α = 0.041$）。" * 3
    for width in range(100, 200, 7):
        lines = {}
        for run in layout(sentence, 14, False, width).runs:
            lines[run.y] = lines.get(run.y, "") + run.text
        assert layout(sentence, 14, False, width).width <= width
        assert not [line for line in lines.values() if line[0] in "，。）" or line[-1] == "（"]


def test_the_menu_switches_language_and_nothing_is_lost(drive, tmp_path):
    d = drive("nnd9sdq", steps=2)
    d.type("learning_rate", "0.01")
    d.window.editor.add()
    d.type("learning_rate", "0.02")
    before = d.results, d.parameters
    languages = next(menu for menu in d.window.findChildren(QMenu) if menu.title() == "Lan&guage")
    languages.aboutToShow.emit()
    languages.actions()[1].trigger()
    d.settle()
    assert language() == "zh" and CHINESE.search(d.texts("")) and (d.results, d.parameters) == before
    assert all(CHINESE.search(entry.text()) for entry in d.window.menuBar().actions())
    of_qt = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert CHINESE.search(of_qt.buttons()[0].text())
    d.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert d.parameters["learning_rate"] == 0.01
    d.window.documents.lesson.save(tmp_path / "lesson.nnd")
    assert not CHINESE.search(json.dumps(json.loads((tmp_path / "lesson.nnd").read_bytes()), ensure_ascii=False))


def test_an_input_method_types_numbers_and_triggers_nothing(drive):
    switch_language("zh")
    d = drive("nnd9sdq", steps=1)
    d.window.present()
    d.settle()
    field = next(one for one in d.window.findChildren(QLineEdit) if one.isVisible())
    field.setFocus()
    field.selectAll()
    QApplication.sendEvent(field, QInputMethodEvent("b a", []))
    commit = QInputMethodEvent()
    commit.setCommitString("０。０１５")
    QApplication.sendEvent(field, commit)
    d.key(Qt.Key.Key_Return)
    assert d.parameters["learning_rate"] == 0.015
    assert not d.page.player.playing and not ASK.of(d.page.session.display) and d.page.session.position == 1


def test_matrices_and_formulas_take_full_width_signs():
    assert Session.open("nnd9sdq", values={"hessian": "【２　－１；－１　４】"}).demo.hessian.tolist() == [
        [2, -1],
        [-1, 4],
    ]
    typed, plain = (
        nndgui.run("nnd9nm", steps=1, function=text) for text in ("（ｘ１－１）＾４＋ｘ２＾２", "(x1-1)^4+x2^2")
    )
    assert typed == plain


@pytest.mark.parametrize("code", ["en", "zh"])
@pytest.mark.parametrize(
    ("words", "demo"),
    [
        ("反向传播", "nnd11bc"),
        ("backpropagation", "nnd11bc"),
        ("感知器", "nnd4pr"),
        ("动量", "nnd12mo"),
        ("早停", "nnd13es"),
        ("激活函数", "nnd2n1"),
    ],
)
def test_the_search_takes_either_language_in_either(code, words, demo):
    switch_language(code)
    assert demo in [hit.card.id for hit in search(words)]


def test_results_do_not_depend_on_the_language(capsys):
    for demo in ("nnd4pr", "nnd9nm", "nnd3hamc", "nnd16lv1", "worksheet", "nnd19a1", "classify"):
        for code in ("en", "zh"):
            assert main(["run", demo, "--steps", "2", "--language", code]) == 0
        english, chinese = capsys.readouterr().out.splitlines()
        assert english == chinese, demo


def test_a_handout_can_be_copied_as_the_same_characters(tmp_path):
    slide = {"demo": "nnd2n1", "title": "学生用一个神经元，输入大小"}
    (tmp_path / "lesson.nnd").write_text(json.dumps({"format": 2, "slides": [slide]}))
    assert main(["export", str(tmp_path / "lesson.nnd"), "-o", str(tmp_path / "a.pdf"), "--language", "zh"]) == 0
    text = "".join(PdfReader(tmp_path / "a.pdf").pages[0].extract_text().split())
    assert slide["title"] in text and _("Calculation") in text
    assert not re.search("[\u2e80-\u2fdf]", text), "these are radicals"


def test_homework_labels_its_answers_but_its_table_keeps_the_names(tmp_path):
    lesson = RESOURCES / "lessons" / "ch08.nnd"
    for code in ("en", "zh"):
        assert main(["export", str(lesson), "--students", "1", "-o", str(tmp_path / code), "--language", code]) == 0
    assert (tmp_path / "zh" / "key.csv").read_bytes() == (tmp_path / "en" / "key.csv").read_bytes()
    key = "".join(PdfReader(tmp_path / "zh" / "key.pdf").pages[0].extract_text().split())
    assert "类型=强极小点" in key


def test_the_command_line_complains_in_chinese(capsys):
    assert main(["run", "--language", "zh"]) == 2
    assert CHINESE.search(capsys.readouterr().err)


def test_built_in_lessons_are_in_chinese():
    switch_language("zh")
    lesson = Lesson.read(RESOURCES / "lessons" / "ch04.nnd")
    assert all(CHINESE.search(text) for slide in lesson.slides for text in (slide.title, slide.notes) if text)
