import pytest

from sitecrawl.snapshot.store import open_temporary


@pytest.fixture
def store():
    with open_temporary() as opened:
        yield opened
