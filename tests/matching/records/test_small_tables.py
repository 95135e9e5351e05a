"""Tables too small to learn from, where the priors must be right. All are model-labelled."""

import pytest

from tests.matching.records.tables import entities, parse, partition

TABLES = {
    "namesakes at different addresses": """
        is | name       | address
        a  | John Smith | 12 Oak Street
        b  | John Smith | 98 Elm Road""",
    "namesakes whose addresses share a town": """
        is | name       | address                              | country
        a  | John Smith | 12 Oak Street, Springfield, IL 62701 | US
        b  | John Smith | 12 Elm Street, Springfield, IL 62701 | US
        c  | John Smith | 14 Oak Street, Springfield, IL 62701 | US""",
    "one address, written two ways": """
        is | name       | address
        a  | John Smith | 12 Oak Street
        a  | John Smith | 12 Oak St., Springfield
        b  | John Smith | 98 Elm Road""",
    "namesakes in different cities": """
        is | name       | city
        a  | John Smith | London
        b  | John Smith | Paris""",
    "namesakes with different e-mail addresses": """
        is | name       | email              | city   | segment
        a  | John Smith | john@example.com   | London | retail
        b  | John Smith | jsmith@example.org | London | retail
        c  | Ann Lee    | ann@example.org    | Leeds  | trade
        d  | Raj Patel  | raj@example.org    | Leeds  | trade""",
    "namesakes with different phones": """
        is | name       | phone         | city
        a  | John Smith | 020 7946 0001 | London
        b  | John Smith | 020 7946 0877 | London
        c  | Ann Lee    | 0113 496 0123 | Leeds""",
    "namesakes with different birthdays at one address": """
        is | name       | date of birth | address
        a  | John Smith | 1950-03-14    | 12 Oak Street
        a  | John Smith | 14/03/1950    | 12 Oak Street
        b  | John Smith | 1981-11-02    | 12 Oak Street""",
    "namesakes with different descriptions": """
        is | name    | description
        a  | Mercury | The planet closest to the Sun
        a  | Mercury | Closest planet to the Sun
        b  | Mercury | A chemical element, liquid at room temperature
        c  | Jaguar  | A large cat of the Americas
        d  | Jaguar  | A British maker of cars
        e  | Java    | An island of Indonesia
        f  | Java    | A programming language""",
    "a row with only a name joins its one namesake": """
        is | name       | address
        a  | John Smith | 12 Oak Street
        a  | John Smith |
        b  | Ann Lee    | 3 Mill Lane""",
    "a row with only a name takes neither of two namesakes": """
        is | name       | address
        a  | John Smith | 12 Oak Street
        b  | John Smith | N/A
        c  | John Smith | 98 Elm Road""",
    "a person who moved": """
        is | name         | email             | address       | city  | postcode
        a  | Maria Garcia | maria@example.com | 12 Oak Street | Leeds | LS1 4AB
        a  | Maria Garcia | MARIA@example.com | 98 Elm Road   | York  | YO1 7HH""",
    "a person with a new phone": """
        is | name         | phone        | address
        a  | Maria Garcia | 555-201-0101 | 12 Oak Street
        a  | Maria Garcia | 555-777-0199 | 12 Oak St""",
    "a move links an old row to a new one": """
        is | name         | email             | address
        a  | Maria Garcia | maria@example.com | 12 Oak Street
        a  | Maria Garcia | maria@example.com | 98 Elm Road
        a  | Maria Garcia |                   | 98 Elm Rd""",
    "one phone in three formats": """
        is | name         | tel
        a  | John Smith   | +44 (0)20 7946 0958
        a  | J. Smith     | 020-7946-0958
        a  | Smith, John  | 02079460958 ext. 12
        b  | Jane Smith   | 020 7946 0111""",
    "a nickname with one e-mail address": """
        is | name          | contact
        a  | Robert Miller | rmiller@example.com
        a  | Bob Miller    | RMiller@Example.com
        b  | Rob Mills     | rob@example.net""",
    "slips at one address": """
        is | name              | address
        a  | Katherine Johnson | 4 Harbour View
        a  | Kathrine Jonson   | 4 Harbor View
        b  | Catherine Johnston | 77 King Street""",
    "a household": """
        is | name               | address       | phone        | city
        a  | Anna Papadopoulos  | 12 Oak Street | 555-201-0101 | Leeds
        b  | Nikos Papadopoulos | 12 Oak Street | 555-201-0101 | Leeds
        c  | Mary Smith         | 3 Mill Lane   | 555-777-0199 | York
        d  | Mark Smith         | 3 Mill Lane   | 555-777-0199 | York""",
    "father and son": """
        is | name           | address       | phone
        a  | John Smith Jr. | 12 Oak Street | 555-201-0101
        b  | John Smith Sr. | 12 Oak Street | 555-201-0101""",
    "colleagues with one inbox and one switchboard": """
        is | name       | email            | phone        | company
        a  | Alice Wong | info@example.com | 555-201-0101 | Acme
        b  | Bob Jones  | info@example.com | 555-201-0101 | Acme""",
    "firms in one building": """
        is | name           | address
        a  | Acme Logistics | 1 Canada Square, London
        b  | Zenith Legal   | 1 Canada Square, London""",
    "one VAT number under unlike names": """
        is | name                | vat
        a  | Acme Ltd            | GB 123 4567 89
        a  | Roadrunner Supplies | gb123456789
        a  | ACME Limited        | 123456789
        b  | Globex              | DE811907980""",
    "one name under two VAT numbers": """
        is | name     | VAT No.     | address       | country
        a  | Acme Ltd | GB123456789 | 1 High Street | UK
        b  | Acme Ltd | GB987654321 | 1 High Street | UK""",
    "a row without a VAT number bridges no two": """
        is | name     | vat         | address       | phone
        a  | Acme Ltd | GB123456789 | 1 High Street | 020 7946 0001
        a  | Acme Ltd |             | 1 High Street | 020 7946 0001
        b  | Acme Ltd | GB987654321 | 1 High Street |""",
    "placeholders identify nothing": """
        is | name     | tax_id      | phone
        a  | Acme     | 000000000   | 000-000-0000
        b  | Globex   | 000000000   | 000-000-0000
        c  | Initech  | 123456789   | n/a
        d  | Umbrella | 123456789   | n/a
        e  | Hooli    | 123456789   | 555-201-0101
        f  | Stark    | 123456789   | 555-777-0199""",
    "an identifier under a header that says nothing": """
        is | name          | Y-tunnus
        a  | Nordkraft Oy  | 0112038-9
        a  | Nordkraft     | 01120389
        b  | Nordkraft Oy  | 2331972-6
        c  | Lumi Logistik | 1927400-1
        c  | Lumi Logistik | 1927400-1""",
    "a row number is no identifier": """
        is | name     | customer_id | country
        a  | Acme Ltd | C-1001      | UK
        a  | Acme Ltd | C-1002      | UK
        b  | Globex   | C-1003      | US""",
    "two invoices": """
        is | name     | invoice | date       | amount
        a  | Acme Ltd | INV-001 | 2024-01-05 | 1,200.00
        a  | ACME LTD | INV-002 | 2024-02-11 | 87.50""",
    "invoices with what was bought": """
        is | name      | no   | when       | sum      | description      | currency | vat
        a  | Acme Ltd  | 1001 | 05/01/2024 | £1200.00 | Office chairs    | GBP      | 240.00
        a  | Acme Ltd. | 1002 | 11/02/2024 | £87.50   | Printer paper    | EUR      | 17.50
        b  | Globex    | 1003 | 11/02/2024 | £87.50   | Printer paper    | GBP      | 17.50
        a  | Acme      | 1004 | 02/03/2024 | £300.00  | Desk repair      | GBP      | 60.00
        c  | Initech   | 1005 | 02/03/2024 | £300.00  | Consulting hours | GBP      | 60.00""",
    "invoices with a VAT number": """
        is | name         | Rechnungsnr | Betrag   | USt-IdNr.
        a  | Müller GmbH  | R-17        | 1.200,00 | DE 811 907 980
        a  | Mueller GmbH | R-18        | 87,50    | DE811907980
        b  | Müller GmbH  | R-19        | 87,50    | DE129273398""",
    "remarks differ within one thing": """
        is | name     | notes               | status
        a  | Acme Ltd | call back on Monday | open
        a  | Acme Ltd | sent the catalogue  | closed""",
    "a country that agrees by chance": """
        is | name              | country | industry
        a  | Alpha Steel Works | Germany | Steel
        b  | Beta Steel Works  | Germany | Steel
        c  | Alexander Petrov  | France  | Retail
        d  | Alexandra Petrova | France  | Retail
        e  | North Bank        | Spain   | Finance
        f  | South Bank        | Spain   | Finance""",
    "a country as a code and as a word": """
        is | name       | country
        a  | Siemens AG | Germany
        a  | Siemens    | DE
        b  | Renault    | France""",
    "numbered branches": """
        is | name          | city  | phone
        a  | Corner Shop 1 | Leeds | 555-201-0101
        b  | Corner Shop 2 | Leeds | 555-201-0101
        c  | Corner Shop 12 | Leeds | 555-201-0101
        d  | Globex        | York  | 555-777-0199""",
    "products and their siblings": """
        is | name                                  | brand  | price
        a  | Vexa KX-4410B Cordless Phone, Black   | Vexa   | 49.99
        a  | Vexa Black Cordless Phone - KX4410B   | Vexa   | 54.00
        b  | Vexa KX-4420B Cordless Phone, Black   | Vexa   | 49.99
        c  | Vexa KX-4410W Cordless Phone, White   | Vexa   | 49.99
        d  | Orla Kettle 1.7 l                     | Orla   | 20.00""",
    "places by their coordinates": """
        is | name             | lat     | lon
        a  | Springfield      | 39.7817 | -89.6501
        a  | Springfield (IL) | 39.78   | -89.65
        b  | Springfield      | 42.1015 | -72.5898""",
    "two readings of one place": """
        is | name  | latitude | longitude
        a  | Vevey | 46,4612  | 6,8433
        a  | Vevey | 46,4667  | 6,85""",
    "Cyrillic": """
        is | name        | адрес              | телефон
        a  | Иван Петров | ул. Ленина, 5      | +7 495 123-45-67
        a  | Петров Иван | улица Ленина 5     | 8 (495) 1234567
        b  | Иван Петров | пр. Мира, 120      | +7 812 555-01-99""",
    "Chinese": """
        is | name | 地址                   | 电话
        a  | 张伟 | 北京市朝阳区建国路88号 | 13800138000
        a  | 张伟 | 北京市朝阳区建国路88号 | 138 0013 8000
        b  | 张伟 | 北京市朝阳区光华路12号 | 13912345678
        c  | 章伟 | 上海市黄浦区南京路1号  | 13700001111""",
    "two types": """
        is | name   | type   | country
        a  | Jordan | person | US
        b  | Jordan | place  | US
        c  | Paris  | place  | FR""",
    "twenty suppliers": """
        is | name                     | vat          | address            | country | amount
        a  | Acme Trading Ltd         | GB123456789  | 1 High Street      | UK      | 120.00
        a  | ACME Trading Limited     | GB 123456789 | 1 High St          | UK      | 75.10
        a  | Acme Trading             |              | 1 High Street      | UK      | 9.99
        b  | Acme Tooling Ltd         | GB555000111  | 40 Dock Road       | UK      | 120.00
        c  | Bright Sparks Electrical | GB222333444  | 7 Mill Lane        | UK      | 310.00
        c  | Bright Sparks Electrcal  |              | 7 Mill Ln          | UK      | 45.00
        d  | Café Olé SL              | ESB12345674  | Calle Mayor 3      | ES      | 18.00
        d  | Cafe Ole, S.L.           | ES-B12345674 |                    | ES      | 22.50
        e  | Delta Freight GmbH       | DE811907980  | Hafenstraße 9      | DE      | 990.00
        e  | Delta Freight            |              | Hafenstr. 9        | DE      | 410.00
        f  | Delta Freight BV         | NL001234567B01 | Kade 14          | NL      | 990.00
        g  | Evergreen Gardens        |              | 2 Park Avenue      | UK      | 60.00
        h  | Evergreen Gardens        |              | 118 Station Road   | UK      | 60.00
        i  | IBM                      | GB107328000  | 76 Upper Ground    | UK      | 5000.00
        i  | International Business Machines | GB107328000 | PO Box 41   | UK      | 1200.00
        j  | Jones & Sons             | GB777888999  | 5 Church Street    | UK      | 33.00
        j  | Jones and Sons           | GB777888999  | 19 Market Place    | UK      | 34.00
        k  | Jonas & Sons             | GB101202303  | 8 Castle Hill      | UK      | 33.00
        l  | Kite Media               |              | 5 Church Street    | UK      | 250.00
        m  | Kite Medical             |              | 61 Queens Road     | UK      | 250.00""",
    "twenty customers, none of them twice": """
        is | name           | city   | country | plan
        a  | John Smith     | London | UK      | basic
        b  | Jane Smith     | London | UK      | basic
        c  | John Smithson  | Leeds  | UK      | basic
        d  | Joan Smart     | London | UK      | pro
        e  | Maria Garcia   | Madrid | ES      | pro
        f  | Mario Garcia   | Madrid | ES      | pro
        g  | Marta Garces   | Madrid | ES      | basic
        h  | Wei Zhang      | London | UK      | basic
        i  | Wei Wang       | London | UK      | basic
        j  | Li Wang        | London | UK      | basic
        k  | Anna Schmidt   | Berlin | DE      | pro
        l  | Hans Schmidt   | Berlin | DE      | pro
        m  | Anna Schneider | Berlin | DE      | pro
        n  | Paul Martin    | Paris  | FR      | basic
        o  | Paula Martins  | Porto  | PT      | basic
        p  | Pierre Martin  | Paris  | FR      | basic
        q  | Raj Patel      | Leeds  | UK      | pro
        r  | Ravi Patel     | Leeds  | UK      | pro
        s  | Tom Brown      | York   | UK      | basic
        t  | Tim Brown      | York   | UK      | basic""",
}


@pytest.mark.parametrize("text", TABLES.values(), ids=TABLES)
def test_small_table(text):
    rows = parse(text)
    assert partition(entities(rows)) == partition(row["is"] for row in rows)
