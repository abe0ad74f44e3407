"""A Memoir '44 battle on paper: its pieces hex by hex, its briefings, and the Day Cycle's tables."""

from collections.abc import Iterable

from kit.games.memoir.battle import Battle, Dial
from kit.games.memoir.day import STAR_DICE, Cycle, Light
from kit.games.memoir.house_rules import Reductions
from kit.games.memoir.pieces import Arm, Side, Tile, Unit
from kit.paper.papers import STANDINGS, Papers, Section, changes, rule_table, rulings
from kit.play.names import listed

HEXES = "A hex is (row, column), as numbered round the map, with row 0 at the top."
GROUND_ARMS = [arm for arm in Arm if arm is not Arm.PLANE]


class BattlePapers(Papers[Battle]):
    kind = Battle.kind
    sides = tuple(side.value for side in Side)
    subtitle = "Memoir '44"

    @property
    def title(self) -> str:
        return self.game.board.name

    def set_up(self) -> list[Section]:
        board = self.game.board
        tiles = [(((t.kind or "unknown").capitalize(), t.name), t.at) for t in board.pieces if isinstance(t, Tile)]
        tags = _by_hex(((name,), at) for at, names in board.tags.items() for name in names)
        lists = [
            Section(
                "Tiles",
                ["Turn each as the map shows."],
                ("Tile", "Name in the file", "Count", "Hexes"),
                _by_hex(sorted(tiles)),
            ),
            self._units("Units", board.units.values()),
            Section("Medals and markers", (), ("Marker", "Count", "Hexes"), tags),
        ]
        surface = Section("The board", [f"Use the {board.type} board, {board.face} side up. {HEXES}", self._time()])
        return [surface, *(section for section in lists if section.rows)]

    def _units(self, heading: str, units: Iterable[Unit]) -> Section:
        figures = self.game.state.rules.figures_of
        rows = _by_hex(
            ((", ".join(filter(None, (unit.title, unit.badge.replace("badge", "badge ")))), figures(unit)), unit.at)
            for unit in units
        )
        each = "Figures each" + self.game.state.rules.note("figures", "special_figures")
        return Section(heading, (), ("Unit", each, "Count", "Hexes"), rows) if rows else Section(heading, ["None yet."])

    def _time(self) -> str:
        state = self.game.state
        return f"On turn {state.turn} the token stands on {state.token.time.name}: visibility {state.light.visibility}."

    def briefing(self, side: str) -> list[Section]:
        board, us = self.game.board, Side(side)
        text = {part: words.splitlines() for part, words in board.briefing().items()}
        units = [unit for unit in board.units.values() if unit.side is us]
        light = [f"{what}: {ruling}." for what, ruling in self.game.light.rulings().items()]
        sections = [
            Section("Background", text.get("historical", ())),
            Section("Your aim", text.get("victory") or ["Win medals: one for each enemy unit that you eliminate."]),
            Section("Briefing", text.get("description") or self._hand(us)),
            Section("Special rules", text.get("rules", ())),
            Section("The light", [self._time(), " ".join(light), self._cycle()]),
            Section("Deployment", [HEXES]),
        ]
        return [*(section for section in sections if section.paragraphs), self._units("Your force", units)]

    def _hand(self, side: Side) -> list[str]:
        """What the scenario's facts say, for one that has no briefing in words."""
        info = self.game.board.document.info
        player = next((each for each in ("player1", "player2") if info(f"side_{each}") == side.upper()), None)
        facts = {
            f"Take {info(f'cards_{player}')} command cards.": info(f"cards_{player}"),
            f"You need {info(f'victory_{player}')} medals.": info(f"victory_{player}"),
            "You play first.": info("starting").lower() == player,
        }
        return [words for words, known in facts.items() if known]

    def _cycle(self) -> str:
        state = self.game.state
        rules = state.rules
        if state.cycle.official:
            way = "lightens" if state.cycle is Cycle.NIGHT else "darkens"
            return f"Each turn, roll {rules.night_dice} dice{rules.note('night_dice')}: every star {way} it by a hex."
        if state.cycle is Cycle.FIXED:
            return "Once both have played, the token spends a turn. After the last step it starts again."
        timed = listed(time.name for time in rules.chart if time.timed) or "No step"
        rolls = f"{'twice' if rules.rolls_a_turn > 1 else 'once'} a turn{rules.note('rolls_a_turn')}"
        after = "move on a step" if rules.steps_on else "roll to leave"
        stars = "stop" if rules.stars_stop else "don't stop"
        return (
            f"{timed}: count the turns, then {after}{rules.note('steps_on')}. On any other step roll {STAR_DICE} dice, "
            f"{rolls}, and move on a step for each star. Stars {stars} at a counted step{rules.note('stars_stop')}."
        )

    def reference(self) -> list[Section]:
        rules = self.game.state.rules
        blockers = listed(kind for kind, blocks in rules.blocks_sight._asdict().items() if blocks) or "nothing"
        rows = [
            ("blocks_sight", ("What blocks a line of sight", blockers)),
            *rulings(rules, "must_close_assault artillery_needs_sight see_across_hills edges_pair_up"),
        ]
        planes = rulings(rules, "air_check_dice air_check_planes air_check_downs medal_for_downing medal_for_darkness")
        check = "An Air Check has the terrain's dice, those for adjacent enemies, and the chart's extra dice."
        sight = rule_table(rules, "Sight", ("Rule", "Value"), rows)
        air = rule_table(rules, "Planes", ("Rule", "Value"), planes, check)
        return [STANDINGS, self._chart(), self._battle_dice(), self._terrain(), sight, air, *changes(rules)]

    def _chart(self) -> Section:
        day, rules = self.game.state.day, self.game.state.rules
        turns = {time: time.turns if day.counts_turns(time) else "roll" for time in day.chart}
        rows = [(time.name, turns[time], *Light.at(time.visibility, rules).rulings().values()) for time in day.chart]
        note = " (mostly assumed)" if rules.chart_is_assumed else rules.note("chart")
        full = f"Full daylight is visibility {rules.full_daylight}{rules.note('full_daylight')}."
        heading = "Night visibility" + rules.note("night_ends") if day.cycle.official else "The Day Cycle" + note
        return Section(heading, [self._cycle(), full], ("Time", "Turns", *self.game.light.rulings()), rows)

    def _battle_dice(self) -> Section:
        rules = self.game.state.rules
        dice = {arm: getattr(rules, f"dice_{arm}") for arm in GROUND_ARMS}
        ranges = range(max(map(len, dice.values())))
        cells = {arm: [sum(counts[n : n + 1]) or "-" for n in ranges] for arm, counts in dice.items()}
        rows = [(f"dice_{arm}", (arm.capitalize(), *row)) for arm, row in cells.items()]
        hits = listed(f"the {symbol} face hits {arm}" for arm, symbol in rules.hit_by._asdict().items())
        words = f"Dice at each range, before terrain. A grenade hits anything; {hits}{rules.note('hit_by')}."
        return rule_table(rules, "Battle dice", ("Unit", *(str(n + 1) for n in ranges)), rows, words)

    def _terrain(self) -> Section:
        rules = self.game.state.rules
        kinds: dict[tuple[int, int], list[str]] = {}
        for kind, on_foot, mounted in zip(Reductions._fields, rules.infantry_loses, rules.armour_loses, strict=True):
            kinds.setdefault((-on_foot, -mounted), []).append(kind)
        rows = [(listed(names, "or").capitalize(), *dice) for dice, names in kinds.items()]
        words = (
            f"Only the largest reduction counts, and a hill's or a mountain's only from below. Armour in a town loses "
            f"{rules.armour_in_town}, and artillery never loses any"
            f"{rules.note('infantry_loses', 'armour_loses', 'armour_in_town')}."
        )
        return Section("Terrain", [words], ("The target is in", "Infantry", "Armour"), rows)

    def score(self, side: str | None = None) -> list[Section]:
        state = self.game.state
        rows = []
        for each in Side:
            units = [unit for unit in state.board.units.values() if unit.side is each]
            rows.append((each.capitalize(), len(units), sum(map(state.rules.figures_of, units))))
        medals = (
            f"Allies {state.medals.allies}, Axis {state.medals.axis}, for units and planes. Add any for objectives."
        )
        return [Section("Medals", [medals]), Section("Forces", [self._time()], ("Side", "Units", "Figures"), rows)]


class DialPapers(Papers[Dial]):
    kind = Dial.kind
    title = "The Day Cycle"
    subtitle = "Memoir '44"

    def reference(self) -> list[Section]:
        state = self.game.state
        return BattlePapers(Battle(cycle=state.cycle, rules=state.rules)).reference()

    def score(self, side: str | None = None) -> list[Section]:
        medals = self.game.state.medals
        return [Section("Medals", [f"Allies {medals.allies}, Axis {medals.axis}."])]


def _by_hex(things: Iterable[tuple[tuple[object, ...], object]]) -> list[tuple[object, ...]]:
    """A row for each sort of thing, with how many there are and where."""
    places: dict[tuple[object, ...], list[str]] = {}
    for sort, place in things:
        places.setdefault(sort, []).append(str(place))
    return [(*sort, len(hexes), ", ".join(hexes)) for sort, hexes in places.items()]
