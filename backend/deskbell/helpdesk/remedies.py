"""Tells an entry that could fix something from one that only shares its subject."""

import re

from deskbell.helpdesk.settings import Helpdesk
from deskbell.knowledge.causes import Cause

_GENERAL_KINDS = ("faq", "overview", "feature", "glossary")
_ABOUT_A_PROBLEM = re.compile(
    r"n['’]t\b|\b(?:how (?:do|can|to)|why|what (?:if|should|to do)|not|no|cannot|unable|fail\w*|errors?|wrong"
    r"|problems?|issues?|trouble\w*|fix\w*|crash\w*|broken|stuck|slow|missing|lost|forgot\w*|blank|locked)\b",
    re.IGNORECASE,
)
_INSTRUCTS = re.compile(
    r"(?:^|[.:,] |\n|\b(?:please|then|just|first) )(?:\d\.|go|open|click|tap|press|choose|select|check|try"
    r"|use|turn|switch|sign|log|clear|re(?:set|start|load|fresh|install|move|try)|update|enter|set|change"
    r"|add|delete|make sure|ask|contact|call|email|wait|enable|disable|install|run|hold|unplug|visit"
    r"|follow|send)\s"
    r"|\byou(?: will|['’]ll)? (?:can|need|should|must|have to)\b",
    re.IGNORECASE,
)


def offers_a_fix(title: str, text: str) -> bool:
    """ "Do you have an app? Yes." is no help when the app crashes."""
    return bool(_ABOUT_A_PROBLEM.search(title) or _INSTRUCTS.search(text))


def _is_general(cause: Cause) -> bool:
    return cause.kind in _GENERAL_KINDS and not (
        cause.error_code or cause.told.cause or cause.told.verification
    )


def only_instructs(cause: Cause) -> bool:
    """ "Can I schedule a report?" may help when one never arrives, but only the visitor knows."""
    return _is_general(cause) and bool(cause.told.title) and not _ABOUT_A_PROBLEM.search(cause.told.title)


def could_be_the_cause(helpdesk: Helpdesk, cause: Cause) -> bool:
    """The owner's word counts first: the entry's kind, a known issue's fields, or a runbook that names it."""
    told, names = cause.told, {cause.key.casefold(), cause.title.casefold()}
    if not _is_general(cause):
        return True
    in_a_runbook = any(name.casefold() in names for each in helpdesk.runbooks for name in each.entries)
    return in_a_runbook or not told.title or offers_a_fix(told.title, told.remedy)
