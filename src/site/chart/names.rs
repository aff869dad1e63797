//! Names that are too long for their place. A name is never merely cut, since two could then look
//! alike: it gets a short form of its own, which a legend under the chart spells out.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::canvas::Canvas;
use super::text::Font;

/// In less room than this, the two ends of a name say nothing.
const LEAST_FOR_WORDS: f64 = 64.0;
const WORD_ENDS: [char; 6] = [' ', '-', '_', '/', ',', ':'];

impl Canvas {
    /// The names as they are to be drawn, each in at most `lines` lines of `room`.
    pub fn shortened<S: AsRef<str>>(
        &mut self,
        font: Font,
        names: impl IntoIterator<Item = S>,
        (room, lines): (f64, usize),
    ) -> Vec<String> {
        let names: Vec<String> = names.into_iter().map(|it| it.as_ref().to_owned()).collect();
        let fits = |name: &str| font.fits(name, room, lines);
        let long: Vec<&str> = names.iter().map(String::as_str).filter(|it| !fits(it)).collect();
        let (head, tail) = shared_ends(&long);
        let mut cuts: HashMap<String, usize> = HashMap::new();
        let shared = shared_words(&long);
        for name in IndexSet::<&str>::from_iter(long) {
            *cuts.entry(font.fit(name, room)).or_default() += 1;
        }
        let mut shorten = |name: &String| {
            if fits(name) {
                return name.clone();
            }
            let dots = |length: usize| if length > 0 { "…" } else { "" };
            let own = format!("{}{}{}", dots(head), &name[head..name.len() - tail], dots(tail));
            let telling = name.split(WORD_ENDS).filter(|it| !it.is_empty() && !shared.contains(it));
            let telling = format!("…{}", Vec::from_iter(telling).join(" "));
            let cut = font.fit(name, room);
            let is_free = |short: &String| self.legend.get(short).is_none_or(|it| it == name);
            let short = if fits(&own) && is_free(&own) {
                own
            } else if telling.contains(char::is_alphanumeric) && fits(&telling) && is_free(&telling)
            {
                telling
            } else if room >= LEAST_FOR_WORDS && cuts[&cut] == 1 && is_free(&cut) {
                cut
            } else {
                self.numbered(font, name, room)
            };
            self.legend.insert(short.clone(), name.clone());
            short
        };
        names.iter().map(&mut shorten).collect()
    }

    /// As much of the name as there is room for, and a number that no other name has.
    fn numbered(&mut self, font: Font, name: &str, room: f64) -> String {
        let number = format!("[{}]", self.numbered.insert_full(name.to_owned()).0 + 1);
        let rest = room - font.width(&number) - font.width(" ");
        if rest < LEAST_FOR_WORDS { number } else { format!("{} {number}", font.fit(name, rest)) }
    }

    pub fn draw_legend(&mut self) {
        for (short, whole) in std::mem::take(&mut self.legend) {
            self.break_if_full();
            self.paragraph(Font::Quiet, &format!("{short} is {whole}"));
        }
    }
}

fn shared_words<'a>(names: &[&'a str]) -> IndexSet<&'a str> {
    let words = names.iter().map(|name| IndexSet::from_iter(name.split(WORD_ENDS)));
    words.reduce(|all, own| &all & &own).unwrap_or_default()
}

/// The bytes of the whole words with which all the names start, and with which all end.
fn shared_ends(names: &[&str]) -> (usize, usize) {
    let Some((first, others)) = names.split_first() else { return (0, 0) };
    if others.iter().all(|other| other == first) {
        return (0, 0);
    }
    let (mut head, mut tail) = (first.len(), first.len());
    for other in others {
        let pairs = first.bytes().zip(other.bytes());
        head = head.min(pairs.take_while(|(a, b)| a == b).count());
        let pairs = first.bytes().rev().zip(other.bytes().rev());
        tail = tail.min(pairs.take_while(|(a, b)| a == b).count());
    }
    let head = first[..first.floor_char_boundary(head)].rfind(WORD_ENDS).map_or(0, |at| at + 1);
    let shortest = names.iter().map(|name| name.len()).min().unwrap_or(0);
    let ending = &first[first.ceil_char_boundary(first.len() - tail.min(shortest - head))..];
    (head, ending.find(WORD_ENDS).map_or(0, |at| ending.len() - at))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short(names: &[&str]) -> Vec<String> {
        Canvas::new(300.0).shortened(Font::Body, names, (80.0, 1))
    }

    #[test]
    fn a_name_keeps_what_tells_it_apart() {
        let sizes = ["lab/Model-3.1-8B-Instruct", "lab/Model-3.1-80B-Instruct", "other"];
        assert_eq!(short(&sizes), ["…8B…", "…80B…", "other"]);
        let both = ["lab/Model-8B-Instruct-Turbo, at 0.7", "lab/Model-1B-Instruct-Turbo, at 0.2"];
        assert_eq!(short(&both), ["…8B 0.7", "…1B 0.2"]);
        let settings = ["model at temperature 0.7", "model at temperature 0.75"];
        assert_eq!(short(&settings), ["…0.7", "…0.75"]);
        assert_eq!(short(&["通义千问大模型七十二", "通义千问小模型七十二"]), ["[1]", "[2]"]);
    }
}
