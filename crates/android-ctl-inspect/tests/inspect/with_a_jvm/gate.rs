use android_ctl_core::{
    Code, Options, Policy, Safety,
    catalog::{CallOptions, Catalog},
};
use android_ctl_inspect::{HookList, HookMethod, HookSwitch};
use android_ctl_tests::{NEED_A_DEBUGGER, eventually, jvm::SHOP, rig};
use serde_json::json;

use super::{ADD, Bench};

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn what_is_refused_or_only_planned_reaches_no_app_and_changes_no_hook() {
    let (app, bench) = Bench::with_app().await;
    let dex = bench.assemble("probe", ".class public LProbe;\n.super Ljava/lang/Object;\n").await;
    bench.call(HookMethod::new(SHOP, ".Cart.addOrNothing")).await.unwrap();
    bench.call(HookMethod::new(SHOP, ADD)).await.unwrap();
    bench.call(HookSwitch::new("h1", false)).await.unwrap();
    // The hook that is on stays saved, and no one keeps it armed.
    bench.session.close().await;
    eventually(async || !app.has_a_debugger()).await;

    let mut catalog = Catalog::default();
    android_ctl_inspect::register(&mut catalog);
    let options = Options::default().state_folder(bench.state.path());
    let owner = rig::session("adb", Some(&bench.rig.serial), options.clone());
    let state = async || (app.commands(), json!(owner.call(HookList::new()).await.unwrap().data));
    let before = state().await;
    for name in NEED_A_DEBUGGER.split(' ') {
        let arguments = match name {
            "hook_method" | "invoke_method" => json!({"package": SHOP, "method": ADD}),
            "hook_lua" => json!({"package": SHOP, "method": ADD, "source": "function before(call) end"}),
            "lua_exec" => json!({"package": SHOP, "source": "return 1"}),
            "hook_switch" => json!({"id": "h1", "on": true}),
            "hook_clear" => json!({}),
            "read_field" => json!({"package": SHOP, "field": "com.example.shop.Cart.count"}),
            "plugin_load" => json!({"package": SHOP, "path": dex}),
            "plugin_invoke" => json!({"package": SHOP, "name": "probe", "method": "Probe.run"}),
            _ => json!({"package": SHOP}),
        };
        for safety in Safety::ALL {
            let policy = Policy::agent(bench.state.path()).project(bench.state.path()).allow_inspect().safety(*safety);
            let agent = rig::session("adb", Some(&bench.rig.serial), options.clone().policy(policy));
            let mut planned = CallOptions::default();
            planned.dry_run = true;
            let plan = catalog.call(&agent, name, arguments.clone(), planned).await;
            assert!(plan.result().is_ok_and(|plan| plan.data["decision"].is_string()), "{name}: {}", plan.text());
            if *safety != Safety::Permissive {
                let refusal = catalog.call(&agent, name, arguments.clone(), CallOptions::default()).await;
                let code = refusal.result().err().map(|error| error.code());
                assert!(matches!(code, Some(Code::Denied | Code::ApprovalRequired)), "{name}: {}", refusal.text());
            }
            agent.close().await;
        }
        assert_eq!(state().await, before, "{name}");
    }
}
