//! `ironform convert`. That its programs compile and write the same is for the conformance checks.

mod bad_input;
mod estate;
mod files;
mod manifests;
mod mutation;
mod project;
mod shape;
mod terraform;

use crate::scratch::{PROVIDER, RUNTIME, Said, Scratch};

const MODULE: &str = r#"# Our licence.

terraform {
  required_providers {
    demo = { source = "acme/demo", version = "~> 1.0" }
  }
}

# It comes before the disk that it needs.
resource "demo_server" "web" {
  image = "${demo_disk.data[0].id}-${upper(var.name)}"
  dynamic "backup" {
    for_each = var.hours
    content {
      hour = backup.value
    }
  }
}

variable "name" { type = string }
variable "hours" { type = list(string) }

resource "demo_disk" "data" {
  count = 2
  name  = <<-EOT
    first
      second
  EOT
  size  = "10"
  tags  = { for hour in var.hours : hour => var.name if hour != "0" }
  backup {
    hour = count.index + 1
  }
}
"#;

const MANIFEST: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  restartPolicy: Never
  containers:
    - name: web
      args: [--port, \"80\"]
  volumes:
    - name: flags
      configMap: {name: flags, defaultMode: 0644, optional: yes}
";

/// A folder `in` with this file, beside the sample provider's schema.
fn with(name: &str, contents: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("demo.json", PROVIDER);
    scratch.write(&format!("in/{name}"), contents);
    scratch
}

fn command(input: &str) -> String {
    format!("convert {input} --out out --schema demo.json --runtime {RUNTIME}")
}

#[track_caller]
fn convert(scratch: &Scratch) -> Said {
    scratch.run(0, &command("in"))
}

/// The program for a module of one file, on one line so that tests need not know its layout.
#[track_caller]
fn program(name: &str, contents: &str) -> String {
    let scratch = with(name, contents);
    convert(&scratch);
    flat(&scratch.read("out/src/main.rs"))
}

fn flat(code: &str) -> String {
    let words = code.split_whitespace().collect::<Vec<_>>().join(" ");
    let joins = [
        (" .", "."),
        ("( ", "("),
        (", )", ")"),
        (" )", ")"),
        ("[ ", "["),
        (", ]", "]"),
    ];
    joins
        .iter()
        .fold(words, |code, (from, to)| code.replace(from, to))
}

#[track_caller]
fn refused(name: &str, contents: impl AsRef<[u8]>, texts: &[&str]) {
    let scratch = with(name, contents);
    scratch.refuses(&command("in"), texts);
    assert!(!scratch.path("out").exists());
}
