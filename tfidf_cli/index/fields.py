"""The two fields of the index: words (or n-grams), and candidate phrases."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct


class Fields[T](Struct, frozen=True):
    """One value per field. `phrases` is None unless phrases or tags were requested."""

    words: T
    phrases: T | None = None

    @property
    def keywords(self) -> T:
        """The value of the field that `top` lists."""
        return self.words if self.phrases is None else self.phrases

    def __iter__(self) -> Iterator[T]:
        yield self.words
        if self.phrases is not None:
            yield self.phrases

    def map[R](self, function: Callable[..., R], *others: Fields[Any]) -> Fields[R]:
        """Apply `function` to each field's value, followed by the same field's value in each of `others`."""
        return Fields(*map(function, self, *others, strict=True))
