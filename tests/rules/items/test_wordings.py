"""One bill's whole life, as issuers in four languages word it."""

from decimal import Decimal
from itertools import product

import pytest

from tests.support.desk import on

# Each entry is a subject and a text. {ref} is a sentence with the invoice number, or nothing.
WORDINGS = {
    "en": {
        "ref": "Invoice number: INV-20417.",
        "notice": [
            ("Your July bill", "Your bill is ready. Amount due: $84.20. Due date: 24 July 2026. {ref}"),
            ("Invoice from Example Energy", "Please pay $84.20 by 24 July 2026. {ref}"),
            ("Your water rates", "Hi Sam,\n\n$84.20 is due on July 24, 2026. {ref} Account number 55012345."),
        ],
        "reminder": [
            ("Reminder: your bill is due soon", "Your payment of $84.20 is due on 24 July 2026. {ref}"),
            ("Don't forget", "Just a reminder that your bill of $84.20 is due in 6 days. {ref}"),
            ("Friendly reminder", "We haven't seen your payment yet. Please pay $84.20 by 24 July. {ref}"),
        ],
        "failure": [
            ("Payment unsuccessful", "We couldn't process your payment of $84.20. {ref}"),
            ("Your direct debit was returned", "Your bank declined the payment of $84.20. {ref}"),
            ("Payment reversed", "Your payment of $84.20 was reversed by your bank. {ref}"),
            (
                "There was a problem",
                "Your payment of $84.20 was dishonoured. Please pay by 31 July 2026. {ref}",
            ),
            ("Overdue notice", "Your bill of $84.20 was due on 24 July 2026 and is now overdue. {ref}"),
        ],
        "receipt": [
            ("Payment received", "Thank you, we received your payment of $84.20. {ref}"),
            ("Your receipt", "Amount paid: $84.20\nPaid with Visa ending in 4242\n{ref}"),
            ("Thanks!", "Your payment of $84.20 was successful. {ref} Your balance is now $0.00."),
            ("Receipt 7731-0042", "Receipt number: 77310042. We have received $84.20, with thanks. {ref}"),
            ("Your bill is paid", "Your bill of $84.20, due 24 July 2026, has been paid in full. {ref}"),
            (
                "Payment confirmation",
                "This confirms your payment of $84.20. {ref} No further action is needed.",
            ),
            ("Thank you", "Thanks for paying $84.20. {ref} Your next bill is due on 24 August 2026."),
        ],
        "unproven": [
            ("Refund issued", "We have refunded $84.20 to your card. {ref}"),
            ("Payment scheduled", "Your payment of $84.20 is scheduled for 23 July 2026. {ref}"),
            (
                "Thanks",
                "Thank you for your payment. We will debit $84.20 from your account on 23 July. {ref}",
            ),
            ("Payment pending", "Your payment of $84.20 is being processed and has not cleared yet. {ref}"),
            ("Payment received", "We received your payment of $40.00. {ref}"),
            ("Part payment received", "We received a partial payment of $40.00. {ref} $44.20 remains due."),
            ("Payment received", "Thank you for your payment of $40.00. {ref} Remaining balance: $44.20."),
        ],
    },
    "de": {
        "ref": "Rechnungsnummer: RE-20417.",
        "notice": [
            ("Ihre Rechnung", "Der Rechnungsbetrag von 84,20 € ist am 24.07.2026 fällig. {ref}"),
            ("Rechnung für Juli", "Bitte überweisen Sie 84,20 EUR bis zum 24. Juli 2026. {ref}"),
        ],
        "reminder": [("Erinnerung", "Wir erinnern Sie daran, dass 84,20 € am 24.07.2026 fällig sind. {ref}")],
        "failure": [
            ("Zahlung fehlgeschlagen", "Ihre Zahlung über 84,20 € ist leider fehlgeschlagen. {ref}"),
            ("Rücklastschrift", "Die Lastschrift über 84,20 € wurde von Ihrer Bank zurückgegeben. {ref}"),
            ("Mahnung", "Der Betrag von 84,20 € ist seit dem 24.07.2026 überfällig. {ref}"),
        ],
        "receipt": [
            ("Zahlungseingang", "Wir haben Ihre Zahlung über 84,20 € erhalten. {ref}"),
            ("Zahlungsbestätigung", "Vielen Dank für Ihre Zahlung in Höhe von 84,20 EUR. {ref}"),
            ("Danke", "Der Betrag von 84,20 € ist bei uns eingegangen. {ref}"),
        ],
        "unproven": [
            ("Erstattung", "Wir haben Ihnen 84,20 € erstattet. {ref}"),
            ("Zahlung geplant", "Ihre Zahlung über 84,20 € ist für den 23.07.2026 geplant. {ref}"),
            (
                "Teilzahlung",
                "Wir haben Ihre Teilzahlung über 40,00 € erhalten. {ref} Offen sind noch 44,20 €.",
            ),
        ],
    },
    "fr": {
        "ref": "Facture n° FA-20417.",
        "notice": [
            ("Votre facture", "Votre facture de 84,20 € est à régler avant le 24 juillet 2026. {ref}"),
            ("Facture de juillet", "Montant à payer : 84,20 €. Date limite de paiement : 24/07/2026. {ref}"),
        ],
        "reminder": [
            ("Rappel", "Nous vous rappelons que 84,20 € sont à régler avant le 24 juillet 2026. {ref}")
        ],
        "failure": [
            ("Échec du paiement", "Votre paiement de 84,20 € a échoué. {ref}"),
            ("Prélèvement rejeté", "Le prélèvement de 84,20 € a été rejeté par votre banque. {ref}"),
        ],
        "receipt": [
            ("Paiement reçu", "Nous avons bien reçu votre paiement de 84,20 €. {ref}"),
            ("Confirmation de paiement", "Nous vous remercions pour votre règlement de 84,20 €. {ref}"),
            ("Merci", "Votre facture de 84,20 € a bien été réglée. {ref}"),
        ],
        "unproven": [
            ("Remboursement", "Nous vous avons remboursé 84,20 €. {ref}"),
            ("Paiement programmé", "Votre paiement de 84,20 € est programmé pour le 23 juillet 2026. {ref}"),
            (
                "Paiement partiel",
                "Nous avons reçu un paiement partiel de 40,00 €. {ref} Reste à payer : 44,20 €.",
            ),
        ],
    },
    "es": {
        "ref": "Número de factura: F-20417.",
        "notice": [
            ("Su factura", "Su factura de 84,20 € vence el 24 de julio de 2026. {ref}"),
            ("Factura de julio", "Importe a pagar: 84,20 €. Fecha límite de pago: 24/07/2026. {ref}"),
        ],
        "reminder": [
            ("Recordatorio", "Le recordamos que debe pagar 84,20 € antes del 24 de julio de 2026. {ref}")
        ],
        "failure": [
            ("Pago rechazado", "No hemos podido procesar su pago de 84,20 €. {ref}"),
            ("Recibo devuelto", "Su banco ha devuelto el recibo de 84,20 €. {ref}"),
        ],
        "receipt": [
            ("Pago recibido", "Hemos recibido su pago de 84,20 €. {ref}"),
            ("Confirmación de pago", "Gracias por su pago de 84,20 €. {ref}"),
            ("Gracias", "Su pago de 84,20 € se ha realizado correctamente. {ref}"),
        ],
        "unproven": [
            ("Reembolso", "Le hemos reembolsado 84,20 €. {ref}"),
            ("Pago programado", "Su pago de 84,20 € está programado para el 23 de julio de 2026. {ref}"),
            ("Pago parcial", "Hemos recibido un pago parcial de 40,00 €. {ref} Quedan pendientes 44,20 €."),
        ],
    },
}
SENDERS = {
    "notice": "Example Energy <billing@energy.example>",
    "reminder": "Example Energy <reminders@mail.energy.example>",
    "failure": "Example Energy Accounts <no-reply@energy.example>",
    "receipt": "Example Energy <receipts@pay.energy.example>",
    "unproven": "Example Energy <receipts@pay.energy.example>",
}


def each(step):
    cases = [(language, number) for language, own in WORDINGS.items() for number in range(len(own[step]))]
    return pytest.mark.parametrize(
        ("language", "number", "numbered"), [(*case, ref) for case, ref in product(cases, (True, False))]
    )


def arrives(desk, day, step, language, numbered, number=0):
    subject, text = WORDINGS[language][step][number]
    ref = WORDINGS[language]["ref"] if numbered else ""
    desk.receive(day, subject, text.format(ref=ref), sender=SENDERS[step])


@each("notice")
def test_notice_reminder_failure_and_receipt_are_one_item(desk, language, number, numbered):
    arrives(desk, 1, "notice", language, numbered, number)
    bill = desk.only(1)
    assert (bill.state, bill.due, bill.amount) == ("upcoming", on(24), Decimal("84.20"))
    for day, step in ((18, "reminder"), (25, "failure")):
        arrives(desk, day, step, language, numbered)
        item = desk.only(day)
        assert (item.id, item.visibility) == (bill.id, "act")
    arrives(desk, 27, "receipt", language, numbered)
    assert desk.brief(27) == []
    assert (desk.item(bill.id).state, len(desk.item(bill.id).evidence)) == ("closed", 4)


@each("reminder")
def test_a_reminder_joins_its_bill(desk, language, number, numbered):
    arrives(desk, 1, "notice", language, numbered)
    arrives(desk, 18, "reminder", language, numbered, number)
    item = desk.only(18)
    assert (len(item.evidence), item.due) == (2, on(24))


@each("receipt")
def test_a_receipt_closes_its_bill(desk, language, number, numbered):
    arrives(desk, 1, "notice", language, numbered)
    arrives(desk, 20, "receipt", language, numbered, number)
    assert desk.brief(20) == []


@each("failure")
def test_a_later_failure_reopens_it(desk, language, number, numbered):
    arrives(desk, 1, "notice", language, numbered)
    bill = desk.only(1)
    arrives(desk, 20, "receipt", language, numbered)
    assert desk.brief(20) == []
    arrives(desk, 26, "failure", language, numbered, number)
    item = desk.only(26)
    assert (item.id, item.visibility, item.amount) == (bill.id, "act", Decimal("84.20"))


@each("unproven")
def test_a_refund_or_a_scheduled_or_part_payment_leaves_it_possibly_paid(desk, language, number, numbered):
    arrives(desk, 1, "notice", language, numbered)
    bill = desk.only(1)
    arrives(desk, 20, "unproven", language, numbered, number)
    item = desk.only(20)
    assert (item.id, item.visibility, item.due) == (bill.id, "act", on(24))
    assert "possibly_paid" in item.reasons
