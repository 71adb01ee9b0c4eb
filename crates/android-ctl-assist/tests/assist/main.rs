//! Models, as local stand-ins for the providers, on the virtual phone.
#![allow(clippy::unwrap_used, clippy::panic, reason = "this is a test")]

mod failures;
mod finding;
mod goals;
mod settings;
mod stand_in;

use std::path::PathBuf;

use android_ctl_assist::{Model, Provider};
use android_ctl_core::{
    Device, Options, Session,
    catalog::{CallOptions, Catalog, Envelope},
};
use android_ctl_virtual::VirtualPhone;
use serde_json::Value;

use self::stand_in::{KEY, Reply, StandIn};

const SHOP: &str = "com.example.shop";
const PROVIDERS: [Provider; 3] = [Provider::Anthropic, Provider::OpenAi, Provider::Compatible];

fn catalog() -> Catalog {
    let mut catalog = android_ctl_flow::catalog();
    android_ctl_assist::register(&mut catalog);
    catalog
}

/// The shop's sign-in page, and a model that gives these replies in turn.
struct Stage {
    folder: tempfile::TempDir,
    phone: VirtualPhone,
    options: Options,
    server: StandIn,
    model: Model,
}

impl Stage {
    async fn new(provider: Provider, replies: impl IntoIterator<Item = Reply>) -> Self {
        let (folder, server) = (tempfile::tempdir().unwrap(), StandIn::start(replies).await);
        let model =
            Model::new(provider, if provider == Provider::Anthropic { "a-model" } else { "a-max" }, Some(&server.url))
                .unwrap()
                .key(KEY)
                .unwrap();
        model.save(folder.path()).unwrap();
        let options = Options::default().state_folder(folder.path()).timeout(std::time::Duration::from_millis(100));
        let stage = Self { folder, phone: VirtualPhone::default(), options, server, model };
        stage.owner().launch_app(SHOP).await.unwrap();
        stage.inputs();
        stage
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn owner(&self) -> Device {
        Device::new(self.phone.clone(), Options::default())
    }

    fn session(&self) -> Session {
        Session::new(self.phone.clone(), self.options.clone())
    }

    async fn call(&self, name: &str, arguments: Value) -> Envelope {
        catalog().call(&self.session(), name, arguments, CallOptions::default()).await
    }

    /// The touches, keys and text that have reached the phone since the last look.
    fn inputs(&self) -> Vec<String> {
        let is_input = |sent: &String| {
            ["input ", "helper tap", "helper keys", "helper type"].iter().any(|start| sent.starts_with(start))
        };
        self.phone.take_commands().unwrap().into_iter().filter(is_input).collect()
    }
}
