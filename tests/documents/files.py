"""Small reports in the binary formats, and plain views of what a reader made of them."""

import io
import re
import zipfile
from typing import NamedTuple

from metricaudit.core.source import Source
from metricaudit.documents.model import Heading, Paragraph, Table, texts_of
from metricaudit.documents.read import read_document

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "typewriter": "Courier"}


def read(project, name, content, root=None):
    return read_document(Source.at(project.write(name, content), root))


def prose(document):
    return [block.text.value for block in document.blocks if isinstance(block, Paragraph)]


def headings(document):
    return [(b.level, b.text.value) for b in document.blocks if isinstance(b, Heading)]


def tables(document):
    return [block for block in document.blocks if isinstance(block, Table)]


def cells(document):
    """The one table's cells as strings."""
    (table,) = tables(document)
    return [[cell.value for cell in row] for row in table.rows]


def places(document, number):
    """The location of every occurrence of a number."""
    return [
        text.locate(*found.span())
        for block in document.blocks
        for text in texts_of(block)
        for found in re.finditer(re.escape(number), text.value)
    ]


def spans(document, number):
    return [(at.line, at.column, at.end_column) for at in places(document, number)]


class At(NamedTuple):
    """Text on a PDF page, placed in points from the top left corner."""

    x: float
    y: float
    text: str
    size: float = 10
    font: str = "plain"

    def __str__(self):
        escaped = re.sub(r"([()\\])", r"\\\1", self.text)
        return f"BT /{self.font} {self.size} Tf {self.x} {792 - self.y} Td ({escaped}) Tj ET"


def row(y, *texts, left=72, step=90):
    return [At(left + step * index, y, text) for index, text in enumerate(texts) if text]


def lines(*texts, x=72, y=100, **style):
    return [At(x, y + 12 * index, text, **style) for index, text in enumerate(texts)]


def picture(y, height=100):
    place = f"300 0 0 {height} 72 {792 - y - height} cm"
    return f"q {place} BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"


def pdf(*pages, form=(), trailer=""):
    """Each page is a list of things to draw, in order. `/Form Do` draws `form`."""

    def stream(drawn, keys=""):
        content = "\n".join(map(str, drawn))
        return f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream"

    font = "<< /Type /Font /Subtype /Type1 /Encoding /WinAnsiEncoding /BaseFont /{} >>"
    fonts = " ".join(f"/{name} {font.format(base)}" for name, base in FONTS.items())
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>",
        f"<< /Font << {fonts} >> /XObject << /Form 4 0 R >> >>",
        stream(form, "/Subtype /Form /BBox [0 0 612 792] /Resources 3 0 R"),
    ]
    for drawn in pages:
        page = f"<< /Type /Page /Parent 2 0 R /Resources 3 0 R /Contents {len(objects) + 2} 0 R >>"
        objects += [page, stream(drawn)]
    parts, entries, size = ["%PDF-1.4\n"], [], 9
    for number, content in enumerate(objects, 1):
        entries.append(f"{size:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{content}\nendobj\n")
        size += len(parts[-1])
    count = len(objects) + 1
    parts += [f"xref\n0 {count}\n0000000000 65535 f \n", *entries]
    parts.append(f"trailer\n<< /Size {count} /Root 1 0 R {trailer} >>\nstartxref\n{size}\n%%EOF\n")
    return "".join(parts).encode("cp1252")


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


OFFICE = "http://schemas.openxmlformats.org"
RELATIONS = f"{OFFICE}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:m="{OFFICE}/officeDocument/2006/math" '
    f'xmlns:mc="{OFFICE}/markup-compatibility/2006" xmlns:a="{OFFICE}/drawingml/2006/main" '
    f'xmlns:pic="{OFFICE}/drawingml/2006/picture" xmlns:c="{OFFICE}/drawingml/2006/chart"'
)


def word(body, **others):
    """A Word file from the XML of its body and of other parts, such as `styles`."""
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml"

    def relations(targets):
        links = "".join(
            f'<Relationship Id="{name}" Type="{RELATIONS}/{name}" Target="{target}"/>'
            for name, target in targets.items()
        )
        return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{links}</Relationships>'

    parts = {"document": f"<w:body>{body}</w:body>", "styles": "", **others}
    types = "".join(
        f'<Override PartName="/word/{name}.xml" '
        f'ContentType="{kind}.{name.replace("document", "document.main")}+xml"/>'
        for name in parts
    )
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types">'
            f"{types}</Types>",
            "_rels/.rels": relations({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": relations({n: f"{n}.xml" for n in list(parts)[1:]}),
            **{
                f"word/{name}.xml": f"<w:{name} {NAMESPACES}>{xml}</w:{name}>"
                for name, xml in parts.items()
            },
        }
    )


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts, style=None):
    settings = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{settings}{''.join(p if p.startswith('<') else run(p) for p in parts)}</w:p>"


def cell(content, settings=""):
    content = content if content.startswith("<") else paragraph(content)
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{content}</w:tc>"


def word_table(*rows):
    typed = ("".join(c if c.startswith("<w:tc>") else cell(c) for c in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in typed)}</w:tbl>"
