//! The syntax tree. It lives in an arena, so dropping it never recurses.
//!
//! Whatever can be repeated without nesting (`a + b + c`, `.m.m.m`, `elsif`, `a ? b : c ? d : e`) is a flat list.
//! The tree is therefore never deeper than the parser's nesting limit, and a walk over it may recurse.

use std::cell::Cell;

use super::Span;

/// Statements in order. The value of a body is that of its last statement.
pub type Body<'a> = &'a [Node<'a>];

/// A statement or an expression; the parser has already refused a statement where only an expression may stand.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub kind: NodeKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum NodeKind<'a> {
    Nil,
    Bool(bool),
    Int(i64),
    /// An integer beyond 64 bits: its digits, without sign, prefix or underscores.
    BigInt {
        negative: bool,
        radix: u32,
        digits: &'a str,
    },
    Float(f64),
    /// Bytes, with escapes decoded.
    Str(&'a [u8]),
    Interpolated(&'a [Piece<'a>]),
    Symbol(&'a [u8]),
    /// An element of `%I[…]` that interpolates.
    InterpolatedSymbol(&'a [Piece<'a>]),
    Regex {
        source: &'a str,
        ignore_case: bool,
        dot_all: bool,
    },
    /// Also `%w[…]` and its kin, `return a, b` and the right side of `a, b = 1, 2`.
    Array(&'a [Node<'a>]),
    Hash(&'a [Pair<'a>]),
    Range {
        start: Option<&'a Node<'a>>,
        end: Option<&'a Node<'a>>,
        exclusive: bool,
    },
    /// A type in a value's position. `otherwise` is the same text read as an expression, where it can be: that
    /// reading wins when one of the type's names is a visible variable or function.
    TypeValue {
        ty: &'a Type<'a>,
        otherwise: Option<&'a Node<'a>>,
    },

    SelfRef,
    /// A bare name with no arguments, parentheses or block.
    Name(&'a Name<'a>),
    /// `@name`, without the sigil.
    Field(&'a str),
    /// `@@name`, without the sigil.
    ClassVariable(&'a str),
    /// A bare name with arguments, parentheses or a block.
    Call(&'a Call<'a>),
    /// `head` followed by one or more members or indices. Parentheses leave no node, so a head may be a chain itself.
    Chain {
        head: &'a Node<'a>,
        links: &'a [Link<'a>],
    },
    Yield(&'a [Node<'a>]),

    Unary(UnaryOp, &'a Node<'a>),
    /// Folds from the left, whatever the operators: `a * b + c == d` is one node.
    Binary {
        first: &'a Node<'a>,
        rest: &'a [Operation<'a>],
    },
    /// Two or more operands of `&&`.
    And(&'a [Node<'a>]),
    /// Two or more operands of `||`.
    Or(&'a [Node<'a>]),

    /// `if`, `unless`, their modifier forms and the ternary.
    If {
        arms: &'a [Arm<'a>],
        otherwise: Option<Body<'a>>,
    },
    Case {
        subject: Option<&'a Node<'a>>,
        whens: &'a [When<'a>],
        otherwise: Option<&'a Node<'a>>,
    },
    /// `while`, `until` and their modifier forms. A loop's value depends on whether it stands as a statement.
    While {
        condition: &'a Node<'a>,
        negated: bool,
        body: Body<'a>,
        is_statement: bool,
    },
    /// Several targets make one `Target::List`.
    For {
        target: &'a Target<'a>,
        source: &'a Node<'a>,
        body: Body<'a>,
        is_statement: bool,
    },
    /// `begin … end`, and a `def` body that has handlers.
    Begin(&'a Begin<'a>),
    /// `attempt rescue fallback`.
    RescueModifier {
        attempt: &'a Node<'a>,
        fallback: &'a Node<'a>,
    },

    Assign {
        target: &'a Target<'a>,
        value: &'a Node<'a>,
    },
    /// `target op= value`; the target is never a list.
    Update {
        target: &'a Target<'a>,
        op: UpdateOp,
        op_span: Span,
        value: &'a Node<'a>,
    },
    Return(Option<&'a Node<'a>>),
    Break(Option<&'a Node<'a>>),
    Next(Option<&'a Node<'a>>),
    Retry,
    /// `raise`, `raise first` or `raise first, second`.
    Raise(&'a [Node<'a>]),

    Def(&'a Def<'a>),
    Class(&'a Class<'a>),
    Enum(&'a Enum<'a>),
    /// `alias new old` and `alias_method :new, :old`.
    Alias {
        new: &'a Word<'a>,
        old: &'a Word<'a>,
    },
    /// `property`, `getter` or `setter`, directly in a class body.
    Accessors(&'a [Accessor<'a>]),
    /// `private :a, :b` and its kin, directly in a class body. Sections leave no node: see `Def::visibility`.
    SetVisibility(Visibility, &'a [Word<'a>]),

    /// Stands for text that did not parse. Only a tree that comes with errors holds one.
    Invalid,
}

/// A piece of source that names something other than a variable.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// Numbers the variables of one source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableId(pub u32);

/// Numbers the scopes of one source file. The top level is scope 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScopeId(pub u32);

/// A name that may be a variable.
#[derive(Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
    /// Filled in by name resolution.
    pub variable: Cell<Option<VariableId>>,
}

#[derive(Debug)]
pub enum Piece<'a> {
    Text(&'a [u8]),
    Code(Node<'a>),
}

/// A hash entry or a labelled argument. The value of a lone `label:` is a `Name` node.
#[derive(Debug)]
pub struct Pair<'a> {
    pub key: &'a [u8],
    pub key_span: Span,
    pub value: Node<'a>,
}

#[derive(Debug)]
pub struct Call<'a> {
    pub name: Name<'a>,
    /// Positionals and splats come before labels and double splats.
    pub args: &'a [Arg<'a>],
    pub parenthesized: bool,
    pub block: Option<&'a Block<'a>>,
}

#[derive(Debug)]
pub enum Arg<'a> {
    Positional(Node<'a>),
    Splat(Node<'a>),
    Labelled(Pair<'a>),
    DoubleSplat(Node<'a>),
}

#[derive(Debug)]
pub struct Link<'a> {
    pub kind: LinkKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum LinkKind<'a> {
    /// `.name`, or `&.name` when `safe`.
    Member {
        call: &'a Call<'a>,
        safe: bool,
    },
    /// `::Name`, or `::name(args)`.
    Scoped(&'a Call<'a>),
    Index(&'a [Node<'a>]),
    /// Arguments or a block given to something that is not a name, as in `f(1)(2)`. It fails when reached.
    Apply {
        args: &'a [Arg<'a>],
        block: Option<&'a Block<'a>>,
    },
}

#[derive(Debug)]
pub struct Block<'a> {
    /// `None` without `|…|`, when `it` and `_1` to `_9` are available. Only names and lists occur.
    pub params: Option<&'a [Target<'a>]>,
    pub body: Body<'a>,
    pub span: Span,
    /// Filled in by name resolution.
    pub scope: Cell<ScopeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Minus,
    Plus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Append,
    Intersect,
    Equal,
    NotEqual,
    CaseEqual,
    Match,
    NotMatch,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Compare,
}

impl BinaryOp {
    /// The operator as written, which is also the name of the method that defines it.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Modulo => "%",
            Self::Power => "**",
            Self::Append => "<<",
            Self::Intersect => "&",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::CaseEqual => "===",
            Self::Match => "=~",
            Self::NotMatch => "!~",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Compare => "<=>",
        }
    }
}

#[derive(Debug)]
pub struct Operation<'a> {
    pub op: BinaryOp,
    pub op_span: Span,
    pub operand: Node<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateOp {
    Binary(BinaryOp),
    And,
    Or,
}

#[derive(Debug)]
pub struct Arm<'a> {
    pub condition: Node<'a>,
    /// True for `unless`.
    pub negated: bool,
    pub body: Body<'a>,
}

#[derive(Debug)]
pub struct When<'a> {
    /// Only positionals and splats occur.
    pub patterns: &'a [Arg<'a>],
    pub result: Node<'a>,
}

#[derive(Debug)]
pub struct Begin<'a> {
    pub body: Body<'a>,
    pub rescues: &'a [Rescue<'a>],
    pub otherwise: Option<Body<'a>>,
    pub ensure: Option<Body<'a>>,
}

#[derive(Debug)]
pub struct Rescue<'a> {
    /// Empty for a bare `rescue`.
    pub classes: &'a [ErrorClass],
    pub binding: Option<Name<'a>>,
    pub body: Body<'a>,
    pub span: Span,
}

/// The classes of error. They are syntax, not values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorClass {
    Runtime,
    Standard,
    Argument,
    ZeroDivision,
    Assertion,
    Type,
    LocalJump,
    Limit,
}

impl ErrorClass {
    pub const ALL: [Self; 8] = [
        Self::Runtime,
        Self::Standard,
        Self::Argument,
        Self::ZeroDivision,
        Self::Assertion,
        Self::Type,
        Self::LocalJump,
        Self::Limit,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Runtime => "RuntimeError",
            Self::Standard => "StandardError",
            Self::Argument => "ArgumentError",
            Self::ZeroDivision => "ZeroDivisionError",
            Self::Assertion => "AssertionError",
            Self::Type => "TypeError",
            Self::LocalJump => "LocalJumpError",
            Self::Limit => "LimitError",
        }
    }

    /// Finds a class by its name in any letter case. `Error` is another name for `RuntimeError`.
    pub fn named(name: &str) -> Option<Self> {
        let alias = name.eq_ignore_ascii_case("Error").then_some(Self::Runtime);
        alias.or_else(|| Self::ALL.into_iter().find(|class| class.name().eq_ignore_ascii_case(name)))
    }

    /// Whether a `rescue` clause that names this class handles an error of class `raised`.
    pub fn catches(self, raised: Self) -> bool {
        match self {
            Self::Runtime => true,
            Self::Standard => raised != Self::Limit,
            _ => self == raised,
        }
    }
}

/// What an assignment, a `for` loop or a block's parameter list writes to.
#[derive(Debug)]
pub enum Target<'a> {
    /// Only a block parameter has a type.
    Name(Name<'a>, Option<&'a Type<'a>>),
    /// A `Field` or `ClassVariable` node, or a `Chain` whose last link is an index or a member without arguments.
    Place(Node<'a>),
    List(&'a [Target<'a>], Span),
    /// `*` or `*target`, at most once in a list.
    Rest(Option<&'a Target<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

#[derive(Debug)]
pub struct Def<'a> {
    /// A setter's name ends in `=`; an operator's is its spelling, `[]` or `[]=`.
    pub name: Word<'a>,
    /// True for `def self.name`.
    pub on_class: bool,
    /// From the word before `def`, or else from the section that the definition stands in.
    pub visibility: Visibility,
    pub params: &'a [Param<'a>],
    pub returns: Option<&'a Type<'a>>,
    pub body: Body<'a>,
    /// From the name to the end of the parameters or the return type.
    pub signature: Span,
    /// Filled in by name resolution.
    pub scope: Cell<ScopeId>,
}

#[derive(Debug)]
pub struct Param<'a> {
    pub name: Name<'a>,
    pub kind: ParamKind,
    /// True for `@name`, which also stores the instance variable.
    pub stores_field: bool,
    pub ty: Option<&'a Type<'a>>,
    pub default: Option<Node<'a>>,
}

/// In the order that parameters must come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ParamKind {
    Positional,
    Rest,
    Keyword,
    KeywordRest,
}

#[derive(Debug)]
pub struct Class<'a> {
    pub name: Word<'a>,
    pub is_module: bool,
    /// Declarations and other statements, in source order.
    pub body: Body<'a>,
    /// Filled in by name resolution.
    pub scope: Cell<ScopeId>,
}

#[derive(Debug)]
pub struct Accessor<'a> {
    pub name: Word<'a>,
    pub ty: Option<&'a Type<'a>>,
    pub reads: bool,
    pub writes: bool,
    pub visibility: Visibility,
}

#[derive(Debug)]
pub struct Enum<'a> {
    pub name: Word<'a>,
    pub members: &'a [EnumMember<'a>],
}

#[derive(Debug)]
pub struct EnumMember<'a> {
    pub name: Word<'a>,
    /// The name in snake case.
    pub symbol: &'a str,
}

#[derive(Debug)]
pub struct Type<'a> {
    pub kind: TypeKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum TypeKind<'a> {
    /// A built-in type's name; `array` and `hash` here say nothing of their contents.
    Basic(BasicType),
    /// A class or enum, perhaps of a required file (`namespace.Name`).
    Named {
        namespace: Option<&'a str>,
        name: &'a str,
    },
    Array(&'a Type<'a>),
    Hash(&'a Type<'a>, &'a Type<'a>),
    Shape {
        fields: &'a [ShapeField<'a>],
        open: bool,
    },
    /// `T?`.
    Nullable(&'a Type<'a>),
    Union(&'a [Type<'a>]),
}

#[derive(Debug)]
pub struct ShapeField<'a> {
    pub key: &'a [u8],
    pub optional: bool,
    pub ty: Type<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BasicType {
    Any,
    Nil,
    Bool,
    Int,
    Float,
    Number,
    String,
    Symbol,
    Array,
    Hash,
    Range,
    Money,
    Duration,
    Time,
}

impl BasicType {
    pub const NAMES: [(&'static str, Self); 15] = [
        ("any", Self::Any),
        ("nil", Self::Nil),
        ("bool", Self::Bool),
        ("int", Self::Int),
        ("float", Self::Float),
        ("number", Self::Number),
        ("string", Self::String),
        ("symbol", Self::Symbol),
        ("array", Self::Array),
        ("hash", Self::Hash),
        ("range", Self::Range),
        ("money", Self::Money),
        ("duration", Self::Duration),
        ("time", Self::Time),
        ("object", Self::Hash),
    ];

    /// Finds a type by its name in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, ty)| ty)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}
