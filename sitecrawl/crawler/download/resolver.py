"""Keeps a public site from sending us to a private address. Each address is checked as it is handed to the socket."""

from collections.abc import Iterable
from typing import Any

from scrapy.resolver import CachingHostnameResolver

from sitecrawl.network import environment_proxies
from sitecrawl.options import FetchOptions
from sitecrawl.web import ip_addresses
from sitecrawl.web.urls import absolute, host_of, is_public


class PrivateAddressGuard:
    """Refuses private addresses if the start URL has a public one, or always if `public_only`."""

    def __init__(self, start_host: str = "", proxies: Iterable[str] = (), *, public_only: bool = False) -> None:
        self.public_only = public_only
        self._start_host = start_host
        self._proxy_hosts = {host_of(url) for url in proxies if absolute(url)}
        self._is_on = True if public_only else None  # None until the start URL's address is known.
        self._refused_hosts: set[str] = set()

    def allows_address(self, host: str, address: str) -> bool:
        is_private = ip_addresses.is_private(address)
        if self._is_on is None and host == self._start_host:
            self._is_on = not is_private
        if self._is_on and is_private and host not in self._proxy_hosts:
            self._refused_hosts.add(host)
            return False
        return True

    def allows_url(self, url: str) -> bool:
        """Judges by the host's name alone, for requests through a proxy, where we never see the address."""
        is_on = self._is_on
        if is_on is None:
            is_on = is_public(f"//{self._start_host}")
        return not is_on or is_public(url)

    def has_refused(self, host: str) -> bool:
        return host in self._refused_hosts


# A global, because the reactor has one resolver for the whole process.
_guard = PrivateAddressGuard()


def install_guard(options: FetchOptions) -> None:
    global _guard
    start_host = host_of(options.url) if "://" in options.url else ""
    _guard = PrivateAddressGuard(start_host, proxies_for(options), public_only=options.public_only)


def current_guard() -> PrivateAddressGuard:
    return _guard


def proxies_for(options: FetchOptions) -> list[str]:
    return [options.proxy] if options.proxy else list(environment_proxies().values())


class GuardedResolver(CachingHostnameResolver):
    """Scrapy's resolver, less the addresses that the guard refuses."""

    def resolveHostName(self, resolutionReceiver: Any, hostName: str, *args: Any, **kwargs: Any) -> Any:  # noqa: N802, N803
        receiver: Any = _Receiver(resolutionReceiver, hostName)
        return super().resolveHostName(receiver, hostName, *args, **kwargs)


class _Receiver:
    def __init__(self, receiver: Any, host: str) -> None:
        self._receiver = receiver
        self._host = host

    def __getattr__(self, name: str) -> Any:
        return getattr(self._receiver, name)

    def addressResolved(self, address: Any) -> None:  # noqa: N802
        if _guard.allows_address(self._host, address.host):
            self._receiver.addressResolved(address)
