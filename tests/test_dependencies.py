"""What the package imports is declared, and conda's list says the same."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest


@pytest.fixture
def project(root):
    return tomllib.loads((root / "pyproject.toml").read_text())["project"]


def spelled(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def test_every_import_is_declared(root, project):
    extras = [each for group in project["optional-dependencies"].values() for each in group]
    declared = set(map(spelled, project["dependencies"] + extras))
    modules = {name for path in (root / "mceval").rglob("*.py") for name in imported(path)}
    providers = packages_distributions()
    for module in modules - sys.stdlib_module_names - {"mceval"}:
        assert declared & set(map(spelled, providers.get(module, [module]))), module


def test_conda_gets_the_same_bounds(root, project):
    listed = re.findall(r"^  - (\S+)", (root / "environment.yml").read_text(), re.MULTILINE)
    as_on_pypi = {name.replace("-base", "").replace("_", "-") for name in listed}
    assert set(project["dependencies"]) <= as_on_pypi
