"""The exit status of a benchmark."""

import pytest

from tests.support.benchmark import run


def fails(monkeypatch, measure, *arguments):
    monkeypatch.setattr("sys.argv", ["benchmark", *arguments])
    try:
        run(measure)
    except SystemExit as stop:
        return bool(stop.code)
    return False


@pytest.mark.parametrize("arguments", [(), ("--tiny",)])
def test_a_wrong_result_fails_at_any_size(monkeypatch, arguments):
    assert fails(monkeypatch, lambda benchmark: benchmark.require("sum", False), *arguments)
    assert not fails(monkeypatch, lambda benchmark: benchmark.require("sum", True), *arguments)


def test_a_missed_target_fails_only_at_the_full_size(monkeypatch):
    def slow(benchmark):
        benchmark.require("sum", True)
        benchmark.target("time", 2.0, at_most=1.5)

    assert fails(monkeypatch, slow)
    assert not fails(monkeypatch, slow, "--tiny")


def test_a_benchmark_that_checks_nothing_fails(monkeypatch):
    assert fails(monkeypatch, lambda benchmark: benchmark.target("time", 1, at_most=2), "--tiny")
