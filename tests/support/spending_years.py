"""An invented household's accounts, in which nothing is wrong: whatever they raise is a false alarm."""

import random
from datetime import timedelta

from tests.support.bank_lines import TODAY, line

YEARLY = ("Safehome Insurance", "Roadside Club")  # these two really do renew
_SYLLABLES = ["ba", "ko", "ri", "mel", "ton", "sha", "vi", "lun", "der", "po", "gra", "nes"]


def household(seed, days=730):  # noqa: C901  (one branch for each habit)
    """The lines of each account, by its number."""
    chance = random.Random(seed)
    accounts = {"06200011112222": [], "06200033334444": [], "5100000000005555": []}
    everyday, savings, card = accounts.values()
    shops = [
        ("".join(chance.choices(_SYLLABLES, k=3)).upper(), chance.choice([None, None, chance.randint(8, 60)]))
        for _ in range(250)
    ]
    popularity = [1 / rank for rank in range(1, len(shops) + 1)]
    turn = {
        name: chance.randint(1, 28)
        for name in ("pay", "tv", "music", "phone", "power", "card", "cloud", "year")
    }
    is_fortnightly, owed = chance.random() < 0.5, 0.0

    def book(account, day, text, amount):
        account.append(line(day, text, f"{amount:.2f}"))

    for ago in range(days, -1, -1):
        day = TODAY - timedelta(days=ago)
        working = day + timedelta(days={5: 2, 6: 1}.get(day.weekday(), 0))
        early = day - timedelta(days=max(day.weekday() - 4, 0))
        bought = [("KETTLE ESPRESSO", 4.8)] * chance.choices([0, 1, 2], [4, 5, 1])[0]
        bought += [("CITY TRANSIT", 3.2)] * 2 * (day.weekday() < 5 and chance.random() < 0.6)
        bought += [("FRESHMART 2231", chance.uniform(60, 190))] * (day.weekday() == 5)
        bought += [("NOODLE HOUSE", chance.choice([16.5, 18.5, 22]))] * (chance.random() < 0.12)
        bought += [("PEARSTORE.COM/BILL", chance.choice([1.99, 7.99, 24.99]))] * (chance.random() < 0.02)
        bought += [("FURNITURE BARN", chance.uniform(300, 1400))] * (chance.random() < 0.008)
        for name, price in chance.choices(shops, popularity, k=chance.choice([0, 1, 1, 2])):
            bought.append((name, price or chance.lognormvariate(3.4, 0.9)))
        bought += [("STREAMBOX.COM", 15.99)] * (day.day == turn["tv"])
        bought += [("PEARSTORE.COM/BILL", 4.49)] * (day.day == turn["cloud"])
        bought += [("TUNEFUL USD 9.99", chance.uniform(14.6, 15.6))] * (day.day == turn["music"])
        for name, price in bought:
            book(card, day, f"VISA PURCHASE {name} SYDNEY {chance.randint(1000, 9999)}", -price)
            owed += round(price, 2)
        if bought and chance.random() < 0.02:
            book(card, day + timedelta(days=6), f"{bought[-1][0]} SYDNEY", bought[-1][1])
        if (ago + turn["pay"]) % 14 == 0 if is_fortnightly else day.day == turn["pay"]:
            book(everyday, early, "SALARY NORTHWIND", 3100 + chance.choice([0, 0, 0, 140.25]))
            book(everyday, working, "TRANSFER TO 06200033334444", -500)
            book(savings, working, "TRANSFER FROM 06200011112222", 500)
        if day.day == 1:
            book(everyday, working, "DIRECT DEBIT BAYSIDE REALTY", -2100)
            book(savings, day, "INTEREST", chance.uniform(20, 30))
            for _child in range(2):
                book(everyday, working, "SWIM SCHOOL", -68)
        if day.day == turn["phone"]:
            book(
                everyday,
                working,
                "DIRECT DEBIT TELCO MOBILE",
                -45 - chance.choice([0, 1]) * chance.uniform(1, 9),
            )
        if day.day == turn["power"]:
            winter = 1 + 0.5 * (day.month in (6, 7, 8))
            book(everyday, working, f"BPAY BRIGHT POWER INV {ago + 7000}", -chance.uniform(90, 130) * winter)
            if day.month % 3 == 0:
                book(everyday, working, "HARBOUR WATER", -chance.uniform(150, 230))
        if day.day == turn["card"]:
            book(everyday, working, "BPAY EXAMPLE BANK CARDS", -owed)
            book(card, working + timedelta(days=1), "PAYMENT RECEIVED - THANK YOU", owed)
            owed = 0
        if day.day == turn["year"] and day.month in (3, 10):
            book(everyday, working, YEARLY[day.month == 10].upper(), -640 if day.month == 3 else -120)
        if chance.random() < 0.04:
            book(everyday, day, "ATM WITHDRAWAL", -chance.choice([50, 100]))
        if chance.random() < 0.04:
            book(
                everyday,
                day,
                f"OSKO FROM {chance.choice(['P NAIR', 'J OKAFOR', 'M LIND'])}",
                chance.randint(2, 12) * 10,
            )
    return accounts
