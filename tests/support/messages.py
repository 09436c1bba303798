"""Raw messages for tests."""

import hashlib
import mimetypes
from datetime import UTC, datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime

OPERATOR = "me@example.org"
SENDER = "Example Energy <billing@energy.example>"
SENT_AT = datetime(2026, 7, 28, 9, 0, tzinfo=UTC)


def message(
    subject="Hello",
    text="Nothing to do.",
    *,
    sender=SENDER,
    to=OPERATOR,
    date=SENT_AT,
    headers=None,
    attachments=None,
    html=None,
):
    """One message with CRLF line ends. The same arguments give the same bytes.

    `text=None` with `html` makes HTML-only mail. `date` is a datetime, a header's text or None. `headers`
    adds or replaces headers, and a value of None removes one. `attachments` maps file names to bytes.
    """
    when = format_datetime(date) if isinstance(date, datetime) else date
    token = hashlib.sha256(repr((subject, text, sender, to, when, html)).encode()).hexdigest()[:24]
    recipients = to if to is None or isinstance(to, str) else ", ".join(to)
    fields = {"From": sender, "To": recipients, "Subject": subject, "Date": when}
    fields["Message-ID"] = f"<{token}@mail.example>"
    for name, value in dict(headers or {}).items():
        fields[next((known for known in fields if known.lower() == name.lower()), name)] = value

    mail = EmailMessage(policy.SMTP.clone(max_line_length=998))
    for name, value in fields.items():
        if value is not None:
            mail[name] = value
    if text is None and html is not None:
        mail.set_content(html, subtype="html")
    else:
        mail.set_content(text or "")
        if html is not None:
            mail.add_alternative(html, subtype="html")
    for name, body in dict(attachments or {}).items():
        maintype, subtype = (mimetypes.guess_type(name)[0] or "application/octet-stream").split("/")
        mail.add_attachment(body, maintype, subtype, filename=name)
    for index, part in enumerate(mail.walk()):
        if part.get_content_maintype() == "multipart":
            part.set_boundary(f"part-{index}-{token}")
    return mail.as_bytes()
