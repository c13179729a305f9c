"""These are the versions of Deathcup and its libraries, as they are installed."""

from importlib import metadata


def installed(package: str) -> str:
    """Return a package's version, or "unknown" if it runs without having been installed."""
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "unknown"
