"""Which orders may follow which, for whom, and in what state of supply."""

from collections.abc import Iterator

from kit.games.megablitz.house_rules import USUAL, HouseRules
from kit.games.megablitz.rates import movement_rate
from kit.games.megablitz.ratings import Mobility, Order, Role, Supply
from kit.play.names import listed
from kit.play.objections import Objection

NEXT_ORDERS = {
    Order.STATIC: "SMAR-",
    Order.ATTACK: "-MART",
    Order.MOBILE: "SMART",
    Order.RETREAT: "---RT",
    Order.TRANSIT: "SMART",
}
SUPPLY_ORDERS = {
    Supply.NORMAL: "SMART",
    Supply.LOW: "S-ART",
    Supply.ISOLATED: "S-AR-",
    Supply.CUT_OFF: "S--R-",
    Supply.SPENT: "S--R-",
}
ATTACKERS = (Role.COMBAT, Role.RECCE, Role.LEVEL_BOMBER)
TRANSPORTS = (Role.TRANSPORT, Role.TRANSPORT_AIRCRAFT)


def allowed_orders(
    last: str,
    supply: str = "normal",
    *,
    role: str = "combat",
    mobility: str = "foot",
    rules: HouseRules | None = None,
) -> tuple[Order, ...]:
    """The orders that a stand may take next.

    >>> allowed_orders("attack", supply="low")
    ('attack', 'retreat', 'transit')
    """
    facts = Order(last), Supply(supply), Role(role), Mobility(mobility)
    return tuple(order for order in Order if not any(bars(order, *facts, rules or USUAL)))


def bars(
    order: Order, last: Order, supply: Supply, role: Role, mobility: Mobility, rules: HouseRules
) -> Iterator[Objection]:
    """Every reason why a stand may not take an order next."""
    rallies = rules.rally and last is Order.RETREAT and Order.TRANSIT.letter not in SUPPLY_ORDERS[supply]
    if order.letter not in NEXT_ORDERS[last] + "S" * rallies:
        yield Objection("Next orders", f"After {last.title()} comes only {spelt(NEXT_ORDERS[last])}.")
    if order is Order.ATTACK and role not in ATTACKERS:
        yield Objection("Available orders", "Only combat stands, recce stands and level bombers may Attack.")
    if order is Order.STATIC and role in TRANSPORTS:
        yield Objection("Available orders", "Transport may not be Static.")
    if movement_rate(mobility, order) is None:
        yield Objection("Movement rates", f"The table has no {order.title()} for a {mobility} stand.")
    if order.letter not in SUPPLY_ORDERS[supply]:
        yield Objection("Supply", f"A stand that is {supply.title()} may take only {spelt(SUPPLY_ORDERS[supply])}.")


def spelt(mask: str) -> str:
    return listed((order.title() for order in Order if order.letter in mask), "or")
