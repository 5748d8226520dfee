"""Brings a ledger from format 1 to format 2, inside the caller's transaction."""

from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import sqlalchemy as sql
from alembic.migration import MigrationContext
from alembic.operations import Operations

from ..tables import Ids
from .schema import KIND, business_of

Insert = Callable[[sql.Table, pd.DataFrame], None]

_ALLOW_CHANGES = {
    "sqlite": ["DROP TRIGGER IF EXISTS carre_no_update", "DROP TRIGGER IF EXISTS carre_no_delete"],
    "postgresql": ["DROP TRIGGER IF EXISTS carre_append_only ON carre_outcomes"],
}


def upgrade_from_1(connection: sql.Connection, insert: Insert) -> None:
    """Give rows a business and a person, and make the do-not-contact list into outcomes."""
    op = Operations(MigrationContext.configure(connection))
    for statement in _ALLOW_CHANGES[connection.engine.name]:
        op.execute(statement)
    op.add_column("carre_campaigns", sql.Column("business", sql.Text))
    op.add_column("carre_outcomes", sql.Column("business", sql.Text))
    op.add_column("carre_outcomes", sql.Column("person", sql.Text))
    op.add_column("carre_outcomes", sql.Column("squashed", sql.Boolean))
    op.add_column("carre_outcomes", sql.Column("concern", sql.Text))
    op.add_column("carre_outcomes", sql.Column("asked_to_leave", sql.Boolean))
    op.add_column("carre_assignments", sql.Column("person", sql.Text))
    _fill_businesses(connection)
    for table in ("carre_outcomes", "carre_assignments"):
        _fill_people(op, connection, insert, table)

    op.drop_index("ix_carre_outcomes_at")
    op.drop_index("ix_carre_outcomes_customer_id")
    with op.batch_alter_table("carre_outcomes") as batch:
        for name in ("key", "advisor", "action", "family"):
            batch.alter_column(name, nullable=True)
        for name in ("person", "squashed"):
            batch.alter_column(name, nullable=False)
    with op.batch_alter_table("carre_assignments") as batch:
        batch.alter_column("person", nullable=False)

    op.execute(
        "INSERT INTO carre_outcomes "
        "(at, staff, customer_id, person, outcome, whole_family, squashed) "
        "SELECT at, 'unknown', kept, kept, 'opted_out', false, true FROM "
        "(SELECT at, coalesce(nullif(key, ''), '0') AS kept FROM carre_do_not_contact) AS listed "
        "ORDER BY at, kept"
    )
    op.drop_table("carre_do_not_contact")
    for table, kind in [
        ("carre_outcomes", [*KIND, "at", "person", "undoes", "id"]),
        ("carre_assignments", ["campaign", "arm", "action", "person"]),
    ]:
        op.create_index(f"ix_{table}_person", table, ["person"])
        op.create_index(f"ix_{table}_kind", table, kind)


def _fill_businesses(connection: sql.Connection) -> None:
    advisors = connection.scalars(sql.text("SELECT DISTINCT advisor FROM carre_outcomes")).all()
    update = "UPDATE carre_outcomes SET business = :business, squashed = false WHERE advisor = :of"
    for advisor in advisors:
        connection.execute(sql.text(update), {"business": business_of(advisor), "of": advisor})


def _fill_people(op: Operations, connection: sql.Connection, insert: Insert, table: str) -> None:
    ids = Ids(connection.scalars(sql.text(f"SELECT DISTINCT customer_id FROM {table}")).all())
    keys = op.create_table(
        "carre_keys", sql.Column("id", sql.Text, primary_key=True), sql.Column("person", sql.Text)
    )
    insert(keys, pa.table({"id": ids.spellings, "person": ids.keys}).to_pandas())
    op.execute(
        f"UPDATE {table} SET person = "
        f"(SELECT person FROM carre_keys WHERE carre_keys.id = {table}.customer_id)"
    )
    op.drop_table("carre_keys")
