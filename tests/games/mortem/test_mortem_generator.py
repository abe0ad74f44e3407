import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import strategies as st

import kit
from kit.games import mortem
from kit.games.mortem.actions import Agree
from kit.games.mortem.layout import open_lanes
from kit.games.mortem.state import Battlefield
from tests.games.mortem import umpire
from tests.outside import ROOT, from_bytes, to_bytes
from tests.promises import promises_test

KINDS = list(mortem.catalogue().index)
EXTRAS = [{}, {"west": "deep water"}, {"east": "terrain", "waterways": ["river", "stream"]}]


def laid(territory, density, seed, own=False, **options):
    layout = mortem.Layout(territory, density, seed=seed, **options)
    layout.finish(own=own)
    return layout


@pytest.mark.parametrize("density", umpire.QUOTAS)
@pytest.mark.parametrize("territory", umpire.ROUGH)
def test_the_umpire_passes_every_territory_at_every_density(territory, density):
    first = 100 * list(umpire.ROUGH).index(territory) + 10 * list(umpire.QUOTAS).index(density)
    for seed in range(first, first + len(EXTRAS)):
        umpire.check(laid(territory, density, seed, **EXTRAS[seed % len(EXTRAS)]))


@pytest.mark.parametrize(
    ("scale", "size", "bw"),
    [("magna", (121.92, 91.44), 4), ("pacto", (91.44, 60.96), 2), (mortem.Scale(base_width=60), (270, 180), 6)],
)
def test_the_umpire_passes_other_scales(scale, size, bw):
    layout = laid("coastal", "dense", 2, scale=scale, east="deep water", west="terrain")
    assert (layout.table.width, layout.table.depth) == pytest.approx(size)
    umpire.check(layout, bw)


@pytest.mark.parametrize(
    "rule",
    [{"spacing": 0}, {"odd_touches_edge": False}, {"shift_roll": 1}, {"flank_sector": 15}, {"choose_all_first": False}],
)
def test_the_umpire_fails_tables_laid_by_other_rules(rule):
    def check_some():
        for seed in range(20):
            umpire.check(laid("forest", "very dense", seed, rules=mortem.HouseRules(**rule)))

    with pytest.raises(AssertionError):
        check_some()


def test_a_generated_table_is_the_seeds_own_and_survives_a_save():
    table = mortem.generate("Desert", "DENSE", seed=1)
    assert (table.width, table.depth, table.unit) == (180, 120, "cm")
    assert table == laid("desert", "dense", 1).table != mortem.generate("desert", "dense", seed=2)
    in_bw = [shapely.affinity.scale(piece.shape, 0.25, 0.25) for piece in table]
    assert all(mortem.size_ok(shape) or mortem.size_ok(shape, compulsory=True) for shape in in_bw)
    kit.save(table, "table.json")
    assert kit.load("table.json") == table


def test_a_collection_lays_just_the_tables_that_it_says_it_can():
    pieces = {"fort": 28, "marsh": 28, "sand dunes": 28, "woods": 28, "hills": 20}
    owned = mortem.Collection([kit.Piece(f"My {k}", k, shapely.box(0, 0, s, s)) for k, s in pieces.items()])
    for seed, ((territory, density), playable) in enumerate(owned.supplies().playable.items()):
        if playable:
            layout = laid(territory, density, seed, collection=owned, own=True)
            umpire.check(layout)
            assert all(piece.name.startswith("My") or piece.kind == "open area" for piece in layout.table)
        else:
            with pytest.raises(kit.Illegal, match=r"Difficult\. The collection has too few"):
                mortem.generate(territory, density, seed, collection=owned)


def squares(*kinds):
    return mortem.Collection([kit.Piece(f"My {n}", kind, shapely.box(0, 0, 28, 28)) for n, kind in enumerate(kinds)])


@pytest.mark.parametrize(
    ("territory", "density", "kinds"),
    [
        ("standard", "normal", ["woods", "brush", "mountains"]),
        ("standard", "dense", ["woods", "brush", "mountains", "settlements"]),
        ("desert", "dense", ["brush", "mountains", "fort", "fort", "settlements"]),
        ("desert", "normal", ["fort", "settlements", "brush"]),
    ],
)
def test_secure_flanks_leave_the_pieces_that_the_compulsory_picks_need(territory, density, kinds):
    for seed in range(8):
        umpire.check(laid(territory, density, seed, own=True, west="terrain", collection=squares(*kinds)))
    assert len(mortem.forecast(territory, density, tables=3, east="terrain", collection=squares(*kinds)).tables) == 3
    with pytest.raises(kit.Illegal, match=r"2 for secure flanks and \d Difficult. The collection has too few"):
        mortem.generate(territory, density, west="terrain", collection=squares(*kinds[1:]))


def test_open_lanes_by_arithmetic():
    spans = {
        "woods": (20, 50, 50, 70),
        "marsh": (40, 80, 70, 110),
        "hills": (80, 50, 110, 70),
        "fort": (120, 0, 140, 20),
    }
    table = kit.Table(180, 120, "cm", [kit.Piece(kind, kind, shapely.box(*span)) for kind, span in spans.items()])
    assert open_lanes(table, rear=20) == [20, 110]
    assert open_lanes(table, rear=0) == [20, 50, 40]


def test_a_forecast_counts_the_generated_tables():
    forecast = mortem.forecast("plains", "normal", tables=6, seed=5)
    tables = [mortem.generate("plains", "normal", seed) for seed in range(5, 11)]
    assert list(forecast.tables.values()) == tables
    assert forecast.to_frame().pieces.tolist() == [len(table.pieces) for table in tables]
    for row, column in np.ndindex(4, 5):
        spot = (4 * 9 * column + 2, 4 * 7 * row + 2)
        goings = [mortem.footing(table, spot).going for table in tables]
        for going in ("rough", "difficult"):
            assert forecast.heat(going)[7 * row, 9 * column] == goings.count(going) / 6
    assert sum(bar.value for bar in forecast.chart().bars) == pytest.approx(1)
    assert any("rough or difficult" in role.name for role in forecast.scene().legend)


def test_the_first_save_still_opens_and_replays():
    layout = kit.load(Path(__file__).parents[2] / "saves" / "mortem-1.json")
    assert layout.finished
    assert len(layout.state.collection) > 0
    assert layout.state_at(layout.position - 1).stage != "finished"


def test_the_examples_open():
    assert kit.load(ROOT / "examples/mortem-collection.json").state.collection.supplies().playable.all()
    assert mortem.HouseRules.read(ROOT / "examples/mortem-house-rules.toml").standing("normal") == "house rule"


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state["table"]["pieces"].pop(),
        lambda state: state["table"]["pieces"][0].update(kind="lava"),
        lambda state: state["picks"][-1].update(fate="in hand"),
        lambda state: state["picks"][0]["duty"].__setitem__(1, "umpire"),
    ],
)
def test_a_save_that_contradicts_itself_is_refused(damage):
    fields = json.loads(to_bytes(laid("desert", "dense", 1)))
    damage(fields["state"])
    with pytest.raises(kit.BadFile, match="damaged"):
        from_bytes(json.dumps(fields).encode())


def actions(layout):
    points = st.tuples(st.integers(-10, 190), st.integers(-10, 130))
    wild = st.one_of(
        st.builds(mortem.Choose, st.sampled_from(KINDS), slope=st.sampled_from([None, None, "woods", "fort"])),
        st.builds(mortem.Choose, own=st.just("Mine")),
        st.builds(mortem.Place, points, st.integers(0, 359)),
        st.builds(mortem.Shift, st.tuples(st.integers(-30, 30), st.integers(-30, 30))),
        st.builds(mortem.Pivot, st.integers(0, 359)),
        st.builds(mortem.LayWater, st.integers(1, 30)),
        st.builds(mortem.LayWaterway, st.tuples(points, points)),
        st.sampled_from(
            [
                *(mortem.Pass(), mortem.RollSector(), mortem.Leave(), mortem.Remove(), mortem.Discard("Mine")),
                mortem.Collect(kit.Piece("Mine", "brush", shapely.box(0, 0, 25, 30))),
                Agree(Battlefield("jungle", scale="pacto")),
                *map(mortem.AmendRules, [{"dense": (0, 1, 1)}, {"flank_sector": 20}, {"one_adjustment": False}]),
                mortem.AmendRules({"choose_all_first": False}),
            ]
        ),
    )
    return wild if layout.finished else st.booleans().flatmap(lambda w: wild if w else st.just(layout.suggestion()))


flanks = st.sampled_from(["open", "deep water", "terrain"])
layouts = st.builds(
    mortem.Layout,
    st.sampled_from(list(umpire.ROUGH)),
    st.just("dense"),
    seed=st.integers(0, 99),
    west=flanks,
    east=flanks,
    waterways=st.sampled_from([(), ("river",)]),
)
test_mortem_keeps_the_promises = promises_test(
    layouts, actions, examples=8, odds_of=(mortem.Choose, mortem.RollSector, mortem.Place)
)
