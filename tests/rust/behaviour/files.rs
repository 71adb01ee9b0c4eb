use android_ctl_core::{Code, Risk, Verification::*, files::FileKind};

use crate::*;

scenarios! {
    async fn a_file_of_any_name_is_written_read_listed_and_deleted(stage) {
        let device = &stage.device;
        for name in ["plain.txt", "-rf", "a b'\"$(id);*é", "two\nlines"] {
            let path = format!("/data/local/tmp/new/{name}");
            judged(device.write_file(&path, "héllo\n").await, StateReadBack);
            assert_eq!(device.read_file(&path).await.unwrap().data.text.unwrap(), "héllo\n");
            let listed = device.list_files("/data/local/tmp/new/").await.unwrap().data.items;
            assert_eq!(listed.iter().map(|file| (&file.path, file.bytes)).collect::<Vec<_>>(), [(&path, Some(7))]);
            judged(device.delete(&path).await, StateReadBack);
            failed(device.stat(&path).await, Code::NotFound, "does not exist");
        }
        assert_eq!(device.list_files("/data/local/tmp/new").await.unwrap().data.text(), "none");
    }

    async fn a_file_that_is_written_again_keeps_its_permissions(stage) {
        stage.sh("echo old > /data/local/tmp/run; chmod 750 /data/local/tmp/run").await;
        judged(stage.device.write_file("/data/local/tmp/run", "new").await, StateReadBack);
        assert_eq!(stage.device.stat("/data/local/tmp/run").await.unwrap().data.mode, "750");
        failed(stage.device.write_file("/data/local/tmp/new/", "").await, Code::InvalidInput, "names a folder");
    }

    async fn reading_is_bounded_and_never_cuts_a_character(stage) {
        let (device, path) = (&stage.device, "/sdcard/Download/a");
        device.write_file(path, "abcé€").await.unwrap();
        let first = device.read_file(path).limit(4).await.unwrap().data;
        assert_eq!((first.text.as_deref(), first.next_offset), (Some("abc"), Some(3)));
        let rest = device.read_file(path).offset(3).await.unwrap().data;
        assert_eq!((rest.text.as_deref(), rest.next_offset), (Some("é€"), None));

        device.write_file(path, "AP8K").base64(true).await.unwrap();
        assert_eq!(device.read_file(path).await.unwrap().data.text(), "base64: AP8K");
        failed(device.write_file(path, "?").base64(true).await, Code::InvalidInput, "Base64");
        failed(device.read_file("/sdcard/Download").await, Code::InvalidInput, "not a regular file");
    }

    async fn what_is_out_of_reach_is_an_error_and_not_an_empty_list(stage) {
        let device = &stage.device;
        if stage.is_root() {
            judged(device.list_files("/data/data").await, Observed);
        } else {
            failed(device.list_files("/data/data").await, Code::NotPermitted, "closed to this user");
            failed(device.list_files(".").package("com.example.clock").await, Code::NotPermitted, "not debuggable");
        }
        failed(device.list_files("/sdcard/absent").await, Code::NotFound, "does not exist");
        failed(device.list_files("sdcard").await, Code::InvalidInput, "absolute");
        failed(device.write_file("/system/build.prop", "x").await, Code::NotPermitted, "read-only");
        failed(device.write_file("/sdcard/Download", "x").await, Code::InvalidInput, "is no file");
        failed(device.delete("/system/build.prop").await, Code::Denied, "");
        failed(device.delete("/sdcard/absent").await, Code::NotFound, "does not exist");
        failed(device.list_files(".").package("com.absent").await, Code::NotFound, "not installed");
    }

    async fn a_path_is_judged_by_where_it_leads(stage) {
        let device = &stage.device;
        stage.sh("ln -s /system /data/local/tmp/door && ln -s /sdcard/Download /data/local/tmp/down").await;
        let link = device.stat("/data/local/tmp/door").await.unwrap().data;
        assert_eq!((link.kind, link.target.as_deref()), (FileKind::Link, Some("/system")));
        for (path, risk) in [("/sdcard/a/b", Risk::Modify), ("/data/local/tmp/door/x/y", Risk::Destructive), ("/data/local/tmp/../x", Risk::Destructive)] {
            assert_eq!(device.write_file(path, "").dry_run().await.unwrap().risk, stage.or_root(risk), "{path}");
        }
        for volume in ["/", "/sdcard/", "/sdcard/Download/..", "/data/local/tmp/down/../."] {
            failed(device.delete(volume).recursive(true).await, Code::Denied, "holds too much");
        }

        device.write_file("/sdcard/Download/keep", "1").await.unwrap();
        failed(device.delete("/sdcard/Download").await, Code::InvalidInput, "not empty");
        judged(device.delete("/data/local/tmp/down/").recursive(true).await, StateReadBack);
        assert_eq!(stage.sh("cat /sdcard/Download/keep").await, "1");
        judged(device.delete("/sdcard/Download").recursive(true).await, StateReadBack);
    }

    async fn a_debuggable_apps_files_are_reached(stage) {
        let device = stage.go(SHOP, &[]).await;
        judged(device.write_file("files/a b.txt", "secret").package(SHOP).await, StateReadBack);
        assert_eq!(device.write_file("files/c", "").package(SHOP).dry_run().await.unwrap().risk, Risk::Modify);
        assert_eq!(device.read_file("files/a b.txt").package(SHOP).await.unwrap().data.text(), "| secret");
        judged(device.push(stage.file("db/x.db", [0, 255]).parent().unwrap(), "databases").package(SHOP).checksum(true).await, StateReadBack);

        let pulled = device.pull(".").package(SHOP).out(stage.folder.path()).checksum(true).await.unwrap().data;
        assert_eq!((pulled.files, fs::read(stage.path("com.example.shop/databases/x.db")).unwrap()), (3, vec![0, 255]));
        failed(device.delete(".").package(SHOP).recursive(true).await, Code::Denied, "holds too much");
        judged(device.delete("files").package(SHOP).recursive(true).await, StateReadBack);
    }
}
