"""A text as words and pairs of words. Case, numbers and punctuation play no part."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain, pairwise

# Chinese and Japanese have no spaces, so each of their characters stands for a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff"  # such as the soft hyphen
_MARKS = "\u0300-\u036f\u0900-\u0963\u0970-\u0e4e"  # accents and vowel signs, which \w lacks
_LETTER = rf"[^\W\d_{_UNSPACED}]"
# Single letters are left out, as most are the marks of a list, which a web page does not spell.
WORD = re.compile(rf"{_LETTER}(?:{_LETTER}+|[{_MARKS}{_INVISIBLE}])+|[{_UNSPACED}]")
_IGNORED = re.compile(f"[{_INVISIBLE} ]")
_CONTRACTION = re.compile(r"(\bca)?n['’]t\b", re.IGNORECASE)


def words_of(text: str) -> list[str]:
    """The words in order, each in one spelling, whatever its case, ligatures and soft hyphens."""
    return list(chain.from_iterable(map(_words_between_spaces, text.split())))


@lru_cache(maxsize=100_000)
def _words_between_spaces(piece: str) -> tuple[str, ...]:
    words = (unicodedata.normalize("NFKC", word) for word in WORD.findall(piece))
    return tuple(_IGNORED.sub("", word).casefold() for word in words)


def pairs_of(words: list[str]) -> list[str]:
    """Each word with the next."""
    return list(map(" ".join, pairwise(words)))


def terms_of(words: list[str]) -> list[str]:
    """The words, with each pair between its two words. So n words give 2n − 1 terms."""
    terms = [""] * (2 * len(words) - 1)
    terms[::2], terms[1::2] = words, pairs_of(words)
    return terms


def clause_terms(clause: str) -> list[str]:
    """Its terms. "Can't" is read as "can not", where it would lose its "t"."""
    if "'" in clause or "’" in clause:  # the search is slow, and seldom needed
        clause = _CONTRACTION.sub(lambda match: "can not" if match[1] else " not", clause)
    return terms_of(words_of(clause))
