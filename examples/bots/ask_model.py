"""A language model as a player: `--bot "axis=cmd:examples/bots/ask_model.py target MODEL..."`.

The first argument lists, with commas between them, the kinds of decision that the model makes; the
game's own bot makes the rest. MODEL is any command that reads a prompt on its standard input and
prints a reply. A slow one needs `--bot-timeout`.
"""

import json
import subprocess
import sys

TRIES = 3


def ask(model, prompt, actions):
    """A model's slip costs it a try, and not the game."""
    legal = {action.casefold(): action for action in actions}
    prompt += "\n\nThink it over, then give one legal action alone on your last line."
    for _ in range(TRIES):
        reply = subprocess.run(
            model, input=prompt, stdout=subprocess.PIPE, encoding="utf-8", check=True
        ).stdout
        last = reply.strip().rpartition("\n")[2].strip(" >`*")
        if last.casefold() in legal:
            return {"action": legal[last.casefold()]}
        prompt += f'\n"{last}" is not a legal action.'
    return {"delegate": "heuristic"}


def main(kinds, model):
    briefing = ""
    for message in map(json.loads, sys.stdin):
        if message["type"] == "begin":
            briefing = message["text"]
        elif message["type"] == "choose":
            if message["decision"] in kinds:
                answer = ask(model, f"{briefing}\n\n{message['text']}", message["actions"])
            else:
                answer = {"delegate": "heuristic", "always": True}
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(sys.argv[1].split(","), sys.argv[2:])
