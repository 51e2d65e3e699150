"""The LLM's replies, the tokens that they cost, and the error for when it is no help."""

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


class LLMUnavailable(Exception):
    """The LLM is slow, down or over budget, or its answer was unusable."""

    def __init__(self, why: str, *, transient: bool = False) -> None:
        super().__init__(why)
        self.transient = transient
        """The same call may well work a little later."""
