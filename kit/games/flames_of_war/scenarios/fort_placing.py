"""The printed procedure: mark out a square, slide the terrain out of it, and set the fort down."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, replace

import shapely

from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.movement.areas import deployment_areas
from kit.games.flames_of_war.scenarios.fort_sites import (
    PLACING,
    Siting,
    area_names,
    is_major,
    siting_in,
    slid,
)
from kit.games.flames_of_war.scenarios.objectives import markers_placed
from kit.games.flames_of_war.terrain.fort import Flank, Site, bearing, fort_piece
from kit.play.actions import Action
from kit.play.checked import Number, Point, checked
from kit.play.dice import Dice
from kit.play.names import choose, counted, listed, unused
from kit.play.objections import Illegal, Objection, impossible
from kit.table.geometry.clearance import core
from kit.table.geometry.shapes import carried, rectangle
from kit.table.table import DEPLOYMENT_AREA, Edge, Piece, Side

EDGE_AREA = "Attacker's edge"


def nowhere(siting: Siting) -> Illegal:
    size = siting.table.unit.show(siting.side)
    if siting.facings([]):
        why = "at every site tried, some piece has nowhere to slide. Take off some terrain"
    else:
        outside = " outside the attacker’s area" if siting.barred else ""
        why = f"no {size} square lies on the table{outside}. Make more room"
    return impossible(PLACING, f"The fort fits nowhere: {why}, or use a smaller fort. Nothing has moved.")


def site_objections(siting: Siting, site: Site) -> Iterator[Objection]:
    square = siting.square(site)
    if not siting.facings([]):
        raise nowhere(siting)
    if overhangs := [replace(each, firm=True) for each in siting.table.overhangs("The fort", square)]:
        raise Illegal(*overhangs)
    for area in siting.barred:
        if core(square).intersects(area.shape):
            message = f"The square reaches into {area.name}; the fort must stay out of the opponent's deployment area."
            yield Objection(PLACING, message, square.intersection(area.shape))
    if not (pieces := siting.in_the_way(site)):
        return
    siting.slides(site)
    major = [piece for piece in pieces if is_major(siting.rules, piece.kind)]
    if not siting.anywhere.is_empty:
        yield _disturbing(pieces, square, "the table has a clear space for the fort, so it must go in one")
    elif major and (best := siting.prospects) and not best[0].disturbance[0]:
        note = "" if all(piece.kind in ("hill", "river") for piece in major) else siting.rules.note("major_terrain")
        yield _disturbing(
            major, square, f"that is the last resort{note}: a site at {best[0].site} moves only minor terrain"
        )


def _disturbing(pieces: list[Piece], square: shapely.Geometry, but: str) -> Objection:
    where = square.intersection(shapely.union_all([piece.shape for piece in pieces]))
    return Objection(PLACING, f"This site would move {listed(piece.name for piece in pieces)}, but {but}.", where)


def site_near(siting: Siting, point: Point, angle: float, may_turn: bool = True) -> Site:
    """The clear site that a click at a point most likely means, turned as little as it can be; or just that spot."""
    spot, facings = shapely.Point(point), {angle: siting.sites(angle)} | (siting.facings() if may_turn else {})

    def awkwardness(facing: float) -> tuple[float, float]:
        return round(facings[facing].distance(spot) / siting.side, 2), abs((facing - angle + 45) % 90 - 45)

    best = min((facing for facing, region in facings.items() if not region.is_empty), key=awkwardness, default=None)
    if best is None or facings[best].distance(spot) > siting.side / 8:
        return Site(point, angle)
    return Site(shapely.shortest_line(facings[best], spot).coords[0], best)


@checked
class AttackFrom(Action[State]):
    """Say where the attacker deploys: in one of the table's deployment areas, or along a table edge."""

    area: str

    def resolved(self, state: State) -> "AttackFrom":
        state.require_stage("Choosing the attacker's area", Stage.SITE, Stage.OBJECTIVES)
        if state.mission.attacker.deploy or not state.mission.fort:
            raise impossible(PLACING, "This mission says where the attacker deploys. Change that in a copy of it.")
        return AttackFrom(choose(self.area, [*area_names(state.table), *Edge], "deployment area or edge"))

    def objections(self, state: State) -> Iterator[Objection]:
        after = self._chosen(state)
        if state.fort and core(state.fort.shape).intersects(area := siting_in(after).barred[0].shape):
            yield Objection(PLACING, "The fort stands in that area; the attacker must deploy elsewhere.", area)

    def _chosen(self, state: State) -> State:
        table, name = state.table, self.area
        if name not in area_names(table):
            strip = table.strip(Edge(name), state.rules.edge_depth * state.inch)
            table, name = table.with_piece(Piece(EDGE_AREA, DEPLOYMENT_AREA, strip.envelope)), EDGE_AREA
        elif EDGE_AREA in table and name != EDGE_AREA:
            table = table.without(EDGE_AREA)
        for area in deployment_areas(table):
            table = table.with_piece(replace(area, side=Side.ATTACKER if area.name == name else Side.DEFENDER))
        return replace(state, table=table, site=None)

    def apply(self, state: State, dice: Dice) -> State:
        return self._chosen(state)

    def describe(self, before: State, after: State) -> str:
        where = f"in {self.area}" if self.area in after.table else f"along the {self.area} edge"
        return f"The attacker will deploy {where}."


@checked
class MarkOut(Action[State]):
    """The owner marks out the fort's square, or marks it afresh; with no `centre`, on the best site."""

    centre: Point | None = None
    angle: Number = 0

    def resolved(self, state: State) -> "MarkOut":
        state.require_stage("Marking out the fort", Stage.SITE)
        if self.centre is not None:
            return self
        if not (best := siting_in(state).prospects):
            raise nowhere(siting_in(state))
        return MarkOut(best[0].site.centre, best[0].site.angle)

    @property
    def _site(self) -> Site:
        return Site(self.centre or (0, 0), self.angle % 360)

    def objections(self, state: State) -> Iterator[Objection]:
        return site_objections(siting_in(state), self._site)

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, site=self._site)

    def describe(self, before: State, after: State) -> str:
        count = len(siting_in(before).in_the_way(self._site))
        news = f"{counted(count, 'piece')} must move" if count else "It is clear"
        return f"The square is marked out at {self._site}. {news}."


def marked(state: State) -> Site:
    if state.site is None:
        raise impossible(PLACING, "No square is marked out. Mark one out first.")
    return state.site


@checked
class ClearSite(Action[State]):
    """The opponent slides any terrain out of the marked square, by the least distance."""

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Clearing the site", Stage.SITE)
        siting_in(state).slides(marked(state))
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state.after_stage(Stage.SITE), table=slid(state.table, siting_in(state).slides(marked(state))))

    def describe(self, before: State, after: State) -> str:
        slides = siting_in(before).slides(marked(before))
        moves = [f"{slide.piece} slides {before.show(slide.distance, 0)}" for slide in slides]
        return f"{listed(moves)}." if moves else "The site is clear, so nothing moves."


def door_facings(site: Site) -> dict[str, float]:
    """The four ways that the door can face, by their points of the compass."""
    return {bearing(site.angle + turn): (site.angle + turn) % 360 for turn in range(0, 360, 90)}


def clearest_door(state: State) -> str:
    """The facing with the most bare table before the door, so that by default it opens on no hut or table edge."""
    site, side = marked(state), siting_in(state).side
    bare = state.table.shape.difference(shapely.union_all([piece.shape for piece in siting_in(state).terrain]))

    def openness(angle: float) -> float:
        step = rectangle(carried((0.6 * side, 0), site.centre, angle), side / 5, side / 5, angle)
        return round(float(step.intersection(bare).area / step.area), 2)

    facings = door_facings(site)
    return max(facings, key=lambda door: openness(facings[door]))


@checked
class PlaceFort(Action[State]):
    """The owner sets the fort on its clear square, with its `door` to a point of the compass and any `ruined` walls."""

    door: str | None = None
    _: KW_ONLY
    ruined: tuple[Flank, ...] = ()

    def resolved(self, state: State) -> "PlaceFort":
        state.require_stage("Placing the fort", Stage.SITE, Stage.FACING)
        return replace(self, door=choose(self.door or clearest_door(state), door_facings(marked(state)), "facing"))

    def objections(self, state: State) -> tuple[()]:
        state.table.with_piece(fort_for(state, self))
        if pieces := siting_in(state).in_the_way(marked(state)):
            names = listed(piece.name for piece in pieces)
            raise impossible(PLACING, f"The square still has {names} in it. Clear the site first.", pieces[0].shape)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        table = state.table.with_piece(fort_for(state, self))
        return markers_placed(replace(state.after_stage(Stage.FACING), table=table))

    def describe(self, before: State, after: State) -> str:
        ruins = f", and its {listed(self.ruined)} wall ruined" if self.ruined else ""
        return f"The fort stands with its door to the {self.door}{ruins}. Its interior is the owner's to deploy in."


def fort_for(state: State, order: PlaceFort) -> Piece:
    """The fort as an order would set it on the marked square."""
    site, name = marked(state), unused("Desert Fort", (piece.name for piece in state.table))
    angle = door_facings(site)[choose(order.door, door_facings(site), "facing")]
    rules = state.rules
    return fort_piece(
        site.centre,
        angle,
        state.table.unit,
        name=name,
        ruined=order.ruined,
        size=rules.fort_size,
        tower=rules.tower_size,
        wall=rules.wall_thickness,
        door=rules.door_width,
    )
