"""The desk for a battle with no map."""

from collections.abc import Callable
from functools import partial

from kit.desk.desk import MaplessDesk
from kit.desk.form import Form
from kit.games.megablitz.keeper import (
    REMINDERS,
    ROUTES,
    AddFormation,
    AddStock,
    AirPhases,
    DropFormation,
    Keeper,
    NextPhase,
    RollRecce,
    SupplyRoute,
    scorekeeper,
)
from kit.games.megablitz.papers import fighting, supply_table
from kit.games.megablitz.ratings import SEQUENCE, Order, Phase, Quality, Season, Side, Supply
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import LogOrPol
from kit.games.megablitz.turn.mustering import Weather
from kit.games.megablitz.turn.orders import NEXT_ORDERS, SUPPLY_ORDERS, spelt
from kit.games.megablitz.turn.recce import levels
from kit.paper.papers import score
from kit.play.actions import AmendRules
from kit.play.names import unused
from kit.play.odds import per_cent

UNOPPOSED = "nobody"


class KeeperDesk(MaplessDesk[Keeper]):
    game_type = Keeper

    def new_game(self, seed: int) -> Keeper:
        return scorekeeper(seed=seed)

    def fill_new_game(self, form: Form) -> None:
        self.fill_restart(form, lambda seed: scorekeeper(rules=self.game.state.rules, seed=seed), "the house rules")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Play": self.fill_play, "Supply": self._fill_supply}

    def fill_play(self, form: Form) -> None:
        """The button comes first, so that it is in the same place in every phase."""
        state = self.game.state
        number = SEQUENCE.get(state.phase, "")
        form.banner(number.partition(".")[0], state.caption.removeprefix(number).strip(), state.date)
        self.action_button(form, "Next phase" if number else "Start the battle", NextPhase(), primary=True)
        form.say(REMINDERS[state.phase])
        if state.phase is Phase.SET_UP:
            self._fill_set_up(form)
        elif state.phase is Phase.RECCE:
            self._fill_recce(form)
        elif state.phase is Phase.RESUPPLY:
            for formation in state.stands:
                self._fill_stocks(form, formation)
        elif state.phase is Phase.COMBAT:
            self._fill_combat(form)
        elif state.phase is Phase.ORDERS and state.turn:
            form.table(((last.title(), spelt(mask)) for last, mask in NEXT_ORDERS.items()), ("After", "May come"))
        if state.phase in (Phase.COMBAT, Phase.SHORTAGES, Phase.ORDERS):
            self._fill_shortages(form)

    def _fill_set_up(self, form: Form) -> None:
        state = self.game.state
        form.toggles("season", Season, state.rules.season, lambda season: self.do(AmendRules({"season": season})))
        form.tick("Either side has aircraft", state.aircraft, lambda played: self.do(AirPhases(played)))
        self._fill_muster(form)
        if state.stands:
            table = supply_table(state)
            form.table(table.rows, table.header)

    def _fill_combat(self, form: Form) -> None:
        rules = self.game.state.rules
        rows = ((target.title(), *(score(rules.to_hit(order, target)) for order in Order)) for target in Order)
        form.table(
            ([cell.replace("never", "–") for cell in row] for row in rows), ("To hit", *(o.letter for o in Order))
        )
        form.say(f"Each column is the firer's order{rules.note('rows_take_hits')}.", "faint")

    def _fill_shortages(self, form: Form) -> None:
        state = self.game.state
        for formation in state.stands:
            if (supply := state.supply(formation)) is not Supply.NORMAL:
                effects = "; ".join([f"only {spelt(SUPPLY_ORDERS[supply])}", *fighting(supply)])
                form.say(f"{formation.name} is {supply.title()}: {effects}.", "strong")

    def _fill_recce(self, form: Form) -> None:
        state = self.game.state
        side = Side(form.toggles("side", (side.title() for side in Side)))
        with form.row():
            quality = form.choice("Scout", Quality, Quality.REGULAR)
            aggressiveness = int(form.choice("Aggression", (f"+{level}" for level in levels(state)), "+1"))
        with form.row():
            aids, flies = form.tick("Vision aids"), state.aircraft and form.tick("Aircraft")
            form.tick("Poor weather", state.poor_weather, lambda poor: self.do(Weather(poor)))
        with form.row():
            earlier = form.choice("Earlier tries", range(10))
            counter = UNOPPOSED if flies else form.choice("Counter", [UNOPPOSED, *Quality])
        hidden = flies and form.tick("The target is in woods or a built-up area")
        heavy = counter != UNOPPOSED and form.tick("It is countered by Heavy Recce")
        roll = RollRecce(
            side,
            quality=quality,
            aggressiveness=aggressiveness,
            earlier=earlier,
            vision_aids=aids,
            aircraft=flies,
            hidden=hidden,
            counter=None if counter == UNOPPOSED else Quality(counter),
            heavy=heavy,
        )
        self.action_button(form, "Roll for recce", roll)
        form.say("; ".join(f"{what}: {per_cent(chance)}" for what, chance in roll.chances(state).items()), "faint")

    def _fill_supply(self, form: Form) -> None:
        state = self.game.state
        if state.stands:
            table = supply_table(state)
            form.table(table.rows, table.header)
            formation = state.formation(form.choice("Formation", state.named))
            self._fill_stocks(form, formation)
            form.say("Its route is Normal up to two turns long, Low if longer, and Isolated if it has none.", "faint")
            form.toggles("route", ROUTES, state.route(formation), lambda to: self.do(SupplyRoute(formation.name, to)))
            self.action_button(form, "It is out of the battle", DropFormation(formation.name))
        form.heading("Another formation" if state.stands else "A formation")
        self._fill_muster(form)

    def _fill_stocks(self, form: Form, formation: Stand) -> None:
        stocks: tuple[LogOrPol, ...] = ("log", "pol") if formation.motorised or formation.pol else ("log",)
        for stock in stocks:
            label = f"{formation.name}: {stock.upper()}"
            form.counter(label, getattr(formation, stock), partial(self._restock, formation.name, stock))

    def _restock(self, formation: str, stock: LogOrPol, amount: int) -> None:
        self.do(AddStock(formation, stock, amount))

    def _fill_muster(self, form: Form) -> None:
        with form.row():
            side = Side(form.choice("", (side.title() for side in Side)))
            usual = unused(f"{side.title()} division", self.game.state.named)
            name = form.name("", usual)
        with form.row():
            motorised, log = form.tick("Motorised"), form.number("LOG", 3)
            pol = form.number("POL", 3) if motorised else 0
        form.button("Add it", lambda: self.do(AddFormation(name, side, log=log, pol=pol, motorised=motorised)))
