//! A document's own table, in its author's layout.

use super::inline::Inline;
use crate::engine::document::Plain;
use crate::engine::document::table::{Cell, Row, Table};
use crate::site::html::{Html, html};

pub fn render(inline: &Inline, plain: &Plain, table: &Table) -> Html {
    let (head, body) = table.rows.split_at(table.head_rows);
    // A column is set flush right if most of its cells are numbers.
    let mut balance = vec![0_isize; table.width()];
    for cell in body.iter().flat_map(|row| &row.cells).filter(|it| !it.plain.is_empty()) {
        let text =
            plain.text()[cell.plain.clone()].trim_start_matches(['+', '-', '−', '$', '<', '.']);
        balance[cell.columns.start] += if text.starts_with(char::is_numeric) { 1 } else { -1 };
    }
    let cell = |cell: &Cell, is_head: bool| {
        let mut attributes = String::new();
        if cell.columns.len() > 1 {
            attributes += &format!(" colspan=\"{}\"", cell.columns.len());
        } else if balance[cell.columns.start] > 0 {
            attributes += " class=\"num\"";
        }
        if cell.rows.len() > 1 {
            attributes += &format!(" rowspan=\"{}\"", cell.rows.len());
        }
        let (attributes, words) = (Html::trusted(attributes), inline.render(&cell.plain));
        if is_head && !words.is_empty() {
            html!("<th scope=\"col\"{}>{}</th>", attributes, words)
        } else {
            html!("<td{}>{}</td>", attributes, words)
        }
    };
    let rows = |rows: &[Row], is_head: bool| {
        let row = |row: &Row| {
            html!("<tr>{}</tr>\n", Html::from_iter(row.cells.iter().map(|it| cell(it, is_head))))
        };
        Html::from_iter(rows.iter().map(row))
    };
    html!(
        "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead>{}</thead>\n<tbody>\n{}</tbody></table></div>\n",
        rows(head, true),
        rows(body, false)
    )
}
