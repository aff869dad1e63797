//! The captions and labels that belong to tables.

use super::frame::Role;
use super::reader::Reader;
use crate::engine::diagnostic::Span;

#[derive(Default)]
pub struct Floats {
    /// For each open environment, how many tables and captions came before it.
    open: Vec<(usize, usize)>,
    /// The captions that no table has been given yet.
    captions: Vec<Caption>,
}

#[derive(Default)]
struct Caption {
    plain: Option<Span>,
    /// Its place in the plain text.
    at: usize,
    labels: Vec<String>,
}

impl Reader<'_> {
    pub fn begin_float(&mut self) {
        self.floats.open.push((self.found.plain.tables().len(), self.floats.captions.len()));
    }

    pub fn add_caption(&mut self, plain: Span) {
        let caption = Caption { at: plain.start, plain: Some(plain), labels: Vec::new() };
        // A label inside the caption has been read before the caption's end.
        let inside = self.floats.captions.pop_if(|it| it.plain.is_none() && it.at >= caption.at);
        let labels = inside.map(|it| it.labels).unwrap_or_default();
        if !self.floats.open.is_empty() {
            self.floats.captions.push(Caption { labels, ..caption });
        }
    }

    pub fn add_label(&mut self, label: String) {
        let Some(&(_, before)) = self.floats.open.last() else { return };
        let is_in_caption =
            self.is_inside(|role| matches!(role, Role::Feature(kind) if kind.is_block()));
        if is_in_caption || self.floats.captions.len() <= before {
            self.floats.captions.push(Caption { at: self.text().len(), ..Caption::default() });
        }
        if let Some(caption) = self.floats.captions.last_mut() {
            caption.labels.push(label);
        }
    }

    /// Gives each table in an environment the nearest caption, on the side where captions stand.
    pub fn end_float(&mut self) {
        let Some((tables_before, captions_before)) = self.floats.open.pop() else { return };
        let captions_before = captions_before.min(self.floats.captions.len());
        let tables = &mut self.found.plain.tables_mut()[tables_before..];
        let Some(first) = tables.first().map(|table| table.plain.clone()) else {
            if self.floats.open.is_empty() {
                self.floats.captions.clear();
            }
            return;
        };
        let mut captions = self.floats.captions.split_off(captions_before);
        // A label that stands apart from every caption belongs to all the tables.
        let loose: Vec<_> =
            captions.extract_if(.., |it| it.plain.is_none()).flat_map(|it| it.labels).collect();
        let are_above = captions.first().is_some_and(|caption| caption.at < first.end);
        for table in tables {
            let above = captions.partition_point(|caption| caption.at < table.plain.end);
            let nearest = if are_above { above.saturating_sub(1) } else { above };
            table.labels.extend(loose.iter().take(10).cloned());
            if let Some(caption) = captions.get(nearest).or(captions.last()) {
                table.labels.extend(caption.labels.iter().take(10).cloned());
                if table.caption.is_none() {
                    table.caption = caption.plain.clone();
                }
            }
        }
    }
}
