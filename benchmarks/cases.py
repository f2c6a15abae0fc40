"""A case compares one job with the best of its baselines, by one metric."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

from jobs import Job
from measure import Measurement


@dataclass(frozen=True)
class Metric:
    ratio_label: str
    get_value: Callable[[Measurement], float]
    unit: str
    is_speedup: bool = False
    """Whether the ratio is baseline / job instead of job / baseline."""
    is_per_gigabyte: bool = False
    """Whether each value is divided by the size of its job's input."""


SPEED = Metric("× as fast", attrgetter("seconds"), "s", is_speedup=True)
CALL_SPEED = Metric("× as fast", attrgetter("call_seconds"), "s", is_speedup=True)
TIME = Metric("× the time", attrgetter("seconds"), "s")
TIME_PER_GIGABYTE = Metric("× the time", attrgetter("seconds"), "s/GB", is_per_gigabyte=True)
MEMORY = Metric("× the memory", attrgetter("megabytes"), "MB")


@dataclass(frozen=True)
class Case:
    label: str
    job: Job
    baselines: list[Job]
    metric: Metric

    @property
    def jobs(self) -> list[Job]:
        return [self.job, *self.baselines]
