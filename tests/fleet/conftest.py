import pytest
from support.services import redis_server, s3_server


@pytest.fixture
def broker(tmp_path):
    with redis_server(tmp_path) as address:
        yield address


@pytest.fixture
def bucket(tmp_path):
    with s3_server(tmp_path) as running:
        yield running
