import importlib
import sys

import pytest


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs plugins under their entry points: each as source code, or as a package's files."""
    site, names = tmp_path / "site", []
    (info := site / "toy-1.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(site)

    def add(version="1.0", requires=(), **sources):
        needs = "".join(f"Requires-Dist: {each}\n" for each in requires)
        about = f"Metadata-Version: 2.1\nName: toy\nVersion: {version}\n{needs}"
        (info / "METADATA").write_text(about)
        names.extend(sources)
        points = "".join(f"{name} = {name}\n" for name in names)
        (info / "entry_points.txt").write_text(f"[hexwar]\n{points}")
        for name, source in sources.items():
            if isinstance(source, str):
                (site / f"{name}.py").write_text(source)
                continue
            (site / name).mkdir()
            for file, text in source.items():
                (site / name / file).write_text(text)
        importlib.invalidate_caches()

    yield add
    for module in [module for module in sys.modules if module.partition(".")[0] in names]:
        del sys.modules[module]
