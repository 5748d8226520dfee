import ast
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDERS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]


def test_the_wheel_holds_every_source_file_and_runs_the_demo():
    for folder in FOLDERS.values():
        shutil.copytree(ROOT / folder, f"source/{folder}", ignore=shutil.ignore_patterns("__py*"))
    sources = {
        f"carre/{path.relative_to('source').as_posix()}"
        for path in Path("source").rglob("*")
        if path.is_file()
    }
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, "source")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", "dist", "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(Path("dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("carre/")} == sources
        wheel.extractall("site")

    program = "import carre.app.cli as cli; print(cli.__file__); cli.main(['demo'])"
    environment = os.environ | {"PYTHONPATH": str(Path("site").resolve())}
    out = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert out.startswith(environment["PYTHONPATH"])
    assert "Expected net value" in out

    Path("host.py").write_text(
        "from carre.engine import Advisor\n\nname: int = Advisor.load('a').fingerprint\n"
    )
    Path("pyrightconfig.json").write_text('{"include": ["host.py"], "extraPaths": ["site"]}')
    checked = subprocess.run([sys.executable, "-m", "pyright"], capture_output=True, text=True)
    assert '"str" is not assignable' in checked.stdout
    assert "1 error" in checked.stdout


def test_no_telco_column_is_named_outside_the_catalog(playbook):
    names = [column.name for column in playbook.columns if column.name[0].isupper()]
    for folder in set(FOLDERS.values()) - {"catalog", "evals"}:
        for path in (ROOT / folder).rglob("*.py"):
            assert not [name for name in names if f'"{name}"' in path.read_text()], path


def imports_of(path):
    package = ".".join(["carre", *path.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), package)


def test_the_engines_folders_are_used_only_by_their_public_names():
    # It imports torch, so its folder cannot re-export it.
    public = {"carre.engine.risk.network.training"}
    for path in (path for folder in FOLDERS.values() for path in (ROOT / folder).rglob("*.py")):
        for module in {*imports_of(path)} - public:
            parts = module.split(".")
            if parts[:2] == ["carre", "engine"] and len(parts) > 3:
                assert path.is_relative_to(ROOT / "engine" / parts[2]), (path, module)
