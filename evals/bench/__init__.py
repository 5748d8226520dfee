"""Times carre beside the obvious ways of doing the same work, in one run on one machine."""

from .campaign import time_campaign
from .chain import time_chain
from .desk import time_desk
from .files import time_files
from .kinds import time_kinds
from .ledger import time_ledger
from .prescribing import time_prescribing
from .recourse import time_recourse
from .snapshots import time_snapshots
from .timing import Timing, machine

BENCHMARKS = {
    "prescribing": time_prescribing,
    "files": time_files,
    "kinds": time_kinds,
    "recourse": time_recourse,
    "campaign": time_campaign,
    "chain": time_chain,
    "desk": time_desk,
    "ledger": time_ledger,
    "snapshots": time_snapshots,
}
"""Each takes a number of rows and yields timings."""

__all__ = ["BENCHMARKS", "Timing", "machine"]
