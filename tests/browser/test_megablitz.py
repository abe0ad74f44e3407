"""A turn of Megablitz by mouse, with the laptop passed between the umpire and both sides."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect


def hand_to(desk, viewer):
    desk.press("Curtain")
    desk.press(f"I am {viewer}")


def everything_in_the_page(desk):
    return desk.desk.inner_html() + desk.stage.evaluate("stage => JSON.stringify(stage.map.layers)")


def everything_in_the_store(page):
    return page.evaluate("""async () => {
        const got = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
        const database = await got(indexedDB.open("zerzura"));
        const saves = await got(database.transaction("saves").objectStore("saves").getAll());
        return saves.map((save) => new TextDecoder().decode(save.content));
    }""")


def test_the_browser_keeps_secrets_only_under_the_umpires_password(lab):
    lab.write("secrets.ipynb", "from kit.games import megablitz\nmegablitz.desk(megablitz.example(seed=1))")
    desk = lab.open("secrets.ipynb")
    desk.press("I am the umpire")
    desk.press("Start the battle")
    hand_to(desk, "the umpire")
    desk.press("File")
    assert everything_in_the_store(lab.page) == []
    desk.safety.get_by_label("Umpire's password").fill("sand sea")
    desk.button("Lock").click()
    expect(desk.safety).to_contain_text("locked with your password")
    hand_to(desk, "Red")
    desk.choose("For", "Militia")
    desk.press("Retreat")
    hand_to(desk, "the umpire")
    hand_to(desk, "Blue")
    [kept] = everything_in_the_store(lab.page)
    assert "Militia" not in kept + everything_in_the_page(desk)

    lab.restart_kernel()
    expect(desk.safety).to_contain_text("Python has stopped")
    desk.safety.get_by_label("Umpire's password").fill("a guess")
    desk.button("Download the game").click()
    expect(desk.safety).to_contain_text("That is not the password")
    desk.safety.get_by_label("Umpire's password").fill("sand sea")
    assert desk.download("Download the game").position == 2

    shutil.rmtree(lab.folder / "notebooks/saves")
    desk.desk.evaluate("desk => desk.classList.remove('zz-desk')")
    desk = lab.run_all()
    desk.safety.get_by_label("Umpire's password").fill("sand sea")
    desk.press("Carry on with it")
    desk.press("I am the umpire")
    desk.press("File")
    expect(desk.safety).to_contain_text("locked with your password")
    assert desk.download("Download").position == 2
    assert desk.download("Blue's save").state.viewer == "blue"


def test_a_turn(lab):
    lab.write("megablitz-turn.ipynb", "from kit.games import megablitz\nmegablitz.desk(megablitz.example(seed=1))")
    desk = lab.open("megablitz-turn.ipynb")
    desk.press("I am the umpire")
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
