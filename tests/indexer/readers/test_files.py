import gzip
import io
import sys
import zipfile
from email.message import EmailMessage

import openpyxl
import pypdfium2
import pytest

from namesakes.errors import NotFound
from namesakes.indexer.readers import Advance, ReadOptions, size_of
from namesakes.text.tables import streams


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def docx(body, doctype=""):
    return zipped({"word/document.xml": f'{doctype}<w:document xmlns:w="w">{body}</w:document>'})


def pdf(*lines):
    shown = " ".join(f"({line}) '" for line in lines)
    content = f"BT /F 10 Tf 12 TL 50 700 Td {shown} ET"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    return f"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources{font}>>endobj
4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj
trailer<</Root 1 0 R>>""".encode()


def test_a_mirror_is_read_by_content(tmp_path, read, read_path):
    read("www.a.example/story.php?id=7", "<!-- x -->\n<html><p>Ana Ruiz</p>")
    read("www.a.example/style.css?v=2", "p { color: red }")
    read("www.a.example/logo", b"GIF89a\1\0")
    found = read_path(tmp_path)
    assert [(d.text, d.url) for d in found.documents] == [
        ("Ana Ruiz", "http://www.a.example/story.php?id=7")
    ]
    assert (found.skipped, found.problems) == (["image", "script, style or font"], [])


def test_an_awkward_folder(tmp_path, read, read_path):
    root = tmp_path / "root"
    for name in "outside.txt", "root/a.txt", "root/.git/b.txt", "root/own/c.txt", "root/old/d.txt":
        read(name, name)
    (root / "old" / "namesakes.sqlite").touch()
    (root / "blob").write_bytes(bytes(range(256)))
    (root / "unclear.csv").write_text("foo,bar\n1,2\n")
    for name, target in {"again": root, "up": tmp_path, "self": "self", "same": "a.txt"}.items():
        (root / name).symlink_to(target)
    exclude = (str(root / "own"),)
    found = read_path(root, exclude=exclude)
    assert [(d.text, d.source) for d in found.documents] == [("root/a.txt", str(root / "a.txt"))]
    assert [cause.split()[1] for _, cause in found.problems] == ["binary", "column"]
    advanced = sum(item.bytes for item in found.items if isinstance(item, Advance))
    assert advanced == size_of([root], ReadOptions(exclude=exclude)) == 10 + 256 + 12


def test_a_missing_source(read_path, tmp_path):
    with pytest.raises(NotFound, match="nothing"):
        read_path(tmp_path / "nothing")


@pytest.mark.parametrize(
    "data", [b'{"text": "Ana"}', gzip.compress(b"id;text\n1;Ana\n", mtime=0), b"Ana", b"<p>Ana"]
)
def test_standard_input(monkeypatch, read_path, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert [(d.text, d.source) for d in read_path("-").documents] == [("Ana", "stdin")]


def test_text_or_table(read):
    letter = "Dear Ana, hello\r\nText, you say\r\n"
    assert read("a.txt", letter).each("text") == [letter.replace("\r", "")]
    assert read("c.txt", "id, text, desk\n1, Zoë, news\n").each("text") == ["Zoë"]
    assert read("b.txt", "id\ttext\n1\tZoë\n".encode("utf-16")).each("text") == ["Zoë"]


@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
def test_markdown(read, line_end):
    lines = ["---", "date: 2019-03-04", "---", "# Bridge", "", "Words"]
    (document,) = read("a.md", line_end.join(lines)).documents
    assert (document.title, document.date) == ("Bridge", "2019-03-04")


def test_a_pdf_has_its_paragraphs_joined(read):
    found = read("a.pdf", pdf("Minutes", "The meeting was opened by the treasurer, Ana", "Ruiz."))
    assert found.each("text") == ["Minutes\nThe meeting was opened by the treasurer, Ana Ruiz."]


def test_a_list_in_a_pdf_keeps_its_lines(read):
    lines = ["Ana Ruiz, Head of the Department of History", "Bo Li, Head of the Department of Law"]
    assert read("a.pdf", pdf(*lines)).each("text") == ["\n".join(lines)]


def test_scanned_and_damaged_pdfs(read):
    scan, buffer = pypdfium2.PdfDocument.new(), io.BytesIO()
    page, image = scan.new_page(100, 100), pypdfium2.PdfImage.new(scan)
    image.set_bitmap(pypdfium2.PdfBitmap.new_native(4, 4, pypdfium2.raw.FPDFBitmap_Gray))
    page.insert_obj(image)
    page.gen_content()
    scan.save(buffer)
    assert "scanned" in read("a.pdf", buffer.getvalue()).problems[0][1]
    assert read("b.pdf", b"%PDF-1.4 and no more").problems == [("", "a damaged PDF")]


def test_word(read):
    runs = "<w:r><w:t>Ana </w:t></w:r><w:del><w:t>Old</w:t></w:del><w:r><w:t>Ruiz</w:t></w:r>"
    cell = "<w:tc><w:p><w:t>x</w:t></w:p></w:tc>"
    found = read("a.docx", docx(f"<w:p>{runs}</w:p><w:tbl><w:tr>{cell * 2}</w:tr></w:tbl>"))
    assert found.each("text") == ["Ana Ruiz\n\nx\tx"]


def test_xml_entities_are_not_expanded(read):
    found = read("a.docx", docx("<w:t>&a;</w:t>", '<!DOCTYPE d [<!ENTITY a "secret">]>'))
    assert not found.documents and "entities" in found.problems[0][1]


def test_nor_are_they_in_a_workbook(read):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["text"])
    book.active.append(["MARK"])
    book.save(buffer)
    with zipfile.ZipFile(buffer) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    [name] = [name for name, xml in parts.items() if "MARK" in xml]
    parts[name] = '<!DOCTYPE d [<!ENTITY a "secret">]>' + parts[name].replace("MARK", "&a;")
    found = read("a.xlsx", zipped(parts))
    assert not found.documents and "not a readable workbook" in found.problems[0][1]


def test_an_archive_member_without_a_name(read):
    assert read("a.zip", zipped({zipfile.ZipInfo(""): "words"})).each("text") == ["words"]


def test_mail_with_attachments(read):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë Li <z@example.org>", "Café"
    message["Date"] = "Mon, 4 Mar 2019 10:00:00 +0100"
    message.set_content("<p>See the minutes</p>", subtype="html")
    message.add_attachment(pdf("Ana Ruiz spoke"), "application", "pdf", filename="m.pdf")
    message.add_attachment(bytes(range(99)), "application", "octet-stream", filename="x.bin")
    found = read("a.eml", bytes(message))
    assert found.each("text") == ["From: Zoë Li\n\nSee the minutes", "Ana Ruiz spoke"]
    assert (found.documents[0].title, found.documents[0].date) == ("Café", "2019-03-04")
    assert [position for position, _ in found.problems] == ["attachment 2-x.bin"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_mailbox(read, line_end):
    message = "From a@example.org Mon Mar  4 10:00:00 2019\n"
    message += "From: a@example.org\nSubject: {}\n\n>From here\nFrom there\n\n"
    found = read("Inbox", (message.format("One") + message.format("Two")).replace("\n", line_end))
    assert found.each("title") == ["One", "Two"]
    assert found.each("text") == ["From here\nFrom there"] * 2


def test_a_message_keeps_its_id_when_it_is_marked_as_read(read):
    message = "From a@example.org Mon Mar  4 10:00:00 2019\nSubject: Hello\n{}\n{}\n"
    new, seen, other = (
        read("a.mbox", message.format(*parts)).each("id")
        for parts in (("", "Status: good"), ("Status: RO\n", "Status: good"), ("", "Status: bad"))
    )
    assert new == seen != other


def test_a_parser_that_fails_costs_one_document(read, monkeypatch):
    monkeypatch.setattr("namesakes.indexer.readers.parsing.parse_plain", lambda raw: 1 / 0)
    found = read("a.zip", zipped({"a.txt": "one", "b.html": "<p>two"}))
    assert found.each("text") == ["two"]
    assert "cannot be parsed" in found.problems[0][1]


def test_members_of_an_archive_take_its_source(read, tmp_path):
    members = {"a.csv": "text\none", "in.zip": zipped({"b.txt": "two"}), "__MACOSX/._a.csv": "\0"}
    found = read("a.zip", zipped(members))
    assert (found.each("text"), found.problems) == (["one", "two"], [])
    assert set(found.each("source")) == {str(tmp_path / "a.zip")}


def test_archives_nest_only_so_deep(read):
    data = b"words"
    for _ in range(5):
        data = zipped({"in": data})
    assert "nested deeper" in read("a.zip", data).problems[0][1]


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.txt": data})])
def test_unpacked_size_is_limited(read, monkeypatch, pack):
    monkeypatch.setattr(streams, "MIN_UNPACKED", streams.MB)
    assert "limit of 1 MB" in read("bomb", pack(b"a" * 3 * streams.MB)).problems[0][1]
