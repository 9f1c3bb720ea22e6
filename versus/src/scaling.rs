//! Whether ten times the work takes about ten times as long.

use anyhow::{Result, ensure};

use crate::driver::Driver;
use crate::renderer::Settings;
use crate::scenes::{self, Scene, basic};

/// Prints a row for each kind of work, and fails if a ratio is above `limit`.
pub fn check(driver: &Driver, settings: Settings, load: f32, limit: f64) -> Result<()> {
    let larger = Settings { size: settings.size.map(|side| (side as f32 * 10_f32.sqrt()).round() as u32), ..settings };
    let rows: [(&str, Scene, Settings, f32); 3] = [
        ("triangles", basic::small_triangles, settings, 10.0 * load),
        ("draws", basic::small_draws, settings, 10.0 * load),
        ("pixels", basic::overdraw, larger, load),
    ];
    println!("{:12} {:>12} {:>14} {:>6}", "", "once, ms", "ten times, ms", "ratio");
    let mut failures = Vec::new();
    for (name, scene, more_settings, more_load) in rows {
        let time = |settings, load| scenes::run(driver, scene, settings, load).map(|run| run.frame.as_secs_f64() * 1e3);
        let (once, ten_times) = (time(settings, load)?, time(more_settings, more_load)?);
        println!("{name:12} {once:12.3} {ten_times:14.3} {:6.2}", ten_times / once);
        if ten_times / once > limit {
            failures.push(name);
        }
    }
    ensure!(failures.is_empty(), "ten times the work took more than {limit} times as long: {}", failures.join(", "));
    Ok(())
}
