"""The files of a survey."""

import csv
import glob
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from tilewright import files
from tilewright.api import formats, saving
from tilewright.errors import InputError
from tilewright.log import log
from tilewright.surveys import pictures
from tilewright.surveys.conditions import Rank
from tilewright.surveys.job import SEED_MARK, Job
from tilewright.surveys.report import Row, Survey

SEPARATORS = {".csv": ",", ".tsv": "\t"}
PICTURES = (".png",)
DEFAULT_MAP_NAME = f"{SEED_MARK}.twmap"
STORE_SUFFIX = ".part"


class Outputs(NamedTuple):
    table: Path | None
    sheet: Path | None
    histograms: Path | None
    maps: Path | None  # its name has SEED_MARK

    @classmethod
    def check(cls, *locations: files.FilePath | None) -> "Outputs":
        """From paths in the order of the fields. Bad ones are refused before any work is done."""
        table, sheet, histograms, maps = (
            None if location is None else files.as_path(location) for location in locations
        )
        for path, what, extensions in (
            (table, "table", SEPARATORS),
            (sheet, "contact sheet", PICTURES),
            (histograms, "picture of histograms", PICTURES),
        ):
            if path is not None and path.suffix.lower() not in extensions:
                raise InputError(f"{path}: a survey's {what} is a {' or '.join(extensions)} file.")
        if sheet is not None and sheet == histograms:
            raise InputError(f"{sheet} cannot hold both pictures. Give each its own name.")
        outputs = cls(table, sheet, histograms, maps and _map_pattern(maps))
        saving.check_outputs(outputs.reports, {})
        return outputs

    @property
    def reports(self) -> list[Path]:
        return [path for path in (self.table, self.sheet, self.histograms) if path is not None]

    @property
    def store(self) -> Path | None:
        """It lies beside the first output until the survey is done."""
        if self.reports:
            return self.reports[0].with_name(self.reports[0].name + STORE_SUFFIX)
        return self.maps and self.maps.with_name(f"survey{STORE_SUFFIX}")

    def warn_of_earlier_maps(self) -> None:
        if self.maps is not None:
            folder, pattern = self.maps.parent, glob.escape(self.maps.name)
            if earlier := next(folder.glob(pattern.replace(SEED_MARK, "[0-9]*")), None):
                log.warning(
                    "Maps such as %s are there already. They stay, even if this survey does not "
                    "keep their seeds.",
                    earlier,
                )

    def write(self, survey: Survey, job: Job, ranks: Sequence[Rank], rows: Iterable[Row]) -> None:
        """Every report, or none."""
        with files.drafts_for(self.reports) as drafts:
            for path, draft in zip(self.reports, drafts, strict=True):
                with files.writing(path), files.synced(draft) as file:
                    if path == self.table:
                        _write_table(file, job, rows, SEPARATORS[path.suffix.lower()])
                    elif path == self.sheet:
                        pictures.contact_sheet(survey, job, ranks).save(file, "PNG")
                    else:
                        pictures.histogram_sheet(survey, job).save(file, "PNG")


def _map_pattern(path: Path) -> Path:
    if SEED_MARK in str(path.parent) or (SEED_MARK not in path.name and path.suffix):
        raise InputError(
            f"{path}: for the maps, name a folder, or a file with {SEED_MARK} in its own name, as "
            f"in maps/{SEED_MARK}.png."
        )
    pattern = path if SEED_MARK in path.name else path / DEFAULT_MAP_NAME
    with files.naming(pattern):
        if formats.writer_of(pattern).animates:
            raise InputError("This format holds no map by itself. Choose another.")
    return pattern


def _write_table(file: IO[bytes], job: Job, rows: Iterable[Row], separator: str) -> None:
    text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
    columns = ["seed", *job.measures, "error"]
    writer = csv.DictWriter(text, columns, delimiter=separator, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    text.detach()
