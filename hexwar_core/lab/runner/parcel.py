"""A study packed for another machine, with the user's own files that it needs."""

import json
import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any

from hexwar_core.data.paths import is_data, visible_files
from hexwar_core.errors import HexwarError
from hexwar_core.lab.runner.study_arm import Arm, Arms, first_difference
from hexwar_core.plugin.code_digest import code_files


@dataclass(frozen=True)
class Parcel:
    """A job, the files that it names, and the identities that its arms must have once loaded."""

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
    return list(filter(is_data, visible_files(folder)))


def pack(job: Arms) -> Parcel:
    from cloudpickle import Pickler

    packing, packed = _Packing(job.arms), BytesIO()
    pickler = type("Packer", (Pickler,), {"persistent_id": staticmethod(packing.reference)})
    try:
        pickler(packed).dump(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise HexwarError(f"A bot, variant or metric cannot be sent to workers: {error}.") from None
    identities = [arm.identity() for arm in job.arms]
    return Parcel(packed.getvalue(), packing.files, identities)


class _Unpacker(pickle.Unpickler):
    def __init__(self, parcel: Parcel, folder: Path) -> None:
        super().__init__(BytesIO(parcel.job))
        self._folder = folder

    def persistent_load(self, pid: str) -> object:
        kind, place, name = json.loads(pid)
        if kind == "token":
            return f"{self._folder} {place}"  # so that no game of another study is reused
        return self._folder / place if kind == "path" else f"{self._folder / place}:{name}"


def unpack(parcel: Parcel, folder: Path) -> Arms:
    """Load the job from files written to `folder`. It is refused if it would play other games."""
    try:
        for name, content in parcel.files.items():
            path = folder / PurePosixPath(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        job: Arms = _Unpacker(parcel, folder).load()
        identities = [arm.identity() for arm in job.arms]
    except Exception as error:
        raise HexwarError(f"it cannot load the study ({type(error).__name__}: {error})") from None
    for ours, theirs in zip(parcel.identities, identities, strict=True):
        if found := first_difference(ours, theirs):
            name, here, there = found
            raise HexwarError(f"it has {name} {there}, and this machine has {here}")
    return job
