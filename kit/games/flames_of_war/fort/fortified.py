"""The Fortified Company rule."""

from kit.games.flames_of_war.ratings import Side
from kit.play.odds import Odds


def side_odds(has_fort: bool = True, *, enemy_has_fort: bool = False, defensive_battle: bool = True) -> Odds[Side]:
    """The odds that a force attacks or defends; where no fort decides it, the players roll off (assumed).

    >>> side_odds(has_fort=True)
    Odds({'defender': Fraction(1, 1)})
    """
    if defensive_battle and bool(has_fort) != bool(enemy_has_fort):
        return Odds({Side.DEFENDER if has_fort else Side.ATTACKER: 1})
    return Odds(dict.fromkeys(Side, 1))
