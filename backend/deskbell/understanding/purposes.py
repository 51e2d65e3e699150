"""Why someone wrote, when it was neither to book nor to ask what the business knows."""

from typing import Literal

from deskbell.infra.embeddings import Embedder
from deskbell.understanding.meaning import meanings
from deskbell.understanding.remarks import Remark

Purpose = Literal[
    "complaint", "own_matter", "medical", "too_dear", "hurry", "leaving", "nod", "need", "praise"
]

_SET_PHRASES: dict[str, Purpose] = {
    "for_the_team": "own_matter", "complains": "complaint", "too_dear": "too_dear", "goes_away": "leaving",
    "asks_of_health": "medical",
}  # fmt: skip
# The score at which the examples decide. Those that end in no offer of a person must be surer.
_ENOUGH: dict[Purpose, float] = {
    "complaint": 0.42, "own_matter": 0.42, "medical": 0.45, "need": 0.4,
    "too_dear": 0.5, "hurry": 0.55, "leaving": 0.5, "nod": 0.6, "praise": 0.5,
}  # fmt: skip


async def purpose_of(text: str, embedder: Embedder) -> Purpose | None:
    """By the set phrases, or else by the example phrasings."""
    remark = Remark(text)
    if said := next((purpose for name, purpose in _SET_PHRASES.items() if remark.says(name)), None):
        return said
    label, score = await meanings(embedder).purpose(text)
    return next((each for each, enough in _ENOUGH.items() if each == label and score >= enough), None)
