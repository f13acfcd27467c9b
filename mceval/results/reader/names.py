"""What columns are usually called, and what part a name gives its column."""

# ruff: noqa: SIM905  (a list literal would take a line for each name)

import re
import unicodedata
from functools import lru_cache

# Names are compared by their letters and digits alone, so "Data set" and "data_set" are one.
KEY_NAMES = {
    "candidate": """model modelname algorithm algorithmname algo alg classifier clf regressor
        learner learnerid method methodname framework estimator approach scheme system technique
        pipeline name runname dmu""".split(),
    "dataset": """datasetname datasets data task taskname problem benchmark instance function corpus
        environment env""".split(),
    "run": "repeat repetition rep replicate replication runnumber runno".split(),
    "fold": "foldid foldnumber foldno foldindex cvfold".split(),
    "case": [],
}
SEED_NAMES = "seed randomseed randomstate iteration iter trial".split()
# These are often something else, so each is a key only where nothing better does the job.
SPARE_NAMES = {
    "candidate": """config configuration variant solver optimizer optimiser agent policy strategy
        architecture arch experiment modelid params trialnumber runid""".split(),
    "dataset": "datasetid taskid problemid".split(),
    "fold": "split splitid resample".split(),
    "run": [*SEED_NAMES, "runid"],
}
_UNITS = """case testcase item question sample example doc document query prompt request record
    sentence utterance image""".split()
_IDS = ("", "id", "idx", "index", "no", "number", "name")
CASE_NAMES = [unit + suffix for unit in _UNITS for suffix in _IDS] + ["instanceid", "qid", "testid"]
# These name data sets as often as cases.
TASK_NAMES = "taskid problemid task taskname problem instance".split()
# These name cases only where nothing else tells the rows apart.
ROW_NAMES = "id idx uid uuid guid uniqueid rowid".split()
# Beside another name for the case, these may number its tries.
DRAW_NAMES = [unit + suffix for unit in ("sample", "request", "record") for suffix in _IDS]
TRY_NAMES = """trial epoch attempt try rollout seed randomseed randomstate iteration iter runid
    trialid attemptid completionid""".split()
# These count the progress of one run.
STEP_NAMES = "epoch step globalstep".split()
# What is compared, in a table of cases.
SERVICE_NAMES = "service provider endpoint backend engine server vendor llm deployment".split()
# What cases may have in common, with or without "id" or "name" after it.
GROUP_NAMES = """repo repository project owner author passage context article story title patient
    subject participant speaker user customer client session conversation dialogue episode video
    scene site hospital source domain topic category template group family batch host doc document
    school household""".split()
METRIC_NAMES = "metric metrics metricname measure measurename variable key statistic".split()
VALUE_NAMES = "value values metricvalue score result estimate mean".split()

_IDENTIFIER = re.compile(r"column \d+|index|level \d+|(.* )?(id|uuid|seed|version)|random state")
_STAMP = re.compile(
    r"version|(.* )?timestamp|date( time)?|(start|end) time|created( at)?|utc"
    r"|key scheme( options)?|.* as read"
)
_SETTING = re.compile(
    r"(params?|config|tags|hp) .+|(max )?depth|lr|learning rate|batch size|(n |num )?epochs?|steps?"
    r"|dropout|momentum|weight decay|alpha|beta|gamma|lambda|eta|[ck]|n (estimators|neighbors|jobs)"
    r"|(num|n) layers|hidden \w+|min samples \w+|subsample|l1 ratio|threshold|temperature|year"
    r"|dimensions?|dim|stack level|can infer|fit order"
    r"|iter(ation)?|trial|split|(train|test|leaf) size"
)
_COUNTER = re.compile(
    r"(test |train )?[tf][pn]|n|nr|no|number|(.* )?support|count|((n|num|number)( of)? )?"
    r"(iter(ation)?s|rounds|loops|samples|repetitions|threads|runs|folds|trials|seeds|rows|cases"
    r"|instances|examples|features|attributes|classes|obs|total)( count)?|(sample|run|row) count"
    r"|(exit|return|error|status) code|(n|num|number) (\w+ )?tokens"
)
# What a row or a column may be of the others, and what it is then called.
STATISTICS = {
    "spread": r"spread|std( ?(dev|err))?|st ?dev|s ?d|se|sem|ci( ?\d\d)?|var|variance|iqr|mad"
    r"|standard (deviation|error)|deviation|pm|sigma|σ",
    "rank": r"rank(s|ing)?",
    "wins": r"wins?|ties|losses|w t l|1st|first",
    "mean": r"(geo|g|h)?mean|average|avg|ave|median|overall|all|aggregated?|μ",
    "total": r"totals?|sum|count|n",
    "extreme": r"min(imum)?|max(imum)?|best|worst|oracle",
    "test": r"p ?val(ues?)?",
    "difference": r"diff(erence)?|delta|δ|gain|improv\w*|change|speedup|rel",
}
BOUNDS = r"(ci ?)?(lo|low|lower|hi|high|upper|[lu]b)( bound| ci)?"
_SPREAD = re.compile(rf"(.* )?({STATISTICS['spread']})( .*)?")
_ANY = "|".join(STATISTICS.values())
_SUMMARY = re.compile(
    rf"((grand|geometric|weighted|macro|micro|num|number|no|of|rel|relative|abs) )*({_ANY})"
    rf"( ({_ANY}|\w*accuracy|acc|score|error|value))?( ({_ANY}))?"
)
_OUTCOME = re.compile(
    r"(.* )?(correct|resolved|solved|pass(ed)?|success(ful)?|succeeded|reward|em|match|hit|right"
    r"|acc(uracy)?|score|result|outcome|value|ok|error|wrong|win|won)( (norm|\d+))?"
)
_TRUTH = re.compile(
    r"(y|label|class) ?(true|test)|true ?(y|label|class|value)?|(ground ?)?truth( label)?"
    r"|(gold|actual) ?(label|class)"
)
# Each of these may hold true labels, and the first are the likeliest to.
LABEL_NAMES = """label labels gold target targets class gt y actual obs observed expected reference
    correctanswer answer""".split()
_DEVIATION = re.compile(r"(mean|median) abs\w* deviation|explained variance|explained var")


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """'TrainTime (s)' as 'train time s'."""
    name = unicodedata.normalize("NFKC", name).replace("std::", "std")  # C++'s is no deviation
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name's letters and digits."""
    return words(name).replace(" ", "")


def is_group(name: str) -> bool:
    """Whether the column is named for something that cases share, as patient_id is."""
    last = plain(name.rpartition(".")[2])
    return re.sub(r"(?<=.)(id|name|no|number|url)$", "", last) in GROUP_NAMES


def is_outcome(name: str) -> bool:
    """Whether 0 and 1 in the column would say how a case went."""
    return bool(_OUTCOME.fullmatch(words(name)))


def is_truth(name: str) -> bool:
    """Whether the column can hardly hold anything but true labels."""
    return bool(_TRUTH.fullmatch(words(name)))


def is_key_name(name: str) -> bool:
    """Whether it is a usual name of a key, so that a row which holds it is likely the header."""
    spelled = plain(name)
    known = (KEY_NAMES, METRIC_NAMES, *KEY_NAMES.values(), ["keydataset", "params"])
    return any(spelled in names for names in known)


def is_unnamed(name: str) -> bool:
    """Whether the column had no name, as a pandas index has none."""
    return bool(re.fullmatch(r"column \d+|index|level_0", name))


def is_identifier(name: str) -> bool:
    """Whether whole numbers in the column are labels: ids, seeds and row numbers."""
    return bool(_IDENTIFIER.fullmatch(words(name)))


def is_stamp(name: str) -> bool:
    """Whether any numbers in the column are labels: dates and versions."""
    return bool(_STAMP.fullmatch(words(name)))


def is_setting(name: str) -> bool:
    """Whether the column looks like a hyperparameter, which a criterion may still use."""
    return bool(_SETTING.fullmatch(words(name))) and not re.fullmatch(r"(?i)params? ?[(\[].*", name)


def is_chosen_before(name: str) -> bool:
    """Whether it is a setting, other than one that a run may find or count for itself."""
    own = r"^tags |(epochs?|steps?|iter|iteration|trial|split|threshold|seed|state)$"
    return is_setting(name) and not re.search(rf"{own}|^(train|test) size", words(name))


def is_spread(name: str) -> bool:
    """Whether the column looks like the spread of another."""
    spelled = words(name.replace("±", " pm "))
    is_named = _SPREAD.fullmatch(spelled) and not _DEVIATION.search(spelled)
    return bool(is_named or re.search(r"[a-z](SD|SE)$", name))


def is_counter(name: str) -> bool:
    """Whether the column looks like a count of cases or of repetitions."""
    return bool(_COUNTER.fullmatch(words(name)))


@lru_cache(maxsize=4096)
def statistics_in(name: str) -> frozenset[str]:
    """The kinds of statistic that a name mentions. A total is as often a mean as a sum."""
    spelled = words(name.replace("±", " pm "))
    spelled = re.sub(r"\b(totals?|overall|all|aggregated?)\b", "mean sum", spelled)
    return frozenset(k for k, own in STATISTICS.items() if re.search(rf"\b({own})\b", spelled))


@lru_cache(maxsize=4096)
def is_summary(name: str) -> bool:
    """Whether a name says nothing but that it is a statistic, as 'Avg. rank' does."""
    return bool(_SUMMARY.fullmatch(words(name.replace("±", " pm "))))


def names_a_metric(name: str) -> bool:
    """Whether a column of words is likely to say which metric each row holds."""
    return plain(name) in METRIC_NAMES or bool({"metric", "measure"} & set(words(name).split()))
