"""The Play tab: a panel for each phase, with what the viewer can do in it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from kit.desk.form import Form
from kit.games.megablitz.desks.viewer import PendingClick, ViewerDesk
from kit.games.megablitz.ratings import Intention, Job, Mission, Mobility, Order, Phase, Role, Side, movement_rate
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import Sortie, within
from kit.games.megablitz.state.supply import lines_known, reaches_rear
from kit.games.megablitz.turn import air, recce
from kit.games.megablitz.turn.combat import Fight, TakeHits, able_to_take, odds_of
from kit.games.megablitz.turn.engineering import FinishWork, Task, under_way
from kit.games.megablitz.turn.movement import Intend, Move, opponents, pace
from kit.games.megablitz.turn.mustering import Deploy, ReplaceHQ
from kit.games.megablitz.turn.orders import PlaceOrder, awaiting, lost_hqs, menus, standing_order
from kit.games.megablitz.turn.overnight import Recover, Resupply, Surrender, idle_healers, patients
from kit.games.megablitz.turn.recce import Recce
from kit.games.megablitz.turn.sequence import PHASE_RULES, EndPhase
from kit.play.names import counted, listed
from kit.play.odds import per_cent
from kit.table.geometry.shapes import middle


def fill_set_up(form: Form, desk: ViewerDesk) -> None:
    form.say("Drag stands to deploy them. Neither side sees the other until the battle starts.")
    _fill_drag_choice(form, desk)
    waiting = [each.name for each in desk.known.stands if not each.at and not each.flies]
    if waiting:
        form.say("A stand that stays off the table can be flown in.", "faint")
        with form.row():
            name = form.choice("", waiting)
            desk.click_button(form, "Deploy it", PendingClick(f"Click where {name} goes.", partial(Deploy, name)))
    if desk.adjudicates:
        form.say("Edit musters your own stands.", "faint")


def _fill_drag_choice(form: Form, desk: ViewerDesk) -> None:
    def changed(grip: str) -> None:
        desk.together, desk.selected = grip == "Formations", ""

    form.toggles("grip", ["Drag stands", "Formations"], "Formations" if desk.together else "Drag stands", changed)


def fill_orders(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    menu = {name: each for side in Side if state.viewer.knows(side) for name, each in menus(state, side).items()}
    due = [state.stand(name) for name in menu if awaiting(state, name)]
    if not due:
        form.say("There are no orders to place.")
        return
    if state.phase is Phase.DISCOVERED:
        form.say("Recce has found these stands out. Their next orders are placed now, and shown to the enemy.")
    formations = list(dict.fromkeys(stand.formation for stand in due))
    names = (formations if state.phase is Phase.ORDERS else []) + [stand.name for stand in due]
    who = desk.choose_stand(form, "For", names)
    stands = awaiting(state, who)
    barred = {order: [bar for each in stands for bar in menu[each.name][order]] for order in Order}
    barred = {order: bars for order, bars in barred.items() if all(menu[each.name][order] for each in stands)}
    for order in form.in_rows(Order, 3):
        desk.action_button(form, order.title(), PlaceOrder(who, order), enabled=order not in barred)
    for order, bars in barred.items():
        form.say(f"No {order.title()}. {' '.join(dict.fromkeys(bar.message for bar in bars))}", "faint")
    if len(stands) == 1 and stands[0].role is Role.ENGINEER and state.phase is Phase.ORDERS:
        with form.row():
            job = form.choice("Job", Job)
            desk.click_button(form, "Choose the site", PendingClick(f"Click where to {job}.", partial(Task, who, job)))

    def next_orders(formation: str) -> str:
        orders = Counter(standing_order(each, menu[each.name]) for each in due if each.formation == formation)
        return listed(f"{count} {order.title() if order else 'halted'}" for order, count in orders.most_common())

    form.table(((name, next_orders(name)) for name in formations), ("Formation", "Next turn"))
    form.say("Click a stand to order it alone. One with no new order keeps its old one, if it may.", "faint")
    form.say("Under a token, 4·S→A is 4 SP, Static now and Attack next.", "faint")


def fill_movement(form: Form, desk: ViewerDesk) -> None:
    stands = desk.chosen()
    _fill_drag_choice(form, desk)
    if warnings := desk.view.warnings():
        form.say("Supply warning", "strong")
        form.table([warning.message] for warning in warnings)
    if not stands:
        form.say("Click a stand to see its reach, and drag it to plot its move. All move as the phase ends.")
        return
    form.say(desk.selected, "strong")
    if len(stands) == 1:
        _fill_mover(form, desk, stands[0])
    if {stand.marker for stand in stands} & {plot.stand for plot in desk.known.plots}:
        desk.action_button(form, "Stay put", Move(desk.selected, middle(stand.spot for stand in stands)))


def _fill_mover(form: Form, desk: ViewerDesk, stand: Stand) -> None:
    state = desk.known
    rate = movement_rate(stand.mobility, stand.order) if pace(stand).fastest else "no move"
    form.say(f"{stand.mobility.capitalize()}, under {stand.order.title()}: {rate}.", "faint")
    for other in state.on_table(stand.side) if stand.mobility is Mobility.FOOT else ():
        if other.role is Role.TRANSPORT and other is not stand and within(state, stand.spot, other.spot, "contact"):
            board = partial(_board, desk, other.name)
            form.tick(f"Ride aboard {other.name}", desk.aboard == other.name, board)


def _board(desk: ViewerDesk, transport: str, riding: bool) -> None:
    desk.aboard = transport if riding else ""


def fill_intentions(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    form.say("These moves would meet. Stands that advance go pro rata, until they are in contact.")
    intended = {plot.stand: plot.intention for plot in state.plots}
    for stand in state.on_table():
        if state.viewer.knows(stand.side) and (enemies := opponents(state, stand)):
            form.say(f"{stand.name}, meeting {listed(each.name for each in enemies)}", "strong")
            intention = intended.get(stand.marker, Intention.ADVANCE)
            form.toggles(stand.name, Intention, intention, partial(_intend, desk, stand.name))


def _intend(desk: ViewerDesk, name: str, intention: Intention) -> None:
    desk.do(Intend(name, intention))


def fill_missions(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    if not (ready := [stand.name for stand in air.at_base(state)]):
        form.say("There are no aircraft at base.")
        return
    form.say("Send out any aircraft that are to fly this turn.")
    aircraft = state.stand(form.choice("Aircraft", ready))
    mission = form.choice("Mission", (each for each in air.MISSIONS[aircraft.role] if each is not Mission.COUNTER_AIR))
    cargoes = [stand.name for stand in air.cargoes(state, aircraft) if mission is Mission.TRANSPORT]
    cargo = form.choice("For", cargoes) if cargoes else ""
    fly = partial(air.Fly, aircraft.name, mission, cargo=cargo)
    desk.click_button(form, "Choose the place", PendingClick(f"Click where {aircraft.name} flies {mission}.", fly))
    if cargo:
        form.say(f"It will {'fly LOG to' if state.stand(cargo).at else 'land'} {cargo}.", "faint")
    if mission is Mission.CLOSE_SUPPORT and state.rules.support_joins_nearest:
        form.say(f"It joins the combat nearest to that place, within {state.rules.air_reach:g} km.", "faint")
    if aircraft.role is Role.FIGHTER:
        form.say("Keep fighters at base to fly counter air in 3.2.", "faint")


def fill_counter_air(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    intercepts = [
        (air.Intercept(fighter.name, target.name), sortie.mission)
        for fighter in air.at_base(state)
        for sortie in air.pending(state)
        if fighter.role is Role.FIGHTER and (target := state.stand(sortie.aircraft)).side is not fighter.side
    ]
    form.say("Send fighters against the enemy's missions." if intercepts else "No fighter at base has a target.")
    for action, mission in intercepts:
        desk.action_button(form, f"{action.fighter} against {action.target} ({mission})", action)


def _dogfights(desk: ViewerDesk) -> list[Sortie]:
    return [sortie for sortie in air.dogfights(desk.known) if desk.owns(sortie.aircraft)]


def fill_air_combat(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    if not (due := _dogfights(desk)):
        form.say("You have no counter air to settle.")
        return
    fighter, target = state.stand(due[0].aircraft), state.stand(due[0].against)
    strength = f" ({target.sp} SP)" if desk.owns(target.name) else ""
    form.say(f"{fighter.name} ({fighter.sp} SP) against {target.name}{strength}", "strong")
    form.say("The sheet gives no dice for this. Enter the SP that each loses.", "faint")
    ours, theirs = desk.ask(form.number, fighter.name, 0), desk.ask(form.number, target.name, 0)
    driven_off = desk.ask(form.tick, f"{target.name} turns back", False)
    result = partial(air.AirCombat, fighter_losses=ours, target_losses=theirs, driven_off=driven_off)
    form.button("Enter the air combat", lambda: desk.do(result(fighter.name)), primary=True)


def fill_landings(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    if not (due := [each for each in air.pending(state, Mission.TRANSPORT) if desk.owns(each.aircraft)]):
        form.say("You have no landing to make.")
        return
    aircraft, cargo = state.stand(due[0].aircraft).name, state.stand(due[0].cargo)
    form.say(f"{aircraft}, with {'LOG for ' if cargo.at else ''}{cargo.name}", "strong")
    land = partial(air.Land, aircraft, losses=desk.ask(form.number, "LOG lost" if cargo.at else "SP lost", 0))
    with form.row():
        form.button("Land on the marker", lambda: desk.do(land()), primary=True)
        if not cargo.at:
            desk.click_button(form, "Scatter", PendingClick(f"Click where {cargo.name} comes down.", land))


def fill_strikes(form: Form, desk: ViewerDesk) -> None:
    """The first bombing or interdiction mission that has something to hit."""
    state = desk.known
    if strikes := [(sortie, enemy) for sortie, enemy in air.strikes(state) if desk.owns(sortie.aircraft)]:
        sortie = strikes[0][0]
        targets = [enemy.name for each, enemy in strikes if each == sortie]
        aircraft = state.stand(sortie.aircraft)
        form.say(f"{aircraft.name} ({aircraft.sp} SP): {sortie.mission}", "strong")
        target, losses = form.choice("Target", targets), desk.ask(form.number, "SP lost", 0)
        form.button("Enter the strike", lambda: desk.do(air.Strike(aircraft.name, target, losses=losses)), primary=True)


MOST_HITS_SHOWN = 5


def fill_combat(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    _fill_casualties(form, desk)
    if desk.adjudicates and _dogfights(desk):
        fill_air_combat(form, desk)
        return
    if desk.adjudicates:
        fill_strikes(form, desk)
    if not (suggested := desk.combat()):
        form.say("There are no more combats to fight.")
        return
    leads = {f"{fight.attackers[0]} against {fight.defenders[0]}": fight.attackers[0] for fight in desk.view.combats}
    shown = next(name for name, lead in leads.items() if lead == suggested.attackers[0])
    form.choice("Combat", leads, shown, lambda name: setattr(desk, "selected", leads[name]))
    attackers, defenders = (_fill_combatants(form, desk, stands) for stands in suggested.sides(state))
    if desk.ask(form.tick, "The other side starts it", False, f"{shown} reversed"):
        attackers, defenders = defenders, attackers
    if not attackers or not defenders:
        form.say("Tick a stand of each side.")
        return
    fight = Fight(attackers, defenders)
    for aircraft in (state.stand(sortie.aircraft) for sortie in fight.support(state)):
        adds = f", adding {aircraft.sp} SP" if state.viewer.knows(aircraft.side) else ""
        form.say(f"Close support for {aircraft.side.title()}: {aircraft.name}{adds}.")
    if desk.adjudicates and desk.owns(attackers[0]):
        desk.action_button(form, "Fight it", fight, primary=True)
    elif desk.adjudicates:
        form.say(f"{state.stand(attackers[0]).side.title()} starts this combat, when it has the laptop.", "strong")
    for side in (stands[0].side for stands in fight.sides(state) if state.viewer.knows(stands[0].side)):
        volleys = fight.volleys(state, side)
        odds, hits = odds_of(volleys), range(1, MOST_HITS_SHOWN + 1)
        form.say(f"{side.title()}: {'; '.join(map(str, volleys))}.")
        if any(odds):
            chances = [per_cent(odds.chance(least.__le__)) for least in hits]
            form.table([[f"{float(odds.mean()):.1f}", *chances]], ["Mean hits", *(f"{least}+" for least in hits)])
    form.say("The scores to hit are from a play aid, not the rule sheet. See Rules.", "faint")


def _fill_casualties(form: Form, desk: ViewerDesk) -> None:
    for due in desk.known.unshared_hits:
        if stands := able_to_take(desk.known, due):
            form.say(f"{stands[0].side.title()} has {counted(due.hits, 'hit')} to share out", "strong")
            for stand in stands:
                desk.action_button(form, f"A hit on {stand.name} ({stand.sp} SP)", TakeHits(stand.name))
    if desk.known.unshared_hits:
        form.say("Any left as the phase ends fall on the strongest.", "faint")


def _fill_combatants(form: Form, desk: ViewerDesk, stands: list[Stand]) -> tuple[str, ...]:
    """Those of one side that join in, with first the one whose order sets the score to hit them."""
    lines = lines_known(desk.known)

    def joins(stand: Stand) -> bool:
        line = lines.get(stand.name)
        facts = f"{stand.sp} SP, {stand.order.title()}, {line.state}" if line else stand.order.title()
        return desk.ask(form.tick, f"{stand.name}: {facts}", True, f"{stand.name} joins")

    joining = list(filter(joins, stands))
    names = [stand.name for stand in joining]
    if len({stand.order for stand in joining}) > 1:
        names.insert(0, form.choice(f"{stands[0].side.title()}'s lead", names))
    return tuple(dict.fromkeys(names))


def fill_engineering(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    form.say("The sheet gives no dice or times for this. A job that you leave goes on next turn.", "faint")
    for work in (each for each in under_way(state) if desk.owns(each.engineer)):
        name = state.stand(work.engineer).name
        form.say(f"{name} is to {work.job}, as ordered for turn {work.since}.", "strong")
        with form.row():
            desk.action_button(form, "It is finished", FinishWork(name))
            desk.action_button(form, "It has failed", FinishWork(name, failed=True))


def fill_resupply(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    depots = [stand for stand in state.on_table() if stand.role is Role.LOGISTIC]
    if state.arrears:
        form.say(f"Short tonight: {listed(f'{each.formation} ({each.stock.upper()})' for each in state.arrears)}.")
    if not depots:
        form.say("There is no logistic stand to resupply.")
        return
    empty = {ration.depot for ration in state.arrears}
    name = desk.choose_stand(
        form, "Bring to", sorted((each.name for each in depots), key=lambda name: name not in empty)
    )
    with form.row():
        log, pol = form.number("LOG", 1), form.number("POL", 0)
        form.button("Resupply", lambda: desk.do(Resupply(name, log=log, pol=pol)))
    rows = ((each.name, each.log, each.pol, "open" if reaches_rear(state, each) else "cut") for each in depots)
    form.table(rows, ("Logistic stand", "LOG", "POL", "Way back"))


def fill_shortages(form: Form, desk: ViewerDesk) -> None:
    hopeless = desk.view.may_surrender
    form.say("Stands that are Cut Off or Spent surrender if you rule that they have no prospect of resupply.")
    for formation, members in desk.known.formations.items():
        if short := [stand for stand in members if stand.on_table and stand.nights]:
            trapped = [stand.name for stand in short if stand.name in hopeless]
            form.say(f"{formation}: {counted(max(each.nights for each in short), 'night')} without supply", "strong")
            form.say(
                f"No open route for {listed(trapped)}." if trapped else "Supplies could still get through.", "faint"
            )
            who = form.choice("Who", [formation, *(stand.name for stand in short)])
            desk.action_button(form, f"{who} surrenders", Surrender(who))


def fill_recovery(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    form.say("Choose who is tended, or end the phase to tend the worst hurt.")
    for healer in idle_healers(state):
        hurt = {f"{each.name}, {each.lost} SP down": each.name for each in patients(state, healer)}
        form.say(healer.name, "strong")
        desk.action_button(form, "Tend", Recover(healer.name, hurt[form.choice("", hurt)]))


def fill_new_hq(form: Form, desk: ViewerDesk) -> None:
    form.say("A formation keeps its order until its HQ is replaced (assumed).")
    for hq in lost_hqs(desk.known):
        pending = PendingClick(f"Click where {hq.name} sets up.", partial(ReplaceHQ, hq.formation))
        desk.click_button(form, f"Replace {hq.name}", pending, primary=True)


RECCE_COLUMNS = ("", "Type", "Order", "±1", "ID", "SP", "Loss")
COUNTERS = {"unopposed": None} | {f"against counter-recce at {value:+}": value for value in range(2, -4, -1)}


def fill_recce(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    if not (scouts := [each.name for each in recce.scouts(state)]):
        form.say(f"No recce stand has an enemy within {state.rules.recce_range:g} km{state.rules.note('recce_range')}.")
        if state.rules.recce_bluff:
            form.say("The step waits so as not to betray that. Recce bluff, in Rules, turns this off.", "faint")
        return
    scout = form.choice("Recce", scouts)
    target = desk.choose_stand(form, "Target", [each.name for each in recce.in_view(state, state.stand(scout))])
    attempt = Recce(scout, target, aggressiveness=0).attempt(state)
    modifiers = recce.modifiers(state, attempt, state.attempts)
    form.say("Announce it, with this aggressiveness:", "faint")
    with form.row():
        for level in recce.levels(state):
            desk.action_button(form, f"+{level}", Recce(scout, target, aggressiveness=level))
    counter = None if state.stand(scout).flies else COUNTERS[form.choice("Odds", COUNTERS)]
    odds = {level: recce.chances(sum(modifiers.values()) + level, counter) for level in recce.levels(state)}
    form.table(([f"+{level}", *(per_cent(p) for p in row.values())] for level, row in odds.items()), RECCE_COLUMNS)
    form.say(f"Modifiers: {listed(f'{value:+} {cause}' for cause, value in modifiers.items()) or 'none'}.", "faint")


def fill_counter_recce(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    legal = recce.counters(state)
    form.say("A counter-recce's die comes off the scout's score." if legal else "No more counter-recce is possible.")
    for offer in legal:
        modifier = recce.counter_modifier(state, state.stand(offer.stand))
        desk.action_button(form, f"{offer.stand} counters {offer.scout}, at {modifier:+}", offer)


Panel = Callable[[Form, ViewerDesk], None]

FOR_THE_SIDES: dict[Phase, Panel] = {
    Phase.SET_UP: fill_set_up,
    Phase.ORDERS: fill_orders,
    Phase.DISCOVERED: fill_orders,
    Phase.MOVEMENT: fill_movement,
    Phase.INTENTIONS: fill_intentions,
    Phase.MISSIONS: fill_missions,
    Phase.COUNTER_AIR: fill_counter_air,
    Phase.COMBAT: fill_combat,
    Phase.RECCE: fill_recce,
    Phase.COUNTER_RECCE: fill_counter_recce,
}
FOR_THE_UMPIRE: dict[Phase, Panel] = {
    Phase.AIR_COMBAT: fill_air_combat,
    Phase.LANDINGS: fill_landings,
    Phase.ENGINEERING: fill_engineering,
    Phase.RESUPPLY: fill_resupply,
    Phase.SHORTAGES: fill_shortages,
    Phase.MEDICAL: fill_recovery,
    Phase.REPAIR: fill_recovery,
    Phase.NEW_HQ: fill_new_hq,
}
ENDINGS = {
    Phase.SET_UP: "Start the battle",
    Phase.ORDERS: "Reveal the orders",
    Phase.MOVEMENT: "Make the moves",
    Phase.INTENTIONS: "Make the moves",
    Phase.COUNTER_RECCE: "Roll for recce",
}


def fill_play(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    form.heading(state.caption)
    form.say(
        f"{desk.viewer.title()}'s view · {state.date}" + (" · poor weather" if state.poor_weather else ""), "faint"
    )
    if desk.one_sided:
        form.say("This save holds only what that view knows. Step through it with the slider under the map.")
        form.say("Play goes on in the umpire's game.", "faint")
        return
    if desk.trusted:
        with form.row():
            if state.phase in FOR_THE_SIDES:
                only_hits = bool(state.unshared_hits) and not desk.view.combats
                form.button(
                    "Pass the laptop", desk.draw_curtain, primary=only_hits, tip="Let each side do this in secret"
                )
            desk.action_button(form, ENDINGS.get(state.phase, "End the phase"), EndPhase(), primary=not unsettled(desk))
    else:
        form.button("Done: draw the curtain", desk.draw_curtain, primary=not (desk.adjudicates and unsettled(desk)))
    if panel := (FOR_THE_SIDES | FOR_THE_UMPIRE if desk.adjudicates else FOR_THE_SIDES).get(state.phase):
        panel(form, desk)
    else:
        form.say("This phase is the umpire's.")


def unsettled(desk: ViewerDesk) -> bool:
    """Whether there is a result to enter, so that ending the phase is not the next step."""
    state = desk.known
    if state.phase is Phase.COMBAT:
        return bool(desk.view.combats or air.dogfights(state) or air.strikes(state) or state.unshared_hits)
    return state.phase in (Phase.AIR_COMBAT, Phase.LANDINGS, Phase.NEW_HQ) and bool(
        PHASE_RULES[state.phase].waits(state)
    )
