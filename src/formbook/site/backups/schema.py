"""The tables of one release, known by the migrations that made them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field


@dataclass(frozen=True)
class Table:
    name: str
    fields: list["Field[Any, Any]"]
    # The column whose ids the database hands out, if there is one.
    serial: str | None

    @property
    def quoted(self) -> str:
        return f'"{self.name}"'

    @property
    def columns(self) -> list[str]:
        return [f'"{field.column}"' for field in self.fields]


@dataclass(frozen=True)
class Schema:
    # Each migration is given by its app and its name.
    migrations: frozenset[tuple[str, str]]

    @classmethod
    def of_database(cls) -> Self:
        return cls(frozenset(MigrationRecorder(connection).applied_migrations()))

    @classmethod
    def latest(cls) -> Self:
        return cls(frozenset(MigrationLoader(None).graph.nodes))

    @cached_property
    def _loader(self) -> MigrationLoader:
        return MigrationLoader(None)

    @property
    def is_newer(self) -> bool:
        return bool(self.migrations - set(self._loader.graph.nodes))

    @property
    def is_older(self) -> bool:
        return bool(set(self._loader.graph.nodes) - self.migrations)

    @cached_property
    def tables(self) -> list[Table]:
        """Every app's tables as they then were. Writers lock the counter first, so it leads."""
        apps = self._loader.project_state(sorted(self.migrations)).apps
        metas = (model._meta for model in apps.get_models(include_auto_created=True))
        tables = [
            Table(
                meta.db_table,
                list(meta.local_concrete_fields),
                meta.auto_field.column if meta.auto_field else None,
            )
            for meta in metas
            if meta.managed and not meta.proxy
        ]
        return sorted(tables, key=lambda table: (table.name != "ledger_counter", table.name))

    def apply(self) -> None:
        """Run those of these migrations that the database hasn't had."""

        def settle(event: str, *_: object) -> None:
            # PostgreSQL alters no table whose checks are still put off to the transaction's end.
            if event == "apply_success":
                connection.check_constraints()

        executor = MigrationExecutor(connection, settle)
        to_come = executor.migration_plan(executor.loader.graph.leaf_nodes())
        plan = [step for step in to_come if (step[0].app_label, step[0].name) in self.migrations]
        executor.migrate(None, plan)
