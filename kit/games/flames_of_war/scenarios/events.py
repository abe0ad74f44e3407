"""What a mission's timed events can do."""

from functools import reduce

from kit.games.flames_of_war.battle.mission import Event, TimeOfDay
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Fate
from kit.games.flames_of_war.scenarios.vocabulary import Effect
from kit.play.dice import Dice
from kit.play.frozen import changed


class Nightfall(Effect):
    word, words = "nightfall", "Night falls."

    def apply(self, state: State, dice: Dice) -> State:
        return state.but(time_of_day=TimeOfDay.DARKNESS, night=True)


class Daybreak(Effect):
    word, words = "daybreak", "Morning breaks."

    def apply(self, state: State, dice: Dice) -> State:
        return state.but(time_of_day=TimeOfDay.DAYLIGHT, night=False)


class Pinning(Effect):
    word, words = "pin", "Each of the {side}'s platoons on the table is pinned down."

    def apply(self, state: State, dice: Dice) -> State:
        return reduce(State.pinning, dict.fromkeys(stand.platoon for stand in state.on_table(state.side)), state)


class Withdrawal(Effect):
    word, words = "withdraw", "The {side}'s platoon with the fewest teams is withdrawn, unless it is the last."

    def apply(self, state: State, dice: Dice) -> State:
        platoons = (each for each in state.force(state.side).platoons if not each.independent)
        present = sorted(filter(None, (state.survivors(each.name) for each in platoons)), key=len)
        return state.with_stands(changed(each, fate=Fate.SENT_BACK) for each in present[0]) if present[1:] else state


def events_due(state: State) -> list[Event]:
    return [event for event in state.mission.events if event.due(state.turn, state.side)]


def happened(state: State, dice: Dice) -> State:
    """The state after the events of this turn."""
    for event in events_due(state):
        state = Effect.named(event.effect).apply(state, dice) if event.effect else state
    return state


def event_in_words(event: Event) -> str:
    effect = Effect.named(event.effect).words.format(side=event.side) if event.effect else ""
    return f"{event.text} {effect}".strip()
