"""Small PDFs, built from lines of text."""

from dataclasses import dataclass

BOLD, MONO = "Helvetica-Bold", "Courier"
FONTS = ("Helvetica", BOLD, MONO)
# In place of a line: an image that covers the page, as in a scan.
SCAN = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
_HEIGHT = 792
_ENCRYPTION = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"


@dataclass
class Text:
    """A line. `y` counts from the top of the page; without it, the line comes under the one before."""

    text: str
    size: float = 10
    font: str = "Helvetica"
    x: float = 72
    y: float | None = None


def cells(rows, xs=(72, 220, 340), top=200):
    """A table's text, row by row."""
    return [
        Text(cell, x=x + 4, y=top + 20 * number)
        for number, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=False)
        if cell
    ]


def grid(rows, xs=(72, 220, 340, 460), top=200, step=20):
    """The rules around that many rows."""
    ys = [_HEIGHT - top + 14 - step * number for number in range(rows + 1)]
    level = [f"{xs[0]} {y} m {xs[-1]} {y} l S" for y in ys]
    return " ".join([*level, *(f"{x} {ys[0]} m {x} {ys[-1]} l S" for x in xs)]).encode()


def pdf(*pages, title=None, outline=(), encrypted=False, annotations="") -> bytes:
    """A page lists strings, `Text` or drawing commands; "" leaves a gap. `outline` holds (text, page index) pairs."""
    first_bookmark = 5 + 2 * len(pages)
    last_bookmark = first_bookmark + len(outline) - 1
    fonts = " ".join(
        f"/{font} << /Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding >>" for font in FONTS
    )
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R /AcroForm << /Fields [] >> >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 {_HEIGHT}] >>",
        f"<< /First {first_bookmark} 0 R /Last {last_bookmark} 0 R >>" if outline else "<< >>",
        f"<< /Title {_string(title)} >>" if title else "<< >>",
    ]
    for page in pages:
        stream = _content(page)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Annots [{annotations}] "
            f"/Resources << /Font << {fonts} >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    for number, (text, page) in enumerate(outline, start=first_bookmark):
        following = f"/Next {number + 1} 0 R" if number < last_bookmark else ""
        objects.append(f"<< /Title {_string(text)} /Parent 3 0 R /Dest [{5 + 2 * page} 0 R /Fit] {following} >>")
    return _file(objects, _ENCRYPTION if encrypted else "")


def _string(text):
    return f"<feff{text.encode('utf-16-be', 'surrogatepass').hex()}>"


def _content(page):
    commands, y = [], 90
    for item in page:
        if isinstance(item, bytes):
            commands.append(item.decode())
            continue
        line = Text(item) if isinstance(item, str) else item
        y = y + 1.2 * line.size if line.y is None else line.y
        text = line.text.encode("cp1252").hex()
        commands.append(f"BT /{line.font} {line.size} Tf {line.x} {_HEIGHT - y:.1f} Td <{text}> Tj ET")
    return "\n".join(commands)


def _file(objects, trailer):
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R /Info 4 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{end}".encode()
