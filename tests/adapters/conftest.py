import pytest

from tests.adapters.serving import serving


@pytest.fixture(scope="session")
def url():
    with serving() as server:
        yield server.url
