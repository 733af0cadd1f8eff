"""What an attack comes to, and the usual codes for that in a results table."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from hexwar_core.errors import HexwarError
from hexwar_core.grid.mobility import Points

_NOTHING = ("-", "NE", "\u2022", "\u00b7")
_EXCHANGES: dict[str, Points] = {"EX": 1, "HX": Fraction(1, 2)}
_PART = re.compile(r"[ /+,&]*(?:(EX|HX)|([AD])(?=[ELR\d])(?:(E)|(L?[1-9]|L)?(R[1-9]?)?))")
_HALF = r"(?:[-0\u2022]|(E|[1-9]|[1-9]?R[1-9]?))"
_SPLIT = re.compile(rf"{_HALF} ?/ ?{_HALF}")


@dataclass(frozen=True)
class Fate:
    """What a result does to one side.

    Attributes:
        destroyed: Whether all its units are destroyed.
        steps: The steps that it loses.
        retreat: The hexes that it retreats.
        steps_each: The steps that each of its units loses.
        disorder: Whether its survivors are then `disrupted`, or in `panic`.
    """

    destroyed: bool = False
    steps: int = 0
    retreat: int = 0
    steps_each: int = 0
    disorder: str = ""

    def __bool__(self) -> bool:
        return self != NO_EFFECT


NO_EFFECT = Fate()


@dataclass(frozen=True)
class Outcome:
    """The result of an attack: one cell of a results table.

    Attributes:
        code: As printed.
        attacker: The attackers' fate.
        defender: The defenders' fate.
        exchange: In an exchange, the share of the loser's strength that the other side pays.
        stalemate: Whether nobody may advance, even into a hex that is empty.
    """

    code: str
    attacker: Fate = NO_EFFECT
    defender: Fate = NO_EFFECT
    exchange: Points = 0
    stalemate: bool = False

    @property
    def winner(self) -> str | None:
        """`attacker` or `defender`, if only the other force is destroyed or must retreat."""
        ours, theirs = (bool(f.destroyed or f.retreat) for f in (self.attacker, self.defender))
        theirs = theirs or bool(self.exchange)
        return None if ours == theirs else "attacker" if theirs else "defender"

    def __str__(self) -> str:
        return self.code


def read_outcome(text: str, meanings: Mapping[str, str] | None = None) -> Outcome:
    """A cell such as `DE`, `AR`, `EX`, `D1R2` or `A1/D1`. `meanings` gives a game's own codes."""
    code = unicodedata.normalize("NFKC", text).strip().upper()
    rest = (meanings or {}).get(code, code).upper()
    outcome = Outcome(code)
    if split := _SPLIT.fullmatch(rest):
        halves = zip("AD", split.groups(), strict=True)
        rest = "/".join(who + fate for who, fate in halves if fate) or "-"
    if rest in _NOTHING:
        return outcome
    if not rest:
        raise HexwarError('A result is needed. Write "-" for no effect.')
    while rest:
        match = _PART.match(rest)
        if match is None:
            raise HexwarError(
                f'"{text}" is not a result like AE, DE, AR, DR2, D1, D1R2, A1/D1, EX or "-". '
                "The game file's [combat.results] can say what a code of your own means."
            )
        exchange, who, destroyed, steps, retreat = match.groups()
        rest = rest[match.end() :]
        if exchange:
            outcome = replace(outcome, exchange=_EXCHANGES[exchange])
            continue
        old = outcome.attacker if who == "A" else outcome.defender
        fate = Fate(
            old.destroyed or bool(destroyed),
            old.steps + _amount(steps),
            old.retreat + _amount(retreat),
        )
        outcome = replace(outcome, attacker=fate) if who == "A" else replace(outcome, defender=fate)
    return outcome


def _amount(part: str | None) -> int:
    return int(part.lstrip("LR") or 1) if part else 0
