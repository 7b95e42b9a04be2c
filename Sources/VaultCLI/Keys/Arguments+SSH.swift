import VaultCore
import VaultCrypto
import VaultSystem

extension Arguments {
    /// The Ed25519 key in the file of SSH public keys that `option` names. `-` is standard input.
    func sshKey(in option: Option) throws -> PublicKey? {
        guard let path = try text(option) else { return nil }
        guard !path.hasPrefix("ssh-ed25519 ") else {
            throw usage("--\(option.name) takes a file; give the key itself without it")
        }
        let text = try (path == "-" ? File.standardInput : File.reading(path)).readAll(limit: 1 << 20)
        guard !text.allSatisfy(\.isASCIISpace) else {
            throw Failure(.badInput, "the list of SSH keys is empty", hint: "Ask them for their id_ed25519.pub.")
        }
        return try PublicKey(text: text)
    }
}
