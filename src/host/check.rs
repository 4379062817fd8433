//! Gives the checker what the host declared.

use std::cell::RefCell;

use super::policy::{Mistake, Policy};
use super::script::{Submission, result_type};
use super::wire::{Plain, Reader, Writer};
use super::{Caller, Stale};
use crate::tools::{self, Declaration, Environment, Module};

/// Answers with the diagnostics as JSON, or with a list of the modules that the message must hold first.
pub fn check(caller: Caller, message: &[u8], out: &mut Writer) -> Result<(), Stale> {
    match diagnose(&*caller.policy()?, &mut Reader::new(message)) {
        Ok(answer) => out.answer(&answer),
        Err(Mistake(mistake)) => out.mistake(&mistake),
    }
    Ok(())
}

fn diagnose(policy: &Policy, message: &mut Reader) -> Result<Plain, Mistake> {
    let submission = Submission::read(message)?;
    submission.input_types()?;
    submission.returns.map(result_type).transpose()?;

    let mut declarations = Vec::new();
    for _ in 0..message.count()? {
        let (name, is_function) = (message.text()?.into(), message.flag()?);
        let annotation = message.optional_text()?.map(String::from);
        declarations.push(Declaration { name, is_function, annotation, description: None });
    }
    let (is_module, takes_more) = (message.flag()?, message.flag()?);
    let mut files = Vec::new();
    for _ in 0..message.count()? {
        let (path, is_readable) = (message.text()?, message.flag()?);
        files.push((path, is_readable, message.optional_text()?));
    }

    let wanted = RefCell::new(Vec::new());
    let find = |path: &str| match files.iter().find(|(known, ..)| *known == path) {
        _ if !policy.allows_module(path) => Module::Missing,
        Some((_, true, source)) => source.map_or(Module::Missing, |source| Module::Source(source.into())),
        None if takes_more => {
            wanted.borrow_mut().push(path.into());
            Module::Unknown
        }
        _ => Module::Unknown,
    };
    let environment =
        Environment { declarations: &declarations, returns: submission.returns, modules: Some(&find), is_module };
    let diagnostics = tools::check(submission.source, &environment);
    let wanted = wanted.into_inner();
    Ok(if wanted.is_empty() {
        Plain::Text(tools::to_json(submission.source, &diagnostics))
    } else {
        Plain::List(wanted)
    })
}
