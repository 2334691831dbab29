"""formbook serve"""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from cyclopts import Parameter

from formbook.cli import room as in_a_room
from formbook.cli.options import Switch
from formbook.cli.output import print_text
from formbook.cli.site.app import DEFAULT_DATA
from formbook.errors import InputError
from formbook.site import boot
from formbook.site.address import Address
from formbook.site.folder import room_folder
from formbook.site.mail_settings import PREFIX, mail_settings


def serve(
    *,
    room: Switch = False,
    demo: Switch = False,
    data: Annotated[Path | None, Parameter(metavar="DIR", env_var="FORMBOOK_DATA")] = None,
    backup_to: Annotated[
        Path | None, Parameter(metavar="DIR", env_var="FORMBOOK_BACKUP_TO")
    ] = None,
    host: str | None = None,
    port: int = 8000,
    url: str | None = None,
    trusted_proxy: Annotated[
        str, Parameter(metavar="ADDRESSES", env_var="FORMBOOK_TRUSTED_PROXY", show_default=False)
    ] = "",
) -> None:
    """Run the club site.

    The first start prints a link at which you set the site up. Set DATABASE_URL to use PostgreSQL,
    and FORMBOOK_MAIL_ADDRESS and its fellows to take results by email.

    Args:
        room: For the club's laptop. Serve the room's network, open the browser and show the QR
            code. Officers can sign in only on this machine.
        demo: Show three simulated clubs, in a folder that is thrown away afterwards.
        data: The site's data folder. The default is formbook-data, or with --room one among your
            own application data.
        backup_to: Keep the daily backups in this folder too, such as a synced one.
        host: The address to listen on. The default is 127.0.0.1, or with --room the whole network.
        port: The port to listen on. 0 takes any free one.
        url: The site's public address, when a proxy serves it.
        trusted_proxy: The addresses or networks of proxies on other machines, with commas between.
            Their X-Forwarded-For says who is calling.
    """
    if room:
        in_a_room.check_options(host, has_proxy=bool(url or trusted_proxy))
    host = (in_a_room.HOST if room else "127.0.0.1") if host is None else host
    data = data or (room_folder() if room else DEFAULT_DATA)
    backup_to = None if demo else backup_to and _second_folder(backup_to, data)
    address = Address.bind(host, port, url, trusted_proxy)
    address.export_settings()
    os.environ["FORMBOOK_LOCAL_URL"] = address.local
    os.environ["FORMBOOK_IN_A_ROOM"] = "yes" if room else ""
    os.environ["FORMBOOK_BACKUP_TO"] = str(backup_to or "")
    with ExitStack() as stack:
        if demo:
            # Made-up results must never reach a real database, nor real mail a throwaway one.
            for name in [name for name in os.environ if name.startswith(("DATABASE_URL", PREFIX))]:
                del os.environ[name]
            data = Path(stack.enter_context(TemporaryDirectory(prefix="formbook-demo-")))
        stack.enter_context(boot.site(data, create=True))
        from formbook.site import server

        base = next(iter(address.for_phones), address.local)
        set_up = None if demo else _set_up_link(address.public_url or address.local)
        lines = [
            f"Formbook is at {address.local}",
            *(f"For phones:  {each}" for each in address.for_phones),
            *(
                _demo_advice(base, address.local if room else base)
                if demo
                else _advice(data, backup_to, base, address, set_up)
            ),
            *(in_a_room.advice(address) if room else _network_advice(address, trusted_proxy)),
        ]
        ready = server.prepare(address)
        print_text("\n".join([*lines, "Stop it with Ctrl-C."]))
        if room:
            in_a_room.open_browser(set_up or f"{address.local}/desk")
        server.run(ready)


def _second_folder(folder: Path, data: Path) -> Path:
    folder = folder.expanduser().resolve()
    if folder.is_relative_to(data.resolve()):
        raise InputError(f"--backup-to needs a folder outside the data folder, {data.resolve()}.")
    # If its drive is unplugged the site must still start, and the desk says what is wrong.
    with suppress(OSError):
        folder.mkdir(mode=0o700)
    return folder


def _advice(
    data: Path, backup_to: Path | None, base: str, address: Address, set_up: str | None
) -> list[str]:
    lines = [f"Data:        {data.resolve()}"]
    if backup_to:
        fault = "" if backup_to.is_dir() else ", which is not there and can't be made"
        lines.append(f"Backups:     also in {backup_to}{fault}")
    if mail := mail_settings(os.environ):
        lines.append(f"Mail:        {mail.address}")
        if not address.public_url:
            lines.append(
                f"             Links in mail go to {base}. To open them from anywhere, give --url."
            )
    if set_up:
        lines += ["", "Open this one-time link to make the admin's account:", f"  {set_up}", ""]
    return lines


def _network_advice(address: Address, trusted_proxy: str) -> list[str]:
    if address.is_loopback:
        return []
    if not address.public_url:
        return ["Passwords cross this network unencrypted. With --room they stay on this machine."]
    if trusted_proxy:
        return []
    return [
        "If the proxy is on another machine, give --trusted-proxy. "
        "Otherwise anyone's wrong passwords can lock an officer out."
    ]


def _set_up_link(base: str) -> str | None:
    from formbook.site.clubs.keys import has_admin, invite

    return None if has_admin() else f"{base}/invitation/{invite(None)}"


def _demo_advice(base: str, for_officers: str) -> list[str]:
    from formbook.site.demo import build_demo

    demo = build_demo()
    account = f"username {demo.username}  password {demo.password}"
    return [
        "",
        f"This is a demo: the clubs are simulated, and nothing is kept. At {demo.club}:",
        f"  Member link: {base}/join/{demo.club.member_key}",
        f"  Officer:     {for_officers}/sign-in  {account}",
        "",
    ]
