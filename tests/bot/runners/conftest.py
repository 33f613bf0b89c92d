import pytest

from tests.standins.github import GitHubStandIn
from tests.standins.sandbox import need_sandbox


@pytest.fixture
def sandbox():
    need_sandbox()


@pytest.fixture
def github():
    with GitHubStandIn() as standin:
        yield standin
