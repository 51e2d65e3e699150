"""`deskbell understand`: shows how messages are read, with the chat's own reader and no database."""

import asyncio
from datetime import date, datetime, time
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskbell.cli.json_lines import read_lines, write_line
from deskbell.infra.errors import TooLarge
from deskbell.infra.settings import Settings, load_settings
from deskbell.understanding import commands as c
from deskbell.understanding import reader
from deskbell.understanding.context import ReaderContext
from deskbell.understanding.reading import Expecting

ExpectedInput = Literal[
    "service", "staff", "choice", "text", "address", "photo", "name", "email", "phone", "when", "confirmation"
]
_CONTEXTS: dict[ExpectedInput | None, Expecting] = {
    None: "open", "service": "service", "staff": "staff", "choice": "choice", "text": "text",
    "address": "address", "photo": "photo", "name": "contact", "email": "contact", "phone": "contact",
    "when": "slots", "confirmation": "summary",
}  # fmt: skip


class ProposedTime(Struct):
    date: date
    time: Annotated[str, Meta(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?$")]

    @property
    def start(self) -> datetime:
        return datetime.combine(self.date, time.fromisoformat(self.time))


class MessageLine(Struct):
    id: str | int
    text: str
    now: datetime
    locale: str = "en-US"
    expecting: ExpectedInput | None = None
    proposed: ProposedTime | None = None

    def context(self) -> ReaderContext:
        start = self.proposed.start if self.proposed else None
        return ReaderContext(
            now=self.now.replace(tzinfo=None),
            locale=self.locale,
            expecting="summary" if start and not self.expecting else _CONTEXTS[self.expecting],
            awaits=self.expecting if self.expecting in ("name", "email", "phone") else None,
            proposed=start,
        )


def understand() -> None:
    asyncio.run(_understand_lines(load_settings()))


async def _understand_lines(settings: Settings) -> None:
    reader.warm_up()
    for number, line in read_lines(MessageLine):
        if len(line.text) > (limit := settings.max_message_length):
            raise TooLarge(f"line {number}: the text is longer than {limit:,} characters")
        context = line.context()
        write_line({"id": line.id} | _to_output(await reader.understand(line.text, context), context))


def _intent(message: reader.UnderstoodMessage, awaits_consent: bool) -> str:
    yes = message.find(c.Affirm)
    intents = {
        "human": message.find(c.Handoff, reason="human"),
        "reschedule": message.find(c.Start, flow="move"),
        "cancel": message.find(c.Start, flow="cancel") or message.find(c.Cancel, for_now=False),
        "yes": yes and (yes.sure or not awaits_consent),
        "book": message.find(c.Start, flow="booking"),
        "no": message.has(c.Deny),
        "thanks": message.find(c.Chat, kind="thanks") or message.find(c.Chat, kind="bye"),
        "greeting": message.find(c.Chat, kind="hello"),
    }
    return next((intent for intent, matches in intents.items() if matches), "other")


def _to_output(message: reader.UnderstoodMessage, context: ReaderContext) -> dict[str, object]:
    wish, contact = message.find(c.SetWhen), message.find(c.SetContact) or c.SetContact()
    dates, times = (wish.when.dates, wish.when.times) if wish else ((), ())
    return {
        "intent": _intent(message, context.expecting == "summary"),
        "dates": [min(first for first, _ in dates), max(last for _, last in dates)] if dates else None,
        "times": [f"{minutes // 60:02}:{minutes % 60:02}" for minutes in times[0]] if times else None,
        "name": contact.name,
        "email": contact.email,
        "phone": contact.phone,
        "sure": message.sure,
    }
