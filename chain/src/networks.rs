//! The chains that are known by name. Any other works by its id.

const NETWORKS: [(u64, &str, &str); 7] = [
    (1, "ethereum", "https://etherscan.io"),
    (10, "optimism", "https://optimistic.etherscan.io"),
    (56, "bsc", "https://bscscan.com"),
    (137, "polygon", "https://polygonscan.com"),
    (250, "fantom", "https://explorer.fantom.network"),
    (42161, "arbitrum", "https://arbiscan.io"),
    (43114, "avalanche", "https://snowtrace.io"),
];

/// A chain's id, from its name or its digits.
pub fn id(text: &str) -> Option<u64> {
    NETWORKS.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(text)).map(|&(id, ..)| id).or(text.parse().ok())
}

/// `ethereum`, or `chain 31337`.
pub fn name(chain: u64) -> String {
    NETWORKS.iter().find(|(id, ..)| *id == chain).map_or_else(|| format!("chain {chain}"), |&(_, name, _)| name.into())
}

pub fn explorer(chain: u64) -> Option<&'static str> {
    NETWORKS.iter().find(|(id, ..)| *id == chain).map(|&(.., explorer)| explorer)
}
