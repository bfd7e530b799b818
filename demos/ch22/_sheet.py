"""What the demos that work on a table share: the table, the roles of its columns, and their preprocessing."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from nndgui.demo import (
    VIEW,
    Adjust,
    Array,
    Changes,
    Choice,
    Demo,
    DisplayState,
    Moment,
    Needs,
    Number,
    Seed,
    Switch,
    _,
    derived,
    ngettext,
    sentences,
    stream,
)
from nndgui.engine.workbench import simulated
from nndgui.model.data.choosing import COUNTS, last_usable, unusable
from nndgui.model.data.column import stray_text
from nndgui.model.data.mending import mended, read_like
from nndgui.model.data.parameters import CREDITS, Columns, TableParameter, shipped
from nndgui.model.data.preparation import MOST_CATEGORIES, Input, Prepared, Roles, prepare
from nndgui.model.data.table import Table
from nndgui.model.data.writing import for_scripts
from nndgui.model.numbers import quoted

from ._common import COLUMN, DATA, FRESH_START, PAGE, ROWS, TARGET
from ._names import SHOWN_NAMES

S = TypeVar("S")
TABLES = {
    "sensor": _("Smart sensor (simulated)"),
    "sine": _("Noisy sine (simulated)"),
    "reactions": _("Reactions (simulated)"),
    "colors": _("Colors (simulated)"),
    "maglev": _("Maglev (simulated)"),
    "breast_cancer": _("Breast cancer"),
    "iris": _("Iris"),
    "wine": _("Wine"),
    "sunspots": _("Sunspots"),
}
ROLE_LABELS = {"input": _("input"), "target": _("target"), "label": _("label"), "unused": _("unused")}
SIMULATED = {
    "sensor": (simulated.sensor, ["v1", "v2", "y"]),
    "sine": (simulated.sine, ["x", "y"]),
    "reactions": (simulated.reactions, ["x1", "x2", "x3", "x4", "x5", "stick", "scatter", "release"]),
    "colors": (simulated.colors, ["red", "green", "blue"]),
}
RESHAPING = {
    "table",
    "mend",
    "target_columns",
    "label_column",
    "input_columns",
    "categorical",
    "missing",
    "encoding",
    "pca",
}
"""Parameters that can change how many inputs or outputs the network has."""


def tables(*names: str) -> TableParameter:
    """The parameter `table` with these built-in ones, the first being the default."""
    help = _("A built-in table, or your own: drop a CSV or xlsx file on the window.")
    return TableParameter(names[0], _("table"), {name: TABLES[name] for name in names}, help=help)


def _transforming(name: str, function: str) -> Needs:
    return Needs(
        name,
        "input_columns",
        unless=lambda demo: not demo.read(name) or any(one.function == function for one in demo.roles.inputs),
        message=_("{name} has no effect on a column that is not among input_columns").format(name=name),
    )


class OnTable(Demo[S]):
    """The family of demos that learn from a table. The window's controls for tables and columns rely on it."""

    table = tables("iris")
    apply_to = TableParameter(
        None, _("second table"), help=_("The trained network answers these rows. They need the same input columns.")
    )
    input_columns = Columns(
        None, _("inputs"), group=DATA, help=_("By default these are all other columns, except ids and dates.")
    )
    categorical = Columns([], _("numbers as categories"), group=DATA)
    log_columns = Columns([], _("use the logarithm of"), group=DATA)
    reciprocal_columns = Columns([], _("use the reciprocal of"), group=DATA)
    mend = Switch(
        True,
        _("repair cells"),
        group=DATA,
        help=_("Read units, codes such as 02134, gap codes such as −999 and spellings of a word as they were meant."),
    )
    missing = Choice(
        "mean_flag",
        _("gaps"),
        {"mean_flag": _("mean and a flag"), "mean": _("mean"), "drop": _("drop the row")},
        group=DATA,
    )
    encoding = Choice(
        "one_hot", _("categories"), {"one_hot": _("one-hot"), "binary": _("binary"), "scalar": _("1…K")}, group=DATA
    )
    scaling = Choice(
        "minmax", _("scaling"), {"minmax": _("to −1…1"), "zscore": _("z-score"), "none": _("none")}, group=DATA
    )
    pca = Number(
        0,
        _("PCA: variance kept"),
        0,
        1,
        limits=(0, 1),
        step=0.01,
        group=DATA,
        help=_("With 0 there is no principal component analysis."),
    )
    seed = Seed(group=DATA)

    role_of_targets = "target"
    target_parameter = "target_columns"
    """The parameter that names the columns which are never inputs."""
    needs_an_input = True
    needs: ClassVar[Sequence[Needs]] = (
        Needs(
            "encoding",
            "input_columns",
            unless=lambda demo: any(one.categories for one in demo.roles.inputs),
            message=_("encoding has no effect while input_columns gives no column of categories"),
        ),
        _transforming("log_columns", "logarithm"),
        _transforming("reciprocal_columns", "reciprocal"),
    )

    def built_in(self, name: str) -> Table:
        if name not in SIMULATED:
            return shipped(name)
        make, names = SIMULATED[name]
        return Table.of_numbers(names, make(stream(self.seed, "data")))

    @derived
    def sheet(self) -> Table:
        if isinstance(self.table, str):
            return self.built_in(self.table)
        return self.arranged(mended(self.table) if self.mend else self.table)

    def arranged(self, table: Table) -> Table:
        """A user's table with its rows in the order in which they are used."""
        return table

    @property
    def needed_to_answer(self) -> list[str]:
        """The columns that a second table must have."""
        return [one.name for one in self.roles.inputs]

    @derived
    def second(self) -> Table | None:
        """The second table, read as the first one was."""
        if not self.apply_to:
            return None
        first = self.sheet.only(self.needed_to_answer)
        return self.arranged(read_like(self.apply_to, first) if self.mend else self.apply_to)

    @property
    def credit(self) -> str:
        return _(CREDITS.get(self.table, "")) if isinstance(self.table, str) else ""

    def shown(self, name: Any) -> str:
        """The name of a column or a class on the screen. Those of a user's table are never translated."""
        return SHOWN_NAMES.get(name, str(name)) if isinstance(self.table, str) else str(name)

    @derived
    def headings(self) -> list[str]:
        """What the screen calls each coded column."""
        return self.data.recipe.headings(self.shown)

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

    @staticmethod
    def likely_target(table: Table) -> str:
        """The column that a table's preview offers to learn."""
        return last_usable(table)

    def aimed_at(self, table: Table) -> dict[str, Any]:
        """What it means that a column was picked in the table's preview."""
        return {"target_columns": [table.target]}

    def notes_on_targets(self, targets: Sequence[str]) -> list[str]:
        """A user is told of a target that was found by itself and is not the last column."""
        if (
            isinstance(self.table, Table)
            and not self.read(self.target_parameter)
            and self.sheet.names[-1] not in targets
        ):
            return [_("The target is {name}.").format(name=quoted(targets[0]))]
        return []

    def rows_with(self, targets: Collection[str]) -> Array:
        """Which rows can be used, as far as the targets go."""
        return ~np.all([np.isnan(self.sheet[name].values) for name in targets], axis=0)

    def input_names(self, targets: Collection[str], notes: list[str]) -> list[str]:
        if self.input_columns is not None:
            if both := [name for name in self.named("input_columns") if name in targets]:
                refusal = _("column {name} cannot be both an input and the {role}")
                raise ValueError(refusal.format(name=quoted(both[0]), role=ROLE_LABELS[self.role_of_targets]))
            return self.named("input_columns")
        sheet = self.sheet
        reasons = {name: unusable(column, sheet) for name, column in sheet.columns.items() if name not in targets}
        for name in self.named("categorical"):
            if name in reasons and len(sheet[name].categories()[0]) > MOST_CATEGORIES:
                reasons[name] = _("it has over {most} different values, like an id").format(most=MOST_CATEGORIES)
        if self.needs_an_input and all(reasons.values()):
            counting = [name for name, why in reasons.items() if why == _(COUNTS)][:1]
            notes += [
                _("Column {name} may only number the rows, but there is no other input.").format(name=quoted(name))
                for name in counting
            ]
            reasons |= dict.fromkeys(counting, "")
        left_out = _("Column {name} is left out: {reason}.")
        notes += [left_out.format(name=quoted(name), reason=why) for name, why in reasons.items() if why]
        return [name for name, why in reasons.items() if not why]

    @property
    def functions(self) -> dict[str, str]:
        logs = self.named("log_columns")
        reciprocals = self.named("reciprocal_columns")
        if both := [name for name in logs if name in reciprocals]:
            refusal = _("column {name} cannot have both its logarithm and its reciprocal taken")
            raise ValueError(refusal.format(name=quoted(both[0])))
        return dict.fromkeys(logs, "logarithm") | dict.fromkeys(reciprocals, "reciprocal")

    @derived
    def roles(self) -> Roles:
        sheet = self.sheet
        targets = self.choose_targets()
        as_text = _("Not read as numbers: {reason}.")
        notes = [as_text.format(reason=stray_text(c)) for c in sheet.columns.values() if c.mostly_numbers]
        if not (names := self.input_names(targets, notes)):
            raise ValueError(sentences(_("the network needs at least one input column."), *notes))
        for column in (sheet[name] for name in (*names, *targets)):
            if column.open and not column.numeric:
                raise ValueError(_("{reason}; write it without a comma").format(reason=stray_text(column)))
        notes += self.notes_on_targets(targets)
        kept = self.rows_with(targets)
        for name in names if self.missing == "drop" else ():
            kept = kept & ~np.isnan(sheet[name].values)
        if not len(rows := np.flatnonzero(kept)):
            raise ValueError(_("the training set is empty: every row lacks a target or an input"))
        if dropped := sheet.length - len(rows):
            said = ngettext("{n} row with gaps is left out.", "{n} rows with gaps are left out.", dropped)
            notes.append(said.format(n=dropped))
        amounts = [sheet[name] for name in names if sheet[name].numeric and sheet[name].gaps]
        if filled := sum(
            int(np.isnan(column.values[rows]).sum())
            for column in amounts
            if column.name not in self.named("categorical")
        ):
            said = ngettext(
                "{n} gap in the inputs is filled with the mean.",
                "{n} gaps in the inputs are filled with the mean.",
                filled,
            )
            notes.append(said.format(n=filled))
        categorical = self.named("categorical")
        functions = self.functions
        flag = self.missing == "mean_flag"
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
            if second := self.second:
                for one in self.roles.inputs:
                    one.numbers(second[one.name], slice(None))
        except ValueError as error:
            return str(error)
        return ""

    def check(self) -> None:
        if self.roles and (problem := self.problem_with_second_table):
            raise ValueError(f"apply_to: {problem}")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Another table clears what referred to the old one, and a column has one role at a time."""
        declared = self.parameters
        cleared = dict[str, Any]()
        if "table" in changes:
            new = changes["table"] = declared["table"].clean(changes["table"])
            if isinstance(new, str) or new.names != self.sheet.names:
                stale = [name for name, one in declared.items() if isinstance(one, Columns)]
                cleared = {name: declared[name].default for name in (*stale, "apply_to")}
                cleared |= dict.fromkeys(("probe", "start", ROWS, COLUMN, PAGE, TARGET))
                cleared[VIEW] = dict.fromkeys(("fit", "series", "map", "net"))
            elif len(self.roles.targets) > 1:
                cleared["target_columns"] = self.roles.targets
            if isinstance(new, Table) and new.target:
                changes = self.aimed_at(new) | changes
        inputs = cleared.get("input_columns", self.input_columns)
        for name in {self.target_parameter} & changes.keys() if inputs else ():
            taken = declared[name].clean(changes[name]) or ()
            taken = [taken] if isinstance(taken, str) else taken
            cleared["input_columns"] = [one for one in inputs if one not in taken] or None
        if RESHAPING & changes.keys():
            cleared |= FRESH_START
        if (RESHAPING - {"table"}) & changes.keys():
            cleared |= {"probe": None}
        if changes.get("apply_to") is not None:
            cleared["view"] = "apply"
        return super().follow(
            {k: v for k, v in cleared.items() if k in declared or isinstance(k, DisplayState)} | changes
        )

    def adjust(self) -> Mapping[str, Adjust]:
        return {
            **dict.fromkeys(("log_columns", "reciprocal_columns"), Adjust()),  # so that another column can be chosen
            "mend": Adjust(visible=bool(self.own_tables)),
        }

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
        return self.answers(at, self.second or self.sheet)

    def incomplete(self, table: Table) -> Array:
        """The rows that get no answer."""
        gaps = [np.isnan(table[one.name].values) for one in self.roles.inputs if self.missing == "drop"]
        return np.any([np.zeros(table.length, dtype=bool), *gaps], axis=0)

    @derived
    def notes(self) -> list[str]:
        """All that was left out of the tables or reinterpreted."""
        return [*self.roles.notes, *self.sheet.notes, *self.notes_on_second_table()]

    def notes_on_second_table(self) -> list[str]:
        if not (second := self.second):
            return []
        notes = []
        for one in self.roles.inputs:
            if one.categories and (new := int((one.numbers(second[one.name], slice(None)) < 0).sum())):
                said = ngettext(
                    "The second table has {n} row with a new category in {name}.",
                    "The second table has {n} rows with a new category in {name}.",
                    new,
                )
                notes.append(said.format(n=new, name=quoted(one.name)))
        return notes + [_("Second table: {note}").format(note=note) for note in second.notes]

    def columns_in_use(self, table: Table) -> list[str]:
        """Those of the first or second table that the numbers depend on, or that hold the right answers."""
        used = [*(one.name for one in self.roles.inputs), *self.roles.targets]
        if table is self.table:
            return used
        return [name for name in table.names if name.lower() in map(str.lower, used)]

    @property
    def own_tables(self) -> dict[str, Table]:
        return {name: table for name in ("table", "apply_to") if isinstance(table := self.read(name), Table)}

    @property
    def unused_columns(self) -> list[str]:
        tables = [(table.names, self.columns_in_use(table)) for table in self.own_tables.values()]
        return list(dict.fromkeys(name for names, used in tables for name in names if name not in used))

    def trimmed(self) -> Self:
        """The same demo without the unused columns. The roles are written out, as they might now be found otherwise."""
        changes: dict[str, Any] = {name: t.only(self.columns_in_use(t)) for name, t in self.own_tables.items()}
        if "table" in changes:
            for name in ("categorical", "log_columns", "reciprocal_columns"):
                changes[name] = [one for one in self.named(name) if one in changes["table"].names]
            changes["input_columns"] = [one.name for one in self.roles.inputs]
            changes[self.target_parameter] = self.roles.targets
        return type(self)(changes, self)

    def table_results(self, at: Moment[S]) -> dict[str, Any]:
        return {
            "points": lambda: self.data.points,
            "explained": lambda: self.data.components.explained,
            "counts": lambda: np.bincount(self.data.sets, minlength=3),
            "notes": self.notes,
            "credit": CREDITS.get(self.table) if isinstance(self.table, str) else None,
            "predictions": (lambda: for_scripts(self.predicted(at), self.columns_in_use(self.apply_to)))
            if self.apply_to
            else None,
        }
