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
    "twins, with their parents' phone and e-mail address": """
        is | name            | born       | address        | phone        | email
        a  | Freya Lindqvist | 2016-05-02 | 8 Tanner Close | 555-201-0101 | lq@example.org
        b  | Oskar Lindqvist | 2016-05-02 | 8 Tanner Close | 555-201-0101 | lq@example.org
        a  | Freya Lindquist | 2016-05-02 | 8 Tanner Cl    | 555-201-0101 | lq@example.org
        c  | Adaeze Nwosu    | 2015-09-30 | 71 Ferry Road  | 555-777-0199 | nw@example.org
        d  | Chidi Nwosu     | 2015-09-30 | 71 Ferry Road  | 555-777-0199 | nw@example.org""",
    "twins with like names, or the surname first": """
        is | name              | dob        | address
        a  | Julian Marsh      | 2011-02-17 | 3 Weaver Street
        b  | Juliana Marsh     | 2011-02-17 | 3 Weaver Street
        c  | OKAFOR Emeka      | 2009-07-21 | 90 Station Road
        d  | OKAFOR Ngozi      | 2009-07-21 | 90 Station Road
        e  | Ana García López  | 2010-12-24 | Calle Mayor 3
        f  | Luis García López | 2010-12-24 | Calle Mayor 3""",
    "a married name": """
        is | name          | dob        | email
        a  | Laura Pemble  | 1985-04-19 | laura85@example.org
        a  | Laura Stroud  | 1985-04-19 | laura85@example.org
        b  | Martin Stroud | 1983-10-22 | mstroud@example.org""",
    "a couple, or an initial, bridges no two people": """
        is | name                  | address       | email
        a  | Henrik Solberg        | 14 Pier Lane  |
        b  | Astrid Solberg        | 14 Pier Lane  | sol@example.org
        c  | Henrik and Astrid Solberg | 14 Pier Lane | sol@example.org
        d  | Jack Tolley           | 6 Quarry Road |
        e  | Jill Tolley           | 6 Quarry Road |
        f  | J. Tolley             | 6 Quarry Road |""",
    "nicknames at one address": """
        is | name            | address
        a  | Margaret Oakden | 31 Vine Street
        a  | Peggy Oakden    | 31 Vine Street
        b  | William Oakden  | 31 Vine Street
        b  | Bill Oakden     | 31 Vine St""",
    "a name in its own script and in Latin letters": """
        is | name                 | birth date
        a  | Наталья Кузнецова    | 1981-06-14
        a  | Natalia Kuznetsova   | 1981-06-14
        b  | Γιώργος Παπαδάκης    | 1969-03-23
        b  | Giorgos Papadakis    | 1969-03-23
        c  | خالد حداد            | 1990-11-15
        c  | Khaled Haddad        | 1990-11-15""",
    "a slip in a date or an identifier": """
        is | name         | dob        | passport
        a  | Tessa Mulder | 1979-08-23 | NK4820193
        a  | Tessa Mulder | 1979-08-28 | NK4820193
        a  | Tessa Mulder | 1979-08-23 | NK4802193
        b  | Tessa Mulder | 1992-01-14 | BX7719046
        c  | Ruben Alders | 1966-12-30 | HH1093375""",
    "day and month, where the cell says which is which": """
        is | name        | dob
        a  | Imre Szekely | 1994-02-07
        b  | Imre Szekely | 1994-07-02
        c  | Nora Balint  | 1988-05-06
        c  | Nora Balint  | 05/06/1988""",
    "a default date, known or not": """
        is | name          | dob        | email
        a  | Paula Verhey  | 1970-01-01 | pv@example.org
        a  | Paula Verhey  | 1984-03-27 | pv@example.org
        b  | Edgar Nolan   | 1911-11-11 | en@example.org
        b  | Edgar Nolan   | 1952-06-19 | en@example.org
        c  | Sunil Menon   | 1911-11-11 | sm@example.org
        d  | Greta Fischer | 1911-11-11 | gf@example.org""",
    "dummy contact details": """
        is | name        | email               | phone        | address
        a  | Peter Grant | no.email@example.org | 111-111-1111 | 2 Ash Walk
        b  | Peter Grant | no.email@example.org | 111-111-1111 | 460 Lime Avenue
        c  | Susan Price | unknown@example.org | 0123456789   | 17 Dale Road
        d  | Susan Price | unknown@example.org | 0123456789   | 803 Forge Lane""",
    "a number that a spreadsheet has rounded": """
        is | name        | barcode
        a  | Linen Apron | 4.01234E+12
        b  | Copper Pan  | 4.01234E+12
        c  | Slate Board | 7350053850019""",
    "sister companies": """
        is | name                    | website            | address          | phone
        a  | Halvorn Timber AS       | halvorn.example    | Strandgata 12    | +47 22 00 11 33
        b  | Halvorn Property AS     | halvorn.example    | Strandgata 12    | +47 22 00 11 33
        a  | HALVORN TIMBER          | www.halvorn.example | Strandgata 12   | 22 00 11 33
        c  | Halvorn Timber Sales AS | halvorn.example    | Strandgata 12    |""",
    "editions of a product": """
        is | name             | brand | description
        a  | Nimbo Watch 4    | Nimbo | A sports watch with a week of battery
        b  | Nimbo Watch 4 SE | Nimbo | A sports watch with a week of battery
        c  | Nimbo Watch 4 Mini | Nimbo | A small sports watch with a week of battery
        a  | NIMBO watch 4    | Nimbo | Sports watch with a week of battery
        d  | Orla Kettle      | Orla  | A steel kettle""",
    "editions of a product with a long name": """
        is | name                                            | brand
        a  | Nimbo Trail Running Watch with Heart Sensor     | Nimbo
        b  | Nimbo Trail Running Watch Pro with Heart Sensor | Nimbo
        a  | Nimbo trail running watch, with heart-sensor    | Nimbo
        c  | Orla Stainless Steel Cordless Kettle, Red       | Orla
        d  | Orla Stainless Steel Cordless Kettle, Green     | Orla""",
    "one name under stock codes that follow each other": """
        is | name         | sku
        a  | Canvas Tote  | CT-20410
        b  | Canvas Tote  | CT-20411
        c  | Canvas Tote  | CT-20412
        a  | Canvas tote  | CT20410""",
    "a firm whose rows each list other people": """
        is | name                | inventors                | field
        a  | Brenner Optik GmbH  | Ute Kranz; Jan Wohl      | lenses and mirrors
        a  | Brenner Optik GmbH  | Mei Tan; Olu Bankole     | coatings
        a  | Brenner Optik GmbH  | Pia Roth                 | laser welding
        b  | Sorrel Foods Ltd    | Kim Ayre; Tom Nye        | baking""",
    "a flat, however it is written": """
        is | name        | address
        a  | Moss Dental | 77 East Ninth Street, Apartment 4
        a  | Moss Dental | 77 E 9th St Apt 4
        a  | Moss Dental | 77 E. 9th St. #4
        b  | Fern Legal  | 5 Orchard Crescent
        b  | Fern Legal  | 5 Orchard Cres""",
    "an address in several columns": """
        is | name       | house number | street     | city
        a  | John Smith | 12           | Oak Street | Leeds
        b  | John Smith | 140          | Oak Street | Leeds
        a  | John Smith |              | 12 Oak St  | Leeds""",
    "rows that each hold a part": """
        is | name         | email          | phone        | dob
        a  | Ines Barreto | ib@example.org |              |
        a  | I. Barreto   | ib@example.org | 555-201-0101 |
        a  | Ines         |                | 555-201-0101 | 1990-04-17
        a  | Barreto      | ib@example.org |              | 1990-04-17
        b  | Noel Barreto | nb@example.org | 555-777-0199 | 1961-09-23""",
    "a title tells a husband from a wife": """
        is | name              | address
        a  | Mr. Owen Garrity  | 21 Pound Lane
        b  | Mrs. Owen Garrity | 21 Pound Lane""",
    "twins whose names rhyme, and whose numbers follow each other": """
        is | name        | dob        | phone        | passport
        a  | Terry Vance | 2004-03-19 | 555-201-0101 | 731900452
        b  | Kerry Vance | 2004-03-19 | 555-201-0101 | 731900453
        c  | Hugo Lamb   | 1971-10-02 | 555-777-0199 | 208846117""",
    "sizes under one name": """
        is | name        | sku
        a  | Harbour Cap | CAP-NVY-S
        b  | Harbour Cap | CAP-NVY-M
        c  | Fell Glove  | GLV2040-XL
        d  | Fell Glove  | GLV2040-XXL""",
    "names that only sound alike in one script": """
        is | name | city    | phone
        a  | 刘洋 | Chengdu | 138 0013 8291
        b  | 刘阳 | Chengdu |
        c  | 陈静 | Xiamen  | 139 2210 4471""",
    "birth dates under a heading that is not known": """
        is | name         | syntymäaika | kunta
        a  | Juha Nieminen | 14.02.1951  | Oulu
        b  | Juha Nieminen | 30.09.1988  | Oulu
        c  | Aino Laakso   | 21.05.1974  | Turku""",
    "a first of January far from all other dates": """
        is | name       | dob        | email
        a  | Vera Lomax | 1850-01-01 | vl@example.org
        a  | Vera Lomax | 1977-08-16 | vl@example.org
        b  | Ivo Brandt | 1990-03-27 | ib@example.org""",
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
