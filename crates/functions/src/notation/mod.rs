//! Readers and writers of the notations that functions deal in.

pub mod bytes;
pub mod case;
pub mod charset;
pub mod cidr;
pub mod csv;
pub mod hcl;
pub mod json_reader;
pub mod json_writer;
pub mod path;
pub mod pattern;
pub mod rsa;
pub mod timestamp;
pub mod verb;
mod yaml_dialect;
pub mod yaml_reader;
pub mod yaml_writer;
