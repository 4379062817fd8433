//! The types that a host declares: of inputs and results, and of a capability's parameters.

use bumpalo::Bump;

use crate::library::typing::{self, NoNames, Origin};
use crate::syntax::ast::{self, Node, NodeKind, ParamKind};
use crate::syntax::{self, nearest};
use crate::value::*;
use crate::{error, fail};

/// Parses a type that the host gave for `what`. The error is for the host's developer.
pub fn parse_type(text: &str, what: &str) -> Result<Unmetered<Type>, String> {
    let arena = Bump::new();
    let written = syntax::parse_type(&arena, text);
    let written = written.map_err(|error| format!("{what} is not a type ({text:?}): {}", error.message))?;
    Unmetered::new(|| Type::from_syntax(written, &mut TypeIds::default()).map_err(|_| format!("{what} is too large")))
}

struct Parameter {
    name: Str,
    kind: ParamKind,
    ty: Option<Type>,
    /// Unset for a default that is not a literal, which is left to the handler.
    default: Option<Value>,
}

pub struct Signature {
    parameters: Vec<Parameter>,
    returns: Option<Type>,
}

impl Signature {
    /// Call it unmetered.
    pub fn parse(text: &str) -> Result<Self, String> {
        let arena = Bump::new();
        let (parameters, returns) = syntax::parse_signature(&arena, text).map_err(|error| error.message)?;
        Self::from_syntax(parameters, returns).map_err(|_| "it is too large".into())
    }

    fn from_syntax(written: &[ast::Param], returns: Option<&ast::Type>) -> Result<Self> {
        let mut ids = TypeIds::default();
        let mut kept = |ty: Option<&ast::Type>| ty.map(|ty| Type::from_syntax(ty, &mut ids)).transpose();
        let mut parameters = Vec::new();
        for parameter in written {
            let (name, ty) = (Str::new(parameter.name.text)?, kept(parameter.ty)?);
            let default = parameter.default.as_ref().map(literal).transpose()?;
            parameters.push(Parameter { name, kind: parameter.kind, ty, default });
        }
        Ok(Self { parameters, returns: kept(returns)? })
    }

    pub fn takes_keywords(&self) -> bool {
        self.parameters.last().is_some_and(|last| last.kind >= ParamKind::Keyword)
    }

    /// Binds as a script function would, and gives the handler's arguments: one for each positional parameter, the
    /// rest, and a hash if there are keyword parameters.
    pub fn bind(&self, callee: &str, mut args: Array, keywords: Option<Hash>) -> Result<Array> {
        let takes_keywords = self.takes_keywords();
        let mut labels = keywords;
        if !takes_keywords
            && let Some(unfilled) =
                self.parameters.get(args.len()).or(self.parameters.last().filter(|last| last.kind == ParamKind::Rest))
            && let Some(options) =
                labels.take_if(|labels| unfilled.kind == ParamKind::Rest || !labels.contains(&unfilled.name))
        {
            args.push(options)?;
        }

        let given = args.len();
        let mut args = args.into_iter();
        let mut bound = Array::with_capacity(given.max(self.parameters.len()))?;
        let mut named = takes_keywords.then(Hash::new).transpose()?;
        for parameter in &self.parameters {
            let mut value = match parameter.kind {
                ParamKind::Positional if let Some(arg) = args.next() => arg,
                ParamKind::Positional | ParamKind::Keyword => {
                    let labelled = labels.as_mut().map(|labels| labels.remove(&parameter.name)).transpose()?.flatten();
                    let found = labelled.or_else(|| parameter.default.clone());
                    found.ok_or_else(|| error!(Argument: "{callee} needs the argument `{}`", parameter.name))?
                }
                ParamKind::Rest => Array::collect(args.by_ref().map(Ok))?.into(),
                ParamKind::KeywordRest => labels.take().map_or_else(Hash::new, Ok)?.into(),
            };
            if let Some(ty) = parameter.ty.as_ref().filter(|_| !value.is_unset())
                && let Err(mismatch) = typing::conform(&mut value, ty, &NoNames, Origin::Script)?
            {
                fail!("argument `{}` of {callee}: {mismatch}", parameter.name);
            }
            match (parameter.kind, &mut named) {
                (ParamKind::Rest, _) if let Some(rest) = value.cast::<Array>() => bound.extend_from_slice(rest)?,
                (ParamKind::Keyword, Some(_)) if value.is_unset() => {}
                (ParamKind::Keyword, Some(named)) => named.insert(parameter.name.clone(), value)?,
                (ParamKind::KeywordRest, Some(named)) if let Some(rest) = value.cast::<Hash>() => {
                    rest.iter().try_for_each(|(key, value)| named.insert(key.clone(), value.clone()))?;
                }
                _ => bound.push(value)?,
            }
        }

        if args.next().is_some() {
            let most = bound.len();
            fail!(Argument: "{callee} takes at most {most} argument{}, but was given {given}", if most == 1 { "" } else { "s" });
        }
        if let Some(label) = labels.iter().flat_map(Hash::keys).next() {
            let names = self.parameters.iter().filter_map(|parameter| parameter.name.as_str());
            let hint =
                nearest(label.as_str().unwrap_or_default(), names).map(|name| format!("; did you mean `{name}:`?"));
            fail!(Argument: "{callee} was given the unexpected keyword `{label}:`{}", hint.unwrap_or_default());
        }
        named.map_or(Ok(()), |named| bound.push(named))?;
        Ok(bound)
    }

    /// Checks what the handler gave. The items for a block are checked against `T` if the result is an `array<T>`.
    pub fn check_result(&self, callee: &str, value: &mut Value, is_item: bool) -> Result<()> {
        let ty = match self.returns.as_ref().map(|ty| (ty, &ty.form)) {
            None => return Ok(()),
            Some((_, TypeForm::Basic(BasicType::Array))) if is_item => return Ok(()),
            Some((_, TypeForm::Array(item))) if is_item => item,
            Some((ty, _)) => ty,
        };
        typing::conform(value, ty, &NoNames, Origin::Host)?.map_err(|mismatch| error!("result of {callee}: {mismatch}"))
    }
}

fn literal(default: &Node) -> Result<Value> {
    Ok(match default.kind {
        NodeKind::Nil => Value::NIL,
        NodeKind::Bool(truth) => truth.into(),
        NodeKind::Int(int) => Value::int(int)?,
        NodeKind::Float(float) => Value::float(float)?,
        NodeKind::Str(text) => Str::new(text)?.into(),
        NodeKind::Symbol(name) => Str::new(name)?.to_symbol().into(),
        NodeKind::Array([]) => Array::new()?.into_constant().into(),
        NodeKind::Hash([]) => Hash::new()?.into(),
        _ => Value::UNSET,
    })
}
