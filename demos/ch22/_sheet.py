"""What the demos that work on a table share: the table, the roles of its columns, and their preprocessing."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

import numpy as np

from nndgui.engine import simulated
from nndgui.engine.arrays import Array, stream
from nndgui.engine.preprocessing import set_sizes, split
from nndgui.model.demo import VIEW, Adjust, Changes, Demo, Verdict, derived
from nndgui.model.notation import count
from nndgui.model.numbers import quoted
from nndgui.model.parameters import Choice, Number, Numbers, Seed
from nndgui.model.preparation import Input, Prepared, Roles, prepare, unusable
from nndgui.model.run import Moment
from nndgui.model.table import Table, stray_text
from nndgui.model.table_parameters import CREDITS, Columns, TableParameter, shipped
from nndgui.picture import Stage

from . import _data_view, _rows_view

S = TypeVar("S")
DATA = "More: data"
TABLES = {
    "sensor": "Smart sensor (simulated)",
    "sine": "Noisy sine (simulated)",
    "reactions": "Reactions (simulated)",
    "colors": "Colors (simulated)",
    "maglev": "Maglev (simulated)",
    "breast_cancer": "Breast cancer",
    "iris": "Iris",
    "wine": "Wine",
    "sunspots": "Sunspots",
}
SIMULATED = {
    "sensor": (simulated.sensor, ["v1", "v2", "y"]),
    "sine": (simulated.sine, ["x", "y"]),
    "reactions": (simulated.reactions, ["x1", "x2", "x3", "x4", "x5", "stick", "scatter", "release"]),
    "colors": (simulated.colors, ["red", "green", "blue"]),
}
RESHAPING = {"table", "target_columns", "label_column", "input_columns", "categorical", "missing", "encoding", "pca"}
"""Parameters that can change how many inputs or outputs the network has."""


def tables(*names: str) -> TableParameter:
    """The parameter `table` with these built-in ones, the first being the default."""
    help = "A built-in table, or your own: drop a CSV or xlsx file on the window."
    return TableParameter(names[0], "table", {name: TABLES[name] for name in names}, help=help)


class Split(Demo[S]):
    """A demo whose examples are divided into training, validation and test sets."""

    split = Numbers(
        [0.7, 0.15, 0.15], "shares of the rows", 0, 1, shape=[3], limits=(0, 1), step=0.01,
        names=("training", "validation", "test"), group=DATA,
    )  # fmt: skip
    split_mode = Choice("random", "how to split", ["random", "blocks", "interleaved"], group=DATA)
    seed = Seed(group=DATA)

    def check(self) -> None:
        if abs(self.split.sum() - 1) > 1e-6:
            raise ValueError(f"split: the three shares must sum to 1, not {self.split.sum():g}")
        super().check()

    def check_training_set(self, rows: int) -> None:
        training, validation, _ = set_sizes(rows, self.split)
        if training < 0 or training + validation * self.pools < 1:
            raise ValueError(f"split: the training set is empty; there are only {count(rows, 'row')} to share out")

    @property
    def pools(self) -> bool:
        """Whether the validation rows join the training rows."""
        return False

    def sets_of(self, rows: int) -> Array:
        sets = split(rows, self.split, self.split_mode, stream(self.seed, "split"))
        return np.where(sets == 1, 0, sets) if self.pools else sets

    def follow(self, changes: dict[str, Any]) -> Changes:
        """When one share is moved, the others make room."""
        if "split" in changes:
            new = type(self).split.clean(changes["split"])
            if len(moved := np.flatnonzero(new != self.split)) == 1:
                rest, shares = 1 - new[moved[0]], new.copy()
                if moved[0]:
                    shares[3 - moved[0]] = min(new[3 - moved[0]], rest)
                else:
                    shares[1:] = rest * (new[1:] / new[1:].sum() if new[1:].any() else 0.5)
                shares[0] = max(1 - shares[1:].sum(), 0)
                changes["split"] = shares.round(9)
        return super().follow(changes)


class OnTable(Demo[S]):
    table = tables("iris")
    apply_to = TableParameter(None, "second table", help="Rows with the same input columns, for the trained network.")
    input_columns = Columns(None, "inputs", group=DATA, help="Automatic: all other columns but ids and dates.")
    categorical = Columns([], "numbers as categories", group=DATA)
    log_columns = Columns([], "take ln p of", group=DATA)
    reciprocal_columns = Columns([], "take 1/p of", group=DATA)
    missing = Choice(
        "mean_flag", "gaps", {"mean_flag": "mean and a flag", "mean": "mean", "drop": "drop the row"}, group=DATA
    )
    encoding = Choice("one_hot", "categories", {"one_hot": "one-hot", "binary": "binary", "scalar": "1…K"}, group=DATA)
    scaling = Choice("minmax", "scaling", {"minmax": "to −1…1", "zscore": "z-score", "none": "none"}, group=DATA)
    pca = Number(0, "PCA: variance kept", 0, 1, limits=(0, 1), step=0.01, group=DATA, help="0 turns it off.")
    seed = Seed(group=DATA)

    role_of_targets = "target"

    def built_in(self, name: str) -> Table:
        if name not in SIMULATED:
            return shipped(name)
        make, names = SIMULATED[name]
        return Table.of_numbers(names, make(stream(self.seed, "data")))

    @derived
    def sheet(self) -> Table:
        return self.built_in(self.table) if isinstance(self.table, str) else self.table

    @property
    def credit(self) -> str:
        return CREDITS.get(self.table, "") if isinstance(self.table, str) else ""

    def named(self, parameter: str) -> list[str]:
        """The columns that a parameter names, as the table spells them."""
        names = self.read(parameter) or ()
        try:
            return list(dict.fromkeys(self.sheet[name].name for name in ([names] if isinstance(names, str) else names)))
        except ValueError as error:
            raise ValueError(f"{parameter}: {error}") from None

    def choose_targets(self) -> list[str]:
        """The columns that are never inputs."""
        raise NotImplementedError

    def aimed_at(self, table: Table) -> dict[str, Any]:
        """What it means that a column was picked in the table's preview."""
        return {"target_columns": [table.target]}

    def rows_with(self, targets: Collection[str]) -> Array:
        """Which rows can be used, as far as the targets go."""
        return ~np.all([np.isnan(self.sheet[name].values) for name in targets], axis=0)

    def input_names(self, targets: Collection[str], notes: list[str]) -> list[str]:
        if self.input_columns is not None:
            if both := [name for name in self.named("input_columns") if name in targets]:
                raise ValueError(f"column {quoted(both[0])} cannot be both an input and the {self.role_of_targets}")
            return self.named("input_columns")
        reasons = {name: unusable(column) for name, column in self.sheet.columns.items() if name not in targets}
        for name in self.named("categorical"):
            if name in reasons and len(self.sheet[name].categories()[0]) > 50:
                reasons[name] = "it has over 50 different values, like an id"
        notes += [f"Column {quoted(name)} is left out: {why}." for name, why in reasons.items() if why]
        return [name for name, why in reasons.items() if not why]

    @property
    def functions(self) -> dict[str, str]:
        logs, reciprocals = self.named("log_columns"), self.named("reciprocal_columns")
        if both := [name for name in logs if name in reciprocals]:
            raise ValueError(f"column {quoted(both[0])} cannot have both its logarithm and its reciprocal taken")
        return dict.fromkeys(logs, "logarithm") | dict.fromkeys(reciprocals, "reciprocal")

    @derived
    def roles(self) -> Roles:
        sheet, targets = self.sheet, self.choose_targets()
        notes = [f"Not read as numbers: {stray_text(c)}." for c in sheet.columns.values() if c.mostly_numbers]
        if not (names := self.input_names(targets, notes)):
            raise ValueError(" ".join(["the network needs at least one input column.", *notes]))
        kept = self.rows_with(targets)
        for name in names if self.missing == "drop" else ():
            kept = kept & ~np.isnan(sheet[name].values)
        if not len(rows := np.flatnonzero(kept)):
            raise ValueError("the training set is empty: every row lacks a target or an input")
        if len(rows) < sheet.length:
            notes.append(f"{count(sheet.length - len(rows), 'row')} with gaps left out.")
        categorical, functions, flag = self.named("categorical"), self.functions, self.missing == "mean_flag"
        inputs = [Input.of(sheet[name], rows, name in categorical, functions.get(name, ""), flag) for name in names]
        roles = Roles(rows, tuple(inputs), tuple(targets), tuple(notes))
        roles.check_size(self.encoding)
        return roles

    def sets_of(self, rows: int) -> Array:
        return np.zeros(rows, dtype=int)

    @derived
    def data(self) -> Prepared:
        sets = self.sets_of(len(self.roles.rows))
        return prepare(self.sheet, self.roles, sets, self.encoding, self.scaling, self.pca)

    def scaled_column(self, name: str) -> Array | None:
        """A column as the network gets it, for the rows of `data`."""
        sources = self.data.recipe.sources
        return self.data.scaled[:, sources.index(name)] if name in sources else None

    def scaling_of(self, name: str) -> tuple[float, float] | None:
        """The center and spread by which a column is scaled."""
        recipe = self.data.recipe
        return recipe.scaling.of_column(recipe.sources.index(name)) if name in recipe.sources else None

    @derived
    def problem_with_second_table(self) -> str:
        try:
            for one in self.roles.inputs if self.apply_to else ():
                one.numbers(self.apply_to[one.name], slice(None))
        except ValueError as error:
            return str(error)
        return ""

    def check(self) -> None:
        if self.roles and (problem := self.problem_with_second_table):
            raise ValueError(f"apply_to: {problem}")
        super().check()

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Another table clears what referred to the old one, and a column has one role at a time."""
        declared, cleared = self.parameters, dict[str, Any]()
        if "table" in changes:
            new = changes["table"] = declared["table"].clean(changes["table"])
            if isinstance(new, str) or new.names != self.sheet.names:
                stale = [name for name, one in declared.items() if isinstance(one, Columns)]
                cleared = {name: declared[name].default for name in (*stale, "apply_to")}
                cleared |= dict.fromkeys(("probe", "start", "@rows", "@column", "@page", "@target"))
                cleared[VIEW] = dict.fromkeys(("fit", "series", "map", "net"))
            elif len(self.roles.targets) > 1:
                cleared["target_columns"] = self.roles.targets
            if isinstance(new, Table) and new.target:
                changes = self.aimed_at(new) | changes
        inputs = cleared.get("input_columns", self.input_columns)
        for name in {"target_columns", "label_column"} & changes.keys() if inputs else ():
            taken = declared[name].clean(changes[name]) or ()
            taken = [taken] if isinstance(taken, str) else taken
            cleared["input_columns"] = [one for one in inputs if one not in taken] or None
        if RESHAPING & changes.keys():
            cleared |= {"start_weights": None, "start_biases": None}
        if (RESHAPING - {"table"}) & changes.keys():
            cleared |= {"probe": None}
        if changes.get("apply_to") is not None:
            cleared["view"] = "apply"
        return super().follow({k: v for k, v in cleared.items() if k in declared or k[0] == "@"} | changes)

    def adjust(self) -> Mapping[str, Adjust]:
        categories = any(one.categories for one in self.roles.inputs)
        return {**super().adjust(), "encoding": Adjust(enabled=categories)}

    def answers(self, at: Moment[S], table: Table) -> Table:
        """The table with columns added for what the network makes of each row."""
        raise NotImplementedError

    def some_answers(self, at: Moment[S], table: Table, wanted: range) -> Table:
        """Only these rows of the answers, as far as there are any."""
        return self.answers(at, table.head(len(wanted), wanted.start))

    @property
    def first_of_interest(self) -> int:
        """The row with which the Apply stage opens."""
        return 0

    def predicted(self, at: Moment[S]) -> Table:
        """What is saved: the answers for the second table, or else for the first."""
        return self.answers(at, self.apply_to or self.sheet)

    def incomplete(self, table: Table) -> Array:
        """The rows that get no answer."""
        gaps = [np.isnan(table[one.name].values) for one in self.roles.inputs if self.missing == "drop"]
        return np.any([np.zeros(table.length, dtype=bool), *gaps], axis=0)

    @derived
    def notes(self) -> list[str]:
        notes = list(self.roles.notes)
        for one in self.roles.inputs if self.apply_to else ():
            if one.categories and (new := int((one.numbers(self.apply_to[one.name], slice(None)) < 0).sum())):
                notes.append(f"The second table has {count(new, 'row')} with a new category in {quoted(one.name)}.")
        return notes

    def verdict(self, at: Moment[S]) -> Verdict:
        if self.read("view") in ("data", "apply"):
            return (_data_view.data_verdict if self.read("view") == "data" else _rows_view.apply_verdict)(self)
        return self.own_verdict(at)

    def working(self, at: Moment[S]) -> list[str]:
        return _data_view.working(self, at) if self.read("view") == "data" else self.own_working(at)

    def draw(self, stage: Stage, at: Moment[S]) -> None:
        views = {"data": _data_view.draw_data, "apply": _rows_view.draw_applied}
        views.get(self.read("view"), type(self).draw_own)(self, stage, at)

    def own_verdict(self, at: Moment[S]) -> Verdict:
        """This and the next two serve the stages that are the demo's own."""
        raise NotImplementedError

    def own_working(self, at: Moment[S]) -> list[str]:
        raise NotImplementedError

    def draw_own(self, stage: Stage, at: Moment[S]) -> None:
        raise NotImplementedError

    def table_results(self, at: Moment[S]) -> dict[str, Any]:
        return {
            "points": lambda: self.data.points,
            "explained": lambda: self.data.components.explained,
            "counts": lambda: np.bincount(self.data.sets, minlength=3),
            "notes": self.notes,
            "credit": self.credit or None,
            "predictions": (lambda: self.predicted(at)) if self.apply_to else None,
        }
