"""The package as users get it: built and installed away from the checkout, with no Node on PATH."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.serving import serving

ROOT = Path(__file__).parent.parent
PROJECT = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
OLDEST = int(re.search(r'requires-python = ">=3\.(\d+)"', PROJECT)[1])
BUNDLE = {"static/widget.js", "static/widget.css"}

MAIN_JOB = """
import importlib.resources, pathlib, sys

from var_widget import RashomonSet, VARWidget
from var_widget.datasets import make_loans

assert not {"sklearn", "matplotlib", "treefarms"} & set(sys.modules)
package = importlib.resources.files("var_widget")
assert package.is_relative_to(sys.prefix) and (package / "py.typed").is_file()

X, y = make_loans(1000)
train, test = (X[:700], y[:700]), (X[700:], y[700:])
rs = RashomonSet.fit(*train, test=test, depth_budget=3, rashomon_bound_adder=0.04)
w = VARWidget(rs)
accuracy = {i: (rs[i].predict(test[0]) == test[1]).mean() for i in rs.index.tolist()}
low = sorted(accuracy.values())[len(rs) // 2] + 0.001
w.select_box(x=(low, None))
assert 0 < len(w.selected) < len(rs)
assert w.selected.tolist() == [i for i, score in accuracy.items() if score >= low]
assert "Plot of models" in w.get_state()["_esm"]
w.to_html("page.html")
assert "Plot of models" in pathlib.Path("page.html").read_text(encoding="utf-8")
w.selection.to_csv("metrics.csv")
assert len(RashomonSet(w.selection.assign(kind="tree", rate="1e-3"))) == len(w.selected)
assert "CASE" in rs[0].to_sql(dialect="mysql")
print(rs.report.settings.loc["engine", "value"])
"""

# What Colab has installed. Replacing any of these would break its front end or its own packages.
COLAB = "ipywidgets==7.7.1 traitlets==5.7.1 ipython==7.34.0 ipykernel==6.17.1 pandas==2.2.2 sqlglot==25.20.2"

IN_A_KERNEL = """
from jupyter_client.manager import run_kernel
import sys

messages = []
with run_kernel() as client:
    reply = client.execute_interactive(sys.argv[1], output_hook=messages.append, timeout=300)
assert reply["content"]["status"] == "ok", reply["content"]
for kind in ("comm_open", "comm_msg"):
    assert any(each["buffers"] for each in messages if each["msg_type"] == kind), kind
shown = [each["content"]["data"] for each in messages if each["msg_type"] == "display_data"]
assert sum("application/vnd.jupyter.widget-view+json" in each for each in shown) == 1, shown
"""

PLATFORMS = [
    f"{machine}-{system}"
    for machine in ("x86_64", "aarch64")
    for system in ("unknown-linux-gnu", "apple-darwin", "pc-windows-msvc")
]

pytestmark = pytest.mark.skipif(os.name == "nt", reason="PATH is rebuilt from symbolic links")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def no_node(tmp_path_factory):
    """Environment variables with every program of this machine but Node's, and nothing of this project."""
    programs = tmp_path_factory.mktemp("bin")
    for folder in map(Path, os.get_exec_path()):
        for path in folder.glob("*") if folder != Path(sys.executable).parent else ():
            if path.name not in ("node", "nodejs", "npm", "npx") and not (programs / path.name).is_symlink():
                (programs / path.name).symlink_to(path.absolute())
    ours = ("PYTHONPATH", "VIRTUAL_ENV", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    return {name: value for name, value in os.environ.items() if name not in ours} | {"PATH": str(programs)}


@pytest.fixture(scope="module")
def pythons():
    """Installed interpreters by minor version: those that uv finds, and pyenv's."""
    found = {}
    if shutil.which("pyenv"):
        for path in Path(run("pyenv", "root").strip(), "versions").glob("3.*/bin/python"):
            if version := re.fullmatch(r"3\.(\d+)\.\d+", path.parent.parent.name):
                found[int(version[1])] = str(path)
    listed = run(find_uv_bin(), "python", "list", "--only-installed", cwd=ROOT)
    for minor, path in re.findall(r"^cpython-3\.(\d+)\.\d+-\S+ +(.+?)(?: -> .*)?$", listed, re.MULTILINE):
        found.setdefault(int(minor), str(ROOT / path))
    return found | {sys.version_info.minor: sys.executable}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, no_node):
    """A repository of the files as they stand, committed or not."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = [
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Copy"]):
        run(*git, *step, cwd=folder, env=no_node)
    return folder


@pytest.fixture(scope="module")
def dist(checkout, no_node):
    """Built in a checkout that someone has worked in. The wheel is built from the sdist."""
    shutil.copytree(ROOT / "node_modules", checkout / "node_modules", symlinks=True)
    for junk in ("src/var_widget/__pycache__/a.pyc", "src/.ipynb_checkpoints/a.py", "notes.csv"):
        (checkout / junk).parent.mkdir(exist_ok=True)
        (checkout / junk).touch()
    run(find_uv_bin(), "build", "--python", sys.executable, cwd=checkout, env=no_node)
    return {path.suffix: path for path in (checkout / "dist").glob("var_widget-*")}


@pytest.fixture
def install(tmp_path, no_node):
    """Installs into a new environment, runs the main job there, and gives the versions installed."""

    def install(python, *arguments):
        here = {"cwd": tmp_path, "env": no_node}
        run(find_uv_bin(), "venv", "--python", python, "env", **here)
        run(find_uv_bin(), "pip", "install", "--python", "env", *arguments, **here)
        assert not (tmp_path / "env/bin/node").exists()
        assert run(tmp_path / "env/bin/python", "-c", MAIN_JOB, **here).strip() == "builtin"
        assert os.access(tmp_path / "env/bin/var-widget", os.X_OK)
        frozen = run(find_uv_bin(), "pip", "freeze", "--python", "env", **here)
        return dict(line.split("==") for line in frozen.splitlines() if "==" in line)

    return install


def test_the_sdist_and_the_wheel_hold_the_bundle_and_no_junk(dist, checkout):
    tracked = set(run("git", "ls-files", cwd=checkout).splitlines())
    with tarfile.open(dist[".gz"]) as archive:
        in_sdist = {name.split("/", 1)[1] for name in archive.getnames()}
    with zipfile.ZipFile(dist[".whl"]) as archive:
        in_wheel = {f"src/{name}" for name in archive.namelist() if ".dist-info/" not in name}
    built = {name for name in in_sdist if re.fullmatch(r"src/var_widget/static/\w+\.(js|css)", name)}
    assert {f"src/var_widget/{name}" for name in BUNDLE} <= built
    assert in_sdist - tracked == built | {"PKG-INFO"}
    assert {"LICENSE", "README.md", "package-lock.json"} <= in_sdist
    assert in_wheel == built | {name for name in tracked if name.startswith("src/")}
    assert "src/var_widget/py.typed" in in_wheel


def test_a_build_leaves_the_checkout_and_its_development_tools_as_they_were(dist, checkout):
    assert run("git", "status", "--porcelain", "--untracked-files=no", cwd=checkout) == ""
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    for tool in ("tsc", "biome", "vitest"):
        assert re.search(
            r"\d+\.\d+",
            run(checkout / "node_modules/.bin" / tool, "--version", env=os.environ | {"PATH": path}),
        )


def test_the_wheel_and_its_app_run_on_the_oldest_versions_allowed(dist, pythons, install, tmp_path, no_node):
    if OLDEST not in pythons:
        pytest.skip(f"Python 3.{OLDEST} is not installed: uv python install 3.{OLDEST}")
    floors = ["--resolution", "lowest-direct", "--requirements", ROOT / "pyproject.toml", "--extra", "app"]
    versions = install(pythons[OLDEST], dist[".whl"], *floors)
    for name in ("numpy", "pandas", "scipy", "scikit-learn", "anywidget", "tornado"):
        floor = re.search(rf'"{name}>=([\d.]+)"', PROJECT)[1]
        assert versions[name] in (floor, f"{floor}.0")
    command = [tmp_path / "env/bin/var-widget", "metrics.csv", "--no-browser"]
    with serving(command, cwd=tmp_path, env=no_node) as app:
        assert app.get("/")[0] == 403
        assert app.get(f"/?token={app.token}")[0] == app.get("/static/app.js")[0] == 200
        with app.connected() as page:
            assert page.state["_source"]["size"] > 0


def test_the_sdist_runs_on_the_newest_python_to_hand(dist, pythons, install):
    assert "tornado" not in install(pythons[max(pythons)], dist[".gz"])


def test_a_git_url_installs_and_fits_with_none_of_what_windows_on_arm_lacks(
    checkout, install, tmp_path, no_node
):
    lacking = {"treefarms", "pyarrow"}
    (tmp_path / "overrides.txt").write_text("".join(f"{name}; sys_platform == 'none'\n" for name in lacking))
    versions = install(sys.executable, f"git+{checkout.as_uri()}", "--overrides", "overrides.txt")
    assert not (lacking | {"openpyxl", "pooch", "tree-praxis"}) & versions.keys()
    done = subprocess.run(
        [tmp_path / "env/bin/var-widget", "metrics.csv", "--html", "a.html"],
        env=no_node,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "Reading a file needs pyarrow" in done.stderr and "Traceback" not in done.stderr


def test_the_widget_runs_in_a_kernel_at_colabs_pins(dist, pythons, install, tmp_path, no_node):
    if not (usable := [minor for minor in pythons if OLDEST <= minor <= 12]):
        pytest.skip("Colab's pins need Python 3.12 or older: uv python install 3.12")
    install(pythons[max(usable)], dist[".whl"], *COLAB.split())
    cell = f"{MAIN_JOB}w.update(color='train_acc', pinned=[{{}}])\nw"
    own_kernel = no_node | {"JUPYTER_DATA_DIR": str(tmp_path), "IPYTHONDIR": str(tmp_path)}
    run(tmp_path / "env/bin/python", "-c", IN_A_KERNEL, cell, cwd=tmp_path, env=own_kernel)


def test_every_platform_and_python_has_wheels_for_all_dependencies():
    def failure(cell):
        platform, minor = cell
        target = ["--python-platform", platform, "--python-version", f"3.{minor}", "--only-binary", ":all:"]
        own = ["--python", sys.executable, "--no-python-downloads"]
        command = [find_uv_bin(), "pip", "compile", ROOT / "pyproject.toml", "--quiet", *own, *target]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.stderr if done.returncode else None

    cells = [(platform, minor) for platform in PLATFORMS for minor in range(OLDEST, 15)]
    # Python itself has no installer for Windows on ARM before 3.11, and NumPy no wheel.
    cells.remove(("aarch64-pc-windows-msvc", 10))
    with ThreadPoolExecutor(8) as pool:
        assert not {cell: why for cell, why in zip(cells, pool.map(failure, cells), strict=True) if why}
