"""Teachers write their own questions, and a participant can be removed."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = None


def upgrade() -> None:
    op.add_column("class_rooms", sa.Column("removed", sa.Integer, nullable=False, server_default="0"))
    op.add_column("class_rooms", sa.Column("finished", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "class_questions",
        sa.Column(
            "code", sa.String(16), sa.ForeignKey("class_rooms.code", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("name", sa.String(200), primary_key=True),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("scene", sa.Text),
        sa.Column("figure_of", sa.String(200)),
    )
