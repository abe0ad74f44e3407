"""The six Desert Hazards, and what each printed result does."""

from typing import NamedTuple

from kit.games.flames_of_war.ratings import Going, Screening, Sheltered
from kit.play.names import Name


class Hazard(Name):
    WADI = "wadi"
    ESCARPMENT = "escarpment"
    OASIS = "oasis"
    WRECKAGE = "wreckage"
    UNEVEN_GROUND = "uneven ground"
    VILLAGE = "village"


HAZARDS = frozenset(Hazard)


class Finding(Name):
    """What a hazard turns out to be."""

    FLOODING = "flooding"
    ROCKY_AND_RUTTED = "rocky and rutted"
    FLAT_AND_ROCKY = "flat and rocky"
    FLOOD_DAMAGE = "flood damage"
    NARROW_CUT = "narrow cut"
    NATIVE_TRACK = "native track"
    MINEFIELD = "minefield and wreckage"
    BATTLE_WRECKAGE = "battle wreckage"
    SCATTERED_WRECKAGE = "scattered wreckage"
    SALT_MARSH = "salt marsh"
    ROCKY_GROUND = "rocky ground"
    SOFT_SAND = "soft sand"
    FLAT_DESERT = "flat desert"
    DESTROYED = "destroyed"
    SALT_WATER = "salt water"
    FRESH_WATER = "fresh water"
    HOSTILE = "hostile"
    NEUTRAL = "neutral"
    FRIENDLY = "friendly"


class Lie(NamedTuple):
    """The lie of some land: what it does to the teams in it."""

    going: Going = Going.CROSS_COUNTRY
    conceals: Sheltered = Sheltered.NOBODY
    bulletproof: Sheltered = Sheltered.NOBODY
    foxholes: bool = True
    sight: Screening = Screening.CLEAR


class Effect(NamedTuple):
    """A row of a hazard's table. The lie is that of a wadi's floor, or of an escarpment's access."""

    hazard: Hazard
    lie: Lie = Lie()
    worth: int = 1
    mines: bool = False


_ALL, _STILL = Sheltered.ALL_TEAMS, Sheltered.STATIONARY_INFANTRY
_WATERING_HOLE = Lie(Going.VERY_DIFFICULT)

# fmt: off
EFFECTS = {
    Finding.FLOODING:           Effect(Hazard.WADI,          Lie(Going.VERY_DIFFICULT)),
    Finding.ROCKY_AND_RUTTED:   Effect(Hazard.WADI,          Lie(Going.DIFFICULT)),
    Finding.FLAT_AND_ROCKY:     Effect(Hazard.WADI,          Lie(Going.CROSS_COUNTRY)),
    Finding.FLOOD_DAMAGE:       Effect(Hazard.ESCARPMENT,    Lie(Going.IMPASSABLE)),
    Finding.NARROW_CUT:         Effect(Hazard.ESCARPMENT,    Lie(Going.VERY_DIFFICULT)),
    Finding.NATIVE_TRACK:       Effect(Hazard.ESCARPMENT,    Lie(Going.DIFFICULT)),
    Finding.MINEFIELD:          Effect(Hazard.WRECKAGE,      Lie(Going.VERY_DIFFICULT, _ALL), mines=True),
    Finding.BATTLE_WRECKAGE:    Effect(Hazard.WRECKAGE,      Lie(Going.DIFFICULT, _ALL)),
    Finding.SCATTERED_WRECKAGE: Effect(Hazard.WRECKAGE,      Lie(Going.CROSS_COUNTRY, _ALL)),
    Finding.SALT_MARSH:         Effect(Hazard.UNEVEN_GROUND, Lie(Going.VERY_DIFFICULT, foxholes=False)),
    Finding.ROCKY_GROUND:       Effect(Hazard.UNEVEN_GROUND, Lie(Going.VERY_DIFFICULT, _STILL, _STILL)),
    Finding.SOFT_SAND:          Effect(Hazard.UNEVEN_GROUND, Lie(Going.DIFFICULT, foxholes=False)),
    Finding.FLAT_DESERT:        Effect(Hazard.UNEVEN_GROUND, Lie(Going.ROAD)),
    Finding.DESTROYED:          Effect(Hazard.OASIS,         _WATERING_HOLE, worth=0),
    Finding.SALT_WATER:         Effect(Hazard.OASIS,         _WATERING_HOLE, worth=1),
    Finding.FRESH_WATER:        Effect(Hazard.OASIS,         _WATERING_HOLE, worth=2),
    Finding.HOSTILE:            Effect(Hazard.VILLAGE,       worth=0),
    Finding.NEUTRAL:            Effect(Hazard.VILLAGE,       worth=1),
    Finding.FRIENDLY:           Effect(Hazard.VILLAGE,       worth=1),
}
# fmt: on


def findings_of(hazard: str) -> list[Finding]:
    return [finding for finding, effect in EFFECTS.items() if effect.hazard == hazard]


def lie_in_words(lie: Lie) -> list[str]:
    words = [lie.going.title() + " Going" * lie.going.is_rough]
    words += [f"conceals {lie.conceals}"] * (lie.conceals is not Sheltered.NOBODY)
    words += [f"Bulletproof Cover for {lie.bulletproof}"] * (lie.bulletproof is not Sheltered.NOBODY)
    words += [f"sight: {lie.sight}"] * (lie.sight is not Screening.CLEAR)
    return words + ["no foxholes"] * (not lie.foxholes)


def effect_in_words(finding: Finding) -> str:
    """What a result means for play.

    >>> effect_in_words(Finding.SOFT_SAND)
    'Difficult Going; no foxholes.'
    """
    hazard, lie, worth, mines = EFFECTS[finding]
    if hazard in (Hazard.OASIS, Hazard.VILLAGE):
        return f"It counts as {('no hazard', 'one hazard', 'two hazards')[worth]}."
    part = {Hazard.WADI: "Its floor is ", Hazard.ESCARPMENT: "Its access is "}.get(hazard, "")
    on_foot = " except on foot" * (lie.going is Going.IMPASSABLE)
    return f"{part}{'; '.join(lie_in_words(lie) + ['a minefield'] * mines)}{on_foot}."
