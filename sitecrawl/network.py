"""What this machine adds to any connection that we make: a proxy, and the authorities that we trust."""

import ssl
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi


def root_files(ca_file: Path | None) -> list[str]:
    """The certificate files to trust besides the system's, which OpenSSL does not find on Windows or most Macs."""
    return [certifi.where(), *([str(ca_file)] if ca_file else [])]


def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context()
    for path in root_files(ca_file):
        context.load_verify_locations(path)
    return context


def environment_proxies() -> dict[str, str]:
    """The proxy for http and for https, where there is one. all_proxy stands in for either, as it does for curl."""
    named = getproxies()
    found = {scheme: named.get(scheme) or named.get("all") for scheme in ("http", "https")}
    return {scheme: proxy_url(url) for scheme, url in found.items() if url}


def proxy_url(text: str) -> str:
    """With a scheme, and with its login escaped: a password may hold `[` or `/`, which URL parsers trip over."""
    scheme, _, rest = (text if "://" in text else f"http://{text}").partition("://")
    login, at, address = rest.rpartition("@")
    return f"{scheme}://{quote(login, safe=':%', errors='surrogateescape')}{at}{address}"


def proxy_for(url: str, proxies: dict[str, str]) -> str | None:
    """One of `proxies`, unless no_proxy names the host."""
    parts = urlsplit(url)
    is_bypassed = proxy_bypass(parts.netloc) or proxy_bypass(parts.hostname or "")
    return None if is_bypassed else proxies.get(parts.scheme)
