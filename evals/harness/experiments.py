"""A suite whose cases are experiments, each with findings of its own."""

from collections.abc import Callable, Mapping
from typing import Any

from ..report import Findings
from .nouns import Attempt, Case, Grade
from .running import Suite, fingerprint


class Experiments(Suite):
    """Runs experiments in turn, and puts their findings one after another.

    Args:
        name: The suite's.
        work: Each experiment by its name.
        data: Whatever they run on, for its fingerprint.
        is_synthetic: Whether that is made up.
        settings: All else that could change the findings.
    """

    stops_at_an_error = True

    def __init__(
        self,
        name: str,
        work: Mapping[str, Callable[[], Findings]],
        data: Any,
        *,
        is_synthetic: bool,
        **settings: Any,
    ) -> None:
        self.name, self.settings, self.is_synthetic = name, settings, is_synthetic
        self.cases = [Case(each, name, fingerprint(data)) for each in work]
        self._work = work
        self._found: dict[str, Findings] = {}

    def attempt(self, case: Case) -> Grade:
        """Run one."""
        self._found[case.id] = self._work[case.id]()
        return Grade(details=self._found[case.id].metrics)

    def summarise(self, records: list[Attempt]) -> Findings:
        """Join their findings."""
        return Findings.joined([self._found[each.case] for each in records])
