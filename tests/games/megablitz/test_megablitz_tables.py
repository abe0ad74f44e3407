"""Every cell of the printed and published tables, typed here from the sheet."""

from fractions import Fraction
from functools import partial
from itertools import product

import icepool
import pytest

import kit
from kit.games import megablitz as mb
from kit.games.megablitz.map.ground import pace_of
from kit.games.megablitz.ratings import SEQUENCE, swimming_rate
from tests.games.megablitz.field import battle, clash, piece, sp, stand

ORDERS = ("static", "mobile", "attack", "retreat", "transit")
NEXT = {"static": "SMAR", "attack": "MART", "mobile": "SMART", "retreat": "RT", "transit": "SMART"}
BY_SUPPLY = {"normal": "SMART", "low": "SART", "isolated": "SAR", "cut off": "SR", "spent": "SR"}
RATES = {  # under static, attack, mobile, retreat and transit
    "foot": (0, 2, 3, 5, 5),
    "wagons": (0, 2, 3, 5, 5),
    "horse": (0, 5, 5, 10, 10),
    "tracks": (0, (5, 8), (5, 10), (10, 15), (15, 20)),
    "half-tracks": (0, (5, 8), (5, 10), (10, 15), (15, 20)),
    "wheels": (0, (3, 6), (5, 10), (15, 20), (20, 30)),
    "light recce": (0, None, (8, 16), (20, 40), (30, 50)),
    "amphibian": (None, 3, None, 3, None),
    "boat": (None, 5, 5, 5, 10),
    "train": (None, 0, 20, 40, 50),
}
TO_HIT = {  # a stand under this order, by one under static, mobile, attack, retreat and transit
    "static": (None, None, 5, None, None),
    "mobile": (6, 5, 5, None, None),
    "attack": (5, 6, 4, None, None),
    "retreat": (5, 4, 4, None, None),
    "transit": (None, 4, 4, None, None),
}
FINDINGS = {  # unit type, order, SP, unit ID, loses 1 SP
    -2: (False, False, "", False, True),
    0: (False, False, "", False, True),
    1: (False, False, "", False, False),
    2: (False, False, "", False, False),
    3: (True, False, "", False, False),
    4: (True, True, "", False, False),
    5: (True, True, "±1", False, False),
    6: (True, True, "±1", True, False),
    7: (True, True, "exact", True, False),
    8: (True, True, "exact", True, True),
    10: (True, True, "exact", True, True),
}
QUALITIES = {"veteran": 1, "regular": 0, "trained": -1, "conscript": -2, "raw": -3}


def letters(orders):
    return {order[0].upper() for order in orders}


@pytest.mark.parametrize(("last", "supply"), list(product(NEXT, BY_SUPPLY)))
def test_next_orders_in_each_supply_state(last, supply):
    printed = set(NEXT[last]) & set(BY_SUPPLY[supply])
    assert letters(mb.allowed_orders(last, supply, rules=mb.HouseRules(rally=False))) == printed
    assert letters(mb.allowed_orders(last, supply=supply)) == (
        printed if printed != {"R"} or last != "retreat" else {"R", "S"}
    )


def test_who_each_order_is_available_to():
    for role in ("combat", "recce", "level bomber"):
        assert mb.allowed_orders("mobile", role=role) == ORDERS
    for role in ("hq", "logistic", "engineer", "medical", "repair", "fighter"):
        assert letters(mb.allowed_orders("mobile", role=role)) == set("SMRT")
    assert letters(mb.allowed_orders("mobile", role="transport")) == set("MRT")
    assert "attack" not in mb.allowed_orders("mobile", role="recce", mobility="light recce")


def test_names_take_any_case_and_a_wrong_one_gets_a_suggestion():
    assert mb.allowed_orders("ATTACK", supply="Cut_Off") == ("retreat",)
    with pytest.raises(kit.Illegal, match="Did you mean 'attack'"):
        mb.allowed_orders("atack")


@pytest.mark.parametrize("mobility", RATES)
def test_movement_rates(mobility):
    for order, cell in zip(("static", "attack", "mobile", "retreat", "transit"), RATES[mobility], strict=True):
        rate = swimming_rate(order) if mobility == "amphibian" else mb.movement_rate(mobility, order)
        assert rate == ((cell, cell) if isinstance(cell, int) else cell)


@pytest.mark.parametrize("mobility", RATES)
def test_each_rate_is_just_what_a_turn_covers_on_the_table(mobility):
    lanes = [piece("road", 0, 9, 60, 11), piece("water", 0, 19, 60, 21), piece("railway", 0, 29, 60, 31)]
    ground = battle([stand("A", (1, 1))], pieces=lanes).state.ground
    ys = {"amphibian": (20, 20), "boat": (20, 20), "train": (30, 30)}.get(mobility, (5, 10))
    for order, cell in zip(("static", "attack", "mobile", "retreat", "transit"), RATES[mobility], strict=True):
        pace = pace_of("tracks", order, True) if mobility == "amphibian" else pace_of(mobility, order)
        for y, km in zip(ys, cell if isinstance(cell, tuple) else (cell, cell), strict=True):
            turns = ground.timetable(pace, ((1, y), (1 + (km or 1), y)))[-1]
            assert turns == pytest.approx(1 if km else float("inf"))


@pytest.mark.parametrize(("target", "order"), list(product(ORDERS, ORDERS)))
def test_combat_table(target, order):
    score = TO_HIT[target][ORDERS.index(order)]
    hits = 4 @ icepool.d6.map(lambda face: int(face >= (score or 7)))
    assert mb.combat_odds(sp=4, order=order, target=target) == {n: p for n in hits if (p := hits.probability(n))}


def test_supply_effects_on_combat():
    dice = {"normal": (5, 5), "low": (5, 5), "isolated": (3, 5), "cut off": (None, 5), "spent": (None, 3)}
    for supply, (attacking, defending) in dice.items():
        assert max(mb.combat_odds(5, "static", "attack", supply=supply, attacking=False)) == defending
        if attacking:
            assert max(mb.combat_odds(5, supply=supply)) == attacking
        else:
            with pytest.raises(kit.Illegal, match="can't start a combat"):
                mb.combat_odds(5, supply=supply)


def test_halving_under_attack_orders_and_by_house_rule():
    for supply in ("isolated", "spent"):
        assert max(mb.combat_odds(5, "attack", "attack", supply=supply, attacking=False)) == 3
    assert max(mb.combat_odds(5, supply="isolated", rules=mb.HouseRules(halves_round_up=False))) == 2


@pytest.mark.parametrize("score", FINDINGS)
def test_effects_of_reconnaissance(score):
    quality = "raw" if score < 1 else "veteran" if score > 6 else "regular"
    game = clash([stand("S", (9, 6), "recce", quality=quality)], a="static")
    aggressiveness = max(0, min(3, score - 7))
    game.do(mb.Recce("S", "B", aggressiveness=aggressiveness))
    game.do(mb.EndPhase())
    error = [3] if FINDINGS[score][2] == "±1" else []
    game.do(mb.EndPhase(), dice=[score - QUALITIES[quality] - aggressiveness, *error])
    report = next(iter(game.state.reports), None)
    strength = "" if not report or report.sp is None else "exact" if report.exact else "±1"
    found = bool(report), game.state.stand("B").discovered, strength, bool(report and report.identity)
    assert (*found, sp(game, "S") == [2]) == FINDINGS[score]


def modifier(game, scout, target, aggressiveness=0):
    """Read off the odds: a die shows the unit type on 3 or more, and its order on 4, and so on up to 7."""
    odds = game.view("umpire").recce_odds(scout, target).loc[aggressiveness]
    return next(need - 7 + 6 * chance for need, chance in enumerate(odds, 3) if 0 < chance < 1)


@pytest.mark.parametrize("quality", QUALITIES)
@pytest.mark.parametrize("heavy", [False, True])
def test_quality_and_heavy_recce_modifiers(quality, heavy):
    screen = stand("C", (11, 7), "recce", quality=quality, heavy=heavy)
    game = clash([stand("S", (9, 6), "recce", quality=quality)], [screen], a="static")
    assert modifier(game, "S", "B") == QUALITIES[quality]
    for action in (mb.Recce("S", "B"), mb.EndPhase(), mb.CounterRecce("C", "S")):
        game.do(action)
    assert game.do(mb.EndPhase()).throws[1].purpose == f"counter-recce at {QUALITIES[quality] + heavy:+}"


def test_the_other_recce_modifiers():
    scouts = [stand("Plain", (5, 5), "recce"), stand("Aided", (5, 6), "recce", vision_aids=True)]
    targets = [stand("Open", (7, 5)), stand("Wooded", (21, 21)), stand("Housed", (31, 31))]
    cover = [piece("wood", 20, 20, 22, 22), piece("built-up area", 30, 30, 32, 32)]
    game = battle([*scouts, stand("Plane", role="recce aircraft")], targets, cover)
    total = partial(modifier, game)
    assert [total("Plain", "Open"), total("Plain", "Wooded"), total("Aided", "Open")] == [0, 0, 1]
    assert [total("Plane", target) for target in ("Open", "Wooded", "Housed")] == [1, 1 - 2, 1 - 2]
    assert [total("Plain", "Open", level) for level in (1, 2, 3)] == [1, 2, 3]
    game.do(mb.Weather(poor=True))
    assert total("Plain", "Open") == -1
    game.do(mb.Weather(poor=False))
    game.skip_to("announce recce")
    for repeats in (1, 2):
        game.do(mb.Recce("Plain", "Open"))
        assert total("Plain", "Open") == repeats


def test_recce_odds_may_be_asked_in_the_set_up():
    odds = mb.example().view("umpire").recce_odds("Hussars", "Militia")
    assert odds["order"].tolist() == [Fraction(4, 6), Fraction(5, 6), 1, 1]  # veterans, needing 4


def test_recce_odds():
    assert mb.recce_odds(modifier=1, counter=None) == dict.fromkeys(range(2, 8), Fraction(1, 6))
    score = icepool.d6 + 2 - (icepool.d6 - 1)
    assert mb.recce_odds(2, counter=-1) == {n: score.probability(n) for n in score}
    assert mb.recce_odds(0, counter=0)[0] == Fraction(6, 36)


@pytest.mark.parametrize(
    "call", [lambda: mb.recce_odds("1"), lambda: mb.combat_odds(-1), lambda: mb.combat_odds(10**9)]
)
def test_odds_refuse_nonsense(call):
    with pytest.raises(kit.Illegal, match="whole number"):
        call()


def test_the_sequence_of_play():
    numbers = "1 2 2 3.1 3.2 3.3 4 5 6 7 8.1 8.2 8.3 8.4 8.5 8.6 9.1 9.2 9.3-9.5 9.6 10 11 12"
    assert " ".join(SEQUENCE.values()) == numbers
