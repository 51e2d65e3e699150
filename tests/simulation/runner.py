"""Sends simulated visitors through the HTTP API, and grades each run on the bookings that it leaves."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from random import Random

from tests.simulation.customer import KINDS, Customer
from tests.simulation.goals import BUSINESSES, ZONE, Visit, draw_change, draw_goal
from tests.simulation.voice import Voice
from tests.support.shop import checked


@dataclass
class Run:
    visitor: str
    transcript: list[str] = field(default_factory=list)
    typed: int = 0
    for_a_model: list[str] = field(default_factory=list)
    misread: list[str] = field(default_factory=list)
    """Messages that had to be said again, or put right."""
    booked: bool = False
    unwanted: list[str] = field(default_factory=list)
    """What is wrong with the booking."""

    @property
    def succeeded(self):
        return self.booked and not self.unwanted

    def __str__(self):
        return "\n  ".join([f"{self.visitor}: booked {self.booked}, wrong {self.unwanted}", *self.transcript])


async def simulate(open_shop, readings, wordings, seeds, runs_each):
    """One visitor of each kind for each business and seed. `readings` grows as the chat reads messages."""
    runs = []
    for business, settings in BUSINESSES.items():
        shop = await open_shop(**settings)
        keys = {service.name: key for key, service in (await shop.business()).services.items()}
        for kind, seed, run in product(KINDS, seeds, range(runs_each)):
            visitor = f"{business}, {kind}, {seed}"
            random = Random(visitor)
            goal = draw_goal(random, business, wordings)
            customer = Customer(
                voice=Voice(wordings, kind, visitor, run),
                goal=goal,
                change=draw_change(random, business, goal) if kind == "changing" else None,
                hasty=seed % 2 == 1,
                service_keys=keys,
            )
            runs.append(await _visit(shop, customer, readings, Run(visitor)))
    return runs


async def _visit(shop, customer, readings, run):
    chat = await shop.visitor()
    while text := customer.next_message(chat.last):
        if customer.is_repeating:
            run.misread.append(run.transcript[-2])
        in_a_flow = chat.last.step is not None
        readings.clear()
        reply = await chat.say(text)
        (reading,) = readings
        run.typed += 1
        if in_a_flow and not reading.sure:
            run.for_a_model.append(text)
        run.transcript += [f"> {text}", f"[{reply.step}] {reply.text}"]
    bookings = await shop.items("bookings")
    run.booked = bool(bookings)
    run.unwanted = ["booked twice"] * (len(bookings) > 1)
    if bookings and customer.moves[-1] not in ("yes", "plain yes"):
        run.unwanted.append("no consent")
    for booking in bookings:
        run.unwanted += customer.goal.unmet_by(_as_visit(booking))
    await _clear_the_calendar(shop, chat, bookings)
    return run


def _as_visit(booking):
    answers = {answer["label"]: answer["value"] for answer in booking["answers"]}
    return Visit(
        service=booking["service"],
        person=booking["staff_name"],
        start=datetime.fromisoformat(booking["start"]).astimezone(ZONE),
        name=booking["name"],
        email=booking["email"],
        phone=booking["phone"],
        address=answers.get("Address"),
        urgency=answers.get("Urgency"),
    )


async def _clear_the_calendar(shop, chat, bookings):
    if chat.last.step not in (None, "done"):
        await chat.tap("cancel")
    for booking in bookings:
        checked(await shop.admin("POST", f"bookings/{booking['id']}/cancel"))
