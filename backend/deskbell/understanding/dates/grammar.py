"""The rule engine of the date grammar.

A pattern is a row of slots, such as `the? day:NUM|NTH of? MONTH`. `|` separates choices and `?` makes a slot
optional. The rule gets the value of each named slot as an argument; a lone class is named after itself.
Where two rules match the same tokens, the one defined first is tried first.
"""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

from msgspec import Struct

from deskbell.understanding.context import ReaderContext
from deskbell.understanding.dates.meanings import NO_SUCH_DAY, DateToken, Meaning, WordMeaning

RuleResult = Meaning | tuple[Meaning, ...] | None
"""None declines, and a shorter match is tried."""
Rule = Callable[..., RuleResult]
R = TypeVar("R", bound=Rule)


class RuleMatch(Struct):
    """Where a pattern matched."""

    context: ReaderContext
    today: date
    before: str
    after: str
    words: str


class _TrieNode(Struct):
    following: dict[str, "_TrieNode"] = {}
    rules: list[tuple[Rule, tuple[tuple[str, int], ...]]] = []


class GrammarStage:
    """Rules kept in a trie, so that a word which starts none costs one lookup. The longest match wins."""

    def __init__(self) -> None:
        self._root = _TrieNode()

    def rule(self, *patterns: str) -> Callable[[R], R]:
        def register(rule: R) -> R:
            for pattern in patterns:
                _add_pattern(self._root, pattern.split(), rule, (), 0)
            return rule

        return register

    def apply(self, tokens: list[DateToken], text: str, context: ReaderContext) -> list[DateToken]:
        """Rewrites tokens, which begin and end with a full stop."""
        starts = self._root.following
        done: list[DateToken] = []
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
        self, tokens: list[DateToken], first: int, before: str, text: str, context: ReaderContext
    ) -> tuple[list[DateToken], int] | None:
        node = self._root
        stop = first
        matches = []
        while stop < len(tokens) - 1 and (following := node.following.get(tokens[stop].kind)):
            node = following
            stop = stop + 1
            if node.rules:
                matches.append((node, stop))
        for node, stop in reversed(matches):
            start, end = tokens[first].start, tokens[stop - 1].end
            match = RuleMatch(context, context.now.date(), before, tokens[stop].kind, text[start:end])
            for rule, slots in node.rules:
                try:
                    result = rule(match, **{name: tokens[first + offset].value for name, offset in slots})
                except (ValueError, OverflowError):  # The calendar has no such day.
                    result = NO_SUCH_DAY
                if result is not None:
                    meanings = result if isinstance(result, tuple) else (result,)
                    return [_make_token(meaning, start, end) for meaning in meanings], stop
        return None


def _make_token(meaning: Meaning, start: int, end: int) -> DateToken:
    return DateToken(meaning.kind, meaning.value if isinstance(meaning, WordMeaning) else meaning, start, end)


def _add_pattern(
    node: _TrieNode, slots: list[str], rule: Rule, named: tuple[tuple[str, int], ...], depth: int
) -> None:
    if not slots:
        node.rules.append((rule, named))
        return
    slot, *rest = slots
    if slot.endswith("?"):
        _add_pattern(node, rest, rule, named, depth)
    name, _, kinds = slot.removesuffix("?").rpartition(":")
    if not name and kinds.isupper() and kinds.isalpha():
        name = kinds.lower()
    if name:
        named = (*named, (name, depth))
    for kind in kinds.split("|"):
        _add_pattern(node.following.setdefault(kind, _TrieNode()), rest, rule, named, depth + 1)
