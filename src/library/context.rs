//! What builtins need from the world outside the script.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use super::Block;
use crate::value::{Array, Hash, Result, Str, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

/// The host, as one run sees it.
///
/// A method that returns a `Value` may answer at once, or `defer` to a task that waits on `Request::Host`.
pub trait Host {
    /// Takes the script's output, or halts the run if there is too much.
    fn write(&self, stream: Stream, text: &[u8]) -> Result<()>;

    /// Nanoseconds since the Unix epoch.
    fn now(&self) -> Result<i128>;

    /// The seed of all the run's randomness. It is asked for once, when first needed.
    fn seed(&self) -> Result<[u8; 32]>;

    /// The name of the local zone, if it is not UTC.
    fn time_zone(&self) -> Option<&str>;

    /// Calls the capability that `Function::Host(id)` stands for.
    fn call(&self, id: u32, args: Array, keywords: Option<Hash>, block: Option<Block>) -> Result<Value>;

    /// Gives the source of the file at a normalized path such as `billing/fees.vibe`, as a string.
    fn load(&self, path: &Str) -> Result<Value>;
}

/// One run's context. Cloning it is cheap.
#[derive(Clone)]
pub struct Cx(Rc<Shared>);

struct Shared {
    host: Rc<dyn Host>,
    state: RefCell<Vec<Rc<dyn Any>>>,
}

impl Cx {
    pub fn new(host: Rc<dyn Host>) -> Self {
        Self(Rc::new(Shared { host, state: RefCell::default() }))
    }

    pub fn host(&self) -> &dyn Host {
        &*self.0.host
    }

    /// The run's one `T`, made when first asked for: where a topic keeps its generator or its cache.
    pub fn state<T: Default + 'static>(&self) -> Rc<T> {
        let mut state = self.0.state.borrow_mut();
        state.iter().find_map(|known| known.clone().downcast().ok()).unwrap_or_else(|| {
            let made = Rc::<T>::default();
            state.push(made.clone());
            made
        })
    }

    /// Forgets all state, as if the run had just begun.
    pub fn reset(&self) {
        self.0.state.borrow_mut().clear();
    }
}
