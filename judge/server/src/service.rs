//! The two processes of the service: the server, which may have a worker in it, and the worker alone.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use judge_engine::Error;
use tracing::{debug, info};

use crate::clics::FeedWriter;
use crate::contest::Contest;
use crate::gradebook_cache::Gradebooks;
use crate::http::{App, CallbackHosts, Server, send_callbacks};
use crate::lti::{PublicUrl, Sender, Tool};
use crate::problems::{Library, ServedProblems, follow, verify_uploads};
use crate::settings::{Machine, Service};
use crate::threads::pause;
use crate::worker::Worker;

/// Old runs and their files are removed this often.
const REMOVAL_PERIOD: Duration = Duration::from_secs(10);

/// Serves until it is cancelled. `ready` is told the address once requests are answered there.
pub fn serve(
    machine: &Machine,
    service: &Service,
    ready: impl FnOnce(SocketAddr) -> Result<(), Error>,
) -> Result<(), Error> {
    judge_sandbox::keep_lookups_built_in();
    let callback_hosts = CallbackHosts::parse(&service.callback_hosts)?;
    let unusable = |error| Error::Request(format!("cannot listen on {}: {error}", service.listen));
    let listener = TcpListener::bind(&service.listen).map_err(unusable)?;
    let address = listener.local_addr().map_err(unusable)?;
    let public_url =
        service.public_url.as_deref().map_or(Ok(PublicUrl::listening(address)), PublicUrl::parse)?;
    let gradebooks = Arc::new(Gradebooks::new(machine.database.clone()));
    let sender =
        Arc::new(Sender::new(Tool::new(machine.database.clone(), public_url), Arc::clone(&gradebooks)));
    match &service.contest {
        Some(file) => Contest::store(file, &machine.database)?,
        None => Contest::expect_none(&machine.database)?,
    }
    let library = Arc::new(open_problems(machine, service)?);
    let publisher = &library.publisher;
    let open_contest = |file| Contest::open(file, machine.database.clone(), Arc::clone(&publisher.problems));
    let contest = service.contest.clone().map(open_contest).transpose()?.map(Arc::new);
    let open_feed =
        |contest| FeedWriter::open(contest, machine.database.clone(), Arc::clone(&publisher.problems));
    let feed_writer = contest.clone().map(open_feed).transpose()?;
    let worker = service.has_worker.then(|| Worker::new(machine, &publisher.problems)).transpose()?;
    let app = App::new(
        Arc::clone(&library),
        Arc::clone(&sender),
        Arc::clone(&gradebooks),
        contest.clone(),
        feed_writer.as_ref().map(FeedWriter::feed),
        service.clone(),
        callback_hosts.clone(),
    );
    let server = app.and_then(|app| Server::new(listener, app));
    let server = server.map_err(|error| Error::Failed(format!("cannot start the server: {error}")))?;
    machine.database.listen(true);
    info!(%address, database = machine.database.name(), "listening");
    ready(address)?;
    std::thread::scope(|scope| {
        scope.spawn(|| publisher.reopen_broken());
        scope.spawn(|| library.keep_current());
        scope.spawn(|| verify_uploads(&library));
        scope.spawn(|| worker.map(Worker::run));
        scope.spawn(|| gradebooks.keep_current(&machine.options.cancel));
        scope.spawn(|| sender.run(&machine.options.cancel));
        scope.spawn(|| contest.map(|contest| contest.keep_current(&machine.options.cancel)));
        scope.spawn(|| feed_writer.map(|writer| writer.run(&machine.options.cancel)));
        scope.spawn(|| remove_old_runs(machine));
        scope.spawn(|| send_callbacks(machine, &callback_hosts));
        server.run();
        sender.wake();
    });
    info!("stopped");
    Ok(())
}

fn remove_old_runs(machine: &Machine) {
    loop {
        if let Err(error) = machine.database.remove_old_runs() {
            debug!(cause = error.to_string(), "cannot remove old runs");
        }
        if !pause(REMOVAL_PERIOD, &machine.options.cancel) {
            return;
        }
    }
}

/// A contest's problems are those of its file, and are looked up from its folder.
fn open_problems(machine: &Machine, service: &Service) -> Result<Library, Error> {
    let mut machine = machine.clone();
    let Some(contest) = &service.contest else { return Library::open(machine, service.problems.clone()) };
    machine.folder.clone_from(&contest.folder);
    Library::open(machine, contest.problems.iter().map(|problem| problem.name.clone()).collect())
}

/// Judges the submissions that a server has stored, until it is cancelled.
pub fn work(machine: &Machine) -> Result<(), Error> {
    let problems = ServedProblems::default();
    let worker = Worker::new(machine, &problems)?;
    machine.database.listen(false);
    std::thread::scope(|scope| {
        scope.spawn(|| follow(machine, &problems));
        worker.run();
    });
    Ok(())
}
