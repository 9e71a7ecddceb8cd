"""Where the Snakefile, its profiles, the notebooks and the shipped studies lie."""

from pathlib import Path

PACKAGE = Path(__file__).parent

# A wheel carries them inside the package; a checkout has them at its root.
HOME = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
DEFAULT_STUDY = HOME / "config" / "claudius.yaml"
