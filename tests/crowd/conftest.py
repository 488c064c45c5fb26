import pytest

from tests.crowd.visitors import Study
from tests.fixtures import triples


@pytest.fixture
def study(site):
    return Study(site, site.task(triples(10), overlap=2), items_per_participant=3)
