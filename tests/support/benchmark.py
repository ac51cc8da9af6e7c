"""What all benchmarks share: a full and a tiny size, and the checks that decide the exit status."""

import sys

TINY = "--tiny"


class Benchmark:
    """One run of a benchmark. It prints each figure, and remembers what has failed."""

    def __init__(self, words):
        self.is_tiny = TINY in words
        self.arguments = [word for word in words if word != TINY]
        self.checks = 0
        self.failures = []

    def size(self, *, full, tiny):
        if self.is_tiny:
            return tiny
        return full

    def require(self, what, holds):
        """Check a result that must be right at any size."""
        self.checks += 1
        if not holds:
            self.failures.append(what)

    def target(self, what, value, *, at_most, unit="x"):
        """Print a figure beside its target. It means nothing at the tiny size, and passes there."""
        if self.is_tiny:
            print(f"{what}: {value:.2f} {unit} (not judged at this size)", flush=True)
            return
        print(f"{what}: {value:.2f} {unit} (target {at_most})", flush=True)
        self.require(f"{what}: at most {at_most} {unit}", value <= at_most)


def run(measure):
    """Run a benchmark with this process's arguments, and exit with 1 if any check has failed."""
    benchmark = Benchmark(sys.argv[1:])
    measure(benchmark)
    if not benchmark.checks:
        sys.exit("FAILED: the benchmark checked nothing")
    for failure in benchmark.failures:
        print(f"FAILED: {failure}", file=sys.stderr)
    if benchmark.failures:
        sys.exit(1)
