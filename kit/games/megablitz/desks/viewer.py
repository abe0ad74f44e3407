"""What the panels need of a battle's desk: who is looking, what they know, and how their next gesture is meant."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from kit.desk.desk import Desk
from kit.desk.form import Form
from kit.games.megablitz.battle import Battle
from kit.games.megablitz.ratings import Phase, Viewer
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import State
from kit.games.megablitz.turn.combat import Fight
from kit.games.megablitz.views.view import View
from kit.play.actions import Action
from kit.play.checked import Point

T = TypeVar("T")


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
        self.had_it: set[Viewer] = set()  # since the umpire last did, or the phase began
        self._forget_gesture()
        super().__init__(battle)

    def _forget_gesture(self) -> None:
        """Forget how the next gesture was meant."""
        self.pending_click: PendingClick | None = None
        self.answers: dict[str, Any] = {}  # to the panel's questions about the next step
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
        self._viewer = self._viewer or Viewer.ONLOOKER
        return self._viewer

    @property
    def view(self) -> View:
        if not self._seen or self._seen[0] is not self.game.state:
            self._seen, self.pending_click = (self.game.state, self.game.view(self.viewer)), None
            self.answers = {}
        return self._seen[1]

    @property
    def known(self) -> State:
        return self.view.state

    @property
    def trusted(self) -> bool:
        return self.viewer is self.game.state.viewer

    @property
    def adjudicates(self) -> bool:
        """Whether the viewer enters results: the umpire does or, if there is none, each side for its own stands."""
        return self.trusted or not self.known.rules.umpire

    def owns(self, name: str) -> bool:
        return self.viewer.knows(self.known.stand(name).side)

    def notices_change(self) -> bool:
        return self.trusted or not self._seen or self._seen[1] != self.view

    def resume(self, path: Path) -> None:
        """Nothing says who has the laptop now."""
        self._viewer, self._seen = self._opens_on, None
        super().resume(path)

    def start(self, game: Battle) -> None:
        """A game with no umpire opens behind the curtain, and one side's save as that side."""
        super().start(game)
        if self._viewer is Viewer.ONLOOKER:
            self._viewer, self._seen = None, None
            self.had_it.clear()
        elif not (self.one_sided or game.state.rules.umpire):
            self.draw_curtain()

    def draw_curtain(self) -> None:
        self.hand_to(Viewer.ONLOOKER)
        self._forget_gesture()
        self.sweep()

    def hand_to(self, viewer: Viewer) -> None:
        self._viewer, self._seen, self.selected = viewer, None, ""
        self.had_it = set() if viewer is Viewer.UMPIRE else self.had_it | {viewer}

    def do(self, action: Action[Any]) -> bool:
        """A side is refused in the words of its own view, and can't overrule them."""
        if self.trusted:
            return super().do(action)
        if objections := self.view.objections(action):
            self.tray.refuse(objections)
            return False
        self.game.do(action)  # never with real dice, as asking for the enemy's would tell its strength
        if isinstance(action, Fight):  # the enemy may have hits to share out
            self.had_it = {self.viewer}
        return True

    def combat(self) -> Fight | None:
        """The combat of the selected stand, or else the first."""
        fights = self.view.combats if self.known.phase is Phase.COMBAT else []
        picked = [each for each in fights if self.selected in (*each.attackers, *each.defenders)]
        return next(iter(picked or fights), None)

    def joins(self, name: str) -> bool:
        """Whether a stand is ticked to join its combat."""
        return bool(self.answers.get(f"{name} joins", True))

    def ask(self, control: Callable[..., T], label: str, default: T, key: str = "") -> T:
        """A tick box or a number that goes back to its default after each step."""
        key = key or label
        return control(label, self.answers.get(key, default), lambda answer: self.answers.update({key: answer}))

    def chosen(self) -> list[Stand]:
        """The viewer's selected stand, or those of the selected formation."""
        own = (stand for stand in self.known.on_table() if self.viewer.knows(stand.side))
        return [stand for stand in own if self.selected in (stand.name, stand.formation)]

    def choose_stand(self, form: Form, label: str, names: list[str]) -> str:
        """A list that follows the map's selection, and sets it."""
        return form.choice(label, names, self.selected, partial(setattr, self, "selected"))

    def click_button(self, form: Form, label: str, pending: PendingClick, **options: Any) -> None:
        form.button(label, partial(setattr, self, "pending_click", pending), **options)
