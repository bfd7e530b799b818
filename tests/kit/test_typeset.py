import random

import pytest

from nndgui.kit.typeset import layout, measure
from nndgui.model.notation import answer, literal, mat, spoken, unanswered
from nndgui.picture import Stage
from nndgui.picture.colors import is_color
from nndgui.picture.marks import Text


def lines(markup, wrap=0):
    """The text on each baseline that has type of full size."""
    found = {}
    for run in layout(markup, 20, False, wrap).runs:
        if run.face[0] == 20:
            found[run.y] = found.get(run.y, "") + run.text
    return list(found.values())


def height(rule):
    return max(y for _, y in rule.points) - min(y for _, y in rule.points)


def test_users_text_is_set_as_typed(qapp):
    text = r"<b>$5 \frac{a}{b} $6</b>"
    assert lines(literal(text)) == [text] == [spoken(literal(text))]
    assert lines(r"$5 in C:\data") == [r"$5 in C:\data"]


def test_stacked_scripts_share_a_column_and_keep_apart(qapp):
    _, low, high = layout("$𝐯₁ᵀ$", 20).runs
    assert low.x == high.x
    assert low.y - 0.75 * low.face[0] - high.y > 3


def test_a_script_may_hold_spaces_and_a_script(qapp):
    assert "".join(run.text for run in layout("$e^{−(t − t_{0})/ε} + 1$", 13).runs) == "e−(t − t0)/ε + 1"


@pytest.mark.parametrize("inside", [r"\frac{1}{2}", r"\mat{1;2;3}", r"\sum_{i=1}^{n} x"])
def test_parentheses_grow_with_what_they_hold(qapp, inside):
    rules = layout(f"$f(1 + {inside} + b) + g(x)$", 20).rules
    assert [height(rules[0]), height(rules[-1])] == pytest.approx([measure(f"${inside}$", 20, False, 0)[1]] * 2)


def test_a_sum_has_its_limits_above_and_below(qapp):
    runs = {run.text: run for run in layout(r"$\sum_{i}^{n} x$", 20).runs}
    assert runs["n"].y < -20 and runs["i"].y > 12 and runs["Σ"].face[0] > 26
    assert runs["Σ"].x < runs["n"].x < runs["Σ"].x + 12


@pytest.mark.parametrize("wrap", range(200, 420, 20))
def test_lines_break_only_between_terms(qapp, wrap):
    markup = "$F = 8.64x − 9.28(x + y) + 0.7·(−2) − f(a − b) = 45$"
    first, *rest = lines(markup, wrap)
    assert rest and all(line[0] in "=+−" and line.count("(") == line.count(")") for line in rest)
    assert first.strip() != "F" and layout(markup, 20, False, wrap).width <= wrap


def test_a_long_side_starts_a_line_and_then_wraps(qapp):
    found = lines("$a + b + c = " + " + ".join(["1.25"] * 9) + "$", 200)
    assert [line[0] for line in found[:3]] == ["a", "=", "+"]


def test_an_equals_sign_never_has_a_row_to_itself(qapp):
    assert lines("$aaaaaaaaaa = " + "1" * 40 + "$", 100)[-1] == "= " + "1" * 40


@pytest.mark.parametrize("text", [r"\bold{one two three four five six}", "权值在每一步都会更新，直到误差足够小。"])
def test_bold_and_chinese_sentences_wrap(qapp, text):
    assert layout(text, 20, False, 100).width <= 100


def test_a_product_of_numbers_has_no_dot_and_a_dot_product_no_cross(qapp):
    assert lines("$−2·1·1.261·(−3)·a$") == ["−2×1×1.261×(−3)×a"]
    assert lines("$𝐰·𝐩 + [1, 2]·[3, 4] + (1, 2)·(3, 4) + f(·)$")[0].count("·") == 4


def test_digits_and_names_have_the_letters_typeface(qapp):
    assert all(run.face[3] for run in layout("$a = logsig(2.5n)$", 20).runs)


@pytest.mark.parametrize(
    ("latex", "own"),
    [
        (r"$\mathbf{W}^T\mathbf p$", "$𝐖ᵀ𝐩$"),
        (r"\(\alpha \le -1\)", "$α ≤ −1$"),
        (r"$$\left(\frac12\right)$$", r"$(\frac{1}{2})$"),
        (r"$\|\nabla F\| \to \infty$", "$‖∇F‖ → ∞$"),
        ("$\\begin{bmatrix} 1 & 2 \\\\\n 3 & 4 \\\\ \\end{bmatrix}$", r"$\mat{1&2;3&4}$"),
        (f"$2·{answer(3)} = ({answer(mat([[1], [2]]))})$", r"$2·3 = (\mat{1;2})$"),
    ],
)
def test_two_spellings_are_set_alike(qapp, latex, own):
    assert layout(latex, 20) == layout(own, 20)


def test_answers_can_be_hidden():
    assert unanswered(f"$a = {answer(mat([[1, 2]]))}, b = {answer(3)}$") == "$a = ?, b = ?$"


def test_speech_keeps_the_meaning():
    assert spoken(r"# $\alpha = \frac{1}{k+1}·10⁻⁵, 𝐖^T \mat{1&2;3&4}$") == "α = 1/(k+1)·10⁻⁵, Wᵀ [1, 2; 3, 4]"


PIECES = [
    *"${}^_&;()[]|‖\\ \n·=−,x1²₁Σ𝐰神",
    "$$",
    "\\\\",
    "\\[",
    "\\]",
    "\\begin{cases}",
    "\\end{cases}",
    "\\color{no}",
]
PIECES += [f"\\{name}" for name in ("frac", "sqrt", "sqrt[", "hat", "mat{", "left", "right", "sum", "text{", "mathbb")]


def test_any_markup_is_set(qapp):
    rng = random.Random(0)
    scrambled = ["$" + "".join(rng.choices(PIECES, k=rng.randrange(30))) + "$" for _ in range(500)]
    for markup in scrambled + ["$" + piece * 600 + "$" for piece in [*PIECES, "x^{", "\\frac{", "\\begin{bmatrix}"]]:
        box = layout(markup, 13, False, rng.choice([0, 60]))
        assert 0 <= box.width < 1e6 and 0 < box.ascent + box.descent < 1e6
        assert all(not part.color or is_color(part.color) for part in box.runs + box.rules)
        assert len(spoken(unanswered(markup))) <= 3 * len(markup)


@pytest.mark.parametrize("size", [11.05, 13.0, 17.6])
def test_fitted_text_is_never_wider_than_its_room(qapp, size):
    stage, mark = Stage(measure), Text(0, 0, "The cell keeps a value $c$ until it is erased", size, bold=True)
    for width in range(150, 420, 3):
        assert stage.size_of(stage.fitted(mark, width))[0] <= width + 1


def test_a_long_title_takes_a_second_line(drive):
    d = drive("dl12lstm", size=(1024, 768), view="cell")
    marks = [mark for mark in d.view.layers["controls"].marks if isinstance(mark, Text)]
    title = next(mark for mark in marks if mark.text == d.panel("controls").title)
    height = d.view.stage.size_of(title)[1]
    assert title.size >= 10 and height > 2 * title.size
    assert all(mark.y >= title.y + height - 1 for mark in marks if mark is not title)
