"""Packages meet only at their public names."""

import ast
from collections import defaultdict
from pathlib import Path

import chimap

ROOT = Path(chimap.__file__).parent


def is_private(name):
    return name.startswith("_") and not name.endswith("_")


def defined(node):
    """The name that a node gives to a function, a class, a variable or an attribute."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return getattr(node, "id", None) or getattr(node, "attr", None)
    return None


def used(node):
    """The names that a node imports, or reads from another object."""
    if isinstance(node, ast.ImportFrom):
        return [*(node.module or "").split("."), *(alias.name for alias in node.names)]
    if isinstance(node, ast.Call) and ast.unparse(node.func) in ("getattr", "hasattr", "setattr"):
        return [str(getattr(node.args[1], "value", ""))]
    return [node.attr] if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load) else []


def trespasses(sources):
    """From {path: text}, the private names that a package uses, and that only other packages define."""
    nodes = [(path, node) for path, text in sources.items() for node in ast.walk(ast.parse(text))]
    homes = defaultdict(set)
    for path, node in nodes:
        homes[defined(node)].add(path.parts[0])

    def is_foreign(path, node, name):
        if isinstance(node, ast.ImportFrom):
            top, _, inner = (node.module or "").partition(".")
            return top == "chimap" and inner.partition(".")[0] != Path(path.parts[0]).stem
        return homes[name] and path.parts[0] not in homes[name]

    return [
        f"{path}:{node.lineno} {name}"
        for path, node in nodes
        for name in used(node)
        if is_private(name) and is_foreign(path, node, name)
    ]


def test_no_private_name_crosses_a_package():
    assert trespasses({path.relative_to(ROOT): path.read_text("utf-8") for path in ROOT.rglob("*.py")}) == []


def test_every_way_across_is_seen():
    home = "_LIMIT = 1\nclass Model:\n    def fit(self):\n        self._sums = _LIMIT"
    uses = "from chimap.a.model import _LIMIT\nmodel._sums\ngetattr(model, '_sums')\npair._replace()"
    assert trespasses({Path("a/model.py"): home, Path("a/use.py"): uses}) == []
    found = trespasses({Path("a/model.py"): home, Path("b/use.py"): uses})
    assert sorted(found) == ["b/use.py:1 _LIMIT", "b/use.py:2 _sums", "b/use.py:3 _sums"]


def test_interpret_knows_no_method():
    modules = {
        node.module
        for path in (ROOT / "interpret").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("chimap.methods")
    }
    homes = {getattr(getattr(chimap, name), "__module__", "") for name in chimap.__all__}
    assert "chimap.methods.mca" in homes
    assert not modules & homes
