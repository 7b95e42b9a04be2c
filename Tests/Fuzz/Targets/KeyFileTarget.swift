import VaultCrypto
import VaultText

@testable import VaultCore

extension FuzzTarget {
    /// SSH keys in every form that is read, and the files of `key keep`. The input is tried as text, and as the bytes
    /// that the text's base64 stands for.
    static let keyFiles = FuzzTarget(name: "key-files", seeds: keyFileSeeds) { input in
        let results = [
            try readSSHPrivateKey(input), try readSSHPrivateKey(armored(input)), try readSSHPublicKey(input),
            try readSSHPublicKey(publicLine(input)), try readAddRequest(input), try readKeptKey(input),
        ]
        return results.contains(true)
    }

    private static func readSSHPrivateKey(_ text: Bytes) throws -> Bool {
        switch try attempt({ try text.withUnsafeBytes { try SSHPrivateKey($0) } }) {
        case nil: return false
        case .open(let key): try requireWorking(key)
        case .locked(let key):
            guard case .locked(let again) = try key.text.withUnsafeBytes({ try SSHPrivateKey($0) }) else {
                throw BrokenRule(description: "a locked SSH key stays locked")
            }
            try require(
                again.text == key.text && again.publicKey == key.publicKey, "ssh-add gets the key that was read")
        }
        try require(text.withUnsafeBytes(SSHPrivateKey.resembles), "an SSH key is recognized as one")
        return true
    }

    private static func readSSHPublicKey(_ text: Bytes) throws -> Bool {
        guard let key = try attempt({ try SSHPublicKeys.onlyKey(in: text) }) else { return false }
        try require(key.isUsable, "a key that is taken can be sealed to")
        try require(text.lossyText.contains(Base64.encode(publicBlob(key))), "the key stands in the text")
        return true
    }

    private static func readAddRequest(_ request: Bytes) throws -> Bool {
        guard let key = try attempt({ try request.withUnsafeBytes { try SSHKey(addRequest: $0) } }) else {
            return false
        }
        try requireWorking(key)
        return true
    }

    private static func readKeptKey(_ text: Bytes) throws -> Bool {
        guard let kept = try attempt({ try text.withUnsafeBytes { try KeptKey($0) } }) else { return false }
        try require(try Bytes(text: kept.text).withUnsafeBytes { try KeptKey($0) } == kept, "a kept key reads back")
        return true
    }

    private static func requireWorking(_ key: SSHKey) throws {
        try require(PublicKey(ssh: key.publicKey.signing) == key.publicKey, "both halves convert to one member")
        try require(key.publicKey.verifies(key.sign(.zero), of: .zero), "an SSH key signs")
    }

    private static func sshString(_ bytes: Bytes) -> Bytes {
        var encoded = Bytes()
        encoded.append(u32: bytes.count)
        return encoded + bytes
    }

    private static func publicBlob(_ key: PublicKey) -> Bytes {
        sshString(Bytes(text: "ssh-ed25519")) + sshString(key.signing.bytes)
    }

    private static func publicLine(_ blob: Bytes) -> Bytes { Bytes(text: "ssh-ed25519 \(Base64.encode(blob)) ana\n") }

    private static func armored(_ body: Bytes) -> Bytes {
        let label = "OPENSSH PRIVATE KEY-----\n"
        return Bytes(text: "-----BEGIN \(label)\(Base64.encode(body))\n-----END \(label)")
    }

    private static func keyFileSeeds() -> [Bytes] {
        let seed = Bytes(repeating: 7, count: 32)
        let key = SSHKey(seed: SecretBytes(copying: seed))
        let blob = publicBlob(key.publicKey)
        let secret: Bytes = blob + sshString(seed + key.publicKey.signing.bytes) + sshString(Bytes(text: "ana"))
        let bodies: [Bytes] = [["none", "none", ""], ["aes256-ctr", "bcrypt", "salt"]].map { settings in
            var body = Bytes(text: "openssh-key-v1\0") + settings.flatMap { sshString(Bytes(text: $0)) }
            body.append(u32: 1)
            return body + sshString(blob) + sshString(Bytes(repeating: 9, count: 8) + secret + [1, 2])
        }
        let places: [KeptKey.Place] = [.keyring(item: "0a1b"), .age(identity: "/id", sealed: "-----BEGIN\nYWdl\n")]
        let kept = places.map { Bytes(text: KeptKey(PinnedKey(Forgery.keys[0], pin: .zero), in: $0).text) }
        let list: Bytes = Bytes(text: "# ana\nssh-rsa AAAAB3\n") + publicLine(blob)
        let request: Bytes = [17] + secret
        return bodies + bodies.map(armored) + kept + [blob, list, request]
    }
}
