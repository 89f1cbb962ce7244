"""Batches by token budget."""

from collections.abc import Callable, Iterable, Iterator


def batch_by_size[T](
    items: Iterable[T], size: Callable[[T], int], *, budget: int, max_items: int | None = None
) -> Iterator[list[T]]:
    """Group items in order, ending a batch as soon as their sizes reach the budget."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= budget or len(batch) == max_items:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def fill_batches(sizes: Iterable[int], room: int) -> Iterator[list[int]]:
    """Group sizes in order, ending a batch before it would overflow."""
    batch: list[int] = []
    total = 0
    for size in sizes:
        if batch and total + size > room:
            yield batch
            batch, total = [], 0
        batch.append(size)
        total += size
    if batch:
        yield batch
