"""Deploying, placing orders, plotting moves and stating intentions."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.megablitz.deeds import within
from kit.games.megablitz.desks.aim import Aim
from kit.games.megablitz.engineering import Task
from kit.games.megablitz.marching import Intend, opponents
from kit.games.megablitz.moves import Move, pace
from kit.games.megablitz.mustering import Deploy
from kit.games.megablitz.ordering import PlaceOrder, awaiting, menus, standing_order
from kit.games.megablitz.phases import Phase
from kit.games.megablitz.rates import movement_rate
from kit.games.megablitz.ratings import Intention, Job, Mobility, Order, Role, Side
from kit.games.megablitz.stands import Stand
from kit.play.names import listed
from kit.table.geometry.shapes import middle

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk


def fill_set_up(form: Form, desk: "BattleDesk") -> None:
    form.say("Drag stands to deploy them. Neither side sees the other until the battle starts.")
    _grip(form, desk)
    waiting = [each.name for each in desk.known.stands if not each.at and not each.flies]
    if waiting:
        form.say("A stand that stays off the table can be flown in.", "faint")
        with form.row():
            name = form.choice("", waiting)
            desk.aim_button(form, "Deploy it", Aim(f"Click where {name} goes.", partial(Deploy, name)))
    if desk.trusted:
        form.say("Edit musters your own stands.", "faint")


def _grip(form: Form, desk: "BattleDesk") -> None:
    def changed(grip: str) -> None:
        desk.together, desk.selected = grip == "Formations", ""

    form.toggles("grip", ["Drag stands", "Formations"], "Formations" if desk.together else "Drag stands", changed)


def fill_orders(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    menu = {name: each for side in Side if state.viewer.knows(side) for name, each in menus(state, side).items()}
    due = [state.stand(name) for name in menu if awaiting(state, name)]
    if not due:
        form.say("There are no orders to place.")
        return
    if state.phase is Phase.DISCOVERED:
        form.say("Recce has found these stands out. Their next orders are placed now, and shown to the enemy.")
    formations = list(dict.fromkeys(stand.formation for stand in due))
    names = [*formations * (state.phase is Phase.ORDERS), *(stand.name for stand in due)]
    who = desk.choose_stand(form, "For", names)
    stands = awaiting(state, who)
    barred = {order: [bar for each in stands for bar in menu[each.name][order]] for order in Order}
    barred = {order: bars for order, bars in barred.items() if all(menu[each.name][order] for each in stands)}
    for row in (list(Order)[:3], list(Order)[3:]):
        with form.row():
            for order in row:
                desk.action_button(form, order.title(), PlaceOrder(who, order), enabled=order not in barred)
    for order, bars in barred.items():
        form.say(f"No {order.title()}. {' '.join(dict.fromkeys(bar.message for bar in bars))}", "faint")
    if len(stands) == 1 and stands[0].role is Role.ENGINEER and state.phase is Phase.ORDERS:
        with form.row():
            job = form.choice("Job", Job)
            desk.aim_button(form, "Choose the site", Aim(f"Click where to {job}.", partial(Task, who, job)))

    def next_orders(formation: str) -> str:
        orders = Counter(standing_order(each, menu[each.name]) for each in due if each.formation == formation)
        return listed(f"{count} {order.title() if order else 'halted'}" for order, count in orders.most_common())

    form.table(((name, next_orders(name)) for name in formations), ("Formation", "Next turn"))
    form.say("Click a stand to order it alone. One with no new order keeps its old one, if it may.", "faint")
    form.say("Under a token, 4·S→A is 4 SP, Static now and Attack next.", "faint")


def fill_movement(form: Form, desk: "BattleDesk") -> None:
    stands = desk.chosen()
    _grip(form, desk)
    if warnings := desk.view.warnings():
        form.say("Supply warning", "strong")
        form.table([warning.message] for warning in warnings)
    if not stands:
        form.say("Click a stand to see its reach, and drag it to plot its move. Nothing moves until the umpire says.")
        return
    form.say(desk.selected, "strong")
    if len(stands) == 1:
        _fill_mover(form, desk, stands[0])
    if {stand.marker for stand in stands} & {plot.stand for plot in desk.known.plots}:
        desk.action_button(form, "Stay put", Move(desk.selected, middle(stand.spot for stand in stands)))


def _fill_mover(form: Form, desk: "BattleDesk", stand: Stand) -> None:
    state = desk.known
    rate = movement_rate(stand.mobility, stand.order) if pace(stand).fastest else "no move"
    form.say(f"{stand.mobility.capitalize()}, under {stand.order.title()}: {rate}.", "faint")
    for other in state.on_table(stand.side) if stand.mobility is Mobility.FOOT else ():
        if other.role is Role.TRANSPORT and other is not stand and within(state, stand.spot, other.spot, "contact"):
            board = partial(_board, desk, other.name)
            form.tick(f"Ride aboard {other.name}", desk.aboard == other.name, board)


def _board(desk: "BattleDesk", transport: str, riding: bool) -> None:
    desk.aboard = transport * riding


def fill_intentions(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    form.say("These moves would meet. Stands that advance go pro rata, until they are in contact.")
    intended = {plot.stand: plot.intention for plot in state.plots}
    for stand in state.on_table():
        if state.viewer.knows(stand.side) and (enemies := opponents(state, stand)):
            form.say(f"{stand.name}, meeting {listed(each.name for each in enemies)}", "strong")
            intention = intended.get(stand.marker, Intention.ADVANCE)
            form.toggles(stand.name, Intention, intention, partial(_intend, desk, stand.name))


def _intend(desk: "BattleDesk", name: str, intention: Intention) -> None:
    desk.do(Intend(name, intention))
