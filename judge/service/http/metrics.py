"""Prometheus metrics. No label holds anything that a caller wrote."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import Scope

from judge.play.referee import GameJudge
from judge.protocol import Question, Verdict

_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "wordjudge_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "wordjudge_request_seconds", "Time to an answer.", ["route"], buckets=_BUCKETS, registry=registry
        )
        self._verdicts = Counter(
            "wordjudge_verdicts", "Verdicts given.", ["language", "verdict", "source"], registry=registry
        )
        self.queue = Gauge("wordjudge_queue", "Requests being worked on or waiting.", registry=registry)
        self.streams = Gauge("wordjudge_streams", "Event streams that are open.", registry=registry)

    def count_request(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "path", "none")
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def count_verdict(self, verdict: Verdict) -> None:
        self._verdicts.labels(verdict.language, verdict.verdict, verdict.source).inc()


class CountedJudge:
    """For games, whose verdicts pass through no judging route."""

    def __init__(self, judge: GameJudge, metrics: Metrics) -> None:
        self._judge, self._metrics = judge, metrics
        self.judge_batch, self.suggest, self.remember = judge.judge_batch, judge.suggest, judge.remember
        self.forget = judge.forget

    def judge(self, question: Question) -> Verdict:
        verdict = self._judge.judge(question)
        self._metrics.count_verdict(verdict)
        return verdict
