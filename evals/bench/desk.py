"""Times a running `carre serve` over HTTP, alone and under fifty members of staff."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from urllib.parse import urlsplit

from ...catalog import CarreError, sample_customers
from ...engine import Advisor, write_table
from .timing import Timing, median_seconds

_STAFF = 50
_ALONE = 200


class _Client:
    def __init__(self, link: str) -> None:
        url = urlsplit(link)
        self._connection = HTTPConnection(url.netloc, timeout=120)
        token = url.query.removeprefix("token=")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def __call__(self, path: str, **body: str) -> Any:
        sent = json.dumps(body).encode() if body else None
        self._connection.request("POST" if body else "GET", f"/api/{path}", sent, self._headers)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise CarreError(f"The server answered {path} with HTTP {response.status}.")
        return json.loads(answer)

    def close(self) -> None:
        self._connection.close()


def time_desk(rows: int) -> Iterator[Timing]:
    """Time cards, lists and chat turns. An error or a mixed-up conversation ends the benchmark."""
    book = sample_customers(rows, seed=4)
    ids = book["customerID"].sample(min(_ALONE, rows), random_state=0).tolist()
    timing = partial(Timing, job=f"Over HTTP, with {rows:,} customers loaded")
    with TemporaryDirectory() as folder, _serving(book, Path(folder)) as link:
        with closing(_Client(link)) as client:
            jobs = {
                "a card": lambda each: client(f"customers/{each}"),
                "a search of the call list": lambda each: client(f"customers?search={each[-4:]}"),
                "a chat turn": lambda each: client("chat", message=f"{each} wants to cancel"),
            }
            timings = [
                timing(method=name, seconds=median_seconds(job, ids)) for name, job in jobs.items()
            ]
        with ThreadPoolExecutor(_STAFF) as pool:
            calls = pool.map(partial(_take_a_call, link), ids[:_STAFF])
            seconds = median(each for call in calls for each in call)
    yield from timings
    yield timing(
        method=f"a chat turn, {_STAFF} staff at once (no error or mix-up)", seconds=seconds
    )


def _take_a_call(link: str, customer_id: str) -> list[float]:
    times = []
    with closing(_Client(link)) as client:
        for message in (f"{customer_id} wants to cancel", "why is she at risk", "what do i say"):
            start = perf_counter()
            answer = client("chat", message=message, conversation=customer_id)
            times.append(perf_counter() - start)
            if answer["customer_id"] != customer_id:
                raise CarreError(f"The conversation about {customer_id} was mixed up.")
    return times


@contextmanager
def _serving(book: Any, folder: Path) -> Iterator[str]:
    write_table(book, folder / "book.parquet")
    Advisor.fit(sample_customers(seed=1), "telco").save(folder)
    command = [sys.executable, "-m", "carre.app.cli", "serve", "--port", "0", "--advisor", folder]
    command += ["--customers", folder / "book.parquet", "--ledger", f"sqlite:///{folder}/ledger.db"]
    environment = {name: value for name, value in os.environ.items() if name != "CARRE_TOKEN"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().strip()
        finally:
            server.kill()
