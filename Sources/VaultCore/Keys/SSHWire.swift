import VaultCrypto
import VaultText

/// The parts of an Ed25519 key as SSH encodes them, in files and on the way to an agent.
extension ByteReader {
    static var ed25519Name: String { "ssh-ed25519" }

    mutating func sshString() throws -> UnsafeRawBufferPointer { try take(u32()) }

    /// The name of the type, then the point. Another type throws its `KeyTextFault`.
    mutating func sshPoint() throws -> Bytes32 {
        let name = String(decoding: try sshString(), as: UTF8.self)
        guard name == Self.ed25519Name else { throw KeyTextFault.ssh(.otherType(SSHKeyType(name: name))) }
        return try require(Bytes32(Bytes(sshString())))
    }

    /// The public part, the seed with the point again, and a comment.
    mutating func sshSecretKey() throws -> SSHKey {
        let point = try sshPoint()
        let secret = try sshString()
        _ = try sshString()
        try require(secret.dropFirst(KeyPair.seedSize).elementsEqual(point.bytes))
        let seed = UnsafeRawBufferPointer(rebasing: secret[..<KeyPair.seedSize])
        let key = SSHKey(seed: SecretBytes(copying: seed))
        try require(key.publicKey.signing == point)
        return key
    }

    /// Lends a reader, and words whatever goes wrong as a fault of an SSH key.
    static func readingSSH<Value>(
        _ bytes: UnsafeRawBufferPointer, _ body: (inout ByteReader) throws -> Value
    ) throws(KeyTextFault) -> Value {
        var reader = ByteReader(bytes, .slots)
        do { return try body(&reader) } catch { throw error as? KeyTextFault ?? .ssh(.damaged) }
    }
}

extension SSHKey {
    /// The key in an agent's "add identity" request, without the length in front.
    package init(addRequest request: UnsafeRawBufferPointer) throws(KeyTextFault) {
        let addIdentity: UInt8 = 17
        self = try ByteReader.readingSSH(request) { reader in
            try reader.require(reader.u8() == addIdentity)
            return try reader.sshSecretKey()
        }
    }
}
