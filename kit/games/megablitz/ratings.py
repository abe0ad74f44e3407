"""The rule sheet's words."""

from kit.play.names import Name


class Side(Name):
    BLUE = "blue"
    RED = "red"

    @property
    def enemy(self) -> "Side":
        return Side.RED if self is Side.BLUE else Side.BLUE


class Viewer(Name):
    """Who is looking. An onlooker sees only what stands on the table."""

    UMPIRE = "umpire"
    BLUE = "blue"
    RED = "red"
    ONLOOKER = "onlooker"

    def knows(self, side: Side) -> bool:
        """Whether this viewer is let into a side's secrets."""
        return self is Viewer.UMPIRE or self.value == side.value


class Role(Name):
    COMBAT = "combat"
    RECCE = "recce"
    HQ = "hq"
    LOGISTIC = "logistic"
    TRANSPORT = "transport"
    ENGINEER = "engineer"
    MEDICAL = "medical"
    REPAIR = "repair"
    FIGHTER = "fighter"
    GROUND_ATTACK = "ground attack"
    LEVEL_BOMBER = "level bomber"
    RECCE_AIRCRAFT = "recce aircraft"
    TRANSPORT_AIRCRAFT = "transport aircraft"
    UNKNOWN = "unknown"  # an enemy's stand, in a side's view


AIRCRAFT = (Role.FIGHTER, Role.GROUND_ATTACK, Role.LEVEL_BOMBER, Role.RECCE_AIRCRAFT, Role.TRANSPORT_AIRCRAFT)


class Mobility(Name):
    FOOT = "foot"
    WAGONS = "wagons"
    HORSE = "horse"
    TRACKS = "tracks"
    HALF_TRACKS = "half-tracks"
    WHEELS = "wheels"
    LIGHT_RECCE = "light recce"
    BOAT = "boat"
    TRAIN = "train"


MOTORISED = (Mobility.TRACKS, Mobility.HALF_TRACKS, Mobility.WHEELS, Mobility.LIGHT_RECCE)


class Quality(Name):
    VETERAN = "veteran"
    REGULAR = "regular"
    TRAINED = "trained"
    CONSCRIPT = "conscript"
    RAW = "raw"


class Order(Name):
    STATIC = "static"
    MOBILE = "mobile"
    ATTACK = "attack"
    RETREAT = "retreat"
    TRANSIT = "transit"

    @property
    def letter(self) -> str:
        return self[0].upper()


class Supply(Name):
    NORMAL = "normal"
    LOW = "low"
    ISOLATED = "isolated"
    CUT_OFF = "cut off"
    SPENT = "spent"


STARVED = (Supply.CUT_OFF, Supply.SPENT)


class Fate(Name):
    FIGHTING = "fighting"
    DESTROYED = "destroyed"
    SURRENDERED = "surrendered"


class Intention(Name):
    ADVANCE = "advance"
    STAND = "stand"
    FALL_BACK = "fall back"


class Mission(Name):
    AIR_RECCE = "air recce"
    CLOSE_SUPPORT = "close support"
    LEVEL_BOMBING = "level bombing"
    TRANSPORT = "transport"
    INTERDICTION = "air interdiction"
    COUNTER_AIR = "counter air"


class Job(Name):
    BRIDGE = "build a bridge"
    DEMOLITION = "blow a bridge"
    FIELDWORKS = "dig fieldworks"


class Season(Name):
    SPRING = "spring"
    SUMMER = "summer"
    AUTUMN = "autumn"
    WINTER = "winter"
