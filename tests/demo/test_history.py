from uuid import uuid4

import pytest
from msgspec.structs import replace

from deskbell.business_settings.business_file import read_blueprint
from deskbell.business_settings.service import apply_blueprint
from deskbell.demo.businesses import SAMPLE_BUSINESSES, SAMPLES_DIR
from deskbell.demo.history import create_history
from deskbell.infra import clock
from deskbell.infra.yaml_file import YamlFile
from deskbell.reports.schemas import resolve_period
from deskbell.reports.service import build_report
from deskbell.tenants.service import get_business
from deskbell.today.service import get_today_summary


@pytest.mark.parametrize("slug", SAMPLE_BUSINESSES)
async def test_the_scripted_visitors_get_through_each_samples_steps(runtime, travel, slug):
    travel("2027-03-10T15:00Z")
    sample = replace(
        read_blueprint(YamlFile.from_path(SAMPLES_DIR / f"{slug}.yaml"), SAMPLES_DIR),
        slug=f"demo-{uuid4().hex}",
    )
    business = await get_business(runtime.database, await apply_blueprint(runtime.database, sample))
    await create_history(runtime, business, now := clock.now())
    report = await build_report(runtime, business, resolve_period(now.date()))
    assert (report.chats, report.booking_funnel.started, report.booking_funnel.finished) == (8, 7, 5)
    async with runtime.database.transaction(business.id) as tx:
        today = await get_today_summary(tx, business, now)
    assert [each.visitor for each in today.escalated] == ["Lucy Hart"]
    assert "Grace Liu" in [each.name for each in today.new_leads]
