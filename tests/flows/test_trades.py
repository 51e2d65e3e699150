from io import BytesIO
from uuid import UUID

import pytest
from PIL import ExifTags, Image

from deskbell import images
from deskbell.bookings.queries.bookings import list_conversation_bookings
from deskbell.bookings.service import BookingService
from deskbell.conversations.service import notify_booking_updated
from tests.support.wording import has_line, line

CONTACT = "Mia Roy, mia@example.com, 0113 496 0123"


@pytest.fixture
async def shop(open_shop):
    return await open_shop(template="trades", services=None, service_area=["Leeds", "LS1"])


def photo_with_a_location():
    exif, file = Image.Exif(), BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (53.0, 48.0, 0.0)
    Image.new("RGB", (4000, 3000), "red").save(file, "JPEG", exif=exif, comment=b"taken at home")
    return file.getvalue()


async def reach_photo(visitor):
    await visitor.tap("service:leak", "answer:urgency:flexible")
    assert (await visitor.say("14 Elm Road, Leeds")).step == "photo"


async def reach_summary(visitor):
    await reach_photo(visitor)
    await visitor.tap("skip")
    offer = await visitor.say(CONTACT)
    return await visitor.tap(offer.times[-1]["id"])


async def upload(visitor, content):
    return await visitor.request("POST", "/photos", params={"client_id": "photo"}, content=content)


async def test_a_photo_is_upright_small_private_and_without_its_location(shop, visitor):
    await reach_photo(visitor)
    turn = (await upload(visitor, photo_with_a_location())).json()
    assert turn["step"] == "contact"

    path = f"/photos/{turn['received']['card']['photo']}"
    stored = (await visitor.request("GET", path)).content
    assert Image.open(BytesIO(stored)).size == (1200, 1600)
    assert not Image.open(BytesIO(stored)).getexif()
    assert b"taken at home" not in stored
    assert (await (await shop.visitor()).request("GET", path)).status_code == 404


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        pytest.param(b"<svg xmlns='http://www.w3.org/2000/svg'/>", 422, "JPEG", id="not a photo"),
        pytest.param(photo_with_a_location()[:2000], 422, "JPEG", id="cut short"),
        pytest.param(bytes(images.MAX_IMAGE_BYTES + 1), 413, "15 MB", id="too large"),
    ],
)
async def test_a_bad_photo_changes_nothing(visitor, content, status, cause):
    await reach_photo(visitor)
    response = await upload(visitor, content)
    assert (response.status_code, cause in response.text) == (status, True)
    assert (await visitor.request("GET")).json()["last_id"] == visitor.last.last_id


async def test_an_address_outside_the_area_stays_until_a_postcode_places_it(visitor):
    await visitor.tap("service:leak", "answer:urgency:flexible")
    reply = await visitor.say("3 Abbey Street, Kirkstall")
    assert (reply.step, "human" in reply.chips) == ("address", True)
    assert (await visitor.say("LS1 4AP")).step == "photo"


async def test_a_required_step_cannot_be_skipped(visitor):
    assert (await visitor.tap("service:leak", "skip")).step == "urgency"


async def test_contact_needs_a_phone(visitor):
    await reach_photo(visitor)
    await visitor.tap("skip")
    assert (await visitor.say("Mia Roy, mia@example.com")).step == "contact"
    assert (await visitor.say("0113 496 0123")).step == "slots"


async def test_an_emergency_alerts_the_owner_at_once(shop, visitor):
    reply = await visitor.tap("service:leak", "answer:urgency:emergency")
    assert (reply.status, reply.step) == ("escalated", "address")
    assert [email["subject"][:7] for email in await shop.items("emails")] == ["Urgent:"]


async def test_safety_advice_comes_before_anything_else_at_any_step(visitor):
    await reach_photo(visitor)
    reply = await visitor.say("hang on, I smell gas")
    assert reply.messages[0]["card"]["type"] == "notice"
    assert "leave the building" in reply.messages[0]["text"]
    assert reply.status == "escalated"


@pytest.mark.parametrize(
    "text", ["my basement is flooding", "my pipe burst", "I have an emergency", "can you help? it's flooding"]
)
@pytest.mark.parametrize("reach", [None, reach_photo, "summary"])
async def test_an_emergency_in_words_advises_and_alerts_wherever_it_is_said(shop, visitor, text, reach):
    if reach:
        await (reach_summary if reach == "summary" else reach)(visitor)
    reply = await visitor.say(text)
    is_water = bool(reach) or text != "I have an emergency"
    assert ("main valve" if is_water else "emergency number") in reply.messages[0]["text"]
    assert reply.text.count("main valve") == is_water
    assert (reply.status, "confirm" in reply.chips) == ("escalated", False)
    assert [email["subject"][:7] for email in await shop.items("emails")] == ["Urgent:"]


@pytest.mark.parametrize(
    "text",
    [
        "do you do emergency visits?",
        "what if it starts flooding?",
        "it's not an emergency",
        "a non-emergency leak",
    ],
)
async def test_speaking_of_an_emergency_alerts_nobody(visitor, text):
    assert (await visitor.say(text)).status == "open"


async def test_urgent_but_not_an_emergency_is_soon(visitor):
    await visitor.say("I need a leak repair, urgent but not an emergency", "14 Elm Road, Leeds", "skip")
    offer = await visitor.say(CONTACT)
    assert (await visitor.tap(offer.times[-1]["id"])).summary["Urgency"] == "In the next few days"


async def test_a_refused_replacement_takes_the_old_address_with_it(shop, visitor):
    await reach_summary(visitor)
    assert not (await visitor.say("sorry the address is 16 Elm St")).summary
    await visitor.tap("confirm")
    assert not await shop.items("bookings?status=awaiting_approval")
    assert (await visitor.say("LS1 4AP")).says(
        "row_changed", label=line("row_address"), value="16 Elm St, LS1 4AP"
    )


@pytest.mark.parametrize(
    "remark",
    [
        "the water heater is in the garage by the way",
        "the drain is also slow",
        "my drain was blocked last week",
    ],
)
async def test_a_remark_at_the_summary_is_kept_and_changes_no_service(visitor, read_as, remark):
    shown = await reach_summary(visitor)
    reply = await visitor.say(read_as(remark, need=remark) if "slow" in remark else remark)
    if reply.says("ask_mentioned"):
        reply = await visitor.tap("book")
    assert reply.summary["Note"] in remark
    assert (reply.step, reply.summary["Service"]) == ("confirm", shown.summary["Service"])


async def test_a_message_that_is_not_understood_at_the_summary_is_admitted(visitor):
    await reach_summary(visitor)
    assert (await visitor.say("blorp the fnord")).says("miss_at_summary")


async def test_a_templates_own_answer_can_be_changed_at_the_summary(visitor):
    await reach_summary(visitor)
    assert "change:answer:urgency" in (await visitor.tap("change")).chips
    assert "answer:urgency:soon" in (await visitor.tap("change:answer:urgency")).chips
    assert (await visitor.tap("answer:urgency:soon")).says(
        "row_changed", label="Urgency", value="In the next few days"
    )
    assert (await visitor.say("actually there's no rush")).summary["Urgency"] == "No rush"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("do you cover Leeds?", line("fact_covered", place="Leeds")),
        ("Do you come out to LS1 4AP", line("fact_covered", place="LS1 4AP")),
        (
            "do you cover Saint Paul?",
            line("fact_not_covered", place="Saint Paul", area="Leeds and " + line("area_codes", codes="LS1")),
        ),
        ("do you cover the cost of parts?", line("unknown_briefly")),
    ],
)
async def test_a_place_is_checked_against_the_service_area(visitor, question, answer):
    assert (await visitor.say(question)).text.startswith(answer)


async def test_a_service_beside_an_unrelated_question_is_chosen(visitor):
    await visitor.tap("book")
    assert (await visitor.say("how much is a leak repair?")).step == "service"
    assert (await visitor.say("Leak repair. Do you take cards?")).step == "urgency"


@pytest.mark.parametrize(("approved", "news"), [(True, "request_approved"), (False, "request_declined")])
async def test_a_request_is_not_called_booked_until_the_chat_is_told(shop, visitor, run_jobs, approved, news):
    await reach_summary(visitor)
    for text in ("yes", "yes", "when is my appointment?", "summarize"):
        assert "booked" not in (await visitor.say(text)).text.lower()
    business = await shop.business()
    async with shop.transaction() as tx:
        (request,) = await list_conversation_bookings(tx, business, UUID(visitor.id))
        await BookingService.silent(tx, business).answer_request(request.id, approved=approved)
        await notify_booking_updated(tx, request.conversation_id)  # a job may run twice
    await run_jobs()
    messages = (await visitor.request("GET")).json()["messages"]
    assert [has_line(message["text"], news) for message in messages[-2:]] == [False, True]


@pytest.mark.parametrize(
    "text",
    ["leak", "dripping", "water", "the toilet", "the tap drips a bit", "there's a damp patch on the ceiling"],
)
async def test_naming_the_trouble_is_not_taken_for_an_emergency(visitor, text):
    await visitor.tap("service:leak")
    reply = await visitor.say(text)
    assert (reply.step, reply.status) == ("urgency", "open")


@pytest.mark.parametrize(
    "text", ["right now", "immediately", "it can't wait", "there's water all over the floor"]
)
async def test_an_emergency_put_in_other_words_is_one(visitor, text):
    await visitor.tap("service:leak")
    assert (await visitor.say(text)).status == "escalated"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("my landlord saw it on Wednesday", "03-12"),
        ("the boiler man was here Tuesday", "03-12"),
        ("in a day or two", "03-12"),
        ("actually make it Thursday", "03-11"),
        ("can you come on Thursday?", "03-11"),
    ],
)
async def test_at_a_choice_only_a_request_changes_the_day(visitor, travel, text, day):
    travel("2027-03-08T08:00+01:00")
    await visitor.say("I'd like to book a leak repair on Friday", text)
    await visitor.tap("answer:urgency:flexible")
    await visitor.say("14 Elm Road, Leeds", "skip")
    assert {chip["start"][5:10] for chip in (await visitor.say(CONTACT)).times} == {day}


async def test_the_area_is_told_in_words(open_shop):
    area = ["Saint Paul", "St. Paul", "St Paul", "Edina", "554", "LS1", "55101"]
    visitor = await (await open_shop(template="trades", services=None, service_area=area)).visitor()
    told = "Saint Paul, Edina and " + line("area_codes", codes="554, LS1 or 55101")
    assert told in (await visitor.say("Which areas do you cover?")).text
    await visitor.tap("service:leak", "answer:urgency:flexible")
    assert told in (await visitor.say("12 Oak Street, Duluth 55802")).text


@pytest.mark.parametrize(("locale", "example"), [("en-US", "(201) 555-0123"), ("en-AU", "0412 345 678")])
async def test_the_example_of_a_phone_number_is_local(open_shop, locale, example):
    visitor = await (await open_shop(template="trades", services=None, locale=locale)).visitor()
    await reach_photo(visitor)
    await visitor.tap("skip")
    assert example in (await visitor.say("???")).text
