//! The formatter's layout. The package's tests run every conformance case through it.
#![cfg(feature = "tools")]

use vibescript::tools::format;

const TIDY: &str = r#"# Orders.
class Cart
  property items

  def total(rate,
    extra) -> int
    sum = items
      .select do |item|
        item.ok?
      end
      .sum +
      1
    label = case sum
    # Nothing yet.
    when 0 then "none"
    else
      "some"
    end
    post({
      end: 1, # A label, not a keyword.
      list: [
        2,
      ],
    })
    wrap(1,
      2) do
      3
      # Last.
    end
  rescue
    0
  end
end
enum Phase
  Open
end
"#;

#[test]
fn indents_by_structure() {
    let flush: String = TIDY.lines().map(|line| format!("{}  \n", line.trim_start())).collect();
    assert_eq!(format(&flush).unwrap(), TIDY);
    assert_eq!(format(TIDY).unwrap(), TIDY);
}

#[test]
fn leaves_the_inside_of_literals_and_block_comments_alone() {
    let source = "if x\n  a = \"one  \n two #{[1,\n2]}\"\n  b = %w[\nc\n]\n=begin\n   kept\n=end\nend\n";
    assert_eq!(format(source).unwrap(), source);
}

#[test]
fn ends_with_one_newline_and_keeps_how_the_file_was_saved() {
    for (source, tidy) in [
        ("", ""),
        ("\n\n", ""),
        ("  1", "1\n"),
        ("1 # note  \n\n\n", "1 # note\n"),
        ("\n  # note", "\n# note\n"),
        ("\u{feff} if x\r\n1\r\nend", "\u{feff}if x\r\n  1\r\nend\r\n"),
    ] {
        assert_eq!(format(source).unwrap(), tidy);
    }
}
