//! Line icons on a grid of 16.

use yew::prelude::*;

pub const CHECK: &str = "M3 8.5l3.2 3.2L13 4.8";
pub const CROSS: &str = "M4 4l8 8M12 4l-8 8";
pub const QUESTION: &str = "M5.2 5.6a2.8 2.8 0 1 1 4.2 2.4C8.5 8.5 8 9 8 10M8 13.2v.1";
pub const DOTS: &str = "M3 8h.1M8 8h.1M13 8h.1";
pub const WARNING: &str = "M8 2.2l6.3 11.3H1.7zM8 7v2.2M8 11.4v.1";
pub const NOTE: &str = "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 8v3M8 5.2v.1";
pub const DOWN: &str = "M4.5 6.5L8 10l3.5-3.5";
pub const PLUS: &str = "M8 3v10M3 8h10";
pub const PENCIL: &str = "M3 13l.6-3L11 2.6 13.4 5 6 12.4z";
pub const BIN: &str = "M3 4.5h10M6.5 4.5v-2h3v2M4.3 4.5l.6 9h6.2l.6-9";
pub const FILE: &str = "M4 2h5l3 3v9H4zM9 2v3h3";
pub const LAYERS: &str = "M8 2l6 3.2-6 3.2-6-3.2zM2 8.2l6 3.2 6-3.2M2 11l6 3.2 6-3.2";
pub const UNDO: &str = "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7";
pub const REDO: &str = "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3";
pub const SIDEBAR: &str = "M2 3h12v10H2zM6 3v10";
pub const LOCK: &str = "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5";
pub const EYE: &str = "M1.5 8Q8 -.5 14.5 8Q8 16.5 1.5 8M8 6.5a1.5 1.5 0 1 0 0 3a1.5 1.5 0 0 0 0-3";
pub const EYE_STRUCK: &str = "M1.5 8Q8 -.5 14.5 8Q8 16.5 1.5 8M3 13.5l10-11";
pub const SLIDERS: &str = "M2 5h7M12 5h2M2 11h2M7 11h7M10.5 3v4M5.5 9v4";

pub fn icon(path: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}
