"""GCS files, read and edited in the plainest way, with none of the program's own code."""

import json
import math
from pathlib import Path

from tests.exchange.files import default, row, sheet

COSTS = {"st": 10, "dx": 20, "iq": 20, "ht": 10, "will": 5, "per": 5, "fp": 3, "hp": 2}


def load(name):
    return json.loads(Path(name).read_bytes())


def walk(rows):
    for each in rows or ():
        yield each
        yield from walk(each.get("children"))


def named(data, name):
    rows = walk([*data.get("skills", ()), *data.get("spells", ()), *data.get("traits", ())])
    return next(each for each in rows if each["name"] == name)


def attribute(data, key):
    return next(each for each in data["attributes"] if each["attr_id"] == key)


def trait_cost(trait):
    """From its parts where they are plain points, as GCS does on opening. Otherwise as recorded."""
    if trait.get("disabled"):
        return 0
    if "children" in trait:
        return sum(map(trait_cost, trait["children"]))
    modifiers = [each for each in walk(trait.get("modifiers")) if not each.get("disabled")]
    prices = [
        each.get("cost_adj", each.get("cost", 0) if each.get("cost_type") == "points" else "%")
        for each in modifiers
    ]
    is_plain = all(str(each).lstrip("+-").isdecimal() for each in prices)
    if (
        not is_plain
        or trait.get("cr")
        or any("levels" in each or each.get("affects", "total") != "total" for each in modifiers)
    ):
        return trait["calc"]["points"]
    return (
        trait.get("base_points", 0)
        + trait.get("levels", 0) * trait.get("points_per_level", 0)
        + sum(map(int, prices))
    )


def unspent(data):
    costs = {
        each["id"]: each.get("cost_per_point", 0) for each in data.get("settings", {}).get("attributes", ())
    }
    for each in data.get("settings", {}).get("attributes", ()):
        costs[each["id"]] *= 1 - data["profile"].get("SM", 0) * each.get("cost_adj_percent_per_sm", 0) / 100
    in_attributes = sum(
        math.ceil(each["adj"] * (costs or COSTS)[each["attr_id"]]) for each in data["attributes"]
    )
    in_skills = sum(
        each.get("points", 0) for each in walk([*data.get("skills", ()), *data.get("spells", ())])
    )
    return data["total_points"] - in_attributes - in_skills - sum(map(trait_cost, data.get("traits", ())))


def language(name, spoken, written):
    """As GCS's own library has it."""
    modifiers = [
        {"name": part, "local_notes": word, "cost_adj": str(level)}
        | ({} if level == chosen else {"disabled": True})
        for part, chosen in (("Spoken", spoken), ("Written", written))
        for level, word in enumerate(("None", "Broken", "Accented", "Native"))
    ]
    return {
        "id": f"t{name}",
        "name": f"Language: {name}",
        "modifiers": modifiers,
        "calc": {"points": spoken + written},
    }


def full_sheet(*more_skills, traits=(), spare=0, **more):
    """Ada, with DX 12, IQ 12, Sword 13 for 4 points, Lore 12 for 2, and `spare` unspent points."""
    sword = row("Sword", "dx/a", 4, 13, defaults=[default("dx", -5)])
    data = sheet(sword, row("Lore", "iq/a", 2, 12), *more_skills, traits=traits, fp=10, hp=10, **more)
    for each in data["attributes"]:
        each["adj"] = 2 if each["attr_id"] in ("dx", "iq") else 0
        each["calc"]["points"] = each["adj"] * COSTS[each["attr_id"]]
    data |= {"id": "Aada", "total_points": 0}
    data["total_points"] = spare - unspent(data)
    data["points_record"] = [
        {"when": "2020-01-01T00:00:00Z", "points": data["total_points"], "reason": "Start"}
    ]
    return data


def raise_skill(data, name, points):
    """As a player would in GCS. It is for an average skill."""
    skill = named(data, name)

    def steps(total):
        return total // 4 + 1 if total >= 4 else min(total - 1, 1)

    skill["calc"]["level"] += steps(skill["points"] + points) - steps(skill["points"])
    skill["points"] += points
    return data
