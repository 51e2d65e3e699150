"""Connections go only to servers that these tests start. Every other address meets the rule as a function."""

import asyncio
import gzip
import socket
import ssl
from datetime import UTC, datetime
from ipaddress import IPv6Address, ip_address, ip_network

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given
from hypothesis import strategies as st

from deskbell.infra.errors import BadInput, TooLarge, Unavailable
from deskbell.web.safe_client import SafeHttpClient, is_allowed_address, parse_http_url
from tests.support.loopback import Reply, redirect, serving

ALLOWING = SafeHttpClient("127.0.0.1")
GZIP = {"Content-Encoding": "gzip"}
PRIVATE_IPV4 = (
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12 "
    "192.0.0.0/24 192.168.0.0/16 198.18.0.0/15 224.0.0.0/4 240.0.0.0/4"
)
PRIVATE_IPV6 = "::/96 64:ff9b:1::/48 2001::/32 fc00::/7 fe80::/10 fec0::/10 ff00::/8"


def addresses_in(networks):
    return st.one_of(st.ip_addresses(network=network) for network in networks.split())


def in_every_wrapping(address):
    six_to_four = IPv6Address(0x2002 << 112 | int(address) << 80)
    return [address, ip_address(f"::ffff:{address}"), ip_address(f"64:ff9b::{address}"), six_to_four]


@pytest.fixture
async def server():
    async with serving() as server:
        server.pages["/"] = "Hello"
        yield server


@given(addresses_in(PRIVATE_IPV4), addresses_in(PRIVATE_IPV6))
def test_the_rule_refuses_private_addresses_however_they_are_wrapped(ipv4, ipv6):
    assert not any(map(is_allowed_address, [*in_every_wrapping(ipv4), ipv6]))


@given(addresses_in("8.0.0.0/8 93.0.0.0/8"), addresses_in("2600::/12 2a00::/12"))
def test_the_rule_accepts_public_addresses(ipv4, ipv6):
    assert all(map(is_allowed_address, [*in_every_wrapping(ipv4), ipv6]))


def test_the_rule_accepts_an_allowed_range_and_nothing_beside_it():
    allowed = [ip_network("10.1.0.0/16"), ip_network("fd00::/64")]
    addresses = ["10.1.2.3", "fd00::1", "10.2.0.0", "fd00:0:0:1::1"]
    assert [is_allowed_address(ip_address(each), allowed) for each in addresses] == [True, True, False, False]


@pytest.mark.parametrize(
    "url",
    [
        "example.com",
        "file:///notes.txt",
        "ftp://example.com",
        "http://",
        "http://a:0",
        "http://a:99999",
        "http://a:b",
    ],
)
def test_only_web_addresses_are_accepted(url):
    with pytest.raises(BadInput, match="not a web address"):
        parse_http_url(url)


def test_a_mistyped_range_names_the_setting():
    with pytest.raises(BadInput, match="DESKBELL_ALLOWED_NETWORKS: 'office'"):
        SafeHttpClient("10.0.0.0/8, office")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
async def test_loopback_is_refused_without_connecting(server, host):
    with pytest.raises(BadInput, match="private address"):
        await SafeHttpClient().fetch(server.url.replace("127.0.0.1", host))
    assert server.connections == 0


async def test_a_redirect_to_a_private_address_is_refused(server):
    async with serving("127.0.0.2") as private:
        server.pages["/away"] = redirect(private.url)
        with pytest.raises(BadInput, match="private address"):
            await ALLOWING.fetch(f"{server.url}/away")
        assert private.connections == 0


async def test_a_name_is_looked_up_once_and_only_its_checked_address_is_called(server, monkeypatch):
    lookups = []

    async def resolve(name, *_, **__):
        lookups.append(name)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", resolve)
    url = server.url.replace("127.0.0.1", "salon.test")
    assert (await ALLOWING.fetch(url)).body == b"Hello"
    assert lookups == ["salon.test"]
    assert server.headers[0]["host"] == url.removeprefix("http://")


async def test_secrets_follow_redirects_on_the_first_server_only(server):
    async with serving() as other:
        server.pages |= {"/a": redirect("/b"), "/b": redirect(f"{other.url}/c")}
        url = server.url.replace("//", "//ana:secret@")
        fetched = await ALLOWING.fetch(f"{url}/a", headers={"X-Key": "secret"})
    assert (fetched.url, fetched.status) == (f"{other.url}/c", 404)
    assert {"x-key", "authorization"} <= server.headers[1].keys()
    assert not {"x-key", "authorization"} & other.headers[0].keys()


async def test_a_post_is_not_redirected(server):
    server.pages["/hook"] = redirect("/")
    assert (await ALLOWING.fetch(f"{server.url}/hook", method="POST", content=b"{}")).status == 302
    assert server.paths == ["/hook"]


async def test_a_packed_answer_is_unpacked_up_to_the_cap(server):
    server.pages["/"] = Reply(gzip.compress(bytes(1_000)), headers=GZIP)
    assert (await ALLOWING.fetch(server.url, max_bytes=1_000)).body == bytes(1_000)


@pytest.mark.parametrize("reply", [Reply(bytes(1_001)), Reply(gzip.compress(bytes(500_000)), headers=GZIP)])
async def test_size_is_capped_after_unpacking(server, reply):
    server.pages["/"] = reply
    with pytest.raises(TooLarge, match="more than 1,000 bytes"):
        await ALLOWING.fetch(server.url, max_bytes=1_000)


async def test_time_is_capped_even_while_bytes_arrive(server):
    server.pages["/"] = Reply(drips=True)
    with pytest.raises(Unavailable, match=r"within 0\.2 seconds"):
        await ALLOWING.fetch(server.url, seconds=0.2)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (redirect("/"), "redirects more than 5 times"),
        (Reply("Hel", headers={"Content-Length": 5}), "could not be read"),
        (Reply("Hello", headers=GZIP), "could not be read"),
        (Reply(gzip.compress(b"Hello")[:-4], headers=GZIP), "broke off"),
        (Reply("Hello", headers={"Content-Encoding": "br"}), "not asked for"),
    ],
)
async def test_a_broken_answer_is_never_passed_on(server, reply, cause):
    server.pages["/"] = reply
    with pytest.raises(Unavailable, match=cause):
        await ALLOWING.fetch(server.url)


def write_certificate(file, host):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    years = [datetime(year, 1, 1, tzinfo=UTC) for year in (2020, 2100)]
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *years)
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(private + certificate.sign(key, hashes.SHA256()).public_bytes(pem))


async def test_a_certificate_must_be_trusted_and_match_the_name(tmp_path, monkeypatch):
    write_certificate(pem := tmp_path / "localhost.pem", "localhost")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    async with serving(tls=tls) as server:
        by_name = server.url.replace("127.0.0.1", "localhost")
        with pytest.raises(Unavailable, match="certificate"):
            await ALLOWING.fetch(by_name)
        monkeypatch.setattr(
            "deskbell.web.safe_client._ssl_context", lambda: ssl.create_default_context(cafile=pem)
        )
        assert (await ALLOWING.fetch(by_name)).status == 404
        with pytest.raises(Unavailable, match="mismatch"):
            await ALLOWING.fetch(server.url)
