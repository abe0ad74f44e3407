"""How quickly the shooting calculator answers, and how quickly a large army is edited."""

from kit.games.flames_of_war import Force, Platoon, Team, Weapon, chart, fire_odds
from tests.benchmarks import Row, typical
from tests.hands import enter, press

TEAMS = (
    Team("Rifles", "infantry", weapon="rifle/mg"),
    Team("Vickers", "man-packed gun"),
    Team("Truck", "wheeled", weapons=["mg", Weapon("Boys", 20, 1, 4, 5)]),
    Team("Tank", "fully-tracked", armour=3, weapons=[Weapon("2 pdr", 24, 2, 7, 4), "mg"]),
    Team("Breda", "light gun", weapon=Weapon("Breda", 20, 3, 5, 5)),
)
TARGETS = {
    "five tanks": [TEAMS[3]] * 5,
    "nine rifle teams": [TEAMS[0]] * 9,
    "seven teams of five sorts": [*TEAMS, TEAMS[0], TEAMS[0]],
}


def editing(platoons):
    army = Force("Army", [Platoon(f"Platoon {number}.", TEAMS) for number in range(platoons)], "raiding")
    desk = chart.desk(chart.Raid(chart.example().state.table, [army, Force("Them", type="garrison")]))
    press(desk, "Decide who attacks", "Declare these points", "Edit platoons", "weapons")
    return typical(lambda rate: enter(desk, "ROF", rate), range(3, 12))


def figures():
    """Each question at a range that no cache has seen."""
    shooters = Platoon("Twenty", TEAMS * 4)
    for words, teams in TARGETS.items():
        took = typical(lambda far, teams=teams: fire_odds(shooters, Platoon("Them", teams), far), range(5, 12))
        yield Row(f"Twenty mixed teams fire at {words}", took, target="under 100 ms")
    yield Row("Change a stat line on the desk, 4 platoons", editing(4), editing(40))
