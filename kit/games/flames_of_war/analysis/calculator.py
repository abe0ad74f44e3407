"""What one platoon's fire does to another, with no table: the same rules, told the range and the cover."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from operator import le
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Command, Fate, Progress
from kit.games.flames_of_war.combat.fire_odds import FireOdds, volley_odds
from kit.games.flames_of_war.combat.gunnery import View, Volley, team_volleys, together
from kit.games.flames_of_war.forces.teams import Force, Platoon, Team
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.play.checked import checked, instance
from kit.play.frozen import changed
from kit.play.names import choose
from kit.play.odds import Odds
from kit.table.table import Side, Table

if TYPE_CHECKING:
    import pandas as pd

TARGET = "Target"
NOWHERE = Table(72, 48)
MEASURES = ("destroyed", "hits", "bailed out", "pinned")

Troops = Team | Platoon | Force | Sequence[Platoon]


@checked
class Situation:
    """How the shooters find their target."""

    range: Annotated[float, Field(ge=0, le=1000)] = 12
    moved: bool = False
    pinned: bool = False
    concealed: bool = False
    gone_to_ground: bool = False
    bulletproof: bool = False
    flank: bool = False
    doubled: bool = False


def platoons_in(troops: Troops) -> tuple[Platoon, ...]:
    if isinstance(troops, Team):
        return (Platoon(troops.name, (troops,)),)
    if isinstance(troops, Force):
        return troops.platoons
    platoons = troops if isinstance(troops, list | tuple) else [troops]
    return tuple(instance(each, Platoon, "each of the troops") for each in platoons)


def fire_odds(
    shooters: Troops,
    target: Team | Platoon,
    range: float = 12,
    *,
    moved: bool = False,
    pinned: bool = False,
    concealed: bool = False,
    gone_to_ground: bool = False,
    bulletproof: bool = False,
    flank: bool = False,
    doubled: bool = False,
    rules: HouseRules | None = None,
) -> FireOdds:
    """The exact odds of direct fire from some platoons, or a force, at one platoon, at a `range` in inches.

    The shooters may have `moved` or be `pinned`. The target may be `concealed`, `gone_to_ground`, in `bulletproof`
    cover, shot in the `flank`, or have `doubled`. Hits are shared evenly among its teams.

    >>> rifles = Platoon("Rifles", [Team("Rifle team", "infantry")] * 2)
    >>> fire_odds(rifles, rifles, range=12).hits
    Odds({0: Fraction(1, 9), 1: Fraction(4, 9), 2: Fraction(4, 9)})
    """
    situation = Situation(range, moved, pinned, concealed, gone_to_ground, bulletproof, flank, doubled)
    return _odds(_sorts_only(platoons_in(shooters)), _sorts_only([_one_platoon(target)])[0], situation, rules or USUAL)


def _sorts_only(platoons: Sequence[Platoon]) -> tuple[Platoon, ...]:
    """Names and points change no odds, so platoons that differ only in those share their answers."""
    return tuple(replace(each, name=TARGET, points=0) for each in platoons)


@lru_cache(maxsize=2048)
def _odds(shooters: tuple[Platoon, ...], target: Platoon, situation: Situation, rules: HouseRules) -> FireOdds:
    """Kept, as editing one platoon changes only its own row of a matrix."""
    state, plan = _planned_fire(shooters, target, situation, rules)
    return volley_odds(state, Odds({tuple(plan): 1}), TARGET)


def _one_platoon(target: Team | Platoon) -> Platoon:
    return platoons_in(target if isinstance(target, Team) else instance(target, Platoon, "the target"))[0]


def _planned_fire(
    shooters: Sequence[Platoon], target: Platoon, situation: Situation, rules: HouseRules
) -> tuple[State, list[Volley]]:
    """A state in which the troops stand nowhere in particular, and the volleys that the shooters would fire."""
    ours = [Command(replace(each, name=f"{n}."), Side.ATTACKER, situation.pinned) for n, each in enumerate(shooters)]
    theirs = Command(target, Side.DEFENDER)
    moving, running = Progress(origin=(0, 0) if situation.moved else None), Progress(doubled=situation.doubled)
    firers = [changed(stand, fate=Fate.ON_TABLE, progress=moving) for each in ours for stand in each.stands]
    targets = [changed(stand, fate=Fate.ON_TABLE, progress=running) for stand in theirs.stands]
    state = State(table=NOWHERE, rules=rules, commands=(*ours, theirs), stands=(*firers, *targets))
    hidden, in_range = situation.concealed, partial(le, situation.range)
    views = [
        View(
            each,
            number,
            in_range,
            not in_range(rules.long_range),
            hidden,
            situation.bulletproof,
            hidden and situation.gone_to_ground,
            not situation.flank,
        )
        for number, each in enumerate(targets)
    ]
    sorts = {stand.team: stand for stand in firers}
    fire = {team: team_volleys(state, stand, views) for team, stand in sorts.items()}
    return state, together(volley for stand in firers for volley in fire[stand.team])


def fire_matrix(
    ours: Troops, theirs: Troops, range: float = 12, *, of: str = "destroyed", **situation: Any
) -> "pd.DataFrame":
    """What should shoot at what: a row for each of our platoons, and a column for each of theirs.

    Each cell is the mean number `of` "destroyed", "hits" or "bailed out", or the chance of "pinned".
    It takes the same situation as `fire_odds`.
    """
    import pandas as pd

    rows, columns = platoons_in(ours), platoons_in(theirs)
    cells = [[mean_of(fire_odds(one, other, range, **situation), of) for other in columns] for one in rows]
    return pd.DataFrame(cells, [each.name for each in rows], [each.name for each in columns]).round(2)


def mean_of(odds: FireOdds, what: str) -> float:
    figure = getattr(odds, choose(what, MEASURES, "thing to count").replace(" ", "_"))
    return float(figure.mean() if isinstance(figure, Odds) else figure)
