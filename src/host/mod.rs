//! The engine as an embedder drives it. It builds natively too, so that tests and fuzzers reach it.
//!
//! Each function takes one message and writes one; `wire` has the format. A run is opened, then started, and from
//! then on its last message says what it needs: another slice, or the reply to a question. In the end it is closed.

mod batch;
mod cache;
mod check;
mod glob;
mod job;
mod journal;
mod policy;
mod port;
mod report;
mod run;
mod runs;
mod script;
mod signature;
pub mod wire;

use std::rc::Rc;

pub use cache::Ticket;
pub use check::check;
use journal::Journal;
pub use journal::digest;
use policy::{Mistake, Policy};
pub use port::Wishes;
use run::{Run, share_of};
use script::{DECLARATIONS, Refusal, SCRIPTS, Script, redeem};
use wire::{Command, Form, Plain, Reader, Writer};

use crate::quota::{Halt, Watchdog};
use crate::value::{Str, Unmetered};

/// What a run needs at once, without suspending.
pub struct Platform {
    /// Milliseconds since the Unix epoch, as the bytes of an `f64`.
    pub now: fn() -> Result<[u8; 8], Halt>,
    pub entropy: fn() -> Result<[u8; 32], Halt>,
    pub poll: Watchdog,
    /// Says that a waiting run was ended to make room. Its next turn gives its outcome.
    pub evicted: fn(u32),
}

/// The sandbox that a request comes from.
#[derive(Clone, Copy)]
pub struct Caller {
    pub platform: &'static Platform,
    pub policy: Ticket,
    /// Whose share of the cache is used.
    pub owner: u32,
}

/// A ticket whose entry was evicted. The caller sends its message again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stale {
    Policy,
    Script,
}

impl Caller {
    fn policy(&self) -> Result<Rc<Unmetered<Policy>>, Stale> {
        redeem(&DECLARATIONS, self.policy).ok_or(Stale::Policy)
    }
}

/// Call it before anything else.
pub fn seed_hashes(seed: u64) {
    Str::seed_hashes(seed);
    SCRIPTS.with_borrow_mut(|cache| cache.seed = seed);
}

/// Sets the bounds on all sandboxes together.
pub fn configure(total_memory_bytes: u64, total_cache_bytes: usize) {
    runs::bound_total_memory(total_memory_bytes);
    SCRIPTS.with_borrow_mut(|cache| cache.most_bytes = total_cache_bytes);
}

/// Answers with the ticket of a policy.
pub fn declare(message: &[u8], out: &mut Writer) {
    match script::declare_policy(message) {
        Ok(ticket) => out.answer(&Plain::Number(ticket as f64)),
        Err(Mistake(mistake)) => out.mistake(&mistake),
    }
}

/// Answers with the ticket of a script, or with its compile error.
pub fn compile(caller: Caller, message: &[u8], out: &mut Writer) -> Result<(), Stale> {
    let compiled = Script::cached(message, share_of(&*caller.policy()?, caller.owner));
    answer_or_refuse(compiled.map(|(ticket, _)| Plain::Number(ticket as f64)), out);
    Ok(())
}

fn answer_or_refuse(result: Result<Plain, Refusal>, out: &mut Writer) {
    match result {
        Ok(answer) | Err(Refusal::Error(answer)) => out.answer(&answer),
        Err(Refusal::Mistake(Mistake(mistake))) => out.mistake(&mistake),
    }
}

/// Answers with a script's functions, and whether it has statements.
pub fn outline(script: Ticket, out: &mut Writer) -> Result<(), Stale> {
    let script: Rc<Script> = redeem(&SCRIPTS, script).ok_or(Stale::Script)?;
    out.answer(&Plain::Object(vec![
        ("functions", report::functions(&mut script.program.signatures())),
        ("hasStatements", Plain::Flag(script.program.has_statements())),
    ]));
    Ok(())
}

/// Makes a run for `start`.
pub fn open(caller: Caller, script: Ticket, wishes: Wishes) -> Result<u32, Stale> {
    let policy = caller.policy()?;
    let script: Rc<Script> = redeem(&SCRIPTS, script).ok_or(Stale::Script)?;
    let mut run =
        Run::new(caller.platform, policy.clone(), policy.time_zone.as_deref(), script.filename.clone(), wishes);
    run.assign(script, caller.owner, wishes, None);
    Ok(runs::add(run))
}

/// Makes a run for `replay` from a saved state, and answers with its number and label. Answers nil if the state is
/// damaged, and `false` if its source is beyond the limit.
pub fn reopen(caller: Caller, state: &[u8], wishes: Wishes, form: Option<Form>, out: &mut Writer) -> Result<(), Stale> {
    let policy = caller.policy()?;
    let answer = Journal::restore(state).ok().and_then(|(journal, state)| {
        if script::Submission::read(&mut Reader::new(state.submission)).ok()?.source.len() > policy.source_bytes {
            return Some(Plain::Flag(false));
        }
        let (_, script) = Script::cached(state.submission, share_of(&policy, caller.owner)).ok()?;
        let mut run = Run::new(caller.platform, policy, state.time_zone, script.filename.clone(), wishes);
        run.assign(script, caller.owner, wishes, form);
        run.restore(journal);
        Some(Plain::List(vec![runs::add(run).into(), state.label.into()]))
    });
    out.answer(&answer.unwrap_or(Plain::Nothing));
    Ok(())
}

/// Makes a run that outlives its jobs.
pub fn open_session(caller: Caller) -> Result<u32, Stale> {
    let policy = caller.policy()?;
    let mut run = Run::new(caller.platform, policy.clone(), policy.time_zone.as_deref(), None, Wishes(Wishes::POLLS));
    run.is_session = true;
    Ok(runs::add(run))
}

/// Compiles a session's next input for `start`. Answers nil, or with the compile error.
pub fn submit(caller: Caller, session: u32, message: &[u8], wishes: Wishes, out: &mut Writer) -> Result<(), Stale> {
    let policy = caller.policy()?;
    runs::with(session, out, |run, out| {
        let variables = run.variable_names();
        let script = Script::for_session(message, &variables.iter().map(String::as_str).collect::<Vec<_>>());
        let assigned = script.map(|script| {
            run.renew(policy);
            run.assign(script, caller.owner, wishes, None);
            Plain::Nothing
        });
        answer_or_refuse(assigned, out);
    });
    Ok(())
}

/// Answers with a session's variables and functions.
pub fn inspect(session: u32, out: &mut Writer) {
    runs::with(session, out, |run, out| out.answer(&run.contents()));
}

pub fn command(run: u32, command: Command, message: &[u8], out: &mut Writer) {
    runs::with(run, out, |run, out| match command {
        Command::Start => run.start(message, out),
        Command::Replay => run.replay(out),
        Command::Advance => run.advance(out),
        Command::Answer => run.answer(message, out),
        Command::Stop => run.stop("aborted", out),
        Command::Drain => {
            let mut message = Reader::new(message);
            out.answer(&Plain::Flag(message.size().is_ok_and(|stream| run.drain(stream, message.rest()))));
        }
        Command::Save => run.save(Reader::new(message).text().unwrap_or_default(), out),
    });
}

/// Frees a run or a session, wherever it is.
pub fn close(run: u32) {
    runs::remove(run);
}
