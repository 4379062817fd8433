//! Drives the builtins that call back into the script. See `library::task`.

use std::task::Poll;

use super::arguments::Arguments;
use super::lookup::{Access, Target};
use super::{Progress, Vm};
use crate::bytecode::{Place, Sink};
use crate::library::task::{self, Request, Task};
use crate::quota;
use crate::value::*;

pub struct Running {
    task: Task,
    /// Where its receiver came from, if it may write to that.
    place: Option<&'static Place>,
    /// While a request is being started, a reply waits here instead of resuming the task, which would recurse.
    is_asking: bool,
    reply: Option<Value>,
}

impl Vm {
    /// Delivers a builtin's result, or starts the task that it deferred to.
    #[inline]
    pub(super) fn complete(&mut self, result: Value, sink: Sink, place: Option<&'static Place>) -> Result<()> {
        if result.is(&Value::DEFERRED) { self.start_task(sink, place) } else { self.give(result, sink) }
    }

    /// The end of a builtin is a place to pause: a row of them may have no loop or call between.
    #[inline(always)]
    fn give(&mut self, result: Value, sink: Sink) -> Result<()> {
        match sink.register() {
            Some(dst) => self.stack[dst].assign(result),
            None if sink == Sink::NOWHERE => result.discard(),
            None => return self.deliver(sink, result),
        }
        self.pay(0);
        Ok(())
    }

    #[inline(never)]
    fn start_task(&mut self, sink: Sink, place: Option<&'static Place>) -> Result<()> {
        let is_for_a_request = self.tasks.last().is_some_and(|asker| asker.is_asking);
        self.tasks.push(Running { task: Task::started(), place, is_asking: is_for_a_request, reply: None })?;
        self.stack.push_light(sink, true).inspect_err(|_| drop(self.tasks.pop()))?;
        self.resume_task(Value::NIL)
    }

    /// Pops the newest frame, which is a task's, and drops the task.
    pub(super) fn end_task(&mut self) -> (Sink, Option<&'static Place>) {
        (self.stack.pop_light().sink, self.tasks.pop().and_then(|running| running.place))
    }

    /// Drops the tasks that were waiting, one for the next, on a result that was bound for `sink` and will not come.
    pub(super) fn end_askers(&mut self, mut sink: Sink) {
        while sink == Sink::TASK {
            sink = self.end_task().0;
        }
    }

    pub(super) fn answer_task(&mut self, answer: Result<Value>) -> Result<()> {
        match answer {
            Ok(reply) => self.resume_task(reply),
            Err(error) => {
                self.end_askers(Sink::TASK);
                Err(error)
            }
        }
    }

    /// Gives `reply` to the newest task, and does what it asks next.
    #[inline(never)]
    pub(super) fn resume_task(&mut self, mut reply: Value) -> Result<()> {
        loop {
            let running = self.tasks.last_mut().expect("a task is waiting");
            if running.is_asking {
                running.reply = Some(reply);
                return Ok(());
            }
            let poll = running.task.resume(reply);
            let frame = *self.stack.frames().last().expect("a task has a frame");
            reply = match poll {
                Poll::Pending => {
                    let Some(request) = Task::request() else {
                        self.start_block(frame, Task::yielded_count(), |_, position| Task::take_yielded(position));
                        return Ok(());
                    };
                    self.stack.revisit(frame);
                    match self.ask(*request)? {
                        Some(reply) => reply,
                        None => return Ok(()),
                    }
                }
                Poll::Ready(result) => {
                    let (written, (sink, place)) = (Task::written(), self.end_task());
                    if let (Some(written), Some(place)) = (written, place)
                        && let Some(content) = self.locate(place)?.filter(|content| content.kind() == written.kind())
                    {
                        *content = written;
                    }
                    match result.inspect_err(|_| self.end_askers(sink))? {
                        result if sink == Sink::TASK => result,
                        result => return self.give(result, sink),
                    }
                }
            };
        }
    }

    /// Starts on a task's request. Gives what to resume the newest task with, unless script code has to run first.
    #[inline(never)]
    fn ask(&mut self, request: Request) -> Result<Option<Value>> {
        let asker = self.tasks.len() - 1;
        self.tasks[asker].is_asking = true;
        let started = self.start_request(request);
        self.tasks[asker..].iter_mut().for_each(|running| running.is_asking = false);
        if started.is_err() {
            self.end_askers(Sink::TASK);
        }
        started.map(|()| self.tasks.last_mut().and_then(|running| running.reply.take()))
    }

    fn start_request(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Call { receiver, name, args } => {
                quota::charge(4)?;
                let mut args = Arguments::of_array(args, None);
                let target = self.member_of(&receiver, &name, Access::Public, &args)?;
                let target = self.see_through_send(target, &receiver, &mut args, false)?;
                self.invoke(target, receiver, args, Sink::TASK)
            }
            Request::Operate { op, left, right } => {
                quota::charge(2)?;
                self.operate(op, left, right, Sink::TASK)
            }
            Request::OwnText(instance) => {
                quota::charge(2)?;
                let method = task::text_method(&instance).expect("the task has checked for `to_s`");
                let code = self.code(instance.class().program, method.function);
                self.invoke(Target::Script(code), instance.into(), Arguments::none(), Sink::TASK)
            }
            Request::Host(request) => {
                self.progress = Some(Progress::Waiting(request));
                Ok(())
            }
        }
    }
}
