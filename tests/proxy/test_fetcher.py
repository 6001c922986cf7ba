"""The fetcher's guard, limits and manners. Every name resolves to this machine, and only our own server is dialled."""

import asyncio
import gzip
import time
from contextlib import aclosing

import pytest

from citeproof_proxy.net.fetcher import Fetcher, Limits
from citeproof_proxy.net.guard import HostPolicy, Unavailable, is_public

LOOPBACK = HostPolicy(only=("localhost",))


async def to_loopback(host, port):
    return ["127.0.0.1"]


def fetcher(policy=LOOPBACK, resolver=to_loopback, **options):
    return aclosing(Fetcher(policy, "citeproof/test (me@example.org)", resolver=resolver, **options))


async def outcome(url, *arguments, **options):
    async with fetcher(*arguments, **options) as client:
        try:
            return (await client.get(url)).body
        except Unavailable as error:
            return error.cause


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 :: ::1 fe80::1%eth0 fc00::1
    fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::""".split(),
)
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_public_addresses(address):
    assert is_public(address)


async def test_a_name_that_resolves_to_a_private_address_is_not_dialled(web):
    web.serve("/", "secret")
    assert await outcome(f"http://news.test:{web.port}/", HostPolicy()) == "private_address"
    assert web.seen == []
    assert await outcome(f"http://news.test:{web.port}/", HostPolicy(allow=("news.test",))) == b"secret"


@pytest.mark.parametrize(
    ("policy", "cause"),
    [(HostPolicy(allow=("localhost",)), "private_address"), (LOOPBACK, "host_not_allowed")],
)
async def test_every_redirect_is_checked(web, policy, cause):
    web.serve("/secret", "secret")
    web.redirect("/second", f"http://inner.test:{web.port}/secret")
    assert await outcome(web.redirect("/first", "/second"), policy) == cause
    assert web.paths == ["/first", "/second"]


async def test_a_host_can_be_allowed_on_one_port_only(web):
    assert await outcome(web.serve("/", "x"), HostPolicy(allow=("localhost:1",))) == "private_address"


@pytest.mark.parametrize(
    "url", ["file:///etc/hostname", "ftp://localhost/", "localhost", "http://", "http://localhost:x/", ""]
)
async def test_only_web_addresses(url):
    assert await outcome(url) == "invalid_url"


async def test_archive_today_is_never_fetched(web):
    assert await outcome(f"http://archive.ph:{web.port}/x", HostPolicy(only=("archive.ph",))) == "archive_today"
    assert web.seen == []


def endless(pause):
    while True:
        yield b"x" * (1 if pause else 65536)
        time.sleep(pause)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ((200, gzip.compress(b"text"), {"content-encoding": "gzip"}), b"text"),
        ((200, gzip.compress(bytes(20_000_000)), {"content-encoding": "gzip"}), "too_large"),
        ((200, gzip.compress(bytes(range(256)) * 99)[:-30], {"content-encoding": "gzip"}), "unreadable"),
        ((200, b"x" * 100_001), "too_large"),
        (lambda _: endless(0), "too_large"),
        (lambda _: endless(0.05), "timeout"),
        ((200, b"half", {"content-length": "99"}), "unreachable"),
        ((302, "", {"location": "/"}), "redirect_loop"),
        ((410, ""), "not_found"),
        ((403, ""), "forbidden"),
        ((403, "", {"cf-mitigated": "challenge"}), "bot_wall"),
        ((500, ""), "http_error"),
    ],
    ids=range(12),
)
async def test_limits_and_failures(web, reply, expected):
    assert await outcome(web.serve("/", reply), limits=Limits(size=100_000, seconds=1.5)) == expected


async def test_it_says_who_it_is_and_sends_two_requests_at_a_time(web):
    running, levels = [], []

    def slow(_):
        running.append(1)
        levels.append(len(running))
        time.sleep(0.1)
        running.pop()
        return "ok"

    web.serve("/*", slow)
    async with fetcher() as client:
        await asyncio.gather(*(client.get(f"{web.url}/{number}") for number in range(6)))
    assert (len(levels), max(levels)) == (6, 2)
    assert web.seen[0].headers["user-agent"] == "citeproof/test (me@example.org)"


async def test_a_short_retry_after_is_waited_out(web):
    replies = [(429, "", {"retry-after": "1"}), "ok"]
    assert await outcome(web.serve("/", lambda _: replies.pop(0))) == b"ok"
    assert web.seen[1].time - web.seen[0].time >= 1


async def test_a_long_retry_after_keeps_us_from_the_whole_host(web):
    web.serve("/*", (429, "", {"retry-after": "600"}))
    async with fetcher() as client:
        for path in ("/a", "/b"):
            with pytest.raises(Unavailable, match="rate_limited"):
                await client.get(web.url + path)
    assert web.paths == ["/a"]


async def test_robots_txt_binds_unattended_runs(web):
    web.serve("/robots.txt", "User-agent: *\nDisallow: /private")
    assert await outcome(web.serve("/private", "x"), obey_robots=True) == "robots"
    assert await outcome(web.redirect("/moved", "/private"), obey_robots=True) == "robots"
    assert await outcome(web.serve("/open", "x"), obey_robots=True) == b"x"
    assert await outcome(web.url + "/private") == b"x"
