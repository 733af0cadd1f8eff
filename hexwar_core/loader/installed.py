"""The installed plugins, as their packages' metadata describes them before any is imported."""

import os
import re
from functools import cache
from importlib.metadata import EntryPoint, PackageMetadata, entry_points, version
from operator import attrgetter
from typing import Any

from hexwar_core.errors import HexwarError, unknown
from hexwar_core.plugin.hooks import GROUP

SKIP = "HEXWAR_SKIP_PLUGINS"
"""The environment variable that lists the plugins or distributions to leave out."""

_ON_HEXWAR = re.compile(r"hexwar(?![\w.-])", re.IGNORECASE)


class Plugin:
    """One entry point. Once it is registered, `code` is what it names: a module, or any object."""

    def __init__(self, point: EntryPoint, about: PackageMetadata, skipped: list[str]) -> None:
        self._point, self._about, self.name = point, about, point.name
        self.distribution, self.version = self._about["Name"], self._about["Version"]
        self.is_skipped = self.name in skipped or self.distribution in skipped
        self.code: Any = None

    def load(self) -> Any:
        """A requirement on hexwar counts whatever its marker, which may only hide it from pip."""
        required = self._about.get_all("Requires-Dist", []) if self.distribution != "hexwar" else []
        for text in filter(_ON_HEXWAR.match, required):
            from packaging.requirements import Requirement
            from packaging.version import Version

            needed, ours = Requirement(text).specifier, Version(version("hexwar"))
            if not any(needed.contains(v, prereleases=True) for v in (ours, ours.base_version)):
                raise HexwarError(f"It needs hexwar{needed}, and this is hexwar {ours}.")
        return self._point.load()


def installed_plugins() -> list[Plugin]:
    skipped = os.environ.get(SKIP, "").replace(",", " ").split()
    about = cache(attrgetter("metadata"))  # a distribution's is parsed once for all its plugins
    plugins = [Plugin(point, about(point.dist), skipped) for point in entry_points(group=GROUP)]
    names = dict.fromkeys(name for each in plugins for name in (each.name, each.distribution))
    for name in skipped:
        if name not in names:
            raise HexwarError(f"{SKIP} or --skip-plugin: {unknown('plugin', name, names)}")
    return sorted(plugins, key=lambda plugin: plugin.name)
