"""What a heading says of its column, in the commoner languages, and what names look like."""

import re
from enum import IntEnum
from typing import NamedTuple

from sameas.core.evidence import UNTYPED
from sameas.matching.keys import fold
from sameas.matching.names.given_names import nicknames_of
from sameas.matching.names.parts import take_apart


class NamePart(IntEnum):
    """The parts of a name, in the order in which they are put together."""

    GIVEN = 0
    MIDDLE = 1
    FAMILY = 2
    SECOND_FAMILY = 3
    SUFFIX = 4
    WHOLE = 5


class NameHeading(NamedTuple):
    part: NamePart
    owner: str
    """Whose name it is, as "billing" in "Billing first name". Empty for the row's own."""
    says_name: bool = True
    """False for "Company" or "Title"."""


def _any_of(*lines: str) -> str:
    return "|".join(sorted(fold(" ".join(lines)).split(), key=lambda word: (-len(word), word)))


def _run_of(*lines: str) -> re.Pattern[str]:
    """Match whole words, however they are spaced: "first name" and "firstname"."""
    spaced = (" ?".join(word) for word in _any_of(*lines).split("|"))
    return re.compile(rf"\b(?:{'|'.join(spaced)})s?\b")


# The first that fits decides.
_PARTS = {
    NamePart.SECOND_FAMILY: _run_of("apellidomaterno segundoapellido apellido2 secondlastname"),
    NamePart.MIDDLE: _run_of(
        "middlename middleinitial mname namemiddle additionalname patronymic tussenvoegsel",
        "segundonombre zweitervorname отчество",
    ),
    NamePart.GIVEN: _run_of(
        "firstname givenname forename christianname fname firstnm namefirst namegiven vorname",
        "prénom voornaam fornavn förnamn etunimi imię primernombre primeironome keresztnév",
    ),
    NamePart.FAMILY: _run_of(
        "lastname surname familyname lname lastnm namelast namefamily nachname familienname zuname",
        "nomdefamille apellido apellidopaterno primerapellido apellido1 cognome sobrenome apelido",
        "achternaam etternavn efternavn efternamn sukunimi nazwisko příjmení vezetéknév soyad",
        "soyadı фамилия",
    ),
    NamePart.WHOLE: _run_of(
        "name nm fullname namefull displayname legalname primaryname officialname nom nomcomplet",
        "nombre nombrecompleto nome nomecompleto naam navn namn nimi nazwa název jméno név adı",
        "имя фио название наименование 姓名 氏名 名前 名称 名稱 이름 성명 الاسم",
    ),
}
_PARTS_ALONE = {
    **dict.fromkeys(("first", "given", "名"), NamePart.GIVEN),
    **dict.fromkeys(("middle", "mi"), NamePart.MIDDLE),
    **dict.fromkeys(("last", "family", "姓"), NamePart.FAMILY),
    **dict.fromkeys(("suffix", "name suffix"), NamePart.SUFFIX),
}
_COMPOUND = re.compile(r"(\w{3,}?)(?:name|naam|navn|namn|名称|名)|(\w+?)(?:名称|名)")
_LINKING = re.compile(r"\b(?:of|the|de|del|da|do|du|des|der|la|l|your)\b")

_THINGS = re.compile(
    _any_of(
        "company organisation organization org business firm account customer client vendor",
        "supplier merchant payee donor member patient student employee person entity institution",
        "school hospital restaurant site facility product item title label firma unternehmen kunde",
        "lieferant titel bezeichnung produkt entreprise société raisonsociale fournisseur titre",
        "empresa razónsocial razãosocial cliente proveedor título producto produto azienda",
        "ragionesociale titolo bedrijf klant företag компания организация",
    )
)
_RELATED = _run_of(
    "contact owner manager director parent spouse partner assistant agent rep author editor",
    "previous former old alternate alternative alias nick short maiden preferred phonetic yomi",
    "emergency referrer father mother guardian doctor ansprechpartner",
)
_PLACES = _run_of(
    "city town suburb state province region county country place location stadt ort land ville",
    "pays ciudad país città cidade plaats miasto город",
)
_CONTACTS = _run_of(
    "email mail phone telephone tel telefon teléfono mobile fax address addr adresse street straße",
    "dirección zip postcode postalcode plz url website dob birth birthday birthdate ssn vat iban",
)
_DETAILS = _run_of(
    "id code number no date time type kind category class group status source file user login host",
    "domain gender sex note comment remark job occupation department prefix suffix salutation",
    "currency language colour color tag option price amount year",
)
_PROSE = _run_of("description desc beschreibung descripción")
_ROW_ID = re.compile(
    rf"(?:unique|rec|record|row|entry|contact|lead|user|{_THINGS.pattern})?(?:id|uid|uuid|guid)"
    r"|(?:rec|record|row)(?:no|nr|num|number|key)|pk|index|unnamed0"
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[\W_]+")
_NO_HEADING = re.compile(r"[,;|\t@]|:\s*$")
_MOST_WORDS = 5


def words_of(heading: str) -> str:
    return " ".join(fold(_WORD_BREAK.sub(" ", heading)).split())


def name_heading(heading: str) -> NameHeading | None:
    """None if it speaks of no name, or of that of a detail, as "Street name" does."""
    words = words_of(heading)
    if words in _PARTS_ALONE:
        return NameHeading(_PARTS_ALONE[words], "", says_name=False)
    found = next(((p, it) for p, its in _PARTS.items() if (it := its.search(words))), None)
    if found:
        part, owner = found[0], _LINKING.sub("", words.replace(found[1][0], "", 1))
        name = NameHeading(part, " ".join(owner.split()))
    elif compound := _COMPOUND.fullmatch(words):
        name = NameHeading(NamePart.WHOLE, compound[1] or compound[2])
    elif words == "contact" or _is_a_thing(words):
        name = NameHeading(NamePart.WHOLE, words, says_name=False)
    else:
        return None
    is_detail = is_place(name.owner) or is_contact_detail(name.owner) or _DETAILS.search(name.owner)
    return None if is_detail and name.part is NamePart.WHOLE else name


def _is_a_thing(words: str) -> bool:
    return bool(_THINGS.fullmatch(words.replace(" ", ""))) or words.endswith(" title")


def is_related(owner: str) -> bool:
    """Whether the name is of someone who goes with the row, or is another name for it."""
    return bool(_RELATED.search(owner))


def is_place(heading: str) -> bool:
    return bool(_PLACES.search(words_of(heading)))


def is_contact_detail(heading: str) -> bool:
    """Whether the column can tell whose row it is without a name."""
    return bool(_CONTACTS.search(words_of(heading)))


def is_description(heading: str) -> bool:
    return bool(_PROSE.search(words_of(heading)))


def may_stand_for_a_name(heading: str) -> bool:
    """A list of towns has no other names, nor has one of goods. "Country code" is none."""
    return (is_place(heading) or is_description(heading)) and not _DETAILS.search(words_of(heading))


def is_detail(heading: str) -> bool:
    """Whether the heading says that the column holds something other than the rows' names."""
    tests = is_place, is_contact_detail, is_description
    return any(test(heading) for test in tests) or bool(_DETAILS.search(words_of(heading)))


def is_row_id(heading: str) -> bool:
    """A tax id is none, since it tells two rows apart."""
    return bool(_ROW_ID.fullmatch(words_of(heading).replace(" ", "")))


class Familiarity(IntEnum):
    """How surely a cell is a heading of the table that is sought."""

    NONE = 0
    DETAIL = 1
    OF_NAMES = 2
    NAME = 3


def familiarity(cell: str) -> Familiarity:
    words = words_of(cell[:200])
    if _NO_HEADING.search(cell) or words.count(" ") >= _MOST_WORDS:
        return Familiarity.NONE
    if name_heading(words):
        return Familiarity.NAME if words == "name" else Familiarity.OF_NAMES
    # "12 High Street" and "New York City" are values.
    details = _PLACES, _CONTACTS, _DETAILS, _PROSE
    is_known = is_row_id(words) or any(its.fullmatch(words) for its in details)
    return Familiarity.DETAIL if is_known else Familiarity.NONE


def is_a_given_name(cell: str) -> bool:
    return bool(nicknames_of(fold(cell)))


def is_a_person_or_firm(cell: str) -> bool:
    parts = take_apart(cell, UNTYPED)
    return bool(parts.legal_forms) or (len(parts.core) > 1 and is_a_given_name(parts.core[0]))
