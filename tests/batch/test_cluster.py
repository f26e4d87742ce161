import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import anchor
from tests.batch.desk import PASSWORD, copy_automations, statuses, write_rows
from tests.batch.processes import kill_with_children


def test_a_lost_workers_row_is_unknown_and_is_not_submitted_again(desk, rows, tmp_path):
    desk.needs_login, desk.held = True, {"Bo"}
    automation = copy_automations(tmp_path, login=True)
    write_rows(rows, "Ada", "Bo", "Cy")
    cluster = LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        env={"ANCHOR_SECRET_PASSWORD": PASSWORD},
    )
    with cluster, Client(cluster, set_as_default=False) as client, ThreadPoolExecutor(1) as thread:
        assert "ANCHOR_SECRET_PASSWORD" not in os.environ
        (worker,) = client.run(os.getpid).values()
        address = cluster.scheduler_address
        batch = thread.submit(anchor.run_batch, automation, rows, params={"base": desk.url}, cluster=address)
        assert desk.holding.wait(150), batch.result(0)
        kill_with_children(worker)
        result = batch.result()
    assert desk.names() == ["Ada", "Bo", "Cy"]
    assert statuses(result.results) == {"Ada": "done", "Bo": "unknown", "Cy": "done"}
    assert "worker that was running this row was lost" in result.problems[0].error
    assert automation.with_suffix(".lock.json").is_file()


def test_a_secret_is_never_sent_to_a_cluster(rows, tmp_path):
    params = {"base": "http://127.0.0.1", "password": PASSWORD}
    with pytest.raises(anchor.AnchorError, match="set ANCHOR_SECRET_PASSWORD on each worker"):
        anchor.run_batch(
            copy_automations(tmp_path, login=True), write_rows(rows, "Ada"), params=params, cluster="-", dry_run=True
        )
