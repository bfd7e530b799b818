"""`nndgui.show` leaves its caller's garbage collector, BLAS threads and Qt libraries as it found them."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import gc, sys
import numpy, threadpoolctl
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import nndgui
from nndgui.startup import application

def found():
    threads = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()][:1]
    return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), threads

def work():
    (window,) = [one for one in QApplication.topLevelWidgets() if one.isVisible()]
    window.page.player.begin()
    window.page.player.commit()
    window.open_demo("nnd2n1")
    seen.append(found())
    window.close()

threadpoolctl.threadpool_limits(2)
blocking, seen = sys.argv[1] == "blocking", []
app = application()[0] if blocking else QApplication([])
if not blocking:
    gc.disable()
before = found()
QTimer.singleShot(0, work)
nndgui.show("nnd4db")
app.processEvents()
assert found() == before and seen and (blocking or seen == [before]), (before, seen, found())
"""


@pytest.mark.parametrize("case", ["blocking", "in the caller's application"])
def test_show_leaves_the_process_as_it_was(case):
    env = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", SCRIPT, case], capture_output=True, text=True, env=env, timeout=120)
    assert done.returncode == 0, done.stderr


QT_SCRIPT = """
import sys
from PySide6 import QtWidgets
features = sys.modules["shibokensupport.feature"]
before = features._mod_uses_pyside
app = QtWidgets.QApplication([])
import nndgui
nndgui.show("nnd4db")
assert features._mod_uses_pyside is before
"""


def test_quick_imports_leave_pyside_as_it_was():
    done = subprocess.run([sys.executable, "-c", QT_SCRIPT], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
