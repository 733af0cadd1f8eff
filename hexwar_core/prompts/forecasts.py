"""The chances of the attack that some actions lead to, by the code that would resolve it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import CHANCE
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.state import State, View
from hexwar_core.engine.verbs import END, JOIN, SELECT
from hexwar_core.grid.board import Hex
from hexwar_core.prompts.questions import Question, named_in
from hexwar_core.prompts.trials import apply_batch, guess, or_nothing
from hexwar_core.render.style import Style
from hexwar_core.render.wording import meaning, outcome_in_words
from hexwar_core.rules import combat
from hexwar_core.rules.outcomes import Outcome
from hexwar_core.rules.parts import info_of

_PLAIN_ANSWERS = ("resolve", "strike", "stand", "done", "pass")
_LONGEST_WAIT, _MOST_FACES, _GUESSES = 200, 100, 3


class Chance(NamedTuple):
    share: float
    code: str
    meaning: str


@dataclass(frozen=True)
class Forecast:
    """An attack's chances.

    Attributes:
        lines: What the log would say before the roll.
        chances: Each result.
        assumes: What was taken for granted.
        commits: Whether the actions are the side's own attack, and cannot be taken back.
    """

    lines: list[str]
    chances: list[Chance]
    assumes: str
    commits: bool


class _Rehearsal:
    """Plays some actions on a guess, and then the plainest answers, as far as a combat's roll."""

    def __init__(self, view: View, trial: State, texts: Sequence[str], is_aimed: bool) -> None:
        self.trial, self._unit = trial, view.context.get("unit") if is_aimed else None
        self.fought: tuple[Play[Any], Any] | None = None
        trial.game._wrap(combat.roll_result, self._noting_combat)
        apply_batch(trial, texts)
        self.is_final = bool(texts) and not trial.can_undo
        self._is_gathering = self._has_waited = False
        for _ in range(_LONGEST_WAIT):
            if (self.fought and trial.to_act == CHANCE) or not (answer := self._answer()):
                break
            trial.apply(answer)

    async def _noting_combat(self, roll: Callable[..., Any], game: Play[Any], fight: Any) -> Any:
        if not self.fought and fight.attackers and self._unit in (None, *fight.attackers):
            self.fought = game._copy(), fight
        return await roll(game, fight)

    def _answer(self) -> Action | None:
        """Fire that a unit declares now may be rolled only once the phase has ended."""
        if self.trial.to_act in (None, CHANCE):
            return next(iter(self.trial.legal_actions()), None) if self._has_waited else None
        legal = self.trial._runner.actions()
        if END in legal.verbs:
            self._has_waited = self._unit is not None and not self.fought
            return legal.find(END) if self._has_waited else None
        plain = [each for each in _PLAIN_ANSWERS if each in legal]
        self._is_gathering = JOIN in legal.verbs and (self._is_gathering or not plain)
        if self._is_gathering:
            return legal.find(JOIN, legal.arguments(JOIN)[0])
        return self.trial.game._ruleset.action(plain[0]) if plain else legal[0]


@or_nothing
def forecast(question: Question, actions: Sequence[Action] = ()) -> Forecast | None:
    """The forecast for the attack that is under way or that these actions begin, if any."""
    view, texts = question.view, [str(action) for action in actions]
    is_aimed = _has_enemy(view, [action.argument for action in actions])
    picks_firer = question.kind != "mover" and any(action.verb is SELECT for action in actions)
    if not (is_aimed or picks_firer or _has_enemy(view, named_in(view))):
        return None
    if (trial := guess(view)) is None:
        return None
    first = _Rehearsal(view, trial, texts, is_aimed)
    seen = filter(None, (event.seen(view.side) for event in trial.events))
    lines = [event.text for event in seen if event.type.depth]
    assumes = "Any card or support that is still to come is left out."
    if first.fought is None:
        chances = _next_roll(trial, question.style) if trial.to_act == CHANCE else []
        return Forecast(lines, chances, assumes, first.is_final) if chances else None
    fights, attack = [first.fought], first.fought[1]
    if any(view._hidden >> unit.index & 1 for unit in (*attack.attackers, *attack.defenders)):
        others = filter(None, (guess(view, number) for number in range(1, _GUESSES)))
        fights += filter(None, (_Rehearsal(view, t, texts, is_aimed).fought for t in others))
        lines, assumes = [], f"This is a rough estimate, from guesses at hidden units. {assumes}"
    elif info_of(combat.forecast).function in view.game._rules:
        assumes = f"The game may estimate these from samples. {assumes}"
    commits = first.is_final and attack.side in view.game.team(view.side)
    return Forecast(lines, _chances(fights, question.style), assumes, commits)


def _has_enemy(view: View, things: Iterable[object]) -> bool:
    hexes, friends = view.game.enemy_hexes(view.side), view.game.friends(view.side)
    return any(
        each in hexes if isinstance(each, Hex) else isinstance(each, Unit) and each not in friends
        for each in things
    )


def _chances(fights: Sequence[tuple[Play[Any], Any]], style: Style) -> list[Chance]:
    """Results that share their code and their winner are one row, with their mean losses."""
    groups: dict[tuple[str, str | None], dict[Outcome, float]] = defaultdict(dict)
    for game, fight in fights:
        for outcome, chance in combat.forecast(game, fight).items():
            group = groups[outcome.code, outcome.winner]
            group[outcome] = group.get(outcome, 0) + float(chance) / len(fights)
    rows = []
    for (code, winner), group in groups.items():
        share = sum(group.values())
        words = style.glossary.get(code) or outcome_in_words(next(iter(group)))
        if len({(each.attacker.steps, each.defender.steps) for each in group}) > 1:
            ours = sum(each.attacker.steps * chance for each, chance in group.items()) / share
            theirs = sum(each.defender.steps * chance for each, chance in group.items()) / share
            words = f"The {winner} wins. " * bool(winner)
            words += f"On average the attacker loses {ours:.1f} steps, the defender {theirs:.1f}."
        rows.append(Chance(share, code, words))
    return rows


def _next_roll(trial: State, style: Style) -> list[Chance]:
    """For a roll on a table of the game's own, such as a barrage: each face's result."""
    found: dict[str, float] = defaultdict(float)
    if len(faces := trial.chance_outcomes()) > _MOST_FACES:
        return []
    for face, chance in faces:
        (after := trial.clone()).apply(face)
        events = after.events_since(len(trial.events))
        if not (results := [each.facts["result"] for each in events if "result" in each.facts]):
            return []
        found[str(results[0])] += float(chance)
    return [Chance(share, code, meaning(code, style)) for code, share in found.items()]
