"""The desk for a battle. All that it shows is read from `known`, the present viewer's state."""

from collections.abc import Callable
from functools import partial

from kit.desk.desk import fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.desk.tabs import fill_rules
from kit.draw.scene import Scene
from kit.games.megablitz.battle import Battle
from kit.games.megablitz.design import Design
from kit.games.megablitz.desks.play_tab import fill_play
from kit.games.megablitz.desks.tabs import (
    fill_curtain,
    fill_edit,
    fill_house_rules,
    fill_signals,
    fill_staff,
    offer_save,
)
from kit.games.megablitz.desks.viewer import ViewerDesk
from kit.games.megablitz.example_battle import example
from kit.games.megablitz.map.ground import Terrain
from kit.games.megablitz.ratings import Phase, Viewer
from kit.games.megablitz.state.state import within
from kit.games.megablitz.turn.movement import Move
from kit.games.megablitz.turn.mustering import Deploy
from kit.games.megablitz.views.drawing import battle_scene, combat_mark
from kit.table.geometry.shapes import carried, middle
from kit.table.table import Table

LATEST = 4


class BattleDesk(ViewerDesk):
    opens = ("table", Design.kind)

    def __init__(self, battle: Battle | None = None, viewer: str | None = None) -> None:
        super().__init__(battle, viewer)
        self.files.terrain_kinds = [kind.value for kind in Terrain]

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        if self.viewer is Viewer.ONLOOKER and not self.one_sided:
            rules = partial(fill_rules, rules=self.known.rules, do=self.game.do)
            return {"Curtain": partial(fill_curtain, desk=self)} | ({"Rules": rules} if self.adjudicates else {})
        tabs: dict[str, Callable[[Form], None]] = {"Play": partial(fill_play, desk=self)}
        if self.viewer is not Viewer.ONLOOKER:
            tabs["Staff"] = partial(fill_staff, desk=self)
        if self.viewer is Viewer.UMPIRE:
            return {**tabs, "Edit": partial(fill_edit, desk=self)}
        if self.known.phase is Phase.SET_UP and self.adjudicates and not self.one_sided:
            tabs["Edit"] = partial(fill_edit, desk=self)
        return {**tabs, "Log": partial(fill_signals, desk=self), "Rules": partial(fill_house_rules, desk=self)}

    def fill_side_saves(self, form: Form) -> None:
        if not self.one_sided:
            form.say("That holds both sides' secrets. These hold only what each knows:", "faint")
            with form.row():
                for viewer in (Viewer.BLUE, Viewer.RED, Viewer.ONLOOKER):
                    offer_save(form, self, viewer)

    def fill_latest(self, form: Form) -> None:
        if self.pending_click:
            form.say(self.pending_click.prompt, "asking")
            form.button("Cancel", partial(setattr, self, "pending_click", None))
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
        if drawn and self._replaced:
            form.button("Previous game", self._bring_back, tip="Bring back the one that this replaced")
        form.button("Curtain", self.draw_curtain, enabled=not drawn, tip="Hide every secret, and pass the laptop on")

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
        self.fill_restart(form, starts[form.choice("With", starts)], tell_seed=not self.one_sided)

    # The map.

    def scene(self) -> Scene:
        scene = battle_scene(self.known, self.selected, self.together, self.routes)
        if self.viewer is not Viewer.ONLOOKER and (fight := self.combat()):
            return scene.plus([combat_mark(self.known, filter(self.joins, (*fight.attackers, *fight.defenders)))])
        return scene.faulted(self.view.warnings()) if self.known.phase is Phase.MOVEMENT else scene

    def on_click(self, click: Gesture) -> None:
        if self.pending_click and click.at:
            self.do(self.pending_click.action(click.at))
        else:
            self.selected = click.key

    def on_drop(self, drop: Gesture) -> None:
        stands = self.known.group(drop.key)
        centre = middle(stand.spot for stand in stands)
        if self.known.phase is Phase.SET_UP:
            self.do(Deploy(drop.key, carried(centre, drop.by)))
            return
        whole, via = drop.key in self.known.formations, tuple(carried(centre, offset) for offset in drop.via)
        to, enemies = carried(centre, drop.by), self.known.spots(stands[0].side.enemy)
        stop_short = whole or any(within(self.known, to, enemy, "contact") for enemy in enemies)
        if self.do(Move(drop.key, to, via=via, stop_short=stop_short, aboard="" if whole else self.aboard)):
            self.aboard = ""
