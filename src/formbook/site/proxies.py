"""Finding who is calling, behind the proxies that the operator trusts."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from formbook.errors import InputError

_PEERS_REMEMBERED = 1024

Network = IPv4Network | IPv6Network
LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))


def parse_networks(text: str) -> list[Network]:
    """Read addresses and networks, separated by commas or spaces."""
    networks = []
    for word in text.replace(",", " ").split():
        try:
            network = ip_network(word, strict=False)
        except ValueError:
            raise InputError(
                f'--trusted-proxy takes an address or a network, such as 10.0.0.0/24, not "{word}".'
            ) from None
        if not network.prefixlen:
            raise InputError(
                f"--trusted-proxy {word} would let any caller choose their address. "
                "Give the proxy's own address or network."
            )
        networks.append(network)
    return networks


def client_address(peer: str, forwarded_for: str, trusted: Sequence[Network]) -> str:
    """Follow X-Forwarded-For from its end, for as long as a trusted proxy wrote it."""
    client = _parse_address(peer)
    for hop in reversed(forwarded_for.split(",")):
        is_proxy = client and any(client in network for network in trusted)
        if not (is_proxy and (earlier := _parse_address(hop))):
            break
        client = earlier
    return str(client or peer)


def behind_proxies(application: WSGIApplication, trusted: Sequence[Network]) -> WSGIApplication:
    """Set REMOTE_ADDR to the caller's. Waitress can trust only one address, or else everyone."""

    # Most requests have no such header, and come from a few addresses.
    direct = lru_cache(_PEERS_REMEMBERED)(lambda peer: client_address(peer, "", trusted))

    def with_client_address(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        peer, hops = environ["REMOTE_ADDR"], environ.pop("HTTP_X_FORWARDED_FOR", "")
        environ["REMOTE_ADDR"] = client_address(peer, hops, trusted) if hops else direct(peer)
        return application(environ, start)

    return with_client_address


def _parse_address(text: str) -> IPv4Address | IPv6Address | None:
    # Some proxies add the port, as in 192.0.2.1:4711 or [2001:db8::1]:4711.
    text = text.strip().removeprefix("[").partition("]")[0]
    try:
        address = ip_address(text.partition(":")[0] if text.count(":") == 1 else text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
