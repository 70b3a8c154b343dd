//! The memory that processes have touched, and what a program needs before it can start.

use std::ffi::OsStr;

use std::io::Read;
use std::path::Path;

use crate::process_tree::Process;
use crate::procfs::{self, field, read};
use crate::system;

/// Counting shared pages exactly means walking page tables. It is not worth it for an error this small.
const TOLERANCE_KIB: u64 = 8 * 1024;

/// One process's memory, in KiB.
struct Resident<'a> {
    thread: &'a Path,
    /// Pages that no file on disk holds, in memory or swapped out. Some may be shared with a relative.
    own: u64,
    /// The part of those that is shared memory.
    shared: u64,
    page_tables: u64,
    files: u64,
}

/// The larger of `earlier` and the bytes that `processes` use now, with each shared page counted once. Their
/// files in `/dev/shm` hold `shared_bytes`, which count even where no process has them mapped.
pub(super) fn peak(processes: &[Process], shared_bytes: u64, earlier: u64, limit: u64) -> u64 {
    let is_first_user = |&(index, process): &(usize, &Process)| {
        !processes[..index].iter().any(|other| system::share_memory(other.pid, process.pid))
    };
    let distinct = processes.iter().enumerate().filter(is_first_user);
    let residents: Vec<Resident> = distinct.filter_map(|(_, process)| resident(process)).collect();
    let total = |part: fn(&Resident) -> u64| residents.iter().map(part).sum::<u64>();
    let largest = |part: fn(&Resident) -> u64| residents.iter().map(part).max().unwrap_or(0);
    // The processes mostly map the same libraries, so only the largest set of files counts.
    let files = largest(|resident| resident.files);
    let unmapped = (shared_bytes / 1024).saturating_sub(total(|resident| resident.shared));
    let bytes = |own: u64| 1024 * (own + files + unmapped + total(|resident| resident.page_tables));

    let own = total(|resident| resident.own);
    let perhaps_shared = own - largest(|resident| resident.own);
    if bytes(own) <= earlier || perhaps_shared == 0 || (perhaps_shared < TOLERANCE_KIB && bytes(own) <= limit)
    {
        return bytes(own).max(earlier);
    }
    // A process that ends between two readings hands its share to the next, which then counts it again.
    let exact = || bytes(total(share));
    let first = exact();
    if first > earlier { first.min(exact()).max(earlier) } else { earlier }
}

/// A process whose first thread has ended shows its memory only in the others.
fn resident(process: &Process) -> Option<Resident<'_>> {
    process.threads.iter().find_map(|thread| {
        let status = read(&thread.join("status"));
        Some(Resident {
            thread,
            own: sum(&status, ["RssAnon:", "RssShmem:", "VmSwap:"])?,
            shared: field(&status, "RssShmem:")?,
            page_tables: field(&status, "VmPTE:")?,
            files: field(&status, "RssFile:")?,
        })
    })
}

/// [`Resident::own`], with each page divided among those that share it.
fn share(resident: &Resident) -> u64 {
    let file = |name: &str| read(&resident.thread.join(name));
    sum(&file("smaps_rollup"), ["Pss_Anon:", "Pss_Shmem:", "SwapPss:"])
        .or_else(|| field(&file("status"), "RssAnon:"))
        .unwrap_or(0)
}

fn sum(text: &str, names: [&str; 3]) -> Option<u64> {
    names.iter().map(|name| field(text, name)).sum()
}

/// The largest segment of a 64-bit ELF file. When the kernel cannot reserve it, the program dies of `SIGSEGV`
/// before its first instruction.
pub(super) fn image_size(program: &OsStr) -> Option<u64> {
    const SEGMENT_BYTES: usize = 56;
    let mut head = Vec::new();
    procfs::open(program.as_ref()).ok()?.take(4096).read_to_end(&mut head).ok()?;
    let number = |bytes: &[u8], at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let table = number(&head, 32)? as usize;
    let count = number(&head, 56)? as u16;
    let segments =
        head.get(table..).filter(|_| head.starts_with(b"\x7fELF\x02"))?.chunks_exact(SEGMENT_BYTES);
    segments.take(count.into()).filter_map(|segment| number(segment, 40)).max()
}
