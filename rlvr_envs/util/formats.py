"""Every stored format has a version, so that an older release refuses what it would misread."""

from rlvr_envs.util.inputs import DataError
from rlvr_envs.util.version import __version__


def require_version(found: object, readable: int, place: object = None) -> int:
    """This release reads every version from 1 to `readable`. A table may hold the number as text."""
    for version in range(1, readable + 1):
        if found in (version, str(version)):
            return version
    where = f"{place}: " if place else ""
    versions = "1" if readable == 1 else f"1 to {readable}"
    raise DataError(f"{where}this release reads format_version {versions}, not {found!r:.40}; upgrade rlvr-envs")


def header(format_version: int) -> dict[str, object]:
    """The first keys of a report."""
    return {"format_version": format_version, "rlvr_version": __version__}
