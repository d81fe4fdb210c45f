"""Long sums are done a slice at a time, so that keys are answered in between."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")
Sliced = Generator[None, None, T]  # Yields after each slice, and is cancelled by being dropped.
