"""The names of the methods, which are those of the files in `kinds`. None is imported, so that help is instant."""

from pathlib import Path
from pkgutil import iter_modules

METHODS = tuple(module.name.replace("_", "-") for module in iter_modules([Path(__file__).parent / "kinds"]))
