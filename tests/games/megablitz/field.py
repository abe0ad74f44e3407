"""Small battles to test on. At 1 cm to the kilometre, every coordinate is in kilometres."""

import pytest
import shapely

import kit
from kit.games import megablitz as mb


def piece(kind, *bounds):
    return kit.Piece(f"{kind} {bounds}", kind, shapely.box(*bounds))


def stand(name, at=None, role="combat", sp=3, mobility="foot", **more):
    return mb.Stand(name, role, sp, mobility, at, **more)


def depot(name, at, mobility="foot", log=9, pol=9):
    return stand(name, at, "logistic", 1, mobility, log=log, pol=pol)


def battle(blue, red=None, pieces=(), seed=1, **rules):
    """A formation a side on 60 × 40 km, ready for its first orders."""
    red = red or [stand("Far", (59, 39))]
    formations = [mb.Formation("Ours", "blue", blue), mb.Formation("Theirs", "red", red)]
    table = kit.Table(60, 40, "cm", pieces)
    game = mb.Battle(table, formations, rules=mb.HouseRules(ground_scale=1, **rules), seed=seed)
    game.do(mb.EndPhase())
    return game


def ordered(game, **orders):
    """The game once these orders are revealed, whatever would have barred them."""
    for who, order in orders.items():
        game.do(mb.PlaceOrder(who, order), override=True)
    game.do(mb.EndPhase())
    return game


def sp(game, *names):
    return [game.state.stand(name).sp for name in names]


def clash(blue=(), red=(), pieces=(), a="attack", b="static", **rules):
    """A (4 SP) and B (3 SP) in contact, both in supply."""
    ours = [stand("A", (10, 5), sp=4), depot("D", (5, 5)), *blue]
    return ordered(battle(ours, [stand("B", (11, 5)), depot("E", (16, 5)), *red], pieces, **rules), A=a, B=b)


def refusal(game, action):
    """Why an action is refused, having checked that it changed nothing."""
    before = game.record()
    with pytest.raises(kit.Illegal) as error:
        game.do(action)
    assert game.record() == before
    return str(error.value)


def supply(game, name):
    return game.view("umpire").supply.loc[name]


def told(game, viewer):
    return " ".join(game.view(viewer).log["what"])


def nightfall(game):
    game.skip_to("resupply")
    return game
