//! The numbers that a submission may set, with their defaults and their bounds.

use judge_engine::Limits;
use judge_engine::internal::RunLimits;

/// A batch may have this many submissions.
pub(super) const BATCH_SIZE: usize = 20;

pub(super) struct Setting {
    pub(super) name: &'static str,
    pub(super) usual: f64,
    pub(super) least: f64,
    pub(super) most: f64,
    /// A time is in seconds and may have a fraction. Any other setting is a whole number, and a size is in KiB.
    pub(super) is_time: bool,
}

/// The defaults are Judge0's, and the upper bounds follow from the `most` that the operator allows.
pub(super) fn settings(most: Limits) -> [Setting; 8] {
    let time = |name, usual: f64, least: f64, most: f64| Setting {
        name,
        usual: usual.min(most),
        least,
        most,
        is_time: true,
    };
    let whole =
        |name, usual, least, most: u64| Setting { is_time: false, ..time(name, usual, least, most as f64) };
    let memory = most.memory.as_u64() >> 10;
    [
        time("cpu_time_limit", 5.0, 0.0, most.cpu.as_secs_f64()),
        time("cpu_extra_time", 1.0, 0.0, 5.0),
        time("wall_time_limit", 10.0, 1.0, most.wall.as_secs_f64()),
        whole("memory_limit", 128_000.0, 2048.0, memory),
        whole("stack_limit", 64_000.0, 0.0, memory),
        whole("max_processes_and_or_threads", 60.0, 1.0, 256),
        // A larger output would be cut short, and could then not be compared with the expected one.
        whole("max_file_size", 1024.0, 0.0, most.output.min(RunLimits::MOST_KEPT).as_u64() >> 10),
        whole("number_of_runs", 1.0, 1.0, 20),
    ]
}
