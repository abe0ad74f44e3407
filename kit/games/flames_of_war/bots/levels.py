"""The levels of automatic play."""

from kit.games.flames_of_war.bots.lookahead import expert
from kit.games.flames_of_war.bots.players import clever, naive
from kit.games.flames_of_war.bots.tactics import Player
from kit.play.names import Name


class Wits(Name):
    """From weakest to strongest."""

    NAIVE = "naive"
    CLEVER = "clever"
    EXPERT = "expert"


PLAYERS: dict[Wits, Player] = {Wits.NAIVE: naive, Wits.CLEVER: clever, Wits.EXPERT: expert}
