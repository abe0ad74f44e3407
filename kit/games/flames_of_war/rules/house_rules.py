"""The rulebook's values that the sheets lean on. Distances are inches, and footprints millimetres."""

import re
from functools import cache
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from kit.games.flames_of_war.rules.hazards import HAZARD_ROWS, Finding, GroundEffect, Hazard, findings_of
from kit.games.flames_of_war.rules.kinds import TerrainKinds
from kit.games.flames_of_war.rules.ratings import Going, Screening, Sheltered
from kit.play.checked import NotASwitch
from kit.play.dice import Die, at_least
from kit.play.house_rules import Rules, assumed, printed, published
from kit.play.names import Name, listed
from kit.play.objections import impossible
from kit.table.units import Measured, Unit


def _enterable(going: Going) -> Going:
    if going is Going.IMPASSABLE:
        raise ValueError("It should be a going that teams can move in")
    return going


Inches = Annotated[float, NotASwitch, Field(ge=0, le=1000), Measured("in")]
Millimetres = Annotated[float, NotASwitch, Field(ge=5, le=300), Measured("mm")]
Score = Annotated[int, NotASwitch, Field(ge=1, le=7)]
Passable = Annotated[Going, AfterValidator(_enterable)]
_SIX = Field(min_length=6, max_length=6)
Faces = Annotated[tuple[Finding, ...], _SIX]


LIGHT_TURN = 3  # the defender's, in which the first die is rolled for dawn or dusk
LIGHT_DIE = at_least(5)
SURE_DICE = 3  # for reserves, under `sure_reserves`


class Speeds(NamedTuple):
    road: Inches
    cross_country: Inches
    rough: Inches


class SkillScores(NamedTuple):
    conscript: Score
    trained: Score
    veteran: Score


class MotivationScores(NamedTuple):
    reluctant: Score
    confident: Score
    fearless: Score


class Distances(NamedTuple):
    conscript: Inches
    trained: Inches
    veteran: Inches


class Footprint(NamedTuple):
    width: Millimetres
    depth: Millimetres


class Firepower(NamedTuple):
    range: Inches
    rate_of_fire: Annotated[int, NotASwitch, Field(ge=1, le=12)]
    anti_tank: Annotated[int, NotASwitch, Field(ge=0, le=30)]
    firepower: Score


class Quarter(Name):
    NORTH_WEST = "north-west quarter"
    NORTH_EAST = "north-east quarter"
    SOUTH_EAST = "south-east quarter"
    SOUTH_WEST = "south-west quarter"
    ANY = "any quarter"


class Entry(Name):
    """Where a reserve comes on. The long edges are named by the side of the origin that they lie on."""

    NORTH_WEST = "north-west corner"
    NORTH_EAST = "north-east corner"
    SOUTH_EAST = "south-east corner"
    SOUTH_WEST = "south-west corner"
    FAR_EDGE = "far long edge"
    NEAR_EDGE = "near long edge"


class Major(NamedTuple):
    """For each kind of terrain that might be, whether it is too big to move out of the fort's way."""

    hill: bool = True
    river: bool = True
    wadi: bool = True
    escarpment: bool = True
    oasis: bool = True
    uneven_ground: bool = True
    wreckage: bool = False
    village: bool = False


def _faces(hazard: Hazard, *counts: int) -> tuple[Finding, ...]:
    """A hazard's findings in their printed order, each on so many faces."""
    rows = zip(findings_of(hazard), counts, strict=True)
    return assumed(tuple(f for f, count in rows for _ in range(count)), f"The {hazard} table's faces, 1 to 6")


_MOVE, _ALL = "Move on road, cross-country, and in rough going", Sheltered.ALL_TEAMS


class HouseRules(Rules):
    """The values of the core rules and of the missions, of which you give the ones that differ.

    >>> HouseRules(adjacent=0.25, fort_size=12)
    HouseRules(adjacent=0.25, fort_size=12.0)
    """

    skill_test: SkillScores = published(SkillScores(5, 4, 3), "Score to pass a Skill test")
    motivation_test: MotivationScores = published(MotivationScores(5, 4, 3), "Score to pass a Motivation test")
    command_tanks: Distances = published(Distances(4, 6, 8), "Command distance for tanks")
    command_others: Distances = published(Distances(2, 4, 6), "Command distance for other teams")

    move_jeep: Speeds = published(Speeds(16, 12, 4), _MOVE)
    move_half_tracked: Speeds = published(Speeds(16, 12, 4), _MOVE)
    move_wheeled: Speeds = published(Speeds(16, 8, 4), _MOVE)
    move_slow_wheeled: Speeds = assumed(Speeds(12, 8, 4), _MOVE)
    move_wagon: Speeds = assumed(Speeds(6, 6, 4), _MOVE)
    move_fully_tracked: Speeds = published(Speeds(12, 12, 8), _MOVE)
    move_light_tank: Speeds = assumed(Speeds(16, 16, 8), f"{_MOVE}; only the last is assumed")
    move_slow_tank: Speeds = assumed(Speeds(8, 8, 8), _MOVE)
    move_very_slow_tank: Speeds = assumed(Speeds(6, 6, 6), _MOVE)
    move_cavalry: Speeds = published(Speeds(10, 10, 10), _MOVE)
    move_infantry: Speeds = published(Speeds(6, 6, 6), _MOVE)
    move_man_packed_gun: Speeds = published(Speeds(6, 6, 6), _MOVE)
    move_light_gun: Speeds = published(Speeds(4, 4, 4), _MOVE)
    move_medium_gun: Speeds = published(Speeds(2, 2, 2), _MOVE)
    move_heavy_gun: Speeds = published(Speeds(2, 2, 2), _MOVE)
    move_immobile_gun: Speeds = published(Speeds(0, 0, 0), "An immobile gun moves only when towed")
    open_ground: Passable = assumed(Going.CROSS_COUNTRY, "The going of the bare table")
    night_move: Inches = assumed(8, "The longest move at night")

    double_factor: Annotated[float, NotASwitch, Field(ge=1, le=10)] = published(
        2, "At the Double multiplies a move by this"
    )
    double_clearance: Inches = assumed(8, "At the Double keeps further than this from the enemy")
    double_in_rough: bool = assumed(False, "At the Double is allowed in rough going")
    double_at_night: bool = assumed(False, "At the Double is allowed at night")
    double_when_pinned: bool = assumed(False, "At the Double is allowed when pinned")

    bog_check: Score = published(2, "Score not to bog in Difficult Going")
    night_bogging_twice: bool = published(True, "At night a Bogging Check that is passed is rolled again")
    guns_bog: bool = assumed(False, "Light, medium and heavy guns bog as vehicles do")
    infantry_bog: bool = assumed(False, "Infantry, cavalry and man-packed guns bog as vehicles do")
    save_infantry: Score = published(3, "Save of infantry and cavalry")
    save_soft: Score = published(5, "Save of guns and unarmoured vehicles")
    save_passengers: Score = published(5, "Save of a passenger or a towed gun whose vehicle is destroyed")
    mounting_reach: Inches = assumed(2, "A team this near a vehicle may get on, or be hitched to it")
    bailed_out_again: bool = published(True, "A vehicle that is bailed out again passes a Motivation test or is lost")
    mine_anti_tank: Annotated[int, NotASwitch, Field(ge=0, le=30)] = assumed(
        5, "A mine's Anti-tank, against top armour"
    )
    mine_firepower: Score = assumed(1, "A mine's Firepower")
    adjacent: Annotated[Inches, Field(ge=0.02)] = assumed(
        0.1, "A base this near a hazard, an enemy, or a fort's port, wall or door is next to it"
    )
    morale_at_half: bool = assumed(False, "Morale is tested at exactly half strength, as well as below it")

    to_hit: SkillScores = published(SkillScores(2, 3, 4), "Score to hit a target of each rating")
    long_range: Inches = published(16, "Beyond this a target is 1 harder to hit, and its armour 1 better (assumed)")
    sixes_always_hit: bool = assumed(False, "A 6 hits when 7 or more is needed")
    hits_to_pin: Annotated[int, NotASwitch, Field(ge=1, le=100)] = published(5, "Hits in one step that pin a platoon")
    pinned_fire_slowly: bool = published(True, "A pinned team rolls one die")
    pinned_heavy_mg: Annotated[int, NotASwitch, Field(ge=1, le=12)] = published(2, "The dice of a pinned heavy MG")
    pinned_defend_fully: bool = assumed(False, "A pinned team has its full rate of fire against a charge")
    pinned_hold_back: bool = published(True, "A pinned team may not move towards an enemy that it can see")
    armour_ignores_pinning: bool = published(True, "Armoured vehicles act as usual when their platoon is pinned")
    vehicle_mgs_fire_on_the_move: bool = published(True, "A vehicle's MG keeps its rate of fire when it has moved")
    slow_weapons_miss_moving: bool = assumed(True, "A weapon with rate of fire 1 is 1 harder to hit with after a move")
    double_dice: Annotated[int, NotASwitch, Field(ge=1, le=4)] = published(
        2, "Fire at a team At the Double multiplies its dice"
    )
    double_and_shoot: bool = assumed(False, "A team may shoot after moving At the Double")
    night_sight: Inches = assumed(4, "At night a platoon sees a die's score times this")
    ranging_tries: Annotated[int, NotASwitch, Field(ge=1, le=6)] = assumed(
        3, "A bombardment's tries to range in; each that fails makes it 1 harder to hit"
    )
    template: Annotated[Inches, Field(ge=1, le=24)] = assumed(6, "The side of the square that a bombardment covers")
    full_battery: Annotated[int, NotASwitch, Field(ge=1, le=40)] = assumed(
        3, "A bombardment by fewer weapons than this rolls each hit again"
    )
    charge_range: Inches = assumed(4, "Teams this near may charge, and must get further than this to break off")
    guns_charge: bool = published(False, "Guns may charge, man-packed ones too")
    soft_vehicles_charge: bool = assumed(False, "Unarmoured vehicles may charge")
    assault_reach: Inches = published(2, "A team this near an enemy strikes at it, unless a fort's wall is between")
    blows_hurt_vehicles: bool = assumed(True, "A blow destroys an unarmoured vehicle, and tests an armoured one's top")
    assault_anti_tank: Annotated[int, NotASwitch, Field(ge=0, le=30)] = assumed(2, "A blow's Anti-tank")
    assault_firepower: Score = assumed(1, "A blow's Firepower")
    unhit_strike_back: bool = published(True, "A platoon that took no hit counterattacks without a Motivation test")
    assaults_bog: bool = assumed(True, "Teams test for bogging and mines as they charge or break off")
    weapon_rifle: Firepower = assumed(Firepower(16, 1, 2, 6), "A rifle team")
    weapon_rifle_mg: Firepower = assumed(Firepower(16, 2, 2, 6), "A rifle/MG team")
    weapon_mg: Firepower = assumed(Firepower(16, 3, 2, 6), "An MG team, or a vehicle's MG")
    weapon_heavy_mg: Firepower = assumed(Firepower(24, 6, 2, 6), "A heavy MG")
    weapon_gun: Firepower = assumed(Firepower(24, 2, 6, 4), "A light gun, towed or in a tank")

    base_small: Footprint = assumed(Footprint(32, 25), "A small base, in mm")
    base_medium: Footprint = assumed(Footprint(50, 32), "A medium base, in mm")
    base_large: Footprint = assumed(Footprint(50, 65), "A large base, in mm")
    base_jeep: Footprint = assumed(Footprint(18, 34), "A jeep, in mm")
    base_truck: Footprint = assumed(Footprint(22, 52), "A truck or armoured car, in mm")
    base_tank: Footprint = assumed(Footprint(28, 58), "A tank, in mm")

    terrain_hill: GroundEffect = assumed(GroundEffect(sight=Screening.CREST), "What a hill does")
    terrain_river: GroundEffect = assumed(
        GroundEffect(Going.VERY_DIFFICULT), "What a river does, except where a road crosses"
    )
    terrain_building: GroundEffect = assumed(
        GroundEffect(Going.IMPASSABLE, _ALL, _ALL, sight=Screening.CREST),
        "What a building does; it is open to those on foot",
    )
    terrain_wall: GroundEffect = assumed(GroundEffect(Going.VERY_DIFFICULT, sight=Screening.WALL), "What a wall does")
    terrain_road: GroundEffect = assumed(GroundEffect(Going.ROAD), "What a road does")
    terrain_wood: GroundEffect = assumed(
        GroundEffect(Going.DIFFICULT, _ALL, sight=Screening.THICKET), "What a wood does"
    )
    terrain_palm_grove: GroundEffect = assumed(
        GroundEffect(Going.DIFFICULT, _ALL, sight=Screening.VEIL), "What a palm grove does"
    )
    terrain_crops: GroundEffect = assumed(GroundEffect(conceals=Sheltered.INFANTRY), "What crops do")
    terrain_soft_sand: GroundEffect = assumed(GroundEffect(Going.DIFFICULT, foxholes=False), "What soft sand does")
    own_terrain: TerrainKinds = assumed((), "Kinds of terrain of your own; the table designer's Kinds page edits them")
    wood_depth: Annotated[Inches, Field(ge=0.5)] = assumed(6, "How far sight reaches into a wood")
    wall_reach: Inches = assumed(1, "A team whose centre is this near a wall is next to it")

    faces_wadi: Faces = _faces(Hazard.WADI, 2, 2, 2)
    faces_escarpment: Faces = _faces(Hazard.ESCARPMENT, 2, 2, 2)
    faces_wreckage: Faces = _faces(Hazard.WRECKAGE, 2, 2, 2)
    faces_uneven_ground: Faces = _faces(Hazard.UNEVEN_GROUND, 1, 2, 2, 1)
    faces_oasis: Faces = _faces(Hazard.OASIS, 2, 3, 1)
    faces_village: Faces = _faces(Hazard.VILLAGE, 2, 2, 2)
    village_leeway: Annotated[int, NotASwitch, Field(ge=0, le=2)] = assumed(
        0, "A village may have this many buildings more or fewer than three"
    )
    gap_width: Annotated[Inches, Field(ge=0.5, le=12)] = assumed(2, "The least width of an access gap")

    ambush_in_open: Inches = assumed(16, "An ambush is sprung further than this from the enemy")
    ambush_in_cover: Inches = assumed(
        4, "In terrain that conceals, an ambush is sprung further than this from the enemy"
    )

    # The Desert Fort
    fort_size: Annotated[Inches, Field(le=100)] = printed(14, "The side of the fort; give your model's")
    tower_size: Inches = assumed(3, "The side of a fort's tower")
    wall_thickness: Inches = assumed(2, "The thickness of a fort's wall")
    door_width: Inches = assumed(2, "The width of a fort's door, and of the gap in a ruined wall")
    major_terrain: Major = assumed(
        Major(), "What moves for the fort only as a last resort; hills and rivers are printed"
    )
    edge_depth: Annotated[Inches, Field(ge=2)] = assumed(
        12, "The depth of a deployment area along a table edge, in a siege"
    )
    port_arc: Annotated[float, NotASwitch, Field(ge=10, le=180)] = assumed(180, "The degrees that a fort's port covers")
    man_packed_at_rifle_ports: bool = assumed(False, "Man-packed guns fire through rifle ports instead of gun ports")
    door_draws_fire: bool = assumed(False, "A team that tries to break down a fort's door first takes defensive fire")
    lying_low_inside: bool = assumed(
        True, "A team that kept to a fort's walls and held its fire is Concealed from inside too"
    )

    # Chart the Unknown
    chart_in_turn: bool = assumed(True, "Teams at a hazard try one by one, and those not needed keep their turn")
    chart_when_bogged: bool = assumed(False, "A bogged vehicle may try to chart")
    enter_uncharted: bool = assumed(False, "Teams may drive into an uncharted hazard, which then scores nothing")
    fort_garrison: bool = assumed(False, "The defender may start one platoon inside a fort on the table")
    faces_deployment: Annotated[tuple[Quarter, ...], _SIX] = assumed(
        (*Quarter, Quarter.ANY),
        "Random Deployment's faces; which of 1 to 4 is which quarter is the assumed part",
    )
    reserve_roll: Score = published(5, "Score on a reserve die to bring a platoon")
    sure_reserves: bool = published(False, "Three or more reserve dice always bring a platoon (third edition)")
    faces_entry: Annotated[tuple[Entry, ...], _SIX] = assumed(tuple(Entry), "Scattered Reserves' faces, 1 to 6")
    corner_reach: Annotated[Inches, Field(ge=4)] = assumed(16, "A reserve enters within this of its corner")
    entry_depth: Annotated[Inches, Field(ge=2)] = assumed(
        4, "Reserves form up this near the edge, as part of their move"
    )

    @model_validator(mode="after")
    def _fort_has_room(self) -> Self:
        tower, wall, door = self.tower_size, self.wall_thickness, self.door_width
        if not (0 < wall <= tower and door > 0 and self.fort_size >= 2 * tower + door + 2):
            needs = f'towers of {tower:g}", walls of {wall:g}" and a door of {door:g}"'
            raise impossible("The fort", f'A fort of {self.fort_size:g}" has no room for {needs}. Change one of them.')
        return self

    @model_validator(mode="after")
    def _faces_belong(self) -> Self:
        for hazard in Hazard:
            for finding in getattr(self, key_for("faces", hazard)):
                if HAZARD_ROWS[finding].hazard != hazard:
                    choices = listed(findings_of(hazard), "or")
                    raise impossible("House rules", f"'{finding}' is not on the {hazard} table. Use {choices}.")
        return self

    def options(self, key: str, present: Name) -> list[Name]:
        """The words that may stand in a setting where one stands now: for a hazard's face, that hazard's results."""
        if isinstance(present, Finding):
            return list(findings_of(HAZARD_ROWS[present].hazard))
        return super().options(key, present)

    def pins(self, hits: int) -> bool:
        """Whether so many hits in one step pin a platoon down."""
        return hits >= self.hits_to_pin

    def test(self, key: str, rating: str = "") -> Die[bool]:
        """The die for a score in these rules, or for one rating's score in a row of them."""
        score = getattr(self, key)
        return at_least(getattr(score, rating) if rating else score, self.note(key))


@cache
def key_for(family: str, word: str) -> str:
    """The house rule for one of a family of words.

    >>> key_for("move", "half-tracked")
    'move_half_tracked'
    """
    return re.sub("[-/ ]", "_", f"{family}_{word}")


TERRAIN = tuple(key[8:].replace("_", " ") for key in HouseRules.model_fields if key.startswith("terrain_"))
"""The kinds of terrain whose effect is a house rule by itself."""


def inch(unit: Unit) -> float:
    """One inch of rule distance, in a table's unit: 2.5 cm on a metric table, though a model's inch is 2.54."""
    return 1.0 if unit is Unit.INCH else 2.5


USUAL = HouseRules()
