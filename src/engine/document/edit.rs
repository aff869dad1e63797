//! Changes to a text, and to the files that it came from.

use indexmap::IndexMap;

use crate::engine::diagnostic::{Source, Span};

/// Text to put in place of a span.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// The text with the edits made. One that starts inside an earlier one is dropped.
    pub fn apply(text: &str, edits: &[Edit]) -> String {
        let mut ordered: Vec<_> = edits.iter().collect();
        ordered.sort_by_key(|edit| edit.span.start);
        let mut edited = String::with_capacity(text.len());
        let mut done = 0;
        for edit in ordered {
            if let Some(kept) = text.get(done..edit.span.start) {
                edited.push_str(kept);
                edited.push_str(&edit.text);
                done = edit.span.end;
            }
        }
        edited + text.get(done..).unwrap_or("")
    }

    /// Edits of a document as edits of each of its files, in order. One that no file can take is
    /// dropped.
    pub fn by_file(source: &Source, edits: Vec<Edit>) -> Vec<(&Source, Vec<Edit>)> {
        let mut files: IndexMap<Option<&str>, (&Source, Vec<Edit>)> = IndexMap::new();
        for edit in edits.into_iter().filter(|edit| source.is_one_passage(&edit.span)) {
            let (file, span) = source.locate(&edit.span);
            let text = match source.passage_at(edit.span.start) {
                Some(passage) => passage.encode(&edit.text),
                None => Some(edit.text),
            };
            let (_, edits) = files.entry(file.name()).or_insert((file, Vec::new()));
            edits.extend(text.map(|text| Edit { span, text }));
        }
        for (_, edits) in files.values_mut() {
            edits.sort_by_key(|edit| edit.span.start);
            // A file that is input twice has each edit twice.
            let mut seen = std::collections::HashSet::new();
            edits.retain(|edit| seen.insert((edit.span.clone(), edit.text.clone())));
        }
        files.into_values().collect()
    }
}
