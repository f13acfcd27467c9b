"""Made-up agreements, so that no test needs a real licence."""

import numpy as np
import pandas as pd
import pytest

from mceval import screening

SUBJECTS = ["the program", "the vendor", "our partner", "this tool", "the service", "each update"]
ENDINGS = ["from time to time", "while it runs", "as set out below", "at any time", "in due course"]
ACTS = {
    None: (
        ["describes", "includes", "lists", "explains", "names", "covers", "contains", "states"],
        ["the manual", "these terms", "your rights", "the warranty", "each version", "the fees"],
    ),
    "spyware": (
        ["tracks", "collects", "transmits", "sells", "records"],
        ["your browsing", "personal data", "search queries", "targeted adverts"],
    ),
    "clean": (
        ["protects", "respects", "encrypts", "repairs", "checks"],
        ["local files", "private notes", "saved drafts", "spare copies"],
    ),
}


def _agreement(label, rng, sentences=10, telling=3):
    kinds = rng.permutation([label] * telling + [None] * (sentences - telling))
    parts = ([rng.choice(words) for words in (SUBJECTS, *ACTS[kind], ENDINGS)] for kind in kinds)
    return " ".join(" ".join(part).capitalize() + "." for part in parts)


@pytest.fixture(scope="session")
def agreement():
    """A text of which `telling` sentences give its label away."""
    return _agreement


@pytest.fixture(scope="session")
def labelled():
    """Twenty agreements of each label."""
    rng, labels = np.random.default_rng(0), ["spyware", "clean"] * 20
    return pd.DataFrame({"text": [_agreement(label, rng) for label in labels], "label": labels})


@pytest.fixture(scope="session")
def training(labelled):
    return screening.train(labelled)


@pytest.fixture
def folder(labelled, tmp_path):
    """The same as files."""
    for name, (text, label) in labelled.iterrows():
        (tmp_path / "texts" / label).mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / label / f"{name}.txt").write_text(text)
    return tmp_path / "texts"


@pytest.fixture(scope="session")
def eula(root):
    return (root / "data/screening/samples/eula.txt").read_text()


@pytest.fixture(scope="session")
def permissive(root):
    return (root / "data/screening/samples/permissive.txt").read_text()
