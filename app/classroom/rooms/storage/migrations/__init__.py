"""Alembic's scripts, one for each version of the tables after the first. A released script never changes.

The version is kept in `class_schema`, not in Alembic's own table, because every release looks for it there.
A script should only add to the tables, since workers of the release before may still be running.
"""

from pathlib import Path

from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

SCRIPTS = ScriptDirectory(Path(__file__).parent)


def upgrade(connection: Connection, version: int) -> None:
    """Run the scripts that come after `version`, within the connection's transaction."""
    with Operations.context(MigrationContext.configure(connection)):
        for script in reversed(list(SCRIPTS.walk_revisions())):
            if int(script.revision) > version:
                script.module.upgrade()
