import math
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nndgui.engine.algebra.formula import Formula

XY = ("x1", "x2")
fuzz = settings(max_examples=150 * int(os.environ.get("NNDGUI_EFFORT", "1")))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-x1^2", -4),
        ("2^3^2", 512),
        ("3x1^2x2 + 2²x1", 44),
        ("x1**-1 + 007", 7.5),
        ("X₁² − 2×x₂·π", 4 - 6 * math.pi),
        ("0,5*SIN(Pi/2) + 1e-1", 0.6),
        ("(x₂ − x₁)⁴ + 8x₁x₂ + 2(x_1 + 1)", 55),
        ("x1⁻¹ + ln(e^x2)", 3.5),
        ("\tx1 -\n- x2 ", 5),
        ("+".join(["x1"] * 166), 332),
    ],
)
def test_reads_what_people_type_and_paste(text, value):
    assert Formula(text, XY).at(2, 3) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "type a formula in x1, x2"),
        ("x₁² + x3", "character 7: “x3” is not known"),
        ("x1 + * 2", "character 6: something is missing"),
        ("2*(x1 + 1", "character 3: .* never closed"),
        ("x1)", "character 3: .* closes no"),
        ("x1 +", "character 4: .* stops short"),
        ("sin x1", "character 1: sin needs brackets"),
        ("1/2x1", "character 4: .* divisor"),
        ("1/-2x1", "character 5: .* divisor"),
        ("e^2x1", "character 4: .* exponent"),
        ("e^-2x1", "character 5: .* exponent"),
        ("1,000*x1", "could be 1.000 or 1000"),
        ("x1.real", "character 3"),
        ("__import__('os')", "character 1"),
        ("x1 + x2/(1-1)", "character 6: .* zero"),
        ("x1 + sqrt(-1)", "character 6: .* no value"),
        ("9^9^9^9", "too large"),
        ("exp(exp(9))", "too large"),
        ("x1+" * 200, "500 characters"),
        ("(" * 200 + "x1" + ")" * 200, "too deeply"),
        ("-" * 490 + "x1", "too deeply"),
        ("x1^" * 160 + "2", "too deeply"),
    ],
)
def test_names_the_mistake_and_its_place(text, message):
    with pytest.raises(ValueError, match=message):
        Formula(text, XY)


def test_undefined_values_are_not_finite_on_numbers_and_grids():
    for text, x in [("log(x)", -1), ("1/x", 0), ("x^0.5", -1), ("exp(x)", 1e4), ("x^400", 1e9), ("sin(1/x)", 0)]:
        f = Formula(text, ["x"])
        assert not np.isfinite([f.at(x), *f.at(np.full(2, x))]).any()


def test_a_constant_has_the_shape_of_the_grid():
    f, grid = Formula("3", XY), np.zeros((4, 5, 2))
    assert (f(grid).shape, f.gradient(grid).shape, f.hessian(grid).shape) == ((4, 5), (4, 5, 2), (4, 5, 2, 2))


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("tanh(x)/sqrt(2+x^2)", lambda z: np.tanh(z) / np.sqrt(2 + z * z)),
        ("(1+x)^cos(x) - log(2+sin(x))*exp(-x)", lambda z: (1 + z) ** np.cos(z) - np.log(2 + np.sin(z)) * np.exp(-z)),
        ("(x-0.3)^3", lambda z: (z - 0.3) ** 3),
    ],
)
def test_taylor_coefficients_agree_with_cauchys_integral(text, function):
    circle = 0.3 + 0.5 * np.exp(2j * np.pi * np.arange(64) / 64)
    expected = np.fft.fft(function(circle))[:7].real / 64 / 0.5 ** np.arange(7)
    assert Formula(text, ["x"]).taylor(0.3) == pytest.approx(expected, abs=1e-10)


def test_the_longest_formulas_have_a_sixth_derivative():
    assert Formula("*".join("x" * 250), ["x"]).taylor(1.0) == pytest.approx([math.comb(250, k) for k in range(7)])
    assert np.isfinite(Formula("tanh(x/cos(" * 14 + "x" + "))" * 14, ["x"]).taylor(0.2)).all()


@fuzz
@given(
    st.text(max_size=30) | st.lists(st.sampled_from([*"+-*/^()., 019eπ²⁻_", "x1", "x2", "sin", "log("])).map("".join)
)
def test_any_text_is_refused_or_can_be_evaluated(text):
    try:
        f = Formula(text, XY)
    except ValueError as error:
        assert "character" in str(error) or not text.strip()
    else:
        assert f.hessian(np.array([0.0, -1.0])).shape == (2, 2)


def grown(parts):
    unary = {"sin({})": np.sin, "cos({})": np.cos, "tanh({})": np.tanh, "(-{})": np.negative}
    unary |= {"{}^3": lambda u: u**3, "sqrt(1+{}²)": lambda u: np.sqrt(1 + u * u)}
    binary = {
        "{}+{}": np.add,
        "{}−{}": np.subtract,
        "{}·{}": np.multiply,
        "{}/(2+sin({}))": lambda u, v: u / (2 + np.sin(v)),
    }

    def join(rule, *operands):
        return f"({rule[0].format(*(text for text, _ in operands))})", lambda x: rule[1](*(f(x) for _, f in operands))

    one, two = (st.sampled_from(list(rules.items())) for rules in (unary, binary))
    return st.builds(join, one, parts) | st.builds(join, two, parts, parts)


LEAVES = st.sampled_from([("x1", lambda x: x[0]), ("x2", lambda x: x[1]), ("0,5", lambda x: 0.5), ("1", lambda x: 1)])


@fuzz
@given(st.recursive(LEAVES, grown, max_leaves=6))
def test_random_formulas_agree_with_numpy_and_numerical_derivatives(pair):
    (text, function), x = pair, np.array([0.3, -0.7])
    f = Formula(text, XY)
    assert f.value(x) == pytest.approx(function(x))
    assert f(np.array([x, x])) == pytest.approx([function(x)] * 2)
    assert f.evaluate(x)[1] == pytest.approx([np.imag(function(x + h)) * 1e20 for h in 1e-20j * np.eye(2)])
    differences = [(f.gradient(x + h) - f.gradient(x - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
    assert f.hessian(x) == pytest.approx(np.array(differences), rel=1e-5, abs=1e-6)
