//! The members that every value has.

use super::{Block, Described, Key, NoBlock, Promised, compare};
use crate::value::*;
use crate::{error, fail, quota};

members! { UNIVERSAL;
    /// Whether the value is nil.
    ///
    ///     [].first.nil? # => true
    "nil?" fn(value: &Value, _block: NoBlock) -> bool {
        Ok(value.is_nil())
    }

    /// The value itself. Nothing needs freezing: no write to one variable shows through another.
    ///
    ///     [1, 2].freeze # => [1, 2]
    "itself" | "freeze" fn(value: Value, _block: NoBlock) -> Value {
        Ok(value)
    }

    /// Always true.
    ///
    ///     "a".frozen? # => true
    "frozen?" fn(_: (), _block: NoBlock) -> bool {
        Ok(true)
    }

    /// An equal value; of an instance, a new one with the same instance variables.
    ///
    ///     [1, 2].dup # => [1, 2]
    "dup" | "clone" fn(value: &Value, _block: NoBlock) -> Value {
        let Some(instance) = value.cast::<Instance>() else { return Ok(value.clone()) };
        Ok(instance.duplicate()?.into())
    }

    /// As `==`, but the kinds must agree at every depth.
    ///
    ///     [1].eql?([1.0]) # => false
    "eql?" fn(value: &Value, other: &Value, _block: NoBlock) -> bool {
        compare::strictly_equal(value, other)
    }

    /// Whether the two are of one kind and `==`, or both NaN.
    ///
    ///     1.equal?(1.0) # => false
    "equal?" fn(value: &Value, other: &Value, _block: NoBlock) -> bool {
        let both_nan = [value, other].iter().all(|value| value.as_f64().is_some_and(f64::is_nan));
        Ok(both_nan || (value.kind() == other.kind() && compare::equal(value, other)?))
    }

    /// Runs the block with the value, and gives the value.
    ///
    ///     seen = nil; [3, 1].sort.tap { |sorted| seen = sorted }.first # => 1
    "tap" async fn(value: Value, block: Block) -> Value {
        quota::charge(1)?;
        block.call(value.clone()).await;
        Ok(value)
    }

    /// Runs the block with the value, and gives the block's result.
    ///
    ///     5.yield_self { |n| n * n } # => 25
    "yield_self" async fn(value: Value, block: Block) -> Value {
        quota::charge(1)?;
        Ok(block.call(value).await)
    }

    /// Calls the member or method `name`, even a private one, with the other arguments and the block.
    ///
    ///     [3, 1, 2].send(:first, 2) # => [3, 1]
    "send" fn(_: (), _name: Key, _arguments: &[Value], _block: Option<Block>) -> Value {
        Err(left_to_the_vm())
    }

    /// As `send`, for public members and methods only.
    ///
    ///     "abc".public_send("upcase") # => "ABC"
    "public_send" fn(_: (), _name: Key, _arguments: &[Value], _block: Option<Block>) -> Value {
        Err(left_to_the_vm())
    }

    /// Whether the value has a member or method `name`. With `all`, private and protected ones count too.
    ///
    ///     5.respond_to?(:even?) # => true
    "respond_to?" fn(_: (), _name: Key, _all: Option<bool>, _block: NoBlock) -> Promised<bool> {
        Err(left_to_the_vm())
    }

    /// Whether the value is an instance of a class that the script declares. For other kinds, see `is_type?`.
    ///
    ///     class Cart; end; Cart.new.is_a?(Cart) # => true
    "is_a?" | "kind_of?" | "instance_of?" fn(value: &Value, class: &Class, _block: NoBlock) -> bool {
        Ok(value.cast::<Instance>().is_some_and(|instance| instance.class_id() == class.id))
    }

    /// Whether the value is of the named type: `nil`, `bool`, `int`, `float`, `number`, `string`, `symbol`, `array`,
    /// `hash`, `range`, `duration`, `time`, `money`, a class or an enum. A `?` after the name also admits nil.
    ///
    ///     5.is_type?(:number) # => true
    ///     nil.is_type?("string?") # => true
    "is_type?" fn(value: &Value, name: Key, _block: NoBlock) -> bool {
        is_type(value, &name.0, &|_, _| None)
    }
}

/// Three members look up methods, which only the VM can do. It takes their calls before they get here.
fn left_to_the_vm() -> Error {
    error!("this member cannot be called indirectly")
}

/// `is_type?`. `find_enum` looks up the two parts of a name such as `billing.Status`.
pub fn is_type(value: &Value, name: &Str, find_enum: &dyn Fn(&Str, &Str) -> Option<Value>) -> Result<bool> {
    const LONGEST_NAME: usize = 256;
    let text = if name.len() <= LONGEST_NAME { name.as_str().unwrap_or_default() } else { "" };
    let (atom, admits_nil) = text.strip_suffix('?').map_or((text, false), |atom| (atom, true));
    let owner = value.get::<EnumMember>().map(|member| &member.owner);
    let passes = if let Some(kinds) = kinds_named(atom) {
        kinds.contains(value.kind())
    } else if is_constant_name(atom) {
        let class_name = value.cast::<Instance>().map(|instance| &instance.class().name);
        class_name.or(owner.map(|owner| &owner.name)).is_some_and(|name| **name == *atom.as_bytes())
    } else if let Some((alias, name)) = atom.split_once('.')
        && let Some(named) = find_enum(&Str::new(alias)?, &Str::new(name)?)
    {
        owner.is_some_and(|owner| owner.as_value().is(&named))
    } else {
        fail!(
            "is_type? expects nil, bool, int, float, number, string, symbol, array, hash, range, duration, time, money \
             or the name of a class or enum, but found {}",
            Described(name.as_value())
        );
    };
    Ok(passes || (admits_nil && value.is_nil()))
}

fn kinds_named(name: &str) -> Option<Kinds> {
    use BasicType::*;
    Some(kinds_of(match name {
        "nil" => Nil,
        "bool" => Bool,
        "int" => Int,
        "float" => Float,
        "number" => Number,
        "string" => String,
        "symbol" => Symbol,
        "array" => Array,
        "hash" | "object" => Hash,
        "range" => Range,
        "duration" => Duration,
        "time" => Time,
        "money" => Money,
        _ => return None,
    }))
}

fn is_constant_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.chars().all(|char| char.is_alphanumeric() || char == '_')
}
