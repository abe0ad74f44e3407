"""Choosing the forces: who attacks, with how many points, and which troops are specialists."""

from collections.abc import Iterator
from dataclasses import field, replace
from typing import Annotated, Literal

from pydantic import Field

from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.forces.teams import Force, ForceType, names_in, told_apart
from kit.games.flames_of_war.rules.ratings import Speciality
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import D6, Dice
from kit.play.names import choose, counted, require_unique
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds
from kit.table.table import Side

_EAGERNESS = {ForceType.RAIDING: 2, ForceType.OTHER: 1, ForceType.GARRISON: 0}


def require_distinct(forces: tuple[Force, Force]) -> None:
    require_unique((force.name for force in forces), "forces")
    told_apart(forces)


def must_roll_off(state: State) -> bool:
    return state.forces[0].type is state.forces[1].type


def points_allowed(state: State, side: Side) -> int | None:
    """None, if the mission sets no limit."""
    if (budget := state.mission.points) is None or not state.positions:
        return None
    return state.points if side is Side.ATTACKER else int(state.points * budget.defender)


def may_muster(state: State) -> bool:
    return state.phase is Phase.SET_UP and not state.commands


def require_unlisted(state: State) -> None:
    """Refuse a change of forces once they are in play."""
    stages = state.stages
    last = Stage.FORCES if Stage.FORCES in stages else Stage.OBJECTIVES
    state.require_stage("Choosing forces", *stages[: stages.index(last) + 1])


@checked
class Muster(Action[State]):
    """Give the first or the second player a different force."""

    player: Literal[1, 2]
    force: Force

    def objections(self, state: State) -> Iterator[Objection]:
        require_unlisted(state)
        require_distinct(self._forces(state))
        if (
            Stage.RAID in state.stages
            and not state.at(Stage.RAID)
            and self.force.type is not state.forces[self.player - 1].type
        ):
            yield Objection("Raid", "A force's type has already decided who attacks. Undo that to change it.")

    def _forces(self, state: State) -> tuple[Force, Force]:
        return (self.force, state.forces[1]) if self.player == 1 else (state.forces[0], self.force)

    def apply(self, state: State, dice: Dice) -> State:
        return remustered(state, self._forces(state))

    def describe(self, before: State, after: State) -> str:
        platoons = counted(sum(not each.independent for each in self.force.platoons), "platoon")
        sort = "" if self.force.type is ForceType.OTHER else f" ({self.force.type})"
        return f"{self.force.name}{sort} musters {platoons}, {self.force.points} points in all."


@checked
class RollOff(Action[State]):
    """Decide who attacks, with dice only between forces of one type; a tie leaves it to do again."""

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Deciding who attacks", Stage.RAID)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        if must_roll_off(state):
            first, second = (dice.roll("roll-off to attack", force.name, D6) for force in state.forces)
        else:
            first, second = (_EAGERNESS[force.type] for force in state.forces)
        return state if first == second else state.after_stage(Stage.RAID).but(attacker=0 if first > second else 1)

    def describe(self, before: State, after: State) -> str:
        if after.at(Stage.RAID):
            return "The roll-off is a tie: roll again."
        return f"{after.force(Side.ATTACKER).name} attacks, and {after.force(Side.DEFENDER).name} defends."


@checked
class DeclarePoints(Action[State]):
    """Careful Planning: the attacker names their points, and the defender gets the mission's multiple of them."""

    points: Annotated[int, Field(ge=1, le=100_000)]

    def objections(self, state: State) -> Iterator[Objection]:
        state.require_stage("Declaring points", Stage.POINTS, Stage.FORCES)
        if (budget := state.mission.points) and self.points > budget.most:
            over = f"{self.points} points is {self.points - budget.most} too many"
            yield Objection("Careful Planning", f"{over}; a {state.mission.called} may use up to {budget.most}.")

    def apply(self, state: State, dice: Dice) -> State:
        return state.after_stage(Stage.POINTS).but(points=self.points)

    def describe(self, before: State, after: State) -> str:
        return (
            f"The attacker declares {self.points} points, so the defender has {points_allowed(after, Side.DEFENDER)}."
        )


def force_objections(state: State) -> Iterator[Objection]:
    """Why the forces may not take the field."""
    for side in dict.fromkeys([Side.ATTACKER, *state.mission.ends_without]):
        force = state.force(side)
        if not state.mission.orders(side).independents_fight_on and all(each.independent for each in force.platoons):
            raise impossible("Forces", f"{force.name} has no platoon to {state.mission.called} with. Add one.")
        if not force.platoons:
            raise impossible("Forces", f"The {side} has no platoons. Give {force.name} at least one.")
    for side in Side:
        force, allowed = state.force(side), points_allowed(state, side)
        if allowed is not None and force.points > allowed:
            over = f"{force.name} has {force.points} points, {force.points - allowed} too many"
            yield Objection("Careful Planning", f"{over}; the {side} may use {allowed}.")


SPECIALITY_NOTES = {
    Speciality.MOUNTAINEERS: "Mountaineers scale a wall without a test",
    Speciality.PIONEERS: "Pioneers try again if they fail to break the door",
    Speciality.BUNKER_BUSTER: "A Bunker Buster may shoot the door down, and hits everyone in a wall or tower at once",
}


@checked
class Rate(Action[State]):
    """Say that a platoon or a team is, or is not, rated as mountaineers, pioneers or a Bunker Buster."""

    who: str
    speciality: Speciality
    rated: bool = field(default=True, kw_only=True)

    def resolved(self, state: State) -> "Rate":
        return replace(self, who=choose(self.who, names_in(state.fielded), "platoon or team"))

    def apply(self, state: State, dice: Dice) -> State:
        entry = (self.who, self.speciality)
        rated = {*state.specialists, entry} if self.rated else set(state.specialists) - {entry}
        return replace(state, specialists=tuple(sorted(rated)))

    def describe(self, before: State, after: State) -> str:
        return f"{self.who} is {'now' if self.rated else 'no longer'} rated as {self.speciality}."


def remustered(state: State, forces: tuple[Force, Force]) -> State:
    """The state with other forces. A rating stays with the same name, or with a platoon that is only renamed."""
    after, kept = replace(state, forces=forces), dict[str, str | None]()
    for player, (old, new) in enumerate(zip(state.forces, forces, strict=True)):
        renamed, now_called = _renaming(old, new), after.names(player)
        kept |= {was: now_called.get(renamed.get(given, given)) for given, was in state.names(player).items()}
    rated = ((name, what) for who, what in state.specialists if (name := kept.get(who)))
    return replace(after, specialists=tuple(rated))


def _renaming(old: Force, new: Force) -> dict[str, str]:
    """The new names of a platoon and its teams, if its name is all that has changed."""
    if len(old.platoons) == len(new.platoons):
        match [(was, now) for was, now in zip(old.platoons, new.platoons, strict=True) if was != now]:
            case [(was, now)] if replace(was, name=now.name) == now:
                return dict(zip(was.names, now.names, strict=True))
    return {}


def speciality_notes(state: State, side: Side) -> list[str]:
    """What a side's specialists can do, for its briefing."""
    own = names_in([state.force(side)])
    return [f"{who}. {SPECIALITY_NOTES[what]}." for who, what in state.specialists if who in own]


def side_odds(has_fort: bool = True, *, enemy_has_fort: bool = False, defensive_battle: bool = True) -> Odds[Side]:
    """The odds that a force attacks or defends; where no fort decides it, the players roll off (assumed).

    >>> side_odds(has_fort=True)
    Odds({'defender': Fraction(1, 1)})
    """
    if defensive_battle and bool(has_fort) != bool(enemy_has_fort):
        return Odds({Side.DEFENDER if has_fort else Side.ATTACKER: 1})
    return Odds(dict.fromkeys(Side, 1))
