"""The table designer's page for a player's own kinds of terrain."""

from dataclasses import replace
from functools import partial
from typing import Any

from kit.desk.designer.page import Page, PlanDesk
from kit.desk.form import Form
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

PLAIN, AS_ITS_LOOK = "open ground", "as its look"
WORDS = {
    "going": ("Going", Going),
    "conceals": ("Conceals", Sheltered),
    "bulletproof": ("Bulletproof", Sheltered),
    "sight": ("Sight", Screening),
    "open_to": ("Open to", Access),
    "danger": ("Danger", Danger),
    "outline": ("Drawn as", Outline),
}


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
        is_line = kind.outline.is_line

        def changed(key: str, value: Any) -> None:
            change: dict[str, Any] = {key: "" if value in (PLAIN, AS_ITS_LOOK) else value}
            if key == "outline" and value.is_line != is_line:
                change["depth"] = TerrainKind(PLAIN, outline=value).depth
            self._keep(replace(kind, **change))

        for key, (label, words) in WORDS.items():
            form.choice(label, words, getattr(kind, key), partial(changed, key))
        with form.row():
            form.tick("Foxholes", kind.foxholes, partial(changed, "foxholes"))
            form.tick("Bridges, as a road", kind.bridges, partial(changed, "bridges"))
        form.choice("Looks like", [PLAIN, *sorted(LOOKS.keys() - MARKERS)], kind.look, partial(changed, "look"))
        form.choice("Colour", [AS_ITS_LOOK, *COLOURS], kind.colour, partial(changed, "colour"))
        with form.row():
            form.number("Length, in" if is_line else "Width, in", kind.width, partial(changed, "width"), step=0.5)
            form.number("Width, in" if is_line else "Depth, in", kind.depth, partial(changed, "depth"), step=0.5)

    def _keep(self, kind: TerrainKind) -> None:
        if self.desk.do(AddKind(kind)):
            self._chosen, self._adding = kind.name, False

    def _take(self, file: File) -> None:
        kinds, problems = kinds_in(file)
        merged = self._own | {kind.name: kind for kind in kinds}
        if self.desk.do(AmendRules({"own_terrain": list(merged.values())})):
            self._chosen, self._adding = kinds[0].name, False
            self.desk.tray.tell(f"The palette now has {first_few([kind.name for kind in kinds])}. {problems.remarks}")
