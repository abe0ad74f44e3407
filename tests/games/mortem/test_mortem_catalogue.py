import pytest
import shapely

import kit
from kit.games import mortem
from tests.games.mortem.umpire import DIFFICULT, ROUGH

LANDS = {name[0].upper(): name for name in ROUGH}
ANY = "SCDFJMP"
EDGE, RIDGE, WITHIN = (f"seen at 2 BW {how}" for how in ("across its edge", "across a ridge", "in or through it"))

# The main table: territories, going, visibility, cover, and whatever else differs from the usual.
SHEET = {
    "open area": (ANY, "good", "", "none", {}),
    "dead ground": (ANY, "good", EDGE, "none", {}),
    "hills": (ANY, "good", RIDGE, "none", {"uphill": True}),
    "brush": (ANY, "rough", "", "skirmishers", {"skirmishers": "cover"}),
    "rough going": (ANY, "rough", "", "none", {}),
    "gully": (ANY, "rough", EDGE, "none", {}),
    "fort": (ANY, "difficult", "seen at 1 BW unless on its edge", "all", {"centre": False}),
    "settlements": (ANY, "difficult", "seen at 5 BW if infantry", "all", {}),
    "woods": ("SCMF", "rough", WITHIN, "all", {}),
    "marsh": ("CMFJP", "difficult", "", "none", {}),
    "mountains": ("SCDMP", "difficult", RIDGE, "none", {"uphill": True}),
    "forest": ("CFJM", "difficult", WITHIN, "all", {"skirmishers": "cover; only they shoot from it"}),
    "gorge": ("MJ", "difficult", EDGE, "none", {}),
    "swamp": ("J", "difficult", "", "none", {"kill-a-base": True}),
    "sandy ground": ("D", "rough", "", "none", {"camels": "good"}),
    "sand dunes": ("D", "difficult", WITHIN, "none", {"camels": "rough"}),
    "terrained hills": (ANY, "as its slope", RIDGE, "none", {"uphill": True, "special": True, "centre": False}),
    "coastal dunes": ("C", "difficult", WITHIN, "none", {"special": True}),
    "impassable hills": ("MFJ", "impassable", "blocks line of sight", "none", {"special": True, "centre": False}),
    "deep water": ("CMFJD", "impassable", "", "none", {"special": True, "centre": False}),
    "river": ("", "difficult", "", "none", {"speed loss": 1}),
    "streams": ("", "rough", "", "none", {"speed loss": 1}),
}
AS_PRINTED = mortem.catalogue(rules=mortem.HouseRules(wooded_mountains=False))


def test_there_are_22_types_in_the_sheets_order():
    assert list(mortem.catalogue().index) == list(SHEET)
    assert len(SHEET) == 22


@pytest.mark.parametrize("kind", SHEET)
def test_each_row_of_the_main_table(kind):
    letters, going, visibility, cover, unusual = SHEET[kind]
    usual = {"going": going, "visibility": visibility, "cover": cover, "camels": going, "centre": True}
    usual |= {"uphill": False, "special": False, "kill-a-base": False, "speed loss": 0}
    expected = usual | {"skirmishers": "" if cover == "none" else "cover"} | unusual
    row = AS_PRINTED.loc[kind]
    assert row[list(expected)].to_dict() == expected
    assert set(row.territories.split(", ")) == ({LANDS[letter] for letter in letters} or {"scenarios only"})


@pytest.mark.parametrize("kind", [kind for kind in SHEET if kind != "terrained hills"])
def test_each_row_applies_on_the_table(kind):
    _, going, _, cover, unusual = SHEET[kind]
    table = kit.Table(180, 120, "cm", [kit.Piece("It", kind, shapely.box(0, 0, 30, 30))])
    horse, camels, scouts = (mortem.footing(table, (9, 9), troop) for troop in ("cavalry", "camels", "skirmishers"))
    assert (horse.going, camels.going) == (going, unusual.get("camels", going))
    assert (horse.cover, scouts.cover) == (cover == "all", cover != "none")
    assert (horse.may_shoot, scouts.may_shoot) == (kind != "forest", True)
    assert (horse.on_slope, horse.kill_a_base) == ("uphill" in unusual, "kill-a-base" in unusual)
    assert (horse.speed_loss, horse.barricades) == (unusual.get("speed loss", 0), kind == "fort")


@pytest.mark.parametrize("territory", ROUGH)
def test_each_row_of_the_summary(territory):
    going = mortem.catalogue(territory).going
    assert set(going.index[going == "rough"]) == ROUGH[territory]
    assert set(going.index[going == "difficult"]) == DIFFICULT[territory]


@pytest.mark.parametrize("territory", ROUGH)
def test_what_only_the_defender_may_pick(territory):
    defender, invader = (mortem.catalogue(territory, role) for role in ("Defender", "INVADER"))
    rationed = {"fort"} if territory in ("coastal", "standard") else {"fort", "settlements"}
    assert set(defender.index) - set(invader.index) == rationed
    assert set(defender.index[defender.limits.str.startswith("one, for the defender")]) == rationed


def test_the_sheets_contradictions_carry_a_note_and_can_be_ruled_the_other_way():
    assert "allowed (assumed)" in mortem.catalogue("jungle").note["mountains"]
    assert "one (assumed)" in mortem.catalogue("desert").note["settlements"]
    assert not mortem.catalogue("plains").note["mountains"]
    assert (
        "settlements" in mortem.catalogue("desert", "invader", rules=mortem.HouseRules(desert_settlements=True)).index
    )


def test_a_wrong_name_gets_the_right_one():
    assert mortem.catalogue("Mountain").equals(mortem.catalogue("mountains"))
    with pytest.raises(kit.Illegal, match="Did you mean 'desert'"):
        mortem.catalogue("dessert")
    with pytest.raises(kit.Illegal, match="defender"):
        mortem.catalogue(player="attacker")
