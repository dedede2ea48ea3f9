"""The paths of the bundled fonts, icons and examples."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent

# The directory is inside the package in a wheel or a bundle, and its sibling in a checkout.
RESOURCE_DIRECTORY = (
    _PACKAGE_DIRECTORY if (_PACKAGE_DIRECTORY / "resources").is_dir() else _PACKAGE_DIRECTORY.parent
) / "resources"
THIRD_PARTY_NOTICES_PATH = RESOURCE_DIRECTORY / "THIRD-PARTY-NOTICES.txt"  # exists only in a bundle
