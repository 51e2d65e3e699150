"""What must be heard in a language that the local reader does not know: names, addresses, a call for help."""

import re

from msgspec.structs import replace

from deskbell.infra.text import one_line
from deskbell.understanding.names import MAX_WORDS
from deskbell.understanding.reading import Context, Reading
from deskbell.understanding.vocabulary import PARTICLES

LONGEST = 150

_NAME = re.compile(
    r"(?P<introduced>(?:me llamo|mi nombre es|je m['’]appelle|mon nom est|ich hei(?:ß|ss)e|mein name ist) )?"
    r"(?P<name>[^\W\d](?:[^\W\d]|[ '’-])*)\.?",
    re.IGNORECASE,
)
_SMALL_TALK = re.compile(
    r"(?:hola|buen[oa]s|(?:muchas )?gracias|bonjour|bonsoir|salut|merci|hallo|guten?|keine?|vielen|danke)"
    r"(?: (?:d[ií]as|tardes|noches|beaucoup|tag|morgen|abend|frage|ahnung|dank|schön))?\W*",
    re.IGNORECASE,
)
_FOR_A_PERSON = re.compile(
    r"\b(?:hablar con (?:alguien|una? (?:persona|humano|agente|empleado))"
    r"|parler (?:[àa]|avec) (?:quelqu['’ ]?un|une? (?:vraie? )?(?:personne|humain|conseill[eè]re?|agent))"
    r"|(?:jemande[mn]|eine[mnr]? (?:echten )?(?:menschen|person|mitarbeiter(?:in)?)) (?:sprechen|reden))\b",
    re.IGNORECASE,
)
_DENIED = re.compile(r"\b(?:no|sin|pas|sans|nicht|ohne)\b[^.,;!?]*$", re.IGNORECASE)


def calls_for_a_person(text: str) -> bool:
    found = _FOR_A_PERSON.search(text)
    return bool(found and not _DENIED.search(text[: found.start()][-40:]))


def taken_as_typed(heard: Reading, text: str, context: Context) -> Reading:
    """English rules cut "Frankfurt am Main" short, and see a foreign word in "Domingo Pérez"."""
    text = one_line(text)
    if _SMALL_TALK.fullmatch(text):
        return replace(heard, name=None, address=None)
    if len(text) > LONGEST or heard.email or heard.phone or heard.name or heard.intent != "other":
        return heard
    if context.expecting == "address" and heard.address and "?" not in text:
        return replace(heard, address=text, when=None)
    if context.expecting == "name" and (name := _name_in(text)):
        return Reading(intent="other", name=name, sure=False)
    return heard


def _name_in(text: str) -> str | None:
    if not (found := _NAME.fullmatch(text)) or len(parts := found["name"].split()) > MAX_WORDS:
        return None
    capitals = len(parts) > 1 and all(part[0].isupper() or part in PARTICLES for part in parts)
    return found["name"] if found["introduced"] or capitals else None
