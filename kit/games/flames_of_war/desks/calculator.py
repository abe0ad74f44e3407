"""The shooting calculator on screen: one platoon's fire at another, and every platoon's at every other."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import ipywidgets

from kit.desk.desk import refusals
from kit.desk.form import Form
from kit.desk.widgets import static
from kit.draw.charts import Bars
from kit.files.disk import file_name, saves_folder
from kit.games.flames_of_war.analysis.calculator import MEASURES, fire_odds, mean_of
from kit.games.flames_of_war.desks.force_editor import ForceEditor
from kit.games.flames_of_war.forces.sheet import read_force, write_force
from kit.games.flames_of_war.forces.teams import Force, Platoon
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.play.checked import instance
from kit.play.names import listed
from kit.play.objections import Objection
from kit.play.odds import per_cent

SITUATIONS = {
    "The shooters": {"moved": "Moved", "pinned": "Pinned"},
    "The target": {
        "concealed": "Concealed",
        "gone_to_ground": "Gone to Ground",
        "bulletproof": "Bulletproof Cover",
        "flank": "In the flank",
        "doubled": "At the Double",
    },
}
TITLES = {"destroyed": "Teams destroyed", "hits": "Hits", "bailed out": "Left bailed out"}


def _kept_at(force: Force, number: int) -> Path:
    """Where the edits to a force are saved. Starting from another force starts another file."""
    return saves_folder() / f"calculator {number} {file_name(force.name)} {crc32(repr(force).encode()):08x}.csv"


class Calculator(ipywidgets.Box):
    def __init__(self, ours: Force, theirs: Force, rules: HouseRules) -> None:
        super().__init__(_dom_classes=["zz-desk"])
        given = instance(ours, Force, "the first force"), instance(theirs, Force, "the second force")
        self._files = [_kept_at(force, number) for number, force in enumerate(given, 1)]
        self.forces = [read_force(path) if path.exists() else f for f, path in zip(given, self._files, strict=True)]
        self._earlier: tuple[list[Force], list[Force]] = ([], [])
        self.rules, self._editor = instance(rules, HouseRules, "the rules"), ForceEditor()
        self._situation: dict[str, Any] = {}
        self._shooters: list[Platoon] = []
        self._target: Platoon | None = None
        self._objections: Sequence[Objection] = ()
        self._forms = [
            Form(self._fill_panel, self.attempt, "zz-panel"),
            Form(self._fill_answers, self.attempt, "zz-answers"),
        ]
        style = ipywidgets.HTML(f"<style>{static('desk.css', 'touch.css')}</style>", layout={"display": "none"})
        self.children = [self._forms[1], ipywidgets.VBox([self._forms[0], style], _dom_classes=["zz-side"])]
        self.attempt(bool)

    def attempt(self, task: Callable[[], object]) -> None:
        """Do something that the player asked for, then work the answers out again."""
        self._objections = [*refusals(task), *refusals(self._forms[0].refill)]
        refusals(self._forms[1].refill)

    def _muster(self, number: int, force: Force) -> None:
        self._earlier[number].append(self.forces[number])
        self._keep(number, force)

    def _keep(self, number: int, force: Force) -> None:
        self.forces[number] = force
        if force.platoons:
            write_force(force, self._files[number])

    def _swap(self) -> None:
        self.forces, self._files, self._earlier = self.forces[::-1], self._files[::-1], self._earlier[::-1]

    def __repr__(self) -> str:
        return "<Calculator: run this cell in JupyterLab to see it>"

    def _fill_panel(self, form: Form) -> None:
        page = form.toggles("tabs", ["Fire", "My army", "Theirs"])
        if page != "Fire":
            number = 0 if page == "My army" else 1
            form.say(self.forces[number].name, "strong")
            self._editor.fill(form, self.forces[number], self.rules, partial(self._muster, number))
            if self._earlier[number]:
                form.button("Undo the last change", lambda: self._keep(number, self._earlier[number].pop()))
            if self._files[number].exists():
                form.say("To play with this army, choose it beside Use in a game's set-up.", "faint")
        # What was asked stays asked while an army is edited, with its platoons as they now are.
        ours, theirs = ({each.name: each for each in force.platoons} for force in self.forces)
        chosen, target = [each.name for each in self._shooters] or list(ours)[:1], self._target and self._target.name
        if page == "Fire":
            chosen, target = self._fill_question(form, list(ours), list(theirs))
        self._shooters = [ours[name] for name in chosen if name in ours]
        self._target = theirs.get(target or "") or next(iter(theirs.values()), None)

    def _fill_question(self, form: Form, ours: list[str], theirs: list[str]) -> tuple[list[str], str | None]:
        form.say("Who fires", "faint")
        chosen = [name for number, name in enumerate(ours) if form.tick(name, number == 0)]
        target = form.choice("Fire at", theirs) if theirs else None
        self._situation = {"range": form.number('Range "', 12.0)}
        for heading, options in SITUATIONS.items():
            form.say(heading, "faint")
            self._situation |= {key: form.tick(options[key]) for key in form.in_rows(options, 2)}
        form.button("Swap the armies", self._swap)
        return chosen, target

    def _fill_answers(self, form: Form) -> None:
        for objection in self._objections or refusals(partial(self._fill_odds, form)):
            form.objection(objection)

    def _fill_odds(self, form: Form) -> None:
        counting = form.toggles("counting", MEASURES)
        if self._shooters and self._target:
            odds = fire_odds(self._shooters, self._target, **self._situation, rules=self.rules)
            form.heading(f"{listed(each.name for each in self._shooters)} at {self._target.name}")
            means = [f"{mean_of(odds, 'hits'):.1f} hits", f"{mean_of(odds, 'destroyed'):.2f} teams destroyed"]
            if bailed := mean_of(odds, "bailed out"):
                means.append(f"{bailed:.2f} bailed out")
            form.say(f"On average {listed(means)}; {per_cent(odds.pinned)} to pin.")
            armoured = any(team.armour is not None for team in self._target.teams)
            if odds.pinned and armoured and self.rules.armour_ignores_pinning:
                form.say(f"Its armoured vehicles ignore pinning{self.rules.note('armour_ignores_pinning')}.", "faint")
            shown = {"destroyed": odds.destroyed, "bailed out": odds.bailed_out}.get(counting, odds.hits)
            likely = {count: chance for count, chance in shown.items() if chance >= 0.001}
            form.chart(Bars.of(TITLES.get(counting, "Hits"), likely), height=170)
        ours, theirs = (force.platoons for force in self.forces)
        form.say(
            "What should shoot at what: "
            + ("the chance to pin" if counting == "pinned" else f"{TITLES[counting].lower()}, on average"),
            "strong",
        )
        form.table(
            ([one.name, *(self._cell(one, other, counting) for other in theirs)] for one in ours),
            ["", *(each.name for each in theirs)],
        )
        form.say("The figures are only as good as the stat lines. Those of the example forces are unchecked.", "faint")

    def _cell(self, one: Platoon, other: Platoon, counting: str) -> str:
        mean = mean_of(fire_odds(one, other, **self._situation, rules=self.rules), counting)
        return "–" if not mean else per_cent(mean) if counting == "pinned" else f"{mean:.2f}"
