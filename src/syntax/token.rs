//! The words and signs of the language.

use super::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Whitespace or a comment comes right before it.
    pub spaced: bool,
    /// It is the first token on its line.
    pub starts_line: bool,
    pub span: Span,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $other:ident,)* ; $($keyword:ident = $spelling:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($(#[$doc])* $other,)*
            $($keyword,)*
        }

        pub const KEYWORDS: &[&str] = &[$($spelling),*];

        impl Kind {
            pub(super) fn of_word(word: &str) -> Self {
                match word {
                    $($spelling => Self::$keyword,)*
                    _ => Self::Name,
                }
            }

            /// A name or a keyword: either will do as a label, a symbol or a member.
            pub fn is_word(self) -> bool {
                matches!(self, Self::Name $(| Self::$keyword)*)
            }
        }
    };
}

kinds! {
    Name, Field, ClassVariable, Int, Float,
    /// The opening quote of a string, whose text the parser reads.
    Quote,
    LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
    Comma, Semicolon, Colon, DoubleColon, Dot, SafeDot, TwoDots, ThreeDots, Question, Pipe, Arrow, FatArrow,
    Plus, Minus, Star, DoubleStar, Slash, Percent, Ampersand, Append, Bang, AndAnd, OrOr,
    Equal, NotEqual, CaseEqual, Match, NotMatch, Less, LessOrEqual, Greater, GreaterOrEqual, Compare,
    Assign, PlusAssign, MinusAssign, StarAssign, DoubleStarAssign, SlashAssign, PercentAssign, AndAssign, OrAssign,
    /// A number that runs into letters or lacks its digits.
    BadNumber,
    /// A character that the language has no use for.
    Stray,
    /// `=begin` with no `=end`.
    OpenComment,
    EndOfSource,
    ;
    Begin = "begin", Break = "break", Case = "case", Class = "class", Def = "def", Do = "do", Else = "else",
    Elsif = "elsif", End = "end", Ensure = "ensure", Enum = "enum", Export = "export", False = "false", For = "for",
    Getter = "getter", If = "if", In = "in", Next = "next", Nil = "nil", Private = "private", Property = "property",
    Raise = "raise", Rescue = "rescue", Retry = "retry", Return = "return", SelfRef = "self", Setter = "setter",
    Then = "then", True = "true", Unless = "unless", Until = "until", When = "when", While = "while", Yield = "yield",
}

impl Kind {
    /// Whether it can follow a statement to make it conditional or repeated.
    pub fn is_modifier(self) -> bool {
        matches!(self, Self::If | Self::Unless | Self::While | Self::Until)
    }

    /// Whether it ends the statements before it.
    pub fn ends_body(self) -> bool {
        use Kind::*;
        matches!(self, End | Else | Elsif | When | Rescue | Ensure | RightBrace | EndOfSource)
    }
}
