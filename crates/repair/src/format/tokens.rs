//! Text as the tokens between which space may go.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    /// What a string or heredoc has before, between or after its interpolations, with its quotes.
    Text,
    /// `<<MARKER`
    HeredocStart,
    /// `(`, `[` or `{`.
    Open,
    Close,
    /// `${` or `%{`.
    OpenInterpolation,
    CloseInterpolation,
    /// An operator or a separator.
    Symbol,
    BlockComment,
    LineComment,
    LineEnd,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The offset after it.
    pub end: usize,
}

impl Token<'_> {
    /// How it changes the number of open brackets.
    pub fn nesting(&self) -> isize {
        match self.kind {
            Kind::Open | Kind::OpenInterpolation => 1,
            Kind::Close | Kind::CloseInterpolation => -1,
            _ => 0,
        }
    }

    /// Whether it is this name, bracket or symbol.
    pub fn is(&self, text: &str) -> bool {
        self.text == text
            && matches!(
                self.kind,
                Kind::Name | Kind::Open | Kind::Close | Kind::Symbol
            )
    }
}

const LONG_SYMBOLS: [&str; 9] = ["...", "::", "=>", "==", "!=", "<=", ">=", "&&", "||"];

#[derive(Clone, Copy)]
enum Template<'a> {
    Quoted,
    Heredoc { marker: &'a str },
}

/// What a `}` may close.
enum Brace<'a> {
    Plain,
    Interpolation(Template<'a>),
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    braces: Vec<Brace<'a>>,
    tokens: Vec<Token<'a>>,
}

/// Any text has tokens, though only those of text that parses mean much.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut scanner = Scanner {
        text,
        at: 0,
        braces: Vec::new(),
        tokens: Vec::new(),
    };
    while let Some(first) = scanner.rest().chars().next() {
        scanner.scan(first);
    }
    scanner.tokens
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, kind: Kind, length: usize) {
        let text = &self.rest()[..length];
        self.at += length;
        self.tokens.push(Token {
            kind,
            text,
            end: self.at,
        });
    }

    fn scan(&mut self, first: char) {
        let rest = self.rest();
        match first {
            ' ' | '\t' => self.at += 1,
            '\n' => self.take(Kind::LineEnd, 1),
            '\r' if rest.starts_with("\r\n") => self.take(Kind::LineEnd, 2),
            '#' => self.take(Kind::LineComment, first_line(rest).len()),
            '/' if rest.starts_with("//") => self.take(Kind::LineComment, first_line(rest).len()),
            '/' if rest.starts_with("/*") => {
                let length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4);
                self.take(Kind::BlockComment, length);
            }
            '"' => self.template(Template::Quoted, 1),
            '<' if rest.starts_with("<<") => {
                let opener = first_line(rest);
                let marker = opener[2..].trim_start_matches('-');
                self.take(Kind::HeredocStart, opener.len());
                self.template(Template::Heredoc { marker }, 0);
            }
            '(' | '[' => self.take(Kind::Open, 1),
            ')' | ']' => self.take(Kind::Close, 1),
            '{' => {
                self.braces.push(Brace::Plain);
                self.take(Kind::Open, 1);
            }
            '}' => self.close_brace(1),
            '~' if rest.starts_with("~}") => self.close_brace(2),
            '0'..='9' => self.take(Kind::Number, number_length(rest)),
            _ if first != '-' && is_in_name(first) => {
                let length = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
                self.take(Kind::Name, length);
            }
            _ => {
                let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(*symbol));
                self.take(Kind::Symbol, long.map_or(1, |symbol| symbol.len()));
            }
        }
    }

    fn close_brace(&mut self, length: usize) {
        let Some(Brace::Interpolation(template)) = self.braces.pop() else {
            return self.take(Kind::Close, length);
        };
        self.take(Kind::CloseInterpolation, length);
        self.template(template, 0);
    }

    /// Takes text up to the template's end or into its next interpolation, looking from `at` on.
    fn template(&mut self, template: Template<'a>, mut at: usize) {
        let rest = self.rest();
        while at < rest.len() {
            match (&rest.as_bytes()[at..], template) {
                ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => at += 3,
                ([b'$' | b'%', b'{', after @ ..], _) => {
                    self.take(Kind::Text, at);
                    self.braces.push(Brace::Interpolation(template));
                    let length = if after.starts_with(b"~") { 3 } else { 2 };
                    return self.take(Kind::OpenInterpolation, length);
                }
                ([b'\\', ..], Template::Quoted) => at += 2,
                ([b'"', ..], Template::Quoted) => return self.take(Kind::Text, at + 1),
                ([b'\n', ..], Template::Heredoc { marker }) => {
                    at += 1;
                    let line = first_line(&rest[at..]);
                    if line.trim() == marker {
                        return self.take(Kind::Text, at + line.len());
                    }
                }
                _ => at += 1,
            }
        }
        self.take(Kind::Text, rest.len());
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn is_in_name(c: char) -> bool {
    !c.is_ascii() || c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// A fraction is left to be a `.` and another number, which get no space either.
fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(text);
    let exponent = match &text.as_bytes()[whole..] {
        [b'e' | b'E', b'0'..=b'9', ..] => whole + 1,
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => whole + 2,
        _ => return whole,
    };
    exponent + digits(&text[exponent..])
}
