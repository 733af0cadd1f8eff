"""Playing a study on dask.distributed. The user's own files travel with the work."""

from __future__ import annotations

import atexit
import json
import logging
import pickle
import shutil
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from hashlib import blake2b
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from time import monotonic, sleep
from typing import Any

from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.lab.runner.study_arm import Arm, Arms, Played, Task, code_files, first_difference
from hexwar_core.workers.local import Batch, RemoteCrew, timed

PATIENCE = 60
"""Seconds to wait while the cluster has no worker."""

_CONNECTING = 10
_LARGE = 1 << 20
"""The bytes beyond which a parcel does not go with every batch."""


@dataclass(frozen=True)
class Parcel:
    """A job, the files that it names, and what its arms must turn out to be."""

    key: str
    job: bytes
    files: dict[str, bytes]
    identities: list[dict[str, Any]]


class _Packing:
    """Replaces each of the user's paths with its place among the parcel's files."""

    def __init__(self, arms: Iterable[Arm]) -> None:
        self.files: dict[str, bytes] = {}
        self._folders: dict[Path, str] = {}
        self._specs: set[str] = set()
        self._tokens: set[str] = set()
        for arm in arms:
            specs = (*arm.bots.values(), *arm.metrics.values())
            self._specs |= {spec for spec in specs if isinstance(spec, str) and _file_of(spec)}
            token, source, *_ = arm.game._recipe[1]
            self._tokens.add(token)
            if isinstance(source, Path) and (data := arm.game._definition.data) is not None:
                self._add(source, _data_files(data.resolve()))

    def _add(self, path: Path, files: Iterable[Path]) -> str:
        root = path if path.is_dir() else path.parent
        folder = self._folders.setdefault(root, str(len(self._folders)))
        for file in files:
            if file.is_relative_to(root):
                self.files[f"{folder}/{file.relative_to(root).as_posix()}"] = file.read_bytes()
        return folder if path.is_dir() else f"{folder}/{path.name}"

    def reference(self, value: object) -> str | None:
        found = self._parts(value)
        return found and json.dumps(found)

    def _parts(self, value: object) -> tuple[str, str, str] | None:
        if isinstance(value, Path):
            path = value.resolve()
            return "path", self._add(path, [*code_files(path), *_data_files(path)]), ""
        if isinstance(value, str) and value in self._specs and (file := _file_of(value)):
            return "spec", self._add(file, [file]), value.rpartition(":")[2]
        return ("token", value, "") if isinstance(value, str) and value in self._tokens else None


def _file_of(spec: str) -> Path | None:
    path = Path(spec.rpartition(":")[0])
    return path.resolve() if path.suffix.lower() == ".py" and path.is_file() else None


def _data_files(folder: Path) -> list[Path]:
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    kinds = (".csv", ".tsv", ".xlsx", ".toml")
    return [file for file in files if file.suffix.lower() in kinds and file.is_file()]


def pack(job: Arms) -> Parcel:
    from cloudpickle import Pickler

    packing, packed = _Packing(job.arms), BytesIO()
    pickler = type("Packer", (Pickler,), {"persistent_id": staticmethod(packing.reference)})
    try:
        pickler(packed).dump(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise HexwarError(f"A bot, variant or metric cannot be sent to workers: {error}.") from None
    key = blake2b(b"".join([packed.getvalue(), *packing.files.values()]), digest_size=16)
    identities = [arm.identity() for arm in job.arms]
    return Parcel(key.hexdigest(), packed.getvalue(), packing.files, identities)


class _Unpacker(pickle.Unpickler):
    def __init__(self, parcel: Parcel, folder: Path) -> None:
        super().__init__(BytesIO(parcel.job))
        self._key, self._folder = parcel.key, folder

    def persistent_load(self, pid: str) -> object:
        kind, place, name = json.loads(pid)
        if kind == "token":
            return f"{self._key} {place}"
        return self._folder / place if kind == "path" else f"{self._folder / place}:{name}"


_KEPT_JOBS = 4
_jobs: dict[str, tuple[Arms, Path]] = {}
"""In a worker, the latest jobs with their folders."""

_playing = threading.Lock()
"""A loaded game keeps caches, and Python would run only one thread at a time anyway."""


def _unpack(parcel: Parcel) -> Arms:
    if parcel.key in _jobs:
        return _jobs[parcel.key][0]
    folder = Path(mkdtemp(prefix="hexwar-job-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, content in parcel.files.items():
        path = folder / PurePosixPath(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    try:
        job: Arms = _Unpacker(parcel, folder).load()
        identities = [arm.identity() for arm in job.arms]
    except Exception as error:
        raise _Unfit(f"it cannot load the study ({type(error).__name__}: {error})") from None
    for ours, theirs in zip(parcel.identities, identities, strict=True):
        if found := first_difference(ours, theirs):
            name, here, there = found
            raise _Unfit(f"it has {name} {there}, and this machine has {here}")
    if len(_jobs) >= _KEPT_JOBS:
        shutil.rmtree(_jobs.pop(next(iter(_jobs)))[1], ignore_errors=True)
    _jobs[parcel.key] = job, folder
    return job


class _Unfit(Exception):
    """A worker would not play the same games."""


def _same(parcel: Parcel) -> Parcel:
    return parcel


def _play(parcel: Parcel, tasks: list[Task]) -> Batch:
    """Every batch checks its worker, since one may join at any time."""
    from distributed import get_worker

    with _playing:
        try:
            job = _unpack(parcel)
        except _Unfit as why:
            raise HexwarError(
                f"The worker {get_worker().address} is refused: {why}. Install "
                "the same hexwar and games on every machine."
            ) from None
        return timed(job, tasks)


class Cluster(RemoteCrew[Task, Played]):
    """The workers of a running Dask scheduler, which hands a dead worker's batches to others."""

    batch_seconds, tries = 1.5, 1

    def __init__(self, job: Arms, address: str, notify: Callable[[str], object]) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise HexwarError("--scheduler needs Dask: install hexwar's cluster extra.") from None
        super().__init__(job)
        self.deaths, self._address, self._notify = (KilledWorker,), address, notify
        self._parcel: Any = pack(job)
        self._empty_since: float | None = None
        try:
            # Given no address, Dask would start a cluster of its own.
            if not address.strip():
                raise ValueError("the address is empty")
            self._client = Client(address, timeout=_CONNECTING, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise HexwarError(f'There is no Dask scheduler at "{address}": {error}') from None
        try:
            self._executor = self._client.get_executor(pure=False)
            if len(self._parcel.job) + sum(map(len, self._parcel.files.values())) > _LARGE:
                # Sent once, as a task: unlike scattered data, that outlives the worker it is on.
                self._parcel = self._client.submit(_same, self._parcel, pure=False)
            self._muster()
        except BaseException:
            self.close()
            raise

    def _muster(self) -> None:
        self.look_around()
        while self._empty_since is not None:
            sleep(0.2)
            self.look_around()
        # Each worker loads the study in a task, since that would hold up its event loop.
        checks = {
            worker: self._executor.submit(
                _play, self._parcel, [], workers=[worker], allow_other_workers=True
            )
            for worker in self._client.nthreads()
        }
        for worker, future in checks.items():
            self._await(future)
            try:
                future.result()
            except HexwarError:
                raise
            except Exception as error:
                raise HexwarError(
                    f"The worker {worker} is refused: it cannot run hexwar ({error}). Install the "
                    "same hexwar and games on the scheduler and every worker."
                ) from None

    def look_around(self) -> None:
        try:
            workers = len(self._client.nthreads()) if self._client.status == "running" else None
        except OSError:
            workers = None
        if workers is None:
            raise self._lost()
        self.size, self._looked = max(workers, 1), monotonic()
        if workers:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = monotonic()
            self._notify(f"Waiting for a worker to join {self._address}.")
        elif monotonic() - self._empty_since > PATIENCE:
            raise RuleError(f"{self._address} has had no worker for {PATIENCE} seconds.")

    def _lost(self) -> RuleError:
        return RuleError(f"The scheduler at {self._address} was lost.")

    def submit(self, items: list[Task]) -> Future[Batch]:
        if monotonic() - self._looked > 1 or self._client.status != "running":
            self.look_around()
        future: Future[Batch] = self._executor.submit(_play, self._parcel, items)
        return future

    def _died(self, future: Future[Batch]) -> bool:
        if future.cancelled():
            raise self._lost()
        return super()._died(future)

    def close(self) -> None:
        # A client that is closed while it seeks a lost scheduler logs several tracebacks.
        before = logging.root.manager.disable
        logging.disable(logging.ERROR)
        try:
            self._client.close()
        finally:
            logging.disable(before)
