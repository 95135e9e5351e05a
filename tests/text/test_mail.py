from base64 import encodebytes
from email.message import EmailMessage
from io import BytesIO

import pytest
from docx import Document

from sameas.text import attachments
from sameas.text.attachments import unread_in
from sameas.text.readers.eml import MAX_ATTACHED_DEPTH
from sameas.text.reading import read
from tests.support import Project

ONE = "The board met on Friday and agreed, after a long debate, that Tern"
TWO = "Shipping will take over the harbour contract that was held by Oskar"
WHOLE = f"{ONE} {TWO} Vik."


def body(text, type="text/plain"):
    return read(f"Content-Type: {type}\n\n{text}".encode(), "eml").text


def mail(text="Hello.", **files):
    message = EmailMessage()
    message.set_content(text)
    for name, data in files.items():
        message.add_attachment(data, "application", "octet-stream", filename=name.replace("_", "."))
    return message


def test_the_headers_that_people_filter_by_are_metadata():
    headers = {
        "subject": "Outage, day two",
        "bcc": "ops@example.com",
        "reply-to": "Ida <ida@",
        "x-gmail-labels": "Inbox,Legal",
        "sensitivity": "Company-Confidential",
        "message-id": "<[a1]@example.com>",
        "in-reply-to": "<a0@example.com>",
    }
    lines = "".join(f"{name.title()}: {value}\n" for name, value in headers.items())
    data = f"{lines}List-Id: Operations\n <ops.example.com>\nReceived: by relay\n\nHi".encode()
    assert read(data, "eml").metadata == headers | {"list-id": "ops.example.com"}


IDA, BO = "Ida Roe <ida@example.org>", "Bo Lin <bo@example.org>"
ROE = '"Roe, Ida" <ida@example.org>'


@pytest.mark.parametrize(
    ("written", "people"),
    [
        pytest.param(f"{IDA}; {BO};", f"{IDA}, {BO}", id="semicolons"),
        pytest.param(f"{IDA}\nTo: {BO}", f"{IDA}, {BO}", id="two-headers"),
        pytest.param(f"Team: {IDA},\n\t{BO};", f"{IDA}, {BO}", id="group"),
        pytest.param(f"Roe, Ida <ida@example.org>, {BO}", f"{ROE}, {BO}", id="surname-first"),
        pytest.param("=?utf-8?q?Roe=2C_Ida?= <ida@example.org>", ROE, id="encoded"),
        pytest.param('"Roe; Ida: <HR>" <i@x.org>', "Roe; Ida: <HR> <i@x.org>", id="quoted"),
        pytest.param("\"'Ida Roe'\" <ida@example.org>", IDA, id="quoted-twice"),
        pytest.param("ida@example.org (Ida Roe)", IDA, id="comment"),
        pytest.param("Ida Roe [mailto:ida@example.org]", IDA, id="mailto"),
        pytest.param("Ida Roe <ida@example.org<mailto:ida@example.org>>", IDA, id="linked"),
        pytest.param(f"Cy Ng; {BO}, <o'day@x.org>", f"Cy Ng, {BO}, o'day@x.org", id="bare"),
    ],
)
def test_recipients_are_listed_in_one_way_however_they_were_written(written, people):
    assert read(f"To: {written}\n\nHi".encode(), "eml").metadata == {"to": people}


def docx(text):
    document, file = Document(), BytesIO()
    document.add_paragraph(text)
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("quoted", "text"),
    [
        pytest.param(f"Yes.\n> {ONE}\n> {TWO}\n> Vik.\nNo.", f"Yes.\n\n{WHOLE}\n\nNo.",
                     id="inline"),
        pytest.param(f"> > {ONE}\r\n>> {TWO}\r\n> > Vik.\r\n> Why?", f"{WHOLE}\n\nWhy?",
                     id="nested"),
        pytest.param(f"> {ONE[:-5]}\n> Tern\n> {TWO}\n> Vik.", WHOLE, id="wrapped-twice"),
        pytest.param(f"> {ONE[:-5]}\nTern\n> {TWO}\n> Vik.", WHOLE, id="overflow-unmarked"),
        pytest.param(f"> {ONE}?\nYes\n> {TWO}", f"{ONE}?\n\nYes\n\n{TWO}", id="short-answer"),
        pytest.param("> Regards\n> Ida\n>\n> - a\n> - b", "Regards\nIda\n\n- a\n- b",
                     id="short-lines"),
        pytest.param(f"> {ONE}\n> password: x", f"{ONE}\npassword: x", id="field"),
        pytest.param("a > b\n>From here", "a > b\n>From here", id="no-quote"),
    ],
)  # fmt: skip
def test_quotes_are_unwrapped(quoted, text):
    assert body(quoted) == text


@pytest.mark.parametrize(
    ("parameters", "flowed", "text"),
    [
        ("", "Tern \nShipping\nOslo", "Tern Shipping\nOslo"),
        ("; DelSp=Yes", "Tern Ship \nping  \nAS", "Tern Shipping AS"),
        ("", ">> Tern \n>> Shipping \n> Why?", "Tern Shipping\n\nWhy?"),
        ("", "Bye \n-- \nIda", "Bye \n-- \nIda"),
    ],
)
def test_flowed_lines_are_joined(parameters, flowed, text):
    assert body(flowed, f"text/plain; format=Flowed{parameters}") == text


@pytest.mark.parametrize(
    "quote",
    [
        f"<blockquote>{ONE}<br>\n{TWO}<br>\nVik.<br></blockquote>",
        f"<blockquote>&gt; {ONE}<br>\n&gt; {TWO}<br>\n&gt; Vik.</blockquote>",
        f"<div>&gt; {ONE}<br>&gt; {TWO}<br>&gt; Vik.</div>",
        f'<blockquote type="cite"><pre wrap="">{ONE}\n{TWO}\nVik.</pre></blockquote>',
    ],
)
def test_quotes_in_html_are_unwrapped(quote):
    assert body(f"<p>Yes.</p>{quote}", "text/html") == f"Yes.\n\n{WHOLE}"


def test_attachments_are_read_and_each_fails_alone():
    files = {"a_pdf": b"%PDF-1.4", "b_DOCX": docx("Ida Roe"), "c_png": b"x", "d_md": b"[Bo](bo.md)"}
    content = read(bytes(mail(**files, e_zip=b"x")), "eml")
    assert content.text == "Hello.\n\n# b.DOCX\n\nIda Roe\n\n# d.md\n\nBo"
    assert [content.text[k.span.start : k.span.end] for k in content.hyperlinks] == ["Bo"]
    assert content.metadata["attachments"] == "a.pdf, b.DOCX, c.png, d.md, e.zip"
    unread = dict(unread_in(content))
    assert "corrupt" in unread.pop("a.pdf")
    assert unread == {"c.png": "an image", "e.zip": ".zip files are not read"}


def test_an_unread_part_with_no_name_is_named_by_its_type():
    message = mail()
    message.add_attachment(b"x", "application", "ms-tnef", disposition="inline")
    assert list(dict(unread_in(read(bytes(message), "eml")))) == ["(application/ms-tnef)"]


def test_an_attachment_is_read_in_the_character_set_that_it_declares():
    message = mail()
    message.add_attachment("Łódź", filename="a.txt", charset="cp1250")
    content = read(bytes(message), "eml")
    assert (content.text, content.guessed_encoding) == ("Hello.\n\n# a.txt\n\nŁódź", "")


def test_a_forwarded_mail_brings_its_subject_and_attachments():
    inner, sealed, outer = mail("Earlier.", a_txt=b"Ida"), EmailMessage(), mail()
    inner["Subject"] = "Plan"
    sealed.set_content(b"x", "application", "pkcs7-mime")
    outer.add_attachment(inner)
    outer.add_attachment(sealed, filename="sealed.eml")
    content = read(bytes(outer), "eml")
    assert content.text == "Hello.\n\n# Plan\n\nEarlier.\n\n# a.txt\n\nIda"
    assert "encrypted" in dict(unread_in(content))["sealed.eml"]


def test_a_forwarded_mail_in_base64():
    head = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    assert read(head + encodebytes(bytes(mail("Earlier."))), "eml").text == "Earlier."


def test_mails_attached_too_deep_are_named():
    message = mail("Deepest.")
    for depth in range(MAX_ATTACHED_DEPTH + 1):
        message = mail(str(depth), a_eml=bytes(message))
    content = read(bytes(message), "eml")
    assert content.text.split() == list("543210")
    assert "over 5 deep" in dict(unread_in(content))["a.eml"]


@pytest.mark.parametrize(
    ("limit", "value"),
    [
        ("MAX_ATTACHMENTS", 1),
        ("MAX_ATTACHMENT_BYTES", 1_000),
        ("MAX_UNPACKED_BYTES", 100_000),
        ("MAX_ATTACHED_CHARACTERS", 5),
    ],
)
def test_an_attachment_past_a_limit_is_named(monkeypatch, limit, value):
    monkeypatch.setattr(attachments, limit, value)
    content = read(bytes(mail(a_txt=b"Ida", b_docx=docx("Oskar Vik"))), "eml")
    assert content.text == "Hello.\n\n# a.txt\n\nIda"
    assert f"over the limit of {value:,}" in dict(unread_in(content))["b.docx"]


def test_ingest_names_unread_attachments_and_redacts_the_others(tmp_path):
    project = Project(tmp_path)
    message = mail("[Ash]", a_txt=b"[Birch] api_key = q8Zr4Tn2Lw9Xc5Vb", b_pdf=b"x")
    (project.folder / "m.eml").write_bytes(bytes(message))
    for report in (project.ingest(), project.ingest()):
        assert [each.document for each in report.unread_attachments] == ["docs/m.eml/b.pdf"]
    assert set(project.entities()) == {"Ash", "Birch"}
    assert b"q8Zr4Tn2Lw9Xc5Vb" not in b"".join(project.export().values())


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("Müller\n GmbH".encode("cp1252"), "Müller GmbH"),
        (b"Re: =?iso-8859-1?Q?O=92Neil?= and Ash", "Re: O’Neil and Ash"),
        (b"=?gb2312?B?%s?=" % encodebytes("朱镕基".encode("gbk")).strip(), "朱镕基"),
    ],
)
def test_a_header_is_decoded_as_a_body_is(written, text):
    head = b"Subject: %s\nTo: %s\nContent-Type: text/plain; charset=latin1\n" % (written, written)
    content = read(head + b"\nHi", "eml")
    assert (content.title, content.metadata["to"], content.text) == (text, text, f"# {text}\n\nHi")


def test_a_mail_that_is_cut_off_says_so_and_gives_no_base64():
    content = read(
        b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHi\n--b\n"
        b"Content-Type: text/plain; name=a.txt\nContent-Transfer-Encoding: base64\n\nQWNtZ",
        "eml",
    )
    assert content.text == "Hi"
    assert [name for name, _ in unread_in(content)] == ["(the end of the mail)", "a.txt"]
