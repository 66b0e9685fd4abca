"""The colours of the page and its charts. They follow Okabe and Ito, for colour-blind eyes."""

from typing import NamedTuple


class Colour(NamedTuple):
    light: str
    dark: str


COLOURS = {
    "paper": Colour("#ffffff", "#15191e"),
    "panel": Colour("#f4f6f8", "#1f252c"),
    "line": Colour("#dce1e6", "#353e48"),
    "grey": Colour("#8c96a1", "#7d8894"),
    "muted": Colour("#56616d", "#a5b0bc"),
    "ink": Colour("#19212a", "#e8ecf0"),
    "blue": Colour("#0072b2", "#56b4e9"),
    "red": Colour("#c24f00", "#f58a45"),
    "green": Colour("#009e73", "#2fc79c"),
    "amber": Colour("#e69f00", "#f0d442"),
    "pink": Colour("#cc79a7", "#dd94bd"),
}


def colour(name: str) -> str:
    """A CSS variable, so that one drawing follows the page into light, dark and print."""
    return f"var(--{name})"


def in_light_colours(svg: str) -> str:
    """For a file, which has no page around it to say what the variables are."""
    for name, shades in COLOURS.items():
        svg = svg.replace(f'="{colour(name)}"', f'="{shades.light}"')
    return svg
