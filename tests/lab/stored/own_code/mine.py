class Last:
    def choose(self, view, actions):
        return actions[-1]


def events(state):
    return len(state.events)
