"""A player's own words: the table's title and notes, and labels and arrows on its map."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from kit.play.checked import Caption, Notes, Point, checked, whole_number
from kit.play.objections import impossible
from kit.table.design.edits import Edit
from kit.table.design.plan import Plan
from kit.table.table import Annotation


@checked
class Describe(Edit):
    """Give the table a title, or notes, or both. Each line of the notes is a paragraph."""

    title: Caption | None = None
    notes: Notes | None = None

    def edited(self, plan: Plan) -> Plan:
        title = plan.title if self.title is None else self.title
        return replace(plan, title=title, notes=plan.notes if self.notes is None else self.notes)

    def describe(self, before: Plan, after: Plan) -> str:
        if after.title != before.title:
            return f"The table is now called {after.title}." if after.title else "The table has no title now."
        return "The table's notes are changed."


def _spliced(plan: Plan, number: int, *written: Annotation) -> Plan:
    """The plan with some annotations, kept on the table, in the place of one."""
    kept = (replace(each, points=tuple(map(plan.onto, each.points))) for each in written)
    return replace(plan, annotations=(*plan.annotations[:number], *kept, *plan.annotations[number + 1 :]))


def _numbered(plan: Plan, number: int) -> Annotation:
    if not plan.annotations:
        raise impossible("Labels", "The map has no labels or arrows. Add one first.")
    return plan.annotations[whole_number(number, "the label or arrow", 0, len(plan.annotations) - 1)]


def _in_words(annotation: Annotation) -> str:
    return ("The arrow" if annotation.points[1:] else "The label") + (
        f" “{annotation.text}”" if annotation.text else ""
    )


class Annotating(Edit):
    def describe(self, before: Plan, after: Plan) -> str:
        return f"{_in_words(after.annotations[-1])} is added."


@checked
class Label(Annotating):
    """Write some words on the map."""

    text: Caption
    at: Point

    def edited(self, plan: Plan) -> Plan:
        return _spliced(plan, len(plan.annotations), Annotation((self.at,), self.text))


@checked
class Arrow(Annotating):
    """Draw an arrow along some points, with its head at the last and any words beside it."""

    points: Annotated[tuple[Point, ...], Field(min_length=2)]
    text: Caption = ""

    def edited(self, plan: Plan) -> Plan:
        return _spliced(plan, len(plan.annotations), Annotation(self.points, self.text))


@checked
class Relabel(Edit):
    """Change the words or the points of a label or arrow. They are numbered from 0, as in `table.annotations`."""

    number: int
    text: Caption | None = None
    points: tuple[Point, ...] | None = None

    def edited(self, plan: Plan) -> Plan:
        old = _numbered(plan, self.number)
        return _spliced(
            plan, self.number, Annotation(self.points or old.points, old.text if self.text is None else self.text)
        )

    def describe(self, before: Plan, after: Plan) -> str:
        return f"{_in_words(after.annotations[self.number])} is {'moved' if self.points else 'reworded'}."


@checked
class Erase(Edit):
    """Take a label or arrow off the map, by its number."""

    number: int

    def edited(self, plan: Plan) -> Plan:
        _numbered(plan, self.number)
        return _spliced(plan, self.number)

    def describe(self, before: Plan, after: Plan) -> str:
        return f"{_in_words(before.annotations[self.number])} is erased."
