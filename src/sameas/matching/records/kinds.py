"""What a column seems to hold, by its header and the look of its cells."""

import re
from collections.abc import Callable, Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from sameas.matching.records import values


class Kind(StrEnum):
    IDENTIFIER = "identifier"
    CODE = "code"
    """An identifier that only the table vouches for, such as a customer number."""
    EMAIL = "e-mail"
    PHONE = "phone"
    WEBSITE = "website"
    ADDRESS = "address"
    PLACE = "place"
    COORDINATE = "coordinate"
    DATE = "date"
    GENDER = "gender"
    NUMBER = "number"
    CATEGORY = "category"
    TEXT = "text"
    DESCRIPTION = "description"
    """Text that says what the thing is, so that it tells namesakes apart."""
    IGNORED = "ignored"


FEW_WORDS = 4
"""A name of more words than this is long, and is worded freely."""
IDENTIFYING = (Kind.IDENTIFIER, Kind.CODE, Kind.EMAIL, Kind.PHONE, Kind.DATE)
"""Few things share a value of these kinds."""


class Stance(StrEnum):
    """What is presumed of a column until the table shows otherwise."""

    LASTING = "lasting"
    """It belongs to the thing, as a VAT number or an address does."""
    LIKELY = "likely"
    """It probably describes the thing, unless the rows are events."""
    UNPROVEN = "unproven"
    """It may be a row number, a price or a remark."""
    EVENT = "event"
    """It belongs to something that happened to the thing, such as an invoice."""


class Guess(NamedTuple):
    kind: Kind
    stance: Stance


def _words(*lines: str) -> re.Pattern[str]:
    """Match any of these whole words, in which `*` stands for more letters."""
    words = (w.replace("*", "[a-z]*").replace("_", " ?") for line in lines for w in line.split())
    return re.compile(rf"\b(?:{'|'.join(words)})\b")


# Headers in the commoner languages, transliterated. The first that fits decides.
_LASTING = {
    Kind.EMAIL: _words("e_mail* mail courriel correo"),
    Kind.PHONE: _words(
        "*phone* tel tele[fp]on* tlf mobil* movil cell celular handy fax",
        "dianhua* shouji* jeonhwa*",
    ),
    Kind.IDENTIFIER: _words(
        "vat* tax_(id|n*|code) tin ein ssn soc*_sec* passport national_id iban lei duns abn",
        "registration_n* (company|reg)_(no|nr|number) isbn* issn doi orcid ean gtin upc vin npi",
        "ust_id* steuernummer tva sire[nt] [cn]if piva p*_iva codice_fiscale btw kvk nip regon",
        "pesel cnpj cpf rfc inn org_n* mrn sku mpn asin bar_code artikel_n*",
        "(stock|part|article|item|store|branch)_(no|nr|num*|code)",
    ),
    Kind.WEBSITE: _words("web web_site homepage domain"),
    Kind.DATE: _words("birth* dob born geburt* naissance nacimiento nascita geboorte* urodzenia"),
    Kind.GENDER: _words("gender sex sexe sexo sesso geschlecht geslacht plec"),
    Kind.COORDINATE: _words("lat latitud* lon lng long long*tud*"),
    Kind.ADDRESS: _words(
        "add?res* addr street *strasse anschrift direccion domicilio calle indirizzo endereco",
        "morada rue ulica straat osoite d[ei]zhi zhusuo juso (house|haus|huis)_n*",
    ),
    Kind.PLACE: _words(
        "city town suburb state province county country zip* post*_code location stadt ort plz",
        "wohnort land ville pays code_postal ciudad pais citta cidade plaats woonplaats miasto",
        "kraj gorod strana place birthplace",
    ),
}
_EVENT = _words(
    "invoice* inv order* transaction* txn payment* paid receipt* amount* amt total subtotal net",
    "gross qty quantity due debit credit rechnung* beleg* *betrag summe menge factu*",
    "fattura montant importe importo valor bedrag faktur* kwota summa",
)
_DESCRIPTION = _words("desc descr* definition about bio beschreibung opis")
_MAKER = _words("brand* make maker manufacturer vendor marke hersteller marque marca merk")
_NUMBERING = _words("*id no *nr num *number *nummer numero code key")
_REMARK = _words(
    "note* comment* remark* memo status created* updated* modified* ref reference file* batch",
    "bemerkung* notiz* remarque* nota* observa* uwagi opmerking*",
)
_STREET = re.compile(
    r"^\d+[a-z]? .*\b(st|rd|ave|blvd|ln|dr|pl|sq|ct|hwy|way|close|rue)\b"
    r"|(str|weg|platz|gasse|straat|laan|gatan|vej|katu) \d|^(via|calle|rua|ul|ave) .* \d"
)
_PHONE = re.compile(r"\+\d[\d ()./-]{7,}|\(\d{2,5}\)[\d .-]{6,}|\d{3}[ ./-]+\d{3}[ .-]\d{4}")
_CODE = re.compile(r"(?=.*\d)[!-~]+|(?=.*\d{3})[A-Z\d ./-]+|https?://\S+")
_IDENTIFIER = re.compile(r"\d.*\d|^[A-Z]+([-_/.][A-Z\d]+)+$")
_LONG_INTEGER = re.compile(r"(\d ?){5,}(\.0)?|\d+(\.\d{3}){2,}")
_YEAR = re.compile(r"[12]\d{3}")
_LIST = re.compile(r"[^\d,;]+[,;].{6}")
_WORDS_IN_A_LIST = 5
_NAMES_TO_TELL_LISTS = 50
_GENERATION = 25
_SAMPLE = 500
_MOST = 0.7


def guess(header: str, cells: Sequence[str]) -> Guess:
    """Read a column from its cells that are not blank, which come in a fixed order."""
    sample = [cell.strip() for cell in cells[:: len(cells) // _SAMPLE + 1]]
    words = heading_words(header)
    seen = _by_look(sample)
    if seen is Kind.NUMBER and _NUMBERING.search(words) and _mostly(str.isdigit, sample):
        seen = Kind.CODE
    for kind, pattern in _LASTING.items():
        if pattern.search(words) and _could_be(kind, seen, sample):
            return Guess(kind, Stance.LASTING)
    if _EVENT.search(words):
        return Guess(seen, Stance.EVENT)
    if seen is Kind.DATE and not _REMARK.search(words) and _span_a_generation(sample):
        return Guess(seen, Stance.LASTING)
    if seen in (Kind.EMAIL, Kind.PHONE, Kind.ADDRESS) and not _REMARK.search(words):
        return Guess(seen, Stance.LASTING)
    described = seen in (Kind.TEXT, Kind.CATEGORY) and not _REMARK.search(words)
    if described and _DESCRIPTION.search(words):
        return Guess(Kind.DESCRIPTION, Stance.LIKELY)
    return Guess(seen, Stance.LIKELY if described else Stance.UNPROVEN)


def heading_words(header: str) -> str:
    return values.words(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", header).replace("#", " no"))


def is_maker(header: str) -> bool:
    """A product's name may well repeat it, but it shows that the rows are more than names."""
    return bool(_MAKER.search(heading_words(header)))


def are_lists(names: Collection[str]) -> bool:
    """Whether most names are a record in one cell: "Physics Dept., Lund University, Sweden".

    Names that open with a number are left out, as "Phone 12, black, 64 GB" is no "Phone 13".
    """
    lists = sum(len(name.split()) >= _WORDS_IN_A_LIST and bool(_LIST.match(name)) for name in names)
    return len(names) >= _NAMES_TO_TELL_LISTS and 2 * lists > len(names)


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return sum(bool(test(cell)) for cell in cells) >= _MOST * len(cells)


def _span_a_generation(dates: Sequence[str]) -> bool:
    """As dates of birth do, and those of orders or visits do not."""
    years = sorted(int(date[:4]) for date in map(values.date, dates) if date)
    return years[-1 - len(years) // 10] - years[len(years) // 10] >= _GENERATION


def _by_look(cells: Sequence[str]) -> Kind:
    if _mostly(lambda cell: values.is_email(cell) and len(cell.split()) < 4, cells):
        return Kind.EMAIL
    if _mostly(values.date, cells):
        return Kind.DATE
    if _mostly(_PHONE.fullmatch, cells):
        return Kind.PHONE
    if _mostly(lambda cell: values.number(cell) is not None, cells):
        return Kind.CODE if _mostly(_LONG_INTEGER.fullmatch, cells) else Kind.NUMBER
    if _mostly(lambda cell: _STREET.search(values.address(cell)) and len(cell) < 100, cells):
        return Kind.ADDRESS
    if _mostly(_CODE.fullmatch, cells):
        return Kind.CODE
    repeats = 2 * len(set(map(values.text, cells))) <= len(cells)
    return Kind.CATEGORY if repeats and _mostly(lambda c: len(c.split()) < 5, cells) else Kind.TEXT


def _could_be(kind: Kind, seen: Kind, cells: Sequence[str]) -> bool:
    """Whether the cells bear a header out. A `vat` column may hold amounts, or yes and no."""
    match kind:
        case Kind.EMAIL:
            return seen is kind
        case Kind.DATE:
            return seen is kind or _mostly(_YEAR.fullmatch, cells)
        case Kind.PHONE:
            return seen is not Kind.DATE and _mostly(re.compile(r"(\d\D*){5}").search, cells)
        case Kind.IDENTIFIER:
            return seen is not Kind.NUMBER and _mostly(_IDENTIFIER.search, cells)
        case Kind.WEBSITE:
            return _mostly(re.compile(r"\S+\.\S+").fullmatch, cells)
        case Kind.COORDINATE:
            return seen is Kind.NUMBER
        case _:
            return seen is not Kind.DATE


def read(kind: Kind, cell: str) -> str:
    """The form in which cells of this kind are equal when they mean the same."""
    match kind:
        case Kind.IDENTIFIER | Kind.CODE | Kind.WEBSITE:
            return values.identifier(cell)
        case Kind.GENDER:
            return values.gender(cell)
        case Kind.EMAIL:
            return values.email(cell)
        case Kind.PHONE:
            return values.phone(cell)
        case Kind.ADDRESS:
            return values.address(cell)
        case Kind.DATE:
            return cell.strip() if _YEAR.fullmatch(cell.strip()) else values.date(cell)
        case Kind.NUMBER | Kind.COORDINATE:
            number = values.number(cell.replace(",", ".") if kind is Kind.COORDINATE else cell)
            # Nought is what a spreadsheet or a geocoder writes for "unknown".
            return repr(number) if number else ""
        case _:
            return values.text(cell)
