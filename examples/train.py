"""Train a masked policy against `random` with numpy alone, and then test it on fresh seeds.

    python examples/train.py
    hexwar play crusader_scs --scenario small --bot allied=examples/train.py:Trained

The policy gives each legal action a score, linear in a few features of the hex or unit that the
action names, with weights for each verb. It learns by REINFORCE, and is kept in `policy.npz`.
"""

import argparse
import time
from functools import cache
from pathlib import Path

import numpy as np

import hexwar_core as hexwar
from hexwar_core.api import held_by

POLICY = Path("policy.npz")
SCENARIO, OPPONENT = "small", "random"
TEST_SEEDS = 100_000
"""Training plays the seeds from 0 up, and the test those from here."""
BATCH, DISCOUNT, LEARNING_RATE = 8, 0.93, 0.12


class Policy:
    def __init__(self, encoder, weights=None):
        self.encoder = encoder
        planes = {name: number for number, name in enumerate(encoder.planes)}
        self.landmarks = [
            planes[name]
            for name in ("enemy:units", "hex:held:enemy", "region:objectives", "context 1")
            if name in planes
        ]
        self.local = [number for name, number in planes.items() if ":value" not in name]
        self.place = [encoder.unit_columns.index(name) for name in ("row", "column")]
        # Cube coordinates, in which a distance is the largest of three differences.
        self.cubes = np.zeros((*encoder.shapes["planes"][1:], 3), np.int16)
        for cell in np.ndindex(self.cubes.shape[:2]):
            if hex := encoder.hex(*cell):
                self.cubes[cell] = (*hex.axial, -sum(hex.axial))
        size = 1 + len(self.local) + 2 * len(self.landmarks)
        self.weights = np.zeros((len(encoder.verbs), size)) if weights is None else weights

    def describe(self, observation, ids):
        """One row of features for each action."""
        planes, encoder = observation["planes"], self.encoder
        cells, units = encoder.action_cells[ids], encoder.action_units[ids]
        cells[units >= 0] = observation["units"][units[units >= 0]][:, self.place]
        rows, columns = cells.T
        features = [np.minimum(planes[:, rows, columns][self.local], 3) / 2]
        here = self.cubes[rows, columns].T[:, :, None]
        for plane in self.landmarks:
            there = self.cubes[planes[plane] > 0].T[:, None, :]
            gaps = np.abs(here - there).max(axis=0).min(axis=1, initial=20)
            features.append([gaps / 4, gaps <= 1])
        return np.vstack([np.ones(len(ids)), np.vstack(features) * (rows >= 0)]).T

    def act(self, observation, mask, rng):
        """Draw a legal action. Return it with the gradient of its log probability."""
        ids = np.flatnonzero(mask)
        features, verbs = self.describe(observation, ids), self.encoder.action_verbs[ids]
        # Otherwise a verb with a hundred hexes would start a hundred times likelier than `end`.
        scores = (features * self.weights[verbs]).sum(axis=1) - np.log(np.bincount(verbs)[verbs])
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        pick = rng.choice(len(ids), p=chances)
        surprise = (np.arange(len(ids)) == pick) - chances
        by_verb = verbs == np.arange(len(self.weights))[:, None]
        return ids[pick], (by_verb * surprise) @ features


def standing(view):
    """A side's lead in steps and in hexes held, as it sees the game."""
    game, enemy = view.game, view.game.opponent(view.side)
    ours, theirs = (
        len(held_by(game, side)) / 2 + sum(map(game.steps, game.units(side))) / 10
        for side in (view.side, enemy)
    )
    return ours - theirs


def reward(before, after):
    gain = 0 if before.game.phase == "Set-up" else standing(after) - standing(before)
    winner = after.result and after.result.winner
    return gain + (0 if not winner else 1 if winner == after.side else -1)


def train(game, side, games):
    env = hexwar.gym_env(game, side=side, opponent=OPPONENT, scenario=SCENARIO, reward=reward)
    policy, rng = Policy(env.encoder), np.random.default_rng(0)
    mean, square, wins = 0, 0, []
    for update in range(1, games // BATCH + 1):
        gradients, returns = [], []
        for seed in range((update - 1) * BATCH, update * BATCH):
            (observation, info), rewards, over = env.reset(seed=seed), [], False
            while not over:
                action, gradient = policy.act(observation, env.action_masks(), rng)
                observation, gain, terminated, truncated, info = env.step(action)
                over = terminated or truncated
                gradients.append(gradient)
                rewards.append(gain)
            for step in reversed(range(len(rewards) - 1)):
                rewards[step] += DISCOUNT * rewards[step + 1]
            returns += rewards
            wins.append(info.get("winner") == side)
        advantages = (np.array(returns) - np.mean(returns)) / (np.std(returns) + 1e-8)
        ascent = np.tensordot(advantages, gradients, axes=1) / BATCH
        # Adam
        mean, square = 0.8 * mean + 0.2 * ascent, 0.99 * square + 0.01 * ascent**2
        scale = np.sqrt(square / (1 - 0.99**update)) + 0.1
        policy.weights += LEARNING_RATE * mean / (1 - 0.8**update) / scale
        if update % 10 == 0:
            recent = wins[-10 * BATCH :]
            print(f"{len(wins):5} games: won {sum(recent)} of the last {len(recent)}", flush=True)
    return policy


@cache
def stored_policy():
    with np.load(POLICY) as stored:
        return Policy(hexwar.Encoder(str(stored["game"]), SCENARIO), stored["weights"])


class Trained:
    """The policy in `policy.npz`, as a bot."""

    def begin(self, side, seed):
        self.policy, self.rng = stored_policy(), np.random.default_rng(seed)

    def choose(self, view, actions):
        encoder = self.policy.encoder
        id, _ = self.policy.act(encoder.observe(view), encoder.mask(view), self.rng)
        return encoder.action(id)


class Untrained(Trained):
    """The same policy with its first weights, to show how much of the result is learnt."""

    def begin(self, side, seed):
        self.policy, self.rng = Policy(stored_policy().encoder), np.random.default_rng(seed)


def test(game, side, games):
    """Play each bot on one side against `random`, on the same seeds."""
    seeds, wins = range(TEST_SEEDS, TEST_SEEDS + games), {}
    for name, bot in {"trained": Trained, "untrained": Untrained, "random": "random"}.items():
        bots = dict.fromkeys(game.sides, OPPONENT) | {side: bot}
        winners = [hexwar.play(game, SCENARIO, seed, bots=bots).winner for seed in seeds]
        wins[name] = np.array([winner == side for winner in winners])
        print(f"As {side}, {name} won {wins[name].sum()} of {games} games on fresh seeds.")
    for other in ("random", "untrained"):
        low, high = paired_interval(wins["trained"], wins[other])
        gain = wins["trained"].mean() - wins[other].mean()
        print(f"Trained minus {other}: {gain:+.1%} (95% interval {low:+.1%} to {high:+.1%})")


def paired_interval(first, second):
    """Bonett and Price's 95% interval for the difference of two paired proportions."""
    n = len(first) + 2
    better, worse = ((first & ~second).sum() + 1) / n, ((second & ~first).sum() + 1) / n
    half = 1.96 * np.sqrt((better + worse - (better - worse) ** 2) / n)
    return max(-1, better - worse - half), min(1, better - worse + half)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--game", default="crusader_scs")
    parser.add_argument("--side", help="by default the game's first")
    parser.add_argument("--games", type=int, default=400, help="how many to train on")
    parser.add_argument("--test-games", type=int, default=200)
    parser.add_argument("--overwrite", action="store_true", help=f"replace {POLICY}")
    arguments = parser.parse_args()
    if POLICY.exists() and not arguments.overwrite:
        parser.error(f"{POLICY} already exists. Add --overwrite to replace it.")
    if not BATCH <= arguments.games <= TEST_SEEDS or arguments.test_games < 2:
        parser.error(f"Train on {BATCH} to {TEST_SEEDS} games, and test on at least 2.")
    try:
        game = hexwar.load(arguments.game)
        side = arguments.side or game.sides[0]
        policy = train(game, side, arguments.games)
    except hexwar.HexwarError as error:
        parser.error(str(error))
    np.savez(POLICY, game=arguments.game, weights=policy.weights)
    print(f"Wrote {POLICY} after {time.process_time():.0f} s of CPU time.")
    test(game, side, arguments.test_games)


if __name__ == "__main__":
    main()
