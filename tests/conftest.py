import os
import shutil
import sys

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["NNDGUI_LANGUAGE"] = "en"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already run side by side
if sys.platform == "win32":  # there the offscreen platform has only the fonts of this folder
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))

import pytest
from hypothesis import HealthCheck, settings

from driver import Driver
from nndgui.kit.theme import theme
from nndgui.startup import choose_a_real_font

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


def pytest_configure(config):
    if sys.platform == "darwin":  # Accelerate sets the processor's error flags for good products (NumPy's issue 28687)
        config.addinivalue_line("filterwarnings", "ignore:.* encountered in matmul:RuntimeWarning")
    if sys.platform != "linux":  # Qt remarks on the system's fonts, and that is no fault of ours
        config.addinivalue_line("qt_log_ignore", "font family aliases|QFontDatabase|OpenType support missing")


@pytest.fixture(scope="session")
def qapp(qapp):
    choose_a_real_font(qapp)
    return qapp


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Settings and recovery files go to a folder of the test's own."""
    monkeypatch.setenv("NNDGUI_HOME", str(tmp_path / "home"))


@pytest.fixture
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("needs Chromium or Chrome; on Debian: sudo apt-get install chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def drive(qtbot):
    """`drive("nnd4db", b=-3)` opens a window and returns its Driver."""
    drivers = []

    def open_window(*arguments, **values):
        drivers.append(Driver(*arguments, **values))
        return drivers[-1]

    yield open_window
    for driver in drivers:
        driver.close()
    theme().apply("system", 1.0)
