//! Runs scripts natively, straight on the VM.

// Each test uses its own part of this.
#![allow(dead_code)]

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use vibescript::compile::{Options, UnitKind, compile};
use vibescript::library::{Block, Host, Stream, render};
use vibescript::quota::{Meter, Quotas, unmetered, with_meter};
use vibescript::value::*;
use vibescript::vm::{Machine, Progress, Settings, Usage, Vm};
use vibescript::{error, syntax};

pub const ROOMY: Quotas = Quotas { steps: 20_000_000, memory_bytes: 16 << 20, recursion: 256 };

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub source: String,
    pub modules: HashMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failed {
    /// The error's class, or `CompileError`.
    pub class: &'static str,
    pub message: String,
    pub line: Option<u32>,
    pub cause: Cause,
}

#[derive(Debug)]
pub struct Outcome {
    /// The value's display text.
    pub result: Result<String, Failed>,
    pub output: String,
    pub stderr: String,
    /// How many steps had been spent at each write.
    pub write_times: Vec<u64>,
    pub usage: Usage,
    /// What was still counted as live once the run had been freed.
    pub leaked_bytes: usize,
}

impl Outcome {
    pub fn was_halted(&self) -> bool {
        self.result.as_ref().is_err_and(|failed| matches!(failed.cause, Cause::Halt(_)))
    }
}

#[derive(Default)]
struct TestHost {
    modules: HashMap<String, String>,
    streams: RefCell<[Vec<u8>; 2]>,
    write_times: RefCell<Vec<u64>>,
}

impl Host for TestHost {
    fn write(&self, stream: Stream, text: &[u8]) -> Result<()> {
        self.streams.borrow_mut()[stream as usize].extend(text);
        self.write_times.borrow_mut().push(with_meter(Meter::steps));
        Ok(())
    }

    fn now(&self) -> Result<i128> {
        Ok(1_800_000_000_000_000_000)
    }

    fn seed(&self) -> Result<[u8; 32]> {
        Ok([7; 32])
    }

    fn time_zone(&self) -> Option<&str> {
        None
    }

    fn call(&self, _: u32, _: Array, _: Option<Hash>, _: Option<Block>) -> Result<Value> {
        unreachable!("there are no capabilities")
    }

    fn load(&self, path: &Str) -> Result<Value> {
        let source = self.modules.get(&path.to_string()).ok_or_else(|| error!("there is no file {path}"))?;
        Ok(Str::new(source)?.into())
    }
}

impl Script {
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    pub fn run(&self, quotas: Quotas, optimize: bool) -> Outcome {
        let host = Rc::new(TestHost { modules: self.modules.clone(), ..TestHost::default() });
        let compile_module = |source: &str| compile(source, &Options { kind: UnitKind::Module, ..Options::default() });
        let mut machine =
            Machine::new(Settings { quotas, watchdog: None, host: host.clone(), compile_module, filename: None });
        let result = match compile(&self.source, &Options { optimize, ..Options::default() }) {
            Ok(program) => {
                machine.enter(|vm| vm.start_script(&program).and_then(|()| display_result(vm)).map_err(failed))
            }
            Err(error) => Err(Failed {
                class: "CompileError",
                line: Some(syntax::locate(&self.source, error.span.start).line),
                message: error.message,
                cause: Cause::Script,
            }),
        };
        let [output, stderr] = host.streams.take().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let write_times = host.write_times.take();
        Outcome { result, output, stderr, write_times, usage: machine.usage(), leaked_bytes: machine.finish() }
    }
}

fn display_result(vm: &mut Vm) -> Result<String> {
    loop {
        if let Progress::Done(result) = vm.advance() {
            let value = result?;
            return unmetered(|| {
                let mut text = TextBuf::new();
                render::write_display(&mut text, &value)?;
                Ok(String::from_utf8_lossy(&text).into_owned())
            });
        }
    }
}

fn failed(error: Error) -> Failed {
    let error = error.catch();
    let line = error.trace.as_ref().map(|trace| trace.frame(0).line);
    Failed { class: error.class.name(), message: error.message.to_string(), line, cause: error.cause }
}

pub struct Case {
    /// The file's stem and the line.
    pub place: String,
    pub script: Script,
    pub expected: serde_json::Value,
}

/// The cases of one file of `tests/conformance`.
pub fn cases(topic: &str) -> Vec<Case> {
    let path = format!("{}/tests/conformance/{topic}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let case = |(index, line): (usize, &str)| {
        let expected: serde_json::Value = serde_json::from_str(line).unwrap();
        let modules = serde_json::from_value(expected["modules"].clone()).unwrap_or_default();
        let script = Script { source: expected["source"].as_str().unwrap().into(), modules };
        Case { place: format!("{topic}:{}", index + 1), script, expected }
    };
    std::fs::read_to_string(path).unwrap().lines().enumerate().map(case).collect()
}
