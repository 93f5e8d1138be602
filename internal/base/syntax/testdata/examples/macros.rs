thread_local!(static DEPTH: Cell<u8> = Cell::new(0));

cfg_if::cfg_if! {
    if #[cfg(unix)] {
        fn home() {}
    } else {
        pub struct Registry;
    }
}

bitflags! {
    /// What a cart allows.
    pub struct Mode: u8 {
        /// May be read.
        const READ = 1;
        const BOTH = Self::READ.bits() | 2;
    }
}

proptest! {
    #[test]
    fn never_negative(count in 0..9u8) {}
}

#[tokio::main]
async fn main() {
    assert!(matches!(a, b));
    generate!(Cart, fn(u8));
}
