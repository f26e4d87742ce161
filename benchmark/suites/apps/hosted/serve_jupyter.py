"""Serves Jupyter Notebook on a folder of files, with settings of its own and a password."""

import json
import os
import socket

import hosting

hosting.end_with_parent()
for place in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
    os.environ[place] = str(hosting.FOLDER / place.lower())
for place in ("JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"):
    os.environ[place] = str(hosting.FOLDER / "preferences" / place.lower())
# Through the environment, the token stays out of the list of processes.
os.environ["JUPYTER_TOKEN"] = hosting.PASSWORD
FILES = hosting.FOLDER / "files"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def arguments(server: str) -> list[str]:
    return [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={free_port()}",
        f"--notebook-dir={FILES}",
        f"--{server}.terminals_enabled=False",
        # Otherwise a deleted file would go to the user's own bin.
        "--FileContentsManager.delete_to_trash=False",
    ]


def classic_server():
    from notebook.notebookapp import NotebookApp

    server = NotebookApp.instance()
    server.initialize(arguments("NotebookApp"))
    return server


def current_server():
    from notebook.app import JupyterNotebookApp

    # The extension that asks about news and checks for updates.
    config = hosting.FOLDER / "jupyter_config_dir" / "labconfig"
    config.mkdir(parents=True)
    disabled = {"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True}}
    (config / "page_config.json").write_text(json.dumps(disabled))
    return JupyterNotebookApp.initialize_server([*arguments("ServerApp"), "--LabApp.extension_manager=readonly"])


def main() -> None:
    from tornado.ioloop import IOLoop

    FILES.mkdir()
    server = classic_server() if os.environ["HOSTED_RELEASE"].startswith("6.") else current_server()
    # Announced from inside the loop, by when the socket is listening.
    IOLoop.current().add_callback(lambda: hosting.announce(server.port))
    server.start()


main()
