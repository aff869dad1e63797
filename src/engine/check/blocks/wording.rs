//! The words that recount itself puts into a view block, in this release and every earlier one.

use std::sync::LazyLock;

use regex::Regex;

/// Every sentence that a view has ever had, as a pattern; none may be removed. `NUM` is a number,
/// `NAME` one word, `RUN` a run, `SIZE` a count of rows, and `ANY` the words of a label or an
/// expression, with no sentence ending in them.
const SENTENCES: &[&str] = &[
    r"NUM/NUM target cases are true positives: an accuracy of (?:undefined|[^a-z]+)\.(?: Class mix: ANY is NUM(?: ?NAME)?\.)?",
    r"Crossover, the first ANY from which ANY stays above ANY: [^,;]+\.",
    r"From (?:the newest rows for each ANY in )?the runs? RUN(?:, RUN)*(?: and (?:RUN|NUM more(?: \(NUM illustrative\))?))?(?:, under methodolog(?:y|ies) NAME(?:, NAME)*(?: and NAME(?: more)?)?(?: \((?:NUM runs? )?re-scored\))?)?(?:, where ANY)?\.",
    r"Some rows here repeat those of another run, so n overstates the evidence\.",
    r"Shown are the first NUM of NUM groups\.",
    r"No group is marked best, since they are scored under different methodologies\.",
    r"Brackets hold NUM(?: or NUM)* intervals \(NAME(?:, NAME)*\)\.",
    r"(?:Undefined|No interval): ANY \(ANY\)\.",
    r"Class mix: ANY of the rows behind the pooled ANY; the unweighted mean of the NUM groups is NUM(?: ?NAME)?\.",
    r"Caveat: ANY \(ANY\)\.",
    r"No row is left to show\.|No row was excluded\.",
    r"“≈ best” marks a value whose difference from the best could be zero\.",
    r"Bold marks the best value in each column(?:, and any whose difference from it could be zero)?\.",
    r"Each cell is the value (?:± its|with, in brackets, its) ANY\.|Each cell has SIZE(?:, except ANY)?\.",
    r"The average is the plain mean over the values of ANY\.",
    r"Scoring rule: each outcome is given by ANY\.|The hit ANY is given by ANY\.",
    r"Scored is injected less NA\. Precision is TP/\(TP \+ FP\); recall is TP/injected, so NA is a miss; the false-positive rate is FP/scored\. A class with no TP or FN is a probe\.",
    r"The run NAME has (?:ANY and )?the hash [0-9a-f]*\.|The methodology’s seed is NUM\.",
    r"The matrix holds all NUM rows?\.|The matrix has SIZE of NUM\.|Each value of ANY has SIZE\.",
    r"The crossover passes over ANY, where a series has no rows\.",
    r"Alert is 1 where the change from the period before exceeds NUM standard errors?\.",
    r"Each row is set against the rows of ANY with the same ANY\.",
    r"Each p is adjusted by Holm’s method for NUM comparisons?; the intervals are not\.",
    r"These comparisons have no p-values, so Holm’s method adjusts nothing\.",
    r"Frontier is 1 where no other row is at least as good on ANY, and better on one\. It goes by the values, not their intervals\.",
    r"The values add up to the change from ANY with ANY to ANY with ANY\.",
    r"Each is a mean over (?:the one order|the NUM orders|all the orders) of joining that NUM coalitions? allow\.",
    r"No complete order passes through ANY, so those rows are not used\.",
    r"Left out as undecided: NUM rows? in which ANY meets a missing value\.",
    r"For ANY, ANY is not fully paired with ANY\.|There are NUM more reversals?\.",
    r"(?:Reversal: the|For ANY is not marked best:) ANY over all rows, but ANY that both arms have\.",
];

/// What stands above a table, in a view that has several.
const CAPTIONS: &str = r"Cases by class|Rates by class|Looser ways to be right|Target cases by confidence|Excluded rows|By class|The difference|Rows are true classes \(ANY\) and columns predicted ones \(ANY\)";

/// What the ledger says of a finding's evidence.
const EVIDENCE: &str = r"(?:no test|pending|none|NAME = NAME(?: NAME)?|ANY \(SIZE(?:, ANY)?\)(?:, NUM of NUM ANY shared)?)(?: and NUM more tests?)?(?:, under NAME(?: and NAME)*)?";

/// The words that a view's usual title has beside the names in its tables.
pub const TITLE_WORDS: &str = "and by against more of with confusion distribution accuracy on \
                               injected faults what each player contributes";

/// The words that stand in a column of figures, whatever the figures are.
pub const CELL_WORDS: &str =
    "n to pp best baseline undefined none missing undecided row rows of shared";

pub const STATUSES: [&str; 6] =
    ["established", "null", "rejected", "preliminary", "open", "retracted"];

static SENTENCE: LazyLock<Regex> = LazyLock::new(|| whole(&SENTENCES.join("|")));
static CAPTION: LazyLock<Regex> = LazyLock::new(|| whole(CAPTIONS));
static LEDGER_EVIDENCE: LazyLock<Regex> = LazyLock::new(|| whole(EVIDENCE));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| constant(r"[−+-]?[0-9]+(?:[.,][0-9]+)*"));
/// The name of an exclusion or a version, or a unit after a number, any of which may have changed since.
static NAMED_IN_CELL: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r"under [^ ,)]+|[0-9] excluded as [^,)]+|[0-9](?:e[−+-]?[0-9]+)? ?[^\s0-9%(),.–][^\s(),]*",
    )
});

fn constant(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a valid constant")
}

fn whole(pattern: &str) -> Regex {
    let pattern = pattern
        .replace(
            "SIZE",
            "(?:n = NUM|NUM rows?, NUM [^,.]+)(?:, NUM missing|, NUM undecided|, NUM excluded as [^,.]+)*",
        )
        .replace("RUN", r"NAME(?: \(illustrative\))?(?: \(draft\))?")
        .replace("ANY", r"(?:[^.!?]|[.!?]+[^ .!?])+")
        .replace("NAME", "[^ ]+")
        .replace("NUM", "[^ a-z]*[0-9][^ ]*");
    constant(&format!("^(?:{pattern})$"))
}

pub fn is_view_sentence(text: &str) -> bool {
    SENTENCE.is_match(text) || is_caption(text)
}

pub fn is_caption(text: &str) -> bool {
    CAPTION.is_match(text)
}

/// The part of a sentence that names a metric or a column which its table's header may not.
pub fn names_in(sentence: &str) -> &str {
    if let Some(rest) = sentence.strip_prefix("Each value of ") {
        return rest.rsplit_once(" has ").map_or(rest, |(metric, _)| metric);
    }
    sentence.strip_prefix("Rows are true classes ").unwrap_or_default()
}

pub fn is_ledger_evidence(text: &str) -> bool {
    LEDGER_EVIDENCE.is_match(text)
}

pub fn differ_only_in_numbers(one: &str, other: &str) -> bool {
    NUMBER.replace_all(one, "0") == NUMBER.replace_all(other, "0")
}

/// The runs of letters in a text, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The words in a figure's cell, other than its units and the names of its exclusions.
pub fn words_beside_figure(cell: &str) -> Vec<String> {
    words(&NAMED_IN_CELL.replace_all(cell, " ")).collect()
}
