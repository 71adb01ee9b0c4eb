//! Comparing the screen with a reference.

use android_ctl_flow::Suite;

use crate::Stage;

const OPEN: &str = "- launchApp: com.example.shop\n";

#[tokio::test(start_paused = true)]
async fn a_difference_fails_with_a_picture_of_it_unless_it_is_masked_cropped_away_or_tolerated() {
    let stage = Stage::new();
    let compare = |options: &str| format!("- assertScreenshot: {{path: form, thresholdPercentage: 100, {options}}}\n");
    stage.fails(&format!("{OPEN}{}", compare("")), 2, "there is no screenshot").await;
    let written = stage.run_with(&compare(""), Suite::updating_screenshots).await;
    assert!(written.result.unverified == 1 && stage.path("form.png").is_file(), "{}", written.lines);
    stage.passes(&format!("{}- takeScreenshot: {{path: parts/button, cropOn: Forgot password}}", compare(""))).await;

    let device = stage.device();
    let field = device.fill("Email", "ann").await.unwrap().data.element.unwrap().bounds;
    device.hide_keyboard().await.unwrap();
    let ran = stage.run_with(&compare(""), Suite::traced).await;
    assert!(ran.result.failure.unwrap().contains("% of the screenshot matches, and 100% must"));
    let diff = image::open(stage.path("out/flow-form_diff.png")).unwrap().into_rgb8();
    let red: Vec<_> =
        diff.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [230, 0, 60]).map(|(_, y, _)| y as i32).collect();
    assert!(!red.is_empty() && red.iter().all(|y| (field.top..field.bottom).contains(y)));
    assert!(std::fs::read_to_string(ran.result.trace.unwrap()).unwrap().contains("data:image/png"));

    let area = format!("mask: [{{start: '0,{}', end: '1080,{}'}}]", field.top, field.bottom);
    let allowed = [
        compare("mask: [{id: email}]"),
        compare(&area),
        compare("colorTolerance: 1"),
        "- assertScreenshot: form.png\n".into(),
    ];
    stage
        .passes(
            &(allowed.concat()
                + "- assertScreenshot: {path: parts/button, cropOn: Forgot password, thresholdPercentage: 100}"),
        )
        .await;
    stage.fails(&compare("cropOn: Forgot password"), 1, "and its reference 1080x2400").await;
    stage.fails(&compare("mask: [{start: '0%,0%', end: '100%,100%'}]"), 1, "the masks cover").await;
}

#[tokio::test(start_paused = true)]
async fn no_path_leads_out_of_the_output_folder() {
    let stage = Stage::new();
    stage.passes("- takeScreenshot: ../a\n- takeScreenshot: /b/../c").await;
    assert!(stage.path("out/a.png").is_file() && stage.path("out/b/c.png").is_file());
}
