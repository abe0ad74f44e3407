"""The desk for the night before: simulated games, the best route and exact odds."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kit.desk.form import Form
from kit.draw.charts import Bars
from kit.draw.scene import Scene
from kit.games.flames_of_war.analysis.odds import light_odds, reserve_odds, survey_odds
from kit.games.flames_of_war.analysis.route import Plan
from kit.games.flames_of_war.desks.mission_desk import RaidDesk
from kit.games.flames_of_war.desks.trials_panel import Question
from kit.games.flames_of_war.games.raid import score
from kit.games.flames_of_war.rules.ratings import Skill
from kit.games.flames_of_war.simulator import raids
from kit.play.names import listed
from kit.play.odds import Odds, per_cent
from kit.table.table import Side

QUESTIONS: dict[str, Question] = {
    **{f"Compare {what}": trials for what, trials in raids.QUESTIONS.items()},
    "Find a fair layout": raids.search_trials,
}
ODDS = {"Surveys": "Charted", "Result": "Result", "Light": "When", "Reserves": "Platoons"}  # and what each counts


class PlanningDesk(RaidDesk):
    questions = QUESTIONS
    _plan: tuple[int, Plan] | None = None
    _wanted = 4

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Trials": self.trials.fill, "Route": self._fill_route, "Odds": self._fill_odds, "Play": self.fill_play}

    def scene(self) -> Scene:
        if self.tab == "Route" and (plan := self._route()):
            return super().scene().plus(plan.marks())
        return super().scene()

    def _route(self) -> Plan | None:
        state = self.game.state
        if not state.turn or state.over:
            return None
        if not self._plan or self._plan[0] != self._wanted or self._plan[1].state is not state:
            self._plan = self._wanted, self.game.plan(self._wanted)
        return self._plan[1]

    def _fill_route(self, form: Form) -> None:
        if not (plan := self._route()):
            form.say("A route needs raiders on the table.")
            form.button("Set up for me", self.game.set_up, primary=True, enabled=not self.game.state.over)
            return
        form.choice("Bring home", range(1, 7), self._wanted, partial(setattr, self, "_wanted"))
        form.say(f"{plan.prospect}; away about turn {plan.expected_turns:.0f}.", "strong")
        form.table([f"{name}\n{', '.join([*hazards, 'escape'])}"] for name, hazards in plan.orders.items())
        if plan.unreachable:
            form.say(f"There is no way to {listed(plan.unreachable)}.", "strong")
        form.chart(Bars.of("Hazards brought home", plan.count), height=130)
        form.say("If unopposed, with no bogging or change of light. The numbers on the map are turns.", "faint")

    def _fill_odds(self, form: Form) -> None:
        state, subject = self.game.state, form.toggles("odds", ODDS)
        odds: Odds[Any]
        if subject == "Light":
            title, odds = "When dawn or dusk comes", light_odds(5)
        elif subject == "Reserves":
            platoons = sum(not each.independent for each in state.force(Side.DEFENDER).platoons)
            title, odds = "Platoons arrived", reserve_odds(form.number("By turn", 3), platoons, rules=state.rules)
        else:
            kinds = [state.table[name].kind for name in state.hazards]
            skill = form.toggles("skill", Skill, Skill.VETERAN)
            with form.row():
                tries = form.number("Teams", 3), form.number("Turns", 1)
            title, odds = "Charted, if each hazard is tried", survey_odds(kinds, skill, *tries, rules=state.rules)
            odds = odds.map(lambda count: score(count).result) if subject == "Result" else odds
        form.chart(Bars.of(title, odds), height=170)
        form.table(((outcome, per_cent(chance)) for outcome, chance in odds.items()), [ODDS[subject], "Chance"])
