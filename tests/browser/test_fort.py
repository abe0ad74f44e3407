import pytest
from playwright.sync_api import expect


def test_the_fort_is_placed_garrisoned_and_scaled_by_mouse(lab):
    lab.write("fort.ipynb", "from kit.games.flames_of_war import fort\nfort.desk(fort.example(crowded=True))")
    desk = lab.open("fort.ipynb")
    expect(desk.panel).to_contain_text("No space is clear")

    desk.click((37, 26))
    desk.drag((37, 26), (20, 36))
    expect(desk.tray).to_contain_text("last resort")
    assert desk.where("The fort's square") == pytest.approx([37, 26], abs=0.2)
    desk.drag((37, 26), (37, 23))
    expect(desk.panel).to_contain_text("Millet")
    millet = desk.where("Millet")
    for label in ("Slide the terrain out", "south", "Place the fort"):
        desk.press(label)
    assert desk.where("Millet")[0] == pytest.approx(millet[0] - 2.3, abs=0.2)

    desk.click((37, 23))
    desk.click((35, 25.5))
    expect(desk.tray).to_contain_text("only one may be")
    desk.press("On to deployment")
    desk.drag(desk.where("Field Gun"), (31, 23))
    expect(desk.panel).to_contain_text("West wall, ground level, at a gun port")
    for number, x in enumerate((35, 37, 39), 1):
        desk.drag(desk.where(f"Legion {number}"), (x, 29))
    expect(desk.panel).to_contain_text("North wall, battlements")
    for number, x in enumerate((31.5, 42.5), 1):
        desk.drag(desk.where(f"Machine Guns {number}"), (x, 28.5))
    desk.drag(desk.where("Highlanders 1"), (34.5, 11.1))
    desk.press("Begin the siege")
    desk.tick("Single teams")

    desk.drag(desk.where("Highlanders 1"), (34.5, 17))
    expect(desk.tray).to_contain_text("At the south wall")
    desk.press("End turn")
    desk.press("End turn")
    desk.click(desk.where("Highlanders 1"))
    desk.press("Scale the wall, 100%")
    expect(desk.tray).to_contain_text("On the battlements: Highlanders 1")
