//! A module registry on loopback, which offers the tags of one git repository as its versions.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::json;

use crate::harness::Result;

pub const HOST: &str = "registry.example.test";

/// Serves until this process ends. Returns the tools' settings that lead [`HOST`] to it.
pub fn serve(repository: String, versions: &'static [&str]) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            // A tool that gets no answer says so itself.
            let _ = answer(&stream, &repository, versions);
        }
    });
    Ok(format!(
        "host \"{HOST}\" {{\n  services = {{ \"modules.v1\" = \"http://{address}/\" }}\n}}\n"
    ))
}

fn answer(mut stream: &TcpStream, repository: &str, versions: &[&str]) -> std::io::Result<()> {
    let lines = BufReader::new(stream)
        .lines()
        .map_while(std::io::Result::ok);
    let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = request.first().and_then(|line| line.split(' ').nth(1));
    let (status, header, body) = match path.and_then(|path| path.strip_suffix("/download")) {
        Some(module) => {
            let version = module.rsplit('/').next().unwrap_or_default();
            let header = format!("X-Terraform-Get: {repository}?ref=v{version}");
            ("204 No Content", header, String::new())
        }
        None => {
            let versions: Vec<_> = versions.iter().map(|it| json!({"version": it})).collect();
            let body = json!({"modules": [{"versions": versions}]}).to_string();
            ("200 OK", "Content-Type: application/json".to_owned(), body)
        }
    };
    write!(
        stream,
        "HTTP/1.1 {status}\r\n{header}\r\nConnection: close\r\n\r\n{body}"
    )
}
