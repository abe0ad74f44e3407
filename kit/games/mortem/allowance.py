"""Who may pick what in each territory, and how many."""

from typing import TYPE_CHECKING

from kit.games.mortem.house_rules import HouseRules, rules_of
from kit.games.mortem.terrain import SLOPES, WATERWAYS, Cover, Going, Player, Row, Screen, Terrain, Territory
from kit.play.names import listed

if TYPE_CHECKING:
    import pandas as pd

WOODED = (Territory.FOREST, Territory.JUNGLE)
SETTLED = (Territory.STANDARD, Territory.COASTAL)


def found_in(kind: Terrain, territory: Territory, rules: HouseRules) -> bool:
    if kind is Terrain.MOUNTAINS and territory in WOODED:
        return rules.wooded_mountains
    return territory.letter in kind.row.territories


def defenders_one(kind: Terrain, territory: Territory, rules: HouseRules) -> bool:
    """Whether only the defender may pick a type, and only once."""
    settled = territory in SETTLED or (territory is Territory.DESERT and rules.desert_settlements)
    return kind is Terrain.FORT or (kind is Terrain.SETTLEMENTS and not settled)


def slot_for(kind: Terrain, slope: Terrain | None, rules: HouseRules) -> Going | None:
    """The compulsory piece that a type can be: the Rough one, the Difficult one or neither."""
    going = Going.ROUGH if kind is Terrain.OPEN_AREA else (slope or kind).row.going
    barred = kind in WATERWAYS or (kind.row.special and not rules.special_compulsory)
    return going if going in (Going.ROUGH, Going.DIFFICULT) and not barred else None


def catalogue(
    territory: str | None = None, player: str | None = None, *, rules: HouseRules | None = None
) -> "pd.DataFrame":
    """The terrain table: all of it, or what may be picked in a territory, by the "defender" or the "invader".

    >>> catalogue("plains", "invader").query("going == 'difficult'").index.tolist()
    ['marsh', 'mountains']
    """
    import pandas as pd

    rules, lands = rules_of(rules), list(Territory) if territory is None else [Territory(territory)]
    rows = {kind.value: entry(kind, lands, rules) for kind in offered(territory, player, rules)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("terrain")


def offered(territory: str | None, player: str | None, rules: HouseRules) -> list[Terrain]:
    """The types that a player may pick in a territory; with neither given, those for scenarios too."""
    if territory is None and player is None:
        return list(Terrain)
    lands = list(Territory) if territory is None else [Territory(territory)]
    invading = player is not None and Player(player) is Player.INVADER

    def allowed(kind: Terrain, land: Territory) -> bool:
        return found_in(kind, land, rules) and not (invading and defenders_one(kind, land, rules))

    return [kind for kind in Terrain if any(allowed(kind, land) for land in lands)]


def entry(kind: Terrain, lands: list[Territory], rules: HouseRules) -> dict[str, object]:
    """A type's line in the catalogue."""
    row = kind.row
    going = "as its slope" if kind is Terrain.TERRAINED_HILLS else row.going.value
    shooting = ["cover"] * (row.cover is not Cover.NONE) + ["only they shoot from it"] * row.only_skirmishers_shoot
    return {
        "going": going,
        "special": row.special,
        "territories": ", ".join(land for land in Territory if found_in(kind, land, rules)) or "scenarios only",
        "visibility": _visibility(row),
        "cover": row.cover.value,
        "uphill": row.uphill,
        "camels": row.camels.value if row.camels else going,
        "skirmishers": "; ".join(shooting),
        "speed loss": row.speed_loss,
        "kill-a-base": row.kill_a_base,
        "centre": row.centre,
        "limits": _limits(kind, lands, rules),
        "note": _note(kind, lands, rules),
    }


def summary(kind: Terrain, slope: Terrain | None = None, sign: str = " BW") -> str:
    """What a type does, in a line, with distances in a scale's `sign`.

    >>> summary(Terrain.TERRAINED_HILLS, Terrain.SANDY_GROUND)
    'Rough going (good for camels); seen at 2 BW across a ridge; uphill claim.'
    """
    ground = (slope or kind).row
    going = "going as its slope" if kind is Terrain.TERRAINED_HILLS and not slope else f"{ground.going} going"
    going = "no troops may enter" if ground.going is Going.IMPASSABLE else going
    effects = [going.capitalize() + f" ({ground.camels} for camels)" * bool(ground.camels)]
    for row in (kind.row, ground):
        effects += [
            _visibility(row, sign),
            {Cover.ALL: "cover", Cover.SKIRMISHERS: "cover for skirmishers"}.get(row.cover, ""),
            "uphill claim" * row.uphill,
            "only skirmishers shoot from it" * row.only_skirmishers_shoot,
            "barricades" * row.barricades,
            "Kill-a-Base on moving" * row.kill_a_base,
            f"{row.speed_loss:g}{sign} slower" * bool(row.speed_loss),
        ]
    return "; ".join(dict.fromkeys(filter(None, effects))) + "."


def small_print(kind: Terrain, lands: list[Territory], rules: HouseRules) -> str:
    """A type's limits and notes in some territories, in a line."""
    return "; ".join(filter(None, (_limits(kind, lands, rules), _note(kind, lands, rules))))


def _visibility(row: Row, sign: str = " BW") -> str:
    if row.screen in (None, Screen.CLIFFS):
        return str(row.screen or "")
    return f"seen at {row.visible:g}{sign} {row.screen}"


def _limits(kind: Terrain, lands: list[Territory], rules: HouseRules) -> str:
    rationed = [land for land in lands if defenders_one(kind, land, rules)]
    where = "" if rationed == lands else f" in {listed(rationed)}"
    slopes = [slope for slope in SLOPES if any(found_in(slope, land, rules) for land in lands)]
    limits = {
        Terrain.FORT: "touches the defender's rear edge",
        Terrain.COASTAL_DUNES: "touches a deep-water flank, with no sector roll",
        Terrain.TERRAINED_HILLS: f"one slope, of {listed(slopes, 'or')}",
        Terrain.DEEP_WATER: "a secure flank in any territory",
    }
    centre = "lost in the centre" * (not kind.row.centre)
    return "; ".join(filter(None, [f"one, for the defender{where}" * bool(rationed), limits.get(kind), centre]))


def _note(kind: Terrain, lands: list[Territory], rules: HouseRules) -> str:
    """What else the row says, and where the sheet's two tables disagree."""
    if kind is Terrain.MOUNTAINS and set(lands) & set(WOODED):
        ruling = "allowed" if rules.wooded_mountains else "barred"
        return f"the sheet's tables differ on forest and jungle: {ruling}{rules.note('wooded_mountains')}"
    if kind is Terrain.SETTLEMENTS and Territory.DESERT in lands:
        ruling = "any number" if rules.desert_settlements else "one"
        return f"the sheet's tables differ on desert: {ruling}{rules.note('desert_settlements')}"
    notes = {
        Terrain.FORT: "those inside are behind barricades",
        Terrain.OPEN_AREA: "blocks the placing of other terrain",
    }
    return notes.get(kind, "")
