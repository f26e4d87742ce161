from itertools import groupby

import anchor
from benchmark.runner.jobs import Outcome, SuiteSource
from benchmark.runner.planning import Selection, plan
from benchmark.runner.scheduling import Schedule


class NotingLane:
    def __init__(self):
        self.jobs = []

    def do(self, job):
        self.jobs.append(job)
        return Outcome(files={"learned": job.case.task.encode()})

    def close(self, at_once=False):
        pass


def test_a_lane_finishes_one_level_before_it_starts_another_and_each_run_gets_its_own_lesson():
    selection = Selection(sources=[SuiteSource("tests.benchmark.runner.guestbook", 1)], models={}, repeat=2)
    lane = NotingLane()
    Schedule(plan(selection, anchor.load_executors(), print), 1, lambda *_: None).run([lane])
    assert [level for level, _ in groupby(job.case.level for job in lane.jobs)] == ["L0", "L1"]
    assert [job.case.task for job in lane.jobs if job.run is None] == ["ada", "rui", "kim"]
    runs = [job for job in lane.jobs if job.run and job.executor == "locator"]
    assert [job.files for job in runs] == [{"learned": task} for task in [b"ada", b"rui", b"kim"] * 4]
