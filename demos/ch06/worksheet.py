"""Matrix worksheet.

Type matrices, vectors or functions, and follow a calculation of linear algebra line by line, in exact fractions.

Do: Choose a calculation and step through it. Type a whole matrix into any field, as in [1 2; -1 0].
Book: pp. 5-8, 5-10, 6-6, 6-13
Topics: matrix product, Kronecker product, inner product, norm, angle, rank, determinant, inverse, pseudoinverse,
    eigenvalues, diagonalization, change of basis, Gram-Schmidt, expansion, polynomials, function space, calculator
Order: 3
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    CannotCompute,
    Challenge,
    Choice,
    Demo,
    Featured,
    Figure,
    Moment,
    Needs,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    derived,
    sub,
    tint,
)
from nndgui.model.needs import blocked

from ..families.sheet import draw_sheet
from ._sheet_eigen import eigen_lines
from ._sheet_inputs import ANY_ROWS, SOME_ROWS, TYPING, VectorInputs, table
from ._sheet_line import Line, Lines
from ._sheet_matrices import change_of_basis_lines, inverse_lines, kronecker_lines, product_lines, pseudoinverse_lines
from ._sheet_numbers import matrix
from ._sheet_operators import VectorSet, operator_lines
from ._sheet_spaces import Columns, Formulas, Functions, StepFunctions
from ._sheet_vectors import angle_lines, expansion_lines, gram_schmidt_lines, names_of, rank_lines
from ._sheet_view import can_plot, draw_plot, highlighted

OPERATIONS = {
    "product": _("matrix product"),
    "kronecker": _("Kronecker product"),
    "inverse": _("determinant and inverse"),
    "pseudoinverse": _("pseudoinverse"),
    "eigen": _("eigenvalues and eigenvectors"),
    "change_basis": _("change of basis"),
    "angles": _("inner products, norms, angles"),
    "rank": _("rank and independence"),
    "gram_schmidt": _("Gram-Schmidt"),
    "expansion": _("expansion in a basis"),
    "operator": _("matrix of an operator"),
}
IDEAS = {
    "product": _("Each entry of a product is a row of $𝐀$ times a column of $𝐁$."),
    "kronecker": _("The Kronecker product has a multiple of $𝐁$ for each entry of $𝐀$."),
    "inverse": _("The row operations that turn $𝐀$ into $𝐈$ also turn $𝐈$ into the inverse."),
    "pseudoinverse": _("The pseudoinverse gives the solution with the least squared error."),
    "eigen": _("$𝐀$ does not turn an eigenvector. It only multiplies it by its eigenvalue."),
    "change_basis": _("The same transformation has another matrix in other bases."),
    "angles": _("Lengths and angles both follow from the inner product."),
    "rank": _("The rank tells how many of the vectors are independent."),
    "gram_schmidt": _("A vector minus its projections is orthogonal to all earlier vectors."),
    "expansion": _("Each coefficient is an inner product with a reciprocal basis vector."),
    "operator": _("Each column of the matrix is the expansion of the image of one basis vector."),
}
"""The headline, while a line has no remark of its own."""
ON_MATRICES = ("product", "kronecker", "inverse", "pseudoinverse", "eigen", "change_basis")
ON_VECTORS = ("angles", "rank", "gram_schmidt", "expansion", "operator")
WITH_X = ("gram_schmidt", "expansion", "operator")
SMALLEST_ENTRY = 1e-12
NUMERIC = ("columns", "steps", "matrices")


class Sheet(NamedTuple):
    """The whole calculation. Step k shows its first k lines."""

    given: list[str]
    space: Columns
    given_vectors: dict[str, Array]
    lines: list[Line]
    obstacle: str
    """Why it ends early."""

    @property
    def vectors(self) -> list[Array]:
        return [*self.given_vectors.values(), *(vector for line in self.lines for vector in line.drawn.values())]


def changes_basis(demo: Any) -> bool:
    return bool(demo.operation == "change_basis")


def transforms_by_matrix(demo: Any) -> bool:
    return demo.operation == "operator" and demo.space in ("columns", "steps") and not len(demo.images)


class Worksheet(Demo[int]):
    operation = Choice("eigen", _("calculation"), OPERATIONS)
    a = table([[2, -2], [-1, 3]], _("matrix $𝐀$"), shape=SOME_ROWS, symbol="a", help=TYPING)
    b = table([[1, 0], [2, 1]], _("matrix $𝐁$"), shape=SOME_ROWS, symbol="b", help=TYPING)
    c = table([], _("matrix $𝐂$ to add"), shape=ANY_ROWS, symbol="c", help=TYPING)
    inputs = VectorInputs()

    first = ("operation", "a")
    pace = 0.6
    needs = (
        Needs("a", "operation", *ON_MATRICES, unless=transforms_by_matrix),
        Needs("b", "operation", "product", "kronecker"),
        Needs("c", "operation", "product"),
        Needs("space formulas interval", "operation", *ON_VECTORS),
        Needs("vectors", "operation", *ON_VECTORS, "change_basis"),
        Needs("x x_formulas", "operation", *WITH_X),
        Needs("range_basis", "operation", "operator", "change_basis"),
        Needs("images range_formulas operator factor argument", "operation", "operator"),
        Needs("vectors images range_basis x", "space", *NUMERIC, unless=changes_basis),
        Needs("formulas range_formulas x_formulas operator factor argument", "space", "formulas"),
        Needs("interval", "space", "formulas", "steps"),
        Needs("factor argument", "operator", "multiply"),
    )
    presets = {
        "Diagonal form (P6.5)": {},
        "Complex eigenvalues": {"a": [[1, -1], [1, 1]]},
        "Too few eigenvectors": {"a": [[2, 1, 0], [0, 2, 0], [0, 0, 3]]},
        "Inverse": {"operation": "inverse", "a": [[1, 1, 1], [1, 2, 3], [1, 3, 2]]},
        "Angles": {"operation": "angles", "vectors": [[1, -1, -1], [1, 1, -1]]},
        "Orthogonal polynomials": {"operation": "gram_schmidt", "space": "formulas"},
        "Matrix of the derivative (P6.8)": {"operation": "operator", "space": "formulas"},
    }
    challenges = (
        Challenge(
            _("Find a matrix whose eigenvalues are complex."),
            lambda d, r: np.any(r.get("eigenvalues_imaginary")),
            {"a": [[0, -1], [1, 0]]},
        ),
        Challenge(
            _("Find a matrix that has no diagonal form."),
            lambda d, r: r.get("diagonalizable") is False,
            {"a": [[1, 1], [0, 1]]},
        ),
    )

    def check(self) -> None:
        for name, value in self.values.items():
            if isinstance(value, np.ndarray) and (abs(value[value != 0]) < SMALLEST_ENTRY).any():
                raise ValueError(_("{name}: an entry must be 0, or at least 1e-12 in size").format(name=name))

    def adjust(self) -> dict[str, Adjust]:
        return {name: Adjust(visible=False) for name in blocked(self)}

    @property
    def new_bases(self) -> tuple[Array, Array]:
        """Of the domain and of the range."""
        vectors, range_basis = self.inputs.vectors, self.inputs.range_basis
        return vectors, range_basis if len(range_basis) else vectors

    def matrix_lines(self) -> Lines:
        match self.operation:
            case "product":
                return product_lines(self.a, self.b, self.c)
            case "kronecker":
                return kronecker_lines(self.a, self.b)
            case "inverse":
                return inverse_lines(self.a)
            case "pseudoinverse":
                return pseudoinverse_lines(self.a)
            case "change_basis":
                return change_of_basis_lines(self.a, *self.new_bases)
        return eigen_lines(self.a)

    def vector_lines(self, given: VectorSet) -> Lines:
        match self.operation:
            case "angles":
                return angle_lines(given.space, given.vectors)
            case "rank":
                return rank_lines(given.space, given.vectors)
            case "gram_schmidt":
                return gram_schmidt_lines(given.space, given.vectors, given.x)
            case "expansion":
                return expansion_lines(given.space, given.vectors, given.x)
        return operator_lines(given)

    def given_matrices(self) -> list[str]:
        named = {"𝐀": self.a}
        if self.operation in ("product", "kronecker"):
            named["𝐁"] = self.b
        if self.operation == "product" and len(self.c):
            named["𝐂"] = self.c
        if self.operation == "change_basis":
            for letter, basis in zip("𝐭𝐰", self.new_bases, strict=True):
                named |= {letter + sub(i + 1): vector for i, vector in enumerate(basis)}
        return [f"{name} = {matrix(values)}" for name, values in named.items()]

    def vector_set(self) -> VectorSet:
        wanted = {"with_x": self.operation in WITH_X, "with_operator": self.operation == "operator"}
        if self.inputs.space == "formulas":
            return self.inputs.from_formulas(**wanted)
        return self.inputs.from_numbers(self.a, **wanted)

    def named_vectors(self, typed: VectorSet) -> dict[str, Array]:
        letter = "v" if self.operation in ("expansion", "operator") else "y"
        named: dict[str, Array] = {}
        for symbol, vectors in ((letter, typed.vectors), ("u", typed.range_basis), ("x", typed.x)):
            named |= dict(zip(names_of(typed.space, symbol, vectors), vectors, strict=True))
        return named

    def given_rules(self, typed: VectorSet) -> list[str]:
        space = typed.space
        if self.operation == "operator" and self.inputs.space in NUMERIC and len(self.inputs.images):
            names = names_of(space, "v", typed.vectors)
            return [f"A({name}) = {space.written(image)}" for name, image in zip(names, typed.images, strict=True)]
        if self.operation == "operator":
            return [self.inputs.operator_rule(), *(self.given_matrices() if transforms_by_matrix(self) else ())]
        integrates = isinstance(space, Functions | StepFunctions) and self.operation in ("angles", "gram_schmidt")
        return [self.inputs.inner_product_rule()] if integrates else []

    @derived
    def sheet(self) -> Sheet:
        sheet = Sheet([], Columns(np.eye(1)), {}, [], "")
        try:
            if self.operation in ON_MATRICES:
                sheet, lines = sheet._replace(given=self.given_matrices()), self.matrix_lines()
            else:
                typed = self.vector_set()
                named = self.named_vectors(typed)
                given = [f"{name} = {typed.space.written(vector)}" for name, vector in named.items()]
                sheet = Sheet([*given, *self.given_rules(typed)], typed.space, named, [], "")
                lines = self.vector_lines(typed)
            for line in lines:
                sheet.lines.append(line)
        except CannotCompute as obstacle:
            return sheet._replace(obstacle=str(obstacle))
        return sheet

    def steps(self) -> Steps[int]:
        yield from range(len(self.sheet.lines) + 1)
        if self.sheet.obstacle:
            raise CannotCompute(self.sheet.obstacle)
        return Status.FINISHED

    def results(self, at: Moment[int]) -> dict[str, Any]:
        """Each result of the chosen calculation is None until its line is reached."""
        found = dict.fromkeys(name for line in self.sheet.lines for name in line.found)
        for line in self.sheet.lines[: at.k]:
            found |= line.found
        return found

    def verdict(self, at: Moment[int]) -> Verdict:
        if not at.k:
            return Verdict(IDEAS[self.operation], hint=_("Step forward for the first line."))
        line = self.sheet.lines[at.k - 1]
        return Verdict(line.remark or IDEAS[self.operation])

    def draw(self, stage: Stage, at: Moment[int]) -> None:
        helpers = [Figure("given", _("Given"), self.draw_given)]
        if can_plot(self.sheet.space, self.plotted):
            helpers.insert(0, Figure("plot", _("Plot"), self.draw_vectors, weight=1.7))
        stage.show(Figure("sheet", _("Calculation"), self.draw_lines, has_equation=True), *helpers, share=0.68)

    @property
    def plotted(self) -> list[Array]:
        """Eigenvectors get their plot even if none is real, since its absence would tell the answer."""
        return [np.zeros(len(self.a)), *self.sheet.vectors] if self.operation == "eigen" else self.sheet.vectors

    @property
    def given(self) -> str:
        return ",    ".join(f"${one}$" for one in self.sheet.given) or _("What is typed does not fit together.")

    def draw_given(self, stage: Stage, at: Moment[int]) -> None:
        """Columns stand side by side, and formulas below each other."""
        is_formulas = isinstance(self.sheet.space, Formulas)
        lines = [f"${one}$" for one in self.sheet.given] if is_formulas else [self.given]
        stage.lines("given", _("What is given"), lines, size=1.4)

    def draw_lines(self, stage: Stage, at: Moment[int]) -> None:
        """While Ask is on, the large line is the next one, without its result."""
        lines = self.sheet.lines
        done = [line.equation for line in lines[: at.k]]
        if at.asking and at.k < len(lines):
            draw_sheet(stage, done or [self.given], lines[at.k].reason, highlighted(lines[at.k], "?"))
        elif at.k:
            line = lines[at.k - 1]
            draw_sheet(stage, done[:-1], line.reason, highlighted(line, line.result))
        else:
            draw_sheet(stage, [], _("This is given."), tint("accent", self.given))

    def draw_vectors(self, stage: Stage, at: Moment[int]) -> None:
        sheet = self.sheet
        found = {name: vector for line in sheet.lines[: at.k] for name, vector in line.drawn.items()}
        draw_plot(stage, sheet.space, sheet.given_vectors, found, self.plotted)

    def working(self, at: Moment[int]) -> list[str]:
        if not at.k:
            return [Featured(self.given)]
        line = self.sheet.lines[at.k - 1]
        return [line.reason, Featured(line.equation)]
