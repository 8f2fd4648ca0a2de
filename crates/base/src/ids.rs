//! Numbers that stand for things, each with a type of its own so that none is taken for another.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The limits on input keep every count far below 2³².
            pub const fn new(index: usize) -> $name {
                $name(index as u32)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id! {
    /// A parsed file. A path keeps its id from one analysis to the next.
    FileId
}

id! {
    /// An expression, within its file.
    ExprId
}

id! {
    /// One instance of a module, within one plan. The default is the root.
    ModuleInstanceId
}

impl FileId {
    /// For text that is in no file, such as the value of an assumption.
    pub const NONE: FileId = FileId(u32::MAX);
}

impl ModuleInstanceId {
    pub const ROOT: ModuleInstanceId = ModuleInstanceId(0);
}
