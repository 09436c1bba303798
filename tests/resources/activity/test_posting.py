import json

import pytest

from resources.activity import stored
from tests.support.frames import LATER, frame, minute, outline, stretch
from tests.support.installation import WORK_DOMAIN
from tests.support.served_home import ServedHome


@pytest.fixture
def endpoint(screen):
    screen.configure(sources__laptop=None)
    served = ServedHome(screen.home.root)
    served.now = LATER
    yield served
    served.stop(wait=False)


def test_posted_frames_are_cleaned_before_the_drop_folder_and_leave_it_once_verified(screen, endpoint):
    screen.cos("activity", "pause", "--minutes", 5, "--at", minute(30).isoformat())
    bodies = [
        json.dumps([*stretch(0, 2), frame(1, "Firefox", "Zanzibar", url=f"https://{WORK_DOMAIN}/")]),
        json.dumps(frame(3, text="Your verification code is 482913")) + "\n" + json.dumps(frame(4)),
        json.dumps(frame(31, title="Zanzibar")),
    ]
    assert [endpoint.post("/activity", body).status for body in bodies] == [202] * 3
    assert len(list(screen.home.drop("activity").iterdir())) == 2
    assert screen.files_holding("Zanzibar") == screen.files_holding("482913") == []
    assert outline(screen.sessions()) == [(0, 4, "Editor")]
    assert list(screen.home.drop("activity").iterdir()) == []
    assert outline(stored.sessions(screen.home)) == [(0, 4, "Editor")]


@pytest.mark.parametrize("body", ["", "[]", "not json", json.dumps([frame(0), {"app": "Editor"}])])
def test_a_post_with_a_bad_frame_is_refused_whole(screen, endpoint, body):
    reply = endpoint.post("/activity", body)
    assert reply.status == 400 and "Nothing was stored" in reply.text
    assert not screen.home.drop("activity").exists()
