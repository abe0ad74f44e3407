"""`zerzura app --share`: which address it takes, and which files a guest's desks can reach."""

from itertools import chain
from pathlib import Path

import pytest

import kit
from kit.command import sharing
from kit.files.disk import GUEST
from kit.games import memoir
from tests.hands import find, listed, press
from tests.outside import ROOT, zerzura


@pytest.mark.parametrize(
    ("own", "shared"),
    [(["127.0.0.1", "169.254.3.4", "8.1.2.3", "10.0.0.7"], "10.0.0.7"), (["127.0.0.1", "8.1.2.3"], None)],
)
def test_only_a_private_address_is_shared_unasked(monkeypatch, own, shared):
    monkeypatch.setattr(sharing, "own_addresses", lambda: own)
    if shared:
        assert sharing.address_to_share(None) == shared
    else:
        with pytest.raises(ValueError, match="no private network"):
            sharing.address_to_share(None)
    with pytest.raises(ValueError, match="not an address of this computer"):
        sharing.address_to_share("wifi")


@pytest.mark.parametrize(
    ("arguments", "why"),
    [(["--share", "mine.ipynb"], "only the kit's own desks"), (["--address=127.0.0.1"], "Add --share")],
)
def test_a_mistaken_command_starts_nothing(capsys, arguments, why):
    assert zerzura("app", *arguments) == 1
    assert why in capsys.readouterr().err


def test_a_guest_reads_and_writes_only_what_is_theirs(monkeypatch):
    table = kit.Table(72, 48)
    others = ["saves/host.json", "saves/guests/other/game.json", "saves/guests/ours/../other/game.json"]
    for path in (*others[:2], "saves/shared/tonight.json", "saves/guests/ours/game.json"):
        kit.save(table, path)
    monkeypatch.setenv(GUEST, "ours")
    assert kit.load("saves/guests/ours/game.json") == kit.load("saves/shared/tonight.json") == table
    assert kit.load(ROOT / "examples/raid-played.json").steps
    for path in others:
        with pytest.raises(kit.BadFile, match="only their own saves"):
            kit.load(path)
    for path in (*others, "saves/shared/tonight.json"):
        with pytest.raises(kit.BadFile, match="only their own saves"):
            kit.save(table, path)
    desk = memoir.desk()
    press(desk, "Board")
    with pytest.raises(LookupError):
        find(desk, "Open that path")


def test_every_desk_saves_in_the_guests_own_folder(monkeypatch):
    monkeypatch.setenv(GUEST, "ours")
    menu, saved = kit.app(), 0
    for name in chain(*listed(menu).values()):
        menu.contents.chosen = name
        if hasattr(desk := menu.children[1], "game") and desk.trusted:
            press(desk, "File")
            find(desk, "Name").value = name
            press(desk, "Save")
            saved += 1
    menu.close()
    assert len(list(Path("saves/guests/ours").glob("*.json"))) == saved > 5
    assert [path.name for path in Path("saves").iterdir()] == ["guests"]
