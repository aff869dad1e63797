//! Markup that is known to be safe, and the two layouts that most pages share.

use std::fmt;

use askama::Template;

/// Markup that is safe to put in a page. Plain text becomes `Html` only by being escaped.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Html(String);

/// A value that can be an argument of [`html!`].
pub trait Fill {
    fn html(&self) -> Html;
}

impl Fill for Html {
    fn html(&self) -> Html {
        self.clone()
    }
}

impl Fill for str {
    fn html(&self) -> Html {
        let mut escaped = String::with_capacity(self.len());
        for c in self.chars() {
            match c {
                '&' => escaped.push_str("&amp;"),
                '<' => escaped.push_str("&lt;"),
                '>' => escaped.push_str("&gt;"),
                '"' => escaped.push_str("&quot;"),
                '\n' | '\t' => escaped.push(c),
                '\r' => {}
                // XML cannot hold these at all, and the overrides would reorder the text around.
                '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' | '\u{202d}' | '\u{202e}' => {
                    escaped.push(char::REPLACEMENT_CHARACTER)
                }
                _ => escaped.push(c),
            }
        }
        Html(escaped)
    }
}

/// Like `format!`, with every argument escaped unless it is [`Html`] already.
macro_rules! html {
    ($markup:literal $(, $fill:expr)* $(,)?) => {{
        use $crate::site::html::Fill as _;
        // `concat!` keeps the literal from capturing a variable, which would go in unescaped.
        $crate::site::html::Html::trusted(format!(concat!($markup) $(, $fill.html())*))
    }};
}
pub(super) use html;

impl Html {
    /// Takes markup as it is. Use it only for the output of a template, a chart or the sanitiser.
    pub fn trusted(markup: impl ToString) -> Html {
        Html(markup.to_string())
    }

    /// Escapes one of recount's own phrases, and sets what it has in backticks as code.
    pub fn phrase(text: &str) -> Html {
        if text.matches('`').count() % 2 == 1 {
            return text.html();
        }
        let piece = |(at, piece): (usize, &str)| match at % 2 {
            0 => piece.html(),
            _ => Html::code(piece),
        };
        text.split('`').enumerate().map(piece).collect()
    }

    pub fn code(text: &str) -> Html {
        html!("<code>{}</code>", text)
    }

    /// The whole hash stays in the text, to be copied; the stylesheet may cut it short.
    pub fn hash(hash: &str) -> Html {
        html!("<code class=\"hash\">{}</code>", hash)
    }

    pub fn join(pieces: impl IntoIterator<Item = Html>, separator: &'static str) -> Html {
        let pieces: Vec<String> = pieces.into_iter().map(|piece| piece.0).collect();
        Html(pieces.join(separator))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(pieces: I) -> Html {
        Html::join(pieces, "")
    }
}

impl fmt::Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl askama::filters::HtmlSafe for Html {}

/// Lists names with their values, leaving out those whose value is empty.
pub fn facts<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<Html>)>) -> Html {
    let fact = |(name, value): (&str, Option<Html>)| {
        let value = value.filter(|value| !value.is_empty())?;
        Some(html!("<dt>{}</dt><dd>{}</dd>\n", name, value))
    };
    let facts: Html = pairs.into_iter().filter_map(fact).collect();
    if facts.is_empty() { facts } else { html!("<dl class=\"facts\">\n{}</dl>", facts) }
}

/// A table that scrolls by itself where the page is too narrow. Without rows it renders as nothing.
#[derive(Template, Default)]
#[template(path = "site/table.html")]
pub struct Table {
    pub caption: Option<String>,
    pub columns: Vec<Column>,
    /// How many columns, from the left, name the row.
    pub labels: usize,
    pub rows: Vec<Vec<Html>>,
    /// Whether the last row is a total, which stays last however the others are sorted.
    pub has_total: bool,
}

pub struct Column {
    pub title: String,
    pub is_numeric: bool,
}

impl Table {
    /// A title that starts with `#` heads a column of numbers. The first column names the row.
    pub fn of(titles: &[&str], rows: impl IntoIterator<Item = Vec<Html>>) -> Html {
        let column = |title: &&str| Column {
            title: title.trim_start_matches('#').to_owned(),
            is_numeric: title.starts_with('#'),
        };
        Table::render_plain(titles.iter().map(column).collect(), rows)
    }

    /// Makes a table whose titles come from users, so that a leading `#` means nothing.
    pub fn titled(
        titles: impl IntoIterator<Item = String>,
        rows: impl IntoIterator<Item = Vec<Html>>,
    ) -> Html {
        let column = |title| Column { title, is_numeric: false };
        Table::render_plain(titles.into_iter().map(column).collect(), rows)
    }

    fn render_plain(columns: Vec<Column>, rows: impl IntoIterator<Item = Vec<Html>>) -> Html {
        let rows = rows.into_iter().collect();
        Html::trusted(Table { columns, labels: 1, rows, ..Table::default() })
    }

    /// Whether a row's name is plain text that needs a wide column on a phone.
    fn is_long(&self, name: &Html) -> bool {
        !name.0.starts_with('<') && name.0.split('<').next().is_some_and(|text| text.len() > 24)
    }

    fn class(&self, column: &usize) -> Html {
        match self.columns.get(*column) {
            Some(column) if column.is_numeric => Html::trusted(" class=\"num\""),
            _ => Html::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_once_and_markup_not_again() {
        let inner = html!("<b>{}</b>", "<i> & \"\u{1}");
        assert_eq!(
            html!("<p>{}</p>", inner).as_str(),
            "<p><b>&lt;i&gt; &amp; &quot;\u{fffd}</b></p>"
        );
    }

    #[test]
    fn backticks_become_code_only_in_pairs() {
        assert_eq!(Html::phrase("a `b<c`").as_str(), "a <code>b&lt;c</code>");
        assert_eq!(Html::phrase("a `b").as_str(), "a `b");
    }
}
