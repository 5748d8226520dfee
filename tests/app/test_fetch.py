from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest

from carre.catalog.datasets import DATASETS


@pytest.fixture
def mirror(tmp_path):
    """Serve files on loopback under the data sets' own paths, and give the option that uses it."""
    root = tmp_path / "served"
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root))
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def serve(name, content):
        path = root / DATASETS[name].path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return f"--mirror=http://127.0.0.1:{server.server_port}"

    yield serve
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", ["telco", "attrition"])
def test_the_real_file_passes_its_checksum_and_is_kept(carre, mirror, public_data, name):
    content = (public_data / f"{name}.csv").read_bytes()
    assert carre("data", "fetch", name, mirror(name, content)).out == f"{name}.csv\n"
    assert Path(f"{name}.csv").read_bytes() == content

    carre("data", "fetch", name, mirror(name, b"gone"), "-o", "again.csv")
    assert Path("again.csv").read_bytes() == content

    Path("mine.csv").write_text("mine")
    carre("data", "fetch", name, mirror(name, content), "-o", "mine.csv", status=2)
    assert Path("mine.csv").read_text() == "mine"


def test_a_wrong_or_missing_file_is_refused_and_not_kept(carre, mirror):
    option = mirror("telco", b"not the data")
    assert "SHA256" in carre("data", "fetch", "telco", option, status=2).err
    assert "404" in carre("data", "fetch", "attrition", option, status=2).err
    assert not [*Path().glob("*.csv"), *Path(".carre").rglob("*.csv")]
