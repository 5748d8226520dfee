"""`carre mcp`."""

import getpass

from . import customers as served
from .ledger import LedgerUrl, ledger_to_read
from .models import Trace, set_tracing
from .options import OptionalSource, TableOptions, with_options


@with_options
def mcp(
    advisor_folder: served.OptionalAdvisor = None,
    customers: OptionalSource = None,
    ledger: LedgerUrl = None,
    staff: served.StaffName = None,
    trace: Trace = False,
    *,
    options: TableOptions,
) -> None:
    """Serve the retention tools to an MCP client, over standard input and output.

    `carre serve` has the same over HTTP, at /mcp.
    It always follows the ledger, and can record outcomes only when given --ledger.

    Example: carre mcp --advisor advisor --customers customers.csv
    """
    from ...engine.system import default_ledger
    from ...tools import RetentionToolkit
    from ..mcp_server import create_server

    set_tracing(trace)
    advisor, frame = served.load(advisor_folder, customers, options)
    if ledger:
        known = served.ledger_for(advisor, frame, ledger, is_practice=not customers)
    else:
        known = ledger_to_read(None, advisor.playbook)
    toolkit = RetentionToolkit(advisor=advisor, customers=frame, ledger=known, read_only=not ledger)

    def look_for_a_ledger() -> None:
        """A client may keep this server for days, and the first opt-out may come meanwhile."""
        if toolkit.desk.ledger is None and default_ledger().exists():
            toolkit.desk.ledger = ledger_to_read(None, advisor.playbook)

    server = create_server(toolkit, look_for_a_ledger, staff=staff or getpass.getuser())
    server.run("stdio", show_banner=False)
