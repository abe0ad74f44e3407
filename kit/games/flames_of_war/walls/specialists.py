"""The troops that the fort's rules single out: mountaineers, pioneers and Bunker Busters."""

from dataclasses import field, replace

from kit.games.flames_of_war.forces import Force, names_in
from kit.games.flames_of_war.mission import M, Mission
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.walls.state import Speciality
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import choose

KNACKS = {
    Speciality.MOUNTAINEERS: "Mountaineers scale a wall without a test",
    Speciality.PIONEERS: "Pioneers try again if they fail to break the door",
    Speciality.BUNKER_BUSTER: "A Bunker Buster may shoot the door down, and hits everyone in a wall or tower at once",
}


@checked
class Rate(Action[Mission]):
    """Say that a platoon or a team is, or is not, rated as mountaineers, pioneers or a Bunker Buster."""

    who: str
    speciality: Speciality
    rated: bool = field(default=True, kw_only=True)

    def resolved(self, state: Mission) -> "Rate":
        return replace(self, who=choose(self.who, names_in(state.forces), "platoon or team"))

    def apply(self, state: M, dice: Dice) -> M:
        entry = (self.who, self.speciality)
        return replace(state, specialists=tuple(sorted(set(state.specialists) - {entry} | set([entry] * self.rated))))

    def describe(self, before: Mission, after: Mission) -> str:
        return f"{self.who} is {'now' if self.rated else 'no longer'} rated as {self.speciality}."


def remustered(state: M, forces: tuple[Force, Force]) -> M:
    """The state with other forces, in which a platoon that is only renamed keeps its ratings."""
    names, earlier = names_in(forces), names_in(state.forces)
    renamed = {
        was.name: now.name
        for old, new in zip(state.forces, forces, strict=True)
        for was, now in zip(old.platoons, new.platoons, strict=False)
        if was.name not in names and now.name not in earlier
    }
    rated = ((renamed.get(who, who), what) for who, what in state.specialists)
    return replace(state, forces=forces, specialists=tuple(each for each in rated if each[0] in names))


def knacks(state: Mission, side: Side) -> list[str]:
    """What a side's specialists can do, for its briefing."""
    own = names_in([state.force(side)])
    return [f"{who}. {KNACKS[what]}." for who, what in state.specialists if who in own]
