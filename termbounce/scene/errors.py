"""The error that bad input raises."""


class SceneError(ValueError):
    """A scene, or a change to a running one, that cannot be accepted."""

    def __init__(self, problem: str, *, place: str = "", cure: str = "", source: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.place = place
        self.cure = cure
        self.source = source

    def __str__(self) -> str:
        message = ": ".join(part for part in (self.source, self.place, self.problem) if part)
        return f"{message}. {self.cure}" if self.cure else message
