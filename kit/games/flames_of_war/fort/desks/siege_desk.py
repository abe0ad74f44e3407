"""The desk for a siege: it turns gestures into the fort's actions."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import shapely

from kit.desk.desk import Desk, fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Mark, Scene
from kit.draw.terrain import pen_for, piece_and_part
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.fort import drawing, moving, placing, views
from kit.games.flames_of_war.fort.deploying import Deploy
from kit.games.flames_of_war.fort.desks.battle_panel import fill_battle
from kit.games.flames_of_war.fort.desks.set_up_panel import fill_forces, fill_set_up
from kit.games.flames_of_war.fort.objectives import PlaceObjective, RemoveObjective, objective_objections
from kit.games.flames_of_war.fort.plan import Level
from kit.games.flames_of_war.fort.sample import COLUMN, GARRISON, SPECIALISTS, example, example_table
from kit.games.flames_of_war.fort.siege import Siege
from kit.games.flames_of_war.fort.state import Stage
from kit.games.flames_of_war.fort.story import example_siege
from kit.games.flames_of_war.fortress import fort_marks
from kit.games.flames_of_war.moves import movers
from kit.games.flames_of_war.overlays import line_marks, reach_marks
from kit.games.flames_of_war.ratings import ON_FOOT
from kit.games.flames_of_war.troops import Stand
from kit.play.checked import Point
from kit.table.geometry import carried, middle
from kit.table.markers import OBJECTIVE
from kit.table.table import Table

TABLES: dict[str, Callable[[], Table]] = {
    "The example, 6 × 4 ft": example_table,
    "With no clear space": lambda: example_table(crowded=True),
    "The example, 180 × 120 cm": lambda: example_table("cm"),
    "Bare, 6 × 4 ft": lambda: Table(72, 48),
}


class SiegeDesk(Desk[Siege]):
    game_type = Siege
    opens = ("table",)

    # How the next gesture is meant, and what is shown, as set in the panel.
    together = False
    double = False
    level = Level.BATTLEMENTS
    any_facing = True
    angle = 0.0
    fields = False
    target = ""
    pending = placing.PlaceFort()

    def __init__(self, siege: Siege | Table | None = None) -> None:
        super().__init__(
            Siege(siege, (COLUMN, GARRISON), specialists=SPECIALISTS) if isinstance(siege, Table) else siege
        )

    def new_game(self, seed: int) -> Siege:
        return example(seed)

    def game_from(self, saved: Table) -> Siege:
        state = self.game.state
        rated = {who: [what for name, what in state.specialists if name == who] for who, _ in state.specialists}
        return Siege(saved, state.forces, specialists=rated, rules=state.rules, seed=fresh_seed())

    def fill_new_game(self, form: Form) -> None:
        table = form.choice("Table", TABLES)
        form.button("New game", lambda: self.start(self.game_from(TABLES[table]())))
        form.say("It keeps the forces and house rules. To use a table of your own, open its save above.", "faint")
        form.button("Step through an example siege", self.watch_example)

    def watch_example(self) -> None:
        self.start(example_siege())
        self.game.goto(0)
        self.tray.tell("Press Redo to step through the siege. At any point you can take over and play on.")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Play": self.fill_play, "Forces": lambda form: fill_forces(form, self)}

    def fill_play(self, form: Form) -> None:
        (fill_set_up if self.game.state.phase is Phase.SET_UP else fill_battle)(form, self)

    def scene(self) -> Scene:
        state = self.game.state
        scene = drawing.siege_scene(state, self.together, self.level).plus(self._overlays())
        return scene.faulted(objective_objections(state, state.table)) if state.at(Stage.OBJECTIVES) else scene

    def _overlays(self) -> Iterator[Mark]:
        state, teams = self.game.state, self.chosen_teams()
        if state.at(Stage.SITE):
            yield from drawing.choice_marks(state.plot, None if self.any_facing else self.facing)
        elif state.at(Stage.FACING):
            yield from fort_marks(self.preview().piece(state), pen_for(state.table), door="open")
        elif self.fields and state.stands:
            yield from drawing.fire_marks(state, teams)
        if teams and teams[0].side is state.side and state.phase is Phase.MOVEMENT:
            regions = [moving.reach(state, stand, self.level_for(teams), self.double) for stand in teams]
            yield from reach_marks(shapely.union_all(regions))
        elif teams and (target := self.chosen_target()):
            line = views.sight_line(state, teams[0], target, to_shoot=True)
            yield from line_marks(teams[0].at, target.at, line)

    @property
    def facing(self) -> float:
        """The turn of the marked square, or of the one about to be marked."""
        site = self.game.state.site
        return site.angle if site else self.angle

    def preview(self) -> placing.PlaceFort:
        """The placing that the panel describes."""
        facings = placing.door_facings(placing.marked(self.game.state))
        return self.pending if self.pending.door in facings else replace(self.pending, door=next(iter(facings)))

    def chosen_teams(self) -> list[Stand]:
        """The selected team, or those of the selected platoon."""
        return [stand for stand in self.game.state.on_table() if self.selected in (stand.name, stand.platoon)]

    def chosen_target(self) -> Stand | None:
        state = self.game.state
        enemies = state.on_table(state.side.enemy) if state.phase in (Phase.SHOOTING, Phase.ASSAULT) else []
        return next((stand for stand in enemies if stand.name == self.target), None)

    def level_for(self, teams: list[Stand]) -> Level:
        """The chosen level; but teams that may be on no battlements, such as big guns, go in below."""
        return self.level if all(stand.team.arm in ON_FOOT for stand in teams) else Level.GROUND

    def on_click(self, click: Gesture) -> None:
        state = self.game.state
        stand = next((each for each in state.on_table() if click.key in (each.name, each.platoon)), None)
        if state.at(Stage.SITE) and click.at and click.key != drawing.SQUARE_KEY:
            self._mark_out(click.at)
        elif state.at(Stage.OBJECTIVES) and click.at and not self.objective(click.key):
            self.do(PlaceObjective(click.at))
        elif stand and stand.side is not state.side and state.phase in (Phase.SHOOTING, Phase.ASSAULT):
            self.target = stand.name
        else:
            self.selected = stand.platoon if stand and self.together else click.key

    def objective(self, key: str) -> str:
        """The name of the objective that a key stands for, if it does."""
        name, table = piece_and_part(key)[0], self.game.state.table
        return name if name in table and table[name].kind == OBJECTIVE else ""

    def on_delete(self, gesture: Gesture) -> None:
        if name := self.objective(gesture.key):
            self.do(RemoveObjective(name))

    def _mark_out(self, point: Point) -> None:
        site = placing.site_near(self.game.state.plot, point, self.facing, self.any_facing)
        if self.do(placing.MarkOut(site.centre, site.angle)):
            self.selected = drawing.SQUARE_KEY

    def on_drop(self, drop: Gesture) -> None:
        state = self.game.state
        if drop.key == drawing.SQUARE_KEY:
            site = placing.marked(state)
            if drop.turn is None:
                self._mark_out(carried(site.centre, drop.by))
            else:
                self.do(placing.MarkOut(carried(site.centre, drop.by), site.angle + drop.turn))
        elif name := self.objective(drop.key):
            self.do(PlaceObjective(carried(state.table[name].centre, drop.by), name))
        elif self.do(self._order(drop)):
            self.double = False

    def _order(self, drop: Gesture) -> Deploy | moving.Move:
        """A drop on a wall or tower mans it, or from outside pulls up at its foot: by hand that takes a pixel's aim."""
        state = self.game.state
        teams = state.teams(drop.key) if state.at(Stage.DEPLOYMENT) else movers(state, drop.key)
        centre = middle(stand.at for stand in teams)
        to: Point | str = carried(centre, drop.by)
        level = None if drop.at is None else self.level_for(teams)  # keys and the handle keep a team's level
        if drop.at and not state.plan.holds(centre) and shapely.contains_xy(state.plan.door, *drop.at):
            to = to if state.at(Stage.DEPLOYMENT) else moving.DOOR
        elif drop.at and (section := state.plan.section_at(drop.at, level or Level.GROUND)):
            to = section.name
        if state.at(Stage.DEPLOYMENT):
            return Deploy(drop.key, to, level, drop.turn or 0, near=drop.at)
        via = tuple(carried(centre, offset) for offset in drop.via)
        return moving.Move(drop.key, to, via, drop.turn, self.double, level=level, near=drop.at)
