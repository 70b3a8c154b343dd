//! Keeps a static binary from loading another C library's plug-ins.

/// Makes a statically linked program look up hosts and users with its own code alone: in `/etc` and by DNS. The
/// host's other sources are plug-ins for its own C library, and they crash a program that is linked with another.
pub fn keep_lookups_built_in() {
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    {
        use libc::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
        }
        static DONE: std::sync::Once = std::sync::Once::new();
        DONE.call_once(|| {
            for (database, sources) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
                // SAFETY: both are strings that end with a null, and the function keeps neither.
                unsafe { __nss_configure_lookup(database.as_ptr(), sources.as_ptr()) };
            }
        });
    }
}
