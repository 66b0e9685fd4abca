"""Altair charts, drawn once as SVG at a width that fits both a phone and half a page.

Channels are given as objects, such as `alt.X2("end:Q")`. Altair searches its whole schema for each
one that is given as a string.
"""
