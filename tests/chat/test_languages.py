"""A whole booking in another language, with no language model."""

import pytest

from deskbell.flows.template import read_template, stock_template_file, stock_template_names
from deskbell.replay.examples import run_walkthrough
from tests.support.bookings import link_in, mail, opened

ALL = {"languages": ["en", "es", "fr", "de"]}
AT_THE_ADDRESS = ("service:leak", "answer:urgency:flexible")


@pytest.fixture(autouse=True)
def a_monday(travel):
    travel("2027-03-08T06:00+01:00")


@pytest.mark.parametrize("language", ALL["languages"])
@pytest.mark.parametrize("name", stock_template_names())
async def test_each_template_books_by_chips(runtime, name, language):
    result = await run_walkthrough(runtime, read_template(stock_template_file(name)), language)
    assert result.failure is None, "\n".join(result.transcript)


async def test_the_locale_decides_what_is_offered(open_shop):
    shop = await open_shop(locale="de-DE")
    for wanted, language in (("de-AT", "de"), ("fr", "en")):
        opening = (await shop.visitor(language=wanted)).last
        assert opening.language == language and opening.says("greeting", language=language)


async def test_the_customer_reads_spanish_and_the_owner_english(open_shop, http, configure):
    configure(show_signed_links="on")
    shop = await open_shop(template="trades", services=None, widget=ALL)
    visitor = await shop.visitor(language="es")
    await visitor.tap(*AT_THE_ADDRESS)
    await visitor.say("Calle Mayor 5, 28013 Madrid")
    await visitor.tap("skip")
    offer = await visitor.say("José García", "jose@example.com", "+34 612 34 56 78")
    summary = (await visitor.tap(offer.times[0]["id"])).summary
    assert summary["Urgencia"] == "Sin prisa"
    assert " de marzo de 2027" in summary["Fecha"]
    await visitor.tap("confirm")

    [theirs], [owners] = await mail(shop, to="jose@example.com"), await mail(shop, to=shop.owner_email)
    assert f"Fecha: {summary['Fecha']}" in theirs["text"]
    assert "Urgency: No rush" in owners["text"]
    assert "March" in owners["text"]
    page = await opened(http, link_in(theirs))
    assert (page.html["lang"], page.h1.text) == ("es", "Su solicitud espera respuesta")
    assert summary["Fecha"] in page.text


async def test_a_sample_question_is_answered(open_shop):
    visitor = await (await open_shop(template="general", widget=ALL)).visitor(language="de")
    reply = await visitor.tap("ask:0")
    assert reply.received["text"] == "Wie sind Ihre Öffnungszeiten?"
    assert reply.text.startswith("Unsere Öffnungszeiten:\nMo.")


@pytest.mark.parametrize(
    ("language", "address", "name", "phone"),
    [
        ("es", "Av. de la Constitución 12, 3º B, 41001 Sevilla", "María del Carmen Núñez", "612 34 56 78"),
        ("es", "calle del sol 3 madrid", "juan de la cruz", "612345678"),
        ("es", "Avenida 5 de Mayo 120, Puebla", "Domingo Pérez", "612-345-678"),
        ("de", "Mainzer Landstraße 150 60327 Frankfurt am Main", "Kai Sommer", "069 / 12 34 56 78"),
        ("fr", "12 bis avenue du 8 Mai 1945, 69008 Lyon", "Jean-Luc Le Goff", "06 12 34 56 78"),
        ("fr", "3 place des Vosges, Paris", "Zoé", "06.12.34.56.78"),
        ("de", "Am Markt 3, 24103 Kiel", "Anna von der Heide", "0431 5550100"),
        ("de", "Goethestr. 12a 80336 München", "Jörg Weiß", "089/1234567"),
    ],
)
async def test_bare_details_are_taken_at_their_steps(open_shop, language, address, name, phone):
    shop = await open_shop(template="trades", services=None, locale=f"{language}-{language.upper()}")
    visitor = await shop.visitor()
    await visitor.tap(*AT_THE_ADDRESS)
    assert (await visitor.say(address)).step == "photo"
    await visitor.tap("skip")
    offer = await visitor.say(name, "a@example.com", phone)
    assert offer.step == "slots", offer.text
    shown = [value.lower() for value in (await visitor.tap(offer.times[0]["id"])).summary.values()]
    assert {address.lower(), name.lower()} <= set(shown)


@pytest.mark.parametrize(
    ("language", "text", "reply"),
    [
        ("es", "me llamo Ana Ruiz", "Gracias, Ana."),
        ("fr", "Je m’appelle Léa Petit.", "Merci, Léa."),
        ("de", "ich heiße Uwe Lang", "Vielen Dank, Uwe."),
        ("de", "Guten Tag", "Ihren Namen"),
        ("de", "Keine Ahnung", "Ihren Namen"),
        ("es", "Buenos Días", "su nombre"),
        ("es", "quiero otra cita", "su nombre"),
    ],
)
async def test_an_introduction_gives_a_name_and_small_talk_does_not(open_shop, language, text, reply):
    visitor = await (await open_shop(widget=ALL)).visitor(language=language)
    await visitor.tap("service:cut")
    assert reply in (await visitor.say(text)).text


async def test_the_hosted_page_follows_the_browser(open_shop, http):
    shop = await open_shop(widget=ALL)
    page = await http.get(f"/chat/{shop.slug}", headers={"Accept-Language": "fr-CH,fr;q=0.9,en;q=0.8"})
    assert '<html lang="fr"' in page.text


@pytest.mark.parametrize(
    ("path", "language", "words"),
    [
        ("/my/{}/booking/cut-short", "de-DE,de;q=0.9", "Dieser Link"),
        ("/my/nobody/offer/x", "es", "Este enlace"),
        ("/my/{}/booking/cut-short", "ja", "This link is not complete"),
        ("/chat/nobody", "fr", "Ce lien"),
    ],
)
async def test_a_page_that_refuses_follows_the_browser(shop, http, path, language, words):
    page = await http.get(path.format(shop.slug), headers={"Accept-Language": language})
    assert (page.status_code, words in page.text) == (404, True)
    assert f'<html lang="{language[:2].replace("ja", "en")}"' in page.text


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Ich möchte mit einem Menschen sprechen"),
        ("es", "No, quiero hablar con una persona"),
        ("fr", "Puis-je parler à quelqu’un ?"),
    ],
)
async def test_a_typed_request_for_a_person_is_heard(open_shop, language, text):
    shop = await open_shop(widget=ALL)
    for chips in ((), ("service:cut",), ("agent", "get_help")):
        visitor = await shop.visitor(language=language)
        await visitor.tap(*chips)
        assert (await visitor.say(text)).status == "escalated"


async def test_saying_that_no_person_is_needed_fetches_none(open_shop):
    visitor = await (await open_shop(widget=ALL)).visitor(language="es")
    assert (await visitor.say("No necesito hablar con alguien")).status == "open"
