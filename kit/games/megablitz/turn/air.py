"""Air missions. The sheet prints no dice for the air war, so the umpire enters each result."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, replace

from kit.games.megablitz.ratings import Mission, Phase, Role
from kit.games.megablitz.state.stands import Points, Stand
from kit.games.megablitz.state.state import Sortie, State, place, require_on_table, within
from kit.games.megablitz.turn.action import PhaseAction, too_far, with_losses
from kit.games.megablitz.turn.mustering import footing_faults, marked
from kit.play.checked import Point, Title, checked
from kit.play.dice import Dice
from kit.play.names import listed
from kit.play.objections import Objection, impossible

MISSIONS = {
    Role.FIGHTER: (Mission.COUNTER_AIR, Mission.CLOSE_SUPPORT, Mission.INTERDICTION, Mission.AIR_RECCE),
    Role.GROUND_ATTACK: (Mission.CLOSE_SUPPORT, Mission.INTERDICTION),
    Role.LEVEL_BOMBER: (Mission.LEVEL_BOMBING, Mission.INTERDICTION),
    Role.RECCE_AIRCRAFT: (Mission.AIR_RECCE,),
    Role.TRANSPORT_AIRCRAFT: (Mission.TRANSPORT,),
}
STRIKES = (Mission.LEVEL_BOMBING, Mission.INTERDICTION)


def at_base(state: State) -> list[Stand]:
    flying = {sortie.aircraft for sortie in state.sorties}
    return [stand for stand in state.stands if stand.flies and stand.fighting and stand.marker not in flying]


def pending(state: State, *missions: Mission) -> list[Sortie]:
    """The sorties, on any of some missions, that have yet to do their work."""
    alive = (sortie for sortie in state.sorties if state.stand(sortie.aircraft).fighting)
    return [sortie for sortie in alive if not sortie.done and sortie.mission in (missions or Mission)]


def dogfights(state: State) -> list[Sortie]:
    """The counter air to settle now: against close support in the Combat phase, and against the rest in 3.3."""
    due = (each for each in pending(state) if (each.mission is Mission.CLOSE_SUPPORT) == (state.phase is Phase.COMBAT))
    targets = {sortie.aircraft for sortie in due}
    return [sortie for sortie in pending(state, Mission.COUNTER_AIR) if sortie.against in targets]


def strikes(state: State) -> list[tuple[Sortie, Stand]]:
    """Each bombing or interdiction mission that is yet to be entered, with each enemy that it could hit."""
    return [
        (sortie, enemy)
        for sortie in pending(state, *STRIKES)
        for enemy in state.on_table(state.stand(sortie.aircraft).side.enemy)
        if within(state, sortie.at, enemy.spot, "air_reach")
    ]


def finished(state: State, *aircraft: str) -> State:
    return replace(state, sorties=tuple(replace(s, done=True) if s.aircraft in aircraft else s for s in state.sorties))


def _sortie_of(state: State, aircraft: str, among: list[Sortie], lacking: str) -> Sortie:
    stand = state.stand(aircraft)
    for sortie in among:
        if sortie.aircraft == stand.marker:
            return sortie
    raise impossible("Air missions", f"{stand.name} has {lacking}.")


def _take_off_faults(state: State, stand: Stand, mission: Mission) -> Iterator[Objection]:
    if stand not in at_base(state):
        raise impossible("Air missions", f"{stand.name} is not an air stand at its base.")
    if mission not in MISSIONS[stand.role]:
        flies = listed(MISSIONS[stand.role], "or")
        yield Objection("Air missions", f"{stand.name} is a {stand.role} stand, which flies only {flies} (assumed).")


@checked
class Fly(PhaseAction):
    """Place an air stand on a mission; a transport's `cargo` is a stand to land, or a logistic stand to fly LOG to."""

    aircraft: Title
    mission: Mission
    at: Point
    _: KW_ONLY
    cargo: str = ""

    phases = (Phase.MISSIONS,)

    def _faults(self, state: State) -> Iterator[Objection]:
        stand = state.own(self.aircraft)
        require_on_table(state, self.at)
        if self.mission is Mission.COUNTER_AIR:
            raise impossible("Sequence of play", "Fighters are placed on counter air in 3.2, with Intercept.")
        yield from _take_off_faults(state, stand, self.mission)
        if bool(self.cargo) != (self.mission is Mission.TRANSPORT):
            raise impossible("Air missions", "A transport mission needs a cargo, and no other takes one.")
        if self.cargo and (cargo := state.own(self.cargo)) not in cargoes(state, stand):
            message = f"{cargo.name} is neither a friendly stand waiting off the table nor a logistic stand on it."
            raise impossible("Air missions", message)
        if self.cargo and cargo.on_table:
            yield from too_far(
                state, "Air missions", f"The drop is {{}} from {cargo.name}", self.at, cargo.spot, "air_reach"
            )

    def apply(self, state: State, dice: Dice) -> State:
        stand = state.stand(self.aircraft)
        sortie = Sortie(stand.marker, self.mission, self.at, cargo=self.cargo and state.stand(self.cargo).name)
        state = replace(state, sorties=(*state.sorties, sortie))
        return state.told(lambda name: f"{name(stand)} flies {self.mission} at {place(self.at)}.")


def cargoes(state: State, aircraft: Stand) -> list[Stand]:
    """The stands that a transport aircraft could land, or fly LOG to."""
    aboard = {sortie.cargo for sortie in state.sorties}
    friends = (each for each in state.stands if each.side is aircraft.side and each.fighting and not each.flies)
    return [each for each in friends if (each.role is Role.LOGISTIC if each.at else each.name not in aboard)]


@checked
class Intercept(PhaseAction):
    """Place a fighter on counter air, against an enemy air stand that is on a mission."""

    fighter: Title
    target: Title

    phases = (Phase.COUNTER_AIR,)

    def _faults(self, state: State) -> Iterator[Objection]:
        fighter = state.own(self.fighter)
        if state.stand(self._intercepted(state).aircraft).side is fighter.side:
            raise impossible("Counter air", f"{self.target} is on the same side as {fighter.name}.")
        return _take_off_faults(state, fighter, Mission.COUNTER_AIR)

    def apply(self, state: State, dice: Dice) -> State:
        fighter, sortie, target = state.stand(self.fighter), self._intercepted(state), state.stand(self.target)
        state = replace(
            state, sorties=(*state.sorties, Sortie(fighter.marker, Mission.COUNTER_AIR, sortie.at, sortie.aircraft))
        )
        return state.told(lambda name: f"{name(fighter)} flies counter air against {name(target)}.")

    def _intercepted(self, state: State) -> Sortie:
        return _sortie_of(state, self.target, pending(state), "no mission to intercept")


@checked
class AirCombat(PhaseAction):
    """Enter the result of a fighter's counter air: the SP that each stand loses, and whether the target turns back."""

    fighter: Title
    _: KW_ONLY
    fighter_losses: Points = 0
    target_losses: Points = 0
    driven_off: bool = False

    phases = (Phase.AIR_COMBAT, Phase.COMBAT)
    _umpire_only = True

    def _check(self, state: State) -> None:
        self._sortie(state)

    def apply(self, state: State, dice: Dice) -> State:
        sortie = self._sortie(state)
        fighter, target = state.stand(sortie.aircraft), state.stand(sortie.against)
        result = ", which turns back" if self.driven_off else ""
        state = finished(state, fighter.marker, target.marker) if self.driven_off else finished(state, fighter.marker)
        state = state.told(lambda name: f"{name(fighter)} engages {name(target)}{result}.")
        state = with_losses(with_losses(state, fighter, self.fighter_losses), target, self.target_losses)
        cargo = next(each.cargo for each in state.sorties if each.aircraft == target.marker)
        if cargo and not state.stand(target.name).fighting and not (troops := state.stand(cargo)).at:
            return with_losses(state, troops, troops.sp)
        return state

    def _sortie(self, state: State) -> Sortie:
        return _sortie_of(state, self.fighter, dogfights(state), "no counter air to settle in this phase")


@checked
class Land(PhaseAction):
    """Enter an air landing: `at` the mission's marker unless it has scattered, and with any SP or LOG lost."""

    aircraft: Title
    at: Point | None = None
    _: KW_ONLY
    losses: Points = 0

    phases = (Phase.LANDINGS,)
    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        sortie = self._sortie(state)
        if not (cargo := state.own(sortie.cargo)).at:
            yield from footing_faults(state, cargo, self.at or sortie.at)

    def apply(self, state: State, dice: Dice) -> State:
        sortie = self._sortie(state)
        state, cargo, at = finished(state, sortie.aircraft), state.stand(sortie.cargo), self.at or sortie.at
        if cargo.at:
            log = min(max(state.rules.airlift_log - self.losses, 0), 99 - cargo.log)
            line = f"{cargo.name} gets {log} LOG by air."
            return state.with_stands([replace(cargo, log=cargo.log + log)]).told(line, cargo.side)
        state = marked(state.with_stands([replace(cargo, at=at)]))
        landed = state.stand(cargo.name)
        return with_losses(state.told(lambda name: f"{name(landed)} lands at {place(at)}."), landed, self.losses)

    def _sortie(self, state: State) -> Sortie:
        return _sortie_of(state, self.aircraft, pending(state, Mission.TRANSPORT), "nothing to land")


@checked
class Strike(PhaseAction):
    """Enter the result of level bombing or air interdiction: the SP that one stand loses."""

    aircraft: Title
    target: Title
    _: KW_ONLY
    losses: Points = 0

    phases = (Phase.COMBAT,)
    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        sortie, target = self._sortie(state), state.stand(self.target)
        if target.side is state.stand(sortie.aircraft).side:
            yield Objection("Air missions", f"{target.name} is on the aircraft's own side.")
        yield from too_far(
            state, "Air missions", f"{target.name} is {{}} from the mission", sortie.at, target.spot, "air_reach"
        )

    def apply(self, state: State, dice: Dice) -> State:
        aircraft, target = state.stand(self.aircraft), state.stand(self.target)
        state = finished(state, aircraft.marker).told(lambda name: f"{name(aircraft)} strikes {name(target)}.")
        return with_losses(state, target, self.losses)

    def _sortie(self, state: State) -> Sortie:
        return _sortie_of(state, self.aircraft, pending(state, *STRIKES), "no bombing or interdiction to enter")


def return_to_base(state: State, dice: Dice) -> State:
    survivors = [stand for sortie in state.sorties if (stand := state.stand(sortie.aircraft)).fighting]
    state = replace(state, sorties=())
    return state.told(lambda name: f"Back at base: {name(*survivors)}.") if survivors else state
