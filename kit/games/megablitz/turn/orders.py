"""Orders: which may follow which, placing them in secret, and turning them over."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from kit.games.megablitz.house_rules import USUAL, HouseRules
from kit.games.megablitz.ratings import Mobility, Order, Phase, Role, Side, Supply, movement_rate
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import State
from kit.games.megablitz.state.supply import trace
from kit.games.megablitz.turn.action import PhaseAction, called
from kit.play.checked import Title, checked
from kit.play.dice import Dice
from kit.play.house_rules import rules_or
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
    return tuple(order for order in Order if not any(bars(order, *facts, rules_or(rules, USUAL))))


def bars(
    order: Order, last: Order, supply: Supply, role: Role, mobility: Mobility, rules: HouseRules
) -> Iterator[Objection]:
    """Every reason why a stand may not take an order next."""
    rallies = rules.rally and last is Order.RETREAT and Order.TRANSIT.letter not in SUPPLY_ORDERS[supply]
    if order.letter not in NEXT_ORDERS[last] + ("S" if rallies else ""):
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


Menu = dict[Order, list[Objection]]
"""Each order, with the reasons why it is barred."""

_FALLBACKS = (Order.STATIC, Order.MOBILE, Order.RETREAT)


def lost_hqs(state: State) -> list[Stand]:
    """A lost HQ for each formation that has stands on the table and no other HQ."""
    lost = []
    for members in state.formations.values():
        hqs = [stand for stand in members if stand.role is Role.HQ]
        if hqs and not any(hq.fighting for hq in hqs) and any(stand.on_table for stand in members):
            lost.append(hqs[-1])
    return lost


def menus(state: State, side: Side) -> dict[str, Menu]:
    """What each of a side's stands may be ordered to do next, by name."""
    leaderless = {hq.formation for hq in lost_hqs(state)}

    def reasons(stand: Stand, order: Order) -> Iterator[Objection]:
        last = stand.order if state.turn else Order.MOBILE  # any order may be the first
        yield from bars(order, last, lines[stand.name].state, stand.role, stand.mobility, state.rules)
        if stand.formation in leaderless and order is not stand.order:
            yield Objection("Lost HQ", f"{stand.formation} keeps its order until its HQ is replaced (assumed).")
        if stand.discovered and state.phase is not Phase.DISCOVERED and order is not stand.next_order:
            yield Objection("Discovered orders", "An order that recce has found out can't be changed.")

    lines = trace(state, side)
    return {each.name: {order: list(reasons(each, order)) for order in Order} for each in state.on_table(side)}


def standing_order(stand: Stand, menu: Menu) -> Order | None:
    """What a stand will do if it is told nothing more; None if it has no legal order."""
    return stand.next_order or next((order for order in (stand.order, *_FALLBACKS) if not menu[order]), None)


def awaiting(state: State, who: str) -> list[Stand]:
    """Those of a stand or formation whose orders are placed in this phase."""
    return [stand for stand in state.group(who) if stand.discovered or state.phase is not Phase.DISCOVERED]


@checked
class PlaceOrder(PhaseAction):
    """Give a stand its next order, face down, or give it to every stand of a formation that may take it."""

    who: Title
    order: Order

    phases = (Phase.DISCOVERED, Phase.ORDERS)

    def _faults(self, state: State) -> Iterator[Objection]:
        stands = awaiting(state, self.who)
        if not stands:
            message = f"Recce has not found out {self.who}, whose order waits for phase 12."
            yield Objection("Sequence of play", message, firm=True)
        elif not self._takers(state):
            menu = menus(state, stands[0].side)
            for each in dict.fromkeys(bar for stand in stands for bar in menu[stand.name][self.order]):
                yield replace(each, message=f"{self.who} may not take {self.order.title()}. {each.message}")

    def apply(self, state: State, dice: Dice) -> State:
        stands = awaiting(state, self.who)
        takers = self._takers(state) or stands
        others = [stand.name for stand in stands if stand not in takers]
        line = f"{called(stands)}: {self.order.title()}" + (f", but for {listed(others)}" if others else "") + "."
        return state.with_stands(replace(each, next_order=self.order) for each in takers).told(line, takers[0].side)

    def _takers(self, state: State) -> list[Stand]:
        stands = awaiting(state, self.who)
        menu = menus(state, stands[0].side)
        return [stand for stand in stands if not menu[stand.name][self.order]]


def reveal_orders(state: State, dice: Dice) -> State:
    """Start a turn, with every stand under the order placed for it."""
    state = replace(state, turn=state.turn + 1)
    for side in Side:
        menu = menus(state, side)
        orders = {stand: standing_order(stand, menu[stand.name]) for stand in state.on_table(side)}
        state = state.with_stands(
            replace(stand, order=order or stand.order, halted=not order, next_order=None, discovered=False)
            for stand, order in orders.items()
        )
        counts = Counter(stand.order for stand in state.on_table(side))
        shown = listed(f"{counts[order]} {order.title()}" for order in Order if counts[order])
        state = state.told(f"{side.title()} reveals {shown or 'no orders'}.")
    return state


def reveal_discovered(state: State, dice: Dice) -> State:
    """Show the next order of each stand that recce found out, and add it to the reports."""
    for stand in (each for each in state.on_table() if each.discovered):
        order = standing_order(stand, menus(state, stand.side)[stand.name])
        shown = order or stand.order
        reports = tuple(
            replace(each, order=shown) if (each.target, each.turn) == (stand.marker, state.turn) else each
            for each in state.reports
        )
        state = _shown(replace(state.with_stands([replace(stand, next_order=shown)]), reports=reports), stand, shown)
    return state


def _shown(state: State, stand: Stand, order: Order) -> State:
    return state.told(lambda name: f"{name(stand)} shows its next order: {order.title()}.")
