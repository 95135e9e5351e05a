"""Closed classes of words that names in any field share. All are written folded."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _classes(*lines: str) -> dict[str, str]:
    """Map each phrase to the first of its line."""
    return {phrase: line.split(", ")[0] for line in lines for phrase in line.split(", ")}


PERSON = "person"
ORGANISATION = "organisation"
LOCATION = "location"

ANY_COMPANY = "co"
"""The legal form that goes with every other, as do those that are translated in several ways."""
LEGAL_FORMS = _classes(
    "co, company, cos, cie, and co, and company, pty, pte, pvt"
    ", 株 式 会 社, 有 限 会 社, 合 同 会 社"
    ", 有 限 公 司, 股 份 有 限 公 司, 有 限 责 任 公 司, 公 司"
    ", 一 般 社 団 法 人, 公 益 社 団 法 人, 一 般 財 団 法 人, 公 益 財 団 法 人"
    ", 주식회사, 유한회사, kk, k k, شركه, المحدوده, בעמ",
    "inc, incorporated, corp, corporation",
    "ltd, limited, private limited, ltda, limitada, ltee",
    "llc, l l c, ооо, общество с ограниченнои ответственностью, тов, оод",
    "llp, lp, l p",
    "plc, p l c",
    "gmbh, mbh, ggmbh, gesellschaft mit beschrankter haftung",
    "ag, a g, aktiengesellschaft",
    "kg, kgaa",
    "ev, e v",
    "sa, s a",
    "sas, s a s",
    "sarl, s a r l",
    "srl, s r l",
    "sl, s l",
    "spa, s p a",
    "nv, n v",
    "bv, b v",
    "ab, aktiebolag",
    "as, a s, asa, aps",
    "oy, oyj",
    "sro, s r o",
    "sp z oo, sp z o o",
    "doo, d o o",
    "kft, zrt",
    "bhd, sdn bhd, berhad",
    "jsc, ojsc, pjsc, ао, оао, пао, зао, акционерное общество",
)
LEADING_LEGAL_FORMS = frozenset(form for form in LEGAL_FORMS if not form.isascii())

GENERATIONS = _classes("jr, jnr, junior", "sr, snr, senior", "ii", "iii", "iv")

TITLES = _words(
    """mr mrs ms miss mx dr prof professor sir dame rev reverend hon president senator sen rep
    representative governor gov mayor judge justice chancellor minister prime premier secretary
    general gen colonel col captain capt lieutenant lt sergeant sgt admiral coach ceo chairman
    herr frau mme mlle monsieur madame sra senor senora signor signora dott"""
)
DEGREES = _words("phd md esq dds obe mbe cbe dbe kbe qc kc mp")

PARTICLES = _words(
    """the a an of and for in on at to de del della di da do dos das du des la le les el los las
    l d y e et en und fur der die von van voor i w na z ds och og per para и в по на και της του"""
)
"""Words that acronyms skip."""

SURNAME_PARTICLES = _words(
    "al bin da das de del della den der di do dos du el ibn la le st ten ter van von"
)

NUMBER_WORDS = {
    word: str(value)
    for series in (
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "一 二 三 四 五 六 七 八 九 十",
    )
    for value, word in enumerate(series.split(), start=1)
}

CONTRASTS = tuple(
    _classes(*group.split(" | "))
    for group in (
        "north, northern | south, southern | east, eastern | west, western"
        " | northeast, northeastern | northwest, northwestern"
        " | southeast, southeastern | southwest, southwestern",
        "北 | 南 | 东, 東 | 西",
        "upper | lower",
        "left | right",
        "men, mens, male, boys | women, womens, female, girls",
        "mr | mrs, ms, miss",
        "major | minor",
        "acute | chronic",
        "positive | negative",
        "summer | winter | spring | autumn, fall",
    )
)
"""In each group, words of two classes name two things."""

OPPOSITE_PREFIXES = (
    ("hyper", "hypo"),
    ("im", "ex"),
    ("in", "ex"),
    ("in", "out"),
    ("inter", "intra"),
    ("micro", "macro"),
    ("pre", "post"),
    ("up", "down"),
    ("over", "under"),
    ("en", "de"),
    ("endo", "exo"),
    ("homo", "hetero"),
    ("", "non"),
    ("", "anti"),
    ("", "un"),
)

COMPANY_WORDS = _words(
    """group holding holdings industries international enterprises technologies systems motors
    airlines airways pharmaceuticals laboratories associates partners brothers bros fc afc"""
)
"""Words that an organisation drops from its own name. None of them names a product or a branch."""

INSTITUTIONS = _words("university college party bank club theatre theater orchestra corps")
"""The same, but only if the short form is typed: Boston is no university."""

BODIES = _words(
    """academy act agency airport army assembly association authority award awards bank bay board
    bridge center centre championship championships church city club college commission committee
    congress council county court cup department district division exchange festival force
    foundation fund games government group hall hospital house institute island islands lake league
    ministry museum navy office open park parliament party prize province republic river road school
    sea senate series service society state states station street team union university valley
    war"""
)
"""Common nouns that end the names of things, and so are no sign of a surname."""

PLACE_PREFIXES = _words(
    """north northern south southern east eastern west western central upper lower new old great
    greater little saint st san santa los las fort port mount lake cape latin middle united"""
)

RANKS = _words("type class phase part stage grade level division war mark volume chapter")
"""Words that a numeral follows."""
