"""A battle under the Day Cycle, and the dial alone for a game on the players' own board."""

from collections.abc import Mapping
from fractions import Fraction

from kit.draw.scene import Pictured, Scene
from kit.games.memoir.actions import AirCheck, EndTurn, Losses, Medal, Move, Place, Remove, Rotate, SetTime, air_dice
from kit.games.memoir.board import Board, example_board, unit_at
from kit.games.memoir.day import Light, day_of, survival
from kit.games.memoir.drawing import battle_scene, tracker_scene
from kit.games.memoir.fire import FieldOfFire, Firer
from kit.games.memoir.house_rules import HouseRules
from kit.games.memoir.odds import Firepower, Forecast
from kit.games.memoir.state import Medals, State
from kit.play.game import Game
from kit.play.objections import Illegal, Objection, impossible
from kit.play.odds import Odds
from kit.table.geometry.hexes import Hex


class Battle(Game[State], Pictured):
    """A board, by default an empty one, and the token that sets its light.

    The `cycle` is "fixed" or "random", or "night" or "reversed" for the official night rules. It begins at the time
    of day `start`, and `lengths` gives turns by name: {"afternoon": 3, "night": 1}.
    """

    kind = "memoir"
    state_type = State
    actions = (EndTurn, SetTime, Place, Move, Rotate, Remove, Losses, AirCheck)

    def __init__(
        self,
        board: Board | None = None,
        *,
        cycle: str = "fixed",
        start: str | None = None,
        lengths: Mapping[str, int] | None = None,
        rules: HouseRules | None = None,
        seed: int = 1,
    ) -> None:
        if not isinstance(board, Board | None):
            raise impossible("Battle", f"{board!r:.60} is not a board. Open a file with memoir.read_scenario(path).")
        day = day_of(cycle, lengths, rules)
        super().__init__(State(board or Board(), day.rules, day.cycle, day.start(start)), seed)

    @property
    def board(self) -> Board:
        """The board as it stands."""
        return self.state.board

    @property
    def light(self) -> Light:
        """What holds now."""
        return self.state.light

    @property
    def medals(self) -> Medals:
        """The medals that the `allies` and the `axis` have won for units and planes."""
        return self.state.medals

    def field_of_fire(self, at: Hex) -> FieldOfFire:
        """The hexes that a unit can fire on now, with its dice after terrain, and those that darkness denies it."""
        return Firer.at(self.state, at).field()

    def check_fire(self, at: Hex, target: Hex) -> list[Objection]:
        """Why a unit can't fire on a hex now; empty if it can."""
        return Firer.at(self.state, at).objections(self.board.grid.require(target))

    def fire_odds(self, at: Hex, target: Hex) -> Odds[int]:
        """The odds of a unit's hits on the enemy in a hex, after terrain."""
        if objections := self.check_fire(at, target):
            raise Illegal(*objections)
        return Firer.at(self.state, at).hits(unit_at(self.board, target).at)

    def air_risk(self, at: Hex | None = None, *, terrain: int = 0, enemies: int | None = None) -> Fraction:
        """The chance that an `AirCheck` would down a plane now."""
        check = AirCheck(at, terrain=terrain, enemies=enemies)
        if objections := self.objections(check):
            raise Illegal(*objections)
        return 1 - survival(air_dice(check, self.state).total(), self.state.rules)

    def forecast(self, turns: int = 12) -> Forecast:
        """The odds of the light on so many coming turns."""
        return Forecast(self.state.day, self.state.token, self.state.turn, turns)

    def firepower(self) -> Firepower:
        """Each side's firepower at each visibility, with the units where they stand."""
        return Firepower(self.board, self.state.day)

    def tracker(self) -> Scene:
        """A picture of the chart, its token and what holds now."""
        return tracker_scene(self.state)

    def scene(self, at: Hex | None = None, target: Hex | None = None) -> Scene:
        """A picture of the board; with a unit's hex, of its field of fire, and with a `target` of the line there."""
        firer = None if at is None else Firer.at(self.state, at)
        return battle_scene(self.state, firer, None if target is None else self.board.grid.require(target))


def example(seed: int = 1, *, rules: HouseRules | None = None) -> Battle:
    """Last Light, a scenario of the kit's own, in the Afternoon of its first turn."""
    return Battle(example_board(), rules=rules, seed=seed)


class Dial(Game[State], Pictured):
    """A game with no board. It takes `EndTurn`, `SetTime`, `AirCheck` and `Medal`."""

    kind = "memoir.dial"
    state_type = State
    actions = (EndTurn, SetTime, AirCheck, Medal)

    def scene(self) -> Scene:
        """A picture of the chart, its token and what holds now."""
        return tracker_scene(self.state)


def scorekeeper(
    *,
    cycle: str = "fixed",
    start: str | None = None,
    lengths: Mapping[str, int] | None = None,
    rules: HouseRules | None = None,
    seed: int = 1,
) -> Dial:
    """The Day Cycle's dial, for a game on your own board. The arguments are those of a `Battle`."""
    day = day_of(cycle, lengths, rules)
    return Dial(State(Board(), day.rules, day.cycle, day.start(start)), seed)
