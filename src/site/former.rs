//! The figures that the site has had pages for, so that a link to one never dies.
//!
//! A page's address cannot be worked back into its figure, and a withdrawn run has no rows to
//! list. So the project keeps a list, which is an input of the site like any other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::model::{Site, numbers, whole_address};
use crate::engine::check::Checked;
use crate::engine::diagnostic::{Code, Problem, Result, abbreviate};
use crate::engine::figure::{Address, Figure};
use crate::engine::project::{Plan, Project, Scoring};
use crate::host::disk::confined;
use crate::host::durable::replace_file;

pub const LIST: &str = "site/addresses.txt";

const HEADING: &str = "\
# Every figure that this site has had a page for, with the runs that it last rested on.
# `recount build` adds to this list. Commit it, so that a link to a figure that is no longer cited
# leads to a page that says what became of it. Delete a line to drop that page.
";

/// On a line, this follows the address of a figure that has had a badge. No run has such a name.
const BADGE: &str = "(badge)";

/// The keys are canonical addresses.
type Addresses = BTreeMap<String, Listed>;

#[derive(Clone, Default, PartialEq)]
struct Listed {
    runs: BTreeSet<String>,
    has_badge: bool,
}

pub struct FormerFigure {
    pub address: String,
    /// The runs that it rested on when it was last cited.
    pub runs: BTreeSet<String>,
    pub has_badge: bool,
    /// What the address gives today, and from which runs, if it still gives anything.
    pub today: Option<(Figure, Vec<Scoring>)>,
}

fn read(project: &Project) -> Result<Addresses> {
    let mut addresses = Addresses::new();
    let Some(source) = project.read(LIST)? else { return Ok(addresses) };
    for (at, line) in source.text().lines().enumerate() {
        let mut words = line.split_whitespace();
        let Some(first) = words.next().filter(|word| !word.starts_with('#')) else { continue };
        let is_conflict = first.starts_with(['<', '=', '>', '|']);
        if is_conflict || !Address::parse(first).is_ok_and(|it| it.canonical().to_string() == first)
        {
            let message = format!("`{}` is not a figure's address", abbreviate(first, 80));
            let problem = Problem::new(Code::BadConfig, message).in_file(LIST).on_line(at + 1);
            return Err(
                problem.help("delete the line; after a merge, keep the lines of both sides")
            );
        }
        let listed = addresses.entry(first.to_owned()).or_default();
        listed.runs.extend(words.map(str::to_owned));
        listed.has_badge |= listed.runs.remove(BADGE);
    }
    Ok(addresses)
}

/// The figures that get a page today.
fn current(checked: &Checked) -> Result<Addresses> {
    let names = |runs: &[Scoring]| BTreeSet::from_iter(runs.iter().map(|it| it.run.clone()));
    let mut addresses = Addresses::new();
    for view in checked.views.values() {
        let all = names(&checked.evidence.runs_behind_view(&view.name)?);
        for number in numbers(view) {
            let own = BTreeSet::from_iter(number.figure.pooling.runs.iter().cloned());
            let runs = if own.is_empty() { all.clone() } else { own };
            addresses.insert(whole_address(number), Listed { runs, has_badge: false });
        }
    }
    for (address, cited) in &checked.figures {
        addresses.insert(address.clone(), Listed { runs: names(&cited.runs), has_badge: true });
    }
    Ok(addresses)
}

/// Adds today's figures to the list in the project's folder: all of them, or those of one run.
/// Tells whether that changed it. The caller holds the project's lock.
pub fn remember(checked: &Checked, folder: &Path, of_run: Option<&str>) -> Result<bool> {
    let before = read(checked.project())?;
    let mut addresses = before.clone();
    for (address, today) in current(checked)? {
        if of_run.is_none_or(|run| today.runs.contains(run)) {
            let listed = addresses.entry(address).or_default();
            *listed = Listed { has_badge: listed.has_badge || today.has_badge, ..today };
        }
    }
    if addresses == before {
        return Ok(false);
    }
    let mut text = HEADING.to_owned();
    for (address, Listed { runs, has_badge }) in addresses {
        let words = [address].into_iter().chain(has_badge.then(|| BADGE.to_owned())).chain(runs);
        text += &Vec::from_iter(words).join(" ");
        text.push('\n');
    }
    let path = confined(folder, LIST)?;
    let parent = path.parent().unwrap_or(folder);
    std::fs::create_dir_all(parent).map_err(|error| Problem::io("make", parent, &error))?;
    replace_file(&path, text.as_bytes())?;
    Ok(true)
}

/// What the site keeps only because the list names it.
#[derive(Default)]
pub struct Kept {
    /// The figures that nothing cites or shows any more.
    pub figures: Vec<FormerFigure>,
    /// The cells that were once cited, and so keep their badges.
    pub badges: Vec<String>,
}

impl Kept {
    pub fn is_empty(&self) -> bool {
        self.figures.is_empty() && self.badges.is_empty()
    }
}

pub fn kept(site: &Site) -> Result<Kept> {
    let mut listed = read(site.project)?;
    let is_only_shown =
        |address: &String| site.figures.get(address).is_some_and(|it| it.cited.is_none());
    let badged = listed.iter().filter(|(address, it)| it.has_badge && is_only_shown(address));
    let badges = badged.map(|(address, _)| address.clone()).collect();
    listed.retain(|address, _| !site.figures.contains_key(address));
    let mut plan = Plan::new(site.checked.project());
    listed.keys().flat_map(|text| Address::parse(text)).for_each(|address| plan.address(&address));
    let evidence = plan.load();
    let today = |text: &str| {
        let address = Address::parse(text)?;
        let figure = evidence.figure(&address)?;
        let runs = evidence.runs_behind(&site.project.query(&address)?, &figure)?;
        Ok::<_, Problem>((figure, runs))
    };
    let former = |(address, Listed { runs, has_badge }): (String, Listed)| FormerFigure {
        today: today(&address).ok(),
        address,
        runs,
        has_badge,
    };
    Ok(Kept { figures: listed.into_iter().map(former).collect(), badges })
}
