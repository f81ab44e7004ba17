import subprocess

import pytest

from termbounce.render.pens import ColorDepth
from termbounce.terminal.profile import Profile


@pytest.mark.parametrize(
    ("environment", "depth", "glyphs"),
    [
        ("TERM=xterm-256color LANG=en_GB.UTF-8", "256", "braille"),
        ("TERM=xterm-256color COLORTERM=truecolor LANG=ja_JP.utf8", "truecolor", "braille"),
        ("TERM=xterm-kitty", "truecolor", "braille"),
        ("TERM=xterm", "16", "braille"),
        ("TERM=linux COLORTERM=truecolor LANG=C.UTF-8", "16", "blocks"),
        ("TERM=linux LANG=C", "16", "ascii"),
        ("TERM=vt100 LANG=C.UTF-8", "none", "ascii"),
        ("TERM=tmux-256color NO_COLOR=1", "none", "braille"),
        ("TERM=tmux-256color NO_COLOR=", "256", "braille"),
        ("TERM=xterm LANG=de_DE.ISO-8859-1", "16", "ascii"),
        ("TERM=xterm LANG=en_US.UTF-8 LC_ALL=POSIX", "16", "ascii"),
        ("TERM=xterm LANG=C LC_CTYPE=UTF-8", "16", "braille"),
        ("TERM=xterm LANG=en_IN", "16", "braille"),
        ("TERM=screen.xterm-256color COLORTERM=truecolor STY=1.pts-0", "256", "braille"),
        ("TERM=xterm-256color COLORTERM=truecolor STY=1.pts-0", "256", "braille"),
        ("TERM=screen-256color COLORTERM=truecolor TMUX=default", "truecolor", "braille"),
    ],
)
def test_colours_and_glyphs_follow_the_terminal_and_the_locale(environment, depth, glyphs):
    profile = Profile.detect(dict(pair.split("=") for pair in environment.split()))
    assert (profile.depth, profile.glyphs) == (ColorDepth(depth), glyphs)


@pytest.mark.parametrize(
    ("name", "codeset", "glyphs"), [("xx_IN", "UTF-8", "braille"), ("xx_US", "ISO-8859-1", "ascii")]
)
def test_the_c_library_says_what_a_bare_locale_means(tmp_path, monkeypatch, name, codeset, glyphs):
    define = f"localedef --force -i POSIX -f {codeset} ./{name}"
    subprocess.run(define, shell=True, cwd=tmp_path, capture_output=True, check=False)
    if not (tmp_path / name / "LC_CTYPE").exists():
        pytest.skip("needs glibc's localedef and its sources")
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    assert Profile.detect({"TERM": "xterm", "LANG": name}).glyphs == glyphs
