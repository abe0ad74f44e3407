"""What holds for every test, doctest and notebook."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings

gc.set_threshold(50_000, 20, 100)  # with so much loaded, the usual frequent collections are slow

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Whatever a test saves goes in a folder of its own."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_hidden_faults(caplog):
    """A desk keeps tracebacks from players, but not from tests."""
    yield
    faults = [record for record in caplog.get_records("call") if record.name == "kit" and record.exc_info]
    if faults:
        raise faults[0].exc_info[1]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests go to one worker. So do all that need JupyterLab, or the simulator's pool, to start it once."""
    for item in items:
        if "lab" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("lab"))
        elif not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("ZERZURA_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped, with ZERZURA_NO_SKIPS set: {report.longrepr}"
    return report
