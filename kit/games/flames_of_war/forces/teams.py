"""Forces as they are listed before a game."""

from collections.abc import Iterable, KeysView
from dataclasses import KW_ONLY, replace
from functools import cached_property, lru_cache
from typing import Annotated

from pydantic import Field

from kit.games.flames_of_war.rules.ratings import Arm, Base, Mobility, Motivation, Skill, Weapon
from kit.play.checked import Title, checked
from kit.play.names import Name, fold, require_unique
from kit.play.objections import impossible

MOST_TEAMS = 40
MOST_PLATOONS = 40

Armour = Annotated[int, Field(ge=0, le=30)]

_USUAL_BASES = {
    Mobility.JEEP: Base.JEEP,
    Mobility.HALF_TRACKED: Base.TRUCK,
    Mobility.WHEELED: Base.TRUCK,
    Mobility.FULLY_TRACKED: Base.TANK,
    Mobility.LIGHT_TANK: Base.TANK,
    Mobility.MEDIUM_GUN: Base.LARGE,
    Mobility.HEAVY_GUN: Base.LARGE,
}
_USUAL_WEAPONS = {Arm.VEHICLE: Weapon.MG, Arm.MAN_PACKED: Weapon.HEAVY_MG, Arm.GUN: Weapon.GUN}


class ForceType(Name):
    RAIDING = "raiding"
    GARRISON = "garrison"
    OTHER = "other"


@checked
class Team:
    """A sort of team, whose `base` and `weapon` follow from its mobility unless given; no `armour` is None."""

    name: Title
    mobility: Mobility
    _: KW_ONLY
    base: Base | None = None
    armour: Armour | None = None
    top_armour: Armour = 0
    weapon: Weapon | None = None

    def __post_init__(self) -> None:
        if self.armour is not None and self.arm is not Arm.VEHICLE:
            raise impossible("Forces", f"{self.name} has armour, but is no vehicle. Leave its armour out.")

    @cached_property
    def arm(self) -> Arm:
        """Infantry, cavalry, man-packed gun, gun or vehicle."""
        return self.mobility.arm

    @cached_property
    def footprint(self) -> Base:
        """Its base, whether given or usual."""
        return self.base or _USUAL_BASES.get(self.mobility, Base.MEDIUM)

    @cached_property
    def armament(self) -> Weapon:
        """Its weapon, whether given or usual."""
        return self.weapon or _USUAL_WEAPONS.get(self.arm, Weapon.RIFLE)

    @cached_property
    def build(self) -> tuple[Mobility, Base, bool]:
        """All that the ground cares about."""
        return self.mobility, self.footprint, self.is_tank

    @cached_property
    def is_tank(self) -> bool:
        """Whether it is armoured, and fully-tracked or a light tank."""
        return self.armour is not None and self.mobility in (Mobility.FULLY_TRACKED, Mobility.LIGHT_TANK)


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
