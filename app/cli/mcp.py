"""`carre mcp`."""

from . import customers as served
from .models import Trace, set_tracing
from .options import DecimalMark, Sheet


def mcp(
    advisor_folder: served.OptionalAdvisor = None,
    customers: served.OptionalCustomers = None,
    trace: Trace = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Serve the retention tools to an MCP client, over standard input and output.

    Example: carre mcp --advisor advisor --customers customers.csv
    """
    from ...tools import RetentionToolkit
    from ..mcp_server import create_server

    set_tracing(trace)
    advisor, frame = served.load(advisor_folder, customers, sheet, decimal)
    create_server(RetentionToolkit(advisor=advisor, customers=frame)).run(
        "stdio", show_banner=False
    )
