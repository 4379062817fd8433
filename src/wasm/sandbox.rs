//! The exports of `core.wasm`, which `pkg/src/engine.ts` drives.
//!
//! JavaScript writes a message where `inbox` says. An export that answers returns the address of its own message,
//! which lasts until the next call. Any export may return `STALE_POLICY` or `STALE_SCRIPT` instead.

use std::cell::{OnceCell, RefCell};

use wasm_bindgen::prelude::*;

use crate::host::wire::{Command, Form, Writer};
use crate::host::{self, Caller, Platform, Stale, Wishes};
use crate::quota::Halt;

const STALE_POLICY: i32 = -1;
const STALE_SCRIPT: i32 = -2;

#[wasm_bindgen]
extern "C" {
    /// None of its methods throws, or calls back into this instance.
    pub type Embedder;

    /// NaN ends the run.
    #[wasm_bindgen(method)]
    fn now(this: &Embedder) -> f64;

    /// False ends the run.
    #[wasm_bindgen(method)]
    fn randomize(this: &Embedder, bytes: &mut [u8]) -> bool;

    #[wasm_bindgen(method, js_name = mayGoOn)]
    fn may_go_on(this: &Embedder) -> bool;

    #[wasm_bindgen(method)]
    fn evicted(this: &Embedder, run: u32);

    #[wasm_bindgen(method)]
    fn panicked(this: &Embedder, message: &str);
}

#[derive(Default)]
struct Buffers {
    inbox: Vec<u8>,
    outbox: Writer,
}

thread_local! {
    static EMBEDDER: OnceCell<Embedder> = const { OnceCell::new() };
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

fn ask<T>(question: impl FnOnce(&Embedder) -> Option<T>) -> Result<T, Halt> {
    EMBEDDER.with(|embedder| embedder.get().and_then(question)).ok_or(Halt::Aborted)
}

fn tell(news: impl FnOnce(&Embedder)) {
    EMBEDDER.with(|embedder| embedder.get().map(news));
}

static PLATFORM: Platform = Platform {
    now: || ask(|embedder| Some(embedder.now()).filter(|now| !now.is_nan()).map(f64::to_le_bytes)),
    entropy: || {
        let mut bytes = [0; 32];
        ask(|embedder| embedder.randomize(&mut bytes).then_some(bytes))
    },
    poll: || ask(|embedder| embedder.may_go_on().then_some(())),
    evicted: |run| tell(|embedder| embedder.evicted(run)),
};

#[wasm_bindgen]
pub fn attach(embedder: Embedder, hash_seed: f64) {
    EMBEDDER.with(|slot| _ = slot.set(embedder));
    host::seed_hashes(host::digest(0, &hash_seed.to_le_bytes()));
    std::panic::set_hook(Box::new(|panic| tell(|embedder| embedder.panicked(&panic.to_string()))));
}

#[wasm_bindgen]
pub fn configure(total_memory_bytes: f64, total_cache_bytes: f64) {
    host::configure(total_memory_bytes as u64, total_cache_bytes as usize);
}

/// Returns room for a message of `length` bytes, or null if there is none.
#[wasm_bindgen]
pub fn inbox(length: usize) -> *mut u8 {
    BUFFERS.with_borrow_mut(|Buffers { inbox, .. }| {
        if inbox.len() < length || inbox.len() / 32 > length {
            *inbox = Vec::new();
            if inbox.try_reserve_exact(length).is_err() {
                return std::ptr::null_mut();
            }
            inbox.resize(length, 0);
        }
        inbox.as_mut_ptr()
    })
}

#[inline]
fn exchange(length: usize, handle: impl FnOnce(&[u8], &mut Writer) -> Result<(), Stale>) -> i32 {
    BUFFERS.with_borrow_mut(|Buffers { inbox, outbox }| {
        outbox.clear();
        code(handle(&inbox[..length], outbox).map(|()| outbox.as_bytes().as_ptr() as u32))
    })
}

fn code(result: Result<u32, Stale>) -> i32 {
    match result {
        Ok(number) => number as i32,
        Err(Stale::Policy) => STALE_POLICY,
        Err(Stale::Script) => STALE_SCRIPT,
    }
}

fn caller(policy: f64, owner: u32) -> Caller {
    Caller { platform: &PLATFORM, policy: policy as u64, owner }
}

#[wasm_bindgen]
pub fn declare(length: usize) -> i32 {
    exchange(length, |message, out| {
        host::declare(message, out);
        Ok(())
    })
}

#[wasm_bindgen]
pub fn compile(policy: f64, owner: u32, length: usize) -> i32 {
    exchange(length, |message, out| host::compile(caller(policy, owner), message, out))
}

#[wasm_bindgen]
pub fn check(policy: f64, length: usize) -> i32 {
    exchange(length, |message, out| host::check(caller(policy, 0), message, out))
}

#[wasm_bindgen]
pub fn outline(script: f64) -> i32 {
    exchange(0, |_, out| host::outline(script as u64, out))
}

/// Returns the run's number.
#[wasm_bindgen]
pub fn open(policy: f64, owner: u32, script: f64, wishes: u32) -> i32 {
    code(host::open(caller(policy, owner), script as u64, Wishes(wishes)))
}

/// A `form` that is none of `Form` keeps the saved one.
#[wasm_bindgen]
pub fn reopen(policy: f64, owner: u32, wishes: u32, form: usize, length: usize) -> i32 {
    let form = Form::ALL.get(form).copied();
    exchange(length, |state, out| host::reopen(caller(policy, owner), state, Wishes(wishes), form, out))
}

/// Returns the session's number.
#[wasm_bindgen]
pub fn open_session(policy: f64) -> i32 {
    code(host::open_session(caller(policy, 0)))
}

#[wasm_bindgen]
pub fn submit(policy: f64, owner: u32, session: u32, wishes: u32, length: usize) -> i32 {
    exchange(length, |message, out| host::submit(caller(policy, owner), session, message, Wishes(wishes), out))
}

#[wasm_bindgen]
pub fn inspect(session: u32) -> i32 {
    exchange(0, |_, out| {
        host::inspect(session, out);
        Ok(())
    })
}

#[wasm_bindgen]
pub fn command(run: u32, command: usize, length: usize) -> i32 {
    exchange(length, |message, out| {
        host::command(run, Command::ALL[command], message, out);
        Ok(())
    })
}

#[wasm_bindgen]
pub fn close(run: u32) {
    host::close(run);
}
