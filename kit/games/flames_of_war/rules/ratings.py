"""The words that Flames of War rates troops and ground by."""

from kit.play.names import Name, fold


class Skill(Name):
    CONSCRIPT = "conscript"
    TRAINED = "trained"
    VETERAN = "veteran"


class Motivation(Name):
    RELUCTANT = "reluctant"
    CONFIDENT = "confident"
    FEARLESS = "fearless"


class Arm(Name):
    """What a team is, as far as terrain cares."""

    INFANTRY = "infantry"
    MAN_PACKED = "man-packed guns"
    GUN = "guns"
    CAVALRY = "cavalry"
    VEHICLE = "vehicles"


ON_FOOT = frozenset({Arm.INFANTRY, Arm.MAN_PACKED})
GARRISON_ARMS = ON_FOOT | {Arm.GUN}


class Mobility(Name):
    JEEP = "jeep"
    HALF_TRACKED = "half-tracked"
    WHEELED = "wheeled"
    SLOW_WHEELED = "slow wheeled"
    WAGON = "wagon"
    FULLY_TRACKED = "fully-tracked"
    LIGHT_TANK = "light tank"
    SLOW_TANK = "slow tank"
    VERY_SLOW_TANK = "very slow tank"
    CAVALRY = "cavalry"
    INFANTRY = "infantry"
    MAN_PACKED_GUN = "man-packed gun"
    LIGHT_GUN = "light gun"
    MEDIUM_GUN = "medium gun"
    HEAVY_GUN = "heavy gun"
    IMMOBILE_GUN = "immobile gun"

    @classmethod
    def _missing_(cls, value: object) -> "Mobility":
        return ON_UNIT_CARDS.get(fold(str(value)[:80])) or super()._missing_(value)

    @property
    def arm(self) -> Arm:
        return _ARMS.get(self, Arm.VEHICLE)


ON_UNIT_CARDS = {
    "man packed": Mobility.MAN_PACKED_GUN,
    "manpacked": Mobility.MAN_PACKED_GUN,
    "light": Mobility.LIGHT_GUN,
    "medium": Mobility.MEDIUM_GUN,
    "heavy": Mobility.HEAVY_GUN,
    "immobile": Mobility.IMMOBILE_GUN,
    "halftrack": Mobility.HALF_TRACKED,
    "half track": Mobility.HALF_TRACKED,
    "halftracked": Mobility.HALF_TRACKED,
    "standard tank": Mobility.FULLY_TRACKED,
}
TRACKED = frozenset({Mobility.FULLY_TRACKED, Mobility.LIGHT_TANK, Mobility.SLOW_TANK, Mobility.VERY_SLOW_TANK})
_ARMS = {
    Mobility.CAVALRY: Arm.CAVALRY,
    Mobility.INFANTRY: Arm.INFANTRY,
    Mobility.MAN_PACKED_GUN: Arm.MAN_PACKED,
    Mobility.LIGHT_GUN: Arm.GUN,
    Mobility.MEDIUM_GUN: Arm.GUN,
    Mobility.HEAVY_GUN: Arm.GUN,
    Mobility.IMMOBILE_GUN: Arm.GUN,
}


class Base(Name):
    """A base size, or a vehicle's footprint."""

    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"
    JEEP = "jeep"
    TRUCK = "truck"
    TANK = "tank"


class WeaponType(Name):
    """How a weapon's rate of fire holds up."""

    GUN = "gun"  # or a rifle: one die when it has moved
    MG = "mg"  # on a vehicle it fires on the move, and beside other weapons
    HEAVY_MG = "heavy mg"  # the same, and it has two dice when pinned
    SMG = "smg"  # always fires on the move
    BOMBARDMENT = "bombardment"  # fires under a template, and never directly


class Rank(Name):
    """What a team commands."""

    COMMAND = "command"  # its platoon
    COMPANY_COMMANDER = "company commander"


class Going(Name):
    """From best to worst."""

    ROAD = "road"
    CROSS_COUNTRY = "cross-country"
    DIFFICULT = "difficult"
    VERY_DIFFICULT = "very difficult"
    IMPASSABLE = "impassable"

    @property
    def is_rough(self) -> bool:
        return self in _ROUGH

    def or_worse(self, other: "Going") -> "Going":
        return other if _RANKS[other] > _RANKS[self] else self


_ROUGH = frozenset({Going.DIFFICULT, Going.VERY_DIFFICULT})
_RANKS = {going: rank for rank, going in enumerate(Going)}


class Sheltered(Name):
    """Who gets some terrain's Concealment or Bulletproof Cover."""

    NOBODY = "nobody"
    STATIONARY_INFANTRY = "stationary infantry"
    INFANTRY = "infantry"
    ALL_TEAMS = "all teams"


class Screening(Name):
    """What some terrain does to a line of sight."""

    CLEAR = "clear"
    CREST = "blocks across"  # but teams on it see and are seen
    THICKET = "seen into"  # a little way, and never right through
    VEIL = "conceals behind"
    WALL = "covers next to"  # against fire across it
    SOLID = "blocks"
    CLIFF = "hides vehicles behind"
    HOLLOW = "hides vehicles in"


class Speciality(Name):
    """Troops that the fort's rules single out."""

    MOUNTAINEERS = "mountaineers"
    PIONEERS = "pioneers"
    BUNKER_BUSTER = "bunker buster"


class Topic(Name):
    """What a test is counted under, when a game's luck is added up."""

    CHARTING = "charting"
    GOING = "going"
    HITTING = "hitting"
    FIREPOWER = "firepower"  # rolled in the target's name, but it is the enemy who wants it passed
    SAVES = "saves"
    RESERVES = "reserves"
    DIGGING = "digging"
    WALLS = "walls"
    MORALE = "morale"
