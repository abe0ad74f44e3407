"""A battle on paper. Whatever is for a side is worked out from that side's view, and from nothing else."""

from collections import Counter
from dataclasses import replace
from typing import Self

from kit.draw.scene import Scene
from kit.games.megablitz import returns
from kit.games.megablitz.battle import Battle
from kit.games.megablitz.card import card, fighting, scale
from kit.games.megablitz.design import Design
from kit.games.megablitz.drawing import BADGES, battle_scene
from kit.games.megablitz.orders import SUPPLY_ORDERS, spelt
from kit.games.megablitz.ratings import Fate, Side, Supply, Viewer
from kit.games.megablitz.stands import Stand
from kit.games.megablitz.state import State
from kit.games.megablitz.terrain import terrain_scene
from kit.games.megablitz.view import View
from kit.paper.papers import DesignPapers, Line, Marker, Papers, Section
from kit.play.names import counted

MARKERS_EACH = 6


class BattlePapers(Papers[Battle]):
    kind = Battle.kind
    sides = tuple(side.value for side in Side)
    insiders = (*sides, Viewer.UMPIRE.value)

    @property
    def title(self) -> str:
        return "Megablitz"

    def _viewer(self, side: str | None) -> Viewer:
        """With no side named it is an onlooker, unless the game is one side's save."""
        whose = self.game.state.viewer
        return Viewer(side or (Viewer.ONLOOKER if whose is Viewer.UMPIRE else whose))

    def _view(self, side: str | None) -> View:
        return self.game.view(self._viewer(side))

    def moment(self, side: str | None = None) -> str:
        return self._view(side).state.moment

    def scene(self, side: str | None = None) -> Scene:
        return battle_scene(self._view(side).state, routes=False)

    def set_up(self) -> list[Section]:
        state = self._view(None).state
        rules = state.rules
        edges = [f"{s.title()}'s supplies come by the {rules.edge(s)} edge{rules.note(f'{s}_edge')}." for s in Side]
        return [Section("Ground", [scale(rules, state.table.unit), *edges])]

    def briefing(self, side: str) -> list[Section]:
        us = Side(side)
        state = self._view(us).state
        rules, day = state.rules, counted(getattr(state.rules.daylight, state.rules.season), "turn")
        weather = " The weather is poor." * state.poor_weather
        aim = [
            f"You command {us.title()}. The rules name no winner, so ask the umpire what you must take or hold.",
            f"{state.moment}. A day in {rules.season} has {day}{rules.note('daylight', 'season')}, each of "
            f"{counted(rules.turn_hours, 'hour')}{rules.note('turn_hours')}.{weather}",
        ]
        deployment = [
            f"{returns.places(state)} {scale(rules, state.table.unit)}",
            f"Your supplies come by the {rules.edge(us)} edge{rules.note(f'{us}_edge')}.",
        ]
        special = [
            "Orders are placed face down and shown together. The order that a stand is under limits its next one.",
            "The enemy knows your stands only by their markers, until recce tells more. Keep this sheet to yourself.",
            "Keep a route open from every stand to its logistic stand, or it has fewer orders and fights worse.",
        ]
        fit = [
            (s.name, "aircraft" if s.flies else s.mobility, s.quality, _fittings(s))
            for s in state.stands
            if s.side is us
        ]
        return [
            Section("Your aim", aim),
            Section("Deployment", deployment),
            Section("Special rules", special),
            *([Section("Order of battle", (), ("Stand", "Moves as", "Quality", "Notes"), fit)] if fit else []),
            *returns.situation(state),
        ]

    def reference(self) -> list[Section]:
        return card(self.game.state.rules, self.game.state.table.unit)

    def markers(self) -> list[Marker]:
        return [marker for marker in map(_marker, BADGES) for _ in range(MARKERS_EACH)]

    def score(self, side: str | None = None) -> list[Section]:
        state = self._view(side).state
        header = ("Side", "On table", "Destroyed", "Surrendered", "SP left", "SP lost")
        rows = [_tally(state, each) for each in Side if any(stand.side is each for stand in state.stands)]
        return [Section("Stands", (), header, rows) if rows else Section("Stands", ["None has been seen yet."])]

    def log(self, side: str | None = None) -> list[Line]:
        if self._viewer(side) is Viewer.UMPIRE:
            return super().log(side)
        lines: list[Line] = []
        for step, state in self._known(side).history().items():
            lines += [Line(step, each.when, getattr(each, state.viewer)) for each in state.signals[len(lines) :]]
        return lines

    def _known(self, side: str | None) -> Battle:
        return self.game.known_to(self._viewer(side))

    def _still(self, state: State) -> Self:
        """Without its signals, which each view of each step would otherwise sort through again."""
        return super()._still(replace(state, signals=()))


class TheatrePapers(DesignPapers[Design]):
    kind = Design.kind

    @property
    def title(self) -> str:
        return "A Megablitz table"

    def scene(self, side: str | None = None) -> Scene:
        return terrain_scene(self.game.table, self.game.state.km)

    def reference(self) -> list[Section]:
        return card(self.game.state.rules, self.game.state.unit)


def _marker(supply: Supply) -> Marker:
    lines = spelt(SUPPLY_ORDERS[supply]), *fighting(supply)
    return Marker(supply.title(), [f"{line[0].upper()}{line[1:]}." for line in lines], BADGES[supply][0].fill)


def _fittings(stand: Stand) -> str:
    fittings = {
        f"{stand.log} LOG": stand.log,
        f"{stand.pol} POL": stand.pol,
        f"draws on {stand.depot}": stand.depot,
        "amphibious": stand.amphibious,
        "Heavy Recce": stand.heavy,
        "vision aids": stand.vision_aids,
    }
    return ", ".join(words for words, has in fittings.items() if has)


def _tally(state: State, side: Side) -> tuple[object, ...]:
    stands = [stand for stand in state.stands if stand.side is side]
    fates = Counter(stand.fate for stand in stands)
    left = sum(stand.sp for stand in stands if stand.fighting)
    strength = (left, sum(stand.sp + stand.lost for stand in stands) - left) if state.viewer.knows(side) else ("?", "?")
    return side.title(), len(state.on_table(side)), fates[Fate.DESTROYED], fates[Fate.SURRENDERED], *strength
