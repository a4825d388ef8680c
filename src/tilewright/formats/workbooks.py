"""Excel and OpenDocument workbooks. Results go back into a copy of the user's own."""

from typing import IO

from tilewright.board import Attachment
from tilewright.drawing import Scene
from tilewright.formats import archives
from tilewright.formats.drawn.workbook import read_workbook
from tilewright.formats.format import Reading, ReadOptions, WriteOptions
from tilewright.formats.ods import CONTENT
from tilewright.formats.ods import reader as ods_reader
from tilewright.formats.ods import writer as ods_writer
from tilewright.formats.tables.book import original_of, tables_for
from tilewright.formats.xlsx import reader as xlsx_reader
from tilewright.formats.xlsx import writer as xlsx_writer
from tilewright.formats.xlsx.package import Package


def read(content: bytes, options: ReadOptions) -> Reading:
    with archives.opened(content) as archive:
        if CONTENT in archive.namelist():
            pages, kind = ods_reader.read_pages(archive), ".ods"
        else:
            package = Package(archive)
            pages, kind = xlsx_reader.read_pages(package), package.extension()
    reading = read_workbook(pages, options).noting(content=content, kind=kind)
    name = "ods" if kind == ".ods" else "xlsx"
    reading.board.attachments[name] = Attachment(name, options.name, {options.name: content})
    return reading


def write_xlsx(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    original = original_of(scene, ".xlsx")
    with archives.copied(original or archives.archive_of(xlsx_writer.EMPTY_PARTS)) as archive:
        package = Package(archive)
        taken = xlsx_writer.sheet_names(package) if original else None
        tables = tables_for(scene, taken, is_live=options.live)
        xlsx_writer.add_tables(package, tables, file, calculates=options.live)
    return _losses(scene, is_copy=bool(original))


def write_ods(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    original = original_of(scene, ".ods")
    with archives.copied(original or archives.archive_of(ods_writer.EMPTY_PARTS)) as archive:
        taken = ods_writer.table_names(archive) if original else None
        ods_writer.add_tables(archive, tables_for(scene, taken, is_live=False), file)
    return _losses(scene, is_copy=bool(original))


def _losses(scene: Scene, *, is_copy: bool) -> list[str]:
    source, lost = scene.board.source, ["the sight"] * (scene.sight is not None)
    if source and source.path and source.sheet and not is_copy and scene.has_search:
        lost.append(f"the sheets of {source.path.name}, and has the map as it was read")
    return lost
