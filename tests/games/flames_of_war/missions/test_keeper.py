"""Keeping the score of a mission with no positions, and its club-night pack."""

import ipywidgets
import pypdfium2
import pytest

import kit
from kit.games import flames_of_war as fow
from kit.games import megablitz
from kit.games.flames_of_war import chart
from kit.paper.papers import papers_of
from tests.hands import enter, find, press, upload, widgets, words
from tests.outside import from_bytes, to_bytes

KINDS = ["wadi", "oasis", "wadi", "wreckage", "village", "escarpment"]


def begun(time="daylight"):
    keeper = chart.scorekeeper(KINDS, raiders=["Red", "Blue"], seed=1)
    for action in chart.EndStep(), chart.ChooseEdge("east"), chart.RandomDeployment(), chart.EndStep():
        keeper.do(action)
    keeper.do(chart.ChooseTime(time))
    return keeper


def round_over(keeper):
    for _ in range(2):
        keeper.do(chart.EndTurn())
        if keeper.state.phase == "starting step":
            keeper.do(chart.StartTurn(), [1] * keeper.turn if keeper.state.side == "defender" else None)


def test_only_what_an_escaped_platoon_charted_scores():
    keeper = begun()
    assert keeper.do(chart.Chart("Oasis", "Red 1"), [4, 6]).entry.line.endswith("It counts as two hazards.")
    assert "tried to chart Oasis this turn" in keeper.objections(chart.Escape("Red"))[0].message
    keeper.do(chart.Chart("Wadi 2", "Red"), [3, 4, 1])
    keeper.do(chart.Chart("Wadi", "Blue 1"), [6, 1])
    assert keeper.score(if_escaped=True) == ("minor victory", 4, 3)
    round_over(keeper)
    keeper.do(chart.Casualty("Blue 1"))
    assert keeper.objections(fow.CheckMorale())
    keeper.do(chart.Casualty("Blue 2"))
    assert keeper.do(fow.CheckMorale(), [3]).entry.line == "Blue fails its morale and is removed."
    keeper.do(chart.Escape("Red"))
    assert (keeper.winner, keeper.score()) == ("defender", ("minor defeat", 3, 4))
    assert from_bytes(to_bytes(keeper)) == keeper
    keeper.check_replay()


def test_villagers_reserves_and_dawn_come_by_the_full_games_rules():
    keeper = begun("dawn")
    assert "The defender gains 4 villager teams" in keeper.do(chart.Chart("Village", "Red"), [5, 1, 4]).entry.line
    round_over(keeper)
    round_over(keeper)
    keeper.do(chart.EndTurn())
    assert keeper.do(chart.StartTurn(), [5, 1, 1, 6]).entry.line == "Morning breaks. Reserves: 1 platoon."
    assert keeper.do(keeper.call_up("Third"), [3]).entry.line == "Third arrives at the south-east corner."


def test_an_objective_that_is_said_to_be_held_wins_as_that_side_starts_its_turn():
    keeper = fow.scorekeeper("free-for-all")
    keeper.set_up()
    keeper.do(fow.Hold("North objective 2", "attacker"))
    keeper.next_turn()
    assert not keeper.over
    keeper.next_turn()
    assert (keeper.winner, keeper.score().attacker) == ("attacker", 6)


@pytest.mark.parametrize("name", fow.missions())
def test_any_mission_is_kept_from_nothing_or_from_its_plan(name, tmp_path):
    for keeper in fow.scorekeeper(name), fow.scorekeeper(fow.example(name)):
        while keeper.turn < 4:
            keeper.do(keeper.suggestion())
        assert from_bytes(to_bytes(keeper)) == keeper
        assert papers_of(keeper).has_map == bool(keeper.table.pieces)
        with pytest.raises(kit.Illegal, match="doesn't know where anything is"):
            keeper.play_turn()
    desk = fow.desk(keeper)
    press(desk, "Map", "Score", "Show the mission's rules", "Print", "Play")
    assert "fault" not in words(desk)


def test_a_whole_raid_takes_about_forty_taps(tmp_path):
    desk, taps = fow.desk(chart.scorekeeper(seed=3)), []

    def tap(start):
        buttons = [w for w in widgets(desk) if isinstance(w, ipywidgets.Button) and not w.disabled]
        found = [w for w in buttons if w.description.startswith(start) or w.tooltip.startswith(start)]
        taps.extend(found[:1])
        return found and not found[0].click()

    press(desk, "hazards")
    enter(desk, "2", "wadi")
    for label in ("The table and", "East", "Roll for quarters", "Everyone is", "Dawn"):
        assert tap(label)
    while desk.game.turn < 8:
        for name in desk.game.state.uncharted[:2]:
            tap(f"{name},")
        if desk.game.turn in (5, 6) and desk.game.state.side == "defender":
            tap("Green loses")
        assert tap("Call up") or tap("End turn")
    assert all(tap(f"{name} escapes") for name in ("Red", "Blue", "Green") if desk.game.state.members(name))
    assert desk.game.over
    assert 30 < len(taps) < 50
    kit.write_report(desk.game, tmp_path / "report.html")
    assert "Red escapes." in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_planned_raid_opens_at_the_scorekeeper_with_its_map():
    raid, desk = chart.example(), fow.desk(chart.scorekeeper())
    raid.set_up()
    press(desk, "File")
    upload(desk, "Upload", "plan.json", to_bytes(raid))
    assert find(desk, "Wadi Hamra, 67%")
    press(desk, "Map")
    assert desk.map in desk.children


def pages_of(game, path):
    kit.print_out(game, path, sheet="pack")
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def test_the_pack_has_every_sheet_on_the_page_that_its_cover_says(tmp_path):
    pages = pages_of(fow.example("no-retreat"), tmp_path / "pack.pdf")
    cover = " ".join(pages[0].split())
    sheets = ["Set-up sheet", "Briefing: Attacker", "Briefing: Defender", "Army cards: Defender", "Reference card"]
    for sheet in [*sheets, "Markers", "Record sheet"]:
        number = next(n for n, page in enumerate(pages[1:], 2) if sheet in page[:120])
        assert f"{sheet} {number}" in cover
    assert all(each in cover for each in ("3 × Crusader", "West Ridge", "2 × Objective"))
    assert "2 dice for reserves" in pages[-1]


def test_a_sides_secrets_are_on_its_own_pages_of_the_pack(tmp_path):
    battle = megablitz.example()
    hidden = next(stand.name for stand in battle.state.stands if stand.side == "red")
    pages = pages_of(battle, tmp_path / "pack.pdf")
    assert {"Briefing: Red" in page[:120] for page in pages if hidden in page} == {True}
