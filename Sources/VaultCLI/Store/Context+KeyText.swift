import VaultText

extension Context {
    /// OpenSSH says only "error in libcrypto" of a key whose line ends were changed, as `$(cat key)` does.
    func warnIfUnreadableSSHKey(_ value: Bytes, named name: String) {
        guard value.starts(with: "-----BEGIN OPENSSH PRIVATE KEY-----".utf8) else { return }
        let fault: String? =
            if !value.contains(.lineFeed) {
                "has lost its line ends"
            } else if value.contains(.carriageReturn) {
                "has Windows line ends"
            } else {
                value.last == .lineFeed ? nil : "lacks its last line end (newline)"
            }
        guard let fault else { return }
        warn("\(name) is an SSH key that \(fault), so OpenSSH will refuse it; store it with --from-file KEY")
    }
}
