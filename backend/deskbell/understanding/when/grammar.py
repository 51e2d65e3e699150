"""Patterns over tokens, and the pass that replaces each match with its meaning.

A pattern is a row of slots, such as `the? day:NUM|NTH of? MONTH`. `|` separates choices and `?` makes a slot
optional. The rule gets the value of each named slot as an argument; a lone class is named after itself.
"""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

from msgspec import Struct

from deskbell.understanding.context import Context
from deskbell.understanding.when.meanings import NO_SUCH_DAY, Meaning, Token, Word

Result = Meaning | tuple[Meaning, ...] | None
"""None declines, and a shorter match is tried."""
Rule = Callable[..., Result]
R = TypeVar("R", bound=Rule)


class Spot(Struct):
    """Where a pattern matched."""

    context: Context
    today: date
    before: str
    after: str
    words: str


class _Node(Struct):
    following: dict[str, "_Node"] = {}
    rules: list[tuple[Rule, tuple[tuple[str, int], ...]]] = []


class Stage:
    """Rules kept in a trie, so that a word which starts none costs one lookup. The longest match wins."""

    def __init__(self) -> None:
        self._root = _Node()

    def rule(self, *patterns: str) -> Callable[[R], R]:
        def register(rule: R) -> R:
            for pattern in patterns:
                _add(self._root, pattern.split(), rule, (), 0)
            return rule

        return register

    def apply(self, tokens: list[Token], text: str, context: Context) -> list[Token]:
        """Rewrites tokens, which begin and end with a full stop."""
        starts = self._root.following
        done: list[Token] = []
        resume = 0
        for index, token in enumerate(tokens):
            if index < resume:
                continue
            if token.kind in starts and (match := self._match(tokens, index, done[-1].kind, text, context)):
                made, resume = match
                if resume - index > 1 and len(made) == 1:
                    # What was made may start another match: "Monday or Tuesday", "or Friday".
                    resume -= 1
                    tokens[resume] = made[0]
                else:
                    done += made
            else:
                done.append(token)
        return done

    def _match(
        self, tokens: list[Token], first: int, before: str, text: str, context: Context
    ) -> tuple[list[Token], int] | None:
        node, stop, matches = self._root, first, []
        while stop < len(tokens) - 1 and (following := node.following.get(tokens[stop].kind)):
            node, stop = following, stop + 1
            if node.rules:
                matches.append((node, stop))
        for node, stop in reversed(matches):
            start, end = tokens[first].start, tokens[stop - 1].end
            spot = Spot(context, context.now.date(), before, tokens[stop].kind, text[start:end])
            for rule, slots in node.rules:
                try:
                    result = rule(spot, **{name: tokens[first + offset].value for name, offset in slots})
                except (ValueError, OverflowError):  # The calendar has no such day.
                    result = NO_SUCH_DAY
                if result is not None:
                    meanings = result if isinstance(result, tuple) else (result,)
                    return [_token(meaning, start, end) for meaning in meanings], stop
        return None


def _token(meaning: Meaning, start: int, end: int) -> Token:
    return Token(meaning.kind, meaning.value if isinstance(meaning, Word) else meaning, start, end)


def _add(node: _Node, slots: list[str], rule: Rule, named: tuple[tuple[str, int], ...], depth: int) -> None:
    if not slots:
        node.rules.append((rule, named))
        return
    slot, *rest = slots
    if slot.endswith("?"):
        _add(node, rest, rule, named, depth)
    name, _, kinds = slot.removesuffix("?").rpartition(":")
    if not name and kinds.isupper() and kinds.isalpha():
        name = kinds.lower()
    if name:
        named = (*named, (name, depth))
    for kind in kinds.split("|"):
        _add(node.following.setdefault(kind, _Node()), rest, rule, named, depth + 1)
