import pytest

from rlvr_verifiers import configure_sandbox
from rlvr_verifiers.sandbox import worker
from rlvr_verifiers.sandbox.pool import close_pools


@pytest.fixture
def work(tmp_path_factory):
    """A work folder of its own, which also gives the test workers of its own."""
    yield tmp_path_factory.mktemp("work")
    close_pools()
    configure_sandbox()


@pytest.fixture(params=["bubblewrap", "landlock"])
def sandbox(request, work, monkeypatch):
    kind, _, old = request.param.partition(" on ")
    if old:
        monkeypatch.setattr(worker, "NEWEST_LANDLOCK", 1)
        monkeypatch.setattr(worker, "can_ask_before_starting", lambda: False)
    configure_sandbox(kind, folder=work, workers=2)
    return kind
