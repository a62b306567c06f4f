"""One file for each method, named after it, whose `METHOD` is its subclass of `Method`.

Nothing heavy is imported here, so that `chimap --help` is instant.
"""

from pkgutil import iter_modules

METHODS = tuple(module.name.replace("_", "-") for module in iter_modules(__path__))
