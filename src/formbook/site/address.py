"""Where the site listens, and how a browser reaches it."""

import errno
import os
import socket
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from formbook.errors import InputError
from formbook.site.proxies import LOOPBACK, Network, parse_networks

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
# Phones are not on these bridges and tunnels.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale")


@dataclass(frozen=True)
class Address:
    listener: socket.socket
    # A proxy serves the site at this address, if there is one.
    public_url: str | None
    # Their word is taken about who is calling.
    trusted_proxies: list[Network]

    @classmethod
    def bind(cls, host: str, port: int, url: str | None, trusted_proxy: str = "") -> "Address":
        trusted = [*parse_networks(trusted_proxy), *(LOOPBACK if url else ())]
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
                raise InputError(
                    f'--url must be a whole site, such as https://ratings.example.org, not "{url}".'
                )
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = socket.create_server((host, port), family=family)
            return cls(listener, url and url.rstrip("/"), trusted)
        except (OSError, OverflowError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else error
            advice = "Try another --host or --port."
            if number == errno.EADDRINUSE:
                advice = (
                    f"If Formbook is running already, open http://127.0.0.1:{port}. "
                    "Otherwise try another --port."
                )
            raise InputError(f"Can't listen on {host}, port {port}: {cause}. {advice}") from None

    @property
    def is_loopback(self) -> bool:
        return ip_address(self.listener.getsockname()[0]).is_loopback

    @property
    def local(self) -> str:
        """The address for a browser on this machine."""
        bound = ip_address(self.listener.getsockname()[0])
        return (
            self._url("127.0.0.1" if bound.version == 4 else "::1")
            if bound.is_unspecified
            else self._url(str(bound))
        )

    @property
    def for_phones(self) -> list[str]:
        """The addresses at which phones may reach the site, the likeliest first."""
        bound = ip_address(self.listener.getsockname()[0])
        if self.public_url or bound.is_loopback:
            return [self.public_url] if self.public_url else []
        if not bound.is_unspecified:
            return [self.local]
        adapters = sorted(
            ifaddr.get_adapters(),
            key=lambda adapter: adapter.nice_name.lower().startswith(_VIRTUAL),
        )
        found = [
            ip_address(each.ip)
            for adapter in adapters
            for each in adapter.ips
            if isinstance(each.ip, str)
        ]
        return [self._url(str(ip)) for ip in found if not (ip.is_loopback or ip.is_link_local)]

    def export_settings(self) -> None:
        hosts = [*LOOPBACK_NAMES, urlsplit(self.local).netloc.rpartition(":")[0]]
        if self.public_url:
            hosts.append(urlsplit(self.public_url).hostname or "")
        elif not self.is_loopback:
            # On a room's network the machine has names that it doesn't know itself.
            hosts = ["*"]
        os.environ["FORMBOOK_HOSTS"] = " ".join(hosts)
        os.environ["FORMBOOK_URL"] = next(iter(self.for_phones), "")

    def _url(self, ip: str) -> str:
        return f"http://{f'[{ip}]' if ':' in ip else ip}:{self.listener.getsockname()[1]}"
