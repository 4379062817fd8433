//! A compiled script with what the host declared about it, and the caches that hold such things.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::cache::{Cache, Share, Ticket};
use super::policy::{Mistake, Policy, is_builtin};
use super::report;
use super::signature::parse_type;
use super::wire::{Malformed, Plain, Reader};
use crate::compile::{self, Options, Program, UnitKind};
use crate::syntax::SyntaxError;
use crate::value::*;

thread_local! {
    pub static SCRIPTS: RefCell<Cache> = RefCell::new(Cache::new(32 << 20));
    /// Policies and result types.
    pub static DECLARATIONS: RefCell<Cache> = RefCell::new(Cache::new(2 << 20));
    /// The share of the sandbox whose run is under way, for the modules that it requires.
    pub static SHARE: Cell<Share> = const { Cell::new(Share::WHOLE) };
}

/// What the first byte of a cache key is followed by.
#[repr(u8)]
enum Keyed {
    Script,
    Module,
    Policy,
    Type,
}

fn key(kind: Keyed, bytes: &[u8]) -> Vec<u8> {
    [&[kind as u8], bytes].concat()
}

type Shelf = std::thread::LocalKey<RefCell<Cache>>;

#[inline]
pub fn redeem<T: 'static>(shelf: &'static Shelf, ticket: Ticket) -> Option<Rc<T>> {
    shelf.with_borrow_mut(|cache| cache.get(ticket))?.downcast().ok()
}

fn find<T: 'static>(shelf: &'static Shelf, key: &[u8]) -> Option<(Ticket, Rc<T>)> {
    let ticket = shelf.with_borrow(|cache| cache.find(key))?;
    Some((ticket, redeem(shelf, ticket)?))
}

fn keep(shelf: &'static Shelf, key: Rc<[u8]>, item: Rc<dyn Any>, bytes: usize, share: Share) -> Ticket {
    shelf.with_borrow_mut(|cache| cache.insert(key, item, bytes, share))
}

/// A parsed declaration takes at most about this many times the size of its text.
const GROWTH: usize = 16;

pub fn declare_policy(message: &[u8]) -> Result<Ticket, Mistake> {
    let key = key(Keyed::Policy, message);
    if let Some((ticket, _)) = find::<Unmetered<Policy>>(&DECLARATIONS, &key) {
        return Ok(ticket);
    }
    let policy = Unmetered::new(|| Policy::read(Reader::new(message)))?;
    Ok(keep(&DECLARATIONS, key.into(), Rc::new(policy), message.len() * GROWTH, Share::WHOLE))
}

pub fn result_type(text: &str) -> Result<Rc<Unmetered<Type>>, Mistake> {
    let key = key(Keyed::Type, text.as_bytes());
    if let Some((_, ty)) = find(&DECLARATIONS, &key) {
        return Ok(ty);
    }
    let ty = Rc::new(parse_type(text, "returns")?);
    keep(&DECLARATIONS, key.into(), ty.clone(), text.len() * GROWTH, Share::WHOLE);
    Ok(ty)
}

/// Modules are cached by their source, never by their path.
pub fn compile_module(source: &str) -> Result<Rc<Program>, SyntaxError> {
    let key = key(Keyed::Module, source.as_bytes());
    if let Some((_, program)) = find(&SCRIPTS, &key) {
        return Ok(program);
    }
    let program = compile::compile(source, &Options { kind: UnitKind::Module, ..Options::default() })?;
    keep(&SCRIPTS, key.into(), program.clone(), program.size_in_bytes(), SHARE.get());
    Ok(program)
}

/// A source with its compile options, as JavaScript sends it.
pub struct Submission<'m> {
    pub filename: Option<&'m str>,
    pub returns: Option<&'m str>,
    /// Names and types.
    pub inputs: Vec<(&'m str, &'m str)>,
    pub source: &'m str,
}

impl<'m> Submission<'m> {
    pub fn read(message: &mut Reader<'m>) -> Result<Self, Malformed> {
        let (filename, returns) = (message.optional_text()?, message.optional_text()?);
        let mut inputs = Vec::new();
        for _ in 0..message.count()? {
            inputs.push((message.text()?, message.text()?));
        }
        Ok(Self { filename, returns, inputs, source: message.text()? })
    }

    pub fn input_types(&self) -> Result<Vec<Input>, Mistake> {
        let mut inputs = Vec::new();
        for (name, ty) in &self.inputs {
            let ty = parse_type(ty, &format!("inputs.{name}"))?;
            inputs.push(Input { name: Unmetered::new(|| Str::new(name))?, certain: ty.certain_kinds(), ty });
        }
        Ok(inputs)
    }
}

pub struct Input {
    pub name: Unmetered<Str>,
    pub ty: Unmetered<Type>,
    /// The kinds that pass without a closer look.
    pub certain: Kinds,
}

pub struct Script {
    key: Rc<[u8]>,
    pub program: Rc<Program>,
    pub filename: Option<Rc<str>>,
    pub inputs: Vec<Input>,
    pub returns: Option<Rc<Unmetered<Type>>>,
}

pub enum Refusal {
    Mistake(Mistake),
    /// The script's compile error.
    Error(Plain),
}

impl<T: Into<Mistake>> From<T> for Refusal {
    fn from(mistake: T) -> Self {
        Self::Mistake(mistake.into())
    }
}

impl Script {
    pub fn cached(message: &[u8], share: Share) -> Result<(Ticket, Rc<Self>), Refusal> {
        let key = key(Keyed::Script, message);
        if let Some(found) = find(&SCRIPTS, &key) {
            return Ok(found);
        }
        let script = Self::compile(key.into(), UnitKind::Script, &[])?;
        let bytes = script.program.size_in_bytes() + (message.len() - script.program.source().len()) * GROWTH;
        Ok((keep(&SCRIPTS, script.key.clone(), script.clone(), bytes, share), script))
    }

    /// One input of a session that has these variables.
    pub fn for_session(message: &[u8], variables: &[&str]) -> Result<Rc<Self>, Refusal> {
        Self::compile(key(Keyed::Script, message).into(), UnitKind::Session, variables)
    }

    fn compile(key: Rc<[u8]>, kind: UnitKind, variables: &[&str]) -> Result<Rc<Self>, Refusal> {
        let submission = Submission::read(&mut Reader::new(&key[1..]))?;
        let Submission { filename, source, .. } = submission;
        let (inputs, returns) = (submission.input_types()?, submission.returns.map(result_type).transpose()?);
        let names: Vec<_> = submission.inputs.iter().map(|(name, _)| *name).collect();
        let program = compile::compile(source, &Options { kind, inputs: &names, variables, ..Options::default() })
            .map_err(|error| Refusal::Error(report::syntax_error(&error, source, filename)))?;
        Ok(Rc::new(Self { filename: filename.map(Rc::from), key, program, inputs, returns }))
    }

    /// The message that this was compiled from.
    pub fn submission(&self) -> &[u8] {
        &self.key[1..]
    }

    /// Refuses names that the script could never see. `holder` is what the host called the object.
    pub fn check_names(&self, values: &Hash, holder: &str) -> Result<(), Mistake> {
        match values.keys().find(|name| is_builtin(name) && !self.inputs.iter().any(|input| *input.name == **name)) {
            Some(name) => Err(format!(
                "{holder}.{name} collides with the builtin `{name}`: rename it, or declare it in `inputs`"
            ))?,
            None => Ok(()),
        }
    }
}
