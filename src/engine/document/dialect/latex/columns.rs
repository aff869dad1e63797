//! The column types of a table, such as `l>{$}r<{$}S`.

use super::macros::Macros;
use super::queue::Queue;
use super::token::{Kind, Token};
use super::vocabulary::{Meaning, meaning};
use crate::engine::document::Spelling;

const MOST_COLUMNS: usize = 200;
/// Bounds the work, however a paper's own types refer to each other.
const MOST_STEPS: usize = 5000;

#[derive(Clone, Copy, Default)]
pub struct Column {
    /// Whether siunitx reads it.
    is_numeric: bool,
    pub is_maths: bool,
    pub is_bold: bool,
    /// Whether each of its cells gets a word or a sign that is not written in the cell.
    pub adds_text: bool,
}

impl Column {
    pub fn spelling(self) -> Spelling {
        if self.is_numeric {
            Spelling::Digits
        } else if self.is_maths {
            Spelling::Maths
        } else {
            Spelling::Text
        }
    }

    /// Takes in the argument of `>` or `<`.
    fn add(&mut self, tokens: &[Token<'_>]) {
        let mut depth = 0;
        for token in tokens {
            depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
            let is_command = token.kind == Kind::Command;
            self.is_maths |= token.is_symbol("$") || token.is_command("(");
            self.is_bold |= is_command && matches!(meaning(token.text), Some(Meaning::Bold));
            let is_word = token.kind == Kind::Word && !token.starts_with_digit();
            self.adds_text |=
                depth == 0 && (is_word || token.is_command("%") || token.is_command("$"));
        }
    }
}

/// The name under which `\newcolumntype` keeps a type among the macros.
pub fn type_name(letter: &str) -> String {
    format!("column {letter}")
}

/// The columns that a table's braced preamble names.
pub fn columns<'a>(preamble: &[Token<'a>], macros: &Macros<'a>) -> Vec<Column> {
    let mut queue = Queue::new(preamble.get(1..).unwrap_or_default().to_vec());
    let (mut columns, mut next) = (Vec::<Column>::new(), Column::default());
    for _ in 0..MOST_STEPS {
        let Some(token) = queue.peek().cloned().filter(|_| columns.len() < MOST_COLUMNS) else {
            break;
        };
        if (token.kind == Kind::Open && !queue.braced_argument().is_empty())
            || (token.is_symbol("[") && queue.optional().is_some())
        {
            continue;
        }
        queue.next();
        match (token.kind, token.text) {
            (Kind::Symbol, ">") => next.add(&queue.argument()),
            (Kind::Symbol, "<") => columns.last_mut().unwrap_or(&mut next).add(&queue.argument()),
            (Kind::Symbol, "*") => {
                let (times, repeated) = (queue.name().parse().unwrap_or(2), queue.argument());
                (0..MOST_COLUMNS.min(times)).for_each(|_| queue.put_back(repeated.clone()));
            }
            (Kind::Word, letters) => {
                let (letter, rest) = letters.split_at(letters.ceil_char_boundary(1));
                queue.put_back(Vec::from_iter(
                    (!rest.is_empty()).then_some(Token { text: rest, ..token }),
                ));
                match macros.defined.get(&type_name(letter)) {
                    Some(own) => queue.put_back(own.body.clone()),
                    None => {
                        next.is_numeric = letter == "S";
                        columns.push(std::mem::take(&mut next));
                    }
                }
            }
            _ => {}
        }
    }
    columns
}
