"""The dark and the light theme. Like the picture's, their colours exist in 256-colour terminals."""

from textual.theme import Theme

from termbounce.render.palette import DARK, LIGHT, Palette, hex_of


def red(palette: Palette) -> int:
    return palette.balls[0]


def blue(palette: Palette) -> int:
    return palette.balls[1]


def amber(palette: Palette) -> int:
    return palette.balls[2]


def green(palette: Palette) -> int:
    return palette.balls[3]


def _theme(name: str, palette: Palette, background: str, surface: str, panel: str) -> Theme:
    return Theme(
        name=f"termbounce-{name}",
        dark=palette is DARK,
        foreground=hex_of(palette.text),
        primary=hex_of(blue(palette)),
        accent=hex_of(blue(palette)),
        success=hex_of(green(palette)),
        warning=hex_of(amber(palette)),
        error=hex_of(red(palette)),
        background=background,
        surface=surface,
        panel=panel,
        variables={
            "block-cursor-foreground": background,
            "block-cursor-blurred-foreground": background,
            "block-cursor-blurred-background": hex_of(blue(palette)),
        },
    )


DARK_THEME = _theme("dark", DARK, background="#121212", surface="#1c1c1c", panel="#303030")
LIGHT_THEME = _theme("light", LIGHT, background="#ffffff", surface="#eeeeee", panel="#dadada")
