"""Each line is a text and what it names when sent on Wednesday 15 July 2026, with no order configured.

A day without a year is in 2026, "a/b" is two readings, and a comma separates two dates.
"""

from datetime import date

import pytest

from resources.language_packs import date_reader

TODAY = date(2026, 7, 15)

DATES = {
    "en": """
        within 5 days of this mail = 07-20
        the Friday before Christmas = 12-18
        in 2 weeks and 3 days = 08-01
        Tuesday in week 32 = 08-04
        Friday week = 07-24
        We moved in two weeks ago today = 07-01
        It is held for 72 hours, then released = 07-18
        Pay within 5 days or we will close it = 07-20
        Payment terms: 7 days = 07-22
        next Christmas = 12-25
        23-2020-September = 2020-09-23
        Pay by 31 July 2026. = 07-31
        DUE JULY 31ST, 2026 = 07-31
        Fri, 31 Jul 2026 10:30:00 +0200 = 07-31
        Due: 31-Jul-26 = 07-31
        Departs 31JUL26 = 07-31
        Departs 31JUL 10:30 = 07-31
        on Jul. 31 '27 = 2027-07-31
        on 2026-Aug-04 = 08-04
        Aug-04-2026 = 08-04
        Aug/4/2027 = 2027-08-04
        the twenty-third day of September = 09-23
        May twenty first, two thousand and twenty seven = 2027-05-21
        March 3rd nineteen ninety nine = 1999-03-03
        It starts September nine = 09-09
        See you 31 July 10 am = 07-31
        31 July, 25 people are coming = 07-31
        Collect your order 3 August = 08-03
        Room 5 August 4 = 08-04
        on 3 May = 05-03
        by may 3 = 05-03
        on 3 may at noon = 05-03
        The fourth of July = 07-04
        a reminder about 3 July = 07-03
        5 January = 2027-01-05
        Your visa expires on 1 April = 2027-04-01
        It was sent on 5 January = 01-05
        Monday 5 January = 01-05
        Thursday 31 July = 07-31
        4 August next year = 2027-08-04
        next 3 July = 2027-07-03
        2026-07-31T10:00:00Z = 07-31
        2026/7/31 = 07-31
        Due:31/07/2026 = 07-31
        7/31/26 = 07-31
        31.07.26 = 07-31
        born 31/07/85 = 1985-07-31
        pay by 31/7 = 07-31
        I am back 7/22. = 07-22
        by 04/08 = 08-04/04-08
        04.08.2026 is the day = 08-04/04-08
        on 8/8 = 08-08
        Tue 04/08 = 08-04
        04/08/2026 (Wednesday) = 04-08
        01/07/2026-31/07/2026 = 07-01, 07-31
        DTSTART;TZID=Europe/Paris:20260731T100000 = 07-31
        DTSTART;VALUE=DATE:20260731 = 07-31
        Rent is due on the 1st. = 08-01
        It was paid on the 3rd. = 07-03
        by the twentieth at the latest = 07-20
        Friday the 17th = 07-17
        Monday the 13th = 07-13
        the 3rd of next month = 08-03
        the first Monday in September = 09-07
        last Friday of this month = 07-31
        Tuesday of the second week of August = 08-11
        by Friday = 07-17
        by Wednesday = 07-15/07-22
        It was due on Monday = 07-13
        It was moved to Monday = 07-20
        It must be paid by Monday = 07-20
        this Friday = 07-17
        this Monday = 07-13/07-20
        next Friday = 07-17/07-24
        next Monday = 07-20
        this coming Friday = 07-17
        last Friday = 07-10
        last Monday = 07-13/07-06
        Friday of next week = 07-24
        next week on Tue = 07-21
        the Friday after next = 07-31
        see you on Sat. = 07-18
        two Sundays from now = 07-26
        Monday in two weeks = 07-27
        this Friday (10 Jul) = 07-10
        tonight = 07-15
        tomorrow morning = 07-16
        tomorrow, 16 July = 07-16
        tomorrow (Thursday) = 07-16
        the day after tomorrow = 07-17
        the day before yesterday = 07-13
        in 3 days = 07-18
        in a fortnight = 07-29
        in two months' time = 09-15
        within fourteen (14) days = 07-29
        within 48 hours = 07-17
        within 5 business days = 07-22
        within 30 days of the date of this letter = 08-14
        You have ten days to respond = 07-25
        Only 3 days left = 07-18
        two weeks from tomorrow = 07-30
        a week on Friday = 07-24
        3 days before 10 August = 08-07
        within 7 days of 1 August = 08-08
        3 days ago = 07-12
        a couple of weeks ago = 07-01
        We fly on 1 August and return the next day. = 08-01, 08-02
        by the end of the month = 07-31
        by month end = 07-31
        end of February 2028 = 2028-02-29
        by the end of next week = 07-24
        by close of business = 07-15
        by close of business on Friday = 07-17
        tomorrow EOD = 07-16
        on Christmas Eve = 12-24
        Good Friday 2027 = 2027-03-26
        before Thanksgiving = 11-26
        from 20 July to 3 August = 07-20, 08-03
    """,
    "de": """
        Es lagert bis einschließlich 24.11. in der Filiale = 11-24
        binnen einer Woche ab dem Datum dieser E-Mail = 07-22
        am Montag nach dem 3. August = 08-10
        am Mittwoch der KW 32 = 08-05
        am dritten Mai zweitausendsiebzehn = 2017-05-03
        am 3.5. nächsten Jahres = 2027-05-03
        binnen Wochenfrist = 07-22
        letztes Jahr Weihnachten = 2025-12-25
        in einer Woche und zwei Tagen = 07-24
        am Folgetag = 07-16
        Zahlbar bis zum 31. Juli 2026. = 07-31
        fällig am 04.08.2026 = 08-04
        Bitte bis 4.8. überweisen = 08-04
        Wir sind 22.08. zurück = 08-22
        am 4.8.26 = 08-04
        am 04. 08. 2026 = 08-04
        Fr., 31.07. = 07-31
        Freitag, den 31. Juli = 07-31
        am einunddreißigsten Dezember = 12-31
        am dritten achten = 08-03
        am 3. Jänner = 2027-01-03
        1. MÄRZ 2027 = 2027-03-01
        Die Miete ist am 1. fällig = 08-01
        am ersten Montag im September = 09-07
        heute Morgen = 07-15
        Wir kommen morgen früh = 07-16
        Morgen kommt der Techniker = 07-16
        Guten Morgen, bis übermorgen = 07-17
        am Freitagabend = 07-17
        nächsten Freitag = 07-17/07-24
        Dienstag nächster Woche = 07-21
        übernächsten Montag = 07-27
        innerhalb von 14 Tagen = 07-29
        binnen einer Woche = 07-22
        innerhalb eines Monats nach Bekanntgabe = 08-15
        Sie haben noch zehn Tage Zeit = 07-25
        heute in zwei Wochen = 07-29
        vor drei Tagen = 07-12
        zum Monatsende = 07-31
        bis Ende August = 08-31
        am Ostermontag 2027 = 2027-03-29
        am ersten Advent = 11-29
    """,
    "fr": """
        sous 8 jours à compter de la date du présent message = 07-23
        sous 8 jours à compter du présent avis = 07-23
        la veille du 14 juillet = 07-13
        demain en huit = 07-23
        le mois prochain, le 20 = 08-20
        l'année prochaine, le 3 mai = 2027-05-03
        dans deux semaines, mardi = 07-28
        le vingt-et-unième jour de mai = 05-21
        Noël dernier = 2025-12-25
        le vendredi avant Noël = 12-18
        à régler avant le 31 juillet 2026 = 07-31
        le 1er août = 08-01
        le premier septembre deux mille vingt-sept = 2027-09-01
        le vingt et un octobre = 10-21
        le 3 sept. 2026 = 09-03
        mar. 4 août = 08-04
        le 31/07 = 07-31
        le 04/08/2026 = 08-04/04-08
        avant le 04.08.2026 = 08-04
        Je reviens le 20. = 07-20
        vendredi 17 à 10h = 07-17
        le 5 du mois prochain = 08-05
        aujourd’hui = 07-15
        après-demain = 07-17
        Je suis parti hier = 07-14
        vendredi prochain = 07-17/07-24
        mardi de la semaine prochaine = 07-21
        lundi en huit = 07-20
        dans sept jours = 07-22
        sous 48h = 07-17
        sous huitaine = 07-22
        d'ici trois semaines = 08-05
        dans un délai de 30 jours à compter de la réception = 08-14
        Vous avez dix jours pour répondre = 07-25
        il y a 3 jours = 07-12
        avant la fin du mois = 07-31
        le lundi de Pâques 2027 = 2027-03-29
    """,
    "es": """
        dentro de los cinco días siguientes a la fecha de este correo = 07-20
        de hoy en ocho días = 07-22
        el 3 de mayo de 2.027 = 2027-05-03
        el lunes siguiente al 3 de agosto = 08-10
        la víspera del 3 de agosto = 08-02
        dentro de los 10 días hábiles siguientes = 07-29
        el próximo día 3 = 08-03
        la Navidad pasada = 2025-12-25
        este vie. = 07-17
        antes del 31 de julio de 2026 = 07-31
        el 1.º de agosto = 08-01
        el primero de septiembre del dos mil veintisiete = 2027-09-01
        el treinta y uno de agosto = 08-31
        31/jul/2026 = 07-31
        4 ago 2026 = 08-04
        agosto 4, 2026 = 08-04
        el 31/07 = 07-31
        Vuelvo el día 20 = 07-20
        el viernes 17 a las 10 = 07-17
        el 5 del mes que viene = 08-05
        el primer lunes de septiembre = 09-07
        mañana por la mañana = 07-16
        esta mañana = 07-15
        pasado mañana = 07-17
        anteayer = 07-13
        el próximo viernes = 07-17/07-24
        el viernes pasado = 07-10
        el martes de la semana que viene = 07-21
        el lunes por la mañana = 07-20
        dentro de tres días = 07-18
        en un plazo de 10 días hábiles = 07-29
        en las próximas 48 horas = 07-17
        Tiene diez días para pagar = 07-25
        hace una semana = 07-08
        dos días después de mañana = 07-18
        antes de fin de mes = 07-31
        en Nochebuena = 12-24
    """,
}

NOT_DATES = {
    "en": """
        in a month and a half
        Order #2026-07-31
        Order number: 12-05-2026
        Ref INV-2026-07-31
        order 112-0408-2026 has shipped
        Order 20260731
        tracking 2026-07-31-0042
        version 1.2.26
        Update to v3.10.2024
        Python 3.11.7
        It costs $12.05 or 3.10
        $5 May be refunded
        Call 01.02.03.04.05
        Call 555-12-2026
        Tel: 03/12/4567
        +1 415-12-26
        sort code 20-04-15
        add 1/2 cup, by 3/4 of an inch
        It is 1/2 price
        We won 3-1 and you scored 9/20.
        rated 4/5
        Page 1/15
        4/22 Smith Street
        Support is 24/7
        The sort code is 12-04-26
        Ask Mr Friday
        at 10:30 or 10.30
        from 10.12.26.4
        192.168.1.12
        Step 3 may take a while
        You may first want to ask
        These 5 May Surprise You
        They march 20 miles
        a 30-day trial for 3 days
        It takes 3-5 business days
        It arrives in 3-5 business days
        Return it within 30 days of purchase
        3 days before your appointment
        on the 15th floor
        on the 1st of each month
        Open Monday to Friday, Mon-Fri
        every Tuesday
        Happy Friday!
        Black Friday sale
        Merry Christmas
        She sat in the sun
        Your card expires 08/27
        July 2026
        31 February 2026
        https://example.com/2026/07/31/post
        bill_2026-07-31.pdf
        monday.com
        next day delivery
        the first time in 3 years
    """,
    "de": """
        Herr Freitag leitet die Abteilung
        Guten Morgen
        Morgen Anna, wie geht es?
        jeden Morgen
        Bitte klicken Sie hier
        Rechnungsnummer 12.05.2026
        bis 12.10 Uhr
        Das kostet 12.05.
        Montag bis Freitag
        im 3. Stock
        am 3. Spieltag
        für 3 Tage
    """,
    "fr": """
        J'habite rue du 8 mai 1945
        dans un mois et demi
        l'autre lundi
        commande n° 12-05-2026
        ouvert 7j/7
        du lundi au vendredi
        pendant 3 jours
        le 3e étage
        le 5 de chaque mois
        01 02 03 04 05
    """,
    "es": """
        Vivo en la avenida 5 de Mayo
        en un mes y medio
        por la mañana
        a las 9 de la mañana
        de lunes a viernes
        todos los lunes
        durante 3 días
        el 20% de descuento
        el 20 por ciento
        desde hace 3 años
        hoy en día
    """,
}


def lines(table):
    return [
        (language, line.strip()) for language, block in table.items() for line in block.strip().splitlines()
    ]


def named(text, language):
    found = date_reader().find(text, today=TODAY, order=None, language=language)
    return ", ".join(
        "/".join(str(day).removeprefix("2026-") for day in one.candidates or [one.date]) for one in found
    )


@pytest.mark.parametrize(("language", "line"), lines(DATES))
def test_a_date_is_read_whether_or_not_its_language_is_known(language, line):
    text, expected = line.rsplit(" = ", 1)
    assert named(text, language) == expected
    assert named(text, None) == expected


@pytest.mark.parametrize(("language", "text"), lines(NOT_DATES))
def test_a_look_alike_is_not_a_date(language, text):
    assert named(text, language) == ""
    assert named(text, None) == ""
