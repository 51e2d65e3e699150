import json

import pytest

from deskbell.business_settings.service import dump_business_file
from deskbell.infra.errors import BadInput
from deskbell.tenants.queries import begin_settings_change
from tests.support.shop import checked

OVERLAPPING = ["09:00-13:00", "12:00-17:00"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"hours": {"mon": OVERLAPPING}}, "on Monday, 09:00-13:00 overlaps 12:00-17:00"),
        (
            {"hours": {"sun": ["22:00-03:00"], "mon": ["02:00-09:00"]}},
            "overlaps the night before, 22:00-03:00",
        ),
        ({"overrides": {"2030-01-01": OVERLAPPING}}, "on 2030-01-01, 09:00-13:00 overlaps"),
        ({"staff": [{"key": "ana", "name": "Ana", "hours": {"fri": OVERLAPPING}}]}, "on Friday"),
        (
            {
                "services": [
                    {"key": key, "name": name, "minutes": 5} for key, name in [("a", "Cut"), ("b", "CUT")]
                ]
            },
            "already a service called “CUT”",
        ),
    ],
)
async def test_they_are_refused_by_the_api_and_in_a_file(shop, settings, cause):
    response = await shop.admin("PATCH", "settings", settings)
    assert response.status_code == 422 and cause in response.json()["detail"]
    with pytest.raises(BadInput, match=f"shop.yaml, line 1: .*{cause}"):
        await shop.change(**settings)


async def test_periods_may_touch(shop):
    await shop.change(hours={"mon-sun": ["02:00-12:00", "12:00-02:00"]})
    assert len((await shop.business()).hours.days[0]) == 2


async def test_those_already_stored_still_load_and_hold_up_no_other_change(shop):
    async with shop.transaction() as tx:
        await begin_settings_change(tx)
        await tx.sql.execute("""UPDATE services SET service = service || '{"name": "Haircut"}'""")
        hours = json.dumps({"hours": {"mon-sun": OVERLAPPING}})
        await tx.sql.execute(f"UPDATE profiles SET profile = profile || '{hours}'")
        exported = await dump_business_file(tx)
    await shop.change(**exported)
    checked(await shop.admin("PATCH", "settings/services/cut", {"minutes": 45}))
    third = await shop.admin("POST", "settings/services", {"name": "Haircut", "minutes": 5})
    assert third.status_code == 422
