import pytest

from rules.items.naming import names_firm


@pytest.mark.parametrize(
    ("line", "name", "issuer", "named"),
    [
        ("DD EXAMPLE ENERGY 4471", "Example Energy", "energy.example", True),
        ("AGL SALES PTY LTD SYDNEY", "AGL Energy", "agl.com.au", True),
        ("HARBOURWATER BPAY", "Harbour Water Accounts", "harbourwater.example", True),
        ("POS HARBOUR WATE", "Harbour Water", "mailer.example", True),
        ("SEPA Stadtwerke München GmbH", "Stadtwerke Munchen", "swm.de", True),
        ("PAYPAL *STREAMBOX", "", "streambox.example", True),
        ("CITY COUNCIL RATES", "City Council", "council.example", True),
        ("OTHER ENERGY", "Example Energy", "energy.example", False),
        ("EXAMPLE TELECOM", "Example Energy", "energy.example", False),
        ("HARBOUR CAFE", "Harbour Water", "harbourwater.example", False),
        ("VIRGIN ACTIVE", "Virgin Media", "virginmedia.example", False),
        ("BAGLEY HARDWARE", "AGL", "agl.com.au", False),
        ("BILLING SERVICES LTD", "Billing Team", "billing.example", False),
        ("GMAIL STORAGE", "Ann", "ann@gmail.com", False),
    ],
)
def test_a_line_names_a_firm_only_by_its_whole_name(line, name, issuer, named):
    assert names_firm(line, name, issuer) is named


@pytest.mark.parametrize(
    ("line", "name", "issuer", "named"),
    [
        ("Internet Banking Billpay HARBOURWATER", "Harbour Water", "harbourwater.example", True),
        ("VISA DEBIT HARBOURWATER", "Harbour Water", "harbourwater.example", True),
        (
            "Payment To Pine Dental",
            "Pine Dental via Ledgerly",
            "pine dental via ledgerly@books.example",
            True,
        ),
        (
            "LEDGERLY SUBSCRIPTION",
            "Pine Dental via Ledgerly",
            "pine dental via ledgerly@books.example",
            False,
        ),
        ("AMEX EPAYMENT", "American Express", "cards.example", True),
        ("RIVERBEND CNCL", "Riverbend Council", "nsw.gov.au", True),
        ("CORNER GROCER NEWTOWN NSW", "Riverbend Council", "nsw.gov.au", False),
        ("CORNER GROCER NEWTOWN NSW", "Service NSW", "nsw.gov.au", False),
        ("SERVICE NSW SYDNEY", "Service NSW", "nsw.gov.au", True),
    ],
)
def test_the_way_of_paying_the_invoicing_service_and_the_region_are_not_the_firm(line, name, issuer, named):
    assert names_firm(line, name, issuer) is named
