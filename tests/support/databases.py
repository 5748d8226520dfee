"""An empty ledger database of each kind."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from uuid import uuid4

import pytest


@pytest.fixture(scope="session")
def postgres():
    """Start a private PostgreSQL on a Unix socket, and give a function that makes a database."""
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    assert initdb, "These tests need PostgreSQL to be installed."
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        def create():
            name = f"carre_{uuid4().hex}"
            run("createdb", "-h", folder, "-U", "carre", name)
            return f"postgresql://carre@/{name}?host={folder}"

        run("initdb", "-D", "data", "-U", "carre", "-A", "trust", "-E", "UTF8", "--no-locale")
        run("pg_ctl", "-D", "data", "-w", "-o", f"-k {folder} -c listen_addresses=''", "start")
        yield create
        run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.real)])
def ledger_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/new/ledger.db"
    return request.getfixturevalue("postgres")()
