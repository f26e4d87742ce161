from contextlib import suppress

import psutil


def kill_with_children(pid):
    """End a process that a test started, and its browser, as a power cut would."""
    parent = psutil.Process(pid)
    for process in [parent, *parent.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
