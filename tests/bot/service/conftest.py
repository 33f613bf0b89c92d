import pytest

from tests.faults.stage import staged


@pytest.fixture
def stage(tmp_path, hub, database_url):
    with staged(tmp_path, hub, database_url) as stage:
        yield stage
    assert not [server.log for server in stage.servers if "Traceback" in server.log]
