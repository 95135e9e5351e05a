"""What people and programs put where they have no name."""

from sameas.matching.keys import key

_PHRASES = """unknown, unknown name, name unknown, no name, unnamed, nameless, anonymous, none,
    not available, not applicable, not given, not known, not provided, not specified, not set,
    unspecified, undefined, missing, no data, withheld, redacted, untitled, tbd, tba, tbc, xxx,
    xxxx, fnu, lnu, unbekannt, keine Angabe, ohne Namen, inconnu, sans nom, desconocido,
    sin nombre, desconhecido, sem nome, sconosciuto, onbekend, okänd, ukjent, nieznany,
    неизвестно, 不明, 未知"""
_KEYS = frozenset(map(key, _PHRASES.split(",")))
# Na, Nan and Null are people's names, so these count only as they stand.
_AS_WRITTEN = frozenset({"NA", "NULL", "null", "NaN", "nan", "nil"})
_ABBREVIATIONS = frozenset(
    {"n/a", "n.a.", "n.a", "n/d", "k.a.", "n.n.", "<na>", "(null)", "\\n", "(blank)"}
)


def is_placeholder(name: str) -> bool:
    if name in _AS_WRITTEN or name.lower() in _ABBREVIATIONS:
        return True
    # As in "Unknown Unknown" and "Name withheld".
    words = filter("name".__ne__, map(key, name.split()))
    all_are = next(words, None) in _KEYS and _KEYS.issuperset(words)
    return all_are or not name.strip("-–—_?.*/ ") or key(name) in _KEYS
