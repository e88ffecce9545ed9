//! The thread on which the library runs, so that its panics, its need of stack and any hang stay there.

use std::collections::{BTreeSet, HashMap};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, Once, PoisonError};
use std::thread;
use std::time::Duration;

use kube_cel::cel::parser::Parser;
use kube_cel::cel::{IdedExpr, Value};

use super::functions;
use super::rewrite::rewrite;

const NAME: &str = "ironform-cel";

/// Enough for the deepest expression that is not too long, in a debug build. Only what is used of
/// it takes memory.
const STACK_BYTES: usize = 512 << 20;
const MOST_EXPRESSION_BYTES: usize = 8 << 10;

/// An evaluation ends long before this by its budget, but the parser has none.
const PATIENCE: Duration = Duration::from_secs(20);

struct Worker {
    questions: Sender<(String, Value)>,
    answers: Receiver<Option<bool>>,
}

/// The expression's value with `subject` as `self`, if it has one.
pub(super) fn evaluate(expression: &str, subject: Value) -> Option<bool> {
    /// The worker, and the expressions that an earlier one never came back from.
    static STATE: Mutex<(Option<Worker>, BTreeSet<String>)> = Mutex::new((None, BTreeSet::new()));
    let (idle, hopeless) = &mut *STATE.lock().unwrap_or_else(PoisonError::into_inner);
    if expression.len() > MOST_EXPRESSION_BYTES || hopeless.contains(expression) {
        return None;
    }
    let worker = idle.take().or_else(start)?;
    (worker.questions.send((expression.to_owned(), subject))).ok()?;
    let answer = worker.answers.recv_timeout(PATIENCE);
    match answer {
        Ok(_) => *idle = Some(worker),
        Err(_) => drop(hopeless.insert(expression.to_owned())),
    }
    answer.ok().flatten()
}

fn start() -> Option<Worker> {
    // A panic that is caught is still printed, and the library has some for input that it dislikes.
    static SILENCED: Once = Once::new();
    if !thread::panicking() {
        SILENCED.call_once(|| {
            let print = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if thread::current().name() != Some(NAME) {
                    print(panic);
                }
            }));
        });
    }
    let ((questions, asked), (answered, answers)) = (mpsc::channel(), mpsc::channel());
    let thread = thread::Builder::new().name(NAME.to_owned());
    let started = (thread.stack_size(STACK_BYTES)).spawn(move || serve(&asked, &answered));
    started.ok().map(|_| Worker { questions, answers })
}

fn serve(questions: &Receiver<(String, Value)>, answers: &Sender<Option<bool>>) {
    let context = functions::context();
    let mut parsed = HashMap::new();
    for (source, subject) in questions {
        let expression = parsed.entry(source).or_insert_with_key(|it| parse(it));
        let answer = caught(|| {
            let mut scope = context.new_inner_scope();
            scope.add_variable_from_value("self", subject);
            functions::renew_budget();
            match scope.resolve(expression.as_ref()?) {
                Ok(Value::Bool(answer)) => Some(answer),
                _ => None,
            }
        });
        if answers.send(answer).is_err() {
            return;
        }
    }
}

fn parse(source: &str) -> Option<IdedExpr> {
    let parser = Parser::new().enable_optional_syntax(true);
    caught(|| rewrite(&parser.parse(source).ok()?))
}

fn caught<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}
