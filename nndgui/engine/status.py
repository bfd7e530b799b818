"""How a run stands: still going, or the reason why it has ended."""

from enum import StrEnum


class Status(StrEnum):
    """The reasons that many methods share. A method with reasons of its own declares them in another StrEnum."""

    RUNNING = "running"
    FINISHED = "finished"
    """It has done all the steps that it has."""
    CONVERGED = "converged"
    DIVERGED = "diverged"
    MAX_STEPS = "max_steps"
    """It was stopped before it had converged."""
    STALLED = "stalled"
    """No lower point can be found."""
    SINGULAR = "singular"
    """A matrix that the next step must invert has no inverse."""
    CANNOT_COMPUTE = "cannot_compute"
