//! Compiles each pattern once.
//!
//! A run remembers the regexes that it has made, and pays for each once. Behind that, small programs outlive runs,
//! which saves time but never a charge.

use std::cell::RefCell;
use std::rc::Rc;

use super::bill::Bill;
use super::parse::Flags;
use super::program::Program;
use crate::library::Cx;
use crate::value::*;

/// A run forgets its regexes when they hold this many bytes, so that making new ones in a loop needs no more memory.
const MOST_REMEMBERED: usize = 256 << 10;
const SHARED_PROGRAMS: usize = 128;
const LARGEST_SHARED: usize = 16 << 10;

/// What `Regex::compiled` holds.
struct Compiled {
    program: Rc<Program>,
    _paid: Reservation,
}

#[inline]
pub fn program_of(regex: &Regex) -> &Program {
    &regex.compiled.downcast_ref::<Compiled>().expect("only this module makes regexes").program
}

#[derive(Default)]
struct Remembered {
    /// Regexes by source, for each choice of flags.
    by_flags: [Option<Hash>; 4],
    bytes: usize,
}

struct Shared {
    source: Box<[u8]>,
    flags: usize,
    program: Rc<Program>,
}

thread_local! {
    static SHARED: RefCell<[Option<Shared>; SHARED_PROGRAMS]> = const { RefCell::new([const { None }; _]) };
}

pub fn regex(cx: &Cx, source: &Str, ignore_case: bool, dot_all: bool) -> Result<Object<Regex>> {
    let flags = usize::from(ignore_case) | usize::from(dot_all) << 1;
    let state = cx.state::<RefCell<Remembered>>();
    let remembered = &mut *state.borrow_mut();
    if let Some(known) = remembered.by_flags[flags].as_ref().and_then(|regexes| regexes.get(source)?.cast()) {
        return Ok(Object::clone(known));
    }
    if remembered.bytes > MOST_REMEMBERED {
        *remembered = Remembered::default();
    }

    let program = shared_program(source, flags, Flags::new(ignore_case, dot_all))?;
    let bytes = program.size_in_bytes();
    let compiled = Rc::new(Compiled { program, _paid: Reservation::new(bytes as u64)? });
    let regex = Object::new(Regex { source: source.clone(), ignore_case, dot_all, compiled })?;
    let regexes = match &mut remembered.by_flags[flags] {
        Some(regexes) => regexes,
        none => none.insert(Hash::new()?),
    };
    regexes.add(source.clone(), regex.clone().into())?;
    remembered.bytes += bytes + source.len();
    Ok(regex)
}

fn shared_program(source: &Str, flags: usize, settings: Flags) -> Result<Rc<Program>> {
    let place = (source.hash_code() as usize ^ flags) % SHARED_PROGRAMS;
    let known = SHARED.with_borrow(|shared| {
        let entry = shared[place].as_ref().filter(|entry| entry.flags == flags && *entry.source == **source);
        entry.map(|entry| entry.program.clone())
    });
    if let Some(program) = known {
        return Bill::pay_again(&program.payments).map(|()| program);
    }
    let program = Rc::new(Program::compile(source, settings)?);
    if program.size_in_bytes() + source.len() <= LARGEST_SHARED {
        let entry = Shared { source: source.as_bytes().into(), flags, program: program.clone() };
        SHARED.with_borrow_mut(|shared| shared[place] = Some(entry));
    }
    Ok(program)
}
