"""The table designer, with the Flames of War palette, and sight, reach and exposure laid over the table."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import dist
from typing import Any, ClassVar, NamedTuple, Self

import shapely

from kit.desk.designer.designer import Designer
from kit.desk.designer.page import Page
from kit.desk.desk import fresh_seed
from kit.desk.form import Fields, Form
from kit.desk.live_map import Gesture
from kit.desk.uploads import NEW_KIND
from kit.draw.marks import Layer, Mark, Role
from kit.draw.terrain import pen_for
from kit.draw.textures import heat_marks
from kit.games.flames_of_war.design.plan import AddKind, Design, SetForces, example, painter
from kit.games.flames_of_war.desks.kinds_page import KindsPage
from kit.games.flames_of_war.desks.mission_desk import MissionDesk
from kit.games.flames_of_war.desks.mission_editor import BLANK, SPOT_KEY, MissionEditor
from kit.games.flames_of_war.drawing.overlays import line_marks, reach_marks, sight_marks
from kit.games.flames_of_war.games import examples
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.movement.reach import reach
from kit.games.flames_of_war.rules.hazards import HAZARDS, findings_of
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.rules.kinds import TerrainKind
from kit.games.flames_of_war.rules.ratings import Mobility
from kit.games.flames_of_war.terrain.sight import exposure, sight, sight_line
from kit.play.actions import AmendRules
from kit.play.checked import Point
from kit.play.frozen import cached_method
from kit.play.names import Name
from kit.play.objections import Illegal
from kit.table.geometry.shapes import carried
from kit.table.table import DEPLOYMENT_AREA, Kind, Piece, Table

TEAM_KEYS = ("\nteam A", "\nteam B")
TOKENS = tuple(Role(fill=ink, line="paper", layer=Layer.TOKENS, text="paper", inline=True) for ink in ("blue", "red"))

HAZARDS_AS = {"uncharted": None, "at their worst": 0, "at their best": -1}
"""Which row of its table each hazard is taken to be."""


class Overlay(Name):
    OFF = "off"
    SIGHT = "sight"
    LINE = "line"
    REACH = "reach"
    EXPOSURE = "exposure"


@dataclass(frozen=True)
class Question:
    """What is asked of the table. Teams A and B stand at shares of its width and depth, so they are never off it."""

    overlay: Overlay = Overlay.OFF
    shares: tuple[Point, ...] = ((0.4, 0.55), (0.7, 0.2))
    team: str = Mobility.JEEP
    target: str = Mobility.INFANTRY
    double: bool = False
    night: bool = False
    hazards: str = "uncharted"
    area: str = ""

    def spots(self, table: Table) -> list[Point]:
        count = {Overlay.SIGHT: 1, Overlay.REACH: 1, Overlay.LINE: 2}.get(self.overlay, 0)
        return [(x * table.width, y * table.depth) for x, y in self.shares[:count]]

    def with_team_at(self, table: Table, team: int, at: Point) -> Self:
        share = min(max(at[0] / table.width, 0), 1), min(max(at[1] / table.depth, 0), 1)
        return replace(self, shares=(*self.shares[:team], share, *self.shares[team + 1 :]))

    def with_team_slid(self, table: Table, key: str, by: Point) -> Self:
        x, y = self.shares[team := TEAM_KEYS.index(key)]
        return self.with_team_at(table, team, carried((x * table.width, y * table.depth), by))


class Answer(NamedTuple):
    words: str
    marks: tuple[Mark, ...] = ()


class SightPanel:
    def __init__(self) -> None:
        self.question = Question()
        self.in_hand: Question | None = None  # the question, with the team that is being dragged where it is now

    def fill(self, form: Form, table: Table, rules: HouseRules) -> None:
        question, fields = self.question, Fields(form, self.question, partial(setattr, self, "question"))
        fields.toggles("overlay", Overlay)
        form.say(self._answer(table, rules, self.in_hand or question).words, "strong")
        if question.spots(table):
            form.say("Drag a team, or click where A stands.")
            fields.choice("A is", "team", Mobility)
        if question.overlay is Overlay.EXPOSURE and _areas(table):
            fields.choice("Seen from", "area", _areas(table))
        if question.overlay is Overlay.REACH:
            fields.choice("Hazards", "hazards", HAZARDS_AS)
            with form.row():
                fields.tick("At the Double", "double")
                fields.tick("At night", "night")
        elif question.overlay is not Overlay.OFF:
            fields.choice("B is" if question.overlay is Overlay.LINE else "Target", "target", Mobility)
        form.say("The overlay stays on in the other tabs, and follows every edit. Teams are points here.", "faint")

    def marks(self, table: Table, rules: HouseRules) -> Iterator[Mark]:
        yield from self._answer(table, rules, self.in_hand or self.question).marks
        for key, role, spot in zip(TEAM_KEYS, TOKENS, self.question.spots(table), strict=False):
            yield Mark(shapely.Point(spot).buffer(pen_for(table), quad_segs=5), role, key[-1], key=key, movable=True)

    @cached_method(16)
    def _answer(self, table: Table, rules: HouseRules, question: Question) -> Answer:
        answers = {Overlay.SIGHT: _sight, Overlay.LINE: _line, Overlay.REACH: _reach, Overlay.EXPOSURE: _exposure}
        if question.overlay is Overlay.OFF:
            return Answer("Choose what to lay over the table.")
        try:
            return answers[question.overlay](table, rules, question)
        except Illegal as refusal:  # the map must still be drawn
            return Answer(refusal.objections[0].message)


def _areas(table: Table) -> list[str]:
    return [piece.name for piece in table if piece.kind == DEPLOYMENT_AREA]


def _sight(table: Table, rules: HouseRules, question: Question) -> Answer:
    seen, concealed = (
        sight(
            table, question.spots(table)[0], concealed=part, viewer=question.team, target=question.target, rules=rules
        )
        for part in (None, True)
    )
    whole = table.shape.area
    words = f"A sees {seen.area / whole:.0%} of the table; {concealed.area / whole:.0%} only as Concealed."
    return Answer(words, tuple(sight_marks(table, seen, concealed)))


def _line(table: Table, rules: HouseRules, question: Question) -> Answer:
    start, end = question.spots(table)
    line = sight_line(table, start, end, viewer=question.team, target=question.target, rules=rules)
    shelter = (", Concealed" if line.concealed else "") + (", in Bulletproof Cover" if line.bulletproof else "")
    verdict = f"A sees B{shelter or ' in the open'}" if line.seen else f"The line is blocked by {line.by}"
    return Answer(f"{verdict}. The range is {table.unit.show(dist(start, end))}.", tuple(line_marks(start, end, line)))


def _reach(table: Table, rules: HouseRules, question: Question) -> Answer:
    row, hazards = HAZARDS_AS[question.hazards], [piece for piece in table if piece.kind in HAZARDS]
    findings = None if row is None else {piece.name: findings_of(piece.kind)[row] for piece in hazards}
    (start,) = question.spots(table)
    region = reach(
        table, start, question.team, double=question.double, night=question.night, findings=findings, rules=rules
    )
    if region.is_empty:
        return Answer("A can't move like that from there.")
    furthest = table.unit.show(shapely.hausdorff_distance(region, shapely.Point(start)))
    return Answer(f"A can get up to {furthest} away in one move.", tuple(reach_marks(region)))


def _exposure(table: Table, rules: HouseRules, question: Question) -> Answer:
    if not (areas := _areas(table)):
        return Answer("Add a deployment area in the Design tab, to see what it overlooks.")
    area = table[question.area if question.area in areas else areas[0]]
    shares = exposure(table, area.shape, target=question.target, rules=rules)
    words = f"{(shares == 0).mean():.0%} of the table is dead ground to {area.name}. A strong tint is in full view."
    bands = heat_marks(shares, table.width, table.depth, "seen from")
    # Most of a desert is in full view, so the darkest band must leave the terrain easy to read.
    paler = (replace(band, role=replace(band.role, opacity=0.6 * band.role.opacity)) for band in bands)
    return Answer(words, tuple(paler))


class TableDesk(Designer[Design]):
    game_type = Design
    new_kinds = (NEW_KIND,)
    notebooks: ClassVar[Mapping[str, str]] = {
        "Chart the Unknown": "start.ipynb",
        "Plan the raid": "plan-the-raid.ipynb",
        "Desert Fort": "desert-fort.ipynb",
    }

    def __init__(self, start: Table | Design | None = None) -> None:
        self.sight, self.editor = SightPanel(), MissionEditor(self, self._play)
        self.playing: MissionDesk[Battle] | None = None
        super().__init__(start)
        self._own_look: tuple[Any, Any] = self._dom_classes, self.children

    def new_game(self, seed: int) -> Design:
        return example()

    def fill_new_game(self, form: Form) -> None:
        super().fill_new_game(form)
        form.button("The example", lambda: self.start(example()))

    def paint(self, piece: Piece, pen: float, label: str, movable: bool) -> Iterable[Mark]:
        return painter(self.game.state.rules)(piece, pen, label, movable)

    def overlays(self) -> Iterable[Mark]:
        mission = self.editor.marks() if self.tab == "Mission" else ()
        return [*self.sight.marks(self.foreseen.table, self.game.state.rules), *mission]

    def own_pages(self) -> dict[str, Page]:
        return {"Kinds": KindsPage(self)}

    def adopt(self, kind: Kind) -> None:
        self.do(AddKind(TerrainKind.of(kind)))

    def own_tabs(self) -> dict[str, Callable[[Form], None]]:
        return {
            "Sight": lambda form: self.sight.fill(form, self.foreseen.table, self.game.state.rules),
            "Mission": self._fill_mission,
        }

    def fill_play(self, form: Form) -> None:
        super().fill_play(form)
        plan = self.game.state
        if plan.mission:
            form.say(f"To play {plan.mission.name} here, use the Mission tab.", "faint")
            return
        form.tick(
            "Check it for Chart the Unknown", plan.rules.for_chart, lambda on: self.do(AmendRules({"for_chart": on}))
        )
        if sort := plan.hazard_sort:
            down = len(plan.mission_hazards(plan.table.pieces))
            rest = " The players place the rest in the game." if down < sort.count else ""
            form.say(f"It has {down} of that mission's {sort.count} hazards.{rest}", "faint")

    def _fill_mission(self, form: Form) -> None:
        if (playing := self.playing) and playing.game.turn and not playing.game.over:
            form.button(f"Back to the game, in turn {playing.game.turn}", partial(self._show, playing))
        self.editor.fill(form)

    def _play(self, is_it_fair: bool) -> None:
        """Start a game of the mission, with the design's forces and any specialists of the last game."""
        plan = self.game.state
        mission = plan.mission or BLANK
        rules = USUAL.amended({key: value for key, value in plan.rules if key in type(USUAL).model_fields})
        last = self.playing.game if self.playing else None
        if last is None or last.state.forces != plan.forces:
            last = examples.example(mission, table=plan.table, forces=plan.forces)
        game = last.afresh(fresh_seed(), mission=mission, table=plan.table, rules=rules)
        if self.playing:
            self.playing.close()
        self.playing = playing = MissionDesk(game)
        playing.layout.width = "100%"
        playing.back, playing.tab = self._come_back, "Trials" if is_it_fair else "Play"
        playing.attempt(playing.trials.begin if is_it_fair else bool)
        self._show(playing)

    def _show(self, playing: MissionDesk[Battle]) -> None:
        """Put a game in the designer's place. The designer's styles go too, as they would hide its Real dice."""
        self._dom_classes, self.children = (), [playing]

    def _come_back(self) -> None:
        self._dom_classes, self.children = self._own_look  # in this order, as the children look for the desk's class
        self.attempt(self._keep_forces)

    def _keep_forces(self) -> None:
        """The forces that the player brought to the game are saved with the design."""
        if self.playing:
            state = self.playing.game.state
            own = None if state.forces == examples.forces_for(state.mission) else state.forces
            if own != self.game.state.forces:
                self.do(SetForces(own))

    def close(self) -> None:
        if playing := getattr(self, "playing", None):
            self._dom_classes, self.children = self._own_look
            playing.close()
        super().close()

    @property
    def sketching(self) -> bool:
        return bool(self.editor.boxing) if self.tab == "Mission" else super().sketching

    def on_sketch(self, sketch: Gesture) -> None:
        if self.tab == "Mission":
            self.editor.sketched(sketch.points)
        else:
            super().on_sketch(sketch)

    def on_delete(self, gesture: Gesture) -> None:
        if gesture.key.startswith(SPOT_KEY):
            self.editor.spot_moved(gesture.key, None)
        else:
            super().on_delete(gesture)

    def attempt(self, deed: Callable[[], object]) -> None:
        self.sight.in_hand = None
        super().attempt(deed)

    def on_click(self, click: Gesture) -> None:
        if self.tab == "Mission" and self.editor.dropping and click.at and not click.key.startswith(SPOT_KEY):
            self.editor.clicked(click.at)
            return
        super().on_click(click)
        question = self.sight.question
        if self.tab == "Sight" and click.at and click.key not in TEAM_KEYS and question.spots(self.plan.table):
            self.selected, self.sight.question = "", question.with_team_at(self.plan.table, 0, click.at)

    def on_drag(self, drag: Gesture) -> None:
        if drag.key in TEAM_KEYS:
            self.sight.in_hand = self.sight.question.with_team_slid(self.plan.table, drag.key, drag.by)
        elif not drag.key.startswith(SPOT_KEY):
            super().on_drag(drag)

    def on_drop(self, drop: Gesture) -> None:
        if drop.key in TEAM_KEYS:
            self.sight.question = self.sight.question.with_team_slid(self.plan.table, drop.key, drop.by)
        elif drop.key.startswith(SPOT_KEY):
            self.editor.spot_moved(drop.key, drop.by)
        else:
            super().on_drop(drop)
