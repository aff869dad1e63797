//! Results that change: series, drafts, leaderboards, pools, and what `--base` says of them.

mod base;
mod boards;
mod drafts;
mod pools;
mod runs;
mod site;
mod slips;

use serde_json::Value;

use crate::folder::Folder;

const RULES: &str =
    "[tables.rows]\nkey = ['model', 'qid']\n[metrics.acc]\nvalue = 'rate(ok)'\nbetter = 'higher'\n";
const LIVE: &str = "[series.live]\nruns = 'w*'\nlatest = 'model'\n";
const BLOCK: &str = "<!-- recount:view board -->\n<!-- /recount -->\n";

fn board(run: &str) -> String {
    format!(
        "[views.board]\nkind = 'table'\nrun = '{run}'\nmetrics = ['acc']\nby = 'model'\nsort = 'acc'\n"
    )
}

fn finding(status: &str, test: &str) -> String {
    format!(
        "## F\n<!-- recount:finding\nid = 'f'\nstatus = '{status}'\nreason = 'x'\ntests = [{{ {test} }}]\n-->\n"
    )
}

/// Illustrative: each model answers 20 questions, and gets the first few right.
fn scores(right: &[(&str, usize)]) -> String {
    let rows = right.iter().flat_map(|&(model, right)| {
        (0..20).map(move |qid| format!("{model},{qid},{}\n", u8::from(qid < right)))
    });
    std::iter::once("model,qid,ok\n".to_owned()).chain(rows).collect()
}

fn project(config: &str, text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("methodology/v1.toml", RULES);
    folder.write("recount.toml", config);
    folder.write("FINDINGS.md", text);
    folder
}

impl Folder {
    /// `flags` starts with the run's name.
    #[track_caller]
    fn seal(&self, flags: &str, right: &[(&str, usize)]) -> String {
        self.write("rows.csv", scores(right));
        self.run(
            0,
            &Vec::from_iter(["publish", "rows.csv", "--name"].into_iter().chain(flags.split(' '))),
        )
    }

    #[track_caller]
    fn figure(&self, address: &str) -> Value {
        self.json(0, &["explain", address])["figure"].take()
    }

    #[track_caller]
    fn k_of_n(&self, address: &str) -> [u64; 2] {
        let figure = self.figure(address);
        ["k", "n"].map(|part| figure[part].as_u64().unwrap())
    }

    #[track_caller]
    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "{file} lacks {from:?}:\n{text}");
        self.write(file, text.replace(from, to));
    }
}
