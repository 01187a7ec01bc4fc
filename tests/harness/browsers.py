"""The Chromium that tests drive."""

import os
import shutil


def chromium_path():
    """None leaves it to Playwright. The whole browser takes twice the shell's processor time."""
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return os.environ.get("SHEETROOM_TEST_BROWSER") or found
