//! Share links and copied reports.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use foreknown_exchange::{copied_report, link};

pub fn check(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    copied_report::read(&text);
    check_link(link::find(&text).as_deref().unwrap_or(&text));
    // Changed characters rarely survive the checksum, so the input is also taken as a link's content.
    let packed = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(data, 0));
    check_link(&format!("v1.{packed}.{}", packed.len()));
}

fn check_link(text: &str) {
    let Ok(shared) = link::decode(text) else {
        return;
    };
    for path in shared.workspace.files.keys() {
        assert!(path.split('/').all(|part| !matches!(part, "" | "..")));
    }
    let again = link::encode(&shared.workspace, shared.finding).expect("a small workspace");
    let again = link::decode(&again).expect("what was encoded decodes");
    assert_eq!(again.workspace, link::portable(&shared.workspace));
    assert_eq!(again.finding, shared.finding);
}
