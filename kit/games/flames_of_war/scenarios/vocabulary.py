"""The three sorts of word in a mission that a Python author can add to, each by writing a class."""

from math import inf
from typing import ClassVar, Self

from kit.games.flames_of_war.battle.mission import Mission, Result
from kit.games.flames_of_war.battle.state import State, Target
from kit.games.flames_of_war.battle.troops import Fate
from kit.games.flames_of_war.forces.teams import Force
from kit.play.dice import Dice
from kit.play.names import choose, fold
from kit.table.table import Side


class Part:
    """A subclass that sets `word` can be named by that word in any mission."""

    word: ClassVar[str]
    sort: ClassVar[str]
    known: ClassVar[dict[str, "Part"]]

    def __init_subclass__(cls) -> None:
        if "word" in vars(cls):
            cls.known[fold(cls.word)] = cls()
        elif "sort" in vars(cls):
            cls.known = {}

    @classmethod
    def named(cls, word: str) -> Self:
        """The part that a mission means by a word."""
        return cls.known.get(word) or cls.known[choose(word, cls.known, cls.sort)]  # type: ignore[return-value]


class Task(Part):
    """A marker's `action`. Unless it says otherwise, a team that starts next to the marker gives up its turn to try."""

    sort = "action"
    does: ClassVar[str]  # "demolishes"
    done: ClassVar[str]  # "demolished"
    tried: ClassVar[bool] = True

    def after(self, state: State, target: Target, dice: Dice) -> State:
        """The state with whatever else follows from a success."""
        return state

    def worth(self, state: State, target: Target, side: Side, hoped: bool) -> int:
        """What a marker counts for a side now; if `hoped`, as if all of its teams on the table got away."""
        if not target.platoon or state.command(target.platoon).side is not side:
            return 0
        fates = (Fate.ESCAPED, Fate.ON_TABLE, Fate.MOUNTED) if hoped else (Fate.ESCAPED,)
        home = not set(fates).isdisjoint(state.fates(target.platoon))
        return target.worth if home or not state.mission.marker(target.marker).must_escape else 0


class Count(Part):
    """What a result may `count`."""

    sort = "count"

    def tally(self, state: State, row: Result, hoped: bool) -> int:
        """How many the row's side has now; if `hoped`, as if all of its teams on the table got away."""
        raise NotImplementedError

    def most(self, mission: Mission, row: Result, forces: dict[Side, Force] | None) -> float:
        """The most that it could ever have."""
        return inf

    def words(self, mission: Mission, row: Result) -> str:
        """What the side must have done, as it would follow "if the attacker has"."""
        return f"{row.at_least} or more for {self.word}"


class Effect(Part):
    """An event's `effect`, on the side whose turn is starting."""

    sort = "effect"
    words: ClassVar[str]  # a sentence, in which {side} stands for that side

    def apply(self, state: State, dice: Dice) -> State:
        """The next state."""
        raise NotImplementedError
