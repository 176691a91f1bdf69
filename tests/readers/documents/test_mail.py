import base64
from email.message import EmailMessage

import pytest

import segue


def message(subject="Café plans", body="We open on Monday.", **options):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, "ann@example.org"
    mail.set_content(body, **options)
    return mail


def read(tmp_path, data, name="mail.eml"):
    (tmp_path / name).write_bytes(data)
    return segue.read(tmp_path / name)


@pytest.mark.parametrize("cte", ["base64", "quoted-printable"])
def test_the_subject_and_the_body_are_decoded(tmp_path, cte):
    data = message(body="Crème brûlée is back.", charset="latin-1", cte=cte).as_bytes()
    assert (
        read(tmp_path, data, "saved.txt").text == "# Café plans\n\n- From: ann@example.org\n\nCrème brûlée is back.\n"
    )


def test_attachments_are_left_out_and_named(tmp_path):
    mail = message()
    mail.add_attachment(bytes(3000), maintype="application", subtype="pdf", filename="menu.pdf")
    with pytest.warns(segue.SegueWarning, match="menu.pdf"):
        document = read(tmp_path, mail.as_bytes())
    assert document.text.endswith("We open on Monday.\n")
    assert document.omissions == (("attachment", "menu.pdf", None),)


def test_only_the_richest_alternative_is_read(tmp_path):
    pytest.importorskip("lxml", reason="needs the 'documents' extra")
    mail = message()
    mail.add_alternative("<h2>Hours</h2><p>We open on Monday.</p>", subtype="html")
    assert read(tmp_path, mail.as_bytes()).text.endswith("org\n\n## Hours\n\nWe open on Monday.\n")


def test_each_message_of_a_mailbox_has_its_heading(tmp_path):
    data = b"".join(b"From ann Mon Jan  5 10:00:00 2026\n" + message(name).as_bytes() for name in ("One", "Two"))
    assert [heading.title for heading in read(tmp_path, data, "inbox.mbox").headings] == ["One", "Two"]


def test_a_wrongly_named_encoding_is_reported_and_can_be_overruled(tmp_path):
    path = tmp_path / "mail.eml"
    path.write_bytes(b"From: a@example.org\nContent-Type: text/plain; charset=utf-8\n\nCr\xe8me.\n")
    with pytest.warns(segue.SegueWarning, match=r"not valid utf-8.*--encoding"):
        assert "Cr\ufffdme." in segue.read(path).text
    assert "Crème." in segue.read(path, encoding="cp1252").text


def test_a_memo_is_not_a_message():
    memo = "From: the director\nTo: all staff\nSubject: parking\n\nThe car park is closed.\n"
    assert segue.parse(memo).text == memo


SEPARATOR = b"From ann Mon Jan  5 10:00:00 2026\n"


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        (b"=?iso-8859-1?q?=93Early=94_?=\n =?iso-8859-1?q?bird?=", "“Early” bird"),
        (b"=?windows-874?b?" + base64.b64encode("ประชุม".encode("cp874")) + b"?=", "ประชุม"),
        ("Grüße =?utf-8?q?K=C3=B6ln?=".encode(), "Grüße Köln"),
        (b"=?utf-8?b?a?= rest", "=?utf-8?b?a?= rest"),
    ],
)
def test_a_subject_is_decoded_by_its_label(tmp_path, header, subject):
    assert read(tmp_path, b"Subject: " + header + b"\nFrom: <a@\n\nHello.\n").headings[0].title == subject


@pytest.mark.parametrize(
    "odd",
    [
        b"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG\n",
        b"Content-Type: multipart/encrypted; boundary=b\n\n--b\n\nVersion: 1\n--b--\n",
        b"\n-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----\n",
        b"Content-Type: text/plain\n\n\x89PNG\r\n\0\0\n",
    ],
    ids=["s/mime", "pgp/mime", "pgp", "binary"],
)
def test_a_message_that_cannot_be_read_is_refused_alone_and_listed_in_a_mailbox(tmp_path, odd):
    odd = b"Subject: Odd\n" + odd
    with pytest.raises(segue.InputError):
        read(tmp_path, odd)
    with pytest.warns(segue.SegueWarning, match="1 of its 2 messages"):
        document = read(tmp_path, SEPARATOR + odd + b"\n" + SEPARATOR + message().as_bytes(), "inbox.mbox")
    assert document.text.endswith("We open on Monday.\n")
    assert [omission.reason for omission in document.omissions] == ["message that cannot be read"]


def test_the_text_inside_signed_data_is_read(tmp_path):
    pieces = [b"Content-Type: text/plain\r\n\r\nWe open ", b"on Monday." + b" Come early." * 20]
    octets = b"".join(b"\x04\x82" + len(piece).to_bytes(2) + piece for piece in pieces)
    signed = bytes.fromhex("308006092a864886f70d010701a0802480") + octets + bytes(6)
    headers = b"Content-Type: application/pkcs7-mime; smime-type=signed-data\nContent-Transfer-Encoding: base64\n\n"
    assert (
        read(tmp_path, headers + base64.encodebytes(signed)).text == "We open on Monday." + " Come early." * 20 + "\n"
    )
