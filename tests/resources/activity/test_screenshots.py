import os
import shutil
from pathlib import Path

import pytest

from resources.activity import stored
from tests.support.frames import frame

SCREENSHOT = Path(__file__).parents[2] / "support" / "screenshot.png"


@pytest.fixture
def screen(screen):
    shutil.copy(SCREENSHOT, screen.folder / "shot.png")
    return screen


def test_a_frame_with_poor_text_gets_its_screenshots_without_the_secret(screen):
    screen.write([frame(0, screenshot="shot.png")])
    (session,) = screen.sessions()
    assert [seen.text for seen in session.excerpts] == [
        "Book the ferry to the island",
        "Your verification code is [code]",
    ]
    assert screen.files_holding("482913") == []


def test_a_crash_of_tesseract_costs_only_that_frames_text(screen, tmp_path, monkeypatch):
    crashing = tmp_path / "tesseract"
    crashing.write_text("#!/bin/sh\nkill -SEGV $$\n")
    crashing.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.defpath}")
    good = "This frame has quite enough text of its own to need no picture."
    screen.write(
        [
            frame(0, title="Poor", screenshot="shot.png"),
            frame(1, title="Good", text=good, screenshot="shot.png"),
            frame(2, "Bitwarden", screenshot="shot.png"),
        ]
    )
    (warning,) = screen.take_in()
    (session,) = stored.sessions(screen.home)
    assert "from 1 screenshot:" in warning.text
    assert [seen.text for seen in (*session.titles, *session.excerpts)] == ["Poor", "Good", good]


def test_a_file_that_is_no_picture_or_lies_elsewhere_is_not_read(screen):
    shutil.copy(SCREENSHOT, screen.folder.parent / "outside.png")
    screen.write([frame(0, screenshot="../outside.png"), frame(1, screenshot="frames.jsonl")])
    assert [notice.code for notice in screen.take_in()] == ["screenshot_unread"] * 2
    assert stored.sessions(screen.home)[0].excerpts == ()
