"""formbook site mail"""

import os
import sys
import traceback

from formbook.cli import TRY_LATER
from formbook.cli.console import complain
from formbook.cli.output import print_text
from formbook.cli.site.app import DEFAULT_DATA, Data, site
from formbook.errors import InputError
from formbook.site import boot
from formbook.site.mail_settings import AUTHSERV_ID


@site.command
def mail(
    *, authserv_id: str | None = None, address: str | None = None, data: Data = DEFAULT_DATA
) -> None:
    """Take one raw email message from standard input, as a mail server delivers it.

    It exits with 0 once the message is stored, and with 75 if the server should try again.
    Receipts are sent by formbook serve.

    Args:
        authserv_id: The name that your mail server gives itself in Authentication-Results.
            Without it, every sender is asked to confirm.
        address: The address that players write to, which must be in To or Cc for a sender to be
            proved. The default is RECIPIENT, which Postfix and Exim set.
    """
    if authserv_id:
        os.environ[AUTHSERV_ID] = authserv_id
    try:
        with boot.site(data, create=False):
            from formbook.site.mail.receiving import receive
            from formbook.site.mailbox.limits import LARGEST_MESSAGE

            raw = sys.stdin.buffer.read(LARGEST_MESSAGE + 1)
            # A server takes a pipe that closes early for a failure.
            while sys.stdin.buffer.read(1 << 20):
                pass
            outcome = receive(raw, recipient=address or os.environ.get("RECIPIENT", ""))
    except InputError as error:
        complain(str(error))
        sys.exit(TRY_LATER)
    except Exception:
        traceback.print_exc()
        sys.exit(TRY_LATER)
    print_text(str(outcome))
