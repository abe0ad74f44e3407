"""Moving the token."""

from dataclasses import KW_ONLY, replace

from kit.games.memoir.day import Cycle, Day
from kit.games.memoir.state import State, medal_won
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import counted


@checked
class EndTurn(Action[State]):
    """Both players have played: move the token, and send the planes home if it is now too dark for them."""

    def apply(self, state: State, dice: Dice) -> State:
        state = replace(state, turn=state.turn + 1, token=state.day.advance(state.token, dice))
        for plane in () if state.light.planes_stay else state.planes:
            state = state.without(plane, state.rules.medal_for_darkness)
        return state

    def describe(self, before: State, after: State) -> str:
        time, gone = after.token.time, len(before.planes) - len(after.planes)
        still = "still " * (time == before.token.time)
        line = f"Turn {after.turn}: {still}{time.name}, visibility {time.visibility}."
        if not gone:
            return line
        medal = medal_won(before, after) or f" No medal is won{after.rules.note('medal_for_darkness')}."
        return f"{line} Darkness sends {counted(gone, 'plane')} home.{medal}"


@checked
class SetTime(Action[State]):
    """Put the token on a time of day, or choose a cycle, or both; what is left out stays as it is where it can."""

    time: str | None = None
    _: KW_ONLY
    cycle: Cycle | None = None

    def resolved(self, state: State) -> "SetTime":
        day = Day(self.cycle or state.cycle, state.rules)
        same_chart = day.chart == state.day.chart
        time = state.token.time.name if self.time is None and same_chart else self.time
        return SetTime(day.start(time).time.name, cycle=day.cycle)

    def apply(self, state: State, dice: Dice) -> State:
        day = Day(self.cycle or state.cycle, state.rules)
        return replace(state, cycle=day.cycle, token=day.start(self.time))

    def describe(self, before: State, after: State) -> str:
        time = after.token.time
        return f"{CYCLES[after.cycle]}: the token is put on {time.name}, visibility {time.visibility}."


CYCLES = {
    Cycle.FIXED: "Day Cycle",
    Cycle.RANDOM: "Random Cycle",
    Cycle.NIGHT: "Official night rules",
    Cycle.REVERSED: "Official night rules, reversed",
}
