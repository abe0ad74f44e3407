"""Any mission on paper: its briefings, its own rule tables, its markers and its score sheet."""

from functools import partial

from kit.draw.marks import Mark
from kit.draw.scene import Scene
from kit.draw.terrain import bare_scene
from kit.games.flames_of_war.battle.mission import Marker, ReserveEdge, Stage
from kit.games.flames_of_war.drawing.scenes import (
    DEPLOYMENT,
    ESCAPE,
    HAZARD_AREA,
    KEEP_CLEAR,
    SQUARE,
    area_marks,
    battle_scene,
)
from kit.games.flames_of_war.drawing.terrain import terrain_marks
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.games.keeper import Keeper
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.games.siege import Siege
from kit.games.flames_of_war.papers import fort, record
from kit.games.flames_of_war.papers.card import Card, losses, platoon_cards, roster
from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.scenarios import words
from kit.games.flames_of_war.scenarios.charting import VILLAGERS_JOIN
from kit.games.flames_of_war.scenarios.forces import speciality_notes
from kit.games.flames_of_war.scenarios.fort_sites import siting_in
from kit.games.flames_of_war.scenarios.hazards import hazards_wanted, spare_hazards
from kit.games.flames_of_war.scenarios.scoring import credit
from kit.games.flames_of_war.scenarios.vocabulary import Task
from kit.games.flames_of_war.terrain.features import LONGEST_BANK
from kit.paper.papers import Marker as Counter
from kit.paper.papers import Papers, Section, distances, rule_table, rulings, score, without
from kit.play.names import counted, listed
from kit.table.table import Side, Table

STATUSES = (
    ("Pinned", "Rally on a Motivation test", "red"),
    ("Bogged", "Get free on a Skill test", "amber"),
    ("Bailed out", "Remount on a Motivation test", "amber"),
    ("Dug in", "Concealed, in Bulletproof Cover", "earth"),
    ("Doubled", "Moved At the Double", "blue"),
)


class BattlePapers(Papers[Battle]):
    kind = Battle.kind
    sides = tuple(side.value for side in Side)

    @property
    def title(self) -> str:
        return self.game.mission.name

    @property
    def subtitle(self) -> str:
        return " against ".join(self.game.state.force(side).name for side in Side)

    @property
    def card(self) -> Card:
        return Card(self.game.state.rules, self.game.table)

    @property
    def _has_fort(self) -> bool:
        return bool(self.game.mission.fort or self.game.state.fort)

    def scene(self, side: str | None = None) -> Scene:
        state = self.game.state
        on_offer = [ESCAPE] if state.at(Stage.EDGE) else []
        if state.at(Stage.SITE, Stage.FACING):
            square = [Mark(siting_in(state).square(state.site), SQUARE)] if state.site else []
            return bare_scene(state.table).plus([*terrain_marks(state), *square])
        scene = without(battle_scene(state), HAZARD_AREA, DEPLOYMENT, KEEP_CLEAR, *on_offer)
        deployed = state.turn == 1 or (state.on_table() and not state.turn)  # a plan is often saved as turn 1 begins
        return scene.plus(self.areas() if deployed else ())

    def areas(self) -> list[Mark]:
        return list(area_marks(self.game.mission, self.game.table, markers=False))

    def set_up(self) -> list[Section]:
        state, notes = self.game.state, []
        if state.uncharted:
            notes.append(f"Put an Uncharted marker in the middle of {listed(state.uncharted)}.")
        if (sort := state.mission.hazards) and (wanting := hazards_wanted(state)):
            where = words.region_in_words(sort.area, words.showing(state))
            notes.append(f"Take turns to place {counted(wanting, 'more hazard')}, {where}.")
        if spares := spare_hazards(state):
            notes.append(f"No marker, and no score, for {listed(spares)}.")
        notes += [
            f"The {state.mission.troops(s)} escape by the {state.way_out(s)} edge." for s in Side if state.way_out(s)
        ]
        found = [(name, finding.capitalize()) for name, finding in state.findings]
        hazards = Section(
            "Hazards" if sort or spares else "Exits", notes, ("Hazard", "Known to be") if found else (), found
        )
        site = fort.set_up(state, self.card) if state.mission.fort else []
        return [*self.card.deployment(state.mission), *([hazards] if notes else []), *site]

    def briefing(self, side: str) -> list[Section]:
        state, us = self.game.state, Side(side)
        special = [*words.special_rules(state), *(fort.special_rules(state, self.card, us) if self._has_fort else [])]
        return [
            Section("Your aim", words.aim(state, us)),
            Section("Deployment", words.deployment(state, us)),
            Section("Special rules", [*special, *speciality_notes(state, us)]),
        ]

    def army_cards(self, side: str) -> list[Section]:
        state = self.game.state
        if state.at(Stage.RAID):
            undecided = (
                "Who attacks is still to be settled: a Raiding Force does, a Garrison defends, or else roll off."
            )
            return [Section("Your force", [undecided])]
        force = state.force(Side(side))
        return [roster(force, state), *(platoon_cards(force, self.card) if self.has_map else ())]

    def packing_list(self) -> list[Section]:
        return [*super().packing_list(), *record.models(self.game.state)]

    def record_sheet(self) -> list[Section]:
        return record.record_sheet(self.game.state)

    def reference(self) -> list[Section]:
        state, mission = self.game.state, self.game.mission
        notes = [words.ending(mission), *words.points_by_losses(mission), *filter(None, [mission.source])]
        changed = words.house_rule_rows(mission)
        own = [
            Section("Results: the first that applies", notes, ("Result", "When", "Winner"), words.result_rows(mission)),
            Section("House rules in this mission", (), ("Value", "Here", "In the original"), changed),
            *(self._finds(marker) for marker in mission.markers),
            self._places(),
            self._mission_rules(),
            *(fort.reference(state, self.card) if self._has_fort else []),
        ]
        return self.card.sections(*(each for each in own if each.rows), hazards=Hazard if hazards_wanted(state) else ())

    def _finds(self, marker: Marker) -> Section:
        rows = [(listed(find.on), find.name, find.worth, find.ground or "") for find in marker.finds]
        header = ("Die", "Found", "Worth", "Ground")[: 4 if marker.hazards else 3]
        return Section(f"{marker.name}: the mission's own table", (), header, [row[: len(header)] for row in rows])

    def _places(self) -> Section:
        rules, sides = self.game.state.rules, [self.game.mission.orders(side) for side in Side]
        used = {
            ("Random Deployment", "faces_deployment"): any(each.deploy and each.deploy.random for each in sides),
            ("Reserves enter", "faces_entry"): any(
                s.reserves and s.reserves.edge is ReserveEdge.SCATTERED for s in sides
            ),
        }
        columns = {f"{name}{rules.note(key)}": getattr(rules, key) for (name, key), wanted in used.items() if wanted}
        rows = [(face, *places) for face, places in enumerate(zip(*columns.values(), strict=True), 1)]
        return Section("Deployment and reserves", (), ("Die", *columns), rows)

    def _mission_rules(self) -> Section:
        state, show = self.game.state, self.card.show
        rules, mission = state.rules, state.mission
        rows = distances(rules, show, adjacent="Next to a marker is within")
        rows += rulings(rules, "enter_uncharted") if mission.hazards else []
        if any(mission.orders(side).reserves for side in Side):
            rows += [*distances(rules, show, corner_reach="A corner reaches"), *rulings(rules, "reserve_roll", score)]
        hazards = self._hazards() if mission.hazards or spare_hazards(state) else []
        return rule_table(rules, "The mission", ("Rule", "Value"), rows, *words.special_rules(state), *hazards)

    def _hazards(self) -> list[str]:
        banks = listed(f"every {self.card.show(length)} of {kind}" for kind, length in LONGEST_BANK.items())
        joining = listed(f"{finding} ones join the {side}" for finding, side in VILLAGERS_JOIN.items())
        return [
            f"Banks and cliffs stop all but infantry and man-packed guns, with a gap in {banks}; a wadi's gaps are "
            "Difficult Going. An oasis is Very Difficult on foot, and closed to vehicles and guns.",
            f"Villagers take up arms, a die's worth of rifle teams: {joining}.",
        ]

    def markers(self) -> list[Counter]:
        state, counters = self.game.state, list[Counter]()
        for marker in state.mission.markers:
            task, ours = Task.named(marker.action), [each for each in state.targets if each.marker == marker.name]
            title = "Uncharted" if marker.hazards else task.word.capitalize()
            counters += [Counter(title, (t.name, t.kind) if marker.hazards else (t.name,)) for t in ours]
            counters += [Counter(title, () if marker.hazards else (marker.name,))] * (marker.count - len(ours))
        return counters + [Counter(title, (effect,), colour) for title, effect, colour in STATUSES for _ in range(6)]

    def score(self, side: str | None = None) -> list[Section]:
        state = self.game.state
        stands = words.standing(state) if state.turn else f"The {state.mission.called} has not begun."
        verdict = Section("Result" if state.over else "Score so far", [stands, *fort.holding(state)])
        rows = [
            (c.hazard, words.sentence_case(c.found), c.charted_by, c.worth or "", c.status)
            for c in map(partial(credit, state), state.targets)
        ]
        markers = Section("Markers", (), ("Marker", "Found", "By", "Worth", "Now"), rows)
        return [verdict, *([markers] if rows else []), *losses(state)]


class RaidPapers(BattlePapers):
    kind = Raid.kind


class SiegePapers(BattlePapers):
    kind = Siege.kind


class KeeperPapers(BattlePapers):
    kind = Keeper.kind

    @property
    def has_map(self) -> bool:
        return bool(self.game.table.pieces)

    @property
    def table(self) -> Table | None:
        return self.game.table if self.has_map else None

    def scene(self, side: str | None = None) -> Scene:
        return without(self.game.scene(), DEPLOYMENT)
