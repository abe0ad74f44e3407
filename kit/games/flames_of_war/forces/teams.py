"""Forces as they are listed before a game: teams, platoons and their cards."""

from collections import Counter
from collections.abc import Callable, Iterable, KeysView
from dataclasses import KW_ONLY, InitVar, replace
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Annotated

from pydantic import BeforeValidator, Field

from kit.games.flames_of_war.forces.weapons import (
    UNARMED,
    Weapon,
    house_rule_for,
    stat_line,
    under,
    weapon_name,
    weapons_from,
)
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import TRACKED, Arm, Base, Mobility, Motivation, Rank, Skill
from kit.play.checked import Title, checked
from kit.play.names import Name, fold, require_unique
from kit.play.objections import impossible

MOST_TEAMS = 40
MOST_PLATOONS = 40
MOST_WEAPONS = 12

Armour = Annotated[int, Field(ge=0, le=30)]

_USUAL_BASES = {
    Mobility.JEEP: Base.JEEP,
    **dict.fromkeys([Mobility.HALF_TRACKED, Mobility.WHEELED, Mobility.SLOW_WHEELED, Mobility.WAGON], Base.TRUCK),
    **dict.fromkeys(TRACKED, Base.TANK),
    **dict.fromkeys([Mobility.MEDIUM_GUN, Mobility.HEAVY_GUN, Mobility.IMMOBILE_GUN], Base.LARGE),
}
_USUAL_WEAPONS = {Arm.VEHICLE: "mg", Arm.MAN_PACKED: "heavy mg", Arm.GUN: "gun"}


class ForceType(Name):
    RAIDING = "raiding"
    GARRISON = "garrison"
    OTHER = "other"


@checked
class Team:
    """A sort of team. Its `base` and `weapons` follow from its mobility unless given; `weapon` is short for just one.

    No `armour` is None, and `side_armour` is the same as the front unless given. A transport `carries` so many teams,
    and one that `tows` takes a gun as well. `rank` is "command" or "company commander".
    """

    name: Title
    mobility: Mobility
    _: KW_ONLY
    base: Base | None = None
    armour: Armour | None = None
    side_armour: Armour | None = None
    top_armour: Armour = 0
    weapon: InitVar[Weapon | str | None] = None
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=MOST_WEAPONS), BeforeValidator(weapons_from)] = None  # type: ignore[assignment]
    carries: Annotated[int, Field(ge=0, le=20)] = 0
    tows: bool = False
    shield: bool = False
    portee: bool = False
    recce: bool = False
    rank: Rank | None = None

    def __post_init__(self, weapon: Weapon | str | None) -> None:
        if weapon is not None or self.weapons is None:
            usual = UNARMED if self.is_transport else _USUAL_WEAPONS.get(self.arm, "rifle")
            object.__setattr__(self, "weapons", tuple(weapons_from(usual if weapon is None else weapon)))
        if self.armour is None and self.side_armour is not None:
            raise impossible("Forces", f"{self.name} has side armour, but none in front. Give its armour too.")
        if self.arm is not Arm.VEHICLE:
            faults = {
                "has armour": self.armour is not None,
                "is a transport": self.is_transport,
                "is a portee": self.portee,
            }
            for fault in (fault for fault, found in faults.items() if found):
                raise impossible(
                    "Forces", f"{self.name} {fault}, but is no vehicle. Leave that out, or change its mobility."
                )

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def is_transport(self) -> bool:
        return bool(self.carries or self.tows)

    @cached_property
    def direct_weapons(self) -> tuple[Weapon, ...]:
        """Those that fire at what the team sees."""
        return tuple(each for each in self.weapons if not each.bombards)

    def armour_from(self, front: bool) -> int | None:
        return self.armour if front or self.side_armour is None else self.side_armour

    @cached_property
    def arm(self) -> Arm:
        """Infantry, cavalry, man-packed gun, gun or vehicle."""
        return self.mobility.arm

    @cached_property
    def footprint(self) -> Base:
        """Its base, whether given or usual."""
        return self.base or _USUAL_BASES.get(self.mobility, Base.MEDIUM)

    @cached_property
    def build(self) -> tuple[Mobility, Base, bool]:
        """All that the ground cares about."""
        return self.mobility, self.footprint, self.is_tank

    @cached_property
    def is_tank(self) -> bool:
        """Whether it is armoured and fully-tracked."""
        return self.armour is not None and self.mobility in TRACKED


@checked
class Platoon:
    """Teams that fight together, or `independent` ones that are listed as a platoon but don't count as one.

    >>> Platoon("T Patrol", [Team("Chevrolet", "wheeled")] * 3, skill="Veteran").team_names
    ('T Patrol 1', 'T Patrol 2', 'T Patrol 3')
    """

    name: Title
    teams: Annotated[tuple[Team, ...], Field(min_length=1, max_length=MOST_TEAMS)]
    points: Annotated[int, Field(ge=0, le=100_000)] = 0
    skill: Skill = Skill.TRAINED
    motivation: Motivation = Motivation.CONFIDENT
    _: KW_ONLY
    independent: bool = False

    @cached_property
    def team_names(self) -> tuple[str, ...]:
        """What its teams are called on the table; a lone team goes by the platoon's name."""
        if len(self.teams) == 1:
            return (self.name,)
        return tuple(f"{self.name} {number}" for number in range(1, len(self.teams) + 1))

    @property
    def sorts(self) -> list[tuple[Team, int]]:
        """Each run of like teams, with its length."""
        return [(team, len(list(run))) for team, run in groupby(self.teams)]

    @property
    def names(self) -> KeysView[str]:
        """Every name that it takes up."""
        return dict.fromkeys([self.name, *self.team_names]).keys()


@checked
class Force:
    """One player's platoons and Independent teams."""

    name: Title
    platoons: Annotated[tuple[Platoon, ...], Field(max_length=MOST_PLATOONS)] = ()
    type: ForceType = ForceType.OTHER

    def __post_init__(self) -> None:
        require_unique(names_in([self]), "platoons or teams")

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def points(self) -> int:
        """Its platoons' points, added up."""
        return sum(platoon.points for platoon in self.platoons)


def names_in(forces: Iterable[Force]) -> list[str]:
    """Every name that their platoons and teams take up."""
    return [name for force in forces for platoon in force.platoons for name in platoon.names]


@lru_cache(maxsize=16)
def told_apart(forces: tuple[Force, Force]) -> tuple[Force, Force]:
    """Two forces as they are known in play, where a platoon whose name is taken in the other has its force's too.

    >>> one, other = (Force(name, [Platoon("HQ", [Team("Jeep", "jeep")])]) for name in ("LRDG", "Sahariana"))
    >>> [force.platoons[0].name for force in told_apart((one, other))]
    ['HQ (LRDG)', 'HQ (Sahariana)']
    """

    def marked(force: Force, other: Force, player: int) -> Force:
        taken = set(map(fold, names_in([other])))
        mark = f"player {player}" if fold(force.name[:20]) == fold(other.name[:20]) else force.name[:20].strip()
        platoons = tuple(
            each if taken.isdisjoint(map(fold, each.names)) else replace(each, name=f"{each.name[:54]} ({mark})")
            for each in force.platoons
        )
        return force if platoons == force.platoons else replace(force, platoons=platoons)

    apart = marked(forces[0], forces[1], 1), marked(forces[1], forces[0], 2)
    require_unique(names_in(apart), "platoons or teams")
    return apart


def build_in_words(team: Team) -> str:
    """All of a team's card but its weapons."""
    facts = {
        team.mobility: True,
        f"armour {team.armour}/{team.armour_from(front=False)}/{team.top_armour}": team.armour is not None,
        f"carries {team.carries}": team.carries,
        "tows": team.tows,
        "gun shield": team.shield,
        "portee": team.portee,
        "recce": team.recce,
        "command team" if team.rank is Rank.COMMAND else "company commander": team.rank,
        UNARMED: not team.weapons,
    }
    return ", ".join(words for words, holds in facts.items() if holds)


def card_lines(team: Team, rules: HouseRules, show: Callable[[float], str]) -> list[str]:
    """A team's card, with the standing of any figures that are the kit's own."""
    lines = [build_in_words(team)]
    for weapon, count in Counter(team.weapons).items():
        name = f"{count} × {weapon_name(weapon)}" if count > 1 else weapon_name(weapon)
        note = rules.note(key) if (key := house_rule_for(weapon)) else ""
        lines.append(f"{name}: {stat_line(under(rules, weapon), show)}{note}")
    return lines
