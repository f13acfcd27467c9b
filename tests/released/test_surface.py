"""The names that programs use."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import mceval


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_the_released_notebooks_imports_work():
    assert python(Path(__file__).with_name("imports.txt").read_text()).stderr == ""


def test_importing_mceval_loads_nothing_heavy_yet_gives_the_plots():
    code = "import mceval, sys; print('numpy' in sys.modules, mceval.plots.roc.__name__)"
    assert python(code).stdout == "False roc\n"


@pytest.mark.parametrize("package", [mceval, mceval.significance, mceval.plots, mceval.screening])
def test_everything_exported_can_be_called(package):
    assert all(callable(getattr(package, name)) for name in package.__all__)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("package", "name"), [("significance", "friedman"), ("plots", "critical_difference")]
)
def test_a_function_named_as_its_module_imports_from_both_in_either_order(package, name, step):
    imports = [
        f"from mceval.{package} import {name} as short",
        f"from mceval.{package}.{name} import {name} as long",
    ]
    code = "\n".join([*imports[::step], "print(short is long, short.__name__)"])
    assert python(code).stdout == f"True {name}\n"


def test_the_version(cli, root):
    version = tomllib.loads((root / "pyproject.toml").read_text())["project"]["version"]
    assert mceval.__version__ == version
    assert cli("--version").out == f"mceval {version}\n"
    assert f"version: {version}" in (root / "CITATION.cff").read_text()
