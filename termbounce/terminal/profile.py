"""What the environment says about the terminal and the way to it."""

import locale
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from rich.console import Console

from termbounce.render.pens import ColorDepth

STDIN, STDOUT, STDERR = 0, 1, 2
TRUECOLOR_TERMS = ("direct", "truecolor", "alacritty", "foot", "ghostty", "kitty", "wezterm")
MONOCHROME_TERMS = ("vt1", "vt2", "vt3")
CONSOLE_TERMS = ("linux", "cons25", "wsvt")  # with fonts of 256 or 512 glyphs, and no braille


@dataclass(frozen=True)
class Profile:
    depth: ColorDepth
    glyphs: str
    has_unicode: bool
    erases_in_color: bool
    is_remote: bool
    is_multiplexed: bool  # tmux and screen answer probes themselves, ahead of the link
    is_recorded: bool  # probes in a recording would be answered again by whoever plays it

    @classmethod
    def detect(cls, environ: Mapping[str, str] = os.environ) -> "Profile":
        term = environ.get("TERM", "").lower()
        has_unicode = _has_unicode(environ)
        if not has_unicode or term.startswith(MONOCHROME_TERMS):
            glyphs = "ascii"
        else:
            glyphs = "blocks" if term.startswith(CONSOLE_TERMS) else "braille"
        return cls(
            depth=_color_depth(term, environ),
            glyphs=glyphs,
            has_unicode=has_unicode,
            erases_in_color=not (term.startswith("vt") or _is_gnu_screen(term, environ)),
            is_remote=_any_set(environ, "SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"),
            is_multiplexed=_any_set(environ, "TMUX", "STY", "ZELLIJ"),
            is_recorded=_any_set(environ, "ASCIINEMA_REC", "ASCIINEMA_SESSION"),
        )


def rich_console(*, stderr: bool = False) -> Console:
    """For Rich's tables and bars, in no more colours than the terminal has."""
    console = Console(stderr=stderr, highlight=False)
    if console.color_system == "truecolor" and Profile.detect().depth is not ColorDepth.TRUECOLOR:
        return Console(stderr=stderr, highlight=False, color_system="256")
    return console


def unusable_reason() -> str | None:
    """Why the app cannot run on this process's terminal, and what to do, or None if it can."""
    if not os.isatty(STDIN):
        cause = "its input is not a terminal"
    elif not os.isatty(STDOUT):
        cause = "its output is not a terminal"
    elif os.environ.get("TERM", "").lower() == "dumb":
        cause = "TERM=dumb says that this terminal cannot move its cursor"
    else:
        return None
    return (
        f"termbounce cannot draw here: {cause}.\n"
        "Over SSH, ask for a terminal with `ssh -t`. "
        "For numbers and no screen, use `termbounce run SCENE`."
    )


def _color_depth(term: str, environ: Mapping[str, str]) -> ColorDepth:
    if environ.get("NO_COLOR") or term.startswith(MONOCHROME_TERMS):
        return ColorDepth.NONE
    if term.startswith(CONSOLE_TERMS):
        return ColorDepth.FOUR_BIT
    says_truecolor = environ.get("COLORTERM", "").lower() in ("truecolor", "24bit")
    if says_truecolor or any(name in term for name in TRUECOLOR_TERMS):
        # screen 4 hands on the outer terminal's claim, but reads such colours as blink and reverse.
        return ColorDepth.EIGHT_BIT if _is_gnu_screen(term, environ) else ColorDepth.TRUECOLOR
    return ColorDepth.EIGHT_BIT if "256" in term else ColorDepth.FOUR_BIT


def _is_gnu_screen(term: str, environ: Mapping[str, str]) -> bool:
    """tmux may call itself screen too. Where one runs in the other, the plainer is the safer."""
    return _any_set(environ, "STY") or (term.startswith("screen") and not _any_set(environ, "TMUX"))


def _has_unicode(environ: Mapping[str, str]) -> bool:
    """False only if a locale is named and is not UTF-8: logins and containers often name none."""
    character_type = environ.get("LC_CTYPE")
    if sys.flags.utf8_mode and character_type == "C.UTF-8":
        character_type = None  # Python sets this itself when it starts in the C locale
    name = environ.get("LC_ALL") or character_type or environ.get("LANG")
    return not name or _codeset(name).lower().replace("-", "").startswith("utf8")


def _codeset(name: str) -> str:
    """By name, because Python replaces a locale in force that is C or is not installed."""
    in_force = locale.setlocale(locale.LC_CTYPE)
    try:
        locale.setlocale(locale.LC_CTYPE, name)
        return locale.getencoding()
    except (locale.Error, UnicodeError):  # ssh passes on the client's, which a server may lack
        return name.partition(".")[2] or "UTF-8"
    finally:
        locale.setlocale(locale.LC_CTYPE, in_force)


def _any_set(environ: Mapping[str, str], *names: str) -> bool:
    return any(environ.get(name) for name in names)
