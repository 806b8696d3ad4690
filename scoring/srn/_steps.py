"""A scheme as *steps*: for each line, how far above it the last line of its group is, or 0. `abab` is 0 0 2 2."""

from collections.abc import Sequence

Steps = tuple[int, ...]


def to_steps(groups: Sequence[int]) -> Steps:
    last: dict[int, int] = {}
    steps = []
    for line, group in enumerate(groups):
        steps.append(line - last.get(group, line))
        last[group] = line
    return tuple(steps)


def to_groups(steps: Sequence[int]) -> list[int]:
    groups: list[int] = []
    for line, step in enumerate(steps):
        groups.append(groups[-step] if step else line)
    return groups
