"""What every Flames of War game and design puts on paper: the core rules' tables, and the forces."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Any

from kit.draw.marks import Mark
from kit.draw.scene import Scene
from kit.draw.terrain import bare_scene, pen_for
from kit.games.flames_of_war.battle.mission import Mission
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Fate
from kit.games.flames_of_war.design.plan import Design, painter
from kit.games.flames_of_war.drawing.scenes import area_marks
from kit.games.flames_of_war.forces.teams import Force, Platoon, build_in_words
from kit.games.flames_of_war.forces.weapons import STOCK_WEAPONS, Weapon, house_rule_for, under, weapon_name
from kit.games.flames_of_war.rules.hazards import Hazard, effect_in_words, findings_of
from kit.games.flames_of_war.rules.house_rules import HouseRules, inch, key_for
from kit.games.flames_of_war.rules.ratings import Mobility, Motivation, Skill
from kit.games.flames_of_war.scenarios.words import region_in_words
from kit.games.flames_of_war.terrain.kinds import kind_note, terrain_kinds
from kit.paper.papers import (
    STANDINGS,
    DesignPapers,
    Marker,
    Row,
    Section,
    changes,
    distances,
    rule_table,
    rulings,
    score,
)
from kit.play.dice import Die
from kit.play.names import counted
from kit.table.table import DEPLOYMENT_AREA, Side, Table


@dataclass(frozen=True)
class Card:
    """The core rules for the terrain on one table, in its unit."""

    rules: HouseRules
    table: Table

    def show(self, inches: float) -> str:
        return f"{inches * inch(self.table.unit):g}{self.table.unit.sign}"

    def sections(self, *mission: Section, hazards: Iterable[str] = ()) -> list[Section]:
        """The whole card, with a mission's own tables first, and some `hazards` besides those on the table."""
        kinds = {*hazards, *(piece.kind for piece in self.table)}
        ground = [self._hazards([each for each in Hazard if each in kinds]), self._terrain(kinds)]
        return [
            STANDINGS,
            *mission,
            *(section for section in ground if section.rows),
            *(self._ratings(), self._moves(), self._going(), self._weapons(), self._fighting(), self._armies()),
            *changes(self.rules.amended({"own_terrain": ()}), "House rules give their distances in inches."),
        ]

    def deployment(self, mission: Mission | None) -> list[Section]:
        """The measurements of the areas that a mission gives the sides, if it gives any."""
        notes = [
            f"The {side} deploys {region_in_words(region, self.show)}."
            for side in Side
            if mission and (region := mission.orders(side).deploy) and not region.random
        ]
        return [Section("Deployment", notes)] if notes else []

    def _hazards(self, hazards: list[Hazard]) -> Section:
        rows: list[Row] = []
        for hazard in hazards:
            die = Die(getattr(self.rules, key := key_for("faces", hazard)))
            for finding in findings_of(hazard):
                spans = dict.fromkeys(die.needed([face]) for face in range(1, 7) if die.outcomes[face - 1] is finding)
                cells = hazard.capitalize(), ", ".join(spans) or "never", finding.capitalize(), effect_in_words(finding)
                rows.append((key, cells))
        printed = "The results and their effects are printed; which face of the die gives which is not."
        return rule_table(self.rules, "Desert Hazard dice", ("Hazard", "Die", "Result", "Effect"), rows, printed)

    def _terrain(self, kinds: set[str]) -> Section:
        stored = self.table.kinds
        rows = [
            (name.capitalize() + kind_note(name, self.rules, stored), kind.in_words)
            for name, kind in terrain_kinds(self.rules, stored).items()
            if name in kinds
        ]
        return Section("Terrain on this table", (), ("Terrain", "Effect"), rows)

    def _ratings(self) -> Section:
        lines: dict[str, tuple[str, Callable[[Any], str]]] = {
            "skill_test": ("Skill test", score),
            "to_hit": ("Is hit on", score),
            "command_tanks": ("Command distance, tanks", self.show),
            "command_others": ("Command distance, others", self.show),
        }
        rows = [(key, (words, *map(say, getattr(self.rules, key)))) for key, (words, say) in lines.items()]
        tests = ", ".join(f"{each.title()} {score(getattr(self.rules.motivation_test, each))}" for each in Motivation)
        motivation = f"Motivation test: {tests}{self.rules.note('motivation_test')}."
        return rule_table(self.rules, "Ratings", ("Rating", *(each.title() for each in Skill)), rows, motivation)

    def _moves(self) -> Section:
        keys = {mobility: key_for("move", mobility) for mobility in Mobility}
        rows = [(key, (each.capitalize(), *map(self.show, getattr(self.rules, key)))) for each, key in keys.items()]
        worst = "The worst going that a team touches sets its whole move. Rough is Difficult or Very Difficult."
        return rule_table(self.rules, "Movement", ("Team", "Road", "Cross-country", "Rough"), rows, worst)

    def _going(self) -> Section:
        rules = self.rules
        rows = [
            *rulings(rules, "open_ground double_factor"),
            *distances(rules, self.show, double_clearance="No Double this near the enemy", night_move="Move at night"),
            *rulings(rules, "bog_check", score),
        ]
        bogging = "A vehicle takes a Skill test not to bog in Very Difficult Going, and another to get free."
        return rule_table(rules, "Going and bogging", ("Rule", "Value"), rows, bogging)

    def _weapons(self) -> Section:
        rows = []
        for weapon in STOCK_WEAPONS.values():
            reach, rate, anti_tank, firepower = getattr(self.rules, key := house_rule_for(weapon))
            name = weapon_name(weapon)
            rows.append((key, (name[0].upper() + name[1:], self.show(reach), rate, anti_tank, score(firepower))))
        return rule_table(
            self.rules, "Stock weapons", ("Weapon", "Range", "Rate of fire", "Anti-tank", "Firepower"), rows
        )

    def _fighting(self) -> Section:
        rules = self.rules
        rows = [
            *distances(rules, self.show, long_range="Long range, 1 harder to hit, is over"),
            *rulings(rules, "save_infantry save_soft", score),
            *rulings(rules, "hits_to_pin double_dice"),
            *distances(rules, self.show, night_sight="Sight at night is a die times", charge_range="Charge range"),
        ]
        aim = "A Concealed target is 1 harder to hit, or 2 if Gone to Ground. A team that moved rolls one die"
        aim += ", but for a vehicle's MG." if rules.vehicle_mgs_fire_on_the_move else "."
        return rule_table(rules, "Shooting and assault", ("Rule", "Value"), rows, aim)

    def _armies(self) -> Section:
        rules = self.rules
        rows = [
            *rulings(rules, "save_passengers", score),
            *distances(rules, self.show, mounting_reach="Mount from within", template="A bombardment's square"),
            *rulings(rules, "ranging_tries full_battery bailed_out_again"),
        ]
        notes = (
            "Passengers get off before a move and on after it. From the front, a gun shield takes a Firepower test. "
            "A company commander gives a platoon in command distance a second Motivation test. Recce that moved is "
            "still Gone to Ground. A shot from behind the hull's front strikes the side (assumed)."
        )
        return rule_table(rules, "Transports, command and bombardments", ("Rule", "Value"), rows, notes)


def roster(force: Force, state: State) -> Section:
    """A force's platoons, with what has become of them once they are in play."""
    header = ("Platoon", "Rating", "Teams", "Points", "Now")
    rows = [
        (
            each.name + (" (Independent)" if each.independent else ""),
            f"{each.motivation} {each.skill}".title(),
            "; ".join(f"{count} × {team.name}" for team, count in Counter(each.teams).items()),
            each.points,
            _fates(each, state),
        )
        for each in force.platoons
    ]
    wanted = True, True, True, force.points, state.turn
    size = force.name + (f": {counted(force.points, 'point')}" if force.points else "")
    words = [f"{size}. Its stat lines are not checked against any army list."]
    return Section("Your force", words, tuple(compress(header, wanted)), [(*compress(r, wanted),) for r in rows])


def platoon_cards(force: Force, card: Card) -> list[Section]:
    """Each platoon's card: a row for each weapon of each sort of team."""

    def stat_cells(weapon: Weapon, count: int) -> tuple[object, ...]:
        stats, key = under(card.rules, weapon), house_rule_for(weapon)
        name = (f"{count} × " if count > 1 else "") + weapon_name(weapon) + (card.rules.note(key) if key else "")
        return name, card.show(stats.range), stats.rof or "bombards", stats.anti_tank, score(stats.firepower)

    def rows(platoon: Platoon) -> Iterator[tuple[object, ...]]:
        for team, count in Counter(platoon.teams).items():
            first, *others = [stat_cells(*each) for each in Counter(team.weapons).items()] or [("",) * 5]
            yield f"{count} × {team.name}", build_in_words(team), *first
            yield from (("", "", *each) for each in others)

    header = ("Teams", "What they are", "Weapon", "Range", "ROF", "Anti-tank", "Firepower")
    return [Section(f"{p.name}: {p.motivation} {p.skill}", (), header, list(rows(p))) for p in force.platoons]


def losses(state: State) -> list[Section]:
    """What has become of each platoon's teams, once they are in play."""
    rows = [(each.name, each.side.capitalize(), _fates(each.platoon, state)) for each in state.commands]
    return [Section("Forces", (), ("Platoon", "Side", "Teams"), rows)] if state.turn else []


def _fates(platoon: Platoon, state: State) -> str:
    counts = {"in reserve" if fate is Fate.WAITING else fate: len(state.roll_call(platoon.name, fate)) for fate in Fate}
    return ", ".join(f"{count} {fate}" for fate, count in counts.items() if count)


class DesertPapers(DesignPapers[Design]):
    kind = Design.kind
    title = "A Flames of War table"

    def scene(self, side: str | None = None) -> Scene:
        table, paint = self.game.table, painter(self.game.state.rules)
        pieces = sorted(table, key=lambda piece: piece.kind != DEPLOYMENT_AREA)
        return bare_scene(table).plus(mark for each in pieces for mark in paint(each, pen_for(table), each.name, False))

    def areas(self) -> list[Mark]:
        mission = self.game.state.mission
        return list(area_marks(mission, self.game.table, markers=False)) if mission else []

    def set_up(self) -> list[Section]:
        return [*Card(self.game.state.rules, self.game.table).deployment(self.game.state.mission), *super().set_up()]

    def reference(self) -> list[Section]:
        return Card(self.game.state.rules, self.game.table).sections()

    def markers(self) -> list[Marker]:
        table = self.game.table
        return [Marker("Uncharted", (name, table[name].kind)) for name in self.game.state.mission_hazards(table.pieces)]
