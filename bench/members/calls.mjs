// How each builtin is called in the benchmark of members. `n` is the size, and `x` the receiver.
//
// A member that needs no arguments is called without being listed here, and one that ends in `!` as its twin is.
// A call may grow in proportion to `n` unless it is listed as `constant`, or as `quadratic` where the job needs that.

/** The inputs that calls may name. Each may use those above it. */
export const fixtures = {
  ints: "(0...n).map { |i| i * 7919 % n }",
  words: 'ints.map { |i| "word-number-#{i}" }',
  floats: "ints.map { |i| i / 7.0 }",
  pairs: "words.map { |word| [word, 1] }",
  records: 'ints.map { |i| { id: i, name: "user #{i}", score: i / 7.0, tags: [:a, :b] } }',
  table: "pairs.to_h",
  twin: "pairs.reverse.to_h",
  renames: "words.to_h { |word| [word, word.upcase] }",
  deep: "ints.reduce([]) { |inner, _| [inner] }",
  few: "ints.first(Math.sqrt(n).to_i)",
  ascii: '"The quick brown fox, 42 jumps.\\n" * (n / 8)',
  accented: '"Żółć ελλάδα, 42 日本語 ß.\\n" * (n / 8)',
  invalid: '"a\\xff\\xc3 \\xe2\\x82" * (n / 2)',
  run_of_a: '"a" * (4 * n)',
  near_miss: '"a" * (n / 4) + "b" + "a" * (n / 4)',
  blanks: '" " * (4 * n)',
  breaks: '"\\n" * (4 * n)',
  quotes: '"\\"<\\x01" * n',
  digits: '"7" * n',
  zeros: '"0" * (4 * n)',
  big: "7 ** n",
  half: "3 ** n",
  json: "JSON.stringify(records)",
  float_json: "JSON.stringify(floats)",
  wide_json: "JSON.stringify(table)",
  escaped_json: "JSON.stringify(quotes)",
  empties_json: '"[" + "{},[]," * n + "0]"',
  ties_json: '"[" + "2.4703282292062327208828e-324," * (n / 50) + "0]"',
  placeholders: '"{{ a }} {{b.c}} {{" * (n / 4)',
  moment: 'Time.utc(2024, 5, 6, 7, 8, 9, 123456).localtime("America/New_York")',
  price: 'money("1234.56 USD")',
  span: "1234567.seconds",
  failure: 'begin\n raise "no"\n rescue => error\n error\n end',
};

/** What the calls may use besides. */
export const prelude = "class Box\nend\nenum Phase\n  Open\n  Done\nend";

const numberCalls = `
  x.clamp(0, 100)
  x.between?(0, x)
  x.div(7)
  x.modulo(7)
  x.divmod(7)
  x.remainder(7)
  x.fdiv(7)
  x.round(-2)
  x.floor(-2)
  x.ceil(-2)`;

const mathFunctions = "sqrt cbrt exp log log2 log10 sin cos tan atan".split(" ");

/**
 * By section of the reference. Each group has receivers (fixtures or expressions), and calls, one a line. A section's
 * first group also gets the members that are not listed; `bare` names those whose time must not grow.
 */
export const sections = {
  "arrays: Members": [
    {
      receivers: ["ints", "words"],
      bare: "size empty? first last sample pop shift",
      constant: `
        x.at(n / 2)
        x.fetch(n / 2)
        x.dig(0)
        x.first(3)
        x.last(3)
        x.sample(3)
        x.push(1); x.pop
        x.pop; x.push(1)
        x.prepend(1); x.shift
        x.shift; x.push(1)`,
      linear: `
        x.slice(1, n)
        x.take(n - 1)
        x.drop(1)
        x.values_at(*ints)
        x.include?("word-number-none")
        x.index("word-number-none")
        x.rindex("word-number-none")
        x.count("word-number-none")
        x.find { false }
        x.any? { false }
        x.all? { true }
        x.none? { false }
        x.one? { false }
        x.each_slice(3) { |item| item }
        x.each_cons(3) { |item| item }
        x.cycle(2) { |item| item }
        x.grep(1..9)
        x.grep_v(1..9)
        x.reduce { |_, item| item }
        x.sum { 1 }
        x.sort
        x.sort { |a, b| a <=> b }
        x.group_by { |item| item.to_s }
        x.group_by_stable { |item| item.to_s }
        x.tally { |item| item.to_s }
        x.to_h { |item| [item.to_s, 1] }
        x.chunk(3)
        x.chunk { |item| item }
        x.window(3)
        x.union(x)
        x.difference(x)
        x.zip(x)
        x.product([1, 2])
        x.combination(1)
        x.permutation(1)
        x.repeated_combination(1)
        x.repeated_permutation(1)
        x.insert(n / 2, 1); x.pop
        x.delete("word-number-none")
        x.delete_if { false }
        x.keep_if { true }
        x.fill(0)
        [x, x].transpose
        (x + [1]).clear`,
    },
    { receivers: ["ints", "floats"], linear: "x.sum\nx.reduce(:+)\nx.sort\nx.uniq\nx.minmax\nx.join\nx.inspect" },
    { receivers: ["words"], linear: 'x.tally\nx.sum("")\nx.reduce(:+)\nx.grep(/7$/)' },
    { receivers: ["pairs"], linear: "x.to_h\nx.transpose\nx.flatten\nx.sort\nx.uniq\nx.max\nx.join" },
    { receivers: ["records", "deep"], linear: "x.inspect\nx.uniq" },
    { receivers: ["records", "ints.map { [[it], []] }"], linear: "x.flatten\nx.join" },
    { receivers: ["few"], linear: "x.product(x)\nx.combination(2)\nx.permutation(2)\nx.repeated_combination(2)" },
  ],
  "hashes: Making a hash": [{}],
  "hashes: Members": [
    {
      receivers: ["table"],
      bare: "size empty?",
      constant: `
        x.key?("word-number-7")
        x.fetch("word-number-7")
        x.dig("word-number-7")
        x.store("word-number-7", 2)`,
      linear: `
        x.value?(2)
        x.delete("word-number-7"); n.times { x.store("word-number-7", 1); x.delete("word-number-7") }
        x.fetch_values(*words)
        x.values_at(*words)
        x.slice(*words)
        x.except(*words)
        x.merge(twin)
        x.merge(twin) { |_, a, b| a + b }
        x.remap_keys(renames)
        x.replace(twin)
        x.delete_if { false }
        x.keep_if { true }
        x.merge({ a: 1 }).clear`,
    },
  ],
  "ranges: Members": [
    {
      receivers: ["(1..n)"],
      bare: "exclude_end? first last size count sum min max to_s inspect",
      constant: "x.cover?(7)",
      linear: "x.first(n)\nx.last(n)\nx.step(2) { |i| i }\nx.find { false }",
    },
  ],
  "strings: String": [
    {
      receivers: ["ascii", "accented", "invalid"],
      bare: "size bytesize empty? ord chr clear to_sym to_s",
      constant: `
        x.slice(n)
        x.slice(n, 5)
        x.byteslice(n, 5)
        x.getbyte(n)
        x.index(" ", n)
        x.replace("a")`,
      linear: `
        x.slice(1..)
        x.include?("fox, 43")
        x.start_with?(x)
        x.end_with?(x)
        x.index("fox, 43")
        x.rindex("fox, 43")
        x.partition("!")
        x.rpartition("!")
        x.clamp(x, x)
        x.between?(x, x)
        x.split
        x.split(", ")
        x.split("")
        x.downcase
        x.downcase(:fold)
        x.casecmp(x)
        x.casecmp?(x)
        x.delete_prefix(x)
        x.delete_suffix(x)
        x.concat(x).size
        x.prepend(x).slice(-1)
        x.insert(n, "a")
        x.ljust(8 * n)
        x.rjust(8 * n, "é-")
        x.center(8 * n)
        x.count("a-z")
        x.delete("a-z")
        x.tr("a-zα-ω", "A-ZΑ-Ω")
        x.match(/(\\d+) hops/)
        x.match?(/\\w+!/)
        x.scan(/\\w+/)
        x.scan(/(\\w)(\\w)/)
        x.sub("!", "?")
        x.gsub(" ", "_")
        x.gsub(/\\s+/, "<\\\\0>")
        x.gsub(/\\w+/) { |word| word }
        x.template({})`,
    },
    { receivers: ["run_of_a"], linear: 'x.include?(near_miss)\nx.rindex(near_miss)\nx.include?("ab")\nx.split("aa")' },
    { receivers: ["run_of_a"], linear: 'x.gsub("a", "b")\nx.gsub("", "b")\nx.scan(/a/)\nx.match?(/^(a+)+b/)' },
    { receivers: ["blanks"], linear: "x.strip\nx.lstrip\nx.rstrip\nx.squish\nx.split" },
    { receivers: ["breaks"], linear: 'x.chomp("")\nx.lines\nx.inspect' },
    { receivers: ["accented"], linear: "x.count(x)\nx.tr(x, x)" },
    { receivers: ["placeholders"], linear: 'x.template({ a: 1.5, b: { c: "c" } })' },
    { receivers: ["zeros"], linear: "x.to_f\nx.hex\nx.oct" },
    { receivers: ["digits"], quadratic: "x.to_i" },
  ],
  "strings: Symbol": [{ receivers: ["run_of_a.to_sym", '("é" * n).to_sym'], bare: "to_s to_sym" }],
  "json: Functions": [
    {
      linear: `
        JSON.parse(json)
        JSON.parse(float_json)
        JSON.parse(wide_json)
        JSON.parse(escaped_json)
        JSON.parse(empties_json)
        JSON.parse(ties_json)
        JSON.parse("1")
        JSON.parse_as(json, array<{ id: int, name: string, score: number, tags: array<string> }>)
        JSON.stringify(records)
        JSON.stringify(floats)
        JSON.stringify(accented)
        JSON.stringify(invalid)
        JSON.stringify(quotes)`,
    },
  ],
  "regex: Members": [{ receivers: ["/(?<word>\\w+)!/i"], linear: "x.match(ascii)\nx.match?(accented)" }],
  "regex: Match data": [{ receivers: ["accented.match(/(?<all>(?s).+)(\\d)/)"], constant: "x.begin(2)\nx.end(2)" }],
  "regex: Making a regex": [
    {
      linear: `
        Regexp.new("a" * (n / 8) + rand.to_s)
        Regexp.new("[a-z]+\\\\d" * (n / 64) + rand.to_s)
        Regexp.escape(ascii)
        Regexp.union(*words.first(n / 100), rand.to_s)`,
    },
  ],
  "regex: Patterns as strings": [
    {
      linear: `
        Regex.match("\\\\d{3}", ascii)
        Regex.replace(ascii, "\\\\d{3}", "$0")
        Regex.replace_all(ascii, "(\\\\w+) ", "$1")`,
    },
  ],
  "functions: Functions": [
    {
      constant: `
        assert(true)
        loop { break }
        to_int("12345")
        to_float("1234.5")
        money("12.34 USD")
        money_cents(1234, "USD")
        rand(100)
        srand(7)
        random_id(1024)
        puts(1)
        format("%-8s %5d %8.2f", "fig", 42, 2.5)
        format("%.1000f", 1e-300)
        format("%f %g %.17e", 1e300, 0.1, 5e-324)
        format("%x %b", 1.5, 2 ** 40)`,
      linear: `
        puts(*words)
        print(ascii)
        warn(floats)
        p(records)
        format("%s" * n, *words)
        format("%.2f" * n, *floats)
        format("%05d" * n, *ints)
        format("%#{8 * n}s", accented)
        format("%q", accented)
        format("%q", quotes)
        format("%x", ascii)`,
    },
  ],
  "numbers: Int": [
    {
      receivers: ["123456"],
      constant: numberCalls,
      linear: "n.times { |i| i }\n1.upto(n) { |i| i }\nn.downto(1) { |i| i }\n1.step(n, 2) { |i| i }",
    },
    {
      receivers: ["big"],
      linear: `${numberCalls}\nx.abs\nx.succ\nx.pred\nx.even?`,
      quadratic: "x.to_s\nx.inspect\nx.div(half)\nx.modulo(half)\nx.divmod(half)\nx.remainder(half)\nx.round(-n / 2)",
    },
  ],
  "numbers: Float": [
    { receivers: ["1234.5678", "1.2345e-300"], constant: `${numberCalls}\nx.round(2)\nx.floor(2)\nx.ceil(2)` },
    { receivers: ["1.2345e300"], constant: `${numberCalls}\nx.to_i\nx.round\nx.to_s` },
  ],
  "numbers: Math": [
    {
      constant: `
        ${mathFunctions.map((name) => `Math.${name}(2.5)\nMath.${name}(1e300)`).join("\n")}
        Math.asin(0.7)
        Math.acos(0.7)
        Math.atan2(2.5, 0.7)
        Math.hypot(2.5, 0.7)`,
    },
  ],
  "money: Members": [{ receivers: ["price"], constant: "x.between?(x, x)" }],
  "durations: Making a duration": [
    {
      constant: 'Duration.build(hours: 1.5, days: 2)\nDuration.parse("P1DT2H3S")',
      linear: 'Duration.parse("1.5h" * n)',
    },
  ],
  "durations: Members": [
    { receivers: ["span"], constant: 'x.between?(x, x)\nx.eql?(x)\nx.after("2024-05-06T07:08:09Z")' },
  ],
  "time: Making a time": [
    {
      constant: `
        Time.utc(2024, 5, 6)
        Time.local(2024, 5, 6)
        Time.new(2024, 5, 6, in: "Europe/Berlin")
        Time.at(1714979289.5, in: "Europe/Berlin")
        Time.parse("2024-05-06T07:08:09+02:00")
        Time.parse("05/06/2024 07:08:09", in: "Europe/Berlin")`,
      linear: 'Time.parse("2024 " * n, "2006 " * n)',
    },
  ],
  "time: Members": [
    {
      receivers: ["moment"],
      constant: 'x.localtime("Asia/Tokyo")\nx.<=>(x)\nx.between?(x, x)\nx.eql?(x)\nx.iso8601(100)',
      linear: 'x.strftime("%c%Z" * (n / 4))\nx.format("Mon Jan 2 15:04:05 MST" * (n / 8))\nx.format(run_of_a)',
    },
  ],
  "values: Every value": [
    {
      receivers: ["records"],
      bare: "nil? itself frozen? dup tap yield_self",
      constant: 'x.send(:size)\nx.public_send(:size)\nx.respond_to?(:size)\nx.is_a?(Box)\nx.is_type?("array")',
      linear: "x.eql?(x.map { |record| record.merge({}) })\nx.equal?(x.reverse)",
    },
  ],
  "values: nil": [{ receivers: ["nil"] }],
  "values: Bool": [{ receivers: ["true"] }],
  "values: Enum": [{ receivers: ["Phase"] }],
  "values: Enum member": [{ receivers: ["Phase::Done"] }],
  "values: Rescued error": [{ receivers: ["failure"] }],
};
