//! Plays JavaScript's part. Scripts have two capabilities that return their first argument: `echo`, and `act`, which
//! needs approval and so pauses the run.

#![allow(dead_code, reason = "each test crate uses a part")]

use vibescript::host::wire::{Allowance, Command, Decoder, Form, Notice, Permission, Reader, Reply, Tag, Task, Writer};
use vibescript::host::{self, Caller, Platform, Wishes};
use vibescript::quota::Quotas;
use vibescript::value::{Array, Hash, Str, Value};

static PLATFORM: Platform = Platform { now: || Ok([0; 8]), entropy: || Ok([7; 32]), poll: || Ok(()), evicted: |_| {} };
const WISHES: Wishes = Wishes(Wishes::APPROVER);

#[derive(Debug, PartialEq)]
pub enum Ending {
    /// The display text of the result.
    Done(String),
    Halted(String),
    Failed(String),
    Paused(Vec<u8>),
}

pub struct Sandbox(Caller);

fn answer(exchange: impl FnOnce(&mut Writer)) -> Value {
    let mut out = Writer::default();
    exchange(&mut out);
    let message = &mut Reader::new(out.as_bytes());
    if Notice::read(message) == Ok(Notice::Answer) { Decoder::default().value(message).unwrap() } else { Value::NIL }
}

fn field(error: &Value, name: &str) -> Option<String> {
    Some(error.cast::<Hash>()?.get(&Str::new(name).ok()?)?.cast::<Str>()?.to_string())
}

impl Sandbox {
    pub fn new(quotas: Quotas) -> Self {
        let mut policy = Writer::default();
        for limit in
            [quotas.steps as f64, quotas.memory_bytes as f64, quotas.recursion.into()].into_iter().chain([1e6; 6])
        {
            policy.number(limit);
        }
        // No zone and no module lists, then two functions without signatures.
        policy.raw(&[0, 0, 0, 2]);
        for (name, permission) in [("echo", Permission::Allow), ("act", Permission::Ask)] {
            policy.text(name.as_bytes());
            policy.raw(&[0, 0, permission as u8]);
            policy.number(0.0);
        }
        let ticket = answer(|out| host::declare(policy.as_bytes(), out)).as_f64().unwrap();
        Self(Caller { platform: &PLATFORM, policy: ticket as u64, owner: 1 })
    }

    pub fn run(&self, source: &str) -> Ending {
        let mut submission = Writer::default();
        submission.raw(&[0, 0, 0]);
        submission.text(source.as_bytes());
        let compiled = answer(|out| host::compile(self.0, submission.as_bytes(), out).unwrap());
        let Some(ticket) = compiled.as_f64() else { return Ending::Failed(field(&compiled, "message").unwrap()) };
        let run = host::open(self.0, ticket as u64, WISHES).unwrap();
        finish(run, Command::Start, &[Task::Script as u8, Form::Display as u8, 0, 0, Tag::Nil as u8])
    }

    /// Approves the pending call. Any bytes may be offered.
    pub fn resume(&self, state: &[u8]) -> Ending {
        let opened = answer(|out| host::reopen(self.0, state, WISHES, Some(Form::Display), out).unwrap());
        match opened.cast::<Array>().and_then(|opened| opened[0].as_f64()) {
            Some(run) => finish(run as u32, Command::Replay, &[]),
            None => Ending::Halted("state".into()),
        }
    }
}

fn finish(run: u32, first: Command, message: &[u8]) -> Ending {
    let (mut command, mut reply, mut may_approve) = (first, Writer::default(), first == Command::Replay);
    reply.raw(message);
    let ending = loop {
        let mut out = Writer::default();
        host::command(run, command, reply.as_bytes(), &mut out);
        let message = &mut Reader::new(out.as_bytes());
        let notice = loop {
            match Notice::read(message).unwrap() {
                Notice::Output | Notice::Stderr => drop(message.bytes()),
                Notice::Row | Notice::RowFailed => drop(Decoder::default().value(message)),
                notice => break notice,
            }
        };
        command = if notice == Notice::Paused { Command::Advance } else { Command::Answer };
        reply.clear();
        match notice {
            Notice::Ask if !std::mem::take(&mut may_approve) => {
                command = Command::Save;
                reply.text(b"");
            }
            Notice::Ask | Notice::Load => reply.raw(&[Reply::Value as u8, Tag::Nil as u8]),
            Notice::Call => {
                let _streams_position_ordinal_block = [(); 4].map(|()| message.size());
                let args: Array = Decoder::default().typed(message).unwrap();
                reply.byte(Reply::Value as u8);
                reply.value(args.first().unwrap_or(&Value::NIL), &mut Allowance(u64::MAX)).unwrap();
            }
            Notice::Next => reply.byte(Reply::End as u8),
            Notice::Answer => break Ending::Paused(message.bytes().unwrap().into()),
            Notice::Mistake => break Ending::Failed(message.text().unwrap().into()),
            Notice::Done => {
                let value = Decoder::default().value(message).unwrap();
                break Ending::Done(value.cast::<Str>().map(Str::to_string).unwrap_or_default());
            }
            Notice::Failed => {
                let error = Decoder::default().value(message).unwrap();
                break field(&error, "halt")
                    .map_or_else(|| Ending::Failed(field(&error, "message").unwrap()), Ending::Halted);
            }
            _ => {}
        }
    };
    host::close(run);
    ending
}
