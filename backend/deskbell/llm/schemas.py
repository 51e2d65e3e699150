"""The LLM's replies and the tokens that they cost."""

from collections.abc import Sequence

from msgspec import Struct


class TokenUsage(Struct, frozen=True):
    input: int
    output: int


class LLMReply(Struct, frozen=True):
    text: str
    """Empty if the model refused or was cut short."""
    tokens: TokenUsage | None
    links: Sequence[tuple[str, str]] = ()
    """Titles and URLs."""
    ran_out_reasoning: bool = False
