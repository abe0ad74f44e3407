"""The page for the pieces that a player owns, and the layouts that can be made of them."""

from functools import partial
from typing import Any

from kit.desk.designer.page import Page, PlanDesk
from kit.desk.form import Form
from kit.desk.uploads import CollectionUpload, fill_downloads
from kit.files.terrain import terrain_bytes
from kit.table.design.collection import Collect, Disown, Own
from kit.table.design.layout import USUAL_COVER, LayOut, Offer, cleared, offers
from kit.table.design.plan import Placed, Plan
from kit.table.table import MARKERS, Piece

OFFERS = 4
DENSITIES = {f"{cover}% cover": cover for cover in (10, 15, 20, USUAL_COVER, 40)} | {"every piece": 100}


class CollectionPage(Page):
    def __init__(self, desk: PlanDesk[Any]) -> None:
        super().__init__(desk)
        self._upload = CollectionUpload(lambda piece: Collect((piece,)).edited(desk.plan), self._collect, desk.adopt)
        self._offers: dict[LayOut, Offer] = {}
        self._offered_for: Plan | None = None

    def fill(self, form: Form) -> None:
        desk, plan = self.desk, self.desk.plan
        kinds = [kind for kind in plan.palette if kind not in MARKERS]
        if not self._upload.waiting:
            self._fill_layouts(form)
        self._upload.fill(form, "collection.csv", plan.unit, [*kinds, *desk.new_kinds])
        if self._upload.waiting:
            return
        with form.row():
            kind, count = form.choice("Kind", kinds), form.number("How many", 1)
        with form.row():
            width = form.number("Width", round(float(plan.palette[kind].width), 2), step=0.5)
            depth = form.number("Depth", round(float(plan.palette[kind].depth), 2), step=0.5)
        with form.row():
            form.button("I own these", lambda: desk.do(Own(kind, count, width, depth)))
            desk.action_button(form, "Just what's on the table", Collect(), tip="Replaces the collection")
        if plan.collection:
            self._fill_owned(form)

    def _fill_layouts(self, form: Form) -> None:
        desk, plan = self.desk, self.desk.plan
        played = [step.action for step in desk.game.steps[: desk.game.position] if isinstance(step.action, LayOut)]
        with form.row():
            cover = DENSITIES[form.choice("Up to", DENSITIES, f"{USUAL_COVER}% cover")]
            seed = form.number("Layout", max([0, *(each.seed for each in (*self._offers, *played[-1:]))]) + 1)
        lay_out = partial(self._lay_out, seed, cover)
        form.button("Lay out a table from my collection", lay_out, primary=True, enabled=bool(plan.collection))
        if self._offered_for != cleared(plan):
            return form.say(
                "Locked pieces, objectives and deployment areas stay. You get four to choose from.", "faint"
            )
        named = {
            f"No. {offer.seed}: {offer.cover:.0f}% cover, {offer.open:.0f}% open, {offer.even:.0f}% even": edit
            for edit, offer in self._offers.items()
        }
        showing = next((name for name, edit in named.items() if [edit] == played[-1:]), None)
        form.toggles("offers", named, showing, lambda name: desk.do(named[name]))
        return form.say("Open is the long sight lines that are clear. Even compares the table's halves.", "faint")

    def _lay_out(self, seed: int, cover: float) -> None:
        self._offers, self._offered_for = offers(self.desk.plan, OFFERS, seed, cover), cleared(self.desk.plan)
        self.desk.do(next(iter(self._offers)))

    def _fill_owned(self, form: Form) -> None:
        plan = self.desk.plan
        with form.row():
            name = form.choice("Owned", [piece.name for piece in plan.collection])
            self.desk.action_button(form, "Remove", Disown(name), tip="Take it out of the collection")
        form.table((piece.name, " × ".join(map(plan.unit.show, Placed(piece).size))) for piece in plan.collection)
        fill_downloads(form, "Collection", "My collection", partial(terrain_bytes, plan.collection, unit=plan.unit))

    def _collect(self, pieces: list[Piece], news: str) -> bool:
        if done := self.desk.do(Collect(tuple(pieces))):
            self.desk.tray.tell(news)
        return done
