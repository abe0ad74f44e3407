"""Stands, and the formations that they are mustered in."""

import re
from dataclasses import KW_ONLY, replace
from typing import Annotated

from pydantic import Field

from kit.games.megablitz.ratings import AIRCRAFT, MOTORISED, Fate, Mobility, Order, Quality, Role, Side
from kit.play.checked import NotASwitch, Point, Title, checked
from kit.play.names import fold
from kit.play.objections import impossible

MOST_STANDS = 5_000

Points = Annotated[int, NotASwitch, Field(ge=0, le=99)]


@checked
class Stand:
    """A battalion, a regiment, a recce company or some aircraft, which is off the table if it has no `at`.

    Only a logistic stand holds `log` and `pol`. Any other draws on its formation's, or on the one named as `depot`.
    """

    name: Title
    role: Role = Role.COMBAT
    sp: Points = 1
    mobility: Mobility = Mobility.FOOT
    at: Point | None = None
    _: KW_ONLY
    quality: Quality = Quality.REGULAR
    log: Points = 0
    pol: Points = 0
    depot: str = ""
    amphibious: bool = False
    heavy: bool = False  # Heavy Recce
    vision_aids: bool = False

    # Kept by the game.
    side: Side = Side.BLUE
    formation: str = ""
    marker: str = ""  # what its enemy calls it: "Red 7"
    order: Order = Order.STATIC
    next_order: Order | None = None
    discovered: bool = False  # recce has found out its next order
    halted: bool = False  # it was left with no legal order
    lost: Points = 0  # SP below its starting strength
    nights: Annotated[int, Field(ge=0)] = 0  # without supply
    fate: Fate = Fate.FIGHTING

    def __post_init__(self) -> None:
        if (self.log or self.pol) and self.role is not Role.LOGISTIC:
            raise impossible("Stands", f"{self.name} is no logistic stand, so it can hold no LOG or POL.")
        if self.at and self.flies:
            raise impossible("Stands", f"{self.name} waits at a base off the table. Give it no place.")

    @property
    def flies(self) -> bool:
        """Whether it is an air stand."""
        return self.role in AIRCRAFT

    @property
    def motorised(self) -> bool:
        """Whether it needs POL."""
        return self.mobility in MOTORISED

    @property
    def vehicles(self) -> bool:
        """Whether its SP are vehicles, which those of combat and engineer stands in lorries or half-tracks are not."""
        if self.mobility in (Mobility.WHEELS, Mobility.HALF_TRACKS):
            return self.role not in (Role.COMBAT, Role.ENGINEER)
        return self.mobility not in (Mobility.FOOT, Mobility.WAGONS, Mobility.HORSE)

    @property
    def fighting(self) -> bool:
        """Whether it is still in the battle, on the table or off."""
        return self.fate is Fate.FIGHTING

    @property
    def on_table(self) -> bool:
        """Whether it is in the battle and has a place."""
        return self.fighting and self.at is not None

    @property
    def spot(self) -> Point:
        """Where it stands, which must be on the table."""
        if self.at is None or not self.fighting:
            where = "off the table" if self.fighting else f"out of the battle: {self.fate}"
            raise impossible("Stands", f"{self.name} is {where}.")
        return self.at

    def __repr__(self) -> str:
        return f"<Stand {self.name!r}: {self.side} {self.role}, {self.sp} SP>"


@checked
class Formation:
    """Stands that take orders together and share their supplies."""

    name: Title
    side: Side
    stands: Annotated[tuple[Stand, ...], Field(min_length=1, max_length=MOST_STANDS)]

    def __post_init__(self) -> None:
        for name in (self.name, *(stand.name for stand in self.stands)):
            if re.fullmatch(r"(blue|red)( air)? \d+", fold(name)):
                raise impossible("Names", f"{name!r} is how a stand is known to its enemy. Choose another name.")
        for stand in self.stands:
            if stand.role is Role.UNKNOWN or not stand.sp:
                raise impossible("Stands", f"{stand.name} needs a role and at least 1 SP.")
            if stand.sp + stand.lost > 99:
                raise impossible("Stands", f"{stand.name} would have over 99 SP at full strength.")

    def mustered(self) -> tuple[Stand, ...]:
        """Its stands, each marked with its side and formation."""
        return tuple(replace(stand, side=self.side, formation=self.name, marker="") for stand in self.stands)
