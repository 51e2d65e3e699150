"""One business's entries in memory: a keyword index (stemming, BM25, TF-IDF) and a vector index."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from Stemmer import Stemmer

from deskbell.embeddings.schemas import Vectors
from deskbell.knowledge.ranking.passages import SearchUnit

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|unable|cant|dont|didnt|wont)\b|n['’]t\b", re.IGNORECASE)

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.signedinteger[Any]]

BM25_SATURATION = 1.2
BM25_LENGTH_SHARE = 0.75

# What all of a business's entries share says nothing about which one is meant, so half of it is taken away.
CENTRING = 0.5
# As if this many more entries and units had shown nothing, so that a small base is left almost as it is.
PRIOR_ENTRIES = 8
PRIOR_UNITS = 200
DIRECTIONS = 96
SAMPLE_UNITS = 4000
SOFTNESS = 2
# A long document is about many things, so each run of this many units gets a centre of its own.
SECTION_UNITS = 8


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


class RaggedRows:
    """Where each row lies in a flat array."""

    def __init__(self, sizes: Sequence[int] | Ints) -> None:
        self.sizes: Ints = np.asarray(sizes, dtype=np.intp)
        self.starts: Ints = self.sizes.cumsum() - self.sizes

    def select(self, rows: Sequence[int] | Ints) -> tuple[Ints, Ints]:
        """The flat positions of these rows, one row after another, and the size of each."""
        sizes = self.sizes[rows]
        shifts = self.starts[rows] - sizes.cumsum() + sizes
        return np.repeat(shifts, sizes) + np.arange(sizes.sum()), sizes

    def row_max(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.starts)

    def row_sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def owners(self) -> Ints:
        """The row that each flat position belongs to."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


def sum_by_group(groups: Ints, values: Floats, count: int) -> Floats:
    """The sum of the values in each of `count` groups."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def normalize_vectors(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled


class QueryTerms(Struct, frozen=True):
    """The distinct stems of a question."""

    weights: Floats  # Over the whole vocabulary, scaled like a unit's.
    keys: list[int]  # The known ones that are not filler.
    unknown_keys: int


class KeywordIndex:
    def __init__(self, texts: Sequence[str], owners: Ints, counted: NDArray[np.bool_]) -> None:
        """Indexes the texts. `owners` is each one's entry; one that repeats others is not `counted`."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        found = [[numbers[stem] for stem in dict.fromkeys(stems(text))] for text in texts]
        self._numbers = dict(numbers)

        self._units = RaggedRows([len(each) for each in found])
        self._terms = np.array([term for each in found for term in each], dtype=np.int32)
        unit = self._units.owners()
        rarity = _inverse_document_frequency(np.bincount(self._terms, minlength=len(numbers)), len(texts))
        lengths = np.sqrt(np.bincount(unit, rarity[self._terms] ** 2, len(texts)))
        self._weights = (rarity[self._terms] / lengths[unit]).astype(np.float32)
        self._unit_rarity = rarity

        self._entry_count = entries = int(owners.max(initial=0)) + 1
        kept = counted[unit]
        pairs, uses = np.unique(
            self._terms[kept] * np.int64(entries) + owners[unit][kept], return_counts=True
        )
        self._postings = RaggedRows(np.bincount(pairs // entries, minlength=len(numbers)))
        self._entries = (pairs % entries).astype(np.int32)
        size = np.bincount(self._entries, uses, entries) + 1
        damping = BM25_SATURATION * (1 - BM25_LENGTH_SHARE + BM25_LENGTH_SHARE * size / size.mean())
        self._strength = (uses / (uses + damping[self._entries])).astype(np.float32)
        self._entry_rarity = _inverse_document_frequency(self._postings.sizes, entries)

    def query_terms(self, question_stems: Sequence[str]) -> QueryTerms:
        """Looks up and weighs a question's stems."""
        distinct = dict.fromkeys(question_stems)
        known = [self._numbers[stem] for stem in distinct if stem in self._numbers]
        rarity = self._unit_rarity[known]
        weights = np.zeros(len(self._numbers), dtype=np.float32)
        weights[known] = rarity / np.sqrt(rarity @ rarity + len(distinct) - len(known))
        keys = [self._numbers.get(stem) for stem in distinct if stem not in STOP_WORDS]
        return QueryTerms(weights, [key for key in keys if key is not None], keys.count(None))

    def match_entries(self, terms: QueryTerms) -> tuple[Floats, Floats]:
        """For every entry: BM25 as a share of the most it could be, and the share of key words present."""
        at, sizes = self._postings.select(terms.keys)
        rarity = self._entry_rarity[terms.keys]
        share = np.repeat(rarity / (rarity.sum() + terms.unknown_keys + 0.3), sizes)
        entries = self._entries[at]
        return (
            sum_by_group(entries, share * self._strength[at], self._entry_count),
            sum_by_group(entries, share, self._entry_count),
        )

    def match_units(self, terms: QueryTerms, units: Ints) -> Floats:
        """The TF-IDF cosine between the question and each unit."""
        at, sizes = self._units.select(units)
        products = self._weights[at] * terms.weights[self._terms[at]]
        return sum_by_group(np.repeat(np.arange(len(units)), sizes), products, len(units))

    def compare_units(self, units: Ints) -> Floats:
        """The TF-IDF cosine between each pair of units."""
        at, sizes = self._units.select(units)
        used, columns = np.unique(self._terms[at], return_inverse=True)
        table = np.zeros((len(units), len(used)), dtype=np.float32)
        table[np.repeat(np.arange(len(units)), sizes), columns] = self._weights[at]
        return table @ table.T


def _inverse_document_frequency(holders: Ints, total: int) -> Floats:
    """Inverse document frequency, scaled so that a word nobody uses is 1 whatever the size of the base."""
    rarity: Floats = (1 + np.log((total + 1) / (holders + 1))) / (1 + np.log(total + 1))
    return rarity


class VectorIndex:
    def __init__(self, entries: Sequence[Vectors], overviews: Vectors) -> None:
        means = np.array([vectors.mean(axis=0) for vectors in entries])
        self._shared = CENTRING * means.sum(axis=0) / (len(entries) + PRIOR_ENTRIES)
        self._directions, self._shrink = _within_entry_variation(entries, means)
        packed = []
        scales = []
        sections = []
        for vectors in entries:
            whitened = self.whiten(vectors)
            # A byte for each number: a quarter of the memory, and finer than the model's own error.
            scale = np.abs(whitened).max(axis=1) / 127 + 1e-9
            packed.append(np.rint(whitened / scale[:, None]).astype(np.int8))
            scales.append(scale)
            sections.append(np.add.reduceat(whitened, np.arange(0, len(whitened), SECTION_UNITS)))
        self._packed = np.concatenate(packed)
        self._scales = np.concatenate(scales)
        self._sections = RaggedRows([len(each) for each in sections])
        self._section_centres = normalize_vectors(np.concatenate(sections))
        self.overviews = self.whiten(overviews)

    def whiten(self, vectors: Floats) -> Floats:
        """Shrinks the directions in which the units of one entry differ: they carry style more than topic."""
        centred = vectors - self._shared
        return normalize_vectors(centred - (centred @ self._directions * self._shrink) @ self._directions.T)

    def match_entries(self, whitened: Floats) -> Floats:
        """For every entry, the cosine with its closest section."""
        return self._sections.row_max(self._section_centres @ whitened)

    def match_units(self, whitened: Floats, units: Ints) -> Floats:
        cosines: Floats = self._packed[units].astype(np.float32) @ whitened * self._scales[units]
        return cosines

    def compare_units(self, units: Ints) -> Floats:
        vectors: Floats = self._packed[units] * self._scales[units, None]
        return vectors @ vectors.T


def _within_entry_variation(entries: Sequence[Vectors], means: Floats) -> tuple[Floats, Floats]:
    """The main directions of the within-entry covariance, and how much of each to take away to whiten it."""
    stride = 1 + sum(map(len, entries)) // SAMPLE_UNITS
    offsets = np.concatenate(
        [vectors[number % stride :: stride] - means[number] for number, vectors in enumerate(entries)]
    )
    variances, directions = np.linalg.eigh(offsets.T @ offsets / (len(offsets) + PRIOR_UNITS))
    kept = max(1, min(DIRECTIONS, len(offsets)))
    shrink = 1 - 1 / np.sqrt(1 + variances[-kept:] * len(variances) / SOFTNESS)
    return directions[:, -kept:].copy(), shrink


class IndexedEntry(Struct, frozen=True):
    id: str
    units: Sequence[SearchUnit]  # As `split_units` gave them, in that order.
    vectors: Vectors  # One row for each unit.
    validated: bool = False


class RankingIndex:
    """The keyword and vector indexes of some entries. It is immutable, so threads can share it."""

    def __init__(self, entries: Sequence[IndexedEntry]) -> None:
        self.ids = [entry.id for entry in entries]
        if not entries:
            return
        # The last unit of each entry is its overview, which is scored apart from the rest.
        units = [unit for entry in entries for unit in entry.units[:-1]]
        self.units = RaggedRows([len(entry.units) - 1 for entry in entries])
        self.vectors = VectorIndex(
            [entry.vectors[:-1] for entry in entries], np.array([entry.vectors[-1] for entry in entries])
        )
        texts = [unit.passage or unit.text for unit in units]
        self.is_validated = np.array([entry.validated for entry in entries])
        self.passages = [unit.passage for unit in units]
        self.is_passage = np.array([unit.kind == "passage" for unit in units])
        is_sentence = np.array([unit.kind == "sentence" for unit in units])
        self.is_body = self.is_passage | is_sentence
        self.is_negative = np.array([has_negation(text) for text in texts])
        self.keywords = KeywordIndex(texts, self.units.owners(), counted=~is_sentence)
