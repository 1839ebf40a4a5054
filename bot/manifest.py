"""The Slack app's manifest."""

from pathlib import Path


def manifest_text() -> str:
    """A wheel carries it inside this package; in a checkout it stands at the top."""
    package = Path(__file__).parent
    path = package / "manifest.yml"
    return (path if path.exists() else package.parent / "manifest.yml").read_text(encoding="utf-8")
