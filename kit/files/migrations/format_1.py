"""From format 1 to format 2. What format 1 told only in words, such as whose an area is, gets a field."""

import json
from typing import Any

from kit.table.table import side_named

Json = dict[str, Any]

_VICTORY = ("stunning defeat", "major defeat", "minor defeat", "minor victory", "major victory", "stunning victory")
MISSIONS: dict[str, Json] = {
    "flames_of_war.chart": {
        "name": "Chart the Unknown",
        "copy_of": "chart the unknown",
        "called": "raid",
        "roll_off": True,
        "points": {"most": 700, "defender": 2},
        "time": "chosen",
        "blow_by_blow": False,
        "attacker": {"called": "raiders", "deploy": "random", "exit": "chosen", "independents_fight_on": False},
        "defender": {"reserves": {"share": 1, "armour_last": True}, "company_morale": False},
        "markers": [
            {"name": "Hazards", "hazards": True, "count": 6, "area": {"margin": 8}, "action": "chart"}
            | {"by": "attacker", "must_escape": True}
        ],
        "results": [
            {"name": name, "winner": "attacker" if count > 3 else "defender", "points": [count, 7 - count]}
            | ({"at_least": count} if count > 1 else {})
            | ({"of": "attacker"} if count in (2, 3) else {})
            for count, name in reversed(list(enumerate(_VICTORY, 1)))
        ],
    },
    # A siege had no reserves and no turn limit, and its objectives counted for nothing.
    "flames_of_war.fort": {
        "name": "The Desert Fort",
        "called": "siege",
        "fort": True,
        "markers": [{"name": "Objective", "count": 0, "by_hand": True}],
        "results": [
            {"name": f"The {side} is left in the field", "count": "rout", "winner": side}
            for side in ("attacker", "defender")
        ],
    },
}
_WORTH = {"destroyed": 0, "hostile": 0, "fresh water": 2}

_FORMER_CORE_RULES = {
    "vehicle_mgs_fire_on_the_move": False,
    "pinned_heavy_mg": 1,
    "pinned_defend_fully": True,
    "pinned_hold_back": False,
    "armour_ignores_pinning": False,
    "night_bogging_twice": False,
    "assault_reach": 0,
    "guns_charge": True,
    "soft_vehicles_charge": True,
    "blows_hurt_vehicles": False,
    "unhit_strike_back": False,
    "slow_weapons_miss_moving": False,
    "bailed_out_again": False,
}
FORMER_RULES: dict[str, Json] = {
    "megablitz": {"support_joins_nearest": False},
    "memoir": {"special_figures": [0, 0, 0, 0]},
    "mortem": {"choose_all_first": False},
    "flames_of_war.chart": _FORMER_CORE_RULES,
    "flames_of_war.fort": _FORMER_CORE_RULES | {"assaults_bog": False},
}
"""What has been corrected since, as the house rules to replay each kind of game by. Play goes on without them."""

TOPICS = {
    "charting": ("Skill test to chart",),
    "going": ("Bogging Check", "cross the minefield", "free itself"),
    "hitting": ("to hit", "hit in assault"),
    "firepower": ("Firepower test",),
    "saves": ("save",),
    "reserves": ("reserves",),
    "digging": ("dig in",),
    "walls": ("scale the wall", "break down the door", "pioneers' re-roll", "hit the door"),
    "morale": ("Platoon Morale", "Company Morale", "rally", "remount", "counterattack", "strike back"),
}
"""How the purposes of each topic's rolls began, in Flames of War."""


def upgraded(save: Json) -> Json:
    """Format 1 kept no changes, and only the rules can tell them, so a game is marked to be replayed."""
    if (kind := save["kind"]) == "table":
        return save
    steps = [step | {"dice": [_throw(each, kind) for each in step.get("dice", ())]} for step in save["steps"]]
    steps = [_renaming(step) if step["action"] == "Rename" and kind.endswith(".design") else step for step in steps]
    states = {key: _battle(save[key], kind) for key in ("start", "state") if kind in MISSIONS}
    if kind == "memoir":
        # Bunkers block sight after all. A list of blockers that was changed in play is the players' own, and stays.
        corrected = "blocks_sight" not in json.dumps(save["steps"])
        states = {key: _memoir(save[key], corrected) for key in ("start", "state")}
    if kind == "megablitz":
        states = {key: _renamed(save[key], "tolls", "unshared_hits") for key in ("start", "state")}
    return save | states | {"steps": steps, "replay_by": FORMER_RULES.get(kind, {})}


def _memoir(state: Json, bunkers_block: bool) -> Json:
    """A unit's badge was only in the scenario's own JSON."""
    hexagons = json.loads(state["board"]["source"])["board"].get("hexagons") or []
    badges = {
        (int(each["row"]), int(each["col"])): each["unit"].get("badge")
        for each in (hexagons if isinstance(hexagons, list) else [hexagons])
        if isinstance(each.get("unit"), dict)
    }
    pieces = [
        each if "slot" in each else each | {"badge": str(badges.get(tuple(each["origin"] or ())) or "")}
        for each in state["board"]["pieces"]
    ]
    blockers = state["rules"]["blocks_sight"]
    rules = state["rules"] | {"blocks_sight": [*blockers[:5], blockers[5] or bunkers_block, *blockers[6:]]}
    return state | {"board": state["board"] | {"pieces": pieces}, "rules": rules}


def _renamed(fields: Json, old: str, new: str) -> Json:
    return {new if key == old else key: value for key, value in fields.items()}


def _renaming(step: Json) -> Json:
    """A deployment area's name told its side, so a new name could change that."""
    return step | {"given": step["given"] | {"side": side_named(step["given"]["name"])}}


def _throw(throw: Json, kind: str) -> Json:
    score = int(throw["needed"][0]) if throw["needed"][1:2] == "+" else None
    topics = (topic for topic, starts in TOPICS.items() if kind in MISSIONS and throw["purpose"].startswith(starts))
    return throw | {"score": score, "topic": next(topics, "")}


def _battle(state: Json, kind: str) -> Json:
    """A raid and a siege had a state each, and now share one that names its mission."""
    state = state | {"mission": MISSIONS[kind]}
    state["targets"] = _targets(state, state.pop("hazards", None), state.pop("surveys", ()))
    deploying = kind == "flames_of_war.fort" and (state["phase"], state["stage"]) == ("set-up", "deployment")
    state["commands"] = [
        each | {"area": each["side"] if deploying else _area(each["area"])} for each in state["commands"]
    ]
    if (attackers := state.pop("attackers_areas", None)) is not None:
        sides = dict.fromkeys(attackers, "attacker")
        pieces = [each | {"side": sides.get(each["name"], "defender")} for each in state["table"]["pieces"]]
        state["table"] = state["table"] | {"pieces": pieces}
    return state


def _targets(state: Json, hazards: list[str] | None, surveys: list[Json]) -> list[Json]:
    """A raid's hazards with who charted them, or else a siege's objectives."""
    kinds, found = {piece["name"]: piece["kind"] for piece in state["table"]["pieces"]}, dict(state["findings"])
    if hazards is None:
        return [{"name": name, "marker": "Objective"} for name, kind in kinds.items() if kind == "objective"]
    charted = {
        each["hazard"]: {
            "platoon": each["platoon"],
            "found": (what := found[each["hazard"]]),
            "worth": _WORTH.get(what, 1),
        }
        for each in surveys
    }
    return [
        {"name": name, "marker": "Hazards", "kind": kinds.get(name, "wadi")} | charted.get(name, {}) for name in hazards
    ]


def _area(name: str) -> Json | str | None:
    _, colon, piece = name.partition(": ")  # "village: El Qasr" or "courtyard: Desert Fort"
    return {"piece": piece} if colon else name or None
