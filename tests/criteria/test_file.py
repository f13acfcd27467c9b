"""The criteria file: as people save it, and each way in which it can be wrong."""

import pytest

from mceval import Criterion, InputError, read_criteria

CLEAN = '[criteria."Durée"]\ngoal = "min"\nweight = 3\nrange = [0, 1]\nlimit = 0.3\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("criteria", "Criteria").replace('goal = "min"', 'GOAL = "Min"').encode(),
    ],
)
def test_saved_in_any_way(tmp_path, content):
    (tmp_path / "c.toml").write_bytes(content)
    assert read_criteria(tmp_path / "c.toml") == (Criterion("Durée", "min", 3, (0, 1), 0.3),)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("wieght = 2", "Did you mean 'weight'"),
        ("weight = -1", "weight is -1"),
        ("weight = 0", "Every weight is 0"),
        ('weight = "2"', "without quotes"),
        ("weight = nan", "finite"),
        ("limit = true", "limit is True"),
        ("limit = 0,3", "line 3"),
        ("range = [1, 0]", "lower end first"),
        ("range = [0, 9,2]", "two numbers"),
        ("range = [0, 1]\nlimit = 30", "outside the range"),
        ("limit = 0.1\ntarget = 0.3", "worse than the limit"),
        ("otherwise = 0", "needs `values`"),
        ("values = { C4.5 = 1 }", '"C4.5"'),
        ('Goal = "max"', "twice"),
        ("[criteria.b]", "has no goal"),
        ('[criteria.b]\ngoal = "up"', '"max" or "min"'),
        ('[criteria.metrics.rmse]\ngoal = "min"', '"metrics.rmse"'),
        ('[criterion.b]\ngoal = "min"', "out of place"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, settings, message):
    (tmp_path / "c.toml").write_text(f'[criteria.a]\ngoal = "min"\n{settings}')
    with pytest.raises(InputError, match=rf"c\.toml: .*{message}"):
        read_criteria(tmp_path / "c.toml")


def test_absent_and_empty_files(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_criteria(tmp_path / "c.toml")
    (tmp_path / "c.toml").touch()
    with pytest.raises(InputError, match="no criteria"):
        read_criteria(tmp_path / "c.toml")


def test_a_criterions_repr_leaves_out_defaults():
    criterion = Criterion("time", "min", weight=1, limit=0, statistic="p95")
    assert repr(criterion) == "Criterion(name='time', goal='min', limit=0, statistic='p95')"
