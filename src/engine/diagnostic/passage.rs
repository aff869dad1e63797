//! Texts that are put together from files: a paper with its inputs, and a notebook's cells.

use super::{Source, Span};

/// A stretch of such a text that one file holds in one piece.
#[derive(Debug, Clone)]
pub struct Passage {
    pub span: Span,
    pub file: Source,
    pub encoding: Encoding,
    /// Places in the text, each with its place in the file. From each, the two run in step.
    anchors: Vec<(usize, usize)>,
}

/// How a file spells a passage.
#[derive(Debug, Clone, PartialEq)]
pub enum Encoding {
    AsItIs,
    /// As strings of JSON. `between_lines` ends one string and starts the next, if there are several.
    Json {
        between_lines: String,
    },
    /// It may be read, but never rewritten.
    Fixed,
}

impl Passage {
    /// The place in the file of a place in the text, or of the nearest that is in this passage.
    pub fn in_file(&self, at: usize) -> usize {
        let at = at.clamp(self.span.start, self.span.end);
        let (in_text, in_file) = self.anchors[self.anchors.partition_point(|it| it.0 <= at) - 1];
        in_file + at - in_text
    }

    /// The place in the text of a span of the file, if it starts in this passage and is as it is.
    pub(super) fn in_text(&self, span: &Span) -> Option<Span> {
        let start = self.span.start + span.start.checked_sub(self.in_file(self.span.start))?;
        (self.encoding == Encoding::AsItIs && start < self.span.end)
            .then(|| start..self.span.end.min(start + span.len()))
    }

    /// New text for this passage, as its file must spell it.
    pub fn encode(&self, text: &str) -> Option<String> {
        match &self.encoding {
            Encoding::AsItIs => Some(text.to_owned()),
            Encoding::Fixed => None,
            Encoding::Json { between_lines } => {
                let mut encoded = String::new();
                for line in text.split_inclusive('\n') {
                    let quoted = serde_json::Value::from(line).to_string();
                    encoded += &quoted[1..quoted.len() - 1];
                    encoded += if line.ends_with('\n') { between_lines } else { "" };
                }
                Some(encoded)
            }
        }
    }
}

#[derive(Default)]
pub struct SourceBuilder {
    text: String,
    passages: Vec<Passage>,
}

impl SourceBuilder {
    pub fn length(&self) -> usize {
        self.text.len()
    }

    /// Adds a passage that stands in a file as it is.
    pub fn copy(&mut self, file: &Source, span: Span) {
        self.begin(file, span.start, Encoding::AsItIs);
        self.extend(&file.text()[span.clone()], span.end);
    }

    /// Starts an empty passage at a place in a file.
    pub fn begin(&mut self, file: &Source, at: usize, encoding: Encoding) {
        let here = self.text.len();
        let anchors = vec![(here, at)];
        self.passages.push(Passage { span: here..here, file: file.clone(), encoding, anchors });
    }

    /// Adds to the last passage. `next` is the place in the file of whatever follows.
    pub fn extend(&mut self, text: &str, next: usize) {
        self.text += text;
        let Some(passage) = self.passages.last_mut() else { return };
        passage.span.end = self.text.len();
        if passage.in_file(passage.span.end) != next {
            passage.anchors.push((passage.span.end, next));
        }
    }

    /// Adds text that no file holds.
    pub fn insert(&mut self, text: &str) {
        self.text += text;
    }

    pub fn finish(self, name: &str) -> Source {
        Source::of_passages(name, self.text, self.passages)
    }
}
