//! What a file that comes alone is, by its name and its start.

/// Whether a file is meant as a zip, whole or not.
pub fn is_zip(name: &str, bytes: &[u8]) -> bool {
    let starts = [b"PK\x03\x04", b"PK\x05\x06"];
    starts.iter().any(|start| bytes.starts_with(*start)) || name.to_lowercase().ends_with(".zip")
}

/// Whether this is the output of `terraform providers schema -json`, or its start.
pub fn is_provider_schema(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains("\"provider_schemas\"")
}
