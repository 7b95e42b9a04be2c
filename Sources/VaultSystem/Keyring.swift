/// The system's store for passwords, reached through its own program. `Linux` and `Darwin` each give the command lines.
///
/// An item's name and its secret are letters, digits, `-` and `_`, so that neither needs quoting.
package enum Keyring {
    /// A command whose standard input is `beforeSecret`, the secret, and `afterSecret`.
    package struct Storing: Sendable {
        package let command: [String]
        package let beforeSecret: String
        package let afterSecret: String
    }

    static let service = "vault"
}
