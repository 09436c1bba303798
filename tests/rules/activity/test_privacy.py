import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.activity.guarding import privacy
from rules.activity.frames import View
from rules.activity.privacy import secret_among
from rules.records.settings import Settings

GUARD = privacy(
    Settings(
        work={"domains": ["employer.example"], "terms": ["Project Heron"]},
        activity={"work_apps": ["Slack"], "excluded_sites": ["clinic.example"]},
    )
)


@pytest.mark.parametrize(
    "view",
    [
        View("slack.exe", "general"),
        View("com.tinyspeck.slack", "general"),
        View("Firefox", "Board", "https://JIRA.Employer.example/browse/1"),
        View("Firefox", "Board", "employer.example:8443/x"),
        View("Firefox", "Search", "https://search.example/?q=project+heron"),
        View("Firefox", "Results", "https://my.clinic.example/results"),
        View("Mail", "Inbox - sam@employer.example"),
        View("Writer", "project_heron.odt"),
        View("Writer", "Untitled", text="Minutes\nProject Heron slips a week"),
        View("1Password 7", "All items"),
        View("org.keepassxc.KeePassXC", "Sam"),
        View("com.apple.Passwords", "All"),
        View("Firefox", "Extension: (Bitwarden) - Vault"),
        View("Firefox", "Vault", "https://vault.bitwarden.com/#/vault"),
        View("Chrome", "Settings", "chrome://password-manager/passwords"),
        View("Firefox", "Saved", "about:logins"),
        View("Firefox", "Rings — Mozilla Firefox Private Browsing"),
        View("Edge", "Rings - [InPrivate] - Microsoft Edge"),
        View("Chrome", "Rings - Google Chrome (Incognito)"),
    ],
)
def test_nothing_is_kept_of_work_a_password_manager_or_a_private_window(view):
    assert GUARD.kept(view) is None


@pytest.mark.parametrize(
    "view",
    [
        View("Firefox", "Slacklining for beginners", "https://notemployer.example/slack"),
        View("Firefox", "Private health cover", "https://www.insurer.example/plans/2026"),
        View("Calibre", "The Lighthouse Keeper"),
        View("Preview", "Lease", "file:///home/sam/lease.pdf", "Rent is due on the 3rd."),
    ],
)
def test_what_only_looks_like_them_is_kept_as_it_is(view):
    assert GUARD.kept(view) == view


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("https://sam:hunter2@shop.example/cart?token=abc#top", "https://shop.example/cart"),
        ("https://shop.example/reset/abcdef", "https://shop.example/reset"),
        ("https://shop.example/d/9f8Qz71LmW04aa/edit", "https://shop.example/d"),
        ("https://shop.example/a;jsessionid=77", "https://shop.example"),
        ("data:text/plain,hello", ""),
        ("http://[broken", ""),
    ],
)
def test_an_address_keeps_nothing_that_could_sign_anyone_in(url, kept):
    assert GUARD.kept(View("Firefox", "Shop", url)).url == kept


def test_the_verifiers_search_finds_a_secret_among_many_texts_and_invents_none():
    around = [("Mail", "Your order", "", "Enter the verification code"), ("Calc", "482913", "", "")]
    assert secret_among(around) is None
    assert secret_among([around[0], ("Mail", "4111 1111 1111 1111", "", "")]) == "a card or account number"
    assert secret_among([("Firefox", "", "https://shop.example/?token=1", "")])


_WORDS = [
    "password:",
    "hunter2!x",
    "code",
    "is",
    "482913",
    "https://a.example/x?y=1",
    "\n",
    "\t",
    "@",
    "/",
    "#",
    "\ud800",
]
_TEXTS = st.lists(st.sampled_from(_WORDS) | st.text(max_size=5), max_size=8).map(" ".join)


@given(_TEXTS, _TEXTS, _TEXTS)
def test_whatever_is_kept_passes_the_verifier_and_a_second_pass(title, url, text):
    kept = GUARD.kept(View("Editor", title, url, text))
    assert secret_among([kept]) is None and GUARD.kept(kept).text == kept.text


@pytest.mark.parametrize(
    "typed",
    [
        "mysql -u root -pPlanted9 shop",
        "sshpass -p 'Planted nine' ssh nas",
        "docker login -u sam -p Planted9",
        "redis-cli -h nas -a Planted9",
        "curl -s -u sam:Planted9 nas",
        "restic --api-key Planted9 check",
        "Authorization: Basic Planted9",
        "Cookie: theme=dark; sid=Planted9",
        "export SHOP_TOKEN=Planted",
        'SECRET_KEY = "Planted nine"',
        '{"client_secret": "Planted"}',
    ],
)
def test_a_secret_in_a_command_or_a_setting_is_taken_out(typed):
    kept = GUARD.kept(View("Terminal", typed, text=f"$ {typed}\ndone"))
    assert "Planted" not in str(kept) and kept.text.endswith("done") and GUARD.kept(kept) == kept


@pytest.mark.parametrize(
    "typed",
    [
        "mysql -u root -p shop",
        "mkdir -p garden",
        "login --token-file saved",
        "export SHOP_TOKEN=$SAVED",
        "token = next(words)",
        "Cookie: oat and raisin",
    ],
)
def test_a_command_with_no_secret_is_kept_as_it_is(typed):
    assert GUARD.kept(View("Terminal", text=typed)).text == typed
