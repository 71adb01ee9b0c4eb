//! An app's HTTP calls, from its log.

use android_ctl_support::text::has_words;

use super::{
    HttpCall,
    filter::{self, AppMatcher},
    read::scan,
};
use crate::{
    android::{http_log::HttpLog, logcat},
    engine::{Context, Operation, operation},
    types::{Category, Info, Listing, Outcome, Result, Risk},
};

operation! {
    /// List an app's HTTP calls, with their status and duration.
    ///
    /// They are read from the log, so the app must use OkHttp's HttpLoggingInterceptor, Ktor's Logging, or Dio's
    /// LogInterceptor or pretty_dio_logger. For other apps, and for headers and bodies, use logs or set_proxy.
    ///
    /// Keywords: network requests, network calls, network log, network traffic, API calls, API requests, HTTP requests,
    /// OkHttp, Retrofit, Ktor, Dio, endpoints, REST, response codes, status codes.
    HttpCalls as http_calls {
        /// The app.
        package: String,
    }
    optional {
        /// Only addresses that contain this.
        search: String,
        /// Such as 5m, or 09:41:05 in the device's time.
        since: String,
        /// How many of the last calls. Default: 50.
        limit: u32,
    }
}

impl Operation for HttpCalls {
    type Output = Listing<HttpCall>;
    const INFO: Info = Info::new("http_calls", Category::Logs, Risk::Read).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let limit = super::limit(self.limit, 50)?;
        let since = filter::parse_time(cx, self.since.as_deref()).await?;
        let mut owner = AppMatcher::of(cx, Some(&self.package)).await?;
        let mut log = HttpLog::default();
        scan(cx.watch(logcat::read(None, since.as_deref(), false)).await?, |line| {
            if owner.as_mut().is_some_and(|owner| owner.wrote(&line)) {
                log.take(&line);
            }
        })
        .await?;
        let mut items: Vec<_> = log.into_calls().collect();
        let hint =
            items.is_empty().then(|| "only calls that the app logs through OkHttp, Ktor or Dio are seen".to_owned());
        items.retain(|call| has_words(call.url.as_deref().unwrap_or_default(), &self.search));
        let total = items.len();
        items.drain(..total.saturating_sub(limit));
        Ok(Outcome { hint, ..Outcome::observed(Listing { items, total }) })
    }
}
