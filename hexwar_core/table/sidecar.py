"""What a table remembers beside its record, in `NAME.table.json`."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, PrivateAttr, ValidationError

from hexwar_core.errors import DataError
from hexwar_core.files.saving import replace_files, writing

EVERY_SEAT = "*"
ONE_ANSWER = "only one answer"
"""Stands among the kinds of decision for any that leaves no choice."""


class Rolling(BaseModel):
    """A decision that waits for typed dice, and so is not in the record yet."""

    at: int = -1
    action: str | None = None
    dice: list[int | str] = []


class Sidecar(BaseModel):
    """The links' tokens, the players' settings and their notes. Only its owner may read it."""

    port: int = 0
    tokens: dict[str, str] = {}
    left_to_bot: dict[str, list[str]] = {}
    own_dice: bool = False
    rolling: Rolling = Rolling()
    notes: list[dict[str, Any]] = []
    _path: Path = PrivateAttr()

    @classmethod
    def beside(cls, record: Path, people: Sequence[str], is_resumed: bool) -> Self:
        """The record's own, with a new token for each seat that has none."""
        path, found = record.with_name(f"{record.stem}.table.json"), cls()
        if is_resumed and path.is_file():
            try:
                found = cls.model_validate_json(path.read_bytes())
            except ValidationError as error:
                cause = error.errors()[0]["msg"]
                raise DataError(f"{path} is damaged: {cause}. Delete it for new links.") from None
        seats = [*people, EVERY_SEAT] if len(people) > 1 else people
        found.tokens = {seat: found.tokens.get(seat) or secrets.token_hex(16) for seat in seats}
        for side in people:
            # Between people, a quick pass would betray an empty hand.
            found.left_to_bot.setdefault(side, [ONE_ANSWER] * (len(people) == 1))
        found._path = path
        return found

    def seats_of(self, token: str) -> tuple[str, ...]:
        """The sides that a link plays; none if it is not a link of this table."""
        for seat, known in self.tokens.items():
            if secrets.compare_digest(known.encode(), token.encode()):
                sides = self.tokens.keys() - {EVERY_SEAT} if seat == EVERY_SEAT else {seat}
                return tuple(side for side in self.tokens if side in sides)
        return ()

    def save(self) -> None:
        with writing(self._path):
            self._path.touch(mode=0o600)
        replace_files({self._path: [self.model_dump_json(indent=2).encode()]})
