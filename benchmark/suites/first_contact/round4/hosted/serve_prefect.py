"""Serves Prefect's API and web interface, and fills it through the API."""

import importlib
import json
import os
import threading
import time
from urllib.request import Request, urlopen

from loopback import free_port, refuse_other_hosts
from shared import hosting

PORT = free_port()
API = f"http://127.0.0.1:{PORT}/api"
SETTINGS = {
    "HOME": str(hosting.FOLDER / "home"),
    "API_URL": API,
    "API_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{hosting.DATABASE}",
    "UI_STATIC_DIRECTORY": str(hosting.FOLDER / "ui"),
    "SERVER_ANALYTICS_ENABLED": "false",
    "CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    # Nothing runs here, and these would only poll the database.
    **{
        f"API_SERVICES_{service}_ENABLED": "false"
        for service in ("SCHEDULER", "LATE_RUNS", "PAUSE_EXPIRATIONS", "CANCELLATION_CLEANUP", "FOREMAN")
    },
}
VARIABLES = {"batch_size": "500", "batch_size_backfill": "2000", "report_day": "monday", "report_day_eu": "friday"}
LIMITS = {"database": 8, "database-replica": 12, "mailer": 2, "mailer-bulk": 1}
POOLS = {
    "ingest": ("Loads the nightly files", 14),
    "ingest-large": ("Loads the archives", 3),
    "reports": ("Builds the reports", 6),
    "reports-weekly": ("Builds the weekly summary", 2),
}
DEPLOYMENTS = {"sync-orders": ("hourly", "hourly-eu"), "send-invoices": ("month-end", "month-end-retry")}


def post(path: str, **fields: object) -> dict:
    request = Request(f"{API}/{path}/", json.dumps(fields).encode(), {"Content-Type": "application/json"})
    with urlopen(request) as answer:
        return json.load(answer)


def seed(server) -> None:
    while not server.started:
        time.sleep(0.05)
    try:
        for name, value in VARIABLES.items():
            post("variables", name=name, value=value)
        for tag, limit in LIMITS.items():
            post("concurrency_limits", tag=tag, concurrency_limit=limit)
        for name, (description, limit) in POOLS.items():
            post("work_pools", name=name, type="process", description=description, concurrency_limit=limit)
        for flow, names in DEPLOYMENTS.items():
            flow_id = post("flows", name=flow)["id"]
            for name in names:
                post("deployments", name=name, flow_id=flow_id, work_pool_name="ingest")
    except BaseException:
        server.should_exit = True
        raise
    hosting.announce(PORT)


hosting.end_with_parent()
# No setting stops Prefect from asking for its catalogue of worker types. It does without when this refuses.
refuse_other_hosts()
# The caller's own Prefect settings could name a real server.
for name in [name for name in os.environ if name.startswith("PREFECT_")]:
    del os.environ[name]
# Prefect reads its settings as it is imported.
os.environ.update({f"PREFECT_{name}": value for name, value in SETTINGS.items()}, DO_NOT_TRACK="1")
uvicorn = importlib.import_module("uvicorn")
application = importlib.import_module("prefect.server.api.server").create_app()
policy = [("Content-Security-Policy", hosting.POLICY)]
# uvloop would connect without Python's sockets, unseen by `refuse_other_hosts`.
config = uvicorn.Config(application, host="127.0.0.1", port=PORT, headers=policy, access_log=False, loop="asyncio")
server = uvicorn.Server(config)
threading.Thread(target=seed, args=(server,), daemon=True).start()
server.run()
