"""Time nndgui beside nndesigndemos on the same gestures, through their real windows.

    xvfb-run -a -s "-screen 0 1920x1080x24" python tests/benchmarks/versus.py --peer-python PEER/bin/python [ID...]

PEER is a separate virtual environment with ``pip install nndesigndemos`` (on Debian it also needs
libva-drm2 and libpulse0). Four things are timed, in milliseconds:

start     a new process, until the first demo is on screen
open      a demo, in a running process, until its plot is on screen
slide     one slider move, until a plot shows different pixels (median over moves and sliders)
complete  the same move, until nndgui has computed and painted all of the picture. The peer animates many of its
          runs over seconds, so this is compared with the peer's first frame, which is its time for "slide".

nndgui's window is 1280x800 and the peer's its own 910x816. A machine's speed drifts, so the two programs take
turns demo by demo. Each round starts both anew, and a demo's ratio is the median over the rounds.
"""

import argparse
import importlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

PEER_CLASSES = {
    "nnd2n1": "OneInputNeuron",
    "nnd4db": "DecisionBoundaries",
    "nnd4pr": "PerceptronRule",
    "nnd5gs": "GramSchmidt",
    "nnd7sh": "SupervisedHebb",
    "nnd8ts2": "TaylorSeries2",
    "nnd8qf": "QuadraticFunction",
    "nnd9sdq": "SteepestDescentQuadratic",
    "nnd9nm": "NewtonsMethod",
    "nnd10nc": "AdaptiveNoiseCancellation",
    "nnd10eeg": "EEGNoiseCancellation",
    "nnd11nf": "NetworkFunction",
    "nnd11fa": "FunctionApproximation",
    "nnd11gn": "Generalization",
    "nnd12sd1": "SteepestDescentBackprop1",
    "nnd12mo": "Momentum",
    "nnd12m": "Marquardt",
    "nnd13es": "EarlyStopping",
    "nnd13reg": "Regularization",
    "nnd13breg": "BayesianRegularization",
    "nnd14fir": "FIRNetwork",
    "nnd14iir": "IIRNetwork",
    "nnd14dynd": "DynamicDerivatives",
    "nnd15edr": "EffectsOfDecayRate",
    "nnd16fm2": "TwoDFeatureMap",
    "nnd17nf": "NetworkFunctionRadial",
    "nnd17pc": "PatternClassification",
    "nnd17lls": "LinearLeastSquares",
    "nnd17ols": "OrthogonalLeastSquares",
    "nnd18li": "LeakyIntegrator",
    "nnd18sn": "ShuntingNetwork",
    "nnd18gl1": "GrossbergLayer1",
    "nnd18gl2": "GrossbergLayer2",
    "nnd19al1": "ART1Layer1",
    "nnd20ds": "DynamicalSystem",
    "nnd21hn": "HopfieldNetwork",
}
MOVES = (0.3, 0.6, 0.4, 0.7, 0.5)  # slider positions, as fractions of its range
SLIDERS_PER_DEMO = 3
TIDYING = 0.15  # seconds that each program gets to free a closed window, which is no part of opening the next
ANSWER = "measured:"  # starts a worker's own lines, since the peer prints too


def move(slider: Any, fraction: float) -> None:
    slider.setSliderDown(True)
    slider.setValue(round(slider.minimum() + fraction * (slider.maximum() - slider.minimum())))
    slider.setSliderDown(False)


class Driver:
    """Drives one of the two programs inside this process."""

    def __init__(self, side: str) -> None:
        self.side = side
        binding = "PyQt6" if side == "peer" else "PySide6"
        self.widgets = importlib.import_module(f"{binding}.QtWidgets")
        core = importlib.import_module(f"{binding}.QtCore")
        self.app = self.widgets.QApplication([])
        self.paints = 0
        driver = self

        class PaintCounter(core.QObject):
            def eventFilter(self, _watched: Any, event: Any) -> bool:
                driver.paints += event.type() == core.QEvent.Type.Paint
                return False

        self.counter = PaintCounter()

    def open(self, demo: str) -> tuple[Any, list[Any]]:
        """Show a demo; return its window and its plot canvases once one has been painted."""
        if self.side == "peer":
            self.app.setStyle("Fusion")
            window = getattr(importlib.import_module("nndesigndemos.Window"), PEER_CLASSES[demo])(1, 1, 96)
            window.show()
            plots = [w for w in window.findChildren(self.widgets.QWidget) if "FigureCanvas" in type(w).__name__]
        else:
            window = importlib.import_module("nndgui").show(demo)
            window.resize(1280, 800)
            # Labels move once the picture has rested, which would pass for the answer to a move that changes nothing.
            window.page.view._resting.timeout.disconnect()
            plots = [view.viewport() for view in window.findChildren(self.widgets.QGraphicsView)]
        for plot in plots:
            plot.installEventFilter(self.counter)
        if self.until_painted(lambda: None, lambda: True, limit=10) is None:
            raise TimeoutError(f"{demo} painted no plot")
        return window, [plot for plot in plots if plot.isVisible()]

    def until_painted(self, act: Callable[[], Any], changed: Callable[[], bool], limit: float) -> float | None:
        """Milliseconds from ``act`` to the first paint after which ``changed`` holds, its own cost left out."""
        seen, started = self.paints, time.perf_counter()
        act()
        while True:
            self.app.processEvents()
            now = time.perf_counter()
            if self.paints > seen:
                if changed():
                    return 1e3 * (now - started)
                seen, started = self.paints, started + time.perf_counter() - now
            if now - started > limit:
                return None
            time.sleep(0.0002)

    def slide(self, slider: Any, plots: list[Any]) -> list[float]:
        def pixels() -> list[Any]:
            return [plot.grab().toImage() for plot in plots]

        def differs(before: list[Any]) -> bool:
            return pixels() != before

        times = []
        for fraction in MOVES:
            self.app.processEvents()
            took = self.until_painted(partial(move, slider, fraction), partial(differs, pixels()), limit=0.6)
            times += [] if took is None else [took]
        return times

    def complete(self, slider: Any, fractions: list[float], player: Any) -> list[float]:
        """Milliseconds for each move that has repainted a plot, until nndgui has nothing left to compute or paint."""

        def finish() -> None:
            while player.working:
                self.app.processEvents()
            self.app.processEvents()
            if player.error:
                raise player.error

        times = []
        for fraction in fractions:
            finish()
            seen, started = self.paints, time.perf_counter()
            move(slider, fraction)
            finish()
            times += [1e3 * (time.perf_counter() - started)] if self.paints > seen else []
        return times

    def measure(self, demo: str) -> dict[str, float]:
        started = time.perf_counter()
        window, plots = self.open(demo)
        row = {"open": 1e3 * (time.perf_counter() - started)}
        sliders = window.findChildren(self.widgets.QSlider)
        sliders = [s for s in sliders if s.isVisible() and s.isEnabled() and s.objectName() != "timeline"]
        sliders = sliders[:SLIDERS_PER_DEMO]
        if times := [t for slider in sliders for t in self.slide(slider, plots)]:
            row["slide"] = row["complete"] = statistics.median(times)
        if times and self.side == "ours":
            window.page.reset()
            later = [fraction + 0.02 for fraction in MOVES]  # values whose text is in no cache yet
            row["complete"] = statistics.median(
                took for slider in sliders for took in self.complete(slider, later, window.page.player)
            )
        for top in (window, *self.app.topLevelWidgets()):
            top.close()
        self.idle(TIDYING)
        return row

    def idle(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self.app.processEvents()
            time.sleep(0.002)


def work(side: str) -> None:
    """Measure each demo that is named on standard input, and answer with a line of JSON."""
    driver = Driver(side)
    _first_window = driver.open("nnd4db")
    print(ANSWER, "{}", flush=True)
    for line in sys.stdin:
        try:
            row = driver.measure(line.strip())
        except Exception as error:
            print(f"{side} {line.strip()}: {error!r}", file=sys.stderr)
            row = {}
        print(ANSWER, json.dumps(row), flush=True)
    os._exit(0)


class Worker:
    """One of the two programs, in a process of its own."""

    def __init__(self, python: str, side: str) -> None:
        started = time.perf_counter()
        env = {**os.environ, "NNDESIGNDEMOS_PLAY_SOUND": "0", "QT_LOGGING_RULES": "qt.multimedia*=false"}
        command = [python, __file__, "--side", side]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env)
        self.answer()
        self.start = {"start": 1e3 * (time.perf_counter() - started)}

    def answer(self) -> dict[str, float]:
        line = next(line for line in self.process.stdout if line.startswith(ANSWER))
        return json.loads(line.removeprefix(ANSWER))

    def measure(self, demo: str) -> dict[str, float]:
        print(demo, file=self.process.stdin, flush=True)
        return self.answer()


def one_round(peer_python: str, demos: list[str]) -> dict[str, tuple[dict[str, float], dict[str, float]]]:
    """The peer's times and ours, by demo."""
    peer, ours = Worker(peer_python, "peer"), Worker(sys.executable, "ours")
    with peer.process, ours.process:
        rows = {demo: (peer.measure(demo), ours.measure(demo)) for demo in demos}
    return {"launch": (peer.start, ours.start), **rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("demos", nargs="*", metavar="ID")
    parser.add_argument("--peer-python")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--side", choices=("ours", "peer"), help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.side:
        work(args.side)
    if not args.peer_python:
        parser.error("--peer-python is required")

    rounds = [one_round(args.peer_python, args.demos or list(PEER_CLASSES)) for _ in range(args.rounds)]
    summary = {}
    for kind in ("start", "open", "slide", "complete"):
        ratios = []
        for demo in rounds[0]:
            rows = [one[demo] for one in rounds]
            times = [(theirs[kind], mine[kind]) for theirs, mine in rows if kind in theirs and kind in mine]
            if times:
                ratios.append(statistics.median(theirs / mine for theirs, mine in times))
                theirs, mine = map(statistics.median, zip(*times, strict=True))
                print(f"{kind:9}{demo:10} peer {theirs:8.1f}  nndgui {mine:8.1f}  {ratios[-1]:5.1f}x")
        if ratios:
            mean = statistics.geometric_mean(ratios)
            summary[kind] = {"mean": round(mean, 2), "worst": round(min(ratios), 2), "n": len(ratios)}
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
