"""`termbounce scenes`: the demos, one a line."""

from termbounce.commands.output import write_line
from termbounce.scene.demos import demos


def scenes() -> int:
    found = demos()
    width = max(len(demo.name) for demo in found)
    for demo in found:
        write_line(f"{demo.name:<{width}}  {demo.description}")
    return 0
