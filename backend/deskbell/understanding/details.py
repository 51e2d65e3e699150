"""Takes the details out of a message, the most distinctive first, so that no word is read twice."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from deskbell.understanding.addresses import find_address
from deskbell.understanding.candidates import Mention, mentions
from deskbell.understanding.choices import find_option, find_ordinal, find_services, find_staff, pair_up
from deskbell.understanding.clauses import Clause, any_says
from deskbell.understanding.contact import find_email, find_phone
from deskbell.understanding.intents import wrong_details
from deskbell.understanding.meaning import Meanings
from deskbell.understanding.names import HeardName, find_name
from deskbell.understanding.party import find_party
from deskbell.understanding.phrases import holds, literally, places, says, sketch
from deskbell.understanding.reading import Context, DateRange, Reading, When
from deskbell.understanding.when import Found, find_when, upcoming
from deskbell.understanding.words import Message, Role, Word, between_stops, claim


class Details(Struct, frozen=True):
    heard: Reading
    services: Sequence[Mention]


async def find_details(message: Message, context: Context, meanings: Meanings) -> Details:
    email = find_email(message, context)
    phone = find_phone(message, context)
    if phone and context.expecting != "phone" and _follows(message, "PHONE", "someone_elses_number"):
        phone = None
    if email and context.expecting != "email" and _follows(message, "EMAIL", "someone_elses_email"):
        email = None
    address = find_address(message, context)
    option = find_option(message, context)
    ordinal = None if option else find_ordinal(message, context)
    first_look = find_name(message, context)
    name = await _name_like_a_service(first_look, message, context, meanings)
    services = find_services(message, context)
    party = find_party(message, context)
    if not name:
        claimed_since = message.has("SERVICE", "RULED_OUT", "PARTY")
        second_look = find_name(message, context) if claimed_since else first_look
        name = await _name(second_look, message, context, meanings)
    people = find_staff(message, context)
    pairs = pair_up(services, people)
    is_clear = len(people.wanted) < 2 or bool(pairs)
    either = (
        not is_clear and context.expecting != "confirmation" and says(sketch(message.words), "either_staff")
    )
    unnamed = tuple(each.key for each in context.staff if each.key not in people.wanted) if either else ()
    points = _claim_pronoun(message)
    found = _when(message, context)
    heard = Reading(
        when=found.when if found else None,
        staff=people.wanted[0] if people.wanted and is_clear else None,
        staff_for=pairs,
        not_staff=unnamed or people.ruled_out,
        any_staff=either and not unnamed,
        party=party,
        option=option,
        ordinal=ordinal,
        points=points,
        name=name.spelled(message) if name else None,
        email=email,
        phone=phone,
        address=address,
        sure=(found.sure if found else not message.has("ASIDE")) and (is_clear or either),
    )
    return Details(heard, services)


def _follows(message: Message, role: Role, phrases: str) -> bool:
    """Whether one of these phrases comes shortly before the first such detail."""
    first = next((n for n, word in enumerate(message.words) if word.role == role), 0)
    before = sketch(message.words[max(first - 5, 0) : first])
    return holds(before, phrases)


def _claim_pronoun(message: Message) -> bool:
    """The "one" of "the Friday one" and "one too" is no hour."""
    for n, word in enumerate(message.words):
        if word.key == "one" and not word.role:
            around = literally(message.words[max(n - 3, 0) : n + 2])
            if holds(around, "one_of_them"):
                word.role = "POINTER"
    return message.has("POINTER")


async def _name(
    name: HeardName | None, message: Message, context: Context, meanings: Meanings
) -> HeardName | None:
    if name and (name.certain or await meanings.is_name(name.spelled(message), context.expecting == "name")):
        claim(name.words, "NAME")
        return name
    return None


async def _name_like_a_service(
    name: HeardName | None, message: Message, context: Context, meanings: Meanings
) -> HeardName | None:
    """ "April Beard" wants no beard trim, and "Mia haircut" is nobody's name."""
    if not name or len(name.words) < 2 or len({word.typed.islower() for word in name.words}) > 1:
        return None
    if any(word.key == service.names[0].casefold() for word in name.words for service in context.services):
        return None
    if sum(len(each.words) for each in mentions(name.words, context.services)) != 1:
        return None
    if name.in_the_email or (len(name.words) == 2 and await meanings.is_name(name.spelled(message), False)):
        claim(name.words, "NAME")
        return name
    return None


def _when(message: Message, context: Context) -> Found | None:
    """The visit's day and time. Those of "I have a meeting at 2" and "not been in a year" are set aside."""
    found = find_when(_rest(message), context)
    for span in found.spans if found else ():
        message.claim(span, "WHEN")
    if not found:
        return None
    aside = "another_time" if context.expecting in ("when", "confirmation") else "time_gone_by"
    asides = [
        word
        for run in between_stops(message.words)
        for start, end in places(sketch(run), aside)
        if not says(literally(run[start:end]), "not_another_time")
        for word in run[start:end]
        if word.role == "WHEN"
    ]
    if not asides:
        return found
    others = find_when(message.without([*asides, *_claimed(message)]), context)
    if not others and context.expecting == "when":
        return replace(found, sure=False)  # It may be the answer, oddly put.
    for word in asides:
        word.role = "ASIDE"
    return others


def _claimed(message: Message) -> list[Word]:
    """An option such as "Today" is a day as well."""
    return [word for word in message.words if word.role not in (None, "WHEN", "OPTION")]


def _rest(message: Message, *left_out: Clause) -> str:
    """The text in which to look for days and times."""
    return message.without([*_claimed(message), *(word for clause in left_out for word in clause.words)])


def sort_details(
    details: Details, message: Message, said: Sequence[Clause], asked: Sequence[Clause], context: Context
) -> Reading:
    """Keeps what side questions mention apart from what the visitor wants."""
    heard = _with_services(details.heard, details.services, said)
    if any(clause.has("WHEN") for clause in asked):
        wanted, about = (find_when(_rest(message, *others), context) for others in (asked, said))
        heard = replace(
            heard,
            when=wanted.when if wanted else None,
            question_dates=_days_asked_about(about.when, context.now.date()) if about else None,
            sure=wanted.sure if wanted else not any(clause.has("ASIDE") for clause in said),
        )
    if not any(clause.has("STAFF") for clause in said):
        indifferent = context.expecting == "staff" and any(
            says(each.literal, "no_preference") for each in said
        )
        heard = replace(heard, staff=None, any_staff=indifferent or any_says(said, "any_staff"))
        if (heard.any_staff or context.expecting == "staff") and any_says(said, "cheapest"):
            heard = replace(heard, any_staff=True, cheapest=True)
        elif _wants_the_cheapest_service(said, context):
            heard = replace(heard, cheapest=True)
        if indifferent and heard.when == When():
            heard = replace(heard, when=None)
    wrong = wrong_details(said, heard)
    if details.services and not heard.services and "service" not in wrong:
        wrong = ("service", *wrong)
    questions = (message.quote(each.words) + "?" * (each.words[-1].stop == "?") for each in asked)
    topics = tuple(dict.fromkeys(topic for clause in asked for topic in clause.topics))
    notes = sorted(
        (each for each in (*said, *asked) if each.says("note")), key=lambda each: each.words[0].start
    )
    heard = replace(heard, note=", ".join(message.quote(each.words) for each in notes) or None)
    return replace(heard, wrong=wrong, question=" ".join(questions) or None, topics=topics)


def _wants_the_cheapest_service(said: Sequence[Clause], context: Context) -> bool:
    if context.expecting == "service" and any_says(said, "cheapest"):
        return True
    return context.expecting in (None, "service") and any(says(each.literal, "free_service") for each in said)


def _days_asked_about(when: When, today: date) -> DateRange | None:
    """ "Are you open on Saturdays?" is answered for the next one."""
    days = [day for both in when.dates for day in both] or [upcoming(day, today) for day in when.weekdays]
    return (min(days), max(days)) if days else None


def _with_services(heard: Reading, mentions: Sequence[Mention], said: Sequence[Clause]) -> Reading:
    """Those asked for, or else those asked about."""
    starts_said = {word.start for clause in said for word in clause.words}
    named = [mention for mention in mentions if not mention.ruled_out]
    named = [mention for mention in named if mention.words[0].start in starts_said] or named
    refused = {key for mention in mentions if mention.ruled_out for key in mention.keys}
    named = [mention for mention in named if mention.whole or not refused.issuperset(mention.keys)]
    services = tuple(dict.fromkeys(key for mention in named for key in mention.keys))
    each_wanted = all(
        mention.whole and len(mention.keys) == 1 and "or" not in mention.before.split()[-2:]
        for mention in named
    )
    guessed = bool(named) and not any(mention.whole or len(mention.words) > 1 for mention in named)
    return replace(heard, services=services, all_services=len(services) > 1 and each_wanted, guessed=guessed)
