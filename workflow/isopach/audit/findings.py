"""What an audit finds, a line each."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """A failure's text starts with the file at fault. A note is what could not be checked."""

    status: Literal["ok", "note", "FAILED"]
    text: str


def outcome(faults: Iterable[tuple[str, str | None]], success: str) -> list[Finding]:
    """A failure for each (file, fault) that has a fault, or else the success."""
    failures = [Finding("FAILED", f"{path}: {fault}.") for path, fault in faults if fault]
    return failures or [Finding("ok", success)]


def failed(findings: Iterable[Finding]) -> bool:
    return any(finding.status == "FAILED" for finding in findings)
