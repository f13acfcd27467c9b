"""What a criterion takes of a candidate's rows.

A statistic that a criterion can name is a subclass of `Statistic`, in any file of this package.
Nothing else lists them.
"""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
