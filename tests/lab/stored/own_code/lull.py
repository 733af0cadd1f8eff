from hexwar_core.api import InsertPhase, Phase


def rest(game):
    pass


LULL = InsertPhase(Phase("Lull", rest), after="Combat")
