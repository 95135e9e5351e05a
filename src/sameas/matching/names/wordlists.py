"""Closed classes of words that names in any field share. All are written folded."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _classes(*lines: str) -> dict[str, str]:
    """Map each phrase to the first of its line."""
    return {phrase: line.split(", ")[0] for line in lines for phrase in line.split(", ")}


PERSON = "person"
ORGANISATION = "organisation"
LOCATION = "location"
TECHNOLOGY = "technology"
VAGUE_TYPES = ("", "other")

GENERATIONS = _classes("jr, jnr, junior", "sr, snr, senior", "ii", "iii", "iv")

PARTICLES = word_set(
    """the a an of and for in on at to de del della di da do dos das du des la le les el los las
    l d y e et en und fur fuer der die von van voor i w na z ds och og per para и в по на και
    της του"""
)
"""Words that acronyms skip."""

SURNAME_PARTICLES = word_set(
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

COMPANY_WORDS = word_set(
    """group holding holdings industries international enterprises technologies systems motors
    airlines airways pharmaceuticals laboratories associates partners brothers bros fc afc"""
)
"""Words that an organisation drops from its own name. None of them names a product or a branch."""

INSTITUTIONS = word_set("university college party bank club theatre theater orchestra corps")
"""The same, but only if the short form is typed: Boston is no university."""

BODIES = word_set(
    """academy act agency airport army assembly association authority award awards bank bay board
    bridge center centre championship championships church city club college commission committee
    congress council county court cup department district division exchange festival force
    foundation fund games government group hall hospital house institute island islands lake league
    ministry museum navy office open park parliament party prize province republic river road school
    sea senate series service society state states station street team union university valley
    war"""
)
"""Common nouns that end the names of things, and so are no sign of a surname."""

PLACE_PREFIXES = word_set(
    """north northern south southern east eastern west western central upper lower new old great
    greater little saint st san santa los las fort port mount lake cape latin middle united"""
)

RANKS = word_set("type class phase part stage grade level division war mark volume chapter")
"""Words that a numeral follows."""
