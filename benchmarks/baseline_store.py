"""The baseline's storage: SQLAlchemy's ORM with its default pool, on SQLite with durable commits.

It is left untuned on purpose. Writers meet at SQLite's lock and wait out its busy timeout.
"""

from sqlalchemy import JSON, BigInteger, event
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

_COMBATANT = {"name": "A combatant", "hp": 10, "notes": "x" * 355}  # 400 bytes as JSON
_EVENT = {"kind": "attack", "text": "x" * 995}  # 1 KB


class Base(DeclarativeBase):
    pass


class Table(Base):
    __tablename__ = "tables"

    channel_id: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    state: Mapped[dict] = mapped_column(JSON)


class Event(Base):
    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(BigInteger)
    body: Mapped[dict] = mapped_column(JSON)


class Store:
    def __init__(self, path):
        self._path = path
        self._engine = create_async_engine(f"sqlite+aiosqlite:///{path}")
        self._sessions = async_sessionmaker(self._engine)
        event.listen(self._engine.sync_engine, "connect", _make_durable)

    async def __aenter__(self):
        self._path.parent.mkdir(parents=True, exist_ok=True)
        async with self._engine.begin() as connection:
            await connection.run_sync(Base.metadata.create_all)
        return self

    async def __aexit__(self, *exception):
        await self._engine.dispose()

    async def record_action(self, channel_id):
        """In one transaction, read and rewrite a 4 KB row and insert a 1 KB one."""
        async with self._sessions.begin() as session:
            table = await session.get(Table, channel_id)
            if table is None:
                state = {"turn": 0, "combatants": [_COMBATANT] * 10}
                table = Table(channel_id=channel_id, state=state)
                session.add(table)
            table.state = table.state | {"turn": table.state["turn"] + 1}
            session.add(Event(channel_id=channel_id, body=_EVENT))


def _make_durable(connection, record):
    cursor = connection.cursor()
    cursor.execute("PRAGMA journal_mode=WAL")
    cursor.execute("PRAGMA synchronous=FULL")
    cursor.close()
