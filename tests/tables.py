"""Fills an array parameter's table as a user does, from the clipboard or from a file."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from driver import LEFT
from nndgui.kit.controls.array_dialog import ArrayTable
from nndgui.kit.data.dialog import TableDialog


def table_of(driver, name):
    QTest.mouseClick(driver.control(name).findChild(QPushButton), LEFT)
    return driver.window.findChild(ArrayTable)


def paste(table, text):
    QApplication.clipboard().setText(text)
    table.paste()


def load(table, path, qtbot):
    """Wait for the file's preview and accept it."""
    table.load(path)
    preview = table.findChild(TableDialog)
    qtbot.waitUntil(preview.use.isEnabled)
    preview.apply()
