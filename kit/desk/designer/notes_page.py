"""The Notes page: the table's title and notes, and labels and arrows on its map."""

from functools import partial
from typing import Any

import shapely

from kit.desk.designer.page import Page, PlanDesk
from kit.desk.designer.pen import NEAR, TREMOR
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.desk.tabs import fill_map_downloads
from kit.draw.terrain import annotation_key, pen_for
from kit.play.objections import impossible
from kit.table.design.edits import Edit
from kit.table.design.words import Arrow, Describe, Erase, Label, Relabel
from kit.table.geometry.paths import length

SELECT, LABEL, ARROW = TOOLS = ("select", "add a label", "add an arrow")


class NotesPage(Page):
    def __init__(self, desk: PlanDesk[Any]) -> None:
        super().__init__(desk)
        self._tool = SELECT

    @property
    def sketching(self) -> bool:
        return self._tool != SELECT

    def number_of(self, key: str) -> int | None:
        """The label or arrow that a key stands for."""
        return next((n for n in range(len(self.desk.plan.annotations)) if annotation_key(n) == key), None)

    def takes(self, gesture: Gesture) -> bool:
        if not self.sketching or gesture.type not in ("click", "sketch"):
            return False
        points, pen = gesture.points or (gesture.at or (0, 0),), pen_for(self.desk.plan.table)
        if self._tool == LABEL:
            edit: Edit = Label("Label", points[0])
        elif length(points) > 2 * NEAR * pen:
            edit = Arrow(tuple(shapely.linestrings(points).simplify(2 * TREMOR * pen).coords))
        else:
            raise impossible("Arrows", "An arrow is drawn by dragging. Drag from its tail to its head.")
        if self.desk.do(edit):
            self._tool, self.desk.selected = SELECT, annotation_key(len(self.desk.plan.annotations) - 1)
        return True

    def fill(self, form: Form) -> None:
        desk, plan = self.desk, self.desk.plan
        form.entry("Title", plan.title, lambda title: desk.do(Describe(title=title)))
        form.paragraphs("Notes", plan.notes, lambda notes: desk.do(Describe(notes=notes)))
        form.toggles("tool", TOOLS, self._tool, partial(setattr, self, "_tool"))
        if self.sketching:
            form.say("Click where it goes." if self._tool == LABEL else "Drag from its tail to its head.", "strong")
        else:
            self.fill_chosen(form)
        fill_map_downloads(form, desk.game)
        form.say("All of these reach both sides' briefings and the battle report.", "faint")

    def fill_chosen(self, form: Form) -> None:
        desk = self.desk
        if (number := self.number_of(desk.selected)) is not None:
            with form.row():
                form.entry("Words", desk.plan.annotations[number].text, lambda text: desk.do(Relabel(number, text)))
                form.button("Erase", partial(self.erase, number))

    def erase(self, number: int) -> None:
        if self.desk.do(Erase(number)):
            self.desk.selected = ""  # or the next would have its number
