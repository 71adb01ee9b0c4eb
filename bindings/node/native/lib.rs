//! The bridge, as a Node addon. `src/native.ts` has its types.

use android_ctl_bridge as bridge;
use napi::{
    Env, Result,
    bindgen_prelude::{Buffer, Object},
};
use napi_derive::napi;

#[napi]
pub struct Connection(bridge::Connection);

#[napi]
impl Connection {
    #[napi(constructor)]
    pub fn new(options: String) -> Result<Self> {
        Ok(Self(bridge::Connection::new(&options, bridge::Spelling::Camel)?))
    }

    #[napi]
    pub fn start(&self, request: String) -> Result<Job> {
        Ok(Job(self.0.start(&request)?))
    }
}

#[napi]
pub struct Job(bridge::Job);

#[napi]
impl Job {
    /// Only a promise that is pending keeps the process alive.
    #[napi]
    pub fn next<'env>(&self, env: &'env Env) -> Result<Object<'env>> {
        let (deferred, promise) = env.create_deferred()?;
        self.0.next_then(move |message| {
            let image = message.image.map(|image| image.bytes().to_vec());
            deferred.resolve(move |_| Ok((message.json, image.map(Buffer::from))));
        });
        Ok(promise)
    }

    #[napi]
    pub fn answer(&self, id: String, word: String) {
        self.0.answer(&id, &word);
    }

    #[napi]
    pub fn finish(&self) {
        self.0.finish();
    }

    #[napi]
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

#[napi]
pub fn refine(selector: String, step: String, value: String) -> String {
    bridge::refine(&selector, &step, &value)
}

/// The process's own environment, which a test runner's `process.env` may be only a copy of.
#[napi]
pub fn environment() -> Vec<(String, String)> {
    std::env::vars_os().map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into())).collect()
}

#[napi]
pub fn run_cli(launch: Vec<String>, arguments: Vec<String>) -> u32 {
    bridge::run_cli(launch.into_iter().map(Into::into).collect(), arguments).into()
}

#[napi]
pub fn shut_down() {
    bridge::shut_down(|| {});
}
