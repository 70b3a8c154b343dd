//! Figures for Prometheus. Those of requests are this server's, and the rest come from the database.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus::core::Collector;
use prometheus::{
    Gauge, GaugeVec, HistogramOpts, HistogramVec, IntCounterVec, IntGauge, Opts, Registry, TextEncoder,
};

use super::access::Teacher;
use super::{Answer, Fault, Shared};
use crate::db::Database;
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
        Ok(Self {
            requests: IntCounterVec::new(
                Opts::new("judge_requests_total", "Requests answered"),
                &["route", "status"],
            )?,
            times: HistogramVec::new(times.buckets(BUCKETS.into()), &["route"])?,
            connections: IntGauge::new("judge_connections", "Open connections")?,
        })
    }

    pub(super) fn count(&self, route: &str, status: StatusCode, time: Duration) {
        self.requests.with_label_values(&[route, status.as_str()]).inc();
        self.times.with_label_values(&[route]).observe(time.as_secs_f64());
    }

    fn text(&self, (backlog, workers, verdicts): Overview) -> prometheus::Result<String> {
        let mut all: Vec<Box<dyn Collector>> = vec![
            Box::new(self.requests.clone()),
            Box::new(self.times.clone()),
            Box::new(self.connections.clone()),
        ];
        let gauges = [
            (
                "judge_dropped_log_lines",
                "Lines that the log's reader was too slow for",
                crate::log::dropped_lines() as f64,
            ),
            ("judge_queued", "Submissions that wait for a worker", backlog.queued as f64),
            ("judge_running", "Submissions that are being judged", backlog.running as f64),
            (
                "judge_oldest_seconds",
                "Age of the oldest submission without a result",
                backlog.oldest_ms as f64 / 1e3,
            ),
            ("judge_workers", "Workers that are alive", workers.len() as f64),
            (
                "judge_jobs",
                "Submissions that they can judge at once",
                workers.iter().map(|worker| worker.jobs).sum::<i64>() as f64,
            ),
        ];
        let judged = GaugeVec::new(
            Opts::new("judge_submissions", "Stored submissions that have a result"),
            &["verdict"],
        )?;
        verdicts.iter().for_each(|(verdict, count)| judged.with_label_values(&[verdict]).set(*count as f64));
        all.push(Box::new(judged));
        for (name, help, value) in gauges {
            all.push(Box::new(Gauge::new(name, help).inspect(|gauge| gauge.set(value))?));
        }
        let registry = Registry::new();
        all.into_iter().try_for_each(|collector| registry.register(collector))?;
        TextEncoder::new().encode_to_string(&registry.gather())
    }
}

pub(super) async fn metrics(State(app): Shared, _: Teacher) -> Answer {
    let text = app.metrics.text(app.ask(Database::overview).await?).map_err(Fault::internal)?;
    Ok(([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], text).into_response())
}
