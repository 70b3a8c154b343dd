//! How large a table may be.

use judge_engine::{ByteSize, show_size};

const MOST_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 2000;
pub(crate) const FILE_LIMIT: ByteSize = ByteSize::mib(16);

pub(crate) fn check_size(bytes: &[u8]) -> Result<(), String> {
    if bytes.len() as u64 > FILE_LIMIT.as_u64() {
        return Err(format!("it is larger than the limit of {}", show_size(FILE_LIMIT)));
    }
    Ok(())
}

/// Refuses a cell that is too far out. Rows and columns count from 0.
pub(super) fn check_place(row: usize, column: usize) -> Result<(), String> {
    if row >= MOST_ROWS || column >= MOST_COLUMNS {
        return Err(format!("it is past the limit of {MOST_ROWS} rows and {MOST_COLUMNS} columns"));
    }
    Ok(())
}
