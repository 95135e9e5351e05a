"""Imported by the process that is forked: it does once what every run would otherwise load."""

import gc
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy.dialects.postgresql.psycopg  # noqa: F401
from typer.testing import CliRunner

import tests.hardening.forking  # noqa: F401
from sameas.cli import app

with TemporaryDirectory() as folder:
    file = Path(folder, "a.md")
    for text in ("Ida Roe founded Harrowfen Mills.", "Ida Roe left Harrowfen Mills Ltd."):
        file.write_text(text)
        for command in (["ingest", file, "--extractor=rules", "--workers=0"], ["export", folder]):
            CliRunner().invoke(app, [*map(str, command), f"--store={folder}/warm.db"])
gc.freeze()
