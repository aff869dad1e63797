//! The proxy that the environment names for a site.

use ureq::Proxy;
use url::{Host, Url};

use crate::engine::diagnostic::{Problem, Result};

const FOR_HTTPS: [&str; 2] = ["https_proxy", "HTTPS_PROXY"];
const FOR_HTTP: [&str; 2] = ["http_proxy", "HTTP_PROXY"];
const FOR_ALL: [&str; 2] = ["all_proxy", "ALL_PROXY"];
const EXEMPT: [&str; 2] = ["no_proxy", "NO_PROXY"];

/// Gives the proxy and the variable that names it. A proxy that cannot be used is an error, since
/// to go round it would show the reader's address to the host.
pub fn choose(
    site: &Url,
    environment: impl Fn(&str) -> Option<String>,
) -> Result<Option<(&'static str, Proxy)>> {
    let first_set = |names: &[&'static str]| {
        let mut values = names.iter().filter_map(|&name| Some((name, environment(name)?)));
        values.find(|(_, value)| !value.trim().is_empty())
    };
    let exempt = first_set(&EXEMPT).map(|(_, list)| list.to_lowercase()).unwrap_or_default();
    if is_loopback(site) || exempt.split(',').any(|entry| covers(entry.trim(), site)) {
        return Ok(None);
    }
    let mut names = [FOR_HTTPS, FOR_ALL, FOR_HTTP];
    if site.scheme() == "http" {
        names.reverse();
    }
    let Some((name, address)) = first_set(names.as_flattened()) else {
        return Ok(None);
    };
    // The address may hold a password, so no message repeats it.
    let proxy = Proxy::new(address.trim()).map_err(|_| {
        Problem::cannot_run(format!("`{name}` does not name a proxy that recount can use")).help(
            "write `http://HOST:PORT` or `socks5h://HOST:PORT`, or unset it to connect directly",
        )
    })?;
    Ok(Some((name, proxy)))
}

/// An entry of `NO_PROXY` is a domain, which covers the names under it, or the start of an address.
fn covers(entry: &str, site: &Url) -> bool {
    let host = site.host_str().unwrap_or_default();
    if entry.ends_with(['*', '.']) {
        return host.starts_with(entry.trim_end_matches('*'));
    }
    let domain = entry.trim_start_matches(['*', '.']);
    !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}")))
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(site: &str, variables: &[(&str, &str)]) -> Result<Option<&'static str>> {
        let value_of = |name: &str| Some(variables.iter().find(|it| it.0 == name)?.1.to_owned());
        Ok(choose(&Url::parse(site).unwrap(), value_of)?.map(|(name, _)| name))
    }

    #[test]
    fn the_variable_for_the_scheme_comes_first() {
        let variables = [
            ("https_proxy", ""),
            ("HTTPS_PROXY", "proxy.invalid:3128"),
            ("ALL_PROXY", "socks5h://proxy.invalid"),
        ];
        assert_eq!(chosen("https://site.invalid", &variables).unwrap(), Some("HTTPS_PROXY"));
        assert_eq!(chosen("http://site.invalid", &variables).unwrap(), Some("ALL_PROXY"));
        assert_eq!(chosen("http://localhost", &variables).unwrap(), None);
    }

    #[test]
    fn an_exempt_domain_covers_only_itself_and_the_names_under_it() {
        for (list, is_direct) in [
            ("*", true),
            ("other, Site.invalid", true),
            (".site.invalid", true),
            ("*.invalid", true),
            ("www.*", true),
            ("ite.invalid,", false),
        ] {
            let variables = [("ALL_PROXY", "proxy.invalid"), ("NO_PROXY", list)];
            let proxy = chosen("https://www.site.invalid", &variables).unwrap();
            assert_eq!(proxy.is_none(), is_direct, "{list}");
        }
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_refused_without_its_password() {
        let variables = [("ALL_PROXY", "quic://me:hidden@proxy.invalid")];
        let said = chosen("https://site.invalid", &variables).unwrap_err().render(false);
        assert!(said.contains("`ALL_PROXY`") && !said.contains("hidden"), "{said}");
    }
}
