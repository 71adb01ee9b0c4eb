//! Bringing an app to the front.

use crate::{
    Change, Code, Context, Error, Outcome, Result, Risk, Verification,
    android::{
        activity::{self, Component, LAUNCHER, TV_LAUNCHER},
        crashes,
    },
    catalog::{Category, Info, Operation, operation},
    text::excerpt,
    ui::{
        Effect,
        engine::{Done, Expectation, Sight, Ui},
    },
};

const LONGEST_URL: usize = 8192;

operation! {
    /// Open an app, as its launcher icon does.
    ///
    /// An app that is running comes back as it was left. It is verified when the app is in front and has not crashed.
    LaunchApp as launch_app {
        /// Such as com.android.settings.
        package: String,
    }
    optional {
        /// What should appear as a result.
        expect: String,
    }
}

impl Operation for LaunchApp {
    type Output = Effect;
    const INFO: Info = Info::new("launch_app", Category::Apps, Risk::Interact).positional(1).featured();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let (package, expected) = (self.package.trim(), Expectation::parse(self.expect.as_deref())?);
        activity::check_package(package)?;
        let ui = Ui::acting(cx).await?;
        let [phone, tv, log] = cx
            .query([activity::resolve(package, LAUNCHER), activity::resolve(package, TV_LAUNCHER), crashes::command()])
            .await?;
        let (mut component, category) = match (activity::resolved(&phone)?, activity::resolved(&tv)?) {
            (Some(component), _) => (component, LAUNCHER),
            (None, Some(component)) => (component, TV_LAUNCHER),
            (None, None) => {
                return Err(Error::new(Code::NotFound, format!("{package} is not installed, or has no launcher icon")));
            }
        };
        // An app with several icons, as a debug build with LeakCanary has, resolves to Android's chooser.
        if component.package != package {
            let [listed] = cx.query([activity::list(package, category)]).await?;
            component = activity::first_own(&listed, package)?;
        }
        let command = activity::launch(&component, category);
        let action = format!("launch {package}");
        start(cx, Change::new(Risk::Interact, &action, vec![command])).await?;

        // Where the app is afterwards is all that counts, so the screen is not read beforehand.
        let done = Done::on(Sight::unseen(package, crashes::parse(&log.text())), action);
        let after = ui.observe(&done, &expected).await?;
        let verdict = if after.is_in_front(package) { Verification::StateReadBack } else { after.elsewhere() };
        ui.weigh(done, &after, &expected, verdict)
    }
}

operation! {
    /// Open a web link or deep link.
    ///
    /// Links that are not http or https can start calls, messages or installs, so their risk is modify.
    OpenUrl as open_url {
        /// With its scheme.
        url: String,
    }
    optional {
        /// The app to open it in.
        package: String,
        /// What should appear as a result.
        expect: String,
    }
}

impl Operation for OpenUrl {
    type Output = Effect;
    const INFO: Info = Info::new("open_url", Category::Apps, Risk::Interact).positional(1).featured();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let (url, risk) = classify(&self.url)?;
        let (package, expected) = (self.package.as_deref().map(str::trim), Expectation::parse(self.expect.as_deref())?);
        package.into_iter().try_for_each(activity::check_package)?;
        let action = format!("open {}", excerpt(&url));
        let ui = Ui::acting(cx).await?;
        let done = Done::on(ui.look().await?, action);
        let handler =
            start(cx, Change::new(risk, &done.action, vec![activity::view(&url, package)]).in_package(package)).await?;

        let after = ui.observe(&done, &expected).await?;
        let handler = package.or(handler.as_ref().map(|component| component.package.as_str()));
        let verdict = match handler {
            // Android's own chooser: nothing has opened the link yet.
            Some("android" | "com.android.intentresolver") => Verification::OtherAppInFront,
            Some(handler) if !after.is_in_front(handler) => after.elsewhere(),
            _ if after.obstacle().is_some() => Verification::OtherAppInFront,
            _ => done.verdict(&after),
        };
        ui.weigh(done, &after, &expected, verdict)
    }
}

/// The URL and its risk. Android matches schemes by case, so a web link's is put in lower case.
fn classify(url: &str) -> Result<(String, Risk)> {
    let url = url.trim();
    if url.len() > LONGEST_URL || url.contains(char::is_control) {
        return Err(Error::invalid(format!("a URL has at most {LONGEST_URL} bytes, and no control characters")));
    }
    let is_scheme = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+.-_".contains(c))
    };
    let Some((scheme, rest)) = url.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) else {
        return Err(Error::invalid(format!("{} has no scheme", excerpt(url))).with_hint("start it with https://"));
    };
    let lower = scheme.to_ascii_lowercase();
    Ok(match lower.as_str() {
        "http" | "https" => (format!("{lower}:{rest}"), Risk::Interact),
        // An app may have declared its own scheme with capitals.
        _ => (url.to_owned(), Risk::Modify),
    })
}

async fn start(cx: &Context, change: Change) -> Result<Option<Component>> {
    activity::started(&cx.authorize(change)?.run_next().await?.unwrap_or_default())
}

impl Sight {
    fn is_in_front(&self, package: &str) -> bool {
        self.package() == Some(package) && self.obstacle().is_none()
    }

    /// The verdict when the intended app is not in front.
    fn elsewhere(&self) -> Verification {
        if self.package().is_some() { Verification::OtherAppInFront } else { Verification::StateUnreadable }
    }
}
