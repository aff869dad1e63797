use super::*;

fn parse(text: &str) -> Result<Methodology> {
    Methodology::parse(&Source::file("m.toml", text))
}

#[test]
fn faults_are_refused_at_their_line() {
    let cases = [
        ("format = 2\nnew_key = 1", "m.toml:1: this file has format 2"),
        ("[metrics.a]\nvalue = 'rate(ok'", "m.toml:2: expected `)`"),
        ("[metrics.a]\nvalue = 'count(*)'\ntable = 'row'", "m.toml:3: there is no table `row`"),
        ("[metrics.a]\nvalue = 'count(*)'\ndisplay = 'percent'", "m.toml:3: `display` must be"),
        ("[statistics]\nlevel = 95", "m.toml:2: the level must be"),
        (
            "[tables.rows]\ncolumns.a = 'b'\ncolumns.b = 'a + 1'",
            "m.toml:2: a column is defined by itself: a → b → a",
        ),
        ("[tables.rows]\ncolumns.a = 'max(x)'", "m.toml:2: an aggregate cannot stand"),
        ("[tables.a]\nfrom = 'a'\ngroup_by = 'x'", "m.toml:2: a table is built from itself"),
        ("[[gates]]\nname = 'empty'", "m.toml:2: this gate demands nothing"),
    ];
    for (text, expected) in cases {
        let said = parse(text).unwrap_err().to_string();
        assert!(said.starts_with(expected), "{said}");
    }
}

#[test]
fn comments_and_spacing_change_nothing_but_a_rule_does() {
    let plain = parse("[metrics.a]\nvalue = 'rate(x > 1)'").unwrap();
    assert_eq!(
        plain,
        parse("\u{feff}format = 1\r\n# note\r\nmetrics.a = { value = \"rate( x>1 )\" }").unwrap()
    );
    assert_ne!(plain, parse("[metrics.a]\nvalue = 'rate(x >= 1)'").unwrap());
}

#[test]
fn a_later_entry_may_reword_a_sealed_metric_but_not_redefine_it() {
    let rules = |later: &str| Rules {
        methodology: parse("[metrics.a]\nvalue = 'rate(x)'").unwrap(),
        later: parse_toml(&Source::unnamed(later)).unwrap(),
        later_statistics: Settings::default(),
    };
    assert_eq!(rules("a = { label = 'A' }").metric("a").unwrap().unwrap().label.unwrap(), "A");
    assert_eq!(
        rules("a = { missing = 'zero' }").metric("a").unwrap_err().code,
        Code::MethodologyChanged
    );
}
