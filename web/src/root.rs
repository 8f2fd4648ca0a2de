//! The one component that holds state: it draws the model again whenever that changes.

use yew::prelude::*;

use crate::app::App;
use crate::events::EditorEvents;
use crate::view;

pub struct Root;

#[derive(PartialEq, Properties)]
pub struct RootProps {
    pub app: App,
}

impl Component for Root {
    type Message = ();
    type Properties = RootProps;

    fn create(context: &Context<Self>) -> Self {
        let redraw = context.link().callback(|()| ());
        context.props().app.draw_with(redraw);
        Root
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let app = &context.props().app;
        view::page(app, &app.model())
    }

    fn rendered(&mut self, context: &Context<Self>, _first: bool) {
        let app = &context.props().app;
        let events = || EditorEvents(app.clone()).into();
        app.editor.sync(&app.model(), events);
        view::set_title(&app.model());
    }
}
