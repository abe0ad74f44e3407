"""What someone who builds on the kit in a notebook expects of it."""

import inspect
import io
import json
import subprocess
import sys

import pytest
import shapely
from bokeh.embed import file_html
from bokeh.layouts import row
from bokeh.plotting import figure
from PIL import Image

import kit
from kit.draw import bridge
from kit.games import megablitz, memoir, mortem
from kit.maker import Mark, Role, table_scene
from kit.paper import report
from scripts.public import pins

TABLE = kit.Table(72, 48, pieces=[kit.Piece("Gara", "hill", shapely.box(20, 20, 26, 28))])


def test_figures_are_bokehs_own_and_can_be_laid_out_and_saved():
    table, chart = kit.figure(TABLE), kit.bar_chart({"hit": 0.25, "miss": 0.75})
    assert type(table) is type(chart) is figure
    assert chart.renderers[0].data_source.data["value"] == [0.25, 0.75]
    outlines = [xs[0][0] for each in table.renderers if "fill" in (data := each.data_source.data) for xs in data["xs"]]
    assert {20, 26} in map(set, outlines)
    assert "Gara" in file_html(row(table, chart), "cdn")
    with pytest.raises(kit.Illegal, match="has no picture"):
        kit.figure(megablitz.scorekeeper())


def test_a_shown_figure_leaves_a_picture(monkeypatch):
    shown = []
    monkeypatch.setattr(bridge, "display", lambda data, raw: shown.append(data))
    chart = kit.bar_chart({"$a$": 1})
    chart._ipython_display_()
    memoir.example().firepower().chart()._ipython_display_()
    assert [data["image/png"][1:4] for data in shown] == [b"PNG", b"PNG"]
    assert "application/vnd.jupyter.widget-view+json" in shown[0]


def test_a_live_map_follows_its_game_and_shades_shapes():
    battle = memoir.Battle()
    view = kit.live_map(battle)
    bare = len(view.scene.marks)
    battle.do(memoir.Place("town", (4, 4)))
    assert len(view.scene.marks) > bare
    view.draw(TABLE, shapely.box(0, 0, 5, 5))
    assert [0, 0] in json.loads(view.layer_2)[-1]["areas"][0][0]


def test_signatures_and_states_are_short():
    classes = [pin for pin in pins() if pin.signature and inspect.isclass(pin.thing)]
    assert [pin.name for pin in classes if "Annotated" in str(inspect.signature(pin.thing))] == []
    for game in (megablitz.example(), memoir.example(), mortem.example()):
        assert game.state.moment in repr(game.state)
        assert len(repr(game.state)) < 400
        assert game.over == isinstance(game, mortem.Layout)
        assert (game.turn, game.table) == (game.state.turn, getattr(game.state, "table", None))


def test_what_cannot_happen_has_no_chance():
    odds = megablitz.combat_odds(2)
    assert (odds[3], 3 in odds, odds.get(3), 2 in odds) == (0, False, None, True)


@pytest.mark.parametrize(
    "call",
    [
        lambda rules: megablitz.Battle(TABLE, rules=rules),
        lambda rules: megablitz.Design(TABLE, rules=rules),
        lambda rules: megablitz.combat_odds(3, rules=rules),
        lambda rules: megablitz.allowed_orders("attack", rules=rules),
        lambda rules: mortem.Layout(rules=rules),
    ],
)
def test_another_games_rules_are_named_as_such(call):
    with pytest.raises(kit.Illegal, match="The rules came from another game"):
        call(memoir.HouseRules())


@pytest.mark.parametrize("colour", ["puce", "#f00", '#ff0000"/><script>'])
def test_a_colour_that_is_no_ink_is_refused_with_the_choices(colour):
    with pytest.raises(kit.Illegal, match="choose from paper, ink"):
        Role(fill=colour)


def test_a_hex_colour_is_drawn_as_it_is_in_a_figure_a_picture_and_a_report():
    role = Role("Smoke", fill="#12ab34", line="#12ab34", text="#12ab34")
    scene = table_scene(TABLE).plus([Mark(shapely.box(40, 10, 60, 30), role, label="Smoke")])
    assert "#12ab34" in file_html(kit.figure(scene), "cdn")
    picture = Image.open(io.BytesIO(scene._repr_png_())).convert("RGB")
    assert (0x12, 0xAB, 0x34) in {colour for _, colour in picture.getcolors(1 << 24)}
    assert "fill:#12ab34;stroke:#12ab34" in "".join(report.elements(scene))


def test_every_public_module_is_found_after_a_plain_import():
    names = ", ".join({pin.module for pin in pins()})
    subprocess.run([sys.executable, "-c", f"import kit; {names}"], check=True)
