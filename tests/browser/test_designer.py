import pytest
from playwright.sync_api import expect

import kit


def grips(desk):
    return desk.stage.evaluate("stage => stage.map.gestures.grips().points")


def test_a_table_is_designed_by_mouse_and_the_fort_placed_on_it(lab):
    imports = "import kit\nfrom kit.games.flames_of_war import designer, fort"
    lab.write("design.ipynb", imports, "designer(kit.Table(72, 48))", "fort.desk(kit.Table(72, 48))")
    desk = lab.open("design.ipynb")
    siege = lab.desk(1)
    desk.look()

    desk.choose("Grid", '1"')
    desk.press("crops")
    desk.click((20.2, 29.9))
    desk.drag(grips(desk)[2], (30.2, 36.1))
    expect(desk.desk.get_by_label("Width", exact=True)).to_have_value("14")
    desk.type("Name", "Barley")

    desk.press("road")
    desk.drag((-0.5, 10), (30, 10), (72.5, 10), waypoints=False)
    desk.drag(grips(desk)[1], (72.5, 16))
    desk.drag(grips(desk)[2], (36, 4))  # the dot between its ends pulls out a bend, and a click takes that out
    expect(desk.tray).to_contain_text("with 3 points")
    desk.click(grips(desk)[1])
    expect(desk.tray).to_contain_text("with 2 points")
    desk.press("wood")
    desk.drag((4, 20), (12, 20), (12, 30), (4, 30), (4, 21), waypoints=False)

    # An objection comes while the piece is still in the hand, and goes if it is let go with Esc.
    desk.press("oasis")
    desk.click((50, 30))
    desk.mouse.move(*desk.pixel((50, 30)))
    desk.mouse.down()
    desk.mouse.move(*desk.pixel((50, 43)), steps=5)
    expect(desk.tray).to_contain_text("from the north edge")
    lab.page.keyboard.press("Escape")
    desk.mouse.up()
    expect(desk.tray).to_contain_text("no objections")
    desk.drag((50, 30), (50, 43))
    expect(desk.tray).to_contain_text("1 objection")
    desk.press("Undo")
    expect(desk.tray).to_contain_text("no objections")

    desk.press("Sight")
    desk.press("line")
    desk.drag(desk.where("\nteam B"), (2, 25))
    expect(desk.panel).to_contain_text("blocked by Wood")

    desk.press("Play")
    desk.press("Save the table")
    table = kit.load(lab.folder / "notebooks/saves/My table.json")
    assert [piece.name for piece in table] == ["Barley", "Road", "Wood", "Oasis"]
    assert table["Barley"].shape.bounds == pytest.approx((16, 27, 30, 36))
    assert table["Road"].shape.intersection(table.edge("east")).centroid.y == pytest.approx(16)
    assert table["Wood"].shape.area == pytest.approx(80, rel=0.05)
    assert table["Oasis"].centre == pytest.approx((50, 30))

    siege.look()
    siege.press("File")
    siege.press("Open")
    siege.click((63, 30))
    siege.press("Use this site")
    siege.press("Place the fort")
    assert siege.where("Desert Fort") == pytest.approx([63, 30], abs=0.2)
    assert siege.where("Barley") == pytest.approx([23, 31.5])
