//! The templates. A placeholder is `$` and one character:
//!
//! - a lower-case letter is a variable, and the capital an expression, of one kind: `i` int, `x` float, `s` string,
//!   `a` array of ints, `g` array of those, `h` hash, `o` instance, `v` anything;
//! - `$C` is a condition, `$P` a place that holds an array, `$Q` one that holds an int, `$O` an assignment operator;
//! - `$T` is a statement, `$B` several, and `$L` several inside a loop or block;
//! - `$c` is a function, `$n` a variable of this template's own, and `$=` sets up a scope's variables.

pub const VARIABLES: &str = r#"i0 ||= 3; i1 = 0; x0 = 1.5; x1 = -0.25; s0 = "ab"; s1 = "a longer string"
a0 ||= [1, 2, 3]; a1 = a0; g0 = [a0, [4, 5]]; g1 = g0; h0 ||= { n: 1, xs: a0 }; h1 = h0; v0 = nil; v1 = 7
"#;

pub const FUNCTION: &str = "def NAME(i0, a0 = [5, 6], h0: nil)\n$=$B$I\nrescue ZeroDivisionError\n$I\nend\n";

pub const CLASS: &str = "class Box
property n: int, xs
def initialize(@n, @xs)\n@h = { n: 2, xs: @xs }\n@@made = (@@made || 0) + 1\nend
def step(i0: int) -> int\n$=$B$I\nend
def take(a0: array<int>)\n$=$B$A\nend
def each\n@xs.each { |item| yield item }\n@n\nend
def +(other)\n@n + other\nend
def [](at)\n@xs[at]\nend
def []=(at, item)\n@xs[at] = item\nend
def to_s\n\"Box(#{@n} #{@xs} #{@h} #{@@made})\"\nend
end
";

pub const GUARDED_STATEMENT: &str = "begin\n$Brescue RuntimeError => e\nputs e.type, e.message, e.backtrace\nend
p [i0, i1, x0, x1, s0, s1, a0, a1, g0, g1, h0, h1, v0, v1]\nputs o0, o1\n";

/// `simple` templates lead to no deeper nesting once there is no room for it.
pub struct Rule {
    pub simple: &'static [&'static str],
    pub nested: &'static [&'static str],
}

pub fn rule(symbol: &str) -> Rule {
    match symbol {
        "I" => INT,
        "X" => FLOAT,
        "S" => STRING,
        "A" => ARRAY,
        "G" => GRID,
        "H" => HASH,
        "V" => ANY,
        "C" => CONDITION,
        "P" => Rule { simple: &["$a", "$a", "@xs"], nested: &["$a", "$g[0]", "$g[-1]", "$h[:xs]", "$h.xs", "@h[:xs]"] },
        "Q" => Rule {
            simple: &["$i", "$i", "@n", "@@made"],
            nested: &["$i", "$P[0]", "$P[-1]", "$P[$I % 2]", "$h[:n]", "$h.n", "$o.n", "$o[0]", "self.n"],
        },
        "O" => Rule { simple: &["=", "+=", "-="], nested: &["=", "+=", "-=", "*=", "/=", "%=", "||=", "&&="] },
        "T" => STATEMENT,
        _ => panic!("no rule for ${symbol}"),
    }
}

#[rustfmt::skip]
const INT: Rule = Rule {
    simple: &["$i", "$i", "$i", "$i", "0", "1", "1", "2", "7", "-1", "300", "70000", "4611686018427387903", "@n"],
    nested: &[
        "($I + $I)", "($I - $I)", "($I * $I % 1000)", "($I / $I)", "($I % 7)", "($i + 1)", "(2 * $i)", "($i * $i % 99 + $i * $i)", "($I - $i * $i)", "(-$i)", "$Q",
        "$A.size", "$A.sum", "$S.size", "($A[$I % 3] || 0)", "($P.pop || 0)", "($P.shift || 0)", "$H[:n]", "$X.floor",
        "($C ? $I : $I)", "(if $C then $I else $I end)", "(case $I when 0, 1 then $I when 2..9 then $I else $I end)",
        "($I / $i rescue $I)", "(begin\n$B$I\nend)", "($i + begin\n$i $O $I\nend)", "($I <=> $I)",
        "(begin\n$B$I\nrescue\n$I\nensure\n$Bend)", "(block_given? ? yield($I, $A) : $I)",
        "$c($I)", "$c($I, $A, h0: $H)", "$c(*[$I, $A])", "$c($I, $a) { |i1, a1|\n$L$I }",
        "$A.reduce($I) { |i0, i1|\n$L$I }", "$A.count { |i1| $C }", "($A.find { |i1| $C } || 0)", "$A.reduce { |i0, i1| $I }", "$o.step($I)", "$o.step($I) { |i0|\n$L$I }",
        "($o + $I)", "$o.each { |i1|\n$L}",
    ],
};

const FLOAT: Rule = Rule {
    simple: &["$x", "$x", "0.5", "-0.0", "2.0", "1e18", "1e-300"],
    nested: &[
        "($X + $X)",
        "($X * $I)",
        "($x * $x - $X)",
        "($X + $x * $x)",
        "($I - $X)",
        "($X / 4)",
        "($x * 0.5)",
        "(-$x)",
        "$I.to_f",
        "($C ? $X : $X)",
    ],
};

const STRING: Rule = Rule {
    simple: &["$s", "$s", "\"\"", "\"é\"", "\"more than seven bytes\""],
    nested: &["($S + $S)", "($s + $i)", "\"#{$i}:#{$a}#{$s}\"", "\"#{$o}\"", "$I.to_s", "$A.join(\",\")", "$S.upcase"],
};

#[rustfmt::skip]
const ARRAY: Rule = Rule {
    simple: &["$a", "$a", "$a", "[1, 2]", "[$i, 0, $i]", "@xs"],
    nested: &[
        "$P", "$P", "[$I, $I]", "($A + $A)", "($a + [$I])", "($P << $I)", "$P.push($I)", "$A.reverse", "$A.sort",
        "$A.first(3)", "($G[0] || [])", "$H[:xs]", "$o.xs", "$o.take($A)", "($C ? $A : $A)", "(begin\n$B$A\nend)",
        "$A.map { |i0|\n$L$I }", "$A.map { it + $i }", "$A.select { |i1| $C }", "$A.each { |i1|\n$L}",
        "(0..2).map { |i1|\n$L$I }", "$A.sort_by { |i0| $I }", "$A.reduce($a) { |a1, i1| a1 + [$I] }",
        "$A.reduce([0]) { |a0, i0|\n$La0 << i0 }", "(for $i in $A\n$Lend)", "$P.delete_if { |i1| $C }",
    ],
};

const GRID: Rule = Rule {
    simple: &["$g", "$g", "[$a, $a]"],
    nested: &["[$A, $A]", "($g + [$A])", "($g << $A)", "$G.map { |a1|\n$L$A }", "$G.reverse"],
};

const HASH: Rule = Rule {
    simple: &["$h", "$h", "{ n: $i, xs: $a }"],
    nested: &["{ n: $I, xs: $A }", "{ xs: $A, n: $I, s: $S }", "$h.merge({ n: $I })", "($C ? $H : $H)"],
};

#[rustfmt::skip]
const ANY: Rule = Rule {
    simple: &["$v", "$v", "nil", "true", ":name", "$i", "$a", "$x", "$s"],
    nested: &[
        "$I", "$X", "$S", "$A", "$G", "$H", "$C", "[$V, $V]", "($V || $V)", "($V && $V)", "$v&.to_s", "($V + $V)",
        "$h.fetch($S, $V)", "$h[$S]",
        "[$a, $a.push($I), $a]", "[$h, begin\n$B$h\nend, $h]", "($V < $V rescue $V)", "$P[$I]", "3.times { |i1|\n$L}",
        "(begin\n$Bend)", "(begin\n$Brescue\n$Belse\n$Bend)",
    ],
};

#[rustfmt::skip]
const CONDITION: Rule = Rule {
    simple: &["($i < $i)", "($i == 0)", "($i > 2)", "$i.even?", "$v", "true", "false"],
    nested: &[
        "($I < $I)", "($I >= 1)", "(2 <= $I)", "($I == $I)", "($X > $X)", "($I < $X)", "($V != $V)", "($A == $A)",
        "($S < $S)", "($C && $C)", "($C || $C)", "(!$C)", "$A.any? { |i1| $C }", "$G.all? { |v0, v1| $C }", "$A.none? { $C }", "($I % 3 == 1)", "$A.empty?", "$V.nil?",
    ],
};

#[rustfmt::skip]
const STATEMENT: Rule = Rule {
    simple: &[
        "$i = $I", "$i += 1", "$Q $O $I", "$Q $O $I", "$Q $O $I", "$x = $X", "$x += $X", "$s = $S", "$s = $s + $S",
        "$s += $S", "$a = $A", "$a = $A", "$P = $A", "$P << $I", "$P << $I << $I", "$P += $A", "$a = $a + $A",
        "$P.unshift($I)", "$g = $G", "$h = $H", "$h[$S] = $V", "$v = $V", "$v = $V", "$v ||= $V", "$v &&= $V",
        "$i, $i = $I, $I", "$a, $a = $A, $A", "$Q, $Q = $i, $I", "$v, *$a = $A", "$a, ($v, $v) = $G", "p($V)",
        "$o.xs += [$I]", "$o.xs << $I", "$o = Box.new($I, $A)", "$o = $o.dup", "$a = $o.take($a)", "$n = $V; p($n)",
        "break $I if $C", "break if $C", "next $I if $C", "next unless $C", "return $I if $C", "raise $S if $C",
    ],
    nested: &[
        "if $C\n$Bend", "if $C\n$Belsif $C\n$Belse\n$Bend", "unless $C\n$Bend",
        "$n = 0\nwhile $n < 3\n$n += 1\n$Lend", "$n = 3\nuntil $n <= 0 || $C\n$n -= 1\n$Lend",
        "$n = 0\nwhile begin\n$n += 1\nif $n > 3 then break end\n$L$n < 3\nend\n$Lend",
        "for $i in 0...3\n$Lend", "for $i in $A\n$Lend", "for $s, $v in $h\n$Lend",
        "$n = 0\nloop do\n$n += 1\nif $n > 2 then break end\n$Lend",
        "2.times do |i1|\n$Lend", "($I % 3).times do\n$Lend", "$A.each do |i0|\n$Lend", "1.upto(2) do |i0|\n$Lend",
        "$A.each_with_index do |i0, i1|\n$Lend", "$G.each do |a0|\n$Lend", "$G.each do |v0, v1|\n$Lend",
        "$h.each do |s0, v0|\n$Lend", "(3..1).each do |i1|\n$Lend", "\"aé\".each_char do |s1|\n$Lend",
        "begin\n$Brescue => e\np(e.message)\n$Bend", "begin\n$Bensure\n$Bend",
        "begin\n$Braise \"no\" if $C\n$Brescue ZeroDivisionError\n$Brescue\n$Belse\n$Bensure\n$Bend",
        "begin\n$Brescue\n$Braise\nend",
        "$n = 0\nbegin\n$n += 1\n$Braise \"again\" if $n < 2\nrescue\nretry if $n < 3\n$Bensure\n$Bend",
        "$Q $O $I", "$P = $A", "$v = $V", "$V",
    ],
};
