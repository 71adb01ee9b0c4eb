//! `query_database`, on files that SQLite itself has written.

use std::time::Duration;

use android_ctl_core::{Code, Device, Options, catalog::Report};
use android_ctl_inspect::QueryDatabase;
use android_ctl_virtual::VirtualPhone;
use serde_json::json;

const SHOP: &str = "com.example.shop";

#[tokio::test]
async fn a_query_sees_what_is_only_in_the_log_and_can_change_nothing() {
    let (folder, device) = (tempfile::tempdir().unwrap(), Device::new(VirtualPhone::default(), Options::default()));
    let query = |sql: &str| device.call(QueryDatabase::new(SHOP).sql(sql));
    let code = async |sql| query(sql).timeout(Duration::from_secs(1)).await.unwrap_err().code();
    assert_eq!(code("").await, Code::NotFound);

    let open = rusqlite::Connection::open(folder.path().join("shop.db")).unwrap();
    let script = "pragma journal_mode = wal; create table cart(name, bytes, photo);
        insert into cart values ('tea' || char(27), 2048, x'0102'), ('jam', 1.5, null)";
    open.execute_batch(script).unwrap();
    device.push(folder.path().join("."), "databases").package(SHOP).await.unwrap();
    assert_eq!(query("").await.unwrap().data.rows[0][0], "cart");
    let all = query("select *, name from cart").await.unwrap().data;
    assert_eq!(json!(all.rows), json!([["tea\u{1b}", 2048, "<blob of 2 B>", "tea\u{1b}"], ["jam", 1.5, null, "jam"]]));
    assert!(all.text().matches("jam").count() == 2 && all.text().contains("2048") && !all.text().contains('\u{1b}'));
    assert!(device.call(QueryDatabase::new(SHOP).sql("select * from cart").limit(1)).await.unwrap().data.has_more);

    let endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n";
    assert_eq!([code("delete from cart").await, code("selec").await], [Code::Denied, Code::InvalidInput]);
    assert_eq!(code(endless).await, Code::Timeout);
    device.write_file("databases/sealed.db", "x".repeat(200)).package(SHOP).await.unwrap();
    assert_eq!(code("").await, Code::Ambiguous);
    let named = async |package, name| device.call(QueryDatabase::new(package).database(name)).await.unwrap_err();
    assert!(named(SHOP, "sealed.db").await.hint().unwrap().contains("encrypted"));
    assert_eq!(named(SHOP, "../com.example.lab/a").await.code(), Code::InvalidInput);
    assert_eq!(named("com.example.clock", "a").await.code(), Code::NotPermitted);
}
