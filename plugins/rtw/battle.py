"""The game's own rules in a battle under any system: strengths, cover, markers and fortresses."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from hexwar_core.api import (
    DONE,
    EventType,
    Hex,
    Modifier,
    Points,
    cite,
    is_borrowed,
    local_rule,
    override,
    rule,
    stock,
)

from .charts import BOLD_ACTION, FANATICISM, STAFF, STOLIDITY
from .components import Force, Game
from .counters import is_fleet
from .fire import (
    DECISIVE,
    HONOURS,
    LEVELS,
    POINTS_A_NOTCH,
    TACTICAL,
    Volley,
    attacker_fires_first,
    fire_modifiers,
    take_effect,
    toll,
    victory_level,
    victory_size,
)
from .ground import FORTRESS, WORKS, settle
from .morale import total
from .operations import spend, sponsors
from .sieges import Attack, batter, breach, grants_honours, honours_of_war, walls
from .supply import is_invested
from .totals import one_of, steady
from .verbs import PLAY
from .will import change_will

ENGAGED = EventType(
    "battle", "{attackers} {attackers:attacks|attack} {defenders} in {hex}: {ours} CF to {theirs}"
)
ODDS = EventType("odds", "{attack} to {defence}: {odds}", 2)


@override(stock.combat_for)
def attack_on(
    game: Game, targets: Sequence[Hex], attackers: Force, supporters: Force = ()
) -> Attack:
    """A fleet in the hex cannot be attacked."""
    target, lead = targets[0], attackers[0]
    defenders = tuple(unit for unit in game.stack(target) if not is_fleet(unit))
    invested = is_invested(game, target, game.opponent(lead.side))
    return Attack(
        (target,), tuple(attackers), defenders, origins=(game.hex(lead),), invested=invested
    )


@local_rule(stock.defence_total)
def with_the_fortress(inner: Callable[..., Points], game: Game, attack: Attack) -> Points:
    is_manned = bool(walls(game, attack.target) and total(game, attack.defenders))
    return inner(game, attack) + game.charts.numbers.fortress_cf * is_manned


@rule("base.cover", "Terrain, the Danube, works and a fortress cover the defender, by at most 40")
def cover(game: Game, origin: Hex, target: Hex) -> list[Modifier]:
    numbers = game.charts.numbers
    parts = {
        target.terrain: game.charts.map.cover[target.terrain],
        "Danube": numbers.danube_cover * bool(game.board.hexside(origin, target)),
        "works": numbers.works_cover * (target in game.marked(WORKS)),
        "fortress": numbers.fortress_cover * (target in game.marked(FORTRESS)),
    }
    points = min(sum(parts.values()), numbers.most_cover)
    reason = " and ".join(name for name, part in parts.items() if part)
    return [Modifier(-points, reason, "base.cover")] if points else []


@override(stock.shifts)
def cover_in_notches(game: Game, combat: Attack) -> list[Modifier]:
    """The game's own fire takes cover by the point, so only another system needs it in notches."""
    points = cover(game, combat.origin, combat.target) if is_borrowed(game, "combat") else []
    return [each._replace(amount=round(each.amount / POINTS_A_NOTCH)) for each in points]


@rule(
    "base.battle",
    "The attacker and then the defender may commit one marker, through an HQ in the battle",
    ruling="Markers change the order and the weight of fire, so none is played on another table.",
)
async def choose_marker(game: Game, units: Force, attacking: bool) -> str:
    useful = [STAFF, STOLIDITY, FANATICISM, *([BOLD_ACTION] if attacking else [])]
    # Whether the stock has run out is a secret, so a side with an HQ is always asked.
    if is_borrowed(game, "combat") or not any(unit.rating for unit in units):
        return ""
    choice = await game.choose(
        units[0].side,
        "battle marker",
        lambda: [DONE, PLAY.among([m for m in useful if sponsors(game, units, m)])],
        rule="3.2",
        always_ask=True,
        attacking=attacking,
    )
    if marker := choice.argument or "":
        spend(game, await one_of(game, sponsors(game, units, marker), "sponsor", "3.2"), marker)
    return marker


@override(stock.commit_support)
async def commit_markers(game: Game, combat: Attack) -> Attack:
    ours, theirs = total(game, combat.attackers), total(game, combat.defenders)
    game.emit(
        ENGAGED, "14.2", attackers=combat.attackers, defenders=combat.defenders or "no troops",
        hex=combat.target, ours=ours, theirs=theirs,
    )  # fmt: skip
    attacking = await choose_marker(game, combat.attackers, True)
    defending = await choose_marker(game, combat.defenders, False)
    return replace(combat, markers=(attacking, defending), strengths=(ours, theirs))


@override(stock.announce)
def announce(game: Game, combat: Attack, attack: Points, defence: Points, odds: str) -> None:
    """The two forces were named before the markers were played."""
    if odds:
        game.emit(ODDS, cite(game, stock.roll_result), attack=attack, defence=defence, odds=odds)


@local_rule(attacker_fires_first)
def if_it_was_bought(inner: Callable[..., bool], game: Game, attack: Attack) -> bool:
    ours, theirs = attack.markers
    return inner(game, attack) or (ours in (STAFF, BOLD_ACTION) and theirs != STAFF)


@local_rule(fire_modifiers)
def with_markers(
    inner: Callable[..., list[Modifier]], game: Game, volley: Volley
) -> list[Modifier]:
    numbers, marker = game.charts.numbers, volley.combat.markers[not volley.attacking]
    points = {BOLD_ACTION: numbers.bold_fire, FANATICISM: numbers.fanatic_fire}.get(marker)
    bought = [Modifier(points, marker.replace("_", " "), "base.battle")] if points else []
    attack = volley.combat
    shelter = cover(game, attack.origin, attack.target) if volley.attacking else []
    return [*bought, *shelter, *inner(game, volley)]


def _as_it_strikes(game: Game, volley: Volley) -> Volley:
    """Stolid troops ignore the class letter, and works or a fortress shelter the defender."""
    attack = volley.combat
    if attack.markers[volley.attacking] == STOLIDITY:
        return replace(volley, chit=replace(volley.chit, letter=""))
    if volley.attacking and attack.target in game.marked(FORTRESS) | game.marked(WORKS):
        return replace(volley, sheltered=True)
    return volley


@rule("base.battle", "Units of 0 CF are eliminated when their side has no CF left")
def abandon(game: Game, units: Force) -> None:
    left = stock.survivors(game, units)
    for unit in () if total(game, left) else left:
        game.destroy(unit, "base.battle")


@local_rule(take_effect)
async def with_siege_codes(
    inner: Callable[..., Awaitable[bool]], game: Game, volley: Volley
) -> bool:
    attack = volley.combat
    if grants_honours(game, attack, volley.live):
        return True
    targets = stock.survivors(game, volley.enemies)
    fit = steady(game, targets)
    ends = await inner(game, _as_it_strikes(game, volley))
    if volley.attacking and volley.live:
        # One marker demoralizes a unit once, though the walls fall as well.
        spared = (unit for unit in targets if unit not in fit or steady(game, [unit]))
        await batter(game, replace(attack, defenders=tuple(spared)), volley.live)
    abandon(game, volley.enemies)
    return ends


@local_rule(stock.apply_result)
async def standing_behind_walls(
    inner: Callable[..., Awaitable[None]], game: Game, attack: Attack, outcome: stock.Outcome
) -> None:
    """A beaten garrison stays in its fortress, and leaves only with the honours of war."""
    if outcome == HONOURS:
        await honours_of_war(game, attack)
    if walls(game, attack.target):
        outcome = replace(outcome, defender=replace(outcome.defender, retreat=0))
    await inner(game, attack, outcome)


@override(stock.after_combat)
async def after_battle(game: Game, combat: Attack, outcome: stock.Outcome) -> None:
    """A lost battle breaches a fortress, and a victory moves National Will."""
    forces = combat.attackers, combat.defenders
    ours, theirs = (total(game, stock.survivors(game, force)) for force in forces)
    winner = outcome.winner
    if is_borrowed(game, "combat"):
        winner = winner or (
            None if bool(ours) == bool(theirs) else "attacker" if ours else "defender"
        )
        abandon(game, combat.attackers)
        abandon(game, combat.defenders)
    if walls(game, combat.target) and (winner == "attacker" or not theirs):
        await breach(game, combat, game.charts.effects.storm_steps, overwhelming=ours > theirs)
        abandon(game, combat.defenders)
    if winner:
        won, level = winner == "attacker", outcome.code
        if level not in LEVELS:
            loser = toll(game, forces[won], combat.strengths[won])
            level = victory_level(game, victory_size(game, loser.lost, loser.demoralized))
        _reward(game, combat.side if won else game.opponent(combat.side), level)
    settle(game)


def _reward(game: Game, winner: str, level: str) -> None:
    numbers = game.charts.numbers
    if will := {TACTICAL: numbers.tactical_will, DECISIVE: numbers.decisive_will}.get(level):
        changes = {winner: will, game.opponent(winner): -will}
        change_will(game, changes, f"a {level} battle", "base.levels")


@override(stock.standing)
def standing(game: Game, combat: Attack) -> tuple[int, int, int]:
    holding = [unit for unit in combat.defenders if game.where(unit) == combat.target]
    return total(game, holding), len(holding), walls(game, combat.target)
