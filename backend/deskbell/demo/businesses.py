"""Creates the sample businesses from the files in `samples/`."""

from pathlib import Path

from msgspec.structs import replace

from deskbell.accounts.queries import get_or_create_user
from deskbell.accounts.sessions import create_sign_in_link
from deskbell.business_settings.business_file import read_blueprint
from deskbell.business_settings.service import apply_blueprint
from deskbell.chat.answers.facts import format_duration_and_price, format_timetable
from deskbell.conversations.wording import Wording
from deskbell.helpdesk.queries import load_helpdesk
from deskbell.helpdesk.settings_store import save_helpdesk
from deskbell.infra import clock
from deskbell.infra.yaml_file import YamlFile
from deskbell.knowledge.imports import import_now
from deskbell.knowledge.readers.upload import load_upload
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.queries import list_slugs
from deskbell.tenants.service import get_business

SAMPLES_DIR = Path(__file__).with_name("samples")
DEMO_OWNER_EMAIL = "owner@example.com"
SOFTWARE_COMPANY_SLUG = "tallyboard"
SAMPLE_BUSINESSES = {
    "harbour-hair": "A salon with three stylists. Try “a cut and colour on Thursday”.",
    "northside-plumbing": "A plumber with arrival windows and approval. Try “my sink is leaking”.",
    "linden-dental": "A dentist with three chairs. Try “book check-ups for my kids Leo and Emma”.",
    "stillwater-yoga": "A studio with classes and a waitlist. Try “Pilates on Thursday for two of us”.",
    "maple-tax": "Tax advice by video, with times in your own zone. Try “what should I bring?”",
    SOFTWARE_COMPANY_SLUG: "A software company whose helpdesk fixes a failed export, with your approval.",
}


async def create_sample_businesses(runtime: Runtime) -> str:
    """Creates those that are missing, and returns their owner's sign-in link."""
    async with runtime.database.transaction(None) as tx:
        existing = await list_slugs(tx)
    for slug in SAMPLE_BUSINESSES.keys() - existing:
        blueprint = read_blueprint(YamlFile.from_path(SAMPLES_DIR / f"{slug}.yaml"), SAMPLES_DIR)
        await apply_blueprint(runtime.database, blueprint)
        business = await get_business(runtime.database, slug)
        await import_now(runtime, business, load_upload(SAMPLES_DIR / f"{slug}.csv"), "Demo")
    await _update_tool_urls(runtime)
    async with runtime.database.transaction(None) as tx:
        owner = await get_or_create_user(tx, DEMO_OWNER_EMAIL)
        return await create_sign_in_link(tx, owner, runtime.settings.public_url, clock.now())


async def _update_tool_urls(runtime: Runtime) -> None:
    path = f"/samples/{SOFTWARE_COMPANY_SLUG}/tools"
    url = runtime.settings.public_url + path
    business = await get_business(runtime.database, SOFTWARE_COMPANY_SLUG)
    async with runtime.database.transaction(business.id) as tx:
        helpdesk = await load_helpdesk(tx)
        tools = (replace(tool, url=url) if tool.url.endswith(path) else tool for tool in helpdesk.tools)
        await save_helpdesk(tx, replace(helpdesk, tools=tuple(tools)))


def describe_sample_business(business: Business) -> dict[str, object]:
    """Returns what a sample business's website says about it."""
    profile = business.profile
    words = Wording(profile.name, {})
    services = []
    for service in business.services.values():
        duration, price = format_duration_and_price(business, words, [service])
        services.append(
            {
                "key": service.key,
                "name": service.name,
                "description": service.description or "",
                "duration": duration,
                "price": price,
                "timetable": format_timetable(business, service),
            }
        )
    return {
        "slug": business.slug,
        "name": profile.name,
        "address": profile.address or "",
        "phone": profile.phone or "",
        "hours": business.labels.week(business.hours),
        "services": services,
        "staff": [calendar.name for calendar in business.calendars if calendar.name],
    }
