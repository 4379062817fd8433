//! Loops that grow, drain or index one value must cost steps in proportion to their length.
//!
//! A copy is charged for, so an accidental one in each pass shows as a price that grows with the square.

mod native;

use native::Script;
use vibescript::quota::PROFILES;

const BOX: &str = "class Box
  property typed: array<int>
  def initialize; @xs = []; @s = ''; @h = { xs: [], s: '' }; @typed = []; end
  def add(x) @xs << x end
  def push(x) @xs.push(x + size) end
  def plus(x) @xs += [x] end
  def log(x) @s = @s + \"line #{x}\" end
  def deep(x) @h[:xs] << x; @h[:s] += 'abc'; @h.xs.push(x) end
  def rotate(x) @xs << x; @xs.push(@xs.shift) end
  def add_typed(x) @typed << x; typed.size end
  def plus_typed(x) @typed += [x] end
  def size; @xs.size; end
end
def grow(a, x) a << x end
def plus(a, x) a + [x] end
def count(a: array<int>) -> int a.size end
def put(a: array<int>, i: int) -> array<int>; a[i] = i; a; end
def repeat(n) n.times { |i| yield i } end
";

const LOOPS: &[&str] = &[
    "a = []; N.times { |i| a << i }",
    "a = []; N.times { |i| a.push(i).push(i) }",
    "a = []; N.times { |i| a << i << i }",
    "a = []; N.times { |i| a += [i] }",
    "a = []; N.times { |i| a = a + [i] + [i] }",
    "a = []; N.times { |i| a = a + [a.size] }",
    "a = []; N.times { |i| a = a.push(i) }",
    "a = []; N.times { |i| a = grow(a, i) }",
    "a = []; N.times { |i| a = plus(a, i) }",
    "a = []; N.times { |i| a.unshift(i) }",
    "a = []; N.times { |i| a << i if i.even? }",
    "a = []; repeat(N) { |i| a << i }",
    "a = []; repeat(N) { |i| a = grow(a, i) }",
    "a = []; 1.upto(N) { |i| a << i }",
    "a = []; for i in 1..N do a << i end",
    "a = []; for i in 1..N do next if i == 3; a << i end",
    "a = []; i = 0; while true do i += 1; if i > N then break else a << i end end",
    "a = []; for i in 1..N do for j in 1..2 do a << j end end",
    "a = []; N.times { |i| begin; a << i; rescue; 0; end }",
    "a = []; N.times { |i| a << i; count(a) }",
    "a = (1..N).to_a; N.times { |i| a = put(a, i) }",
    "a = (1..N).to_a; N.times { |i| a[i] += a[0]; a[i], a[0] = a[0], a[i] }",
    "a = (1..N).to_a; N.times { a << a.shift }",
    "a = (1..N).to_a; a.shift until a.empty?",
    "a = [(1..N).to_a]; N.times { |i| a[0][i] = a[0][i] + 1; a[0][i] += 1 }",
    "a = [[]]; N.times { |i| a[0] << a[0].size }",
    "s = ''; N.times { |i| s += 'abcd' }",
    "s = ''; N.times { |i| s += i }",
    "s = ''; N.times { |i| s = s + 'abcd' + i.to_s }",
    "s = ''; N.times { |i| s = \"#{s}abcd #{i}\" }",
    "s = ''; N.times { |i| s += 'éé'; s[i] }",
    "s = 'é' * N; N.times { |i| s[i] }",
    "h = {}; N.times { |i| h[i.to_s] = i }",
    "h = {}; N.times { |i| h[:a] ||= []; h[:a] << i }",
    "h = {}; N.times { |i| h[:a] = (h[:a] || 0) + 1; h[\"k#{i}\"] = h.size }",
    "h = { s: '', a: [] }; N.times { |i| h[:s] += 'abcd'; h.a += [i] }",
    "h = { s: '' }; N.times { |i| h[:s] = h[:s] + 'abcd' }",
    "h = { in: { s: '' } }; N.times { |i| h[:in][:s] += 'abcd'; h[:in][i.to_s] = 1 }",
    "h = {}; N.times { |i| h[i.to_s] = i }; N.times { |i| h.delete(i.to_s) }",
    "(1..N).reduce([]) { |acc, i| acc << i }",
    "(1..N).reduce([]) { |acc, i| acc + [i] }",
    "(1..N).reduce('') { |acc, i| acc + 'abcd' }",
    "(1..N).reduce({}) { |acc, i| acc[i.to_s] = i; acc }",
    "(1..N).reduce([]) { |acc, i| i.even? ? acc + [i] : acc }",
    "b = Box.new; N.times { |i| b.add(i) }",
    "b = Box.new; repeat(N) { |i| b.add(i) }",
    "b = Box.new; N.times { |i| b.push(i); b.plus(i); b.log(i); b.deep(i); b.rotate(i) }",
    "b = Box.new; N.times { |i| b.add_typed(i) }",
    "b = Box.new; N.times { |i| b.plus_typed(i) }",
];

fn steps(source: &str, length: u32) -> u64 {
    let outcome =
        Script::new(format!("{BOX}{}", source.replace('N', &length.to_string()))).run(PROFILES[2].quotas, true);
    assert!(outcome.result.is_ok(), "{source}: {:?}", outcome.result);
    outcome.usage.steps
}

#[test]
fn four_times_the_passes_cost_about_four_times_the_steps() {
    let quadratic: Vec<_> = LOOPS.iter().filter(|source| steps(source, 8000) > 5 * steps(source, 2000)).collect();
    assert!(quadratic.is_empty(), "{quadratic:#?}");
}
