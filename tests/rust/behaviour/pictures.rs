use android_ctl_core::{
    Code, Policy,
    Verification::*,
    ui::{ImageFormat, Picture},
};
use android_ctl_virtual::Fault;
use image::{ImageEncoder, RgbImage};

use crate::*;

fn decoded(picture: &Picture) -> RgbImage {
    let image = image::load_from_memory(picture.image.bytes()).unwrap().into_rgb8();
    assert_eq!(format!("{}x{}", image.width(), image.height()), picture.image.size.to_string());
    image
}

scenarios! {
    #[on(all)]
    async fn a_point_of_a_scaled_or_cropped_picture_is_tapped_where_it_was_seen(stage) {
        let device = stage.go(SHOP, &[]).await;
        failed(device.tap("image:1,1").await, Code::InvalidInput, "no screenshot");
        stage.inject(Fault::DisplayWarning);
        assert_eq!(device.screenshot().max_size(1200).await.unwrap().data.image.size.to_string(), "540x1200");
        assert_eq!(device.tap("image:270,600").await.unwrap().data.point.unwrap().to_string(), "540,1200");
        failed(device.tap("image:540,600").await, Code::OffScreen, "540x1200");
        device.tap(stage.ref_of("Forgot password").await).await.unwrap();

        let button = decoded(&device.screenshot().target("Sign in").max_size(100).await.unwrap().data);
        assert_eq!((button.dimensions(), button[(5, 5)].0), ((100, 13), [26, 96, 208]));
        device.tap("image:5,5").await.unwrap();
        assert_eq!(stage.inputs(), ["tap nothing", "tap forgot", "tap sign_in"]);
    }

    #[on(all)]
    async fn a_secure_window_blocks_the_picture_and_not_the_outline(stage) {
        let device = stage.go(LAB, &["Vault"]).await;
        failed(device.screenshot().await, Code::SecureWindow, "capture is blocked");
        assert!(judged(device.screen().await, Observed).contains("Balance: 42 coins"));
    }
}

#[tokio::test]
async fn marks_frame_each_control_and_come_with_their_lines() {
    let stage = Stage::new().await;
    let device = stage.go(SHOP, &[]).await;
    let (plain, marked) =
        (device.screenshot().await.unwrap().data, device.screenshot().marks(true).await.unwrap().data);
    assert_eq!(marked.outline.as_ref().unwrap().lines().count(), 5);
    let (plain, marked) = (decoded(&plain), decoded(&marked));
    for element in device.screen().await.unwrap().data.elements {
        let corner = (element.bounds.right as u32 - 1, element.bounds.top as u32 + 10);
        assert_eq!(plain[corner] != marked[corner], element.role.is_control(), "{element}");
    }
    device.tap("Email").await.unwrap();
    let with_keyboard = device.screenshot().marks(true).max_size(200).await.unwrap().data.outline.unwrap();
    assert!(with_keyboard.contains("Email") && !with_keyboard.contains("Sign in"));
}

#[tokio::test]
async fn an_agents_picture_of_noise_stays_within_what_models_accept() {
    let mut seed = 1u32;
    let noise: Vec<u8> = std::iter::repeat_with(|| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 31) as u8 * 255
    })
    .take(1440 * 3120 * 3)
    .collect();
    let mut png = Vec::new();
    image::codecs::png::PngEncoder::new(&mut png)
        .write_image(&noise, 1440, 3120, image::ExtendedColorType::Rgb8)
        .unwrap();
    let stage = Stage::new().await;
    stage.inject(Fault::Picture(png));
    let agent = stage.device_with(Options::default().policy(Policy::agent("unused"))).await;
    for call in [agent.screenshot(), agent.screenshot().max_size(5000).image_format(ImageFormat::Png)] {
        let image = call.await.unwrap().data.image;
        assert!(image.size.height < 2000 && image.bytes().len() * 4 / 3 < (1 << 20) - 1000, "{image:?}");
    }
}

#[tokio::test]
async fn a_file_is_written_whole_in_the_format_of_its_name_and_never_over_another() {
    let (stage, folder) = (Stage::new().await, tempfile::tempdir().unwrap());
    let path = folder.path().join("new/Shot.JPG");
    let save = || stage.device.screenshot().max_size(64).out(&path);
    save().dry_run().await.unwrap();
    assert!(!path.exists());
    save().await.unwrap();
    let saved = std::fs::read(&path).unwrap();
    assert_eq!(image::guess_format(&saved).unwrap(), image::ImageFormat::Jpeg);
    failed(save().await, Code::InvalidInput, "already exists");

    let whole = stage.device.screenshot().await.unwrap().data.image;
    stage.inject(Fault::Picture(whole.bytes()[..whole.bytes().len() / 2].to_vec()));
    failed(save().force(true).await, Code::UnreadableScreen, "cannot be used");
    assert_eq!(std::fs::read(&path).unwrap(), saved);
}
