from hexwar_core.cli.flags import Games, Json
from hexwar_core.cli.output import print_json, print_table
from hexwar_core.loader.comparison import Fit, Systems
from hexwar_core.loader.registry import STOCK, Registry
from hexwar_core.rules.parts import SLOTS


def command(games: Games = None, json: Json = False) -> None:
    """Set games' rules side by side, slot by slot, and say which parts each can borrow."""
    registry = Registry()
    given = list(dict.fromkeys(games or [*registry.names(), STOCK, *registry.donors]))
    systems = Systems(given if len(given) > 1 else [*given, STOCK])
    parts, fits = {slot: systems.rules(slot) for slot in SLOTS}, list(systems.fits())
    if json:
        print_json({"games": systems.names, "parts": parts, "rows": [f._asdict() for f in fits]})
        return
    rows = [
        [slot, *("\n".join(f"- {rule}" for rule in rules) + "\n" for rules in by_game.values())]
        for slot, by_game in parts.items()
    ]
    print_table(["Slot", *systems.names], rows)
    print("Borrow a part with --set rules.SLOT=DONOR.\n")
    verdicts: dict[tuple[str, str, str], list[str]] = {}
    for fit in fits:
        if parts[fit.slot][fit.donor] and parts[fit.slot][fit.host]:
            verdicts.setdefault((fit.slot, fit.donor, _verdict(fit)), []).append(fit.host)
    print_table(
        ["Slot", "Donor", "Host", "Fits"],
        [[slot, donor, ", ".join(hosts), says] for (slot, donor, says), hosts in verdicts.items()],
    )


def _verdict(fit: Fit) -> str:
    if fit.fits:
        return f"yes, but {fit.reason}" if fit.reason else "yes"
    return f"no: {fit.reason}"
