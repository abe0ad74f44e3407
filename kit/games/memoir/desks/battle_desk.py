"""The desk for a battle: it turns gestures into actions, and shows the board, the tracker or the forecast."""

from collections.abc import Callable
from functools import partial

from kit.desk.desk import Desk, fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Scene
from kit.games.memoir.battle import Battle, example
from kit.games.memoir.board import Board, BoardFace, BoardType, find, piece_at
from kit.games.memoir.desks.board_panel import EDIT, fill_board
from kit.games.memoir.desks.day_panel import fill_day
from kit.games.memoir.desks.odds_panel import FIREPOWER, fill_odds
from kit.games.memoir.desks.play_panel import fill_play
from kit.games.memoir.drawing import battle_scene, key_of, piece_of
from kit.games.memoir.fire import Firer
from kit.games.memoir.pieces import SLOTS, Piece, Side, Slot, Unit, threatens
from kit.games.memoir.placing import Move, Place, Remove, Rotate
from kit.games.memoir.scenarios import example_board
from kit.games.memoir.tracker import TOKEN_KEY, step_at, token_centre
from kit.games.memoir.turns import SetTime
from kit.play.checked import Point
from kit.play.objections import impossible
from kit.table.geometry.hexes import Hex
from kit.table.geometry.shapes import carried


class BattleDesk(Desk[Battle]):
    game_type = Battle

    # What the player is looking at, and how the next click is meant.
    board_view = odds_view = ""
    horizon = 12
    step = 0  # of the chart, in its editor
    brush = ""  # the piece that a click places while editing
    entering: Side | None = None  # whose plane the next click brings on
    firing: Hex | None = None
    target: Hex | None = None

    def new_game(self, seed: int) -> Battle:
        return example(seed)

    def fight_on(self, board: Board, seed: int | None = None) -> None:
        """Start again on a board, with the same cycle and house rules."""
        state = self.game.state
        self.start(Battle(board, cycle=state.cycle, rules=state.rules, seed=seed or fresh_seed()))

    def open_scenario(self, board: Board) -> None:
        self.fight_on(board)
        self.tab = "Board"  # where its briefing is
        self.tray.tell(f"Opened {board.name}. Day sets the starting time; then go to Play.")

    def start(self, game: Battle) -> None:
        super().start(game)
        self.firing = self.target = self.entering = None

    def fill_new_game(self, form: Form) -> None:
        boards: dict[str, Callable[[], Board]] = {
            "This scenario again": lambda: self.game.state_at(0).board,
            "The example": example_board,
        }
        blanks = {f"Empty {each}": each for each in BoardType}
        chosen = form.choice("Start on", [*boards, *blanks])
        board = partial(Board, blanks[chosen], form.choice("Face", BoardFace)) if chosen in blanks else boards[chosen]
        seed = form.number("Dice seed", 0)
        form.button("New game", lambda: self.fight_on(board(), seed))
        form.say(f"It keeps the cycle and house rules. Seed 0 is fresh dice; this game's is {self.game.seed}.", "faint")
        form.say("The Board tab opens and writes .m44 scenarios.", "faint")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        fills = {"Play": fill_play, "Day": fill_day, "Board": fill_board, "Odds": fill_odds}
        return {name: partial(fill, desk=self) for name, fill in fills.items()}

    @property
    def editing(self) -> bool:
        return self.tab == "Board" and self.board_view == EDIT

    @property
    def firer(self) -> Unit | None:
        """The unit or plane that is picked for play."""
        return self.game.board.units.get(self.firing) if self.firing and self.tab in ("", "Play") else None

    def chosen_piece(self) -> Piece | None:
        return piece_of(self.game.board, self.selected)

    def scene(self) -> Scene:
        if self.tab == "Day":
            return self.game.tracker()
        if self.tab == "Odds" and self.odds_view != FIREPOWER:
            return self.game.forecast(self.horizon).scene()
        firer = Firer.at(self.game.state, self.firer.at) if self.firer and not self.firer.flies else None
        return battle_scene(self.game.state, firer, self.target, self.editing)

    def pick(self, piece: Piece | None) -> None:
        self.selected, self.target = key_of(piece) if piece else "", None
        self.firing = piece.at if isinstance(piece, Unit) else None

    def on_click(self, click: Gesture) -> None:
        at = self.game.board.grid.hex_at(click.at) if click.at else None
        if self.editing:
            self._edit(at, click.key)
        elif self.tab == "Day" and click.at:
            self.step = step_at(self.game.state.day, click.at[1])
        elif self.tab in ("", "Play"):
            self._aim(at)

    def on_delete(self, gesture: Gesture) -> None:
        if (piece := self.chosen_piece()) and (self.editing or piece is self.firer):
            self.do(Remove(piece.at, slot=piece.slot))

    def on_drop(self, drop: Gesture) -> None:
        state = self.game.state
        if drop.key == TOKEN_KEY:
            self.selected = ""
            step = step_at(state.day, carried(token_centre(state), drop.by)[1])
            if step != state.token.step:
                self.do(SetTime(state.day.chart[step].name))
        elif (piece := piece_of(state.board, drop.key)) and drop.turn:
            # Q and E turn by much less than a hex's side, and should still turn it.
            self.do(Rotate(piece.at, round(drop.turn / 60) or (1 if drop.turn > 0 else -1), slot=piece.slot))
        elif piece:
            to = self._hex_at(carried(state.board.grid.centre(piece.at), drop.by))
            moved = to != piece.at and self.do(Move(piece.at, to, slot=piece.slot))
            self.pick(piece_at(self.game.board, to if moved else piece.at, piece.slot))

    def _hex_at(self, point: Point) -> Hex:
        if at := self.game.board.grid.hex_at(point):
            return at
        raise impossible("Off the board", "That is off the board. To take a piece off, click it and press Take off.")

    def _edit(self, at: Hex | None, key: str) -> None:
        if at and self.brush:
            if self.do(Place(self.brush, at)):
                self.pick(find(self.game.board, at, SLOTS.get(self.brush, Slot.UNIT)))
        else:
            self.pick(piece_of(self.game.board, key))

    def _aim(self, at: Hex | None) -> None:
        """A click picks a unit, and then a hex to look at. Another on the same place picks or drops what is there."""
        firer, clicked = self.firer, find(self.game.board, at)
        self.tray.refuse(())
        if at and self.entering:
            side, self.entering = self.entering, None
            self.do(Place(f"{side.adjective} plane", at))
            self.pick(find(self.game.board, at))
        elif not firer or firer.flies or at in (None, self.target):
            self.pick(clicked)
        elif isinstance(clicked, Unit) and not threatens(clicked, firer):
            self.pick(None if clicked is firer else clicked)
        else:
            self.selected, self.target = key_of(firer), at
