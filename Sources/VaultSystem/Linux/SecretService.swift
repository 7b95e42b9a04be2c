/// The Secret Service, through libsecret's `secret-tool`.
extension Keyring {
    package static func storing(item: String) -> Storing {
        Storing(
            command: ["secret-tool", "store", "--label=vault key"] + attributes(item), beforeSecret: "", afterSecret: ""
        )
    }

    /// Prints the secret.
    package static func finding(item: String) -> [String] { ["secret-tool", "lookup"] + attributes(item) }
    package static func removing(item: String) -> [String] { ["secret-tool", "clear"] + attributes(item) }

    private static func attributes(_ item: String) -> [String] { ["service", service, "account", item] }
}
