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
from kit.games.flames_of_war.combat.assault import Assault, Counterattack, Strike
from kit.games.flames_of_war.combat.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.combat.shooting import Bombard, Shoot
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.movement.move import DigIn, Move
from kit.games.flames_of_war.movement.transports import Dismount, SendToRear
from kit.games.flames_of_war.movement.walls import ScaleWall
from kit.games.flames_of_war.scenarios.deployment import Ambush
from kit.games.flames_of_war.scenarios.markers import Attempt, Chart
from kit.games.flames_of_war.simulator.simulation import Terms
from kit.games.flames_of_war.turn.reserves import CallUp
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import EndStep, EndTurn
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
            form.say(f"Hint: {advice(hint)}", "strong")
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

    def _ask(self) -> None:
        self._hint = self._game.state, self._game.suggestion()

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
                self._game.play_turn()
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


def advice(action: Action[Any]) -> str:
    match action:
        case Move(who=who, to=to, double=double):
            goal = f"for {to}" if isinstance(to, str) else "along the dashed line"
            return f"send {who} {goal}, At the Double." if double else f"send {who} {goal}."
        case Chart(hazard=hazard):
            return f"chart {hazard}."
        case Attempt(marker=marker):
            return f"try {marker}."
        case Ambush(platoon=platoon):
            return f"spring the ambush with {platoon}."
        case DigIn(who=who):
            return f"dig {who} in."
        case ScaleWall(who=who):
            return f"send {who} over the wall."
        case BreakDoor(team=team) | ShootDoor(team=team):
            return f"break the door with {team}."
        case Shoot(who=who, target=target):
            return f"fire {who} at {target}."
        case Assault(platoon=platoon, target=target):
            return f"assault {target} with {platoon}."
        case Bombard(who=who, target=target):
            return f"bombard {target} with {who}."
        case Dismount(who=who):
            return f"dismount {who}."
        case SendToRear(who=who):
            return f"send {who} to the rear."
        case CallUp(platoon=platoon):
            return f"call up {platoon}."
    plain = {StartTurn: "start the turn.", EndTurn: "end the turn.", Strike: "strike.", Counterattack: "counterattack."}
    return plain.get(type(action), "go on to the next step.")
