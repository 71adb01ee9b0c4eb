//! What the package manager knows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{apps::App, clock::NEW_AT_MS, phone::Phone};

pub(crate) const CAMERA: &str = "android.permission.CAMERA";
pub(crate) const SHOP_TESTS: &str = "com.example.shop.test";
pub(crate) const SYSTEM_UID: u32 = 1000;
const DISABLED: &str = "com.android.traceur";
const DAY_MS: u64 = 86_400_000;
const RUNTIME_PERMISSIONS: &str = "ACCESS_COARSE_LOCATION ACCESS_FINE_LOCATION CALL_PHONE CAMERA GET_ACCOUNTS \
    READ_CONTACTS READ_EXTERNAL_STORAGE READ_PHONE_STATE READ_SMS RECORD_AUDIO WRITE_CONTACTS WRITE_EXTERNAL_STORAGE";

pub(crate) fn is_runtime(permission: &str) -> bool {
    RUNTIME_PERMISSIONS.split(' ').any(|name| permission.strip_prefix("android.permission.") == Some(name))
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    pub(crate) package: String,
    pub(crate) split: Option<String>,
    pub(crate) needs_splits: bool,
    pub(crate) version_code: u32,
    pub(crate) version_name: Option<String>,
    pub(crate) min_sdk: u32,
    pub(crate) target_sdk: u32,
    pub(crate) debuggable: bool,
    pub(crate) test_only: bool,
    pub(crate) permissions: Vec<String>,
}

/// An install session.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Installation {
    pub(crate) options: Vec<String>,
    /// Of each file only the manifest is kept, if it has one.
    pub(crate) files: BTreeMap<String, Option<Manifest>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Package {
    pub(crate) manifest: Manifest,
    pub(crate) splits: Vec<String>,
    pub(crate) uid: u32,
    pub(crate) system: bool,
    /// The install session that brought it. Without one, it came with the phone or from a store.
    pub(crate) session: Option<u32>,
    pub(crate) first_installed_ms: u64,
    pub(crate) updated_ms: u64,
    /// Uninstalled, with its data kept.
    pub(crate) removed: bool,
    pub(crate) stopped: bool,
    /// The user has lifted its battery limits.
    pub(crate) unrestricted: bool,
    /// Runtime permissions that were granted, or that the user denied.
    pub(crate) answers: BTreeMap<String, bool>,
    /// The modes of app operations.
    pub(crate) operations: BTreeMap<String, String>,
    pub(crate) locales: String,
}

impl Package {
    pub(crate) fn is_disabled(&self) -> bool {
        self.manifest.package == DISABLED
    }

    pub(crate) fn code_path(&self, api: u32) -> String {
        let name = &self.manifest.package;
        let random = self.session.unwrap_or(0).wrapping_mul(2_654_435_761);
        match api {
            _ if name == "android" => "/system/framework/framework-res.apk".to_owned(),
            _ if self.system && self.session.is_none() => format!("/system/priv-app/{name}"),
            ..30 => format!("/data/app/{name}-{random:08x}Qw_3kTz-Lp9XhA=="),
            _ => format!("/data/app/~~Vb7-{random:08x}m2R_c8NdYg==/{name}-{random:08x}Qw_3kTz-Lp9XhA=="),
        }
    }
}

impl Phone {
    pub(crate) fn package(&self, name: &str) -> Option<&Package> {
        self.packages.get(name).filter(|package| !package.removed)
    }

    pub(crate) fn package_mut(&mut self, name: &str) -> Option<&mut Package> {
        self.packages.get_mut(name).filter(|package| !package.removed)
    }

    pub(crate) fn preinstall(&mut self) {
        let apps = App::built_in(self).iter().map(|(_, app)| app.package());
        let others = [App::Launcher.package(), "android", DISABLED];
        for (name, uid) in apps.chain(others).chain((!self.model.television).then_some(SHOP_TESTS)).zip(10_100..) {
            let system = name == "android" || name.starts_with("com.android.");
            let is_shop = name == App::Shop.package();
            let permissions = ["CAMERA", "ACCESS_FINE_LOCATION", "INTERNET", "READ_SMS"].iter().filter(|_| is_shop);
            let manifest = Manifest {
                package: name.to_owned(),
                version_code: if system { self.api() } else { 12 },
                version_name: Some("1.2.0".to_owned()),
                min_sdk: 26,
                target_sdk: self.api(),
                debuggable: is_shop || [App::Lab.package(), SHOP_TESTS].contains(&name),
                test_only: name == SHOP_TESTS,
                permissions: permissions.map(|name| format!("android.permission.{name}")).collect(),
                ..Manifest::default()
            };
            let uid = if ["android", App::Settings.package()].contains(&name) { SYSTEM_UID } else { uid };
            let first_installed_ms = NEW_AT_MS - 30 * DAY_MS;
            let updated_ms = NEW_AT_MS - DAY_MS;
            self.add_package(Package { manifest, uid, system, first_installed_ms, updated_ms, ..Package::default() });
        }
    }

    pub(crate) fn add_package(&mut self, package: Package) {
        self.make_data_folder(&package.manifest.package, package.uid);
        self.packages.insert(package.manifest.package.clone(), package);
    }
}
