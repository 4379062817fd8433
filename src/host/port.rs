//! The host as one run sees it.
//!
//! Rust never calls a capability. The run writes a *question* into its message and suspends; JavaScript reads it, does
//! the work with no WebAssembly on its stack, and comes back with a reply.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::Platform;
use super::journal::{self, Diverged, Journal, digest};
use super::policy::{Capability, Policy};
use super::report;
use super::wire::{Allowance, Notice, Permission, Writer};
use crate::library::task::{self, Request};
use crate::library::{Block, Host, Stream, defer};
use crate::quota::{self, Halt, Meter};
use crate::value::*;
use crate::{error, fail};

/// Leaving for JavaScript and coming back takes about as long as this many steps.
const STEPS_PER_CROSSING: u64 = 8;

/// What JavaScript wants of one run, as bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wishes(pub u32);

impl Wishes {
    /// There is an approver, which might pause the run.
    pub const APPROVER: u32 = 1;
    /// Each call is wanted as text too.
    pub const DISPLAYS: u32 = 2;
    /// Each write is wanted by itself.
    pub const WRITES: u32 = 4;
    /// The run has a deadline or can be interrupted, so the platform must be polled.
    pub const POLLS: u32 = 8;

    pub fn has(self, wish: u32) -> bool {
        self.0 & wish != 0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Question {
    /// What the journal knows it by.
    pub digest: u64,
    pub stream: Option<usize>,
    /// An approval is not recorded: that the call was made shows that it was given.
    pub is_approval: bool,
}

/// What a run has spent, beyond steps and memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub output_bytes: u64,
    pub host_calls: u64,
    pub cost: f64,
    seeds: u64,
}

pub struct Port {
    this: Weak<Self>,
    pub platform: &'static Platform,
    pub time_zone: Option<String>,
    pub policy: RefCell<Rc<Unmetered<Policy>>>,
    pub wishes: Cell<Wishes>,
    /// The digest of the `seed` option.
    pub seed: Cell<Option<u64>>,
    pub out: RefCell<Writer>,
    /// The stream and extent of the last text written to `out`, so that the next write can extend it.
    pub last_write: Cell<Option<(Stream, usize, usize)>>,
    /// How much of the allowance for `hurry_output` is used, in steps.
    hurried_until: Cell<u64>,
    pub question: Cell<Question>,
    /// Where the question starts in `out`, while it is there.
    pub question_start: Cell<Option<usize>>,
    pub journal: RefCell<Journal>,
    pub spent: Cell<Spent>,
    /// How many iterators of the host's are open. They nest, so each is known by its depth.
    pub streams: Cell<usize>,
}

async fn reply() -> Value {
    task::request(Request::Host(Box::new(()))).await
}

impl Port {
    pub fn new(platform: &'static Platform, policy: Rc<Unmetered<Policy>>, time_zone: Option<&str>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            platform,
            time_zone: time_zone.map(String::from),
            policy: RefCell::new(policy),
            wishes: Cell::default(),
            seed: Cell::default(),
            out: RefCell::default(),
            last_write: Cell::default(),
            hurried_until: Cell::default(),
            question: Cell::default(),
            question_start: Cell::default(),
            journal: RefCell::default(),
            spent: Cell::default(),
            streams: Cell::default(),
        })
    }

    fn share(&self) -> Rc<Self> {
        self.this.upgrade().expect("a port lives in an `Rc`")
    }

    pub fn allowance(&self) -> Allowance {
        Allowance::for_memory_quota(self.policy.borrow().quotas.memory_bytes)
    }

    /// Pauses to deliver a write, in case a long builtin follows. A run that writes a lot pauses only now and then.
    fn hurry_output(&self) {
        const AT_ONCE: u64 = 64;
        const STEPS_APART: u64 = 10_000;
        let now = quota::with_meter(Meter::steps) + AT_ONCE * STEPS_APART;
        if self.hurried_until.get() < now {
            self.hurried_until.update(|until| until + STEPS_APART);
            quota::end_slice();
        }
    }

    fn start_question(&self, out: &mut Writer, notice: Notice) {
        self.question_start.set(Some(out.position()));
        out.notice(notice);
        out.size(self.streams.get());
    }

    /// Takes back a question that JavaScript must not act on: the journal has answered it, or the run cannot wait.
    pub fn withdraw_question(&self, out: &mut Writer) {
        if let Some(start) = self.question_start.take() {
            out.rewind(start);
        }
    }

    /// Asks for the next item of the innermost stream.
    pub fn ask_for_item(&self) {
        let stream = self.streams.get() - 1;
        let out = &mut *self.out.borrow_mut();
        self.start_question(out, Notice::Next);
        self.question.set(Question { digest: journal::next_item(stream), stream: Some(stream), is_approval: false });
    }

    /// Takes a reading from the platform, or from the journal if the run has taken it before.
    fn observe<const N: usize>(&self, question: u64, read: fn() -> Result<[u8; N], Halt>) -> Result<[u8; N]> {
        let journal = &mut *self.journal.borrow_mut();
        let reading = match journal.recall(question, None)? {
            Some(recalled) => recalled.try_into().map_err(|_| Diverged)?,
            None => read()?,
        };
        journal.record(question, &reading)?;
        Ok(reading)
    }
}

/// A call whose arguments are bound and whose price is within the limits.
struct Call {
    port: Rc<Port>,
    policy: Rc<Unmetered<Policy>>,
    position: usize,
    ends_in_keywords: bool,
    block: Option<Block>,
}

impl Call {
    fn capability(&self) -> &Capability {
        &self.policy.capabilities[self.position]
    }

    async fn make(self, args: Array) -> Result<Value> {
        let (is_catching_up, is_pending) = {
            let journal = self.port.journal.borrow();
            (journal.is_catching_up(), journal.has_reached_the_pause())
        };
        if is_pending || (!is_catching_up && self.capability().permission != Permission::Allow) {
            self.pose(Notice::Ask, &args)?;
            if is_pending {
                self.port.journal.borrow_mut().confirm_pending(self.port.question.get().digest)?;
            }
            reply().await;
        }
        self.pose(Notice::Call, &args)?;
        drop(args);
        let spent = self.port.spent.get();
        self.port.spent.set(Spent {
            host_calls: spent.host_calls + 1,
            cost: spent.cost + self.capability().cost,
            ..spent
        });
        let result = reply().await;
        let Some(block) = self.block else { return self.checked(result) };

        let _stream = OpenStream::new(&self.port);
        loop {
            quota::charge(STEPS_PER_CROSSING)?;
            self.port.ask_for_item();
            match reply().await {
                item if item.is_unset() => return Ok(Value::NIL),
                item => block.call(self.checked(item)?).await,
            };
        }
    }

    /// Writes the call afresh for each question, so that an approver cannot alter what the handler gets.
    fn pose(&self, notice: Notice, args: &Array) -> Result<()> {
        let (port, name) = (&*self.port, &self.capability().name);
        let out = &mut *port.out.borrow_mut();
        port.start_question(out, notice);
        out.size(self.position);
        out.size(port.spent.get().host_calls as usize);
        let described = out.position();
        out.byte(self.block.is_some().into());

        let (whole, mut left) = (port.allowance(), port.allowance());
        out.forget_layouts();
        let written = out.value(args.as_value(), &mut left);
        let mut question = Question { is_approval: notice == Notice::Ask, ..Question::default() };
        // A replay skips approvals, so the call pays for both.
        let paid = match written {
            Ok(()) if question.is_approval => Ok(()),
            _ => quota::charge(STEPS_PER_CROSSING + (whole.0 - left.0) / 16),
        };
        written.and_then(|()| Ok(paid?)).inspect_err(|_| port.withdraw_question(out))?;

        if port.journal.borrow().is_kept {
            question.digest = digest(digest(0, name.as_bytes()), &out.as_bytes()[described..]);
        }
        let is_shown = question.is_approval || port.wishes.get().has(Wishes::DISPLAYS);
        if is_shown {
            out.text(report::show_call(name, args, self.ends_in_keywords).as_bytes());
        } else {
            out.size(0);
        }
        port.question.set(question);
        Ok(())
    }

    fn checked(&self, mut value: Value) -> Result<Value> {
        let Capability { name, signature, .. } = self.capability();
        if let Some(signature) = signature {
            signature.check_result(name, &mut value, self.block.is_some())?;
        }
        Ok(value)
    }
}

/// JavaScript learns from the next question that a stream was closed, however the script left its block.
struct OpenStream<'p>(&'p Port);

impl<'p> OpenStream<'p> {
    fn new(port: &'p Port) -> Self {
        port.streams.update(|open| open + 1);
        Self(port)
    }
}

impl Drop for OpenStream<'_> {
    fn drop(&mut self) {
        self.0.streams.update(|open| open - 1);
        self.0.journal.borrow_mut().close_streams(self.0.streams.get());
    }
}

impl Host for Port {
    fn write(&self, stream: Stream, text: &[u8]) -> Result<()> {
        quota::charge_bytes(text.len())?;
        let mut spent = self.spent.get();
        spent.output_bytes += text.len() as u64;
        if spent.output_bytes > self.policy.borrow().output_bytes {
            return Err(Halt::Output.into());
        }
        self.spent.set(spent);
        if text.is_empty() || self.journal.borrow().is_catching_up() {
            return Ok(());
        }
        let out = &mut *self.out.borrow_mut();
        if !out.has_room_for(text.len()) {
            return Err(Halt::Memory.into());
        }
        let start = match self.last_write.get() {
            Some((last, start, end)) if last == stream && end == out.position() => start,
            _ => {
                out.notice(if stream == Stream::Output { Notice::Output } else { Notice::Stderr });
                out.open_text()
            }
        };
        out.extend_text(start, text);
        if self.wishes.get().has(Wishes::WRITES) {
            self.hurry_output();
        } else {
            self.last_write.set(Some((stream, start, out.position())));
        }
        Ok(())
    }

    fn now(&self) -> Result<i128> {
        const CLOCK: u64 = 2;
        quota::charge(STEPS_PER_CROSSING / 2)?;
        let milliseconds = f64::from_le_bytes(self.observe(CLOCK, self.platform.now)?).clamp(-8.64e15, 8.64e15);
        Ok(i128::from(milliseconds as i64) * 1_000_000)
    }

    fn seed(&self) -> Result<[u8; 32]> {
        const ENTROPY: u64 = 3;
        let Some(mut word) = self.seed.get() else { return self.observe(ENTROPY, self.platform.entropy) };
        // Each row of a batch asks anew, and must not get the same numbers.
        let spent = self.spent.get();
        self.spent.set(Spent { seeds: spent.seeds + 1, ..spent });
        let mut seed = [0; 32];
        for part in seed.chunks_mut(8) {
            word = digest(word, &spent.seeds.to_le_bytes());
            part.copy_from_slice(&word.to_le_bytes());
        }
        Ok(seed)
    }

    fn time_zone(&self) -> Option<&str> {
        self.time_zone.as_deref()
    }

    fn call(&self, id: u32, mut args: Array, keywords: Option<Hash>, block: Option<Block>) -> Result<Value> {
        let policy = self.policy.borrow().clone();
        let position = policy.position_of(id).ok_or_else(|| error!("the host no longer offers this function"))?;
        let capability = &policy.capabilities[position];
        #[cfg(feature = "test-hooks")]
        assert!(capability.name != "inject_panic", "a panic was injected");

        let keywords = keywords.filter(|keywords| !keywords.is_empty());
        let ends_in_keywords = capability.signature.as_ref().map_or(keywords.is_some(), |known| known.takes_keywords());
        match (&capability.signature, keywords) {
            (Some(signature), keywords) => args = signature.bind(&capability.name, args, keywords)?,
            (None, Some(keywords)) => args.push(keywords)?,
            (None, None) => {}
        }
        let spent = self.spent.get();
        if spent.host_calls >= policy.host_calls {
            return Err(Halt::HostCalls.into());
        }
        // Ten costs of 0.1 fit a budget of 1, whichever way their sum was rounded.
        if spent.cost + capability.cost > policy.cost * (1.0 + 1e-12) {
            return Err(Halt::Cost.into());
        }
        defer(Call { port: self.share(), policy, position, ends_in_keywords, block }.make(args))
    }

    fn load(&self, path: &Str) -> Result<Value> {
        const LONGEST_PATH: usize = 1024;
        let policy = self.policy.borrow();
        let name = path.as_str().filter(|name| name.len() <= LONGEST_PATH && !name.contains(char::is_control));
        let Some(name) = name else { fail!("a module's path must be printable text of at most {LONGEST_PATH} bytes") };
        // A loader is usually a trip to a disk or a store, whether or not it finds anything.
        quota::charge(STEPS_PER_CROSSING * 16 + if policy.has_module_lists() { name.len() as u64 * 4 } else { 0 })?;
        if !policy.allows_module(name) {
            fail!("the host does not allow the module \"{name}\"");
        }
        let (port, path) = (self.share(), path.clone());
        defer(async move {
            {
                let out = &mut *port.out.borrow_mut();
                port.start_question(out, Notice::Load);
                out.text(&path);
                port.question.set(Question { digest: digest(4, &path), ..Question::default() });
            }
            reply().await.cast_into::<Str>().map_err(|_| error!("the module \"{path}\" was not found"))
        })
    }
}
