"""`carre mcp`."""

from . import customers as served
from .ledger import LedgerUrl
from .models import Trace, set_tracing
from .options import DecimalMark, Sheet


def mcp(
    advisor_folder: served.OptionalAdvisor = None,
    customers: served.OptionalCustomers = None,
    ledger: LedgerUrl = None,
    trace: Trace = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Serve the retention tools to an MCP client, over standard input and output.

    It can record outcomes only when given --ledger.

    Example: carre mcp --advisor advisor --customers customers.csv
    """
    from ..mcp_server import create_server

    set_tracing(trace)
    toolkit = served.toolkit(
        advisor_folder, customers, ledger, sheet, decimal, records=bool(ledger)
    )
    create_server(toolkit).run("stdio", show_banner=False)
