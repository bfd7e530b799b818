import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already run side by side

import pytest
from hypothesis import HealthCheck, settings

from driver import Driver
from nndgui.kit.theme import theme

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Settings and recovery files go to a folder of the test's own."""
    monkeypatch.setenv("NNDGUI_HOME", str(tmp_path / "home"))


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
