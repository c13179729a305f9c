"""The source keeps two rules of style that ruff has no check for."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
NODES = [
    (file.relative_to(ROOT), node)
    for folder in ("bot", "cogs")
    for file in (ROOT / folder).rglob("*.py")
    for node in ast.walk(ast.parse(file.read_bytes()))
]


def is_flag(node):
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="bool")):
            return True
    return False


def is_wording(node):
    """Return whether a node is a string that nobody would repeat, so its factor must be a flag."""
    match node:
        case ast.Constant(str(text)):
            return any(map(str.isalpha, text))
    return isinstance(node, ast.JoinedStr)


def test_nothing_is_multiplied_by_a_flag():
    """Write `text if flag else ""`. A tree has no types, so this covers lists and numbers too."""
    products = [
        f"{file}:{node.lineno}"
        for file, node in NODES
        if isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Mult)
        and any(is_flag(side) or is_wording(side) for side in (node.left, node.right))
    ]
    assert products == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name for _, node in NODES if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []
