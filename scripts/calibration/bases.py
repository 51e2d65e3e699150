"""Knowledge bases with labelled questions: the public ones, the samples, and smaller cuts of both."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import yaml
from msgspec import Struct

from deskbell.embeddings.schemas import Vectors
from deskbell.knowledge.ranking.index import IndexedEntry
from deskbell.knowledge.ranking.passages import split_units

SAMPLES = Path(__file__).parents[2] / "tests/knowledge/ranking/samples"
# In a base cut down to one entry nearly nothing could be answered, which is not how people ask.
UNANSWERABLE_PER_ANSWERABLE = 0.7
CUTS = {1: 30, 5: 8, 20: 2}  # Entries kept, and how many times.

Embed = Callable[[str], Vectors]
Question = tuple[str, set[str]]  # With the entries that answer it.


class Base(Struct, frozen=True):
    business: str
    form: str
    weight: float  # Of each question in the fit.
    entries: Sequence[IndexedEntry]
    questions: Sequence[Question]


def entry(embed: Embed, entry_id: str, title: str, body: str = "", asked: Sequence[str] = ()) -> IndexedEntry:
    units = split_units(title, body, asked)
    return IndexedEntry(entry_id, units, np.array([embed(unit.text) for unit in units]))


def as_page(embed: Embed, entries: Sequence[Sequence[str]]) -> IndexedEntry:
    """What a crawl makes of a page of questions and answers."""
    body = "\n\n".join(f"## {title}\n\n{text}" for title, text, *_ in entries)
    return entry(embed, "page", "Frequently asked questions", body)


def public_bases(folder: Path, embed: Embed) -> Iterator[Base]:
    name, chance = folder.name, random.Random(folder.name)
    rows = _rows(folder / "articles.jsonl")
    whole = [entry(embed, row["id"], row["title"], row["body"], row.get("questions", ())) for row in rows]
    titles = [entry(embed, row["id"], row["title"]) for row in rows]
    questions = [(row["text"], set(row["answers"])) for row in _rows(folder / "questions.jsonl")]
    yield Base(name, "whole", 1, whole, questions)
    yield Base(name, "titles only", 0.2, *_cut(chance, titles, questions, len(titles)))
    for size, times in CUTS.items():
        for _ in range(times):
            yield Base(name, f"{size} kept", 0.2, *_cut(chance, whole, questions, size))
            yield Base(name, f"{size} kept, titles only", 0.2, *_cut(chance, titles, questions, size))


def sample_bases(part: str, embed: Embed) -> Iterator[Base]:
    """The `part` is "fitted" or "held_out"."""
    weight, small_talk = float(part == "fitted"), _small_talk(part)
    for name, sample in yaml.safe_load((SAMPLES / f"{part}.yaml").read_text()).items():
        chance, rows = random.Random(name), sample["entries"]
        whole = [entry(embed, title, title, body) for title, body, _ in rows]
        titles = [entry(embed, title, title) for title, _, _ in rows]
        page = [as_page(embed, rows)]
        questions = [(text, {title}) for title, _, texts in rows for text in texts]
        questions += [(text, set()) for text in sample["unanswered"]]
        on_page = [(text, {"page"} if answers else answers) for text, answers in questions]
        forms = [("whole", whole, questions), ("titles only", titles, questions), ("one page", page, on_page)]
        forms += [("1 kept", *_cut(chance, [each], questions, 1)) for each in whole]
        forms += [("small talk", entries, small_talk) for entries in (whole, page)]
        forms += [("small talk", [each], chance.sample(small_talk, 2)) for each in whole + titles]
        for form, entries, asked in forms:
            yield Base(name, f"{part} samples, {form}", weight, entries, asked)


def _cut(
    chance: random.Random, entries: Sequence[IndexedEntry], questions: Sequence[Question], size: int
) -> tuple[list[IndexedEntry], list[Question]]:
    kept = chance.sample(entries, min(size, len(entries)))
    ids = {each.id for each in kept}
    answerable = [(text, answers & ids) for text, answers in questions if answers & ids]
    answerable = chance.sample(answerable, min(len(answerable), 2 * size + 1))
    others: list[Question] = [(text, set()) for text, answers in questions if not answers & ids]
    wanted = round(len(answerable) * UNANSWERABLE_PER_ANSWERABLE)
    return kept, answerable + chance.sample(others, min(len(others), wanted))


def _small_talk(part: str) -> list[Question]:
    return [(text, set()) for text in yaml.safe_load((SAMPLES / "small_talk.yaml").read_text())[part]]


def _rows(file: Path) -> list[dict]:
    with file.open() as lines:
        return [json.loads(line) for line in lines]
