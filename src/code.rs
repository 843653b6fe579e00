//! The stable name of each kind of diagnostic. Scripts match on these: add, but never rename.

macro_rules! codes {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$variant => $summary,)*
                }
            }
        }
    };
}

codes! {
    TrailingComma "trailing-comma" "A comma has no value after it",
    MissingComma "missing-comma" "Two values have no comma between them",
    MissingColon "missing-colon" "A key has no colon after it",
    MissingValue "missing-value" "A value or key is missing",
    Comment "comment" "JSON has no comments",
    SingleQuote "single-quote" "A string is in single quotes",
    CurlyQuote "curly-quote" "A string is in typographic quotes",
    UnquotedKey "unquoted-key" "A key is not a string",
    LeadingZero "leading-zero" "A number starts with a needless zero",
    InvalidNumber "invalid-number" "A number is malformed",
    NonFiniteNumber "non-finite-number" "JSON has no NaN or Infinity",
    PythonLiteral "python-literal" "Python's True, False or None",
    InvalidWord "invalid-word" "A word is not true, false or null",
    InvalidSpace "invalid-space" "A no-break or other Unicode space is outside a string",
    ControlCharacter "control-character" "A control character is not escaped",
    Nul "nul" "A NUL byte",
    InvalidEscape "invalid-escape" "A backslash starts no escape",
    InvalidUtf8 "invalid-utf8" "Bytes are not UTF-8",
    MismatchedBracket "mismatched-bracket" "A bracket closes the wrong thing, or nothing",
    UnexpectedCharacter "unexpected-character" "A character cannot stand here",
    UnexpectedEnd "unexpected-end" "The input or line ends within a value",
    EmptyInput "empty-input" "The input holds no value",
    SecondValue "second-value" "A value follows the only one allowed",
    CrLineEnd "cr-line-end" "A record of JSON Lines is ended by CR alone",
    MergeConflict "merge-conflict" "A merge conflict marker",
    Html "html" "HTML or XML where JSON was expected",
    CodeFence "code-fence" "A Markdown code fence",
    NoRecord "no-record" "A line has no record after its prefix",
    Encoding "encoding" "The input is UTF-16 or UTF-32",
    Bom "bom" "A byte order mark",
    Compression "compression" "Compressed input is damaged",
    MaxDepth "max-depth" "Nesting is deeper than the limit",
    MaxValue "max-value" "Something that must be held whole is larger than the limit",
    DuplicateKey "duplicate-key" "An object repeats a key",
    LoneSurrogate "lone-surrogate" "An escape is half of a surrogate pair",
    UnsafeNumber "unsafe-number" "A number does not survive a 64-bit float",
    Noncharacter "noncharacter" "A string holds a Unicode noncharacter",
    Schema "schema" "A value violates the schema",
    MissingPointer "missing-pointer" "A pointer matches nothing",
    BadLines "bad-lines" "A count of lines that are not JSON",
    HasComments "has-comments" "A file is left alone because it has comments",
    Io "io" "A file cannot be read or written",
    Usage "usage" "The command line, or the schema it names, is wrong",
}
