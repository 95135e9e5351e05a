"""The people in a mail's header, however a mail program or a person has listed them.

The standard library's parser stops at the first semicolon, which is how Outlook parts recipients,
and takes `Roe, Ida <ida@example.org>` for two people.
"""

import re

_ENCLOSED = r'"(?:[^"\\]|\\.){0,200}+"|\([^()]{0,200}+\)|<[^<>]{0,300}+>'
_ENTRY = re.compile(rf"((?:{_ENCLOSED}|[^,;])*+)([,;]|$)")
_GROUP = re.compile(r"""^\s*+(?:"[^"]*+"|[^"<@:(\[]++):""")
_ADDRESS = r"[^\s<>@()\[\]\"']++(?:'[^\s<>@]++)?@[^\s<>@()\[\]\"']++"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?P<name>(?:\"(?:[^\"\\]|\\.)*+\"|[^<])*+)<\s*(?:mailto:)?(?P<address>{_ADDRESS})[\s<>].*",
        rf"(?P<name>[^\[]*+)\[mailto:(?P<address>{_ADDRESS})\]",
        rf"['\"]?(?P<address>{_ADDRESS})['\"]?(?: ?\((?P<name>.*)\))?",
    )
]


def mailboxes(header: str) -> str:
    """The decoded header with commas between its people, each as `Name <address>` or an address."""
    people: list[str] = []
    waiting: list[str] = []  # What has no address, and may be the start of the next name.
    for entry, mark in _ENTRY.findall(header):
        entry = _GROUP.sub("", entry, count=1).strip() if "@" in entry else entry.strip()
        found = next(filter(None, (form.fullmatch(entry) for form in _FORMS)), None)
        if found and found["name"]:
            people.append(_mailbox(", ".join([*waiting, found["name"]]), found["address"]))
            waiting = []
        elif found or mark != ",":
            people += *waiting, found["address"] if found else entry
            waiting = []
        elif entry:
            waiting.append(entry)
    return ", ".join(filter(None, people))


def _mailbox(name: str, address: str) -> str:
    name = re.sub(r"\\(.)", r"\1", name).replace('"', "").strip()
    name = re.sub(r"^'(.*)'$", r"\1", name)
    return f'"{name}" <{address}>' if "," in name else f"{name} <{address}>".lstrip()
