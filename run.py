"""Run hexwar, or all its checks, in an environment that this script makes in `.venv`.

python run.py serve crusader_scs    any hexwar command
python run.py checks                lint, types, import rules, tests and docs
python run.py lower-bounds          the tests, on the oldest libraries that hexwar allows
python run.py benchmark             speed, beside two other libraries
"""

from __future__ import annotations  # so that an older Python gets as far as its message

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
TOOLS = HOME / SCRIPTS

# These run side by side, the slowest first.
CHECKS = (
    ["mypy"],
    ["mkdocs", "build", "--strict"],
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["lint-imports"],
    # Tests start many processes, each of which compiles hexwar if no bytecode is cached.
    ["python", "-m", "compileall", "-q", "hexwar_core", "plugins"],
)
TESTS = ["pytest", "-q", "-rfEs", "-n", "auto", "--dist", "worksteal"]
SMOKE_TESTS = ["tests/install/test_smoke.py"]
PAGE_CHECKS = (
    ["@biomejs/biome@2.6.9", "ci", "--error-on-warnings"],
    ["--package", "typescript@7.1.2", "tsc", "--checkJs"],
)


def call(tool: str, *arguments: str, folder: Path | None = ROOT) -> int:
    return subprocess.call([str(TOOLS / tool), *arguments], cwd=folder)


def install(extra: str) -> None:
    """Install the checkout, unless that was done for this `pyproject.toml` and this folder."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = HOME / f"installed-{extra}"
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print(f"Installing into {HOME} ...", file=sys.stderr)
    if not (HOME / "pyvenv.cfg").is_file():
        venv.create(HOME, with_pip=True)
    target = f".[{extra}]"
    if call("python", "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", target):
        sys.exit("The installation failed; pip's messages are above.")
    stamp.write_text(wanted)


def check(command: list[str]) -> int:
    """Run a tool, and print all its output at once, so that it is not mixed with another's."""
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    title = " ".join(["$", Path(command[0]).stem, *command[1:]])
    sys.stdout.buffer.write(f"{title}\n".encode() + done.stdout)
    sys.stdout.flush()
    return done.returncode


def lint() -> int:
    """Run every check but the tests. The pages' script and styles need Node.js."""
    commands = [[str(TOOLS / tool), *arguments] for tool, *arguments in CHECKS]
    if npx := shutil.which("npx"):
        commands += [[npx, "--yes", *each] for each in PAGE_CHECKS]
    else:
        print("Skipped: checking the pages' script and styles needs Node.js (npx).", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return max(pool.map(check, commands), key=abs)


def lower_bounds(tests: list[str]) -> int:
    """Run tests in `.venv-lowest`, which has each dependency at its lower bound."""
    if sys.version_info[:2] != (3, 11):
        print("Skipped: the oldest libraries are built only for Python 3.11.")
        return 0
    print("$ pytest, on the lower bounds", *tests, flush=True)
    home = ROOT / ".venv-lowest"
    python = str(home / SCRIPTS / "python")
    venv.create(home, clear=True)
    uv = ["uv", "pip", "install", "-q", "--python", python]
    quietly = ["-q", "-n", "auto", "-W", "ignore"]  # old libraries warn about new ones
    return (
        call(*uv, "pytest", "pytest-xdist", "hypothesis", "playwright")
        or call(*uv, "--resolution", "lowest-direct", "-e", ".[all]")
        or subprocess.call([python, "-m", "pytest", *quietly, *tests], cwd=ROOT)
    )


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        found = sys.version.split()[0]
        sys.exit(f"hexwar needs Python 3.11 or later, and this is {found}. Get it from python.org.")
    if arguments == ["checks"]:
        install("dev")
        return lint() or call(*TESTS) or lower_bounds(SMOKE_TESTS)
    if arguments[:1] == ["lower-bounds"]:
        install("dev")
        return lower_bounds(arguments[1:])
    if arguments[:1] == ["benchmark"]:
        install("bench")
        return call("python", "benchmarks/run.py", *arguments[1:])
    install("serve")
    return call("python", "-m", "hexwar_core", *arguments, folder=None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
