//! The Rust types that a builtin's receiver, parameters and result can have, and how script values become them.
//!
//! | Parameter type               | The script passes                                                     |
//! |------------------------------|-----------------------------------------------------------------------|
//! | `Value`, `&Value`            | anything                                                              |
//! | `Str`, `Array`, `Hash`, `&…` | a value of that kind; also `Symbol`, `Object<T>` and `&T` for payloads |
//! | `i64`, `bool`                | an int of 64 bits; a bool                                             |
//! | `Index`, `Count`, `Key`      | see each                                                              |
//! | `OrNil<T>`                   | a `T`, or nil                                                         |
//! | `Option<T>`                  | a `T`, or nothing                                                     |
//! | `&[Value]`, `Rest`           | all remaining positional arguments                                    |
//! | `Keyword<T>`                 | optionally, a `T` under the parameter's name                          |
//! | `Block`, `Option<Block>`     | a block; `NoBlock` refuses one, and otherwise one is ignored          |
//! | `&Cx`, `Cx`                  | nothing: this is the run's context                                    |

use super::{Block, BlockUse, Cx, Member, Role};
use crate::error;
use crate::value::*;

/// One call's arguments. Their number, and the presence of a block, have been checked.
pub struct Arguments<'a> {
    pub member: &'static Member,
    pub cx: &'a Cx,
    pub positional: &'a [Value],
    pub keywords: Option<&'a Hash>,
    pub block: Option<Block>,
}

/// How far a member has got in taking its arguments. It is all constants by the time that it is compiled.
#[derive(Clone, Copy, Default)]
pub struct Taken {
    pub params: usize,
    positional: usize,
}

impl<'a> Arguments<'a> {
    #[inline(always)]
    fn next(&self, taken: &mut Taken) -> Option<&'a Value> {
        taken.positional += 1;
        self.positional.get(taken.positional - 1)
    }

    #[inline(always)]
    fn convert<T: FromValue<'a>>(&self, value: &'a Value, taken: &Taken) -> Result<T> {
        T::from_value(value).ok_or_else(|| self.wrong_argument(taken.params, value))
    }

    fn keyword(&self, param: usize) -> Option<&'a Value> {
        let name = self.member.params[param].name().as_bytes();
        self.keywords?.iter().find(|(key, _)| key.as_bytes() == name).map(|(_, value)| value)
    }

    #[cold]
    #[inline(never)]
    fn wrong_argument(&self, param: usize, found: &Value) -> Error {
        let param = &self.member.params[param];
        let expected = param.expected.map_or_else(|| param.kinds.to_string(), String::from);
        error!("{} expects {expected} for `{}`, but found {}", self.member.name(), param.name(), Described(found))
    }

    /// A member is found by its receiver's kind, so this is for an int that is too large.
    #[cold]
    #[inline(never)]
    fn wrong_receiver(&self, found: &Value) -> Error {
        error!("{} expects an int of up to 64 bits, but found {}", self.member.name(), Described(found))
    }
}

/// A value in a message: its kind, and its text if that is short. `int 5`, `string "abc"`, `array`, `Cart instance`.
pub struct Described<'a>(pub &'a Value);

impl std::fmt::Display for Described<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        const LONGEST: usize = 40;
        match self.0.view() {
            View::Bool(truth) => write!(out, "{truth}"),
            View::Int(int) => write!(out, "int {int}"),
            View::String(text) if text.len() <= LONGEST => write!(out, "string \"{text}\""),
            View::Symbol(symbol) if symbol.len() <= LONGEST => write!(out, "symbol :{}", symbol.name()),
            View::Instance(instance) => write!(out, "{} instance", instance.class().name),
            View::Class(class) => write!(out, "{} {}", if class.is_module { "module" } else { "class" }, class.name),
            View::Enum(owner) => write!(out, "enum {}", owner.name),
            View::EnumMember(member) => write!(out, "{}::{}", member.owner.name, member.name()),
            View::Namespace(namespace) => write!(out, "{}", namespace.name),
            _ => out.write_str(self.0.kind().name()),
        }
    }
}

/// A type that one script value can be read as.
pub trait FromValue<'a>: Sized {
    const KINDS: Kinds;
    /// For messages, where naming the kinds is not enough.
    const EXPECTED: Option<&'static str> = None;

    fn from_value(value: &'a Value) -> Option<Self>;

    /// Converts a value that is not a whole argument. `what` names it in the message: "an array index".
    #[inline]
    fn expect(value: &'a Value, what: &str) -> Result<Self> {
        Self::from_value(value).ok_or_else(|| unexpected(what, Self::KINDS, Self::EXPECTED, value))
    }
}

#[cold]
fn unexpected(what: &str, kinds: Kinds, expected: Option<&str>, found: &Value) -> Error {
    let expected = expected.map_or_else(|| kinds.to_string(), String::from);
    error!("expected {expected} for {what}, but found {}", Described(found))
}

/// An int of 64 bits, or a finite float in that span, cut toward zero.
#[derive(Clone, Copy)]
pub struct Index(pub i64);

/// An `Index` that is not negative.
#[derive(Clone, Copy)]
pub struct Count(pub u64);

impl Count {
    /// The count, but no more than `most`.
    pub fn up_to(self, most: usize) -> usize {
        self.0.min(most as u64) as usize
    }
}

/// A string, or a symbol's name.
pub struct Key(pub Str);

pub struct OrNil<T>(pub Option<T>);

pub struct Keyword<T>(pub Option<T>);

/// The remaining positional arguments, for a task.
pub struct Rest(pub Array);

pub struct NoBlock;

/// Implements `FromValue`: `from_value!(Type: kinds, "what is expected", |value| conversion)`.
macro_rules! from_value {
    ($type:ty: $kinds:expr, $($expected:literal,)? |$value:ident| $conversion:expr) => {
        impl<'a> $crate::library::FromValue<'a> for $type {
            const KINDS: $crate::value::Kinds = $kinds;
            $(const EXPECTED: Option<&'static str> = Some($expected);)?

            #[inline]
            fn from_value($value: &'a $crate::value::Value) -> Option<Self> {
                $conversion
            }
        }
    };
}

from_value!((): Kinds::ANY, |_value| Some(()));
from_value!(Value: Kinds::ANY, |value| Some(value.clone()));
from_value!(&'a Value: Kinds::ANY, |value| Some(value));
from_value!(bool: Kinds::of(Kind::Bool), |value| (value.kind() == Kind::Bool).then(|| value.is_truthy()));
from_value!(i64: Kinds::of(Kind::Int), "an int of up to 64 bits", |value| value.as_i64());
from_value!(f64: Kinds::of(Kind::Float), |value| value.as_f64());
from_value!(Key: Kinds::of(Kind::String).or(Kind::Symbol), "a string or symbol", |value| value.as_key().map(Key));
from_value!(Index: Kinds::NUMBER, "a whole number of up to 64 bits", |value| {
    let span = i64::MIN as f64..-(i64::MIN as f64);
    value.as_i64().or_else(|| value.as_f64().filter(|float| span.contains(float)).map(|float| float as i64)).map(Index)
});
from_value!(Count: Kinds::NUMBER, "a count of 0 or more", |value| {
    Index::from_value(value).and_then(|index| index.0.try_into().ok()).map(Count)
});

macro_rules! typed_values {
    ($($type:ty),*) => {$(
        from_value!($type: Kinds::of(<$type as Typed>::KIND), |value| value.cast().cloned());
        from_value!(&'a $type: Kinds::of(<$type as Typed>::KIND), |value| value.cast());

        impl Returned for $type {
            const KINDS: Kinds = Kinds::of(<$type as Typed>::KIND);

            #[inline(always)]
            fn into_value(self) -> Result<Value> {
                Ok(self.into())
            }
        }
    )*};
}

macro_rules! payload_values {
    ($($type:ty),*) => {$(
        typed_values!(Object<$type>);
        from_value!(&'a $type: Kinds::of(<$type as Payload>::KIND), |value| value.get());

        impl Returned for $type {
            const KINDS: Kinds = Kinds::of(<$type as Payload>::KIND);

            fn into_value(self) -> Result<Value> {
                Value::new(self)
            }
        }
    )*};
}

typed_values!(Str, Symbol, Array, Hash, Instance);
payload_values!(Range, Regex, Match, Money, Duration, Time, Class, Enum, EnumMember, Type, Failure);

impl<'a, T: FromValue<'a>> FromValue<'a> for OrNil<T> {
    const KINDS: Kinds = T::KINDS.or(Kind::Nil);
    const EXPECTED: Option<&'static str> = T::EXPECTED;

    fn from_value(value: &'a Value) -> Option<Self> {
        if value.is_nil() { Some(Self(None)) } else { T::from_value(value).map(|inner| Self(Some(inner))) }
    }
}

pub trait Receiver<'a>: Sized {
    const MUTATES: bool = false;

    fn receive(receiver: &'a mut Value, arguments: &Arguments) -> Result<Self>;
}

impl<'a, T: FromValue<'a>> Receiver<'a> for T {
    #[inline(always)]
    fn receive(receiver: &'a mut Value, arguments: &Arguments) -> Result<Self> {
        let receiver = &*receiver;
        T::from_value(receiver).ok_or_else(|| arguments.wrong_receiver(receiver))
    }
}

macro_rules! mutable_receivers {
    ($($type:ty),*) => {$(
        impl<'a> Receiver<'a> for &'a mut $type {
            const MUTATES: bool = true;

            #[inline(always)]
            fn receive(receiver: &'a mut Value, _: &Arguments) -> Result<Self> {
                Ok(receiver.cast_mut().expect("a member is found by its receiver's kind"))
            }
        }
    )*};
}

mutable_receivers!(Array, Hash);

pub trait Parameter<'a>: Sized {
    const ROLE: Role;
    const KINDS: Kinds = Kinds::ANY;
    /// See `FromValue::EXPECTED`.
    const EXPECTED: Option<&'static str> = None;

    fn take(arguments: &Arguments<'a>, taken: &mut Taken) -> Result<Self>;
}

macro_rules! converted_parameter {
    ($type:ty: $role:expr, |$arguments:ident, $taken:ident| $converted:expr) => {
        impl<'a, T: FromValue<'a>> Parameter<'a> for $type {
            const ROLE: Role = $role;
            const KINDS: Kinds = <T as FromValue>::KINDS;
            const EXPECTED: Option<&'static str> = <T as FromValue>::EXPECTED;

            #[inline(always)]
            fn take($arguments: &Arguments<'a>, $taken: &mut Taken) -> Result<Self> {
                $converted
            }
        }
    };
}

converted_parameter!(T: Role::Required, |arguments, taken| arguments.convert(arguments.next(taken).unwrap(), taken));
converted_parameter!(Option<T>: Role::Optional, |arguments, taken| match arguments.next(taken) {
    Some(value) => arguments.convert(value, taken).map(Some),
    None => Ok(None),
});
converted_parameter!(Keyword<T>: Role::Keyword, |arguments, taken| match arguments.keyword(taken.params) {
    Some(value) => arguments.convert(value, taken).map(Some).map(Keyword),
    None => Ok(Keyword(None)),
});

macro_rules! parameter {
    ($type:ty: $role:expr, |$arguments:ident $(, $taken:ident)?| $value:expr) => {
        impl<'a> Parameter<'a> for $type {
            const ROLE: Role = $role;

            #[inline(always)]
            fn take($arguments: &Arguments<'a>, _taken: &mut Taken) -> Result<Self> {
                $(let $taken = _taken;)?
                Ok($value)
            }
        }
    };
}

parameter!(&'a [Value]: Role::Rest, |arguments, taken| arguments.positional.get(taken.positional..).unwrap_or_default());
parameter!(Rest: Role::Rest, |arguments, taken| Rest(Array::from_slice(Parameter::take(arguments, taken)?)?));
parameter!(Block: Role::Block(BlockUse::Required), |arguments| arguments.block.unwrap());
parameter!(Option<Block>: Role::Block(BlockUse::Optional), |arguments| arguments.block);
parameter!(NoBlock: Role::Block(BlockUse::Refused), |_arguments| NoBlock);
parameter!(&'a Cx: Role::Context, |arguments| arguments.cx);
parameter!(Cx: Role::Context, |arguments| arguments.cx.clone());

/// A type that a builtin can give. `Value` is any kind, `()` is nil, and `Option<T>` is a `T` or nil.
pub trait Returned {
    const KINDS: Kinds;

    fn into_value(self) -> Result<Value>;
}

/// Implements `Returned`: `returned!(Type: kinds, |result| conversion)`.
macro_rules! returned {
    ($type:ty: $kinds:expr, |$result:ident| $conversion:expr) => {
        impl $crate::library::Returned for $type {
            const KINDS: $crate::value::Kinds = $kinds;

            #[inline(always)]
            fn into_value(self) -> $crate::value::Result<$crate::value::Value> {
                let $result = self;
                $conversion
            }
        }
    };
}

returned!(Value: Kinds::ANY, |value| Ok(value));
returned!((): Kinds::of(Kind::Nil), |_nothing| Ok(Value::NIL));
returned!(bool: Kinds::of(Kind::Bool), |truth| Ok(truth.into()));
returned!(usize: Kinds::of(Kind::Int), |count| Ok(count.into()));
returned!(i64: Kinds::of(Kind::Int), |int| Value::int(int));
returned!(f64: Kinds::of(Kind::Float), |float| Value::float(float));

impl<T: Returned> Returned for Option<T> {
    const KINDS: Kinds = T::KINDS.or(Kind::Nil);

    #[inline(always)]
    fn into_value(self) -> Result<Value> {
        self.map_or(Ok(Value::NIL), T::into_value)
    }
}
