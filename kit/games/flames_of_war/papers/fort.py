"""The fort's rules on paper, for any mission that has one."""

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.combat.door import SHELL_RANGE
from kit.games.flames_of_war.movement.garrison import OCCUPANTS
from kit.games.flames_of_war.movement.walls import WATCHED
from kit.games.flames_of_war.papers.card import Card
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Arm
from kit.games.flames_of_war.scenarios.forces import SPECIALITY_NOTES
from kit.games.flames_of_war.scenarios.objectives import CLEARANCE
from kit.games.flames_of_war.terrain.fort import bearing
from kit.paper.papers import Section
from kit.play.names import listed
from kit.table.table import Side


def set_up(state: State, card: Card) -> list[Section]:
    unplaced = (
        f"The defender marks out a square of {card.show(state.rules.fort_size)}{state.rules.note('fort_size')} outside "
        "the attacker's area, on clear ground if there is any. The attacker slides minor terrain the least that "
        "clears it, and the defender sets the fort down, facing any way."
    )
    door = state.fort and bearing(state.plan.threshold.outwards)
    objectives = f"One objective may go inside the fort. Any other is more than {card.show(CLEARANCE)} from it."
    return [Section("The fort", [f"Its door faces {door}." if door else unplaced, objectives])]


def special_rules(state: State, card: Card, side: Side) -> list[str]:
    if side is Side.DEFENDER:
        leaving = (
            "Leave by the door or a ruined wall, unless you are breaking off. An empty fort's door stands open to all."
        )
        return [*_cover(state.rules), _ports(state.rules), leaving]
    return [
        f"Over the wall: infantry that start the turn against it, with no enemy within {card.show(WATCHED)}, "
        "reach the battlements on a Skill test.",
        f"Through the door: infantry or a fully-tracked tank can break it in an assault. {_door_fire(state.rules)}",
        "Only infantry may assault from outside. Against a wall, they fight those just across it on both levels.",
    ]


def _door_fire(rules: HouseRules) -> str:
    fire = "first takes" if rules.door_draws_fire else "takes no"
    return f"The team {fire} defensive fire{rules.note('door_draws_fire')}."


def _cover(rules: HouseRules) -> list[str]:
    walls = (
        "Walls and towers give Concealment and Bulletproof Cover against fire from outside, and none against fire "
        "from inside. Nobody in them is Gone to Ground, and nobody digs in anywhere in the fort."
    )
    low = "A team that spends a whole turn in them without shooting is Concealed from inside too"
    return [walls, f"{low}{rules.note('lying_low_inside')}."] if rules.lying_low_inside else [walls]


def _ports(rules: HouseRules) -> str:
    packed = "rifle" if rules.man_packed_at_rifle_ports else "gun"
    return (
        f"At ground level infantry shoot only from rifle ports, guns from gun ports, and man-packed guns from "
        f"{packed} ports{rules.note('man_packed_at_rifle_ports')}. A port covers {rules.port_arc:g}°"
        f"{rules.note('port_arc')}; the battlements see all round."
    )


def reference(state: State, card: Card) -> list[Section]:
    show = card.show
    posts = [
        (level.capitalize(), *(listed(arm for arm in Arm if arm in arms) for arms in allowed))
        for level, allowed in OCCUPANTS.items()
    ]
    battering = "One infantry or fully-tracked tank team a turn: a Skill test. A tank that fails bogs down."
    ways_in = [
        ("Shut door", "Free to the garrison. Of the enemy, only fully-tracked tanks pass: Very Difficult."),
        ("Broken door", "Very Difficult Going for everyone."),
        ("Ruined wall", "Difficult Going, and can be seen through."),
        ("Scaling", f"Infantry start against the wall, with no enemy within {show(WATCHED)}: a Skill test."),
        ("Breaking the door", f"{battering} {_door_fire(state.rules)}"),
        ("Assault", "Infantry only, against those just across the wall. A kill pushes onto the battlements."),
        ("Shelling the door", f"A Bunker Buster within {show(SHELL_RANGE)} and in sight of it: a Skill test."),
    ]
    walls = "Moving along a wall is cross-country, and may be At the Double. No gun bombards from a port."
    return [
        Section(
            "Who may man the fort",
            [*_cover(state.rules), _ports(state.rules), walls],
            ("Level", "A wall", "A tower"),
            posts,
        ),
        Section("Ways in", [f"{note}." for note in SPECIALITY_NOTES.values()], ("Way", "Rule"), ways_in),
    ]


def holding(state: State) -> list[str]:
    holder = f"{state.force(state.holder).name}, the {state.holder}," if state.holder else "Nobody"
    return [f"{holder} holds the fort. Its door is {state.door}."] if state.fort and state.positions else []
