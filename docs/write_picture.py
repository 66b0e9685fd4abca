"""Photographs the top of the demo's report for the README. `make picture` runs it."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parent / "report.png"
WIDTH = 1100
TIGHTER = """
    nav, .intro { display: none }
    body { padding-top: 1rem }
    section { margin: 0; border: 0 }
"""

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 900}, offline=True)
        page.goto(Path(sys.argv[1]).resolve().as_uri())
        page.add_style_tag(content=TIGHTER)
        last = page.locator(".board tr:not(.unranked)").last.bounding_box()
        top = {"x": 0, "y": 0, "width": WIDTH, "height": last["y"] + last["height"] - 8}
        page.screenshot(path=PICTURE, full_page=True, clip=top)
