"""Has a model word prescriptions that have already been decided."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from os import PathLike

from ...catalog import NO_ACTION
from ...engine import Advisor, Prescription
from ...engine.tables import Record
from ...prompts import Prompt, load_prompt
from ..guard import Guard
from ..models.client import ModelClient
from .explaining import Writer

_QUEUED = 2_000


class ModelRewriter:
    """The chain's last step on its own. It changes the explanation, and nothing else.

    Args:
        advisor: The one that prescribed.
        client: The model.
        prompt: A built-in name or a file.
        verifier: The model that judges each sentence. By default, the writer.
        verify_prompt: The verifier's.
        concurrency: The most calls at once.
        expect: Is told how many explanations a table will need, before the first call.
        progress: Is told of each one that is done.
    """

    def __init__(
        self,
        advisor: Advisor,
        client: ModelClient,
        prompt: str | PathLike[str] = "explain",
        *,
        verifier: ModelClient | None = None,
        verify_prompt: str | PathLike[str] | Prompt = "verify",
        concurrency: int = 8,
        expect: Callable[[int], object] = int,
        progress: Callable[[int], object] = int,
    ) -> None:
        self._advisor, self._concurrency = advisor, concurrency
        guard = Guard(advisor.playbook, verifier or client, verify_prompt)
        self._writer = Writer(advisor.playbook, client, load_prompt(prompt, "explain"), guard)
        self._expect, self._progress = expect, progress

    def expect(self, offers: int) -> None:
        """Hear how many explanations are coming."""
        self._expect(offers)

    def reword(self, prescription: Prescription, record: Record) -> Prescription:
        """Give a prescription in the model's checked words. One with no offer costs no call."""
        if prescription.action == NO_ACTION:
            return prescription
        return self._writer.reword(prescription, self._advisor.profile(record))

    def reword_all(self, cases: Iterable[tuple[Prescription, Record]]) -> Iterator[Prescription]:
        """Do the same for many, several at a time."""
        waiting = iter(cases)
        with ThreadPoolExecutor(self._concurrency) as pool:
            while some := [*islice(waiting, _QUEUED)]:
                for worded in pool.map(lambda case: self.reword(*case), some):
                    self._progress(1)
                    yield worded
