"""The first screens: every desk, and the scorekeepers alone. A new desk is one more line here."""

from kit.desk.menu import Entries, Menu

SCOREKEEPERS: Entries = {
    "Flames of War score": ("A raid, or any mission", "kit.games.flames_of_war.desks.keeper_desk:KeeperDesk"),
    "Megablitz turns": ("Phases, supply and recce rolls", "kit.games.megablitz.desks.keeper_desk:KeeperDesk"),
    "Day Cycle dial": ("Light, Air Checks and medals for Memoir '44", "kit.games.memoir.desks:DialDesk"),
}
DESKS: Entries = {
    "Chart the Unknown": ("Play the desert raid on a live map", "kit.games.flames_of_war.chart:desk"),
    "Plan the raid": ("Routes, odds and simulated games", "kit.games.flames_of_war.chart:planner"),
    "Any mission": ("Free-for-All, No Retreat, or one of your own", "kit.games.flames_of_war:desk"),
    "Shooting odds": ("Enter your Flames of War army, and see its odds", "kit.games.flames_of_war:calculator"),
    "Design a table": ("Flames of War terrain, and a mission of your own", "kit.games.flames_of_war:designer"),
    "Desert Fort": ("Site the fort, garrison it and storm it", "kit.games.flames_of_war.fort:desk"),
    "Mortem et Gloriam": ("Choose and place a battlefield's terrain", "kit.games.mortem:desk"),
    "Megablitz": ("A whole battle, with hidden orders", "kit.games.megablitz:desk"),
    "Design for Megablitz": ("Lay out rivers, roads and towns", "kit.games.megablitz:designer"),
    "Memoir '44": ("A scenario under the Day Cycle", "kit.games.memoir:desk"),
}


def keep_score() -> Menu:
    """A menu of the scorekeepers, for games that are played on a real table."""
    return Menu({"Keep score": SCOREKEEPERS})


def app() -> Menu:
    """A menu of every desk, as `zerzura app` shows it."""
    return Menu({"Keep score": SCOREKEEPERS, "Plan and play on screen": DESKS})
