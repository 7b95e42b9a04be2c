import VaultCrypto
import VaultText

/// A private key file of OpenSSH, as its PROTOCOL.key describes it.
package enum SSHPrivateKey: Sendable {
    case open(SSHKey)
    case locked(LockedSSHKey)

    fileprivate static let firstLine = "-----BEGIN OPENSSH PRIVATE KEY-----"
    fileprivate static let lastLine = "-----END OPENSSH PRIVATE KEY-----"
    private static let magic = "openssh-key-v1\0"

    /// Whether the text starts as a private key of SSH does, in any of its formats.
    package static func resembles(_ text: UnsafeRawBufferPointer) -> Bool {
        let text = text.withoutMargins
        if text.starts(with: "PuTTY-User-Key-File".utf8) { return true }
        let firstLine = text.prefix(64).prefix { $0 != .lineFeed }
        return text.starts(with: "-----BEGIN ".utf8) && firstLine.firstRange(of: "PRIVATE KEY".utf8) != nil
    }

    /// White space is ignored, so the key survives a variable that lost its line ends.
    package init(_ text: UnsafeRawBufferPointer) throws(KeyTextFault) {
        let text = text.withoutMargins
        guard text.starts(with: Self.firstLine.utf8) else { throw .ssh(.otherFormat) }
        let rest = text.dropFirst(Self.firstLine.utf8.count)
        guard rest.suffix(Self.lastLine.utf8.count).elementsEqual(Self.lastLine.utf8),
            let body = Base64.decodeSecret(UnsafeRawBufferPointer(rebasing: rest.dropLast(Self.lastLine.utf8.count)))
        else { throw .ssh(.damaged) }
        self = try body.lend { bytes throws(KeyTextFault) in try ByteReader.readingSSH(bytes, Self.read) }
    }

    private static func read(_ reader: inout ByteReader) throws -> SSHPrivateKey {
        try reader.require(reader.take(magic.utf8.count).elementsEqual(magic.utf8))
        let isOpen = try reader.sshString().elementsEqual("none".utf8)
        let hasKDF = try !reader.sshString().elementsEqual("none".utf8)
        _ = try reader.sshString()
        let keyCount = try reader.u32()
        try reader.require(keyCount == 1 && hasKDF != isOpen)
        var publicPart = ByteReader(try reader.sshString(), .slots)
        let point = try publicPart.sshPoint()
        var secretPart = ByteReader(try reader.sshString(), .slots)
        guard isOpen else {
            // Some ciphers put a tag after the secret part.
            _ = try reader.rest()
            let publicKey = try reader.require(PublicKey(ssh: point))
            return .locked(LockedSSHKey(publicKey: publicKey, body: Bytes(reader.taken(since: 0))))
        }
        let checkNumber = try secretPart.u32()
        try secretPart.require(secretPart.u32() == checkNumber)
        let key = try secretPart.sshSecretKey()
        try reader.require(reader.isAtEnd && key.publicKey.signing == point)
        return .open(key)
    }
}

/// An SSH key under a passphrase. Its ciphers are not libsodium's, so only OpenSSH can open it.
package struct LockedSSHKey: Sendable {
    package let publicKey: PublicKey
    fileprivate let body: Bytes

    /// The file as `ssh-keygen` writes it. OpenSSH reads no other line ends.
    package var text: Bytes {
        let digits = Bytes(Base64.encode(body).utf8)
        let lines = stride(from: 0, to: digits.count, by: 70).map { Bytes(digits[$0...].prefix(70)) }
        return ([Bytes(SSHPrivateKey.firstLine.utf8)] + lines + [Bytes(SSHPrivateKey.lastLine.utf8)])
            .flatMap { $0 + [.lineFeed] }
    }
}
