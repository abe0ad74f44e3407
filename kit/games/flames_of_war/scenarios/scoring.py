"""Who charted what, who got away, and who won."""

from typing import NamedTuple

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Fate
from kit.play.checked import whole_number
from kit.play.names import Name


class Result(Name):
    """From the attacker's side."""

    STUNNING_VICTORY = "stunning victory"
    MAJOR_VICTORY = "major victory"
    MINOR_VICTORY = "minor victory"
    MINOR_DEFEAT = "minor defeat"
    MAJOR_DEFEAT = "major defeat"
    STUNNING_DEFEAT = "stunning defeat"


class Score(NamedTuple):
    result: Result
    attacker: int
    defender: int

    def __str__(self) -> str:
        return f"{self.result}, {self.attacker}–{self.defender}"


VICTORY_POINTS = {
    6: Score(Result.STUNNING_VICTORY, 6, 1),
    5: Score(Result.MAJOR_VICTORY, 5, 2),
    4: Score(Result.MINOR_VICTORY, 4, 3),
    3: Score(Result.MINOR_DEFEAT, 3, 4),
    2: Score(Result.MAJOR_DEFEAT, 2, 5),
    1: Score(Result.STUNNING_DEFEAT, 1, 6),
    0: Score(Result.STUNNING_DEFEAT, 1, 6),
}
BEST = max(VICTORY_POINTS)
TO_WIN = min(count for count, row in VICTORY_POINTS.items() if row.attacker > row.defender)


def score(charted: int) -> Score:
    """The victory table's row for so many hazards charted by platoons that escaped.

    >>> score(4)
    Score(result='minor victory', attacker=4, defender=3)
    """
    return VICTORY_POINTS[min(whole_number(charted, "hazards charted"), BEST)]


def charted(state: State, if_escaped: bool = False) -> int:
    """The count that scores, from 0 to 6; `if_escaped`, as if every raider on the table got away now."""
    fates = (Fate.ESCAPED, Fate.ON_TABLE, Fate.MOUNTED) if if_escaped else (Fate.ESCAPED,)
    counting = (each for each in state.surveys if any(state.members(each.platoon, fate) for fate in fates))
    return min(sum(state.worth(survey.hazard) for survey in counting), BEST)


class Credit(NamedTuple):
    """A line of the score sheet."""

    hazard: str
    kind: str
    found: str
    charted_by: str
    worth: int
    status: str


def credits(state: State) -> list[Credit]:
    surveys = {survey.hazard: survey for survey in state.surveys}
    lines = []
    for name in state.hazards:
        kind, finding = state.table[name].kind, state.finding(name)
        if survey := surveys.get(name):
            status = next(
                (str(f) for f in (Fate.ESCAPED, Fate.ON_TABLE, Fate.MOUNTED) if state.members(survey.platoon, f)),
                "lost",
            )
            lines.append(Credit(name, kind, finding or "", survey.platoon, state.worth(name), status))
        else:
            lines.append(Credit(name, kind, finding or "", "", 0, "blundered into" if finding else "uncharted"))
    return lines
