"""Word splitting, stemming and stop words for ranking."""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|unable|cant|dont|didnt|wont)\b|n['’]t\b", re.IGNORECASE)


def split_words(text: str) -> list[str]:
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))


def stems(text: str) -> list[str]:
    return list(map(_stem, split_words(text)))


def has_negation(text: str) -> bool:
    return bool(_NEGATION.search(text))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer must not be shared between threads, and one without a cache costs next to nothing to make.
    stem: str = Stemmer("english", 0).stemWord(word)
    return stem


# In a base of three entries every word is rare, so counting cannot find these.
STOP_WORDS = frozenset(
    stems(
        """a an the this that these those any some i me my we us our you your u ur it its he she his her
        they them their is are am was were be been do does did have has had can could will would should
        shall may might must s t m d ll ve re to of in on at for with from by about as and or but if so
        there here just what which who how when where why want need like know tell get please pls plz hi
        hello hey sir thanks ok okay"""
    )
)
