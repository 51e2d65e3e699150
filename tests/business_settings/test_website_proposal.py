import json
import random

import pytest

from deskbell.business_settings.website_proposal import build_proposal
from deskbell.business_settings.written_hours import find_opening_hours
from deskbell.knowledge.readers.business_details import merge_business_details, read_business_details
from deskbell.knowledge.readers.findings import ImportFindings
from deskbell.knowledge.readers.html import read_page
from deskbell.knowledge.readers.website import add_pages
from deskbell.tenants.hours import WEEKDAYS, WeeklyHours


def propose(body, locale="en-GB", currency="GBP"):
    page = f"<meta charset=utf-8><title>Welcome</title><body><p>Hello.</p>{body}".encode()
    findings = add_pages(ImportFindings(), {"https://example.com/": read_page(page)})
    details = merge_business_details([read_business_details(page)])
    return build_proposal(details, [each.content for each in findings.entries.values()], locale, currency)


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def services(proposal):
    return [(each.name, each.price and float(each.price), each.minutes) for each in proposal.services]


def test_json_ld_gives_everything_and_only_the_business_own():
    cut = {"@type": "Service", "name": "Cut &amp; dry", "duration": "PT1H15M"}
    salon = {
        "@type": "HairSalon",
        "telephone": "020 7946 0123",
        "address": {"@id": "#home"},
        "openingHoursSpecification": [
            {"dayOfWeek": ["https://schema.org/Monday", "Friday"], "opens": "09:00:00", "closes": "12:00:00"},
            {"dayOfWeek": "Monday", "opens": "13:00", "closes": "18:00"},
            {"dayOfWeek": "Sunday", "opens": "00:00", "closes": "00:00"},
            {"dayOfWeek": "Saturday", "opens": "10:00", "closes": "14:00", "validThrough": "2020-12-24"},
        ],
        "hasOfferCatalog": {
            "itemListElement": [{"@type": "Offer", "itemOffered": cut, "price": 42.5, "priceCurrency": "EUR"}]
        },
    }
    graph = [
        {
            "@type": "Event",
            "location": {"address": "1 Far Road"},
            "offers": {"@type": "Offer", "name": "Fair"},
        },
        {"@type": "Product", "name": "Comb", "offers": {"@type": "Offer", "name": "Comb", "price": "3"}},
        salon,
        {"@id": "#home", "streetAddress": "4 Mill Lane", "addressLocality": "York", "postalCode": "YO1 7HH"},
    ]
    found = propose('<script type="application/ld+json">{broken</script>' + json_ld({"@graph": graph}))
    assert (services(found), found.currency) == ([("Cut & dry", 42.5, 75)], "EUR")
    assert found.hours.serialize() == {"mon": ["09:00-12:00", "13:00-18:00"], "fri": ["09:00-12:00"]}
    assert (found.address, found.phone) == ("4 Mill Lane, York, YO1 7HH", "+44 20 7946 0123")


def test_microdata_is_read_like_json_ld():
    found = propose(
        """<div itemscope itemtype="https://schema.org/Dentist">
        <p itemprop="address" itemscope><span itemprop="streetAddress">Am Hafen 3</span>
        <span itemprop="postalCode">24103</span> <span itemprop="addressLocality">Kiel</span></p>
        <meta itemprop="openingHours" content="Mo,We-Th 08:00-16:00">
        <div itemprop="makesOffer" itemscope itemtype="https://schema.org/Offer">
        <b itemprop="name">Reinigung</b><meta itemprop="price" content="89.00"></div></div>
        Fax: <a href="tel:+49431555011">0431 555011</a> <a href="tel:%2B49431555010">Anrufen</a>""",
        "de-DE",
        "EUR",
    )
    assert services(found) == [("Reinigung", 89, None)]
    assert found.hours.serialize() == {"mon": ["08:00-16:00"], "wed-thu": ["08:00-16:00"]}
    assert (found.address, found.phone) == ("Am Hafen 3, 24103 Kiel", "+49 431 555010")


def test_markup_of_any_shape_is_survived():
    chance = random.Random(1)
    names = (
        "@type @id @graph address openingHours openingHoursSpecification dayOfWeek opens offers price name"
    )
    names += " itemOffered priceCurrency telephone duration streetAddress priceSpecification"
    leaves = [None, True, 3, -1.5, "", "Offer", "Service", "Mo 25:00-09:61", "PT99H", "\0\ud800", "9" * 400]

    def value(depth):
        if not depth or chance.random() < 0.3:
            return chance.choice(leaves)
        if chance.random() < 0.3:
            return [value(depth - 1) for _ in range(chance.randrange(3))]
        return {name: value(depth - 1) for name in chance.sample(names.split(), 7)}

    for _ in range(100):
        propose(json_ld(value(3)))


@pytest.mark.parametrize(
    "body",
    [
        "<table><tr><th>Service<th>Time<th>Price"
        "<tr><td>Dry cut<td>45 min<td>£28<tr><td>Tint<td>1h 30<td>£60.50</table>",
        "<table><tr><td>Dry cut (45 mins)<td>£28<tr><td>Tint (1.5 hours)<td>£60.50</table>",
        "<table><tr><th>Service<th>Price<tr><td>45-minute Dry cut<td>28<tr><td>Tint, 90 min<td>60.50</table>",
        "<ul><li><b>Dry cut</b> – 45 min – from £28<li>Tint ..... 60,50 GBP (90 minutes)"
        "<li>Gift voucher £20</ul>",
        "<h3>Dry cut</h3><p>Quick and neat</p><p>45 min</p><p>£28</p><a href=/b>Book now</a>"
        "<h3>Tint</h3><p>1 hr 30 min | <del>£70</del> £60.50</p><p>We ask for a deposit of £10.</p>",
        "<div>Dry cut</div><div>45 min</div><div><b>£28</b></div>"
        "<div>Tint</div><div>Price: £60.50, 90 min</div>",
    ],
)
def test_price_lists_in_any_layout(body):
    assert services(propose(body)) == [("Dry cut", 28, 45), ("Tint", 60.5, 90)]


def test_one_service_in_several_lengths_and_another_currency():
    found = propose("<h2>Massage</h2><p>30 Min. 35,- €<br>60 Min. 1.060 €</p>")
    assert services(found) == [("Massage (30 min)", 35, 30), ("Massage (60 min)", 1060, 60)]
    assert found.currency == "EUR"
    assert services(propose("<p>Brushing 25€50</p>")) == [("Brushing", 25.5, None)]
    assert propose("<p>Trim: $20</p>", "en-CA", "CAD").currency == "CAD"


@pytest.mark.parametrize(
    "text",
    [
        "We are open Monday to Friday, 9am - 5.30pm, and Saturdays from 10 till 2. Closed Sunday.",
        "Mon-Fri: 9-5:30\nSat: 10-2\nSun: Closed",
        "Opening hours\nWeekdays\n09:00 – 17:30\nSunday\nBy appointment\nSaturday\n10:00 – 14:00",
        "Mon-Fri 9-5.30\nSat 10-2\nClosed on bank holidays\nLunch 1-2",
        "9am–5:30pm Mon–Fri\n10am–2pm Sat",
        "Öffnungszeiten\nMo. - Fr. 9.00 bis 17.30 Uhr\nSa 10–14 Uhr\nSo Ruhetag",
        "Du lundi au vendredi de 9h à 17h30, le samedi de 10h à 14h",
        "Horario: de lunes a viernes de 9:00 a 17:30. Sábados de 10 a 14 h",
        "Yoga\nMon-Sun 6pm-7pm\na\nb\nc\nHours\n| Mon - Fri | 9:00 AM - 5:30 PM |\n| Sat | 10 AM - 2 PM |",
        "Mon-Fri 9:00-17:30\nSat 10:00-14:00\nLeeds branch\nMon-Fri 8:00-16:00",
    ],
)
def test_hours_as_people_write_them(text):
    assert find_opening_hours(text.split("\n")).serialize() == {
        "mon-fri": ["09:00-17:30"],
        "sat": ["10:00-14:00"],
    }


def test_any_week_that_is_listed_day_by_day_is_read_back():
    chance = random.Random(2)
    choices = [["closed"], ["8:30-12:00", "14:00-18:00"], ["9am-5pm"], ["12pm-8pm"], ["18:00-02:00"]]
    for _ in range(100):
        week = {day: chance.choice(choices[day == "monday" :]) for day in WEEKDAYS}
        gap, between = chance.choice([": ", " | ", " – ", "\n"]), chance.choice([", ", " and ", " / ", "\n"])
        text = "\n".join(f"{day.title()}{gap}{between.join(periods)}" for day, periods in week.items())
        assert find_opening_hours(text.split("\n")) == WeeklyHours.parse(week), text


@pytest.mark.parametrize(
    ("footer", "address"),
    [
        ("© 2020 Roy Ltd | 4 Mill Lane, York YO1 7HH", "4 Mill Lane, York YO1 7HH"),
        ("Find us<br>4 Mill Lane<br>York<br>YO1 7HH", "4 Mill Lane, York, YO1 7HH"),
        ("Visit 1200 Oak St, Suite 4, Austin, TX 78701", "1200 Oak St, Suite 4, Austin, TX 78701"),
        ("Salon Roy<br>Holtenauer Straße 12a<br>24105 Kiel", "Holtenauer Straße 12a, 24105 Kiel"),
        ("Adresse : 8 rue des Lilas, 69003 Lyon", "8 rue des Lilas, 69003 Lyon"),
        ("Calle Mayor, 14, 28013 Madrid", "Calle Mayor, 14, 28013 Madrid"),
        ("© 2020 Roy Ltd. Since 1999 Simply the best", None),
    ],
)
def test_the_footer_gives_the_address_and_phone(footer, address):
    found = propose(f"<footer>\x08&#1;<p>{footer}</p><p>Fax 020 7946 0999, call 020 7946 0123</p></footer>")
    assert (found.address, found.phone) == (address, "+44 20 7946 0123")


def test_prose_proposes_nothing():
    found = propose(
        "<p>We do 3-4 weddings a year. Parking is £2. Open day on Saturday 10-4!<p>Orders over £50"
    )
    assert not found.services and not found.has_details
