"""Keeps what was made of the documents that were used last."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from engine import limits

T = TypeVar("T")


class Recent(Generic[T]):
    """`size` counts one's passages. The latest is kept, however large."""

    def __init__(self, size: Callable[[T], int]) -> None:
        self._size, self._lock = size, Lock()
        self._kept = OrderedDict[Hashable, T]()
        self._making: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Whoever asks while it is being made waits for that."""
        with self._lock:
            making = self._making.setdefault(key, Lock())
        with making:
            with self._lock:
                if key in self._kept:
                    self._kept.move_to_end(key)
                    return self._kept[key]
            self._keep(key, made := make())
            return made

    def _keep(self, key: Hashable, made: T) -> None:
        with self._lock:
            self._kept[key] = made
            size = sum(map(self._size, self._kept.values()))
            while size > limits.INDEXED_PASSAGES_MAX and len(self._kept) > 1:
                size -= self._size(self._kept.popitem(last=False)[1])
