//! Links, activities and broadcasts.

use android_ctl_support::text::{excerpt, word};

use super::launch::start;
use crate::{
    android::{
        self, activity,
        intent::{self, Intent},
    },
    backend::Privilege,
    engine::{Context, Operation, operation},
    ops::{
        lookup, own_app,
        ui::{
            Effect,
            driver::{Expectation, SentAction, Ui},
        },
    },
    types::{Category, Change, Error, Info, Outcome, Report, Result, Risk, Safety, Verification, record},
};

const LONGEST_URL: usize = 8192;
const DRASTIC_ACTIONS: [&str; 4] = ["MASTER_CLEAR", "FACTORY_RESET", "REBOOT", "SHUTDOWN"];

/// Starts whichever activity takes an intent, and judges by the screen.
async fn start_and_verify(
    cx: &Context,
    risk: Risk,
    action: String,
    intent: &Intent<'_>,
    expect: Option<&str>,
) -> Result<Outcome<Effect>> {
    let command = intent.start(cx.device.display())?;
    let expected = Expectation::parse(expect)?;
    let ui = Ui::acting(cx).await?;
    let mut done = SentAction { opens_an_app: true, ..SentAction::on(ui.read_before(&expected).await?, action) };
    let change = sent_to(cx, intent, Change::new(risk, &done.action, vec![command])).await?;
    let handler = start(cx.authorize(change)?).await?;

    done.opened = intent.package().map(str::to_owned).or(handler.map(|component| component.package));
    let after = ui.observe(&done, &expected).await?;
    let verdict = match done.opened.as_deref() {
        // Android's own chooser: nothing has taken the intent yet.
        Some("android" | "com.android.intentresolver") => Verification::OtherAppInFront,
        Some(handler) if !after.is_in_front(handler) => after.elsewhere(),
        _ if after.obstacle().is_some() => Verification::OtherAppInFront,
        _ => done.verdict(&after),
    };
    ui.check_expectation(&done, &after, &expected, verdict).await
}

async fn sent_to(cx: &Context, intent: &Intent<'_>, change: Change) -> Result<Change> {
    match intent.package() {
        // Flags can pass the shell's rights to a URI on to the app.
        Some(package) if intent.flags.is_none_or(|flags| flags & intent::URI_GRANTS == 0) => {
            own_app::within(cx, package, change).await
        }
        package => Ok(change.in_package(package)),
    }
}

/// The project's app, if a link leads there. Naming it as the receiver keeps the link from going anywhere else.
async fn own_handler(cx: &Context, url: &str) -> Result<Option<String>> {
    let handler = activity::resolved(&cx.query([activity::resolve_link(url)]).await?[0]).ok().flatten();
    Ok(handler.map(|activity| activity.package).filter(|package| own_app::is_the_projects(cx, package)))
}

fn risk_of(cx: &Context, intent: &Intent) -> Risk {
    // Root reaches components that no app exports, and adbd may be root without this agent having been approved.
    if cx.policy().is_agent() && cx.device.identity().privilege == Privilege::Root {
        return Risk::Root;
    }
    let is_drastic = intent.action.is_some_and(|action| DRASTIC_ACTIONS.iter().any(|word| action.contains(word)));
    // An intent to a terminal can carry a command.
    let receiver_risk =
        intent.package().map_or(Risk::Modify, |package| crate::policy::input_risk::of_package(Some(package)));
    if is_drastic { Risk::Destructive } else { receiver_risk.max(Risk::Modify) }
}

operation! {
    /// Open a web link or deep link.
    ///
    /// Links that are not http or https can start calls, messages or installs, so their risk is modify.
    ///
    /// Keywords: deep link, deeplink, open link, URL, website, browser, app link, URI, navigate url, web page.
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
    const INFO: Info = Info::new("open_url", Category::Apps, Risk::Interact).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let (url, risk) = classify(&self.url)?;
        let receiver = cx.policy().app_or_only(self.package.as_deref())?;
        if let Some(package) = receiver {
            activity::check_package(package)?;
        }
        let needs_a_receiver = receiver.is_none() && risk == Risk::Modify && cx.policy().mode() == Safety::Develop;
        let own = if needs_a_receiver { own_handler(cx, &url).await? } else { None };
        let receiver = receiver.or(own.as_deref());
        let intent = Intent { receiver, action: Some(activity::VIEW), data: Some(&url), ..Intent::default() };
        start_and_verify(cx, risk, format!("open {}", excerpt(&url)), &intent, self.expect.as_deref()).await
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

operation! {
    /// Start an activity with any intent.
    ///
    /// Keywords: am start, intent, extras, launch activity, open activity, component, explicit intent, specific
    /// activity.
    StartActivity as start_activity {}
    optional {
        /// Such as com.example/.MainActivity, or only the package.
        component: String,
        /// Such as android.settings.WIFI_SETTINGS.
        action: String,
        /// The intent's URI.
        data: String,
        /// Its media type.
        media_type: String,
        /// Its categories.
        categories: Vec<String>,
        /// Each key=value, or key:TYPE=value with int, long, float, bool or uri.
        extras: Vec<String>,
        /// Its flags.
        flags: u32,
        /// What should appear as a result.
        expect: String,
    }
}

impl Operation for StartActivity {
    type Output = Effect;
    const INFO: Info = Info::new("start_activity", Category::Apps, Risk::Modify).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let intent = Intent {
            receiver: cx.policy().app_or_only(self.component.as_deref())?,
            action: self.action.as_deref(),
            data: self.data.as_deref(),
            media_type: self.media_type.as_deref(),
            categories: self.categories.as_deref().unwrap_or_default(),
            extras: self.extras.as_deref().unwrap_or_default(),
            flags: self.flags,
        };
        let name = intent
            .action
            .or(intent.receiver.filter(|_| self.component.is_some()))
            .ok_or_else(|| Error::invalid("start_activity needs `component` or `action`"))?;
        start_and_verify(cx, risk_of(cx, &intent), format!("start {}", word(name)), &intent, self.expect.as_deref())
            .await
    }
}

operation! {
    /// Send a broadcast.
    ///
    /// Android does not say whether anything received it, so this is not verified. Since Android 8, a receiver in a
    /// manifest gets it only if `component` names it or its package.
    ///
    /// Keywords: am broadcast, BroadcastReceiver, receiver, broadcast intent.
    Broadcast as broadcast {
        /// Such as com.example.REFRESH.
        action: String,
    }
    optional {
        /// Such as com.example/.Receiver, or only the package.
        component: String,
        /// The intent's URI.
        data: String,
        /// Each key=value, or key:TYPE=value with int, long, float, bool or uri.
        extras: Vec<String>,
    }
}

record! {
    /// What a broadcast's receivers answered.
    BroadcastResult {
        /// The action that was sent.
        action: String,
        /// It is 0 unless a receiver set it.
        result_code: i32,
        /// The text that a receiver set.
        data: Option<String>,
    }
}

impl Report for BroadcastResult {
    fn text(&self) -> String {
        let data = self.data.as_deref().map(|data| format!(", data {}", excerpt(data))).unwrap_or_default();
        format!("broadcast {}; result {}{data}", word(&self.action), self.result_code)
    }
}

impl Operation for Broadcast {
    type Output = BroadcastResult;
    const INFO: Info = Info::new("broadcast", Category::Apps, Risk::Modify).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<BroadcastResult>> {
        let receiver = cx.policy().app_or_only(self.component.as_deref())?;
        let extras = self.extras.as_deref().unwrap_or_default();
        let intent =
            Intent { receiver, action: Some(&self.action), data: self.data.as_deref(), extras, ..Intent::default() };
        if let Some(package) = intent.package() {
            lookup::installed(cx, package).await?;
        }
        let change =
            Change::new(risk_of(cx, &intent), format!("broadcast {}", word(&self.action)), vec![intent.broadcast()?]);
        let output = cx.authorize(sent_to(cx, &intent, change).await?)?.run_next().await?.unwrap_or_default();
        let (result_code, data) = android::understood("am broadcast", &output, intent::completed)?;
        Ok(Outcome::new(Verification::Unobservable, BroadcastResult { action: self.action.clone(), result_code, data }))
    }
}
