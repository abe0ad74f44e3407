"""The battle report, read as text; tests/browser/test_battle_report.py works it in a browser."""

import re
from html import escape
from pathlib import Path

import pytest
import shapely

import kit
from kit.games import megablitz as mb
from kit.games import memoir
from kit.games.flames_of_war import chart, design
from tests.games.megablitz.field import battle, depot, stand
from tests.hands import enter, find, press, widgets, words

SAVES = Path(__file__).parents[1] / "saves"
NAMES = ["</script>", "<b>x</b>", "$x$ $log", "=1+1", "../x", "Côte 112", '"><!--']


def written(game, side=None):
    kit.write_report(game, "report.html", side=side)
    return Path("report.html").read_text(encoding="utf-8")


def steps(page):
    return tuple(map(int, re.search(r'min="(\d+)" max="(\d+)"', page).groups()))


@pytest.fixture
def raid():
    raid = chart.example()
    raid.set_up()
    raid.play_turn()
    return raid


@pytest.mark.parametrize("kind", ["flames_of_war.design", "megablitz", "memoir", "mortem"])
def test_a_report_has_every_step_and_line_and_no_address(kind):
    game = kit.load(SAVES / f"{kind}-1.json")
    page = written(game, "umpire" if kind == "megablitz" else None)
    assert steps(page) == (0, game.position)
    assert [line for line in game.log["what"] if escape(line) not in page] == []
    assert not re.search(r"https?:|url\(|\bsrc=", page)


def test_it_stops_at_the_present_step_and_leaves_the_game_alone(raid):
    class Watcher:
        def hear(self):
            raise AssertionError

    raid.undo()
    before, watcher = raid.record(), Watcher()
    raid.watch(watcher.hear)
    page = written(raid)
    assert raid.record() == before
    assert steps(page) == (0, len(raid.steps) - 1)
    assert f'data-step="{len(raid.steps)}"' not in page


def test_a_mark_is_written_once_however_many_steps_show_it():
    game = memoir.example()
    short = written(game)
    for _ in range(25):
        game.do(memoir.Move((7, 7), (8, 6)))
        game.do(memoir.Move((8, 6), (7, 7)))
    long = written(game)
    assert steps(long) == (0, 50)
    assert long.count("<path") - short.count("<path") < 10
    assert len(long) - len(short) < 50 * 300


def test_names_stay_text():
    pieces = [kit.Piece(name, "hill", shapely.box(9 * n, 5, 9 * n + 5, 9)) for n, name in enumerate(NAMES)]
    plan = design.Design(kit.Table(72, 48, pieces=pieces))
    for name in NAMES:
        plan.do(design.Remove(name))
    page = written(plan)
    assert [name for name in NAMES if f">{escape(name)}</text>" not in page] == []
    assert (page.count("</script>"), page.count("<b>x"), page.count("<!--")) == (1, 0, 0)


def a_day_and_a_night(red, orders, seed):
    """Blue does the same whatever Red has, however often Red changes its mind, and wherever the night pauses."""
    blue = [stand("A", (9, 5), sp=3, lost=1), stand("Medics", (6, 6), "medical"), depot("Dump", (5, 5))]
    game = battle(blue, red, seed=seed, daylight=(1, 1, 1, 1))
    for order in orders:
        game.do(mb.PlaceOrder(red[0].name, order))
    game.do(mb.PlaceOrder("A", "mobile"))
    game.do(mb.EndPhase())
    game.do(mb.Move("A", (10, 5)))
    game.skip_to("resupply")
    if red[1].log > 1:
        game.do(mb.Resupply(red[1].name, log=2))
    game.skip_to("place new orders")
    return game


def test_a_sides_report_is_the_same_to_the_byte_whatever_the_enemy_hides():
    rested = [stand("Guards", (30, 5), sp=9), depot("Train", (35, 5)), stand("Staff", (33, 7), "hq")]
    mending = [stand("Tanks", (30, 5), mobility="tracks", lost=1), depot("Carts", (35, 5), log=1)]
    one = a_day_and_a_night(rested, ["static"], 1)
    other = a_day_and_a_night([*mending, stand("Fitters", (33, 7), "repair")], ["retreat", "mobile", "static"], 2)
    assert one.position != other.position
    alike = {side: written(one, side) == written(other, side) for side in (None, "Blue", "red", "umpire")}
    assert alike == {None: True, "Blue": True, "red": False, "umpire": False}
    told = {side: [name for name in ("Medics", "Guards") if name in written(one, side)] for side in alike}
    assert told == {None: [], "Blue": ["Medics"], "red": ["Guards"], "umpire": ["Medics", "Guards"]}


def test_so_is_a_sides_save():
    rested = [stand("Guards", (30, 5), sp=9), depot("Train", (35, 5)), stand("Staff", (33, 7), "hq")]
    mending = [stand("Tanks", (30, 5), mobility="tracks", lost=1), depot("Carts", (35, 5), log=1)]
    one = a_day_and_a_night(rested, ["static"], 1)
    other = a_day_and_a_night([*mending, stand("Fitters", (33, 7), "repair")], ["retreat", "mobile", "static"], 2)

    def saved(game, side):
        kit.save(game, "side.json", side=side)
        return Path("side.json").read_bytes()

    alike = {side: saved(one, side) == saved(other, side) for side in ("onlooker", "Blue", "red", "umpire")}
    assert alike == {"onlooker": True, "Blue": True, "red": False, "umpire": False}


def test_a_sides_lines_come_with_the_step_at_which_it_heard_them():
    game = battle([stand("A", (9, 5))])
    game.do(mb.PlaceOrder("Far", "retreat"))
    game.do(mb.PlaceOrder("A", "attack"))
    page = written(game, "blue")
    assert steps(page) == (0, 2)
    assert re.findall(r'<p data-step="2">([^<]*)', page) == [escape(game.view("blue").log["what"].iloc[-1])]


@pytest.mark.parametrize(
    ("game", "path", "side", "error", "mend"),
    [
        (memoir.Battle, "save.json", None, kit.BadFile, "End it in .html"),
        (memoir.Battle, None, None, kit.BadFile, "not a file's name"),
        (memoir.Battle, "r.html", "axes", kit.Illegal, "Did you mean 'axis'"),
        (design.Design, "r.html", "blue", kit.Illegal, "Leave the side out"),
        (lambda: "save.json", "r.html", None, kit.Illegal, "kit.load"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(game, path, side, error, mend):
    with pytest.raises(error, match=mend):
        kit.write_report(game(), path, side=side)
    assert list(Path().iterdir()) == []


def test_the_desk_gives_the_onlookers_report_unless_another_is_chosen():
    desk = mb.desk(battle([stand("Guards", (9, 5))]), view="umpire")
    press(desk, "Print")
    assert find(desk, "Download report").give() == ("Megablitz report.html", written(desk.game).encode())
    enter(desk, "Report for", "blue")
    assert find(desk, "Download report").give() == (
        "Megablitz report for blue.html",
        written(desk.game, "blue").encode(),
    )


def test_the_desk_makes_binder_links_or_says_why_not():
    desk = mb.desk(battle([stand("Guards", (9, 5))]), view="umpire")
    press(desk, "Print", "Make a Binder link")
    enter(desk, "Repository", "my laptop")
    assert "not a repository that Binder can fetch" in words(desk)
    enter(desk, "Repository", "github.com/club/desert")
    enter(desk, "Notebook", 'a"b.ipynb')
    link = "https://mybinder.org/v2/gh/club/desert/HEAD?urlpath=lab/tree/a%2522b.ipynb"
    assert any(f'href="{link}"' in str(getattr(each, "value", "")) for each in widgets(desk))
