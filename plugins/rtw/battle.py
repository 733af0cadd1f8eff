"""A battle, from the operations markers to the advance."""

from dataclasses import dataclass, replace

from hexwar_core.api import DONE, EventType, Modifier, rule

from .aftermath import (
    DECISIVE,
    announce,
    is_stalemate,
    qualifies,
    retreat,
    reward,
    toll,
)
from .charts import BOLD_ACTION, FANATICISM, STAFF, STOLIDITY
from .components import Force, Game
from .counters import Counter
from .fire import (
    LOSSES,
    Attack,
    break_ranks,
    cavalry_disorder,
    codes,
    cover,
    disorder,
    draw_marker,
    exposes,
    firepower,
    live_codes,
    one_of,
    percentage,
    silent_cf,
)
from .ground import WORKS, settle
from .morale import steady, survivors, total
from .operations import spend, sponsors
from .sieges import SIEGE_CODES, batter, breach, grants_honours, honours_of_war, walls
from .verbs import PLAY

FIRED = EventType(
    "fired", "{side:title} draws {marker}{modifiers}: {percent}% of {strength} CF is {loss}", 2
)
SILENT = EventType("silent", "{cf} CF of riverines {cf:adds|add} nothing to the fire", 2)
DRAWN = EventType("stalemate", "stalemate: {who} for victory", 2)

POINTS_A_NOTCH = 10


@dataclass(frozen=True)
class Party:
    """One side in a battle."""

    units: tuple[Counter, ...]
    attacking: bool
    start: int
    steady_at_first: tuple[Counter, ...]
    marker: str


@rule(
    "base.battle",
    "The attacker and then the defender may commit one marker, through an HQ in the battle",
)
async def commit_marker(game: Game, units: Force, attacking: bool) -> Party:
    useful = [STAFF, STOLIDITY, FANATICISM, *([BOLD_ACTION] if attacking else [])]
    marker = ""
    # Whether the stock has run out is a secret, so a side with an HQ is always asked.
    if any(unit.rating for unit in units):
        side = units[0].side
        choice = await game.choose(
            side,
            "battle marker",
            lambda: [DONE, PLAY.among([m for m in useful if sponsors(game, units, m)])],
            rule="3.2",
            always_ask=True,
            attacking=attacking,
        )
        if marker := choice.argument or "":
            spend(game, await one_of(game, sponsors(game, units, marker), "sponsor", "3.2"), marker)
    return Party(tuple(units), attacking, total(game, units), tuple(steady(game, units)), marker)


@rule(
    "14.2",
    "In a battle, which may storm a fortress, both sides draw, in order of Tactical Superiority",
    provenance="rulebook",
    ruling="The defender has it, unless only the attacker bought it.",
)
def attacker_fires_first(game: Game, attacker: Party, defender: Party) -> bool:
    return attacker.marker in (STAFF, BOLD_ACTION) and defender.marker != STAFF


def _modifiers(game: Game, attack: Attack, firer: Party, live: list[str]) -> list[Modifier]:
    numbers, units = game.charts.numbers, survivors(game, firer.units)
    found = [
        disorder(game, len(steady(game, units)) < len(units)),
        Modifier(numbers.bold_fire * (firer.marker == BOLD_ACTION), "bold action", "base.battle"),
        Modifier(numbers.fanatic_fire * (firer.marker == FANATICISM), "fanaticism", "base.battle"),
        Modifier(numbers.mitrailleuse_fire * ("M" in live), "mitrailleuse", "15.3"),
    ]
    if firer.attacking:
        found += cover(game, attack.origin, attack.target)
        found.append(Modifier(POINTS_A_NOTCH * game.options.combat.shift, "shift", None))
    return [modifier for modifier in found if modifier.amount]


def _abandon(game: Game, units: Force) -> None:
    """Units of 0 CF are eliminated when their side has no CF left."""
    left = survivors(game, units)
    for unit in () if total(game, left) else left:
        game.destroy(unit, "base.battle")


@rule("base.battle", "Each side that has CF fires; 0-CF units that are left alone are eliminated")
async def fire(game: Game, attack: Attack, firer: Party, enemy: Party) -> bool:
    """Returns whether the honours of war ended the battle."""
    units, hex = survivors(game, firer.units), attack.target
    strength = firepower(game, units)
    if not firer.attacking and walls(game, hex) and total(game, units):
        strength += game.charts.numbers.fortress_cf
    if not strength:
        return False
    if afloat := silent_cf(game, units):
        game.emit(SILENT, "36.2d", cf=afloat)
    side = units[0].side
    chit = await draw_marker(game, side, attack.origin, hex)
    printed = [code for code in codes(game, chit) if firer.attacking or code not in SIEGE_CODES]
    live = live_codes(game, printed, units)
    modifiers = _modifiers(game, attack, firer, live)
    percent = percentage(game, chit, modifiers)
    loss = LOSSES.due(percent, strength)
    listed = "".join(f", {modifier}" for modifier in modifiers)
    game.emit(
        FIRED, "15.3", side=side, marker=str(chit), modifiers=listed, percent=percent,
        strength=strength, loss=loss,
    )  # fmt: skip
    await LOSSES.take(game, enemy.units, loss)
    if grants_honours(game, attack, live):
        await honours_of_war(game, attack)
        return True
    targets = survivors(game, enemy.units)
    fit = steady(game, targets)
    if enemy.marker != STOLIDITY:
        sheltered = firer.attacking and (walls(game, hex) > 0 or hex in game.marked(WORKS))
        exposed = [unit for unit in targets if exposes(game, chit.letter, unit.rank, sheltered)]
        await break_ranks(game, exposed, targets, strength, "14.6a")
    if firer.attacking:
        # One marker demoralizes a unit once, though the walls fall as well.
        spared = (unit for unit in targets if unit not in fit or steady(game, [unit]))
        await batter(game, replace(attack, defenders=tuple(spared)), live)
    if "CD" in printed:
        await cavalry_disorder(game, units, firer.steady_at_first)
    _abandon(game, enemy.units)
    return False


async def _judge(game: Game, attack: Attack, attacker: Party, defender: Party) -> bool:
    """Settle who won, and return whether the attackers may advance."""
    side, origin, hex = attack.attackers[0].side, attack.origin, attack.target
    ours, theirs = (toll(game, party.units, party.start) for party in (attacker, defender))
    won, lost = qualifies(game, ours, theirs), qualifies(game, theirs, ours)
    stalemate, size = is_stalemate(game, won, lost), ""
    winner = side if won else game.opponent(side)
    if stalemate:
        game.emit(DRAWN, "17.2", who="both sides qualify")
    elif won or lost:
        size = announce(game, winner, theirs if won else ours)
    elif defender.start:
        game.emit(DRAWN, "17.1", who="neither side qualifies")
    length, garrison = 1 + (size == DECISIVE), total(game, survivors(game, defender.units))
    if walls(game, hex):
        if (won and not lost) or not garrison:
            stronger = total(game, survivors(game, attacker.units)) > garrison
            breach(game, attack, 1, overwhelming=stronger)
            _abandon(game, defender.units)
    elif won and not lost:
        await retreat(game, defender.units, origin, length)
    if lost and not won and not walls(game, origin) and not game.board.hexside(origin, hex):
        await retreat(game, attacker.units, hex, length)
    reward(game, winner, size)
    return not stalemate


async def fight(game: Game, attack: Attack) -> bool:
    """Fight a battle up to the advance, and return whether there may be one."""
    attacker = await commit_marker(game, attack.attackers, True)
    defender = await commit_marker(game, attack.defenders, False)
    first, second = defender, attacker
    if attacker_fires_first(game, attacker, defender):
        first, second = attacker, defender
    yielded = await fire(game, attack, first, second) or await fire(game, attack, second, first)
    may_advance = yielded or await _judge(game, attack, attacker, defender)
    settle(game)
    return may_advance
