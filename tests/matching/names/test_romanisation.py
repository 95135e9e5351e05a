import pytest

from sameas.matching.names.romanisation import skeleton

ONE_NAME = [
    "Сергей Sergey Sergei Sergej",
    "Юрий Yuri Yury Jurij Iouri",
    "Чайковский Tchaikovsky Chaikovskii Tschaikowski",
    "Кузнецов Kuznetsov Kusnezow Kouznetsoff",
    "Михаил Mikhail Mihail Michail",
    "Елена Elena Yelena Jelena",
    "Александр Alexander Aleksandr",
    "Щербаков Shcherbakov Scherbakov",
    "Олексій Oleksiy Oleksii",
    "محمد Muhammad Mohamed Mohammed",
    "فاطمة Fatima Fatimah Fatma",
    "يوسف Yusuf Youssef Yousef",
    "خالد Khalid Khaled",
    "رشيد Rashid Rachid",
    "عمر Omar Umar",
    "قاسم Qasim Kassem",
    "وليد Walid Waleed",
    "جميل Jamil Djamil",
    "سحر Sahar",
    "صالح Saleh Salih",
    "الحداد Haddad",
    "کریمی Karimi",
    "כהן Cohen Kohen",
    "חיים Chaim Haim",
    "משה Moshe",
    "דוד David",
    "יעקב Yaakov",
    "יצחק Yitzhak Itzchak",
    "רחל Rachel",
    "מיכל Michal",
    "אברהם Avraham",
    "Γιώργος Giorgos Georgios",
    "Χρήστος Christos Hristos",
    "Ελευθερίου Eleftheriou",
    "Παπαδόπουλος Papadopoulos",
    "Μπακογιάννης Bakogiannis",
    "Θεόδωρος Theodoros",
    "Schröder Schroeder Schroder",
    "Håkon Haakon",
]


@pytest.mark.parametrize("spellings", ONE_NAME, ids=lambda line: line.split()[1])
def test_the_romanisations_of_a_name_have_its_skeleton(spellings):
    assert len({skeleton(word) for word in spellings.split()}) == 1


def test_other_names_have_other_skeletons():
    assert len({skeleton(line.split()[0]) for line in ONE_NAME}) >= len(ONE_NAME) - 1  # Michal
    assert skeleton("12") != skeleton("13")
