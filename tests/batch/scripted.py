"""A runner with no browser, for tests of what a batch decides and records."""

from anchor.batch.outcome import Outcome


class Scripted:
    def __init__(self):
        self.ran = []
        self.outcomes = {}
        """By the row's name: an outcome, or a function that gives one. Other rows are done."""

    def prepare(self):
        pass

    def run(self, line, params):
        self.ran.append({name: value for name, value in params.items() if name != "base"})
        outcome = self.outcomes.get(params.get("name"), Outcome("done", outputs={"number": str(line)}, wrote=True))
        return outcome() if callable(outcome) else outcome

    def close(self):
        pass

    def take_names(self):
        names, self.ran = [params["name"] for params in self.ran], []
        return names
