import VaultCrypto
import VaultText

/// A `.pub` file, or a list of such lines, as GitHub serves for a user.
enum SSHPublicKeys {
    /// The one Ed25519 key. Keys of other types, comments and empty lines are passed over.
    static func onlyKey(in text: Bytes) throws(KeyTextFault) -> PublicKey {
        var keys: Set<Bytes32> = []
        var otherType: SSHKeyType?
        var strayLine: Int?
        for (index, line) in text.split(separator: .lineFeed, omittingEmptySubsequences: false).enumerated() {
            let words = line.split(whereSeparator: \.isASCIISpace).map { String(decoding: $0, as: UTF8.self) }
            guard let type = words.first, !type.hasPrefix("#") else { continue }
            guard isType(type) else {
                // Options, as in authorized_keys, may say that the key is an authority's or is revoked.
                strayLine = strayLine ?? index + 1
                continue
            }
            if type != ByteReader.ed25519Name { otherType = otherType ?? SSHKeyType(name: type) }
            // A list that lost its line ends must not pass for one key with a long comment.
            for position in words.indices where words[position] == ByteReader.ed25519Name {
                let digits = position + 1 < words.count ? words[position + 1] : ""
                if position == 0 || digits.hasPrefix("AAAA") { keys.insert(try point(digits)) }
            }
        }
        if let strayLine {
            let hasKeys = text.split(whereSeparator: \.isASCIISpace).contains { $0.starts(with: "AAAA".utf8) }
            throw hasKeys ? .ssh(.strayLine(strayLine)) : .notAKey
        }
        guard let point = keys.first else { throw otherType.map { .ssh(.otherType($0)) } ?? .notAKey }
        guard keys.count == 1 else { throw .ssh(.severalKeys(count: keys.count)) }
        guard let key = PublicKey(ssh: point) else { throw .unusable }
        return key
    }

    static func isType(_ word: String) -> Bool { ["ssh-", "ecdsa-", "sk-"].contains(where: word.hasPrefix) }

    private static func point(_ digits: String) throws(KeyTextFault) -> Bytes32 {
        guard let blob = Base64.decode(Bytes(digits.utf8)) else { throw .ssh(.damaged) }
        return try blob.withUnsafeBufferPointer { blob throws(KeyTextFault) in
            try ByteReader.readingSSH(UnsafeRawBufferPointer(blob)) { reader in
                let point = try reader.sshPoint()
                try reader.require(reader.isAtEnd)
                return point
            }
        }
    }
}
