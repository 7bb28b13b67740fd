"""The twin of RecordsAndTasks.java, on mpi4py. The argument is records or tasks."""

import statistics
import sys
import time
from dataclasses import dataclass

from mpi4py import MPI
from mpi4py.futures import MPICommExecutor

RECORDS = 10_000
TASKS = 100_000
WARM_UP_SECONDS = 0.5
BATCH_SECONDS = 0.005
BATCHES = 31

world = MPI.COMM_WORLD


@dataclass
class Particle:
    id: int
    x: float
    y: float
    z: float


def check(right):
    if not right:
        print("a wrong value has arrived", flush=True)
        world.Abort(1)


def report(key, seconds):
    if world.rank == 0:
        print("time", key, seconds)


def bounce(value):
    if world.rank == 1:
        world.send(world.recv(source=0), dest=0)
    else:
        world.send(value, dest=1)
        check(world.recv(source=1) == value)


def batch(step, steps):
    start = time.perf_counter()
    for i in range(steps):
        step(i)
    return world.allreduce(time.perf_counter() - start, MPI.MAX)


def seconds_a_step(step):
    steps, spent = 1, 0
    while spent < WARM_UP_SECONDS:
        seconds = batch(step, steps)
        spent += seconds
        steps *= 2 if seconds < BATCH_SECONDS else 1
    return statistics.median(batch(step, steps) / steps for _ in range(BATCHES))


def same(number):
    return number


def time_tasks():
    with MPICommExecutor(world, root=0) as pool:
        if pool is not None:
            start = time.perf_counter()
            futures = [pool.submit(same, task) for task in range(TASKS)]
            check([future.result() for future in futures] == list(range(TASKS)))
            report("tasks/peer", (time.perf_counter() - start) / TASKS)


if sys.argv[1] == "tasks":
    time_tasks()
else:
    particles = [Particle(i, float(i), 0.5, float(-i)) for i in range(RECORDS)]
    report("record/peer", seconds_a_step(lambda i: bounce(Particle(i, 1.0, 2.0, 3.0))))
    report("list/peer", seconds_a_step(lambda _: bounce(particles)))
