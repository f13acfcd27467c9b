"""Weka's Experimenter, whose key columns start with Key_."""

import re
from collections.abc import Mapping
from dataclasses import replace

from mceval.results.reader.columns import label
from mceval.results.reader.sheet import Sheet, grouped
from mceval.results.table import KEYS


def adapt(sheet: Sheet, names: Mapping[tuple[str, str], str]) -> Sheet | None:
    """Each scheme is a candidate, under its entry in `names`."""
    if not (schemes := _schemes(sheet)):
        return None
    if "candidate" not in sheet.roles and "candidate" not in sheet.cells:
        sheet = sheet.assign({"candidate": [names[scheme] for scheme in schemes]})
    keys = {key: sheet.called(f"key{key}") for key in KEYS[1:] if key not in sheet.cells}
    return replace(sheet.knowing(**keys), tool="Weka")


def _schemes(sheet: Sheet) -> list[tuple[str, str]]:
    """Each row's class and options, if Weka wrote the sheet."""
    if not (found := sheet.signed(["Key_Scheme"], ["Key_Scheme_options"])):
        return []
    rows = found.cells.reindex(columns=["Key_Scheme", "Key_Scheme_options"]).to_numpy()
    return [(label(scheme), label(options).strip("' ")) for scheme, options in rows]


def names_in(sheets: list[Sheet]) -> dict[tuple[str, str], str]:
    """Each class's own name, and the options that its namesakes in any file do not all share."""
    schemes = {scheme for sheet in sheets for scheme in _schemes(sheet)}
    names: dict[tuple[str, str], str] = {}
    for short, group in grouped(sorted(schemes), lambda own: own[0].rpartition(".")[2]).items():
        options = [re.split(r"\s+(?=-[A-Za-z-])", text) for _, text in group]
        shared = set.intersection(*map(set, options))
        own = [" ".join([short, *(o for o in each if o not in shared)]).strip() for each in options]
        own = [re.sub(r"\bweka\.(?:[a-z]\w*\.)+", "", name) for name in own]
        if len(set(own)) < len(own):
            own = [" ".join(scheme).strip() for scheme in group]
        names |= dict(zip(group, own, strict=True))
    return names
