"""The address at which other devices can reach this server."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil
from streamlit import config

_OWN_COMPUTER = ("localhost", "127.0.0.1", "::1")
_EVERYWHERE = ("0.0.0.0", "::")


def reachable_addresses(page: str) -> list[str]:
    """The page's address as others must type it, the likeliest first. Empty if they cannot."""
    url, listening = urlsplit(page), config.get_option("server.address") or _EVERYWHERE[0]
    if listening not in _EVERYWHERE:
        return [] if url.hostname in _OWN_COMPUTER else [page]
    if url.hostname not in (*_OWN_COMPUTER, *_EVERYWHERE, socket.gethostname().lower()):
        return [page]
    port = f":{url.port}" if url.port else ""
    return [url._replace(netloc=host + port).geturl() for host in _network_addresses()]


def _network_addresses() -> list[str]:
    """Home and campus networks go before 172.x, which is mostly containers."""
    states = psutil.net_if_stats()
    found = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    ]
    usable = (a for a in found if not (ip_address(a).is_loopback or ip_address(a).is_link_local))
    return sorted(usable, key=lambda address: (address.startswith("172."), address))
