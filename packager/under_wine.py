"""Only for trials under Wine 8. `wine.sh` runs this before the app and the tests."""

from PySide6.QtGui import QFont, QGuiApplication

QGuiApplication.setDesktopSettingsAware(False)  # Qt would abort as it asks Windows for its theme
# Wine has none of the fonts of Windows.
QFont.insertSubstitution("MS Shell Dlg", "Liberation Sans")
QFont.insertSubstitution("Cambria", "Liberation Serif")
