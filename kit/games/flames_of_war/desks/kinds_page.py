"""The table designer's page for a player's own kinds of terrain."""

from dataclasses import replace
from functools import partial
from typing import Any

from kit.desk.designer.page import Page, PlanDesk
from kit.desk.form import Fields, Form
from kit.desk.uploads import fill_downloads, fill_upload
from kit.draw.terrain import COLOURS, LOOKS
from kit.files.problems import first_few
from kit.files.sheets.cells import File
from kit.games.flames_of_war.design.plan import AddKind
from kit.games.flames_of_war.rules.kinds import Access, Danger, Outline, TerrainKind
from kit.games.flames_of_war.rules.ratings import Going, Screening, Sheltered
from kit.games.flames_of_war.terrain.kinds import kinds_bytes, kinds_in, terrain_kinds
from kit.play.actions import AmendRules
from kit.play.names import require_unique
from kit.table.table import MARKERS

PLAIN = "open ground"


class KindsPage(Page):
    def __init__(self, desk: PlanDesk[Any]) -> None:
        super().__init__(desk)
        self._chosen, self._adding = "", False

    @property
    def _own(self) -> dict[str, TerrainKind]:
        return {kind.name: kind for kind in self.desk.game.state.rules.own_terrain}

    def fill(self, form: Form) -> None:
        own = self._own
        if self._adding or not own:
            self._fill_adding(form)
        else:
            with form.row():
                kind = own[form.choice("Kind", own, self._chosen, partial(setattr, self, "_chosen"))]
                form.button("New", partial(setattr, self, "_adding", True))
                others = [each for each in own.values() if each is not kind]
                form.button("Delete", lambda: self.desk.do(AmendRules({"own_terrain": others})))
            self._fill_kind(form, kind)
        fill_upload(form, "Upload kinds", self._take, "kinds.csv")
        if own:
            fill_downloads(form, "Kinds", "My kinds", partial(kinds_bytes, own.values()))

    def _fill_adding(self, form: Form) -> None:
        kinds = terrain_kinds(self.desk.game.state.rules)
        form.say("Name a kind of your own, and it joins the palette.")
        name = form.entry("Name", hint="bocage")
        model = kinds.get(form.choice("Start from", [PLAIN, *kinds]), TerrainKind(PLAIN))
        form.say(f"{model.in_words}.", "faint")

        def add() -> None:
            require_unique([*self._own, name], "kinds of terrain")
            self._keep(replace(model, name=name, look=model.look or (model.name if model.name in LOOKS else "")))

        with form.row():
            form.button("Add this kind", add, primary=True)
            if self._own:
                form.button("Cancel", partial(setattr, self, "_adding", False))

    def _fill_kind(self, form: Form, kind: TerrainKind) -> None:
        fields, is_line = Fields(form, kind, self._keep, _changed), kind.outline.is_line
        fields.choice("Going", "going", Going)
        fields.choice("Conceals", "conceals", Sheltered)
        fields.choice("Bulletproof", "bulletproof", Sheltered)
        fields.choice("Sight", "sight", Screening)
        fields.choice("Open to", "open_to", Access)
        fields.choice("Danger", "danger", Danger)
        fields.choice("Drawn as", "outline", Outline)
        with form.row():
            fields.tick("Foxholes", "foxholes")
            fields.tick("Bridges, as a road", "bridges")
        fields.choice("Looks like", "look", sorted(LOOKS.keys() - MARKERS), PLAIN)
        fields.choice("Colour", "colour", COLOURS, "as its look")
        with form.row():
            fields.number("Length, in" if is_line else "Width, in", "width", step=0.5)
            fields.number("Width, in" if is_line else "Depth, in", "depth", step=0.5)

    def _keep(self, kind: TerrainKind) -> None:
        if self.desk.do(AddKind(kind)):
            self._chosen, self._adding = kind.name, False

    def _take(self, file: File) -> None:
        kinds, problems = kinds_in(file)
        merged = self._own | {kind.name: kind for kind in kinds}
        if self.desk.do(AmendRules({"own_terrain": list(merged.values())})):
            self._chosen, self._adding = kinds[0].name, False
            self.desk.tray.tell(f"The palette now has {first_few([kind.name for kind in kinds])}. {problems.remarks}")


def _changed(kind: TerrainKind, **changes: Any) -> TerrainKind:
    """An area that becomes a line, or a line an area, takes the usual depth of one."""
    changes = {key: "" if value is None else value for key, value in changes.items()}
    outline = changes.get("outline", kind.outline)
    if outline.is_line != kind.outline.is_line:
        changes["depth"] = TerrainKind(PLAIN, outline=outline).depth
    return replace(kind, **changes)
