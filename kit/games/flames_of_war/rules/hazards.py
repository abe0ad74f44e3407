"""The six Desert Hazards, and what each printed result does."""

from typing import NamedTuple

from kit.games.flames_of_war.rules.ratings import Going, Screening, Sheltered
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


class GroundEffect(NamedTuple):
    """What some ground does to the teams in it."""

    going: Going = Going.CROSS_COUNTRY
    conceals: Sheltered = Sheltered.NOBODY
    bulletproof: Sheltered = Sheltered.NOBODY
    foxholes: bool = True
    sight: Screening = Screening.CLEAR


class HazardRow(NamedTuple):
    """A row of a hazard's table. The effect is that of a wadi's floor, or of an escarpment's access."""

    hazard: Hazard
    effect: GroundEffect = GroundEffect()
    worth: int = 1
    mines: bool = False


_ALL, _STILL = Sheltered.ALL_TEAMS, Sheltered.STATIONARY_INFANTRY
_WATERING_HOLE = GroundEffect(Going.VERY_DIFFICULT)

# fmt: off
HAZARD_ROWS = {
    Finding.FLOODING:           HazardRow(Hazard.WADI,          GroundEffect(Going.VERY_DIFFICULT)),
    Finding.ROCKY_AND_RUTTED:   HazardRow(Hazard.WADI,          GroundEffect(Going.DIFFICULT)),
    Finding.FLAT_AND_ROCKY:     HazardRow(Hazard.WADI,          GroundEffect(Going.CROSS_COUNTRY)),
    Finding.FLOOD_DAMAGE:       HazardRow(Hazard.ESCARPMENT,    GroundEffect(Going.IMPASSABLE)),
    Finding.NARROW_CUT:         HazardRow(Hazard.ESCARPMENT,    GroundEffect(Going.VERY_DIFFICULT)),
    Finding.NATIVE_TRACK:       HazardRow(Hazard.ESCARPMENT,    GroundEffect(Going.DIFFICULT)),
    Finding.MINEFIELD:          HazardRow(Hazard.WRECKAGE,      GroundEffect(Going.VERY_DIFFICULT, _ALL), mines=True),
    Finding.BATTLE_WRECKAGE:    HazardRow(Hazard.WRECKAGE,      GroundEffect(Going.DIFFICULT, _ALL)),
    Finding.SCATTERED_WRECKAGE: HazardRow(Hazard.WRECKAGE,      GroundEffect(Going.CROSS_COUNTRY, _ALL)),
    Finding.SALT_MARSH:         HazardRow(Hazard.UNEVEN_GROUND, GroundEffect(Going.VERY_DIFFICULT, foxholes=False)),
    Finding.ROCKY_GROUND:       HazardRow(Hazard.UNEVEN_GROUND, GroundEffect(Going.VERY_DIFFICULT, _STILL, _STILL)),
    Finding.SOFT_SAND:          HazardRow(Hazard.UNEVEN_GROUND, GroundEffect(Going.DIFFICULT, foxholes=False)),
    Finding.FLAT_DESERT:        HazardRow(Hazard.UNEVEN_GROUND, GroundEffect(Going.ROAD)),
    Finding.DESTROYED:          HazardRow(Hazard.OASIS,         _WATERING_HOLE, worth=0),
    Finding.SALT_WATER:         HazardRow(Hazard.OASIS,         _WATERING_HOLE, worth=1),
    Finding.FRESH_WATER:        HazardRow(Hazard.OASIS,         _WATERING_HOLE, worth=2),
    Finding.HOSTILE:            HazardRow(Hazard.VILLAGE,       worth=0),
    Finding.NEUTRAL:            HazardRow(Hazard.VILLAGE,       worth=1),
    Finding.FRIENDLY:           HazardRow(Hazard.VILLAGE,       worth=1),
}
# fmt: on


def findings_of(hazard: str) -> list[Finding]:
    return [finding for finding, row in HAZARD_ROWS.items() if row.hazard == hazard]


def ground_in_words(effect: GroundEffect) -> list[str]:
    facts = {
        f"{effect.going.title()} Going" if effect.going.is_rough else effect.going.title(): True,
        f"conceals {effect.conceals}": effect.conceals is not Sheltered.NOBODY,
        f"Bulletproof Cover for {effect.bulletproof}": effect.bulletproof is not Sheltered.NOBODY,
        f"sight: {effect.sight}": effect.sight is not Screening.CLEAR,
        "no foxholes": not effect.foxholes,
    }
    return [words for words, holds in facts.items() if holds]


def effect_in_words(finding: Finding) -> str:
    """What a result means for play.

    >>> effect_in_words(Finding.SOFT_SAND)
    'Difficult Going; no foxholes.'
    """
    hazard, effect, worth, mines = HAZARD_ROWS[finding]
    if hazard in (Hazard.OASIS, Hazard.VILLAGE):
        return f"It counts as {('no hazard', 'one hazard', 'two hazards')[worth]}."
    part = {Hazard.WADI: "Its floor is ", Hazard.ESCARPMENT: "Its access is "}.get(hazard, "")
    on_foot = " except on foot" if effect.going is Going.IMPASSABLE else ""
    minefield = "; a minefield" if mines else ""
    return f"{part}{'; '.join(ground_in_words(effect))}{minefield}{on_foot}."
