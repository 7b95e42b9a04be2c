/// The login keychain, through `security`.
extension Keyring {
    private static let program = "/usr/bin/security"

    /// `security` takes a password only as an argument. With -i it reads its arguments from standard input.
    package static func storing(item: String) -> Storing {
        Storing(
            command: [program, "-i"], beforeSecret: "add-generic-password -s \(service) -a \(item) -w ",
            afterSecret: "\n")
    }

    /// Prints the secret.
    package static func finding(item: String) -> [String] {
        [program, "find-generic-password", "-s", service, "-a", item, "-w"]
    }

    package static func removing(item: String) -> [String] {
        [program, "delete-generic-password", "-s", service, "-a", item]
    }
}
