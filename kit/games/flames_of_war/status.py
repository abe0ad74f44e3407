"""A team's condition, in words."""

from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.movement import allowance
from kit.games.flames_of_war.ratings import Going
from kit.games.flames_of_war.shelter import shelter
from kit.games.flames_of_war.troops import Stand


def conditions(battle: Battle, stand: Stand) -> list[str]:
    """Everything that holds for a team on the table."""
    if not stand.on_table:
        return []
    concealed, bulletproof = shelter(battle, stand)
    holds = {
        "bogged down": stand.bogged,
        "bailed out": stand.bailed_out,
        "pinned down": battle.command(stand.platoon).pinned,
        "dug in": stand.dug_in,
        "Concealed": concealed,
        "in Bulletproof Cover": bulletproof,
        f"moved {battle.show(stand.progress.distance)}": stand.moved,
        "fired": stand.progress.fired,
        "At the Double": stand.progress.doubled,
        stand.progress.spent: bool(stand.progress.spent),
    }
    return [words for words, held in holds.items() if held]


def move_left(battle: Battle, stand: Stand, double: bool = False) -> str:
    """What is left of a team's move in each going that is still open to it."""
    if stand.hindrance:
        return f"{stand.name} {stand.hindrance}."
    worst, double = stand.progress.going, double or stand.progress.doubled
    kinds = {"by road": Going.ROAD, "cross-country": Going.CROSS_COUNTRY, "in rough going": Going.DIFFICULT}
    left = {
        words: allowance(battle, stand.team.mobility, going, double) - stand.progress.distance
        for words, going in kinds.items()
        if (going.or_worse(worst) is going or going.is_rough) and not (double and going.is_rough)
    }
    options = [f"{battle.show(length)} {words}" for words, length in left.items() if length > battle.inch / 20]
    return f"May move {', '.join(options)}." if options else "Has no move left."
