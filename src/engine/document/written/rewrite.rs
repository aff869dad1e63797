//! Putting right numbers into an author's form.

use super::bound::Bound;
use super::grammar::Role;
use super::numeral::Numeral;
use super::quantity::{DASHES, Quantity};
use super::statement::Statement;
use super::target::Target;
use super::{Form, Written};
use crate::engine::document::Edit;
use crate::engine::figure::{Figure, Kind, Part};
use crate::engine::number::Style;

/// Decimals are added, up to this many, where the author's would say something false.
const MOST_ADDED_DECIMALS: usize = 16;

impl Written {
    /// The edits that make a stale text hold. `None` if changing its numbers cannot.
    pub(super) fn rewrite(&self, figure: &Figure, part: Part) -> Option<Vec<Edit>> {
        let whole = |text: String| vec![Edit { span: 0..self.text.len(), text }];
        let edits = match &self.form {
            _ if super::is_absent_crossover(figure) => whole("none".to_owned()),
            Form::Blank => whole(filled(figure, part)),
            Form::None if figure.metric == super::CROSSOVER => whole(figure.part_text(part)),
            Form::None => return None,
            Form::Numbers(_) | Form::BlankNumber(_) => self.mend(figure, part)?,
        };
        let mut mended = Written::parse(&Edit::apply(&self.text, &edits)).ok()?;
        mended.outside = self.outside.clone();
        if mended.outside.follows_link {
            // The number that it moves from may be stale too, so the two are compared elsewhere.
            mended.outside.movement = None;
        }
        if self.has_sample {
            mended.take_last_as_sample();
        }
        match mended.examine(figure, part, 0.0) {
            Ok(()) => Some(edits),
            // A `display` may round a small value to 0, which a claim may not.
            Err(objection) if objection.is_stale && matches!(self.form, Form::Blank) => {
                Some(whole(Edit::apply(&mended.text, &mended.rewrite(figure, part)?)))
            }
            Err(_) => None,
        }
    }

    fn mend(&self, figure: &Figure, part: Part) -> Option<Vec<Edit>> {
        let (statement, _) = Statement::read(self, figure, part, 0.0);
        let mut edits = Vec::new();
        let mut previous_end = 0;
        for (at, piece) in statement.pieces.iter().enumerate() {
            let mut written = piece.quantity.clone();
            let target = statement.subject.target(piece).ok()?;
            let is_blank = at == 0 && matches!(self.form, Form::BlankNumber(_));
            if is_blank && !target.is_exact {
                written.numeral.decimals = Style::default().decimals_for(target.number);
            }
            if let Some(bounded) = self.below_last_digit(&written, &target) {
                edits.extend(bounded);
            } else if is_blank || !target.is_met_by(&written) {
                let joint = previous_end..written.span.start;
                if matches!(piece.role, Role::High(_))
                    && target.number < 0.0
                    && self.text[joint.clone()].contains(DASHES)
                {
                    edits.push(Edit { span: joint, text: " to ".to_owned() });
                }
                let (is_negative, digits) = restate(&written, &target)?;
                edits.extend(self.sign_edit(&written, is_negative, figure.part_style(part).signed));
                edits.push(Edit { span: written.numeral.span.clone(), text: digits });
            }
            previous_end = written.span.end;
        }
        Some(edits)
    }

    /// A stale p-value that would round to zero becomes a bound: `p < 0.01`, not `p = 0.00`.
    fn below_last_digit(&self, written: &Quantity, target: &Target) -> Option<[Edit; 2]> {
        let (form, start) = (&written.numeral, written.span.start);
        let vanishes =
            target.number > 0.0 && target.number < form.step() / 2.0 && !form.is_scientific();
        if ![Part::P.name(), Part::PRank.name()].contains(&target.name)
            || written.bound != Bound::Equal
            || !vanishes
            || form.decimals == 0
            || target.is_met_by(written)
        {
            return None;
        }
        let sign = match self.text[..start].trim_end().strip_suffix('=') {
            Some(label) => Edit { span: label.len()..label.len() + 1, text: "<".to_owned() },
            None => Edit { span: start..start, text: "< ".to_owned() },
        };
        Some([sign, Edit { span: form.span.clone(), text: form.print(form.step(), form.decimals) }])
    }

    fn sign_edit(&self, written: &Quantity, is_negative: bool, shows_plus: bool) -> Option<Edit> {
        let minus = if self.text.contains('-') { "-" } else { "−" };
        let plus = if shows_plus { "+" } else { "" };
        let text = if is_negative { minus } else { plus };
        (is_negative != written.is_negative)
            .then(|| Edit { span: written.sign.clone(), text: text.to_owned() })
    }

    /// What the rows give for a piece, in the piece's own form.
    pub(super) fn restated(&self, written: &Quantity, target: &Target) -> String {
        let plain = Quantity { bound: Bound::Equal, ..written.clone() };
        let Some((is_negative, digits)) = restate(&plain, target) else {
            return target.number.to_string();
        };
        let start = written.sign.end.min(written.numeral.span.start);
        let prefix = &self.text[start..written.numeral.span.start];
        let suffix = &self.text[written.numeral.span.end..written.unit_end];
        format!("{}{prefix}{digits}{suffix}", if is_negative { "−" } else { "" })
    }
}

/// What `[?]` becomes.
fn filled(figure: &Figure, part: Part) -> String {
    let text = figure.part_text(part);
    let counts_its_rows = figure.kind == Kind::Count && figure.value == Some(figure.n as f64);
    if part != Part::Value || counts_its_rows || figure.metric == super::CROSSOVER {
        return text;
    }
    format!("{text} ({})", figure.n_text())
}

/// The sign and digits, nearest to the author's precision, that meet the target. A bound stays a
/// bound, and becomes the tightest that is true.
fn restate(written: &Quantity, target: &Target) -> Option<(bool, String)> {
    let form = &written.numeral;
    let outward = match written.bound {
        Bound::Below | Bound::AtMost | Bound::Within => 1.0,
        Bound::Above | Bound::AtLeast => -1.0,
        Bound::Equal | Bound::About => 0.0,
    };
    let attempt = |number: f64, decimals: usize| {
        let digits = form.print(number.abs(), decimals);
        let numeral = Numeral::scan(&digits, 0)?;
        let is_negative = number < 0.0 && numeral.size > 0.0;
        let step = numeral.step();
        let candidate = Quantity { numeral, is_negative, ..written.clone() };
        // A value that is not nothing keeps a digit that says so, unless it could be nothing.
        let is_erased = outward == 0.0
            && [Some(0.0), target.neutral].contains(&Some(candidate.numeral.size))
            && target.neutral.is_some()
            && !target.could_be_neutral
            && (target.number.abs() - candidate.numeral.size).abs() > f64::EPSILON * 4.0;
        Some(((target.is_met_by(&candidate) && !is_erased).then_some((is_negative, digits)), step))
    };
    (form.decimals..=form.decimals + MOST_ADDED_DECIMALS).find_map(|decimals| {
        let (nearest, step) = attempt(target.number, decimals)?;
        nearest.or_else(|| attempt(target.number + outward * step, decimals)?.0)
    })
}
