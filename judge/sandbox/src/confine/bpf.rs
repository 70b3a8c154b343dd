//! Turns a table of system calls into a seccomp program. The `seccompiler` crate gives a filter only one
//! action beside its default, and none that asks a supervisor.

use std::collections::BTreeMap;
use std::mem::offset_of;

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
use libc::{seccomp_data, sock_filter};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Action {
    Allow,
    /// Fails with this error number.
    Fail(i32),
    /// Succeeds without doing anything.
    Pretend,
    /// Waits for the supervisor's answer.
    Ask,
}

/// One half of the argument with this index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Word {
    Low(usize),
    High(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Test {
    Is(Word, u32),
    /// The bits of the mask, which comes first, have this value.
    Masked(Word, u32, u32),
    AtLeast(Word, u32),
}

/// A call gets the action of the first case whose tests all hold, or `otherwise` if there is none.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Rule {
    pub(super) cases: Vec<(Vec<Test>, Action)>,
    pub(super) otherwise: Action,
}

/// Calls that are not in `rules` get `unknown`, and one of another architecture kills the process.
pub(super) fn assemble(architecture: u32, rules: &BTreeMap<u32, Rule>, unknown: &Rule) -> Vec<sock_filter> {
    let past_the_last = rules.last_key_value().map_or(0, |(number, _)| number + 1);
    let mut ranges: Vec<(u32, &Rule)> =
        (0..=past_the_last).map(|number| (number, rules.get(&number).unwrap_or(unknown))).collect();
    ranges.dedup_by_key(|(_, rule)| *rule);
    let mut program = vec![
        load(offset_of!(seccomp_data, arch)),
        jump(BPF_JEQ, architecture, 1, 0),
        statement(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS),
        load(offset_of!(seccomp_data, nr)),
    ];
    program.extend(search(&ranges));
    program
}

/// This is a binary search and not a list, because the kernel tries the filter on every number when it loads it.
fn search(ranges: &[(u32, &Rule)]) -> Vec<sock_filter> {
    if let [(_, rule)] = ranges {
        let cases = rule.cases.iter().flat_map(|(tests, action)| case(tests, *action));
        return cases.chain([finish(rule.otherwise)]).collect();
    }
    let (low, high) = ranges.split_at(ranges.len() / 2);
    let below = search(low);
    let fork = match u8::try_from(below.len()) {
        Ok(near) => vec![jump(BPF_JGE, high[0].0, near, 0)],
        Err(_) => vec![jump(BPF_JGE, high[0].0, 0, 1), statement(BPF_JMP | BPF_JA, below.len() as u32)],
    };
    [fork, below, search(high)].concat()
}

/// The code is built from its end, since a test that fails has to know how far to jump over the rest.
fn case(tests: &[Test], action: Action) -> Vec<sock_filter> {
    tests.iter().rfold(vec![finish(action)], |rest, test| {
        let past = rest.len() as u8;
        let head = match *test {
            Test::Is(word, value) => vec![argument(word), jump(BPF_JEQ, value, 0, past)],
            Test::AtLeast(word, value) => vec![argument(word), jump(BPF_JGE, value, 0, past)],
            Test::Masked(word, mask, value) => {
                vec![argument(word), statement(BPF_ALU | BPF_AND, mask), jump(BPF_JEQ, value, 0, past)]
            }
        };
        [head, rest].concat()
    })
}

fn finish(action: Action) -> sock_filter {
    let value = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(error) => libc::SECCOMP_RET_ERRNO | error as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Ask => libc::SECCOMP_RET_USER_NOTIF,
    };
    statement(BPF_RET, value)
}

/// These offsets are those of little-endian processors, which are the only ones that have a policy.
fn argument(word: Word) -> sock_filter {
    let offset = match word {
        Word::Low(index) => 8 * index,
        Word::High(index) => 8 * index + 4,
    };
    load(offset_of!(seccomp_data, args) + offset)
}

fn load(offset: usize) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn jump(comparison: u32, k: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { jt: if_true, jf: if_false, ..statement(BPF_JMP | comparison, k) }
}
