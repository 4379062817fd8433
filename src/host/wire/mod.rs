//! The bytes that cross to and from JavaScript. `pkg/src/wire` is the other end.
//!
//! Numbers are little-endian. A *size* is one byte, or 255 and four more. A *text* is a size and that many bytes.
//! Paused runs hold values and replies in this format, so the numbers of `Tag` and `Reply` must never change.

mod decoder;
mod encoder;
mod reader;
mod writer;

pub use decoder::Decoder;
pub use encoder::Allowance;
pub use reader::{Malformed, Reader};
pub use writer::{Plain, Writer};

/// No value that crosses is nested deeper. Much more would overflow the stack in the host's `JSON.stringify`.
pub const DEEPEST: usize = 1000;

/// How many lists of keys one message can refer back to.
pub const LAYOUTS: usize = 32;

/// Declares an enum that crosses as one byte.
macro_rules! codes {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            #[inline]
            pub fn read(reader: &mut Reader) -> Result<Self, Malformed> {
                Self::ALL.get(usize::from(reader.byte()?)).copied().ok_or(Malformed)
            }
        }
    };
}

codes! {
    /// What a value starts with.
    Tag {
        Nil,
        False,
        True,
        /// An `i32`.
        Int,
        /// An int, as an `f64`.
        Whole,
        /// An `f64`.
        Float,
        /// A byte that is 1 for a negative int, then a text of hexadecimal digits.
        Big,
        /// A text.
        String,
        /// A size, then the items.
        Array,
        /// A hash that brings its keys: a byte that numbers the layout, a size, the keys as texts, then the values.
        Keys,
        /// A hash with the keys of an earlier one: the layout's number, then the values.
        Record,
        /// Milliseconds since the Unix epoch, as an `f64`.
        Time,
        /// The cents as a value, then the currency as a text.
        Money,
        /// The seconds as a value.
        Duration,
        /// An argument that was left out. It only goes to JavaScript.
        Absent,
    }
}

codes! {
    /// What the engine tells JavaScript. A message is any number of the first four, then one of the others.
    Notice {
        /// A text.
        Output,
        /// A text.
        Stderr,
        /// The value of a batch's next row.
        Row,
        /// The error of a batch's next row.
        RowFailed,
        /// The slice is spent; call `advance`.
        Paused,
        /// May this call be made? It is written as a `Call` is.
        Ask,
        /// Sizes for the open streams, the capability and the call's number, a byte that is 1 if there is a block,
        /// the arguments as an array, and the call as a text.
        Call,
        /// A size for the open streams. The next item of the last is wanted.
        Next,
        /// A size for the open streams, then a module's path as a text.
        Load,
        /// The value, then the usage as five `f64`s.
        Done,
        /// The error, then the usage.
        Failed,
        /// The host misused the API, as a text explains.
        Mistake,
        /// The value that a request outside a run asked for.
        Answer,
    }
}

codes! {
    /// How JavaScript answers a question.
    Reply {
        Value,
        /// A size that identifies what was thrown, then a message as a text.
        Thrown,
        /// A stream has no more items.
        End,
        /// Some of a batch's rows, each a `Value`, or a `Thrown` if it is not data.
        Rows,
    }
}

codes! {
    /// What a run does.
    Task {
        Script,
        Call,
        Batch,
    }
}

codes! {
    /// How a result is handed over.
    Form {
        Value,
        Display,
        Text,
    }
}

codes! {
    Permission {
        Allow,
        Ask,
        Deny,
    }
}

codes! {
    /// What JavaScript can ask of a run.
    Command {
        /// The message has the task, the globals and the arguments.
        Start,
        Replay,
        Advance,
        /// The message is a reply.
        Answer,
        /// Ends the run. JavaScript knows why.
        Stop,
        /// The message is a stream's number and a reply, to be saved by the pause. Answers whether there was room.
        Drain,
        /// The message is a label. Answers with the state.
        Save,
    }
}
