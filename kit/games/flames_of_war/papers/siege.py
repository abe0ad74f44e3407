"""A siege on paper: its briefings, the fort's rules, and who holds it."""

from kit.draw.marks import Mark
from kit.draw.scene import Scene
from kit.draw.terrain import bare_scene
from kit.games.flames_of_war.combat.door import SHELL_RANGE
from kit.games.flames_of_war.drawing.scenes import DEPLOYMENT, KEEP_CLEAR, SQUARE, battle_scene
from kit.games.flames_of_war.drawing.terrain import terrain_marks
from kit.games.flames_of_war.games.siege import Siege
from kit.games.flames_of_war.movement.garrison import OCCUPANTS
from kit.games.flames_of_war.movement.walls import WATCHED
from kit.games.flames_of_war.papers.card import BattlePapers, losses, platoon_cards, roster
from kit.games.flames_of_war.rules.ratings import Arm
from kit.games.flames_of_war.scenarios.forces import SPECIALITY_NOTES, speciality_notes
from kit.games.flames_of_war.scenarios.fort_sites import area_names, siting_in
from kit.games.flames_of_war.scenarios.objectives import CLEARANCE, objectives_of
from kit.games.flames_of_war.terrain.fort import bearing
from kit.paper.papers import Section, without
from kit.play.names import listed
from kit.table.table import Side


class SiegePapers(BattlePapers[Siege]):
    kind = Siege.kind

    def scene(self, side: str | None = None) -> Scene:
        state = self.game.state
        if state.fort:
            return without(battle_scene(state), DEPLOYMENT, KEEP_CLEAR)
        square = [Mark(siting_in(state).square(state.site), SQUARE)] if state.site else []
        return bare_scene(state.table).plus([*terrain_marks(state), *square])

    def set_up(self) -> list[Section]:
        state, show = self.game.state, self.card.show
        unplaced = (
            f"The defender marks out a square of {show(state.rules.fort_size)}{state.rules.note('fort_size')} outside "
            "the attacker's area, on clear ground if there is any. The attacker slides minor terrain the least that "
            "clears it, and the defender sets the fort down, facing any way."
        )
        door = state.fort and bearing(state.plan.threshold.outwards)
        objectives = f"One objective may go inside the fort. Any other is more than {show(CLEARANCE)} from it."
        return [Section("The fort", [f"Its door faces {door}." if door else unplaced, objectives])]

    def briefing(self, side: str) -> list[Section]:
        state, us = self.game.state, Side(side)
        aim, deployment, special = self._attackers() if us is Side.ATTACKER else self._garrison()
        if objectives := [piece.name for piece in objectives_of(state.table)]:
            aim += f" On the map: {listed(objectives)}."
        return [
            Section("Your aim", [aim, "The fort's rules name no winner: that is for the mission that you play."]),
            roster(state.force(us), state),
            Section("Deployment", [deployment]),
            Section("Special rules", [*special, *speciality_notes(state, us)]),
            *platoon_cards(state.force(us), self.card),
        ]

    def _attackers(self) -> tuple[str, str, list[str]]:
        area = listed(area_names(self.game.state.table, Side.ATTACKER))
        special = [
            f"Over the wall: infantry that start the turn against it, with no enemy within {self.card.show(WATCHED)}, "
            "reach the battlements on a Skill test.",
            f"Through the door: infantry or a fully-tracked tank can break it down in an assault. {self._door_fire()}",
            "Only infantry may assault from outside. Against a wall, they fight those just across it on both levels.",
        ]
        aim = "Take the fort. It is yours once you have a team inside and the garrison has none."
        return aim, f"Set up in the area marked {area}." if area else "Set up anywhere outside the fort.", special

    def _garrison(self) -> tuple[str, str, list[str]]:
        special = [
            *self._cover(),
            self._ports(),
            "Leave by the door or a ruined wall, unless you are breaking off. An empty fort's door stands open to all.",
        ]
        deployment = "Set up inside the fort, or in a deployment area of your own. You are a Fortified Company."
        return "Hold the fort. It is yours for as long as you keep a team inside.", deployment, special

    def _door_fire(self) -> str:
        rules = self.game.state.rules
        fire = "first takes" if rules.door_draws_fire else "takes no"
        return f"The team {fire} defensive fire{rules.note('door_draws_fire')}."

    def _cover(self) -> list[str]:
        rules = self.game.state.rules
        walls = (
            "Walls and towers give Concealment and Bulletproof Cover against fire from outside, and none against fire "
            "from inside. Nobody in them is Gone to Ground, and nobody digs in anywhere in the fort."
        )
        low = "A team that spends a whole turn in them without shooting is Concealed from inside too"
        return [walls, f"{low}{rules.note('lying_low_inside')}."] if rules.lying_low_inside else [walls]

    def _ports(self) -> str:
        rules = self.game.state.rules
        packed = "rifle" if rules.man_packed_at_rifle_ports else "gun"
        return (
            f"At ground level infantry shoot only from rifle ports, guns from gun ports, and man-packed guns from "
            f"{packed} ports{rules.note('man_packed_at_rifle_ports')}. A port covers {rules.port_arc:g}°"
            f"{rules.note('port_arc')}; the battlements see all round."
        )

    def reference(self) -> list[Section]:
        show = self.card.show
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
            ("Breaking the door", f"{battering} {self._door_fire()}"),
            ("Assault", "Infantry only, against those just across the wall. A kill pushes onto the battlements."),
            ("Shelling the door", f"A Bunker Buster within {show(SHELL_RANGE)} and in sight of it: a Skill test."),
        ]
        walls = "Moving along a wall is cross-country, and may be At the Double. No gun bombards from a port."
        return self.card.sections(
            Section(
                "Who may man the fort", [*self._cover(), self._ports(), walls], ("Level", "A wall", "A tower"), posts
            ),
            Section("Ways in", [f"{note}." for note in SPECIALITY_NOTES.values()], ("Way", "Rule"), ways_in),
        )

    def score(self, side: str | None = None) -> list[Section]:
        state = self.game.state
        if not state.fort:
            return [Section("The fort", ["The fort is not on the table yet."])]
        holder = f"{state.force(state.holder).name}, the {state.holder}," if state.holder else "Nobody"
        words = f"{holder} holds the fort. Its door is {state.door}."
        return [Section("Result" if state.over else "The fort", [words]), *losses(state)]
