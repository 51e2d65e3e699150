"""Reads what a visitor says of a fix. In doubt there is no verdict, since a wrong one ends the case."""

import re
from typing import Literal

Verdict = Literal["solved", "failed", "not_it", "trying", "done"]
"""`done` says that the steps were taken, and not how it went."""

_DENIED = (
    r"\b(?:(?:do|does|did|is|are|was|has|have|wo|ca|could|would)nt|not|cannot|never|nothing|no longer"
    r"|no more|stopped)\b(?: (?!and\b)\w+){0,3}? "
)
_GOOD = r"(?:work|help|fix|solv|resolv|sorted|chang|load|show|appear|open|sync|fine|good|better|ok\b)"
_BAD = r"(?:crash|fail|error|blank|freez|hang|stuck|broken|tim\w+ out)"
_CONTROL = r"(?:button|option|menu|tab|link|setting)s?"

# The first that fits counts: "it doesn't crash any more" is no failure, and "I hope it works" no success.
_RULES: tuple[tuple[Verdict, str], ...] = (
    (
        "trying",
        r"\b(?:hope\w*|if|should|might|maybe|will(?! not)|ill|let me|going to|later|working on|not yet)\b"
        r"|\b(?:havent|not) (?:tried|sure|checked|done)\b|\bhavent\b(?! \w+ (?:it )?and\b).* yet\b"
        r"|^(?:ok\w*\W+)?(?:i am |im )?(?:still )?(?:trying|checking|on it)\b",
    ),
    (
        "not_it",
        r"\b(?:doesnt|dont|not) (?:apply|applicable|relevant|my (?:problem|issue|case))"
        r"|\b(?:thats|that is) not it\b|\bno such\b|\bdont (?:even )?(?:have|use) (?:that|this|an?|one)\b"
        rf"|\b(?:there(?:s| is) no|(?:cant|cannot|dont) (?:find|see)) (?:\w+ ){{0,3}}{_CONTROL}\W*\Z",
    ),
    (
        "failed",
        r"\b(?:still|same|worse)\b|\b(?:wish|thought|used to)\b|\bwork\w* (?:\w+ )?(?:yesterday|before)\b",
    ),
    (
        "solved",
        rf"{_DENIED}{_BAD}\w*(?: \w+)? (?:any ?more|now)\b|\b(?:no longer|no more|stopped) {_BAD}"
        r"|\b(?:error|problem)s? (?:is |are |has |have )?gone\b",
    ),
    (
        "failed",
        rf"{_DENIED}{_GOOD}|\bno (?:luck|joy|change|difference|good)\b|\bwithout success\b"
        rf"|\balready (?:tried|did|done)|\b{_BAD}\w* again|\bnothing(?: happen\w*)?\W*\Z"
        r"|^(?:no|nope|nah)\W*\Z|\bnow (?:i get|im getting)\b.*(?:\d|error)",
    ),
    (
        "solved",
        r"\b(?:works|worked|working|fixed|solved|resolved|sorted|did the trick|all good|that did it)\b"
        r"|\b(?:fine|back|loads?|showing) now\b",
    ),
    ("done", r"\b(?:done|i did|did (?:it|that)|tried (?:it|that))\b|^(?:yes|yeah|yep|yup)\b"),
)
# "I need this fixed" and "theirs works, mine doesn't" have the words of a success.
_NO_SUCCESS = re.compile(
    r"\b(?:need\w*|want\w*|please|must|has to|get (?:it|this)|make (?:it|this)|until|only|sometimes|partly)\b"
    r"|\b(?:work|fix|solv)\w*\b.*\b(?:not|(?:does|do|is|are|wo|ca)nt|except)\b"
)
_YES = re.compile(r"(?:yes|yeah|yep|yup)(?:\W+(?:it (?:did|does|has)|thanks|thank you|great))*\W*\Z")


def verdict_in(text: str, *, asked_outright: bool = False) -> Verdict | None:
    """A bare yes is a success only to "Did that solve it?". To "Please try this" it may mean "I will"."""
    said = re.sub(r"['’]|\bnever ?mind\b", "", " ".join(text[:500].casefold().split()))
    said = "".join(part for part in re.findall(r"[^.!?]+[.!?]*", said) if "?" not in part).strip(" ,")
    if asked_outright and _YES.match(said):
        return "solved"
    # What follows a "but" has the last word, and unless it is good news, the fix has not done its job.
    *before, last = re.split(r"\bbut\b", said)
    found = next((verdict for verdict, pattern in _RULES if re.search(pattern, last.strip())), None)
    if found == "solved" and _NO_SUCCESS.search(last):
        return None
    return "failed" if before and found in (None, "done") else found
