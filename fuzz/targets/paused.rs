//! A run is paused at an approval and saved. Untouched, its state resumes at that approval. Edited, and given a
//! checksum that fits, it is refused or runs to some end.

#![no_main]

use vibescript::host::wire::{Command, Decoder, Form, Notice, Permission, Reader, Reply, Tag, Task, Writer};
use vibescript::host::{self, Caller, Platform, Wishes};
use vibescript::value::{Array, Value};

const SCRIPTS: [&str; 4] = [
    "found = look(1)\nputs found\npay(found, rate: 2)\nlook(found)",
    "p [Time.now, rand, data]\ntotal = look(0) rescue 0\npay(total)\npay(look(total))",
    "seen = []\nlook(1) { |row| look(row) { |item| seen << pay(item) } }\nseen",
    "fees = require(\"fees\")\nbegin\n  pay(fees.to_s)\nensure\n  look(2)\nend",
];
const WISHES: Wishes = Wishes(Wishes::APPROVER);
static PLATFORM: Platform =
    Platform { now: || Ok(2e12_f64.to_le_bytes()), entropy: || Ok([7; 32]), poll: || Ok(()), evicted: |_| {} };

fn written(write: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut out = Writer::default();
    write(&mut out);
    out.as_bytes().into()
}

fn answer(message: &[u8]) -> Value {
    Decoder::default().value(&mut Reader::new(&message[1..])).expect("an answer is a value")
}

fn caller() -> Caller {
    let policy = written(|out| {
        [20_000.0, 1e6, 64.0, 1e4, 1e4, 100.0, 100.0, 1e6, 16.0].into_iter().for_each(|limit| out.number(limit));
        // No time zone and no lists of modules, then two capabilities without signatures.
        out.raw(&[0, 0, 0, 2]);
        for (name, permission) in [("look", Permission::Allow), ("pay", Permission::Ask)] {
            out.text(name.as_bytes());
            out.raw(&[0, 0, permission as u8]);
            out.number(1.0);
        }
    });
    let policy = answer(&written(|out| host::declare(&policy, out))).as_f64().expect("the policy is accepted");
    Caller { platform: &PLATFORM, policy: policy as _, owner: 0 }
}

/// Gives a command, and says what the run needs next.
fn command(run: u32, command: Command, message: &[u8]) -> Notice {
    let message = written(|out| host::command(run, command, message, out));
    let mut message = Reader::new(&message);
    loop {
        match Notice::read(&mut message).expect("a message ends in a notice") {
            Notice::Output | Notice::Stderr => drop(message.bytes()),
            notice => return notice,
        }
    }
}

/// Answers a run's questions until it ends, or wants an approval that is not to be given.
fn drive(run: u32, mut notice: Notice, replies: &[&[u8]], mut approvals: u8) -> Notice {
    const NIL: &[u8] = &[Reply::Value as u8, Tag::Nil as u8];
    let mut replies = replies.iter().copied();
    loop {
        notice = match notice {
            Notice::Paused => command(run, Command::Advance, &[]),
            Notice::Ask if approvals > 0 => {
                approvals -= 1;
                command(run, Command::Answer, NIL)
            }
            Notice::Call | Notice::Load => command(run, Command::Answer, replies.next().unwrap_or(NIL)),
            Notice::Next => command(run, Command::Answer, replies.next().unwrap_or(&[Reply::End as u8])),
            _ => return notice,
        };
    }
}

fn paused_state(source: &str, data: &[u8], replies: &[&[u8]], approvals: u8) -> Option<Vec<u8>> {
    // No file name, result type or inputs.
    let submission = [&[0, 0, 0], &*written(|out| out.text(source.as_bytes()))].concat();
    let script = answer(&written(|out| host::compile(caller(), &submission, out).unwrap())).as_f64().unwrap();
    let run = host::open(caller(), script as _, WISHES).unwrap();
    let start = [&[Task::Script as u8, Form::Value as u8, 0, 0, Tag::Keys as u8, 0, 1], &b"\x04data"[..], data].concat();
    let state = (drive(run, command(run, Command::Start, &start), replies, approvals) == Notice::Ask).then(|| {
        for (stream, reply) in (0..2).cycle().zip(replies) {
            command(run, Command::Drain, &[&[stream], *reply].concat());
        }
        let saved = written(|out| host::command(run, Command::Save, b"\x05label", out));
        Reader::new(&saved[1..]).bytes().unwrap().to_vec()
    });
    host::close(run);
    state
}

/// Where the run stands after its replay, unless the state is refused.
fn resume(state: &[u8], replies: &[&[u8]]) -> Option<Notice> {
    let opened = answer(&written(|out| host::reopen(caller(), state, WISHES, None, out).unwrap()));
    let run = opened.cast::<Array>()?[0].as_f64()? as u32;
    let notice = command(run, Command::Replay, &[]);
    drive(run, notice, replies, u8::MAX);
    host::close(run);
    Some(notice)
}

/// The script, its global, the host's replies, and edits: where, how many bytes to remove, and what to put there.
type Input<'a> = (u8, &'a [u8], Vec<&'a [u8]>, Vec<(u16, u8, &'a [u8])>);

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let (choice, data, replies, edits) = input;
    let source = SCRIPTS[usize::from(choice) % SCRIPTS.len()];
    let data = if data.is_empty() { &[Tag::Nil as u8] } else { data };
    let Some(mut state) = paused_state(source, data, &replies, choice >> 7) else { return };
    assert_eq!(resume(&state, &replies), Some(Notice::Ask));

    state.truncate(state.len() - size_of::<u64>());
    for (at, removed, inserted) in edits {
        let at = usize::from(at) % (state.len() + 1);
        // Most edits overwrite, which keeps the lengths around them true.
        let removed = if removed < 128 { inserted.len() } else { usize::from(removed - 128) };
        state.splice(at..state.len().min(at + removed), inserted.iter().copied());
    }
    state.extend(host::digest(0, &state).to_le_bytes());
    resume(&state, &replies);
});
