"""A proxy that the operator has not named is reported in the log and by the doctor."""

import re
from ipaddress import ip_address, ip_network
from pathlib import Path

import httpx
import pytest
from msgspec.structs import replace
from structlog.testing import capture_logs

from deskbell.cli.doctor import _connect, check_contents
from deskbell.web.proxies import MIN_CHATS_FROM_PUBLIC_PROXY


async def reports(shop, peer, forwarded_for, chats=2, **named_since):
    """What the log and the doctor say after chats from `peer`, which is no named proxy."""
    transport = httpx.ASGITransport(shop.app, client=(peer, 40_000))
    headers = {"X-Forwarded-For": forwarded_for} if forwarded_for else {}
    async with httpx.AsyncClient(transport=transport, base_url="http://desk", headers=headers) as http:
        with capture_logs() as logs:
            assert (await http.get("/readyz")).is_success
            for _ in range(chats):
                assert (await http.post(f"{shop.base}/conversations", json={})).is_success
    async with _connect(shop.runtime.database.url) as sql:
        settings = replace(shop.runtime.settings, **named_since)
        findings = [each async for each in check_contents(settings, sql) if peer in each.text]
    return [each for each in logs if each["event"] == "unnamed proxy"], findings


async def test_it_is_logged_once_and_is_a_fault_until_it_is_named(shop, configure):
    configure(rate_limits="on")
    (logged,), (found,) = await reports(shop, "10.1.2.3", "198.51.100.7")
    assert ("10.1.2.3" in logged["problem"], "198.51" in str(logged)) == (True, False)
    assert (found.level, "DESKBELL_TRUSTED_PROXIES" in found.remedy) == ("FAULT", True)
    assert await reports(shop, "10.1.2.3", "", chats=0, trusted_proxies="127.0.0.1, 10.1.0.0/16") == ([], [])


async def test_it_is_reported_again_the_next_day(shop, configure, travel):
    configure(rate_limits="on")
    for moment in ("2027-03-08T08:00Z", "2027-03-09T08:01Z"):
        travel(moment)
        (_,), (_,) = await reports(shop, "10.1.2.4", "198.51.100.7")


async def test_a_proxy_that_hides_its_visitors_is_told_the_header(shop, configure):
    configure(rate_limits="on", public_url="https://desk.example.com")
    assert await reports(shop, "10.1.2.3", "", chats=0) == ([], [])
    (_,), (found,) = await reports(shop, "10.1.2.3", "")
    assert "send X-Forwarded-For" in found.remedy


async def test_a_public_address_takes_many_chats_and_is_only_a_note(shop, configure):
    configure(rate_limits="on")
    cdn, chain = "104.16.0.1", "198.51.100.7, 104.16.0.1"
    assert await reports(shop, cdn, chain, MIN_CHATS_FROM_PUBLIC_PROXY - 1) == ([], [])
    (_,), (found,) = await reports(shop, cdn, chain, 1)
    assert found.level == "note"


@pytest.mark.parametrize(("peer", "forwarded_for"), [("10.1.2.3", "10.1.2.3"), ("104.16.0.1", "")])
async def test_a_visitors_own_address_is_no_proxy(shop, configure, peer, forwarded_for):
    configure(rate_limits="on", public_url="https://desk.example.com")
    assert await reports(shop, peer, forwarded_for) == ([], [])


@pytest.mark.parametrize("gateway", ["172.18.0.1", "192.168.65.1", "10.89.0.1", "127.0.0.1", "fd00::1"])
def test_the_compose_file_names_any_container_network_and_publishes_on_loopback_alone(gateway):
    compose = (Path(__file__).parents[2] / "docker-compose.yml").read_text()
    named = re.search(r"TRUSTED_PROXIES:-(.+)}", compose)[1].split(",")
    assert any(ip_address(gateway) in ip_network(each) for each in named)
    assert re.findall(r"- (\S*)8000:8000", compose) == ["127.0.0.1:"]
