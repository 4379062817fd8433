//! Checks values against type annotations.
//!
//! A check recurses on the type, never on the data, so the parser's nesting limit bounds it. A collection remembers
//! the last type that it passed, which keeps typed code from going quadratic.

use std::fmt;

use super::Described;
use crate::quota;
use crate::value::*;

/// Finds the class or enum that a type names.
pub trait TypeNames {
    fn find(&self, namespace: Option<&Str>, name: &Str) -> Option<Value>;
}

/// For types that can name nothing.
pub struct NoNames;

impl TypeNames for NoNames {
    fn find(&self, _: Option<&Str>, _: &Str) -> Option<Value> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Script,
    /// JavaScript cannot tell 7 from 7.0, nor a symbol from a string: the type decides.
    Host,
}

/// Why a value does not have a type.
#[derive(Debug)]
pub struct Mismatch {
    expected: String,
    /// Innermost step first.
    path: Vec<String>,
    found: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "expected {}", self.expected)?;
        if !self.path.is_empty() {
            out.write_str(" at ")?;
            self.path.iter().rev().try_for_each(|step| out.write_str(step))?;
        }
        write!(out, ", but {}", self.found)
    }
}

/// Checks `value`, replacing it if any part has to be coerced. The outer error is a halt.
pub fn conform(value: &mut Value, ty: &Type, names: &dyn TypeNames, origin: Origin) -> Result<Result<(), Mismatch>> {
    let mut check = Check { names, origin, explaining: false };
    let mut verdict = check.value(value, ty)?;
    if let Verdict::Fails(_) = verdict {
        // Unions fail all the time on their way to passing, so reasons are worked out only now.
        check.explaining = true;
        verdict = check.value(value, ty)?;
    }
    match verdict {
        Verdict::Passes => {}
        Verdict::Becomes(coerced) => *value = coerced,
        Verdict::Fails(reason) => return Ok(Err(*reason.expect("the failure was explained"))),
    }
    Ok(Ok(()))
}

enum Verdict {
    Passes,
    Becomes(Value),
    Fails(Option<Box<Mismatch>>),
}

struct Check<'a> {
    names: &'a dyn TypeNames,
    origin: Origin,
    explaining: bool,
}

impl Check<'_> {
    fn fails(&self, ty: &Type, found: fmt::Arguments) -> Result<Verdict> {
        if !self.explaining {
            return Ok(Verdict::Fails(None));
        }
        let expected = clipped(format_args!("{ty}"));
        quota::charge(4 + expected.len() as u64 / 8)?;
        Ok(Verdict::Fails(Some(Box::new(Mismatch { expected, path: Vec::new(), found: found.to_string() }))))
    }

    fn wrong_kind(&self, value: &Value, ty: &Type) -> Result<Verdict> {
        self.fails(ty, format_args!("found {}", Described(value)))
    }

    fn value(&self, value: &Value, ty: &Type) -> Result<Verdict> {
        match (&ty.form, value.view()) {
            (TypeForm::Basic(basic), _) if kinds_of(*basic).contains(value.kind()) => Ok(Verdict::Passes),
            (TypeForm::Basic(BasicType::Float), View::Int(int)) if self.origin == Origin::Host => {
                Ok(Verdict::Becomes(Value::float(int as f64)?))
            }
            (TypeForm::Basic(BasicType::Symbol), View::String(text)) if self.origin == Origin::Host => {
                Ok(Verdict::Becomes(text.to_symbol().into()))
            }
            (TypeForm::Nullable(_), View::Nil) => Ok(Verdict::Passes),
            (TypeForm::Nullable(inner), _) => self.value(value, inner),
            (TypeForm::Union(arms), _) => self.union(value, ty, arms),
            (TypeForm::Named { namespace, name }, _) => self.named(value, ty, namespace.as_ref(), name),
            (TypeForm::Array(item), View::Array(array)) => self.array(array, ty, item),
            (TypeForm::Hash(..) | TypeForm::Shape { .. }, View::Hash(hash)) => self.hash(hash, ty),
            (TypeForm::Hash(..) | TypeForm::Shape { .. }, _) => match super::record::fields(value)? {
                Some(fields) => self.hash(&fields, ty),
                None => self.wrong_kind(value, ty),
            },
            _ => self.wrong_kind(value, ty),
        }
    }

    fn union(&self, value: &Value, ty: &Type, arms: &[Type]) -> Result<Verdict> {
        if self.origin == Origin::Host && arms.iter().any(|arm| arm.certain_kinds().contains(value.kind())) {
            return Ok(Verdict::Passes);
        }
        quota::charge_items(arms.len() / 2)?;
        let quietly = Check { explaining: false, ..*self };
        for arm in arms {
            match quietly.value(value, arm)? {
                Verdict::Fails(_) => {}
                verdict => return Ok(verdict),
            }
        }
        self.wrong_kind(value, ty)
    }

    fn named(&self, value: &Value, ty: &Type, namespace: Option<&Str>, name: &Str) -> Result<Verdict> {
        let Some(named) = self.names.find(namespace, name) else {
            return self.fails(ty, format_args!("there is no type, class or enum of that name"));
        };
        let symbol = match value.view() {
            View::Instance(instance) if instance.class().as_value().is(&named) => return Ok(Verdict::Passes),
            View::EnumMember(member) if member.owner.as_value().is(&named) => return Ok(Verdict::Passes),
            View::Symbol(symbol) => Some(symbol.name()),
            View::String(text) if self.origin == Origin::Host => Some(text.clone()),
            _ => None,
        };
        let owner = named.cast::<Object<Enum>>();
        match owner.zip(symbol).and_then(|(owner, symbol)| Some((owner, *owner.symbols.get(&symbol)?))) {
            Some((owner, index)) => Ok(Verdict::Becomes(Value::new(EnumMember { owner: owner.clone(), index })?)),
            None => self.wrong_kind(value, ty),
        }
    }

    fn array(&self, array: &Array, ty: &Type, item_type: &Type) -> Result<Verdict> {
        let (known, certain) = (array.known_to_pass(ty.id), item_type.certain_kinds());
        quota::charge_items(array.len() - known)?;
        let mut coerced: Option<Array> = None;
        for (index, item) in array.iter().enumerate().skip(known).filter(|(_, item)| !certain.contains(item.kind())) {
            match self.value(item, item_type)? {
                Verdict::Passes => {}
                Verdict::Becomes(item) => coerced.get_or_insert_with(|| array.clone()).set(index, item)?,
                Verdict::Fails(reason) => return Ok(within(reason, format_args!("[{index}]"))),
            }
        }
        coerced.as_ref().unwrap_or(array).remember_passing(ty.id, array.len());
        Ok(coerced.map_or(Verdict::Passes, |coerced| Verdict::Becomes(coerced.into())))
    }

    fn hash(&self, hash: &Hash, ty: &Type) -> Result<Verdict> {
        if hash.is_known_to_pass(ty.id) {
            return Ok(Verdict::Passes);
        }
        let mut coerced: Option<Hash> = None;
        let mut entry = |key: &Str, value: &Value, entry_type: &Type| {
            match self.value(value, entry_type)? {
                Verdict::Passes => {}
                Verdict::Becomes(value) => coerced.get_or_insert_with(|| hash.clone()).insert(key.clone(), value)?,
                Verdict::Fails(reason) => return Ok(Some(within(reason, format_args!(".{key}")))),
            }
            Ok::<_, Error>(None)
        };
        match &ty.form {
            TypeForm::Hash(key_type, value_type) => {
                let keys = key_type.certain_kinds();
                if !hash.is_empty() && !keys.contains(Kind::String) && !keys.contains(Kind::Symbol) {
                    return self.fails(ty, format_args!("the keys of a hash are strings"));
                }
                quota::charge_items(hash.len())?;
                for (key, value) in hash.iter() {
                    if let Some(failure) = entry(key, value, value_type)? {
                        return Ok(failure);
                    }
                }
            }
            TypeForm::Shape { fields, open } => {
                quota::charge_items(fields.len())?;
                let mut present = 0;
                for field in fields {
                    match hash.get(&field.key) {
                        Some(value) => match entry(&field.key, value, &field.ty)? {
                            Some(failure) => return Ok(failure),
                            None => present += 1,
                        },
                        None if field.optional => {}
                        None => return self.fails(ty, format_args!("the key `{}` is missing", field.key)),
                    }
                }
                if !open && present < hash.len() {
                    return self.extra_key(hash, ty, fields);
                }
            }
            _ => unreachable!("only hash types are checked here"),
        }
        coerced.as_ref().unwrap_or(hash).remember_passing(ty.id);
        Ok(coerced.map_or(Verdict::Passes, |coerced| Verdict::Becomes(coerced.into())))
    }

    fn extra_key(&self, hash: &Hash, ty: &Type, fields: &[ShapeField]) -> Result<Verdict> {
        if !self.explaining {
            return Ok(Verdict::Fails(None));
        }
        quota::charge((fields.len() as u64).pow(2) / 8)?;
        let extra = hash.keys().find(|key| fields.iter().all(|field| field.key != **key)).cloned().unwrap_or_default();
        self.fails(ty, format_args!("found the extra key `{extra}`; end the shape with `...` to allow more"))
    }
}

fn within(mut reason: Option<Box<Mismatch>>, step: fmt::Arguments) -> Verdict {
    if let Some(mismatch) = &mut reason {
        mismatch.path.push(step.to_string());
    }
    Verdict::Fails(reason)
}
