import os
import signal

import pytest

from isopach.sweep import store
from isopach.sweep.findings import Findings
from isopach.sweep.trial import Trial

POWER = "methods.idw.power"


def sabotage(monkeypatch, power, act):
    outcome = Trial.outcome

    def faulty(trial, key, candidate):
        if candidate.settings["power"] == power:
            act()
        return outcome(trial, key, candidate)

    monkeypatch.setattr(Trial, "outcome", faulty)


def test_a_wider_sweep_scores_only_what_is_new(plan_of, work_through, tmp_path):
    assert work_through(plan_of(vary={POWER: [1, 2]})).waiting == 2
    wider = plan_of(vary={POWER: [3, 2, 1, 4]})
    work = work_through(wider)
    assert (work.waiting, len(work.jobs)) == (2, 2)
    assert len(work_through(wider).jobs) == 1
    work_through(wider, tmp_path / "fresh", cores=2)
    assert Findings(tmp_path / "out", wider).scores == Findings(tmp_path / "fresh", wider).scores


@pytest.mark.parametrize(
    ("act", "reason"),
    [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: os.kill(os.getpid(), 9), "status -9")],
)
def test_a_failing_scenario_costs_no_other_and_is_tried_again(
    plan_of, work_through, tmp_path, monkeypatch, act, reason
):
    plan = plan_of(vary={POWER: [1, 2, 3]})
    with monkeypatch.context() as patch:
        sabotage(patch, 2, act)
        work_through(plan)
    findings = Findings(tmp_path / "out", plan)
    assert reason in findings.failure_of[plan.scenarios[1].key]
    assert len(findings.score_of) == 2
    assert work_through(plan).waiting == 1
    assert not Findings(tmp_path / "out", plan).failure_of


def test_a_stopped_job_keeps_what_it_had_scored(plan_of, work_through, tmp_path, monkeypatch):
    plan = plan_of(vary={POWER: [1, 2, 3, 4]})
    sabotage(monkeypatch, 3, lambda: os.kill(os.getpid(), signal.SIGTERM))
    with pytest.raises(SystemExit):
        work_through(plan)
    keys = [each.key for each in plan.scenarios]
    assert list(store.read(tmp_path / "out", keys)) == keys[:2]
