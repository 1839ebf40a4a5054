from io import BytesIO

import docx
import pytest
from docx.oxml import OxmlElement

from handbook.formats.readers import read_blocks
from handbook.passages import split_into_passages
from tests.handbook.shelf import pdf

TRAVEL = [
    ("Travel › Fares", "We pay for:\n• trains\n• buses"),
    ("Travel › Hotels", "Book early, not late.\n• City: Oslo; Limit: €180"),
]


def passages(name, content):
    return split_into_passages(
        name, read_blocks(name, content.encode() if isinstance(content, str) else content)
    )


def read(name, content):
    return [(passage.heading, passage.text) for passage in passages(name, content)]


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def test_markdown_keeps_headings_lists_and_column_names():
    page = (
        "---\nowner: finance\n---\n# Travel\n\n- [Fares](#fares)\n\n## Fares {#fares}\n\n{% hint %}\n\n"
        "We pay for:\n\n- [trains][rail]\n- **buses**\n\n<!-- taxis too? -->\n\n## Hotels\n\n"
        "Book ear\u200bly,\0\nnot ~~too~~ late.\n\n| City | Limit |\n|---|---|\n| Oslo | €180 |\n\n"
        "[rail]: https://rail.example\n"
    )
    assert read("a.md", page) == TRAVEL


def test_a_placeholder_in_markdown_is_text_and_a_tag_is_not():
    page = "Sign as <title>,<br>in <b>ink</b>.\n\nThen post it."
    assert read("forms.md", page) == [("Forms", "Sign as <title>, in ink.\nThen post it.")]


def test_html_loses_its_menus_and_scripts_and_glues_no_words():
    page = """<?xml version="1.0"?><html><head><title>Intranet</title><style>p {}</style></head><body>
        <nav>Home</nav><header><h1>Our company</h1></header>
        <main><a href="../index.html">Back</a><h2>Travel</h2><h3>Fares</h3><script>track()</script>
        <div>We pay for:<ul><li>trains<li><p>bus<b>es</b></p></ul></div><p hidden>and yachts</p>
        <h3>Hotels</h3><p>Book&nbsp;early,<br>not late.
        <table><tr><th>City</th><th>Limit</th></tr><tr><td>Oslo</td><td>&euro;180</td></tr></table>
        </main><footer>Copyright</footer>"""
    assert read("a.HTML", page) == TRAVEL


def test_html_may_leave_out_the_end_tags_of_a_long_list_and_a_table():
    page = f"<ul>{'<li>item' * 1500}</ul><table><tr><th>City<th>Limit<tr><td>Oslo<td>180</table>"
    assert read("a.html", page)[-1][1].endswith("• item\n• City: Oslo; Limit: 180")


def test_docx_keeps_headings_bold_lines_lists_tables_and_tracked_insertions():
    document = docx.Document()
    document.add_heading("Travel", 0)
    document.add_heading("Fares", 1)
    document.add_paragraph("We pay for:")
    for item in ("trains", "buses"):
        document.add_paragraph(item, style="List Bullet")
    document.add_heading("Hotels", 1)
    paragraph = document.add_paragraph("Book early, ")
    paragraph._p.append(insertion := OxmlElement("w:ins"))
    insertion.append(paragraph.add_run("not ")._r)
    paragraph.add_run("late.")
    table = document.add_table(2, 2)
    for position, text in enumerate(["City", "Limit", "Oslo", "€180"]):
        table.cell(*divmod(position, 2)).text = text
    document.add_paragraph().add_run("Breakfast").bold = True
    document.add_paragraph("It is included.")
    assert read("a.docx", saved(document)) == [*TRAVEL, ("Travel › Hotels › Breakfast", "It is included.")]


def test_pdf_passages_know_their_page_and_join_wrapped_lines():
    data = pdf(["Staff guide", "Parking", "Parking is free for all", "staff."], ["Lockers", "Ask for a key."])
    assert [(each.heading, each.page, each.text) for each in passages("guide.pdf", data)] == [
        ("Staff guide › Parking", 1, "Parking is free for all staff."),
        ("Staff guide › Lockers", 2, "Ask for a key."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_plain_text_in_the_usual_encodings(encoding):
    text = "Lunch\r\n=====\r\n\r\nZoë’s café gives staff\r\n€5 off.\r\n\r\n* soup\r\n"
    assert read("a.txt", text.encode(encoding)) == [("Lunch", "Zoë’s café gives staff €5 off.\n• soup")]


def test_html_is_read_in_the_encoding_that_it_declares():
    page = '<meta charset="iso-8859-2"><p>Urlop w Łodzi.</p>'.encode("iso-8859-2")
    assert read("paid_leave.html", page) == [("Paid leave", "Urlop w Łodzi.")]


def test_a_long_list_takes_its_lead_in_into_every_passage():
    items = "".join(f"- Thing number {number} of the list\n" for number in range(100))
    texts = [text for _, text in read("a.md", f"We never pay for:\n\n{items}")]
    assert len(texts) > 1
    assert all(text.startswith("We never pay for:\n• ") for text in texts)


@pytest.mark.parametrize("text", ["A short sentence here. " * 300, "word " * 2000, "x" * 5000])
def test_long_text_is_split_and_nothing_is_lost(text):
    texts = [text for _, text in read("a.txt", text)]
    assert max(map(len, texts)) <= 900
    assert "".join("".join(texts).split()) == "".join(text.split())


def test_abbreviations_do_not_end_a_sentence():
    (passage,) = passages("a.txt", "Ask Dr. Rao or the U.S. Team. She said “yes.” Good.")
    assert passage.sentences == ["Ask Dr. Rao or the U.S. Team.", "She said “yes.”", "Good."]


def test_a_docx_table_keeps_tracked_insertions_and_inner_tables():
    document = docx.Document()
    cell = document.add_table(1, 1).cell(0, 0)
    paragraph = cell.paragraphs[0]
    paragraph.add_run("Overtime is ")
    paragraph._p.append(insertion := OxmlElement("w:ins"))
    insertion.append(paragraph.add_run("not ")._r)
    paragraph.add_run("paid,")
    cell.add_table(1, 1).cell(0, 0).text = "except at night."
    assert read("pay.docx", saved(document)) == [("Pay", "• Overtime is not paid, except at night.")]


def test_a_docx_table_whose_first_row_has_figures_has_no_header():
    document = docx.Document()
    table = document.add_table(2, 2)
    for position, text in enumerate(["Vacation", "25 days", "Sick leave", "10 days"]):
        table.cell(*divmod(position, 2)).text = text
    assert read("a.docx", saved(document))[0][1] == "• Vacation; 25 days\n• Sick leave; 10 days"


def test_docx_is_read_as_it_is_seen():
    document = docx.Document()
    paragraph = document.add_paragraph("You get ")
    paragraph.add_run("30 ").font.strike = True
    paragraph.add_run("or 40 ").font.hidden = True
    paragraph.add_run("25").font.strike = False
    paragraph.add_run("1").font.superscript = True
    paragraph.add_run(" days.")
    paragraph._p.addnext(control := OxmlElement("w:sdt"))
    control.append(content := OxmlElement("w:sdtContent"))
    content.append(document.add_paragraph("Interns do not.")._p)
    assert read("a.docx", saved(document))[0][1] == "You get 25¹ days.\nInterns do not."


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_markup_is_read_as_it_is_seen(name):
    page = (
        'You get <strike>30</strike> <span style="text-decoration: line-through">35</span> '
        '<span style="DISPLAY:none">40</span> 25<sup>1</sup> days from the 1<sup>st</sup>.'
    )
    assert read(name, page)[0][1] == "You get 25¹ days from the 1st."
