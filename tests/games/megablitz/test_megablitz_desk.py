"""Every phase, worked from the desk's widgets."""

from pathlib import Path

import pytest
import shapely

import kit
from kit.games import megablitz as mb
from kit.games.flames_of_war.design import Remove
from tests.games.megablitz.field import battle, clash, depot, ordered, stand
from tests.games.megablitz.players import skirmish
from tests.hands import enter, find, gesture, press, upload, words
from tests.outside import to_bytes


def click(desk, at, key=""):
    gesture(desk, "click", key=key, at=at)


def test_a_turn_and_a_night_from_the_umpires_desk():
    game = skirmish()
    desk = mb.desk(game, view="umpire")
    press(desk, "Attack")
    enter(desk, "For", "Sappers")
    assert find(desk, "Attack").disabled
    assert "No Attack. Only combat stands" in words(desk)
    enter(desk, "Job", "blow a bridge")
    press(desk, "Choose the site")
    click(desk, (13.5, 4.6))
    enter(desk, "For", "Screen")
    press(desk, "Mobile", "Reveal the orders")

    gesture(desk, "drop", key="Scouts", by=(2, 0), at=(12, 7))
    gesture(desk, "drop", key="Screen", by=(-1, 0), at=(11, 7))
    press(desk, "Make the moves")
    assert "Scouts, meeting Screen" in words(desk)
    press(desk, "stand", "Make the moves")
    assert game.state.stand("Scouts").at == (10, 7)

    enter(desk, "For", "Paras")
    press(desk, "Choose the place")
    click(desk, (8, 9))
    press(desk, "Choose the place")
    click(desk, (12, 5))
    press(desk, "End the phase", "Hawk against Bomber (level bombing)", "End the phase")
    enter(desk, "Bomber", 1)
    press(desk, "Enter the air combat", "End the phase", "Scatter")
    click(desk, (8, 10))
    assert (game.state.stand("Bomber").sp, game.state.stand("Paras").at) == (2, (8, 10))

    press(desk, "End the phase")
    enter(desk, "SP lost", 1)
    press(desk, "Enter the strike")
    click(desk, (10, 5), "A")
    assert "Blue: 1 die under Static, unable to hit; 4 dice under Attack, hitting on 5+" in words(desk)
    assert (find(desk, "Fight it").button_style, find(desk, "End the phase").button_style) == ("primary", "")
    enter(desk, "Blue's lead", "Chief")
    assert "Red: 2 dice under Static, unable to hit" in words(desk)
    enter(desk, "Blue's lead", "A")
    press(desk, "Real dice", "Fight it", "1", "1", "1", "1", "6", "1", "Real dice", "A hit on A (4 SP)")
    assert [game.state.stand(name).sp for name in "AB"] == [3, 2]
    press(desk, "End the phase", "It is finished", "End the phase")
    assert [each.kind for each in game.state.table] == ["river", "built-up area"]

    assert "Short tonight: Ours (LOG)" in words(desk)
    press(desk, "Resupply", "End the phase", "Tend", "End the phase")
    assert game.state.stand("A").sp == 4

    assert game.state.moment == "Turn 1, day 2, 06:00: 9.1 Announce recce"
    enter(desk, "Target", "Screen")
    press(
        desk,
        "+3",
        "End the phase",
        "Screen counters Scouts, at +0",
        "Real dice",
        "Roll for recce",
        "6",
        "2",
        "Real dice",
    )
    press(desk, "Retreat", "End the phase", "Staff", "Reports")
    assert "Screen of Theirs, recce (foot), 3 SP, next order Retreat (turn 1, day 2, 06:00)" in words(desk)


def test_surrender_and_a_new_hq():
    game = battle([stand("A", (5, 5)), stand("C", (7, 5)), stand("Chief", (6, 6), "hq")], [depot("E", (50, 5))])
    game.skip_to("cut off and spent")
    desk = mb.desk(game, view="umpire")
    assert "No open route for A, C and Chief" in words(desk)
    enter(desk, "Who", "Chief")
    press(desk, "Chief surrenders", "End the phase", "Replace Chief")
    click(desk, (3, 3))
    assert game.state.stand("Chief").spot == (3, 3)


def test_a_plotted_move_is_shaded_warned_of_and_can_be_taken_back():
    game = ordered(
        battle([stand("A", (9, 5)), depot("D", (1, 5)), stand("Bus", (9, 6), "transport", 1, "wheels")]), Ours="transit"
    )
    desk = mb.desk(game, view="blue")
    click(desk, (9, 5), "A")
    assert "can reach" in [role.name for role in desk.map.scene.legend]
    gesture(desk, "drop", key="A", by=(15, 0), at=(24, 5))
    assert "A can cover 5 km of it" in words(desk)
    press(desk, "Ride aboard Bus")
    gesture(desk, "drop", key="A", by=(15, 0), at=(24, 5))
    assert "A would be low" in words(desk)
    press(desk, "Stay put")
    assert "A would be low" not in words(desk)


def test_an_army_is_mustered_with_no_code():
    desk = mb.desk(view="umpire")
    press(desk, "File")
    enter(desk, "With", "No troops, this table")
    press(desk, "New game", "Start the battle")
    assert "Blue has no stand on the table" in words(desk)
    press(desk, "Edit", "Add a stand")
    enter(desk, "Name", "<b>Guards</b>")
    press(desk, "Place it")
    click(desk, (20, 20))
    gesture(desk, "drop", key="<b>Guards</b>", by=(5, 0), at=(25, 20))
    press(desk, "Change a stand")
    enter(desk, "SP", 6)
    [guards] = desk.game.state.stands
    assert (guards.formation, guards.at, guards.sp, guards.lost) == ("Brigade", (25, 20), 6, 0)
    assert "<b>Guards</b>" in words(desk)


def test_a_situation_report_holds_its_own_sides_secrets_as_text():
    desk = mb.desk(battle([stand("<script>", (5, 5))], [stand("Phantoms", (9, 5))]), view="blue")
    press(desk, "Staff")
    name, content = find(desk, "Blue's situation report").give()
    assert name == "Blue, turn 0.html"
    assert b"&lt;script&gt;" in content
    assert b"Red 1" in content
    assert b"<script>" not in content
    assert b"Phantoms" not in content
    desk.game.view("blue").situation_report("blue.html")
    assert Path("blue.html").read_bytes() == content


def test_a_designed_table_is_checked_and_then_played_on():
    designer = mb.designer()
    assert designer.game.faults == []
    designer.game.do(Remove("Viaduct"))
    press(designer, "Main line is cut by water. Put a bridge where it crosses.")
    assert designer.chosen().name == "Main line"
    kit.save(designer.game, "design.json")
    assert kit.load("design.json") == designer.game
    for saved in (designer.game.table, designer.game):
        desk = mb.desk(mb.example(), view="umpire")
        press(desk, "File")
        upload(desk, "Upload", "table.json", to_bytes(saved))
        assert desk.game.state.table == designer.game.table
        assert desk.game.state.stands == mb.example().state.stands


def test_the_umpire_edits_house_rules_and_a_side_reads_them():
    desk = mb.desk(skirmish(), view="umpire")
    press(desk, "Rules")
    for rule in mb.HouseRules.model_fields:
        enter(desk, "Rule", rule.replace("_", " "))
    enter(desk, "Rule", "hit static")
    enter(desk, "mobile", 6)
    press(desk, "Curtain", "I am Red", "Rules")
    assert "static 7, mobile 6, attack 5, retreat 7, transit 7 house rule" in words(desk)


def test_an_uploaded_order_of_battle_is_one_step_that_replaces_in_the_set_up_and_reinforces_later():
    def blues():
        return [stand.name for stand in desk.game.state.stands if stand.side == "blue"]

    desk, header = mb.desk(view="umpire"), "side,formation,stand,role,sp,x,y,depot\n"
    press(desk, "Edit", "Sheet")
    before = desk.game.state
    rows = "blue,A,Hussars,combat,2,9,5,Carts\n,B,Carts,logistic,1,5,5"
    upload(desk, "Upload a sheet", "a.csv", (header + rows).encode())
    assert blues() == ["Hussars", "Carts"]
    press(desk, "Undo")
    assert desk.game.state == before
    press(desk, "Redo", "Play", "Start the battle", "Edit", "Sheet")
    upload(desk, "Upload a sheet", "b.csv", (header + "blue,C,East,combat,2,20,5\n,D,West,combat,2,10,5").encode())
    assert (blues(), desk.game.position) == (["Hussars", "Carts", "East", "West"], 3)
    assert [desk.game.state.stand(name).marker for name in ("West", "East")] == ["Blue 3", "Blue 4"]
    kit.save(desk.game, "battle.json")
    assert kit.load("battle.json").state_at(1) == desk.game.state_at(1)


def test_a_sides_save_is_downloaded_by_the_umpire_or_that_side_and_opens_as_that_side():
    game = ordered(battle([stand("Guards", (5, 5))], [stand("Phantoms", (19, 5))]), Ours="mobile")
    desk = mb.desk(game, view="umpire")
    press(desk, "File")
    saves = {who: find(desk, f"{who}'s save").give()[1] for who in ("Blue", "Red", "Onlooker")}
    assert [(b"Guards" in each, b"Phantoms" in each) for each in saves.values()] == [(1, 0), (0, 1), (0, 0)]
    press(desk, "Curtain", "I am Blue", "Staff")
    assert find(desk, "Blue's save").give() == ("Blue, turn 1.json", saves["Blue"])

    for who, content in saves.items():
        reader = mb.desk(mb.example(), view="umpire")
        press(reader, "File")
        upload(reader, "Upload", "sent.json", content)
        press(reader, "Play")
        assert f"{who}'s view" in words(reader)
        assert ("Guards" in reader.map.layer_3) == (who == "Blue")
        last = reader.game.position
        press(reader, "Undo")
        assert reader.game.position == last - 1
        press(reader, "Redo", *find(reader, "Play").options, "New game")
        assert "Umpire's view" in words(reader)
        reader.close()


def test_a_sides_save_takes_no_moves_and_is_not_shown_to_the_other_side():
    blues = ordered(battle([stand("Guards", (5, 5))], [stand("E", (19, 5))]), Ours="mobile").known_to("blue")
    desk, last = mb.desk(blues), blues.position
    gesture(desk, "drop", key="Guards", by=(1, 0), at=(6, 5))
    assert "Play goes on in the umpire's" in " ".join(each.message for each in desk.tray.objections)
    assert blues.position == last
    reds = mb.desk(blues, view="red")
    assert "Onlooker's view" in words(reds)
    assert "Guards" not in words(reds) + reds.map.layer_3


def test_the_chosen_combat_is_marked_on_the_map_and_follows_a_click():
    def marked():
        [halo] = (mark.shape for mark in desk.map.scene.marks if mark.role.name == "in this combat")
        return {each.name for each in game.state.on_table() if shapely.intersects_xy(halo, *each.spot)}

    game = clash([stand("C", (10, 15)), stand("G", (12.45, 15))], [stand("F", (11, 15))])
    game.skip_to("place new orders")
    ordered(game, C="attack").skip_to("combat")
    desk = mb.desk(game, view="umpire")
    assert marked() == {"A", "B"}
    enter(desk, "Combat", "C against F")
    assert marked() == {"C", "F", "G"}
    press(desk, "G: 3 SP, Static, low", "The other side starts it")
    assert marked() == {"C", "F"}
    click(desk, (11, 5), "B")
    assert (marked(), find(desk, "Combat").value) == ({"A", "B"}, "A against B")
    assert not find(desk, "The other side starts it").value


def test_a_stand_dropped_on_an_enemy_stops_in_contact_even_if_the_enemy_is_beyond_its_reach():
    game = ordered(battle([stand("A", (5, 5))], [stand("B", (8.5, 5))]), A="mobile")
    desk = mb.desk(game, view="umpire")
    gesture(desk, "drop", key="A", by=(3.5, 0), at=(8.5, 5))
    press(desk, "Make the moves")
    assert game.state.stand("A").at == pytest.approx((7.5, 5))
