"""Spreadsheets as GMs bring them."""

from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook

SAMPLES = Path(__file__).parent.parent / "samples"


def sample(name):
    return name, (SAMPLES / name).read_bytes()


def csv(*lines, name="ours.csv"):
    return name, "\n".join(lines).encode()


def xlsx(**sheets):
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return "ours.xlsx", content.getvalue()


def ods(rows_xml):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{each}="{space}:{each}:1.0"' for each in ("office", "table", "text"))
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{space}:manifest:1.0"/>')
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Sheet1">'
            f"{rows_xml}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return "ours.ods", content.getvalue()


def ods_row(*cells):
    texts = (
        f'<table:table-cell office:value-type="string"><text:p>{each}</text:p></table:table-cell>' for each in cells
    )
    return f"<table:table-row>{''.join(texts)}</table:table-row>"


def relationships(rows):
    """A workbook with twenty relationships for each character, and an NPC for every five rows."""
    body = ([f"Hero {row // 20}", f"Icon {row % (rows // 5)}", "positive", 1 + row % 3] for row in range(rows))
    return xlsx(Relationships=[["Character", "NPC", "Type", "Score"], *body])


async def added(gm, file):
    return await gm.press(await gm.views("campaign import", file=file), "Add")
