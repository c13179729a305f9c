from tests.service.conftest import database, site, store, url

__all__ = ["database", "site", "store", "url"]
