//! Metrics for Prometheus. This server counts its own requests, and reads the other figures from the database.

use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::http::StatusCode;
use prometheus::{Gauge, GaugeVec, HistogramOpts, HistogramVec, IntCounterVec, IntGauge, Opts, Registry};

use crate::log::DROPPED_LINES;
use crate::store::Overview;

const BUCKETS: [f64; 9] = [0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0];

pub(super) struct Metrics {
    requests: IntCounterVec,
    times: HistogramVec,
    pub(super) connections: IntGauge,
}

impl Metrics {
    pub(super) fn new() -> prometheus::Result<Self> {
        let times = HistogramOpts::new("judge_request_seconds", "Time until the head of the response");
        let requests = Opts::new("judge_requests_total", "Requests answered");
        Ok(Self {
            requests: IntCounterVec::new(requests, &["route", "status"])?,
            times: HistogramVec::new(times.buckets(BUCKETS.into()), &["route"])?,
            connections: IntGauge::new("judge_connections", "Open connections")?,
        })
    }

    pub(super) fn count(&self, route: &str, status: StatusCode, time: Duration) {
        self.requests.with_label_values(&[route, status.as_str()]).inc();
        self.times.with_label_values(&[route]).observe(time.as_secs_f64());
    }

    pub(super) fn text(&self, (backlog, workers, verdicts): Overview) -> prometheus::Result<String> {
        let registry = Registry::new();
        registry.register(Box::new(self.requests.clone()))?;
        registry.register(Box::new(self.times.clone()))?;
        registry.register(Box::new(self.connections.clone()))?;

        let gauge = |name: &str, help: &str, value: f64| {
            registry.register(Box::new(Gauge::new(name, help).inspect(|gauge| gauge.set(value))?))
        };
        let dropped = DROPPED_LINES.load(Ordering::Relaxed) as f64;
        let oldest = backlog.oldest_ms as f64 / 1e3;
        let jobs: i64 = workers.iter().map(|worker| worker.jobs).sum();
        gauge("judge_dropped_log_lines", "Lines that the log's reader was too slow for", dropped)?;
        gauge("judge_queued", "Submissions that wait for a worker", backlog.queued as f64)?;
        gauge("judge_running", "Submissions that are being judged", backlog.running as f64)?;
        gauge("judge_oldest_seconds", "Age of the oldest submission without a result", oldest)?;
        gauge("judge_queued_runs", "Runs that wait for a worker", backlog.queued_runs as f64)?;
        gauge("judge_running_runs", "Runs that are under way", backlog.running_runs as f64)?;
        gauge("judge_workers", "Workers that are alive", workers.len() as f64)?;
        gauge("judge_jobs", "Submissions that they can judge at once", jobs as f64)?;

        let judged = Opts::new("judge_submissions", "Stored submissions that have a result");
        let judged = GaugeVec::new(judged, &["verdict"])?;
        verdicts.iter().for_each(|(verdict, count)| judged.with_label_values(&[verdict]).set(*count as f64));
        registry.register(Box::new(judged))?;
        prometheus::TextEncoder::new().encode_to_string(&registry.gather())
    }
}
