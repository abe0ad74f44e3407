"""Where a unit can fire, with how many dice after terrain, and why not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import shapely

from kit.games.memoir.board import Board, unit_at
from kit.games.memoir.day import CLOSE_ASSAULT
from kit.games.memoir.house_rules import HouseRules, Symbol
from kit.games.memoir.pieces import Arm, Unit, threatens
from kit.games.memoir.state import State
from kit.play.dice import Dice
from kit.play.names import Name, counted, listed
from kit.play.objections import Objection
from kit.play.odds import Odds
from kit.table.geometry.hexes import Hex, distance, neighbours


class Hindrance(Name):
    """What may stand between a unit and a shot. Darkness comes last: it denies only what would be open by day."""

    TARGET = "target"
    RANGE = "range"
    SIGHT = "line of sight"
    CLOSE_ASSAULT = "close assault"
    TERRAIN = "terrain"
    DARKNESS = "darkness"


class FieldOfFire(NamedTuple):
    """A unit's `dice` at each hex that it can fire on, and at each that the `dark` denies; the `hidden` hexes."""

    dice: dict[Hex, int]
    dark: dict[Hex, int]
    hidden: list[Hex]


@dataclass(frozen=True)
class Firer:
    """A unit on a board, in some light."""

    unit: Unit
    board: Board
    rules: HouseRules
    visibility: int

    @classmethod
    def at(cls, state: State, at: Hex) -> "Firer":
        return cls(unit_at(state.board, at), state.board, state.rules, state.light.visibility)

    def dice_for_range(self, at: Hex) -> int:
        return dict(enumerate(self.rules.battle_dice(self.unit), 1)).get(distance(self.unit.at, at), 0)

    def reduction(self, at: Hex) -> tuple[int, str]:
        """The dice that terrain takes off an attack on a hex, and why. Only the largest reduction counts."""
        if self.unit.arm is Arm.ARTILLERY:
            return 0, ""
        on_foot, here = self.unit.arm is Arm.INFANTRY, self.board.kinds.get(self.unit.at, [])
        table = self.rules.infantry_loses if on_foot else self.rules.armour_loses
        level = ("hill", "mountain") if "mountain" in here else ("hill",) if "hill" in here else ()
        found = [(getattr(table, k, 0), f"the {k}") for k in self.board.kinds.get(at, ()) if k not in level]
        if "town" in here and not on_foot:
            found.append((self.rules.armour_in_town, "firing from a town"))
        return max(found, key=lambda each: each[0], default=(0, ""))

    def dice_at(self, at: Hex) -> int:
        return max(self.dice_for_range(at) - self.reduction(at)[0], 0)

    def shot(self, at: Hex) -> str:
        """Its dice at a hex, with their working."""
        (off, cause), dice = self.reduction(at), counted(self.dice_at(at), "die", "dice")
        return f"{dice} at {at} ({self.dice_for_range(at)}, less {off} for {cause})" if off else f"{dice} at {at}"

    def target(self, at: Hex) -> Unit | None:
        other = self.board.units.get(at)
        return other if other and threatens(other, self.unit) else None

    @property
    def needs_sight(self) -> bool:
        return self.unit.arm is not Arm.ARTILLERY or self.rules.artillery_needs_sight

    def blockers(self, at: Hex) -> list[Hex]:
        return self.board.sight(self.rules).blockers(self.unit.at, at) if self.needs_sight else []

    def hindrances(self, at: Hex) -> Iterator[Hindrance]:
        """Everything that forbids firing on a hex."""
        hexes, other = distance(self.unit.at, at), self.board.units.get(at)
        if other and (other.flies or other.side is self.unit.side):
            yield Hindrance.TARGET
        if not self.dice_for_range(at):
            yield Hindrance.RANGE
        if self.blockers(at):
            yield Hindrance.SIGHT
        if hexes > 1 and self._engaged_by:
            yield Hindrance.CLOSE_ASSAULT
        if self.dice_for_range(at) and not self.dice_at(at):
            yield Hindrance.TERRAIN
        if hexes > self.visibility:
            yield Hindrance.DARKNESS

    def field(self) -> FieldOfFire:
        field, reach = FieldOfFire({}, {}, []), len(self.rules.battle_dice(self.unit))
        for at in self.board.grid.hexes:
            match next(self.hindrances(at), None) if distance(self.unit.at, at) <= reach else Hindrance.RANGE:
                case None:
                    field.dice[at] = self.dice_at(at)
                case Hindrance.DARKNESS:
                    field.dark[at] = self.dice_at(at)
                case Hindrance.SIGHT:
                    field.hidden.append(at)
        return field

    def objections(self, at: Hex) -> list[Objection]:
        return [Objection(hindrance.capitalize(), *self._explain(hindrance, at)) for hindrance in self.hindrances(at)]

    def hits(self, at: Hex) -> Odds[int]:
        """The odds of the hits on the enemy in a hex, after terrain."""
        arm = self.board.units[at].arm
        scoring = {Symbol.GRENADE, getattr(self.rules.hit_by, str(arm), Symbol.GRENADE)}

        def hit(dice: Dice) -> int:
            return int(dice.roll("battle", str(self.unit), self.rules.die("faces")) in scoring)

        return sum([Odds.of(hit)] * self.dice_at(at), start=Odds({0: 1}))

    @cached_property
    def _engaged_by(self) -> list[Hex]:
        return [at for at in neighbours(self.unit.at) if self.rules.must_close_assault and self.target(at)]

    def _explain(self, hindrance: Hindrance, at: Hex) -> tuple[str, shapely.Geometry]:
        away = f"{at} is {counted(distance(self.unit.at, at), 'hex', 'hexes')} away"
        culprits = [at]
        match hindrance:
            case Hindrance.TARGET:
                message = f"The {self.board.units[at]} at {at} is no enemy ground unit."
            case Hindrance.RANGE:
                message = f"{away}, and the {self.unit} has no battle dice at that range."
            case Hindrance.SIGHT:
                culprits = self.blockers(at)
                things = listed(map(self.board.sight(self.rules).culprit, culprits))
                message = f"The line is blocked by {things}{self.rules.note('blocks_sight')}."
            case Hindrance.CLOSE_ASSAULT:
                culprits = self._engaged_by
                message = f"With an enemy next to it at {listed(culprits)}, the {self.unit} cannot fire further off."
            case Hindrance.TERRAIN:
                message = f"The {self.unit} has {self.shot(at)}."
            case Hindrance.DARKNESS:
                only = ": close assault only" if self.visibility <= CLOSE_ASSAULT else ""
                message = f"{away}, and visibility is {self.visibility}{only}."
        return message, shapely.MultiPolygon([self.board.grid.outline(each, 0.94) for each in culprits])
