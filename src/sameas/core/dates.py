"""Dates as people write them, and the date that a document gives itself.

A date is ISO 8601 text, as precise as it is known: 2024-03-15, 2024-03 or 2024.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime

from sameas.core.evidence import Evidence
from sameas.core.fields import fields_at_top, words_of_key
from sameas.core.scope import is_row, key_of

# English, German, Dutch, the Nordic and Romance languages, Polish and Russian, less accents.
_MONTH_NAMES = """
    january januar januari janner janvier enero gennaio janeiro stycznia января январь
    february februar februari fevrier febrero febbraio fevereiro lutego февраля февраль
    march marz maerz mrz maart mars marts marzo marco marca марта март
    april avril abril aprile kwietnia апреля апрель
    may mai mei maj mayo maggio maio maja мая маи
    june juni juin junio giugno junho czerwca июня июнь
    july juli juillet julio luglio julho lipca июля июль
    august augustus augusti aout agosto sierpnia августа август
    september septembre septiembre settembre setembro wrzesnia сентября сентябрь
    october oktober octobre octubre ottobre outubro pazdziernika октября октябрь
    november novembre noviembre novembro listopada ноября ноябрь
    december dezember desember decembre diciembre dicembre dezembro grudnia декабря декабрь
"""
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES.strip().splitlines(), 1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_NAME = rf"(?P<name>{'|'.join(sorted(_MONTHS))})(?![^\W\d])\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o|\.)?"
_YEAR = r"(?P<year>[12]\d{3})"
_ANY_YEAR = r"(?P<year>[12]\d{3}|\d\d(?!:|\.\d|h| ?(?:[ap]\.?m|noon|uhr)\b))"
"""Two digits that begin a time of day are no year."""
_TO_DAY = r"(?: ?[-\u2013] ?\d\d?(?:st|nd|rd|th|\.)?)?"
"""A run of days counts as its first."""
_GAP = r"(?:[\s,/'\u2019-]|\b(?:of|del?)\b)*"
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)")
    for form in (
        rf"{_YEAR} ?[-/._年년] ?(?P<month>\d\d?) ?[-/._月월] ?(?P<day>\d\d?)",
        rf"{_YEAR}[ /-]{_NAME}[ /-]{_DAY}",
        rf"\b{_NAME} ?{_DAY}{_TO_DAY}(?:, ?| )(?:[\d:]+ (?:[a-z]+ )?)?{_YEAR}",
        rf"(?<!\d:){_DAY}{_TO_DAY}{_GAP}{_NAME}{_GAP}{_ANY_YEAR}",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        r"(?<![.\d])(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"(?P<one>\d\d?)[/-](?P<other>\d\d?)[/-]{_ANY_YEAR}",
        rf"^(?:d:)?{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{6}})?",
        rf"\b{_NAME}{_GAP}{_YEAR}",
        rf"^{_YEAR}[-/.年](?P<month>\d\d?)月?$",
        rf"^(?P<month>\d\d?)[-/.]{_YEAR}$",
        rf"^(?:(?:q[1-4]|spring|summer|autumn|fall|winter) )?{_YEAR}(?:年|[ -]q[1-4])?$",
    )
]
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")
_IN_FILE_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d([-_./])\d\d\1\d\d(?!\d)")
_LONGEST = 80

_IDLE_WORDS = {"date", "time", "on", "at", "last", "first", "dc", "dcterms", "article", "ms"}
_DATE_KEYS = (
    ("", "datum", "fecha", "data", "дата", "日期", "日付", "dated", "timestamp"),
    ("published", "publish", "publication", "pub", "pubdate", "posted", "issued", "sent"),
    ("decided", "decision", "accepted", "approved", "effective", "meeting"),
    ("updated", "update", "modified", "lastmod", "edited", "revised", "revision", "revdate"),
    ("created", "creation", "written", "start", "year"),
    ("reviewed",),
)
_RANKS = {key: rank for rank, keys in enumerate(_DATE_KEYS) for key in keys}


def parse_date(text: str) -> str | None:
    """The first date in the text. Of 03/04/2024 only the year is known, so that is the date."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text[:_LONGEST]))
    bare = " ".join(unicodedata.normalize("NFC", bare).lower().split())
    if seconds := _UNIX_TIME.fullmatch(bare):
        return datetime.fromtimestamp(int(seconds[1]), UTC).date().isoformat()
    matches = filter(None, (form.search(bare) for form in _FORMS))
    if found := min(matches, key=lambda match: match.start(), default=None):
        with suppress(ValueError):
            return _date(found.groupdict())
    return None


def document_date(id: str, evidence: Evidence) -> str | None:
    """From its metadata or cells, a field at the top of its text, or its path: the most telling."""
    fields = [*sorted(evidence.metadata.items()), *fields_at_top(evidence.content.text)]
    if not is_row(id) and (in_name := _IN_FILE_NAME.search(key_of(id))):
        fields.append(("published", in_name[0]))
    ranked = [(rank, value) for key, value in fields if (rank := _rank(key)) is not None]
    dates = (parse_date(value) for _, value in sorted(ranked, key=lambda field: field[0]))
    return next(filter(None, dates), None)


def is_date_key(key: str) -> bool:
    return _rank(key) is not None


def is_within(date: str, since: str, until: str) -> bool:
    """Whether any day of the date is in the period. An empty bound is open."""
    return date >= since[: len(date)] and date[: len(until)] <= until


def _rank(key: str) -> int | None:
    """How well a field of this name dates its document: 0 is best. A deadline does not."""
    words = words_of_key(key)
    telling = " ".join(word for word in words if word not in _IDLE_WORDS)
    return _RANKS.get(telling) if telling or "date" in words else None


def _date(parts: dict[str, str]) -> str:
    year = int(parts["year"])
    year += 0 if year >= 100 else 1900 if year >= 69 else 2000  # As POSIX has it.
    month = _MONTHS[parts["name"]] if "name" in parts else parts.get("month")
    day = parts.get("day")
    if "one" in parts:
        month, day = sorted([int(parts["one"]), int(parts["other"])])
        if 0 < month < day <= 12:
            return str(year)
    known = [int(part) for part in (month, day) if part is not None]
    first_day = date(year, *[*known, 1, 1][:2])
    return first_day.isoformat()[: 4 + 3 * len(known)]
