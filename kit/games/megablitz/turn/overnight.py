"""The night: using LOG and POL, resupply, shortages, surrender and recovery."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, replace

from kit.games.megablitz.ratings import STARVED, Fate, Phase, Role, Side, Supply
from kit.games.megablitz.state.stands import Points, Stand
from kit.games.megablitz.state.state import LogOrPol, Ration, State
from kit.games.megablitz.state.supply import depot_of, nightly, rations, reaches_rear, supply_state, trace
from kit.games.megablitz.turn.action import PhaseAction
from kit.play.checked import Title, checked
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.play.names import listed
from kit.play.objections import Objection, impossible

HEALERS = {Phase.MEDICAL: Role.MEDICAL, Phase.REPAIR: Role.REPAIR}


def consume(stock: LogOrPol, state: State, dice: Dice) -> State:
    """Steps 8.1 and 8.2. What can't be drawn is owed, and may yet come with the night's resupply."""
    state, unmet = _drawn(state, rations(state, stock) if nightly(state, stock) else ())
    for ration in unmet:
        state = state.told(f"{ration.formation} is short of {stock.upper()}.", state.stand(ration.stands[0]).side)
    return replace(state, arrears=(*state.arrears, *unmet))


def _drawn(state: State, owed: Iterable[Ration]) -> tuple[State, list[Ration]]:
    """The state once every ration is drawn that can be, and those that can't."""
    unmet = []
    left: dict[Side, dict[tuple[str, LogOrPol], int]] = defaultdict(dict)
    for ration in owed:
        depot, stock = state.named.get(ration.depot), ration.stock
        if depot and (rest := getattr(depot, stock) - nightly(state, stock)) >= 0:
            state = state.with_stands([changed(depot, **{stock: rest})])
            left[depot.side][depot.name, stock] = rest
        else:
            unmet.append(ration)
    for side, stocks in left.items():
        held = listed(f"{rest} {stock.upper()} at {name}" for (name, stock), rest in stocks.items())
        state = state.told(f"The night leaves {held}.", side)
    return state, unmet


@checked
class Resupply(PhaseAction):
    """Bring LOG and POL from off the table to a logistic stand, or to a formation's."""

    who: Title
    _: KW_ONLY
    log: Points = 0
    pol: Points = 0

    phases = (Phase.RESUPPLY,)
    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        depot = self._depot(state)
        if max(depot.log + self.log, depot.pol + self.pol) > 99:
            raise impossible("Resupply", f"{depot.name} can hold no more than 99 LOG and 99 POL.")
        if not reaches_rear(state, depot):
            edge = state.rules.edge(depot.side)
            message = f"{depot.name} has no open route to the {edge} edge, by which its supplies come (assumed)."
            yield Objection("Resupply", message, state.table.edge(edge))

    def apply(self, state: State, dice: Dice) -> State:
        depot = self._depot(state)
        depot = replace(depot, log=depot.log + self.log, pol=depot.pol + self.pol)
        return state.with_stands([depot]).told(f"{depot.name} now has {depot.log} LOG and {depot.pol} POL.", depot.side)

    def _depot(self, state: State) -> Stand:
        if depot := depot_of(state, state.group(self.who)[0]):
            return depot
        raise impossible("Resupply", f"{self.who} has no logistic stand on the table.")


def count_nights(state: State, dice: Dice) -> State:
    """Step 8.4: a stand whose needs are still unmet has gone another night without supply."""
    state, unmet = _drawn(state, state.arrears)
    unfed = {name for ration in unmet for name in ration.stands}
    altered: dict[tuple[str, int], list[Stand]] = {}
    for stand in state.on_table():
        if stand.name in unfed or stand.nights:
            nights = stand.nights + 1 if stand.name in unfed else 0
            altered.setdefault((stand.formation, min(nights, 2)), []).append(replace(stand, nights=nights))
    for (_, nights), stands in altered.items():
        news = supply_state(None, nights).title() if nights else "Supplied again"
        state = state.with_stands(stands).told(f"{news}: {listed(each.name for each in stands)}.", stands[0].side)
    return replace(state, arrears=())


@checked
class Surrender(PhaseAction):
    """Rule that a stand, or the Cut Off and Spent stands of a formation, have no prospect of resupply."""

    who: Title

    phases = (Phase.SHORTAGES,)
    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        if not any(stand.nights for stand in state.group(self.who)):
            yield Objection("Surrender", f"{self.who} is neither Cut Off nor Spent, so it fights on while it has SP.")

    def apply(self, state: State, dice: Dice) -> State:
        stands = [stand for stand in state.group(self.who) if stand.nights] or state.group(self.who)
        stands.sort(key=lambda stand: stand.marker)
        state = state.with_stands(replace(stand, fate=Fate.SURRENDERED) for stand in stands)
        return state.told(lambda name: f"Surrendered: {name(*stands)}.")


def patients(state: State, healer: Stand) -> list[Stand]:
    """The stands that a medical or repair stand may tend, the worst hurt first."""
    hurt = (stand for stand in state.on_table(healer.side) if stand.lost)
    return sorted((each for each in hurt if not any(_tending_faults(state, healer, each))), key=lambda each: -each.lost)


def idle_healers(state: State) -> list[Stand]:
    """The stands that could still restore SP in this step."""
    healers = (each for each in state.on_table() if each.role is HEALERS[state.phase] and each.marker not in state.busy)
    return [each for each in healers if state.rules.recovery and patients(state, each)]


def _tending_faults(state: State, healer: Stand, patient: Stand) -> Iterator[Objection]:
    if patient.vehicles != (healer.role is Role.REPAIR):
        yield Objection("Recovery", "Medical stands recover infantry SP, and repair stands vehicle SP.")
    lines = trace(state, healer.side)
    for stand in (healer, patient) if state.rules.recovery_needs_supply else ():
        if (supply := lines[stand.name].state) in (Supply.ISOLATED, *STARVED):
            yield Objection("Recovery", f"{stand.name} is {supply.title()}, and recovery needs supply (assumed).")


@checked
class Recover(PhaseAction):
    """Have a medical or repair stand restore SP to a stand; any that is left idle tends the worst hurt."""

    healer: Title
    patient: Title

    phases = tuple(HEALERS)
    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        healer, patient = state.present(self.healer), state.present(self.patient)
        if healer.role is not HEALERS[state.phase] or healer.side is not patient.side:
            raise impossible("Recovery", f"{healer.name} is no {HEALERS[state.phase]} stand of {patient.name}'s side.")
        if not patient.lost:
            raise impossible("Recovery", f"{patient.name} is at its starting strength.")
        if healer.marker in state.busy:
            yield Objection("Recovery", f"{healer.name} has done its work for tonight.")
        yield from _tending_faults(state, healer, patient)

    def apply(self, state: State, dice: Dice) -> State:
        healer, patient = state.stand(self.healer), state.stand(self.patient)
        sp = min(state.rules.recovery, patient.lost)
        state = state.with_stands([replace(patient, sp=patient.sp + sp, lost=patient.lost - sp)])
        line = f"{healer.name} restores {sp} SP to {patient.name}."
        return replace(state, busy=(*state.busy, healer.marker)).told(line, healer.side)


def tend_the_rest(state: State, dice: Dice) -> State:
    while healers := idle_healers(state):
        state = Recover(healers[0].name, patients(state, healers[0])[0].name).apply(state, dice)
    return state
