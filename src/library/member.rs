//! How a builtin is declared. Dispatch, argument checks, the checker, completion and the reference pages all read
//! the `Member` that one declaration makes.

use super::{Arguments, Cx};
use crate::value::{Hash, Kinds, Result, Value};

pub struct Member {
    /// The name, then any aliases.
    pub names: &'static [&'static str],
    pub params: &'static [Param],
    pub returns: Kinds,
    pub arity: Arity,
    /// Whether it writes to its receiver.
    pub mutates: bool,
    pub body: fn(&mut Value, &Arguments) -> Result<Value>,
    /// Markdown. Indented lines are examples, each ending in `# => result`.
    #[cfg(feature = "tools")]
    pub doc: &'static str,
}

pub struct Param {
    /// As Rust spells it; see `name`.
    pub identifier: &'static str,
    pub role: Role,
    pub kinds: Kinds,
    /// For messages, where naming the kinds is not enough.
    pub expected: Option<&'static str>,
}

impl Param {
    /// Without the underscores that Rust needed: `in_` is `in`.
    pub fn name(&self) -> &'static str {
        self.identifier.trim_matches('_')
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Required,
    Optional,
    Rest,
    Keyword,
    Block(BlockUse),
    /// Not the script's to pass.
    Context,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockUse {
    Ignored,
    Optional,
    Required,
    Refused,
}

#[derive(Clone, Copy, Debug)]
pub struct Arity {
    pub required: u8,
    /// `None` with a rest parameter.
    pub most: Option<u8>,
    pub block: BlockUse,
}

impl Arity {
    pub const fn of(params: &[Param]) -> Self {
        let mut arity = Self { required: 0, most: Some(0), block: BlockUse::Ignored };
        let mut at = 0;
        while at < params.len() {
            match (params[at].role, arity.most) {
                (Role::Required, Some(most)) => (arity.required, arity.most) = (most + 1, Some(most + 1)),
                (Role::Optional, Some(most)) => arity.most = Some(most + 1),
                (Role::Rest, _) => arity.most = None,
                (Role::Block(block), _) => arity.block = block,
                _ => {}
            }
            at += 1;
        }
        arity
    }

    #[inline]
    pub fn admits(&self, count: usize, has_block: bool) -> bool {
        let wrong_block = if has_block { BlockUse::Refused } else { BlockUse::Required };
        count >= self.required.into() && self.most.is_none_or(|most| count <= most.into()) && self.block != wrong_block
    }
}

impl Member {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Checks the shape of a call, then runs the body. The result may be `Value::DEFERRED`.
    pub fn call(
        &'static self,
        cx: &Cx,
        receiver: &mut Value,
        positional: &[Value],
        keywords: Option<&Hash>,
        block: Option<super::Block>,
    ) -> Result<Value> {
        if !self.arity.admits(positional.len(), block.is_some()) || keywords.is_some() {
            self.check_call(positional.len(), keywords, block.is_some())?;
        }
        (self.body)(receiver, &Arguments { member: self, cx, positional, keywords, block })
    }

    #[cold]
    fn check_call(&self, count: usize, keywords: Option<&Hash>, has_block: bool) -> Result<()> {
        let unknown = keywords.and_then(|keywords| keywords.keys().find(|key| !self.has_keyword(key)));
        match unknown.map(|key| self.unknown_keyword(&key.to_string())).or_else(|| self.misfit(count, has_block)) {
            Some(problem) => Err(crate::error!("{problem}")),
            None => Ok(()),
        }
    }

    pub fn keywords(&self) -> impl Iterator<Item = &'static str> {
        self.params.iter().filter(|param| param.role == Role::Keyword).map(Param::name)
    }

    pub fn has_keyword(&self, name: &[u8]) -> bool {
        self.keywords().any(|keyword| keyword.as_bytes() == name)
    }

    pub fn unknown_keyword(&self, keyword: &str) -> String {
        let name = self.name();
        match self.keywords().next() {
            Some(_) => format!("{name} has no keyword `{keyword}:`; it is {}", self.signature()),
            None if self.arity.most == Some(0) => format!("{name} takes no arguments, but was given `{keyword}:`"),
            None => format!("{name} takes no keywords; to pass a hash, write it in braces: {name}({{ {keyword}: … }})"),
        }
    }

    /// What is wrong with a call that has `count` positional arguments, if anything.
    pub fn misfit(&self, count: usize, has_block: bool) -> Option<String> {
        let (name, Arity { required, most, block }) = (self.name(), self.arity);
        let problem = if self.arity.admits(count, has_block) {
            return None;
        } else if !self.arity.admits(count, !has_block) {
            let wanted = count_of_arguments(required.into(), most.map(usize::from));
            format!("{name} takes {wanted}, but was given {count}; it is {}", self.signature())
        } else if block == BlockUse::Required {
            format!("{name} needs a block, as in `{name} {{ |item| … }}`")
        } else {
            format!("{name} takes no block")
        };
        Some(match super::advice::for_call(self, count, has_block) {
            Some(advice) => format!("{problem}; {advice}"),
            None => problem,
        })
    }

    /// As the reference shows it: `ljust(width: int | float, pad?: string) -> string`.
    pub fn signature(&self) -> String {
        let shown = self.params.iter().filter_map(|param| match param.role {
            Role::Required => Some(format!("{}: {}", param.name(), param.kinds)),
            Role::Optional => Some(format!("{}?: {}", param.name(), param.kinds)),
            Role::Rest => Some(format!("*{}", param.name())),
            Role::Keyword => Some(format!("{}:", param.name())),
            Role::Block(_) | Role::Context => None,
        });
        let list = shown.collect::<Vec<_>>().join(", ");
        let (open, close) = if list.is_empty() { ("", "") } else { ("(", ")") };
        let block = match self.arity.block {
            BlockUse::Required => " { … }",
            BlockUse::Optional => " { … }?",
            BlockUse::Ignored | BlockUse::Refused => "",
        };
        format!("{}{open}{list}{close}{block} -> {}", self.name(), self.returns)
    }
}

/// "no arguments", "1 argument", "1 to 3 arguments" or "at least 2 arguments".
pub fn count_of_arguments(least: usize, most: Option<usize>) -> String {
    let noun = if most.unwrap_or(least) == 1 { "argument" } else { "arguments" };
    match most {
        Some(0) => "no arguments".into(),
        Some(most) if most == least => format!("{least} {noun}"),
        Some(most) if least == 0 => format!("at most {most} {noun}"),
        Some(most) => format!("{least} to {most} {noun}"),
        None => format!("at least {least} {noun}"),
    }
}

/// Declares a table of builtins.
///
/// ```text
/// members! { PADDING;
///     /// Pads on the right to `width` characters.
///     ///
///     ///     "ab".ljust(5, ".") # => "ab..."
///     "ljust" fn(text: &Str, width: Index, pad: Option<&Str>) -> Str { … }
///
///     /// Keeps the items that the block accepts.
///     "select" | "alias" async fn(items: Array, block: Block) -> Array {
///         … block.call(item.clone()).await …
///     }
/// }
/// ```
///
/// The first parameter is the receiver: `()` for a function, and `&mut` for a member that writes to it. The types of
/// the others say how a script passes them (see `params`). The body gives a `Result` of the declared type.
///
/// An `async` member runs as a task, which is how it calls a block without the native stack. Its parameters must own
/// their values.
macro_rules! members {
    ($table:ident; $(
        $(#[doc = $doc:literal])*
        $($name:literal)|+ $($keyword:ident)+ ($receiver:tt: $receiver_type:ty $(, $param:ident: $type:ty)* $(,)?)
        -> $returns:ty $body:block
    )*) => {
        pub static $table: &[$crate::library::Member] = &[$({
            const PARAMS: &[$crate::library::Param] = &[$($crate::library::Param {
                identifier: stringify!($param),
                role: <$type as $crate::library::Parameter>::ROLE,
                kinds: <$type as $crate::library::Parameter>::KINDS,
                expected: <$type as $crate::library::Parameter>::EXPECTED,
            }),*];
            $crate::library::Member {
                names: &[$($name),+],
                params: PARAMS,
                returns: <$returns as $crate::library::Returned>::KINDS,
                arity: $crate::library::Arity::of(PARAMS),
                mutates: <$receiver_type as $crate::library::Receiver>::MUTATES,
                body: |receiver, _arguments| {
                    #[allow(clippy::let_unit_value, reason = "a function has no receiver")]
                    let $receiver = <$receiver_type as $crate::library::Receiver>::receive(receiver, _arguments)?;
                    let _taken = &mut $crate::library::Taken::default();
                    $(
                        let $param = <$type as $crate::library::Parameter>::take(_arguments, _taken)?;
                        _taken.params += 1;
                    )*
                    member_body!($($keyword)+ -> $returns $body)
                },
                #[cfg(feature = "tools")]
                doc: concat!($($doc, "\n"),*),
            }
        }),*];
    };
}

macro_rules! member_body {
    (fn -> $returns:ty $body:block) => {
        $crate::library::Returned::into_value($crate::library::run_body::<$returns>(|| $body)?)
    };
    (async fn -> $returns:ty $body:block) => {
        $crate::library::defer::<$returns>(async move { $body })
    };
}

/// Gives a member's body a function of its own, so that `return` means what it seems to.
#[inline(always)]
pub fn run_body<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    body()
}
