"""Keeps the fetcher off private networks.

The check is made on the address that is dialled, at the moment of dialling. So no redirect, odd spelling of an address
or second DNS answer gets around it.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpcore
import httpx

Resolver = Callable[[str, int], Awaitable[list[str]]]
_NAT64 = ip_network("64:ff9b::/96")
_CONNECT_TIMEOUT = 6.0  # for each address of a host


class Unavailable(Exception):
    """A page cannot be had. `cause` is a key of CAUSES."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause, status)
        self.cause = cause
        self.status = status


@dataclass(frozen=True)
class HostPolicy:
    """Each entry is a host name or address, with or without a port."""

    allow: tuple[str, ...] = ()  # may be private
    only: tuple[str, ...] = ()  # may be private, and no other host may be called

    def permits(self, host: str, port: int | None) -> bool:
        return not self.only or _listed(host, port, self.only)

    def trusts(self, host: str, port: int | None) -> bool:
        return _listed(host, port, self.allow + self.only)


def port_of(url: httpx.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def is_public(text: str) -> bool:
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address):
        inner = (
            IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        )
        if inner is None and (address.is_site_local or address.is_reserved):
            return False
        address = inner or address
    return address.is_global and not address.is_multicast


async def resolve(host: str, port: int) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(info[4][0]) for info in found))


class GuardedTransport(httpx.AsyncHTTPTransport):
    def __init__(self, policy: HostPolicy, resolver: Resolver = resolve) -> None:
        # httpx has no parameter for a network backend, so its pool is made here instead.
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=httpx.create_ssl_context(),
            max_connections=100,
            keepalive_expiry=5,
            network_backend=_Dialler(policy, resolver),
        )


class _Dialler(httpcore.AsyncNetworkBackend):
    def __init__(self, policy: HostPolicy, resolver: Resolver) -> None:
        self._policy = policy
        self._resolver = resolver
        self._backend = httpcore.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,  # noqa: ASYNC109
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        try:
            addresses = await self._resolver(host, port)
        except (OSError, UnicodeError):
            raise Unavailable("unreachable") from None
        if not self._policy.trusts(host, port) and not all(map(is_public, addresses)):
            raise Unavailable("private_address")
        for address in sorted(addresses, key=lambda each: ":" in each)[:4]:  # IPv4 first: IPv6 is more often broken
            try:
                return await self._backend.connect_tcp(address, port, _CONNECT_TIMEOUT, local_address, socket_options)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        raise Unavailable("unreachable")


def _listed(host: str, port: int | None, entries: tuple[str, ...]) -> bool:
    host = host.lower().rstrip(".")
    return not {host, f"[{host}]", f"{host}:{port}", f"[{host}]:{port}"}.isdisjoint(entries)
