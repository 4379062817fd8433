//! Names that people bring from Ruby, JavaScript and Python, and how Vibescript says the same.
//!
//! Each row is the foreign names, a space between them, and then the Vibescript spelling.

use super::find_member;
use crate::value::Kind;

type Rows = &'static [(&'static str, &'static str)];

const NAMES: Rows = &[
    ("null None NULL undefined Nil", "nil"),
    ("True TRUE", "true"),
    ("False FALSE", "false"),
    ("and", "a && b"),
    ("or", "a || b"),
    ("not", "!a"),
    ("elif elseif", "elsif"),
    ("continue", "next"),
    ("this", "self"),
    ("len", "items.size"),
    ("str String", "value.to_s"),
    ("int parseInt Integer", "to_int(value)"),
    ("float parseFloat Float Number", "to_float(value)"),
    ("min max sum sorted", "[a, b].max, items.sum, items.sort"),
    ("abs round", "n.abs, n.round"),
    ("range", "(0...n)"),
    ("enumerate", "items.each_with_index { |item, index| … }"),
    ("typeof isinstance", "value.is_type?(:string)"),
    ("console println echo pp", "puts(value)"),
    ("printf", "print(format(\"%d\", n))"),
    ("lambda proc Proc", "items.map { |x| … }, or a function made with def"),
    ("function func fn", "def name(a, b) … end"),
    ("throw fail", "raise \"message\""),
    ("try catch except finally", "begin … rescue => error … ensure … end"),
    ("switch", "case value when … end"),
    ("import require_relative", "require(\"name\")"),
    ("attr_accessor", "property name"),
    ("attr_reader", "getter name"),
    ("attr_writer", "setter name"),
    ("Array", "[], or [].fill(value, 0, count)"),
    ("Set", "items.uniq, or a hash"),
    ("Struct OpenStruct Object Map dict", "{ name: value }"),
    ("Date DateTime", "Time.now, Time.parse(text)"),
    ("Random", "rand(n)"),
    ("SecureRandom", "uuid, random_id"),
];

const MEMBERS: Rows = &[
    ("inject fold", "reduce"),
    ("filter find_all", "select"),
    ("collect", "map"),
    ("detect", "find"),
    ("forEach each_pair", "each"),
    ("includes contains contains? includes? has", "include?"),
    ("indexOf findIndex", "index"),
    ("some", "any?"),
    ("every", "all?"),
    ("flat", "flatten"),
    ("len count", "size"),
    ("add", "push"),
    ("get", "fetch"),
    ("items entries", "to_a"),
    ("trim", "strip"),
    ("trimStart", "lstrip"),
    ("trimEnd", "rstrip"),
    ("toUpperCase upper uppercase", "upcase"),
    ("toLowerCase lower lowercase", "downcase"),
    ("startsWith startswith", "start_with?"),
    ("endsWith endswith", "end_with?"),
    ("padStart", "rjust"),
    ("padEnd", "ljust"),
    ("replaceAll", "gsub"),
    ("substring substr", "slice"),
    ("toString", "to_s"),
    ("isEmpty blank?", "empty?"),
    ("then", "yield_self"),
    ("truncate", "to_i"),
];

const IDIOMS: Rows = &[
    ("each_with_object", "result = {}; items.each { |item| result[item] = … }"),
    ("with_index", "items.map_with_index { |item, index| … }"),
    ("to_json", "JSON.stringify(value)"),
    ("toFixed", "format(\"%.2f\", n)"),
    ("to_set", "items.uniq"),
    ("concat extend", "items += more"),
    ("present?", "!value.empty?"),
    ("class", "value.is_type?(:string)"),
];

fn look_up(rows: Rows, name: &str) -> Option<&'static str> {
    rows.iter().find(|(names, _)| names.split(' ').any(|known| known == name)).map(|(_, spelling)| *spelling)
}

/// What to write for an unknown bare name.
pub fn for_name(name: &str) -> Option<&'static str> {
    look_up(NAMES, name)
}

/// What to write for a member that values of this kind lack.
pub fn for_member(kind: Kind, name: &str) -> Option<String> {
    let exists = |name: &str| find_member(kind, name.as_bytes()).is_some();
    let renamed = |name: &str| look_up(MEMBERS, name).filter(|member| exists(member));
    match name.strip_suffix('!') {
        Some(plain) if exists(plain) || renamed(plain).is_some() => {
            Some(format!("value = value.{}", renamed(plain).unwrap_or(plain)))
        }
        _ if kind == Kind::Range && find_member(Kind::Array, name.as_bytes()).is_some() => {
            Some(format!("range.to_a.{name}"))
        }
        _ => renamed(name).or(look_up(IDIOMS, name)).map(String::from),
    }
}
