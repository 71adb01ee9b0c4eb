//! Where ART is documented to differ, with a proxy that makes the JVM differ so.

use android_ctl_core::Code;
use android_ctl_inspect::{HookClear, HookLua, HookMethod};
use android_ctl_tests::{
    apk::{Apk, zip},
    jvm::{Art, SHOP},
};
use serde_json::json;

use super::{ADD, Bench};

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn arguments_are_found_in_each_numbering_and_early_return_only_where_there_is_one() {
    let bench = Bench::new().await;
    for api_level in [26, 28, 30] {
        let app = bench.start(SHOP, Some(Art { api_level, has_debug_information: true }));
        bench.data(HookMethod::new(SHOP, ADD).set_arguments(json!({"2": 5}))).await;
        bench.data(HookMethod::new(SHOP, ".Prices.mix").set_arguments(json!({"7": 1, "9": "o"}))).await;
        assert_eq!(
            [app.ask("add 2 tea"), app.ask("mix")],
            ["15", "true -1 é -2 -9223372036854775808 0.1 1.0 [1, 2] o"]
        );
        assert_eq!(bench.records().await[0].args, Some(vec![json!("tea"), json!(2)]));

        bench.data(HookMethod::new(SHOP, ".Prices.check")).await;
        assert_eq!(app.ask("checkTwice"), "2");
        let checks = bench.records().await.split_off(2);
        assert_eq!(
            checks.iter().map(|call| json!([call.args, call.ended])).collect::<Vec<_>>(),
            [json!([[-1], false]), json!([[2], true])]
        );

        bench.data(HookLua::new(SHOP, ".Basket.owner").source("function before(call) call.result = 'me' end")).await;
        assert_eq!(app.ask("owner"), if api_level < 30 { "null" } else { "me" });
        if api_level < 30 {
            assert!(bench.last_record().await.errors[0].ends_with("return early; the method ran"));
            bench
                .fails(HookMethod::new(SHOP, ".Prices.round").returns(json!(1)), Code::Unsupported, "Android 11")
                .await;
        }
        bench.data(HookClear::new()).await;
    }
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn without_debug_information_the_apk_says_where_arguments_are() {
    let bench = Bench::new().await;
    let cart = ".class Lcom/example/shop/Cart;\n.super Ljava/lang/Object;\n\
                .method add(Lcom/example/shop/Cart$Line;)I\n.locals 1\nreturn v0\n.end method\n\
                .method add(Ljava/lang/String;I)I\n.locals 3\nreturn p2\n.end method";
    let dex = std::fs::read(bench.assemble("cart", cart).await).unwrap();
    let apk = bench
        .rig
        .root
        .join(bench.rig.run(&["pm", "path", SHOP]).lines().next().unwrap().trim_start_matches("package:/"));
    std::fs::create_dir_all(apk.parent().unwrap()).unwrap();
    std::fs::write(apk, zip(&[("AndroidManifest.xml", &Apk::new(SHOP).manifest()), ("classes.dex", &dex)])).unwrap();

    bench
        .fails(HookMethod::new(SHOP, ".Cart.INSTANCE.add"), Code::NotFound, "did you mean com.example.shop.Cart.add?")
        .await;
    assert!(
        bench
            .call(HookMethod::new(SHOP, ".Fetched.run"))
            .await
            .unwrap()
            .hint
            .unwrap()
            .contains("not in the app's APKs")
    );

    for (api_level, answer, arguments) in [(30, "15", Some(vec![json!("tea"), json!(2)])), (29, "6", None)] {
        let app = bench.start(SHOP, Some(Art { api_level, has_debug_information: false }));
        bench.data(HookMethod::new(SHOP, ADD).set_arguments(json!({"2": 5}))).await;
        bench.data(HookMethod::new(SHOP, ".Prices.factorial")).await;
        assert_eq!([app.ask("add 2 tea"), app.ask("factorial 1")], [answer, "1"]);
        let records = bench.records().await;
        assert_eq!((records[0].errors.is_empty(), &records[0].args), (arguments.is_some(), &arguments));
        assert!(
            records[1].args.is_none() && records[1].errors[0].contains("not in the app's APKs") && records[1].ended
        );
        bench.data(HookClear::new()).await;
    }
}
