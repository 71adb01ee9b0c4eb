//! The components that a manifest declares, and the links that they open.

use android_ctl_core::{choice, record};

use super::manifest::Element;

const MOST_LINKS: usize = 10_000;
const VIEW: &str = "android.intent.action.VIEW";

choice! {
    /// A way into an app.
    ComponentKind {
        /// A screen.
        Activity,
        /// Another name for one.
        ActivityAlias,
        /// A service.
        Service,
        /// A receiver of broadcasts.
        Receiver,
        /// A content provider.
        Provider,
    }
}

record! {
    /// A component in a manifest.
    Component {
        /// What it is.
        kind: ComponentKind,
        /// Its class.
        name: String,
        /// Whether other apps can reach it.
        exported: bool,
        /// Whether it is on when the app is installed.
        enabled: bool,
        /// Whether a launcher shows it.
        launcher: bool,
        /// What a caller needs.
        permission: Option<String>,
        /// Its process, if that is not the app's main one.
        process: Option<String>,
        /// A provider's authorities.
        authorities: Option<String>,
        /// The actions of its intent filters.
        actions: Vec<String>,
    }

    /// URLs that an activity opens.
    DeepLink {
        /// In its path, `.*` stands for anything.
        url: String,
        /// The activity.
        activity: String,
        /// Whether a browser may open it.
        browsable: bool,
        /// Whether Android is asked to verify it as an app link.
        auto_verify: bool,
    }
}

pub(super) struct Application<'a> {
    pub(super) package: &'a str,
    pub(super) target_sdk: u32,
    pub(super) element: &'a Element,
}

impl Application<'_> {
    pub(super) fn class_of(&self, element: &Element) -> Option<String> {
        element.text("name").map(|name| match name.find('.') {
            Some(0) => format!("{}{name}", self.package),
            None => format!("{}.{name}", self.package),
            Some(_) => name,
        })
    }

    pub(super) fn components(&self) -> impl Iterator<Item = Component> {
        self.element.children().filter_map(|element| {
            let kind = match &*element.name {
                "activity" => ComponentKind::Activity,
                "activity-alias" => ComponentKind::ActivityAlias,
                "service" => ComponentKind::Service,
                "receiver" => ComponentKind::Receiver,
                "provider" => ComponentKind::Provider,
                _ => return None,
            };
            let filters = || element.all("intent-filter");
            let is_usually_exported =
                if kind == ComponentKind::Provider { self.target_sdk < 17 } else { filters().next().is_some() };
            let is_for_a_launcher = |filter: &Element| {
                filter.names("action").any(|action| action == "android.intent.action.MAIN")
                    && filter.names("category").any(|category| category.ends_with("LAUNCHER"))
            };
            let inherited = |name| element.text(name).or(self.element.text(name));
            Some(Component {
                kind,
                name: self.class_of(element)?,
                exported: element.flag("exported").unwrap_or(is_usually_exported),
                enabled: [element, self.element].iter().all(|element| element.flag("enabled") != Some(false)),
                launcher: is_activity(element) && filters().any(is_for_a_launcher),
                permission: inherited("permission"),
                process: inherited("process"),
                authorities: element.text("authorities"),
                actions: filters().flat_map(|filter| filter.names("action")).collect(),
            })
        })
    }

    /// `None` if there are too many.
    pub(super) fn add_deep_links(&self, links: &mut Vec<DeepLink>) -> Option<()> {
        for element in self.element.children().filter(|element| is_activity(element)) {
            let activity = self.class_of(element).unwrap_or_default();
            for filter in
                element.all("intent-filter").filter(|filter| filter.names("action").any(|action| action == VIEW))
            {
                let browsable =
                    filter.names("category").any(|category| category == "android.intent.category.BROWSABLE");
                let auto_verify = filter.flag("autoVerify") == Some(true);
                let urls = urls(filter, MOST_LINKS - links.len())?;
                links.extend(urls.into_iter().map(|url| DeepLink {
                    url,
                    activity: activity.clone(),
                    browsable,
                    auto_verify,
                }));
            }
        }
        Some(())
    }
}

fn is_activity(element: &Element) -> bool {
    element.name.starts_with("activity")
}

/// Android joins every scheme of a filter with every host and every path, whichever tags they stand in.
fn urls(filter: &Element, most: usize) -> Option<Vec<String>> {
    let each = |read: &dyn Fn(&Element) -> Vec<String>| {
        let mut found: Vec<_> = filter.all("data").flat_map(read).collect();
        found.sort();
        found.dedup();
        found
    };
    let schemes = each(&|data| data.text("scheme").into_iter().collect());
    let hosts = each(&|data| {
        let port = data.text("port").map(|port| format!(":{port}")).unwrap_or_default();
        data.text("host").map(|host| format!("//{host}{port}")).into_iter().collect()
    });
    let forms = [
        ("path", "", ""),
        ("pathPrefix", "", ".*"),
        ("pathSuffix", "/.*", ""),
        ("pathPattern", "", ""),
        ("pathAdvancedPattern", "", ""),
    ];
    let paths = each(&|data| {
        let path = |(name, start, end)| data.text(name).map(|path| format!("{start}{path}{end}"));
        // A path counts only where there is a host.
        forms.into_iter().filter(|_| !hosts.is_empty()).filter_map(path).collect()
    });
    let [hosts, paths] = [hosts, paths].map(|parts| if parts.is_empty() { vec![String::new()] } else { parts });
    let count = schemes.len().checked_mul(hosts.len())?.checked_mul(paths.len())?;
    if count > most {
        return None;
    }
    let starts = schemes.iter().flat_map(|scheme| hosts.iter().map(move |host| format!("{scheme}:{host}")));
    Some(starts.flat_map(|start| paths.iter().map(move |path| format!("{start}{path}"))).collect())
}
