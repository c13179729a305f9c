"""These are the reads and writes of the death rules that servers have saved."""

from sqlalchemy import delete, select

from bot.store.database import Database
from bot.store.schema import death_rules


class DeathRuleStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of_server(self, guild: int) -> list[tuple[str, bytes, int]]:
        """Return the name, the JSON and the author of each of a server's rules."""
        found = select(death_rules).where(death_rules.c.guild == guild).order_by(death_rules.c.key)
        return [(row.name, row.rule, row.author) for row in await self._database.read(found)]

    async def save(
        self, guild: int, key: str, name: str, rule: bytes, author: int, *, without_bot: bool
    ) -> None:
        row = {"guild": guild, "key": key, "name": name, "rule": rule, "author": author}
        row |= {"left_at": None, "without_bot": without_bot}
        await self._database.execute(self._database.upsert(death_rules).values(row))

    async def delete(self, guild: int, key: str) -> None:
        one = (death_rules.c.guild == guild) & (death_rules.c.key == key)
        await self._database.execute(delete(death_rules).where(one))

    async def erase_server(self, guild: int) -> None:
        await self._database.execute(delete(death_rules).where(death_rules.c.guild == guild))

    async def erase_author(self, author: int, guild: int | None) -> None:
        """Delete the rules that a person saved in one server, or with None in every server."""
        where = [death_rules.c.guild == guild] if guild else []
        await self._database.execute(
            delete(death_rules).where(death_rules.c.author == author, *where)
        )
