"""Which callers share a count of wrong passwords."""

from ipaddress import ip_network

from django.http import HttpRequest


def counted_address(request: HttpRequest) -> str | None:
    """Return the caller's address. One IPv6 caller has a whole /64, so that counts as one."""
    address: str | None = request.META.get("REMOTE_ADDR")
    if address and ":" in address:
        return str(ip_network((address.partition("%")[0], 64), strict=False).network_address)
    return address
