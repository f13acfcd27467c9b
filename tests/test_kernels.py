"""An answer must not depend on the processor, whose instructions choose the numerical kernels."""

import json
import os
import platform
import subprocess
import sys

import numpy as np
import pytest


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        yield path, value
        return
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(part, f"{path}/{key}")


def roughly(value):
    if isinstance(value, float):
        return pytest.approx(value, rel=1e-9, abs=1e-12, nan_ok=True)
    return value


def answers(root, **variables):
    command = [sys.executable, root / "tests" / "answers.py"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return dict(leaves(json.loads(done.stdout)))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="Nehalem's kernels are for x86-64")
def test_an_old_processor_gives_the_same_answers(root):
    newer = " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", []))
    old = answers(root, OPENBLAS_CORETYPE="Nehalem", NPY_DISABLE_CPU_FEATURES=newer)
    assert old == {path: roughly(value) for path, value in answers(root).items()}
