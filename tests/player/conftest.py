from gamefile.conftest import sandbox  # noqa: F401
