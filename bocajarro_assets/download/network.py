"""The way to a host: its proxy, and the certificates that are trusted."""

import os
import re
import ssl
from functools import lru_cache
from importlib.util import find_spec
from ipaddress import ip_address
from urllib.request import getproxies, proxy_bypass

import certifi
import httpx

from bocajarro_assets.errors import UsageError

_HOST = re.compile(rb"[\w.:-]+")
_PORTS = range(1, 2**16)
_EXPIRED_OR_NOT_YET_VALID = (9, 10)
_WRONG_HOST = (62, 64)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"


def proxy_for(url: httpx.URL) -> httpx.Proxy | None:
    """As the usual variables say. A proxy's loopback is not ours, so that goes direct."""
    if is_loopback(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    proxies = getproxies()
    scheme = url.scheme if proxies.get(url.scheme) else "all"
    if not (value := proxies.get(scheme, "").strip()):
        return None
    variable = f"{scheme}_proxy"
    variable = variable if variable in os.environ else variable.upper()
    try:
        proxy = httpx.Proxy(value if "://" in value else f"http://{value}")
    except (ValueError, httpx.InvalidURL):
        proxy = None  # The library's message would show the password.
    if not (proxy and _HOST.fullmatch(proxy.url.raw_host) and (proxy.url.port or 1) in _PORTS):
        raise UsageError(
            f"{variable} is not a proxy's address. Write it as http://HOST:PORT, or unset it."
        )
    if proxy.url.scheme.startswith("socks") and not find_spec("socksio"):
        raise UsageError(f"{variable} is a SOCKS proxy: run `pip install socksio`, or unset it.")
    return proxy


def trusted_certificates() -> ssl.SSLContext:
    """The system's, or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`, and Mozilla's roots."""
    return _context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@lru_cache(maxsize=1)
def _context(*_variables: str | None) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # So an intermediate alone will do.
    return context


def certificate_trouble(host: str, error: ssl.SSLCertVerificationError) -> str:
    """The cause and its remedy."""
    if error.verify_code in _EXPIRED_OR_NOT_YET_VALID:
        remedy = "Check this machine's clock. If it is right, wait until the site renews it."
    elif error.verify_code in _WRONG_HOST:
        remedy = "Something else answers in its name: check the proxy, the DNS and the mirror."
    else:
        remedy = (
            "Either the site sends an incomplete certificate chain, or a proxy signs in its name. "
            "Get the issuer's certificate, and add it to the system's certificates or save it in "
            "a PEM file that SSL_CERT_FILE names."
        )
        if (named := os.environ.get("SSL_CERT_FILE")) and not os.access(named, os.R_OK):
            remedy += f" SSL_CERT_FILE is now {named}, which can't be read."
    cause = f"{error.reason}: {error.verify_message}"
    return f"The TLS certificate of {host} is not trusted ({cause}). {remedy}"
