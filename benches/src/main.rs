//! Times core's share of the benchmarks, and prints the medians in milliseconds as JSON. `compare.py` calls it.

mod frame;

use std::{fmt::Write, hint::black_box, time::Instant};

use android_ctl_core::{
    Device, Options, Result, Screen,
    adb::{AdbBackend, AdbServer},
    backend::{Command, DeviceBackend},
    ui::ImageFormat,
};

const WARM_UP: usize = 10;
const BATCHES: usize = 7;

async fn median_ms(runs: usize, mut work: impl AsyncFnMut() -> Result<()>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..WARM_UP + runs {
        let start = Instant::now();
        work().await?;
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    times[WARM_UP..].sort_by(f64::total_cmp);
    Ok(times[WARM_UP + runs / 2])
}

/// A list of `nodes` nodes with every attribute that Android 16 writes.  Each row is four nodes and two elements.
fn long_list(nodes: usize) -> String {
    let open = |xml: &mut String, class: &str, id: &str, text: &str, clickable: bool, (top, bottom): (usize, usize)| {
        _ = write!(
            xml,
            "<node index=\"0\" text=\"{text}\" resource-id=\"com.example.shop:id/{id}\" class=\"android.widget.{class}\" \
             package=\"com.example.shop\" content-desc=\"\" checkable=\"false\" checked=\"false\" clickable=\"{clickable}\" \
             enabled=\"true\" focusable=\"{clickable}\" focused=\"false\" scrollable=\"{}\" long-clickable=\"false\" \
             password=\"false\" selected=\"false\" bounds=\"[0,{top}][1080,{bottom}]\" drawing-order=\"1\" hint=\"\">",
            class == "ListView"
        );
    };
    let (mut xml, rows) =
        (String::from("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"0\">"), nodes / 4);
    open(&mut xml, "ListView", "list", "", false, (0, rows * 100));
    for row in 0..rows {
        let span = (row * 100, row * 100 + 100);
        open(&mut xml, "LinearLayout", "row", "", true, span);
        for (class, id, text) in [
            ("TextView", "name", format!("Item {row} &amp; more")),
            ("TextView", "price", format!("${row}.99")),
            ("Button", "add", "Add".to_owned()),
        ] {
            open(&mut xml, class, id, &text, class == "Button", span);
            xml += "</node>";
        }
        xml += "</node>";
    }
    xml + "</node></hierarchy>"
}

async fn outline_ms(nodes: usize) -> Result<f64> {
    let dump = long_list(nodes);
    assert_eq!(Screen::parse(dump.as_bytes())?.elements().len(), nodes / 2 + 1);
    // On a shared machine the speed of pure computation halves for seconds at a time.
    let mut lowest = f64::MAX;
    for _ in 0..BATCHES {
        // Freed after the batch. Freed at once, the small one's memory stays mapped and the large one's does not.
        let mut kept = Vec::new();
        let outline =
            async || Screen::parse(black_box(dump.as_bytes())).map(|screen| kept.push((screen.outline(), screen)));
        lowest = lowest.min(median_ms(400_000 / nodes + 1, outline).await?);
    }
    Ok(lowest)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let backend = AdbBackend::connect(AdbServer::from_environment()?, None).await?;
    let echo = Command::new("/system/bin/echo").arg("hi");
    let resident =
        median_ms(301, async || backend.run(&echo).await.map(|output| assert_eq!(output.stdout, b"hi\n"))).await?;
    let connection = median_ms(301, async || {
        backend.spawn(&echo.clone().with_input()).await?.finish().await.map(|output| assert_eq!(output.stdout, b"hi\n"))
    })
    .await?;
    let (small, large) = (outline_ms(2000).await?, outline_ms(20_000).await?);
    let camera = Device::new(frame::Camera::new(), Options::default());
    let jpeg = median_ms(101, async || {
        let picture = camera.screenshot().max_size(1024).image_format(ImageFormat::Jpeg).await?.data;
        assert_eq!(picture.image.size.to_string(), "461x1024");
        Ok(())
    })
    .await?;
    println!(
        "{}",
        serde_json::json!({"resident": resident, "connection": connection, "small": small, "large": large, "jpeg": jpeg})
    );
    Ok(())
}
