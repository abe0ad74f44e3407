"""A laid table on paper: what each piece does, who laid it, and the procedure's tables."""

from kit.draw.scene import Scene
from kit.draw.terrain import pen_for
from kit.games.mortem.drawing import SECTORS, sectored_scene, terrain_marks
from kit.games.mortem.house_rules import Density
from kit.games.mortem.layout import Layout, open_lanes
from kit.games.mortem.sizing import COMPULSORY, OPTIONAL
from kit.games.mortem.state import ON_TABLE, Flank, Pick
from kit.games.mortem.terrain import Player, Terrain, offered, slope_of, small_print, summary
from kit.paper.papers import STANDINGS, Papers, Section, changes, distances, rule_table, rulings, score, without
from kit.play.names import counted, listed

SEATS = {Player.DEFENDER: "south", Player.INVADER: "north"}


class LayoutPapers(Papers[Layout]):
    kind = Layout.kind
    sides = tuple(player.value for player in Player)
    title = "Mortem et Gloriam"

    @property
    def subtitle(self) -> str:
        field = self.game.state.battlefield
        return f"{field.territory.capitalize()} territory, {field.density} terrain. {field.scale}"

    def _show(self, widths: float) -> str:
        state = self.game.state
        return f"{widths:g}{state.scale.sign} ({widths * state.bw:g} cm)"

    def scene(self, side: str | None = None) -> Scene:
        state, pen = self.game.state, pen_for(self.game.table)
        scene = sectored_scene(state).plus(
            m for each in state.table for m in terrain_marks(each, pen, state.scale.sign)
        )
        return without(scene, SECTORS) if self.game.finished else scene

    def set_up(self) -> list[Section]:
        seats = listed(f"the {player} at the {edge} edge" for player, edge in SEATS.items())
        return [Section("The battlefield", [f"Seat {seats}. Measure with {self._show(1)}.", *self._flanks()])]

    def _flanks(self) -> list[str]:
        flanks = self.game.state.battlefield.flanks.items()
        return [f"The {edge} flank is secured by {flank}." for edge, flank in flanks if flank is not Flank.OPEN]

    def briefing(self, side: str) -> list[Section]:
        state, us = self.game.state, Player(side)
        aim = f"You are the {us}, at the {SEATS[us]} edge. Lay the ground to suit your army; the defender picks first."
        sections = [Section("Your aim", [aim, *self._flanks(), self._frontage()])]
        if duties := [duty.purpose for duty in state.to_come if duty.player is us]:
            picks = listed(f"{duties.count(purpose)} {purpose}" for purpose in dict.fromkeys(duties))
            kinds = listed(offered(state.battlefield.territory, us, state.rules), "or")
            sections.append(Section("Your picks", [f"Still to come: {picks}.", f"Here you may pick {kinds}."]))
        sign = state.scale.sign
        rows = [(each.name, summary(Terrain(each.kind), slope_of(each), sign)) for each in state.table]
        return sections + ([Section("The ground", (), ("Piece", "Effect"), rows)] if rows else [])

    def _frontage(self) -> str:
        state = self.game.state
        lanes = [lane / state.bw for lane in open_lanes(state.table, state.rules.rear_zone * state.bw)]
        sign, note = state.scale.sign, state.rules.note("rear_zone")
        return (
            f"Open frontage{note}: {sum(lanes):.1f}{sign}, with {max(lanes, default=0):.1f}{sign} in the widest lane."
        )

    def reference(self) -> list[Section]:
        state = self.game.state
        rules, land, sign = state.rules, state.battlefield.territory, state.scale.sign
        kinds = {*offered(land, None, rules), *(Terrain(piece.kind) for piece in state.table)}
        types = [(k.title(), summary(k, sign=sign), small_print(k, [land], rules)) for k in Terrain if k in kinds]
        quotas = [(each.key, (each.title(), *rules.quota(each))) for each in Density]
        sizes = [
            (each.name.capitalize(), self._show(each.least), self._show(each.most)) for each in (COMPULSORY, OPTIONAL)
        ]
        placing = [
            *rulings(rules, "choose_all_first defender_restarts"),
            *rulings(rules, "faces_sector odd_touches_edge wholly_in_sector room_rerolls"),
            *distances(rules, self._show, flank_sector="A flank sector's width", spacing="Between pieces, at least"),
            *distances(rules, self._show, water_width="Deep water's width, at most"),
            *rulings(rules, "touch_deep_water shore_is_edge"),
        ]
        adjusting = [
            *rulings(rules, "shift_roll pivot_roll remove_roll", score),
            *distances(rules, self._show, shift="The longest shift"),
            *rulings(rules, "one_adjustment moved_keeps_spacing moved_into_centre"),
        ]
        compulsory = "The Rough and Difficult pieces are compulsory. An Open Area may stand in for a Rough one."
        return [
            STANDINGS,
            Section(f"Terrain in {land} territory", (), ("Type", "Effect", "Limits"), types),
            rule_table(rules, "Pieces", ("Density", "Rough", "Difficult", "Optional, each"), quotas, compulsory),
            Section("Sizes", (), ("Piece", "Covers a square of", "Fits in a square of"), sizes),
            rule_table(rules, "Placing", ("Rule", "Value"), placing),
            rule_table(rules, "The opponent's die", ("Rule", "Value"), adjusting),
            *changes(rules),
        ]

    def score(self, side: str | None = None) -> list[Section]:
        picks = self.game.state.picks
        laid = f"{counted(sum(pick.fate in ON_TABLE for pick in picks), 'piece')} on the table. {self._frontage()}"
        story = Section("Picks", (), ("Player", "Pick", "Piece", "Fate"), [_row(pick) for pick in picks])
        return [Section("The table", [laid]), *([story] if picks else [])]


def _row(pick: Pick) -> tuple[str, ...]:
    return pick.duty.player.capitalize(), pick.duty.purpose, pick.name or "", pick.fate
