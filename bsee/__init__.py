"""BSEE Workbench: the site's settings, its command and its embedded server."""

import sys
from pathlib import Path

# `datasets` is also Hugging Face's package name, so a wheel keeps our apps out of sight in bsee/bundled.
# Only a program that imports bsee gets them on its path, and there they must come first.
_package = Path(__file__).resolve().parent
ROOT = _package / "bundled" if (_package / "bundled").is_dir() else _package.parent

if sys.path[:1] != [str(ROOT)]:
    sys.path.insert(0, str(ROOT))
