"""Removes secrets and personal details from text.

Every kind is always looked for, in one scan from left to right, and the setting only picks the
finds to replace. No pattern reads across a marker, or matches beside one where it would not have
matched before. So redacting in steps gives the same text as redacting at once.
"""

import re
from collections.abc import Collection, Iterator

from sameas.evidence import Content
from sameas.settings import Redaction

MARKER = "[redacted]"

_MARKER = re.escape(MARKER)

_KEY_LABEL = r"[A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY = (
    rf"-----BEGIN {_KEY_LABEL}"
    rf"(?:(?:(?!-----)[^\[]){{0,20000}}-----END {_KEY_LABEL}"
    r"|(?:(?:\s|\\[rn]){1,20}[\w+/=]{16,})+)"  # One that is cut short.
)

_TOKEN = "|".join([
    r"eyJ[\w-]{8,2000}\.[\w-]{2,20000}\.[\w-]*",  # JSON Web Token
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\w*",  # AWS
    r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}",  # Google
    r"(?:gh[oprsu]_|github_pat_|glpat-)[\w-]{20,}",  # GitHub, GitLab
    r"(?:xox[abeprs]|xapp)-\d[\w-]{10,}",  # Slack
    r"(?:[rs]k_(?:live|test)|whsec)_\w{16,}",  # Stripe
    r"sk-(?=[\w-]{0,40}?[^\W_]{16})[\w-]{20,}",  # OpenAI, Anthropic
    r"(?:hf|npm|gsk|shpat|dop_v1)_[^\W_]{30,}\w*",  # Hugging Face, npm, Groq, Shopify, DigitalOcean
    r"pypi-AgE[\w-]{30,}",
    r"SG\.[\w-]{16,64}\.[\w-]{16,}",  # SendGrid
])  # fmt: skip

# Assignments. After an everyday word such as "secret", only a random-looking value counts.
_SECRET_NAME = (
    r"(?i:pass(?:word|wd|phrase)|(?<=_)(?-i:PASS|PWD|TOKEN)|(?<=_)secret|secret(?= ?=)"
    r"|(?:api|access|secret|private|account|signing|encryption)[ _-]?key"
    r"|(?:api|access|auth|refresh|client)[ _-]?(?:token|secret))"
)
_EVERYDAY_NAME = r"(?i:secret|token|pwd)"
_ASSIGNS = r"""["'`*]{0,2}[ \t]{0,20}(?::=|=>|=|:|(?<=[ \t])\|(?=[ \t]))(?:\*\*)?[ \t]{0,20}"""
_BARE = r"""[^\s"'`]"""
_STANDS_FOR_A_VALUE = (
    r"-----|\$[{(]|\$[A-Z_]{2,40}\b|\{\{|<|\*\*\*|[a-z_.]{3,40}[(\[]"
    r"|(?i:string|none|null|true|false|required|optional)\b"
)
_IS_NO_WORD = r"(?=[^\W\d]{0,100}(?:\d|[!@#$%^&*+/=~.-]\w))"
_IS_RANDOM = r"(?=[\w+/.-]{0,100}?(?:[A-Za-z]\d|\d[A-Za-z]))(?=[\w+/.-]{8})"
_ENDS_THE_LINE = rf"(?={_BARE}{{4,64}}[ \t]*$)"
_IS_NO_PROSE = rf"(?:(?<==)|(?<== )|(?<!\| )(?:{_IS_NO_WORD}|{_ENDS_THE_LINE}))"
_VALUE = rf"(?!{_STANDS_FOR_A_VALUE}|{_BARE}{{0,200}}{_MARKER}){_BARE}{{4,}}"
_QUOTED_VALUE = "|".join(
    rf"(?<={quote})(?!{_STANDS_FOR_A_VALUE})(?:(?!{_MARKER})[^{quote}\n]){{1,200}}(?={quote})"
    for quote in "\"'`"
)

# In each of these, the group is the secret and the rest shows that it is one.
_SECRET_IN_CONTEXT = "|".join([
    rf"{_SECRET_NAME}{_ASSIGNS}(?:[\"'`]({_QUOTED_VALUE}|{_VALUE})|{_IS_NO_PROSE}({_VALUE}))",
    rf"(?:{_SECRET_NAME}|{_EVERYDAY_NAME}){_ASSIGNS}[\"'`]?{_IS_RANDOM}({_VALUE})",
    r"(?i:bearer) (?=[\w.~+/-]{0,100}?(?:\d|[a-z][A-Z]))([\w.~+/-]{12,}[\w=]*)",
    r"(?i:authorization)[\"']?: [\"']?(?i:basic|bearer|token) ([\w.~+/-]{8,}[\w=]*)",
    rf"://([^\s/:\[]{{0,200}}:(?!\$\{{|<)(?:(?!{_MARKER})[^\s/]){{1,200}})@",
    r"hooks\.slack\.com/services/([\w/]{20,})",
])  # fmt: skip

_EMAIL = r"\w[\w.%+'-]{0,63}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}(?!\w)"

_GAP = r"[ \xa0\n-]"
_CARD_GROUPS = rf"\d{{3}}(?:(?:{_GAP}\d{{4}}){{3}}|{_GAP}\d{{6}}{_GAP}\d{{4,5}})"
_CARD = rf"(?<![./])[2-6](?:\d{{12,18}}|{_CARD_GROUPS})(?!\w)"
_ISSUED = re.compile(
    r"4(?:\d{12}|\d{15}|\d{18})"  # Visa
    r"|(?:5[1-5]|2[2-7])\d{14}"  # Mastercard, Mir
    r"|3[47]\d{13}|3[0689]\d{12}"  # American Express, Diners Club
    r"|(?:35|6[0245])\d{14,17}"  # JCB, Discover, UnionPay, RuPay
)

_PHONE = (
    r"(?:\+[1-9](?:(?:[ .-]|[ .-]?\(|\)[ .-]?)?\d){7,40}"
    r"|(?:(?<!\w)1[ .-])?(?:\(\d{3}\) ?|(?<!\w)\d{3}[.-])\d{3}[ .-]\d{4}"  # North America
    r"|(?:\(0\d{1,4}\) ?|(?<![\w.,])0\d{1,4}[ -])(?:\d{3,4}[ -]\d{4}|\d{6,8})"  # With a trunk zero
    r"|(?<!\w)0\d(?:[ .]\d\d){4})"  # France
    r"(?:(?:[ -]\d{4,6}){2,3})?(?!\w)"  # Take in all of a card number that follows, or none.
)

_PATTERNS = {
    Redaction.SECRETS: rf"{_PRIVATE_KEY}|(?<!\w)(?:{_TOKEN})|{_SECRET_IN_CONTEXT}",
    Redaction.EMAILS: rf"(?<!\w){_EMAIL}",
    Redaction.PHONES: rf"(?=[\d(+]){_PHONE}",
    Redaction.CARDS: rf"(?<!\w){_CARD}",
}
_ONE_KIND = {
    kind: re.compile(f"(?P<{kind}>{pattern})", re.MULTILINE) for kind, pattern in _PATTERNS.items()
}
_ANY_KIND = re.compile("|".join(one.pattern for one in _ONE_KIND.values()), re.MULTILINE)
# Most names. Whatever is redacted has a digit, a sign, or a longer run of letters.
_SHORT_WORDS = re.compile(r"(?:[^\W\d_]{1,11}+(?:[.,]? |$)){1,16}+")


def redact(content: Content, kinds: Collection[Redaction]) -> Content:
    # A field's name can be what shows its value to be a secret.
    fields = (redact_text(f"{name}: {value}", kinds) for name, value in content.metadata.items())
    metadata = {name: value for name, _, value in (field.partition(": ") for field in fields)}
    return Content(redact_text(content.text, kinds), redact_text(content.title, kinds), metadata)


def redact_text(text: str, kinds: Collection[Redaction]) -> str:
    kept: list[str] = []
    position = 0
    for start, end in redacted_spans(text, kinds):
        kept.append(text[position:start])
        position = end
    return MARKER.join([*kept, text[position:]])


def redacted_spans(text: str, kinds: Collection[Redaction]) -> Iterator[tuple[int, int]]:
    """What each marker takes the place of, from left to right."""
    if not kinds or _SHORT_WORDS.fullmatch(text):
        return
    for found_kind, start, end in _finds(text, _ANY_KIND):
        # An address inside a password, say, takes the whole password with it.
        found = text[start:end]
        if found_kind in kinds or any(any(_finds(found, _ONE_KIND[kind])) for kind in kinds):
            yield start, end


def _finds(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[Redaction, int, int]]:
    position = 0
    while match := pattern.search(text, position):
        kind = Redaction(match.lastgroup)
        if kind is Redaction.CARDS and not _is_card_number(match[0]):
            position = match.start() + 1
            continue
        innermost = max(group for group, found in enumerate(match.groups(), 1) if found)
        yield kind, *match.span(innermost)
        position = match.end(innermost)


def _is_card_number(written: str) -> bool:
    if written.count("\n") > 1:  # A column of figures, where one break would be a wrapped line.
        return False
    digits = re.sub(r"\D", "", written)
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return bool(_ISSUED.fullmatch(digits)) and (doubled + sum(map(int, digits[::-2]))) % 10 == 0
