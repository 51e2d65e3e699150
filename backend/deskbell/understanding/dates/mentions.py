"""Decides from the words around each day or time whether it is meant, refused or an alternative."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate, pairwise
from typing import Literal

from msgspec import Struct

from deskbell.understanding.context import ReaderContext
from deskbell.understanding.dates.arithmetic import DAY, OPEN_END, minute_of_day, starts_on_screen
from deskbell.understanding.dates.meanings import (
    HOUR,
    MIDNIGHT,
    DateToken,
    DaysMeaning,
    Evidence,
    TimePreference,
    TimesMeaning,
    during,
)
from deskbell.understanding.dates.tokens import COUNTED_NOUNS
from deskbell.understanding.reading import Role, Span
from deskbell.understanding.vocabulary import word_set

MENTION_KINDS = word_set("DAYS WEEKDAYS CLOCK PART HOURS BOUND WISH")
PREPOSITIONS = word_set("at on in for the around about of during from between sometime that either early")
"""Prepositions and the like, which belong to the mention after them."""
TIME_CUES = word_set("at around")
DAY_CUES = word_set("on in during")
OPENERS = word_set(
    """. , - ( or and but not suggest correction no yes yeah ok okay do to take like want is something
    anything bit little INTO open ideally preferably oh ooh um hmm then"""
)
"""May stand before a bare time in a reply."""
FOLLOWERS = MENTION_KINDS | word_set(
    """. , - ) / or and but not unfit suggest correction please pls plz thanks thank thx ta then
    instead if is be works work would will suits sounds looks seems should could ok okay fine good great
    perfect best with for on in at the i im ill id it its as so too then though tho available free open
    possible ideally preferably no yes only this around does better cheers because than INTO"""
)
PREFERENCE_WORDS = word_set("suits works instead")
FILLERS = PREPOSITIONS | word_set(
    """do make it come be get there available free want like work works manage really any a me us i im we is
    are good suit suits possible able to think can going gonna ok okay so well all just though sadly afraid
    unfortunately usually anything correction have time please either"""
)
"""May stand between a refusal and what it refuses."""
CLAUSE_BREAKS = word_set(". , - but suggest so because only")
LINKS = word_set("or and , /")
MOVE_VERBS = word_set("move change switch reschedule push shift swap moved changed")
MAX_REACH_TOKENS = 8
"""How many tokens a word's influence crosses."""
MAX_GAP_TOKENS = 50
"""How far back a mention looks for what links it to the one before."""


class DateMention(Struct):
    meaning: DaysMeaning | TimesMeaning | TimePreference
    start: int
    end: int
    link: Literal["beside", "or", "instead", "apart"]
    """How it follows the mention before it."""
    refused: bool = False
    sure: bool = True


def mark_moves(tokens: list[DateToken]) -> None:
    """Rewrites "from" and "to" after a verb of moving, so that "move it from 3 to 4" is no range."""
    for index, token in enumerate(tokens):
        if token.kind not in MOVE_VERBS:
            continue
        for before, ahead in pairwise(tokens[index : index + 2 * MAX_REACH_TOKENS]):
            if ahead.kind == "from":
                ahead.kind = "at"
            elif ahead.kind == "to" and before.kind != "quarter":
                ahead.kind = "INTO"
            if ahead.kind in ("INTO", ".", ",", "between"):
                break


def find_mentions(
    tokens: list[DateToken], context: ReaderContext, tagged: Sequence[Span]
) -> list[DateMention]:
    mentions: list[DateMention] = []
    gaps: list[list[DateToken]] = []
    roles: list[Role | None] = []
    previous = 0
    for index, token in enumerate(tokens):
        if token.kind not in MENTION_KINDS:
            continue
        first = index
        while first > previous + 1 and tokens[first - 1].kind in PREPOSITIONS:
            first -= 1
        gap = tokens[max(previous + 1, first - MAX_GAP_TOKENS) : first]
        link = _classify_link(gap) if mentions else "apart"
        role = next((each.role for each in tagged if each.start < token.end and token.start < each.end), None)
        is_plain = token.value.evidence == Evidence.PLAIN or (
            role and not _is_bare_list_position(token, context)
        )
        if is_plain or _is_date_in_context(tokens, first, index, link, context):
            roles.append(role)
            start = gap[0].start if link == "or" and len(gap) <= 2 else tokens[first].start
            mentions.append(DateMention(token.value, start, token.end, link, sure=token.value.sure))
            gaps.append(gap)
            previous = index
    gaps.append(tokens[previous + 1 :])
    for number, gap in enumerate(gaps if mentions else ()):
        if any(token.kind in ("not", "unfit", "no") for token in gap):
            _apply_refusals(gap, mentions, number)
    for number, (mention, role) in enumerate(zip(mentions, roles, strict=True)):
        if role == "when" and number and roles[number - 1] == "notwhen" and mention.link == "or":
            mention.refused, mention.link = False, "apart"  # The refusal before it has spread too far.
        _apply_role(mention, role, context)
    return _round_to_whole_days(_drop_asides(mentions, roles))


def _drop_asides(mentions: list[DateMention], roles: list[Role | None]) -> list[DateMention]:
    """Drops untagged mentions that stand apart from a tagged one: "Friday, so I can rest all weekend".

    What is left is unsure, in case the tagger overlooked a wish.
    """
    wanted = {type(each.meaning) for each, role in zip(mentions, roles, strict=True) if role == "when"}
    phrases = list(accumulate(each.link not in ("beside", "or") for each in mentions))
    tagged = {phrase for phrase, role in zip(phrases, roles, strict=True) if role}
    kept = [
        each
        for each, phrase in zip(mentions, phrases, strict=True)
        if phrase in tagged
        or each.refused
        or each.meaning.kind == "BOUND"
        or type(each.meaning) not in wanted
    ]
    for each in kept:
        each.sure &= len(kept) == len(mentions)
    return kept


def _round_to_whole_days(mentions: list[DateMention]) -> list[DateMention]:
    """Turns "from midnight" into the next day: someone away until Wednesday night can come on Thursday."""
    kept: list[DateMention] = []
    for each in mentions:
        if not (isinstance(each.meaning, TimesMeaning) and each.meaning.readings == ((MIDNIGHT, MIDNIGHT),)):
            kept.append(each)
            continue
        days = kept[-1].meaning if kept else None
        if isinstance(days, DaysMeaning) and days.ranges and days.first < days.last:
            kept[-1].meaning = during(days.first + DAY, days.last)
            kept[-1].end = each.end
    return kept


def _apply_role(mention: DateMention, role: str | None, context: ReaderContext) -> None:
    """Applies a refusal or a limit that the tagger found, which the words nearby may not show."""
    if role:
        mention.sure = mention.meaning.sure
    if role == "notwhen":
        mention.refused |= isinstance(mention.meaning, DaysMeaning) or not mention.meaning.from_refusal
    elif role in ("after", "before") and (limit := _to_bound(mention.meaning, role, context.now.date())):
        mention.meaning = limit
        mention.refused = False


def _to_bound(
    meaning: DaysMeaning | TimesMeaning | TimePreference, side: str, today: date
) -> DaysMeaning | TimesMeaning | None:
    if isinstance(meaning, TimesMeaning):
        first, last = meaning.readings[0]
        edge = (first or last) if meaning.kind == "BOUND" else last if side == "after" else first
        return TimesMeaning(((edge, MIDNIGHT) if side == "after" else (0, edge),), "BOUND")
    if not isinstance(meaning, DaysMeaning) or not meaning.ranges or meaning.last > date.max - 2 * OPEN_END:
        return None
    if side == "after":
        day = meaning.first if meaning.last - meaning.first >= OPEN_END else meaning.last
        return during(day, day + OPEN_END)
    return meaning if meaning.opposite else during(today, max(today, meaning.first - DAY))


def _is_bare_list_position(token: DateToken, context: ReaderContext) -> bool:
    return (
        not isinstance(token.value, TimePreference)
        and token.value.evidence == Evidence.BARE
        and _is_list_position(token, context)
    )


def _classify_link(gap: list[DateToken]) -> Literal["beside", "or", "instead", "apart"]:
    kinds = {token.kind for token in gap}
    if not kinds:
        return "beside"
    if "or" in kinds or (kinds <= LINKS and kinds != {","}) or "also" in kinds:
        return "or"
    return "instead" if kinds & {"correction", "no", "so", "INTO"} else "apart"


def _is_date_in_context(
    tokens: list[DateToken], first: int, index: int, link: str, context: ReaderContext
) -> bool:
    """Whether words that could be something else are a day or time here."""
    meaning = tokens[index].value
    before = tokens[first - 1].kind
    after = tokens[index + 1]
    leads = {token.kind for token in tokens[first:index]}
    follows = after.kind in FOLLOWERS or (after.kind in PREPOSITIONS and after.kind != "of")
    asked = context.expecting in ("slots", "summary") or bool(starts_on_screen(context))
    if isinstance(meaning, TimePreference):
        return meaning.evidence == Evidence.CUED or (asked and follows and before in OPENERS)
    digits_expected = context.expecting == "address" or context.awaits in ("phone", "email")
    if digits_expected and link != "beside" and after.kind not in MENTION_KINDS:
        return False
    is_time = isinstance(meaning, TimesMeaning)
    if meaning.evidence == Evidence.CUED or leads & (TIME_CUES if is_time else DAY_CUES):
        counting = after.kind in COUNTED_NOUNS or (after.kind.endswith("s") and not follows)
        return not counting and (is_time or "on" in leads or not _is_list_position(tokens[index], context))
    if not is_time and _is_among_details(before, after.kind):
        return True
    if not follows or leads & {"the", "that", "of"}:
        return False
    if _is_list_position(tokens[index], context) and not (is_time and _is_beside_day(tokens, index)):
        return False
    if "for" in leads and is_time:
        return asked and before not in ("table", "room", "booking")
    ahead = tokens[index + 2] if after.kind in TIME_CUES and not is_time else after
    beside = ahead.kind in MENTION_KINDS and ahead.value.evidence > Evidence.BARE
    if link in ("beside", "or") or (beside and (before in OPENERS or not is_time)):
        return True
    if asked and (after.kind in PREFERENCE_WORDS or (is_time and _is_beside_day(tokens, index))):
        return True
    return (asked or before == "open" or link == "instead" or before == "correction") and before in OPENERS


def _is_among_details(before: str, after: str) -> bool:
    """Whether a word stands between other details, which are blanked: "Yoga sat", "wed 3.30"."""
    return (before == "_" and after in ("_", ".")) or (before in ("_", ".") and after == "CLOCK")


def _is_beside_day(tokens: list[DateToken], index: int) -> bool:
    """Whether a number is next to a day, which makes it an hour: "3 on Friday", "Friday, 3"."""
    sides = (tokens[max(0, index - 2) : index][::-1], tokens[index + 1 : index + 3])
    nearest = (next((each.kind for each in side if each.kind not in ("on", ",")), "") for side in sides)
    return any(kind in ("DAYS", "WEEKDAYS") for kind in nearest)


def _is_list_position(token: DateToken, context: ReaderContext) -> bool:
    """Whether a small number points into the times on offer instead of naming one."""
    meaning = token.value
    offered = context.offered
    if isinstance(meaning, DaysMeaning):
        is_a_place = meaning.numbered and meaning.first.day <= len(offered)
        return is_a_place and all(start.date() != meaning.first for start in offered)
    minute = meaning.readings[0][0]
    is_offered = any((minute_of_day(start),) * 2 in meaning.readings for start in offered)
    is_one_digit = token.kind == "CLOCK" and token.end - token.start == 1
    return is_one_digit and minute // HOUR % 12 <= len(offered) and not is_offered


def _apply_refusals(gap: list[DateToken], mentions: list[DateMention], number: int) -> None:
    """Applies the refusals in the gap before this mention, to it or to the one before."""
    after = mentions[number] if number < len(mentions) else None
    for index, token in enumerate(gap):
        if token.kind == "no" and after and index == len(gap) - 1 and _is_general(after):
            _spread_refusal(mentions, number, 1, token)
        if token.kind not in ("not", "unfit"):
            continue
        left = gap[max(0, index - MAX_REACH_TOKENS) : index]
        right = gap[index + 1 : index + 1 + MAX_REACH_TOKENS]
        clause = next((right[:n] for n, word in enumerate(right) if word.kind in CLAUSE_BREAKS), right)
        ends = all(word.kind in FILLERS for word in clause)
        begins = index < MAX_REACH_TOKENS and all(word.kind in FILLERS for word in left)
        backwards = number > 0 and begins and ends
        reaches = after is not None and len(clause) == len(gap) - index - 1
        if backwards and (token.kind == "unfit" or not reaches):
            _spread_refusal(mentions, number - 1, -1, clause[-1] if clause else token)
        elif reaches and ends:
            _spread_refusal(mentions, number, 1, token)
        elif reaches and after and len(clause) <= 4:
            after.sure = False


def _is_general(mention: DateMention) -> bool:
    """Whether it names weekdays in general. "No Mondays" refuses them, where "no Monday" corrects."""
    meaning = mention.meaning
    return isinstance(meaning, DaysMeaning) and not meaning.ranges


def _spread_refusal(mentions: list[DateMention], number: int, step: int, word: DateToken) -> None:
    """Refuses a mention and those joined to it."""
    mention = mentions[number]
    mention.start = min(mention.start, word.start)
    mention.end = max(mention.end, word.end)
    while not mentions[number].refused:
        mentions[number].refused = True
        joint = number + (step > 0)
        if not 0 < joint < len(mentions) or mentions[joint].link not in ("beside", "or"):
            break
        number += step
