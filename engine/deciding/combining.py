"""What several changes do together. What-ifs and bundles both come here."""

import math
from collections.abc import Iterable

from ..risk import Floats


def drop_together(risk: Floats, modelled: Floats, assumed: Iterable[float]) -> Floats:
    """Give the fall in risk, from the risk after the modelled changes and the others' shares.

    Each assumed effect removes its share of the risk that is left.
    """
    kept = math.prod(1 - share for share in assumed)
    return risk - modelled + modelled * (1 - kept)
