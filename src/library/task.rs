//! Builtins that call back into the script.
//!
//! No script code may run on the native stack, so such a builtin is a *task*: a future that leaves a request here and
//! returns to the VM. The VM runs the block or method as it would any other, and polls the task again with the reply.
//! An error, `break` or `return` simply drops the task.
//!
//! The mailbox is only ever full between a poll and the VM's look at it, so one serves all runs.

use std::any::Any;
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use super::Returned;
use crate::syntax::ast::BinaryOp;
use crate::value::*;

/// The most values that a builtin yields at once.
pub const MOST_YIELDED: usize = 3;

pub enum Request {
    /// Calls a public member or method.
    Call { receiver: Value, name: Str, args: Array },
    /// Applies an operator, with an instance's own definition if it has one.
    Operate { op: BinaryOp, left: Value, right: Value },
    /// Calls the instance's own `to_s`, whatever its visibility.
    OwnText(Instance),
    /// Suspends the run until the host answers. Only the host knows what this holds.
    Host(Box<dyn Any>),
}

struct Mailbox {
    yielded: [Cell<Value>; MOST_YIELDED],
    yielded_count: Cell<usize>,
    request: Cell<Option<Box<Request>>>,
    reply: Cell<Value>,
    written: Cell<Value>,
    started: Cell<Option<Task>>,
}

thread_local! {
    static MAILBOX: ManuallyDrop<Mailbox> = const {
        ManuallyDrop::new(Mailbox {
            yielded: [const { Cell::new(Value::NIL) }; MOST_YIELDED],
            yielded_count: Cell::new(0),
            request: Cell::new(None),
            reply: Cell::new(Value::NIL),
            written: Cell::new(Value::UNSET),
            started: Cell::new(None),
        })
    };
}

/// Hands the rest of a builtin's work to a task. Return what this returns.
pub fn defer<T: Returned>(work: impl Future<Output = Result<T>> + 'static) -> Result<Value> {
    let paid = Reservation::new(size_of_val(&work) as u64)?;
    let task = Task { work: Box::pin(Converted { work }), _paid: paid };
    MAILBOX.with(|mailbox| mailbox.started.set(Some(task)));
    Ok(Value::DEFERRED)
}

pin_project_lite::pin_project! {
    /// Turns a task's result into a value. An `async` block would hold the work twice over.
    struct Converted<F> {
        #[pin]
        work: F,
    }
}

impl<T: Returned, F: Future<Output = Result<T>>> Future for Converted<F> {
    type Output = Result<Value>;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<Value>> {
        self.project().work.poll(context).map(|result| result?.into_value())
    }
}

/// The block that the script gave to a builtin. Call it only from a task, and await each call before the next.
#[derive(Clone, Copy)]
pub struct Block {
    /// How many parameters it declares or, if they are implicit, uses.
    pub arity: u16,
}

impl Block {
    #[inline(always)]
    pub fn call(self, argument: impl Into<Value>) -> Reply {
        self.call_with([argument.into()])
    }

    #[inline(always)]
    pub fn call_with<const N: usize>(self, arguments: [Value; N]) -> Reply {
        const { assert!(N <= MOST_YIELDED) };
        MAILBOX.with(|mailbox| {
            mailbox.yielded_count.set(N);
            let mut arguments = ManuallyDrop::new(arguments);
            for position in 0..N {
                // The VM has emptied the slot.
                std::mem::forget(mailbox.yielded[position].replace(arguments[position].take()));
            }
        });
        Reply { awaited: false }
    }
}

/// Asks the VM for something other than the block.
pub fn request(request: Request) -> Reply {
    MAILBOX.with(|mailbox| mailbox.request.set(Some(Box::new(request))));
    Reply { awaited: false }
}

/// What `value` stands for in text: the string from its class's `to_s` if it has one, or else the value itself.
pub async fn own_text(value: Value) -> Value {
    let Some(instance) = value.cast::<Instance>().filter(|instance| text_method(instance).is_some()) else {
        return value;
    };
    let text = request(Request::OwnText(instance.clone())).await;
    if text.kind() == Kind::String { text } else { value }
}

/// The class's own `to_s`, if it needs no arguments.
pub fn text_method(instance: &Instance) -> Option<&Method> {
    instance.class().methods.get(&Str::short("to_s")).filter(|method| method.needs_no_arguments)
}

/// From a task of a member that writes: makes `value` the receiver's new content. Call it after the last `await`.
pub fn write_back(value: impl Into<Value>) {
    MAILBOX.with(|mailbox| mailbox.written.set(value.into()));
}

#[must_use]
pub struct Reply {
    awaited: bool,
}

impl Future for Reply {
    type Output = Value;

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<Value> {
        if std::mem::replace(&mut self.awaited, true) {
            Poll::Ready(MAILBOX.with(|mailbox| mailbox.reply.replace(Value::NIL)))
        } else {
            Poll::Pending
        }
    }
}

/// The VM's side of the mailbox.
pub struct Task {
    work: Pin<Box<dyn Future<Output = Result<Value>>>>,
    _paid: Reservation,
}

impl Task {
    /// The task that a builtin has just deferred to.
    pub fn started() -> Self {
        MAILBOX.with(|mailbox| mailbox.started.take()).expect("a deferred result has a task")
    }

    /// Runs the task until it asks for something or ends. `reply` answers its last request; at first it is nil.
    #[inline(always)]
    pub fn resume(&mut self, reply: Value) -> Poll<Result<Value>> {
        MAILBOX.with(|mailbox| std::mem::forget(mailbox.reply.replace(reply)));
        self.work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }

    /// What a pending task asked for; `None` means its block.
    #[inline(always)]
    pub fn request() -> Option<Box<Request>> {
        MAILBOX.with(|mailbox| mailbox.request.take())
    }

    #[inline(always)]
    pub fn yielded_count() -> usize {
        MAILBOX.with(|mailbox| mailbox.yielded_count.get())
    }

    /// Takes one of the values that a task gave its block. Each must be taken.
    #[inline(always)]
    pub fn take_yielded(position: usize) -> Value {
        MAILBOX.with(|mailbox| mailbox.yielded[position].replace(Value::NIL))
    }

    /// What a finished task wrote to its receiver.
    pub fn written() -> Option<Value> {
        Some(MAILBOX.with(|mailbox| mailbox.written.replace(Value::UNSET))).filter(|value| !value.is_unset())
    }
}
