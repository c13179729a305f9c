"""The options that hosted databases put in their URLs."""

from types import SimpleNamespace

import pytest
from sqlalchemy import make_url

from bot.settings import CannotStart
from bot.store.database import parse
from bot.store.postgres_url import connect_arguments

HOST = "postgresql://ann@127.0.0.1/deathcup?"


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("ssl=true", {"sslmode": "require"}),
        ("ssl=true&sslmode=verify-ca", {"sslmode": "verify-ca"}),
        ("schema=public&pgbouncer=true", {}),
        ("sslrootcert=system", {"sslmode": "verify-full", "sslrootcert": __file__}),
    ],
)
def test_other_clients_options_are_put_in_libpqs_words(given, read, monkeypatch):
    monkeypatch.setattr("ssl.get_default_verify_paths", lambda: SimpleNamespace(cafile=__file__))
    assert parse(HOST + given).query == read


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("schema=games", "options=-csearch_path=games"),
        ("sslmode=verify-full&sslrootcert=gone.pem", "sslrootcert names gone.pem"),
    ],
)
def test_an_option_that_cannot_work_is_named(given, advice):
    with pytest.raises(CannotStart, match=advice):
        parse(HOST + given)


@pytest.mark.parametrize(
    ("given", "sslmode", "warned"),
    [
        ("sslmode=require&channel_binding=require", "require", True),
        ("channel_binding=require", "require", True),
        ("sslmode=verify-full&channel_binding=require", "verify-full", False),
    ],
)
def test_required_channel_binding_keeps_tls_and_says_what_is_missing(
    given, sslmode, warned, caplog
):
    url = make_url(f"postgresql://ann@127.0.0.1/deathcup?{given}&connect_timeout=15")
    arguments = connect_arguments(url)
    assert (make_url(arguments["dsn"]).query, arguments["timeout"]) == ({"sslmode": sslmode}, 15)
    assert ("verify-full" in caplog.text) == warned
