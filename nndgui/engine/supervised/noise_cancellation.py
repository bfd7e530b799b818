"""The signals of chapter 10's noise and echo cancellers, and measures of how well they work."""

from __future__ import annotations

from itertools import accumulate

import numpy as np

from nndgui.engine.arrays import Array

from .lms import Statistics

BANDS = ((1, 4, 1.0), (4, 8, 0.6), (8, 13, 1.0), (13, 30, 0.3))
"""From and to (Hz), and the amplitude, of the delta, theta, alpha and beta bands."""


def hum_statistics(theta: float, amplitude: float, gain: float, phi: float, signal: float) -> Statistics:
    """R, h and c for two taps of V sin θk, a hum gV sin(θk + φ) and a signal uniform on ±`signal`."""
    power = amplitude**2 / 2
    r = power * np.array([[1, np.cos(theta)], [np.cos(theta), 1]])
    return Statistics(r, gain * power * np.cos([phi, phi + theta]), signal**2 / 3 + gain**2 * power)


def scaled_to(signal: Array, rms: float) -> Array:
    """The signal at another root mean square; silence stays silent."""
    size = np.sqrt(np.mean(signal**2))
    return signal * (rms / size) if size else signal


def brain_waves(seconds: Array, rng: np.random.Generator) -> Array:
    """An EEG-like sum of six random sinusoids in each band."""
    low, high, amplitudes = np.repeat(BANDS, 6, axis=0).T
    frequencies, phases = rng.uniform(low, high), rng.uniform(0, 2 * np.pi, len(low))
    return np.sin(2 * np.pi * np.outer(seconds, frequencies) + phases) @ amplitudes


def correlated(u: Array, rho: float) -> Array:
    """v(k) = ρv(k−1) + √(1−ρ²)u(k), which has the power of u."""
    return np.array(list(accumulate((np.sqrt(1 - rho**2) * u).tolist(), lambda v, new: rho * v + new)))


def amplitude_spectrum(signal: Array, length: int) -> Array:
    """Of the latest `length` samples under a Hann window, scaled so that a sinusoid shows its amplitude."""
    latest = signal[-length:]
    window = np.hanning(len(latest) + 2)[1:-1]
    return 2 * np.abs(np.fft.rfft(latest * window, length)) / (window.sum() or 1.0)


def suppression(echo: Array, left: Array, window: int = 100) -> Array:
    """At each time, 10 log₁₀ of the echo's power over that of what is left of it: at most 100, NaN without an echo."""
    before, after = (np.convolve(signal**2, np.ones(window))[: len(signal)] for signal in (echo, left))
    return 10 * np.log10(np.where(before > 0, before, np.nan) / np.maximum(after, 1e-10 * before))
