"""The tables. A change to them raises `VERSION` and adds an Alembic script to `migrations`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    false,
)

VERSION = 2

metadata = MetaData()


def _room() -> Column[str]:
    return Column("code", ForeignKey("class_rooms.code", ondelete="CASCADE"), primary_key=True)


versions = Table("class_schema", metadata, Column("version", Integer, nullable=False))

rooms = Table(
    "class_rooms",
    metadata,
    Column("code", String(16), primary_key=True),
    Column("teacher_hash", String(64), nullable=False),
    Column("expires", BigInteger, nullable=False),
    Column("revision", BigInteger, nullable=False, default=1),
    Column("activity", BigInteger, nullable=False, default=1),
    Column("joined", Integer, nullable=False, default=0),
    Column("question", String(200), nullable=False),
    Column("round", Integer, nullable=False, default=1),
    Column("state", String(16), nullable=False, default="open"),
    Column("scene_revision", BigInteger, nullable=False, default=0),
    Column("removed", Integer, nullable=False, server_default="0"),
    Column("finished", Boolean, nullable=False, server_default=false()),
)

# A scene can be large, so it is kept out of the room's row, which is rewritten at every answer.
scenes = Table("class_scenes", metadata, _room(), Column("scene", Text, nullable=False))

questions = Table(
    "class_questions",
    metadata,
    _room(),
    Column("name", String(200), primary_key=True),
    Column("question", Text, nullable=False),
    Column("scene", Text),
    Column("figure_of", String(200)),
)

participants = Table(
    "class_participants",
    metadata,
    _room(),
    Column("token_hash", String(64), primary_key=True),
    Column("number", Integer, nullable=False),
)

answers = Table(
    "class_answers",
    metadata,
    _room(),
    Column("question", String(200), primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("participant", Integer, primary_key=True),
    Column("value", JSON, nullable=False),
)
