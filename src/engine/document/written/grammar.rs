//! What each number in a claim's text stands for.

use super::bound::Bound;
use super::lexicon::{Label, Meaning, Summary, Term};
use super::quantity::{DASHES, Quantity};
use super::scan::Scanned;
use super::unit::{Dimension, Measure};
use crate::engine::figure::Part;
use crate::engine::methodology::Spread;

const PLUS_OR_MINUS: [&str; 5] = ["±", "+/-", "+/−", "+-", "plus or minus"];
const INTERVAL: Label = Label::Spread(Spread::Ci);

#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// The part that the address names.
    Addressed,
    /// A part that the text names, as in `n = 80`.
    Named(Part),
    Numerator,
    Denominator,
    /// The percentage in `23/80 (28.8%)`.
    Quotient,
    /// The rows or the units, as in `of 57 questions`.
    Size,
    /// The n of each arm, as in `n = 80 per arm`.
    EachArm,
    /// An `(n = 80)` outside the link, where authors mean the rows, the units or one arm.
    Sample,
    /// The 95 of `95% CI`.
    Level,
    Low(Extent),
    High(Extent),
    /// The distance between the quartiles, as in `IQR 16`.
    QuartileGap,
    /// What follows `±`, or a number labelled `SD` or `SE`. `None` if nothing says which it is.
    Spread(Option<Spread>),
    /// The rows under one exclusion, or under all.
    Excluded(Option<String>),
    /// The rows that a condition could not decide.
    Undecided,
}

/// What the two ends of a range are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Nothing says, so it is the interval.
    Unlabelled,
    /// `between 50 and 82` is read as the interval too, but may only be two loose bounds.
    Between,
    Interval,
    Range,
    Quartiles,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    pub role: Role,
    pub quantity: Quantity,
}

impl Role {
    /// The label that this role accounts for, wherever in the text it stands.
    pub fn label(&self) -> Option<Label> {
        match self {
            Role::Spread(spread) => spread.map(Label::Spread),
            Role::Level | Role::Low(Extent::Interval) => Some(INTERVAL),
            Role::Low(Extent::Range) => Some(Label::Range),
            Role::Low(Extent::Quartiles) | Role::QuartileGap => Some(Label::Quartiles),
            _ => None,
        }
    }

    /// Whether the number counts rows or units.
    pub fn is_count(&self) -> bool {
        match self {
            Role::Named(part) => part.is_count(),
            _ => matches!(self, Role::Size | Role::EachArm | Role::Sample | Role::Denominator),
        }
    }

    /// Whether the number is in the same unit as the figure's value.
    pub fn is_on_scale(&self) -> bool {
        matches!(
            self,
            Role::Low(_)
                | Role::High(_)
                | Role::QuartileGap
                | Role::Spread(_)
                | Role::Named(Part::Mde | Part::Min | Part::Max)
        )
    }
}

/// Gives every number a role, or says which has none.
pub fn pieces(scanned: &Scanned<'_>) -> Result<Vec<Piece>, String> {
    let mut roles = Vec::new();
    while let Some(number) = scanned.numbers.get(roles.len()) {
        let written = scanned.text[number.span.clone()].trim();
        let next = scanned.roles_at(&roles);
        roles.extend(next.ok_or_else(|| format!("it is unclear what `{written}` stands for"))?);
    }
    scanned.apply_loose_labels(&mut roles);
    let pairs = roles.into_iter().zip(scanned.numbers.iter().cloned());
    let mut pieces: Vec<_> = pairs.map(|(role, quantity)| Piece { role, quantity }).collect();
    share_measures(scanned, &mut pieces);
    Ok(pieces)
}

impl Scanned<'_> {
    /// The role of the next number, and of the one after it if the two belong together.
    fn roles_at(&self, earlier: &[Role]) -> Option<Vec<Role>> {
        let at = earlier.len();
        if self.is_level(at) {
            return (self.numbers[at].bound == Bound::Equal).then(|| vec![Role::Level]);
        }
        if self.follows_plus_or_minus(at) {
            return Some(vec![Role::Spread(None)]);
        }
        if let Some(role) = self.led_role(at) {
            return Some(vec![self.per_arm(at, role)]);
        }
        if self.opens_fraction(at) {
            return Some(vec![Role::Numerator, Role::Denominator]);
        }
        if self.opens_range(at) {
            let extent = self.extent(earlier);
            return Some(vec![Role::Low(extent), Role::High(extent)]);
        }
        let role = self.trailed_role(at).or_else(|| self.lone_role(earlier))?;
        Some(vec![self.per_arm(at, role)])
    }

    fn is_percent(&self, at: usize) -> bool {
        self.numbers[at].measure.dimension() == Some(Dimension::Percent)
    }

    fn is_level(&self, at: usize) -> bool {
        at < self.numbers.len()
            && self.is_percent(at)
            && !self.follows_plus_or_minus(at)
            && !self.closes_range(at)
            && labels(&self.clause_terms(at + 1)).any(|label| label == INTERVAL)
    }

    fn closes_range(&self, at: usize) -> bool {
        at > 0 && self.gap(at).strip_prefix(DASHES) == Some("")
    }

    fn follows_plus_or_minus(&self, at: usize) -> bool {
        PLUS_OR_MINUS.iter().any(|sign| self.gap(at).ends_with(sign))
    }

    /// The role that a label before the number gives it: `n = 80`, `an SD of 11`.
    fn led_role(&self, at: usize) -> Option<Role> {
        let lead = self.lead_terms(at);
        let label = lead.iter().rfind(|term| !term.is_among(&["of", "is", "was"]))?;
        let role = match (label.text.as_str(), label.meaning) {
            ("p" | "p value", _) => Role::Named(Part::P),
            ("n", _) => Role::Named(Part::N),
            ("k", _) => Role::Named(Part::K),
            ("mde", _) => Role::Named(Part::Mde),
            ("units", _) if lead.len() == 1 && self.clause_terms(at).is_empty() => {
                Role::Named(Part::Units)
            }
            _ if self.opens_range(at) || self.opens_fraction(at) => return None,
            // In "mean ± SD: 66 ± 11" the label is a legend.
            _ if at + 1 < self.numbers.len() && self.follows_plus_or_minus(at + 1) => return None,
            (_, Some(Meaning::Summary(Summary::Least))) => Role::Named(Part::Min),
            (_, Some(Meaning::Summary(Summary::Greatest))) => Role::Named(Part::Max),
            _ => single_role(label)?,
        };
        // In "66 ± 11 SD of 80 rows" the label belongs to the number before it.
        let is_taken = at > 0
            && self.follows_plus_or_minus(at - 1)
            && self.clause_terms(at).contains(label)
            && label.label().is_some();
        (!is_taken).then_some(role)
    }

    /// The role that a label after the number gives it: `11 ms SD`.
    fn trailed_role(&self, at: usize) -> Option<Role> {
        let leads_next = at + 1 < self.numbers.len() && self.clause(at + 1) == self.gap(at + 1);
        match &self.clause_terms(at + 1)[..] {
            [label] if !leads_next => single_role(label),
            _ => None,
        }
    }

    fn per_arm(&self, at: usize, role: Role) -> Role {
        let is_each = |term: &Term| term.meaning == Some(Meaning::EachArm);
        let is_count = matches!(role, Role::Named(Part::N) | Role::Size);
        if is_count && self.clause_terms(at + 1).iter().any(is_each) { Role::EachArm } else { role }
    }

    /// `23/80`, `15 out of 15`, `16 refusals in 217`.
    fn opens_fraction(&self, at: usize) -> bool {
        let [first, second, ..] = &self.numbers[at..] else {
            return false;
        };
        let between = self.terms(at + 1);
        let joint = between.iter().rfind(|term| !term.is_among(&["the", "all"]));
        let is_worded = self.clause(at + 1) == self.gap(at + 1)
            && joint.is_some_and(|term| term.is_among(&["of", "out of", "in", "in all"]));
        first.is_plain_integer()
            && second.is_plain_integer()
            && (self.gap(at + 1) == "/" || is_worded)
    }

    /// `20–39%`, `−1 to 3`, `[0.2, 0.4]`.
    fn opens_range(&self, at: usize) -> bool {
        if at + 1 >= self.numbers.len() || self.is_level(at + 1) {
            return false;
        }
        let is_bracketed =
            self.gap(at).ends_with(['[', '(']) && self.gap(at + 2).starts_with([']', ')']);
        let is_announced = is_bracketed || labels(&self.terms(at)).any(is_of_range);
        let joint = self.gap(at + 1);
        self.closes_range(at + 1)
            || matches!(joint, "to" | "—")
            || (matches!(joint, "," | ";") && is_announced)
            || (joint == "and" && (self.gap(at).ends_with("between") || is_announced))
    }

    fn extent(&self, earlier: &[Role]) -> Extent {
        let before = self.terms(earlier.len());
        if earlier.last() == Some(&Role::Level) && self.clause_terms(earlier.len()) == before {
            return Extent::Interval;
        }
        match labels(&before).filter(|label| is_of_range(*label)).last() {
            Some(label) => Extent::of(label),
            None if before.last().is_some_and(|term| term.is_among(&["between", "from"])) => {
                Extent::Between
            }
            None => Extent::Unlabelled,
        }
    }

    fn lone_role(&self, earlier: &[Role]) -> Option<Role> {
        let at = earlier.len();
        let clause = self.clause(at + 1);
        let is_rows = matches!(clause, "row" | "rows");
        if at == 0 {
            let starts_n_text = is_rows && self.numbers.len() > 1 && self.gap(1).ends_with(',');
            return Some(if starts_n_text { Role::Named(Part::N) } else { Role::Addressed });
        }
        if let Some(name) = clause.strip_prefix("excluded") {
            let name = name.strip_prefix(" as ").map(|name| name.trim().to_owned());
            return Some(Role::Excluded(name));
        }
        let follows_count = match earlier {
            [.., Role::Denominator] => true,
            [Role::Addressed] => self.numbers[0].is_plain_integer() && self.gap(1).ends_with('('),
            _ => false,
        };
        let has_value = earlier.iter().any(|role| !matches!(role, Role::Named(_)));
        let is_whole =
            self.numbers[at].numeral.is_integer() || self.numbers[at].measure.magnitude.is_some();
        let is_size = is_whole && self.numbers[at].measure.unit.is_none();
        let is_introduced = (self.terms(at).iter())
            .any(|term| term.is_among(&["of", "out of", "over", "over all", "across"]));
        match clause {
            "missing" => Some(Role::Named(Part::Missing)),
            "undecided" => Some(Role::Undecided),
            "unit" | "units" => Some(Role::Named(Part::Units)),
            _ if is_rows => Some(Role::Named(Part::N)),
            _ if matches!(self.gap(at), "rows," | "row,") => Some(Role::Named(Part::Units)),
            _ if follows_count && self.is_percent(at) => Some(Role::Quotient),
            _ if follows_count && self.gap(at).ends_with(['(', '=']) && !is_whole => {
                Some(Role::Quotient)
            }
            _ if is_size && (is_introduced || clause.starts_with(char::is_alphabetic)) => {
                Some(Role::Size)
            }
            _ if !has_value => Some(Role::Addressed),
            // Papers write a mean and its spread as `99.60 (0.03)`.
            "" if earlier == [Role::Addressed] && self.gap(at) == "(" && !is_whole => {
                // With a sign it is a change from something else.
                self.numbers[at].sign.is_empty().then_some(Role::Spread(None))
            }
            _ => None,
        }
    }

    /// Gives a label that leads no number to the spread or range that has none. With two such
    /// labels nothing is guessed, and they stay unread.
    fn apply_loose_labels(&self, roles: &mut [Role]) {
        let terms: Vec<Term> = (0..=self.numbers.len()).flat_map(|gap| self.terms(gap)).collect();
        let is_used = |label: &Label| {
            roles.iter().any(|role| *role != Role::Level && role.label() == Some(*label))
        };
        let mut loose: Vec<Label> = labels(&terms).filter(|label| !is_used(label)).collect();
        loose.dedup();
        let is_open = |extent: &Extent| matches!(extent, Extent::Unlabelled | Extent::Between);
        if let Some(at) = loose.iter().rposition(|label| is_of_range(*label))
            && roles.iter().any(|role| matches!(role, Role::Low(extent) if is_open(extent)))
        {
            let labelled = Extent::of(loose.remove(at));
            for role in roles.iter_mut() {
                if let Role::Low(extent) | Role::High(extent) = role
                    && is_open(extent)
                {
                    *extent = labelled;
                }
            }
        }
        if let [Label::Spread(spread)] = loose[..]
            && let Some(role) = roles.iter_mut().find(|role| **role == Role::Spread(None))
        {
            *role = Role::Spread(Some(spread));
        }
    }
}

impl Extent {
    fn of(label: Label) -> Extent {
        match label {
            Label::Range => Extent::Range,
            Label::Quartiles => Extent::Quartiles,
            Label::Spread(_) => Extent::Interval,
        }
    }
}

fn labels(terms: &[Term]) -> impl Iterator<Item = Label> {
    terms.iter().filter_map(Term::label)
}

fn is_of_range(label: Label) -> bool {
    matches!(label, INTERVAL | Label::Range | Label::Quartiles)
}

/// The role of one number that this label stands beside.
fn single_role(term: &Term) -> Option<Role> {
    match term.label()? {
        INTERVAL | Label::Range => None,
        Label::Spread(spread) => Some(Role::Spread(Some(spread))),
        Label::Quartiles => Some(Role::QuartileGap),
    }
}

/// A unit written once covers its neighbours: `20–39%`, `28.8 ± 5.1%`, `$3 (2 to 4)`.
fn share_measures(scanned: &Scanned<'_>, pieces: &mut [Piece]) {
    for at in 1..pieces.len() {
        let [before, piece] = &mut pieces[at - 1..=at] else {
            continue;
        };
        let is_spread = scanned.follows_plus_or_minus(at) && before.role == Role::Addressed;
        if matches!(piece.role, Role::High(_)) || is_spread {
            lend(&piece.quantity.measure, &mut before.quantity.measure);
            lend(&before.quantity.measure, &mut piece.quantity.measure);
        }
    }
    let is_value = |piece: &&Piece| matches!(piece.role, Role::Addressed | Role::Quotient);
    let Some(value) = pieces.iter().find(is_value).map(|piece| piece.quantity.measure.clone())
    else {
        return;
    };
    for piece in pieces {
        // `1.2k (900–1,500)` is as usual as `1.2k (0.9–1.5)`, so only the unit goes this far.
        if piece.role.is_on_scale() && piece.quantity.measure.is_bare() {
            piece.quantity.measure.unit = value.unit;
        }
    }
}

fn lend(from: &Measure, to: &mut Measure) {
    if to.is_bare() {
        to.magnitude = from.magnitude;
    }
    to.unit = to.unit.or(from.unit);
}
