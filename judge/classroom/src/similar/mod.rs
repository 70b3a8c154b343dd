//! The steps of finding the hand-ins that are alike, in order. Nothing is compiled or run.

mod class;
mod graded;
mod owners;
mod pool;
mod report;
mod request;

use std::num::NonZeroUsize;
use std::path::Path;

use judge_engine::internal::replace_file;
use judge_engine::{Config, Error};
use judge_report::internal::similarity_page;
use judge_similarity::internal::Comparison;

use self::class::Reader;
use self::graded::GradedClass;
use self::pool::Pool;
pub use self::report::SimilarityReport;
pub use self::request::SimilarityRequest;
use self::request::title_of;
use crate::download::sources::ComparedKinds;

/// Compares the hand-ins of a class, and writes the page if the request has a folder for it.
pub fn find_similar(config: &Config, request: &SimilarityRequest) -> Result<SimilarityReport, Error> {
    if let Some(out) = request.out.as_ref().filter(|out| out.exists() && !out.is_dir()) {
        return Err(Error::file(out.display(), "is not a folder"));
    }
    let graded = request.out.as_deref().map(GradedClass::open).unwrap_or_default();
    let pool = read(config, request, &graded)?;
    let notes = pool.notes();
    let mut comparison = Comparison::new(pool.hand_ins, pool.base, request.top.map(NonZeroUsize::get));
    comparison.left_out.extend(pool.too_large);
    comparison.left_out.sort_by_key(|file| file.hand_in);

    let title = graded.id.unwrap_or_else(|| title_of(&request.hand_ins));
    let mut report = SimilarityReport { title, comparison, notes, page: request.page(), unread: pool.unread };
    if report.compared().count() < 2 {
        report
            .notes
            .insert(0, "Fewer than two hand-ins could be compared, so there are no pairs.".to_owned());
    }
    report.page.iter().try_for_each(|path| write_page(&report, path))?;
    Ok(report)
}

fn read(config: &Config, request: &SimilarityRequest, graded: &GradedClass) -> Result<Pool, Error> {
    let mut reader = Reader::new(ComparedKinds::new(config), request.own_paths(), graded);
    let mut pool = Pool::default();
    for path in &request.base {
        let sources = reader.base(path).map_err(|error| in_option("--base", error))?;
        if sources.files.is_empty() {
            return Err(in_option(
                "--base",
                Error::file(path.display(), "its sources are too large to compare"),
            ));
        }
        pool.add_base(sources)?;
    }
    pool.add_class(reader.class(&request.hand_ins, request.platform)?, graded)?;
    for path in &request.archives {
        // An earlier year may have used another platform, so that is always recognised.
        let class = reader.class(path, None).map_err(|error| in_option("--archive", error))?;
        if class.members.iter().all(|member| member.sources.files.is_empty()) {
            let cause = "none of its hand-ins has a source that can be compared";
            return Err(in_option("--archive", Error::file(path.display(), cause)));
        }
        pool.add_archive(class, &title_of(path))?;
    }
    Ok(pool)
}

/// Says in an error about a path which `option` has named that.
fn in_option(option: &str, error: Error) -> Error {
    match error {
        Error::File { name, cause } => Error::file(format!("{option} {name}"), cause),
        other => other,
    }
}

/// The page finds the files that were left out in the comparison, and is told of the unread hand-ins in notes.
fn write_page(report: &SimilarityReport, path: &Path) -> Result<(), Error> {
    let unread =
        report.unread.iter().map(|(student, cause)| format!("{student} could not be read: {cause}."));
    let notes = Vec::from_iter(report.notes.iter().cloned().chain(unread));
    let page = similarity_page(&report.title, &report.comparison, &notes, None);
    replace_file(path, page.as_bytes()).map_err(|error| Error::io(path.display(), &error))
}
