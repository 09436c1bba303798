import pytest

from tests.support.installation import NOW


@pytest.mark.parametrize(
    ("words", "said", "unsaid"),
    [
        ("Sam turns 30 in March", "No date was found", "30 Mar"),
        ("gym contract ends 5 July 2026", "That day has passed", "at review"),
        ("the spare key is next door", "An assistant on cos mcp can see", "health"),
        ("colonoscopy on 31 August 2026", "under health", "assistant"),
    ],
)
def test_it_says_what_could_surprise_the_operator_later(installation, words, said, unsaid):
    printed = installation.cos("remember", words, "--at", NOW.isoformat()).stdout
    assert said in printed and unsaid not in printed
