"""What a battle's desk knows of the troops: picking teams, and turning a drop into an order."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import dist
from typing import TypeVar

import numpy as np
import shapely

from kit.desk.desk import Desk, Setting
from kit.desk.live_map import Gesture
from kit.desk.uploads import NEW_KIND
from kit.draw.marks import Mark
from kit.games.flames_of_war.battle.state import Phase
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.combat.shooting import Bombard
from kit.games.flames_of_war.desks.force_editor import ForceEditor
from kit.games.flames_of_war.desks.solo import Solo
from kit.games.flames_of_war.drawing.overlays import TEMPLATE, lines_from, nearest_enemies, reach_of
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.movement.deployment import Deploy
from kit.games.flames_of_war.movement.limits import OVERLAP
from kit.games.flames_of_war.movement.move import Move, movers
from kit.games.flames_of_war.movement.walls import DOOR
from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.rules.ratings import ON_FOOT
from kit.games.flames_of_war.scenarios.forces import Muster
from kit.games.flames_of_war.scenarios.fort_placing import PlaceFort
from kit.games.flames_of_war.terrain.fort import Level
from kit.games.flames_of_war.terrain.kinds import kind_names
from kit.play.checked import Point
from kit.table.geometry import paths
from kit.table.geometry.shapes import carried, middle
from kit.table.table import Side

G = TypeVar("G", bound=Battle)
FURTHEST_BACK = 8  # inches, by which a drop may be cut short


class BattleDesk(Desk[G]):
    opens = ("table",)

    # How the next gesture is meant, and what is shown, as set in the panel.
    together_in_set_up = Setting(True)
    together_in_play = Setting(True)
    double = False
    seeing = False
    level = Level.BATTLEMENTS
    target = ""
    kind: str = Hazard.WADI  # of the next piece to be placed
    scale = 1.0
    adding = False
    any_facing = True  # for the fort
    angle = 0.0
    pending = PlaceFort()

    def __init__(self, game: G | None = None) -> None:
        self.editor = ForceEditor()
        super().__init__(game)
        self.files.terrain_kinds = [*kind_names(self.game.state.rules), NEW_KIND]

    @property
    def together(self) -> bool:
        """Whether the mouse picks up whole platoons."""
        return self.together_in_play if self.game.state.turn else self.together_in_set_up

    @together.setter
    def together(self, together: bool) -> None:
        setattr(self, "together_in_play" if self.game.state.turn else "together_in_set_up", together)

    def muster(self, side: Side, force: Force) -> object:
        """Give a side another force. The old one's type may have decided who attacks, so that stays."""
        state = self.game.state
        return self.do(Muster(2 if state.player(side) else 1, replace(force, type=state.force(side).type)))

    @cached_property
    def solo(self) -> Solo:
        return Solo(self.game, self.tray, self._autosave.path.with_suffix(".opponent"))

    def is_deploying(self, stand: Stand) -> bool:
        return bool(self.game.state.command(stand.platoon).area)

    def chosen_teams(self) -> list[Stand]:
        """The selected team, or those of the selected platoon."""
        return [stand for stand in self.game.state.on_table() if self.selected in (stand.name, stand.platoon)]

    def _enemies(self) -> list[Stand]:
        state = self.game.state
        return state.on_table(state.side.enemy) if state.phase in (Phase.SHOOTING, Phase.ASSAULT) else []

    def chosen_target(self) -> Stand | None:
        return next((stand for stand in self._enemies() if stand.name == self.target), None)

    def on_click(self, click: Gesture) -> None:
        """In the Shooting and Assault steps an enemy is picked as the target, and the selection stays."""
        enemy = next((stand for stand in self._enemies() if click.key in (stand.name, stand.platoon)), None)
        self.selected, self.target = (self.selected, enemy.name) if enemy else (click.key, "")

    def _level_for(self, teams: list[Stand]) -> Level:
        """The chosen level; but teams that may be on no battlements, such as big guns, go in below."""
        return self.level if all(stand.team.arm in ON_FOOT for stand in teams) else Level.GROUND

    def shading(self) -> Iterator[Mark]:
        """Where the selected teams can get to, or their lines of fire."""
        state, teams, target = self.game.state, self.chosen_teams(), self.chosen_target()
        reach = not self.seeing or self.game.mission.fort
        if (aim := self.bombardment(teams)) and not self.game.objections(aim):
            yield Mark(aim.template(state), TEMPLATE)
        if teams and reach:
            yield from reach_of(state, teams, self._level_for(teams), self.double)
        if teams and (target or not reach or (state.phase is Phase.SHOOTING and teams[0].side is state.side)):
            yield from lines_from(state, teams[0], [target] if target else nearest_enemies(state, teams))

    def bombardment(self, teams: list[Stand]) -> Bombard | None:
        """What the selected teams would fire at the chosen target, or else at the nearest that they can."""
        state, target = self.game.state, self.chosen_target()
        if state.phase is not Phase.SHOOTING or not any(weapon.bombards for s in teams for weapon in s.team.weapons):
            return None
        names = [target.name] if target else [each.platoon for each in nearest_enemies(state, teams)]
        aims = [Bombard(teams[0].platoon, name).resolved(state) for name in names if teams[0].side is state.side]
        return next((aim for aim in aims if not self.game.objections(aim)), aims[0] if aims else None)

    def stacked(self) -> list[Stand]:
        """The teams that are over or under the target, or else the selected teams, on a fort's other level."""
        state, target = self.game.state, self.chosen_target()
        chosen = [target] if target else self.chosen_teams()
        others = (each for each in state.on_table() if each not in chosen and state.post(each).section)
        return [
            each
            for each in others
            if any(state.level(s) is not state.level(each) and not state.gap(s, each) for s in chosen)
        ]

    def pick(self, stand: Stand) -> None:
        """Choose one team as a click on it would, and bring its level to the top."""
        self.level = self.game.state.level(stand)
        self.on_click(Gesture("click", stand.name))

    def order(self, drop: Gesture) -> Deploy | Move:
        """A drop on another team stops short of it, if there is room a little way back."""
        asked = self._order(drop)
        if {each.rule for each in self.game.objections(asked)} != {OVERLAP}:
            return asked
        start, inch = drop.via[-1] if drop.via else (0, 0), self.game.state.inch
        for back in np.arange(inch / 4, min(dist(start, drop.by), FURTHEST_BACK * inch), inch / 4).tolist():
            by = paths.cut((drop.by, start), back)[-1]
            at = drop.at and carried(drop.at, (by[0] - drop.by[0], by[1] - drop.by[1]))
            if not self.game.objections(shorter := self._order(replace(drop, by=by, at=at))):
                return shorter
        return asked

    def _order(self, drop: Gesture) -> Deploy | Move:
        """A drop on a wall or tower mans it, or from outside pulls up at its foot: by hand that takes a pixel's aim."""
        state = self.game.state
        deploying = self.is_deploying(state.teams(drop.key)[0])
        teams = state.teams(drop.key) if deploying else movers(state, drop.key)
        centre = middle(stand.at for stand in teams)
        to: Point | str = carried(centre, drop.by)
        level = near = None
        if state.fort and drop.at:  # keys and the handle keep a team's level
            level, near = self._level_for(teams), drop.at
            if not state.plan.holds(centre) and shapely.contains_xy(state.plan.door, *near):
                to = to if deploying else DOOR
            elif section := state.plan.section_at(near, level):
                to = section.name
        if deploying:
            return Deploy(drop.key, to, turn=drop.turn or 0, level=level, near=near)
        via = tuple(carried(centre, offset) for offset in drop.via)
        return Move(drop.key, to, via=via, turn=drop.turn, double=self.double, level=level, near=near)
