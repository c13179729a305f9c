"""Settings come from the environment or a `.env` file."""

from pathlib import Path
from typing import Annotated, Self
from urllib.parse import quote

from pydantic import SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class CannotStart(Exception):
    """The message tells the host in one line what is wrong, and what to do about it."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_file=".env", env_ignore_empty=True, extra="ignore")

    discord_token: SecretStr | None = None
    deathcup_data_dir: Path = Path("data")
    deathcup_backup_dir: Path | None = None
    database_url: SecretStr | None = None
    deathcup_seal_key: SecretStr | None = None
    deathcup_abandon_lost_cups: bool = False
    shard_count: int | None = None
    shard_ids: Annotated[list[int] | None, NoDecode] = None
    discord_api_url: str | None = None
    discord_gateway_url: str | None = None

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.strip("[] ").replace(",", " ").split() if isinstance(value, str) else value

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.shard_count is not None and self.shard_count < 1:
            raise ValueError("SHARD_COUNT must be at least 1")
        if self.shard_ids and not set(self.shard_ids) <= set(range(self.shard_count or 0)):
            raise ValueError("SHARD_IDS needs a SHARD_COUNT above the highest id")
        return self

    @property
    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return sqlite_url(self.deathcup_data_dir / "deathcup.db")


def sqlite_url(file: Path) -> str:
    return f"sqlite:///{quote(str(file))}"
