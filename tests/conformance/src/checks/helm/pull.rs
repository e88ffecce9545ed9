//! `add chart` and `upgrade` through `helm pull`, from a repository on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;

use anyhow::ensure;

use super::{helm, shop, with_tools};
use crate::harness::{Context, Result, Run, files};

pub fn from_a_repository(context: &Context) -> Result {
    let scratch = context.scratch("helm-pull")?;
    let [chart, served, project] = ["shop", "served", "project"].map(|it| scratch.join(it));
    files::copy_folder(shop(context), &chart)?;
    let package = |version: &str| {
        (helm(context)?.arg("package").arg(&chart))
            .args(["--version", version, "--destination"])
            .arg(&served)
            .run()
    };
    package("1.2.0")?;
    let values = files::read(chart.join("values.yaml"))?;
    files::write(
        chart.join("values.yaml"),
        values.replace("stamp:", "dated:"),
    )?;
    package("2.0.0")?;
    helm(context)?.args(["repo", "index"]).arg(&served).run()?;

    files::fresh_folder(project.clone())?;
    // It is no member of the repository's workspace.
    let manifest = "[package]\nname = \"project\"\nedition = \"2024\"\n\n[workspace]\n";
    files::write(project.join("Cargo.toml"), manifest)?;
    let ironform = |arguments: &[&str]| -> Result<_> {
        let mut command = context.ironform()?;
        (with_tools(context, &mut command)?.current_dir(&project)).args(arguments);
        Ok(command)
    };
    let runtime = context.root().join("runtime");
    ironform(&["init", "--runtime"])?.arg(runtime).run()?;
    let is_pinned = |version: &str| -> Result {
        let snapshot = std::fs::read(project.join("schemas/shop/chart.tgz"))?;
        let published = std::fs::read(served.join(format!("shop-{version}.tgz")))?;
        ensure!(snapshot == published, "the snapshot is not {version}");
        let (pin, index) = (project.join("ironform.toml"), served.join("index.yaml"));
        let (pin, index) = (files::read(pin)?, files::read(index)?);
        let mut digests = index
            .lines()
            .filter_map(|it| it.trim().strip_prefix("digest: "));
        ensure!(
            digests.any(|digest| pin.contains(&format!("\"sha256:{digest}\""))),
            "the checksum is not the repository's digest:\n{pin}"
        );
        Ok(())
    };

    while_serving(&served, |address| {
        ironform(&["add", "chart", "shop", "1.2.0", "--repo", address])?.run()?;
        is_pinned("1.2.0")?;
        let refused = ironform(&["upgrade", "shop", "9.0.0"])?.run();
        ensure!(refused.is_err_and(|it| it.to_string().contains("`helm pull shop")));
        is_pinned("1.2.0")?;
        let report = ironform(&["upgrade", "--all"])?.run()?;
        let expected = ["shop 1.2.0 → 2.0.0", "field removed: values.stamp"];
        ensure!(expected.iter().all(|it| report.contains(it)), "{report}");
        is_pinned("2.0.0")
    })?;
    (ironform(&["generate", "--check"])?.env("PATH", "").run()).map(drop)
}

/// Serves the files in `folder` over HTTP while `work` runs, which gets their address.
fn while_serving(folder: &Path, work: impl FnOnce(&str) -> Result) -> Result {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = listener.local_addr()?;
    let answer = |mut stream: TcpStream| -> Option<()> {
        let lines = BufReader::new(&stream).lines().map_while(|line| line.ok());
        let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let name = request.first()?.split(' ').nth(1)?.rsplit('/').next()?;
        let (status, body) = match std::fs::read(folder.join(name)) {
            Ok(body) => ("200 OK", body),
            Err(_) => ("404 Not Found", Vec::new()),
        };
        let head = format!(
            "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all(&[head.as_bytes(), &body].concat()).ok()
    };
    std::thread::scope(|scope| {
        scope.spawn(|| listener.incoming().try_for_each(|it| answer(it.ok()?)));
        let outcome = work(&format!("http://{address}"));
        // A connection with no request ends the server.
        TcpStream::connect(address)?;
        outcome
    })
}
