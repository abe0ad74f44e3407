"""Weapons as stat lines, of which the five stock ones are only the first."""

from collections.abc import Callable, Iterable
from dataclasses import field
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules, key_for
from kit.games.flames_of_war.rules.ratings import WeaponType
from kit.play.checked import NotASwitch, Title, checked
from kit.play.names import choose
from kit.play.objections import impossible


@checked
class Weapon:
    """A stat line: `range` in inches, rate of fire, Anti-tank, and the score for a Firepower test.

    Its `type` is "gun", "mg", "heavy mg", "smg" or "bombardment". Unless you say, a rate of fire of 0 is a
    bombardment, and one of 3 or more with Anti-tank up to 2 is a machine-gun of the sort that its figures suggest.

    >>> Weapon("Vickers", 24, 6, 2, 6).type, Weapon("2 pdr", range=24, rof=2, anti_tank=7, firepower=4).type
    ('heavy mg', 'gun')
    """

    name: Title
    range: Annotated[float, NotASwitch, Field(ge=0, le=1000)]
    rof: Annotated[int, NotASwitch, Field(ge=0, le=12)]
    anti_tank: Annotated[int, NotASwitch, Field(ge=0, le=30)]
    firepower: Annotated[int, NotASwitch, Field(ge=1, le=7)]
    type: WeaponType = field(default=None, kw_only=True)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        object.__setattr__(self, "type", self.type or usual_type(self.range, self.rof, self.anti_tank))
        if not (self.rof or self.bombards):
            raise impossible("Weapons", f"{self.name} has no rate of fire. Give it one, or make it a bombardment.")

    @cached_property
    def bombards(self) -> bool:
        return self.type is WeaponType.BOMBARDMENT

    @cached_property
    def is_machine_gun(self) -> bool:
        return self.type in (WeaponType.MG, WeaponType.HEAVY_MG)

    def __hash__(self) -> int:
        return hash(self.name)


def usual_type(reach: float, rof: int, anti_tank: int) -> WeaponType:
    if rof < 3 or anti_tank > 2:
        return WeaponType.GUN if rof else WeaponType.BOMBARDMENT
    return WeaponType.HEAVY_MG if rof > 3 else WeaponType.SMG if reach <= 4 else WeaponType.MG


STOCK_WEAPONS = {
    name: Weapon(name, *getattr(USUAL, key_for("weapon", name)))
    for name in ("rifle", "rifle/mg", "mg", "heavy mg", "gun")
}
UNARMED = "unarmed"


def house_rule_for(weapon: Weapon) -> str:
    """The house rule that may correct a stock weapon's figures; empty for a player's own."""
    return key_for("weapon", weapon.name) if STOCK_WEAPONS.get(weapon.name) == weapon else ""


def under(rules: HouseRules, weapon: Weapon) -> Weapon:
    """A weapon as some house rules have it."""
    key = house_rule_for(weapon)
    return Weapon(weapon.name, *getattr(rules, key), type=weapon.type) if key else weapon


class Armament(NamedTuple):
    """A team's direct-fire weapons as the house rules have them, each with any note that its figures are assumed."""

    weapons: tuple[tuple[Weapon, str], ...]
    inches: float  # the longest range


def armament_under(rules: HouseRules, weapons: Iterable[Weapon]) -> Armament:
    ruled = []
    for weapon in weapons:
        key = house_rule_for(weapon)
        ruled.append((under(rules, weapon), key and rules.note(key)))
    return Armament(tuple(ruled), max((weapon.range for weapon, _ in ruled), default=0))


def weapon_name(weapon: Weapon) -> str:
    return weapon.name.replace("mg", "MG") if weapon.name in STOCK_WEAPONS else weapon.name


def weapons_from(given: Any) -> Any:
    """Weapons, or stock ones by name."""
    if not isinstance(given, list | tuple):
        given = [given]
    named = (
        choose(each, [*STOCK_WEAPONS, UNARMED], "stock weapon") if isinstance(each, str) else each for each in given
    )
    return [STOCK_WEAPONS[each] if isinstance(each, str) else each for each in named if each != UNARMED]


def stat_line(weapon: Weapon, show: Callable[[float], str]) -> str:
    """A weapon's figures as a unit card gives them; `show` writes a distance in inches."""
    rate = "bombardment" if weapon.bombards else f"ROF {weapon.rof}"
    sort = {WeaponType.MG: ", MG", WeaponType.HEAVY_MG: ", heavy MG", WeaponType.SMG: ", SMG"}.get(weapon.type, "")
    firepower = f"{weapon.firepower}+" if weapon.firepower < 6 else weapon.firepower
    return f"{show(weapon.range)}, {rate}, AT {weapon.anti_tank}, FP {firepower}{sort}"
