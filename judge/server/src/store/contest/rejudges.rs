//! A contest's rejudge. It judges copies of the submissions, so nothing changes until the jury applies it.

use judge_report::text::count;

use super::rulings::{NewRuling, RulingKind};
use super::state::Change;
use super::submissions::{RESULT, StoredResult};
use crate::db::{Database, DbResult, Mode, Session, Signal, row, values};
use crate::store::queue::{NEXT_TURN, REJUDGING_LANE};
use crate::store::submissions::remove_submissions;

pub(crate) const ANOTHER_IS_OPEN: &str = "another rejudge is open; apply it or discard it first";
/// These columns of a submission come from its result.
const FIGURES: &str =
    "verdict, score, max_score, full_score, merit, terms, language, visible_verdict, first_failure, is_tie";

row! {
    pub(crate) struct RejudgedCopy {
        pub(crate) copy: i64,
        pub(crate) original: i64,
        pub(crate) result: StoredResult,
    }
}

impl Database {
    /// Lists the copies of the rejudge that is open, if one is.
    pub(crate) fn rejudged_copies(&self, contest: &str) -> DbResult<Vec<RejudgedCopy>> {
        self.with(Mode::Read, |session| copies(session, contest))
    }

    pub(crate) fn has_open_rejudge(&self, contest: &str) -> DbResult<bool> {
        let sql = "SELECT copy FROM rejudge_copies WHERE contest = $1 LIMIT 1";
        Ok(!self.read::<i64>(sql, values![contest])?.is_empty())
    }

    /// Queues a copy of each of the `originals`, which the record calls by their `description`.
    pub(crate) fn start_rejudge(&self, ruling: &NewRuling, originals: &[i64], description: &str) -> Change {
        self.rule(ruling, RulingKind::Rejudge, |session, _| {
            if !copies(session, ruling.contest)?.is_empty() {
                return Ok(Err(ANOTHER_IS_OPEN.to_owned()));
            }
            originals.iter().try_for_each(|&original| queue_copy(session, ruling, original))?;
            session.signal(Signal::Queued);
            Ok(Ok(format!("{description} ({})", count(originals.len(), "submission"))))
        })
    }

    /// Gives each original the result of its copy, unless the judge has failed on that. `rejudge` is the id of the
    /// ruling that opened the rejudge which the jury has seen.
    pub(crate) fn apply_rejudge(&self, ruling: &NewRuling, rejudge: i64) -> Change {
        self.close_rejudge(ruling, RulingKind::ApplyRejudge, rejudge, |session, copies| {
            if copies.iter().any(|copy| copy.result.verdict.is_none()) {
                return Ok(Err("the rejudge has not finished".to_owned()));
            }
            let judged = Vec::from_iter(
                copies.iter().filter(|copy| copy.result.score.is_some() || copy.result.is_tie),
            );
            judged.iter().try_for_each(|copy| move_result(session, copy))?;
            Ok(Ok(format!("to {}", count(judged.len(), "submission"))))
        })
    }

    pub(crate) fn discard_rejudge(&self, ruling: &NewRuling, rejudge: i64) -> Change {
        self.close_rejudge(ruling, RulingKind::DiscardRejudge, rejudge, |_, _| Ok(Ok(String::new())))
    }

    fn close_rejudge(
        &self,
        ruling: &NewRuling,
        kind: RulingKind,
        rejudge: i64,
        effect: impl FnOnce(&mut Session, &[RejudgedCopy]) -> Change<String>,
    ) -> Change {
        self.rule(ruling, kind, |session, _| {
            let sql = "SELECT max(id) FROM rulings WHERE contest = $1 AND kind = $2";
            let latest: Option<i64> =
                session.one(sql, values![ruling.contest, RulingKind::Rejudge.name()])?;
            let copies = copies(session, ruling.contest)?;
            if latest != Some(rejudge) || copies.is_empty() {
                return Ok(Err("somebody has applied or discarded that rejudge meanwhile".to_owned()));
            }
            let detail = effect(session, &copies)?;
            if detail.is_ok() {
                copies.iter().try_for_each(|copy| remove_submissions(session, "id = $1", copy.copy))?;
            }
            Ok(detail)
        })
    }
}

/// Removes the copies of an account's submissions, which have its sources and belong to somebody else.
pub(in crate::store) fn remove_copies_of(session: &mut Session, account: i64) -> DbResult<()> {
    let sql = "SELECT copy FROM rejudge_copies JOIN submissions ON id = original WHERE account = $1";
    let copies: Vec<i64> = session.all(sql, values![account])?;
    copies.into_iter().try_for_each(|copy| remove_submissions(session, "id = $1", copy))
}

fn copies(session: &mut Session, contest: &str) -> DbResult<Vec<RejudgedCopy>> {
    let sql = format!(
        "SELECT copy, original, {RESULT} FROM rejudge_copies JOIN submissions ON id = copy
               WHERE contest = $1 ORDER BY original"
    );
    session.all(&sql, values![contest])
}

fn queue_copy(session: &mut Session, ruling: &NewRuling, original: i64) -> DbResult<()> {
    let sql = "INSERT INTO submissions (account, problem, language, created, digest)
               SELECT $2, problem, language, {now}, '' FROM submissions WHERE id = $1 RETURNING id, problem";
    let (copy, problem): (i64, String) = session.one(sql, values![original, ruling.author])?;
    let sql =
        "INSERT INTO sources (submission, hand_in) SELECT $2, hand_in FROM sources WHERE submission = $1";
    session.run(sql, values![original, copy])?;
    let sql = "INSERT INTO rejudge_copies (original, copy, contest) VALUES ($1, $2, $3)";
    session.run(sql, values![original, copy, ruling.contest])?;
    let sql = format!("INSERT INTO queue (lane, submission, problem, turn) VALUES ($1, $2, $3, {NEXT_TURN})");
    session.run(&sql, values![REJUDGING_LANE, copy, &problem])
}

fn move_result(session: &mut Session, &RejudgedCopy { copy, original, .. }: &RejudgedCopy) -> DbResult<()> {
    let sql = format!(
        "UPDATE submissions SET ({FIGURES}) = (SELECT {FIGURES} FROM submissions WHERE id = $2) WHERE id = $1"
    );
    session.run(&sql, values![original, copy])?;
    session.run("DELETE FROM results WHERE submission = $1", values![original])?;
    session.run("UPDATE results SET submission = $1 WHERE submission = $2", values![original, copy])
}
