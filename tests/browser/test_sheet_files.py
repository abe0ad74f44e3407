import shapely
from playwright.sync_api import expect

import kit

SHEET = (
    "Our table\nName;Kind;x (cm);y (cm);Width (cm);Depth (cm)\n=1+1;hill;150;60,5;30;20\n<b>Côte</b>;wood;40;40;20;{}\n"
)


def test_a_sheet_goes_up_and_a_workbook_comes_down(lab):
    lab.write("sheets.ipynb", "from kit.games import flames_of_war\nflames_of_war.designer()")
    desk = lab.open("sheets.ipynb")
    desk.press("File")

    def upload(depth):
        with lab.page.expect_file_chooser() as chooser:
            desk.button("Upload").click()
        chooser.value.set_files(
            {"name": "ours.csv", "mimeType": "text/csv", "buffer": SHEET.format(depth).encode("cp1252")}
        )

    upload("<i>deep</i>")
    expect(desk.tray).to_contain_text("ours.csv, row 4, column depth, '<i>deep</i>'")
    upload(10)
    expect(desk.panel).to_contain_text("ours.csv has 2 pieces")
    desk.press("Open this table")
    expect(desk.tray).to_contain_text("180 × 120 cm")
    desk.press("File")
    with lab.page.expect_download() as download:
        desk.panel.get_by_role("button", name="Excel").last.click()
    assert download.value.suggested_filename == "My game terrain.xlsx"
    assert kit.read_terrain(download.value.path(), "cm") == [
        kit.Piece("=1+1", "hill", shapely.box(135, 50.5, 165, 70.5)),
        kit.Piece("<b>Côte</b>", "wood", shapely.box(30, 35, 50, 45)),
    ]
