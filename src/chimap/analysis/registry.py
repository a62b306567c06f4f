"""The methods of analysis, by name."""

from importlib import import_module

from chimap.analysis.method import Method


def method_named(name: str) -> type[Method]:
    """The class of one of `METHODS`."""
    method: type[Method] = import_module(f"chimap.analysis.kinds.{name.replace('-', '_')}").METHOD
    return method
