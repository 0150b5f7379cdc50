import pytest
from hypothesis import settings

from support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def world(tmp_path, cache):
    return World.make(tmp_path, cache=cache)


@pytest.fixture
def installed(world):
    world.cli("install")
    return world


@pytest.fixture(scope="session")
def untouched(tmp_path_factory, cache):
    """Shared, for tests that change nothing in it. Their calls belong to no session."""
    world = World.make(tmp_path_factory.mktemp("untouched"), cache=cache)
    world.cli("install")
    return world


@pytest.fixture(scope="session")
def verdict(untouched):
    return lambda call, **fields: untouched.verdict(call, session_id="", **fields)
