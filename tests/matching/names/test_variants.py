"""Ways to write one name, and the look-alikes that each must not let in."""

import pytest

from sameas.core.evidence import Name
from sameas.matching.names.vetoes import caution, veto
from tests.matching.names.resolving import document, entities, listed

PERSON, FIRM, TERM, TOOL = "person", "organisation", "concept", "technology"


def groups(text):
    return [line.strip().split(" | ") for line in text.strip().splitlines()]


DEGREES = groups("""
    Imke Tolland | Imke Tolland, PhD | Imke Tolland, Ph.D. | Dr. Imke Tolland, Ph. D.
    Rufus Okpara | Rufus Okpara, MD | Rufus Okpara M.D. | Rufus Okpara, MD, FACS
    Lena Q. Marsh | Lena Q. Marsh DVM
    Noor Haldane | Noor Haldane, RN, CCRN | Noor Haldane, BSN
    Piers Ackroyd | Sir Piers Ackroyd KBE | Piers Ackroyd QC
    Tobias Renner | Prof. Dr. rer. nat. Tobias Renner | Dipl.-Ing. Tobias Renner
    Ulla Brandauer | Mag. Ulla Brandauer, MBA | Ulla Brandauer, LL.M.
    Jarmila Kocourek | MUDr. Jarmila Kocourek
    Witold Sarna | mgr inż. Witold Sarna | dr hab. Witold Sarna
    Chiara Bellandi | Dott.ssa Chiara Bellandi | Avv. Chiara Bellandi
    Maarten Kuyper | ir. Maarten Kuyper | drs. Maarten Kuyper MSc
    Ximena Arrieta | Dra. Ximena Arrieta | Lic. Ximena Arrieta
    Odette Villon | Professor Odette Villon | Odette Villon (PhD)
    Gus Tremaine | Gus Tremaine, Esq. | Gus Tremaine, J.D.
    Hollis Wray | Hollis Wray, D.O.
    Ngozi Ebert | Ngozi Ebert, PharmD | ngozi ebert, pharmd
    Ravi Thakkar | Ravi Thakkar MBBS FRCS
    Edda Lomax | Edda Lomax MEng | Edda Lomax, B.Sc., M.A.
    Cyrus Pell Jr. | Cyrus Pell Jr., DDS
    Martha Quill | Martha Quill, LMFT | Martha Quill, BA (Hons) | Martha Quill MD/PhD
    Wren Abbot | WREN ABBOT, CPA
""")
NO_DEGREES = groups("""
    Lin Wei | Lin Wei Ma
    Lin Hua | Lin Hua MA
    Thanh Binh Do | Thanh Binh Ma
    Jean Paul Mba | Jean Paul Obe
    Zhao Li Meng | Zhao Li Beng
    Aissatou Ba | Aissatou Do
    Cyrus Pell Jr., MD | Cyrus Pell Sr., MD
    Imke Tolland, PhD | Anke Tolland, PhD
    Van Houten, M.A. | Van Houten, J.D.
""")
LEGAL_FORMS = groups("""
    Tervola Oy | Tervola Osakeyhtiö
    Norrsken AB | Norrsken Aktiebolag | Aktiebolaget Norrsken
    Havlit A/S | Havlit Aktieselskab
    Fjellro ASA | Fjellro Allmennaksjeselskap
    Kildal ApS | Kildal Anpartsselskab
    Duinhof B.V. | Duinhof Besloten Vennootschap
    Veldra N.V. | Naamloze Vennootschap Veldra
    Orbessa S.p.A. | Orbessa Società per Azioni
    Lumetti S.r.l. | Lumetti società a responsabilità limitata
    Clairval SARL | Clairval, société à responsabilité limitée | Clairval S.à r.l.
    Montrel SAS | Montrel Société par actions simplifiée
    Olivara, S.L. | Olivara Sociedad Limitada
    Riomar, S.A. | Riomar Sociedad Anónima
    Serrado Ltda. | Serrado Sociedade Limitada
    Tiszal Kft. | Tiszal Korlátolt Felelősségű Társaság
    Moravit a.s. | Moravit, akciová společnost
    Jadrex d.o.o. | Jadrex društvo s ograničenom odgovornošću
    Karsel A.Ş. | Karsel Anonim Şirketi
    Elbtal KG | Elbtal Kommanditgesellschaft
    Harlow Tiles PLC | Harlow Tiles Public Limited Company
    Redfern Oak LLC | Redfern Oak Limited Liability Company | Redfern Oak, L.L.C.
    Sundar Looms Pvt. Ltd. | Sundar Looms Private Limited
    Kelana Sdn. Bhd. | Kelana Sendirian Berhad
    UAB Gintara | Uždaroji akcinė bendrovė Gintara
    ПАО «Ладомир» | Публичное акционерное общество «Ладомир»
    Mazurex sp.k. | Mazurex spółka komandytowa
""")
OTHER_COMPANIES = groups("""
    Norrsken AB | Norrsken A/S
    Kildal ApS | Kildal Aktieselskab
    Tiszal Kft. | Tiszal Zrt.
    Mazurex Spółka Akcyjna | Mazurex sp. z o.o.
    Duinhof B.V. | Duinhof Naamloze Vennootschap
    Orbessa Società per Azioni | Lumetti Società per Azioni
    Martha Quill, LLC | Martha Quill, INC
    Quillon | Quillon UK
    Quillon | Quillon U.K.
    Quillon S.A. | Quillon U.S.A.
    Harlow | Harlow Credit Union
    Harlow Bank | Harlow Railroad
""")
UMLAUTS = groups("""
    Günther Schäfer | Guenther Schaefer | Gunther Schafer
    Jörg Bär | Joerg Baer
    Käthe Röß | Kaethe Roess
    Dr. Björn Löw | Bjoern Loew
    Böhm, Rüdiger | Böhm, Ruediger | Boehm, Ruediger
    Pål Ødegård | Paal Oedegaard | Pal Odegard
    Måns Åkesson | Maans Aakesson
    Jørn Møller | Joern Moeller
    Kåre Sæther | Kaare Saether
    Päivi Hämäläinen | Paeivi Haemaelaeinen | Paivi Hamalainen
    Özlem Ünal | Oezlem Uenal
    MÜLLER-LÜDEN | Mueller-Lueden
    Düsseldorf | Duesseldorf | Dusseldorf
    Århus | Aarhus
    Böhm GmbH | Bohm
    Dr. Götz Kähler | Gotz Kahler
    Köln | Koeln
    Öz | Oez
    Kühn Möbel GmbH | Kuehn Moebel Gesellschaft mit beschraenkter Haftung
    KRÖGER | KROEGER
    Zoë Jäger | Zoe Jaeger
    jürgen höfer | juergen hoefer
""")
NO_UMLAUTS = groups("""
    Michael Dorn | Michal Dorn
    Michael Wisniewski | Michal Wisniewski
    Michaela Anna Brzezinska | Michala Anna Brzezinska
    Dr. Michael Wisniewski | Michal Wisniewski
    michael dorn | michel dorn
    Joel Prentice | Jol Prentice
    Raphael Stein | Raphal Steen
    Manuel Roe | Manul Ro
    Sue Baird | Su Baird
    Jörg Bär | Jürg Bär
    Ida Poet | Ida Pot
""")
OPPOSITES = groups("""
    symmetric key exchange | asymmetric key exchange
    aerobic sludge digestion | anaerobic sludge digestion
    cyclic dependency graph | acyclic dependency graphs
    organic carbon content | inorganic carbon content
    mutable ledger record | immutable ledger record
    regular verb endings | irregular verb endings
    legal waste disposal | illegal waste disposal
    continuous phase signal | discontinuous phase signal
    centralised identity service | decentralised identity service
    linear regression model | non-linear regression model
    stateful packet filter | stateless packet filter
    wired network adapter | wireless network adapter
    ascending sort order | descending sort order
    National Rowing Federation | International Rowing Federation
    Intranet Access Policy | Internet Access Policy
    Einfuhr von Rohstoffen | Ausfuhr von Rohstoffen
    befristeter Arbeitsvertrag | unbefristeter Arbeitsvertrag
    transmisión de datos síncrona | transmisión de datos asíncrona
    charges fixes directes | charges fixes indirectes
    tillåten lagring av data | otillåten lagring av data
    zichtbare kosten per jaar | onzichtbare kosten per jaar
    линейная модель данных | нелинейная модель данных
    线性回归模型 | 非线性回归模型
    동기 데이터 복제 | 비동기 데이터 복제
    CSV to JSON converter | JSON to CSV converter
""")
CODE = groups("""
    api.eu.tarn.example | api.tarn.example
    cdn.tarn.example | cdn.tarn.example.org
    mail.tarn-labs.example | mail.tarnlabs.example
    tarn.ab | tarn.as
    tarn.co | Tarn
    https://tarn.example/docs/start | https://tarn.example/docs/starts
    src/billing/models.py | src/billing/tests/models.py
    /etc/tarn/conf.d | /etc/tarn/conf
    @tarn/core-utils | @tarn/core-test-utils
    retry_limit | retry_limits
    max_retry_count | default_max_retry_count
    TARN_DATABASE_URL | TARN_TEST_DATABASE_URL
    colour_mode | color_mode
    getOrderById | getOrdersById
    parseConfigFile | parseConfigFiles
    OrderService | OrderServices
    OrderHistoryService | OrderHistoryServiceImpl
    Checkout | CheckoutLatencyHigh
    Harvester | tarn-harvester
    Rotate_Key | Rotate_Keys
    s3://tarn-logs/raw | s3://tarn-logs-cold/raw
    C:\\Tarn\\Logs\\app | C:\\Tarn\\Logs\\old\\app
    X-Trace-Id | X-Parent-Trace-Id
    billing-worker | billing-workers
    order-sync-service | order-sync-service-canary
    order-sync-service | legacy-order-sync-service
    tarn::io::Reader | tarn::io::Readers
    --dry-run-all | --dry-run
    com.tarn.billing.Invoice | com.tarn.billing.api.Invoice
    the api.tarn.example gateway | the api.dev.tarn.example gateway
    ida@tarn.example | ida.r@tarn.example
""")
NO_CODE = groups("""
    Vue.js | VueJS | vue.js
    retry_limit | RETRY_LIMIT | retry limit
    Tarn.Example | tarn.example
    e-mail | email | e-mails
    trade-off | trade-offs
    co-worker | co-workers
    decision-making | decision making
    point-of-sale | point of sale
    Tarn.com | Tarn.com, Inc.
    TCP/IP | TCP-IP
""")
COUPLES = groups("""
    Hugo Lindqvist | Vera Lindqvist | Hugo & Vera Lindqvist
    Hugo Lindqvist | Vera Lindqvist | Hugo and Vera Lindqvist
    Hugo Lindqvist | H. & V. Lindqvist
    Hugo Lindqvist | Mr and Mrs Hugo Lindqvist
    Hugo Lindqvist | Hugo Lindqvist and Vera Lindqvist
    Vera Lindqvist | Hugo/Vera Lindqvist
    Bernd Achterberg | Bernd und Uta Achterberg
    Odile Marchand | Luc et Odile Marchand
    Pilar Echevarría | Iker y Pilar Echevarría
    Анна Светлова | Иван и Анна Светлова
""")


def cases(**kinds):
    """Each group under its kind's type, and untyped."""
    return [
        pytest.param([(spelling, type) for spelling in group], id=f"{kind}-{at}-{type}")
        for kind, (its_type, its_groups) in kinds.items()
        for at, group in enumerate(its_groups)
        for type in (its_type, "")
    ]


@pytest.mark.parametrize(
    "names",
    cases(
        degrees=(PERSON, DEGREES),
        legal_forms=(FIRM, LEGAL_FORMS),
        umlauts=(FIRM, UMLAUTS),
        words=(TOOL, NO_CODE),
    ),
)
def test_ways_to_write_one_name_join(names):
    assert len(set(entities(listed(names)))) == 1


@pytest.mark.parametrize(
    "names",
    cases(
        degrees=(PERSON, NO_DEGREES),
        legal_forms=(FIRM, OTHER_COMPANIES),
        umlauts=(PERSON, NO_UMLAUTS),
        opposites=(TERM, OPPOSITES),
        code=(TOOL, CODE),
        couples=(PERSON, COUPLES),
    ),
)
def test_look_alikes_stay_apart(names):
    assert len(set(entities(listed(names)))) == len(names)


@pytest.mark.parametrize("names", cases(opposites=(TERM, OPPOSITES), code=(TOOL, CODE))[::2])
def test_look_alikes_stay_apart_in_one_document(names):
    assert len(set(entities({"text": document(names)}))) == len(names)


@pytest.mark.parametrize(("left", "right"), [
    ("flammable liquids", "inflammable liquids"),
    ("Ana Roe", "Na Roe"),
    ("Indira Roe", "Dira Roe"),
    ("national parks", "international parks"),
    ("Node.js", "Node"),
])  # fmt: skip
def test_what_only_looks_opposed_may_still_be_asked(left, right):
    assert veto(Name(left), Name(right)) is None


@pytest.mark.parametrize(("left", "right"), [
    ("Brindle & Oakes", "Brindle Oakes Ltd"),
    ("Department of Trade and Tides", "DTT"),
    ("Iker Ortega y Salas", "Iker Ortega"),
    ("non-linear optics", "nonlinear optic"),
    ("Jekaterinburg Arena", "Yekaterinburg Arena"),
    ("ASP.NET Core Identity", "Core Identity"),
    ("tarn-release-tool", "TRT"),
    ("St.Ives Trust", "St Ives Trust Ltd"),
])  # fmt: skip
def test_ordinary_variants_meet_no_objection(left, right):
    assert (veto(Name(left), Name(right)) or caution(Name(left), Name(right))) is None


def test_two_towns_of_one_name_do_not_pass_for_two_graduates():
    assert len(set(entities(listed([("Glen Harbor, MD", ""), ("Glen Harbor, PA", "")])))) == 2
