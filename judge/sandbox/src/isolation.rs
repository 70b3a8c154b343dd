//! The tiers of confinement.

/// What keeps a command from the rest of the machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Isolation {
    /// There is no confinement: the command is limited and measured, but has all the caller's rights.
    None,
    /// Landlock and seccomp, for hosts that forbid user namespaces.
    Landlock,
    /// User, mount, PID, network and IPC namespaces, and seccomp.
    Namespaces,
}

impl Isolation {
    /// Every tier, the strongest first.
    pub const ALL: &[Self] = &[Self::Namespaces, Self::Landlock, Self::None];

    /// The name that results give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Landlock => "landlock",
            Self::Namespaces => "namespaces",
        }
    }
}
