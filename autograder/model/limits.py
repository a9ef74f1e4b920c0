"""What one submission may use, and what it may read."""

from dataclasses import dataclass, field

MB = 2**20
# The exit code of a notebook's process that has no memory left.
OUT_OF_MEMORY = 86
# Among the forms of an output, this one marks a figure that was not rendered.
UNDRAWN = "application/x-undrawn"


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 30.0
    memory: int = 2048 * MB
    tasks: int = 128
    file_size: int = 256 * MB
    disk: int = 1024 * MB
    output_lines: int = 1000
    output_characters: int = 100_000
    rich_output: int = 20 * MB

    @property
    def idle_seconds(self) -> float:
        """How long a cell may sleep or block. Time spent waiting for a busy core is not counted."""
        return 4 * self.cell_seconds + 20


@dataclass(frozen=True)
class Setup:
    """All that the warm parent is told. It holds no answer, and nothing of any student's."""

    preload: list[str] = field(default_factory=list)
    is_lesson: bool = False
    confined: bool = True
    fork: bool = True
    # The id of another user for student code to run as. Confinement then does without Landlock.
    user: int | None = None
    hidden: list[str] = field(default_factory=list)
    readable: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    limits: Limits = Limits()
