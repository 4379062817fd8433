//! One machine and its port: a run, or a session that does one job after another.

use std::rc::Rc;

use super::cache::Share;
use super::job::{Ending, Job, Turn};
use super::journal::{self, Diverged, Journal, State};
use super::policy::Policy;
use super::port::{Port, Spent, Wishes};
use super::script::{self, Script};
use super::wire::{Form, Notice, Plain, Writer};
use super::{Platform, report};
use crate::quota::{self, Halt, MakeRoom};
use crate::value::*;
use crate::vm::{Machine, Settings, Vm};

/// The name of the halt that ends the run that holds the most, when all runs together hold too much.
pub const CROWDED: &str = "totalMemory";

/// What other runs leave of the memory that all share.
#[derive(Clone, Copy)]
pub struct Room {
    pub bytes: usize,
    pub make: MakeRoom,
    /// Whether `make` has failed the run.
    pub was_refused: fn() -> bool,
}

impl Room {
    pub const UNBOUNDED: Self = Self { bytes: isize::MAX as usize, make: |wanted| wanted, was_refused: || false };
}

pub struct Run {
    machine: Machine,
    port: Rc<Port>,
    job: Option<Job>,
    share: Share,
    steps_before: u64,
    /// Owners of constants that the machine may still hold, and so must outlive it.
    earlier: Vec<Rc<dyn std::any::Any>>,
    pub is_session: bool,
    pub room: Room,
}

impl Run {
    pub fn new(
        platform: &'static Platform,
        policy: Rc<Unmetered<Policy>>,
        time_zone: Option<&str>,
        filename: Option<Rc<str>>,
        wishes: Wishes,
    ) -> Self {
        let quotas = policy.quotas;
        let port = Port::new(platform, policy, time_zone);
        let (watchdog, compile_module) = (wishes.has(Wishes::POLLS).then_some(platform.poll), script::compile_module);
        let machine = Machine::new(Settings { quotas, watchdog, host: port.clone(), compile_module, filename });
        Self {
            machine,
            port,
            job: None,
            share: Share::WHOLE,
            steps_before: 0,
            earlier: Vec::new(),
            is_session: false,
            room: Room::UNBOUNDED,
        }
    }

    /// Readies the machine for `start`.
    pub fn assign(&mut self, script: Rc<Script>, owner: u32, wishes: Wishes, form: Option<Form>) {
        let policy = self.port.policy.borrow();
        self.share = share_of(&policy, owner);
        self.port.wishes.set(wishes);
        self.port.journal.borrow_mut().is_kept = wishes.has(Wishes::APPROVER) && policy.may_ask() && !self.is_session;
        if !script.inputs.is_empty() {
            self.earlier.push(script.clone());
        }
        let step_limit = self.steps_before.saturating_add(policy.quotas.steps);
        self.job = Some(Job::new(script, form, self.port.allowance(), step_limit));
    }

    /// Gives a session a fresh budget under `policy`.
    pub fn renew(&mut self, policy: Rc<Unmetered<Policy>>) {
        self.steps_before = self.machine.usage().steps;
        let step_limit = self.steps_before.saturating_add(policy.quotas.steps);
        self.machine.enter(|vm| {
            quota::with_meter(|meter| meter.limit_steps(step_limit));
            // What the last input was given must not outlast it. Without the memory for this, the input fails anyway.
            let _ = Hash::new().map(|nothing| vm.set_globals(nothing));
        });
        self.port.spent.set(Spent::default());
        if !Rc::ptr_eq(&policy, &self.port.policy.borrow()) {
            self.earlier.push(self.port.policy.replace(policy));
        }
    }

    pub fn platform(&self) -> &'static Platform {
        self.port.platform
    }

    pub fn live_bytes(&self) -> usize {
        self.machine.live_bytes()
    }

    pub fn start(&mut self, message: &[u8], out: &mut Writer) {
        self.turn(out, None, &mut |job, vm, port| job.start(vm, port, message));
    }

    pub fn restore(&mut self, journal: Journal) {
        self.port.journal.replace(journal);
    }

    /// Starts a restored run as it was first started.
    pub fn replay(&mut self, out: &mut Writer) {
        self.turn(out, None, &mut |job, vm, port| {
            let message = port.journal.borrow_mut().recall(journal::START, None)?.ok_or(Diverged)?;
            job.start(vm, port, &message)
        });
    }

    pub fn advance(&mut self, out: &mut Writer) {
        self.turn(out, None, &mut Job::proceed);
    }

    pub fn answer(&mut self, reply: &[u8], out: &mut Writer) {
        self.turn(out, None, &mut |job, vm, port| job.answer(vm, port, reply));
    }

    /// Ends the job where it is. `reason` is what `pkg/src/errors.ts` will be told.
    pub fn stop(&mut self, reason: &str, out: &mut Writer) {
        self.turn(out, Some(reason), &mut |_, _, _| Err(Ending::Failed(Halt::Aborted.into())));
    }

    /// Saves an item of an open stream for a pause. Returns false if there is no room.
    pub fn drain(&mut self, stream: usize, reply: &[u8]) -> bool {
        let port = &self.port;
        stream < port.streams.get() && self.machine.enter(|_| port.journal.borrow_mut().drain(stream, reply).is_ok())
    }

    /// Writes the state of a run that waits for an approval, as a text.
    pub fn save(&self, label: &str, out: &mut Writer) {
        let Some(job) = &self.job else { return };
        let state = State { label, time_zone: self.port.time_zone.as_deref(), submission: job.script.submission() };
        out.notice(Notice::Answer);
        out.text(&self.port.journal.borrow().save(&state, self.port.question.get().digest));
    }

    /// Does some of the job, and writes what JavaScript must know.
    fn turn(&mut self, out: &mut Writer, reason: Option<&str>, work: &mut dyn FnMut(&mut Job, &mut Vm, &Port) -> Turn) {
        let (port, slot) = (&*self.port, &mut self.job);
        let outer_share = script::SHARE.replace(self.share);
        std::mem::swap(out, &mut port.out.borrow_mut());
        port.last_write.take();
        port.question_start.take();
        let room = self.room;
        self.machine.enter(|vm| {
            let Some(job) = slot else { return };
            quota::share_memory(room.bytes, room.make);
            let Some(result) = work(job, vm, port).transpose() else { return };
            conclude(job, vm, port, result, reason.or((room.was_refused)().then_some(CROWDED)));
            port.journal.take();
            *slot = None;
        });
        std::mem::swap(out, &mut port.out.borrow_mut());
        script::SHARE.set(outer_share);

        if self.job.is_none() {
            let (usage, spent) = (self.machine.usage(), port.spent.get());
            let counts = [
                usage.steps - self.steps_before,
                usage.peak_memory_bytes as u64,
                usage.peak_depth.into(),
                spent.host_calls,
            ];
            counts.into_iter().for_each(|count| out.number(count as f64));
            out.number(spent.cost);
        }
    }

    pub fn variable_names(&mut self) -> Vec<String> {
        self.machine.enter(|vm| vm.variables().map(|(name, _)| String::from_utf8_lossy(name).into()).collect())
    }

    /// A session's variables and functions.
    pub fn contents(&mut self) -> Plain {
        self.machine.enter(|vm| {
            let variable = |(name, value): (&Str, &Value)| {
                Plain::Object(vec![
                    ("name", Plain::Text(name.to_string())),
                    ("display", Plain::Text(report::preview(value))),
                ])
            };
            Plain::Object(vec![
                ("variables", Plain::List(vm.variables().map(variable).collect())),
                (
                    "functions",
                    report::functions(&mut vm.signatures().iter().map(|(name, text)| (name.clone(), &**text))),
                ),
            ])
        })
    }
}

pub fn share_of(policy: &Policy, owner: u32) -> Share {
    Share { owner, bytes: policy.cache_bytes, entries: policy.cache_entries }
}

/// Writes how a job ended, all but its usage.
fn conclude(job: &mut Job, vm: &mut Vm, port: &Port, result: Result<Value, Ending>, reason: Option<&str>) {
    port.withdraw_question(&mut port.out.borrow_mut());
    // A replay that ends by itself has not come back to the call that paused it.
    let has_diverged = port.journal.borrow().is_catching_up();
    let mut error = match result {
        Ok(_) | Err(Ending::Mistake(_)) if has_diverged => Error::from(Diverged).catch(),
        Err(Ending::Failed(error)) if has_diverged && error.halt().is_none() => Error::from(Diverged).catch(),
        Ok(value) => match job.write_result(port, Notice::Done, &value) {
            Ok(()) => return,
            Err(error) => error.catch(),
        },
        Err(Ending::Failed(error)) => error,
        Err(Ending::Mistake(mistake)) => {
            vm.halt(Halt::Aborted);
            return port.out.borrow_mut().mistake(&mistake.0);
        }
    };
    // An error without a trace is the host's own, raised while the machine may still have frames.
    if error.trace.is_none() {
        let trace = vm.halt(error.halt().unwrap_or(Halt::Aborted)).trace.take();
        error.trace = trace.filter(|_| error.halt().is_some());
    }
    let out = &mut *port.out.borrow_mut();
    out.notice(Notice::Failed);
    out.plain(&report::failure(&error, reason, job.script.filename.as_deref()));
}

impl Drop for Run {
    fn drop(&mut self) {
        if self.job.is_some() {
            self.stop("aborted", &mut Writer::default());
        }
    }
}
