from typing import NamedTuple

import numpy as np
import pytest

from nndgui.engine.status import Status
from nndgui.model.changes import END
from nndgui.model.demo import Demo
from nndgui.model.derived import derived
from nndgui.model.parameters import Number
from nndgui.model.session import Session


class Step(NamedTuple):
    x: np.ndarray


class Counter(Demo[Step]):
    early = Number(1, "read at once", 0, 9)
    late = Number(1, "read at step 3", 0, 9)
    probe = Number(1, "never read by the run", 0, 9)

    @derived
    def twice(self):
        return np.array([2 * self.early])

    @derived
    def leaky(self):
        return lambda: self.early

    def steps(self):
        for k in range(5):
            yield Step(self.twice * (self.late if k >= 3 else 1))
        return Status.FINISHED


def test_only_what_the_run_has_read_restarts_it():
    session = Session(Counter)
    run, twice = session.moment(whole=True).run, session.demo.twice
    session.edit({"probe": 5})
    assert session.run is run and session.demo.twice is twice
    session.edit({"early": 3})
    assert session.moment(whole=True).step.x == [6]


def test_a_value_that_changed_before_the_run_came_to_read_it_is_not_missed():
    session = Session(Counter)
    session.moment()
    session.edit({"late": 7})
    assert session.moment(whole=True).step.x == [14]


def test_a_derived_value_cannot_keep_reading_old_parameters():
    with pytest.raises(RuntimeError, match="early"):
        Counter().leaky()


def test_steps_and_parameters_are_locked():
    at = Session.open("nnd9sdq").moment(whole=True)
    for array in (at.step.x, at.series("x"), at.demo.x0):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_a_gesture_is_one_undo_step_and_a_refused_edit_is_none():
    session = Session.open("nnd4db")
    session.begin()
    for b in (1, 2, 3):
        session.edit({"b": b})
    session.commit()
    with pytest.raises(ValueError, match="targets"):
        session.edit({"b": 4, "targets": [1]})
    assert session.demo.b == 3
    session.undo()
    assert session.demo.b == -1 and not session.can_undo
    session.redo()
    assert session.demo.b == 3


def test_a_held_run_stops_and_goes_on():
    session = Session(Counter)
    session.moment()
    session.hold()
    session.work()
    assert not session.busy and len(session.run.steps) == 1
    session.hold()
    session.work()
    assert session.position == END and session.moment().status == "finished"
