//! The wall time and peak memory of whole processes.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
}

/// The medians of several runs, whose output is thrown away.
pub fn median(command: &mut Command, runs: usize) -> Result<Cost> {
    command.stdin(Stdio::null());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let (mut times, mut sizes) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        let start = Instant::now();
        let used = command.spawn()?.wait4()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        sizes.push(used.rusage.maxrss as f64 / 1e6);
        // 1 is a plan that fails. Anything else did not do the work.
        let status = used.status;
        ensure!(
            matches!(status.code(), Some(0 | 1)),
            "{command:?} ended with {status}"
        );
    }
    Ok(Cost {
        milliseconds: middle(times),
        megabytes: middle(sizes),
    })
}

fn middle(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
