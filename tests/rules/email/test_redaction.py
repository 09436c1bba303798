from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.email.redaction import first_secret, redact, redact_identity_line

# Each case marks what must go as «original|replacement». The rest must stay as it is.
TAKEN_OUT = [
    "Your verification code is «482913|[code]».",
    "«482913|[code]» is your Example sign-in code",
    "«G-482913|[code]» is your verification code.",
    "Use «482913|[code]» to sign in.",
    "Use «482913|[code]» as your one-time password.",
    "Your code: «4829|[code]»",
    "Your one-time password is «482 913|[code]» and lasts 10 minutes.",
    "Your security code for the payment of $1200.50 on 31/07/2026 is «739201|[code]».",
    "Enter this code to log in:\n\n«8 3 1 9 0 2|[code]»\n\nIt expires in 10 minutes.",
    "Here is your login code. It works once, and only on the device that asked.\n\n«XK4-9PQ|[code]»\n",
    "Enter the code «551234|[code]» within 10 minutes. Again: «551234|[code]».",
    "OTP «90817263|[code]». Call 1300 123 456 if this wasn't you.",
    "Chat confirmation code: «QZK-WTR|[code]»",
    "Your sign-in code is «qzkwt-abcde|[code]».",
    "Backup codes: «1234-5678|[code]» «8765-4321|[code]»",
    "Your PIN is «2026|[code]».",
    "Your backup codes:\n«1234 5678|[code]»\n«8765 4321|[code]»",
    "Your confirmation code is «481516|[code]».",
    "Ihr Bestätigungscode lautet «482913|[code]».",
    "Ihre mTAN für die Überweisung von 120,00 EUR lautet: «583920|[code]»",
    "Ihr Einmalpasswort: «771204|[code]»",
    "Votre code de vérification est le «482913|[code]».",
    "Votre code à usage unique : «482913|[code]»",
    "Tu código de verificación es «482913|[code]».",
    "«482913|[code]» es tu código de acceso",
    "Reset it at «https://id.example/reset?token=abc123&u=7|[link]».",
    "Pay («HTTP://PAY.EXAMPLE/x|[link]») or see «www.energy.example|[link]», thanks",
    "Go to «energy.example/reset/9f8e7d|[link]» or «bit.ly/3xYz|[link]»",
    "<«mailto:leave-123@list.example|[link]»>, <«https://list.example/u/1|[link]»>",
    "<«https://id.example/reset?token=abc\ndef456|[link]»> now",
    f"«https://id.example/reset?token={'a1' * 22}\n{'b2' * 12}|[link]»\nPay by 31 July",
    "Open «otpauth://totp/me?secret=JBSWY3DP|[link]»",
    "Your temporary password is «Xk9!pq2z|[secret]». Change it by 31 July.",
    "Password: «sunshine|[secret]»",
    "Password: «spring|[secret]»\nUser: me",
    "The password for the guest wifi is «tulip-garden7|[secret]» if you need it",
    "Password «hunter22|[secret]»",
    "App password: «abcd efgh ijkl mnop|[secret]»",
    "Recovery phrase: «apple river stone cloud|[secret]»\nKeep it safe",
    "Ihr Passwort lautet: «Geh3im!|[secret]»",
    "Votre mot de passe provisoire est «Az3rty99|[secret]».",
    "Contraseña: «Secreta123|[secret]»",
    f"Use «AKIA{'Q7' * 8}|[secret]» or «ghp_{'a1B2' * 9}|[secret]» or «sk_live_{'x9' * 12}|[secret]»",
    f"API_KEY=«{'9f8e' * 8}|[secret]»",
    f"«-----BEGIN RSA PRIVATE KEY-----\n{'MIIE' * 16}\nab==\n-----END RSA PRIVATE KEY-----|[secret]»\nBye",
    f"«-----BEGIN PRIVATE KEY-----\n{'MIIE' * 16}|[secret]»\nPay by Friday",
    "Passport number: «PA1234567|[id]», expiring 12 March 2027",
    "Your passport («N1234567|[id]») expires on 01/02/2027",
    "Passport no. «533401372|[id]» 12 March 2027",
    "Reisepassnummer «C01X00T47|[id]»",
    "Ihre Steuer-ID lautet «12 345 678 901|[id]».",
    "Steuernummer: «21/815/08150|[id]»",
    "Numéro de passeport : «12AB34567|[id]»",
    "Numéro de sécurité sociale : «1 85 05 78 006 084 36|[id]»",
    "Su DNI «12345678-Z|[id]» y el de ella, «X1234567L|[id]»",
    "We have «078-05-1120|[id]» on file",
    "Tax file number «123 456 782|[id]»",
    "National Insurance number: «QQ 12 34 56 C|[id]»",
    "Driver's licence «D1234567|[id]»",
    "«P<UTOSAMPLE<<ALEX<<<<<<<<<<<<<<<<<<<<<<<<<<<|[id]»\n«X123456785UTO8001014F3001019<<<<<<<<<<<<<<04|[id]»",
    "«X123456785UTO8001014F30010191234567890123404|[id]»",
    "Card «4111 1111 1111 1111|••1111» 12/27 was declined",
    "We charged «4111111111111111|••1111», «5555-5555-5555-4444|••4444» and «3782 822463 10005|••0005».",
    "Pay 84,20 EUR to «DE89 3704 0044 0532 0130 00|••3000» bis 31.07.2026",
    "IBAN: «GB82WEST12345698765432|••5432»",
    "Virement sur «FR14 2004 1010 0505 0001 3M02 606|••2606» avant lundi",
    "Al «ES91 2100 0418 4502 0005 1332|••1332» 84,20 €",
    "BSB 062-000, account number «12345678|••5678», reference 99887766",
    "Account «1234 5678 90|••7890» 31 July 2026",
    "Account no. «12345678|••5678» 84.20 AUD",
    "Kontonummer: «0532013000|••3000»",
    "Numéro de compte : «00012345678|••5678»",
    "Número de cuenta «0200051332|••1332»",
]
LEFT_ALONE = [
    "Pay $1,284.20 by 31/07/2026, 2026-07-31 or 31.07.2026 at 14:30.",
    "Invoice 482913, order 112-1234567-1234567, case number 20261234, ref INV-2026-000123.",
    "Order number 4111111111111111 has shipped. Tracking number: 9400111899223197428490",
    "Call +61 2 9876 5432, 1300 123 456, (555) 123-4567 or 030 12345678.",
    "We never ask for your verification code. Customer number 482913. Call 131234.",
    "If you didn't ask for a security code, call us on 1800 123 456 before 31 July 2026.",
    "Your verification code expires on 31 July 2026.",
    "Biller code: 23796, postcode 2000, sort code 12-34-56, promo code 202620, error code 5003.",
    "Code postal : 75011. Código postal 28013. Code client 123456.",
    "Your confirmation code is QX7K2P. Booking code: 778812",
    "Your password was changed on 28 July. Your password is expiring. Your password is incorrect.",
    "Your password is about to expire. Forgot your password? Reset your password: open the app.",
    "Password reset for me@example.org. Password expires 31/07/2026.",
    "Ihr Passwort ist abgelaufen. Votre mot de passe est expiré. La clave es pagar a tiempo.",
    "Your passport expires 12/03/2027. Passport 12MAR2027. Tax year 2025-2026. Visa 482 granted.",
    "Your account 2026-07-31 statement. Account: 1500.00 EUR. Card ending in 1234, card xxxx1234.",
    "Your Amazon.com order and/or refund of 84.20/month, incl.TV/radio, from billing@energy.example",
    "The key is to pay on time. A task-management-workshop-2026 in Asia.",
    "Es tan fácil: 1500 puntos. Order ID 12345678. Transaction ID: 99887766",
    "Pin this note: the fee is 1500 USD.",
    "Rechnungsnummer 12345678, Kundennummer 87654321, Aktenzeichen 123-45-6789.",
]


def sides(case):
    before = after = ""
    for piece in case.split("«"):
        marked, _, rest = piece.rpartition("»")
        original, _, replacement = marked.partition("|")
        before, after = before + original + rest, after + replacement + rest
    return before, after


@pytest.mark.parametrize("case", TAKEN_OUT)
def test_a_secret_is_replaced_and_its_sentence_is_kept(case):
    before, after = sides(case)
    assert redact(before).text == after
    assert first_secret(before)
    assert first_secret(after) is None


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_dates_amounts_references_and_phone_numbers_are_left_alone(text):
    assert redact(text).text == text


def test_a_subject_can_announce_the_code_in_the_text():
    text = "Hello. Type 482913 where you were asked. Order 556677."
    assert redact(text).text == text
    assert redact(text, beside="Your sign-in code").text == text.replace("482913", "[code]")


def test_a_code_from_the_text_goes_from_the_subject_too():
    body = redact("Your login code is 482913.")
    assert redact("Example: 482913", codes=body.codes).text == "Example: [code]"


def test_every_spelling_of_an_account_gives_one_number():
    found = redact("DE89 3704 0044 0532 0130 00 or de89370400440532013000").accounts
    assert set(found) == {"DE89370400440532013000"}


def test_a_cut_never_leaves_half_a_card_number():
    for limit in range(8, 30):
        result = redact("We used 4111 1111 1111 1111 for the payment today", limit=limit)
        assert result.cut
        assert "4111" not in result.text
        assert len(result.text) <= limit


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Renewal for N1234567, born 3 May 2026", "Renewal for [id], born [date]"),
        ("Alex 12/03/1985: visa expires 12 March 2027", "Alex [date]: visa expires 12 March 2027"),
        ("scan_PA1234567_1985-03-12.pdf", "scan_[id]_[date].pdf"),
        ("Visa 482, case 20261234, fee $12500", "Visa 482, case 20261234, fee $12500"),
    ],
)
def test_identity_subjects_lose_birth_dates_and_unlabelled_numbers(line, kept):
    assert redact_identity_line(line, date(2026, 7, 28)) == kept


WORDS = sorted({word for case in TAKEN_OUT for side in sides(case) for word in side.split(" ")})


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(WORDS) | st.text(max_size=4), st.sampled_from([" ", " ", "\n", ""]))),
    st.integers(10, 400),
)
def test_redacting_twice_changes_nothing_and_satisfies_the_guard(words, limit):
    once = redact("".join(word + gap for word, gap in words), limit=limit).text
    assert redact(once).text == once
    assert first_secret(once) is None
