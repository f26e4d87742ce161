"""30 tasks on 13 pages, each as it was (L0) and after six kinds of rewrite (L1-L6)."""

from benchmark.suites.resilience.suite import create
from benchmark.suites.resilience.wording import renamings

__all__ = ["create", "renamings"]
