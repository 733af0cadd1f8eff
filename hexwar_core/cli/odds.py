from typing import Annotated

import typer

from hexwar_core.cli.output import print_json, print_table
from hexwar_core.cli.shared import Data, GameName, Json, Settings, Setup, Variants


def command(
    game: GameName,
    attack: Annotated[str, typer.Option(metavar="A", help="The attacking strength.")],
    defend: Annotated[str, typer.Option(metavar="D", help="The defending strength.")],
    shift: Annotated[int, typer.Option(metavar="N", help="Notches for the attacker.")] = 0,
    variant: Variants = None,
    settings: Settings = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Give an attack's exact odds, from the game's own combat code."""
    from hexwar_core.data.sheets import parse_number

    strengths = parse_number(attack), parse_number(defend)
    column, outcomes = Setup(game, variant, settings, data).load().odds(*strengths, shift)
    exact = {result: f"{p.numerator}/{p.denominator}" for result, p in outcomes.items()}
    if json:
        return print_json({"column": column, "outcomes": exact})
    shifted = f", shifted {shift:+}," if shift else ""
    print(f"{attack} against {defend}{shifted} is resolved at {column}.\n")
    rows = [[result, exact[result], f"{float(p):.1%}"] for result, p in outcomes.items()]
    return print_table(["Result", ">Exactly", ">About"], rows)
