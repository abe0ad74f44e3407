"""A raid on paper: its briefings, its own rule tables, its markers and its score sheet."""

from kit.draw.scene import Scene
from kit.games.flames_of_war.battle.mission import Stage, TimeOfDay
from kit.games.flames_of_war.drawing.scenes import DEPLOYMENT, ESCAPE, HAZARD_AREA
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.papers.card import BattlePapers, losses, platoon_cards, roster
from kit.games.flames_of_war.rules.hazards import HAZARDS, Hazard
from kit.games.flames_of_war.scenarios import scoring
from kit.games.flames_of_war.scenarios.charting import VILLAGERS_JOIN
from kit.games.flames_of_war.scenarios.forces import DEFENDERS_SHARE, MOST_POINTS, speciality_notes
from kit.games.flames_of_war.scenarios.hazards import FROM_THE_EDGES, MISSION_HAZARDS
from kit.games.flames_of_war.scenarios.scoring import TO_WIN
from kit.games.flames_of_war.terrain.features import LONGEST_BANK
from kit.games.flames_of_war.turn import light
from kit.games.flames_of_war.turn.reserves import SURE_DICE
from kit.paper.papers import Marker, Section, distances, rule_table, rulings, score, without
from kit.play.names import counted, listed
from kit.table.table import Side


class RaidPapers(BattlePapers[Raid]):
    kind = Raid.kind

    def scene(self, side: str | None = None) -> Scene:
        on_offer = [] if self.game.state.escape_edge else [ESCAPE]
        return without(self.game.scene(), HAZARD_AREA, DEPLOYMENT, *on_offer)

    def set_up(self) -> list[Section]:
        state, margin = self.game.state, self.card.show(FROM_THE_EDGES)
        notes = []
        if state.uncharted:
            notes.append(f"Put an Uncharted marker in the middle of {listed(state.uncharted)}.")
        if wanting := MISSION_HAZARDS - len(state.hazards):
            notes.append(f"Take turns to place {counted(wanting, 'more hazard')}, at least {margin} from every edge.")
        if spares := [each.name for each in state.table if each.kind in HAZARDS and each.name not in state.hazards]:
            notes.append(f"No marker, and no score, for {listed(spares)}.")
        if state.escape_edge:
            notes.append(f"The raiders escape by the {state.escape_edge} edge.")
        found = [(name, finding.capitalize()) for name, finding in state.findings]
        return [Section("Hazards", notes, ("Hazard", "Known to be") if found else (), found)]

    def briefing(self, side: str) -> list[Section]:
        state, us = self.game.state, Side(side)
        aim, deployment, special = self._raiders() if us is Side.ATTACKER else self._defenders()
        undecided = "Who attacks is still to be settled: a Raiding Force does, a Garrison defends, or else roll off."
        return [
            Section("Your aim", aim),
            Section("Your force", [undecided]) if state.at(Stage.RAID) else roster(state.force(us), state),
            Section("Deployment", deployment),
            Section("Special rules", [*special, *speciality_notes(state, us), self._light()]),
            *([] if state.at(Stage.RAID) else platoon_cards(state.force(us), self.card)),
        ]

    def _raiders(self) -> tuple[list[str], list[str], list[str]]:
        state = self.game.state
        edge = f"the {state.escape_edge} edge" if state.escape_edge else "the short edge that you choose in the set-up"
        points = f"You have declared {state.points}" if state.points else f"Declare up to {MOST_POINTS}"
        aim = [
            f"Survey the Desert Hazards and get the news home. Bring back at least {TO_WIN} to win.",
            "A hazard scores only if a team of the platoon that charted it escapes.",
        ]
        deployment = [
            f"{points} points; the defender may field {DEFENDERS_SHARE} times as many.",
            "Everything starts on the table. Roll for each platoon's quarter, and set Independent teams down in "
            "command with a platoon. You take the first turn.",
        ]
        special = [
            "Charting: a team that starts its Movement step next to an Uncharted hazard may take a Skill test, and "
            "pass or fail it then neither moves nor shoots. On a pass, roll on that hazard's table.",
            f"Escape: move off {edge}, but not in a turn of moving At the Double. Those who escape still count "
            "towards company morale. If the company fails a check, whoever is left on the table scatters.",
        ]
        return aim, deployment, special

    def _defenders(self) -> tuple[list[str], list[str], list[str]]:
        state, rules = self.game.state, self.game.state.rules
        limit = DEFENDERS_SHARE * state.points or f"{DEFENDERS_SHARE} times the raiders'"
        edge = f"the {state.escape_edge} edge" if state.escape_edge else "a short edge of their choice"
        aim = [
            f"Stop the raiders bringing home {TO_WIN} hazards. They leave by {edge}.",
            "Wipe out a platoon before any of it escapes, and all that it charted is lost.",
        ]
        garrison = f" One platoon may start in a fort{rules.note('fort_garrison')}." if rules.fort_garrison else ""
        sure = (
            f" {SURE_DICE} or more dice always bring one{rules.note('sure_reserves')}." if rules.sure_reserves else ""
        )
        deployment = [
            f"You may field up to {limit} points. Your platoons start in reserve.{garrison}",
            f"Roll one die in your first turn, two in your second, and so on. Each {score(rules.reserve_roll)}"
            f"{rules.note('reserve_roll')} brings a platoon.{sure} Roll again for where it comes on.",
            "Platoons with no armour come first, and those with tanks last. Independent teams come with any platoon.",
        ]
        special = [
            "A raider charts a hazard by starting its Movement step next to it and passing a Skill test. Raiders "
            "can't escape in a turn of moving At the Double.",
            "Your platoons check morale as usual, but your company never does.",
        ]
        return aim, deployment, special

    def _light(self) -> str:
        state = self.game.state
        if not state.turn:
            return "Time of day: the raiders choose daylight, dawn, dusk or darkness, once they have deployed."
        if state.time_of_day in (TimeOfDay.DAYLIGHT, TimeOfDay.DARKNESS):
            return f"Time of day: {state.time_of_day} throughout."
        return f"Time of day: {state.time_of_day}, and it is now {'dark' if state.night else 'light'}. {_CHANGE}"

    def reference(self) -> list[Section]:
        rules, card = self.game.state.rules, self.card
        victory = [(count, row.result.capitalize(), *row[1:]) for count, row in scoring.VICTORY_POINTS.items()]
        faces = [
            (face, *pair) for face, pair in enumerate(zip(rules.faces_deployment, rules.faces_entry, strict=True), 1)
        ]
        places = (
            "Die",
            f"Raiders deploy{rules.note('faces_deployment')}",
            f"Reserves enter{rules.note('faces_entry')}",
        )
        mission = [
            *distances(rules, card.show, adjacent="Next to a hazard is within", corner_reach="A corner reaches"),
            *rulings(rules, "enter_uncharted"),
            *rulings(rules, "reserve_roll", score),
        ]
        return card.sections(
            Section("Victory points", (), ("Hazards home", "For the raiders", "Attacker", "Defender"), victory),
            Section("Deployment and reserves", (), places, faces),
            rule_table(rules, "The mission", ("Rule", "Value"), mission, f"Dawn and dusk. {_CHANGE}", *self._hazards()),
            hazards=Hazard if len(self.game.state.hazards) < MISSION_HAZARDS else (),
        )

    def _hazards(self) -> list[str]:
        banks = listed(f"every {self.card.show(length)} of {kind}" for kind, length in LONGEST_BANK.items())
        joining = listed(f"{finding} ones join the {side}" for finding, side in VILLAGERS_JOIN.items())
        return [
            f"Banks and cliffs stop all but infantry and man-packed guns, with a gap in {banks}; a wadi's gaps are "
            "Difficult Going. An oasis is Very Difficult on foot, and closed to vehicles and guns.",
            f"Villagers take up arms, a die's worth of rifle teams: {joining}.",
        ]

    def markers(self) -> list[Marker]:
        state = self.game.state
        named = [Marker("Uncharted", (name, state.table[name].kind)) for name in state.hazards]
        return named + [Marker("Uncharted")] * (MISSION_HAZARDS - len(named))

    def score(self, side: str | None = None) -> list[Section]:
        raid = self.game
        home, hoped = (counted(raid.charted(if_escaped=if_escaped), "hazard") for if_escaped in (False, True))
        if raid.state.over:
            verdict = Section("Result", [f"The raiders bring home {home}: a {raid.score()}."])
        elif raid.state.turn:
            hope = f"If every raider got away now, {hoped}: a {raid.score(if_escaped=True)}."
            verdict = Section("Score so far", [f"{home} home. {hope}"])
        else:
            verdict = Section("Score so far", [f"The raid has not begun. The raiders need {TO_WIN} hazards to win."])
        return [verdict, *self._survey(), *losses(raid.state)]

    def _survey(self) -> list[Section]:
        rows = [
            (each.hazard, each.found.capitalize() or f"Uncharted {each.kind}", *_credit(each))
            for each in scoring.credits(self.game.state)
        ]
        return [Section("Hazards", (), ("Hazard", "Found", "Charted by", "Worth"), rows)] if rows else []


_CHANGE = (
    f"From the defender's turn {light.FIRST_TURN}, each side rolls as its turn starts, with one die more each time. "
    f"Any {light.CHANGE.legend} changes the light for good."
)


def _credit(credit: scoring.Credit) -> tuple[str, object]:
    if credit.charted_by:
        return f"{credit.charted_by} ({credit.status})", credit.worth
    return (credit.status, credit.worth) if credit.found else ("", "")
