"""What varies between the rows of a results table, and so which tests and draws are valid.

A design is a subclass of `Design`, in any file of this package. Nothing else lists the designs,
and nothing else asks which one it has.
"""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
