//! Runs a tool to its end, and passes an interruption on to it exactly once.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(50);
/// How many pauses to wait for output once the tool has ended. A daemon that it started may keep
/// the pipes open for ever.
const LAST_PAUSES: usize = 100;

pub(super) struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

pub(super) enum Event {
    Stdout(String),
    Stderr(String),
    Interrupted,
}

pub(super) struct Process {
    command: Command,
    input: Option<String>,
    is_apart: bool,
}

impl Process {
    /// It gets a process group of its own. Otherwise Ctrl-C would reach it twice, from the terminal
    /// and from here, and a second signal makes Terraform quit without saving or unlocking its state.
    pub fn new(command: Command) -> Self {
        Self {
            command,
            input: None,
            is_apart: true,
        }
    }

    /// For a tool that may ask for a password, which it can do only in the terminal's own group.
    pub fn may_prompt(mut self) -> Self {
        self.is_apart = !io::stdin().is_terminal();
        self
    }

    pub fn input(mut self, text: String) -> Self {
        self.input = Some(text);
        self
    }

    pub fn program(&self) -> String {
        self.command.get_program().to_string_lossy().into_owned()
    }

    pub fn run(
        mut self,
        interrupted: &AtomicBool,
        watch: &mut dyn FnMut(&Event),
    ) -> io::Result<Finished> {
        #[cfg(unix)]
        if self.is_apart {
            std::os::unix::process::CommandExt::process_group(&mut self.command, 0);
        }
        let mut child = (self.command.stdin(Stdio::piped()))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        if let (Some(mut stdin), Some(input)) = (child.stdin.take(), self.input) {
            // A tool that stops reading says why in its own output.
            std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        }
        let (sender, events) = mpsc::channel();
        send_lines(child.stdout.take(), Event::Stdout, sender.clone());
        send_lines(child.stderr.take(), Event::Stderr, sender);

        let (mut stdout, mut stderr) = (String::new(), String::new());
        let (mut was_told, mut pauses_since_end) = (false, 0);
        while pauses_since_end < LAST_PAUSES {
            if !was_told && pauses_since_end == 0 && interrupted.load(Ordering::SeqCst) {
                was_told = true;
                if self.is_apart {
                    interrupt(&child);
                }
                watch(&Event::Interrupted);
            }
            match events.recv_timeout(PAUSE) {
                Ok(event) => {
                    watch(&event);
                    match event {
                        Event::Stdout(line) => stdout += &line,
                        Event::Stderr(line) => stderr += &line,
                        Event::Interrupted => {}
                    }
                }
                Err(RecvTimeoutError::Timeout) => {
                    pauses_since_end += usize::from(child.try_wait()?.is_some());
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(Finished {
            status: child.wait()?,
            stdout,
            stderr,
        })
    }
}

fn send_lines(
    pipe: Option<impl Read + Send + 'static>,
    event: fn(String) -> Event,
    sender: Sender<Event>,
) {
    let Some(pipe) = pipe else { return };
    std::thread::spawn(move || {
        for line in BufReader::new(pipe).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            let _ = sender.send(event(format!("{}\n", line.trim_end_matches('\r'))));
        }
    });
}

#[cfg(unix)]
fn interrupt(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // This fails only if it has ended already.
    let _ = kill_process_group(Pid::from_child(child), Signal::INT);
}

/// The console sends Ctrl-C to every process that is attached to it.
#[cfg(not(unix))]
fn interrupt(_: &Child) {}
