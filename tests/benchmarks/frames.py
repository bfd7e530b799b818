"""Times opening, each slider, each drag, scrubbing and playback of every demo, until all has been repainted.

    xvfb-run -a -s "-screen 0 1920x1080x24" python tests/benchmarks/frames.py [ID…]

Figures are milliseconds, worst first. A frame is the time from the event to the last paint that it causes, working
panel included. `pause` is the longest turn of the event loop while a run is computed, with each slider at either end.
"""

import argparse
import json
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from PySide6.QtCore import QEvent, QSize, QTimer
from PySide6.QtWidgets import QApplication

import nndgui
from driver import LEFT, NO_BUTTON, Driver
from nndgui.kit.widgets.sliders import ValueSlider
from nndgui.model.registry import cards

GESTURES = ("slider", "drag", "scrub", "play")


class Timing:
    def __init__(self, demo, arguments):
        self.clock = time.thread_time if arguments.cpu else time.perf_counter
        self.rows, size = {}, tuple(map(int, arguments.size.split("x")))
        started = self.clock()
        window = nndgui.show(demo)
        QApplication.processEvents()
        self.rows["open"] = [1e3 * (self.clock() - started)]
        if arguments.presenter:
            window.present()
            window.presenter.rehearse(QSize(*size))
        self.driver = Driver(window=window, size=size)
        self.page = self.driver.page
        self.page.player.opened.disconnect()

    def frame(self, name, act):
        page = self.page
        started = self.clock()
        act()
        page.show_details()
        page.player.halt()  # so that the next slice of a long run is not counted in this frame
        QApplication.processEvents()
        self.rows.setdefault(name, []).append(1e3 * (self.clock() - started))
        if page.player.error:
            raise page.player.error

    def reset(self):
        self.page.reset()
        self.driver.settle()

    def sliders(self):
        for panel in self.page.side.panels:
            panel.unfold()
        self.driver.settle()
        for name in [s.objectName() for s in self.page.findChildren(ValueSlider) if s.isVisible() and s.isEnabled()]:
            slider = next((s for s in self.page.findChildren(ValueSlider, name) if s.isVisible()), None)
            if not slider:
                continue
            slider.setSliderDown(True)
            low, length = slider.minimum(), slider.maximum() - slider.minimum()
            for share in np.linspace(0.3, 0.7, 9):
                self.frame(f"slider {name}", partial(slider.setValue, round(low + share * length)))
            for end in (low, low + length):
                self.frame(f"pause {name}", partial(slider.setValue, end))
                self.background(f"pause {name}")
            slider.setSliderDown(False)
            self.reset()

    def background(self, name):
        self.page.player.redraw()
        until = time.perf_counter() + 0.15
        while self.page.session.busy and time.perf_counter() < until:
            started = self.clock()
            QApplication.processEvents()
            self.rows[name].append(1e3 * (self.clock() - started))

    def drags(self):
        driver = self.driver
        grips = [g for g in driver.view.stage.grips if g.draggable or (g.pans and g.panel.dimensions == 3)]
        for name in [grip.name for grip in grips if len(grip.px)][:14]:
            try:
                xy = driver.where(name)
            except AssertionError:
                continue
            driver.press(xy)
            for turn in np.linspace(0.3, 3, 10):
                self.frame(f"drag {name}", partial(driver.move, xy + 50 * np.array([np.sin(turn), np.cos(turn) - 1])))
            driver.mouse(QEvent.Type.MouseButtonRelease, xy, LEFT, NO_BUTTON)
            self.reset()

    def time(self):
        if not self.page.session.demo.has_steps():
            return
        slider, player = self.page.timeline.slider, self.page.player
        for share in np.linspace(0, 1, 20):
            self.frame("scrub", partial(slider.setValue, round(share * slider.maximum())))
        self.driver.seek(0)
        player.play()
        for _ in range(30):
            self.frame("play", lambda: player.advance(0.1))
        player.pause()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("demos", nargs="*", metavar="ID")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--presenter", action="store_true")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a machine that is busy")
    parser.add_argument("--most", type=int, default=12, help="rows of each kind")
    parser.add_argument("--json", type=Path, help="write every timing here")
    arguments = parser.parse_args()
    app = QApplication([])
    Driver("nnd4db").close()
    rows = {}
    for demo in arguments.demos or cards():
        timing = Timing(demo, arguments)
        for part in (timing.time, timing.drags, timing.sliders):
            part()
        timing.driver.close()
        rows |= {(demo, name): times for name, times in timing.rows.items()}
    if arguments.json:
        arguments.json.write_text(json.dumps({" ".join(key): times for key, times in rows.items()}))
    for kinds, limit, share in (
        (("open",), 50, 100),
        (GESTURES, 16, 95),
        (("pause",), 50, 100),
    ):
        found = [(np.percentile(t, share), np.median(t), *key) for key, t in rows.items() if key[1].startswith(kinds)]
        over = {demo for worst, _, demo, _ in found if worst > limit}
        print(f"\n{', '.join(kinds)}: percentile {share}, then median; {len(over)} demos over {limit} ms")
        for worst, median, demo, name in sorted(found, reverse=True)[: arguments.most]:
            print(f"{worst:7.1f} {median:7.1f}  {demo} {name}")
        if found:
            print("{:7.1f} {:7.1f}  the median row".format(*np.median([row[:2] for row in found], axis=0)))

    by_demo = {}
    for (demo, name), times in rows.items():
        by_demo.setdefault(demo, []).extend(times if name.startswith(GESTURES) else [])
    worst = sorted(((np.percentile(times, 95), demo) for demo, times in by_demo.items() if times), reverse=True)
    print("\nall frames of a demo: percentile 95;", ", ".join(f"{demo} {took:.1f}" for took, demo in worst[:4]))

    idle = Driver("nnd9sdq")
    started = time.process_time()
    QTimer.singleShot(1000, app.exit)
    app.exec()
    print(f"\nidle: {1e3 * (time.process_time() - started):.1f} ms of processor time in a second")
    idle.close()


if __name__ == "__main__":
    main()
