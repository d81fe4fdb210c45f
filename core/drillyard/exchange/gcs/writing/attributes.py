"""Writing a sheet's attributes, and those that the sheet works out from them."""

import math
import re
from collections.abc import Mapping

from simpleeval import InvalidExpression, simple_eval

from drillyard.exchange.gcs.attributes import attribute_points, cost_of_levels
from drillyard.exchange.gcs.file_format import File
from drillyard.exchange.gcs.writing.document import Document, as_json, list_in, object_in
from drillyard.exchange.sheets.attribute_names import attribute_name
from drillyard.systems.gurps.state import BASED_ON

# Only plain arithmetic is worked out here, and so no power or string that could grow without bound.
PLAIN_FORMULA = re.compile(r"(?:[\w\s$().,+/-]|\*(?!\*)){1,300}")
FUNCTIONS = {"floor": math.floor, "ceil": math.ceil, "min": min, "max": max, "abs": abs}
MOST_PASSES = 8  # As deep as attributes are based on one another.
LARGEST_VALUE = 1e12


def write_attributes(document: Document, file: File, gains: Mapping[str, int]) -> None:
    """`gains` are the levels put into each attribute here, by its name."""
    nodes = list_in(document.root, "attributes")
    before = {each.attr_id: each.calc.value for each in file.attributes if each.calc.value is not None}
    levels_by_id = {}
    unwritten = dict(gains)
    for node, attribute in zip(nodes, file.attributes, strict=True):
        name = attribute_name(attribute.attr_id)
        if levels := unwritten.pop(name, 0):
            levels_by_id[attribute.attr_id] = levels
            node["adj"] = as_json(attribute.adj + levels)
            if attribute.calc.points is not None:
                more = cost_of_levels(file, name, node["adj"]) - cost_of_levels(file, name, attribute.adj)
                node["calc"]["points"] = as_json(attribute_points(file, attribute) + more)
    after = _values_after(file, before, levels_by_id)
    for node, attribute in zip(nodes, file.attributes, strict=True):
        if attribute.calc.value is None:
            continue
        if rise := after[attribute.attr_id] - before[attribute.attr_id]:
            calc = object_in(node, "calc")
            calc["value"] = as_json(attribute.calc.value + rise)
            current = calc.get("current")
            if isinstance(current, int | float) and abs(current) < LARGEST_VALUE:
                calc["current"] = as_json(current + rise)
    nodes += [{"attr_id": name.casefold(), "adj": levels} for name, levels in unwritten.items()]


def _values_after(file: File, before: dict[str, float], levels_by_id: dict[str, int]) -> dict[str, float]:
    """Each moves by its own new levels, and by as much as its base does."""
    formulas = {name.casefold(): f"${base.casefold()}" for name, base in BASED_ON.items()}
    formulas |= {rule.id: str(rule.base or rule.attribute_base) for rule in file.settings.attributes}
    with_fractions = {rule.id for rule in file.settings.attributes if rule.type.startswith("decimal")}
    after = dict(before)
    for _ in range(MOST_PASSES):
        last_pass = dict(after)
        for key, value in before.items():
            base_before = _base(formulas.get(key, ""), before)
            base_after = _base(formulas.get(key, ""), after)
            if base_before is None or base_after is None:
                rise = 0.0
            elif key in with_fractions:
                rise = base_after - base_before
            else:
                rise = int(base_after) - int(base_before)
            after[key] = value + rise + levels_by_id.get(key, 0)
        if after == last_pass:
            break
    return after


def _base(formula: str, values: Mapping[str, float]) -> float | None:
    """None for one that only GCS can work out, such as a script."""
    if not PLAIN_FORMULA.fullmatch(formula):
        return None
    expression = formula.replace("Math.", "").replace("$", "of_")
    names = {f"of_{key}": values[key] for key in re.findall(r"\$(\w+)", formula) if key in values}
    try:
        base = float(simple_eval(expression, functions=FUNCTIONS, names=names))
    except (InvalidExpression, SyntaxError, ArithmeticError, TypeError, ValueError):
        return None
    return base if abs(base) < LARGEST_VALUE else None
