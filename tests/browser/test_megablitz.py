"""A turn of Megablitz by mouse, with the laptop passed between the umpire and both sides."""

from pathlib import Path

import pytest
from playwright.sync_api import expect


def hand_to(desk, viewer):
    desk.press("Curtain")
    desk.press(f"I am {viewer}")


def everything_in_the_page(desk):
    return desk.desk.inner_html() + desk.stage.evaluate("stage => JSON.stringify(stage.map.layers)")


def test_a_turn(lab):
    lab.write("megablitz-turn.ipynb", "from kit.games import megablitz\nmegablitz.desk(megablitz.example(seed=1))")
    desk = lab.open("megablitz-turn.ipynb")
    desk.press("Start the battle")
    hand_to(desk, "Red")
    desk.choose("For", "Militia")
    desk.press("Retreat")
    assert "Militia" in everything_in_the_page(desk)

    hand_to(desk, "Blue")
    assert "Militia" not in everything_in_the_page(desk)
    desk.press("Mobile")
    desk.click((42, 43))
    desk.press("Attack")
    hand_to(desk, "the umpire")
    desk.press("Reveal the orders")

    desk.drag((42, 43), (42, 75))
    expect(desk.tray).to_contain_text("Movement rates")
    desk.drag((42, 43), (55, 44))
    desk.drag((44, 58), (52, 60))
    desk.press("Make the moves")
    assert desk.where("1st Rifles") == pytest.approx((51, 43.8), abs=0.5)  # halted 1 km short of the enemy

    desk.press("End the phase")
    expect(desk.panel).to_contain_text("Blue: 4 dice under Attack, hitting on 5+")
    desk.press("Fight it")
    expect(desk.tray).to_contain_text("Combat: 1st Rifles against I Grenadiers")
    desk.press("End the phase")

    desk.press("+3")
    expect(desk.tray).to_contain_text("Hussars will recce Militia")
    desk.press("End the phase")
    desk.press("Roll for recce")
    desk.press("End the phase")
    expect(desk.panel).to_contain_text("12 Place new orders")

    desk.press("Staff")
    with lab.page.expect_download() as download:
        desk.button("Blue's situation report").click()
    report = Path(download.value.path()).read_text(encoding="utf-8")
    assert "next order Retreat" in report
    assert "Grenadiers" not in report
