from threading import Event, Timer

import pytest


@pytest.fixture
def stop():
    """Ends a follower that would otherwise wait for ever."""
    event = Event()
    timer = Timer(30, event.set)
    timer.start()
    yield event
    timer.cancel()
