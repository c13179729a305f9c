"""Fresh databases for tests: SQLite always, and PostgreSQL if TEST_DATABASE_URL names a server."""

import os
import secrets
from contextlib import asynccontextmanager

import asyncpg
import pytest
from sqlalchemy import make_url

from bot.store.database import Database
from bot.store.store import Store

SERVER = os.environ.get("TEST_DATABASE_URL")
needs_postgres = pytest.mark.skipif(not SERVER, reason="TEST_DATABASE_URL is not set")
KINDS = ["sqlite", pytest.param("postgresql", marks=needs_postgres)]


async def on_server(sql):
    connection = await asyncpg.connect(SERVER)
    try:
        await connection.execute(sql)
    finally:
        await connection.close()


@asynccontextmanager
async def fresh(kind, folder=None):
    """The URL of an empty database, under a name that no other test has."""
    name = f"deathcup_test_{secrets.token_hex(8)}"
    if kind == "sqlite":
        yield f"sqlite:///{folder / name}.db"
        return
    await on_server(f"CREATE DATABASE {name}")
    try:
        yield make_url(SERVER).set(database=name).render_as_string(hide_password=False)
    finally:
        await on_server(f"DROP DATABASE {name} WITH (FORCE)")


@asynccontextmanager
async def opened(url):
    database = Database(url)
    try:
        yield Store(database)
    finally:
        await database.close()
