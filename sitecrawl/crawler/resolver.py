"""A public site cannot steer us inward. Addresses are judged as they are handed to the socket, so no name can lie."""

from typing import Any

from scrapy.resolver import CachingHostnameResolver

from sitecrawl.web import addresses


class Guard:
    """One for the process, as the reactor's resolver is."""

    def __init__(self) -> None:
        self.is_on: bool | None = None
        """None until the start URL's own address has shown whether the site is public."""
        self.start_host = ""
        self.trusted_hosts: set[str] = set()
        self.refused_hosts: set[str] = set()

    def allows(self, host: str, address: str) -> bool:
        is_inward = addresses.is_inward(address)
        if self.is_on is None and host == self.start_host:
            self.is_on = not is_inward
        if self.is_on and is_inward and host not in self.trusted_hosts:
            self.refused_hosts.add(host)
            return False
        return True


guard = Guard()


class GuardedResolver(CachingHostnameResolver):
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
        if guard.allows(self._host, address.host):
            self._receiver.addressResolved(address)
