"""The store's format. A revision is the number that its file's name starts with."""

from pathlib import Path

from sqlalchemy import Connection

_FOLDER = Path(__file__).parent
REVISIONS = sorted(path.name[:4] for path in _FOLDER.glob("versions/[0-9]*.py"))


def upgrade(connection: Connection) -> None:
    """Bring the store to the newest revision, within the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
