"""The desk for a battle. All that it shows is read from `known`, the present viewer's state."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from kit.desk.desk import Desk, fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Scene
from kit.games.megablitz.battle import Battle
from kit.games.megablitz.design import Design
from kit.games.megablitz.desks.aim import Aim
from kit.games.megablitz.desks.edit_panel import fill_edit
from kit.games.megablitz.desks.play_panel import FOR_THE_SIDES, fill_play
from kit.games.megablitz.desks.staff_panel import fill_house_rules, fill_signals, fill_staff, offer_save
from kit.games.megablitz.drawing import battle_scene
from kit.games.megablitz.ground import Terrain
from kit.games.megablitz.moves import Move
from kit.games.megablitz.mustering import Deploy
from kit.games.megablitz.phases import Phase
from kit.games.megablitz.ratings import Viewer
from kit.games.megablitz.sample import example
from kit.games.megablitz.stands import Stand
from kit.games.megablitz.state import State
from kit.games.megablitz.view import View
from kit.play.actions import Action
from kit.table.geometry.shapes import carried, middle
from kit.table.table import Table

LATEST = 4


class BattleDesk(Desk[Battle]):
    game_type = Battle
    opens = ("table", Design.kind)
    has_secrets = True

    def __init__(self, battle: Battle | None = None, viewer: str | None = None) -> None:
        self._viewer = self._opens_on = None if viewer is None else Viewer(viewer)
        self._seen: tuple[State, View] | None = None
        self._had_it: set[Viewer] = set()  # since the umpire last did
        self._put_down()
        super().__init__(battle)
        self._files.terrain_kinds = [kind.value for kind in Terrain]

    def _put_down(self) -> None:
        """Forget how the next gesture was meant."""
        self.aim: Aim | None = None
        self.together, self.routes, self.aboard = False, True, ""

    # Who is looking.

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
            self._seen, self.aim = (self.game.state, self.game.view(self.viewer)), None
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
        self._put_down()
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

    # The panels.

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        if self.viewer is Viewer.ONLOOKER and not self.one_sided:
            return {"Curtain": self._fill_curtain}
        tabs: dict[str, Callable[[Form], None]] = {"Play": self.fill_play}
        if self.viewer is not Viewer.ONLOOKER:
            tabs["Staff"] = partial(fill_staff, desk=self)
        if self.viewer is Viewer.UMPIRE:
            return {**tabs, "Edit": partial(fill_edit, desk=self)}
        return {**tabs, "Log": partial(fill_signals, desk=self), "Rules": partial(fill_house_rules, desk=self)}

    def fill_play(self, form: Form) -> None:
        fill_play(form, self)

    def fill_side_saves(self, form: Form) -> None:
        if not self.one_sided:
            form.say("That holds both sides' secrets. These hold only what each knows:", "faint")
            with form.row():
                for viewer in (Viewer.BLUE, Viewer.RED, Viewer.ONLOOKER):
                    offer_save(form, self, viewer)

    def fill_latest(self, form: Form) -> None:
        if self.aim:
            form.say(self.aim.prompt, "asking")
            form.button("Cancel", partial(setattr, self, "aim", None))
        elif self.viewer is Viewer.UMPIRE:
            super().fill_latest(form)
        else:
            signals = self.known.signals[-LATEST:]
            lines = [getattr(each, self.viewer) for each in signals if each.when == signals[-1].when]
            form.say(" ".join(lines) or "News will show here.", "plain" if lines else "faint")

    def fill_bar(self, form: Form) -> None:
        form.tick("Supply routes", self.routes, partial(setattr, self, "routes"))
        if self.one_sided:
            return
        drawn = self.viewer is Viewer.ONLOOKER
        form.button("Curtain", self.draw_curtain, enabled=not drawn, tip="Hide every secret, and pass the laptop on")

    def _fill_curtain(self, form: Form) -> None:
        form.heading(self.known.caption)
        form.say(self.known.date, "faint")
        form.say("The curtain is drawn, and the map shows only what anyone can see. Who has the laptop?")
        seats = {Viewer.BLUE: "Blue", Viewer.RED: "Red", Viewer.UMPIRE: "the umpire"}
        due = (
            next(each for each in seats if each not in self._had_it) if self.known.phase in FOR_THE_SIDES else "umpire"
        )
        for viewer, name in seats.items():
            form.button(f"I am {name}", partial(self._hand_to, viewer), primary=viewer == due)

    # New games.

    def new_game(self, seed: int) -> Battle:
        return example(seed)

    def game_from(self, saved: Table | Design) -> Battle:
        table, seed = saved if isinstance(saved, Table) else saved.table, fresh_seed()
        return (
            Battle(table, rules=self.known.rules, seed=seed) if self.one_sided else self.game.refought(table, seed=seed)
        )

    def fill_new_game(self, form: Form) -> None:
        state = self.game.state
        starts: dict[str, Callable[[int], Battle]] = {
            "The example": example,
            "These troops, this table": lambda seed: self.game.refought(state.table, seed=seed),
            "No troops, this table": lambda seed: Battle(state.table, rules=state.rules, seed=seed),
        }
        if self.one_sided:  # it doesn't know the enemy's troops
            del starts["These troops, this table"]
        start, seed = starts[form.choice("With", starts)], form.number("Dice seed", 0)
        form.button("New game", lambda: self.start(start(seed or fresh_seed())))
        ours = "" if self.one_sided else f"; this game's is {self.game.seed}"
        form.say(f"Seed 0 is fresh dice{ours}.", "faint")

    # The map.

    def scene(self) -> Scene:
        scene = battle_scene(self.known, self.selected, self.together, self.routes)
        return scene.faulted(self.view.warnings()) if self.known.phase is Phase.MOVEMENT else scene

    def chosen(self) -> list[Stand]:
        """The viewer's selected stand, or those of the selected formation."""
        own = (stand for stand in self.known.on_table() if self.viewer.knows(stand.side))
        return [stand for stand in own if self.selected in (stand.name, stand.formation)]

    def choose_stand(self, form: Form, label: str, names: list[str]) -> str:
        """A list that follows the map's selection, and sets it."""
        return form.choice(label, names, self.selected, partial(setattr, self, "selected"))

    def aim_button(self, form: Form, label: str, aim: Aim, **options: Any) -> None:
        form.button(label, partial(setattr, self, "aim", aim), **options)

    def on_click(self, click: Gesture) -> None:
        if self.aim and click.at:
            self.do(self.aim.action(click.at))
        else:
            self.selected = click.key

    def on_drop(self, drop: Gesture) -> None:
        stands = self.known.group(drop.key)
        centre = middle(stand.spot for stand in stands)
        if self.known.phase is Phase.SET_UP:
            self.do(Deploy(drop.key, carried(centre, drop.by)))
            return
        whole, via = drop.key in self.known.formations, tuple(carried(centre, offset) for offset in drop.via)
        if self.do(
            Move(drop.key, carried(centre, drop.by), via=via, stop_short=whole, aboard="" if whole else self.aboard)
        ):
            self.aboard = ""
