"""`sameas resolve` is one command to a user, with other options for each kind of source."""

from pathlib import Path
from typing import Any

from typer import TyperException
from typer.core import TyperGroup

from sameas.cli.output import without_passwords

_FLAGS = (
    *("--json", "--no-store", "--dry-run", "--apply", "--all", "--allow-removals"),
    *("--prepare", "--print-sql", "--restore"),
)


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except TyperException as error:
            error.message = without_passwords(error.message)
            raise

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[:1] == ["resolve"] and (kind := _kind_of_source(args[1:])):
            return "resolve", self.commands[f"resolve-{kind}"], args[1:]
        return super().resolve_command(ctx, args)


def _kind_of_source(args: list[str]) -> str | None:
    values = (
        arg
        for before, arg in zip(["--json", *args], args, strict=False)
        if not arg.startswith("-") and (before in _FLAGS or "=" in before or before[0] != "-")
    )
    source = next(values, "")
    scheme, is_url, _ = source.partition("://")
    if is_url:
        return "postgres" if scheme.startswith("postgres") else "neo4j"
    if source and (Path(source).is_dir() or source.lower().endswith(".graphml")):
        return "graph"
    return None
