"""formbook serve"""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from cyclopts import Parameter

from formbook.cli.output import print_text
from formbook.cli.site.app import DEFAULT_DATA, Data
from formbook.site import boot
from formbook.site.address import Address
from formbook.site.mail_settings import PREFIX, mail_settings


def serve(
    *,
    demo: Annotated[bool, Parameter(show_default=False)] = False,
    data: Data = DEFAULT_DATA,
    host: str = "127.0.0.1",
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
        demo: Show three simulated clubs, in a folder that is thrown away afterwards.
        host: The address to listen on. 0.0.0.0 serves this machine's whole network.
        port: The port to listen on. 0 takes any free one.
        url: The site's public address, when a proxy serves it.
        trusted_proxy: The addresses or networks of proxies on other machines, with commas between.
            Their X-Forwarded-For says who is calling.
    """
    address = Address.bind(host, port, url, trusted_proxy)
    address.export_settings()
    os.environ["FORMBOOK_LOCAL_URL"] = address.local
    with ExitStack() as stack:
        if demo:
            # Made-up results must never reach a real database, nor real mail a throwaway one.
            for name in [name for name in os.environ if name.startswith(("DATABASE_URL", PREFIX))]:
                del os.environ[name]
            data = Path(stack.enter_context(TemporaryDirectory(prefix="formbook-demo-")))
        stack.enter_context(boot.site(data, create=True))
        from formbook.site import server

        base = next(iter(address.for_phones), address.local)
        advice = (
            _demo_advice(base)
            if demo
            else [
                f"Data:        {data.resolve()}",
                *_mail_advice(base, is_public=bool(address.public_url)),
                *_setup_advice(address.public_url or address.local),
            ]
        )
        ready = server.prepare(address)
        phones = [f"For phones:  {each}" for each in address.for_phones]
        if url and not (address.is_loopback or trusted_proxy):
            advice.append(
                "If the proxy is on another machine, give --trusted-proxy. "
                "Otherwise anyone's wrong passwords can lock an officer out."
            )
        print_text(
            "\n".join([f"Formbook is at {address.local}", *phones, *advice, "Stop it with Ctrl-C."])
        )
        server.run(ready)


def _mail_advice(base: str, *, is_public: bool) -> list[str]:
    mail = mail_settings(os.environ)
    if mail is None:
        return []
    warning = f"             Links in mail go to {base}. To open them from anywhere, give --url."
    return [f"Mail:        {mail.address}", *([] if is_public else [warning])]


def _setup_advice(base: str) -> list[str]:
    from formbook.site.clubs.keys import has_admin, invite

    if has_admin():
        return []
    return [
        "",
        "Open this one-time link to make the admin's account:",
        f"  {base}/invitation/{invite(None)}",
        "",
    ]


def _demo_advice(base: str) -> list[str]:
    from formbook.site.demo import build_demo

    demo = build_demo()
    return [
        "",
        f"This is a demo: the clubs are simulated, and nothing is kept. At {demo.club}:",
        f"  Member link: {base}/join/{demo.club.member_key}",
        f"  Officer:     {base}/sign-in  username {demo.username}  password {demo.password}",
        "",
    ]
