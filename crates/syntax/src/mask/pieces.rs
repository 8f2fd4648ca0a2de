//! A string, heredoc or template file, cut into its pieces.

use std::ops::Range;

pub(crate) struct Template {
    pub range: Range<usize>,
    pub style: TemplateStyle,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TemplateStyle {
    Quoted,
    Heredoc,
    IndentedHeredoc,
    File,
}

impl TemplateStyle {
    pub fn is_heredoc(self) -> bool {
        matches!(self, Self::Heredoc | Self::IndentedHeredoc)
    }
}

pub(crate) struct Piece {
    pub range: Range<usize>,
    pub kind: PieceKind,
}

pub(crate) enum PieceKind {
    /// At most one line.
    Literal,
    Interpolation,
    If,
    Else,
    For(Box<LoopVariables>),
    /// `endif` or `endfor`.
    End,
}

/// The key and value variables of a `for`.
pub(super) type LoopVariables = (Option<Range<usize>>, Range<usize>);
