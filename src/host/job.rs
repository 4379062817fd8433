//! Takes a script, a call or a batch from its start to its result. Everything here happens inside the run's heap.

use std::rc::Rc;

use super::batch::{Batch, read_thrown};
use super::journal::{self, digest};
use super::policy::Mistake;
use super::port::Port;
use super::report;
use super::script::{self, Input, Script};
use super::wire::{Allowance, Decoder, Form, Malformed, Notice, Reader, Reply, Task};
use crate::library::typing::Origin;
use crate::quota::{self, Halt, Meter};
use crate::value::*;
use crate::vm::{Progress, Vm};
use crate::{error, fail};

/// How a job ends without a result.
pub enum Ending {
    Failed(Failure),
    Mistake(Mistake),
}

impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        Self::Failed(error.catch())
    }
}

impl From<Malformed> for Ending {
    fn from(malformed: Malformed) -> Self {
        Error::from(malformed).into()
    }
}

impl From<Mistake> for Ending {
    fn from(mistake: Mistake) -> Self {
        Self::Mistake(mistake)
    }
}

/// `None` while there is more to do.
pub type Turn = Result<Option<Value>, Ending>;

pub struct Job {
    pub script: Rc<Script>,
    returns: Option<Rc<Unmetered<Type>>>,
    /// `None` leaves it to the starting message.
    form: Option<Form>,
    /// For all results together.
    allowance: Allowance,
    batch: Option<Box<Batch>>,
    /// The inputs, by position, that each row has to bring.
    lacking: Vec<usize>,
    /// The total of steps at which the job is stopped.
    step_limit: u64,
}

fn steps() -> u64 {
    quota::with_meter(Meter::steps)
}

impl Job {
    pub fn new(script: Rc<Script>, form: Option<Form>, allowance: Allowance, step_limit: u64) -> Self {
        Self { returns: script.returns.clone(), script, form, allowance, batch: None, lacking: Vec::new(), step_limit }
    }

    pub fn start(&mut self, vm: &mut Vm, port: &Port, message: &[u8]) -> Turn {
        port.journal.borrow_mut().record(journal::START, message)?;
        let message = &mut Reader::new(message);
        let task = Task::read(message)?;
        self.form = self.form.or(Some(Form::read(message)?));
        if let Some(returns) = message.optional_text()? {
            self.returns = Some(script::result_type(returns)?);
        }
        port.seed.set(message.optional_text()?.map(|seed| digest(0, seed.as_bytes())));

        let mut decoder = Decoder::default();
        let data = decoder.optional_hash(message)?;
        if let Some(data) = &data {
            self.script.check_names(data, "globals")?;
        }
        match task {
            Task::Script => vm.start_script(&self.script.program)?,
            Task::Call => {
                let name = Str::new(message.bytes()?)?;
                let (args, keywords) = (decoder.typed(message)?, decoder.optional_hash(message)?);
                vm.start_call(&self.script.program, name, args, keywords)?;
            }
            Task::Batch => {
                // The types of inputs may name the script's enums.
                vm.start_script(&self.script.program)?;
                self.batch = Some(Box::new(Batch::new(message.number()? as u64)));
                port.streams.set(1);
            }
        }
        drop(decoder);
        self.set_globals(vm, port, data)?;
        if self.batch.is_some() {
            vm.reset();
        }
        self.proceed(vm, port)
    }

    fn set_globals(&mut self, vm: &mut Vm, port: &Port, mut data: Option<Hash>) -> Result<()> {
        for (position, input) in self.script.inputs.iter().enumerate() {
            let mut globals = data.take().map_or_else(Hash::new, Ok)?;
            if !conform_input(vm, input, &mut globals)? {
                match vm.conform(&mut Value::default(), &input.ty, Origin::Host)? {
                    Ok(()) => globals.insert((*input.name).clone(), Value::NIL)?,
                    Err(_) if self.batch.is_some() => self.lacking.push(position),
                    Err(_) => return Err(missing(input)),
                }
            }
            data = Some(globals);
        }
        match (data, &port.policy.borrow().globals) {
            (Some(mut data), capabilities) => {
                for (name, capability) in capabilities.iter().flat_map(Hash::iter) {
                    data.insert(name.clone(), capability.clone())?;
                }
                vm.set_globals(data);
            }
            (None, Some(capabilities)) => vm.set_globals(capabilities.clone()),
            (None, None) => {}
        }
        Ok(())
    }

    /// Takes JavaScript's reply to the last question.
    pub fn answer(&mut self, vm: &mut Vm, port: &Port, reply: &[u8]) -> Turn {
        self.accept(vm, port, reply)?;
        self.proceed(vm, port)
    }

    fn accept(&mut self, vm: &mut Vm, port: &Port, reply: &[u8]) -> Result<()> {
        let question = port.question.get();
        if !question.is_approval {
            port.journal.borrow_mut().record(question.digest, reply)?;
        }
        let reply = &mut Reader::new(reply);
        let wanting_rows = self.batch.as_mut().filter(|batch| batch.row_limit.is_none());
        match (Reply::read(reply)?, wanting_rows) {
            (Reply::Value, None) => {
                quota::charge(reply.rest().len() as u64 / 16)?;
                let value = Decoder::only_value(reply)?;
                vm.answer(Ok(value));
            }
            (Reply::Thrown, None) => vm.answer(Err(read_thrown(reply)?)),
            (Reply::End, None) if question.stream.is_some() => vm.answer(Ok(Value::UNSET)),
            (Reply::End, Some(batch)) => batch.is_finished = true,
            (Reply::Rows, Some(batch)) => batch.load(reply.rest()),
            _ => return Err(Malformed.into()),
        }
        Ok(())
    }

    /// Runs until JavaScript is needed, or has waited long enough.
    pub fn proceed(&mut self, vm: &mut Vm, port: &Port) -> Turn {
        // Each row and each replayed reply starts a new slice of the meter's, so count across them here.
        const STEPS_PER_SLICE: u64 = 50_000;
        let slice_end = steps() + STEPS_PER_SLICE;
        loop {
            let progress = match &self.batch {
                _ if steps() > slice_end => Progress::Paused,
                Some(batch) if batch.row_limit.is_some() => vm.advance(),
                Some(batch) if batch.is_finished => return Ok(Some(Value::NIL)),
                Some(batch) if batch.needs_rows() => {
                    port.ask_for_item();
                    Progress::Waiting(Box::new(()))
                }
                Some(_) => match self.start_row(vm) {
                    Ok(()) => vm.advance(),
                    Err(Ending::Failed(error)) => Progress::Done(Err(error)),
                    Err(mistake) => return Err(mistake),
                },
                None => vm.advance(),
            };
            match progress {
                Progress::Paused => {
                    port.out.borrow_mut().notice(Notice::Paused);
                    return Ok(None);
                }
                Progress::Waiting(_) => {
                    let question = port.question.get();
                    let recalled = port.journal.borrow_mut().recall(question.digest, question.stream)?;
                    let Some(reply) = recalled else { return Ok(None) };
                    port.withdraw_question(&mut port.out.borrow_mut());
                    self.accept(vm, port, &reply)?;
                }
                Progress::Done(result) if self.batch.is_some() => self.finish_row(vm, port, result)?,
                Progress::Done(result) => return Ok(Some(self.conform_result(vm, result.map_err(Ending::Failed)?)?)),
            }
        }
    }

    fn conform_result(&self, vm: &Vm, mut value: Value) -> Result<Value> {
        if let Some(returns) = &self.returns
            && let Err(mismatch) = vm.conform(&mut value, returns, Origin::Script)?
        {
            fail!("the script's result: {mismatch}");
        }
        Ok(value)
    }

    fn start_row(&mut self, vm: &mut Vm) -> Result<(), Ending> {
        let Some(batch) = &mut self.batch else { return Ok(()) };
        let row = batch.next_row();
        let limit = steps().saturating_add(batch.row_steps).min(self.step_limit);
        batch.row_limit = Some(limit);
        quota::with_meter(|meter| meter.limit_steps(limit));

        let mut row = row?;
        if !batch.vetted.as_ref().is_some_and(|vetted| vetted.shares_keys_with(&row)) {
            self.script.check_names(&row, "row")?;
            batch.vetted = Some(row.with_same_keys(|_| Value::NIL)?);
        }
        vm.start_script(&self.script.program)?;
        for (position, input) in self.script.inputs.iter().enumerate() {
            if !conform_input(vm, input, &mut row)? && self.lacking.contains(&position) {
                return Err(missing(input).into());
            }
        }
        vm.set_row(row);
        Ok(())
    }

    fn finish_row(&mut self, vm: &mut Vm, port: &Port, result: Result<Value, Failure>) -> Result<()> {
        port.withdraw_question(&mut port.out.borrow_mut());
        let row_limit = self.batch.as_mut().and_then(|batch| batch.row_limit.take());
        let result = result.and_then(|value| Ok(self.conform_result(vm, value)?));
        if let Err(error) = result.and_then(|value| Ok(self.write_result(port, Notice::Row, &value)?)) {
            let is_rows_own = error.halt() == Some(Halt::Steps) && row_limit < Some(self.step_limit);
            if error.halt().is_some() && !is_rows_own {
                return Err(error.into());
            }
            let out = &mut *port.out.borrow_mut();
            let start = out.position();
            out.notice(Notice::RowFailed);
            out.plain(&report::failure(&error, Some("rowSteps"), None));
            // Traces are small, but a long message for every row would add up.
            self.allowance
                .spend(error.message.len().min(report::LONGEST_MESSAGE).saturating_sub(256))
                .inspect_err(|_| out.rewind(start))?;
        }
        vm.reset();
        quota::with_meter(|meter| meter.limit_steps(self.step_limit));
        Ok(())
    }

    /// Writes `notice` and the value, or nothing.
    pub fn write_result(&mut self, port: &Port, notice: Notice, value: &Value) -> Result<()> {
        let out = &mut *port.out.borrow_mut();
        let start = out.position();
        out.notice(notice);
        let is_batch_end = self.batch.is_some() && notice == Notice::Done;
        let written = match self.form {
            Some(form @ (Form::Display | Form::Text))
                if !is_batch_end && (form == Form::Display || !value.is_nil()) =>
            {
                let quotas = port.policy.borrow().quotas;
                report::write_rendered(out, value, form, &quotas, port.platform.poll, &mut self.allowance)
            }
            _ => out.value(value, &mut self.allowance),
        };
        written.inspect_err(|_| out.rewind(start))
    }
}

/// Checks an input's value, widening whole numbers where floats are declared. Returns false if there is none.
#[inline]
fn conform_input(vm: &Vm, input: &Input, values: &mut Hash) -> Result<bool> {
    let Some(slot) = values.slot_of(&input.name) else { return Ok(false) };
    if !input.certain.contains(values.slots()[slot].kind())
        && let Err(mismatch) = vm.conform(values.slot_mut(slot)?, &input.ty, Origin::Host)?
    {
        fail!("the input `{}`: {mismatch}", *input.name);
    }
    Ok(true)
}

fn missing(input: &Input) -> Error {
    error!("the input `{}` is missing: expected {}", *input.name, *input.ty)
}
