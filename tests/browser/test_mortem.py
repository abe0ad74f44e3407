import pytest
from playwright.sync_api import expect


def test_terrain_is_sized_placed_shifted_and_asked_about_by_mouse(lab):
    lab.write("mortem.ipynb", "from kit.games import mortem\nmortem.desk(mortem.Layout('standard', 'open'))")
    player = lab.open("mortem.ipynb")

    player.press("Size")
    player.drag((25, 13), (55, 13), (55, 43), (25, 43), waypoints=False)
    expect(player.panel).to_contain_text("Legal as compulsory and optional terrain")

    for label in ("Play", "Place by hand"):
        player.press(label)
    for kind in ("open area", "woods"):
        player.choose("Piece", kind)
    player.tick("In my outline from the Size tab")
    player.tick("Real dice")
    for label in ("Choose it", "Roll for its sector", "4"):
        player.press(label)
    player.drag(player.where("Woods"), (20, 60))
    expect(player.tray).to_contain_text("out of the defender's centre sector")
    player.drag(player.where("Woods"), (90, 60))
    for label in ("Place it here", "4"):
        player.press(label)
    assert player.where("Woods") == pytest.approx([90, 60], abs=1.5)

    player.shove("Woods", 0, 35)
    expect(player.tray).to_contain_text("the limit is 6 BW")
    player.shove("Woods", 16, 0)
    player.press("Confirm the shift")
    expect(player.tray).to_contain_text("The invader shifts Woods")
    assert player.where("Woods") == pytest.approx([106, 60], abs=2)

    for _ in range(4):
        player.press("Pass")
    player.click((106, 20))
    player.click((106, 60))
    expect(player.panel).to_contain_text("B: infantry in Woods")
    expect(player.panel).to_contain_text("Can't see B")
