from uuid import uuid4

import pytest
from msgspec.structs import replace

from deskbell.infra import clock
from deskbell.infra.yaml_file import YamlFile
from deskbell.overview.periods import period_of
from deskbell.overview.report import make_report
from deskbell.overview.today import look_at_today
from deskbell.setup.applying import apply_blueprint
from deskbell.setup.business_file import read_blueprint
from deskbell.setup.demo import FOLDER, SAMPLES
from deskbell.setup.demo_history import add_history
from deskbell.tenants.business import find_business


@pytest.mark.parametrize("slug", SAMPLES)
async def test_the_scripted_visitors_get_through_each_samples_steps(runtime, travel, slug):
    travel("2027-03-10T15:00Z")
    sample = replace(read_blueprint(YamlFile.at(FOLDER / f"{slug}.yaml"), FOLDER), slug=f"demo-{uuid4().hex}")
    business = await find_business(runtime.database, await apply_blueprint(runtime.database, sample))
    await add_history(runtime, business, now := clock.now())
    report = await make_report(runtime, business, period_of(now.date()))
    assert (report.chats, report.booking_funnel.started, report.booking_funnel.finished) == (8, 7, 5)
    async with runtime.database.transaction(business.id) as tx:
        today = await look_at_today(tx, business, now)
    assert [each.visitor for each in today.escalated] == ["Lucy Hart"]
    assert "Grace Liu" in [each.name for each in today.new_leads]
