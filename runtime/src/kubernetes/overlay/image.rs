//! Setting an image by its name, as a kustomization's `images` do.

use super::each_at;
use crate::kubernetes::entry::Identity;
use crate::tree::Term;

/// An image's name, and its tag and digest with their marks: `example.com:5000/web` and `:1.4`.
pub(in crate::kubernetes) fn split(image: &str) -> (&str, &str) {
    let digest = image.find('@').unwrap_or(image.len());
    let last_part = image[..digest].rfind('/').map_or(0, |slash| slash + 1);
    let tag = image[last_part..digest].find(':');
    image.split_at(tag.map_or(digest, |colon| last_part + colon))
}

/// Calls `change` with the image of each container, at any depth, since custom kinds have pods too.
pub(in crate::kubernetes) fn each_image(object: &mut Term, change: &mut dyn FnMut(&mut String)) {
    // A definition has such keys in its schema, where they are no containers.
    if Identity::of(object).kind != "CustomResourceDefinition" {
        search(object, change);
    }
}

fn search(term: &mut Term, change: &mut dyn FnMut(&mut String)) {
    match term.unmarked_mut() {
        Term::List(items) => items.iter_mut().for_each(|item| search(item, change)),
        Term::Object(entries) => {
            for (key, value) in entries {
                let path = match &**key {
                    "containers" | "initContainers" => "*.image",
                    "volumes" => "*.image.reference",
                    _ => {
                        search(value, change);
                        continue;
                    }
                };
                each_at(value, path, &mut |image| {
                    if let Term::String(image) = image.unmarked_mut() {
                        change(image);
                    }
                });
            }
        }
        _ => {}
    }
}
