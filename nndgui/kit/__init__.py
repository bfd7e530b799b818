"""Qt parts: the theme, the painter of pictures, the stage's view with its gestures, and the controls."""

import PySide6.QtWidgets  # noqa: F401  # before pyqtgraph, which might otherwise pick a PyQt that is also installed
