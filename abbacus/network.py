"""The socket that `serve` listens on, and the names under which others reach it."""

import errno
import ipaddress
import socket
from contextlib import suppress

import ifaddr

from corpora.verse import InputError

_ALL = ("0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OverflowError:
        raise InputError(f"{port} is no port: choose a number up to 65535.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use, perhaps by Abbacus itself: choose another with --port.") from None
        cause = (error.strerror or "the name is unknown").partition(" (while attempting")[0].rstrip(".")
        raise InputError(f"Abbacus cannot listen on {host}, port {port}: {cause}.") from None


def is_local(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def names(host: str) -> list[str]:
    """How the host appears in URLs, the best for a classroom first."""
    if host not in _ALL:
        return [f"[{host}]" if ":" in host else host]
    machine = socket.gethostname()
    return [*_own_addresses(), machine, f"{machine}.local"]


def _own_addresses() -> list[str]:
    """This computer's IPv4 addresses, read from its interfaces; no packet is sent."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [ip for ip in found if not ipaddress.ip_address(ip).is_loopback and not ip.startswith("169.254.")]
    # Containers and virtual machines mostly take 172.x, which a classroom cannot reach.
    return sorted(usable, key=lambda ip: ip.startswith("172."))
