"""Rewrites conditions on columns that are decoded from a mask into conditions on the mask.

`where moves = [2, 5, 7]` would decode every row; `where mask = 82` reads one row group. Only the
WHERE of a SELECT straight from the table is rewritten, where a name can mean nothing else.
"""

from collections.abc import Mapping
from typing import Any

from gamesweep.core.spec import BitsColumn, Spec
from gamesweep.store.sql import Connection, Node, identifier, nodes, parse, whole_number

_CONTAINS = {"contains", "list_contains", "list_has", "array_contains", "array_has"}
_HAS_ALL = {"list_has_all", "array_has_all", "@>"}
_HAS_ANY = {"list_has_any", "array_has_any", "&&"}
_LENGTH = {"len", "length", "array_length"}
_RANGES = {
    "COMPARE_EQUAL": "{mask} >= {least} and {mask} <= {greatest}",
    "COMPARE_LESSTHAN": "{mask} < {least}",
    "COMPARE_LESSTHANOREQUALTO": "{mask} <= {greatest}",
    "COMPARE_GREATERTHAN": "{mask} > {greatest}",
    "COMPARE_GREATERTHANOREQUALTO": "{mask} >= {least}",
}
_WIDTH = 63


def rewrite(connection: Connection, tree: Node, specs: Mapping[str, Spec]) -> bool:
    """Rewrite a syntax tree in place, and say whether anything changed."""
    shadowed = {
        entry["key"].lower()
        for node in nodes(tree)
        for entry in node.get("cte_map", {}).get("map", [])
    }
    changed = False
    for select in [node for node in nodes(tree) if node.get("type") == "SELECT_NODE"]:
        source = select["from_table"]
        if source["type"] != "BASE_TABLE" or source["column_name_alias"] or source["schema_name"]:
            continue
        name = source["table_name"].lower()
        if name in specs and name not in shadowed:
            for column in specs[name].columns:
                if isinstance(column, BitsColumn) and column.encoding != "bit_count":
                    rewriter = _Rewriter(connection, (source["alias"] or name).lower(), column)
                    changed |= rewriter.visit(select["where_clause"])
    return changed


class _Rewriter:
    def __init__(self, connection: Connection, table: str, column: BitsColumn) -> None:
        self._connection = connection
        self._rewrite = self._of_list if column.encoding == "bit_list" else self._of_length
        self._names = ([column.name], [table, column.name])
        self._mask = f"{identifier(table)}.{identifier(column.mask)}"

    def visit(self, node: Any) -> bool:
        if isinstance(node, list):
            return sum(map(self.visit, node)) > 0
        if not isinstance(node, dict) or node.get("class") in ("SUBQUERY", "LAMBDA"):
            return False
        if (test := self._rewrite(node)) is None:
            return self.visit(list(node.values()))
        tree = parse(self._connection, f"select {test}")
        assert tree is not None
        node.clear()
        node.update(tree["statements"][0]["node"]["select_list"][0])
        return True

    def _of_length(self, node: Node) -> str | None:
        """The masks of one bit length are a range."""
        if node.get("class") == "BETWEEN" and self._is_column(node["input"]):
            lengths, template = _members([node["lower"], node["upper"]]), _RANGES["COMPARE_EQUAL"]
        elif node.get("class") == "COMPARISON" and self._is_column(node["left"]):
            lengths, template = _members([node["right"]]), _RANGES.get(node["type"], "")
        else:
            return None
        if not lengths or not template:
            return None
        least, greatest = 1 << (lengths[0] - 1), (1 << lengths[-1]) - 1
        return template.format(mask=self._mask, least=least, greatest=greatest)

    def _of_list(self, node: Node) -> str | None:
        kind, mask = node.get("type"), self._mask
        if kind in ("COMPARE_EQUAL", "COMPARE_NOTEQUAL") and node.get("class") == "COMPARISON":
            operands = [node["left"], node["right"]]
            operands.sort(key=self._is_column, reverse=True)
            return self._among(operands, negated=kind == "COMPARE_NOTEQUAL")
        if kind in ("COMPARE_IN", "COMPARE_NOT_IN"):
            return self._among(node["children"], negated=kind == "COMPARE_NOT_IN")
        if kind != "FUNCTION":
            return None
        function, arguments = node["function_name"].lower(), _arguments(node)
        if not arguments or not self._is_column(arguments[0]):
            return None
        if len(arguments) == 1:
            return f"bit_count({mask})::BIGINT" if function in _LENGTH else None
        members = _members(arguments[1:] if function in _CONTAINS else _elements(arguments[1]))
        if len(arguments) > 2 or not members:
            return None
        if function in _HAS_ANY:
            return f"({mask} & {_mask(members)}) <> 0"
        if function in _CONTAINS | _HAS_ALL:
            return f"({mask} & {_mask(members)}) = {_mask(members)}"
        return None

    def _among(self, operands: list[Node], negated: bool) -> str | None:
        lists = [_members(_elements(operand)) for operand in operands[1:]]
        if not self._is_column(operands[0]) or not all(lists):
            return None
        # A decoded list ascends strictly, so it equals no other, as no mask equals −1.
        masks = [_mask(each) if each == sorted(set(each)) else -1 for each in lists]
        return f"{self._mask} {'not in' if negated else 'in'} ({', '.join(map(str, masks))})"

    def _is_column(self, node: Node) -> bool:
        names = [name.lower() for name in node.get("column_names", [])]
        return node.get("class") == "COLUMN_REF" and names in self._names


def _arguments(call: Node) -> list[Node]:
    return [argument["expression"] for argument in call.get("arguments", [])]


def _elements(node: Node) -> list[Node]:
    return _arguments(node) if node.get("function_name") == "list_value" else []


def _members(constants: list[Node]) -> list[int]:
    """The integers written out, if every one has a bit in a mask; else nothing."""
    members = [whole_number(node) or 0 for node in constants]
    return members if all(1 <= member <= _WIDTH for member in members) else []


def _mask(members: list[int]) -> int:
    return sum(1 << (member - 1) for member in set(members))
