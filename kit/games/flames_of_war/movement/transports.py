"""Transports and towing: getting on and off, going to the rear, and what becomes of a wreck's passengers."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import FRESH, Fate, Stand
from kit.games.flames_of_war.movement.garrison import post_objections
from kit.games.flames_of_war.rules.ratings import ON_FOOT, Arm, Topic
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.play.names import listed
from kit.play.objections import Objection, impossible
from kit.table.geometry.shapes import carried

RULE = "Transports"
PLACES = 24  # tried on each ring round a vehicle, by a team that gets off


def has_room(state: State, vehicle: Stand, stand: Stand) -> bool:
    """A vehicle tows one gun, and seats so many teams on foot."""
    aboard = state.passengers(vehicle.name)
    if stand.team.arm is Arm.GUN:
        return vehicle.team.tows and not any(each.team.arm is Arm.GUN for each in aboard)
    return stand.team.arm in ON_FOOT and sum(each.team.arm in ON_FOOT for each in aboard) < vehicle.team.carries


def _aboard(stand: Stand, vehicle: Stand) -> Stand:
    return changed(stand, fate=Fate.MOUNTED, aboard=vehicle.name, dug_in=False)


def loaded(state: State, platoon: str) -> State:
    """The state with a waiting platoon's teams in its own vehicles, as far as they have room."""
    teams = state.roll_call(platoon, Fate.WAITING)
    vehicles = [stand for stand in teams if stand.team.is_transport]
    for stand in teams if vehicles else ():
        if vehicle := next((each for each in vehicles if has_room(state, each, stand)), None):
            state = state.with_stands([_aboard(stand, vehicle)])
    return state


def _beside(state: State, stand: Stand, vehicle: Stand) -> Stand | None:
    """A passenger on the ground as near to its vehicle as there is room, behind it for choice."""
    step = max(*state.size(stand.team), *state.size(vehicle.team)) / 2
    for ring, turn in product((2, 2.5, 3, 4, 5), sorted(range(-PLACES // 2, PLACES // 2), key=abs)):
        at = carried((-ring * step, 0), vehicle.at, vehicle.facing + 360 * turn / PLACES)
        there = changed(stand, fate=Fate.ON_TABLE, aboard="", at=at, facing=vehicle.facing)
        if any(state.table.overhangs("", state.base(there))) or any(post_objections(state, there)):
            continue
        if not state.footing(there).passage((vehicle.at, at)).bars(stand.team):
            return there
    return None


def wrecks_left(state: State, dice: Dice) -> State:
    """The state once the passengers of each destroyed vehicle have saved and got out, or been lost with it."""
    for stand in [each for each in state.stands if each.aboard and each.fate is Fate.MOUNTED]:
        if (vehicle := state.stand(stand.aboard)).fate is Fate.DESTROYED:
            saved = dice.roll("passenger's save", stand.name, state.rules.test("save_passengers"), Topic.SAVES)
            out = _beside(state, stand, vehicle) if saved else None
            state = state.with_stands([out or changed(stand, fate=Fate.DESTROYED, aboard="", at=vehicle.at)])
    return state


@checked
class Mount(Action[State]):
    """A team, or those of a platoon that can, gets on or is hitched to a `vehicle`: by default the nearest with room.

    It comes at the end of a move, so the vehicle goes no further in that turn.
    """

    who: str
    vehicle: str | None = None

    def _boarded(self, state: State) -> State:
        teams = state.teams(self.who, state.side)
        deploying, reach = bool(state.command(teams[0].platoon).area), state.rules.mounting_reach * state.inch
        vehicles = state.teams(self.vehicle, teams[0].side) if self.vehicle else state.on_table(teams[0].side)
        for stand in (each for each in teams if not each.hindrance):
            fit = (each for each in vehicles if each.side is stand.side and has_room(state, each, stand))
            vehicle = min(fit, key=partial(state.gap, stand), default=None)
            if vehicle and (deploying or (state.within(stand, vehicle, reach) and not state.post(stand).section)):
                halted = (
                    vehicle
                    if deploying
                    else changed(vehicle, progress=changed(vehicle.progress, halted="took on a load"))
                )
                state = state.with_stands([_aboard(stand, vehicle), halted])
        return state

    def objections(self, state: State) -> tuple[()]:
        _require_own_move(state, self.who, "Mounting")
        if self._boarded(state) is state:
            reach = state.show(state.rules.mounting_reach * state.inch) + state.rules.note("mounting_reach")
            needs = "a seat for a team on foot, or a tow for a gun"
            raise impossible(RULE, f"{self.who} has no vehicle within {reach} with room for it: {needs}.")
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return self._boarded(state)

    def describe(self, before: State, after: State) -> str:
        now = (after.stand(stand.name) for stand in before.teams(self.who, before.side))
        return f"Mounted: {listed(f'{each.name} on {each.aboard}' for each in now if each.aboard)}."


def _require_own_move(state: State, who: str, what: str) -> None:
    """Getting on and off is for a side's own Movement step, or for while its troops are being set down."""
    name = state.spelling(who, state.side)
    command = next(each for each in state.commands if name in each.platoon.names)
    if not command.area:
        state.require(what, Phase.MOVEMENT)
        if command.side is not state.side:
            raise impossible("Out of turn", f"{name} is the {command.side}'s, and this is the {state.side}'s turn.")


@checked
class Dismount(Action[State]):
    """Passengers get off and guns unhitch, before their vehicle moves. Name a team, its vehicle or either's platoon.

    They count as having moved, and may still make their move.
    """

    who: str

    def _riders(self, state: State) -> list[tuple[Stand, Stand]]:
        """Each team that is meant, with its vehicle: those that may get off or, for the refusal, all."""
        name = state.spelling(self.who, state.side)
        pairs = [(stand, state.stand(stand.aboard)) for stand in state.stands if stand.fate is Fate.MOUNTED]
        meant = [pair for pair in pairs if any(name in (each.name, each.platoon) for each in pair)]
        return [(stand, vehicle) for stand, vehicle in meant if not _under_way(vehicle)] or meant

    def objections(self, state: State) -> Iterator[Objection]:
        _require_own_move(state, self.who, "Dismounting")
        if not (riders := self._riders(state)):
            raise impossible(RULE, f"{self.who} has nobody mounted.")
        for stand, vehicle in riders:
            if _under_way(vehicle):
                message = (
                    f"{vehicle.name} has moved or loaded in this turn, and {stand.name} gets off only before that."
                )
                yield Objection(RULE, message, state.base(vehicle))
            if _beside(state, stand, vehicle) is None:
                raise impossible(RULE, f"{stand.name} has no room beside {vehicle.name}.", state.base(vehicle))

    def apply(self, state: State, dice: Dice) -> State:
        for stand, vehicle in self._riders(state):
            if there := _beside(state, stand, vehicle):
                progress = FRESH if state.phase is Phase.SET_UP else changed(there.progress, origin=there.at)
                state = state.with_stands([changed(there, progress=progress)])
        return state

    def describe(self, before: State, after: State) -> str:
        off = (stand.name for stand, _ in self._riders(before) if after.stand(stand.name).on_table)
        return f"Dismounted: {listed(off)}."


def _under_way(vehicle: Stand) -> bool:
    return bool(vehicle.progress.legs or vehicle.progress.halted)


@checked
class SendToRear(Action[State]):
    """Take an empty transport, or all of a platoon's, out of the battle. They count for nothing in its morale."""

    who: str

    def _empties(self, state: State) -> list[Stand]:
        teams = state.own_teams(self.who)
        return [each for each in teams if each.team.is_transport and not (each.stuck or state.passengers(each.name))]

    def objections(self, state: State) -> tuple[()]:
        state.require("Sending transports to the rear", Phase.MOVEMENT)
        if not self._empties(state):
            raise impossible(RULE, f"{self.who} has no empty transport that is free to go.")
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return state.with_stands(changed(each, fate=Fate.SENT_BACK) for each in self._empties(state))

    def describe(self, before: State, after: State) -> str:
        return f"Sent to the rear: {listed(each.name for each in self._empties(before))}."
