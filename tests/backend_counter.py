"""A pytest plugin for networkx's own suite: records each outcome and each call that reaches us."""

import json
import os
from collections import Counter
from pathlib import Path

from nx_blockmod._backend import interface
from nx_blockmod._backend_info import get_info

calls = Counter()
outcomes = {}


def counted(name, function):
    def wrapper(*args, **options):
        calls[name] += 1
        return function(*args, **options)

    return wrapper


def pytest_configure():
    for name in get_info()["functions"]:
        setattr(interface, name, counted(name, getattr(interface, name)))


def pytest_runtest_logreport(report):
    if report.when == "call" or report.outcome != "passed":
        outcomes[report.nodeid.rpartition("/")[2]] = report.outcome


def pytest_sessionfinish():
    Path(os.environ["BACKEND_REPORT"]).write_text(json.dumps({"calls": calls, "tests": outcomes}))
