"""A hint: what an automatic player would do, and why, in a sentence."""

from typing import Any

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.bots.aims import Verb, aims
from kit.games.flames_of_war.bots.raiding import quarry
from kit.games.flames_of_war.bots.threats import carried_by, importance
from kit.games.flames_of_war.combat.assault import Assault, BreakOff, Counterattack, Strike
from kit.games.flames_of_war.combat.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.combat.shooting import Bombard, Shoot
from kit.games.flames_of_war.movement.move import DigIn, Move
from kit.games.flames_of_war.movement.transports import Dismount, SendToRear
from kit.games.flames_of_war.movement.walls import ScaleWall
from kit.games.flames_of_war.scenarios.deployment import Ambush
from kit.games.flames_of_war.scenarios.markers import Attempt, Chart, chance_of, crew, task_of
from kit.games.flames_of_war.turn.reserves import CallUp
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import EndTurn
from kit.play.actions import Action
from kit.play.odds import per_cent
from kit.table.table import Edge

PLAIN = {
    StartTurn: "Start the turn, as there are rolls to make",
    EndTurn: "End the turn, as nothing more is worth doing",
    Strike: "Strike, as the charge has gone home",
    Counterattack: "Counterattack, as breaking off would give up the ground",
    BreakOff: "Break off, as nobody there can fight",
}


def hint(state: State, action: Action[Any]) -> str:
    return f"{_advice(state, action)}."


def _advice(state: State, action: Action[Any]) -> str:
    match action:
        case Move(who=who, to=to, double=double):
            goal = f"for {to if to in state.table else f'the {to}'}" if isinstance(to, str) else "along the dashed line"
            goal += " edge" if to in tuple(Edge) else ""
            goal += ", At the Double" if double else ""
            return f"Send {who} {goal}, {_purpose(state, state.teams(who)[0].platoon)}"
        case Chart(hazard=name) | Attempt(marker=name):
            target = state.target(name)
            chance = per_cent(chance_of(state, target, crew(state, target)))
            return (
                f"{task_of(state, target).word.capitalize()} {name}, as the teams next to it have a chance of {chance}"
            )
        case Shoot(who=who, target=target):
            return f"Fire {who} at {target}, as {_appeal(state, target)}"
        case Bombard(who=who, target=target):
            return f"Bombard {target} with {who}, as the template catches more enemies than friends"
        case Assault(platoon=platoon, target=target):
            return f"Assault {target} with {platoon}, as it has the numbers there"
        case Ambush(platoon=platoon):
            return f"Spring the ambush with {platoon}, before the enemy is too near for it"
        case DigIn(who=who):
            return f"Dig {who} in, as it is where it should be and has no good shot"
        case ScaleWall(who=who):
            return f"Send {who} over the wall, as no enemy is near enough to stop it"
        case BreakDoor(team=team) | ShootDoor(team=team):
            return f"Break the door with {team}, to let the rest in"
        case Dismount(who=who):
            return f"Dismount {who}, as the enemy is in its range"
        case SendToRear(who=who):
            return f"Send {who} to the rear, as it is empty and can't fight"
        case CallUp(platoon=platoon):
            return f"Call up {platoon}, as it is the quickest that may come"
    return PLAIN.get(type(action), "Go on to the next step, as nothing more is worth doing in this one")


def _purpose(state: State, platoon: str) -> str:
    if (aim := aims(state).get(platoon)) is None:
        return "to keep it with a platoon"
    if aim.verb is Verb.TRY:
        return f"as that is the best one for it to {task_of(state, state.target(aim.place)).word}"
    prey = quarry(state, state.members(platoon))
    return {
        Verb.TAKE: "as that is the way to the nearest and least guarded marker",
        Verb.GUARD: f"as the enemy could soon be at {aim.place}",
        Verb.LEAVE: "as it has no more to gain by staying",
        Verb.HUNT: f"to catch or head off {prey[0].platoon if prey else 'the enemy'}",
    }[aim.verb]


def _appeal(state: State, target: str) -> str:
    if carried := carried_by(state, target):
        return f"it has {carried} to bring home"
    if importance(state, state.teams(target)) > 1:
        return "it is at a marker"
    return "the odds of hurting it are the best"
