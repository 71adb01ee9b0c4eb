//! Finding an app by the name under its icon.

use android_ctl_support::text::{closest, excerpt, quoted, word};

use super::info::labels;
use crate::{
    android::activity::{self, LAUNCHER, TV_LAUNCHER},
    engine::Context,
    ops::lookup::look_up,
    types::{Code, Error, Result},
};

const MOST_SUGGESTED: usize = 4;

/// `given` is a package, or a name. A name such as Booking.com can look like a package, which then comes first.
pub(super) async fn package_for(cx: &Context, given: &str) -> Result<String> {
    let given = given.trim();
    let may_be_a_package = activity::check_package(given).is_ok();
    // A package in lower case costs no further command. Whoever uses it says if it is missing.
    if may_be_a_package && given.contains('.') && given.starts_with(char::is_lowercase) {
        return Ok(given.to_owned());
    }
    if may_be_a_package && cx.policy().reaches(given) && look_up(cx, given).await?.app.is_some() {
        return Ok(given.to_owned());
    }
    let lists = cx.query([LAUNCHER, TV_LAUNCHER].map(activity::list_all)).await?;
    let mut packages: Vec<_> = lists.iter().flat_map(|list| activity::packages_in(&list.text())).collect();
    packages.retain(|package| cx.policy().reaches(package));
    packages.sort();
    packages.dedup();
    let (names, are_read) = match labels(cx, &packages).await {
        Ok(names) => (names, true),
        Err(lost) if lost.is_link_failure() => return Err(lost),
        Err(_) => (vec![String::new(); packages.len()], false),
    };
    let package = choose(given, &names.into_iter().zip(packages).collect::<Vec<_>>(), are_read)?;
    cx.note_argument("package", &package);
    Ok(package)
}

fn plain(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// `apps` are names, each with its package.
fn choose(given: &str, apps: &[(String, String)], are_names_read: bool) -> Result<String> {
    let wanted = plain(given);
    let having = |holds: &dyn Fn(&str, &str) -> bool| {
        let found = apps.iter().filter(|(name, package)| !wanted.is_empty() && holds(&plain(name), package));
        found.take(MOST_SUGGESTED).collect::<Vec<_>>()
    };
    let listed = |found: Vec<&(String, String)>| {
        let one = |(name, package): &(String, String)| match name.is_empty() {
            true => word(package).into_owned(),
            false => format!("{} ({})", quoted(name), word(package)),
        };
        found.into_iter().map(one).collect::<Vec<_>>().join(" or ")
    };
    match having(&|name, _| name == wanted) {
        same if same.len() == 1 => return Ok(same[0].1.clone()),
        same if same.is_empty() => {}
        same => {
            return Err(Error::new(Code::Ambiguous, format!("several apps are named {}", excerpt(given)))
                .with_hint(format!("give the package of {}", listed(same))));
        }
    }
    let names: Vec<_> = apps.iter().map(|(name, _)| plain(name)).collect();
    let nearest = closest(&wanted, names.iter().map(String::as_str));
    let joined = wanted.replace(' ', "");
    let near = having(&|name, package| {
        Some(name) == nearest || name.contains(&wanted) || package.to_lowercase().contains(&joined)
    });
    let message = match are_names_read {
        true => format!("no app is named {}", excerpt(given)),
        false => format!("{} is no installed package, and reading apps' names needs the helper route", excerpt(given)),
    };
    let hint = if near.is_empty() {
        "list_apps gives the installed ones".to_owned()
    } else {
        format!("did you mean {}?", listed(near))
    };
    Err(Error::new(Code::NotFound, message).with_hint(hint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_one_app_has_is_taken() {
        let apps =
            [("Play\u{a0}Store", "a.vending"), ("Files", "a.files"), ("Files", "b.documents"), ("Maps", "c.geo")];
        let apps = apps.map(|(name, package)| (name.to_owned(), package.to_owned()));
        let hint = |given| choose(given, &apps, true).unwrap_err().hint().unwrap().to_owned();
        assert_eq!(choose("play store", &apps, true).unwrap(), "a.vending");
        assert_eq!(hint("files"), r#"give the package of "Files" (a.files) or "Files" (b.documents)"#);
        assert_eq!([hint("Mpas"), hint("geo")], [r#"did you mean "Maps" (c.geo)?"#; 2]);
        assert_eq!([hint("Weather"), hint("")], ["list_apps gives the installed ones"; 2]);
    }
}
