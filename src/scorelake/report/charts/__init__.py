"""Altair charts, drawn once as SVG at a width that fits both a phone and half a page."""
