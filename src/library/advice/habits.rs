//! Names from other languages, and what Vibescript has instead.

use super::Advice;
use crate::library::{NAMESPACES, Owner};
use crate::value::{Kind, Kinds};

/// Each entry is the names of a habit, separated by spaces, and the answer to them.
type Table = [(&'static str, &'static str)];

/// A habit may have several answers; the one that the receiver has is used.
static MEMBER_SPELLINGS: &Table = &[
    ("inject fold", "reduce"),
    ("filter find_all where", "select"),
    ("collect", "map"),
    ("detect", "find"),
    ("forEach for_each foreach each_pair", "each"),
    ("some", "any?"),
    ("every", "all?"),
    ("includes contains contains? includes? has", "include?"),
    ("hasOwnProperty has_key", "key?"),
    ("len count", "size"),
    ("isEmpty is_empty blank?", "empty?"),
    ("indexOf findIndex", "index"),
    ("lastIndexOf", "rindex"),
    ("flat", "flatten"),
    ("sorted toSorted", "sort"),
    ("reversed toReversed", "reverse"),
    ("distinct unique", "uniq"),
    ("add", "push"),
    ("remove", "delete"),
    ("copy", "dup"),
    ("get", "fetch"),
    ("items entries", "to_a"),
    ("then", "yield_self"),
    ("trim", "strip"),
    ("trimStart trimLeft", "lstrip"),
    ("trimEnd trimRight", "rstrip"),
    ("toUpperCase upper uppercase", "upcase"),
    ("toLowerCase lower lowercase", "downcase"),
    ("startswith startsWith starts_with?", "start_with?"),
    ("endswith endsWith ends_with?", "end_with?"),
    ("replaceAll replace_all", "gsub"),
    ("padStart", "rjust"),
    ("padEnd", "ljust"),
    ("substring substr charAt", "slice"),
    ("splitlines", "lines"),
    ("test", "match?"),
    ("toString to_str str", "to_s"),
    ("to_int truncate trunc", "to_i"),
    ("to_float", "to_f"),
    ("magnitude", "abs"),
    ("begin", "first"),
    ("end", "last"),
    ("toISOString isoformat", "iso8601"),
    ("in_time_zone astimezone", "localtime"),
    ("today current", "now"),
    ("strptime", "parse"),
    ("loads load", "parse"),
    ("dumps dump generate", "stringify"),
];

const ARRAY: Kinds = Kinds::of(Kind::Array);
const HASH: Kinds = Kinds::of(Kind::Hash);
const MONEY: Kinds = Kinds::of(Kind::Money);
const TIME: Kinds = Kinds::of(Kind::Time);
const ITERABLE: Kinds = ARRAY.or(Kind::Hash).or(Kind::Range);

static MEMBER_EXPLANATIONS: &[(Kinds, &str, &str)] = &[
    (ITERABLE, "each_with_object", "start with `result = {}`, and fill it in an `each` block"),
    (ITERABLE, "each_index with_index", "use `each_with_index` or `map_with_index`"),
    (ITERABLE, "average avg mean", "write `list.sum.fdiv(list.size)`"),
    (ITERABLE.or(Kind::String), "present?", "write `!value.empty?`"),
    (ITERABLE, "to_json", "write `JSON.stringify(value)`"),
    (ITERABLE, "sum_by", "give `sum` a block"),
    (ARRAY, "concat extend", "write `list += other`"),
    (ARRAY, "delete_at splice", "write `list = list.take(i) + list.drop(i + 1)`"),
    (ARRAY, "intersection intersect?", "write `list & other`"),
    (ARRAY, "pluck", "write `map { |item| item[:name] }`"),
    (ARRAY, "tally_by count_by", "give `tally` a block"),
    (ARRAY, "uniq_by", "give `uniq` a block"),
    (ARRAY, "to_set", "there are no sets: use `uniq`, `union`, `-` and `&`"),
    (HASH, "update", "write `hash = hash.merge(other)`"),
    (HASH, "invert", "write `hash.to_a.to_h { |key, value| [value, key] }`"),
    (HASH, "default setdefault", "write `hash[key] ||= 0`, or read with `fetch(key, 0)`"),
    (HASH, "symbolize_keys stringify_keys", "none is needed: `hash[:a]` and `hash[\"a\"]` are one entry"),
    (Kinds::NUMBER, "toFixed", "write `format(\"%.2f\", number)`, or use `round(2)`"),
    (Kinds::NUMBER, "pow", "write `base ** exponent`"),
    (Kinds::NUMBER, "sqrt", "write `Math.sqrt(number)`"),
    (Kinds::NUMBER, "month months year years", "their length varies; write `Time.utc(t.year, t.month + 1, t.day)`"),
    (MONEY, "to_i to_f round abs zero? positive? negative?", "work on `.cents`; `money_cents` makes money again"),
    (TIME, "to_date beginning_of_day midnight", "write `Time.utc(t.year, t.month, t.day)`, or `Time.new` with `in:`"),
    (Kinds::ANY, "class", "only instances have one; test a kind with `is_type?(:int)`"),
    (Kinds::ANY, "call", "functions are not values: define one with `def`, or pass a block and `yield` to it"),
];

static MATH_EXPLANATIONS: &Table = &[
    ("floor ceil round abs", "numbers have it themselves, as in `2.5.floor`"),
    ("min max", "arrays have it, as in `[a, b].max`"),
    ("pow", "write `base ** exponent`"),
    ("random", "write `rand`"),
];

static NAME_SPELLINGS: &Table = &[
    ("null None undefined NULL Nil", "nil"),
    ("True TRUE", "true"),
    ("False FALSE", "false"),
    ("this", "self"),
    ("elif elseif", "elsif"),
    ("continue", "next"),
    ("throw fail", "raise"),
    ("try", "begin"),
    ("catch except", "rescue"),
    ("finally", "ensure"),
    ("switch", "case"),
    ("function func fn", "def"),
    ("println echo", "puts"),
    ("pp", "p"),
    ("parseInt int", "to_int"),
    ("parseFloat float", "to_float"),
    ("json", "JSON"),
    ("math", "Math"),
];

static NAME_EXPLANATIONS: &Table = &[
    ("and", "write `&&`"),
    ("or", "write `||`"),
    ("not", "write `!`"),
    ("len", "write `value.size`"),
    ("str", "write `value.to_s`"),
    ("console", "print with `puts`"),
    ("lambda proc Proc", "functions are not values: define one with `def`, or pass a block and `yield` to it"),
    ("var let const", "a variable needs no declaration: write `total = 0`"),
    ("Array", "make an array with `[]` or `[].fill(0, 0, size)`, and test for one with `is_type?(:array)`"),
    ("Integer", "convert with `to_int(value)`, and test with `value.is_type?(:int)`"),
    ("Float Numeric Number", "convert with `to_float(value)`, and test with `value.is_type?(:number)`"),
    ("String Symbol", "convert with `value.to_s`, and test with `value.is_type?(:string)`"),
    ("typeof isinstance", "test a kind with `value.is_type?(:int)`"),
    ("Object Map dict", "write a hash in braces, and read it with `keys`, `values` or `to_a`"),
    ("Set", "there are no sets: arrays have `uniq`, `union`, `-` and `&`"),
    ("Struct OpenStruct", "use a hash, or a class with `property`"),
    ("Date DateTime datetime", "use `Time`"),
    ("Random", "write `rand(count)`"),
    ("SecureRandom", "use `uuid` or `random_id`"),
    ("printf", "write `print(format(\"%d\", number))`"),
    ("range", "write `(0...count)`, or `count.times { |i| … }`"),
    ("enumerate", "write `list.each_with_index { |item, i| … }`"),
    ("sorted reversed", "write `list.sort` or `list.reverse`"),
    ("sum min max", "if you meant the function, arrays have it as a member, as in `[a, b].max`"),
    ("abs round floor ceil", "numbers have it as a member, as in `2.5.round`"),
    ("attr_accessor attr_reader attr_writer", "write `property name`, `getter name` or `setter name`"),
    ("super", "classes do not inherit"),
    ("import require_relative", "write `require(\"name\")`"),
    ("Infinity NaN", "there is no such constant; `1.0 / 0` is infinite"),
    ("RuntimeError StandardError ArgumentError TypeError Error", "write `raise ArgumentError, \"message\"`"),
];

fn lists(names: &str, name: &str) -> bool {
    names.len() >= name.len() && names.as_bytes().split(|byte| *byte == b' ').any(|habit| habit == name.as_bytes())
}

fn answers(table: &'static Table, name: &str) -> impl Iterator<Item = &'static str> {
    table.iter().filter(move |(names, _)| lists(names, name)).map(|(_, answer)| *answer)
}

/// How Vibescript says what another language means by the bare `name`.
pub fn name_habit(name: &str) -> Option<Advice<'static>> {
    let spelling = answers(NAME_SPELLINGS, name).next().map(Advice::Spelling);
    spelling.or_else(|| answers(NAME_EXPLANATIONS, name).next().map(Advice::Explanation))
}

/// How Vibescript says what another language means by a member that `owner` lacks.
pub fn member_habit(owner: Owner, name: &str) -> Option<Advice<'static>> {
    let has = |owner: Owner, name: &str| owner.find(name.as_bytes()).is_some();
    if let Some(spelling) = answers(MEMBER_SPELLINGS, name).find(|name| has(owner, name) || has(Owner::Universal, name))
    {
        return Some(Advice::Spelling(spelling));
    }
    Some(Advice::Explanation(match owner {
        Owner::Kind(Kind::Nil) => "if the value may be nil, call it with `&.`, or give it a default with `||`",
        Owner::Kind(Kind::Hash | Kind::Range) if has(Owner::Kind(Kind::Array), name) => {
            "arrays have it, so call `.to_a` first"
        }
        _ if name.strip_suffix('!').is_some_and(|plain| has(owner, plain)) => {
            "leave out the `!` and assign the result, as in `list = list.sort`"
        }
        _ => member_explanation(owner, name)?,
    }))
}

fn member_explanation(owner: Owner, name: &str) -> Option<&'static str> {
    match owner {
        Owner::Kind(kind) => {
            let fitting =
                MEMBER_EXPLANATIONS.iter().find(|(kinds, names, _)| kinds.contains(kind) && lists(names, name));
            fitting.map(|(.., text)| *text)
        }
        Owner::Namespace(position) if NAMESPACES[position] == "Math" => answers(MATH_EXPLANATIONS, name).next(),
        _ => None,
    }
}

/// For a name that is like no member: perhaps the receiver is not of the kind that was expected.
pub(super) fn last_resort(owner: Owner, name: &str) -> Option<&'static str> {
    let belongs_to = |kind| Owner::Kind(kind).find(name.as_bytes()).is_some();
    match owner {
        Owner::Kind(Kind::Hash) => Some("if the entry may be missing, read it with `[…]`, which gives nil"),
        Owner::Kind(Kind::String) if belongs_to(Kind::Float) => Some("numbers have it, so convert with `.to_f` first"),
        Owner::Kind(Kind::Float) if belongs_to(Kind::Int) => Some("ints have it, so convert with `.to_i` first"),
        Owner::Kind(Kind::Int | Kind::Float | Kind::Symbol) if belongs_to(Kind::String) => {
            Some("strings have it, so convert with `.to_s` first")
        }
        Owner::Kind(Kind::String) if belongs_to(Kind::Array) => {
            Some("arrays have it, so use `.chars` or `.split` first")
        }
        _ => None,
    }
}
