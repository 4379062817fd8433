//! A call's arguments, and binding them to a script function's parameters.

use std::ops::Range;

use super::Vm;
use super::stack::Stack;
use crate::bytecode::{Function, Parameter, Reg, Shape};
use crate::library::{count_of_arguments, hashes};
use crate::syntax::ast::ParamKind;
use crate::syntax::nearest;
use crate::value::*;
use crate::{error, quota};

pub struct Arguments {
    /// Holds the positional arguments; without it they are in the caller's registers.
    array: Option<Array>,
    /// Which items, or which registers.
    positions: Range<usize>,
    pub keywords: Option<Hash>,
    /// Whether the instruction after the call is its block.
    pub block: bool,
    pub parenthesized: bool,
}

impl Arguments {
    pub fn of_array(array: Array, keywords: Option<Hash>) -> Self {
        Self { positions: 0..array.len(), array: Some(array), keywords, block: false, parenthesized: true }
    }

    pub fn none() -> Self {
        Self { array: None, positions: 0..0, keywords: None, block: false, parenthesized: true }
    }

    #[inline]
    pub fn of_site(stack: &mut Stack, first: Reg, shape: Shape) -> Self {
        let keywords = shape.keywords.then(|| stack[first.plus(shape.count)].take().cast_into::<Hash>().ok()).flatten();
        let array = shape.splat.then(|| stack[first].take().cast_into::<Array>().ok()).flatten();
        let start = stack.base() + first.index();
        Self {
            positions: array.as_ref().map_or(start..start + usize::from(shape.count), |array| 0..array.len()),
            array,
            keywords: keywords.filter(|keywords| !keywords.is_empty()),
            block: shape.block,
            parenthesized: shape.parenthesized,
        }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether the call is only a name.
    pub fn is_absent(&self) -> bool {
        self.len() == 0 && self.keywords.is_none() && !self.block && !self.parenthesized
    }

    #[inline]
    pub fn positional<'a>(&'a self, stack: &'a Stack) -> &'a [Value] {
        &self.array.as_ref().map_or(stack.all(), |array| array)[self.positions.clone()]
    }

    /// Takes the first positional argument.
    #[inline]
    pub fn shift(&mut self, stack: &mut Stack) -> Option<Value> {
        let position = self.positions.next()?;
        Some(self.array.as_ref().map_or_else(|| stack.all_mut()[position].take(), |array| array[position].clone()))
    }

    pub fn take_rest(&mut self, stack: &mut Stack) -> Result<Array> {
        quota::charge_items(self.len() / 8)?;
        Array::from_exact((0..self.len()).map(|_| self.shift(stack).unwrap_or_default()))
    }

    /// Empties the caller's registers.
    #[inline]
    pub fn release(self, stack: &mut Stack) {
        if self.array.is_none() {
            stack.all_mut()[self.positions].iter_mut().for_each(|argument| *argument = Value::NIL);
        }
    }
}

impl Vm {
    /// Fills the parameters of the function just entered, the first of which is in `first`.
    pub(super) fn bind(
        &mut self,
        function: &Function,
        first: Reg,
        mut args: Arguments,
        may_take_options: bool,
    ) -> Result<()> {
        let (params, given) = (&function.params[..], args.len());
        let mut labels = args.keywords.take();
        let mut options = match &labels {
            Some(named) if may_take_options && wants_options(params, given, named) => {
                labels.take().map(|named| hashes::sorted_by_key(&named)).transpose()?.map(Value::from)
            }
            _ => None,
        };
        quota::charge_items(labels.as_ref().map_or(0, Hash::len))?;
        let (mut used_labels, mut missing) = (0, None);
        for (param, register) in params.iter().zip((0..).map(|position| first.plus(position))) {
            let mut labelled = || labels.as_ref()?.get(&param.name).cloned().inspect(|_| used_labels += 1);
            let value = match param.kind {
                ParamKind::Positional => args.shift(&mut self.stack).or_else(|| options.take()).or_else(labelled),
                ParamKind::Keyword => labelled(),
                ParamKind::Rest => {
                    let mut rest = args.take_rest(&mut self.stack)?;
                    options.take().into_iter().try_for_each(|options| rest.push(options))?;
                    Some(rest.into())
                }
                ParamKind::KeywordRest => {
                    let mut unused = labels.take().map_or_else(Hash::new, Ok)?;
                    taking_labels(params, given).try_for_each(|param| unused.remove(&param.name).map(drop))?;
                    Some(hashes::sorted_by_key(&unused)?.into())
                }
            };
            if value.is_none() && !param.is_optional {
                missing = missing.or(Some(param));
            }
            self.stack[register] = value.unwrap_or(Value::UNSET);
        }
        if args.len() > 0 {
            return Err(wrong_count(function, given));
        }
        if let Some(labels) = labels.filter(|labels| labels.len() > used_labels) {
            return Err(unused_label(function, given, &labels));
        }
        match missing {
            Some(param) if param.kind == ParamKind::Keyword => {
                Err(error!(Argument: "`{}` needs the keyword `{}:`", function.name, param.name))
            }
            Some(_) => Err(wrong_count(function, given)),
            None => Ok(()),
        }
    }
}

/// Whether labelled arguments become one positional hash.
fn wants_options(params: &[Parameter], given: usize, labels: &Hash) -> bool {
    let has_keywords = params.last().is_some_and(|last| last.kind >= ParamKind::Keyword);
    let first_unfilled = params.get(given).or(params.last().filter(|last| last.kind == ParamKind::Rest));
    !has_keywords && first_unfilled.is_some_and(|param| param.kind == ParamKind::Rest || !labels.contains(&param.name))
}

/// The parameters that a label can fill, once `given` positional arguments have been bound.
fn taking_labels(params: &[Parameter], given: usize) -> impl Iterator<Item = &Parameter> {
    let takes = move |(position, param): &(usize, &Parameter)| match param.kind {
        ParamKind::Positional => *position >= given,
        kind => kind == ParamKind::Keyword,
    };
    params.iter().enumerate().filter(takes).map(|(_, param)| param)
}

#[cold]
fn wrong_count(function: &Function, given: usize) -> Error {
    let positional = || function.params.iter().filter(|param| param.kind == ParamKind::Positional);
    let least = positional().filter(|param| !param.is_optional).count();
    let has_rest = function.params.iter().any(|param| param.kind == ParamKind::Rest);
    let wanted = count_of_arguments(least, (!has_rest).then(|| positional().count()));
    match positional().skip(given).find(|param| !param.is_optional) {
        Some(param) => {
            error!(Argument: "`{}` takes {wanted}, but was given {given}: `{}` is missing", function.name, param.name)
        }
        None => error!(Argument: "`{}` takes {wanted}, but was given {given}", function.name),
    }
}

#[cold]
fn unused_label(function: &Function, given: usize, labels: &Hash) -> Error {
    let known = || taking_labels(&function.params, given).map(|param| &param.name);
    let compared = (labels.len() as u64).min(function.params.len() as u64 + 1) * function.params.len() as u64;
    if let Err(halt) = quota::charge(compared / 8 + 8 * function.params.len() as u64) {
        return halt.into();
    }
    let label = labels.keys().find(|label| known().all(|name| name != *label)).cloned().unwrap_or_default();
    let name = &function.name;
    if function.params.iter().any(|param| param.name == label) {
        return error!(Argument: "`{name}` was given `{label}` twice");
    }
    match nearest(&label.to_string(), known().filter_map(Str::as_str)) {
        Some(near) => error!(Argument: "`{name}` has no keyword `{label}:`; did you mean `{near}:`?"),
        None => error!(Argument: "`{name}` has no keyword `{label}:`"),
    }
}
