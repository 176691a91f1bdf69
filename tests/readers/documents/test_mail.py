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
        assert read(tmp_path, mail.as_bytes()).text.endswith("We open on Monday.\n")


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
    with pytest.raises(segue.InputError, match=r"not valid utf-8.*--encoding"):
        segue.read(path)
    assert "Crème." in segue.read(path, encoding="cp1252").text


def test_a_memo_is_not_a_message():
    memo = "From: the director\nTo: all staff\nSubject: parking\n\nThe car park is closed.\n"
    assert segue.parse(memo).text == memo
