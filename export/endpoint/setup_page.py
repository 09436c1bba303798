"""The page that the QR code opens: each way to follow the brief, ready to tap."""

from export.endpoint.layout import Html, document, element
from export.phone.clients import ANDROID, IOS
from export.phone.pairing import Pairing


def setup_page(pairing: Pairing, setup_pass: str) -> bytes:
    folder = pairing.setup_link(setup_pass)
    install = (
        f"pkg install -y termux-api jq curl && curl -fsS '{folder}/{ANDROID.file_name}' "
        f"-o ~/{ANDROID.file_name} && bash ~/{ANDROID.file_name} install"
    )
    sections = [
        _steps(
            "iPhone",
            ["Install the Scriptable app, and open it once."],
            [
                element("a", f"Download {IOS.file_name}", href=f"{folder}/{IOS.file_name}"),
                ", and move it to Scriptable's folder in Files.",
            ],
            ["Run it once in Scriptable and allow notifications. Then add its widget to the Home Screen."],
            ["In Shortcuts, add an automation that runs it 15 minutes after each brief is due."],
        ),
        _steps(
            "Android",
            ["Install Termux and Termux:API from F-Droid. Let both notify, and use the battery freely."],
            ["Paste this into Termux:", element("code", install)],
        ),
        _steps(
            "Any browser",
            ["Open ", element("a", pairing.address, href=pairing.address + "/"), "."],
            ["Give any user name, and this password:", element("code", pairing.token)],
        ),
    ]
    if pairing.feed:
        sections.append(
            _steps(
                "Calendar",
                ["Subscribe to this address:", element("code", pairing.feed)],
                ['Have it refresh hourly. On an iPhone, turn "Remove Alerts" off.'],
            )
        )
    return document("Set up your phone", element("h1", "Set up your phone"), *sections)


def _steps(heading: str, *steps: list[str]) -> Html:
    return element(
        "section", element("h2", heading), element("ol", *(element("li", *step) for step in steps))
    )
