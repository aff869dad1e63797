//! The numbers in running text, and which of them look like results.

mod result;

pub use result::is_measurement;

use super::plain::{BLOCK_END, CELL_END};
use super::written::{Bound, DASHES, Quantity};
use crate::engine::diagnostic::Span;

/// How many bytes on each side of a number are looked at to tell what it is.
const NEARBY: usize = 300;

/// Numbers that are read as one: `28.8%`, `23/80`, `20–39%`, `0.62 ± 0.03`.
#[derive(Debug, Clone)]
pub struct Mention {
    /// There is always at least one.
    pub members: Vec<Member>,
    pub span: Span,
    /// Whether it is a percentage, decimal, k/n, sum of money or ratio, and no version or date.
    pub is_result: bool,
    /// Whether it is a result only where decimals take a comma, as `0,83` is.
    pub is_result_with_comma: bool,
    /// Whether it is no part of a name, a path or a version.
    pub stands_alone: bool,
}

#[derive(Debug, Clone)]
pub struct Member {
    /// The number with its sign and unit, and with its bound if that is beyond doubt.
    pub span: Span,
    pub digits: Span,
}

/// Every number in plain text, in order.
pub fn mentions(text: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut start = 0;
    for block in text.split([BLOCK_END, CELL_END]) {
        let quantities = quantities(block);
        let chains =
            quantities.chunk_by(|one, next| is_joint(&block[one.span.end..next.span.start]));
        found.extend(chains.filter_map(|chain| mention(block, chain, start)));
        start += block.len() + 1;
    }
    found
}

fn quantities(block: &str) -> Vec<Quantity> {
    let mut found = Quantity::all_in(block);
    found.iter_mut().for_each(|quantity| drop_doubtful_bound(block, quantity));
    found
}

/// In "averaged over 80 questions" and "under 3 settings" the word is a preposition.
fn drop_doubtful_bound(block: &str, quantity: &mut Quantity) {
    let lead = &block[quantity.span.start..quantity.sign.start.max(quantity.span.start)];
    if Bound::is_doubtful(lead) {
        quantity.bound = Bound::Equal;
        quantity.span.start += lead.len();
    }
}

fn is_joint(gap: &str) -> bool {
    gap.strip_prefix(DASHES) == Some("")
        || matches!(gap.trim(), "/" | "±" | "+/-" | "of" | "out of")
}

fn mention(block: &str, chain: &[Quantity], offset: usize) -> Option<Mention> {
    let shift = |span: &Span| span.start + offset..span.end + offset;
    let span = chain.first()?.span.start..chain.last()?.span.end;
    let surroundings = result::Surroundings {
        before: &block[block.floor_char_boundary(span.start.saturating_sub(NEARBY))..span.start],
        text: &block[span.clone()],
        after: &block[span.end..block.floor_char_boundary(span.end + NEARBY)],
        chain,
    };
    let member = |quantity: &Quantity| Member {
        span: shift(&quantity.span),
        digits: shift(&quantity.numeral.span),
    };
    Some(Mention {
        members: chain.iter().map(member).collect(),
        span: shift(&span),
        is_result: surroundings.is_result(),
        is_result_with_comma: surroundings.is_result_with_comma(),
        stands_alone: surroundings.stands_alone(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(text: &str) -> Vec<&str> {
        let found = mentions(text).into_iter().filter(|mention| mention.is_result);
        found.map(|mention| &text[mention.span]).collect()
    }

    #[test]
    fn results_are_found_whole() {
        let text = "We reach 85% (23/80, 15 of 15) at $0.08, 2.1× or 3x faster: −17 points, F1 0.93, \
                    MMLU 85.2, 1.5 s, 20–39.5%, 0.62 ± 0.03, p < .001, r=0.4 and 7e-06. Accuracy 4.5.";
        let expected = "85% | 23/80 | 15 of 15 | $0.08 | 2.1× | 3x | −17 points | 0.93 | 85.2 | 1.5 s | 20–39.5% \
                        | 0.62 ± 0.03 | < .001 | 0.4 | 7e-06 | 4.5";
        assert_eq!(results(text).join(" | "), expected);
    }

    #[test]
    fn the_size_in_a_name_is_no_result() {
        let text = "Qwen 0.5B and the 1.5B model beat Alder 1.3M, a 2.5M-parameter net, at 0.5B–1.5B.\n6.7B";
        assert_eq!(results(text), [""; 0]);
        assert_eq!(
            results("It read 2.5B tokens for $1.5B, and served 1.2M."),
            ["2.5B", "$1.5B", "1.2M"]
        );
    }

    #[test]
    fn versions_dates_and_names_are_not_results() {
        let text = "On 2026-07-28 (7/28/2026, 28.07.2026), gpt-4.1 v0.2.0 and Claude 3.5 Sonnet ran 80 tasks 24/7 \
                    under Python 3.12 or 3.13, Apache 2.0, since version 0.4; see Section 3.2, arXiv:2403.12345, \
                    https://a.org/1.5/x?p=5%20 and 10.0.0.1 at 1920x1080, 0x1F, 32/64-bit, with a 95% CI.\n\
                    2.1 Methods\n100% safe Rust";
        assert_eq!(results(text), [""; 0]);
    }
}
