"""A text as words and pairs of words. Case, numbers and punctuation play no part."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

# Chinese and Japanese have no spaces, so each of their characters stands for a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff"  # such as the soft hyphen
_MARKS = "\u0300-\u036f\u0900-\u0963\u0970-\u0e4e"  # accents and vowel signs, which \w lacks
_LETTER = rf"[^\W\d_{_UNSPACED}]"
# Single letters are left out, as most are the marks of a list, which a web page does not spell.
WORD = re.compile(rf"{_LETTER}(?:{_LETTER}|[{_MARKS}{_INVISIBLE}])+|[{_UNSPACED}]")
_CONTRACTION = re.compile(r"(\bca)?n['’]t\b", re.IGNORECASE)


@lru_cache(maxsize=100_000)
def normalized(word: str) -> str:
    """One spelling of a word, whatever its case, ligatures and soft hyphens."""
    return re.sub(f"[{_INVISIBLE} ]", "", unicodedata.normalize("NFKC", word)).casefold()


def words_of(text: str) -> list[str]:
    """The words, in order."""
    return list(map(normalized, WORD.findall(text)))


def pairs_of(words: list[str]) -> list[str]:
    """Each word with the next."""
    return list(map(" ".join, pairwise(words)))


def terms_of(clause: str) -> list[str]:
    """The words, and then the pairs. "Can't" is read as "can not", where it would lose its "t"."""
    if "'" in clause or "’" in clause:  # the search is slow, and seldom needed
        clause = _CONTRACTION.sub(_spelled_out, clause)
    words = words_of(clause)
    return words + pairs_of(words)


def _spelled_out(contraction: re.Match[str]) -> str:
    return "can not" if contraction[1] else " not"
