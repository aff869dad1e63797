//! The marks that git leaves in a file where a merge conflicts.

const OURS: &str = "<<<<<<<";
const BASE: &str = "|||||||";
const THEIRS: &str = "=======";
const END: &str = ">>>>>>>";

fn marker(line: &str) -> Option<&'static str> {
    let is_mark = |mark: &&str| {
        let rest = line.trim_end().strip_prefix(*mark);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    [OURS, BASE, THEIRS, END].into_iter().find(is_mark)
}

pub fn is_conflict_marker(line: &str) -> bool {
    marker(line).is_some()
}

/// The text as each side has it, if it holds a conflict and every conflict in it is whole.
pub fn conflict_sides(text: &str) -> Option<[String; 2]> {
    let (mut ours, mut theirs) = (String::new(), String::new());
    let (mut section, mut has_conflict) = (END, false);
    for line in text.split_inclusive('\n') {
        match (section, marker(line)) {
            (END, Some(OURS)) => (section, has_conflict) = (OURS, true),
            (OURS, Some(next @ (BASE | THEIRS))) | (BASE, Some(next @ THEIRS)) => section = next,
            (THEIRS, Some(END)) => section = END,
            // Outside a conflict, a row of `=` underlines a heading.
            (END, None | Some(THEIRS)) => {
                [&mut ours, &mut theirs].into_iter().for_each(|it| it.push_str(line))
            }
            (_, Some(_)) => return None,
            (OURS, None) => ours.push_str(line),
            (THEIRS, None) => theirs.push_str(line),
            (_, None) => {}
        }
    }
    (has_conflict && section == END).then_some([ours, theirs])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_keeps_the_text_around_a_conflict() {
        let text = "a\n=======\n<<<<<<< HEAD\nb\n||||||| base\nx\n=======\nc\n>>>>>>> other\nd\n";
        assert_eq!(conflict_sides(text).unwrap(), ["a\n=======\nb\nd\n", "a\n=======\nc\nd\n"]);
        assert_eq!(conflict_sides("a\n=======\n"), None);
        assert_eq!(conflict_sides("<<<<<<< HEAD\nb\n=======\nc\n"), None);
    }
}
