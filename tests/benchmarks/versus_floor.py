"""Time each demo's timeline and first two sliders, from the move to new pixels, against a bare pyqtgraph plot.

    xvfb-run -a -s "-screen 0 1920x1080x24" python tests/benchmarks/versus_floor.py [ID…]

Both are 1280x800 and run in one process, so the ratio carries over between machines better than milliseconds do.
A machine's speed drifts, so each demo is compared with the bare plot just before and after it.
The exit status is 1 if the typical demo takes over 7 times as long as the bare plot, or any demo over 15 times.
"""

import argparse
import statistics
import sys
import time

import numpy as np
from versus import Driver

from nndgui.model.registry import cards

TYPICAL, WORST = 7, 15


def floor(driver):
    """Milliseconds for one frame of a single curve."""
    import pyqtgraph as pg  # after the driver has chosen PySide6

    plot, x, times = pg.PlotWidget(), np.linspace(-2, 2, 200), []
    plot.resize(1280, 800)
    plot.setRange(xRange=(-2, 2), yRange=(-1.2, 1.2))
    curve = plot.plot(x, np.sin(x), antialias=True)
    plot.show()
    for k in range(60):
        started = time.perf_counter()
        curve.setData(x, np.sin(x * (1 + k / 50)))
        driver.app.processEvents()
        driver.app.processEvents()
        times.append(1e3 * (time.perf_counter() - started))
    plot.close()
    return statistics.median(times[20:])


def frames(driver, demo):
    """Milliseconds for each move that has changed the picture."""
    window, plots = driver.open(demo)
    sliders = [s for s in window.findChildren(driver.widgets.QSlider) if s.isVisible() and s.isEnabled()]
    timeline = [s for s in sliders if s.objectName() == "timeline"]
    chosen = timeline + [s for s in sliders if s not in timeline][:2]
    times = [took for slider in chosen for took in driver.slide(slider, plots)]
    window.close()
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("demos", nargs="*", metavar="ID")
    demos = parser.parse_args().demos or list(cards())
    driver, ratios = Driver("ours"), {}
    floors = [floor(driver)]
    for demo in demos:
        times = frames(driver, demo)
        floors.append(floor(driver))
        if times:
            ratios[demo] = statistics.median(times) / statistics.mean(floors[-2:])
    if not ratios:
        sys.exit("No slider has changed a picture.")
    bare = statistics.median(floors)
    ratios = dict(sorted(ratios.items(), key=lambda item: item[1], reverse=True))
    typical, worst = statistics.geometric_mean(ratios.values()), max(ratios.values())
    print("slowest:", ", ".join(f"{demo} {ratio:.1f}x" for demo, ratio in list(ratios.items())[:10]))
    print(f"{len(ratios)} of {len(demos)} demos: typical {typical:.1f}x the floor of {bare:.2f} ms; worst {worst:.1f}x")
    sys.exit(typical > TYPICAL or worst > WORST)


if __name__ == "__main__":
    main()
