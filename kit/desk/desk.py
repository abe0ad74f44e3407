"""A game on screen: the map, the history bar, a panel for the next step, and the dice tray."""

import logging
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar
from weakref import WeakValueDictionary

import ipywidgets

from kit.desk.file_panel import FilePanel
from kit.desk.form import Form
from kit.desk.live_map import Gesture, LiveMap
from kit.desk.notebook import autosave_path, binder_reminder, in_app
from kit.desk.safety_copy import SafetyCopy
from kit.desk.tabs import fill_log, fill_print, fill_rules, fill_step
from kit.desk.tray import Tray
from kit.desk.widgets import ClickGuard, discard
from kit.draw.marks import Mark
from kit.draw.scene import Scene
from kit.files.autosave import Autosave
from kit.files.saves import from_bytes, to_bytes
from kit.play.actions import Action
from kit.play.game import Game
from kit.play.history import Record, Step
from kit.play.objections import BadFile, Illegal, Objection, impossible

T = TypeVar("T", bound=bool | int | float | str)
G = TypeVar("G", bound=Game[Any])

log = logging.getLogger("kit")
log.addHandler(logging.NullHandler())

MOST_REPLACED = 30  # games that the desk can bring back; the File tab has the rest
PHONE_PIXELS = 320  # across the table on a scorekeeper's map

_autosaves: WeakValueDictionary[int, Autosave] = WeakValueDictionary()
"""By the id of their game, so that all the desks on one game share one."""


class Setting(Generic[T]):
    """Declare `own = Setting(False)` in a desk's class, and use it as a plain attribute once the desk has its game.

    It is in the save and the autosave, passes on to a new game, and is no step in the history.
    The default gives its type: a bool, a number, a string or a `StrEnum`.
    """

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, desk: Any, _: type | None = None) -> T:
        try:
            return type(self._default)(desk.game.settings[self._name])
        except (KeyError, ValueError):
            return self._default

    def __set__(self, desk: Any, value: T) -> None:
        desk.game.settings[self._name] = value
        desk._autosave.changed()


class Desk(ipywidgets.Box, Generic[G]):
    """A game's desk says how to make a game, draw it, and turn gestures and buttons into actions."""

    game_type: ClassVar[type[Game[Any]]]
    opens: ClassVar[tuple[str, ...]] = ()  # other kinds of save, which `game_from` can start a game with
    has_secrets: ClassVar[bool] = False  # if so, the browser keeps the game only under a password
    noun: ClassVar[str] = "game"  # what the player calls the thing on the desk

    real_dice = Setting(False)

    def __init__(self, game: G | None = None) -> None:
        if game is not None and not isinstance(game, self.game_type):
            mend = f"Make a {self.game_type.__name__} first, or give nothing for the example."
            raise impossible("Desk", f"This desk takes a {self.game_type.__name__}, not {game!r:.60}. {mend}")
        super().__init__(_dom_classes=["zz-desk"])
        self.game: G = self.new_game(fresh_seed()) if game is None else game
        self.selected, self.tab, self._busy, self._dropped = "", "", False, False
        self.tray = Tray(self.game)
        self._replaced: deque[Record[Any]] = deque(maxlen=MOST_REPLACED)
        shared = _autosaves.get(id(self.game))
        path = autosave_path(self, self.game.kind, type(self).__name__.encode() if game is None else to_bytes(game))
        self._autosave = _autosaves[id(self.game)] = shared or Autosave(self.game, path)
        self.files = FilePanel(self._autosave, self._open, self.tray.tell, self.game_from)
        self.safety_copy = SafetyCopy(
            self._autosave, self.attempt, self.open_upload, lambda path: self._guarded(partial(self.resume, path))
        )
        self.safety_copy.secret = self.has_secrets
        self.map = LiveMap(lambda fields: self.attempt(lambda: self._gesture(Gesture(**fields))))
        self.forms = {
            "tabs": Form(self._fill_tabs, self.attempt, "zz-tabs"),
            "panel": Form(lambda form: self._all_tabs()[self.tab](form), self._attempt_in_panel, "zz-panel"),
            "tray": Form(self._fill_tray, self.attempt, "zz-tray"),
            "history": Form(self._fill_history, self.attempt, "zz-history"),
        }
        tabs, panel, tray, history = self.forms.values()
        side = ipywidgets.VBox([tabs, panel, self.safety_copy, tray, ClickGuard()], _dom_classes=["zz-side"])
        self.children = [self.map, history, side]
        self.game.watch(self._changed)
        self._guarded(bool if shared else self._find_autosave)

    # What each game supplies.

    def new_game(self, seed: int) -> G:
        """The game that the desk opens with."""
        raise NotImplementedError

    def scene(self) -> Scene:
        """What the map shows."""
        raise NotImplementedError

    def shading(self) -> Iterable[Mark]:
        """Marks that are slow to work out, such as a reach. A drop is answered first, and these follow."""
        return ()

    def fill_play(self, form: Form) -> None:
        """The one next step."""
        raise NotImplementedError

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        """The game's own tabs, which come before Log, Rules and File."""
        return {"Play": self.fill_play}

    def fill_new_game(self, form: Form) -> None:
        self.fill_restart(form, self.new_game)

    def game_from(self, saved: Any) -> G:
        raise NotImplementedError

    def on_click(self, click: Gesture) -> None:
        """The map has been clicked."""
        self.selected = click.key

    def on_drop(self, drop: Gesture) -> None:
        """A movable mark has been dragged or turned."""

    def on_delete(self, gesture: Gesture) -> None: ...

    def on_sketch(self, sketch: Gesture) -> None: ...

    @property
    def sketching(self) -> bool:
        """Whether a drag draws a line, for `on_sketch`."""
        return False

    def shown_steps(self, most: int) -> list[tuple[int, Step]]:
        """The latest steps that the player may read, newest first, with their numbers."""
        numbers = range(self.game.position, max(0, self.game.position - most), -1)
        return [(number, self.game.steps[number - 1]) for number in numbers]

    # What a game with secrets supplies.

    @property
    def trusted(self) -> bool:
        """Whether the player may know all that the game holds. If not, there is no history bar and no File tab."""
        return True

    def notices_change(self) -> bool:
        """Whether the player could tell that the game has just been changed from elsewhere."""
        return True

    def fill_latest(self, form: Form) -> None:
        """What the tray shows when it has nothing to ask or refuse."""
        for _, step in self.shown_steps(1):
            return fill_step(form, step)
        return form.say("Rolls and rulings will show here.", "faint")

    def fill_bar(self, form: Form) -> None:
        """More controls for the bar under the map."""

    def fill_side_saves(self, form: Form) -> None:
        """Downloads, on the File tab, that each hold only what one side knows."""

    def resume(self, path: Path) -> None:
        """Carry on from an autosave."""
        self._autosave.resume(path)
        more = f", at step {self.game.position}. File has New game" if self.trusted else ""
        self.tray.tell(f"Carrying on from the autosave{more}.")

    # What each game uses.

    def sweep(self) -> None:
        """Leave nothing of one player's on the desk for the next to find."""
        self.selected = self.tab = ""
        self.tray.clear()
        self._replaced.clear()
        self.map.revision = self.map.revision | {"number": -1}  # it has counted their clicks
        for form in self.forms.values():
            form.empty()

    def do(self, action: Action[Any]) -> bool:
        """Play an action for the player; False if it was refused, or waits for real dice."""
        return self.tray.play(action, self.real_dice)

    def do_while(self, unfinished: Callable[[], bool], action: Callable[[], Action[Any]]) -> None:
        """Play one action after another, going on after any that has to wait for real dice."""
        while unfinished():
            if not self.do(action()):
                self.tray.after_the_roll(partial(self.do_while, unfinished, action))
                return

    def action_button(self, form: Form, label: str, action: Action[Any], **options: Any) -> None:
        form.button(label, partial(self.do, action), **options)

    def fill_restart(self, form: Form, make: Callable[[int], G], keeps: str = "", *, tell_seed: bool = True) -> None:
        """The end of the new-game form: a seed, and the button that starts the game which `make` gives for it."""
        seed = form.number("Dice seed", 0)
        form.button("New game", lambda: self.start(make(seed or fresh_seed())))
        kept, ours = f"It keeps {keeps}. " if keeps else "", f"; this game's is {self.game.seed}" if tell_seed else ""
        form.say(f"{kept}Seed 0 is fresh dice{ours}.", "faint")

    def start(self, game: G) -> None:
        """Turn the desk's game into another, keeping a copy of the old one."""
        self.tray.clear()
        self._autosave.set_aside()
        self._replaced.append(self.game.record())
        self.files.forget()
        self.game.restore(replace(game.record(), settings=self.game.settings | game.settings))
        self.selected = self.tab = ""

    def open_upload(self, content: bytes, name: str) -> None:
        self._open(from_bytes(content, name), name)

    def attempt(self, task: Callable[[], object]) -> None:
        """Do something that the player asked for, then redraw once. If it goes well, an old error goes."""
        self._autosave.armed = True  # not before: a notebook that only runs code must start afresh each time

        def mend() -> None:
            objections, tab = self.tray.objections, self.tab
            task()
            if objections and self.tray.objections is objections and self.tab == tab:
                self.tray.refuse(())

        self._guarded(mend)

    def close(self) -> None:
        if self.comm is not None and hasattr(self, "forms"):
            self._autosave.flush()
            side: Any = self.children[-1]
            for widget in (*side.children, self.forms["history"], self.map, side, self.layout):
                discard(widget)
        super().close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell in JupyterLab to see the live map>"

    def _attempt_in_panel(self, task: Callable[[], object]) -> None:
        if self.tab in self.tabs():
            self.tray.call_off(even_if_begun=True)
        self.attempt(task)

    def _bring_back(self) -> None:
        """The game that is left goes to the far end of the queue, so that it too comes round again."""
        self.start(type(self.game).from_record(self._replaced.pop()))
        self._replaced.rotate()
        self.tray.tell(f"The previous {self.noun} is back. Previous {self.noun} goes round all that you have had here.")

    @property
    def _undo_brings_back(self) -> bool:
        return bool(self._replaced) and not self.game.steps

    def _undo(self) -> None:
        if self._undo_brings_back:
            self._bring_back()
        else:
            self.game.undo()

    def _guarded(self, task: Callable[[], object]) -> None:
        self._busy = True
        self._shielded(task)
        self._shielded(self._draw)
        if self._dropped:
            self.map.give_way()
        for form in self.forms.values():
            self._shielded(form.refill)
        self._shielded(lambda: self.safety_copy.show(trusted=self.trusted, on_file_tab=self.tab == "File"))
        if self._dropped:
            self._dropped = False
            self._shielded(lambda: self.map.add(self.shading()))
        self._busy = False

    def _draw(self) -> None:
        scene = self.scene().plus(() if self._dropped else self.shading())
        self.map.show(scene.faulted(self.tray.objections), self.selected, self.sketching)

    def _shielded(self, task: Callable[[], object]) -> None:
        if objections := refusals(task):
            self.tray.refuse(objections)

    def _changed(self) -> None:
        if self.comm is not None and (self._busy or self.notices_change()):
            self.tray.clear()
            if not self._busy:
                self._guarded(bool)

    def _find_autosave(self) -> None:
        # A window of the app starts from whichever played last; a notebook has one autosave.
        if found := [path for path in self._autosave.files() if in_app() or path == self._autosave.path]:
            self.resume(found[0])
        elif reminder := binder_reminder():
            self.tray.tell(reminder)

    def _open(self, saved: Any, name: str) -> None:
        kind = getattr(saved, "kind", "table")
        if kind != self.game.kind and kind not in self.opens:
            raise BadFile(f"{name}: this is a save of {kind}, which this desk can't show. Open it in its own notebook.")
        self.start(saved if kind == self.game.kind else self.game_from(saved))
        self.tray.tell(f"Opened {name}.")

    def _gesture(self, gesture: Gesture) -> None:
        self._dropped = gesture.type == "drop"
        if gesture.type == "pick":
            self.tray.notice = ""
        if gesture.type in ("pick", "click") and gesture.key not in ("", self.selected):
            self.tray.call_off(even_if_begun=False)
        if gesture.type in ("undo", "redo"):
            if not self.trusted:
                raise impossible("History", "Only the umpire can step back and forth.")
            (self._undo if gesture.type == "undo" else self.game.redo)()
        elif gesture.type == "pick":
            self.selected = gesture.key
        else:
            getattr(self, f"on_{gesture.type}")(gesture)

    def _all_tabs(self) -> dict[str, Callable[[Form], None]]:
        own, kinds = self.tabs(), (self.game.kind, *self.opens)
        if not self.trusted:
            return own
        usual: dict[str, Callable[[Form], None]] = {
            "Log": partial(fill_log, game=self.game, latest=self.shown_steps),
            "Rules": partial(fill_rules, rules=self.game.state.rules, do=self.do),
            "Print": partial(fill_print, game=self.game),
            "File": lambda form: self.files.fill(form, kinds, self.fill_side_saves, self.fill_new_game),
        }
        return own | {name: fill for name, fill in usual.items() if name not in own}

    def _fill_tabs(self, form: Form) -> None:
        self.tab = form.toggles("tabs", self._all_tabs(), self.tab, partial(setattr, self, "tab"))

    def _fill_tray(self, form: Form) -> None:
        self.tray.fill(form, self.fill_latest)

    def _fill_history(self, form: Form) -> None:
        game = self.game
        with form.row():
            if self.trusted:
                form.button("Undo", self._undo, enabled=game.position > 0 or self._undo_brings_back)
                form.button("Redo", game.redo, enabled=game.position < len(game.steps))
                self._fill_steps(form)
                form.tick("Real dice", self.real_dice, partial(setattr, self, "real_dice"))
            self.fill_bar(form)

    def _fill_steps(self, form: Form) -> None:
        form.slider("Step", self.game.position, len(self.game.steps), self.game.goto)
        if self._replaced:
            form.button(f"Previous {self.noun}", self._bring_back, tip="Bring back the one that this replaced")


class MaplessDesk(Desk[G]):
    """A scorekeeper's desk supplies `game_type`, `new_game` and `fill_play`, and gets all the rest that a desk has."""

    def __init__(self, game: G | None = None) -> None:
        super().__init__(game)
        self.add_class("zz-mapless")  # one column of big controls, which fits a phone

    def planned_map(self) -> Scene | None:
        """A map to look at, on a tab of its own, if the game was planned on one."""
        return None

    def _all_tabs(self) -> dict[str, Callable[[Form], None]]:
        own = self.tabs() | ({"Map": lambda form: None} if self.planned_map() else {})
        return own | super()._all_tabs()

    def _draw(self) -> None:
        *_, history, side = self.children
        if scene := self.planned_map() if self.tab == "Map" else None:
            self.map.show(replace(scene, pixels=PHONE_PIXELS))
        self.children = [self.map, history, side] if scene else [history, side]

    def _fill_steps(self, form: Form) -> None:
        """A phone has room for no more than Undo and Redo."""


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


def refusals(task: Callable[[], object]) -> Sequence[Objection]:
    """Do something, and give whatever went wrong in a player's words. No traceback reaches a desk."""
    try:
        task()
    except Illegal as refusal:
        return refusal.objections
    except BadFile as error:
        return [Objection("File", line, firm=True) for line in str(error).splitlines()]
    except Exception as error:
        log.exception("A desk failed")
        mend = "Your game is safe. Try Undo, and please report this with a save."
        return [Objection("A fault in Zerzura", f"{error!r:.200}. {mend}", firm=True)]
    return ()
