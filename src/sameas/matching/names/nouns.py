"""English common nouns, whose number and regional spelling say nothing about what they name."""

import re

_NO_PLURAL = ("ss", "us", "is", "ics", "news", "series", "species", "'s")
_BRITISH = {
    # Haemolysis and diarrhoea, but not Michael or Roeder.
    re.compile(r"ae(?=m[aiot]|d[io]|sth|c[aeou]|o|tio|va|si)"): "e",
    re.compile(r"oe(?=dem|sop|str|a$|t[au]|li|b[ai]|op)"): "e",
    re.compile(r"(?<=\w{3})our(?=$|al$|ite$)"): "or",
    re.compile(r"(?<=\w{3}[iy])s(?=ation|e[dr]?$|ing$)"): "z",
    re.compile(r"(?<=\w\w[tb])re$"): "er",
}
_MAY_BE_BRITISH = re.compile(r"[ao]e|our|[iy]s[aei]|[tb]re$")


def singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word.endswith(_NO_PLURAL) or not word.isascii():
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def american(word: str) -> str:
    if _MAY_BE_BRITISH.search(word):
        for british, replacement in _BRITISH.items():
            word = british.sub(replacement, word)
    return word
