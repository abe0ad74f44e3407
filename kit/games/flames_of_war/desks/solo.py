"""The automatic players at the desk: an opponent, a hint, or a game to watch."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from kit.desk.form import Form
from kit.desk.tray import Tray
from kit.draw.marks import Layer, Mark, Role
from kit.files.disk import read_bytes, write_bytes
from kit.games.flames_of_war.battle.state import IN_PLAY, State
from kit.games.flames_of_war.bots import reasons
from kit.games.flames_of_war.bots.levels import Wits
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.movement.move import Move
from kit.games.flames_of_war.simulator.simulation import Terms
from kit.games.flames_of_war.turn.steps import EndStep
from kit.play.actions import Action
from kit.play.history import Step
from kit.play.names import listed
from kit.play.objections import BadFile
from kit.table.geometry import paths
from kit.table.table import Side

HINT = Role("hint", line="violet", width=2, dashed=True, layer=Layer.ALERT)
OPPONENTS = {"nobody": None, "the defender": Side.DEFENDER, "the attacker": Side.ATTACKER}


class Solo:
    """The side that it plays is noted in a file, so that it is still playing after a kernel restart."""

    def __init__(self, game: Battle, tray: Tray, note: Path) -> None:
        self._game, self._tray, self._note = game, tray, note
        self.side: Side | None = None
        with suppress(BadFile):
            self.side = OPPONENTS.get(read_bytes(note, 100).decode(errors="replace"))
        self._hint: tuple[State, Action[Any]] | None = None

    @property
    def wits(self) -> Wits:
        """It is kept with the game, as a desk's settings are."""
        return next((each for each in Wits if each == self._game.settings.get("wits")), Wits.CLEVER)

    @property
    def hint(self) -> Action[Any] | None:
        """The hint that was asked for, until the game moves on."""
        return self._hint[1] if self._hint and self._hint[0] is self._game.state else None

    def reply(self) -> None:
        """Play the automatic side's turn, if it has come."""
        if self._game.state.phase in IN_PLAY and self._game.state.side is self.side:
            self._play(turns=1)

    def marks(self) -> list[Mark]:
        return [Mark(paths.line_of(route.path), HINT) for route in getattr(self.hint, "routes", ())]

    def fill(self, form: Form, do: Callable[[Action[Any]], object]) -> None:
        if hint := self.hint:
            form.say(f"Hint: {reasons.hint(self._game.state, hint)}", "strong")
        with form.row():
            if hint:
                form.button("Do that", partial(do, hint))
            else:
                form.button("Hint", self._ask)
            form.button("Auto turn", self._one_turn, tip="Let the automatic player finish this turn")
            form.button(
                "Auto game", partial(self._play, 2 * Terms().turn_cap), tip="Play it out; then slide back to watch"
            )
        chosen = next(name for name, side in OPPONENTS.items() if side is self.side)
        form.choice("Zerzura plays", OPPONENTS, chosen, self._take_side)
        form.toggles("wits", Wits, self.wits, lambda wits: self._game.settings.update(wits=str(wits)))

    def _ask(self) -> None:
        self._hint = self._game.state, self._game.suggestion(self.wits)

    def _take_side(self, name: str) -> None:
        self.side = OPPONENTS[name]
        with suppress(BadFile):  # the autosave, beside it, will say if nothing can be written
            write_bytes(self._note, name.encode())
        self.reply()

    def _one_turn(self) -> None:
        self._play(turns=1)
        ours, position = self._tray.notice, self._game.position
        self.reply()
        if self._game.position > position:
            self._tray.tell(f"{ours}\n{self._tray.notice}")

    def _play(self, turns: int) -> None:
        start = self._game.position
        for _ in range(turns):
            if not self._game.state.over:
                self._game.play_turn(self.wits)
        if turns == 1:
            self._tray.tell(news(self._game.steps[start : self._game.position]))
        elif not self._game.state.over:
            self._tray.tell(f"The battle is still going after {turns // 2} more turns, so automatic play has stopped.")


def news(steps: Sequence[Step]) -> str:
    """A line for each thing that happened in a turn, and one for all the moves that the map tells well enough."""
    lines: list[str | None] = []  # None stands where the first of those moves came
    moved: dict[str, None] = {}
    for step in steps:
        action = step.action
        if isinstance(action, Move) and not (step.throws or any(route.leaves for route in action.routes or ())):
            lines += [] if moved else [None]
            moved[action.who] = None
        elif not isinstance(action, EndStep):
            lines.append(step.entry.line)
    return "\n".join(line or f"Moved: {listed(moved)}." for line in lines)
