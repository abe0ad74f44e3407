"""What the panels need of a battle's desk: who is looking, what they know, and how their next gesture is meant."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from kit.desk.desk import Desk
from kit.desk.form import Form
from kit.games.megablitz.battle import Battle
from kit.games.megablitz.ratings import Viewer
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import State
from kit.games.megablitz.views.view import View
from kit.play.actions import Action
from kit.play.checked import Point


class PendingClick(NamedTuple):
    """An action that waits for a click on the map."""

    prompt: str
    action: Callable[[Point], Action[Any]]


class ViewerDesk(Desk[Battle]):
    game_type = Battle
    has_secrets = True

    def __init__(self, battle: Battle | None = None, viewer: str | None = None) -> None:
        self._viewer = self._opens_on = None if viewer is None else Viewer(viewer)
        self._seen: tuple[State, View] | None = None
        self._had_it: set[Viewer] = set()  # since the umpire last did
        self._forget_gesture()
        super().__init__(battle)

    def _forget_gesture(self) -> None:
        """Forget how the next gesture was meant."""
        self.pending_click: PendingClick | None = None
        self.together, self.routes, self.aboard = False, True, ""

    @property
    def one_sided(self) -> bool:
        """Whether the game is one side's save, or an onlooker's, which can only be looked through."""
        return self.game.state.viewer is not Viewer.UMPIRE

    @property
    def viewer(self) -> Viewer:
        if self.one_sided:  # it opens as its side, but not in front of the other
            side = self.game.state.viewer
            return side if self._viewer in (None, Viewer.UMPIRE, side) else Viewer.ONLOOKER
        # Settled at the first drawing, by when an autosave has been resumed.
        self._viewer = self._viewer or (Viewer.ONLOOKER if self.game.steps else Viewer.UMPIRE)
        return self._viewer

    @property
    def view(self) -> View:
        if not self._seen or self._seen[0] is not self.game.state:
            self._seen, self.pending_click = (self.game.state, self.game.view(self.viewer)), None
        return self._seen[1]

    @property
    def known(self) -> State:
        return self.view.state

    @property
    def trusted(self) -> bool:
        return self.viewer is self.game.state.viewer

    def notices_change(self) -> bool:
        return self.trusted or not self._seen or self._seen[1] != self.view

    def resume(self, path: Path) -> None:
        """Nothing says who has the laptop now."""
        self._viewer, self._seen = self._opens_on, None
        super().resume(path)

    def draw_curtain(self) -> None:
        self._hand_to(Viewer.ONLOOKER)
        self._forget_gesture()
        self.sweep()

    def _hand_to(self, viewer: Viewer) -> None:
        self._viewer, self._seen, self.selected = viewer, None, ""
        self._had_it = set() if viewer is Viewer.UMPIRE else self._had_it | {viewer}

    def do(self, action: Action[Any]) -> bool:
        """A side is refused in the words of its own view, and can't overrule them."""
        if not self.trusted and (objections := self.view.objections(action)):
            self.tray.refuse(objections)
            return False
        return super().do(action)

    def chosen(self) -> list[Stand]:
        """The viewer's selected stand, or those of the selected formation."""
        own = (stand for stand in self.known.on_table() if self.viewer.knows(stand.side))
        return [stand for stand in own if self.selected in (stand.name, stand.formation)]

    def choose_stand(self, form: Form, label: str, names: list[str]) -> str:
        """A list that follows the map's selection, and sets it."""
        return form.choice(label, names, self.selected, partial(setattr, self, "selected"))

    def click_button(self, form: Form, label: str, pending: PendingClick, **options: Any) -> None:
        form.button(label, partial(setattr, self, "pending_click", pending), **options)
