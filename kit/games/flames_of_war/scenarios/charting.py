"""What comes of knowing a hazard: its ground, and its villagers."""

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Around, Command
from kit.games.flames_of_war.forces.teams import Platoon, Team
from kit.games.flames_of_war.movement.deployment import set_down
from kit.games.flames_of_war.rules.hazards import Finding, effect_in_words
from kit.games.flames_of_war.rules.ratings import Mobility, Motivation, Skill
from kit.games.flames_of_war.scenarios.hazards import revealed
from kit.play.dice import D6, Dice
from kit.play.names import counted, unused
from kit.table.table import Side

VILLAGER = Team("Villager rifle team", Mobility.INFANTRY)
VILLAGERS_JOIN = {Finding.HOSTILE: Side.DEFENDER, Finding.FRIENDLY: Side.ATTACKER}


def discovered(state: State, hazard: str, dice: Dice, finding: Finding | None) -> State:
    """The state with a hazard's result known, if it has one, and any villagers up in arms."""
    return up_in_arms(revealed(state, hazard, dice, finding), hazard, dice) if finding else state


def up_in_arms(state: State, hazard: str, dice: Dice) -> State:
    """Angry Villagers: the state with those of a hostile or friendly village on the table."""
    finding = state.finding(hazard)
    if finding not in VILLAGERS_JOIN:
        return state
    teams = (VILLAGER,) * dice.roll("villager teams", hazard, D6)
    taken = [name for each in state.commands for name in (each.name, each.name.rpartition(" ")[0])]
    name = unused(f"{hazard[:60]} villagers", taken)
    command = Command(
        Platoon(name, teams, 0, Skill.CONSCRIPT, Motivation.CONFIDENT, independent=True), VILLAGERS_JOIN[finding]
    )
    state = state.with_commands([command]).with_stands(stand.spending("took up arms") for stand in command.stands)
    return set_down(state, name, Around(hazard))


def discovery(before: State, after: State, hazard: str) -> str:
    """What was found at a hazard, as sentences."""
    finding = after.finding(hazard)
    words = f"{finding}. {effect_in_words(finding)}" if finding else ""
    for villagers in after.commands[len(before.commands) :]:
        if villagers.area == Around(hazard):
            words += f" The {villagers.side} gains {counted(len(villagers.stands), 'villager team')}."
    return words
