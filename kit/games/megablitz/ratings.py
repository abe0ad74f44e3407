"""The rule sheet's words, its sequence of play and its movement rates."""

from typing import NamedTuple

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


class Phase(Name):
    SET_UP = "set-up"
    REVEAL = "reveal orders"
    MOVEMENT = "movement"
    INTENTIONS = "state intentions"
    MISSIONS = "air missions"
    COUNTER_AIR = "counter air"
    AIR_COMBAT = "air combat"
    LANDINGS = "air landings"
    COMBAT = "combat"
    ENGINEERING = "engineering"
    CLOCK = "advance the clock"
    LOG = "consume log"
    POL = "consume pol"
    RESUPPLY = "resupply"
    SHORTAGES = "cut off and spent"
    MEDICAL = "medical recovery"
    REPAIR = "repairs"
    RECCE = "announce recce"
    COUNTER_RECCE = "counter-recce"
    RESOLVE_RECCE = "resolve recce"
    DISCOVERED = "discovered orders"
    NEW_HQ = "replace lost hq"
    AIR_RETURN = "return to base"
    ORDERS = "place new orders"

    @property
    def caption(self) -> str:
        """As the sheet numbers it.

        >>> Phase.LOG.caption
        '8.1 Consume LOG'
        """
        words = [word.upper() if word in ("log", "pol", "hq") else word for word in self.capitalize().split()]
        return " ".join([SEQUENCE.get(self, ""), *words]).strip()

    @property
    def heading(self) -> str:
        """Its caption in the log, where the steps of a move or of a night go together."""
        return "8 Overnight" if self.overnight else (Phase.MOVEMENT if self is Phase.INTENTIONS else self).caption

    @property
    def overnight(self) -> bool:
        return SEQUENCE.get(self, "").startswith("8")

    @property
    def following(self) -> "Phase":
        """The next in the sequence. Set-up leads to the orders for turn 1."""
        turn = list(SEQUENCE)
        return turn[(turn.index(self) + 1) % len(turn)] if self in SEQUENCE else Phase.ORDERS


SEQUENCE = {
    Phase.REVEAL: "1",
    Phase.MOVEMENT: "2",
    Phase.INTENTIONS: "2",
    Phase.MISSIONS: "3.1",
    Phase.COUNTER_AIR: "3.2",
    Phase.AIR_COMBAT: "3.3",
    Phase.LANDINGS: "4",
    Phase.COMBAT: "5",  # each fight runs through 5.1 to 5.6
    Phase.ENGINEERING: "6",
    Phase.CLOCK: "7",
    Phase.LOG: "8.1",
    Phase.POL: "8.2",
    Phase.RESUPPLY: "8.3",
    Phase.SHORTAGES: "8.4",
    Phase.MEDICAL: "8.5",
    Phase.REPAIR: "8.6",
    Phase.RECCE: "9.1",
    Phase.COUNTER_RECCE: "9.2",
    Phase.RESOLVE_RECCE: "9.3-9.5",
    Phase.DISCOVERED: "9.6",
    Phase.NEW_HQ: "10",
    Phase.AIR_RETURN: "11",
    Phase.ORDERS: "12",
}


# As printed. A pair is off road and on road; 0 is no move, and a dash is not allowed.
_PRINTED = {
    #               foot  horse tracks wheels recce  amphibian boat train
    Order.STATIC:  "0     0     0      0      0      -         -    -",
    Order.ATTACK:  "2     5     5/8    3/6    -      3         5    0",
    Order.MOBILE:  "3     5     5/10   5/10   8/16   -         5    20",
    Order.RETREAT: "5     10    10/15  15/20  20/40  3         5    40",
    Order.TRANSIT: "5     10    15/20  20/30  30/50  -         10   50",
}  # fmt: skip
_COLUMNS = {
    Mobility.FOOT: 0,
    Mobility.WAGONS: 0,
    Mobility.HORSE: 1,
    Mobility.TRACKS: 2,
    Mobility.HALF_TRACKS: 2,
    Mobility.WHEELS: 3,
    Mobility.LIGHT_RECCE: 4,
    Mobility.BOAT: 6,
    Mobility.TRAIN: 7,
}
_AMPHIBIANS = 5


class Rate(NamedTuple):
    """Kilometres a turn."""

    off_road: int
    on_road: int

    def __str__(self) -> str:
        if self.off_road == self.on_road:
            return f"{self.off_road} km"
        return f"{self.off_road} km, or {self.on_road} by road"


def _rate(printed: str) -> Rate | None:
    figures = printed.split("/")
    return None if printed == "-" else Rate(int(figures[0]), int(figures[-1]))


_RATES = {order: [_rate(cell) for cell in row.split()] for order, row in _PRINTED.items()}


def movement_rate(mobility: str, order: str) -> Rate | None:
    """Kilometres a turn, off road and on; None where the table has a dash.

    >>> movement_rate("tracks", "attack")
    Rate(off_road=5, on_road=8)
    """
    return _RATES[Order(order)][_COLUMNS[Mobility(mobility)]]


def swimming_rate(order: Order) -> Rate | None:
    """The rate of an amphibian in water."""
    return _RATES[order][_AMPHIBIANS]
