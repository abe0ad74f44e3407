"""Arranging troops that have just been set down."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, field, replace

from kit.games.flames_of_war.formations import Area
from kit.games.flames_of_war.moves import Destination
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls.garrison import manning, post_objections, settled
from kit.games.flames_of_war.walls.plan import Level
from kit.games.flames_of_war.walls.state import W, Walled
from kit.play.actions import Action
from kit.play.checked import Number, Point, checked
from kit.play.dice import Dice
from kit.play.names import listed
from kit.play.objections import Objection
from kit.table.geometry import carried, middle


def place_objections(state: Walled, stand: Stand, area: Area) -> Iterator[Objection]:
    """Why a team may not be deployed where it is."""
    yield from (replace(each, firm=True) for each in state.table.overhangs(stand.name, state.base(stand)))
    yield from area.objections(state, stand)
    yield from post_objections(state, stand)


@checked
class Deploy(Action[W]):
    """A team that comes down in a wall or tower is squared up in it, on the `level` given or else its present one."""

    who: str
    to: Destination | None = None
    _: KW_ONLY
    turn: Number = 0
    level: Level | None = None
    near: Point | None = field(default=None, repr=False)  # in the wall or tower that is named

    @abstractmethod
    def _area(self, state: W, stand: Stand) -> Area:
        """Where a team may be put."""

    def _deployed(self, state: W) -> W:
        teams = state.teams(self.who)
        level = self.level or state.level(teams[0])
        if isinstance(self.to, str):
            return state.posting(manning(state, teams, state.plan.section(self.to), level, self.near), level)
        centre = middle(stand.at for stand in teams)
        by = (self.to[0] - centre[0], self.to[1] - centre[1]) if self.to else (0, 0)
        put = [replace(s, at=carried(s.at, by, self.turn, centre), facing=(s.facing + self.turn) % 360) for s in teams]
        return state.posting(settled(state, put, level), level)

    def objections(self, state: W) -> Iterator[Objection]:
        area, after = self._area(state, state.teams(self.who)[0]), self._deployed(state)
        for stand in after.teams(self.who):
            yield from place_objections(after, stand, area)

    def apply(self, state: W, dice: Dice) -> W:
        return self._deployed(state)

    def describe(self, before: W, after: W) -> str:
        who, teams = before.spelling(self.who), after.teams(self.who)
        if any(after.post(stand).inside for stand in teams):
            return f"{who} takes post {listed(dict.fromkeys(f'({after.post(stand)})' for stand in teams))}."
        x, y = middle(stand.at for stand in teams)
        return f"{who} forms up at ({x:.1f}, {y:.1f})."
