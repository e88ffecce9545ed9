//! Terraform provider schemas.

use crate::error::{Error, Result};
use crate::model::Model;
use crate::source::SourceFile;

pub(crate) fn read(file: &SourceFile, _: Option<&str>, _: Option<&str>) -> Result<Model> {
    Err(Error::at(file.place(), "no reader for provider dumps"))
}
